"""Calls: of the script's own functions, of rformula's public ones, and of R's others by way of `R`."""

from __future__ import annotations

import inspect
import keyword
from contextlib import ExitStack, suppress

from rformula import api
from rformula.base.errors import RFormulaError
from rformula.base.names import python_name
from rformula.evaluation.functions import BUILTINS, Builtin
from rformula.evaluation.r_spelling import OPERATOR_NAMES
from rformula.porting.analysis.arguments import data_argument, matched
from rformula.porting.reading.scanning import called_name, calls_in, has_gaps, is_call, symbols_in, text_of
from rformula.porting.tracing.facts import UNSEEN, Varies
from rformula.porting.writing.code import (
    NAMED_DOTS,
    POSITIONAL_DOTS,
    SOME_VARIABLE,
    Code,
    NoIdiom,
    string,
    usual_form,
)
from rformula.porting.writing.definitions import stays_r
from rformula.porting.writing.expressions.arguments import (
    Passed,
    as_printed,
    as_typed,
    for_python_function,
    for_r_function,
    takers_of,
)
from rformula.porting.writing.expressions.spelling import naming, shown
from rformula.porting.writing.translator import ANY_CALL, Translator, idiom, r_text
from rformula.scripts.dispatch import GENERICS
from rformula.scripts.library import function_named
from rformula.scripts.namespace import KEEP_LABELS, SPELLING_NUMBERS, is_delayed, takes_code
from rformula.syntax.deparser import deparse
from rformula.syntax.tree import Call, Constant, Lambda, Node, Symbol

# Scripts have commands of their own for these, and the public functions do the same for Python.
_PUBLIC_TWINS = {"update", "formula", "as_formula", "options", "getOption"}
_PUBLIC_OPTIONS = {"digits", "scipen", "width", "contrasts", "show.signif.stars"}
# These look into R's frames, or evaluate their arguments in a way of their own.
_NEED_R = {
    "assign", "evalq", "substitute", "environment", "parent_frame", "sys_call", "sys_function",
    "match_call", "missing", "nargs", "on_exit", "UseMethod", "NextMethod", "Recall", "local", "switch",
    "load", "save", "source", "with", "within", "transform", "return", "attach", "detach", "data", "rm",
    "remove", "library", "require", "for", "while", "repeat", "break", "next", "if", "help", "q", "quit",
}  # fmt: skip
# The text of an argument becomes the name of a column, or is printed.
_NAMING = {"cbind", "rbind", "table", "data_frame"}
_SHOWING = {"density", "ecdf", "acf", "pacf", "Box_test", "by", "update", "stopifnot"}
_NOT_SHOWING = {"anova", "subset", "formula", "model_matrix", "model_frame", "drop1", "add1", "step", "Anova"}
_SPELLINGS = {operator: name for name, operator in OPERATOR_NAMES.items()} | {
    "%o%": "outer",
    "%x%": "kronecker",
}
_DISPATCHED_BY_R = ("other", "record", "list", "table", "function")
_TESTED = ("x", "y", "g", "n", "p")  # the arguments that a test names as its data
_ASKING_TYPE = {"str", "class", "typeof", "mode", "is.integer", "is.double", "is.numeric", "is.logical"}
# The type of these arguments is the type of the value, or decides how it is written.
_TYPED_BY_ALL = {"c", "cbind", "rbind", "data.frame", "list", "+", "-", "*"}
_TYPED_BY_FIRST = {"rep", "format", "formatC", "prettyNum", *_ASKING_TYPE}
_TYPED_BY_LAST = {"replace", "[<-", "[[<-", "$<-"}


def _is_public(function: Builtin) -> bool:
    public = getattr(api, name := python_name(function.name), None)
    body = getattr(function, "default", function).body
    return public is not None and (getattr(public, "with_site", public) is body or name in _PUBLIC_TWINS)


