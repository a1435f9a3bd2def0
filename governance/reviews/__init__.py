"""The life of a review: its revisions, its cases and its five axes."""
