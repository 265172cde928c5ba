"""A sum of squares divided among terms, and the summaries that test them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rformula.base.checks import check_flags, choose, one_number
from rformula.base.errors import RFormulaError
from rformula.base.numbers import NA, Floats
from rformula.design.terms import INTERCEPT, Terms
from rformula.models.comparison import f_tests
from rformula.models.fits import Fit
from rformula.models.linear.multivariate import multivariate_tests
from rformula.models.tables import AnovaTable, ResultList, by_title
from rformula.numerics.least_squares import RANK_TOLERANCE, Solution
from rformula.numerics.multivariate import STATISTICS
from rformula.values.from_python import as_vector
from rformula.values.lists import NamedList
from rformula.values.to_python import named_matrix
from rformula.values.vectors import Vector

Split = Mapping[str, Mapping[str, list[int]]]  # for a term, each part's contrasts, numbered from 1
Margin = Mapping[str, Sequence[str | None]]  # each part's contrasts by name, or None if not estimable


@dataclass(frozen=True, eq=False, repr=False)
class TermTable(AnovaTable):
    """R pads these row names with spaces. Index the table without them."""

    def to_frame(self) -> pd.DataFrame:
        return super().to_frame().rename(index=str.strip)


@dataclass(frozen=True, eq=False, repr=False)
class AovSummary(ResultList):
    """A table for each response: `summary(fit)[0]["Pr(>F)"]`. A lone table's columns index it too."""

    omitted_count: int = 0

    r_class = ("summary.aov", "listof")

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, int):
            return super().__getitem__(key)
        for title, table in self.results.items():
            if key in (title, title.strip(), title.removeprefix(" Response ")):
                return table
        if len(self) > 1:
            raise KeyError(key)
        return self[0][key]

    def to_frame(self) -> pd.DataFrame:
        """The table, or those of several responses one under another."""
        frames = {title.removeprefix(" Response "): table.to_frame() for title, table in self.results.items()}
        return self[0].to_frame() if len(self) == 1 else pd.concat(frames)


@dataclass(frozen=True, eq=False, repr=False)
class ManovaSummary(AnovaTable):
    """The multivariate test of each term. `SS` has the sums of squares and products."""

    SS: Mapping[str, pd.DataFrame]

    r_class = ("summary.manova",)
    r_fields = ("row.names", "SS", "Eigenvalues", "stats")

    @property
    def stats(self) -> pd.DataFrame:
        return named_matrix(self.to_frame().to_numpy(), self.row_names, self.columns)

    @property
    def Eigenvalues(self) -> pd.DataFrame:
        *hypotheses, error = (products.to_numpy() for products in self.SS.values())
        roots = [np.sort(np.linalg.eigvals(np.linalg.solve(error, own)).real)[::-1] for own in hypotheses]
        return named_matrix(np.reshape(roots, (-1, len(error))), self.row_names[:-1], None)


class _Row(NamedTuple):
    label: str
    df: int
    squares: float


@dataclass(frozen=True, eq=False)
class Partition:
    """The least-squares solution of a whole fit, or of one of its error strata."""

    solution: Solution
    terms: Terms
    assign: Sequence[int]  # the term of each of the solution's columns
    column_names: Sequence[str]
    df_residual: int
    response_names: Sequence[str] | None
    omitted_count: int = 0

    @classmethod
    def of(cls, fit: Fit) -> Partition:
        names, design = fit.setup.blueprint.response_names, fit.design
        columns = design.layout.assign, fit.column_names
        return cls(fit.solution, fit.terms, *columns, fit.df_residual, names, design.omitted_count)

    @property
    def response_count(self) -> int:
        return self.solution.effects.shape[1]

    @cached_property
    def rows(self) -> dict[str, list[int]]:
        """Each estimable term's rows in the solution."""
        return {self.terms.label_of(n): rows for n, rows in self.solution.rows_by_term(self.assign).items()}

    @cached_property
    def effects(self) -> dict[str, Floats]:
        """For each estimable term, a row for each degree of freedom and a column for each response."""
        return {label: self.solution.effects[rows] for label, rows in self.rows.items()}

    @property
    def residual_squares(self) -> Floats:
        return self.solution.residual_products.diagonal()

    @property
    def is_balanced(self) -> bool:
        """Whether the columns are orthogonal, which depends on the contrasts as well as on the data."""
        factor = np.abs(self.solution.factor)
        return bool(np.triu(factor, 1).sum() <= np.sqrt(np.finfo(float).eps) * factor.trace())

    def summary(self, intercept: bool = False, split: Any = None, expand_split: bool = True) -> AovSummary:
        check_flags(intercept=intercept, expand_split=expand_split)
        parts = _checked_split(split, self.terms)
        if parts and expand_split:
            kept = [self.column_names[column] for column in self.solution.kept]
            columns = {label: [kept[row] for row in rows] for label, rows in self.rows.items()}
            parts = _with_interactions(parts, self.terms, columns)
        names = self.response_names or [""] * self.response_count
        tables = by_title(
            (f" Response {name or position + 1}", self._table(position, intercept, parts))
            for position, name in enumerate(names)
        )
        return AovSummary(tables, self.omitted_count)

    def _table(self, response: int, intercept: bool, split: Split) -> TermTable:
        rows = []
        for label, effects in self.effects.items():
            squares = np.square(effects[:, response])
            rows.append(_Row(label, len(squares), squares.sum()))
            for part, numbers in split.get(label, {}).items():
                total = sum(squares[number - 1] if number <= len(squares) else NA for number in numbers)
                rows.append(_Row(f"  {label}: {part}", len(numbers), total))
        if self.df_residual:
            rows.append(_Row("Residuals", self.df_residual, self.residual_squares[response]))
        width = max((len(row.label) for row in rows), default=0)
        rows = [row for row in rows if intercept or row.label != INTERCEPT]
        df, sums = np.array([row.df for row in rows], float), np.array([row.squares for row in rows], float)
        columns = {"Df": df, "Sum Sq": sums, "Mean Sq": sums / np.where(df, df, NA)}
        if self.df_residual:
            tests = f_tests(sums, np.append(df[:-1], NA), sums[-1] / df[-1], self.df_residual)
            columns |= {"F value": tests["F"], "Pr(>F)": tests["Pr(>F)"]}
        return TermTable.of([], [row.label.ljust(width) for row in rows], columns)

    def multivariate_summary(
        self, test: str = "Pillai", intercept: bool = False, tol: float = RANK_TOLERANCE
    ) -> ManovaSummary:
        check_flags(intercept=intercept)
        test, tol = choose(test, STATISTICS, "test"), one_number(tol, "tol")
        effects = {label: own for label, own in self.effects.items() if intercept or label != INTERCEPT}
        products = {label: own.T @ own for label, own in effects.items()}
        df = [len(own) for own in effects.values()]
        columns = {}
        if self.df_residual:
            error = self.solution.residual_products
            hypotheses = [*zip(products.values(), df), None]
            columns = multivariate_tests(test, hypotheses, error, self.df_residual, tol)
            products["Residuals"] = error
            df.append(self.df_residual)
        names = self.response_names
        squares = NamedList({label: named_matrix(own, names, names) for label, own in products.items()})
        return ManovaSummary((), tuple(products), {"Df": np.array(df, float), **columns}, squares)


