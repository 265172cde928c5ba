"""Regular expressions: R's spelling of them, put into Python's."""

from __future__ import annotations

import re
from collections.abc import Callable

import numpy as np

from rformula.base.checks import choose
from rformula.base.errors import RFormulaError, warn
from rformula.base.limits import MAX_CHARACTERS, checked_size
from rformula.base.numbers import NA
from rformula.evaluation.builtins.operands import distinct_texts, map_texts, names_attribute
from rformula.evaluation.builtins.searching import Searcher
from rformula.evaluation.builtins.strings import changed_texts
from rformula.evaluation.functions import builtin
from rformula.values.coercion import as_texts
from rformula.values.vectors import Vector, integers, logicals, texts

# Where the C library differs from `regex`: other scripts' digits are letters, and a no-break space is a mark.
_LETTER_OR_DIGIT, _NO_BREAK = r"[\p{Alphabetic}\p{Nd}]", r"[\xa0\u2007\u202f]"
_WIDE_CLASSES = {
    "alpha": f"(?![0-9]){_LETTER_OR_DIGIT}",
    "alnum": _LETTER_OR_DIGIT,
    "space": f"(?!{_NO_BREAK})[[:space:]]",
    "blank": f"(?!{_NO_BREAK})[[:blank:]]",
    "graph": f"[[:graph:]]|{_NO_BREAK}",
    "punct": f"(?!{_LETTER_OR_DIGIT})[[:graph:]]|{_NO_BREAK}",
}
_NAMED_CLASS = re.compile(r"\[:(\w+):\]")
# An escape, a dollar sign, or a bracket expression, in which Perl alone lets a backslash protect "]".
_TOKENS = {
    False: re.compile(r"\\.|\$|\[(\^?+)(\]?(?:\[:\w+:\]|[^\]])*+)\]", re.DOTALL),
    True: re.compile(r"\\.|\[(\^?+)(\]?(?:\[:\w+:\]|\\.|[^\]])*+)\]", re.DOTALL),
}
_SPACES = {r"\h": r"\t\p{Zs}", r"\v": r"\n-\r\x85\u2028\u2029"}  # Perl's horizontal and vertical ones
_ANCHORS = {r"\<": r"\b(?=\w)", r"\>": r"\b(?<=\w)", "$": r"\Z"}


def _named_class(name: str, perl: bool) -> str:
    """In Perl's patterns a class holds only ASCII characters."""
    return f"(?=[[:ascii:]])[[:{name}:]]" if perl else _WIDE_CLASSES.get(name, f"[[:{name}:]]")


def _bracket_expression(negated: bool, members: str, perl: bool) -> str:
    options = [_named_class(name, perl) for name in _NAMED_CLASS.findall(members)]
    if plain := _NAMED_CLASS.sub("", members):
        # Only in Perl does a backslash escape between brackets.
        escaped = re.sub(
            r"(\\.)|[\[\]^&~|]",
            lambda found: _SPACES.get(found[1], found[1]) or "\\" + found[0],
            plain if perl else plain.replace("\\", r"\\"),
        )
        options.append(f"[{escaped}]")
    either = "|".join(options)
    return f"(?:(?!{either})(?s:.))" if negated else f"(?:{either})"


def compiled(pattern: str, ignore_case: bool, perl: bool, fixed: bool) -> Searcher:
    if fixed:
        for name, given in (("ignore.case", ignore_case), ("perl", perl)):
            if given:
                warn(f"argument '{name} = TRUE' will be ignored")
        return Searcher(re.escape(pattern))

    def translate(token: re.Match[str]) -> str:
        if token[2] is not None:
            return _bracket_expression(bool(token[1]), token[2], perl)
        if perl:
            return f"[{_SPACES[token[0]]}]" if token[0] in _SPACES else token[0]
        return _ANCHORS.get(token[0], token[0])

    flags = (re.IGNORECASE if ignore_case else 0) | (0 if perl else re.DOTALL)
    try:
        return Searcher(_TOKENS[perl].sub(translate, pattern), flags)
    except (re.error, OverflowError) as error:
        raise RFormulaError(f"invalid regular expression '{pattern}'", hint=f"{error}.") from None


