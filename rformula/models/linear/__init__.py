"""Linear models: the fit, its summary, its analysis of variance and its predictions."""
