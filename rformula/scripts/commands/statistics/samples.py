from rformula.scripts.commands.statistics.arguments import numbers_in  # noqa: F401
