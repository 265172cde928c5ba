"""Calling functions, and what a function can ask about its own call."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress

from rformula.base.checks import choose
from rformula.base.errors import RFormulaError
from rformula.base.names import dotted_name
from rformula.base.numbers import NA
from rformula.design.formulas import Formula, Language
from rformula.evaluation.builtins.language import written_name
from rformula.evaluation.builtins.operands import element_labels
from rformula.evaluation.environments import Environment
from rformula.evaluation.evaluator import arguments_of, value_of
from rformula.evaluation.functions import Builtin, Function, Promises, as_function
from rformula.evaluation.matching import DOTS, Supplied, relayed_names
from rformula.scripts.closures import CallEnvironment, Closure, is_gap, match_own_arguments, running_call
from rformula.scripts.code import embedded, written
from rformula.scripts.commands.language.environments import as_scope, parent_frame
from rformula.scripts.registry import command
from rformula.scripts.session import current_session
from rformula.syntax.tree import Argument, Call, Node, Symbol
from rformula.values.labels import label_texts
from rformula.values.vectors import Value, Vector, integers, logicals, r_list, texts


def _own_call(scope: Environment, asking: str) -> CallEnvironment:
    if (own := running_call(scope)) is None:
        raise RFormulaError(f"{asking}() was called from outside a function")
    return own


@command
def do_call(scope: Environment, what: Value, args: Value, quote: bool = False, envir: Value = None) -> Value:
    if not isinstance(args, Vector) or args.kind != "list":
        raise RFormulaError("second argument must be a list")
    inside = scope if envir is None else as_scope(envir, scope)
    function = as_function(what, inside)
    # Spelling out a large value is slow, so it is done only for a function that shows or reads its call.
    spell = isinstance(function, Builtin) and function.reads_code
    supplied = []
    labels = element_labels(args)
    for name, value in zip([""] * len(args) if labels is None else label_texts(labels), args.data):
        if isinstance(value, Language) and not isinstance(value, Formula) and not quote:
            supplied.append(Supplied(name or None, value.tree, inside, value_of))
        else:
            spelt = embedded(value) if spell and isinstance(value, Vector | Language | Function) else None
            supplied.append(Supplied.of(name or None, value, spelt))
    head = Symbol(what.data[0]) if isinstance(what, Vector) else embedded(function)
    return function.apply(supplied, inside, Call(head, tuple(Argument(i.name, i.node) for i in supplied)))


@command
def match_fun(FUN: Function) -> Value:
    return FUN


@command
def force(x: Value) -> Value:
    return x


@command
def withVisible(x: Supplied) -> Vector:
    current_session().reveal()
    return with_visibility(x.value)


def with_visibility(value: Value) -> Vector:
    return r_list([value, logicals(current_session().is_visible(value))], ("value", "visible"))


@command
def match_arg(
    scope: Environment, arg: Supplied, choices: Vector | None = None, several_ok: bool = False
) -> Vector:
    if choices is None:
        own = _own_call(scope, "match.arg")
        default = dict(own.closure.definition.parameters).get(written_name(arg.node or ""))
        if default is None:
            raise RFormulaError("'arg' must be an argument whose default lists the choices")
        choices = value_of(default, own)
    known = choices.data.tolist()
    if arg.value is None:
        return texts(known[:1])
    if not isinstance(arg.value, Vector) or arg.value.kind != "character":
        raise RFormulaError("'arg' must be NULL or a character vector")
    given = arg.value.data.tolist()
    if not several_ok and given == known:
        return texts(known[:1])
    if not several_ok and len(given) != 1:
        raise RFormulaError("'arg' must be of length 1")
    chosen = []
    for text in given:
        with suppress(RFormulaError):  # with several, one that matches nothing is passed over
            chosen.append(choose(text, known, "arg"))
    return texts(chosen or [choose(given[0] if given else None, known, "arg")])


def _depth(scope: Environment) -> int:
    """The number of the call that the scope belongs to. Only functions written in R are counted."""
    own, calls = running_call(scope), current_session().calls
    return calls.index(own) + 1 if own in calls else 0


def _numbered(which: int, scope: Environment) -> CallEnvironment | None:
    calls = current_session().calls
    if not 0 <= (number := which if which > 0 else _depth(scope) + which) <= len(calls):
        raise RFormulaError("not that many frames on the stack")
    return calls[number - 1] if number else None


@command
def sys_nframe(scope: Environment) -> int:
    return _depth(scope)


@command
def sys_parent(scope: Environment, n: int = 1) -> int:
    return _depth(parent_frame(scope, n))


@command
def sys_frame(scope: Environment, which: int = 0) -> Value:
    return (which and _numbered(which, scope)) or current_session().workspace


@command
def sys_call(scope: Environment, which: int = 0) -> Value:
    own = _numbered(which, scope)
    return own and Language(own.as_called())


@command
def sys_function(scope: Environment, which: int = 0) -> Value:
    own = _numbered(which, scope)
    return own and own.closure


def _in_full(
    formals: Sequence[str], supplied: Sequence[Supplied], relayed: Mapping[Supplied, Node], expand_dots: bool
) -> tuple[Argument, ...]:
    """The arguments under their full names, in the order of the formals."""
    given, rest = match_own_arguments(formals, supplied)
    dots = tuple(Argument(item.name, relayed.get(item) or written(item)) for item in rest)
    arguments: list[Argument] = []
    for name in formals:
        if name == DOTS and dots:
            arguments += dots if expand_dots else [Argument(DOTS, Call(Symbol("pairlist"), dots))]
        elif name in given:
            arguments.append(Argument(name, relayed.get(given[name]) or written(given[name])))
    return tuple(arguments)


def matched_call(call: Call | None, name: str, formals: Sequence[str]) -> Call:
    """What `match.call` would give in R's function of this name."""
    supplied = [Supplied(label, node, None, None) for label, node in (call.arguments if call else ())]
    return Call(Symbol(name), _in_full(formals, supplied, {}, expand_dots=True))


