"""One reader per outside format, with the value types they produce. No Django here."""
