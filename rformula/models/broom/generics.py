"""broom's three verbs. Each finds its method by R's classes of the result."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from rformula.base.checks import check_flags
from rformula.base.errors import RFormulaError, Unsupported
from rformula.base.keywords import refuse_unknown
from rformula.base.result import Result
from rformula.evaluation.functions import builtin
from rformula.models.broom import augmented, classical, fits, variance

Methods = Mapping[str, Callable[..., pd.DataFrame]]

_TIDY: Methods = {
    "lm": fits.tidy_fit,
    "mlm": fits.tidy_responses,
    "summary.lm": fits.tidy_summary,
    "coeftest": fits.tidy_coefficient_tests,
    "anova": variance.tidy_anova,
    "aov": variance.tidy_aov,
    "aovlist": variance.tidy_strata,
    "manova": variance.tidy_manova,
    "TukeyHSD": variance.tidy_tukey,
    "htest": classical.tidy_test,
    "pairwise.htest": classical.tidy_pairwise,
    "power.htest": classical.tidy_power,
    "durbinWatsonTest": classical.tidy_serial_test,
}
_GLANCE: Methods = {
    "lm": fits.glance_linear,
    "glm": fits.glance_generalized,
    "aov": fits.glance_aov,
    "summary.lm": fits.glance_summary,
    "coeftest": fits.glance_coefficient_tests,
    "anova": variance.glance_anova,
    "htest": classical.tidy_test,
    "durbinWatsonTest": classical.tidy_serial_test,
}
_AUGMENT: Methods = {
    "lm": augmented.augment_linear,
    "glm": augmented.augment_generalized,
    "htest": classical.augment_test,
}
_ONLY_IN_BROOM = {"tidy": {"table"}, "glance": {"mlm"}, "augment": {"mlm", "loess"}}
_FLAGS = ("conf_int", "exponentiate", "intercept", "se_fit")


def _applied(verb: str, methods: Methods, x: Any, arguments: Any, named: dict[str, Any]) -> pd.DataFrame:
    classes = x.r_class if isinstance(x, Result) else getattr(x, "classes", ()) or (type(x).__name__,)
    method = next((methods[name] for name in classes if name in methods), None)
    listed = "/".join(classes)
    if not isinstance(x, Result) or not _ONLY_IN_BROOM[verb].isdisjoint(classes):
        raise Unsupported(f"`{verb}()` is not supported for objects of class <{listed}>")
    if method is None:
        raise RFormulaError(f"No `{verb}()` method for objects of class <{listed}>.")
    refuse_unknown(method, named)
    check_flags(**{name: named.get(name) for name in _FLAGS})
    return method(x, *arguments, **named)


@builtin
def tidy(x: Any, *arguments: object, **named: object) -> pd.DataFrame:
    """A row for each coefficient, term, comparison or test of a result.

    Coefficients take `conf_int`, `conf_level` and `exponentiate`; `aov` takes `intercept`; `manova`, `test`.

    >>> from rformula import lm, rprint, tidy
    >>> from rformula.datasets import cars
    >>> rprint(tidy(lm("dist ~ speed", cars)))
             term   estimate std.error statistic      p.value
    1 (Intercept) -17.579095 6.7584402 -2.601058 1.231882e-02
    2       speed   3.932409 0.4155128  9.463990 1.489836e-12
    """
    return _applied("tidy", _TIDY, x, arguments, named)


@builtin
def glance(x: Any, **named: object) -> pd.DataFrame:
    """One row of figures that describe a fit or a test.

    >>> from rformula import glance, lm
    >>> from rformula.datasets import cars
    >>> print(round(glance(lm("dist ~ speed", cars))["r.squared"][0], 4))
    0.6511
    """
    return _applied("glance", _GLANCE, x, (), named)


@builtin
def augment(x: Any, *arguments: Any, **named: object) -> pd.DataFrame:
    """A fit's rows, or `data` or `newdata`, with fitted values, residuals and influence.

    It takes `se_fit`; for a linear model `interval` and `conf_level`; and for a generalised one
    `type_predict` and `type_residuals`. As in broom, row labels become the column `.rownames`.

    >>> from rformula import augment, lm
    >>> from rformula.datasets import cars
    >>> list(augment(lm("dist ~ speed", cars)))
    ['dist', 'speed', '.fitted', '.resid', '.hat', '.sigma', '.cooksd', '.std.resid']
    """
    return _applied("augment", _AUGMENT, x, arguments, named)
