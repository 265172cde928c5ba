"""Fits with an `Error()` term: the model is fitted again in each stratum that the error terms mark out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError, Unsupported, warn
from rformula.base.keywords import refuse_unknown
from rformula.base.numbers import Floats
from rformula.base.options import options
from rformula.base.result import Result
from rformula.design.coding import code_frame
from rformula.design.designs import Design
from rformula.design.formulas import Formula, Language, two_sided
from rformula.design.frames import ModelFrame, missing_rows
from rformula.design.layout import term_widths
from rformula.design.terms import INTERCEPT, Terms, terms_of, updated
from rformula.models.confidence import chosen_parameters, interval_table, tail_probabilities
from rformula.models.linear.fit import LinearModel
from rformula.models.tables import ResultList
from rformula.models.variance.partition import Partition
from rformula.numerics.distributions import qt
from rformula.numerics.householder import decompose
from rformula.numerics.least_squares import RANK_TOLERANCE, solve
from rformula.numerics.strata import CellTerm, crossed_cells, projected
from rformula.numerics.triangles import upper_triangle
from rformula.syntax.tree import Call, Symbol, call
from rformula.values.coercion import as_factor
from rformula.values.to_python import named_matrix, named_series
from rformula.values.vectors import Factor

_ABSENT = 1e-5  # R leaves a column out of a stratum where its sum of squares is no more than this


class _Place(NamedTuple):
    """Where a stratum lies once the rows are rotated by the QR decomposition of the error model."""

    design: Design
    errors: Terms
    span: range
    columns: list[int]

    def rows(self) -> tuple[list[str], Floats, Floats]:
        """Their numbers, and what they hold of the stratum's columns and of the responses."""
        design, errors = self.design, self.errors
        variables = [design.frame.variables[position] for position in _positions(design, errors)]
        with options(contrasts=("contr.helmert", "contr.poly")):
            basis = code_frame(replace(design.frame, terms=errors, variables=variables)).matrix()
        rows = decompose(basis, RANK_TOLERANCE).rotated(_augmented(design), transposed=True)[self.span]
        return [str(row + 1) for row in self.span], rows[:, self.columns], rows[:, design.layout.width :]


def _augmented(design: Design) -> Floats:
    """[X y], with any offset taken from y."""
    return np.column_stack([design.matrix(), *design.responses_less_offset()])


@dataclass(frozen=True, eq=False, repr=False)
class Stratum(Result):
    """The fit within one error stratum."""

    partition: Partition
    place: _Place
    is_manova: bool = False

    r_class = ("aov", "lm")
    r_fields = ("coefficients", "residuals", "fitted.values", "rank", "assign", "df.residual")

    @property
    def coefficients(self) -> Any:
        return self._labelled(self.partition.solution.coefficients(), self.partition.column_names)

    def estimable_coefficients(self) -> Any:
        """As in R, several responses keep the aliased too."""
        if not self.rank:
            return np.empty(0)
        return self.coefficients if self.partition.response_count > 1 else self.coefficients.dropna()

    def is_orthogonal(self, label: str) -> bool:
        """R's test of a term's columns: the squares off the diagonal of their block come to 1% at most.

        The block is cut from the compact decomposition, so the reflections below the diagonal count too.
        """
        rows, factor = self.partition.rows[label], self.partition.solution.factor

        def is_nearly_diagonal(cells: Floats) -> bool:
            squares = np.square(cells[np.ix_(rows, rows)])
            return bool(squares.sum() <= 1.01 * squares.trace())

        # The reflections take the whole error model, so they are made only where they can decide.
        if not is_nearly_diagonal(factor):
            return False
        return len(rows) == 1 or is_nearly_diagonal(decompose(self.place.rows()[1], RANK_TOLERANCE).compact)

    def fitted(self) -> Any:
        """As in R, a stratum has rows of its own, which are orthogonal contrasts among those of the data."""
        labels, x, _ = self.place.rows()
        return self._labelled(x @ self.partition.solution.coefficients(aliased=0), labels)

    @property
    def fitted_values(self) -> Any:
        return self.fitted()

    @property
    def residuals(self) -> Any:
        labels, x, y = self.place.rows()
        return self._labelled(y - x @ self.partition.solution.coefficients(aliased=0), labels)

    def _labelled(self, values: Floats, labels: Sequence[str]) -> Any:
        if self.partition.response_count == 1:
            return named_series(values[:, 0], labels)
        return named_matrix(values, labels, self.partition.response_names)

    @property
    def rank(self) -> int:
        return self.partition.solution.rank

    @property
    def assign(self) -> np.ndarray:
        return np.array(self.partition.assign)

    @property
    def df_residual(self) -> int:
        return self.partition.df_residual

    def vcov(self, complete: bool = False) -> pd.DataFrame:
        partition, solution = self.partition, self.partition.solution
        if complete or partition.response_count > 1:
            raise Unsupported("a stratum has covariances only for one response's estimable coefficients")
        names = [partition.column_names[column] for column in solution.kept]
        variance = self.deviance() / (self.df_residual or np.nan)
        return named_matrix(variance * solution.unscaled_covariance, names, names)

    def confint(self, parm: Any = None, level: float = 0.95) -> pd.DataFrame:
        covariance = self.vcov()
        names, errors = list(covariance), np.sqrt(np.diag(covariance))[:, None]
        limits = self.partition.solution.estimates + errors * qt(tail_probabilities(level), self.df_residual)
        return interval_table(dict(zip(names, limits)), chosen_parameters(parm, names), level)

    def deviance(self) -> Any:
        squares = self.partition.residual_squares
        return float(squares[0]) if len(squares) == 1 else squares.copy()

    def summary(self, **arguments: Any) -> Any:
        method = Partition.multivariate_summary if self.is_manova else Partition.summary
        refuse_unknown(method, arguments)
        return method(self.partition, **arguments)


