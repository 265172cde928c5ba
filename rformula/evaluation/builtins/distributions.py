"""The density, distribution and quantile functions, as formulas call them."""

from rformula.evaluation.functions import builtin
from rformula.numerics import distributions

for name in distributions.__all__:
    builtin(name, rowwise=True)(getattr(distributions, name))
