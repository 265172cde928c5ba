"""Notes for linters, where a port must do as its script does, or they cannot see into a string of R."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise, zip_longest

from rformula.porting.writing.layout import names_read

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
    for line, rule in (*_unused(tree), *_redefined(tree), *_closed_over(tree), *_in_r_style(tree)):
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
        defined = {statement.name} if isinstance(statement, ast.FunctionDef) else set()
        names = _stored(statement) if isinstance(statement, ast.Assign) else defined
        yield from ((statement.lineno, "F811") for name in names if name in unread)
        unread = (unread - names) | defined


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


def _in_r_style(tree: ast.Module) -> Iterator[_Finding]:
    """What ruff would have shorter. Most of its shorter forms treat a missing value otherwise."""
    for parent in ast.walk(tree):
        parameters = {own.arg for own in parent.args.args} if isinstance(parent, ast.FunctionDef) else set()
        for loop in _own_nodes(parent) if parameters else ():
            if isinstance(loop, ast.For) and ast.unparse(loop.target) in parameters:
                yield loop.lineno, "PLR1704"
        for block in (getattr(parent, name, None) for name in ("body", "orelse")):
            for node, following in zip_longest(block, block[1:]) if isinstance(block, list) else ():
                yield from _of_statement(node, following)
        if isinstance(parent, ast.BoolOp) and isinstance(parent.op, ast.And):
            for one, other in pairwise(parent.values):
                first, second = _ordering(one), _ordering(other)
                if first and second and ("<" in ast.unparse(one)) == ("<" in ast.unparse(other)):
                    shared = {first[1]} & {second[0]} | {first[0]} & {second[1]}
                    yield from ((parent.lineno, "PLR1716") for own in shared if own.isidentifier())


def _ordering(node: ast.expr) -> tuple[str, str] | None:
    """The smaller side and the larger side of a comparison."""
    match node:
        case ast.Compare(left, [ast.Lt() | ast.LtE()], [right]) | ast.Compare(
            right, [ast.Gt() | ast.GtE()], [left]
        ):
            return ast.unparse(left), ast.unparse(right)
    return None


def _of_statement(node: ast.stmt, following: ast.stmt | None) -> Iterator[_Finding]:
    match node:
        case ast.For(ast.Name(name), values) if name in names_read(values):
            yield node.lineno, "B020"
        case ast.If(test, [ast.Assign([target], value)], []):
            if set(_ordering(test) or ()) == {ast.unparse(target), ast.unparse(value)}:
                yield node.lineno, "PLR1730"
        case ast.If(_, body, [ast.If(_, other)]) if list(map(ast.dump, body)) == list(map(ast.dump, other)):
            yield node.lineno, "SIM114"
        case ast.If(_, [ast.Return(ast.Constant(bool(answer)))], otherwise):
            rest = otherwise or ([following] if following else [])
            if list(map(ast.unparse, rest)) == [f"return {not answer}"]:
                yield node.lineno, "SIM103"
        case ast.Assign([ast.Name(name)], ast.Constant(0)) if isinstance(following, ast.For):
            skips = any(isinstance(own, ast.Continue) for own in ast.walk(following))
            steps = (own for own in following.body if ast.unparse(own) == f"{name} += 1" and not skips)
            yield from ((own.lineno, "SIM113") for own in steps)