def first_text(given: Vector, argument: str) -> str | None:
    """The one string of a pattern or a replacement, or None for NA."""
    if not len(given):
        raise RFormulaError(f"invalid '{argument}' argument")
    if len(given) > 1:
        warn(f"argument '{argument}' has length > 1 and only the first element will be used")
    return as_texts(given)[0]


@builtin(rowwise=True)
def grepl(
    pattern: Vector, x: Vector, ignore_case: bool = False, perl: bool = False, fixed: bool = False
) -> Vector:
    if (wanted := first_text(pattern, "pattern")) is None:
        return logicals(np.full(len(x), NA))
    search = compiled(wanted, ignore_case, perl, fixed).search
    return Vector("logical", map_texts(x, lambda text: search(text) is not None, "logical", False))


@builtin
def grep(
    pattern: Vector,
    x: Vector,
    ignore_case: bool = False,
    perl: bool = False,
    value: bool = False,
    fixed: bool = False,
    *,
    invert: bool = False,
) -> Vector:
    flags = grepl(pattern, x, ignore_case, perl, fixed).data
    found = np.flatnonzero((flags != invert) & (distinct_texts(x)[0] >= 0))
    if pattern.missing()[0]:
        return texts([None] * len(x)) if value else integers(flags)
    return Vector("character", as_texts(x), names_attribute(x)).take(found) if value else integers(found + 1)


def _expander(replacement: str, perl: bool) -> Callable[[re.Match[str]], str]:
    r"""Fills in `\1` to `\9`, whose case Perl's `\U`, `\L` and `\E` set."""
    pieces = re.split(r"\\(.?)", replacement, flags=re.DOTALL)
    cases: dict[str, Callable[[str], str]] = {"U": str.upper, "L": str.lower, "E": str} if perl else {}

    def expand(found: re.Match[str]) -> str:
        result, case = pieces[0], cases.get("E", str)
        for escape, literal in zip(pieces[1::2], pieces[2::2]):
            if escape in cases:
                case = cases[escape]
            elif not escape.isdecimal():
                result += escape
            elif int(escape) <= found.re.groups:
                result += case(found[int(escape)] or "")
            result += literal
        return result

    return expand


def _replacer(regex: Searcher, expand: Callable[[re.Match[str]], str], every: bool) -> Callable[[str], str]:
    added = 0

    def replace(text: str) -> str:
        nonlocal added
        pieces: list[str] = []
        end = 0
        for found in regex.finditer(text) if every else filter(None, [regex.search(text)]):
            # Unlike Python, R finds no empty match just after another match.
            if not pieces or found.end() > end:
                pieces += text[end : found.start()], expand(found)
                added = checked_size(added + len(pieces[-1]), MAX_CHARACTERS, "characters")
                end = found.end()
        return "".join([*pieces, text[end:]])

    return replace


def _register_substitution(name: str) -> None:
    @builtin(name, rowwise=True)
    def substitute(
        pattern: Vector,
        replacement: Vector,
        x: Vector,
        ignore_case: bool = False,
        perl: bool = False,
        fixed: bool = False,
    ) -> Vector:
        wanted, new = first_text(pattern, "pattern"), first_text(replacement, "replacement")
        if wanted is None:
            return texts([None] * len(x))
        if fixed and not wanted:
            raise RFormulaError("zero-length pattern")
        regex = compiled(wanted, ignore_case, perl, fixed)
        if new is None:
            return changed_texts(x, lambda text: None if regex.search(text) else text)
        expand = _expander(new.replace("\\", "\\\\") if fixed else new, perl)
        return changed_texts(x, _replacer(regex, expand, every=name == "gsub"))


_register_substitution("sub")
_register_substitution("gsub")


@builtin(rowwise=True)
def trimws(x: Vector, which: str = "both", whitespace: str = "[ \t\r\n]") -> Vector:
    side = choose(which, ("both", "left", "right"), "which")
    ends = {"left": rf"\A{whitespace}+", "right": rf"{whitespace}+\Z"}
    regex = compiled(ends.get(side) or "|".join(ends.values()), ignore_case=False, perl=True, fixed=False)
    return changed_texts(x, _replacer(regex, lambda _: "", every=True))
