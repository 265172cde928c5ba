"""R's error for an argument that a function does not have, in place of Python's TypeError."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Collection, Iterable
from functools import cache, wraps
from typing import Any

from rformula.base.errors import suggestion, unused_argument


@cache
def keywords_of(function: Callable[..., Any], filled: int = 1) -> list[str] | None:
    """The parameters after the first `filled`, or None if the function takes any name."""
    parameters = inspect.signature(function).parameters.values()
    if any(each.kind is each.VAR_KEYWORD for each in parameters):
        return None
    return [each.name for each in parameters if each.kind is not each.VAR_POSITIONAL][filled:]


def refuse_unknown(function: Callable[..., Any], named: Iterable[str], filled: int = 1) -> None:
    """The first `filled` parameters are not the user's to name. One with `**kwargs` judges for itself."""
    if named and (accepted := keywords_of(function, filled)) is not None:
        refuse_others(named, accepted)


def refuse_others(named: Iterable[str], accepted: Collection[str]) -> None:
    for name in named:
        if name not in accepted:
            hint = suggestion(name, accepted) or f"The arguments are {', '.join(accepted) or 'none'}."
            raise unused_argument(name, hint)


@cache  # so that two names for one function stay one function
def as_public(body: Any) -> Any:
    """A function as the package offers it. One that sees its caller checks its keywords already."""
    if not inspect.isfunction(body) or hasattr(body, "with_site"):
        return body

    @wraps(body)
    def function(*args: Any, **kwargs: Any) -> Any:
        refuse_unknown(body, kwargs, filled=0)
        return body(*args, **kwargs)

    function.__module__ = "rformula"  # where pickle finds it
    return function
