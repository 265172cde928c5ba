"""Kernel density estimates, and the rules of thumb for their bandwidth."""

from __future__ import annotations

from math import isclose
from sys import float_info

import numpy as np

from rformula.base.checks import choose
from rformula.base.errors import RFormulaError, Unsupported, warn
from rformula.base.limits import checked_size
from rformula.base.numbers import Floats
from rformula.design.formulas import Language
from rformula.evaluation.builtins.quantiles import quantiles
from rformula.evaluation.builtins.summaries import variance
from rformula.evaluation.matching import Supplied
from rformula.numerics.densities import KERNELS, kernel_density
from rformula.scripts.commands.language.calls import matched_call
from rformula.scripts.commands.statistics.arguments import numbers_in
from rformula.scripts.records import argument_text, record
from rformula.scripts.registry import command
from rformula.syntax.tree import Call
from rformula.values.coercion import as_numbers
from rformula.values.from_python import as_vector
from rformula.values.vectors import Vector, doubles, integers

_FORMALS = ["x", "bw", "adjust", "kernel", "weights", "n", "from", "to", "cut", "na.rm"]
_OTHER_RULES = ("ucv", "bcv", "sj", "sj-ste", "sj-dpi")


def _spreads(x: Vector) -> tuple[float, float]:
    """The standard deviation, and what the quartiles make of it."""
    if len(x) < 2:
        raise RFormulaError("need at least 2 data points")
    if x.missing().any():
        raise RFormulaError("missing values and NaN's not allowed if 'na.rm' is FALSE")
    return np.sqrt(variance(x)), np.diff(quantiles(x.data, [0.25, 0.75]))[0] / 1.34


@command
def bw_nrd0(x: Vector) -> float:
    spreads = _spreads(x)
    return 0.9 * (min(spreads) or spreads[0] or abs(x.data[0]) or 1) * len(x) ** -0.2


@command
def bw_nrd(x: Vector) -> float:
    return 1.06 * min(_spreads(x)) * len(x) ** -0.2


def _bandwidth(bw: Vector | None, x: Floats, is_weighted: bool) -> float:
    if bw is not None and bw.kind != "character":
        return as_numbers(bw)[0]
    if len(x) < 2:
        raise RFormulaError("need at least 2 points to select a bandwidth automatically")
    rule = "nrd0" if bw is None else bw.data[0].lower()
    if rule in _OTHER_RULES:
        raise Unsupported(f"the bandwidth rule '{rule}' is not supported", hint='Give a number, or "nrd".')
    if rule not in ("nrd0", "nrd"):
        raise RFormulaError("unknown bandwidth rule")
    if is_weighted:
        warn("Selecting bandwidth *not* using 'weights'")
    return (bw_nrd0 if rule == "nrd0" else bw_nrd)(doubles(x))


def _masses(values: Floats, weights: Vector | None) -> Floats:
    """Of the finite values. The others share out what the missing ones had."""
    masses = np.full(len(values), 1 / len(values)) if weights is None else numbers_in(weights)
    if len(masses) != len(values):
        raise RFormulaError("'x' and 'weights' have unequal length")
    if not np.isfinite(masses).all():
        raise RFormulaError("'weights' must all be finite")
    if (masses < 0).any():
        raise RFormulaError("'weights' must not be negative")
    present = masses[~np.isnan(values)].sum()
    if isclose(masses.sum(), 1, rel_tol=float_info.epsilon**0.5):
        masses = masses / present
    else:
        warn("sum(weights) != 1  -- will not get true density")
    return masses[np.isfinite(values)]


@command("density", "density.default")
def density(
    call: Call,
    x: Supplied,
    bw: Vector | None = None,
    adjust: float = 1,
    kernel: str = "gaussian",
    weights: Vector | None = None,
    n: int = 512,
    from_: float | None = None,
    to: float | None = None,
    cut: float = 3,
    na_rm: bool = False,
) -> Vector:
    values = numbers_in(as_vector(x.value, "x"), "argument 'x' must be numeric")
    present, finite = ~np.isnan(values), np.isfinite(values)
    if not na_rm and not present.all():
        raise RFormulaError("'x' contains missing values")
    if not finite.any():
        raise RFormulaError("non-finite 'from'", hint="'x' has no finite value.")
    values, masses = values[finite], _masses(values, weights)
    if not (width := adjust * _bandwidth(bw, values, is_weighted=bool(np.ptp(masses)))) > 0:
        raise RFormulaError("'bw' is not positive.")
    checked_size(n)
    at = np.linspace(
        values.min() - cut * width if from_ is None else from_,
        values.max() + cut * width if to is None else to,
        n,
    )
    return record(
        "density",
        x=doubles(at),
        y=doubles(kernel_density(values, masses, at, width, choose(kernel, list(KERNELS), "kernel"))),
        bw=doubles(width),
        n=integers(present.sum()),
        old_coords=False,
        call=Language(matched_call(call, "density.default", _FORMALS)),
        data_name=argument_text(x),
        has_na=False,
    )
