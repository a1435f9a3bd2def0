"""Evidence items, the providers that Glitnir asks for them, and the bundle that a case rests on."""
