"""CEL expressions over values that are only partly known."""
