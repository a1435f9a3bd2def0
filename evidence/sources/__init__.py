"""Evidence items and the bundle that a case rests on."""
