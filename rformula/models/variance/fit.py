"""`aov` and `manova`: linear models that print and summarise as analyses of variance."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar, TypeVar

import pandas as pd

from rformula.base.checks import check_flags
from rformula.base.errors import RFormulaError, Unsupported, warn
from rformula.base.keywords import refuse_unknown
from rformula.base.names import dotted_name
from rformula.design.coding import named_contrasts
from rformula.design.formulas import Formula, Language, as_formula, two_sided
from rformula.design.request import as_data, terms_in
from rformula.evaluation.call_site import CallSite, sees_caller
from rformula.evaluation.functions import RCode, builtin
from rformula.models.confidence import chosen_parameters
from rformula.models.dispatch import method_of, no_method
from rformula.models.fits import Fit, Setup, as_written, fit_call
from rformula.models.linear.fit import LinearModel
from rformula.models.linear.fitting import fit_linear
from rformula.models.linear.multivariate import MultivariateModel
from rformula.models.tables import AnovaTable
from rformula.models.variance.partition import AovSummary, ManovaSummary, Partition
from rformula.models.variance.strata import (
    StratifiedFit,
    check_same_rows,
    different_rows,
    fit_strata,
    separated,
)
from rformula.numerics.least_squares import RANK_TOLERANCE
from rformula.syntax.tree import Argument, Call, Node, Symbol, walk

SomeModel = TypeVar("SomeModel", bound=LinearModel)
_OWN_PARAMETERS = ("formula", "data", "projections", "qr", "contrasts")


def _recast(fit: LinearModel, kind: type[SomeModel], **added: Any) -> SomeModel:
    """The same fit as another class, with whatever it has measured of its rows."""
    recast = object.__new__(kind)
    vars(recast).update(vars(fit), **added)
    return recast


@dataclass(frozen=True, eq=False, repr=False)
class Aov(LinearModel):
    """The result of `aov`. All that works on a linear model works on it."""

    r_class: ClassVar[tuple[str, ...]] = ("aov", "lm")

    @property
    def call(self) -> Language:
        return _aov_call(self.setup)

    def summary(self, intercept: bool = False, split: Any = None, expand_split: bool = True) -> AovSummary:  # type: ignore[override]
        """The analysis of variance. `split` names parts of a term by their contrasts: {"dose": {"L": 1}}."""
        return Partition.of(self).summary(intercept, split, expand_split)

    def anova(self, *others: Fit, **arguments: Any) -> AnovaTable:
        """As for `lm`, whose fits may be among the `others`."""
        plain = _recast(self, MultivariateModel if isinstance(self, MultivariateModel) else LinearModel)
        return method_of(plain, "anova")(*others, **arguments)

    def vcov(self, complete: bool = False) -> pd.DataFrame:
        return super().vcov(complete)

    def confint(self, parm: Any = None, level: float = 0.95) -> pd.DataFrame:
        """As for `lm`, but without the aliased coefficients."""
        is_single = not isinstance(self, MultivariateModel)
        return super().confint(chosen_parameters(parm, self.kept_names) if is_single else parm, level)


@dataclass(frozen=True, eq=False, repr=False)
class MultivariateAov(Aov, MultivariateModel):
    """The result of `aov` for a matrix of responses."""

    r_class: ClassVar[tuple[str, ...]] = ("maov", "aov", "mlm", "lm")


@dataclass(frozen=True, eq=False, repr=False)
class Manova(MultivariateAov):
    """The result of `manova`."""

    given_call: Language

    r_class = ("manova", *MultivariateAov.r_class)

    @property
    def call(self) -> Language:
        return self.given_call

    def summary(self, test: str = "Pillai", intercept: bool = False, tol: float = RANK_TOLERANCE) -> Any:  # type: ignore[override]
        """Each term's `test`: "Pillai", "Wilks", "Hotelling-Lawley" or "Roy"."""
        return Partition.of(self).multivariate_summary(test, intercept, tol)


def _aov_call(setup: Setup) -> Language:
    """R's `aov` hands the arguments of `lm` on as they come, so they follow its own in the order given."""
    written, head = setup.written, setup.head or Symbol("aov")
    names = dict.fromkeys([*(name for name in _OWN_PARAMETERS if name in written), *written])
    return Language(Call(head, tuple(Argument(dotted_name(name), written[name]) for name in names)))


