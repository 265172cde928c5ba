"""`lm`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from rformula.base.checks import check_flags, one_number
from rformula.base.errors import RFormulaError, invalid_argument, warn
from rformula.design.designs import Rows
from rformula.design.frames import frame_for_call
from rformula.evaluation.call_site import CallSite, sees_caller
from rformula.evaluation.functions import RCode
from rformula.models.fits import Setup, fit_call
from rformula.models.linear.fit import LinearModel
from rformula.models.linear.multivariate import MultivariateModel
from rformula.models.linear.reduction import solve_rows
from rformula.models.linear.summary import warn_not_meaningful
from rformula.numerics.least_squares import RANK_TOLERANCE, Solution


@sees_caller
def lm(
    site: CallSite,
    formula: Any,
    data: Any = None,
    subset: RCode = None,
    weights: RCode = None,
    na_action: Any = None,
    method: str = "qr",
    model: bool = True,
    x: bool = False,
    y: bool = False,
    qr: bool = True,
    singular_ok: bool = True,
    contrasts: Any = None,
    offset: RCode = None,
    *,
    tol: float = RANK_TOLERANCE,
    env: Mapping[str, Any] | None = None,
) -> Any:
    """Fit a linear model by least squares.

    `subset`, `weights` and `offset` are strings of R, evaluated like the formula's variables, or arrays.
    Names are found in `data`, then among the caller's variables, or in `env` if it is given.
    `contrasts` maps a factor's name to a scheme such as "contr.sum", a function or a matrix.
    The fit's `x` and `y` are made when they are asked for, and its summary works whatever `qr` is.

    >>> from rformula import lm
    >>> from rformula.datasets import mtcars
    >>> lm("mpg ~ wt + factor(am)", data=mtcars, subset="cyl > 4")
    Call:
    lm(formula = mpg ~ wt + factor(am), data = mtcars, subset = cyl > 4)
    Coefficients:
    (Intercept)           wt  factor(am)1
        29.2988      -3.3705      -0.6839
    """
    check_flags(model=model, x=x, y=y, qr=qr, singular_ok=singular_ok)
    if not isinstance(method, str):
        raise invalid_argument("method", '"qr" or "model.frame"')
    settings = {"model": model, "singular_ok": singular_ok, "contrasts": contrasts, "tol": tol}
    shared = {"subset": subset, "weights": weights, "na_action": na_action, "offset": offset, "env": env}
    if method == "model.frame":
        return frame_for_call(site, formula, data, **shared).to_pandas(drop_unused_levels=True)
    if method != "qr":
        warn(f"method = '{method}' is not supported. Using 'qr'")
    return fit_call(fit_linear, site, formula, data, settings, **shared)


def fit_linear(setup: Setup) -> LinearModel:
    design = setup.design
    if setup.blueprint.classes[0] in ("factor", "ordered"):
        _check_factor_response(setup)
    elif setup.blueprint.classes[0] == "character":
        check_some_rows(design, "variable 1 has no levels")
    if design.layout.parts:  # a model with no terms needs no rows
        check_some_rows(design)
    solved = solve_rows(design, one_number(setup.settings["tol"], "tol"))
    if solved.observations:
        check_not_singular(setup, solved.solution)
    model = LinearModel if solved.solution.effects.shape[1] == 1 else MultivariateModel
    fit = model(setup, *solved)
    if design.is_streamed:
        fit.measure()
    return fit


def _check_factor_response(setup: Setup) -> None:
    warn('using type = "numeric" with a factor response will be ignored')
    check_some_rows(setup.design, "variable 1 has no levels")
    if not setup.design.layout.width:
        warn_not_meaningful("*", setup)
    elif setup.request.terms.offsets or setup.request.extras:
        raise RFormulaError("NA/NaN/Inf in 'y'", hint="A factor response takes no weights or offset.")
    else:
        warn_not_meaningful("-", setup)


def check_some_rows(design: Rows, message: str = "0 (non-NA) cases") -> None:
    if design.size == 0:
        cause = (
            "Every row has a missing value." if design.omitted_count else "The data or subset has no rows."
        )
        raise RFormulaError(message, hint=cause)


def check_not_singular(setup: Setup, solution: Solution) -> None:
    layout = setup.design.layout
    if not setup.settings["singular_ok"] and solution.rank < layout.width:
        aliased = [name for i, name in enumerate(layout.column_names) if i not in solution.kept]
        raise RFormulaError("singular fit encountered", hint=f"Aliased: {', '.join(aliased)}.")


LinearModel.fitter = lm
