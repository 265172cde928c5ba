"""Deciding what each variable of a frame is: numbers, or a factor with its levels and contrasts."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from rformula.base.errors import RFormulaError, suggestion, warn
from rformula.design.contrasts import chosen_contrasts, default_scheme
from rformula.design.designs import Design
from rformula.design.frames import ModelFrame, TextFactor, with_levels
from rformula.design.layout import Categorical, Numeric, layout_of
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
    return Design(
        frame, layout_of(frame.terms, describe(frame.terms, variables, contrasts), sparse), variables
    )


def is_categorical(frame: ModelFrame, position: int) -> bool:
    terms, variable = frame.terms, frame.variables[position]
    if position in terms.offsets or (position == terms.response and not terms.response_is_predictor):
        return False
    return not variable.holds_numbers or variable.kind == "logical"


def factor_of(variable: Vector, name: str) -> Factor:
    if variable.dim and variable.dim[1] > 1:
        raise RFormulaError(
            f"variable '{name}' is a matrix of text or logicals", hint="A matrix must be numeric."
        )
    if isinstance(variable, Factor):
        return variable
    truth = variable.stored
    return Factor(
        (np.nan_to_num(truth, nan=-1) if truth.dtype.kind == "f" else truth).astype(np.int8),
        ("FALSE", "TRUE"),
    )


def _with_used_levels(frame: ModelFrame, position: int, drop_unused: bool) -> Factor:
    variable, name = frame.variables[position], frame.names[position]
    factor = factor_of(variable, name)
    if variable.kind == "logical" or not (
        frame.rows is not None if isinstance(variable, TextFactor) else drop_unused
    ):
        return factor
    return with_levels(factor, factor.used_levels(frame.rows), name)


def numeric_shape(variable: Vector) -> Numeric:
    return Numeric(variable.dim[1], tuple(variable.dimnames(1) or ()) or None) if variable.dim else Numeric()


def describe(terms: Terms, variables: list[Vector], contrasts: Any) -> tuple[Numeric | Categorical, ...]:
    chosen = _chosen(terms, variables, contrasts) if variables else {}
    if (terms.response,) in terms.members:
        warn("the response appeared on the right-hand side and was dropped")
        warn(f"problem with term {terms.members.index((0,)) + 1} in model.matrix: no columns are assigned")
    described: list[Numeric | Categorical] = []
    for position, (name, variable) in enumerate(zip(terms.variable_names, variables)):
        if not isinstance(variable, Factor) or (
            position == terms.response and not terms.response_is_predictor
        ):
            described.append(numeric_shape(variable))
            continue
        if len(variable.levels) < 2:
            has = f"only the level '{variable.levels[0]}'" if variable.levels else "no level"
            raise RFormulaError(
                "contrasts can be applied only to factors with 2 or more levels",
                span=terms.variables[position].span,
                hint=f"In the rows in use, {name} has {has}.",
            )
        own = (
            chosen_contrasts(chosen[name], variable)
            if name in chosen
            else variable.attributes.get("contrasts")
        )
        scheme = default_scheme(variable) if own is None else own.data[0] if own.kind == "character" else own
        described.append(Categorical(variable.levels, scheme))
    return tuple(described)


def named_contrasts(contrasts: Any) -> Mapping[str, Any]:
    if contrasts is None or isinstance(contrasts, Mapping):
        return contrasts or {}
    hint = 'Name each factor: {"g": "contr.sum"}.'
    is_r_list = isinstance(contrasts, Vector) and contrasts.kind == "list"
    if is_r_list and contrasts.names:
        return dict(zip(contrasts.names, contrasts.data))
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
