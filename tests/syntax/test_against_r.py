"""Trees, text and errors against those that record.R took from R."""

import json
from pathlib import Path

import pytest

from rformula.base.errors import RFormulaError
from rformula.syntax.deparser import deparse, deparse_lines
from rformula.syntax.names import backticked, is_syntactic, make_name, quoted
from rformula.syntax.parser import parse_program
from rformula.syntax.tree import Argument, Call, Lambda


def recorded(file):
    with Path(__file__).with_name(file).open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


EXPRESSIONS = recorded("expressions.jsonl")


def shape(node):
    if isinstance(node, Call):
        return [shape(node.function), *(shape(value) for _, value in node.arguments)]
    if isinstance(node, Lambda):
        return ["`function`", shape(node.body)]
    return "" if node is None else deparse(node)


def ungrouped(node):
    if isinstance(node, Lambda):
        return Lambda(node.parameters, ungrouped(node.body))
    if not isinstance(node, Call):
        return node
    if node.name == "(":
        return ungrouped(node.operands[0])
    arguments = tuple(Argument(name, ungrouped(value)) for name, value in node.arguments)
    return Call(ungrouped(node.function), arguments)


@pytest.mark.parametrize("case", [case for case in EXPRESSIONS if "statements" in case])
def test_trees_and_their_text(case):
    for tree, expected in zip(parse_program(case["text"]), case["statements"], strict=True):
        assert shape(tree) == expected["shape"]
        for cutoff, text in expected["deparsed"].items():
            assert deparse_lines(tree, int(cutoff)) == text.split("\n")
        assert deparse_lines(ungrouped(tree), 500) == expected["ungrouped"].split("\n")


@pytest.mark.parametrize("case", [case for case in EXPRESSIONS if "error" in case])
def test_errors_are_in_the_words_of_r(case):
    with pytest.raises(RFormulaError) as raised:
        parse_program(case["text"])
    assert case["error"].startswith(raised.value.message)
    assert raised.value.span.source == case["text"]


@pytest.mark.parametrize("case", recorded("names.jsonl"))
def test_names(case):
    name = case["name"]
    assert make_name(name) == case["made"]
    assert quoted(name) == case["quoted"]
    assert backticked(name) == case["backticked"]
    assert is_syntactic(name) == (name == case["backticked"])
