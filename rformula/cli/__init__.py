"""The `rformula` command. Each module adds its subcommands, with an `action` that returns the exit status."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Sequence

from rformula.base.errors import RFormulaError
from rformula.cli import models, porting, scripts


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="rformula",
        description="R's models and R's printed text, with no R. With no command, an R prompt.",
    )
    commands = parser.add_subparsers(dest="command")
    for module in (scripts, porting, models):
        module.add_commands(commands)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = {name: value for name, value in vars(_parser().parse_args(argv)).items() if value is not None}
    try:
        status: int = arguments.pop("action", scripts.prompt)(**arguments)
        sys.stdout.flush()
    except RFormulaError as error:
        print(f"Error: {error}", file=sys.stderr)
        return 1
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130
    return status
