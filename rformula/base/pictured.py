"""The base of every result that has its own plot method in R."""

from __future__ import annotations

from functools import singledispatch
from typing import Any

from rformula.base.errors import RFormulaError


@singledispatch
def picture(value: Any, *arguments: Any, **named: Any) -> Any:
    """The figure of a value. The plots stage registers a drawing function for each type."""
    kind = (getattr(value, "r_class", None) or [type(value).__name__])[0]
    raise RFormulaError(
        f"no applicable method for 'plot' applied to an object of class \"{kind}\"",
        hint="plot() draws fits and the results of TukeyHSD() and f_test(). For other data, use matplotlib.",
    )


class Pictured:
    def plot(self, *arguments: Any, **named: Any) -> Any:
        """Draw this result and return the figure. The arguments are those of `rformula.plot`."""
        return picture(self, *arguments, **named)
