"""Principal components, which scripts regress on."""

from __future__ import annotations

import numpy as np
from scipy import linalg

from rformula.base.errors import RFormulaError, Unsupported
from rformula.base.rounding import round_decimals
from rformula.design.formulas import Formula
from rformula.evaluation.environments import Environment
from rformula.scripts.calling import called
from rformula.scripts.commands.statistics.arguments import finite_cells, numeric_matrix
from rformula.scripts.records import field, record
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


@method("summary", "prcomp")
def summary_prcomp(object: Vector) -> Vector:
    spreads, names = field(object, "sdev").data, field(object, "rotation").dimnames(1)
    shares = spreads**2 / (spreads**2).sum()
    rows = np.array([spreads, round_decimals(shares, 5), round_decimals(shares.cumsum(), 5)])
    importance = matrix(rows[:, : len(names)], _IMPORTANCE, names)
    fields = r_list([*object.data, importance], [*(object.names or ()), "importance"])
    return fields.with_attributes({"class": ("summary.prcomp",)})


@method("predict", "prcomp")
def predict_prcomp(scope: Environment, object: Vector, newdata: Vector | None = None) -> Vector:
    if newdata is None:
        return field(object, "x")
    rotation = field(object, "rotation")
    if names := rotation.dimnames(0):
        if not set(names) <= set(newdata.dimnames(1) or newdata.names or ()):
            raise RFormulaError(
                "'newdata' does not have named columns matching one or more of the original columns"
            )
        newdata = called("[", scope, newdata, logicals(True), texts(names), drop=logicals(False))
    scaled = called("scale", scope, newdata, field(object, "center"), field(object, "scale"))
    return called("%*%", scope, scaled, rotation)
