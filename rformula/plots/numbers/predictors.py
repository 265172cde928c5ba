"""The data's own variables behind a fit's terms: `wt`, where the formula has `log(wt)`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.design.designs import Design
from rformula.design.formulas import names_in
from rformula.evaluation.evaluator import evaluate
from rformula.models.fits import checked_fit
from rformula.models.linear.multivariate import MultivariateModel
from rformula.syntax.tree import Node, Symbol
from rformula.values.coercion import as_texts
from rformula.values.from_python import as_vector
from rformula.values.vectors import Factor, Positions, Vector


def single_response_fit(model: Any, generic: str) -> Any:
    if isinstance(model, MultivariateModel):
        raise RFormulaError(f"'{generic}.mlm' is not implemented yet", hint="Fit each response by itself.")
    return checked_fit(model, generic)


def texts_of(given: Any, argument: str, count: int | None = None) -> list[str]:
    """Labels as text. If a `count` is given there must be that many."""
    found = [text or "" for text in as_texts(as_vector(given, argument))]
    if count is not None and len(found) != count:
        raise RFormulaError(f"invalid '{argument}' argument", hint=f"It must have {count} values.")
    return found


def level_codes(design: Design, position: int) -> Positions:
    factor, rows = design.variables[position], design.frame.rows
    assert isinstance(factor, Factor)
    return np.asarray(factor.codes if rows is None else factor.codes[rows], np.intp)


def variables_in(fit: Any, design: Design, expressions: Iterable[Node]) -> dict[str, Vector]:
    """The names that have a value for each row, with their values in the rows of the fit."""
    scope, frame, found = fit.setup.request.loaded().data_scope(), design.frame, {}
    for name in dict.fromkeys(name for node in expressions for name in names_in(node)):
        try:
            value = evaluate(Symbol(name), scope)
        except RFormulaError:  # not a variable, like the `wt` of `mtcars$wt`
            continue
        if isinstance(value, Vector) and value.kind != "list" and value.row_count == len(frame.all_labels):
            found[name] = frame.in_use(value)
    return found
