"""Describing one sample: its spread, its density and its distribution function."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from rformula.base.errors import RFormulaError, choose
from rformula.base.limits import checked_size
from rformula.base.numbers import NA, Floats
from rformula.base.options import current_options
from rformula.design.formulas import Language
from rformula.evaluation.builtins.quantiles import quantiles
from rformula.evaluation.builtins.summaries import variance
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Function, Promises
from rformula.evaluation.matching import Supplied, match_arguments
from rformula.models.classical.covariance import cov
from rformula.numerics.bandwidths import cross_validated, sheather_jones
from rformula.numerics.densities import KERNELS, kernel_density
from rformula.numerics.random import runif
from rformula.printing.values import value_lines
from rformula.scripts.commands.data.records import draw, field, printer, record, show, written
from rformula.scripts.commands.language.mapping import called, calling, r_function
from rformula.scripts.registry import command, method
from rformula.syntax.deparser import deparse
from rformula.syntax.tree import Argument, Call, Symbol
from rformula.values.coercion import as_numbers
from rformula.values.from_python import as_vector
from rformula.values.vectors import Frame, Value, Vector, doubles, integers

_DENSITY_FORMALS = ["x", "bw", "adjust", "kernel", "weights", "n", "from", "to", "cut", "na.rm"]


def numbers_in(x: Vector, message: str = "'x' must be numeric") -> Floats:
    if not x.holds_numbers:
        raise RFormulaError(message)
    return x.data


@command
def var(x: Vector, y: Vector | None = None, na_rm: bool = False, use: str | None = None) -> Value:
    is_table = isinstance(x, Frame) or len(x.dim or ()) == 2
    if y is None and use is None and not is_table:
        return doubles(variance(x, na_rm))
    return cov(
        x, x if y is None and not is_table else y, use or ("na.or.complete" if na_rm else "everything")
    )


@command
def fivenum(x: Vector, na_rm: bool = True) -> Vector:
    values = numbers_in(x)
    ranking = np.argsort(values, kind="stable")[: np.count_nonzero(~np.isnan(values))]
    count = len(ranking)
    if not count or (count < len(x) and not na_rm):
        return Vector("logical", np.full(5, NA))
    hinge = (count + 3) // 2 / 2
    depths = np.array([1, hinge, (count + 1) / 2, count + 1 - hinge, count]) - 1
    below, above = (x.take(ranking[rounded(depths).astype(np.intp)]) for rounded in (np.floor, np.ceil))
    return doubles((below.data + above.data) / 2, below.names)


@command
def jitter(x: Vector, factor: float = 1, amount: float | None = None) -> Vector:
    values = numbers_in(x)
    finite = values[np.isfinite(values)]
    if not len(finite):
        return x
    extent = np.ptp(finite) or abs(finite[0]) or 1
    if amount is None:
        distinct = np.unique(np.round(finite, 3 - int(np.floor(np.log10(extent)))))
        gap = np.diff(distinct).min() if len(distinct) > 1 else (distinct[0] or extent) / 10
        amount = factor / 5 * abs(gap)
    amount = amount or factor * (extent / 50)
    return Vector("double", values + runif(len(values), -amount, amount), x.attributes)


def _spreads(x: Vector) -> tuple[float, float]:
    """The standard deviation, and what the quartiles make of it."""
    if len(x) < 2:
        raise RFormulaError("need at least 2 data points")
    return np.sqrt(variance(x)), np.diff(quantiles(x.data, [0.25, 0.75]))[0] / 1.34


@command
def bw_nrd0(x: Vector) -> float:
    spreads = _spreads(x)
    return 0.9 * (min(spreads) or spreads[0] or abs(x.data[0]) or 1) * len(x) ** -0.2


@command
def bw_nrd(x: Vector) -> float:
    return 1.06 * min(_spreads(x)) * len(x) ** -0.2


def _sample(x: Vector) -> Floats:
    if len(x) < 2 or not np.isfinite(numbers_in(x, "invalid 'x'")).all():
        raise RFormulaError(
            "need at least 2 data points" if len(x) < 2 else "non-finite x in bandwidth calculation"
        )
    return x.data


@command
def bw_ucv(x: Vector) -> float:
    return cross_validated(_sample(x), biased=False)


@command
def bw_bcv(x: Vector) -> float:
    return cross_validated(_sample(x), biased=True)


@command
def bw_SJ(x: Vector, *, method: str = "ste") -> float:
    return sheather_jones(_sample(x), choose(method, ("ste", "dpi"), "method") == "dpi")


_BANDWIDTH_RULES: dict[str, Callable[[Vector], float]] = {
    "nrd0": bw_nrd0,
    "nrd": bw_nrd,
    "ucv": bw_ucv,
    "bcv": bw_bcv,
    "sj": bw_SJ,
    "sj-ste": bw_SJ,
    "sj-dpi": partial(bw_SJ, method="dpi"),
}


def _bandwidth(bw: Vector | None, x: Floats) -> float:
    if bw is not None and bw.kind != "character":
        return as_numbers(bw)[0]
    if len(x) < 2:
        raise RFormulaError("need at least 2 points to select a bandwidth automatically")
    if (rule := _BANDWIDTH_RULES.get("nrd0" if bw is None else bw.data[0].lower())) is None:
        raise RFormulaError("unknown bandwidth rule")
    return rule(doubles(x))


def matched_call(call: Call | None, name: str, formals: Sequence[str]) -> Call:
    """As `match.call` has it, with every argument named and in order."""
    given = [Supplied(label, node, None, None) for label, node in (call.arguments if call else ())]
    matched, extra = match_arguments(formals, given)
    arguments: list[Argument] = []
    for formal in formals:
        if formal == "...":
            arguments += [Argument(item.name, item.node) for item in extra]
        elif formal in matched:
            arguments.append(Argument(formal, matched[formal].node))
    return Call(Symbol(name), tuple(arguments))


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
    if weights is not None and len(weights) != len(values):
        raise RFormulaError("'x' and 'weights' have unequal length")
    masses = np.ones(len(values)) / len(values) if weights is None else weights.data
    masses = masses[finite] * masses.sum() / masses[present].sum()
    values = values[finite]
    if not (width := adjust * _bandwidth(bw, values)) > 0:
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
        call=Language(matched_call(call, "density.default", _DENSITY_FORMALS)),
        data_name=written(x),
        has_na=False,
    )


@printer("density")
def print_density(scope: Environment, x: Vector, digits: int | None = None) -> None:
    count, width = int(field(x, "n").data[0]), field(x, "bw").data[0]
    show("", "Call:", f"\t{''.join(value_lines(field(x, 'call')))}", "")
    show(f"Data: {field(x, 'data.name').data[0]} ({count} obs.);\tBandwidth 'bw' = {width:.4g}", "")
    points = Frame(["x", "y"], [field(x, "x"), field(x, "y")])
    called("print", scope, called("summary", scope, points))


@method("plot", "density")
def plot_density(scope: Environment, x: Vector, dots: Promises) -> None:
    caption = f"N = {field(x, 'n').data[0]:.0f}   Bandwidth = {field(x, 'bw').data[0]:.4g}"
    title = "".join(value_lines(field(x, "call"))).replace("density.default", "density")
    draw(
        scope, "plot", field(x, "x"), field(x, "y"), dots, type="l", xlab=caption, ylab="Density", main=title
    )


class OfNumbers(Function):
    """A function of one numeric vector, `v`, that another function has made."""

    def at(self, v: Floats) -> Floats:
        raise NotImplementedError

    def apply(self, supplied: Sequence[Supplied], scope: Environment, call: Call | None = None) -> Value:
        matched, _ = match_arguments(["v"], supplied)
        if "v" not in matched:
            raise RFormulaError('argument "v" is missing, with no default')
        return doubles(self.at(as_numbers(as_vector(matched["v"].value, "v"))))


@dataclass(frozen=True, eq=False)
class Ecdf(OfNumbers):
    values: Floats  # in order
    written: str

    classes = ("ecdf", "stepfun", "function")

    def at(self, v: Floats) -> Floats:
        return np.where(np.isnan(v), v, self.values.searchsorted(v, "right") / len(self.values))


@command
def ecdf(call: Call, x: Vector) -> Ecdf:
    values = np.sort(as_numbers(x)[~x.missing()])
    if not len(values):
        raise RFormulaError("'x' must have 1 or more non-missing values")
    return Ecdf(values, deparse(call) if call else "ecdf(x)")


@command
def knots(Fn: Value) -> Vector:
    if not isinstance(Fn, Ecdf):
        raise RFormulaError("no applicable method for 'knots'")
    return doubles(np.unique(Fn.values))


@method("quantile", "ecdf")
def quantile_ecdf(scope: Environment, x: Value, dots: Promises) -> Value:
    return calling(r_function("quantile"), dots, scope)(doubles(x.values))


@method("summary", "ecdf")
def summary_ecdf(x: Value) -> Vector:
    return record("summary.ecdf", knots=knots(x))


@printer("summary.ecdf")
def print_summary_ecdf(scope: Environment, x: Vector) -> None:
    show(f"Empirical CDF:\t  {len(field(x, 'knots'))} unique values with summary")
    called("print", scope, called("summary", scope, field(x, "knots")))


@method("plot", "ecdf")
def plot_ecdf(scope: Environment, x: Value, dots: Promises) -> None:
    at = knots(x)
    draw(scope, "plot", at, x(scope, at), dots, type="s", xlab="x", ylab="Fn(x)", main=x.written, ylim=[0, 1])


@printer("ecdf")
def print_ecdf(x: Value, digits: int | None = None) -> None:
    digits = digits or current_options().digits - 2
    cells = [f"{knot:{digits + 1}.{digits}g}" for knot in knots(x).data]
    shown = cells if len(cells) <= 5 else [*cells[:3], " ...", *cells[-2:]]
    show("Empirical CDF ", f"Call: {x.written}", f" x[1:{len(cells)}] = {', '.join(shown)}")
