"""`rformula port`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

from rformula.base.errors import RFormulaError

_EPILOG = "Exit status: 0 identical, 1 bad input, 2 different, 3 the same as far as it could be ported."


def add_commands(commands: Any) -> None:
    purpose = "write an R script as Python, and check that both print the same"
    command = commands.add_parser("port", help=purpose, description=purpose, epilog=_EPILOG)
    command.add_argument("script", type=Path, metavar="FILE", help="an .R, .Rmd or .qmd file")
    command.add_argument("-o", "--output", type=Path, help="the Python file; standard output by default")
    command.add_argument("--force", action="store_true", help="replace the Python file if it exists")
    command.add_argument("--against", type=Path, metavar="TEXT", help="compare with output saved from real R")
    command.set_defaults(action=_port)


def _port(
    script: Path, force: bool, output: Path | None = None, against: Path | None = None, **_: Any
) -> int:
    from rformula.porting.proving.report import Saved, verdict
    from rformula.porting.translation import translate
    from rformula.scripts.running import read_script

    code = read_script(script)
    saved = Saved(str(against), read_script(against)) if against else None
    if output is not None and output.exists():
        if any(output.samefile(source) for source in (script, against) if source):
            raise RFormulaError(f"'{output}' is one of the inputs", hint="Give -o another name.")
        if not force:
            raise RFormulaError(f"file '{output}' already exists", hint="Give --force to replace it.")
    # As R has it: a document runs in its own folder, and a script in the current one.
    is_document = script.suffix.lower() in (".rmd", ".qmd")
    folder = script.resolve().parent if is_document else Path.cwd()
    port = translate(code, {}, folder, is_document, str(script), saved.text if saved else None)
    if output is None:
        print(port.module.python, end="")
    else:
        try:
            output.write_text(port.module.python, encoding="utf-8")
        except OSError as error:
            raise RFormulaError(f"cannot write file '{output}': {error.strerror}") from error
    status, report = verdict(port, str(script), str(output or "the port"), saved)
    print(*report, sep="\n", file=sys.stdout if output else sys.stderr)
    return status
