"""An estimate of a triangle's condition number, after Cline, Moler, Stewart and Wilkinson (1979)."""

from __future__ import annotations

import numpy as np
from scipy import linalg

from rformula.base.numbers import Floats


def condition_estimate(triangle: Floats) -> float:
    """Of an upper triangle, in the 1-norm. LAPACK's is another estimate, and so not R's `kappa`.

    The signs on the right of `R' y = e` are chosen one by one to make `y` large. Then `R z = y` is solved.
    """
    if not triangle.diagonal().all():
        return np.inf
    y, sign = np.zeros(len(triangle)), 1  # beyond the step, `y` holds the sums so far
    for step, row in enumerate(triangle):
        sign = -np.sign(y[step]) or sign
        sides = np.array([sign, -sign]) - y[step]
        tried = y[step + 1 :] + np.outer(sides / row[step], row[step + 1 :])
        best = np.argmax(np.abs(sides) + np.abs(tried).sum(axis=1))
        y[step], y[step + 1 :] = sides[best] / row[step], tried[best]
    return np.linalg.norm(triangle, 1) * np.abs(linalg.solve_triangular(triangle, y)).sum() / np.abs(y).sum()
