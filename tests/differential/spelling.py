"""Write a piece of work once, and get it in R and in Python."""

import json
from typing import NamedTuple


class Code(NamedTuple):
    r: str
    py: str


def name(text: str) -> Code:
    return Code(text, text)


def quoted(r: str) -> Code:
    """What R leaves unevaluated, and Python takes as a string."""
    return Code(r, repr(r))


def spelt(value: object) -> Code:
    if isinstance(value, Code):
        return value
    if value is None or isinstance(value, bool):
        return Code("NULL" if value is None else str(value).upper(), str(value))
    if isinstance(value, list):
        r, py = zip(*map(spelt, value))
        return Code(f"c({', '.join(r)})", f"[{', '.join(py)}]")
    if isinstance(value, dict):
        r = (f"`{key}` = {spelt(item).r}" for key, item in value.items())
        py = (f"{key!r}: {spelt(item).py}" for key, item in value.items())
        return Code(f"list({', '.join(r)})", f"{{{', '.join(py)}}}")
    return name(json.dumps(value, ensure_ascii=False))


def call(function: str, /, *arguments: object, **named: object) -> Code:
    """Names are given as Python has them."""
    r = [spelt(value).r for value in arguments]
    py = [spelt(value).py for value in arguments]
    r += [f"{key.replace('_', '.')} = {spelt(value).r}" for key, value in named.items()]
    py += [f"{key}={spelt(value).py}" for key, value in named.items()]
    return Code(f"{function.replace('_', '.')}({', '.join(r)})", f"{function}({', '.join(py)})")


def field(owner: Code, key: str) -> Code:
    return Code(f"{owner.r}${key.replace('_', '.')}", f"{owner.py}.{key}")


def column(frame: str, key: str) -> Code:
    return Code(f"{frame}${key}", f"{frame}[{key!r}]")


def assign(variable: str, value: Code) -> Code:
    return Code(f"{variable} <- {value.r}", f"{variable} = {value.py}")


def show(value: Code, **style: object) -> Code:
    return Code(call("print", value, **style).r, call("rprint", value, **style).py)


def quietly(value: Code) -> Code:
    return Code(f"invisible({value.r})", value.py)
