"""The printed form of the F test of nested models."""

from __future__ import annotations

from rformula.base.notation import format_number
from rformula.base.options import current_options
from rformula.base.result import printed_lines
from rformula.models.classical.htest import HTest
from rformula.models.simulation.f_tests import FTest
from rformula.printing.layout import wrapped
from rformula.values.scalars import Named


@printed_lines.register
def _f_test_lines(test: FTest, digits: int | None = None, prefix: str = "\t") -> list[str]:
    digits = current_options().digits if digits is None else digits
    summary = HTest(
        method=test.method,
        data_name=test.data_name,
        statistic=test.statistic,
        parameter=test.parameter,
        p_value=test.p_value,
    )
    critical, reduced, full, share = (
        format_number(figure, max(digits - 2, 1))
        for figure in (test.critical, test.sse_reduced, test.sse_full, test.rho_squared)
    )
    decision = "rejected" if test.reject else "not rejected"
    proviso = "" if test.only_appends else " when added to the reduced model"
    return [
        *printed_lines(summary, digits=digits, prefix=prefix)[:-1],
        *wrapped(f"alternative hypothesis: {_claim(test)}{proviso}", exdent=1),
        f"{format_number(100 * test.alpha)} percent critical value:",
        f" {critical}, so the reduced model is {decision}",
        "sums of squared errors:",
        f" reduced = {reduced}, full = {full}, rho-squared = {share}",
        "",
    ]


def _claim(test: FTest) -> str:
    if isinstance(test.null_value, Named):
        return f"true coefficient of {test.added[0]} is not equal to {format_number(test.null_value)}"
    assert test.null_value is not None
    values = ", ".join(map(format_number, test.null_value)) if test.null_value.any() else "0"
    return f"true coefficients of {', '.join(test.added)} are not all equal to {values}"
