"""Rao's score statistic: how much of a fit's working residuals the columns of a larger model explain."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rformula.design.designs import Design, Rows
from rformula.models.generalized.estimates import Estimate
from rformula.models.generalized.estimation import Estimation, Start
from rformula.models.generalized.families import gaussian
from rformula.models.generalized.passes import run_scoring
from rformula.models.generalized.responses import Observed, Response
from rformula.numerics.scoring import Control


@dataclass(frozen=True)
class _WorkingResiduals(Response):
    """As the response of a Gaussian fit, whose prior weights are the working weights."""

    estimate: Estimate
    whole: Observed | None  # those of all the rows, unless they are streamed

    def read(self, part: Design) -> Observed:
        return self.whole or _residuals(self.estimate, part)


def _residuals(estimate: Estimate, part: Design) -> Observed:
    rows = estimate.rows_of(part)
    return Observed(rows.working_residuals, rows.working_weights, None)


def score_statistic(
    smaller: Estimate,
    design: Rows,
    columns: Sequence[int] | None = None,
    *,
    centred: bool,
    with_offset: bool = False,
) -> float:
    """Before division by the dispersion. The larger model has the `columns`, or all, of `design`.

    It is the fall in the residuals' sum of squares, taken about their mean if `centred`.
    """
    whole = None
    if design is not smaller.design or not design.is_streamed:
        design, whole = design.in_memory(), _residuals(smaller, smaller.design.in_memory())
    response = _WorkingResiduals(gaussian(), None, smaller, whole)
    chosen = np.arange(design.layout.width) if columns is None else np.array(columns, np.intp)
    estimation = Estimation(response, response.survey(design), chosen, uses_offset=with_offset)
    left = run_scoring(estimation, design, Start(), Control()).standing.deviance
    return estimation.null_deviance(design, centred) - left
