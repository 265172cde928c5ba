"""MASS's small tools for a fit: tables of single terms, doses, and its names for residuals."""

from __future__ import annotations

import numpy as np

from rformula.base.errors import Unsupported
from rformula.base.notation import format_numbers
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Promises
from rformula.evaluation.matching import Supplied
from rformula.scripts.calling import called, r_function
from rformula.scripts.registry import command
from rformula.values.vectors import Value, Vector, doubles, matrix, texts


def _register_terms_table(name: str, own: str) -> None:
    @command(name)
    def terms_table(
        scope: Environment, arguments: Promises, *, test: str = "none", sorted: bool = False
    ) -> Value:
        """MASS's form of one of R's tables, with its own headings for the tests."""
        table = r_function(own).apply([*arguments, Supplied.of("test", texts([test]))], scope)
        headings = {"Pr(>F)": "Pr(F)", "Pr(>Chi)": "Pr(Chi)"}
        if "RSS" in table.names:
            if "Pr(>Chi)" in table.names:
                raise Unsupported(f'test = "Chisq" is not supported in {name}() of a linear model')
            headings["F value"] = "F Value"
        table = table.like([headings.get(heading, heading) for heading in table.names], table.data)
        return table.take_rows(np.argsort(table.column("AIC").data, kind="stable")) if sorted else table


_register_terms_table("dropterm", "drop1")
_register_terms_table("addterm", "add1")


@command
def dose_p(scope: Environment, obj: Value, cf: Vector | None = None, p: Vector | None = None) -> Vector:
    """The dose at which a glm predicts each probability, with its standard error by the delta method."""
    chosen = [0, 1] if cf is None else cf.data.astype(int) - 1
    p = doubles(0.5) if p is None else p
    intercept, slope = called("coef", scope, obj).data[chosen]
    doses = (called("family", scope, obj).linkfun(p.data) - intercept) / slope
    slopes = np.column_stack([np.ones(len(p)), doses]) / slope
    variances = (slopes @ called("vcov", scope, obj).array[np.ix_(chosen, chosen)] * slopes).sum(axis=1)
    names = [f"p = {text}:" for text in format_numbers(p.data)]
    errors = matrix(np.sqrt(variances)[:, None], names)
    return doubles(doses, names).with_attributes({"SE": errors, "p": p, "class": ("glm.dose",)})


@command
def stdres(scope: Environment, object: Value) -> Vector:
    return called("rstandard", scope, object)


@command
def studres(scope: Environment, object: Value) -> Vector:
    return called("rstudent", scope, object)