def _in_namespace(t: Translator, r_name: str) -> str:
    name = python_name(r_name)
    if name in _NEED_R:
        raise NoIdiom
    name = _SPELLINGS.get(r_name) or (f"set_{name[:-2]}" if name.endswith("<-") else name)
    if not name.isidentifier() or name.startswith("_"):
        raise NoIdiom
    return f"{t.use('R')}.{name}_" if keyword.iskeyword(name) else f"{t.use('R')}.{name}"


def _function_name(t: Translator, r_name: str) -> str:
    function = function_named(r_name)
    if function is not None and _is_public(function):
        return t.imported(python_name(r_name if hasattr(api, python_name(r_name)) else function.name))
    return _in_namespace(t, r_name)


@idiom("::")
def _qualified(t: Translator, node: Call, names: bool) -> Code:
    name = text_of(node.operands[-1])
    return Code(
        _function_name(t, name) if function_named(name) else _in_namespace(t, name), usual_form(t.facts(node))
    )


def code_text(t: Translator, node: Node) -> str:
    """R code as a string, on one line. The data sets that it names are imported, so that it finds them."""
    t.quote(node)
    for symbol in symbols_in(node):
        if symbol in t.analysis.outside:
            t.import_data_set(symbol)
    text = r_text(node)
    return string(deparse(node) if "\n" in text else text)


def _needs_session(t: Translator, node: Node) -> bool:
    """A string that is given to a public function reaches only data and the built-in functions."""
    functions = {name for name in calls_in(node) - {"~"} if name in t.variables or function_named(name)}
    if any(name in t.functions or python_name(name) not in BUILTINS for name in functions):
        return True
    values = (
        own for own in symbols_in(node) if own in t.analysis.outside and t.facts(own).shape != "function"
    )
    return not all(own.name in ("T", "F", "pi") or t.import_data_set(own) for own in values)


@idiom("~")
def _formula(t: Translator, node: Call, names: bool) -> Code:
    return Code(f"{t.imported('formula')}({code_text(t, node)})")


@idiom(ANY_CALL)
def _any_call(t: Translator, node: Call, names: bool) -> Code:
    name = called_name(node)
    if name is None or node in t.analysis.variables:
        return _own_call(t, node)
    function = function_named(name)
    if function is None or (name == "curve" and "xname" in dict(node.arguments)):
        raise NoIdiom
    with ExitStack() as stack:
        if isinstance(data := data_argument(node, t.trace), Symbol) and t.facts(data).shape == "frame":
            stack.enter_context(t.among(node, t.code(data)))
        if _is_public(function) and not t.literally and _suits_public(t, node, function):
            with suppress(NoIdiom):
                return _public_call(t, node, name, python_name(function.name))
        return _namespace_call(t, node, name, function)


def _suits_public(t: Translator, node: Call, function: Builtin) -> bool:
    """Only R's side dispatches on a class that Python has no type for, or knows a script's own options."""
    if function.name == "options":
        return all(label in _PUBLIC_OPTIONS for label, _ in node.arguments) and bool(node.arguments)
    if "..." in map(text_of, node.operands) or has_gaps(node):
        return False
    if python_name(function.name) in ("na_omit", "na_exclude") and t.facts(node).shape != "frame":
        return False  # a Series has no place for the list of what was left out
    if not _spells_keywords_in_full(t, node, function):
        return False
    has_methods = any(name.startswith(f"{function.name}.") for name in t.functions)
    is_unknown = bool(node.operands) and t.facts(node.operands[0]).shape in _DISPATCHED_BY_R
    return function.name not in GENERICS or not (has_methods or is_unknown)


def _spells_keywords_in_full(t: Translator, node: Call, function: Builtin) -> bool:
    """R lets a method's arguments be cut short, and passes over any that it lacks. Python does neither."""
    first = t.facts(node.operands[0]) if node.operands else UNSEEN
    method = getattr(type(first.example), python_name(function.name), None)
    if first.shape != "result" or not callable(method) or (declared := inspect.getfullargspec(method)).varkw:
        return True
    known = {*function.formals, *declared.args, *declared.kwonlyargs}
    return all(python_name(label) in known for label, _ in node.arguments if label)


