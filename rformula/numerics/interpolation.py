"""Interpolation by cubic splines."""

from __future__ import annotations

import numpy as np
from scipy.linalg import solve_banded

from rformula.base.numbers import Floats


def cubic_spline(x: Floats, y: Floats, at: Floats) -> Floats:
    """The spline through three points or more, in increasing order of `x`.

    Its ends are those of Forsythe, Malcolm and Moler (1977), which R's `spline` takes by default: the third
    derivative at each is that of the cubic through the four nearest points.
    """
    widths = np.diff(x)
    slopes = np.diff(y) / widths
    third_differences = np.diff(np.diff(slopes) / (x[2:] - x[:-2])) / (x[3:] - x[:-3])
    first, last = third_differences[[0, -1]] if len(x) > 3 else (0, 0)
    # The unknowns are a sixth of the second derivative at each point.
    diagonal = np.concatenate([[-widths[0]], 2 * (widths[:-1] + widths[1:]), [-widths[-1]]])
    bands = np.array([[0, *widths], diagonal, [*widths, 0]])
    bends = solve_banded((1, 1), bands, [first * widths[0] ** 2, *np.diff(slopes), -last * widths[-1] ** 2])
    piece = np.clip(np.searchsorted(x, at) - 1, 0, len(widths) - 1)
    after = (at - x[piece]) / widths[piece]
    before = 1 - after
    curve = (after**3 - after) * bends[piece + 1] + (before**3 - before) * bends[piece]
    return after * y[piece + 1] + before * y[piece] + widths[piece] ** 2 * curve