@dataclass(frozen=True, eq=False, repr=False)
class StrataSummary(ResultList):
    """Each stratum's summary, under a title such as "Error: Within" or just its name."""

    r_class = ("summary.aovlist",)

    def __getitem__(self, key: str | int) -> Any:
        return super().__getitem__(key if isinstance(key, int) or key in self.results else f"Error: {key}")

    def to_frame(self) -> pd.DataFrame:
        """The strata's tables, one under another."""
        return pd.concat({title.removeprefix("Error: "): own.to_frame() for title, own in self.items()})


@dataclass(frozen=True, eq=False, repr=False)
class StratifiedFit(ResultList):
    """The result of `aov` with an `Error()` term. Index it by a stratum's name, or its position from 0."""

    call: Language
    terms: Terms
    pooled: LinearModel  # the fit that takes no account of the strata

    r_class = ("aovlist", "listof")
    residuals = None  # as in R, only each stratum has residuals and fitted values

    def fitted(self) -> None:
        return None

    @property
    def coefficients(self) -> ResultList:
        return ResultList({name: own.estimable_coefficients() for name, own in self.items()})

    def pooled_as_estimated(self) -> LinearModel:
        """The pooled fit, less any column that is so small that every stratum left it out."""
        pooled, present = self.pooled, {column for own in self.values() for column in own.place.columns}
        if not (absent := [column for column in pooled.solution.kept if column not in present]):
            return pooled
        design = pooled.design.in_memory()
        cells = _augmented(design)
        cells[:, absent] = 0
        solution = solve(upper_triangle(cells), design.layout.width, pooled.rank_tolerance, design.size)
        return replace(pooled, solution=solution)

    def summary(self, **arguments: Any) -> StrataSummary:
        """The summary of each stratum but the grand mean's."""
        tested = {name: own for name, own in self.items() if name != INTERCEPT}
        return StrataSummary({f"Error: {name}": own.summary(**arguments) for name, own in tested.items()})


def separated(terms: Terms) -> tuple[Terms, Terms] | None:
    """The terms outside `Error()` and those inside it, if it is there."""
    found = [node for node in terms.variables if isinstance(node, Call) and node.name == "Error"]
    if not found:
        return None
    if len(found) > 1:
        raise RFormulaError(f"there are {len(found)} Error terms: only 1 is allowed", span=found[1].span)
    if len(found[0].operands) != 1:
        hint = "Error() takes the terms of the strata, as in Error(subject/time)."
        raise RFormulaError("invalid Error term", span=found[0].span, hint=hint)
    errors = terms_of(Formula(two_sided(None, found[0].operands[0])))
    fixed = terms_of(updated(terms, Formula(two_sided(None, call("-", Symbol("."), found[0])))))
    return fixed, replace(errors, intercept=errors.intercept and fixed.intercept)


