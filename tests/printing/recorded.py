"""Reading the cases that recording.R writes."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from rformula.base.names import python_name
from rformula.base.numbers import NA
from rformula.values.vectors import Factor, Frame, Vector, objects


def read_cases(path):
    cases = [json.loads(line) for line in Path(path).read_text(encoding="utf-8").split("\n") if line]
    for case in cases:
        case["values"] = [rebuilt(value) for value in case["values"]]
        case["arguments"] = {python_name(name): value for name, value in dict(case["arguments"]).items()}
        case["options"] = dict(case["options"])
    return cases


def rebuilt(spec):
    if spec is None:
        return None
    if spec["type"] == "list":
        data = objects(map(rebuilt, spec["data"]))
    elif spec["type"] == "character":
        data = objects(spec["data"])
    else:
        data = np.array([NA if text == "NA" else float(text) for text in spec["data"]])
    attributes = _attributes(spec.get("attributes", {}))
    classes = attributes.get("class", ())
    if "factor" in classes:
        del attributes["class"]
        codes = np.nan_to_num(data).astype(int) - 1
        return Factor(codes, attributes.pop("levels").data, "ordered" in classes, attributes)
    if "data.frame" in classes:
        rows = attributes["row.names"]
        return Frame(
            attributes["names"],
            data,
            pd.Index(rows.data if rows.kind == "character" else rows.data.astype(int) - 1),
        )
    return Vector(spec["type"], data, attributes)


def _attributes(specs):
    attributes = {}
    for name, spec in specs.items():
        value = rebuilt(spec)
        if name == "dimnames":
            attributes[name] = tuple(None if labels is None else tuple(labels.data) for labels in value.data)
            if value.names is not None:
                attributes["dimnames_names"] = value.names
        elif name == "dim":
            attributes[name] = tuple(map(int, value.data))
        else:
            attributes[name] = tuple(value.data) if name in ("names", "class") else value
    return attributes
