"""Local regression on one variable (Cleveland and Grosse, 1991).

Polynomials are fitted at a few vertices, and cubics that keep their heights and slopes join them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from rformula.base.errors import RFormulaError, Unsupported
from rformula.base.numbers import Floats

_CELL = 0.2  # of a neighbourhood: the most points that lie between two vertices
_MARGIN = 0.005  # of the range: how far the outer vertices lie beyond the points


def _cuts(x: Floats, most: int) -> Iterator[float]:
    """Halve the sorted points until few are left, but never between ties."""
    if len(x) <= max(most, 1) or x[0] == x[-1]:
        return
    gaps = np.flatnonzero(np.diff(x))
    middle = gaps[np.abs(gaps - (len(x) - 1) // 2 - 0.25).argmin()]
    yield x[middle]
    yield from _cuts(x[: middle + 1], most)
    yield from _cuts(x[middle + 1 :], most)


def _local_fit(x: Floats, y: Floats, at: float, span: float, degree: int) -> Floats:
    """The height and the slope."""
    distances, count = np.abs(x - at), min(int(len(x) * span + 1e-5), len(x))
    if count <= degree or not (reach := np.partition(distances, count - 1)[count - 1] * max(1, span) ** 0.5):
        raise RFormulaError("span is too small")
    roots = np.sqrt((1 - np.minimum(distances / reach, 1) ** 3) ** 3)
    powers = np.vander((x - at) / reach, degree + 1, increasing=True) * roots[:, None]
    found, _, rank, _ = np.linalg.lstsq(powers, y * roots, rcond=1e-12)
    if rank <= degree:
        raise Unsupported("span is too small", hint=f"Too few distinct values lie near {at:g}.")
    return np.append(found, 0)[:2] / [1, reach]


def loess_curve(x: Floats, y: Floats, span: float, degree: int) -> Callable[[Floats], Floats]:
    from scipy.interpolate import CubicHermiteSpline  # slow to import

    margin = _MARGIN * np.ptp(x)
    cuts = _cuts(np.sort(x), int(len(x) * span * _CELL))
    vertices = np.unique([x.min() - margin, *cuts, x.max() + margin])
    heights, slopes = np.transpose([_local_fit(x, y, at, span, degree) for at in vertices])
    return CubicHermiteSpline(vertices, heights, slopes)
