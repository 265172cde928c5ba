"""What every fitted model has: its call, its design, and a least-squares solution."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar, TypeVar

import numpy as np
import pandas as pd

from rformula.base.caches import bounded_cache
from rformula.base.errors import RFormulaError
from rformula.base.names import dotted_name
from rformula.base.numbers import NA, Floats
from rformula.base.pictured import Pictured
from rformula.base.result import Result
from rformula.design.building import designed
from rformula.design.designs import Design, Rows
from rformula.design.formulas import Formula, Language, as_formula
from rformula.design.replay import Blueprint
from rformula.design.request import Request, requested
from rformula.design.terms import Terms
from rformula.evaluation.call_site import CallSite
from rformula.models.dispatch import no_method
from rformula.numerics.householder import Householder, decompose
from rformula.numerics.least_squares import SmallSolution, Solution
from rformula.syntax.tree import Argument, Call, Node, Symbol, tree_bytes
from rformula.values.lists import NamedList
from rformula.values.to_python import (
    ATTRIBUTES_MARK,
    named_matrix,
    named_series,
    to_python,
    with_r_attributes,
)
from rformula.values.vectors import Frame, doubles, integers, level_texts

Fitted = TypeVar("Fitted")
NO_COLUMNS = (
    "lm object does not have a proper 'qr' component.\n Rank zero or should not have used lm(.., qr=FALSE)."
)


@dataclass(frozen=True, eq=False)
class Setup:
    """A modelling call, from what was written to the design."""

    formula: Formula
    written: Mapping[str, Node]
    request: Request
    settings: Mapping[str, Any]  # the arguments that are not in the request
    design: Rows
    blueprint: Blueprint
    head: Node | None = None  # the function as R code named it


def fit_call(
    fit: Callable[[Setup], Fitted],
    site: CallSite,
    formula: Any,
    data: Any,
    settings: Mapping[str, Any],
    **shared: Any,
) -> Fitted:
    """Set up a call and `fit` it. `shared` are `subset`, `na_action`, `env`, `weights` and the like."""
    model = as_formula(formula)
    if data is None and isinstance(formula, pd.DataFrame | Frame):
        data = formula
    request = requested(site, model, data, **shared)
    if request.terms.response is None:
        hint = "A model needs a response on the left of the '~'."
        raise RFormulaError("incompatible dimensions", span=model.tree.span, hint=hint)
    written = as_written(site, formula, model, request)
    with designed(request, settings.get("contrasts")) as (design, blueprint):
        return fit(Setup(model, written, request.kept(), settings, design, blueprint, site.head))


def as_written(site: CallSite, given: Any, model: Formula, request: Request) -> dict[str, Node]:
    """The caller's arguments, with each string of R shown as the R that it holds."""
    written = {name: site.relayed.get(name, node) for name, node in site.written.items() if name != "env"}
    if site.from_python:
        if isinstance(given, str) and not _is_variable(written["formula"]):
            written["formula"] = model.tree
        for name, code in {"subset": request.subset, **request.extras}.items():
            if isinstance(code, Node):
                written[name] = code
    return written


def _is_variable(node: Node) -> bool:
    return isinstance(node, Symbol) and node.name.isidentifier()