def check_same_rows(frame: ModelFrame, fixed: Terms, errors: Terms) -> None:
    """R drops the rows with missing values from the error model and from the other, each by itself."""
    if frame.omitted is None:
        return
    gaps = dict(zip(frame.terms.variable_labels, map(missing_rows, frame.variables)))

    def omitted_count(labels: Sequence[str]) -> int:
        missing = np.zeros(len(frame.all_labels), bool)
        for label in labels:
            if (own := gaps[label]) is not None:
                missing |= own
        return int(missing.sum() if frame.subset is None else missing[frame.subset].sum())

    response = fixed.variable_labels[0]
    if omitted_count(fixed.variable_labels) != omitted_count([response, *errors.variable_labels]):
        raise different_rows()


def different_rows() -> RFormulaError:
    hint = "The Error() terms and the others are missing in different rows. Use na.omit() on the data."
    return RFormulaError("'qr' and 'y' must have the same number of rows", hint=hint)


def fit_strata(pooled: LinearModel, errors: Terms) -> dict[str, Stratum]:
    """Each error term takes what it can of [X y] after those before it, and "Within" has what is left."""
    design = pooled.design.in_memory()
    left, strata, used = _augmented(design), {}, 0
    for name, terms, groups in _growing_spans(design, errors):
        part, rank = projected(left, terms, groups)
        if rank > used:
            left = left - part
            strata[name] = _stratum(pooled, errors, part, range(used, rank))
            used = rank
    variables = tuple(design.layout.variables[position] for position in _positions(design, errors))
    if used < errors.intercept + sum(term_widths(errors, variables)):
        warn("Error() model is singular")
    if used < design.size:
        strata["Within"] = _stratum(pooled, errors, left, range(used, design.size))
    return strata


def _positions(design: Design, errors: Terms) -> list[int]:
    """Where the design has each variable of the error terms."""
    return [design.frame.terms.variable_labels.index(label) for label in errors.variable_labels]


def _growing_spans(design: Design, errors: Terms) -> Iterator[tuple[str, list[CellTerm], np.ndarray]]:
    """For each error term: its name, the span of it and those before it, and groups that no cell crosses."""
    variables = [design.frame.in_use(design.variables[position]) for position in _positions(design, errors)]
    variables = [own if own.holds_numbers and own.kind != "logical" else as_factor(own) for own in variables]
    codes = {i: own.codes for i, own in enumerate(variables) if isinstance(own, Factor)}
    named = [(INTERCEPT, ())] * errors.intercept + list(zip(errors.term_labels, errors.members))
    spanning: dict[frozenset[int], list[CellTerm]] = {}
    for name, members in named:
        cells = crossed_cells([codes[i] for i in members if i in codes], design.size)
        numeric = [variables[i].data.reshape(-1, design.size) for i in members if i not in codes]
        # A term makes another redundant when it differs from it only by having more factors.
        own = frozenset(members)
        spanning = {
            key: span for key, span in spanning.items() if not (key < own and own - key <= codes.keys())
        }
        spanning[own] = [
            CellTerm(cells, np.prod(parts, axis=0) if parts else None) for parts in product(*numeric)
        ]
        shared = frozenset(codes).intersection(*spanning)
        groups = crossed_cells([codes[i] for i in shared], design.size)
        title = name[1:-1] if name[0] == name[-1] == "`" else name
        yield title, [term for span in spanning.values() for term in span], groups


def _stratum(pooled: LinearModel, errors: Terms, part: Floats, span: range) -> Stratum:
    """`part` is what the stratum holds of [X y], and `span` numbers its dimensions."""
    layout, size = pooled.design.layout, len(span)
    present = np.flatnonzero(np.square(part[:, : layout.width]).sum(axis=0) > _ABSENT).tolist()
    triangle = upper_triangle(part[:, [*present, *range(layout.width, part.shape[1])]])
    solution = solve(triangle, len(present), pooled.rank_tolerance, size)
    assign = [layout.assign[column] for column in present]
    columns = tuple(layout.column_names[column] for column in present)
    names = pooled.setup.blueprint.response_names
    partition = Partition(solution, pooled.terms, assign, columns, size - solution.rank, names)
    place = _Place(pooled.design.in_memory(), errors, span, present)
    return Stratum(partition, place)
