"""Calls: of the script's own functions, of rformula's, and of R's others by way of `R`."""

from __future__ import annotations

import ast
import inspect
import keyword
from collections.abc import Sequence

from rformula import api
from rformula.base.errors import RFormulaError
from rformula.base.result import python_name
from rformula.evaluation.functions import BUILTINS, Builtin
from rformula.evaluation.matching import Supplied, match_arguments
from rformula.evaluation.r_spelling import OPERATOR_NAMES, spell_expression
from rformula.porting.code import Code, Form, NoIdiom, string, usual_form
from rformula.porting.expressions import ANY_OTHER_CALL, Translator, idiom, keywords, r_text
from rformula.porting.tracing import assigned_in, read_in
from rformula.scripts.library import function_named
from rformula.syntax.deparser import deparse
from rformula.syntax.tree import Argument, Call, Node, Symbol, walk

# Scripts have commands of their own for these, and the public functions do the same for Python.
_PUBLIC_TWINS = {"update", "formula", "as_formula", "options", "summary", "predict", "anova", "getOption"}
# These look at R's variables or at the text of their arguments, which Python does not keep for them.
_NEED_R = {
    "assign", "get", "get0", "exists", "ls", "eval", "evalq", "parse", "substitute", "environment", "parent_frame",
    "sys_call", "match_call", "match_arg", "missing", "nargs", "on_exit", "UseMethod", "NextMethod", "Recall", "local",
    "switch", "tryCatch", "try", "suppressWarnings", "suppressMessages", "system_time", "capture_output", "replicate",
    "load", "save", "source", "do_call", "with", "within", "transform", "invisible", "return", "stopifnot",
}  # fmt: skip
_NAME_THEIR_ARGUMENTS = {"cbind", "rbind", "data_frame", "table"}
_SHOW_NO_ARGUMENTS = {
    "anova",
    "subset",
    "formula",
    "model_matrix",
    "model_frame",
    "drop1",
    "add1",
    "step",
    "Anova",
}
_R_NAMES_OF_OPERATORS = {operator: name for name, operator in OPERATOR_NAMES.items()}


def _public(name: str, function: Builtin) -> bool:
    public = getattr(api, name, None)
    body = getattr(function, "default", function).body
    return public is not None and (getattr(public, "with_site", public) is body or name in _PUBLIC_TWINS)


def function_name(t: Translator, r_name: str) -> str:
    name, function = python_name(r_name), function_named(r_name)
    if isinstance(function, Builtin) and _public(python_name(function.name), function):
        return t.imported(name if hasattr(api, name) else python_name(function.name))
    name = _R_NAMES_OF_OPERATORS.get(r_name) or (f"set_{name[:-2]}" if name.endswith("<-") else name)
    if not name.isidentifier() or name in _NEED_R:
        raise NoIdiom
    return f"{t.imported('R')}.{name}{'_' * keyword.iskeyword(name)}"


def formula_text(t: Translator, node: Node) -> str:
    """R code as a string, for a function that evaluates it as a formula's variables are evaluated."""
    called = {python_name(part.name) for part in walk(node) if isinstance(part, Call) and part.name}
    if (
        t.columns is not None
        or t.functions & read_in(node)
        or called - {"~", "Error", *BUILTINS} - {"-", "^", "|"}
    ):
        raise NoIdiom
    for name in read_in(node) - t.defined:  # a data set that the formula alone names
        if any(
            isinstance(part, Call)
            and part.name in ("$", "[", "[[")
            and getattr(part.operands[0], "name", None) == name
            for part in walk(node)
        ):
            t.needed_imports.add(name)
    t.shown |= read_in(node)
    return string(r_text(node))


@idiom(ANY_OTHER_CALL)
def _any_call(t: Translator, node: Call, names: bool) -> Code:
    name = node.name
    if isinstance(node.function, Call) and node.function.name == "::":
        name = getattr(node.function.operands[1], "name", None)
    if name is None or any(assigned_in(node)):
        raise NoIdiom
    if name in t.functions and name in t.defined:
        return _own_call(t, node, name)
    return library_call(t, node, name)


def _matched(formals: Sequence[str], arguments: Sequence[Argument]) -> list[tuple[str | None, Argument]]:
    """Each argument with the parameter that takes it, or None where `...` does."""
    supplied = [Supplied(name, value or Symbol(""), None, None) for name, value in arguments]
    try:
        matched = match_arguments(formals, supplied, python_name)[0]
    except RFormulaError:
        raise NoIdiom from None
    takers = {id(item): formal for formal, item in matched.items()}
    return [(takers.get(id(item)), argument) for item, argument in zip(supplied, arguments)]


def _own_call(t: Translator, node: Call, name: str) -> Code:
    if len(node.operands) < len(node.arguments) or "..." in read_in(node):
        raise NoIdiom
    definition = t.definitions.get(name)
    if definition is None:
        if any(argument.name for argument in node.arguments) or name in t.kept_functions:
            raise NoIdiom
        texts = [t.stored(operand).text for operand in node.operands]
    else:
        formals = {python_name(str(own.name)): t.name(str(own.name)) for own in definition.parameters}
        pairs = _matched(list(formals), node.arguments)
        texts = _arguments(
            list(formals), pairs, [t.stored(operand).text for operand in node.operands], formals
        )
    owner = next(
        (own.name for own in node.operands if isinstance(own, Symbol) and own.name in t.edited), None
    )
    return Code(f"{t.name(name)}({', '.join(texts)})", usual_form(t.seen(node)), owner=owner)


