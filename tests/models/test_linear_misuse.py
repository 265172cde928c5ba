"""Nonsense given to formulas, designs, lm and aov is refused by name."""

from functools import partial

import pytest

import rformula as rf
from rformula.datasets import mtcars, warpbreaks

LINEAR, VARIANCE = rf.lm("mpg ~ wt", mtcars), rf.aov("breaks ~ tension", warpbreaks)
SEVERAL = rf.manova("cbind(mpg, hp) ~ wt", mtcars)
ARGUMENTS = [
    (partial(rf.terms, "y ~ x"), "keep_order simplify"),
    (partial(rf.all_vars, "y ~ x"), "functions max_names unique"),
    (partial(rf.reformulate, "x"), "response intercept"),
    (partial(rf.model_frame, LINEAR), "drop_unused_levels columns"),
    (partial(rf.model_matrix, LINEAR), "sparse"),
    (partial(rf.contr_treatment, 3), "base contrasts"),
    (partial(rf.contr_poly, 3), "contrasts"),
    (partial(rf.lm, "mpg ~ wt", mtcars), "method model x y qr singular_ok tol"),
    (partial(rf.aov, "mpg ~ wt", mtcars), "projections qr singular_ok"),
    (LINEAR.summary, "correlation symbolic_cor"),
    (LINEAR.anova, "test scale"),
    (LINEAR.predict, "se_fit scale df tol"),
    (LINEAR.logLik, "REML"),
    (partial(rf.coef, LINEAR), "complete"),
    (partial(rf.vcov, LINEAR), "complete"),
    (VARIANCE.summary, "intercept expand_split"),
    (SEVERAL.summary, "intercept tol"),
    (SEVERAL.predict, "se_fit"),
    (partial(rf.TukeyHSD, VARIANCE), "ordered conf_level"),
    (partial(rf.model_tables, VARIANCE), "se"),
    (partial(rf.rprint, LINEAR.summary()), "signif_stars symbolic_cor"),
    (partial(rf.rprint, SEVERAL.summary()), "signif_stars"),
]


@pytest.mark.parametrize("nonsense", [mtcars, float("nan")], ids=["frame", "nan"])
@pytest.mark.parametrize(
    ("function", "name"), [(own, name) for own, names in ARGUMENTS for name in names.split()]
)
def test_nonsense_is_named(function, name, nonsense):
    with pytest.raises(rf.RFormulaError, match=name.replace("_", "[._]")):
        function(**{name: nonsense})


def test_levels_must_be_values():
    with pytest.raises(rf.RFormulaError, match="xlev"):
        rf.model_frame("~ tension", warpbreaks, xlev={"tension": None})


def test_an_unknown_term_is_not_compared():
    with pytest.raises(rf.RFormulaError, match="not in the model"):
        rf.TukeyHSD(rf.aov("breaks ~ tension", warpbreaks.iloc[1:]), "wool")


def test_too_many_arguments():
    with pytest.raises(rf.RFormulaError, match="unused argument"):
        rf.summary(LINEAR, True, True, True)
