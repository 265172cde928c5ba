"""broom's three verbs. Each finds its method by R's classes of the result."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from rformula.base.errors import RFormulaError
from rformula.base.keywords import refuse_unknown
from rformula.base.result import Result
from rformula.evaluation.functions import builtin
from rformula.models.broom import augmented, classical, fits, variance
from rformula.values.to_python import with_r_attributes

Methods = Mapping[str, Callable[..., pd.DataFrame]]

_TIBBLE = ("tbl_df", "tbl", "data.frame")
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
}
_GLANCE: Methods = {
    "lm": fits.glance_linear,
    "glm": fits.glance_generalized,
    "aov": fits.glance_aov,
    "summary.lm": fits.glance_summary,
    "coeftest": fits.glance_coefficient_tests,
    "anova": variance.glance_anova,
    "htest": classical.tidy_test,
}
_AUGMENT: Methods = {
    "lm": augmented.augment_linear,
    "glm": augmented.augment_generalized,
    "htest": classical.augment_test,
}


def _applied(verb: str, methods: Methods, x: Any, arguments: Any, named: dict[str, Any]) -> pd.DataFrame:
    classes = x.r_class if isinstance(x, Result) else (type(x).__name__,)
    method = next((methods[name] for name in classes if name in methods), None)
    if method is None or ("mlm" in classes and verb != "tidy"):
        raise RFormulaError(f"No `{verb}()` method for objects of class <{'/'.join(classes)}>.")
    refuse_unknown(method, named)
    return with_r_attributes(method(x, *arguments, **named), {"class": _TIBBLE})


@builtin
def tidy(x: Any, *arguments: object, **named: object) -> pd.DataFrame:
    """A row for each coefficient, term, comparison or test of a result.

    Coefficients take `conf_int`, `conf_level` and `exponentiate`; `aov` takes `intercept`; `manova`, `test`.
    Like those of `glance` and `augment`, the result is a DataFrame that `rprint` shows as a tibble.

    >>> from rformula import lm, rprint, tidy
    >>> from rformula.datasets import cars
    >>> rprint(tidy(lm("dist ~ speed", cars)))
    # A tibble: 2 × 5
      term        estimate std.error statistic  p.value
      <chr>          <dbl>     <dbl>     <dbl>    <dbl>
    1 (Intercept)   -17.6      6.76      -2.60 1.23e- 2
    2 speed           3.93     0.416      9.46 1.49e-12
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
