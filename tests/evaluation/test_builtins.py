"""Each line of expressions.R gives the value, warnings or error that record_builtins.R recorded from R."""

import json
import math
import re
import warnings
from functools import cache
from pathlib import Path

import pytest

import rformula.evaluation.builtins  # noqa: F401
from rformula.base.errors import RFormulaError, RFormulaWarning
from rformula.base.notation import format_number
from rformula.evaluation.environments import Environment
from rformula.evaluation.evaluator import evaluate
from rformula.syntax.parser import parse
from rformula.values.labels import NA_NAME, label_texts
from rformula.values.vectors import Factor, Frame, Vector, integers, r_list, texts

HERE = Path(__file__).parent


def read_cases(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()[1:]]


@cache
def variables():
    scope = Environment()
    for name, code in re.findall(
        r"^(\w+) <- (.*)", (HERE / "expressions.R").read_text("utf-8"), re.MULTILINE
    ):
        scope.variables[name] = evaluate(parse(code), scope)
    return scope


def label_vector(labels):
    return None if labels is None else texts(None if t == NA_NAME else t for t in label_texts(labels))


def r_attributes(value):
    found = dict(value.attributes)
    titles = found.pop("dimnames_names", None)
    converters = {
        "names": label_vector,
        "class": texts,
        "dim": integers,
        "dimnames": lambda sides: r_list(map(label_vector, sides), titles),
    }
    found = {key: converters[key](item) if key in converters else item for key, item in found.items()}
    if isinstance(value, Factor):
        found |= {"levels": texts(value.level_texts), "class": texts(value.classes)}
    if isinstance(value, Frame):
        found["row.names"] = label_vector(value.index)
    return found


def described(value):
    """The value in the form of the recording, with numbers that compare to ten digits."""
    if not isinstance(value, Vector):
        return value
    data = value.data.tolist()
    if value.kind == "list":
        data = [described(item) for item in data]
    elif value.kind != "character":
        data = [
            pytest.approx(v, rel=1e-10, abs=1e-12) if math.isfinite(v) else format_number(v) for v in data
        ]
    attributes = {key: described(item) for key, item in r_attributes(value).items()}
    return {"type": value.kind, "data": data} | ({"attributes": attributes} if attributes else {})


def outcome(code):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("error")
        warnings.simplefilter("always", RFormulaWarning)
        try:
            value = evaluate(parse(code), variables())
        except RFormulaError as error:
            return {"error": error.message}
    return {"value": described(value), "warnings": list(dict.fromkeys(str(each.message) for each in caught))}


def expected(case, ours):
    if "error" not in case:
        return {"value": case["value"], "warnings": case.get("warnings", [])}
    # What R adds after a comma or on a second line is, for us, part of the hint.
    agrees = "error" in ours and re.match(re.escape(ours["error"]) + "($|,|\n)", case["error"])
    return ours if agrees else {"error": case["error"]}


@pytest.mark.parametrize("case", read_cases(HERE / "expressions.jsonl"), ids=lambda case: case["code"])
def test_expression_agrees_with_r(case):
    ours = outcome(case["code"])
    assert ours == expected(case, ours)
