"""Releases of the graph and the catalog, and the slices that a review reads of them."""
