"""What a script's own generic functions and methods call to find the next method."""

from __future__ import annotations

from rformula.base.errors import RFormulaError
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Promises
from rformula.evaluation.matching import DOTS, Supplied
from rformula.scripts.closures import CallEnvironment, Dispatch, Return, running_call
from rformula.scripts.commands.language.classes import dispatch_classes
from rformula.scripts.dispatch import Generic, script_method
from rformula.scripts.registry import command
from rformula.scripts.session import current_session
from rformula.values.vectors import Value


def _first_argument(own: CallEnvironment) -> Value:
    """As it was given, whatever the function has since assigned to it."""
    if not own.closure.formals:
        return None
    if (first := own.closure.formals[0]) == DOTS:
        return own.variables[DOTS][0].value if own.variables[DOTS] else None
    return own.given[first].value if first in own.given else own.own(first)


@command
def UseMethod(scope: Environment, generic: str, object: Supplied | None = None) -> Value:
    if (own := running_call(scope)) is None:
        raise RFormulaError("UseMethod called from outside a function")
    subject = _first_argument(own) if object is None else object.value
    classes = dispatch_classes(subject)
    if found := script_method(generic, (*classes, "default"), own.supplied, own, own.call):
        raise Return(found(), own)
    if isinstance(ours := current_session().library.find_function(generic), Generic):
        raise Return(ours.built_in_method(subject, classes).apply(own.supplied, own.caller, own.call), own)
    listed = classes[0] if len(classes) == 1 else f"c({', '.join(map(repr, classes))})"
    raise RFormulaError(f"no applicable method for '{generic}' applied to an object of class \"{listed}\"")


@command
def NextMethod(
    scope: Environment, generic: str | None = None, object: Supplied | None = None, *, more: Promises
) -> Value:
    """As in R, the next method gets the arguments of this one, whatever `object` is."""
    if (own := running_call(scope)) is None:
        raise RFormulaError("NextMethod called from outside a method dispatch")
    name, classes = own.dispatch or _called_directly(own, generic)
    replaced = {item.name for item in more if item.name}
    supplied = [*(item for item in own.supplied if item.name not in replaced), *more]
    if found := script_method(name, (*classes, "default"), supplied, own, own.call):
        return found()
    ours = current_session().library.find_function(name)
    if ours is None:
        raise RFormulaError("no more methods for NextMethod")
    if isinstance(ours, Generic):
        ours = ours.built_in_method(_first_argument(own), classes)
    return ours.apply(supplied, own.caller, own.call)


def _called_directly(own: CallEnvironment, generic: str | None) -> Dispatch:
    name, classes = (own.call and own.call.name) or "", dispatch_classes(_first_argument(own))
    for position, kind in enumerate(classes):
        if name.endswith(f".{kind}"):
            return Dispatch(name.removesuffix(f".{kind}"), classes[position + 1 :])
    return Dispatch(generic or name.partition(".")[0], classes)
