"""Arrays to arrays: least squares, distributions and exact null distributions."""
