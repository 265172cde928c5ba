"""Least squares on a ready-made matrix, and MASS's tools for linear models."""

from __future__ import annotations

import numpy as np

from rformula.base.errors import RFormulaError, Unsupported, warn
from rformula.base.numbers import NA, Floats, format_numbers
from rformula.design.formulas import Formula
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Promises
from rformula.evaluation.matching import Supplied
from rformula.models.fits import Fit
from rformula.printing.values import value_lines
from rformula.scripts.commands.data.records import field, printer, record, show
from rformula.scripts.commands.language.mapping import called, r_function
from rformula.scripts.commands.statistics.algebra import like, numeric_matrix
from rformula.scripts.commands.statistics.decompositions import decomposed, qr_fields
from rformula.scripts.registry import command
from rformula.values.vectors import Value, Vector, doubles, integers, matrix, texts


def ordinary_fit(scope: Environment, formula: Supplied, dots: Promises) -> tuple[Fit, Vector, Vector]:
    """`lm`'s fit, design and response, for an estimator that takes the same data in another way."""
    if refused := [
        dot.name for dot in dots if dot.name not in (None, "data", "subset", "na.action", "contrasts")
    ]:
        raise Unsupported(f"the argument '{refused[0]}' is not supported")
    if not isinstance(formula.value, Formula):
        raise RFormulaError("the model must be given as a formula")
    fit = r_function("lm").apply([formula, *dots], scope)
    y = called("model.response", scope, called("model.frame", scope, fit))
    if fit.has_offset or y.dim:
        raise Unsupported("an offset or several responses are not supported")
    return fit, called("model.matrix", scope, fit), y


@command
def lm_fit(x: Vector, y: Vector, tol: float = 1e-7) -> Vector:
    if len(x.dim or ()) != 2:
        raise RFormulaError("'x' must be a matrix")
    if y.row_count != x.row_count:
        raise RFormulaError("incompatible dimensions")
    factors, response = decomposed(numeric_matrix(x), tol), numeric_matrix(y, "y").array
    if not np.isfinite(response).all():
        raise RFormulaError("NA/NaN/Inf in 'y'")
    y = doubles(y.data, y.row_labels) if response.shape[1] == 1 else y
    names = x.dimnames(1) or [f"x{number + 1}" for number in range(len(factors.pivot))]
    effect_names = [names[column] for column in factors.pivot[: factors.rank]] + [""] * (
        len(response) - factors.rank
    )
    residuals, parts = factors.projected(response, residual=True), qr_fields(factors, x)
    return record(
        coefficients=like(y, factors.coefficients(response), names),
        residuals=like(y, residuals, y.row_labels),
        effects=like(y, factors.rotated(response, transposed=True), effect_names),
        rank=parts["rank"],
        fitted_values=like(y, response - residuals, y.row_labels),
        assign=x.attributes.get("assign"),
        qr=record(
            "qr", qr=parts["qr"], qraux=parts["qraux"], pivot=parts["pivot"], tol=tol, rank=parts["rank"]
        ),
        df_residual=integers(len(response) - factors.rank),
    )


@command
def lm_wfit(x: Vector, y: Vector, w: Vector, tol: float = 1e-7) -> Vector:
    if not len(w) == x.row_count == y.row_count:
        raise RFormulaError("incompatible dimensions")
    if not (w.data >= 0).all():
        raise RFormulaError("missing or negative weights not allowed")
    roots = np.sqrt(w.data)

    def scaled(table: Vector, by: Floats) -> Vector:
        return Vector("double", table.data * np.resize(by, len(table)), table.attributes)

    used = np.flatnonzero(roots)
    fit = lm_fit(scaled(x, roots).take_rows(used), scaled(y, roots).take_rows(used), tol)
    found = (x.array @ np.nan_to_num(field(fit, "coefficients").array)).ravel("F")
    shape = y.shape_attributes()
    residuals, fitted = Vector("double", y.data - found, shape), Vector("double", found, shape)
    return record(
        coefficients=field(fit, "coefficients"),
        residuals=residuals,
        fitted_values=fitted,
        effects=field(fit, "effects"),
        weights=w,
        **{name: field(fit, name) for name in ("rank", "assign", "qr", "df.residual")},
    )


