"""`alias`: how the columns that a fit left out depend on those that it kept."""

from __future__ import annotations

from math import floor, isfinite

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.design.formulas import Formula
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Promises
from rformula.evaluation.matching import Supplied
from rformula.models.fits import Fit
from rformula.printing.values import value_lines
from rformula.scripts.commands.algebra import numeric_matrix
from rformula.scripts.commands.decompositions import decomposed
from rformula.scripts.commands.mapping import called, r_function
from rformula.scripts.commands.records import printer, record, show
from rformula.scripts.commands.samples import numbers_in
from rformula.scripts.registry import command, method
from rformula.values.coercion import as_texts
from rformula.values.vectors import Vector, doubles, matrix, objects, texts

_CYCLES, _LARGEST_QUOTIENT = 10, 2000


def _ratio(x: float) -> tuple[int, int]:
    """The convergent of the continued fraction at which next to nothing remains."""
    if not isfinite(x):
        raise RFormulaError("only finite numbers can be shown as fractions")
    ratio, before = (floor(x), 1), (1, 0)
    remainder = x - floor(x)
    for _ in range(_CYCLES):
        if remainder <= 1 / _LARGEST_QUOTIENT:
            break
        quotient = floor(1 / remainder)
        remainder = 1 / remainder - quotient
        ratio, before = (quotient * ratio[0] + before[0], quotient * ratio[1] + before[1]), ratio
    return ratio


def _spelt(x: Vector) -> list[str]:
    parts = (as_texts(doubles(_ratio(value))) for value in x.data)
    return [f"{above}/{below}".removesuffix("/1") for above, below in parts]


@command
def fractions(x: Vector) -> Vector:
    values = Vector("double", numbers_in(x))
    classes = ("fractions", *(("matrix", "array") if x.dim else ("numeric",)))
    return values.with_attributes({**x.shape_attributes(), "fracs": texts(_spelt(x)), "class": classes})


@method("as.character", "fractions")
def fractions_as_text(x: Vector) -> Vector:
    return Vector("character", objects(_spelt(x)), x.shape_attributes())


@printer("fractions")
def print_fractions(x: Vector) -> None:
    cells = _spelt(x)
    width = max(map(len, cells), default=0)
    padded = Vector("character", objects(cell.rjust(width) for cell in cells), x.shape_attributes())
    show(*value_lines(padded, quote=False))


@command
def alias(scope: Environment, object: Supplied, dots: Promises) -> Vector:
    fit = object.value
    if isinstance(fit, Formula):
        fit, dots = r_function("aov").apply([object, *dots], scope), []
    if not isinstance(fit, Fit) or dots:
        raise RFormulaError("alias() takes one fit of lm, aov or glm, or a formula and its data")
    model = Formula(fit.terms.tree, fit.terms.scope)
    left_out = [column for column in range(len(fit.column_names)) if column not in fit.solution.kept]
    if not left_out:
        return record("listof", Model=model)
    columns = numeric_matrix(called("model.matrix", scope, fit)).array
    multiples = decomposed(matrix(columns[:, fit.solution.kept]), 1e-7).coefficients(columns[:, left_out]).T
    multiples[np.abs(multiples) < 1e-6 * np.abs(multiples).max()] = 0
    table = matrix(multiples, [fit.column_names[column] for column in left_out], fit.kept_names)
    return record("listof", Model=model, Complete=fractions(table))


@printer("listof")
def print_each(scope: Environment, x: Vector) -> None:
    for number, item in enumerate(x.data):
        show(f"{x.names[number] if x.names else f'Component {number + 1}'} :")
        called("print", scope, item)
        show("")
