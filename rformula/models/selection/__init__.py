"""Dropping and adding terms."""

from rformula.models.selection.criteria import extractAIC
from rformula.models.selection.single_terms import add1, drop1
from rformula.models.selection.stepwise import step, stepAIC

__all__ = ["add1", "drop1", "extractAIC", "step", "stepAIC"]
