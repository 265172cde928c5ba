"""R's `merge`: joining two data frames on their keys."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError, warn
from rformula.base.limits import checked_size
from rformula.evaluation.builtins.binding import stacked
from rformula.evaluation.builtins.combining import concatenated
from rformula.evaluation.builtins.frames import as_frame
from rformula.evaluation.builtins.indexing import positions
from rformula.evaluation.builtins.operands import factor_as_text, first_places
from rformula.evaluation.builtins.ordering import ordered_rows
from rformula.evaluation.builtins.sets import is_in
from rformula.evaluation.matching import EMPTY
from rformula.scripts.registry import command
from rformula.values.coercion import as_factor, as_texts
from rformula.values.labels import label_texts
from rformula.values.times import is_time, time_class
from rformula.values.vectors import Factor, Frame, Positions, Value, Vector, texts


def _keyed(frame: Frame, by: Vector | None) -> tuple[Frame, list[int]]:
    """The positions of the columns to match on. Row names become a column where they are among them."""
    if by is None:
        return frame, []
    if len(by) == 1 and as_texts(by)[0] in ("row.names", "0"):
        labels = texts(label_texts(frame.index)).with_attributes({"class": ("AsIs",)})
        return Frame(["Row.names", *frame.names], [labels, *frame.data]), [0]
    found = positions(by, len(frame), frame.names).tolist()
    faulty = {name for name in by.data if frame.names.count(name) != 1} if by.kind == "character" else set()
    if faulty or -1 in found:
        wanted = "uniquely valid columns" if len(faulty) > 1 else "a uniquely valid column"
        raise RFormulaError(f"'by' must specify {wanted}")
    return frame, found


def joined(*parts: Vector) -> Vector:
    """Columns end to end. The first decides whether they make a factor."""
    if isinstance(parts[0], Factor):
        return concatenated([as_factor(part) for part in parts])
    return concatenated([factor_as_text(part) for part in parts])


def _single_key(x: Vector, y: Vector) -> Vector:
    """As in `match`, a time is compared with any other class by its text."""
    if (is_time(x) or is_time(y)) and time_class(x) != time_class(y):
        x, y = texts(as_texts(x)), texts(as_texts(y))
    return joined(x, y)


def _bound(upper: Vector, lower: Vector) -> Vector:
    """One column of two data frames, as `rbind` joins it."""
    return stacked((upper, lower), (True, True), upper) if len(upper) else lower


def key_of(columns: Sequence[Vector]) -> Vector:
    """R matches and sorts on several columns as one text."""
    if len(columns) == 1:
        return columns[0]
    words = [np.where(column.missing(), "NA", as_texts(column)).tolist() for column in columns]
    return texts(map("\r".join, zip(*words)))


def _shell_order(codes: Positions) -> Positions:
    """Rows with equal keys come out of R's `merge` as Shell's sort with gaps 1, 4, 13, ... leaves them."""
    rows, gaps = np.arange(len(codes)), [1]
    while gaps[-1] <= len(codes) // 9:
        gaps.append(3 * gaps[-1] + 1)
    for gap in reversed(gaps):
        chains = np.arange(len(codes)) % gap
        rows[np.argsort(chains, kind="stable")] = rows[np.lexsort((codes[rows], chains))]
    return rows


def _matching_rows(key: Vector, x_count: int, incomparables: Vector | None) -> list[Positions]:
    """The pairs of rows with equal keys, and each side's other rows. The key holds `x`, and then `y`."""
    codes = pd.factorize(key.data, use_na_sentinel=False)[0]
    shared = np.isin(codes, np.intersect1d(codes[:x_count], codes[x_count:]))
    if incomparables is not None:
        shared &= is_in(key, incomparables).data == 0
    sides = np.split(np.where(shared, codes, -1), [x_count])
    left, right = (pd.DataFrame({"code": side}).iloc[_shell_order(side)].reset_index() for side in sides)
    pairs = left[left["code"] >= 0].merge(right, on="code")
    lone = [side["index"][side["code"] < 0] for side in (left, right)]
    return [rows.to_numpy() for rows in (pairs["index_x"], pairs["index_y"], *lone)]


