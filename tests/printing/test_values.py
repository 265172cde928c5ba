"""Plain values, summaries, paragraphs and p-values against the text that record_values.R took from R."""

from pathlib import Path

import pytest
from printing.recorded import read_cases

from rformula.base.options import options
from rformula.models.descriptions import describe
from rformula.printing.cells import format_cells
from rformula.printing.layout import format_pvalues, wrapped
from rformula.printing.values import value_lines

ACTIONS = {
    "print": value_lines,
    "format": format_cells,
    "summary": lambda x, **arguments: value_lines(describe(x, **arguments)),
    "format.pval": lambda x, **arguments: format_pvalues(x.data, **arguments),
    "strwrap": lambda x, **arguments: wrapped(x.data[0], **arguments),
}
CASES = [case for case in read_cases(Path(__file__).with_name("values.jsonl")) if "out" in case]


def our_lines(case):
    with options(case["options"]):
        lines = ACTIONS[case["name"]](*case["values"], **case["arguments"])
    return "\n".join(lines).split("\n")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_text_is_that_of_r(case):
    assert our_lines(case) == case["out"]
