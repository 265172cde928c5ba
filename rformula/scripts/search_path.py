"""The places that lie behind the workspace: what a script has attached, and R's own packages."""

from __future__ import annotations

from rformula.base.errors import Unsupported
from rformula.evaluation.environments import ABSENT, Environment
from rformula.evaluation.r_functions import package_of
from rformula.scripts.session import current_session
from rformula.values.vectors import Value

ALWAYS_ATTACHED = ("stats", "graphics", "grDevices", "utils", "datasets", "methods", "base")


class Attached(Environment):
    """A place between the workspace and the library."""

    name = ""

    @classmethod
    def behind(cls, front: Environment, name: str) -> Attached:
        """A new and empty one, put into the search path."""
        front.parent = attached = cls(parent=front.parent)
        attached.name = name
        return attached


class Package(Environment):
    """A view of the library, which holds what we have of all packages."""

    def __init__(self, package: str, library: Environment) -> None:
        super().__init__(parent=library)
        self._package, self._library = package, library

    def own(self, name: str) -> Value:
        if (value := self._library.own(name)) is ABSENT:
            return ABSENT
        if (owner := package_of(name)) is None:
            raise Unsupported(f"finding the package that holds '{name}' is not supported")
        return value if owner == self._package else ABSENT

    def own_names(self) -> list[str]:
        raise Unsupported("listing what a package holds is not supported")


def search_path() -> list[tuple[str, Environment]]:
    session = current_session()
    attached = ((own.name, own) for own in session.workspace.chain() if isinstance(own, Attached))
    *packages, base = ((f"package:{name}", Package(name, session.library)) for name in ALWAYS_ATTACHED)
    autoloads = "Autoloads", Package("", session.library)
    return [(".GlobalEnv", session.workspace), *attached, *packages, autoloads, base]
