"""The printed form of a classical test."""

from __future__ import annotations

from collections.abc import Iterator

from rformula.base.notation import format_number, format_numbers
from rformula.base.options import current_options
from rformula.base.result import printed_lines
from rformula.models.classical.htest import Count, HTest, Quantity
from rformula.printing.layout import format_pvalues, named_vector_lines, wrapped
from rformula.printing.values import value_lines
from rformula.values.from_python import as_r
from rformula.values.scalars import Named

_RELATIONS = {"less": "less than", "greater": "greater than", "two.sided": "not equal to"}


@printed_lines.register
def _htest_lines(test: HTest, digits: int | None = None, prefix: str = "\t") -> list[str]:
    digits = current_options().digits if digits is None else digits
    lines = ["", *wrapped(test.method, prefix=prefix), "", f"data:  {test.data_name}"]
    lines += wrapped(", ".join(_figures(test, digits)))
    lines += _hypothesis_lines(test, digits)
    if test.conf_int is not None:
        lines.append(f"{format_number(100 * test.conf_int.conf_level)} percent confidence interval:")
        lines.append(" " + " ".join(format_numbers(test.conf_int, digits)))
    if test.estimate is not None:
        lines += ["sample estimates:", *_quantity_lines(test.estimate, digits)]
    return [*lines, ""]


def _figures(test: HTest, digits: int) -> Iterator[str]:
    for quantity in (test.statistic, test.parameter):
        if isinstance(quantity, Count):
            yield f"{quantity.name} = {quantity:.0f}"
        elif isinstance(quantity, Named):
            yield f"{quantity.name} = {format_number(quantity, max(digits - 2, 1))}"
        elif quantity is not None:
            values = quantity.tolist()
            cells = values if quantity.dtype.kind == "i" else format_numbers(values, max(digits - 2, 1))
            yield from (f"{name} = {cell}" for name, cell in zip(quantity.index, cells))
    if test.p_value is not None:
        (cell,) = format_pvalues([test.p_value], max(digits - 3, 1))
        yield f"p-value {cell}" if cell.startswith("<") else f"p-value = {cell}"


def _hypothesis_lines(test: HTest, digits: int) -> list[str]:
    if test.alternative is None:
        return []
    if isinstance(test.null_value, Named):
        relation = _RELATIONS.get(test.alternative, "")
        claim = f"true {test.null_value.name} is {relation} {format_number(test.null_value)}"
        return [f"alternative hypothesis: {claim}"]
    lines = [f"alternative hypothesis: {test.alternative}"]
    if test.null_value is not None:
        lines += ["null values:", *_quantity_lines(test.null_value, digits)]
    return lines


def _quantity_lines(quantity: Quantity, digits: int) -> list[str]:
    if isinstance(quantity, Named) and quantity.name:
        return named_vector_lines([quantity.name], [format_number(quantity, digits)])
    return value_lines(as_r(quantity), digits=digits)
