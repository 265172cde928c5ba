"""The order in which R lists the variables of an environment. It follows from how R stores them."""

from __future__ import annotations

from rformula.evaluation.environments import Environment
from rformula.scripts.closures import CallEnvironment

_FIRST_SIZE = 29
_FULLEST = 0.85
_GROWTH = 1.2


def _hash(name: str) -> int:
    """P. J. Weinberger's function, from Aho, Sethi and Ullman's "Compilers"."""
    value = 0
    for byte in name.encode():
        value = ((value << 4) + (byte - 256 * (byte > 127))) & 0xFFFFFFFF
        high = value & 0xF0000000
        value ^= high ^ (high >> 24)
    return value


def _in_table(names: list[str]) -> list[str]:
    size, load = _FIRST_SIZE, 0
    table: dict[int, list[str]] = {}  # each bucket that is in use, with its newest name first

    def listed() -> list[str]:
        return [name for bucket in sorted(table) for name in table[bucket]]

    def put(name: str) -> None:
        table.setdefault(_hash(name) % size, []).insert(0, name)

    for name in names:
        put(name)
        if (load := load + 1) > size * _FULLEST:
            moved, size = listed(), 1 + int(size * _GROWTH)
            table.clear()
            for each in moved:
                put(each)
            load = len(table)
    return listed()


def in_stored_order(scope: Environment) -> list[str]:
    """Without a hash table, each new variable goes in front of the others and of a call's arguments."""
    names = scope.own_names()
    if scope.is_hashed:
        return _in_table(names)
    formals = scope.closure.formals if isinstance(scope, CallEnvironment) else ()
    arguments = [name for name in formals if name in names]
    return [name for name in reversed(names) if name not in arguments] + arguments
