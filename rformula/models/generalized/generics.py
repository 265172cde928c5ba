"""The generic functions that matter most to generalised models. They take linear ones too."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri

from rformula.base.checks import choose
from rformula.evaluation.functions import builtin
from rformula.models.confidence import chosen_parameters, interval_table, tail_probabilities
from rformula.models.dispatch import field_of, method_of, no_method
from rformula.models.fits import Fit
from rformula.models.generalized.families import Family, gaussian
from rformula.models.generalized.fit import GeneralizedModel
from rformula.models.linear.fit import LinearModel


@builtin
def family(object: Any) -> Family:
    """A fit's family, which for a linear model is the Gaussian.

    >>> from rformula import family, glm
    >>> from rformula.datasets import cars
    >>> family(glm("dist ~ speed", "poisson", cars))
    Family: poisson
    Link function: log
    """
    if not isinstance(object, Fit):
        raise no_method(object, "family")
    return object.family if isinstance(object, GeneralizedModel) else gaussian()


@builtin
def weights(object: Any, type: str = "prior") -> pd.Series | np.ndarray | None:
    """A fit's "prior" weights, or the "working" weights of its last iteration. An unweighted `lm` has None.

    >>> from rformula import glm, weights
    >>> from rformula.datasets import esoph
    >>> weights(glm("cbind(ncases, ncontrols) ~ agegp", "binomial", esoph)).head(3).tolist()
    [40.0, 10.0, 6.0]
    """
    kind = choose(type, ("prior", "working"), "type")
    if isinstance(object, GeneralizedModel):
        return object.series(lambda part: getattr(object.rows_of(part), f"{kind}_weights"))
    if not isinstance(object, LinearModel):
        raise no_method(object, "weights")
    # A linear model's have no names.
    return object.series(lambda part: part.weights).to_numpy() if object.is_weighted else None


@builtin("confint.default")
def confint_default(object: Any, parm: Any = None, level: float = 0.95) -> pd.DataFrame:
    """Wald intervals: each estimate with a normal quantile times its standard error on either side.

    >>> from rformula import confint_default, glm, rprint
    >>> from rformula.datasets import mtcars
    >>> rprint(confint_default(glm("am ~ wt", "binomial", mtcars)))
                    2.5 %    97.5 %
    (Intercept)  3.201508 20.879231
    wt          -6.839293 -1.208647
    """
    errors = np.sqrt(method_of(object, "vcov")().to_numpy().diagonal())
    estimates = field_of(object, "coefficients", "coef")
    limits = np.ravel(estimates, order="F")[:, None] + errors[:, None] * ndtri(tail_probabilities(level))
    names = estimates.index.tolist() if len(estimates) else []
    return interval_table(dict(zip(names, limits)), chosen_parameters(parm, names), level)
