"""The contrasts of a factor, and the parts of a model frame, of terms and of a fit."""

from __future__ import annotations

from dataclasses import replace

from rformula.base.errors import RFormulaError, Unsupported
from rformula.base.result import python_name
from rformula.design.contrasts import chosen_contrasts, default_scheme
from rformula.design.formulas import Formula, reformulate, two_sided
from rformula.design.terms import Terms, terms_of
from rformula.evaluation.builtins.bases import replay_arguments
from rformula.evaluation.builtins.indexing import positions
from rformula.evaluation.builtins.language import written_name
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import BUILTINS, Function, Promises, as_function
from rformula.models.fits import Fit
from rformula.scripts.commands.language.mapping import called
from rformula.scripts.registry import command, method
from rformula.syntax.tree import Node
from rformula.values.coercion import as_factor
from rformula.values.vectors import Factor, Frame, Value, Vector, doubles, logicals, texts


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


def _register_scheme(name: str) -> None:
    @command(name)
    def scheme(scope: Environment, arguments: Promises, sparse: bool = False) -> Value:
        if sparse:
            raise Unsupported("sparse contrasts are not supported")
        return BUILTINS[python_name(name)].apply(arguments, scope)


for _name in ("treatment", "SAS", "sum", "helmert", "poly"):
    _register_scheme(f"contr.{_name}")


@command("contrasts<-")
def with_contrasts(scope: Environment, x: Vector, how_many: int | None = None, *, value: Value) -> Vector:
    factor = _coded(x)
    if isinstance(value, Function):
        value = value(scope, doubles(len(factor.levels)))
    return factor.with_attributes(
        {"contrasts": None if value is None else chosen_contrasts(value, factor, how_many)}
    )


@command
def model_response(data: Frame) -> Vector | None:
    terms = data.attributes.get("terms")
    if terms is None or terms.response is None:
        return None
    response = data.data[0]
    labels = {"dimnames": (data.index, response.dimnames(1))} if response.dim else {"names": data.index}
    return response.with_attributes(labels)


@command
def model_weights(x: Frame) -> Vector | None:
    return x.column("(weights)")


@command
def model_extract(frame: Frame, component: Node) -> Vector | None:
    if (name := written_name(component)) == "response":
        return model_response(frame)
    column = frame.column(f"({name})")
    return column and column.with_attributes({"names": frame.index})


@command
def model_offset(x: Frame) -> Vector | None:
    terms = x.attributes.get("terms")
    parts = [*(x.data[position] for position in getattr(terms, "offsets", ())), x.column("(offset)")]
    known = [part.data for part in parts if part is not None]
    return doubles(sum(known)) if known else None


def _checked_terms(value: Value) -> Terms:
    if not isinstance(value, Terms):
        raise RFormulaError("'termobj' must be a object of class \"terms\"")
    return value


@command
def delete_response(termobj: Value) -> Terms:
    return _checked_terms(termobj).without_response()


def _with_terms(terms: Terms, labels: list[str], keep_response: bool) -> Terms:
    labels = [*labels, *(terms.variable_labels[position] for position in terms.offsets)]
    right = reformulate(texts(labels), intercept=terms.intercept).right  # type: ignore[arg-type]
    fewer = terms_of(Formula(two_sided(terms.left if keep_response else None, right)))
    classes = {name: terms.classes[name] for name in fewer.variable_names if name in terms.classes}
    return replace(fewer, scope=terms.scope, classes=classes, bases=terms.bases)


@method("[", "terms")
def chosen_terms(termobj: Value, i: Vector) -> Terms:
    labels = termobj.term_labels
    return _with_terms(termobj, [labels[position] for position in positions(i, len(labels))], True)


@command
def drop_terms(termobj: Value, dropx: Vector | None = None, keep_response: bool = False) -> Terms:
    labels = _checked_terms(termobj).term_labels
    dropped = () if dropx is None else positions(dropx, len(labels))
    return _with_terms(termobj, [label for i, label in enumerate(labels) if i not in dropped], keep_response)


@method("predict", "poly", "bs", "ns")
def basis_at(
    scope: Environment, object: Vector, newdata: Vector | None = None, newx: Vector | None = None
) -> Vector:
    """The same basis at other points."""
    if (at := newx if newdata is None else newdata) is None:
        return object
    state = replay_arguments(kind := object.classes[0], object)
    if kind == "poly":
        degree = doubles(object.attributes["degree"].data.max())
        state |= {"degree": degree, "raw": logicals(not state), "simple": logicals(not at.dim)}
    return BUILTINS[kind](scope, at, **state)


@command
def na_action(scope: Environment, object: Value) -> Value:
    return called("[[" if isinstance(object, Fit) else "attr", scope, object, texts(["na.action"]))


@command
def variable_names(scope: Environment, object: Value, full: bool = False) -> Value:
    if not isinstance(object, Fit):
        return called("colnames", scope, object)
    return texts(object.column_names if full else object.kept_names)


@command
def case_names(scope: Environment, object: Value, full: bool = False) -> Value:
    if not isinstance(object, Fit):
        return called("rownames", scope, object)
    residuals = called("residuals" if full else "weighted.residuals", scope, object)
    return called("names", scope, residuals)


@method("[", "listof")
def some_of(scope: Environment, x: Vector, i: Vector) -> Value:
    """The one table of an aov's summary is the summary still."""
    chosen = called("[", scope, called("unclass", scope, x), i)
    is_whole = len(chosen) == len(x) == 1 and chosen.data[0] is x.data[0]
    return x if is_whole else chosen.with_attributes({"class": ("listof",)})
