"""The data frames of R's `datasets` package, and a few of other packages. Each access gives a fresh copy.

>>> from rformula.datasets import mtcars
>>> mtcars.shape
(32, 11)
"""

from __future__ import annotations

import csv
import json
import sys
from importlib.resources import files
from typing import Any

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError, suggestion

# Annotations without values: editors see the names, and `__getattr__` supplies the frames.
airquality: pd.DataFrame
Animals: pd.DataFrame
anorexia: pd.DataFrame
anscombe: pd.DataFrame
attenu: pd.DataFrame
attitude: pd.DataFrame
beaver1: pd.DataFrame
beaver2: pd.DataFrame
birthwt: pd.DataFrame
BOD: pd.DataFrame
Boston: pd.DataFrame
cabbages: pd.DataFrame
cars: pd.DataFrame
Cars93: pd.DataFrame
cats: pd.DataFrame
cement: pd.DataFrame
ChickWeight: pd.DataFrame
chickwts: pd.DataFrame
CO2: pd.DataFrame
crabs: pd.DataFrame
DNase: pd.DataFrame
Duncan: pd.DataFrame
esoph: pd.DataFrame
faithful: pd.DataFrame
forbes: pd.DataFrame
Formaldehyde: pd.DataFrame
freeny: pd.DataFrame
hills: pd.DataFrame
housing: pd.DataFrame
immer: pd.DataFrame
Indometh: pd.DataFrame
infert: pd.DataFrame
InsectSprays: pd.DataFrame
Insurance: pd.DataFrame
iris: pd.DataFrame
LifeCycleSavings: pd.DataFrame
Loblolly: pd.DataFrame
longley: pd.DataFrame
mammals: pd.DataFrame
Mandible: pd.DataFrame
mcycle: pd.DataFrame
menarche: pd.DataFrame
Moore: pd.DataFrame
morley: pd.DataFrame
Mroz: pd.DataFrame
mtcars: pd.DataFrame
npk: pd.DataFrame
oats: pd.DataFrame
Orange: pd.DataFrame
OrchardSprays: pd.DataFrame
Ornstein: pd.DataFrame
penguins: pd.DataFrame
Pima_te: pd.DataFrame
Pima_tr: pd.DataFrame
PlantGrowth: pd.DataFrame
pressure: pd.DataFrame
Prestige: pd.DataFrame
Puromycin: pd.DataFrame
quakes: pd.DataFrame
quine: pd.DataFrame
randu: pd.DataFrame
rock: pd.DataFrame
ships: pd.DataFrame
sleep: pd.DataFrame
stackloss: pd.DataFrame
state_x77: pd.DataFrame
States: pd.DataFrame
swiss: pd.DataFrame
Theoph: pd.DataFrame
ToothGrowth: pd.DataFrame
trees: pd.DataFrame
USArrests: pd.DataFrame
UScrime: pd.DataFrame
USJudgeRatings: pd.DataFrame
warpbreaks: pd.DataFrame
whiteside: pd.DataFrame
women: pd.DataFrame
Womenlf: pd.DataFrame
Wool: pd.DataFrame

_FOLDER = files(__name__)
_CATALOGUE = json.loads((_FOLDER / "catalogue.json").read_text(encoding="utf-8"))

NAMES: tuple[str, ...] = tuple(_CATALOGUE)
__all__ = ["NAMES", "load", *NAMES]


class _UnknownDataset(RFormulaError, AttributeError):
    """Also an `AttributeError`, so that `hasattr` works as usual."""


class _UnknownImport(RFormulaError, ImportError):
    """For `from ... import`, which would replace an `AttributeError` and lose its hint."""


def _column(cells: tuple[str, ...], spec: dict[str, Any]) -> Any:
    if "levels" in spec:
        labels = [cell or None for cell in cells]
        return pd.Categorical(labels, categories=spec["levels"], ordered=spec["type"] == "ordered")
    numbers = np.array([float(cell or "nan") for cell in cells])
    if spec["type"] == "double":
        return numbers
    return pd.array(numbers, dtype="Int64") if "" in cells else numbers.astype(np.int64)


def load(name: str) -> pd.DataFrame:
    """A fresh copy of the data set with this name, in R's spelling or ours (`state.x77`, `state_x77`).

    >>> load("warpbreaks")["tension"].cat.categories.tolist()
    ['L', 'M', 'H']
    """
    key = str(name).replace(".", "_")
    if key not in _CATALOGUE:
        hint = suggestion(key, NAMES) or "rformula.datasets.NAMES lists the data sets."
        raise _UnknownDataset(f"data set ‘{name}’ not found", hint=hint)
    entry = _CATALOGUE[key]
    _, *rows = csv.reader((_FOLDER / "tables" / f"{key}.csv").read_text(encoding="utf-8").splitlines())
    cells = zip(*rows)
    index = list(next(cells)) if entry["named_rows"] else None
    columns = {label: _column(next(cells), spec) for label, spec in entry["columns"].items()}
    return pd.DataFrame(columns, index=index)


def __getattr__(name: str) -> pd.DataFrame:
    try:
        return load(name)
    except _UnknownDataset as error:
        if sys._getframe(1).f_globals.get("__name__", "").endswith("importlib._bootstrap"):
            raise _UnknownImport(error.message, hint=error.hint) from None
        raise


def __dir__() -> list[str]:
    return list(__all__)
