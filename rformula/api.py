"""The public names, which `rformula` itself offers."""

import rformula.evaluation.builtins  # registers the functions that formulas call
import rformula.printing  # registers the printers
from rformula.base.errors import RFormulaError, RFormulaWarning
from rformula.base.options import getOption, options
from rformula.design.contrasts import contr_helmert, contr_poly, contr_SAS, contr_sum, contr_treatment
from rformula.design.formulas import all_vars, reformulate
from rformula.models.addons import *
from rformula.models.broom import *
from rformula.models.classical import *
from rformula.models.diagnostics import *
from rformula.models.frames import formula, labels, model_frame, model_matrix, terms
from rformula.models.generalized import *
from rformula.models.generics import (
    anova,
    coef,
    coefficients,
    confint,
    deviance,
    df_residual,
    fitted,
    fitted_values,
    nobs,
    predict,
    resid,
    residuals,
    sigma,
    summary,
    vcov,
)
from rformula.models.likelihood import AIC, BIC, logLik
from rformula.models.linear.fitting import lm
from rformula.models.missing import na_exclude, na_fail, na_omit, na_pass
from rformula.models.refitting import update
from rformula.models.selection import *
from rformula.models.simulation import *
from rformula.models.subsets import subset
from rformula.models.variance import *
from rformula.numerics.distributions import *
from rformula.numerics.random import *
from rformula.plots import *
from rformula.printing.console import rprint
from rformula.sources.opening import data_file

as_formula = formula
