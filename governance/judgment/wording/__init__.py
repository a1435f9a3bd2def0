"""The narrator's sentences."""