def _own_call(t: Translator, node: Call) -> Code:
    closures = t.facts(node.function).closures
    definitions = {closure.definition for closure in closures}
    arguments = [
        own for own in node.arguments if text_of(own.value) != "..." or isinstance(own.value, Constant)
    ]
    is_kept = any(stays_r(t, own) for own in definitions)
    values = [value for _, value in arguments if value]
    if len(values) < len(arguments):
        raise NoIdiom
    if is_kept and not all(t.analysis.was_found(own) for value in values for own in symbols_in(value)):
        raise NoIdiom  # a function that stays R's may take a name that is no variable
    shows = any(calls_in(own) & {"substitute", "match.call", "sys.call"} for own in definitions)
    codes = [shown(t, own) if shows else t.stored(own) for own in values]
    if len(definitions) == 1 and not is_kept:
        names = [str(own.name) for own in definitions.pop().parameters]
        parameters = {python_name(own) if own != "..." else own: t.name(own) for own in names}
        takers = takers_of(list(parameters), arguments)
        by_position = names.index("...") if "..." in names else len(names)
    else:
        parameters, takers, by_position = {}, [None] * len(arguments), 0
    given = [Passed(own, label, code.text) for own, (label, _), code in zip(takers, arguments, codes)]
    texts = for_python_function(parameters, by_position, given)
    if len(arguments) < len(node.arguments):
        place = sum("=" not in text.partition("(")[0] for text in texts)
        texts = [*texts[:place], POSITIONAL_DOTS, *texts[place:], NAMED_DOTS]
    callee = t.name(node.name) if node.name else t.code(node.function).atom
    if callee.startswith("(lambda"):
        raise NoIdiom
    owner = next((code.owner for code in codes if code.owner in t.earlier.edited), SOME_VARIABLE)
    facts = t.facts(node)
    is_int = facts.is_int and not facts.named and not is_kept
    return Code(f"{callee}({', '.join(texts)})", usual_form(facts), is_int=is_int, owner=owner)


def _public_call(t: Translator, node: Call, r_name: str, name: str) -> Code:
    function = Builtin(name, getattr(api, name))
    declared = inspect.signature(getattr(api, name)).parameters.values()
    parameters = {own.name.removesuffix("_"): own.name for own in declared}
    by_position = sum(own.kind in (own.POSITIONAL_ONLY, own.POSITIONAL_OR_KEYWORD) for own in declared)
    shows = _shows_call(function) and node not in t.unprinted
    given = []
    for formal, (label, value) in zip(takers_of(function.formals, node.arguments), node.arguments):
        assert value is not None
        if formal in ("link", "variance") and isinstance(value, Constant):
            text = t.code(value).text
        elif formal in ("link", "variance"):
            raise NoIdiom  # a `Call:` line would show it in quotes
        elif function.takes_as_text(formal, label) or is_call(value, "~"):
            if _needs_session(t, value):
                raise NoIdiom
            text = code_text(t, value)
        elif t.facts(value).closures or (name.endswith("_test") and formal not in _TESTED):
            text = t.value(value).text
        else:
            text = (shown(t, value) if shows else t.value(value)).text
        given.append(Passed(formal, label, text))
    shares = any(t.facts(own).shape in ("frame", "result") for own in node.operands)
    text = f"{_function_name(t, r_name)}({', '.join(for_python_function(parameters, by_position, given))})"
    facts = t.facts(node)
    return Code(
        text,
        usual_form(facts),
        is_int=facts.is_int and facts.kind == "integer",
        owner=SOME_VARIABLE if shares else None,
    )


