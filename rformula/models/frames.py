"""The public steps from a formula to its design matrix. Each takes a formula or a fit."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rformula.base.checks import check_flags
from rformula.base.errors import Unsupported, invalid_argument
from rformula.design.coding import code_frame
from rformula.design.formulas import Formula, as_formula, two_sided
from rformula.design.frames import build_frame, frame_for_call, ready_frame
from rformula.design.replay import Blueprint, with_given_levels
from rformula.design.request import as_data, requested, terms_in
from rformula.design.terms import Terms, simplified
from rformula.evaluation.call_site import CallSite, sees_caller
from rformula.evaluation.functions import RCode, builtin
from rformula.models.fits import Fit
from rformula.models.variance.strata import StratifiedFit
from rformula.values.coercion import as_texts
from rformula.values.from_python import as_vector
from rformula.values.results import returned_to_r
from rformula.values.vectors import Frame


@sees_caller
def formula(site: CallSite, x: Any, env: Mapping[str, Any] | None = None) -> Formula:
    """A formula from its text, or the formula of a fit. One made in a function keeps the variables it names.

    >>> from rformula import formula
    >>> formula("log(y)~a*b")
    log(y) ~ a * b
    """
    found = as_formula(x)
    if isinstance(x, Fit):
        return Formula(found.tree, x.setup.request.scope)
    if found.scope is not None and env is None:
        return Formula(found.tree, found.scope)
    return Formula(found.tree, site.closure(found.tree, env))


def _model(x: Any) -> Formula:
    """A fit stands for its terms, with the bases that it found."""
    return x.informed_terms if isinstance(x, Fit) else as_formula(x)


def terms(
    x: Any, data: Any = None, keep_order: bool = False, simplify: bool = False, specials: Any = None
) -> Terms:
    """The terms of a formula or a fit. `data` says what a dot stands for; `simplify` writes the terms out.

    >>> from rformula import terms
    >>> terms("y ~ (a + b)^2 - b").term_labels
    ('a', 'a:b')
    """
    check_flags(keep_order=keep_order, simplify=simplify)
    found = _model(x)
    expanded = terms_in(found, as_data(data), keep_order)
    if specials is not None:
        expanded = replace(expanded, specials=tuple(as_texts(as_vector(specials, "specials"))))
    if simplify:
        expanded = replace(expanded, tree=two_sided(expanded.left, simplified(expanded)))
    return expanded if found.scope is None else replace(expanded, scope=found.scope)


def labels(object: Any) -> np.ndarray:
    """The labels of the terms of a terms object or a formula, or of those of a fit that are not aliased.

    >>> from rformula import labels, rprint, terms
    >>> rprint(labels(terms("y ~ a / b")))
    [1] "a"   "a:b"
    """
    found = terms(object).term_labels
    if isinstance(object, Fit):
        object.check_decomposed()
        numbers = object.solution.rows_by_term(object.design.layout.assign)
        found = tuple(found[number - 1] for number in numbers if number)
    return np.array(found, dtype=str)


@sees_caller
def model_frame(
    site: CallSite,
    formula: Any,
    data: Any = None,
    subset: RCode = None,
    na_action: Any = None,
    drop_unused_levels: bool = False,
    xlev: Any = None,
    *,
    weights: RCode = None,
    offset: RCode = None,
    columns: Mapping[str, RCode] | None = None,
    env: Mapping[str, Any] | None = None,
) -> pd.DataFrame:
    """The variables of a formula or a fit, on the rows that a fit uses. `xlev` fixes factors' levels.

    `columns={"z": "log(x)"}` adds a column `(z)`, as any further named argument does in R.

    >>> from rformula import model_frame, rprint
    >>> from rformula.datasets import women
    >>> rprint(model_frame("log(weight) ~ height", women, subset="height < 60"))
      log(weight) height
    1    4.744932     58
    2    4.762174     59
    """
    check_flags(drop_unused_levels=drop_unused_levels)
    if not isinstance(columns, Mapping | None):
        raise invalid_argument("columns", "a dict of columns, by name")
    shared = {"subset": subset, "na_action": na_action, "weights": weights, "offset": offset, "env": env}
    shared["columns"] = columns
    formula = formula.pooled if isinstance(formula, StratifiedFit) else formula
    if isinstance(formula, Fit) and all(value is None for value in (data, xlev, *shared.values())):
        return formula.design.in_memory().frame.to_pandas(drop_unused_levels=True)
    if isinstance(formula, Fit):
        data = formula.setup.request.data if data is None else data
        xlev = formula.xlevels if xlev is None else xlev
        shared = formula.setup.request.row_arguments() | {k: v for k, v in shared.items() if v is not None}
    frame = frame_for_call(site, _model(formula), data, **shared)
    return with_given_levels(frame, xlev).to_pandas(drop_unused_levels and xlev is None)


@builtin
@sees_caller
def model_matrix(
    site: CallSite,
    object: Any,
    data: Any = None,
    contrasts_arg: Any = None,
    xlev: Any = None,
    *,
    sparse: bool = False,
    env: Mapping[str, Any] | None = None,
) -> Any:
    """The design matrix of a formula or a fit, as formulaic's ModelMatrix.

    It stands for a DataFrame, or with `sparse` for a SciPy CSC array. Its `model_spec.get_model_matrix(new)`
    makes the same columns from new data.

    >>> from rformula import model_matrix
    >>> from rformula.datasets import warpbreaks
    >>> list(model_matrix("~ wool * tension", warpbreaks).columns)
    ['(Intercept)', 'woolB', 'tensionM', 'tensionH', 'woolB:tensionM', 'woolB:tensionH']
    """
    from rformula.design.specs import materialized, spec_of  # formulaic is slow to import

    check_flags(sparse=sparse)
    if isinstance(object, Fit):
        if any(given is not None for given in (contrasts_arg, xlev, env)):
            raise Unsupported("a fit has its own contrasts and variables", hint="Pass formula(fit) instead.")
        blueprint = object.setup.blueprint
        design = object.design.in_memory() if data is None else blueprint.replay(data, "na.omit")
    else:
        data = returned_to_r(data) if isinstance(data, pd.DataFrame) and data.attrs else data
        request = requested(site, as_formula(object), data, env=env).loaded()
        is_ready = isinstance(request.data, Frame) and "terms" in request.data.attributes
        frame = ready_frame(request.terms, request.data) if is_ready else build_frame(request)
        frame = with_given_levels(frame, xlev)
        design = code_frame(frame, contrasts_arg, drop_unused=False, sparse=sparse)
        blueprint = Blueprint.of(request, design.frame, design.layout)
    return materialized(design, spec_of(blueprint, "sparse" if sparse else "pandas"))
