"""What scripts load from car, lmtest and sandwich."""

from rformula.models.addons.autocorrelated import NeweyWest
from rformula.models.addons.auxiliary import bgtest, resettest
from rformula.models.addons.clustered import vcovCL
from rformula.models.addons.coefficient_tests import coefci, coeftest
from rformula.models.addons.durbin_watson import dwtest
from rformula.models.addons.heteroscedastic import hccm, meat, sandwich, vcovHC
from rformula.models.addons.inflation import vif
from rformula.models.addons.levene import leveneTest
from rformula.models.addons.linear_hypothesis import linearHypothesis
from rformula.models.addons.nested import lrtest, waldtest
from rformula.models.addons.outliers import outlierTest
from rformula.models.addons.scores import bread, estfun
from rformula.models.addons.segments import gqtest, raintest
from rformula.models.addons.serial_bootstrap import durbinWatsonTest
from rformula.models.addons.term_tests import Anova
from rformula.models.addons.unequal_variance import bptest, ncvTest

dwt = durbinWatsonTest

__all__ = [
    "Anova", "NeweyWest", "bgtest", "bptest", "bread", "coefci", "coeftest", "durbinWatsonTest", "dwt",
    "dwtest", "estfun", "gqtest", "hccm", "leveneTest", "linearHypothesis", "lrtest", "meat", "ncvTest",
    "outlierTest", "raintest", "resettest", "sandwich", "vcovCL", "vcovHC", "vif", "waldtest",
]  # fmt: skip