def _items(given: Any) -> list[tuple[str, Any]]:
    """The names and values of a dict, a list or an R list."""
    if isinstance(given, Mapping):
        return list(given.items())
    if isinstance(given, Vector) and given.kind == "list":
        return list(zip(given.names or [""] * len(given), given.data))
    if isinstance(given, list | tuple):
        return [("", item) for item in given]
    raise RFormulaError("the 'split' argument must be a list", hint='For example {"dose": {"L": 1, "Q": 2}}.')


def _checked_split(split: Any, terms: Terms) -> Split:
    parts = {} if split is None else dict(_items(split))
    if unknown := [f"‘{name}’" for name in parts if name not in terms.term_labels]:
        raise RFormulaError(
            f"unknown name{'s' * (len(unknown) > 1)} {', '.join(unknown)} in the 'split' list"
        )
    return {
        label: {name or f"C{i}": _contrast_numbers(own) for i, (name, own) in enumerate(_items(given), 1)}
        for label, given in parts.items()
    }


def _contrast_numbers(given: Any) -> list[int]:
    numbers = as_vector(given, "split")
    if not numbers.holds_numbers or not len(numbers) or not (numbers.data >= 1).all():
        raise RFormulaError("invalid 'split' argument", hint="Contrasts are numbered from 1, as in R.")
    return numbers.data.astype(int).tolist()


def _with_interactions(split: Split, terms: Terms, columns: Mapping[str, list[str]]) -> Split:
    """An interaction that has no split of its own takes its variables' parts, by the columns' names."""
    named = {label: _by_name(parts, columns.get(label, [])) for label, parts in split.items()}
    expanded = dict(split)
    for label, members in zip(terms.term_labels, terms.members):
        names = [terms.variable_labels[member] for member in members]
        divided = [name for name in names if name in split]
        if label in split or label not in columns or not divided:
            continue
        if len(divided) == 1:
            expanded[label] = _containing_parts(named[divided[0]], columns[label])
        else:
            margins = [named.get(name, {"": columns.get(name, [None])}) for name in names]
            expanded[label] = _crossed_parts(margins, columns[label])
    return expanded


def _by_name(parts: Mapping[str, list[int]], columns: list[str]) -> Margin:
    numbered = dict(enumerate(columns, 1))
    return {part: [numbered.get(number) for number in numbers] for part, numbers in parts.items()}


def _containing_parts(margin: Margin, columns: list[str]) -> dict[str, list[int]]:
    return {
        part: [i for i, column in enumerate(columns, 1) if any(f":{own}:" in f":{column}:" for own in names)]
        for part, names in margin.items()
    }


def _crossed_parts(margins: Sequence[Margin], columns: list[str]) -> dict[str, list[int]]:
    """The first variable varies fastest. A contrast that is not estimable is numbered beyond the last."""
    numbers, parts = {column: i for i, column in enumerate(columns, 1)}, {}
    for backwards in product(*(margin.items() for margin in reversed(margins))):
        titles, names = zip(*reversed(backwards))
        wanted = (":".join(map(str, own)) for own in product(*names))
        parts[".".join(filter(None, titles))] = [numbers.get(own, len(columns) + 1) for own in wanted]
    return parts
