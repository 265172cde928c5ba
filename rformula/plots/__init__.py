"""Pictures of results, through matplotlib, which is imported only to draw."""

import rformula.plots.f_test  # registers its picture
from rformula.plots.generic import plot

__all__ = ["plot"]
