"""R's base graphics."""

from rformula.scripts.graphics import lacking  # noqa: F401  # registers the commands