@sees_caller
def aov(
    site: CallSite,
    formula: Any,
    data: Any = None,
    projections: bool = False,
    qr: bool = True,
    contrasts: Any = None,
    *,
    subset: RCode = None,
    weights: RCode = None,
    na_action: Any = None,
    model: bool = True,
    x: bool = False,
    y: bool = False,
    singular_ok: bool = True,
    offset: RCode = None,
    tol: float = RANK_TOLERANCE,
    env: Mapping[str, Any] | None = None,
) -> Any:
    """Fit an analysis of variance, with the arguments of `lm`. `formula` may be a fit.

    An `Error()` term, such as `Error(subject/time)`, gives a fit in each of its strata.

    >>> from rformula import aov, summary
    >>> from rformula.datasets import npk
    >>> summary(aov("yield ~ P + Error(block)", npk))["Within"]
              Df Sum Sq Mean Sq F value Pr(>F)
    P          1    8.4   8.402   0.272  0.609
    Residuals 17  524.7  30.863
    """
    check_flags(projections=projections, qr=qr, model=model, x=x, y=y, singular_ok=singular_ok)
    if projections:
        raise Unsupported("'projections' is not supported")
    settings = {"model": model, "singular_ok": singular_ok, "contrasts": contrasts, "tol": tol}
    shared = {"subset": subset, "weights": weights, "na_action": na_action, "offset": offset, "env": env}
    if isinstance(formula, LinearModel) and data is None:
        return _from_fit(site, formula, settings | shared)
    if "Error" in (getattr(node, "name", None) for node in walk(as_formula(formula).tree)):
        return _with_strata(site, formula, as_data(data), settings, shared)
    return fit_call(_fit_aov, site, formula, data, settings, **shared)


def _fit_aov(setup: Setup) -> Aov:
    fit = fit_linear(setup)
    return _recast(fit, MultivariateAov if isinstance(fit, MultivariateModel) else Aov)


def _from_fit(site: CallSite, fit: LinearModel, arguments: Mapping[str, Any]) -> Aov:
    """The fit's own rows and weights serve again, with the default contrasts unless others are given."""
    request = fit.setup.request
    inherited = request.row_arguments()
    given = {name: value for name, value in arguments.items() if value is not None}
    written = {name: node for name, node in site.written.items() if name != "env"}
    own_site = CallSite(request.scope.in_front_of(site.scope()), written, ())
    return aov.with_site(own_site, fit.terms, request.data, **inherited | given)  # type: ignore[attr-defined]


def _with_strata(
    site: CallSite, formula: Any, data: Any, settings: Mapping[str, Any], shared: Mapping[str, Any]
) -> Any:
    whole = as_formula(formula)
    terms = replace(terms_in(whole, data), scope=whole.scope)
    if (parts := separated(terms)) is None:
        return fit_call(_fit_aov, site, formula, data, settings, **shared)
    if shared["weights"] is not None:
        raise RFormulaError("weights are not supported in a multistratum aov() fit")
    fixed, errors = parts
    both = replace(fixed.also_needing(errors.variables), scope=whole.scope)
    try:
        pooled = fit_call(fit_linear, site, both, data, settings, **shared)
    except RFormulaError:  # R fits each half by itself, so it may come upon another fault first
        alone = Formula(two_sided(fixed.left, errors.right), whole.scope)
        first = fit_call(fit_linear, site, alone, data, {**settings, "contrasts": None}, **shared)
        second = fit_call(fit_linear, site, replace(fixed, scope=whole.scope), data, settings, **shared)
        if first.design.size != second.design.size:
            raise different_rows() from None
        raise
    check_same_rows(pooled.design.in_memory().frame, fixed, errors)
    for name in named_contrasts(settings["contrasts"]).keys() & both.variable_names[len(fixed.variables) :]:
        warn(f"variable '{name}' is absent, its contrast will be ignored")
    written = as_written(site, formula, whole, pooled.setup.request)
    pooled = replace(pooled, setup=replace(pooled.setup, written=written))
    return StratifiedFit(fit_strata(pooled, errors), _aov_call(pooled.setup), terms, pooled)


