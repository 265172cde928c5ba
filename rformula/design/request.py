"""The arguments that every modelling function shares, checked and put in one form."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError, warn
from rformula.base.options import current_options, na_action_name
from rformula.design.formulas import Formula, names_in
from rformula.design.terms import Terms, terms_of
from rformula.evaluation.builtins.frames import as_data_frame, table_as_frame
from rformula.evaluation.call_site import CallSite
from rformula.evaluation.environments import DataEnvironment, Environment
from rformula.evaluation.matching import Supplied
from rformula.evaluation.python_variables import aligned
from rformula.sources.opening import as_source
from rformula.sources.source import Source
from rformula.syntax.parser import parse
from rformula.syntax.tree import Node
from rformula.values.from_python import PandasFrame, as_r, as_vector
from rformula.values.labels import label_texts
from rformula.values.vectors import Frame, Vector, texts

Code = Node | Vector | None


@dataclass(frozen=True, eq=False)
class Request:
    """All that a model frame is made from, with nothing evaluated yet."""

    terms: Terms
    data: Any  # a data frame, a named list, a Source or None
    scope: Environment
    subset: Code
    extras: Mapping[str, Code]
    na_action: str
    unread: tuple[str, ...] = ()  # a Source's columns, to suggest in place of a misspelt name

    def data_scope(self) -> Environment:
        if self.data is None:
            return self.scope
        if isinstance(self.data, Frame):
            return DataEnvironment(self.data, self.scope, self.unread)
        return Environment(dict(zip(self.data.names or (), self.data.data)), self.scope)

    def expressions(self) -> list[Node]:
        codes = (self.subset, *self.extras.values())
        return [*self.terms.variables, *(code for code in codes if isinstance(code, Node))]

    def row_arguments(self) -> dict[str, Any]:
        """The arguments that choose and weigh the rows, for a call that is to use the same."""
        return {**self.extras, "subset": self.subset, "na_action": self.na_action}

    def source_columns(self) -> list[str]:
        """The columns of a Source that the request reads."""
        return columns_read(self.data, self.expressions())

    def loaded(self) -> Request:
        """The request with the columns that it needs in memory."""
        return self.on_part(self.data.load(self.source_columns())) if isinstance(self.data, Source) else self

    def on_part(self, rows: pd.DataFrame, time_units: Mapping[str, int] | None = None) -> Request:
        """The request on rows from its Source."""
        return replace(self, data=PandasFrame(rows, time_units), unread=self.unread or self.data.names())

    def on(self, data: Any) -> Request:
        return replace(self, data=data)

    def kept(self) -> Request:
        """The request without its hold on the caller."""
        return replace(self, scope=self.scope.kept())


def requested(
    site: CallSite,
    formula: Formula,
    data: Any,
    subset: Any = None,
    na_action: Any = None,
    env: Mapping[str, Any] | None = None,
    columns: Mapping[str, Any] | None = None,
    **extras: Any,
) -> Request:
    """`extras` are the arguments with a value for each row, such as `weights` and `offset`.

    `columns` are more of them, under names of the caller's choice.
    """
    data, per_row = as_data(data), (*extras.items(), *(columns or {}).items())
    scope = site.scope(env)
    if isinstance(data, Frame):
        scope = scope.beside(data)
    if formula.scope is not None and env is None:
        scope = formula.scope.in_front_of(scope) if site.from_python else formula.scope
    return Request(
        terms_in(formula, data),
        data,
        scope,
        _subset(subset, data),
        {name: as_code(value, name, data) for name, value in per_row if value is not None},
        current_options().na_action if na_action is None else na_action_name(na_action),
    )


def terms_in(formula: Formula, data: Any, keep_order: bool = False) -> Terms:
    """The terms of a formula whose dot stands for the columns of the data."""
    if isinstance(data, Source):
        terms = terms_of(formula, data.names(set(names_in(formula.tree))), keep_order)
    else:
        terms = terms_of(formula, None if data is None else tuple(data.names or ()), keep_order)
    if terms.late_names and terms is not formula:
        before, after = len(terms.variables) - terms.late_names, len(terms.variables)
        warn(
            f"'varlist' has changed (from nvar={before}) to new {after} after EncodeVars() -- should no "
            "longer happen! A name that follows the '.' is not among the columns that it stands for."
        )
    return terms


def columns_read(source: Source, expressions: Iterable[Node]) -> list[str]:
    mentioned = {name for node in expressions for name in names_in(node)}
    return [name for name in source.names(mentioned) if name in mentioned]


def as_data(data: Any, argument: str = "data") -> Any:
    """A data frame, a named list, a Source or None."""
    if not isinstance(data, pd.DataFrame) and (source := as_source(data)):
        return source
    converted = as_r(data)
    if converted is None or (isinstance(converted, Vector) and converted.kind == "list"):
        return converted
    if isinstance(converted, Vector) and "table" in converted.classes:
        return table_as_frame(converted)
    if isinstance(converted, Vector) and converted.dim:
        if converted.attributes.get("class"):  # such as several time series
            return as_data_frame(Supplied.of(None, converted))
        if isinstance(data, pd.DataFrame):  # a matrix that we returned, now in use as a table
            return as_r(pd.DataFrame(data.to_numpy(), data.index, data.columns))
        raise RFormulaError(f"'{argument}' must be a data.frame, not a matrix or an array")
    hint = f"It is a {type(data).__name__}."
    raise RFormulaError(f"'{argument}' must be a data.frame, environment, or list", hint=hint)


def as_code(value: Any, name: str, data: Any) -> Code:
    """A string of R as its tree, and anything else as values in the order of the data's rows."""
    if value is None or isinstance(value, Node):
        return value
    if isinstance(value, str):
        return parse(value)
    if isinstance(value, pd.Series) and isinstance(data, Frame):
        value = aligned(value, data.index, name)
    return as_vector(value, name)


def _subset(value: Any, data: Any) -> Code:
    if isinstance(value, pd.Index) and value.dtype.kind != "b":
        return texts(label_texts(value))
    code = as_code(value, "subset", data)
    if code is value or not isinstance(code, Vector):  # it was written in R
        return code
    if code.kind in ("integer", "double") and np.any(code.data == 0):
        hint = "Row numbers count from 1, as in R. For positions that count from 0, add 1 or pass a mask."
        raise RFormulaError("invalid 'subset' argument: there is no row 0", hint=hint)
    return code
