"""The data sets as scripts see them. What a CSV file cannot hold, such as a series, is kept as R code."""

from __future__ import annotations

import json
from functools import cache
from importlib.resources import files
from typing import Any

from rformula import datasets
from rformula.base.names import dotted_name, python_name
from rformula.evaluation.environments import Environment
from rformula.evaluation.evaluator import value_of
from rformula.syntax.parser import parse_program
from rformula.values.from_python import as_r
from rformula.values.vectors import Value


@cache
def _objects() -> dict[str, Any]:
    return json.loads((files(datasets) / "objects.json").read_text(encoding="utf-8"))


@cache
def data_set_names() -> tuple[str, ...]:
    """In R's spelling."""
    return tuple(dict.fromkeys([*(dotted_name(name) for name in datasets.NAMES), *_objects()["code"]]))


def loaded_by(name: str) -> list[str]:
    """What `data(name)` defines: seven objects for `state`, and none for a name that we lack."""
    return _objects()["bundles"].get(name, [name] if name in data_set_names() else [])


def data_set(name: str, library: Environment) -> Value:
    table = as_r(datasets.load(name)) if python_name(name) in datasets.NAMES else None
    if (code := _objects()["code"].get(name)) is None:
        return table
    return value_of(parse_program(code)[0], Environment({"table": table}, library))