def _merged_rows(
    keys: Sequence[Vector],
    x_count: int,
    y_count: int,
    kept: tuple[bool, bool],
    incomparables: Vector | None,
) -> tuple[Positions, Positions]:
    """For each row of the result, its row in each frame, or -1."""
    if not keys:
        checked_size(x_count * y_count)
        return np.tile(np.arange(x_count), y_count), np.repeat(np.arange(y_count), x_count)
    of_x, of_y, *lone = _matching_rows(key_of(keys), x_count, incomparables)
    lone_x, lone_y = (rows if wanted else rows[:0] for rows, wanted in zip(lone, kept))
    of_x = np.concatenate([of_x, lone_x, np.full(len(lone_y), -1)])
    of_y = np.concatenate([of_y, np.full(len(lone_x), -1), lone_y])
    return of_x, of_y


def _without(frame: Frame, keys: Sequence[int]) -> Frame:
    others = [place for place in range(len(frame)) if place not in keys]
    return frame.like([frame.names[place] for place in others], frame.data[others])


def _merged_names(
    keys: Sequence[str], x: Sequence[str], y: Sequence[str], suffixes: Vector | None
) -> list[str]:
    of_x, of_y = (".x", ".y") if suffixes is None else as_texts(suffixes)
    names = [
        *keys,
        *(name + of_x * (name in y) for name in x),
        *(name + of_y * (name in x or name in keys) for name in y),
    ]
    first = first_places(names)
    if repeated := [f"‘{name}’" for place, name in enumerate(names) if first[name] < place]:
        subject = f"names {', '.join(repeated)} are" if len(repeated) > 1 else f"name {repeated[0]} is"
        warn(f"column {subject} duplicated in the result")
    return names


@command
def merge(
    x: Value,
    y: Value,
    by: Value = EMPTY,
    by_x: Value = EMPTY,
    by_y: Value = EMPTY,
    all_: bool = False,
    all_x: bool | None = None,
    all_y: bool | None = None,
    sort: bool = True,
    suffixes: Vector | None = None,
    *,
    incomparables: Vector | None = None,
) -> Frame:
    left, right = as_frame(x, "x"), as_frame(y, "y")
    by = texts(name for name in left.names if name in right.names) if by is EMPTY else by
    left, x_keys = _keyed(left, by if by_x is EMPTY else by_x)
    right, y_keys = _keyed(right, by if by_y is EMPTY else by_y)
    if len(x_keys) != len(y_keys):
        raise RFormulaError("'by.x' and 'by.y' specify different numbers of columns")
    pairs = [(left.data[i], right.data[j]) for i, j in zip(x_keys, y_keys)]
    keys = [_bound(*pair) if len(pairs) > 1 else _single_key(*pair) for pair in pairs]
    kept = (all_ if all_x is None else all_x, all_ if all_y is None else all_y)
    if incomparables is not None and len(keys) > 1:
        raise RFormulaError("'incomparables' is supported only for merging on a single column")
    of_x, of_y = _merged_rows(keys, left.row_count, right.row_count, kept, incomparables)
    columns = [own.take(of_x[of_x >= 0]) for own, _ in pairs]
    if len(lone := of_y[of_x < 0]):
        columns = [_bound(column, other.take(lone)) for column, (_, other) in zip(columns, pairs)]
    if sort and keys:
        # With rows that have no partner, R sorts by each key in turn, and otherwise by all as one text.
        are_paired = not len(lone) and not (of_y < 0).any()
        text = key_of(keys) if len(keys) > 1 else factor_as_text(pairs[0][0])
        ranking = ordered_rows([text.take(of_x)] if are_paired else columns)
        of_x, of_y, columns = of_x[ranking], of_y[ranking], [column.take(ranking) for column in columns]
    x_rest, y_rest = _without(left, x_keys), _without(right, y_keys)
    columns += [
        column.take_rows(rows) for rest, rows in ((x_rest, of_x), (y_rest, of_y)) for column in rest.data
    ]
    return Frame(
        _merged_names([left.names[i] for i in x_keys], x_rest.names, y_rest.names, suffixes), columns
    )