@command
def match_call(
    scope: Environment, definition: Value = None, call: Value = None, expand_dots: bool = True
) -> Value:
    if call is None:
        own = _own_call(scope, "match.call")
        definition, head, supplied = definition or own.closure, own.as_called().function, own.supplied
        relayed = relayed_names(supplied, own.call)
    elif isinstance(call, Language) and isinstance(call.tree, Call):
        head, supplied, relayed = call.tree.function, arguments_of(call.tree, scope), {}
    else:
        raise RFormulaError("invalid 'call' argument")
    if not isinstance(function := definition or _own_call(scope, "match.call").closure, Closure | Builtin):
        raise RFormulaError("invalid 'definition' argument")
    formals = [name if isinstance(function, Closure) else dotted_name(name) for name in function.formals]
    return Language(Call(head, _in_full(formals, supplied, relayed, expand_dots)))


@command
def missing(scope: Environment, x: Node) -> bool:
    own, name = running_call(scope), written_name(x)
    if own is None or name not in own.closure.formals:
        raise RFormulaError("'missing' can only be used for arguments")
    if name == DOTS:
        return not own.variables[DOTS]
    return type(own.variables.get(name)) is Supplied and (name not in own.given or is_gap(own.given[name]))


@command
def nargs(scope: Environment) -> Vector:
    own = running_call(scope)
    return integers(len(own.supplied) if own else NA)


def _dots(scope: Environment) -> list[Supplied]:
    if not isinstance(dots := scope.find(DOTS), list):
        raise RFormulaError("incorrect context: the current call has no '...' to look in")
    return dots


@command("...length")
def dots_length(scope: Environment) -> int:
    return len(_dots(scope))


@command("...names")
def dots_names(scope: Environment) -> Value:
    names = [item.name or "" for item in _dots(scope)]
    return texts(names) if any(names) else None


@command("...elt")
def dots_element(scope: Environment, n: int) -> Value:
    return value_of(Symbol(f"..{n}"), scope)


@command(invisible=True)
def on_exit(scope: Environment, expr: Node | None = None, add: bool = False, after: bool = True) -> None:
    if own := running_call(scope):
        kept, new = own.on_exit if add else [], [expr] if expr else []
        own.on_exit = kept + new if after else new + kept


@command
def Recall(scope: Environment, arguments: Promises) -> Value:
    own = _own_call(scope, "Recall")
    return own.closure.apply(arguments, scope, own.call)
