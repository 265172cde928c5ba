"""Porting from Python. The translator is imported on first use."""

from __future__ import annotations

from pathlib import Path
from typing import Any


def port(code: str, /, **variables: Any) -> str:
    """The Python for some R code, which is run quietly and without changing any file.

    `variables` are those that the code takes as given, and the Python will too.

    >>> from rformula import port
    >>> print(port("summary(lm(dist ~ speed, cars))$r.squared"), end="")
    from rformula import lm, rprint, summary
    from rformula.datasets import cars
    <BLANKLINE>
    rprint(summary(lm("dist ~ speed", cars)).r_squared)
    """
    from rformula.porting.translation import translate

    return translate(code, variables, Path.cwd()).module.python
