"""Designs to result objects. Numbers only: their text is the printing stage's."""
