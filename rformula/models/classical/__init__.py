"""The classical tests, and correlation."""

from rformula.models.classical.correlation import cor_test
from rformula.models.classical.covariance import cor, cov

__all__ = ["cor", "cor_test", "cov"]
