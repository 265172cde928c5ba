"""The power of a test, or whichever of its sample size, effect and level gives a power."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from sys import float_info
from typing import Any, NamedTuple

import numpy as np

from rformula.base.checks import check_flags, choose, single_number
from rformula.base.errors import RFormulaError, warn
from rformula.base.names import dotted_name
from rformula.base.numbers import Floats
from rformula.base.result import Result
from rformula.models.classical.arguments import numbers
from rformula.numerics.distributions import pf, pnorm, pt, qf, qnorm, qt
from rformula.numerics.zeros import find_zero, widened
from rformula.values.to_python import to_python
from rformula.values.vectors import Value, doubles

_TOLERANCE = float_info.epsilon**0.25
_SIDES = {"two.sided": 2, "one.sided": 1}
_DESIGNS = {
    "two.sample": ("Two-sample", "n is number in *each* group"),
    "one.sample": ("One-sample", None),
    "paired": ("Paired", "n is number of *pairs*, sd is std.dev. of *differences* within pairs"),
}
_LEVELS = 1e-10, 1 - 1e-10


@dataclass(frozen=True, repr=False, eq=False)
class PowerCalculation(Result):
    """Each quantity, given or solved for, is an attribute."""

    quantities: Mapping[str, Any]  # by R's names
    note: str | None
    method: str

    r_class = ("power.htest",)

    @property
    def r_fields(self) -> tuple[str, ...]:  # type: ignore[override]
        return (*self.quantities, "note", "method")

    def __getattr__(self, name: str) -> Any:
        try:
            return self.__dict__["quantities"][dotted_name(name)]
        except KeyError:
            raise AttributeError(f"this calculation has no field '{name}'") from None


def _read(**given: Value) -> dict[str, Any]:
    """The quantities as numbers, of which exactly one is None."""
    names = [dotted_name(name) for name in given]
    if sum(value is None for value in given.values()) != 1:
        listed = ", ".join(f"'{name}'" for name in names[:-2])
        raise RFormulaError(f"exactly one of {listed}, 'power', and 'sig.level' must be NULL")
    known: dict[str, Any] = dict.fromkeys(names)
    for name, value in zip(names, given.values()):
        if value is not None:
            known[name] = values = numbers(value, f"'{name}' must be numeric")
            if name in ("sig.level", "power") and not ((values >= 0) & (values <= 1)).all():
                raise RFormulaError(f"'{name}' must be numeric in [0, 1]")
    return known


class _Range(NamedTuple):
    """Where R starts to look for a quantity, which decides its last digits."""

    low: float
    high: float
    slope: int | None = None  # if the range may be widened: the sign of the power's slope, or 0 for either


def _solved(
    known: dict[str, Any],
    power_of: Callable[..., Floats],
    ranges: Mapping[str, Callable[[], _Range]],
    tol: float = _TOLERANCE,
) -> dict[str, Any]:
    """All the quantities. `power_of` takes the others in their order."""
    unknown = next(name for name, value in known.items() if value is None)
    *arguments, _ = known
    tol = single_number(tol, "invalid 'tol' value", 0)

    def power_given(quantities: Mapping[str, Any]) -> Floats:
        with np.errstate(all="ignore"):
            return power_of(*map(quantities.get, arguments))

    def shortfall(value: float) -> float:
        return float((power_given(known | {unknown: np.array([value])}) - known["power"])[0])

    if unknown == "power":
        found = power_given(_recycled(known))
    elif any(len(value) != 1 for value in known.values() if value is not None):
        raise RFormulaError(f"the other arguments must be single numbers to solve for '{unknown}'")
    else:
        low, high, slope = ranges[unknown]()
        limits = (low, high) if slope is None else widened(shortfall, low, high, slope)
        found = np.array([find_zero(shortfall, *limits, tol)])
    return {name: to_python(doubles(values)) for name, values in (known | {unknown: found}).items()}


def _recycled(known: Mapping[str, Floats | None]) -> dict[str, Floats]:
    given = {name: values for name, values in known.items() if values is not None}
    lengths = [len(values) for values in given.values()]
    return {name: np.resize(values, max(lengths) if all(lengths) else 0) for name, values in given.items()}


def _around(scale: Floats, slope: int | None = None) -> _Range:
    return _Range(1e-7 * float(scale[0]), 1e7 * float(scale[0]), slope)


def power_t_test(
    n: Value = None,
    delta: Value = None,
    sd: Value = 1,
    sig_level: Value = 0.05,
    power: Value = None,
    type: str = "two.sample",
    alternative: str = "two.sided",
    strict: bool = False,
    tol: float = _TOLERANCE,
) -> PowerCalculation:
    """Solve for whichever of the first five arguments is None, for a t test.

    `type` is "two.sample", "one.sample" or "paired". `strict` counts rejections in the wrong direction too.

    >>> from rformula import power_t_test
    >>> round(power_t_test(delta=0.5, power=0.8).n, 2)
    63.77
    """
    check_flags(strict=strict)
    known = _read(n=n, delta=delta, sd=sd, sig_level=sig_level, power=power)
    design = choose(type, tuple(_DESIGNS), "type")
    alternative = choose(alternative, tuple(_SIDES), "alternative")
    samples, sides = 2 if design == "two.sample" else 1, _SIDES[alternative]
    if sides == 2 and delta is not None:
        known["delta"] = np.abs(known["delta"])

    def power_of(n: Floats, delta: Floats, sd: Floats, level: Floats) -> Floats:
        df, shift = np.maximum(n - 1, 1e-7) * samples, np.sqrt(n / samples) * delta / sd
        critical = qt(level / sides, df, lower_tail=False)
        opposite = pt(-critical, df, shift) if strict and sides == 2 else 0
        return pt(critical, df, shift, lower_tail=False) + opposite

    ranges = {
        "n": lambda: _Range(2, 1e7, 1),
        "delta": lambda: _around(known["sd"], 1),
        "sd": lambda: _around(known["delta"], -1),
        "sig.level": lambda: _Range(*_LEVELS, 0),
    }
    quantities, (title, note) = _solved(known, power_of, ranges, tol), _DESIGNS[design]
    return PowerCalculation(
        quantities | {"alternative": alternative}, note, f"{title} t test power calculation"
    )


def power_prop_test(
    n: Value = None,
    p1: Value = None,
    p2: Value = None,
    sig_level: Value = 0.05,
    power: Value = None,
    alternative: str = "two.sided",
    strict: bool = False,
    tol: float = _TOLERANCE,
) -> PowerCalculation:
    """Solve for whichever of the first five arguments is None, for a comparison of two proportions.

    >>> from rformula import power_prop_test
    >>> round(power_prop_test(n=100, p1=0.2, p2=0.4).power, 3)
    0.876
    """
    check_flags(strict=strict)
    known = _read(n=n, p1=p1, p2=p2, sig_level=sig_level, power=power)
    alternative = choose(alternative, tuple(_SIDES), "alternative")
    sides = _SIDES[alternative]

    def power_of(n: Floats, p1: Floats, p2: Floats, level: Floats) -> Floats:
        critical = qnorm(level / sides, lower_tail=False) * np.sqrt((p1 + p2) * (1 - (p1 + p2) / 2))
        shift, spread = np.sqrt(n) * np.abs(p1 - p2), np.sqrt(p1 * (1 - p1) + p2 * (1 - p2))
        if np.isnan(critical + spread).any():
            warn("NaNs produced")
        opposite = pnorm((-shift - critical) / spread) if strict and sides == 2 else 0
        return pnorm((shift - critical) / spread) + opposite

    ranges = {
        "n": lambda: _Range(1, 1e7, 1),
        "p1": lambda: _Range(0, float(known["p2"][0]), 0),
        "p2": lambda: _Range(float(known["p1"][0]), 1, 0),
        "sig.level": lambda: _Range(*_LEVELS, 1),
    }
    quantities = _solved(known, power_of, ranges, tol)
    if p1 is None and quantities["p1"] < 0:
        warn("No p1 in [0, p2] can be found to achieve the desired power")
    if p2 is None and quantities["p2"] > 1:
        warn("No p2 in [p1, 1] can be found to achieve the desired power")
    if sig_level is None and not 0 <= quantities["sig.level"] <= 1:
        warn("No significance level [0, 1] can be found to achieve the desired power")
    method = "Two-sample comparison of proportions power calculation"
    return PowerCalculation(quantities | {"alternative": alternative}, _DESIGNS["two.sample"][1], method)


def power_anova_test(
    groups: Value = None,
    n: Value = None,
    between_var: Value = None,
    within_var: Value = None,
    sig_level: Value = 0.05,
    power: Value = None,
) -> PowerCalculation:
    """Solve for whichever argument is None, for a balanced one-way analysis of variance.

    >>> from rformula import power_anova_test
    >>> round(power_anova_test(groups=3, between_var=1, within_var=4, power=0.8).n, 1)
    20.3
    """
    known = _read(
        groups=groups, n=n, between_var=between_var, within_var=within_var, sig_level=sig_level, power=power
    )
    for name, counted in (("groups", "groups"), ("n", "observations in each group")):
        if known[name] is not None and (known[name] < 2).any():
            raise RFormulaError(f"number of {counted} must be at least 2")

    def power_of(groups: Floats, n: Floats, between: Floats, within: Floats, level: Floats) -> Floats:
        df = groups - 1, (n - 1) * groups
        return pf(qf(level, *df, lower_tail=False), *df, df[0] * n * between / within, lower_tail=False)

    ranges = {
        "groups": lambda: _Range(2, 100),
        "n": lambda: _Range(2, 1e5),
        "between.var": lambda: _around(known["within.var"]),
        "within.var": lambda: _around(known["between.var"]),
        "sig.level": lambda: _Range(*_LEVELS),
    }
    method = "Balanced one-way analysis of variance power calculation"
    return PowerCalculation(_solved(known, power_of, ranges), "n is number in each group", method)
