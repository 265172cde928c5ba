"""The base of every result that has its own print method in R."""

from __future__ import annotations

import codecs
import sys
from collections.abc import Iterable, Mapping
from functools import singledispatch
from typing import Any, ClassVar

from rformula.base.names import python_name

_STRAIGHT_QUOTES = {"‘": "'", "’": "'", "“": '"', "”": '"'}


@singledispatch
def printed_lines(value: Any, **arguments: Any) -> list[str]:
    """The lines that R prints for a value. The printing stage registers a printer for each type.

    A printer's keyword parameters are the arguments of R's print method, such as `digits`.
    """
    raise NotImplementedError(f"no printer for {type(value).__name__}")


def encodable(text: str) -> str:
    """The text with whatever standard output cannot encode replaced, as R does in an ASCII locale."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    return text if text.isascii() else text.encode(encoding, "rformula").decode(encoding)


def _stand_in(character: str) -> str:
    code = ord(character)
    return _STRAIGHT_QUOTES.get(character) or (f"<U+{code:04X}>" if code <= 0xFFFF else f"<U+{code:08X}>")


def _replace(error: Any) -> tuple[str, int]:
    return _stand_in(error.object[error.start]), error.start + 1


codecs.register_error("rformula", _replace)


class Result:
    """An immutable object that shows as R's text and has R's fields as attributes."""

    r_class: ClassVar[tuple[str, ...]] = ()
    # The attributes that R code can reach with `$`, under R's names.
    r_fields: ClassVar[tuple[str, ...]] = ()

    def __repr__(self) -> str:
        return encodable("\n".join(printed_lines(self)))

    def __dir__(self) -> Iterable[str]:
        return {*super().__dir__(), *map(python_name, self.r_fields)}

    def _ipython_key_completions_(self) -> list[str]:
        """What Tab offers inside brackets: the names of a list, or the columns of a table."""
        return list(self if isinstance(self, Mapping) else getattr(self, "columns", ()))
