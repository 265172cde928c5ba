"""From a request to its design, in memory or streamed."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from rformula.design.coding import code_frame, uncoded
from rformula.design.designs import Rows
from rformula.design.frames import build_frame
from rformula.design.replay import Blueprint
from rformula.design.request import Request
from rformula.sources.source import Source


@contextmanager
def designed(request: Request, contrasts: Any) -> Iterator[tuple[Rows, Blueprint]]:
    """Within the context, a source keeps whatever makes further passes over its rows quick."""
    if isinstance(request.data, Source) and request.data.streams:
        from rformula.design.streaming.streamed import stream  # most programs never need it

        with request.data.held(request.source_columns()):
            streamed = stream(request, contrasts)
            yield streamed, streamed.blueprint
    else:
        request = request.loaded()
        frame, terms = build_frame(request), request.terms
        design = code_frame(frame, contrasts) if terms.members or terms.intercept else uncoded(frame)
        yield design, Blueprint.of(request, design.frame, design.layout)
