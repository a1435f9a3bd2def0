"""Judgment as a pure function, and its explanation. No Django and no clock here."""
