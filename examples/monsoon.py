"""Is Indian summer monsoon rainfall (ISMR) related to the NINO3.4 index?

The analysis is that of Timothy DelSole's lecture "Introduction to Linear Regression" (George Mason
University, 2010). The data is synthetic, made to give the lecture's figures: these are not observations.
lecture.R is the same analysis in R, and lecture.out is what R prints for it.
"""

from math import sqrt
from pathlib import Path

import pandas as pd

from rformula import anova, cor_test, deviance, df_residual, lm, rprint, summary

here = Path(__file__).parent
monsoon = pd.read_csv(here / "monsoon.csv")
ismr = monsoon["ismr"]
nino34 = monsoon["nino34"]

fit = lm("ismr ~ nino34")
print(summary(fit))
rprint(sqrt(deviance(fit) / df_residual(fit)))

# The same question as a comparison of a reduced and a full model, and as a correlation.
print(anova(lm("ismr ~ 1"), fit))
print(cor_test(ismr, nino34))

# Is it related to any of fifteen indices? The predictor is one matrix.
indices = pd.read_csv(here / "indices.csv")
x = indices.iloc[:, 1:]
print(summary(lm("indices$ismr ~ x")))
print(anova("ismr ~ . - NINO3.4", "ismr ~ .", data=indices))
