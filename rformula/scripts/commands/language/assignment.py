"""Assignment. `f(x, i) <- v` is `x <- `f<-`(x, i, value = v)`, and each `f<-` is an ordinary function."""

from __future__ import annotations

from rformula.base.errors import RFormulaError, Unsupported
from rformula.evaluation.environments import Environment
from rformula.evaluation.evaluator import arguments_of, function_of, observed, value_of
from rformula.evaluation.functions import Function
from rformula.evaluation.matching import Supplied
from rformula.scripts.in_place import Step, set_in_place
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
    return _assign(target, value, scope, owner_of(_variable_of(target), scope.parent))


def owner_of(name: str, scope: Environment | None) -> Environment:
    """The nearest environment that has the variable, or else the workspace."""
    session = current_session()
    owners = (own for own in (scope.chain() if scope else ()) if name in own.variables)
    return next((own for own in owners if own is not session.library), session.workspace)


def _variable_of(target: Node) -> str:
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
    name = _variable_of(target)
    if name == ".Random.seed":
        raise Unsupported("setting .Random.seed is not supported", hint="Use set.seed().")
    if not isinstance(target, Call):
        owner.variables[name] = value
    elif not set_in_place(owner.variables, name, steps := _steps(target, scope), value):
        owner.variables[name] = _replaced(steps, value_of(Symbol(name, target.span), owner), value, scope)
    return current_session().hide(value)


def _steps(target: Node | None, scope: Environment) -> list[Step]:
    """The calls that lead to a part of a variable, from the outermost in."""
    steps = []
    while isinstance(target, Call):
        steps.append(Step(target, arguments_of(target, scope)[1:]))
        target = target.arguments[0].value
    return steps


def _replacement_function(call: Call, scope: Environment) -> Function:
    """`f<-` for a call of `f`, or of `package::f`."""
    head = call.function.operands[-1] if isinstance(call.function, Call) else call.function
    name = head.name if isinstance(head, Symbol) else ""
    return function_of(Call(Symbol(f"{name}<-", call.function.span), ()), scope)


def _replaced(steps: list[Step], whole: Value, value: Value, scope: Environment) -> Value:
    """The variable's new value, once `value` has been put in the part of it that the steps lead to."""
    containers = [whole]  # from the variable inwards
    for call, arguments in reversed(steps[1:]):
        supplied = [Supplied.of(None, containers[-1]), *arguments]
        containers.append(function_of(call, scope).apply(supplied, scope, call))
    for (call, arguments), container in zip(steps, reversed(containers)):
        replace = _replacement_function(call, scope)
        observed(call.operands[0], container)
        supplied = [Supplied.of(None, container), *arguments, Supplied.of("value", value)]
        value = replace.apply(supplied, scope, call)
        observed(call.function, value)  # what the container has become
    return value
