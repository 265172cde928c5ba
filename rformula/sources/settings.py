"""What the user has said about a file."""

from __future__ import annotations

from dataclasses import dataclass

import pandas as pd

from rformula.base.errors import RFormulaError, invalid_argument


@dataclass(frozen=True)
class Settings:
    sep: str | None
    dec: str | None
    skip: int | None
    encoding: str | None
    na_strings: tuple[str, ...]
    text: tuple[str, ...]
    date_format: str | None
    sheet: str | None

    def __post_init__(self) -> None:
        for name in ("encoding", "sheet"):
            if not isinstance(getattr(self, name), str | None):
                raise invalid_argument(name, "one string")
        if not (self.sep is None or (isinstance(self.sep, str) and len(self.sep) == 1)):
            raise invalid_argument("sep", "one character")
        if not (self.dec is None or (isinstance(self.dec, str) and self.dec in (".", ","))):
            raise invalid_argument("dec", '"." or ","')
        if not (self.skip is None or (isinstance(self.skip, int) and self.skip >= 0)):
            raise invalid_argument("skip", "a number of lines")
        if self.date_format is not None:
            try:
                pd.to_datetime(["1"], format=self.date_format, errors="coerce")
            except (TypeError, ValueError) as error:
                raise RFormulaError("invalid 'date_format' argument", hint=f"{error}.") from None
