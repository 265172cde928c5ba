"""R's base graphics, drawn with matplotlib.

A command adds marks to the current `Panel` of a `Device` (pages.py), in R's styles (styles.py, marks.py).
matplotlib sees them only when the device closes (rendering.py), so nothing that a script prints may depend
on it. The numbers that a picture shows come from `rformula.plots.numbers`.
"""
