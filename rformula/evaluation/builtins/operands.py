"""What many built-ins share: recycling, the attributes of a result, and work on distinct values."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rformula.base.errors import RFormulaError, Unsupported, warn
from rformula.base.notation import format_numbers
from rformula.base.numbers import NA, Floats
from rformula.evaluation.functions import Dot, Dots
from rformula.values.clocks import as_fields, formatted_times
from rformula.values.coercion import as_texts, cannot_order, distinct_values, frame_as_matrix
from rformula.values.collation import collation_key
from rformula.values.labels import Labels
from rformula.values.times import is_time, time_class
from rformula.values.vectors import Factor, Frame, Kind, Mask, Value, Vector, is_matrix, matrix, objects


def as_dots(*values: Value) -> Dots:
    """Values that are at hand, as the `...` of another built-in."""
    return [Dot(None, value, None) for value in values]


def recycled(data: NDArray[Any], length: int) -> NDArray[Any]:
    """The data repeated or cut to a length. Nothing to repeat gives NA."""
    if len(data) == length:
        return data
    if not len(data):
        return np.full(length, None if data.dtype == object else NA)
    return np.tile(data, -(-length // len(data)))[:length]


def repeated(x: Vector, length: int) -> Vector:
    """`recycled` for a vector with its class, or for the rows of a matrix or a data frame."""
    return x.take_rows(recycled(np.arange(x.row_count), length))


def common_length(vectors: Sequence[Vector]) -> int:
    """That of the longest, to which the others are recycled, unless one is empty."""
    return max(map(len, vectors)) if all(map(len, vectors)) else 0


def broadcastable(data: NDArray[Any], length: int) -> NDArray[Any]:
    """`recycled`, but a single value is left for NumPy to spread."""
    return data if len(data) == 1 and length else recycled(data, length)


def paired(left: NDArray[Any], right: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """The two sides of an operator, ready for NumPy."""
    if len(left) == len(right) or len(right) == 1 or len(left) == 1:
        return left, right
    shorter, longer = sorted((len(left), len(right)))
    if not shorter:
        return left[:0], right[:0]
    if longer % shorter:
        warn("longer object length is not a multiple of shorter object length")
    return recycled(left, longer), recycled(right, longer)


def result_attributes(x: Vector, y: Vector, length: int, shape_only: bool = False) -> dict[str, Any]:
    """What a result inherits from those operands that are as long as it is. The first has precedence."""
    if not x.attributes and not y.attributes:
        return {}
    if x.dim and y.dim and x.dim != y.dim:
        raise RFormulaError("non-conformable arrays")
    attributes: dict[str, Any] = {}
    for operand in (y, x):
        if len(operand) == length:
            attributes |= operand.shape_attributes() if shape_only or not length else operand.attributes
        elif operand.dim and length:
            raise RFormulaError(f"dims [product {len(operand)}] do not match the length of object [{length}]")
    # An empty result has no names beside an array, and empty numbers none unless the first operand has.
    is_nameless = not length and (x.dim or y.dim or not (shape_only or "names" in x.attributes))
    if "dim" in attributes or is_nameless:
        attributes.pop("names", None)
    return attributes


def check_not_fields(x: Vector) -> None:
    """Without its class, R's POSIXlt is a list of fields, where ours would be seconds."""
    if "POSIXlt" in x.classes:
        raise Unsupported("a POSIXlt time is not supported here", hint="Convert it with as.POSIXct().")


def bare(x: Vector) -> Vector:
    """With its names and shape, and no class."""
    x = as_fields(x)
    return Vector(x.kind, x.data, x.shape_attributes())


def names_attribute(x: Vector) -> dict[str, Any]:
    return {} if (labels := element_labels(x)) is None else {"names": labels}


def element_labels(x: Vector) -> Labels | None:
    """R's `names`, which a one-dimensional table keeps in its dimnames."""
    return x.row_labels if x.dim and len(x.dim) == 1 else x.attributes.get("names")


def factor_as_text(x: Vector) -> Vector:
    """A factor's labels. Any other vector stays as it is."""
    return Vector("character", as_texts(x)) if isinstance(x, Factor) else x


def time_attributes(x: Vector) -> dict[str, Any]:
    """What makes the numbers dates, time stamps or durations."""
    if not x.attributes or not time_class(x):
        return {}
    return {key: x.attributes[key] for key in ("class", "units", "tzone") if key in x.attributes}


