"""Pictures of results, through matplotlib, which is imported only to draw."""

from rformula.plots.generic import plot

__all__ = ["plot"]
