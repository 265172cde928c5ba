"""Counting: elements, bins, runs and combinations."""

from __future__ import annotations

from itertools import combinations
from math import comb

import numpy as np

from rformula.base.errors import RFormulaError, warn
from rformula.base.limits import checked_size
from rformula.base.options import current_options
from rformula.evaluation.builtins.combining import concatenated
from rformula.evaluation.builtins.factors import addNA, group_rows, level_labels
from rformula.evaluation.builtins.frames import as_frame
from rformula.evaluation.builtins.indexing import as_subscript, part
from rformula.evaluation.builtins.sequences import seq_len
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Function, Promises
from rformula.scripts.calling import called, calling
from rformula.scripts.commands.language.mapping import as_sequence
from rformula.scripts.commands.statistics.arguments import numeric_matrix
from rformula.scripts.records import field, printer, record, show
from rformula.scripts.registry import command
from rformula.scripts.session import current_session
from rformula.values.coercion import as_factor, as_kind
from rformula.values.times import time_class
from rformula.values.vectors import Frame, Value, Vector, integers, matrix, r_list


@command
def lengths(scope: Environment, x: Value, use_names: bool = True) -> Vector:
    x = as_sequence(x, scope)
    counts = [1] * len(x)
    if x.kind == "list":
        counts = [called("length", scope, item).data[0] for item in x.data]
    return integers(counts).with_attributes(x.shape_attributes() if use_names else {"dim": x.dim})


@command
def anyNA(x: Vector, recursive: bool = False) -> bool:
    if x.kind == "list" and (recursive or isinstance(x, Frame)):
        return any(isinstance(item, Vector) and anyNA(item, recursive) for item in x.data)
    return bool(x.missing().any())


@command
def tabulate(bin: Vector, nbins: int | None = None) -> Vector:
    if bin.kind in ("character", "list", "logical") or time_class(bin):
        raise RFormulaError("'bin' must be numeric or a factor")
    numbers = as_kind(bin, "integer")
    bins = numbers[numbers >= 1]
    count = checked_size(bins.max(initial=1) if nbins is None else nbins)
    if count < 0:
        raise RFormulaError("invalid 'nbins' argument")
    return integers(np.bincount(bins[bins <= count].astype(np.intp) - 1, minlength=count))


@command
def rowsum(x: Vector, group: Vector, reorder: bool = True, na_rm: bool = False) -> Vector:
    groups, cells = as_factor(group), numeric_matrix(x)
    if len(groups) != cells.row_count:
        raise RFormulaError("incorrect length for 'group'")
    if groups.missing().any():
        warn("missing values for 'group'")
        groups = addNA(groups)
    met = [groups.levels[code] for code in dict.fromkeys(groups.codes.tolist())]
    groups = groups.recoded(groups.used_levels() if reorder else met)
    add_up = np.nansum if na_rm else np.sum
    sums = np.array([add_up(cells.array[rows], axis=0) for rows in group_rows(groups)])
    result = matrix(sums, level_labels(groups), cells.dimnames(1), cells.kind)
    return as_frame(result) if isinstance(x, Frame) else result


@command
def combn(
    scope: Environment,
    x: Vector,
    m: int,
    FUN: Function | None = None,
    simplify: bool = True,
    *,
    dots: Promises,
) -> Vector:
    if len(x) == 1 and x.holds_numbers and x.data[0] > 0 and x.data[0] % 1 == 0:
        x = seq_len(x)
    if not 0 <= m <= len(x):
        raise RFormulaError("m < 0" if m < 0 else "n < m")
    checked_size(comb(len(x), m) * m)
    subsets = (np.array(places, np.intp) for places in combinations(range(len(x)), m))
    chosen = (part(x, as_subscript(places)) if isinstance(x, Frame) else x.take(places) for places in subsets)
    results = r_list(chosen if FUN is None else map(calling(FUN, dots, scope), chosen))
    if not simplify:
        return results
    cells, first = concatenated(results.data.tolist()), results.data[0]
    if FUN is not None and len(first) == 1 and not first.dim:
        return cells.with_attributes({"dim": (len(cells),)})
    return cells.with_attributes({"dim": (*(first.dim or (len(first),)), len(results))})


@command
def rle(x: Vector) -> Vector:
    if x.kind == "list" or x.classes or x.dim:
        raise RFormulaError("'x' must be a vector of an atomic type")
    ends = np.flatnonzero(np.append(x.data[1:] != x.data[:-1], True)[: len(x)] | x.missing())
    return record("rle", lengths=integers(np.diff(ends, prepend=-1)), values=x.take(ends))


@command
def inverse_rle(x: Vector) -> Vector:
    values = field(x, "values")
    return values.take(np.repeat(np.arange(len(values)), field(x, "lengths").data.astype(np.intp)))


@printer("rle")
def print_rle(scope: Environment, x: Vector, digits: int | None = None, prefix: str = "") -> None:
    show(f"{prefix}Run Length Encoding")
    for name in ("lengths", "values"):
        current_session().write(f"{prefix}  {name:7}:")
        called("str", scope, field(x, name), digits_d=integers(digits or current_options().digits))
