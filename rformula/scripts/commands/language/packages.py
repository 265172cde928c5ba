"""Packages and data sets. Whatever we have of a package is there from the start, so loading only checks."""

from __future__ import annotations

import inspect

from rformula import api
from rformula.base.errors import RFormulaError, unused_argument, warn
from rformula.base.names import dotted_name, python_name
from rformula.evaluation.builtins.language import PACKAGES, check_package, not_exported, written_name
from rformula.evaluation.environments import ABSENT, Environment
from rformula.evaluation.functions import Builtin, Promises
from rformula.evaluation.matching import Supplied
from rformula.evaluation.r_functions import package_of
from rformula.scripts.commands.language.environments import place_of
from rformula.scripts.data_sets import data_set_names, loaded_by
from rformula.scripts.registry import command
from rformula.scripts.search_path import Attached, search_path
from rformula.scripts.session import current_session
from rformula.syntax.tree import Call, Node, Symbol
from rformula.values.coercion import as_texts
from rformula.values.vectors import Value, Vector, matrix, objects, texts

_DEPENDS = {"car": "carData", "lmtest": "zoo"}  # which R attaches too, and so lists


def _attach_package(name: str) -> None:
    if name in _DEPENDS:
        _attach_package(_DEPENDS[name])
    if (label := f"package:{name}") not in dict(search_path()):
        Attached.behind(current_session().workspace, label)


def _name_in(argument: Supplied, evaluated: bool = False) -> str:
    """A name that may be written without quotes."""
    if isinstance(argument.node, Symbol) and not evaluated:
        return argument.node.name
    if not isinstance(value := argument.value, Vector) or value.kind != "character" or len(value) != 1:
        raise RFormulaError("'package' must be of length 1", hint="It must be one name.")
    return str(value.data[0])


@command(invisible=True)
def library(
    package: Supplied,
    *,
    character_only: bool = False,
    logical_return: bool = False,
    warn_conflicts: bool = True,
    quietly: bool = False,
    verbose: bool = False,
) -> Value:
    """Loading says nothing here, so there is nothing for the last three arguments to silence."""
    check_package(name := _name_in(package, character_only))
    _attach_package(name)
    return True if logical_return else attached_packages()


@command(".packages", invisible=True)
def attached_packages() -> Vector:
    return texts(name.removeprefix("package:") for name, _ in search_path() if name.startswith("package:"))


@command("installed.packages")
def installed_packages() -> Vector:
    return matrix(objects(PACKAGES)[:, None], PACKAGES, ["Package"], "character")


@command(invisible=True)
def require(
    package: Supplied, *, quietly: bool = False, warn_conflicts: bool = True, character_only: bool = False
) -> bool:
    """R's FALSE for a package that is not installed would send the script down another path than in R."""
    check_package(name := _name_in(package, character_only))
    _attach_package(name)
    return True


@command(invisible=True)
def requireNamespace(package: str, *, quietly: bool = False) -> bool:
    check_package(package)
    return True


@command("install.packages", invisible=True)
def install_packages(arguments: Promises) -> None:
    current_session().notice(f"install.packages() does nothing. Built in are {', '.join(PACKAGES)}.")


@command("::", ":::")
def exported(pkg: Node, name: Node) -> Value:
    check_package(package := written_name(pkg))
    value = Environment(parent=current_session().library).find(member := written_name(name))
    if value is ABSENT:
        raise not_exported(package, member)
    return value


@command(invisible=True)
def data(
    named: Promises, list_: Vector | None = None, package: str | None = None, envir: Value = None
) -> Vector:
    session = current_session()
    variables = place_of(envir, session.workspace).variables
    if unknown := [item.name for item in named if item.name]:
        raise unused_argument(unknown[0])
    if package is not None:
        check_package(package)
    names = [*map(_name_in, named), *(() if list_ is None else as_texts(list_))]
    if not names:
        session.notice(f"The data sets are {', '.join(data_set_names())}.")
    for name in names:
        if not (members := loaded_by(name)):
            warn(f"data set ‘{name}’ not found")  # as in R, the error comes if it is used
        variables |= {member: session.library.own(member) for member in members}
    return texts(names)


@command("help", "?", invisible=True)
def help_(topic: Supplied, package: Supplied | None = None) -> None:
    """Our own page, on standard error so that a script's output stays its results."""
    if package is not None:
        check_package(_name_in(package))
    match topic.node:
        case Call(Symbol("::" | "?")) as qualified:  # `?MASS::rlm`, or `??rlm`
            name = written_name(qualified.operands[-1])
        case _:
            name = _name_in(topic)
    current_session().tell(_page(name))


def _page(name: str) -> str:
    library = current_session().library
    if name in data_set_names():
        return f"{name} is one of R's data sets. See str({name}).\n"
    function = library.find_function(name)
    if not isinstance(function, Builtin):
        if package := package_of(name):
            return f"R has {name} in package {package}. It is not available here.\n"
        return f"No documentation for ‘{name}’ in specified packages and libraries\n"
    # `env`, and what follows a docstring's first paragraph, are for callers in Python.
    is_public = python_name(name) in vars(api)
    usage = ", ".join(dotted_name(own) for own in function.formals if not (is_public and own == "env"))
    summary = (inspect.getdoc(function.body) or "").partition("\n\n")[0]
    return f"{name}({usage})\n\n{summary}".rstrip() + "\n"
