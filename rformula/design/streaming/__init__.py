"""Designs whose rows are not in memory, and are gone through a part at a time."""
