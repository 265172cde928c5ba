"""`influence` and `lm.influence`: the lists from which R builds its other measures."""

from __future__ import annotations

from typing import Any

from rformula.base.checks import check_flags
from rformula.evaluation.functions import builtin
from rformula.models.diagnostics.deletion import Deletions, deletions
from rformula.models.fits import checked_fit
from rformula.models.generalized.fit import is_generalized
from rformula.values.lists import NamedList


def _listed(found: Deletions) -> NamedList:
    # R's list has a nameless gap where the coefficients would be.
    changes = (
        {"<NA>": None} if found.changes is None else {"coefficients": found.by_coefficient(found.changes)}
    )
    return NamedList({"hat": found.labelled(found.hat), **changes, "sigma": found.labelled(found.sigma)})


@builtin
def lm_influence(model: Any, do_coef: bool = True) -> NamedList:
    """Each row's leverage and weighted residual, and the coefficients' changes and `sigma` without it.

    Rows with a weight of zero are left out, here and in every measure that is built on these.

    >>> from rformula import lm, lm_influence, rprint
    >>> from rformula.datasets import cars
    >>> rprint(lm_influence(lm("dist ~ speed", cars)).sigma.head(3))
           1        2        3
    15.53088 15.43338 15.51624
    """
    check_flags(do_coef=do_coef)
    found = deletions(model, "lm.influence", with_changes=bool(do_coef))
    return NamedList({**_listed(found), "wt.res": found.like_residuals(found.residuals)})


@builtin
def influence(model: Any, do_coef: bool = True) -> NamedList:
    """As `lm_influence`, but a generalised model gets both its deviance and its Pearson residuals.

    >>> from rformula import influence, lm
    >>> from rformula.datasets import cars
    >>> list(influence(lm("dist ~ speed", cars)))
    ['hat', 'coefficients', 'sigma', 'wt.res']
    """
    if not is_generalized(checked_fit(model, "influence")):
        return lm_influence(model, do_coef)
    check_flags(do_coef=do_coef)
    found = deletions(model, "influence", with_changes=bool(do_coef))
    residuals = {
        "dev.res": found.like_residuals(found.residuals),
        "pear.res": found.like_residuals(found.pearson, is_pearson=True),
    }
    return NamedList({**_listed(found), **residuals})
