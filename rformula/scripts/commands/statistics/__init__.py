"""Algebra and statistics that scripts have and the Python API does not."""