def implicit_classes(x: Vector) -> tuple[str, ...]:
    """The classes by which R looks for a method for a vector that has none."""
    shape = ("matrix",) * is_matrix(x) + ("array",) * bool(x.dim)
    return (*shape, x.kind, "numeric") if x.kind in ("integer", "double") else (*shape, x.kind)


def no_method(function: str, x: Vector | None) -> RFormulaError:
    classes = ("NULL",) if x is None else x.classes or implicit_classes(x)
    shown = classes[0] if len(classes) == 1 else f"c{classes}"
    return RFormulaError(f"no applicable method for '{function}' applied to an object of class \"{shown}\"")


def not_defined(function: str, kind: str, template: str = "{} not") -> RFormulaError:
    """R's words for a function that a class of times lacks. Only those for dates have no quotes."""
    shown = function if kind == "Date" else f"'{function}'"
    return RFormulaError(f'{template.format(shown)} defined for "{kind}" objects')


def truths(mask: Mask, attributes: Mapping[str, Any] | None = None) -> Vector:
    return Vector("logical", mask.astype(float), attributes)


def holds_only_numbers(x: Vector) -> bool:
    """`holds_numbers`, which a data frame does if all its columns do."""
    if not isinstance(x, Frame):
        return x.holds_numbers
    return all(column.holds_numbers and not time_class(column) for column in x.data)


def matrix_if_frame(x: Vector) -> Vector:
    return frame_as_matrix(x) if isinstance(x, Frame) else x


def _padded_numbers(column: Vector) -> list[str]:
    if column.kind == "double":
        units = f" {column.attributes['units'].data[0]}" if "difftime" in column.classes else ""
        return [cell + units for cell in format_numbers(column.data)]
    cells = [text or "NA" for text in as_texts(column)]
    width = max(map(len, cells), default=0)
    return [cell.rjust(width) for cell in cells]


def _cell_texts(column: Vector) -> NDArray[np.object_]:
    if is_time(column):
        return formatted_times(column)
    if column.kind == "logical" or not column.holds_numbers:
        return as_texts(column)
    return np.where(column.missing(), objects([None]), objects(_padded_numbers(column)))


def frame_cells(frame: Frame) -> Vector:
    """R's `as.matrix` of any data frame: one column that is not numbers makes them all text."""
    if holds_only_numbers(frame):
        return frame_as_matrix(frame)
    if any(column.dim for column in frame.data):
        raise Unsupported("a data frame with both text and matrix columns cannot be made a matrix")
    cells = np.column_stack([_cell_texts(column) for column in frame.data])
    if not cells.size:
        return matrix(np.empty(cells.shape), None, frame.names, "logical")
    return matrix(cells, frame.given_row_names, frame.names, "character")


def distinct_texts(x: Vector) -> tuple[NDArray[np.signedinteger], Sequence[str | None]]:
    """The vector as text: codes into its distinct strings, with -1 for NA."""
    if isinstance(x, Factor):
        return x.codes, x.level_texts
    return distinct_values(x if x.kind == "character" else Vector("character", as_texts(x)))


def map_texts(x: Vector, function: Callable[[str], Any], kind: Kind, missing: Any = None) -> NDArray[Any]:
    """A function of each string, called once for each distinct one. NA gives `missing`."""
    codes, distinct = distinct_texts(x)
    if missing is None and kind != "character":
        missing = NA
    results = [missing if text is None else function(text) for text in (*distinct, None)]
    return np.array(results, object if kind == "character" else float)[codes]


def first_places(items: Sequence[Any]) -> dict[Any, int]:
    """Where each distinct item first stands, from zero."""
    return dict(zip(reversed(items), range(len(items) - 1, -1, -1)))


def collation_ranks(*vectors: Vector) -> list[Floats]:
    """For each vector, numbers that compare, also across the vectors, as its strings do."""
    coded = [distinct_texts(vector) for vector in vectors]
    pooled = {text for _, distinct in coded for text in distinct if text is not None}
    rank: dict[str | None, int] = {text: i for i, text in enumerate(sorted(pooled, key=collation_key))}
    return [np.array([*(rank.get(t, NA) for t in distinct), NA], float)[codes] for codes, distinct in coded]


def sort_keys(x: Vector) -> Floats:
    """R's `xtfrm`: numbers in the order of the values."""
    if x.kind == "list":
        raise cannot_order(x)
    return collation_ranks(x)[0] if x.kind == "character" else x.data
