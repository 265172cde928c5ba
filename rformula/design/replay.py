"""Building a fitted design again on new data, with the same levels, contrasts and bases."""

from __future__ import annotations

from collections.abc import Mapping, Sequence, Sized
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from rformula.base.errors import RFormulaError, invalid_argument, suggestion, warn
from rformula.design.coding import factor_of
from rformula.design.designs import Design
from rformula.design.frames import ModelFrame, build_frame, data_class
from rformula.design.layout import Layout
from rformula.design.request import Request, as_data, columns_read
from rformula.evaluation.environments import Environment
from rformula.sources.source import Source
from rformula.syntax.tree import Node
from rformula.values.coercion import as_texts
from rformula.values.from_python import PandasFrame, as_vector
from rformula.values.vectors import Factor, Frame, Value, Vector


@dataclass(frozen=True, eq=False)
class Blueprint:
    """All that is needed to make a design's columns from other rows, and none of its own rows."""

    layout: Layout
    scope: Environment
    offset: Node | Vector | None
    bases: Sequence[Mapping[str, Value]]
    classes: Sequence[str]
    time_units: Mapping[str, int]

    @property
    def response_names(self) -> Sequence[str] | None:
        return getattr(self.layout.variables[0], "names", None)

    @classmethod
    def of(cls, request: Request, frame: ModelFrame, layout: Layout) -> Blueprint:
        units = request.data.time_units() if isinstance(request.data, PandasFrame) else {}
        classes = [data_class(variable) for variable in frame.variables]
        return cls(layout, request.scope.kept(), request.extras.get("offset"), frame.bases, classes, units)

    def replay(self, newdata: Any, na_action: str = "na.pass") -> Design:
        """The design for new data, which need not hold the response."""
        data = self.as_new_data(newdata)
        terms = self.layout.terms
        extras = {} if self.offset is None else {"offset": self.offset}
        request = Request(terms, data, self.scope, None, extras, na_action)
        frame = build_frame(request, self.bases, with_response=terms.response in self.layout.factors)
        if isinstance(data, Frame) and len(frame.all_labels) != data.row_count:
            rows = [f"{count} row{'s' * (count != 1)}" for count in (data.row_count, len(frame.all_labels))]
            warn(f"'newdata' had {rows[0]} but variables found have {rows[1]}")
        self._check_classes(frame)
        return self.coded(frame)

    def as_new_data(self, newdata: Any) -> Any:
        """The rows to predict for, in memory."""
        data = as_data(_recycled(newdata) if isinstance(newdata, Mapping) else newdata, "newdata")
        if isinstance(data, Source):
            variables = self.layout.terms.variables[self.layout.terms.response is not None :]
            offset = [self.offset] if isinstance(self.offset, Node) else []
            data = PandasFrame(data.load(columns_read(data, [*variables, *offset])))
        if self.time_units and isinstance(data, PandasFrame):
            # Whether a time column counts days or seconds was settled by the data of the fit.
            return PandasFrame(data.source, self.time_units)
        return data

    def coded(self, frame: ModelFrame) -> Design:
        """A frame of other rows, with its factors on the levels of the fit."""
        variables = list(frame.variables)
        for position, fitted in self.layout.factors.items():
            name = frame.names[position]
            factor = factor_of(variables[position], name)
            if "contrasts" in factor.attributes:  # those of the fit are used
                warn(f"contrasts dropped from factor {name}")
            if factor.levels != fitted.levels:
                _check_levels(factor.used_levels(frame.rows), fitted.levels, name)
                factor = factor.recoded(fitted.levels)
            variables[position] = factor
        return Design(frame, self.layout, variables)

    def _check_classes(self, frame: ModelFrame) -> None:
        first = 0 if frame.terms.response is None else 1
        for position in range(first, len(self.classes)):
            fitted, given = self.classes[position], data_class(frame.variables[position])
            if fitted != given and not {fitted, given} <= {"factor", "ordered", "character"}:
                name = frame.names[position]
                message = (
                    f'variable \'{name}\' was fitted with type "{fitted}" but type "{given}" was supplied'
                )
                raise RFormulaError(message, span=frame.terms.variables[position].span)


def _recycled(columns: Mapping[str, Any]) -> Any:
    """As in R's `data.frame`, single values are repeated. What does not make a table stays a list."""
    longer = [value for value in columns.values() if not pd.api.types.is_scalar(value)]
    are_vectors = all(isinstance(value, Sized) and getattr(value, "ndim", 1) == 1 for value in longer)
    if are_vectors and len(set(map(len, longer))) <= 1:
        return pd.DataFrame(columns, index=None if longer else [0])
    return columns


def with_given_levels(frame: ModelFrame, xlev: Any) -> ModelFrame:
    """`xlev` has the levels of some factors under their names, as a fit's `xlevels` has."""
    if xlev is None:
        return frame
    listed, variables = as_vector(xlev, "xlev"), list(frame.variables)
    if listed.kind != "list":
        raise invalid_argument("xlev", "a list of levels, by name")
    for name, given in zip(listed.names or (), listed.data):
        if name not in frame.names or not isinstance(factor := variables[frame.names.index(name)], Factor):
            warn(f"variable '{name}' is not a factor")
            continue
        if not isinstance(given, Vector) or given.kind == "list":
            raise invalid_argument("xlev", "a list of levels, by name")
        levels = as_texts(given).tolist()
        _check_levels(factor.used_levels(frame.rows), levels, name)
        if "contrasts" in factor.attributes:
            warn(f"contrasts dropped from factor {name}")
        variables[frame.names.index(name)] = factor.recoded(levels)
    return replace(frame, variables=variables)


def _check_levels(given: Sequence[str], fitted: Sequence[str], name: str) -> None:
    known = set(fitted)
    if new := [level for level in given if level not in known]:
        shown = ", ".join(map(str, fitted[:10])) + ", ..." * (len(fitted) > 10)
        hint = suggestion(str(new[0]), list(map(str, fitted))) or f"The fit has the levels {shown}."
        plural = "s" * (len(given) > 1)  # R counts all the levels given, not only the new
        raise RFormulaError(f"factor {name} has new level{plural} {', '.join(map(str, new))}", hint=hint)