def _arguments(
    formals: Sequence[str],
    pairs: list[tuple[str | None, Argument]],
    texts: list[str],
    spelling: dict[str, str],
) -> list[str]:
    """By position as far as R's positions are Python's, and then by name."""
    positional: list[str] = []
    named: dict[str, str] = {}
    has_dots = any(formal is None and argument.name is None for formal, argument in pairs)
    in_order = (
        sorted(zip(pairs, texts), key=lambda item: item[0][1].name is not None)
        if has_dots
        else zip(pairs, texts)
    )
    named_dots = [argument.name is not None for formal, argument in pairs if formal is None]
    if named_dots != sorted(named_dots):
        raise NoIdiom  # Python cannot keep the order of `cbind(a = 1, x)`
    for (formal, argument), text in in_order:
        in_place = formal is None or (len(positional) < len(formals) and formals[len(positional)] == formal)
        if argument.name is None and not named and in_place:
            positional.append(text)
        elif argument.name is None and has_dots:
            raise NoIdiom
        else:
            label = spelling.get(formal or "", formal) or str(argument.name)
            if label in named:
                raise NoIdiom
            named[label + "_" * (formal is not None and keyword.iskeyword(label))] = text
    return [*positional, *keywords(named)]


def library_call(t: Translator, node: Call, r_name: str) -> Code:
    function = function_named(r_name)
    if not isinstance(function, Builtin) or "..." in read_in(node):
        raise NoIdiom
    name, callee = python_name(function.name), function_name(t, r_name)
    is_public = not callee.startswith("R.")
    function = Builtin(name, getattr(api, name)) if is_public else getattr(function, "default", function)
    _check_sees_no_columns(t, node, function)
    pairs = _matched(function.formals, node.arguments)
    annotations = function.annotations
    shown = (
        name in _NAME_THEIR_ARGUMENTS or (is_public and "CallSite" in annotations.values())
    ) and name not in _SHOW_NO_ARGUMENTS
    texts = []
    for formal, argument in pairs:
        is_code = function.takes_as_text(formal, argument.name)
        texts.append(
            _argument(
                t,
                argument.value,
                is_code,
                is_public,
                shown and not (name in _NAME_THEIR_ARGUMENTS and argument.name),
            )
        )
    if is_public:  # Python's keywords have no dots
        pairs = [(formal, Argument(own.name and python_name(own.name), own.value)) for formal, own in pairs]
    spelling = (
        {own.removesuffix("_"): own for own in inspect.signature(function.body).parameters}
        if is_public
        else {}
    )
    text = f"{callee}({', '.join(_arguments(function.formals, pairs, texts, spelling))})"
    return Code(
        text,
        usual_form(t.seen(node)) if name not in ("model_matrix", "table") or not is_public else Form.OPAQUE,
    )


def _check_sees_no_columns(t: Translator, node: Call, function: Builtin) -> None:
    """`plot(y ~ x, d, col = g)` finds `g` in the data, which Python, evaluating it first, would not."""
    if not any(isinstance(own, Call) and own.name == "~" for own in node.operands):
        return
    frames = [t.seen(own).example for own in node.operands if t.seen(own).shape == "frame"]
    columns = {name for frame in frames for name in frame.names}
    for formal, (label, value) in _matched(function.formals, node.arguments):
        is_evaluated = value is not None and value in t.trace.seen and getattr(value, "name", None) != "~"
        if (
            value
            and is_evaluated
            and not function.takes_as_text(formal, label)
            and t.seen(value).shape != "frame"
            and columns & read_in(value)
        ):
            raise NoIdiom


def _argument(t: Translator, node: Node | None, is_code: bool, is_public: bool, shown: bool) -> str:
    if node is None:
        if is_public:
            raise NoIdiom
        return "..."
    if is_code:
        return formula_text(t, node) if is_public else _r_code(t, node)
    if isinstance(node, Call) and node.name == "~" and is_public:
        return formula_text(t, node)
    code = t.code(node) if shown and is_public and t.seen(node).shape != "frame" else t.value(node)
    if not shown:
        return code.text
    t.shown |= read_in(node)
    if _as_r_shows(t, code.text) == deparse(node):
        return code.text
    return t.kept_as_r(node).text


def _r_code(t: Translator, node: Node) -> str:
    if t.columns is not None or t.functions & read_in(node):
        raise NoIdiom
    t.shown |= read_in(node)
    return string(r_text(node))


def _as_r_shows(t: Translator, python: str) -> str:
    """The text that a `Call:` or `data:` line will have for this Python."""
    r_names = {own: name for name, own in t.python_names.items()}
    return deparse(spell_expression(ast.parse(python, mode="eval").body, r_names))
