"""One running R: its variables, its working folder, and what must be closed when it ends."""

from __future__ import annotations

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from rformula.base.errors import Unsupported
from rformula.base.options import options
from rformula.base.result import encodable
from rformula.evaluation.environments import ABSENT, Environment
from rformula.values.vectors import Value

if TYPE_CHECKING:
    from rformula.scripts.closures import CallEnvironment

Part = TypeVar("Part")
_PYTHON_FRAMES = 30_000  # a call of an R function takes about a dozen
_current: ContextVar[Session] = ContextVar("session")


class GivenWarning(NamedTuple):
    message: str
    call: Value


class ScriptText(io.StringIO):
    """The script itself, which is the console's input. The parser and `scan()` take turns at it."""


class Session:
    discards_pictures = False  # as a trial run does

    def __init__(self, library: Environment) -> None:
        self.library = library
        self.workspace = Environment(parent=library)
        self.empty = Environment()
        self.warn_level = 0
        self.last_value: Value = None
        self.last_warnings: list[GivenWarning] = []  # of the last statement that gave any
        self.folder = Path.cwd()
        self.calls: list[CallEnvironment] = []  # of the R functions that are running
        self.file_names: dict[str, str] = {}  # by their source text
        self.arguments: list[str] = []  # what follows the script on the command line
        self.script: ScriptText | None = None
        self.interactive = False
        self.on_close = ExitStack()
        self._hidden: Value = ABSENT
        self._parts: dict[Any, Any] = {}
        self._noticed: set[str] = set()

    def hide(self, value: Value) -> Value:
        """Mark a value as not to be printed, should it be the value of the whole statement."""
        self._hidden = value
        return value

    def reveal(self) -> None:
        self._hidden = ABSENT

    def is_visible(self, value: Value) -> bool:
        return value is not self._hidden

    @contextmanager
    def visibility_kept(self) -> Iterator[None]:
        """For code that runs after a value is ready, and has no say in whether it is printed."""
        hidden = self._hidden
        yield
        self._hidden = hidden

    def part(self, make: Callable[[Session], Part]) -> Part:
        """The state that some commands keep, such as the graphics devices, made on first use."""
        if make not in self._parts:
            self._parts[make] = make(self)
        return self._parts[make]

    def path(self, name: str, writing: bool = False) -> Path:
        """Where a file that the script names is. Every command finds its files through this."""
        if "://" in name:
            hint = "Scripts have no network access. Download the file, and give its path."
            raise Unsupported(f"cannot open the connection to '{name}'", hint=hint)
        return self.folder / Path(name).expanduser()

    def write(self, text: str) -> None:
        sys.stdout.write(encodable(text))

    def tell(self, text: str) -> None:
        """Write to standard error, after whatever has been printed."""
        sys.stdout.flush()
        sys.stderr.write(text)

    def notice(self, message: str) -> None:
        """Tell the user something on standard error, once."""
        if message not in self._noticed:
            self._noticed.add(message)
            self.tell(f"rformula: {message}\n")

    @contextmanager
    def active(self) -> Iterator[Session]:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _PYTHON_FRAMES))
        token = _current.set(self)
        try:
            yield self
        finally:
            _current.reset(token)

    @contextmanager
    def lifetime(self) -> Iterator[None]:
        """Active, with options of its own, and closed at the end."""
        with options(), self.active(), self.on_close:
            yield

    def close(self) -> None:
        with self.active():
            self.on_close.close()


def running_session() -> Session | None:
    return _current.get(None)


def current_session() -> Session:
    """A function from a script may be called after the script has ended, and then gets a new session."""
    if (running := _current.get(None)) is not None:
        return running
    from rformula.scripts.library import Library  # whose commands all import this module

    return Session(Library())
