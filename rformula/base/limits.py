"""Sizes beyond which a request is refused at once, before it can exhaust memory or time."""

from __future__ import annotations

from rformula.base.errors import RFormulaError

LARGEST_INTEGER = 2**31 - 1
MAX_LENGTH = 1_000_000  # of R text, in characters
MAX_NESTING = 100
MAX_ELEMENTS = 200_000_000
MAX_LEVELS = 5_000_000  # each level is a Python string
MAX_STRINGS = 50_000_000
MAX_CHARACTERS = 500_000_000
MAX_BASIS_COLUMNS = 2_000
MAX_TERMS = 20_000
MAX_COLUMNS = 20_000  # a fit holds a few square matrices of this side
MAX_SPARSE_COLUMNS = 2_000_000
MAX_DENSE_CELLS = 2_000_000_000  # of a design that is written out whole, which a fit never does
# Exact distributions, whose tables take a time that grows as the cube of the sample size.
MAX_SIGNED_RANKS = 2_000
MAX_RANKED_PAIRS = 250_000
MAX_SERIES_TERMS = 2_000_000
MAX_ROUNDS = 10_000  # of an iteration whose length the caller sets


def checked_size(count: float, limit: int = MAX_ELEMENTS, unit: str = "elements") -> int:
    """The count as a whole number, if that many may be made.

    >>> checked_size(1e3)
    1000
    """
    if not count <= limit:
        is_vector = unit == "elements" and MAX_ELEMENTS < count < 2**52
        size = f"vector of size {count * 8 / 2**30:.1f} Gb" if is_vector else f"{count:.15g} {unit}"
        raise RFormulaError(f"cannot allocate {size}", hint=f"The limit is {limit:,} {unit}.")
    return int(count)
