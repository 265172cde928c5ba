"""R's named list, for Python."""

from __future__ import annotations

from typing import Any

from rformula.base.names import python_name


class NamedList(dict[str, Any]):
    """A dict under R's names, whose items are attributes too: `p["se.fit"]`, `p["se_fit"]` or `p.se_fit`."""

    def __missing__(self, key: str) -> Any:
        for name, value in self.items():
            if python_name(name) == key:
                return value
        raise KeyError(key)

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *map(python_name, self)]
