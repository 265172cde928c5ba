"""A port that has been run. Wherever it prints otherwise than its script, it is written closer to R."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from rformula.porting.proving.comparison import Outcome, Piece, first_difference, whole_text
from rformula.porting.reading.scanning import read_in
from rformula.porting.tracing.trace import Trace
from rformula.porting.writing.module import Care, Module
from rformula.syntax.tree import Node

_MOST_RETRIES = 24


@dataclass(frozen=True)
class Port:
    statements: list[Node]
    trace: Trace
    care: dict[Node, Care]  # the statements that had to stay closer to R
    module: Module
    outcome: Outcome

    def first_fault(self) -> int | None:
        """The place of the first statement whose Python does not do as it does."""
        by_place = [
            Piece(self.trace.printed.get(own, ""), place) for place, own in enumerate(self.statements)
        ]
        difference, error = first_difference(by_place, self.outcome.printed), self.outcome.error
        if not (difference or error):
            return None
        wanted, got = (difference.wanted, difference.got) if difference else (None, None)
        places = [wanted.origin] if wanted and wanted.origin is not None else []
        in_python = (self.module.statement_at(own.origin or 0) for own in (got, error) if own)
        places += [self.statements.index(own) for own in in_python if own]
        return min(places, default=0)


def mended(port: Port, attempt: Callable[[dict[Node, Care]], Port], saved: str | None) -> Port:
    """`saved` is what real R printed. A port that prints that is right, whatever the runner prints."""
    retries = _MOST_RETRIES
    while (fault := port.first_fault()) is not None:
        if not port.outcome.error and whole_text(port.outcome.printed) == saved:
            break
        for care in islice(_remedies(port, fault), retries):
            retries -= 1
            trial = attempt(care)
            if (later := trial.first_fault()) is None or later > fault:
                port = trial
                break
        else:
            break
    return port


def _remedies(port: Port, fault: int) -> Iterator[dict[Node, Care]]:
    """Ways to stay closer to R, the least first: in the statement itself, and in those that it depends on."""
    statement = port.statements[fault]
    sources, needed = [], read_in(statement)
    for earlier in reversed(port.statements[:fault]):
        if needed.intersection(bound := port.trace.bound.get(earlier, ())):
            sources.append(earlier)
            needed = needed.difference(bound) | read_in(earlier)
    if any(name.startswith("Sys.") or name.endswith(".time") for name in needed):
        return  # no two runs print the same time
    groups = [[statement]]
    if sources:
        groups += [*([own] for own in sources[:2]), [statement, *sources]]
    for care in (Care.R_FUNCTIONS, Care.R_CODE):
        for group in groups:
            yield port.care | {own: max(care, port.care.get(own, care)) for own in group}
