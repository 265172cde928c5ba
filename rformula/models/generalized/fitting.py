"""`glm` and its control."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from rformula.base.checks import check_flags, one_number
from rformula.base.errors import RFormulaError, Unsupported, warn
from rformula.base.keywords import refuse_others
from rformula.design.frames import frame_for_call
from rformula.evaluation.call_site import CallSite, sees_caller
from rformula.evaluation.functions import RCode, builtin
from rformula.models.fits import Setup, fit_call
from rformula.models.generalized.estimates import Estimate
from rformula.models.generalized.estimation import Estimation, Point, Start
from rformula.models.generalized.families import as_family
from rformula.models.generalized.fit import GeneralizedModel
from rformula.models.generalized.responses import Response
from rformula.models.linear.fitting import check_not_singular, check_some_rows
from rformula.numerics.scoring import NO_FIT, Control
from rformula.syntax.deparser import deparse_lines
from rformula.syntax.parser import parse
from rformula.syntax.tree import Argument, Constant, Data, Symbol
from rformula.values.coercion import as_numbers
from rformula.values.from_python import as_vector
from rformula.values.lists import NamedList
from rformula.values.scalars import Named
from rformula.values.to_python import to_python
from rformula.values.vectors import Vector


@sees_caller
def glm(
    site: CallSite,
    formula: Any,
    family: Any = "gaussian",
    data: Any = None,
    weights: RCode = None,
    subset: RCode = None,
    na_action: Any = None,
    start: Any = None,
    etastart: RCode = None,
    mustart: RCode = None,
    offset: RCode = None,
    control: Any = None,
    model: bool = True,
    method: str = "glm.fit",
    x: bool = False,
    y: bool = True,
    singular_ok: bool = True,
    contrasts: Any = None,
    *,
    epsilon: float | None = None,
    maxit: int | None = None,
    trace: bool | None = None,
    env: Mapping[str, Any] | None = None,
) -> Any:
    """Fit a generalised linear model by iteratively reweighted least squares.

    `family` is a family such as `binomial(link="probit")`, its function, or its name.
    A binomial response is 0 and 1, logical, a factor or text (the first level is failure), proportions with
    the trials as `weights`, or `cbind(successes, failures)`.
    `control` is a `glm_control()`, whose arguments may be given here instead. The rest are as for `lm`.

    >>> from rformula import binomial, glm
    >>> from rformula.datasets import mtcars
    >>> glm("am ~ wt", binomial, mtcars)
    Call:  glm(formula = am ~ wt, family = binomial, data = mtcars)
    Coefficients:
    (Intercept)           wt
         12.040       -4.024
    Degrees of Freedom: 31 Total (i.e. Null);  30 Residual
    Null Deviance:      43.23
    Residual Deviance: 19.18    AIC: 23.18
    """
    check_flags(model=model, x=x, y=y, singular_ok=singular_ok)
    if not isinstance(method, str) or method not in ("glm.fit", "model.frame"):
        raise Unsupported("invalid 'method' argument", hint='It is "glm.fit" or "model.frame".')
    settings = {
        "family": as_family(family), "start": None if start is None else as_vector(start, "start"),
        "control": control, "epsilon": epsilon, "maxit": maxit, "trace": trace,
        "model": model, "y": y, "singular_ok": singular_ok, "contrasts": contrasts,
    }  # fmt: skip
    rows = {"weights": weights, "etastart": etastart, "mustart": mustart, "offset": offset}
    shared = {"subset": subset, "na_action": na_action, "env": env, **rows}
    if method == "model.frame":
        return frame_for_call(site, formula, data, **shared).to_pandas(drop_unused_levels=True)
    return fit_call(fit_generalized, site, formula, data, settings, **shared)


@builtin("glm.control")
def glm_control(epsilon: float = 1e-8, maxit: int = 25, trace: bool = False) -> NamedList:
    """When `glm` stops: at a relative change in deviance below `epsilon`, or after `maxit` iterations.

    >>> from rformula import glm_control
    >>> glm_control(maxit=50)
    {'epsilon': 1e-08, 'maxit': 50, 'trace': False}
    """
    if not isinstance(epsilon, Real) or not epsilon > 0:
        raise RFormulaError("value of 'epsilon' must be > 0")
    if not isinstance(maxit, Real) or not 1 <= maxit < np.inf:
        raise RFormulaError("maximum number of iterations must be > 0")
    return NamedList(epsilon=float(epsilon), maxit=int(maxit), trace=bool(one_number(trace, "trace")))


def _control(settings: Mapping[str, Any]) -> Control:
    listed = settings["control"]
    listed = to_python(listed) if isinstance(listed, Vector) else listed
    if listed is not None and not isinstance(listed, Mapping) and np.size(listed):
        raise RFormulaError("invalid 'control' argument", hint="Give glm_control(...) or a dict.")
    chosen = dict(listed) if isinstance(listed, Mapping) else {}
    chosen |= {name: settings[name] for name in Control._fields if settings[name] is not None}
    refuse_others(chosen, Control._fields)
    return Control(**glm_control(**chosen)) if chosen else Control()


def _start(setup: Setup, estimation: Estimation) -> Start:
    given, names = setup.settings["start"], setup.design.layout.column_names
    if given is None or not names:
        return Start(as_called=True)
    if "etastart" in setup.request.extras:  # it takes precedence, and R stumbles only on a `start` too long
        if len(given) > len(names):
            message = "(subscript) logical subscript too long"
            if len(names) > 1:
                message = "non-conformable arguments"
            elif setup.settings["family"].counts_successes:
                message = f"argument mu must be a numeric vector of length 1 or length {setup.design.size}"
            raise RFormulaError(message, hint=f"'start' has {len(given)} values for {len(names)} columns.")
        return Start(as_called=True)
    if len(given) != len(names):
        texts = [Constant(name, "character") for name in names]
        vector = Data(Symbol("c"), tuple(Argument(None, text) for text in texts))
        listed = ", ".join(deparse_lines(vector if len(texts) > 1 else texts[0]))
        raise RFormulaError(
            f"length of 'start' should equal {len(names)} and correspond to initial coefs for {listed}"
        )
    return Start(Point(estimation, np.array(as_numbers(given))), as_called=True)


def fit_generalized(setup: Setup) -> GeneralizedModel:
    setup = _with_family_as_code(setup)
    design, width, control = setup.design, setup.design.layout.width, _control(setup.settings)
    _check_some_rows(setup)
    response = Response.of(setup.settings["family"], design, setup.blueprint.classes[0])
    survey = response.survey(design)
    estimation = Estimation(response, survey, np.arange(width))
    estimate = Estimate.of(design, estimation, _start(setup, estimation), control)
    check_not_singular(setup, estimate.solution)
    _ = estimate.aic  # for its warnings
    if design.is_streamed and not response.family.has_fixed_dispersion:
        _ = estimate.pearson_sums  # the rows may be out of reach when a summary is asked for
    return GeneralizedModel(
        setup, estimate.solution, survey.observations, estimate, Named(_null_deviance(setup, estimate))
    )


def _check_some_rows(setup: Setup) -> None:
    """R's words depend on which step is the first to stumble."""
    design, family = setup.design, setup.settings["family"]
    if setup.blueprint.classes[0] in ("factor", "ordered"):
        check_some_rows(design, "variable 1 has no levels")
    first = "mu" if setup.settings["start"] is None else "eta"
    by_logit = f"Argument {first} must be a nonempty numeric vector"
    check_some_rows(design, by_logit if family.link == "logit" else NO_FIT)


def _with_family_as_code(setup: Setup) -> Setup:
    """A family that was given as a string of R, such as "poisson(sqrt)", shows as the R that it holds."""
    match setup.written.get("family"):
        case Constant(str(text)) if "(" in text:
            return replace(setup, written={**setup.written, "family": parse(text)})
    return setup


def _null_deviance(setup: Setup, estimate: Estimate) -> float:
    terms = setup.request.terms
    if not terms.intercept or not (terms.offsets or "offset" in setup.request.extras):
        return estimate.estimation.null_deviance(setup.design, centred=terms.intercept)
    null = estimate.refitted([0], start=Start(estimate.point, by_means=True))
    if not null.scored.converged:
        warn("fitting to calculate the null deviance did not converge -- increase 'maxit'?")
    return null.deviance


GeneralizedModel.fitter = glm
