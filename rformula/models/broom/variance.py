"""Tables of variance and deviance, and Tukey's comparisons."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rformula.base.checks import choose
from rformula.base.errors import RFormulaError, warn
from rformula.base.numbers import NA
from rformula.models.addons.linear_hypothesis import HypothesisTable
from rformula.models.broom.tibbles import counts, lacking_column, one_row, tibble
from rformula.models.tables import AnovaTable
from rformula.models.variance.fit import Aov, Manova
from rformula.models.variance.partition import AovSummary
from rformula.models.variance.strata import StratifiedFit
from rformula.models.variance.tukey import TukeyIntervals
from rformula.numerics.multivariate import STATISTICS

_NAMES = {
    "AIC": "AIC", "BIC": "BIC", "Df": "df", "Sum Sq": "sumsq", "Sum of Sq": "sumsq", "Mean Sq": "meansq",
    "RSS": "rss", "Res.Df": "df.residual", "Resid. Df": "df.residual", "Deviance": "deviance",
    "Resid. Dev": "residual.deviance", "F": "statistic", "F value": "statistic", "Chisq": "statistic",
    "LR Chisq": "statistic", "Pr(>F)": "p.value", "Pr(>Chi)": "p.value", "Pr(>Chisq)": "p.value",
}  # fmt: skip
_MULTIVARIATE_NAMES = {"Pillai": "pillai", "Wilks": "wilks", "Hotelling-Lawley": "hl", "Roy": "roy"}


def _renamed(table: AnovaTable) -> dict[str, Any]:
    """A column that broom has no name for takes a syntactic form of its own."""
    return {_NAMES.get(title) or _syntactic(title): table.column(title) for title in table.columns}


def _syntactic(title: str) -> str:
    return "X" * (not title[0].isalpha()) + re.sub(r"\W", ".", title)


def _listed(names: Sequence[str]) -> str:
    return " and ".join(names) if len(names) < 3 else f"{', '.join(names[:-1])}, and {names[-1]}"


def _is_sequential(x: AnovaTable) -> bool:
    """Whether it is the `anova` of one fit, whose degrees of freedom are integers in R."""
    is_anova = re.match(r"Analysis of \w+ Table\n", "".join(x.heading))
    return bool(is_anova) and x.columns[0] == "Df" and not {"Residuals", "NULL"}.isdisjoint(x.row_names)


def tidy_anova(x: AnovaTable) -> pd.DataFrame:
    columns = _renamed(x)
    if unknown := [_syntactic(title) for title in x.columns if title not in _NAMES]:
        noun, verb = ("name", "was") if len(unknown) == 1 else ("names", "were")
        warn(f"The column {noun} {_listed(unknown)} in ANOVA output {verb} not recognized or transformed.")
    if isinstance(x, HypothesisTable):
        return _tidy_hypothesis(x, columns)
    if x.heading and x.heading[0].startswith("Levene"):
        df, residual_df = counts(columns.pop("df"))
        return one_row(
            {name: own[0] for name, own in columns.items()} | {"df": df, "df.residual": residual_df}
        )
    if _is_sequential(x):
        columns |= {name: counts(columns[name]) for name in {"df", "df.residual"} & {*columns}}
    models = re.split(r"(?:^|\n)Model +\d+: ", "\n".join(x.heading))[1:]
    terms = [re.sub(r"\n +", "", model).strip() for model in models] or [name.strip() for name in x.row_names]
    return tibble({"term": terms, **columns})


def _tidy_hypothesis(x: HypothesisTable, columns: Mapping[str, Any]) -> pd.DataFrame:
    if (x.rhs < 0).any():  # car writes "- 2", which broom cannot read back
        warn("NAs introduced by coercion")
    restrictions = {
        "term": [" ".join(side.split()) for side in x.left_sides],
        "null.value": np.where(x.rhs < 0, NA, x.rhs),
        "estimate": x.value,
        "std.error": np.sqrt(x.vcov.diagonal()),
    }
    shared = dict.fromkeys(["statistic", "p.value", *columns])
    return tibble(restrictions | {name: np.full(len(x.value), columns[name][1]) for name in shared})


def glance_anova(x: AnovaTable) -> pd.DataFrame:
    """A row for each model that is tested against another."""
    if not {"RSS", "Res.Df"} & set(x.columns):
        return pd.DataFrame()
    columns = _renamed(x)
    for title, name in (("RSS", "deviance"), ("Res.Df", "df.residual")):
        if title not in x.columns:
            raise lacking_column("subset", name, "The table does not compare linear models.")
    if "statistic" not in columns:
        raise lacking_column("subset", "statistic", "The table has no tests.")
    tested = ~np.isnan(columns["statistic"])
    return tibble({"deviance": columns["rss"][tested], "df.residual": columns["df.residual"][tested]})


def _terms(summary: AovSummary) -> dict[str, Any]:
    """The columns of an `aov` summary, which has no tests where it has no residuals."""
    table = summary[0]
    return {"term": [name.strip() for name in table.row_names], **_renamed(table)}


def tidy_aov(x: Aov, intercept: bool = False) -> pd.DataFrame:
    return tibble(_terms(x.summary(intercept=intercept)))


def tidy_strata(x: StratifiedFit) -> pd.DataFrame:
    parts = [
        tibble({"stratum": [title.removeprefix("Error: ")] * len(summary[0]), **_terms(summary)})
        for title, summary in x.summary().items()
    ]
    return pd.concat(parts, ignore_index=True)


def tidy_manova(x: Manova, test: str = "Pillai") -> pd.DataFrame:
    if not x.df_residual:
        raise RFormulaError("missing value where TRUE/FALSE needed", hint="No error degrees of freedom.")
    table = x.summary(test=(test := choose(test, STATISTICS, "test")))
    names = "df", _MULTIVARIATE_NAMES[test], "statistic", "num.df", "den.df", "p.value"
    return tibble({"term": table.row_names, **dict(zip(names, map(table.column, table.columns)))})


def tidy_tukey(x: TukeyIntervals) -> pd.DataFrame:
    table = x.to_frame()
    terms, contrasts = zip(*table.index)
    figures = dict(zip(("estimate", "conf.low", "conf.high", "adj.p.value"), table.to_numpy().T))
    return tibble({"term": terms, "contrast": contrasts, "null.value": np.zeros(len(table)), **figures})
