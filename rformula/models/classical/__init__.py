"""The classical tests, and correlation."""

from rformula.models.classical.correlation import cor_test
from rformula.models.classical.covariance import cor, cov
from rformula.models.classical.normality import shapiro_test

__all__ = ["cor", "cor_test", "cov", "shapiro_test"]
