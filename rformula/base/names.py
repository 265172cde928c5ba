"""The one rule between R's names and ours: a dot there is an underscore here."""

from __future__ import annotations


def python_name(r_name: str) -> str:
    return r_name.replace(".", "_")


def dotted_name(name: str) -> str:
    return name.replace("_", ".")
