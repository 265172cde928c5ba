"""Sets, runs, combinations and counts."""

from __future__ import annotations

from itertools import combinations
from math import comb

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.limits import checked_size
from rformula.base.options import current_options
from rformula.evaluation.builtins.combining import concatenated
from rformula.evaluation.builtins.factors import group_rows
from rformula.evaluation.builtins.matrices import as_matrix
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Function, Promises
from rformula.scripts.commands.data.records import field, printer, record, show
from rformula.scripts.commands.language.mapping import called, calling
from rformula.scripts.commands.statistics.algebra import numeric_matrix
from rformula.scripts.registry import command
from rformula.scripts.session import current_session
from rformula.values.coercion import as_factor, as_texts
from rformula.values.times import time_class
from rformula.values.vectors import Frame, Vector, integers, matrix, r_list


@command
def tabulate(bin: Vector, nbins: int | None = None) -> Vector:
    if bin.kind in ("character", "list", "logical") or time_class(bin):
        raise RFormulaError("'bin' must be numeric or a factor")
    bins = np.trunc(bin.data[bin.data >= 1])
    checked_size(count := int(bins.max(initial=1)) if nbins is None else nbins)
    return integers(np.bincount(bins[bins <= count].astype(np.intp) - 1, minlength=count))


@command
def rowsum(x: Vector, group: Vector, reorder: bool = True, na_rm: bool = False) -> Vector:
    groups, cells = as_factor(group), numeric_matrix(x)
    if len(groups) != cells.row_count:
        raise RFormulaError("incorrect length for 'group'")
    groups = groups.recoded(groups.used_levels() if reorder else list(dict.fromkeys(as_texts(groups))))
    sums = np.array(
        [(np.nansum if na_rm else np.sum)(cells.array[rows], axis=0) for rows in group_rows(groups)]
    )
    result = matrix(sums, groups.levels, cells.dimnames(1), cells.kind)
    return called("as.data.frame", current_session().workspace, result) if isinstance(x, Frame) else result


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
        x = called("seq_len", scope, x)
    if not 0 <= m <= len(x):
        raise RFormulaError("m < 0" if m < 0 else "n < m")
    checked_size(comb(len(x), m) * m)
    chosen = (
        called("[", scope, x, integers(np.add(places, 1)))
        if isinstance(x, Frame)
        else x.take(np.array(places, np.intp))
        for places in combinations(range(len(x)), m)
    )
    results = r_list(chosen if FUN is None else map(calling(FUN, dots, scope), chosen))
    if not simplify:
        return results
    cells, first = concatenated(results.data.tolist()), results.data[0]
    if FUN is not None and len(first) == 1 and not first.dim:
        return cells.with_attributes({"dim": (len(cells),)})
    return cells.with_attributes({"dim": (*(first.dim or (len(first),)), len(results))})


@command
def embed(x: Vector, dimension: int = 1) -> Vector:
    x = as_matrix(x)
    if not 1 <= dimension <= x.row_count:
        raise RFormulaError("wrong embedding dimension")
    return matrix(
        np.hstack([x.array[dimension - 1 - lag : x.row_count - lag] for lag in range(dimension)]), kind=x.kind
    )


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
