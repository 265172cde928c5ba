"""What is known of the values that an expression takes."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from enum import Enum, IntEnum, auto
from math import inf, isfinite
from typing import Any

import numpy as np

from rformula.base.numbers import is_true_nan
from rformula.base.result import Result
from rformula.evaluation.functions import Function
from rformula.scripts.crossing import is_plain
from rformula.values.vectors import LARGEST_INTEGER, Factor, Frame, Value, Vector


class Varies(IntEnum):
    """What could make the value differ in another run."""

    NEVER = auto()
    BY_CHANCE = auto()
    WITH_DATA = auto()


class Size(Enum):
    """How many elements or rows. Python holds an unnamed vector of one element as a single value."""

    ONE = auto()
    SEVERAL = auto()
    ANY = auto()


@dataclass(slots=True)
class Facts:
    """What holds for every one of the values. The defaults promise nothing."""

    shape: str = "other"  # or vector, factor, matrix, frame, record, list, table, result, function, null
    kind: str | None = None
    named: bool = False
    size: Size = Size.ANY
    dims: tuple[int, ...] | None = None
    varies: Varies = Varies.WITH_DATA
    complete: bool = False  # it has no NA
    least: float = -inf  # the bounds of whole numbers. Any others have none
    most: float = inf
    is_int: bool = False  # the port holds it as an integer, though R may not
    keeps_kind: bool = False  # other data would not turn integers into doubles, or back
    overflows: bool = False  # it was seen to be NaN or infinite, which NumPy treats in its own way
    unseen: bool = False  # it may take a shape that the trace did not show
    example: Any = field(default=None, compare=False)  # of a frame, a record, a result or a function
    closures: frozenset[Any] = frozenset()  # the script's functions that it may be

    def but(self, **changes: Any) -> Facts:
        return replace(self, **changes)

    @property
    def is_single(self) -> bool:
        return self.shape == "vector" and self.size is Size.ONE

    @property
    def is_several(self) -> bool:
        return self.size is Size.SEVERAL

    @property
    def is_number(self) -> bool:
        return self.kind in ("integer", "double") and self.shape in ("vector", "matrix")

    @property
    def is_text(self) -> bool:
        return self.kind == "character" and self.shape == "vector"

    @property
    def is_logical(self) -> bool:
        return self.kind == "logical" and self.shape in ("vector", "matrix")

    @property
    def is_fixed(self) -> bool:
        return self.varies is Varies.NEVER

    @property
    def names(self) -> list[str]:
        """Of a frame's columns or a record's items."""
        return list(self.example.names) if self.shape in ("frame", "record") and self.example else []

    def is_like(self, other: Facts) -> bool:
        if (self.shape, self.named) != (other.shape, other.named):
            return False
        if self.shape == "result":
            return type(self.example) is type(other.example)
        return self.kind == other.kind or (self.is_number and other.is_number)

    def join(self, other: Facts) -> Facts:
        if self == other and (self.example is other.example or self.names == other.names):
            return other
        alike = self.is_like(other)
        return Facts(
            self.shape if alike else "other",
            self.kind if self.kind == other.kind else "double" if alike else None,
            self.named and alike,
            self.size if self.size is other.size else Size.ANY,
            self.dims if self.dims == other.dims else None,
            max(self.varies, other.varies),
            self.complete and other.complete,
            min(self.least, other.least),
            max(self.most, other.most),
            self.is_int and other.is_int,
            self.keeps_kind and other.keeps_kind and self.kind == other.kind,
            self.overflows or other.overflows,
            self.unseen or other.unseen,
            min(other, self, key=lambda facts: len(facts.names)).example if alike else None,
            self.closures | other.closures,
        )

    def varying(self, varies: Varies) -> Facts:
        return self if varies <= self.varies else self.but(varies=varies)


UNSEEN = Facts(unseen=True)


def _shape(value: Vector) -> str:
    if value.dim and value.classes[-1:] == ("table",):
        return "table"
    if not is_plain(value):
        return "list" if value.kind == "list" and not value.attributes else "other"
    if isinstance(value, Frame | Factor):
        return "frame" if isinstance(value, Frame) else "factor"
    return (
        "other"
        if value.classes
        else "matrix"
        if value.dim
        else "record"
        if value.kind == "list"
        else "vector"
    )


def describe(value: Value, closely: bool = True) -> Facts:
    """The facts of one value. Without looking `closely`, they say nothing of its elements."""
    value = value if getattr(value, "origin", None) is None else value.origin
    if not isinstance(value, Vector):
        shape = (
            "result" if isinstance(value, Result) else "function" if isinstance(value, Function) else "other"
        )
        size = Size.SEVERAL if shape == "result" else Size.ANY
        return Facts(
            "null" if value is None else shape, size=size, varies=Varies.NEVER, complete=True, example=value
        )
    shape = _shape(value)
    dims = (value.row_count, len(value)) if isinstance(value, Frame) else value.dim or (len(value),)
    size = Size.SEVERAL if dims[0] > 1 else Size.ONE if dims[0] else Size.ANY
    if shape not in ("vector", "factor", "matrix"):
        example = value if shape in ("frame", "record") else None
        return Facts(shape, size=size, dims=dims, varies=Varies.NEVER, complete=True, example=example)
    named = "names" in value.attributes or "dimnames" in value.attributes
    complete, least, most, overflows = _elements(value) if closely else (False, -inf, inf, False)
    is_int = value.kind == "integer" and shape == "vector" and complete
    return Facts(
        shape, value.kind, named, size, dims, Varies.NEVER, complete, least, most, is_int, True, overflows
    )


def _elements(value: Vector) -> tuple[bool, float, float, bool]:
    """Whether none is missing, their bounds if they are whole, and whether any is NaN or infinite."""
    if not value.holds_numbers or not len(value):
        return not value.missing().any(), -inf, inf, False
    data = value.data
    if len(data) == 1 and isfinite(number := data.item()):
        least, most, is_whole = number, number, number.is_integer()
    elif (is_finite := np.isfinite(data).all()) and data[0] % 1:
        return True, -inf, inf, False
    elif is_finite:
        least, most, is_whole = float(data.min()), float(data.max()), not (data % 1).any()
    else:
        overflows = np.isinf(data).any() or is_true_nan(np.ascontiguousarray(data)).any()
        return not np.isnan(data).any(), -inf, inf, bool(overflows)
    is_bounded = is_whole and max(-least, most) <= LARGEST_INTEGER
    return (True, least, most, False) if is_bounded else (True, -inf, inf, False)
