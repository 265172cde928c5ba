"""Nonsense given to glm, selection, diagnostics, draws and pictures is refused by name."""

from functools import partial

import pytest

import rformula as rf
from rformula.datasets import mtcars

LINEAR, POISSON = rf.lm("mpg ~ wt", mtcars), rf.glm("carb ~ wt", "poisson", mtcars)
FLAGS_AND_CHOICES = [
    (partial(rf.glm, "carb ~ wt", "poisson", mtcars), "model method x y singular_ok trace"),
    (POISSON.summary, "correlation symbolic_cor"),
    (POISSON.vcov, "complete"),
    (POISSON.predict, "se_fit dispersion"),
    (partial(rf.drop1, LINEAR), "all_cols test"),
    (partial(rf.step, POISSON), "direction test"),
    (partial(rf.rstandard, LINEAR), "type"),
    (partial(rf.rstandard, POISSON), "type"),
    (partial(rf.influence, POISSON), "do_coef"),
    (partial(rf.lm_influence, LINEAR), "do_coef"),
    (partial(rf.weighted_residuals, LINEAR), "drop0"),
    (partial(rf.hat, [1, 2, 4]), "intercept"),
    (partial(rf.sample_int, 10, 2), "useHash"),
    (partial(rf.qqnorm, mtcars.wt), "main xlab ylab"),
    (partial(rf.plot_histogram, mtcars.wt), "main xlab"),
    (LINEAR.plot, "main sub_caption id_n"),
]


@pytest.mark.parametrize("nonsense", [mtcars, float("nan")], ids=["frame", "nan"])
@pytest.mark.parametrize(
    ("function", "name"), [(own, name) for own, names in FLAGS_AND_CHOICES for name in names.split()]
)
def test_nonsense_is_named(function, name, nonsense):
    with pytest.raises(rf.RFormulaError, match=name.replace("_", "[._]")):
        function(**{name: nonsense})


@pytest.mark.parametrize("draw", [rf.rnorm, rf.sample_int, partial(rf.simulate, LINEAR)])
def test_too_many_draws_are_refused(draw):
    with pytest.raises(rf.RFormulaError, match="cannot allocate"):
        draw(1e11)
