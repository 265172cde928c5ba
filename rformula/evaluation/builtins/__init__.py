"""The functions that formulas may call, by topic. Importing a module registers its functions."""

from rformula.evaluation.builtins import (  # noqa: F401
    arithmetic,
    dates,
    factors,
    indexing,
    intervals,
    language,
    logic,
    maths,
)
