"""The numbers in the picture of a fit over its data."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from rformula.base.errors import RFormulaError, suggestion
from rformula.base.notation import format_number
from rformula.base.numbers import Floats
from rformula.design.formulas import names_in
from rformula.models.confidence import tail_probabilities
from rformula.models.generalized.fit import is_generalized
from rformula.numerics.distributions import qnorm, qt
from rformula.plots.numbers.predictors import variables_in
from rformula.syntax.tree import Node
from rformula.values.coercion import as_factor, as_texts
from rformula.values.from_python import as_vector
from rformula.values.vectors import Factor, Frame, Vector, matrix

_GRID = 200
_MOST_GROUPS = 8  # that are told apart without being asked for


class Curve(NamedTuple):
    group: str | None
    x: Floats
    y: Floats
    grid: Floats
    fitted: Floats
    bands: dict[str, Floats]  # the lower and upper limits of each kind of interval


class FitOverData:
    """A fit along one numeric variable `x`, for each level of `by`, with the other variables held."""

    def __init__(self, fit: Any, x: str | None, by: str | None, at: Mapping[str, Any]) -> None:
        self.fit, self.design = fit, fit.design.in_memory()
        offset = fit.setup.blueprint.offset
        if isinstance(offset, Vector):
            hint = "Write it in the formula, as offset(...), so that it can be held at one value."
            raise RFormulaError("an 'offset' given as values cannot be drawn", hint=hint)
        expressions = [*fit.terms.variables[1:], *([offset] if isinstance(offset, Node) else [])]
        self.variables = variables_in(fit, self.design, expressions)
        for name in (x, by, *at):
            self._check_known(name)
        self.groupings = self._groupings(by)
        self.x = self._numeric_predictor(x, at)
        few = (name for name, groups in self.groupings.items() if len(groups.levels) <= _MOST_GROUPS)
        self.by = by or next((name for name in few if name not in (*at, self.x)), None)
        if self.x == self.by or {self.x, self.by} & set(at):
            raise RFormulaError("'x', 'by' and 'at' must name different variables")
        others = [name for name in self.variables if name not in (self.x, self.by)]
        self.held = {name: _given(at[name], name) if name in at else self._typical(name) for name in others}

    def _check_known(self, name: Any) -> None:
        if name is not None and not (isinstance(name, str) and name in self.variables):
            hint = suggestion(str(name), self.variables) or f"They are {', '.join(self.variables)}."
            raise RFormulaError(f"'{name}' is not among the model's predictors", hint=hint)

    def _groupings(self, by: str | None) -> dict[str, Factor]:
        """Text, factors, logicals, and numbers that the formula makes into a factor of their values."""
        level_counts = {
            name: len(factor.levels)
            for position, factor in self.design.layout.factors.items()
            for name in names_in(self.fit.terms.variables[position])
        }
        found = {}
        for name, values in self.variables.items():
            is_discrete = name == by or not values.holds_numbers or values.kind == "logical"
            if is_discrete or (name in level_counts and len(np.unique(values.data)) == level_counts[name]):
                groups = as_factor(values)
                found[name] = groups.recoded(groups.used_levels())
        return found

    def _numeric_predictor(self, x: str | None, at: Mapping[str, Any]) -> str:
        usable = [
            name for name, values in self.variables.items() if name not in self.groupings and not values.dim
        ]
        chosen = x or next((name for name in usable if name not in at), None)
        if chosen is None or chosen not in usable:
            hint = "It takes a numeric column that the formula names plainly. termplot() draws factors."
            raise RFormulaError("no numeric predictor to plot against", hint=hint)
        return chosen

    def _typical(self, name: str) -> Vector:
        """The commonest level, or the mean."""
        values = self.variables[name]
        if name in self.groupings:
            codes = self.groupings[name].codes
            return values.take(np.flatnonzero(codes == np.bincount(codes[codes >= 0]).argmax())[:1])
        means = np.nanmean(values.array, axis=0, keepdims=True)
        return matrix(means, None, values.dimnames(1)) if values.dim else _like(values, means)

    @property
    def held_texts(self) -> list[str]:
        return [f"{name} = {_shown(value)}" for name, value in self.held.items()]

    @property
    def future_weight(self) -> float | None:
        """The weight of the observation that a prediction band is for."""
        weights = self.design.weights
        return None if weights is None else float(weights[weights > 0].mean())

    def curves(self, intervals: Sequence[str], level: float) -> list[Curve]:
        x = self.variables[self.x].data
        y = self.fit.rows_of(self.design).y if is_generalized(self.fit) else self.design.responses[0]
        if self.by is None:
            return [Curve(None, x, y, *self._along(x, {}, intervals, level))]
        groups, curves = self.groupings[self.by], []
        for code, name in enumerate(groups.levels):
            rows = np.flatnonzero(groups.codes == code)
            own = {self.by: self.variables[self.by].take(rows[:1])}
            curves.append(Curve(name, x[rows], y[rows], *self._along(x[rows], own, intervals, level)))
        return curves

    def _along(
        self, x: Floats, own: Mapping[str, Vector], intervals: Sequence[str], level: float
    ) -> tuple[Floats, Floats, dict[str, Floats]]:
        grid = np.linspace(np.nanmin(x), np.nanmax(x), _GRID)
        columns = {
            name: one.take_rows(np.zeros(_GRID, np.intp)) for name, one in {**self.held, **own}.items()
        }
        columns[self.x] = _like(self.variables[self.x], grid)
        predicted = self.fit.predict(Frame(columns, columns.values()), se_fit=True)
        centre, errors = np.asarray(predicted["fit"]), np.asarray(predicted["se.fit"])
        tails = tail_probabilities(level)
        if is_generalized(self.fit):  # limits on the scale of the link stay within the response's range
            inverse = self.fit.family.linkinv
            limits = np.array([inverse(centre + side * errors) for side in qnorm(tails)])
            return grid, inverse(centre), dict.fromkeys(intervals, limits)
        future = np.sqrt(errors**2 + self.fit.residual_variance / (self.future_weight or 1))
        spreads = {"confidence": errors, "prediction": future}
        sides = qt(tails, self.fit.df_residual or np.nan)[:, None]
        return grid, centre, {kind: centre + sides * spreads[kind] for kind in intervals}


def _like(variable: Vector, values: Floats) -> Vector:
    """Numbers that are dates or times if the variable's are."""
    return Vector("double", values, variable.other_attributes())


def _given(value: Any, name: str) -> Vector:
    given = as_vector(value, "at")
    if given.row_count != 1:
        raise RFormulaError("invalid 'at' argument", hint=f"It must hold one value for '{name}'.")
    return given


def _shown(value: Vector) -> str:
    is_plain = value.kind in ("double", "integer") and not value.classes
    return ", ".join([format_number(number, 4) for number in value.data] if is_plain else as_texts(value))
