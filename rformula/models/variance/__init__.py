"""Analysis of variance: aov, its strata, and comparisons of means."""

from rformula.models.variance.fit import aov, manova, summary_aov, summary_lm, summary_manova
from rformula.models.variance.means import model_tables
from rformula.models.variance.replication import replications
from rformula.models.variance.tukey import TukeyHSD

__all__ = [
    "TukeyHSD", "aov", "manova", "model_tables", "replications", "summary_aov", "summary_lm",
    "summary_manova",
]  # fmt: skip