@sees_caller
def manova(
    site: CallSite,
    *arguments: Any,
    subset: RCode = None,
    weights: RCode = None,
    offset: RCode = None,
    **named: Any,
) -> Any:
    """Fit a multivariate analysis of variance. The arguments are those of `aov`.

    >>> from rformula import manova, summary
    >>> from rformula.datasets import iris
    >>> fit = manova("cbind(Sepal.Length, Petal.Length) ~ Species", iris)
    >>> print(round(summary(fit, test="Wilks")["Species", "Wilks"], 4))
    0.0399
    """
    named |= {"subset": subset, "weights": weights, "offset": offset}
    refuse_unknown(aov.with_site, named)  # type: ignore[attr-defined]
    by_position = dict(zip(_OWN_PARAMETERS, site.dots))
    own_site = CallSite(site.scope(named.pop("env", None)), {**by_position, **site.written}, ())
    own_site.from_python = site.from_python
    fit = aov.with_site(own_site, *arguments, **named)  # type: ignore[attr-defined]
    pooled = fit.pooled if isinstance(fit, StratifiedFit) else fit
    if not isinstance(pooled, MultivariateModel):
        raise RFormulaError("need multiple responses", hint="Bind them together: cbind(y1, y2) ~ group.")
    call = _manova_call(site, pooled.setup.written, by_position)
    if isinstance(fit, StratifiedFit):
        strata = {name: replace(own, is_manova=True) for name, own in fit.items()}
        return replace(fit, results=strata, call=call)
    return _recast(fit, Manova, given_call=call)


def _manova_call(site: CallSite, written: Mapping[str, Node], by_position: Collection[str]) -> Language:
    """R's `manova` has only dots, so its call keeps the arguments unmatched and in the order given."""
    names = list(written)
    starts = {name: node.span.start for name, node in written.items() if node.span}
    if not site.from_python and len(starts) == len(names):
        names.sort(key=starts.__getitem__)
    shown = (Argument(None if name in by_position else dotted_name(name), written[name]) for name in names)
    return Language(Call(Symbol("manova"), tuple(shown)))


def _linear(object: Any, generic: str) -> LinearModel:
    if not isinstance(object, LinearModel):
        raise no_method(object, generic)
    return object


@builtin
def summary_lm(object: Any, correlation: bool = False, symbolic_cor: bool = False) -> Any:
    """The summary that `lm` gives, of any linear model.

    >>> from rformula import aov, summary_lm
    >>> from rformula.datasets import PlantGrowth
    >>> round(summary_lm(aov("weight ~ group", PlantGrowth)).r_squared, 4)
    0.2641
    """
    fit = _linear(object, "summary.lm")
    if isinstance(fit, MultivariateModel):
        return MultivariateModel.summary(fit, correlation, symbolic_cor)
    return LinearModel.summary(fit, correlation, symbolic_cor)


@builtin
def summary_aov(
    object: Any, intercept: bool = False, split: Any = None, expand_split: bool = True
) -> AovSummary:
    """The summary that `aov` gives, of any linear model: a table for each response.

    >>> from rformula import lm, summary_aov
    >>> from rformula.datasets import PlantGrowth
    >>> print(round(summary_aov(lm("weight ~ group", PlantGrowth))[0]["group", "Pr(>F)"], 4))
    0.0159
    """
    return Partition.of(_linear(object, "summary.aov")).summary(intercept, split, expand_split)


@builtin
def summary_manova(
    object: Any, test: str = "Pillai", intercept: bool = False, tol: float = RANK_TOLERANCE
) -> ManovaSummary:
    """The summary that `manova` gives, of an `aov` with several responses.

    >>> from rformula import aov, summary_manova
    >>> from rformula.datasets import iris
    >>> fit = aov("cbind(Sepal.Length, Petal.Length) ~ Species", iris)
    >>> print(round(summary_manova(fit)["Species", "Pillai"], 4))
    0.9885
    """
    if not isinstance(object, MultivariateAov):
        raise RFormulaError('object must be of class "manova" or "maov"')
    return Partition.of(object).multivariate_summary(test, intercept, tol)


Aov.fitter, Manova.fitter = aov, manova
