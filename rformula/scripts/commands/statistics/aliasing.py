"""What a fit's coding leaves out: the columns that are aliased, and the levels with no coefficient."""

from __future__ import annotations

from itertools import product
from math import floor, isfinite

import numpy as np

from rformula.base.errors import RFormulaError, Unsupported
from rformula.base.numbers import Floats, format_numbers
from rformula.design.formulas import Formula
from rformula.evaluation.builtins.indexing import extract
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Dots, Promises, as_function
from rformula.evaluation.matching import Supplied
from rformula.models.fits import Fit
from rformula.printing.values import value_lines
from rformula.scripts.commands.data.records import field, printer, record, show
from rformula.scripts.commands.language.mapping import called, r_function
from rformula.scripts.commands.statistics.algebra import numeric_matrix
from rformula.scripts.commands.statistics.decompositions import decomposed
from rformula.scripts.commands.statistics.samples import numbers_in
from rformula.scripts.registry import command, method
from rformula.values import results
from rformula.values.coercion import as_texts
from rformula.values.vectors import Value, Vector, doubles, logicals, matrix, objects, r_list, texts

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


@method("[", "fractions")
def some_fractions(x: Vector, indices: Dots) -> Vector:
    return fractions(extract(Vector("double", x.data, x.shape_attributes()), indices, None))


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


def _effects_of(scope: Environment, fit: Fit, term: int, estimates: Floats) -> Vector:
    """A term's value at each combination of its factors' levels, with any number in it set to one."""
    columns: Floats = np.ones((1, 1))
    levels: list[tuple[str, ...]] = []
    for position, takes_contrasts in zip(fit.terms.members[term], fit.terms.takes_contrasts[term]):
        if (factor := fit.design.layout.factors.get(position)) is None:
            continue
        names, coding = texts(factor.levels), np.eye(len(factor.levels))
        if takes_contrasts and len(estimates) != len(names) * (fit.terms.order[term] == 1):
            scheme = field(results.field(fit, "contrasts"), fit.terms.variable_names[position])
            coding = (scheme if scheme.dim else as_function(scheme, scope)(scope, names)).array
        columns = np.kron(coding, columns).astype(float)
        levels.insert(0, tuple(factor.levels))
    if columns.shape[1] != len(estimates):
        raise Unsupported(f"the term {fit.terms.term_labels[term]} is not supported in dummy.coef()")
    labels = (
        [":".join(reversed(cell)) for cell in product(*levels)] if levels else [fit.terms.term_labels[term]]
    )
    return doubles(columns @ estimates, labels)


@command
def dummy_coef(scope: Environment, object: Value) -> Vector:
    if not isinstance(object, Fit) or results.field(object, "coefficients").dim:
        raise RFormulaError("dummy.coef() takes one fit of lm, aov or glm, with one response")
    estimates = np.nan_to_num(results.field(object, "coefficients").data)
    found = {"(Intercept)": doubles(estimates[0], ["(Intercept)"])} if object.terms.intercept else {}
    if not object.terms.term_labels:
        return r_list([doubles(estimates)], list(found))
    for term, label in enumerate(object.terms.term_labels):
        found[label] = _effects_of(scope, object, term, estimates[object.assign == term + 1])
    return r_list(found.values(), list(found)).with_attributes(
        {"class": ("dummy_coef",), "matrix": logicals(False)}
    )


@printer("dummy_coef")
def print_full_coefficients(x: Vector) -> None:
    rows, labels, width = [], [], max(map(len, x.data))
    for term, effects in zip(x.names or (), x.data):
        lines = [effects.names, format_numbers(effects.data)][len(effects) == 1 :]
        rows += [[*line, *[""] * (width - len(line))] for line in lines]
        labels += [f"{term}:   ", ""][: len(lines)]
    table = matrix(np.array(rows, object), labels, [""] * width, "character")
    show("Full coefficients are ", *value_lines(table, quote=False, right=True))
