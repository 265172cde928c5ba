"""Finding what the caller wrote for each argument, from its source text or else from its bytecode."""

from __future__ import annotations

import ast
import dis
import linecache
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from types import CodeType, FrameType, ModuleType, SimpleNamespace
from typing import Any

import pandas as pd

from rformula.evaluation.python_variables import R_NAMES
from rformula.evaluation.r_spelling import spell_expression, spell_value
from rformula.syntax.tree import Node, Symbol, call

Written = tuple[list[Node], dict[str, Node]]
_spelt: dict[tuple[int, int, Any], tuple[CodeType, Written | None]] = {}
_REMEMBERED_CALLS = 512


def written_arguments(
    frame: FrameType, function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> Written:
    """R's spelling of each positional and each named argument of the call that `frame` is making."""
    # Code objects from different files compare equal, so they are told apart by identity and kept alive.
    key = id(frame.f_code), frame.f_lasti, function
    known = _spelt.get(key)
    if known is None:
        if len(_spelt) >= _REMEMBERED_CALLS:
            _spelt.clear()
        known = _spelt[key] = frame.f_code, _from_source(frame, function)
    written = known[1]
    if written is not None and len(written[0]) == len(args) and written[1].keys() == kwargs.keys():
        return written
    return _from_values(frame, function, args, kwargs)


def _from_source(frame: FrameType, function: Any) -> Written | None:
    # `executing` keeps all the code that it is shown, and `eval` in a loop makes code without end.
    if not linecache.getlines(frame.f_code.co_filename, frame.f_globals):
        return None
    import executing

    running = executing.Source.executing(frame)
    node = running.node or _call_in_place(running.statements or (), frame)
    if not isinstance(node, ast.Call) or any(isinstance(argument, ast.Starred) for argument in node.args):
        return None
    # Under `map(lm, ...)` the call being made is another function's.
    if _resolve(node.func, frame) is not function:
        return None
    r_names = frame.f_globals.get(R_NAMES)
    named = {keyword.arg or "**": spell_expression(keyword.value, r_names) for keyword in node.keywords}
    return [spell_expression(argument, r_names) for argument in node.args], named


def _call_in_place(statements: Iterable[ast.stmt], frame: FrameType) -> ast.Call | None:
    """The call whose text the running instruction spans. `executing` misses it after a `;` in IPython."""
    place = next(islice(frame.f_code.co_positions(), frame.f_lasti // 2, None))
    calls = (node for statement in statements for node in ast.walk(statement) if isinstance(node, ast.Call))
    for node in calls:
        if (node.lineno, node.end_lineno, node.col_offset, node.end_col_offset) == place:
            return node
    return None


def _resolve(node: ast.expr, frame: FrameType) -> Any:
    """What a name or a module's attribute refers to, without running any of the caller's code."""
    if isinstance(node, ast.Name):
        return frame.f_locals.get(node.id, frame.f_globals.get(node.id))
    owner = _resolve(node.value, frame) if isinstance(node, ast.Attribute) else None
    if isinstance(node, ast.Attribute) and isinstance(owner, ModuleType | SimpleNamespace | type(_resolve)):
        return vars(owner).get(node.attr)
    return None


def _from_values(frame: FrameType, function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Written:
    """Name each argument after the variable that holds it, preferring those that the call itself loads."""
    variables = {**frame.f_globals, **frame.f_locals}
    loaded = [name for name in _loaded_names(frame.f_code, frame.f_lasti) if name in variables]

    def spell(value: Any, parameter: str) -> Node:
        for name in loaded:
            holder = variables[name]
            if holder is value and not callable(value):
                loaded.remove(name)
                return Symbol(name)
            if (
                isinstance(value, pd.Series)
                and isinstance(holder, pd.DataFrame)
                and _is_column(value, holder)
            ):
                loaded.remove(name)
                return call("$", Symbol(name), Symbol(value.name))
        if (literal := spell_value(value)) is not None:
            return literal
        names = (name for name, holder in variables.items() if holder is value and not name.startswith("_"))
        return Symbol(next(names, parameter))

    parameters = [*function.positional_names, *(f"..{i + 1}" for i in range(len(args)))]
    positional = [spell(value, parameter) for value, parameter in zip(args, parameters)]
    return positional, {name: spell(value, name) for name, value in kwargs.items()}


def _is_column(series: pd.Series, frame: pd.DataFrame) -> bool:
    return isinstance(series.name, str) and series.name in frame.columns and series.equals(frame[series.name])


@lru_cache(maxsize=64)
def _loaded_names(code: CodeType, offset: int) -> tuple[str, ...]:
    """The variables that are read within the text of the call at `offset`, in order."""
    instructions = [instruction for instruction in dis.get_instructions(code) if instruction.offset <= offset]

    def start(instruction: dis.Instruction) -> tuple[int, int]:
        place = instruction.positions
        return (place.lineno or 0, place.col_offset or 0) if place else (0, 0)

    names: list[str] = []
    for instruction in instructions:
        reads = instruction.opname.startswith(("LOAD_NAME", "LOAD_GLOBAL", "LOAD_FAST", "LOAD_DEREF"))
        if reads and start(instruction) >= start(instructions[-1]):
            value = instruction.argval
            names += value if isinstance(value, tuple) else [value]
    return tuple(names)
