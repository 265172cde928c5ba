"""The commands that run and check R scripts. The interpreter is imported only when one is used."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rformula.base.errors import RFormulaError
from rformula.scripts.entry import new_session


def add_commands(commands: Any) -> None:
    purpose = "run an R script, and print what Rscript prints"
    runner = commands.add_parser("run", help=purpose, description=purpose)
    runner.add_argument("-e", dest="code", action="append", metavar="CODE", help="R code, in place of a file")
    runner.add_argument(
        "words", nargs=argparse.REMAINDER, metavar="FILE ...", help="the script, or -, and its arguments"
    )
    runner.set_defaults(action=_run)
    purpose = "list what an R script needs and rformula lacks, without running it"
    checker = commands.add_parser("check", help=purpose, description=purpose)
    checker.add_argument("files", nargs="+", metavar="FILE")
    checker.set_defaults(action=_check)


def _run(command: str, words: list[str], code: Sequence[str] = ()) -> int:
    from rformula.scripts.console import run_script
    from rformula.scripts.running import read_script

    if not code and not words:
        raise RFormulaError("file name is missing", hint="Give a script, or code after -e.")
    session = new_session()
    name, *session.arguments = ["-e", *words] if code else words
    text = "\n".join(code) if code else sys.stdin.read() if name == "-" else read_script(Path(name))
    return run_script(session, text, name)


def _check(command: str, files: list[str]) -> int:
    from rformula.scripts.checking import lacks_of

    lacks = [lack for name in files for lack in lacks_of(Path(name))]
    print("\n".join(map(str, lacks)) or "Nothing is lacking.")
    return 1 if lacks else 0


def prompt() -> int:
    from rformula.cli.prompt import converse

    return converse(new_session())
