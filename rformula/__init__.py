"""R's modelling language for Python."""