@command(".lm.fit")
def bare_lm_fit(x: Vector, y: Vector, tol: float = 1e-7) -> Vector:
    """The coefficients are in the pivoted order, with zeros for those that are aliased."""
    fit = lm_fit(x, y, tol)
    parts, estimates = field(fit, "qr"), field(fit, "coefficients")
    order = field(parts, "pivot").data.astype(int) - 1
    return record(
        qr=Vector("double", field(parts, "qr").data, x.attributes),
        coefficients=Vector(
            "double",
            np.nan_to_num(estimates.array[order]).ravel("F"),
            estimates.dim and {"dim": estimates.dim},
        ),
        **{name: Vector("double", field(fit, name).data, y.attributes) for name in ("residuals", "effects")},
        **{name: field(parts, name) for name in ("rank", "pivot", "qraux", "tol")},
        pivoted=bool((order != np.arange(len(order))).any()),
    )


@command
def lsfit(
    x: Vector, y: Vector, wt: Vector | None = None, intercept: bool = True, tolerance: float = 1e-7
) -> Vector:
    x, response = numeric_matrix(x), numeric_matrix(y, "y").array
    if response.shape != (x.row_count, 1):
        raise RFormulaError(
            f"'X' matrix has {x.row_count} cases (rows), 'Y' has {len(response)} cases (rows)",
            hint="Give one response.",
        )
    count = x.array.shape[1]
    names = ["Intercept"] * intercept + list(
        x.dimnames(1) or [f"X{i + 1 if count > 1 else ''}" for i in range(count)]
    )
    columns = np.hstack([np.ones((x.row_count, int(intercept))), x.array, response])
    roots = np.ones(x.row_count) if wt is None else np.sqrt(wt.data)
    if len(roots) != x.row_count or (roots == 0).any():
        raise RFormulaError("'wt' must have a positive weight for each case")
    whole = ~np.isnan(columns.sum(axis=1) + roots)
    if not whole.all():
        warn(f"{np.count_nonzero(~whole)} missing values deleted")
    weighted = columns[whole] * roots[whole, None]
    fit = lm_fit(matrix(weighted[:, :-1], None, names), doubles(weighted[:, -1]), tolerance)
    residuals = np.full(x.row_count, NA)
    residuals[whole] = field(fit, "residuals").data / roots[whole]
    parts = {name: field(field(fit, "qr"), name) for name in ("qr", "qraux", "rank", "pivot", "tol")}
    return record(
        coefficients=doubles(np.nan_to_num(field(fit, "coefficients").data), names),
        residuals=doubles(residuals),
        **({} if wt is None else {"wt": wt}),
        intercept=intercept,
        qr=record("qr", qt=doubles(field(fit, "effects").data), **parts),
    )


@command
def hat(x: Vector, intercept: bool = True) -> Vector:
    x = numeric_matrix(x)
    factors = decomposed(matrix(np.hstack([np.ones((x.row_count, int(intercept))), x.array])), 1e-7)
    return doubles(np.square(factors.rotated(np.eye(x.row_count, factors.rank))).sum(axis=1))


@command
def effects(scope: Environment, object: Value) -> Vector:
    values, assign = (called("[[", scope, object, texts([name])) for name in ("effects", "assign"))
    if values is None:
        raise RFormulaError("'object' has no 'effects' component")
    return values.with_attributes({"assign": assign, "class": ("coef",)})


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
    chosen, p = [0, 1] if cf is None else cf.data.astype(int) - 1, doubles(0.5) if p is None else p
    intercept, slope = called("coef", scope, obj).data[chosen]
    doses = (called("family", scope, obj).linkfun(p.data) - intercept) / slope
    slopes = np.column_stack([np.ones(len(p)), doses]) / slope
    variances = (slopes @ called("vcov", scope, obj).array[np.ix_(chosen, chosen)] * slopes).sum(axis=1)
    names = [f"p = {text}:" for text in format_numbers(p.data)]
    errors = matrix(np.sqrt(variances)[:, None], names)
    return doubles(doses, names).with_attributes({"SE": errors, "p": p, "class": ("glm.dose",)})


@printer("glm.dose")
def print_doses(x: Vector, digits: int | None = None) -> None:
    table = np.column_stack([x.data, x.attributes["SE"].data])
    show(*value_lines(matrix(table, x.names, ["Dose", "SE"]), digits=digits))


@command
def stdres(scope: Environment, object: Value) -> Vector:
    return called("rstandard", scope, object)


@command
def studres(scope: Environment, object: Value) -> Vector:
    return called("rstudent", scope, object)
