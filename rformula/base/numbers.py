"""R's doubles, in which NA is one particular NaN."""

from __future__ import annotations

import struct

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# R's NA is the NaN whose low word is 1954. Arithmetic carries the mark along, as it does in R.
_NA_MARK = 1954
NA: float = struct.unpack("<d", struct.pack("<Q", 0x7FF8_0000_0000_0000 | _NA_MARK))[0]
# pandas writes a missing value as a plain NaN, so a true NaN takes a mark of its own on the way to Python.
# It is the smaller, since a sum of two NaNs keeps the larger mark, and in R that is NA's.
_NAN_MARK = 1953
_MARKED_NAN: float = struct.unpack("<d", struct.pack("<Q", 0x7FF8_0000_0000_0000 | _NAN_MARK))[0]


def is_true_nan(values: Floats) -> NDArray[np.bool_]:
    """Which values are NaN, as opposed to NA."""
    return np.isnan(values) & (values.view(np.uint64) & 0xFFFF_FFFF != _NA_MARK)


def with_nan_marked(values: Floats) -> Floats:
    """A copy to hand to Python, in which a true NaN will not be taken for NA when it comes back."""
    if not np.count_nonzero(np.isnan(values)):
        return values.copy()
    return np.where(is_true_nan(values), _MARKED_NAN, values)


def with_na_marked(values: Floats) -> Floats:
    """Numbers from Python, where every NaN is a missing value unless `with_nan_marked` gave it out."""
    missing = np.isnan(values)
    if not np.count_nonzero(missing):
        return values
    return np.where(missing & (values.view(np.uint64) & 0xFFFF_FFFF != _NAN_MARK), NA, values)


def non_finite_text(value: float, na: str = "NA") -> str:
    if value != value:
        return na if struct.unpack("<II", struct.pack("<d", value))[0] == _NA_MARK else "NaN"
    return "Inf" if value > 0 else "-Inf"
