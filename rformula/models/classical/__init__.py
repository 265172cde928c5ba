"""The classical tests, and correlation."""
