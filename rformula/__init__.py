"""R's modelling language for Python: the same formulas, the same numbers and the same printed text."""

from types import ModuleType as _Module

import rformula.evaluation.builtins as _builtins  # registers the functions that formulas call
import rformula.printing as _printing  # registers the printers
from rformula.base.errors import RFormulaError, RFormulaWarning
from rformula.base.options import getOption, options
from rformula.design.contrasts import contr_helmert, contr_poly, contr_SAS, contr_sum, contr_treatment
from rformula.design.formulas import all_vars, reformulate
from rformula.models.classical.correlation import cor_test
from rformula.models.classical.covariance import cor, cov
from rformula.models.frames import formula, labels, model_frame, model_matrix, terms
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
from rformula.models.linear.fit import lm
from rformula.models.missing import na_exclude, na_fail, na_omit, na_pass
from rformula.models.refitting import update
from rformula.models.subsets import subset
from rformula.numerics.distributions import *
from rformula.printing.console import rprint
from rformula.sources.opening import data_file

as_formula = formula

__all__ = [
    name for name, value in list(globals().items()) if name[0] != "_" and not isinstance(value, _Module)
]
