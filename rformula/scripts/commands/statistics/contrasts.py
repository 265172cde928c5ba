"""The contrasts of a factor, to read and to set."""

from __future__ import annotations

from rformula.base.errors import RFormulaError, Unsupported
from rformula.base.names import python_name
from rformula.design.contrasts import chosen_contrasts, default_scheme
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import BUILTINS, Function, Promises, as_function
from rformula.scripts.registry import command
from rformula.values.coercion import as_factor
from rformula.values.vectors import Factor, Value, Vector, doubles, logicals, texts


def _coded(x: Vector) -> Factor:
    if x.kind == "logical":
        return as_factor(x).recoded(("FALSE", "TRUE"))
    if not isinstance(x, Factor):
        raise RFormulaError("contrasts apply only to factors")
    return x


@command
def contrasts(scope: Environment, x: Vector, contrasts: bool = True) -> Value:
    factor = _coded(x)
    own = factor.attributes.get("contrasts") or texts([default_scheme(factor)])
    if contrasts and own.kind != "character":
        return own
    make = as_function(own if contrasts else texts(["contr.treatment"]), scope)
    return make(scope, texts(factor.levels), contrasts=logicals(contrasts))


@command("contrasts<-")
def with_contrasts(scope: Environment, x: Vector, how_many: int | None = None, *, value: Value) -> Vector:
    factor = _coded(x)
    if isinstance(value, Function):
        value = value(scope, doubles(len(factor.levels)))
    return factor.with_attributes(
        {"contrasts": None if value is None else chosen_contrasts(value, factor, how_many)}
    )


def _register_scheme(name: str) -> None:
    """R's own contrast functions take `sparse`, which those of a script pass on to them."""

    @command(name)
    def scheme(scope: Environment, arguments: Promises, sparse: bool = False) -> Value:
        if sparse:
            raise Unsupported("sparse contrasts are not supported")
        return BUILTINS[python_name(name)].apply(arguments, scope)


for _name in ("treatment", "SAS", "sum", "helmert", "poly"):
    _register_scheme(f"contr.{_name}")
