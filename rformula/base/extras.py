"""Libraries that only some features need."""

from __future__ import annotations

from importlib import import_module
from typing import Any

from rformula.base.errors import RFormulaError


def optional_module(name: str, purpose: str, extra: str) -> Any:
    try:
        return import_module(name)
    except ImportError as error:
        package = name.partition(".")[0]
        hint = f"Install it with: pip install {package} (or with rformula's extra [{extra}])."
        raise RFormulaError(f"{purpose} needs the package {package}", hint=hint) from error
