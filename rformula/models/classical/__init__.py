"""The classical tests, contingency tables and correlation."""

from rformula.evaluation.builtins.tables import margin_table, prop_table
from rformula.models.classical.adjustment import p_adjust, p_adjust_methods
from rformula.models.classical.binomial import binom_test
from rformula.models.classical.contingency import chisq_test, mcnemar_test
from rformula.models.classical.correlation import cor_test
from rformula.models.classical.covariance import cor, cov
from rformula.models.classical.fisher import fisher_test
from rformula.models.classical.kolmogorov_smirnov import ks_test
from rformula.models.classical.mantel_haenszel import mantelhaen_test
from rformula.models.classical.means import oneway_test, t_test
from rformula.models.classical.normality import shapiro_test
from rformula.models.classical.pairwise import pairwise_prop_test, pairwise_t_test, pairwise_wilcox_test
from rformula.models.classical.power import power_anova_test, power_prop_test, power_t_test
from rformula.models.classical.prop_tests import prop_test, prop_trend_test
from rformula.models.classical.rank_tests import friedman_test, kruskal_test, wilcox_test
from rformula.models.classical.rates import poisson_test
from rformula.models.classical.tabulation import addmargins, table, xtabs
from rformula.models.classical.variances import bartlett_test, fligner_test, var_test

marginSums, proportions = margin_table, prop_table

__all__ = [
    "addmargins",
    "bartlett_test",
    "binom_test",
    "chisq_test",
    "cor",
    "cor_test",
    "cov",
    "fisher_test",
    "fligner_test",
    "friedman_test",
    "kruskal_test",
    "ks_test",
    "mantelhaen_test",
    "marginSums",
    "margin_table",
    "mcnemar_test",
    "oneway_test",
    "p_adjust",
    "p_adjust_methods",
    "pairwise_prop_test",
    "pairwise_t_test",
    "pairwise_wilcox_test",
    "poisson_test",
    "power_anova_test",
    "power_prop_test",
    "power_t_test",
    "prop_table",
    "prop_test",
    "prop_trend_test",
    "proportions",
    "shapiro_test",
    "t_test",
    "table",
    "var_test",
    "wilcox_test",
    "xtabs",
]