def _namespace_call(t: Translator, node: Call, r_name: str, function: Builtin) -> Code:
    callee = _in_namespace(t, r_name)
    callee = callee.replace("subtract", "negative") if len(node.arguments) == 1 else callee
    try:
        takers = matched(getattr(function, "default", function).formals, node.arguments)
    except RFormulaError:  # a method takes them
        takers = [None] * len(node.arguments)
    given = [_passed(t, node, function, place, formal) for place, formal in enumerate(takers)]
    texts = for_r_function(t, given, keeps_labels=python_name(function.name) in KEEP_LABELS)
    facts = t.facts(node)
    is_int = facts.is_int and facts.kind == "integer" and not facts.named
    return Code(f"{callee}({', '.join(texts)})", usual_form(facts), is_int=is_int)


def _passed(t: Translator, node: Call, function: Builtin, place: int, formal: str | None) -> Passed:
    """An argument of `R.name(...)`: a string or a function where R does not evaluate it at once."""
    (label, value), name = node.arguments[place], python_name(function.name)
    if value is None:
        text = "..."
    elif isinstance(value, Symbol) and value.name == "...":
        label, text = None, POSITIONAL_DOTS
    elif node.name in ("$", "$<-") and place == 1:
        text = string(text_of(value))
    elif takes_code(function, formal, label):
        text = code_text(t, value)
    elif name == "curve" and place == 0 and isinstance(value, Call):
        text = t.anonymous(t.as_function(value, "x"), "height").text
    elif is_delayed(function, formal) and (name != "ifelse" or not t.is_harmless(value)):
        catches_warnings = "warning" in dict(node.arguments)  # which NumPy does not give
        with t.without_idioms(catches_warnings):
            text = _delayed(t, value, name)
    elif isinstance(value, Lambda):
        text = t.anonymous(value, f"on_{label}" if name == "tryCatch" else "compute").text
    elif name in _NAMING and formal is None and label is None:
        label, text = naming(t, name, value)
    elif (name in _SHOWING or _shows_call(function)) and not is_call(value, "~") and node not in t.unprinted:
        text = shown(t, value).text
    else:
        text = _value_for(t, node, value, place, formal).text
    return Passed(formal, label, text)


def _value_for(t: Translator, node: Call, value: Node, place: int, formal: str | None) -> Code:
    facts = t.facts(value)
    is_subscript = place > 0 and formal != "values" and node.name in ("[", "[[", "replace")
    # pandas' NA would come back as a logical, which as a subscript is recycled.
    may_be_bare_na = facts.is_single and facts.is_number and not facts.is_plain
    with t.without_idioms(may_be_bare_na and (is_subscript or node.name in _ASKING_TYPE)):
        code = t.value(value, names=not is_subscript or facts.shape != "vector")
    if python_name(node.name or "") in SPELLING_NUMBERS:
        return as_printed(t, value, code)
    return as_typed(t, value, code) if _keeps_type(t, node, place) else code


def _shows_call(function: Builtin) -> bool:
    annotations = getattr(function, "default", function).annotations
    return "CallSite" in annotations.values() and python_name(function.name) not in _NOT_SHOWING


def _keeps_type(t: Translator, node: Call, place: int) -> bool:
    """Whether it could show on other data that an argument is an integer. On today's, the proof tells."""
    result = t.facts(node)
    if result.varies is not Varies.WITH_DATA or result.kind == "double" or result.unseen:
        return False
    if node.name in _TYPED_BY_FIRST:
        return place == 0
    is_last = place == len(node.arguments) - 1
    return not result.is_text and (node.name in _TYPED_BY_ALL or (node.name in _TYPED_BY_LAST and is_last))


def _delayed(t: Translator, node: Node, function: str) -> str:
    """Only `replicate` gives its code variables of its own, as a Python function has."""
    if "return" in calls_in(node, into_functions=False) or (function != "replicate" and t.leaks(node)):
        raise NoIdiom
    return t.anonymous(t.as_function(node), "trial" if function == "replicate" else "attempt").text
