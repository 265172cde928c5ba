"""Assignment. `f(x, i) <- v` is `x <- `f<-`(x, i, value = v)`, and each `f<-` is an ordinary function."""

from __future__ import annotations

from rformula.base.errors import RFormulaError, Unsupported
from rformula.evaluation.environments import Environment
from rformula.evaluation.evaluator import arguments_of, function_of, observed, value_of
from rformula.evaluation.matching import Supplied
from rformula.scripts.in_place import set_in_place
from rformula.scripts.registry import keyword
from rformula.scripts.session import current_session
from rformula.syntax.tree import Call, Constant, Node, Symbol
from rformula.values.vectors import Value


@keyword("<-", "=")
def assign_here(scope: Environment, target: Node, source: Node) -> Value:
    return _assign(target, value_of(source, scope), scope, scope)


@keyword("<<-")
def assign_outside(scope: Environment, target: Node, source: Node) -> Value:
    value = value_of(source, scope)
    name, workspace = variable_of(target), current_session().workspace
    outside = scope.parent.chain() if scope.parent else ()
    library = current_session().library
    owners = (owner for owner in outside if name in owner.variables and owner is not library)
    return _assign(target, value, scope, next(owners, workspace))


def variable_of(target: Node) -> str:
    """The name that an assignment to `target` binds."""
    if type(target) is Symbol:
        return target.name
    while isinstance(target, Call) and target.arguments and (inner := target.arguments[0].value):
        target = inner
    match target:
        case Symbol(name) | Constant(str(name)):
            return name
    raise RFormulaError("invalid (do_set) left-hand side to assignment", span=target.span)


def _assign(target: Node, value: Value, scope: Environment, owner: Environment) -> Value:
    name = variable_of(target)
    if name == ".Random.seed":
        raise Unsupported("setting .Random.seed is not supported", hint="Use set.seed().")
    if not isinstance(target, Call):
        owner.variables[name] = value
    elif not set_in_place(owner.variables, name, steps := _steps(target, scope), value):
        owner.variables[name] = _replaced(steps, value_of(Symbol(name, target.span), owner), value, scope)
    return current_session().hide(value)


def _steps(target: Node | None, scope: Environment) -> list[tuple[Call, list[Supplied]]]:
    """The calls that lead to a part of a variable, from the outermost in, with their further arguments."""
    steps = []
    while isinstance(target, Call):
        steps.append((target, arguments_of(target, scope)[1:]))
        target = target.arguments[0].value
    return steps


def _replaced(
    steps: list[tuple[Call, list[Supplied]]], whole: Value, value: Value, scope: Environment
) -> Value:
    """The variable's new value, once `value` has been put in the part of it that the steps lead to."""
    containers = [whole]  # from the variable inwards
    for step, arguments in reversed(steps[1:]):
        containers.append(
            function_of(step, scope).apply([Supplied.of(None, containers[-1]), *arguments], scope, step)
        )
    for (step, arguments), container in zip(steps, reversed(containers)):
        name = step.name or getattr(getattr(step.function, "operands", [None])[-1], "name", "")
        replace = function_of(Call(Symbol(f"{name}<-", step.function.span), ()), scope)
        observed(step.operands[0], container)
        value = replace.apply(
            [Supplied.of(None, container), *arguments, Supplied.of("value", value)], scope, step
        )
        observed(step.function, value)  # what the container has become
    return value
