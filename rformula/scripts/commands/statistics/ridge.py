"""MASS's `lm.ridge`."""

from __future__ import annotations

import numpy as np

from rformula.base.notation import format_numbers
from rformula.base.numbers import NA
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Promises
from rformula.evaluation.matching import Supplied
from rformula.numerics.ridge import ridge
from rformula.scripts.commands.statistics.arguments import ordinary_fit
from rformula.scripts.records import field, record
from rformula.scripts.registry import command, method
from rformula.values.vectors import Vector, doubles, integers, logicals, matrix


@command
def lm_ridge(
    scope: Environment, formula: Supplied, dots: Promises, *, lambda_: Vector | None = None
) -> Vector:
    fit, design, response = ordinary_fit(scope, formula, dots)
    penalties, intercept = doubles(0) if lambda_ is None else lambda_, fit.terms.intercept
    x, names = design.array[:, intercept:], fit.column_names[intercept:]
    means, mean = x.mean(axis=0), response.data.mean()
    x, y = x - intercept * means, response.data - intercept * mean
    scales = np.sqrt((x**2).mean(axis=0))
    found, labels = ridge(x / scales, y, penalties.data, intercept), format_numbers(penalties.data)
    return record(
        "ridgelm",
        coef=matrix(found.estimates, names, labels) if len(labels) > 1 else doubles(found.estimates, names),
        scales=doubles(scales, names),
        Inter=integers(intercept),
        **{"lambda": penalties},
        ym=doubles(mean) if intercept else logicals(NA),
        xm=doubles(means, names) if intercept else logicals(NA),
        GCV=doubles(found.gcv, labels),
        kHKB=found.hoerl_kennard_baldwin,
        kLW=found.lawless_wang,
    )


@method("coef", "ridgelm")
@method("coefficients", "ridgelm")
def coef_ridge(object: Vector) -> Vector:
    """On the variables' own scales, with a row for each penalty."""
    scales, labels = field(object, "scales"), field(object, "GCV").names
    rows, names = field(object, "coef").data.reshape(len(labels), -1) / scales.data, scales.names
    if field(object, "Inter").data[0]:
        rows = np.column_stack([field(object, "ym").data - rows @ field(object, "xm").data, rows])
        names = ["", *names]
    return matrix(rows, labels, names) if len(labels) > 1 else doubles(rows, names)
