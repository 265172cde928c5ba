"""Running another file of code, or a block, as if at the top level."""

from __future__ import annotations

from math import inf

from rformula.base.errors import Unsupported
from rformula.evaluation.builtins.logic import condition_holds
from rformula.evaluation.environments import Environment
from rformula.scripts.commands.language.calls import with_visibility
from rformula.scripts.connections import Connection, file_name, reader
from rformula.scripts.registry import command
from rformula.scripts.running import read_script, run_statement, statements_of
from rformula.scripts.session import current_session
from rformula.syntax.deparser import deparse_lines
from rformula.syntax.tree import Call, Node
from rformula.values.vectors import Value, Vector


def _echo(statement: Node, spaced: bool, longest: float) -> None:
    text = "> " + "\n+ ".join(deparse_lines(statement))
    if len(text) > longest:
        shown = text[: int(longest)]
        text = shown + (' ..." ... ' if shown.count('"') % 2 else " .... ") + "[TRUNCATED] "
    current_session().write("\n" * spaced + f"{text}\n")


def _scope_for(local: Value, scope: Environment) -> Environment:
    if isinstance(local, Environment):
        return local
    return scope if local is not None and condition_holds(local) else current_session().workspace


@command(invisible=True)
def source(
    scope: Environment,
    file: Value,
    local: Value = None,
    echo: bool = False,
    print_eval: bool | None = None,
    *,
    spaced: bool = True,
    max_deparse_length: float = 150,
    chdir: bool = False,
    encoding: str = "UTF-8",
) -> Vector:
    session, value = current_session(), None
    if encoding.upper() not in ("UTF-8", "UTF8", "UNKNOWN"):
        raise Unsupported(f'source(encoding = "{encoding}") is not supported')
    inside, folder = _scope_for(local, scope), session.folder
    if isinstance(file, Connection):
        statements = statements_of(reader(file).read())
    else:
        path = session.path(name := file_name(file))
        statements = statements_of(read_script(path), name)
        session.folder = path.parent if chdir else folder
    try:
        for statement in statements:
            if echo:
                _echo(statement, spaced, max_deparse_length)
            value = run_statement(statement, inside, echo if print_eval is None else print_eval)
    finally:
        if chdir:
            session.folder = folder
    return with_visibility(value)


@command(invisible=True)
def withAutoprint(scope: Environment, exprs: Node) -> Vector:
    value = None
    for statement in exprs.operands if isinstance(exprs, Call) and exprs.name == "{" else [exprs]:
        _echo(statement, spaced=False, longest=inf)
        value = run_statement(statement, scope)
    return with_visibility(value)
