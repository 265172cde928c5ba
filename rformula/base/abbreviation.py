"""Short forms of names, as R's `abbreviate` makes them for the columns of a table."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from string import ascii_lowercase

from rformula.base.errors import warn

# What R was found to drop first from a name that is not all ASCII. The dot and the capital are its quirks.
_WIDER_VOWELS = "aeiou.àáãäåèéêëìíîïòóôõöøùúûüāăąēĕėĘěĩīĭįıōŏőũūŭůűų"


def _removals(name: str) -> list[tuple[Callable[[str], bool], bool]]:
    """What goes, in order, and whether only from the end of a word."""
    is_vowel = ("aeiou" if name.isascii() else _WIDER_VOWELS).__contains__
    is_lower = ascii_lowercase.__contains__
    return [(is_vowel, True), (is_vowel, False), (is_lower, True), (is_lower, False), (bool, False)]


def abbreviated(
    names: Sequence[str], length: int = 4, by_class: bool = True, both_sides: bool = False
) -> list[str]:
    """Names whose short forms clash get longer ones. With `both_sides`, they first try their ends."""
    if any(len(name) > length and not name.isascii() for name in names):
        warn("abbreviate used with non-ASCII chars")
    names = [name.strip(" ") for name in names]
    short: dict[str, str] = {}
    clashing = set(names)
    while clashing and (not short or length <= max(map(len, names))):
        short |= {
            name: _shortened(name, length, by_class) for name in dict.fromkeys(names) if name in clashing
        }
        if both_sides:
            owners = {form: name for name, form in reversed(short.items())}
            later = [name for name, form in short.items() if owners[form] != name]
            short |= {name: _shortened(name[::-1], length, by_class)[::-1] for name in later}
        counts = Counter(short.values())
        clashing = {name for name in short if counts[short[name]] > 1}
        length += 1
    return [short[name] for name in names]


def _shortened(name: str, length: int, by_class: bool) -> str:
    """Each word keeps its first character, and all spaces go."""
    if len(name) <= length:
        return name
    words = [list(word) for word in name.split()]
    excess = sum(map(len, words)) - length
    for goes, only_last in _removals(name)[0 if by_class else -1 :]:
        for word in reversed(words):
            for place in range(len(word) - 1, 0, -1):
                if excess > 0 and goes(word[place]) and (not only_last or place == len(word) - 1):
                    del word[place]
                    excess -= 1
    return "".join(map("".join, words))
