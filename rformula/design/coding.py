"""Deciding what each variable of a frame is: numbers, or a factor with its levels and contrasts."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from rformula.base.errors import RFormulaError, suggestion, warn
from rformula.design.contrasts import TOO_FEW_LEVELS, chosen_contrasts, default_scheme
from rformula.design.designs import Design
from rformula.design.frames import ModelFrame, TextFactor, with_levels
from rformula.design.layout import Categorical, Layout, Numeric, layout_of
from rformula.design.terms import Terms
from rformula.values.vectors import Factor, Vector


def code_frame(
    frame: ModelFrame, contrasts: Any = None, drop_unused: bool = True, sparse: bool = False
) -> Design:
    """`contrasts` maps a factor's name to a scheme's name, a function or a matrix."""
    variables = [
        _with_used_levels(frame, position, drop_unused) if is_categorical(frame, position) else variable
        for position, variable in enumerate(frame.variables)
    ]
    return Design(frame, layout_for(frame.terms, variables, contrasts, sparse), variables)


def uncoded(frame: ModelFrame) -> Design:
    """R codes nothing for a model with no terms and no intercept, and so finds no fault with its factors."""
    return Design(frame, layout_of(frame.terms, tuple(map(_numeric, frame.variables))), frame.variables)


def is_categorical(frame: ModelFrame, position: int) -> bool:
    variable = frame.variables[position]
    return _is_coded(frame.terms, position) and (not variable.holds_numbers or variable.kind == "logical")


def _is_coded(terms: Terms, position: int) -> bool:
    return position not in terms.offsets and (position != terms.response or terms.response_is_predictor)


def factor_of(variable: Vector, name: str) -> Factor:
    if variable.parts:
        hint = f"{name} is a matrix of text or logicals, and a matrix must be numeric."
        raise RFormulaError(f"replacement has {len(variable)} rows, data has {variable.row_count}", hint=hint)
    if isinstance(variable, Factor):
        return variable
    truth = variable.stored
    codes = np.nan_to_num(truth, nan=-1) if truth.dtype.kind == "f" else truth
    return Factor(codes.astype(np.int8), ("FALSE", "TRUE"))


def _with_used_levels(frame: ModelFrame, position: int, drop_unused: bool) -> Factor:
    variable, name = frame.variables[position], frame.names[position]
    factor = factor_of(variable, name)
    if isinstance(variable, TextFactor):  # its levels are the texts in the rows in use
        drop_unused = frame.rows is not None
    if variable.kind == "logical" or not drop_unused:
        return factor
    return with_levels(factor, factor.used_levels(frame.rows), name)


def layout_for(terms: Terms, variables: list[Vector], contrasts: Any, sparse: bool = False) -> Layout:
    """The layout for variables among which all that is categorical has been made a factor."""
    chosen = _chosen(terms, variables, contrasts) if variables else {}
    if terms.response_term:
        warn("the response appeared on the right-hand side and was dropped")
        warn(f"problem with term {terms.response_term} in model.matrix: no columns are assigned")
    described = tuple(
        _categorical(variable, terms, position, chosen)
        if isinstance(variable, Factor) and _is_coded(terms, position)
        else _numeric(variable)
        for position, variable in enumerate(variables)
    )
    if terms.response_is_predictor and isinstance(response := described[0], Categorical):
        _check_response_levels(response, terms)
    return layout_of(terms, described, sparse)


def _check_response_levels(response: Categorical, terms: Terms) -> None:
    """A response among the terms has checks of its own. Its own term is coded before it is dropped."""
    if not response.levels:
        raise RFormulaError("variable 1 has no levels", hint="The data or subset has no rows.")
    if len(response.levels) == 1 and terms.response_term:
        hint = f"The response is among the terms, and has only the level '{response.levels[0]}'."
        raise RFormulaError("contrasts not defined for 0 degrees of freedom", hint=hint)


def _numeric(variable: Vector) -> Numeric:
    return Numeric(variable.dim[1], tuple(variable.dimnames(1) or ()) or None) if variable.dim else Numeric()


def _categorical(factor: Factor, terms: Terms, position: int, chosen: Mapping[str, Any]) -> Categorical:
    name = terms.variable_names[position]
    if len(factor.levels) < 2 and position != terms.response:
        has = f"only the level '{factor.levels[0]}'" if factor.levels else "no level"
        hint = f"In the rows in use, {name} has {has}."
        raise RFormulaError(TOO_FEW_LEVELS, span=terms.variables[position].span, hint=hint)
    own = factor.attributes.get("contrasts")
    if name in chosen:  # NULL takes away the factor's own
        own = None if chosen[name] is None else chosen_contrasts(chosen[name], factor, as_given=True)
    if own is None:
        return Categorical(factor.levels, default_scheme(factor))
    return Categorical(factor.levels, own.data[0] if own.kind == "character" else own)


def named_contrasts(contrasts: Any) -> Mapping[str, Any]:
    if contrasts is None or isinstance(contrasts, Mapping):
        return contrasts or {}
    hint = 'Name each factor: {"g": "contr.sum"}.'
    is_r_list = isinstance(contrasts, Vector) and contrasts.kind == "list"
    if is_r_list and contrasts.names:
        return contrasts.by_name()
    if is_r_list or isinstance(contrasts, list | tuple):
        raise RFormulaError("'contrasts.arg' argument must be named", hint=hint)
    warn(f"non-list contrasts argument ignored. {hint}")
    return {}


def _chosen(terms: Terms, variables: list[Vector], contrasts: Any) -> Mapping[str, Any]:
    present = {}
    for name, choice in named_contrasts(contrasts).items():
        if name not in terms.variable_names:
            near = suggestion(name, terms.variable_names)
            warn(f"variable '{name}' is absent, its contrast will be ignored" + (f". {near}" if near else ""))
        elif not isinstance(variables[terms.variable_names.index(name)], Factor):
            raise RFormulaError("contrasts apply only to factors", hint=f"{name} is not a factor.")
        else:
            present[name] = choice
    return present
