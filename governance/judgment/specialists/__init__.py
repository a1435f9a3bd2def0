"""The specialists. Each turns the objectives that call for it into inquiries."""
