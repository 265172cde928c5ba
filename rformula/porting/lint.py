"""Notes for linters, where a port must do as its script does, or they cannot see into a string of R."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterator

from rformula.porting.layout import names_read

_Finding = tuple[int, str]
_FUNCTIONS = (ast.FunctionDef, ast.Lambda)


def with_notes(python: str) -> str:
    lines, tree = python.split("\n"), ast.parse(python)
    notes: dict[int, set[str]] = defaultdict(set)
    ends = {
        line: node.end_lineno
        for node in ast.walk(tree)
        if isinstance(node, ast.Constant) and node.end_lineno
        for line in range(node.lineno, node.end_lineno)
    }
    for line, rule in (*_unused(tree), *_redefined(tree), *_closed_over(tree)):
        notes[ends.get(line, line) - 1].add(rule)
    for place, rules in notes.items():
        lines[place] += f"  # noqa: {', '.join(sorted(rules))}"
    return "\n".join(lines)


def _own_nodes(scope: ast.AST) -> Iterator[ast.AST]:
    """The nodes of a scope in their order, with its functions but without what is inside them."""
    for child in ast.iter_child_nodes(scope):
        yield child
        if not isinstance(child, _FUNCTIONS):
            yield from _own_nodes(child)


def _stored(scope: ast.AST) -> set[str]:
    return {
        own.id for own in _own_nodes(scope) if isinstance(own, ast.Name) and isinstance(own.ctx, ast.Store)
    }


def _unused(tree: ast.Module) -> Iterator[_Finding]:
    """A function's variable that only a string of R reads looks unused."""
    for function in ast.walk(tree):
        if isinstance(function, ast.FunctionDef):
            shared = {
                name
                for own in _own_nodes(function)
                if isinstance(own, ast.Global | ast.Nonlocal)
                for name in own.names
            }
            used = names_read(function) | shared | {own.arg for own in function.args.args}
            last = {
                target.id: target
                for own in _own_nodes(function)
                if isinstance(own, ast.Assign)
                for target in own.targets
                if isinstance(target, ast.Name)
            }
            yield from (
                (own.lineno, "F841") for name, own in last.items() if name not in used and name[0] != "_"
            )


def _redefined(tree: ast.Module) -> Iterator[_Finding]:
    """A function may be defined again before Python has seen it used."""
    unread: set[str] = set()
    for statement in tree.body:
        unread -= names_read(statement)
        names = (
            [statement.name]
            if isinstance(statement, ast.FunctionDef)
            else _stored(statement)
            if isinstance(statement, ast.Assign)
            else []
        )
        yield from ((statement.lineno, "F811") for name in names if name in unread)
        unread = unread - set(names) | (set(names) if isinstance(statement, ast.FunctionDef) else set())


def _closed_over(tree: ast.Module) -> Iterator[_Finding]:
    """As in R, a function that is made in a loop reads the loop's variables when it is called."""
    for loop in ast.walk(tree):
        if isinstance(loop, ast.For | ast.While):
            changing = _stored(loop)
            for function in (own for own in _own_nodes(loop) if isinstance(own, _FUNCTIONS)):
                own_names = {own.arg for own in ast.walk(function) if isinstance(own, ast.arg)}
                names = [own for own in ast.walk(function) if isinstance(own, ast.Name)]
                own_names |= {own.id for own in names if isinstance(own.ctx, ast.Store)}
                yield from ((own.lineno, "B023") for own in names if own.id in changing - own_names)
