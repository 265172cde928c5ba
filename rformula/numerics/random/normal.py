"""Standard normal deviates by inversion, with Wichura's (1988) algorithm AS 241.

SciPy's `ndtri` is as accurate, but differs from R in the last bit for two values in three.
"""

from __future__ import annotations

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from rformula.base.numbers import Floats
from rformula.numerics.distributions.arguments import Values
from rformula.numerics.elementary import exact_log
from rformula.numerics.random.stream import Stream, Uniform, in_blocks

# One uniform has too few bits for the tails, so it gives the leading 27 and a second gives the rest.
_LEADING = 2.0**27
_FEW = 150  # below this, NumPy's overhead outweighs its speed
_TAIL_ENDS = 3.39  # just short of where AS 241 turns to a third formula, which few values need
_quantile = NormalDist().inv_cdf  # the standard library's AS 241

# Numerators and denominators, from the highest power down.
_CENTRE = (
    (2509.0809287301226727, 33430.575583588128105, 67265.770927008700853, 45921.953931549871457,
     13731.693765509461125, 1971.5909503065514427, 133.14166789178437745, 3.387132872796366608),
    (5226.495278852854561, 28729.085735721942674, 39307.89580009271061, 21213.794301586595867,
     5394.1960214247511077, 687.1870074920579083, 42.313330701600911252, 1.0),
)  # fmt: skip
_TAIL = (
    (7.7454501427834140764e-4, 0.0227238449892691845833, 0.24178072517745061177, 1.27045825245236838258,
     3.64784832476320460504, 5.7694972214606914055, 4.6303378461565452959, 1.42343711074968357734),
    (1.05075007164441684324e-9, 5.475938084995344946e-4, 0.0151986665636164571966, 0.14810397642748007459,
     0.68976733498510000455, 1.6763848301838038494, 2.05319162663775882187, 1.0),
)  # fmt: skip


def polynomial(coefficients: Sequence[float], x: Values) -> Values:
    """`np.polyval`, but quick on a float and in place on an array."""
    total = coefficients[0] * x
    for coefficient in coefficients[1:-1]:
        total += coefficient
        total *= x
    total += coefficients[-1]
    return total


def normals_from(leading: Floats, trailing: Floats) -> Floats:
    """The deviate that each pair of uniforms gives."""
    p = (np.floor(leading * _LEADING) + trailing) / _LEADING
    if len(p) < _FEW:
        return np.fromiter(map(_quantile, p.tolist()), float, len(p))
    q = p - 0.5
    r = 0.180625 - q * q
    z = q * polynomial(_CENTRE[0], r) / polynomial(_CENTRE[1], r)
    tails = np.flatnonzero(np.abs(q) > 0.425)
    outer = p[tails]
    r = np.sqrt(-exact_log(np.minimum(outer, 1 - outer))) - 1.6
    z[tails] = np.copysign(polynomial(_TAIL[0], r) / polynomial(_TAIL[1], r), outer - 0.5)
    for far in tails[r > _TAIL_ENDS]:
        z[far] = _quantile(p[far])
    return z


def normals(stream: Stream, count: int) -> Floats:
    if count < _FEW // 8:
        uniform = iter(stream.take(2 * count).tolist()).__next__
        return np.array([normal(uniform) for _ in range(count)])

    def block(size: int) -> Floats:
        uniforms = stream.take(2 * size)
        return normals_from(uniforms[::2], uniforms[1::2])

    return in_blocks(block, count)


def normal(uniform: Uniform) -> float:
    return _quantile((int(uniform() * _LEADING) + uniform()) / _LEADING)
