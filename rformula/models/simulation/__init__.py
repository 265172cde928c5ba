"""Responses drawn from a fit, and the F test with its power and its simulation."""

from rformula.models.simulation.f_tests import f_test
from rformula.models.simulation.responses import simulate

__all__ = ["f_test", "simulate"]