@bounded_cache(256, lambda _, function, head, written: sum(tree_bytes(node) for _, node in written))
def _matched_call(function: Any, head: Node | None, written: tuple[tuple[str, Node], ...]) -> Language:
    """As R's `match.call` has it: every argument named, in the order of the parameters."""
    order = function.positional_names  # the others are R's `...`, which stay as they were written
    in_order = sorted(written, key=lambda item: order.index(item[0]) if item[0] in order else len(order))
    arguments = tuple(Argument(dotted_name(name), node) for name, node in in_order)
    return Language(Call(head or Symbol(function.__name__), arguments))


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Result, Pictured):
    """Its public properties are R's fields. Those with a value for each row are worked out when asked for."""

    setup: Setup
    solution: Solution
    observations: int  # rows with a weight above zero

    fitter: ClassVar[Any]  # the public function that makes such a fit

    @property
    def rounds_as_r(self) -> bool:
        """Whether it is small enough to follow R's order of arithmetic, and so has R's rounding errors."""
        return isinstance(self.solution, SmallSolution)

    @property
    def design(self) -> Rows:
        return self.setup.design

    @property
    def column_names(self) -> tuple[str, ...]:
        return self.design.layout.column_names

    @property
    def kept_names(self) -> list[str]:
        return [self.column_names[column] for column in self.solution.kept]

    @property
    def call(self) -> Language:
        return _matched_call(type(self).fitter, self.setup.head, tuple(self.setup.written.items()))

    @property
    def terms(self) -> Terms:
        return self.setup.request.terms

    @property
    def informed_terms(self) -> Terms:
        """With the variables' classes and bases, as R's `terms(fit)` has them."""
        names, blueprint, request = self.terms.variable_names, self.setup.blueprint, self.setup.request
        classes = dict(zip(names, blueprint.classes)) | {f"({name})": "numeric" for name in request.extras}
        return replace(
            self.terms, scope=request.scope, classes=classes, bases=dict(zip(names, blueprint.bases))
        )

    @property
    def coefficients(self) -> Any:
        values = self.solution.coefficients()[:, 0]
        return named_series(values, self.column_names) if self.is_decomposed else values

    @property
    def is_weightless(self) -> bool:
        """With columns to fit and no weight above zero, R keeps no rows, and names no coefficient."""
        return not self.observations and bool(self.column_names)

    @property
    def is_decomposed(self) -> bool:
        """Whether R's fit would have a QR decomposition."""
        return bool(self.column_names and self.observations)

    def check_decomposed(self) -> None:
        if not self.is_decomposed:
            cause = "All the weights are zero." if self.is_weightless else "The model has no columns."
            raise RFormulaError(NO_COLUMNS, hint=cause)

    @property
    def rank(self) -> int:
        return self.solution.rank

    @property
    def df_residual(self) -> int:
        return self.observations - self.rank

    @property
    def assign(self) -> np.ndarray:
        return np.array(self.design.layout.assign)

    @property
    def has_offset(self) -> bool:
        return bool(self.terms.offsets) or "offset" in self.setup.request.extras

    @property
    def offset(self) -> np.ndarray | None:
        return self.series(lambda part: part.offset, padded=False).to_numpy() if self.has_offset else None

    @property
    def xlevels(self) -> NamedList | None:
        names, classes = self.terms.variable_names, self.setup.blueprint.classes
        if len(names) == 1:  # the response alone
            return None
        factors = self.design.layout.factors.items()
        return NamedList({names[i]: level_texts(own.levels) for i, own in factors if classes[i] != "logical"})

    @property
    def contrasts(self) -> NamedList | None:
        factors = self.design.layout.factors.items()
        return NamedList({self.terms.variable_names[i]: to_python(f.contrasts) for i, f in factors}) or None

    @property
    def na_action(self) -> pd.Series | None:
        """The rows that missing values took out, by their number from 1 within the subset."""
        frame = self.design.in_memory().frame
        if frame.omitted is None:
            return None
        numbers = integers(frame.omitted + 1, frame.subset_labels[frame.omitted])
        return to_python(numbers.with_attributes({"class": (frame.na_action.removeprefix("na."),)}))

    @property
    def model(self) -> pd.DataFrame | None:
        if not self.setup.settings["model"]:
            return None
        return self.design.in_memory().frame.to_pandas(drop_unused_levels=True)

    @property
    def x(self) -> Any:
        from rformula.design.specs import materialized, spec_of  # formulaic is slow to import

        return materialized(self.design.in_memory(), spec_of(self.setup.blueprint))

    def series(self, work: Callable[[Design], Any], padded: bool = True) -> pd.Series:
        """A number for each row, under the caller's row labels."""
        return to_python(self.design.per_row(lambda part: doubles(work(part)), padded))

    def like_response(self, values: Any, padded: bool = False) -> Any:
        """What R works out from a scaled response keeps its scaling, unless rows are taken or added."""
        if not isinstance(self.design, Design) or not (frame := self.design.frame).variables[0].dim:
            return values
        if frame.subset is not None or (padded and len(values) > frame.size):
            return values
        own = values.attrs[ATTRIBUTES_MARK].attributes if ATTRIBUTES_MARK in values.attrs else {}
        scaling = {key: value for key, value in frame.variables[0].attributes.items() if "scaled:" in key}
        return with_r_attributes(values, {**own, **scaling})

    def rotated(self, weights: Floats | None, response: Floats) -> tuple[Householder, pd.Series]:
        """A full QR decomposition, which takes the whole design, and the response in its coordinates."""
        columns = self.design.in_memory().matrix()
        if weights is not None:
            roots = np.sqrt(weights[weights > 0])
            columns, response = columns[weights > 0] * roots[:, None], response[weights > 0] * roots
        factors = decompose(columns, self.rank_tolerance)
        names = [self.column_names[column] for column in factors.pivot[: factors.rank]]
        effects = factors.rotated(response[:, None], transposed=True)[:, 0]
        return factors, named_series(effects, [*names, *[""] * (len(effects) - len(names))])

    @property
    def rank_tolerance(self) -> float:
        return self.setup.settings["tol"]

    def linear_predictor_of(self, part: Design) -> Floats:
        """X b plus the offset, with one row for each response."""
        total = part.times(self.solution.coefficients(aliased=0).T)
        return total if part.offset is None else np.add(total, part.offset, out=total)

    def covariance(self, scale: float, complete: bool = True) -> pd.DataFrame:
        """The coefficients' covariances for an error variance, with NA for the aliased if `complete`."""
        covariance = scale * self.solution.unscaled_covariance
        if not complete:
            return named_matrix(covariance, self.kept_names, self.kept_names)
        full = np.full((len(self.column_names),) * 2, NA)
        full[np.ix_(self.solution.kept, self.solution.kept)] = covariance
        names = None if self.is_weightless else self.column_names
        return named_matrix(full, names, names)

    # Each kind of fit has these. Their arguments are those of R's method for it.
    summary: ClassVar[Callable[..., Any]]
    anova: ClassVar[Callable[..., Any]]
    predict: ClassVar[Callable[..., Any]]
    confint: ClassVar[Callable[..., Any]]


def checked_fit(model: Any, generic: str) -> Fit:
    if not isinstance(model, Fit):
        raise no_method(model, generic)
    return model
