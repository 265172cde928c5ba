"""What `rformula port` tells the user, and its exit status."""

from __future__ import annotations

from itertools import accumulate, pairwise
from typing import NamedTuple

from rformula.porting.analysis.functions import source_of
from rformula.porting.proving.comparison import Piece, first_difference, whole_text
from rformula.porting.proving.proof import Port
from rformula.porting.reading.scanning import calls_in, line_of
from rformula.porting.tracing.facts import Varies

IDENTICAL, DIFFERENT, INCOMPLETE = 0, 2, 3


class Saved(NamedTuple):
    """Output that was saved from real R."""

    name: str
    text: str


def verdict(port: Port, script: str, python: str, against: Saved | None = None) -> tuple[int, list[str]]:
    """The exit status and the report. `script` and `python` name the two files."""
    failures, (printed, error) = port.module.failures, port.outcome
    source = against.name if against else f"{script} in rformula's runner"
    report = [_counts(port)]
    report += [f"  {script}:{line_of(own)}: {failures[own]}" for own in port.statements if own in failures]
    if difference := first_difference(_expected(port, against), printed):
        report.append(f"The output differs from that of {source} at line {difference.number}:")
        report += [_side(script, difference.wanted), _side(python, difference.got)]
    if error:
        report.append(f"{python}:{error.origin or '?'} stops with {error.text}")
    if _draws_without_seed(port):
        report.append(
            "The script draws random numbers and sets no seed. Both runs here started from set.seed(1)."
        )
    if difference or error:
        return DIFFERENT, report
    if failures:
        return INCOMPLETE, [*report, f"The port is incomplete. What it does print agrees with {source}."]
    count = len(whole_text(printed).splitlines())
    return IDENTICAL, [
        *report,
        f"The output is identical to that of {source} ({_counted(count, 'line')}).",
    ]


def _expected(port: Port, against: Saved | None) -> list[Piece]:
    """The text that the port should print, in pieces by the line of the script that printed them."""
    traced = [Piece(text, line_of(own)) for own, text in port.trace.printed.items()]
    # What R printed for the statements that are left out lies between the parts that the port prints.
    if against is None or (port.module.failures and _holds_in_order(against.text, port)):
        return traced
    ends = [0, *accumulate(len(piece.text) for piece in traced)]
    pieces = [Piece(against.text[start:end], own.origin) for own, (start, end) in zip(traced, pairwise(ends))]
    return [*pieces, Piece(against.text[ends[-1] :], None)]


def _counts(port: Port) -> str:
    module, count = port.module, len(port.statements)
    plain = f"{count - len(module.failures) - module.with_r_code} in plain Python"
    rest = f"{module.with_r_code} with r(...), {len(module.failures)} not ported"
    return f"{_counted(count, 'statement')}: {plain} ({module.with_r_functions} use R.*), {rest}."


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"


def _holds_in_order(saved: str, port: Port) -> bool:
    """Whether the saved text is what the port prints, with more only where statements are left out."""
    ends, may_skip = {0}, False
    for statement in port.statements:
        may_skip = may_skip or statement in port.module.failures
        if statement not in port.module.failures and (text := port.trace.printed.get(statement)):
            if may_skip:
                ends = {own for own in range(min(ends), len(saved)) if saved.startswith(text, own)}
            ends, may_skip = {own + len(text) for own in ends if saved.startswith(text, own)}, False
            if not ends:
                return False
    return may_skip or len(saved) in ends


def _draws_without_seed(port: Port) -> bool:
    called = {name for statement in port.trace.printed for name in calls_in(statement)}
    return "set.seed" not in called and any(source_of(name) is Varies.BY_CHANCE for name in called)


def _side(name: str, line: Piece | None) -> str:
    if line is None:
        return f"  {name}: (nothing more)"
    place = f"{name}:{line.origin}" if line.origin else name
    text = line.text.removesuffix("\n")
    return f"  {place}: {text!r}" + (" (with no line break)" if text == line.text else "")
