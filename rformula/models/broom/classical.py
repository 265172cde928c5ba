"""The rows that broom makes of the classical tests."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError
from rformula.models.addons.serial_bootstrap import SerialTest
from rformula.models.broom.tibbles import lacking_column, one_row, tibble
from rformula.models.classical.htest import Count, HTest
from rformula.models.classical.pairwise import PairwiseTest
from rformula.models.classical.power import PowerCalculation
from rformula.syntax.names import make_name
from rformula.values.from_python import as_vector
from rformula.values.vectors import Vector

_POWER_COLUMNS = ("n", "delta", "sd", "sig.level", "power", "p1", "p2")


def tidy_test(x: HTest) -> pd.DataFrame:
    several = dict(x.parameter) if isinstance(x.parameter, pd.Series) and len(x.parameter) > 1 else {}
    figures = _estimates(x)
    figures |= {name.replace(" ", ".").replace("denom", "den"): value for name, value in several.items()}
    single = {"statistic": x.statistic, "p.value": x.p_value, "parameter": None if several else x.parameter}
    figures |= {name: np.ravel(value)[0] for name, value in single.items() if value is not None}
    if "parameter" in figures and "simulated" in x.method:
        figures["parameter"] = None  # R's logical NA
    elif isinstance(x.parameter, Count):
        figures["parameter"] = int(x.parameter)
    figures |= dict(zip(("conf.low", "conf.high"), x.conf_int or ()))
    figures["method"] = x.method.strip()
    return one_row(figures | ({"alternative": x.alternative} if x.alternative else {}))


def _estimates(x: HTest) -> dict[str, Any]:
    values = [] if x.estimate is None else np.ravel(x.estimate).tolist()
    if len(values) < 2:
        return dict(zip(["estimate"], values))
    difference = {"estimate": values[0] - values[1]} if x.method.endswith("Two Sample t-test") else {}
    return difference | {f"estimate{number}": value for number, value in enumerate(values, start=1)}


def tidy_pairwise(x: PairwiseTest) -> pd.DataFrame:
    table = x.to_frame()
    if table.empty:
        raise lacking_column("select", "group1", "There is only one group.")
    p_values = table.to_numpy()
    rows, columns = np.nonzero(~np.isnan(p_values))
    return tibble(
        {"group1": table.index[rows], "group2": table.columns[columns], "p.value": p_values[rows, columns]}
    )


def tidy_power(x: PowerCalculation) -> pd.DataFrame:
    return _recycled({name: x.quantities.get(name) for name in _POWER_COLUMNS})


def tidy_serial_test(x: SerialTest) -> pd.DataFrame:
    figures = {"statistic": x.dw, "p.value": x.p, "autocorrelation": x.r}
    return _recycled({**figures, "method": "Durbin-Watson Test", "alternative": x.alternative})


def _recycled(columns: dict[str, Any]) -> pd.DataFrame:
    """The columns that are not None, at the length of the longest."""
    given = {name: own for name, own in columns.items() if own is not None}
    size = max(map(np.size, given.values()))
    return tibble({name: np.resize(own, size) for name, own in given.items()})


def augment_test(x: HTest) -> pd.DataFrame:
    """The cells of a chi-squared test, with the first variable's levels varying fastest."""
    if "observed" not in x.extras:
        raise RFormulaError("`augment.htest()` is only defined for chi squared hypothesis tests.")
    observed = as_vector(x.observed, "observed")
    counts = observed.data.reshape(observed.dim or -1, order="F")
    shares = {
        ".observed": counts.astype(np.int64) if observed.kind == "integer" else counts,
        ".prop": counts / counts.sum(),
    }
    if counts.ndim == 2:
        with np.errstate(invalid="ignore"):
            shares[".row.prop"] = counts / counts.sum(axis=1, keepdims=True)
            shares[".col.prop"] = counts / counts.sum(axis=0)
    fields = {".expected": x.expected, ".resid": x.residuals, ".std.resid": x.stdres}
    figures = {name: own.ravel("F") for name, own in shares.items()}
    figures |= {name: as_vector(own, name).data for name, own in fields.items()}
    return pd.concat([_cells(observed, counts.shape), tibble(figures)], axis=1)


def _cells(table: Vector, shape: tuple[int, ...]) -> pd.DataFrame:
    titles = table.attributes.get("dimnames_names") or [""] * len(shape)
    columns = {}
    for axis, codes in enumerate(np.unravel_index(np.arange(len(table)), shape, order="F")):
        levels = (table.dimnames(axis) if table.dim else table.names) or _lettered(shape[axis])
        columns[make_name(titles[axis] or f"Var{axis + 1}")] = pd.Categorical.from_codes(codes, list(levels))
    return pd.DataFrame(columns)


def _lettered(count: int) -> list[str]:
    """A to Z, then A1 to Z1, as R names the levels of a table that has none."""
    return [f"{chr(ord('A') + place % 26)}{place // 26 or ''}" for place in range(count)]
