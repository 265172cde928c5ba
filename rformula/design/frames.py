"""The model frame: a formula's variables, evaluated, and the rows that a fit may use."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import isnan
from typing import Any

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError, Span, warn
from rformula.design.formulas import as_formula
from rformula.design.request import Request, requested
from rformula.design.terms import Terms
from rformula.evaluation.builtins.bases import replay_arguments
from rformula.evaluation.builtins.indexing import positions, positions_within
from rformula.evaluation.call_site import CallSite
from rformula.evaluation.environments import Environment
from rformula.evaluation.evaluator import evaluate
from rformula.syntax.tree import Call, Node
from rformula.values.coercion import as_factor, frame_as_matrix, type_name
from rformula.values.labels import label_texts, made_unique
from rformula.values.to_python import SPECIAL_COLUMNS, to_python, with_r_attributes
from rformula.values.vectors import Factor, Frame, Mask, Positions, Value, Vector


class TextFactor(Factor):
    """A text variable, with its levels found once for all that need them."""

    def __init__(self, text: Vector) -> None:
        factor = as_factor(text)
        super().__init__(factor.codes, factor.levels, attributes=text.shape_attributes())
        self.text = text


@dataclass(frozen=True, eq=False)
class ModelFrame:
    """The variables keep their full length, and `rows` says which are in use, so nothing large is copied."""

    terms: Terms
    variables: Sequence[Vector]
    extras: Mapping[str, Vector]  # `weights`, `offset` and the like
    all_labels: pd.Index
    subset: Positions | None
    rows: Positions | None
    omitted: Positions | None  # positions within the subset
    na_action: str

    @property
    def names(self) -> tuple[str, ...]:
        return self.terms.variable_names

    @property
    def size(self) -> int:
        return len(self.all_labels) if self.rows is None else len(self.rows)

    @property
    def omitted_count(self) -> int:
        return 0 if self.omitted is None else len(self.omitted)

    @cached_property
    def subset_labels(self) -> pd.Index:
        """The labels of the rows in the subset, with those that have missing values."""
        if self.subset is None:
            return self.all_labels
        labels = self.all_labels.take(self.subset)
        if np.all(self.subset >= 0) and (labels.is_unique or not self.all_labels.is_unique):
            return labels
        texts = [text if row >= 0 else "NA" for text, row in zip(label_texts(labels), self.subset.tolist())]
        return pd.Index(made_unique(texts))

    @cached_property
    def labels(self) -> pd.Index:
        return self.subset_labels if self.omitted is None else self.subset_labels.delete(self.omitted)

    @property
    def bases(self) -> list[Mapping[str, Value]]:
        """For each variable, the arguments that fix a call such as `poly` to what it found here."""
        return list(map(_basis, self.terms.variables, self.variables))

    def _named(self) -> list[tuple[str, Vector]]:
        return [*zip(self.names, self.variables), *((f"({name})", own) for name, own in self.extras.items())]

    def informed_terms(self) -> Terms:
        """The terms with what R notes of the data in them."""
        classes = {name: data_class(variable) for name, variable in self._named()}
        return replace(self.terms, classes=classes, bases=dict(zip(self.names, self.bases)))

    def in_use(self, variable: Vector) -> Vector:
        given = variable.text if isinstance(variable, TextFactor) else variable
        unnamed = given.with_attributes({"names": None})
        return unnamed if self.rows is None else unnamed.take_rows(self.rows)

    def columns(self) -> list[Vector]:
        return [self.in_use(variable) for variable in self.variables]

    def as_frame(self, drop_unused_levels: bool = False) -> Frame:
        names, columns = [], []
        for name, variable in self._named():
            column = self.in_use(variable)
            if drop_unused_levels and isinstance(column, Factor):
                column = with_levels(column, column.used_levels(), name)
            names.append(name)
            columns.append(column)
        return Frame(names, columns, self.labels)

    def to_pandas(self, drop_unused_levels: bool) -> pd.DataFrame:
        """With a note of its matrices and `I()` columns, which R prints in ways of their own."""
        result, notes = to_python(self.as_frame(drop_unused_levels)), {}
        for name, column in zip(self.names, self.variables):
            if column.parts or ("AsIs" in column.classes and not column.dim):
                notes[name] = list(column.parts)
        if notes:
            result.attrs[SPECIAL_COLUMNS] = notes
        return with_r_attributes(result, {"terms": replace(self.informed_terms(), scope=None)})

    def without(self, omitted: Positions) -> ModelFrame:
        """The frame less some rows, given by their positions within the subset."""
        candidates = np.arange(len(self.all_labels)) if self.subset is None else self.subset
        return replace(self, rows=np.delete(candidates, omitted), omitted=omitted) if len(omitted) else self

    def labelled(self, values: Vector, padded: bool = True) -> Vector:
        """Values for the rows in use under their labels, `padded` with NA where `na.exclude` asks."""
        labels = self.labels
        if padded and self.omitted is not None and self.na_action == "na.exclude":
            labels = self.subset_labels
            places = np.insert(np.arange(self.size), self.omitted - np.arange(len(self.omitted)), -1)
            values = values.take_rows(places).with_attributes(values.other_attributes())
        return values.with_attributes(
            {"dimnames": (labels, values.dimnames(1))} if values.dim else {"names": labels}
        )


def with_levels(factor: Factor, used: list[str], name: str) -> Factor:
    """The factor with only the `used` ones of its levels."""
    if len(used) == len(factor.levels):
        return factor
    if "contrasts" in factor.attributes:
        warn(f"contrasts dropped from factor {name} due to missing levels")
    return factor.recoded(used)


def _basis(node: Node, value: Vector) -> Mapping[str, Value]:
    if not isinstance(node, Call) or value.dim is None:
        return {}
    function = node.function
    if isinstance(function, Call) and function.name == "::":
        function = function.operands[1]
    return replay_arguments(getattr(function, "name", None) or "", value)


def data_class(variable: Vector) -> str:
    """The variable's entry among R's `dataClasses`."""
    if variable.kind == "logical":
        return "logical"
    if isinstance(variable, TextFactor):
        return "character"
    if isinstance(variable, Factor):
        return variable.classes[0]
    if {"Date", "POSIXct", "difftime"}.intersection(variable.classes):
        return "other"
    return f"nmatrix.{variable.dim[1]}" if variable.dim else "numeric"


def frame_for_call(site: CallSite, formula: Any, data: Any, **arguments: Any) -> ModelFrame:
    """The model frame for a function that takes `formula`, `data`, `subset`, `na_action` and `env`."""
    return build_frame(requested(site, as_formula(formula), data, **arguments).loaded())


def ready_frame(terms: Terms, data: Frame) -> ModelFrame:
    """Data that is a model frame already: its columns are the variables, and all of its rows are in use."""
    columns = data.by_name()
    if lacking := [name for name in terms.variable_names if name not in columns]:
        hint = f"The model frame has no column {lacking[0]}."
        raise RFormulaError("model frame and formula mismatch in model.matrix()", hint=hint)
    variables = [_variable(columns[name], name) for name in terms.variable_names]
    return ModelFrame(terms, variables, {}, data.index, None, None, None, "na.pass")


def build_frame(
    request: Request, bases: Sequence[Mapping[str, Value]] = (), with_response: bool = True
) -> ModelFrame:
    """`bases` are, for each variable, the arguments that fix a call such as `poly` to what a fit found."""
    terms, scope = request.terms, request.data_scope()
    skipped = not with_response and terms.response is not None
    found = {}
    for position, (node, name) in enumerate(zip(terms.variables, terms.variable_names)):
        if position > 0 or not skipped:
            basis = bases[position] if bases else terms.bases.get(name)
            found[position] = _variable(evaluate(node, scope, basis), name, node.span)
    given = {name: _value(code, scope) for name, code in request.extras.items()}
    extras = {name: _variable(value, f"({name})") for name, value in given.items() if value is not None}
    labels = _row_labels(request, found, extras)
    variables = list(found.values())
    if skipped:  # as in R, it drops out of any interaction that it is in
        variables.insert(0, Vector("double", np.broadcast_to(1.0, len(labels))))
    subset = _subset(_value(request.subset, scope), labels, variables)
    frame = ModelFrame(terms, variables, extras, labels, subset, subset, None, request.na_action)
    return frame if request.na_action == "na.pass" else _without_missing(frame)


def _value(code: Node | Vector | None, scope: Environment) -> Value:
    return evaluate(code, scope) if isinstance(code, Node) else code


def _variable(value: Value, name: str, span: Span | None = None) -> Vector:
    if isinstance(value, Frame):  # pandas' nearest thing to a matrix with column names
        return frame_as_matrix(value).with_attributes({"dimnames": (value.index, value.names)})
    if not isinstance(value, Vector) or value.kind == "list":
        hint = f"There is no variable '{name}', only R's function of that name." if callable(value) else None
        raise RFormulaError(f"invalid type ({type_name(value)}) for variable '{name}'", span=span, hint=hint)
    if value.dim and len(value.dim) > 2:
        raise RFormulaError(f"variable '{name}' has {len(value.dim)} dimensions", span=span)
    if value.dim and len(value.dim) == 1:  # a one-way table
        plain = {"dim": None, "dimnames": None, "class": None, "names": value.row_labels}
        value = value.with_attributes(plain)
    return TextFactor(value) if value.kind == "character" else value


def _row_labels(request: Request, variables: Mapping[int, Vector], extras: Mapping[str, Vector]) -> pd.Index:
    """Check that the variables are equally long, and find the labels of their rows."""
    terms, data = request.terms, request.data
    named = [(terms.variable_names[i], terms.variables[i].span, value) for i, value in variables.items()]
    named += [(f"({name})", None, value) for name, value in extras.items()]
    if not named:
        return data.index if isinstance(data, Frame) else pd.RangeIndex(0)
    first_name, _, first = named[0]
    size = first.row_count
    for name, span, variable in named:
        if variable.row_count != size:
            hint = f"It has {variable.row_count} values, and '{first_name}' has {size}."
            raise RFormulaError(f"variable lengths differ (found for '{name}')", span=span, hint=hint)
    if isinstance(data, Frame) and data.row_count == size:
        return data.index
    labels = variables[0].row_labels if terms.response in variables else None
    return pd.RangeIndex(size) if labels is None else pd.Index(labels)


def _subset(selection: Value, labels: pd.Index, variables: Sequence[Vector]) -> Positions | None:
    if selection is None:
        return None
    if not isinstance(selection, Vector) or selection.kind == "list":
        raise RFormulaError(
            f"invalid subscript type '{type_name(selection)}'", hint="It was given as 'subset'."
        )
    find = positions_within if any(variable.dim for variable in variables) else positions
    rows = find(selection, len(labels), labels)
    return np.where(rows < len(labels), rows, -1)


def missing_rows(variable: Vector) -> Mask | None:
    """Which rows have a missing value, or None where a quick look shows that none has."""
    if variable.holds_numbers:
        numbers = variable.stored
        # `argmin` stops at the first NaN, and makes no array of flags.
        if numbers.dtype.kind != "f" or not len(numbers) or not isnan(numbers[numbers.argmin()]):
            return None
        missing = np.isnan(numbers)
    else:
        missing = variable.missing()
    if not np.count_nonzero(missing):
        return None
    return missing.reshape(variable.dim, order="F").any(axis=1) if variable.dim else missing


def _without_missing(frame: ModelFrame) -> ModelFrame:
    missing = None
    for name, variable in zip((*frame.names, *frame.extras), (*frame.variables, *frame.extras.values())):
        if (here := missing_rows(variable)) is not None:
            if frame.na_action == "na.fail" and (row := _first_in_subset(frame, here)):
                raise RFormulaError("missing values in object", hint=f"'{name}' is missing in row {row}.")
            missing = here if missing is None else missing | here
    if frame.subset is not None:
        missing = frame.subset < 0 if missing is None else missing[frame.subset] | (frame.subset < 0)
    if missing is None or not missing.any():
        return frame
    if frame.na_action == "na.fail":
        raise RFormulaError(
            "missing values in object", hint="'subset' is missing or out of range in some rows."
        )
    return frame.without(np.flatnonzero(missing))


def _first_in_subset(frame: ModelFrame, flagged: Mask) -> str | None:
    hits = np.flatnonzero(flagged if frame.subset is None else flagged[frame.subset])
    return label_texts(frame.subset_labels[hits[:1]])[0] if len(hits) else None
