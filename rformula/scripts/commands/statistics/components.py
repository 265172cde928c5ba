"""Principal components, which scripts regress on."""

from __future__ import annotations

import numpy as np
from scipy import linalg

from rformula.base.errors import RFormulaError, Unsupported
from rformula.base.numbers import round_decimals
from rformula.base.options import current_options
from rformula.design.formulas import Formula
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Promises
from rformula.printing.values import value_lines
from rformula.scripts.commands.data.records import draw, field, printer, record, show
from rformula.scripts.commands.language.mapping import called
from rformula.scripts.commands.statistics.algebra import finite_cells, numeric_matrix
from rformula.scripts.registry import command, method
from rformula.values.from_python import as_vector
from rformula.values.vectors import Value, Vector, doubles, logicals, matrix, r_list, texts

_IMPORTANCE = ["Standard deviation", "Proportion of Variance", "Cumulative Proportion"]


@command
def prcomp(
    scope: Environment, x: Value, *, center: Value = None, scale__: Value = None, rank__: int | None = None
) -> Vector:
    if isinstance(x, Formula):
        raise Unsupported("a formula is not supported in prcomp()", hint="Give the columns themselves.")
    table = numeric_matrix(as_vector(x, "x"))
    scaled = called("scale", scope, table, center or logicals(True), scale__ or logicals(False))
    known = {**table.attributes, **scaled.attributes}
    centres, scales = (known.get(f"scaled:{name}", logicals(False)) for name in ("center", "scale"))
    if scales.kind != "logical" and not scales.data.all():
        raise RFormulaError("cannot rescale a constant/zero column to unit variance")
    _, lengths, directions = linalg.svd(finite_cells(scaled), full_matrices=False)
    rotation = directions[:rank__].T
    names = [f"PC{number + 1}" for number in range(rotation.shape[1])]
    return record(
        "prcomp",
        sdev=doubles(lengths / np.sqrt(max(table.row_count - 1, 1))),
        rotation=matrix(rotation, table.dimnames(1), names),
        center=centres,
        scale=scales,
        x=matrix(scaled.array @ rotation, table.row_labels, names),
    )


@printer("prcomp")
def print_prcomp(x: Vector, digits: int | None = None) -> None:
    spreads, rotation = field(x, "sdev"), field(x, "rotation")
    show(f"Standard deviations (1, .., p={len(spreads)}):", *value_lines(spreads, digits=digits), "")
    show("Rotation (n x k) = ({} x {}):".format(*rotation.dim), *value_lines(rotation, digits=digits))


@method("summary", "prcomp")
def summary_prcomp(object: Vector) -> Vector:
    spreads, names = field(object, "sdev").data, field(object, "rotation").dimnames(1)
    shares = spreads**2 / (spreads**2).sum()
    rows = np.array([spreads, round_decimals(shares, 5), round_decimals(shares.cumsum(), 5)])
    importance = matrix(rows[:, : len(names)], _IMPORTANCE, names)
    fields = r_list([*object.data, importance], [*(object.names or ()), "importance"])
    return fields.with_attributes({"class": ("summary.prcomp",)})


@printer("summary.prcomp")
def print_summary_prcomp(x: Vector, digits: int | None = None) -> None:
    kept, count = field(x, "rotation").dim[1], len(field(x, "sdev"))
    show(
        "Importance of components:"
        if kept == count
        else f"Importance of first k={kept} (out of {count}) components:"
    )
    show(*value_lines(field(x, "importance"), digits=digits or max(3, current_options().digits - 3)))


@method("predict", "prcomp")
def predict_prcomp(scope: Environment, object: Vector, newdata: Vector | None = None) -> Vector:
    if newdata is None:
        return field(object, "x")
    rotation = field(object, "rotation")
    if names := rotation.dimnames(0):
        if not set(names) <= set(
            called("colnames", scope, newdata).data if newdata.dim or newdata.names else ()
        ):
            raise RFormulaError(
                "'newdata' does not have named columns matching one or more of the original columns"
            )
        newdata = called("[", scope, newdata, logicals(True), texts(names), drop=logicals(False))
    scaled = called("scale", scope, newdata, field(object, "center"), field(object, "scale"))
    return called("%*%", scope, scaled, rotation)


@command("screeplot", invisible=True)
@method("plot", "prcomp")
def plot_variances(
    scope: Environment, x: Vector, dots: Promises, *, type: str = "barplot", npcs: int = 10
) -> Value:
    variances = doubles(field(x, "sdev").data[:npcs] ** 2)
    if type[:1] == "l":
        return draw(scope, "plot", variances, None, dots, type="b", ylab="Variances")
    return draw(scope, "barplot", variances, doubles(1), dots, ylab="Variances")
