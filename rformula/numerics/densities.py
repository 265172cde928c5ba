"""Kernel density estimates, by linear binning and a Fourier transform (Silverman, 1986, section 3.5)."""

from __future__ import annotations

from collections.abc import Callable
from math import pi, sqrt
from typing import NamedTuple

import numpy as np

from rformula.base.numbers import Floats


class Kernel(NamedTuple):
    shape: Callable[[Floats], Floats]
    reach: float  # the half-width that gives it unit variance
    ends: bool = True  # whether it is zero beyond that


KERNELS = {
    "gaussian": Kernel(lambda u: np.exp(-u * u / 2) / sqrt(2 * pi), 1, ends=False),
    "epanechnikov": Kernel(lambda u: 3 / 4 * (1 - u * u), sqrt(5)),
    "rectangular": Kernel(lambda u: np.full(len(u), 0.5), sqrt(3)),
    "triangular": Kernel(lambda u: 1 - u, sqrt(6)),
    "biweight": Kernel(lambda u: 15 / 16 * (1 - u * u) ** 2, sqrt(7)),
    "cosine": Kernel(lambda u: (1 + np.cos(pi * u)) / 2, 1 / sqrt(1 / 3 - 2 / pi**2)),
    "optcosine": Kernel(lambda u: pi / 4 * np.cos(pi * u / 2), 1 / sqrt(1 - 8 / pi**2)),
}
_MARGIN = 4  # bandwidths of grid beyond the points that are asked for


def _binned(places: Floats, weights: Floats, size: int) -> Floats:
    """Each weight shared between the two nearest of the places 0 to `size - 1`."""
    near = (places >= -1) & (places < size)
    below, fraction = np.divmod(places[near] + 1, 1)
    shares = np.concatenate([weights[near] * (1 - fraction), weights[near] * fraction])
    bins = np.concatenate([below, below + 1]).astype(np.intp)
    return np.bincount(bins, shares, size + 2)[1:-1].astype(float)


def kernel_density(x: Floats, weights: Floats, at: Floats, bandwidth: float, kernel: str) -> Floats:
    size = max(512, 1 << (len(at) - 1).bit_length())
    grid, step = np.linspace(at[0] - _MARGIN * bandwidth, at[-1] + _MARGIN * bandwidth, size, retstep=True)
    shape, reach, ends = KERNELS[kernel]
    distances = (size - np.abs(np.arange(-size, size))) * step / (reach * bandwidth)
    heights = np.where(ends & (distances >= 1), 0, shape(distances)) / (reach * bandwidth)
    masses = _binned((x - grid[0]) / step, weights, size)
    smoothed = np.fft.irfft(np.fft.rfft(masses, 2 * size) * np.fft.rfft(heights))[:size]
    return np.interp(at, grid, smoothed.clip(min=0))
