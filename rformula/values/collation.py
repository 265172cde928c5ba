"""R's order for text: Unicode collation, the same on every machine."""

from __future__ import annotations

from functools import cache
from typing import Any


@cache
def _collator() -> Any:
    import icu

    return icu.Collator.createInstance(icu.Locale.getRoot())


def collation_key(text: str) -> bytes:
    return _collator().getSortKey(text)
