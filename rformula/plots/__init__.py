"""Pictures of results, through matplotlib, which is imported only to draw."""

import rformula.plots.f_test  # registers its picture
from rformula.plots import diagnostics, tukey  # they register their pictures
from rformula.plots.fitted import plot_fit
from rformula.plots.generic import plot
from rformula.plots.numbers.coordinates import lowess, pretty
from rformula.plots.numbers.quantiles import ppoints
from rformula.plots.samples import plot_histogram, qqline, qqnorm
from rformula.plots.terms import termplot

__all__ = [
    "lowess",
    "plot",
    "plot_fit",
    "plot_histogram",
    "ppoints",
    "pretty",
    "qqline",
    "qqnorm",
    "termplot",
]
