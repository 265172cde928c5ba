"""Running code that may write files, without letting it change any of the user's."""

from __future__ import annotations

import io
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr
from pathlib import Path

from rformula.base.errors import held_warnings
from rformula.base.options import options
from rformula.numerics.random import seeded
from rformula.scripts.callers import lending
from rformula.scripts.library import Library
from rformula.scripts.session import Session


class _Overlaid(Session):
    """Reads the user's files, and writes to copies of them, which later reads then find."""

    discards_pictures = True

    def __init__(self, overlay: Path, folder: Path) -> None:
        super().__init__(Library())
        self._overlay, self.folder = overlay, folder

    def path(self, name: str, writing: bool = False) -> Path:
        real = super().path(name, writing).resolve()
        if real.is_relative_to(self._overlay):
            return real
        copy = self._overlay.joinpath(real.drive.strip(":\\/"), *real.parts[1:])
        if writing and not copy.exists():
            if real.parent.is_dir():
                copy.parent.mkdir(parents=True, exist_ok=True)
            if real.is_file():
                shutil.copyfile(real, copy)
        return copy if writing or copy.is_file() or (copy.is_dir() and not real.exists()) else real


@contextmanager
def sandbox(folder: Path) -> Iterator[Session]:
    """A quiet session. Its draws start from one seed, so that a script which sets none can be compared."""
    with tempfile.TemporaryDirectory() as overlay:
        session = _Overlaid(Path(overlay).resolve(), folder)
        quiet = redirect_stderr(io.StringIO())
        with options(), seeded(1), held_warnings(), quiet, lending(session):
            try:
                yield session
            finally:
                session.close()
