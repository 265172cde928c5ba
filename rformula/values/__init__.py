"""R's data model on NumPy arrays, and the conversions to and from pandas."""
