"""Making contingency tables from vectors and from formulas."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from rformula.base.checks import check_flags, single_number
from rformula.base.errors import RFormulaError, Unsupported
from rformula.base.names import dotted_name
from rformula.design.formulas import Language, as_formula
from rformula.design.frames import build_frame
from rformula.design.request import requested
from rformula.evaluation.builtins.tables import (
    as_array,
    classified,
    cross_tabulated,
    summaries_of,
    table_or_plain,
    tabulated,
    with_margins,
)
from rformula.evaluation.call_site import CallSite, sees_caller, written
from rformula.evaluation.functions import Dot, RCode
from rformula.evaluation.matching import EMPTY
from rformula.models.fits import as_written
from rformula.syntax.tree import Argument, Call, Symbol
from rformula.values.tables import Table
from rformula.values.vectors import Factor, Value, Vector


@sees_caller
def table(
    site: CallSite,
    *factors: Value,
    exclude: Value = EMPTY,
    useNA: str | None = None,
    dnn: Value = EMPTY,
    deparse_level: int = 1,
    **named: Value,
) -> Table:
    """Count the rows at each combination of levels: of vectors, or of the columns of one data frame.

    A dimension takes its title from `dnn`, from its keyword or from a plain variable's name. `useNA` is
    "no", "ifany" or "always".

    >>> from rformula import table
    >>> from rformula.datasets import mtcars
    >>> table(am=mtcars["am"], vs=mtcars["vs"])
       vs
    am   0  1
      0 12  7
      1  6  7
    """
    level = single_number(deparse_level, "invalid 'deparse.level' argument", 0, 2)
    dots = [Dot(None, value, node) for value, node in zip(factors, site.dots)]
    dots += [Dot(name, value, None) for name, value in named.items()]
    return Table(tabulated(dots, exclude, useNA, dnn, int(level)))


@sees_caller
def xtabs(
    site: CallSite,
    formula: Value = "~ .",
    data: Value = None,
    subset: RCode = None,
    sparse: bool = False,
    na_action: Value = None,
    na_rm: bool = False,
    addNA: bool = False,
    exclude: Value = EMPTY,
    drop_unused_levels: bool = False,
    *,
    env: Mapping[str, Any] | None = None,
) -> Table:
    """A table of the factors on the right of a formula. It counts rows, or sums what is on the left.

    >>> from rformula import xtabs
    >>> from rformula.datasets import warpbreaks
    >>> xtabs("breaks ~ wool + tension", data=warpbreaks)
        tension
    wool   L   M   H
       A 401 216 221
       B 254 259 169
    """
    check_flags(sparse=sparse, na_rm=na_rm, addNA=addNA, drop_unused_levels=drop_unused_levels)
    if sparse:
        raise Unsupported("'sparse' is not supported", hint="It needs R's Matrix package.")
    na_action = "na.pass" if na_action is None else na_action
    model = as_formula(formula)
    request = requested(site, model, data, subset=subset, na_action=na_action, env=env)
    frame = build_frame(request.loaded())
    if any(len(term) > 1 for term in frame.terms.members):
        raise RFormulaError("interactions are not allowed")
    columns, titles = frame.columns(), list(frame.names)
    response = None
    if frame.terms.response is not None:
        response, columns, titles = columns[0], columns[1:], titles[1:]
    if not columns:
        raise RFormulaError("nothing to tabulate")
    use_na = "ifany" if addNA else "no"
    factors = [classified(each, EMPTY if isinstance(each, Factor) else exclude, use_na) for each in columns]
    if drop_unused_levels:
        factors = [each.recoded(each.used_levels()) for each in factors]
    sums = cross_tabulated(factors, titles) if response is None else _sums(response, factors, titles, na_rm)
    shown = as_written(site, formula if "formula" in site.written else None, model, request)
    order = [name for name in xtabs.positional_names if name in shown]  # type: ignore[attr-defined]
    call = Call(Symbol("xtabs"), tuple(Argument(dotted_name(name), shown[name]) for name in order))
    return Table(sums.with_attributes({"class": ("xtabs", "table"), "call": Language(call)}))


def _sums(response: Vector, factors: list[Factor], titles: list[str], na_rm: bool) -> Vector:
    if not response.holds_numbers:
        raise RFormulaError("invalid 'type' (character) of argument", hint="The left side must be numbers.")
    if response.dim:  # the columns of a matrix make a last dimension
        rows, count = response.dim
        names = response.dimnames(1) or [str(column + 1) for column in range(count)]
        factors = [Factor(np.tile(each.codes, count), each.levels) for each in factors]
        factors, titles = [*factors, Factor(np.arange(count).repeat(rows), names)], [*titles, ""]
    values = np.where(response.missing(), 0, response.data) if na_rm else response.data
    return cross_tabulated(factors, titles, Vector(response.kind, values))


@sees_caller
def addmargins(site: CallSite, A: Value, margin: Value = None, FUN: Value = None, quiet: bool = False) -> Any:
    """The table with a further level for the sum of each dimension in `margin`, by default of all.

    `FUN` is another summary, or a dict of several by label. Since their order can matter, it is printed
    unless `quiet`.

    >>> from rformula import addmargins, table
    >>> addmargins(table(list("aab")))["Sum"]
    3.0
    """
    check_flags(quiet=quiet)
    counts, summaries = as_array(A, "A"), None
    if FUN is not None:
        summaries = summaries_of(FUN, written(site, "FUN"), site.scope())
    extended = with_margins(counts, margin, summaries)
    grown = np.flatnonzero(np.array(extended.dim) != counts.dim)
    if summaries and not quiet and len(grown) > 1:
        titles = counts.attributes.get("dimnames_names") or [""] * counts.array.ndim
        order = (f"{step}: {titles[axis]}" for step, axis in enumerate(grown, 1))
        print("Margins computed over dimensions", "in the following order:", *order, sep="\n")
    return table_or_plain(extended)
