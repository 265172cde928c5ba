"""Calling functions, and what a function can ask about its own call."""

from __future__ import annotations

from collections.abc import Sequence

from rformula.base.errors import RFormulaError
from rformula.base.numbers import NA
from rformula.base.result import python_name
from rformula.design.formulas import Formula, Language, as_formula
from rformula.design.terms import updated
from rformula.evaluation.builtins.language import written_name
from rformula.evaluation.builtins.operands import element_labels
from rformula.evaluation.environments import Environment
from rformula.evaluation.evaluator import arguments_of, value_of
from rformula.evaluation.functions import Builtin, Function, Promises, as_function
from rformula.evaluation.matching import DOTS, Supplied, match_arguments
from rformula.scripts.closures import CallEnvironment, Closure, running_call
from rformula.scripts.code import quoted, tree_of, written
from rformula.scripts.commands.environments import as_scope
from rformula.scripts.registry import command
from rformula.syntax.tree import Argument, Call, Lambda, Node, Symbol
from rformula.values.labels import label_texts
from rformula.values.vectors import Value, Vector, integers, r_list, texts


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
            spelt = tree_of(value) if spell and isinstance(value, Vector | Language | Function) else None
            supplied.append(Supplied.of(name or None, value, spelt))
    head = Symbol(what.data[0]) if isinstance(what, Vector) else tree_of(what)
    return function.apply(supplied, inside, Call(head, tuple(Argument(i.name, i.node) for i in supplied)))


@command
def match_fun(FUN: Function) -> Value:
    return FUN


@command
def force(x: Value) -> Value:
    return x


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
    matches = (
        [text] if text and text in known else [k for k in known if text and k and k.startswith(text)]
        for text in given
    )
    if not (chosen := [found[0] for found in matches if len(found) == 1]):
        raise RFormulaError(f"'arg' should be one of {', '.join(f'“{choice}”' for choice in known)}")
    return texts(chosen)


def _head(own: CallEnvironment) -> Node:
    return Symbol("FUN") if own.call is None else own.call.function


def call_of(own: CallEnvironment) -> Call:
    return own.call or Call(_head(own), tuple(Argument(item.name, item.node) for item in own.supplied))


@command
def sys_call(scope: Environment) -> Value:
    own = running_call(scope)
    return own and Language(call_of(own))


@command
def sys_function(scope: Environment) -> Value:
    return _own_call(scope, "sys.function").closure


@command
def match_call(
    scope: Environment, definition: Value = None, call: Value = None, expand_dots: bool = True
) -> Value:
    if call is None:
        own = _own_call(scope, "match.call")
        definition, head, supplied = definition or own.closure, _head(own), own.supplied
    else:
        head, supplied = call.tree.function, arguments_of(call.tree, scope)
    formals = _written_in_r(definition or _own_call(scope, "match.call").closure).formals
    given, rest = match_arguments(formals, supplied)
    dots = tuple(Argument(item.name, written(item)) for item in rest)
    arguments: list[Argument] = []
    for name in formals:
        if name == DOTS and dots:
            arguments += dots if expand_dots else [Argument(DOTS, Call(Symbol("list"), dots))]
        elif name in given:
            arguments.append(Argument(name, written(given[name])))
    return Language(Call(head, tuple(arguments)))


def _written_in_r(function: Value) -> Closure:
    if not isinstance(function, Closure):
        hint = "Only a script's own functions are written in R."
        raise RFormulaError(f"cannot show the definition of '{getattr(function, 'name', 'this')}'", hint=hint)
    return function


@command
def missing(scope: Environment, x: Node) -> bool:
    own, name = running_call(scope), written_name(x)
    if own is None or name not in own.closure.formals:
        raise RFormulaError("'missing' can only be used for arguments")
    if name == DOTS:
        return not own.variables[DOTS]
    return type(own.variables.get(name)) is Supplied and (name not in own.given or _is_gap(own.given[name]))


def _is_gap(argument: Supplied) -> bool:
    """Whether the argument only hands on one that its own caller left out, and that has no default."""
    if not (isinstance(argument.node, Symbol) and isinstance(argument.scope, CallEnvironment)):
        return False
    held = argument.scope.variables.get(argument.node.name)
    return type(held) is Supplied and (held.is_empty or (held.scope is not argument.scope and _is_gap(held)))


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


@command
def formals(fun: Function) -> Value:
    own = _written_in_r(fun)
    return r_list((quoted(default) for _, default in own.definition.parameters), own.formals) or None


@command
def body(fun: Function) -> Value:
    return quoted(_written_in_r(fun).definition.body)


@command("body<-")
def set_body(fun: Function, value: Value) -> Value:
    own = _written_in_r(fun)
    return Closure(Lambda(own.definition.parameters, tree_of(value)), own.scope)


@command
def getCall(x: Value) -> Value:
    return getattr(x, "call", None)


@command
def update(
    scope: Environment, object: Value, formula_: Value = None, *, changes: Promises, evaluate: bool = True
) -> Value:
    """A fit's call is changed and evaluated again, so the new fit sees the variables as they are now."""
    if isinstance(object, Formula):
        new = [formula_, *(item.value for item in changes if item.name in ("new", None))]
        result = updated(object, as_formula(next(filter(None, new), None)))
        return Formula(result.tree, object.scope)
    old = getCall(object)
    if not isinstance(old, Language) or not isinstance(old.tree, Call):
        raise RFormulaError("need an object with call component")
    arguments = {python_name(item.name or ""): item for item in old.tree.arguments}
    if formula_ is not None:
        tree = updated(object.terms, as_formula(formula_)).tree
        arguments["formula"] = Argument("formula", tree)
    for name, node in _named(changes):
        arguments[python_name(name)] = Argument(name, node)
    kept = tuple(item for item in arguments.values() if getattr(item.value, "kind", None) != "NULL")
    call = Call(old.tree.function, kept)
    if not evaluate:
        return Language(call)
    return value_of(call, scope)


def _named(changes: Sequence[Supplied]) -> list[tuple[str, Node | None]]:
    if not all(item.name for item in changes):
        raise RFormulaError("the arguments to change must be named")
    return [(str(item.name), written(item)) for item in changes]
