"""Ridge regression, with the choices of its penalty that Brown (1994) describes."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy import linalg

from rformula.base.numbers import Floats


class Ridge(NamedTuple):
    estimates: Floats  # a column for each penalty
    gcv: Floats  # the generalised cross-validation score of each
    hoerl_kennard_baldwin: float
    lawless_wang: float


def ridge(x: Floats, y: Floats, penalties: Floats, centred: bool) -> Ridge:
    """The columns have been scaled, and with `y` `centred` if the model has an intercept."""
    count, size = x.shape
    u, d, vt = linalg.svd(x, full_matrices=False)
    effects = u.T @ y
    variance = np.square(y - u @ effects).sum() / (count - size - centred)
    shrinkage = d[:, None] ** 2 / (d[:, None] ** 2 + penalties)
    misses = np.square(y[:, None] - u @ (shrinkage * effects[:, None])).sum(axis=0)
    return Ridge(
        estimates=vt.T @ (shrinkage * (effects / d)[:, None]),
        gcv=misses / (count - shrinkage.sum(axis=0)) ** 2,
        hoerl_kennard_baldwin=(size - 2) * variance / np.square(effects / d).sum(),
        lawless_wang=(size - 2) * variance * count / np.square(effects).sum(),
    )
