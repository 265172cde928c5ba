"""The fields that R code finds in a result: their names in R's order, and those that Python does not see."""

from __future__ import annotations

from functools import partial, wraps
from inspect import ismethod
from typing import Any

import numpy as np

from rformula.base.names import python_name
from rformula.base.result import Result
from rformula.design.designs import Design
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Builtin
from rformula.models.classical.htest import HTest
from rformula.models.fits import Fit
from rformula.models.generalized.families import Family, LinkObject
from rformula.models.generalized.fit import GeneralizedModel
from rformula.models.linear.fit import LinearModel
from rformula.models.linear.summary import FitSummary
from rformula.scripts.calling import called
from rformula.scripts.commands.statistics.decompositions import decomposed, qr_record
from rformula.scripts.registry import method
from rformula.syntax.deparser import deparse
from rformula.values.from_python import as_vector
from rformula.values.results import derived_field, field, own_field_names
from rformula.values.vectors import Value, Vector, logicals, texts

_GENERALIZED = (
    "coefficients residuals fitted.values effects R rank qr family linear.predictors deviance aic "
    "null.deviance iter weights prior.weights df.residual df.null y converged boundary model na.action x "
    "call formula terms data offset control method contrasts xlevels"
)
_FAMILY = "family link linkfun linkinv variance dev.resids aic mu.eta initialize validmu valideta"
_TEST = "statistic parameter p.value conf.int estimate null.value stderr alternative method data.name"
_CORRELATION = "statistic parameter p.value estimate null.value alternative method data.name conf.int"
# The tests that order their fields in another way, by a word in their titles.
_OTHER_TESTS = {
    "s product-moment": _CORRELATION,
    "rank correlation": _CORRELATION,
    "Wilcoxon": "statistic parameter p.value null.value alternative method data.name conf.int estimate",
    "proportions": "statistic parameter p.value estimate null.value conf.int alternative method data.name",
    "Bartlett": "statistic parameter p.value data.name method",
    **dict.fromkeys(
        ("Breusch", "Durbin", "Goldfeld", "Rainbow", "RESET"),
        "statistic parameter method alternative p.value data.name",
    ),
}


def _has_omitted_rows(fit: Fit) -> bool:
    return isinstance(fit.design, Design) and fit.design.frame.omitted is not None


def _was_asked_for(fit: Fit, name: str) -> bool:
    return name in fit.setup.written and deparse(fit.setup.written[name]) not in ("FALSE", "F")


def _extras(fit: Fit) -> list[str]:
    """A fit that `step` chose holds the path to it."""
    return [name for name in fit.r_fields if name not in type(fit).r_fields]


@own_field_names.register
def _linear_fields(fit: LinearModel) -> list[str]:
    first = "fitted.values effects weights rank" if fit.is_weighted else "effects rank fitted.values"
    last = {
        "na.action": _has_omitted_rows(fit),
        "offset": fit.has_offset,
        "contrasts": fit.design.layout.factors,
        **dict.fromkeys(("xlevels", "call", "terms"), True),
        "model": fit.setup.settings["model"],
        **{name: _was_asked_for(fit, name) for name in "xy"},
    }
    always = f"coefficients residuals {first} assign qr df.residual".split()
    return [*always, *(name for name, is_held in last.items() if is_held), *_extras(fit)]


@own_field_names.register
def _generalized_fields(fit: GeneralizedModel) -> list[str]:
    held = {"na.action": _has_omitted_rows(fit), "x": _was_asked_for(fit, "x")}
    return [name for name in _GENERALIZED.split() if held.get(name, True)] + _extras(fit)


@own_field_names.register
def _summary_fields(summary: FitSummary) -> list[str]:
    fit = summary.fit
    held = {
        "weights": "weights" in fit.setup.request.extras,
        "na.action": _has_omitted_rows(fit),
        "fstatistic": fit.rank > fit.terms.intercept,
        "correlation": summary.with_correlation,
    }
    return [name for name in summary.r_fields if held.get(name, True)]


@own_field_names.register
def _family_fields(family: Family) -> list[str]:
    return [*_FAMILY.split(), *(["varfun"] if family.family == "quasi" else []), "dispersion"]


@own_field_names.register
def _test_fields(test: HTest) -> list[str]:
    order = next((names for word, names in _OTHER_TESTS.items() if word in test.method), _TEST).split()
    placeholders = _placeholders(test.method)
    names = dict.fromkeys((*(name for name in order if name in test.r_fields), *test.r_fields))
    return [name for name in names if name in placeholders or getattr(test, python_name(name)) is not None]


def _placeholders(title: str) -> tuple[str, ...]:
    """Some tests keep a place for a field that they do not have."""
    if "rank " in title:
        return ("parameter",)
    return ("null.value", "conf.int") if "proportions" in title else ()


@derived_field.register
def _fit_field(fit: Fit, name: str) -> Value:
    if name == "terms":
        return _fitted_terms(fit)
    return _decomposition(fit) if name == "qr" else None


@derived_field.register(Family)
@derived_field.register(LinkObject)
def _link_field(family: Any, name: str) -> Value:
    """Python's methods are R's functions, which keep the names and the shape of their first argument."""
    if not ismethod(body := getattr(family, python_name(name), None)):
        return None

    @wraps(body)
    def function(*given: Value) -> Value:
        first, *others = (as_vector(each, name) for each in given)
        value = body(first.data, *(each.data for each in others))
        if not isinstance(value, np.ndarray):
            return value
        return Vector("double", value, first.shape_attributes() if len(value) == len(first) else None)

    return Builtin(name, function)


@method("terms", Fit)
def _fitted_terms(x: Value) -> Result:
    return x.informed_terms


def _decomposition(fit: Fit) -> Value:
    """A fit keeps only a small triangle, so R's `qr` is worked out anew."""
    columns, weights = field(fit, "x"), field(fit, "weights")
    if not isinstance(fit, LinearModel):
        columns = Vector("double", columns.data, columns.shape_attributes())
    if weights is not None:
        roots = np.sqrt(weights.data)
        columns = Vector("double", (columns.array * roots[:, None]).ravel(order="F"), columns.attributes)
        columns = columns if roots.all() else columns.take_rows(np.flatnonzero(roots))
    return qr_record(decomposed(columns, fit.rank_tolerance), columns, fit.rank_tolerance)


_LIST_FIELDS = {
    "coefficients": ("coef", "coefficients"),
    "residuals": ("resid", "residuals"),
    "fitted.values": ("fitted", "fitted.values"),
}


def _list_field(name: str, scope: Environment, object: Vector) -> Value:
    """What `lm.fit` and `lsfit` return are plain lists, and the extractors read their fields."""
    return called("[[", scope, object, texts([name]), exact=logicals(False))


# These come after the methods for particular classes, and so give way to them.
for _name, _generics in _LIST_FIELDS.items():
    for _generic in _generics:
        method(_generic, Vector)(partial(_list_field, _name))
