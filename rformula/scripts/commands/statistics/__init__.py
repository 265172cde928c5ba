"""Algebra and statistics that scripts have and the Python API does not.

A topic's file turns R's arguments into a result. `printers` and `calendars` print it, and `pictures` draws.
"""
