"""What is known of the values that an expression takes."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from enum import Enum, IntEnum, auto
from math import inf, isfinite
from typing import Any, Literal, NamedTuple

import numpy as np

from rformula.base.limits import LARGEST_INTEGER
from rformula.base.numbers import Floats, is_true_nan
from rformula.base.result import Result
from rformula.evaluation.functions import Function
from rformula.scripts.crossing import is_plain, is_table
from rformula.values.vectors import Factor, Frame, Value, Vector


class Varies(IntEnum):
    """What could make the value differ in another run."""

    NEVER = auto()
    BY_CHANCE = auto()
    WITH_DATA = auto()


class Size(Enum):
    """How many elements or rows. Python holds an unnamed vector of one element as a single value."""

    ONE = auto()
    SEVERAL = auto()  # never none, though other data may leave one: see `Facts.may_be_one`
    ANY = auto()


class Reach(IntEnum):
    """How far its numbers may stray, NA apart."""

    FINITE = auto()
    NAN = auto()
    INFINITE = auto()  # or NaN


class Doubles(IntEnum):
    """Whether its numbers are doubles. A file's column is of integers whenever all of it is whole."""

    UNSURE = auto()
    IN_R = auto()  # but Python may hold it as an int, as it does the 2 of `x <- 2`
    IN_BOTH = auto()


Shape = Literal[
    "vector", "factor", "matrix", "frame", "record", "list", "table", "result", "function", "null", "other"
]  # A record is a list whose items all have names, and a result is a fit or a test.


@dataclass(slots=True, kw_only=True)
class Facts:
    """What holds for every one of the values. The defaults promise nothing."""

    shape: Shape = "other"
    kind: str | None = None
    named: bool = False
    size: Size = Size.ANY
    dims: tuple[int, ...] | None = None
    varies: Varies = Varies.WITH_DATA
    complete: bool = False  # it has no NA
    unseen: bool = False  # it may take a shape that the trace did not show
    labels_vary: bool = False  # the data decides which names or columns it has, as a table's levels do
    # Its numbers.
    least: float = -inf  # the bounds of whole numbers. Any others have none
    most: float = inf
    nonzero: bool = False
    reach: Reach = Reach.INFINITE
    doubles: Doubles = Doubles.UNSURE
    keeps_kind: bool = False  # nothing in it comes from a column that may be integers in one run only
    # How the port holds it.
    is_int: bool = False  # as an integer, though R may not
    stays_array: bool = False  # as an array even if it has one element, as it does a column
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
    def may_be_one(self) -> bool:
        """Whether it was several, and its length follows the data: a file may have a single row."""
        return self.is_several and self.dims is None and self.varies is Varies.WITH_DATA

    @property
    def is_array(self) -> bool:
        """Whether Python is sure to hold it as something with a length, and not as a single value."""
        is_bare = self.shape == "vector" and not (self.stays_array or self.named)
        return self.is_several and not (is_bare and self.may_be_one)

    @property
    def is_plain(self) -> bool:
        """Whether it is never held in pandas' nullable types, as integers and logicals with gaps are."""
        return self.complete or (self.kind == "double" and self.keeps_kind)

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
            shape=self.shape if alike else "other",
            kind=self.kind if self.kind == other.kind else "double" if alike else None,
            named=self.named and alike,
            size=self.size if self.size is other.size else Size.ANY,
            dims=self.dims if self.dims == other.dims else None,
            varies=max(self.varies, other.varies),
            complete=self.complete and other.complete,
            unseen=self.unseen or other.unseen,
            labels_vary=self.labels_vary or other.labels_vary,
            least=min(self.least, other.least),
            most=max(self.most, other.most),
            nonzero=self.nonzero and other.nonzero,
            reach=max(self.reach, other.reach),
            doubles=min(self.doubles, other.doubles),
            keeps_kind=self.keeps_kind and other.keeps_kind and self.kind == other.kind,
            is_int=self.is_int and other.is_int,
            stays_array=self.stays_array and other.stays_array,
            example=min(other, self, key=lambda facts: len(facts.names)).example if alike else None,
            closures=self.closures | other.closures,
        )

    def varying(self, varies: Varies) -> Facts:
        return self if varies <= self.varies else self.but(varies=varies)


UNSEEN = Facts(unseen=True)


def describe(value: Value, closely: bool = True) -> Facts:
    """The facts of one value. Without looking `closely`, they say nothing of its elements."""
    value = value if getattr(value, "origin", None) is None else value.origin
    facts = Facts(shape=_shape(value), varies=Varies.NEVER, complete=True, reach=Reach.FINITE)
    if not isinstance(value, Vector):
        facts.size, facts.example = Size.SEVERAL if facts.shape == "result" else Size.ANY, value
        return facts
    facts.dims = (value.row_count, len(value)) if isinstance(value, Frame) else value.dim or (len(value),)
    facts.size = {0: Size.ANY, 1: Size.ONE}.get(facts.dims[0], Size.SEVERAL)
    if facts.shape not in ("vector", "factor", "matrix"):
        facts.example = value if facts.shape in ("frame", "record") else None
        return facts
    facts.kind, facts.keeps_kind = value.kind, True
    facts.named = "names" in value.attributes or "dimnames" in value.attributes
    elements = _elements(value) if closely else _Elements(complete=False)
    facts.complete, facts.nonzero, facts.least, facts.most, facts.reach = elements
    facts.is_int = value.kind == "integer" and facts.shape == "vector" and facts.complete
    if value.kind == "double":
        facts.doubles = Doubles.IN_R if facts.is_single and facts.least > -inf else Doubles.IN_BOTH
    return facts


def _shape(value: Value) -> Shape:
    if value is None:
        return "null"
    if isinstance(value, Function):
        return "function"
    if not isinstance(value, Vector):
        return "result" if isinstance(value, Result) else "other"
    if is_table(value):
        return "table"
    if not is_plain(value):
        return "list" if value.kind == "list" and not value.attributes else "other"
    if isinstance(value, Frame | Factor):
        return "frame" if isinstance(value, Frame) else "factor"
    if value.classes:
        return "other"
    if value.dim:
        return "matrix"
    return "record" if value.kind == "list" else "vector"


class _Elements(NamedTuple):
    complete: bool
    nonzero: bool = False
    least: float = -inf
    most: float = inf
    reach: Reach = Reach.FINITE


def _elements(value: Vector) -> _Elements:
    if not value.holds_numbers or not len(value):
        return _Elements(not value.missing().any())
    data = value.data
    if len(data) == 1 and isfinite(number := data.item()):  # most values are, and NumPy is slow on them
        least, most, nonzero, is_whole = number, number, number != 0, number.is_integer()
    elif not np.isfinite(data).all():
        return _Elements(not np.isnan(data).any(), reach=_reach(data))
    elif data[0] % 1:
        return _Elements(True, bool(data.all()))
    else:
        least, most = float(data.min()), float(data.max())
        nonzero, is_whole = bool(data.all()), not (data % 1).any()
    if is_whole and max(-least, most) <= LARGEST_INTEGER:
        return _Elements(True, nonzero, least, most)
    return _Elements(True, nonzero)


def _reach(numbers: Floats) -> Reach:
    if np.isinf(numbers).any():
        return Reach.INFINITE
    return Reach.NAN if is_true_nan(np.ascontiguousarray(numbers)).any() else Reach.FINITE
