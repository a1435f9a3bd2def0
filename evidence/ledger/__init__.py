"""Immutable facts, the event log, its dispatcher, jobs and keys."""
