"""What a fit's coding leaves out: the columns that are aliased, and the levels with no coefficient."""

from __future__ import annotations

from itertools import product

import numpy as np

from rformula.base.errors import Unsupported
from rformula.base.numbers import Floats
from rformula.design.formulas import Formula
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Promises, as_function
from rformula.evaluation.matching import Supplied
from rformula.models.fits import Fit
from rformula.scripts.commands.statistics.arguments import design_of, fit_from
from rformula.scripts.commands.statistics.decompositions import decomposed
from rformula.scripts.commands.statistics.fractions import fractions
from rformula.scripts.records import field, record
from rformula.scripts.registry import command
from rformula.values import results
from rformula.values.vectors import Value, Vector, doubles, logicals, matrix, r_list, texts

_NEGLIGIBLE = 1e-6  # of the largest multiple


@command
def alias(scope: Environment, object: Supplied, dots: Promises) -> Vector:
    fit, dots = fit_from(scope, object, dots, "aov")
    if not isinstance(fit, Fit) or dots:
        raise Unsupported("alias() takes one fit of lm, aov or glm, or a formula and its data")
    model, kept = Formula(fit.terms.tree, fit.terms.scope), fit.solution.kept
    left_out = np.setdiff1d(np.arange(len(fit.column_names)), kept)
    if not len(left_out):
        return record("listof", Model=model)
    columns = design_of(scope, fit).array
    multiples = decomposed(matrix(columns[:, kept])).coefficients(columns[:, left_out]).T
    multiples[np.abs(multiples) < _NEGLIGIBLE * np.abs(multiples).max()] = 0
    table = matrix(multiples, [fit.column_names[column] for column in left_out], fit.kept_names)
    return record("listof", Model=model, Complete=fractions(table))


def _effects_of(scope: Environment, fit: Fit, term: int, estimates: Floats) -> Vector:
    """A term's value at each combination of its factors' levels, with any number in it set to one."""
    columns: Floats = np.ones((1, 1))
    levels: list[tuple[str, ...]] = []
    for position, takes_contrasts in zip(fit.terms.members[term], fit.terms.takes_contrasts[term]):
        if (factor := fit.design.layout.factors.get(position)) is None:
            continue
        names, coding = texts(factor.levels), np.eye(len(factor.levels))
        # With no intercept, the first factor has a coefficient for each level.
        has_all_levels = fit.terms.order[term] == 1 and len(estimates) == len(names)
        if takes_contrasts and not has_all_levels:
            scheme = field(results.field(fit, "contrasts"), fit.terms.variable_names[position])
            coding = (scheme if scheme.dim else as_function(scheme, scope)(scope, names)).array
        columns = np.kron(coding, columns).astype(float)
        levels.insert(0, tuple(factor.levels))
    if columns.shape[1] != len(estimates):
        raise Unsupported(f"the term {fit.terms.term_labels[term]} is not supported in dummy.coef()")
    cells = [":".join(reversed(cell)) for cell in product(*levels)]
    return doubles(columns @ estimates, cells if levels else [fit.terms.term_labels[term]])


@command
def dummy_coef(scope: Environment, object: Value) -> Vector:
    if not isinstance(object, Fit) or (coefficients := results.field(object, "coefficients")).dim:
        raise Unsupported("dummy.coef() takes one fit of lm, aov or glm, with one response")
    if not object.xlevels:
        return r_list(map(doubles, coefficients.data), coefficients.names)
    estimates = np.nan_to_num(coefficients.data)
    found = {"(Intercept)": doubles(estimates[0], ["(Intercept)"])} if object.terms.intercept else {}
    for term, label in enumerate(object.terms.term_labels):
        found[label] = _effects_of(scope, object, term, estimates[object.assign == term + 1])
    attributes = {"class": ("dummy_coef",), "matrix": logicals(False)}
    return r_list(found.values(), list(found)).with_attributes(attributes)
