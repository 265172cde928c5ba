"""`plot`, and the registry through which it finds a result's picture."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from rformula.base.keywords import refuse_unknown
from rformula.base.pictured import picture

Drawing = TypeVar("Drawing", bound=Callable[..., Any])


def draws(kind: type) -> Callable[[Drawing], Drawing]:
    """Make a function the picture of a type of result, for `plot(x)` and a `Pictured` result's `x.plot()`."""

    def register(draw: Drawing) -> Drawing:
        def checked(value: Any, *arguments: Any, **named: Any) -> Any:
            refuse_unknown(draw, named)
            return draw(value, *arguments, **named)

        picture.register(kind, checked)
        return draw

    return register


def plot(x: Any, *arguments: Any, **named: Any) -> Any:
    """Draw a result, and return the matplotlib figure. `ax=` gives the axes to draw on, one for each panel.

    A fit of `lm`, `aov` or `glm` gives R's diagnostic panels. `which` chooses among them, by default
    (1, 2, 3, 5): 1 residuals against fitted values, 2 Q-Q, 3 scale-location, 4 Cook's distances, 5 residuals
    against leverage, 6 Cook's distances against leverage. `id_n` rows are labelled in each. R's `caption`,
    `sub_caption`, `main`, `labels_id`, `qqline`, `cook_levels`, `add_smooth` and `iter_smooth` apply too.

    The result of `TukeyHSD` gives its intervals, and that of `f_test` its null distribution.

    >>> from rformula import lm, plot
    >>> from rformula.datasets import cars
    >>> [axes.get_title() for axes in plot(lm("dist ~ speed", cars), which=[1, 2]).axes]
    ['Residuals vs Fitted', 'Q-Q Residuals']
    """
    return picture(x, *arguments, **named)
