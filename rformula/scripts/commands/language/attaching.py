"""Putting the columns of a data frame on the search path, and taking them off."""

from __future__ import annotations

from rformula.base.errors import RFormulaError, Unsupported
from rformula.evaluation.environments import ABSENT, Environment
from rformula.evaluation.matching import Supplied
from rformula.scripts.commands.language.environments import as_scope
from rformula.scripts.registry import command
from rformula.scripts.search_path import Attached, Package, search_path
from rformula.scripts.session import current_session
from rformula.syntax.deparser import deparse
from rformula.values.coercion import as_texts
from rformula.values.vectors import Value, Vector, texts


@command(invisible=True)
def attach(what: Supplied, pos: int = 2, name: str | None = None, warn_conflicts: bool = True) -> Value:
    session = current_session()
    if not 2 <= pos <= len(path := search_path()):
        raise RFormulaError("invalid 'pos' argument")
    if isinstance(what.value, Vector) and what.value.kind != "list":
        raise RFormulaError("'attach' only works for lists, data frames and environments")
    source = as_scope(what.value, Environment())
    if isinstance(front := path[pos - 2][1], Package):
        raise Unsupported("attaching behind R's own packages is not supported")
    attached = Attached.behind(front, name or (deparse(what.node) if what.node else ""))
    attached.variables |= {own: source.own(own) for own in source.own_names()}
    if warn_conflicts and (masked := sorted(attached.variables.keys() & session.workspace.variables)):
        subject = "objects are" if len(masked) > 1 else "object is"
        session.tell(f"The following {subject} masked _by_ .GlobalEnv:\n\n    {', '.join(masked)}\n\n")
    return attached


@command(invisible=True)
def detach(
    name: Supplied | None = None, pos: int = 2, unload: bool = False, character_only: bool = False
) -> None:
    """No package is ever loaded, so there is nothing to unload."""
    wanted = str(pos)
    if name is not None:
        node = None if character_only else name.node
        wanted = deparse(node).strip('"') if node else as_texts(name.value)[0]
    for position, inner in enumerate(current_session().workspace.chain(), 2):
        if isinstance(inner.parent, Attached) and wanted in (str(position), inner.parent.name):
            inner.parent = inner.parent.parent
            return
    raise RFormulaError("invalid 'name' argument", hint="Nothing of that name is attached.")


@command
def find(what: str) -> Vector:
    return texts(name for name, own in search_path() if own.own(what) is not ABSENT)


@command
def search() -> Vector:
    return texts(name for name, _ in search_path())
