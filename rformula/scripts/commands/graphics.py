"""The graphics commands, which have a package of their own."""

import rformula.scripts.graphics  # noqa: F401  # registers them
