"""The admin site, one file per page."""
