"""The result of a classical test."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from math import inf
from typing import Any, ClassVar, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import chdtrc

from rformula.base.names import dotted_name
from rformula.base.result import Result
from rformula.values.scalars import Named
from rformula.values.to_python import as_index, named_series

# One named number, or several.
Quantity: TypeAlias = Named | pd.Series

ALTERNATIVES = ("two.sided", "less", "greater")


class Count(Named):
    """A number that is an integer in R, and so never prints with an exponent."""

    kind = "integer"


class ConfidenceInterval(tuple[float, ...]):
    """The lower and the upper limit, with their `conf_level`."""

    conf_level: float

    def __new__(cls, lower: float, upper: float, conf_level: float) -> ConfidenceInterval:
        interval = super().__new__(cls, (Named(lower), Named(upper)))
        interval.conf_level = conf_level
        return interval

    def __getnewargs__(self) -> tuple[float, ...]:
        return (*self, self.conf_level)

    @property
    def r_attributes(self) -> dict[str, Any]:
        return {"conf.level": self.conf_level}


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class HTest(Result):
    """What a classical test returns. A field that the test does not have is None.

    The fields that only some tests have, such as `stderr` or `observed`, are attributes too.

    >>> from rformula import cor_test
    >>> test = cor_test([1, 2, 3, 4], [2, 1, 3, 5])
    >>> test.estimate.name, round(test.estimate, 4), round(test.conf_int[0], 4)
    ('cor', 0.8315, -0.6451)
    """

    r_class: ClassVar[tuple[str, ...]] = ("htest",)

    statistic: Quantity | None = None
    parameter: Quantity | None = None
    p_value: float | None = None
    estimate: Quantity | None = None
    null_value: Quantity | None = None
    alternative: str | None = None
    method: str
    data_name: str
    conf_int: ConfidenceInterval | None = None
    extras: Mapping[str, Any] = field(default_factory=dict)

    @property
    def r_fields(self) -> tuple[str, ...]:  # type: ignore[override]
        common = (each.name for each in fields(self) if each.name != "extras")
        return tuple(dotted_name(name) for name in (*common, *self.extras))

    def __getattr__(self, name: str) -> Any:
        extras = self.__dict__.get("extras", {})  # absent while a pickle is being loaded
        if name not in extras:
            raise AttributeError(f"this test has no field '{name}'")
        return extras[name]


def p_value_for(alternative: str, less: float, greater: float) -> float:
    """The p-value from the two one-sided ones: a two-sided test doubles the smaller."""
    if alternative == "two.sided":
        return min(2 * min(less, greater), 1.0)
    return less if alternative == "less" else greater


def tail_area(alternative: str, level: float) -> float:
    """The probability that a confidence interval leaves beyond each of its finite limits."""
    return (1 - level) / 2 if alternative == "two.sided" else 1 - level


def interval_for(
    alternative: str, lower: float, upper: float, level: float, least: float = -inf, most: float = inf
) -> ConfidenceInterval:
    """A one-sided interval runs to the `least` or the `most` that the parameter can be."""
    return ConfidenceInterval(
        least if alternative == "less" else lower, most if alternative == "greater" else upper, level
    )


def named_numbers(values: ArrayLike, names: Sequence[str]) -> pd.Series:
    return named_series(np.asarray(values, float), names)


def named_counts(values: ArrayLike, names: Sequence[str]) -> pd.Series:
    return pd.Series(np.asarray(values, np.int64), as_index(names), copy=False)


def chi_squared_test(statistic: Named, df: float, method: str, data_name: str, **others: Any) -> HTest:
    return HTest(
        statistic=statistic,
        parameter=df if isinstance(df, Count) else Named(df, "df"),
        p_value=Named(1 if statistic <= 0 else chdtrc(df, statistic)),
        method=method,
        data_name=data_name,
        **others,
    )
