"""The base of every result that has its own print method in R."""

from __future__ import annotations

from functools import singledispatch
from typing import Any, ClassVar


@singledispatch
def printed_lines(value: Any) -> list[str]:
    """The lines that R prints for a value. The printing stage registers a printer for each type."""
    raise NotImplementedError(f"no printer for {type(value).__name__}")


class Result:
    """An immutable object that shows as R's text and has R's fields as attributes."""

    r_class: ClassVar[tuple[str, ...]] = ()
    # The attributes that R code can reach with `$`, under R's names.
    r_fields: ClassVar[tuple[str, ...]] = ()

    def __repr__(self) -> str:
        return "\n".join(printed_lines(self))


def python_name(r_name: str) -> str:
    """The one rule that maps R's names to ours."""
    return r_name.replace(".", "_")
