"""The commands that fit a model to a file."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rformula import RFormulaError, anova, cor_test, data_file, datasets, lm, options, rprint, summary
from rformula.base.errors import suggestion
from rformula.design.formulas import as_formula
from rformula.evaluation.call_site import CallSite
from rformula.evaluation.environments import Environment
from rformula.syntax.names import make_name
from rformula.syntax.parser import parse
from rformula.syntax.tree import Symbol

_FILE_OPTIONS = ("sep", "dec", "skip", "encoding", "na_strings", "text", "date_format", "sheet")
_R_CODE = ("subset", "weights", "offset")


def add_commands(commands: Any) -> None:
    fit = _model_command(commands, "lm", "fit a linear model and print its summary", 1)
    compare = _model_command(commands, "anova", "analyse one linear model, or compare several", "+")
    compare.add_argument("--test", help="F (the default), Chisq or Cp")
    for command in (fit, compare):
        command.add_argument("--weights", metavar="R", help="an R expression for the weights")
        command.add_argument("--offset", metavar="R", help="an R expression for the offset")
    correlate = _model_command(commands, "cor.test", "test a correlation, given as '~ x + y'", 1, "cor_test")
    correlate.add_argument("--method", help="pearson (the default), spearman or kendall")
    correlate.add_argument("--alternative", help="two.sided (the default), less or greater")
    correlate.add_argument("--conf-level", type=float, help="0.95 by default")


def _model_command(commands: Any, name: str, purpose: str, formulas: int | str, *aliases: str) -> Any:
    command = commands.add_parser(name, aliases=aliases, help=purpose, description=purpose)
    command.set_defaults(action=_print_result)
    command.add_argument("formulas", metavar="FORMULA", nargs=formulas)
    command.add_argument(
        "data", metavar="DATA", help="a CSV, Parquet or Excel file, or a data set such as mtcars"
    )
    command.add_argument("--subset", metavar="R", help="an R expression that picks the rows")
    command.add_argument("--digits", type=int, help="R's option of that name")
    command.add_argument("--width", type=int, help="R's option of that name")
    file = command.add_argument_group("for a file that does not speak for itself")
    file.add_argument("--sep", type=lambda text: text.replace(r"\t", "\t"), help="the separator")
    file.add_argument("--dec", help="the decimal mark")
    file.add_argument("--skip", type=int, help="the number of lines above the header")
    file.add_argument("--encoding", help="such as cp1252; UTF-8 by default")
    file.add_argument(
        "--na", dest="na_strings", action="append", metavar="TEXT", help="a mark of a missing value"
    )
    file.add_argument("--text", action="append", metavar="COLUMN", help="a column to read as text")
    file.add_argument("--date-format", help="such as %%d/%%m/%%Y")
    file.add_argument("--sheet", help="the sheet of a workbook")
    return command


def _taken(arguments: dict[str, Any], names: Sequence[str]) -> dict[str, Any]:
    return {name: arguments.pop(name) for name in names if name in arguments}


def _data(name: str, settings: dict[str, Any]) -> tuple[Any, Symbol]:
    """The data, and its name in `Call:`, which for a file is the file's name without its endings."""
    path = Path(name)
    if path.is_file() or path.suffix or settings:
        return data_file(path, **settings), Symbol(make_name(path.name.partition(".")[0] or "data"))
    if name not in datasets.NAMES:
        raise RFormulaError(
            f"there is no file or data set called '{name}'", hint=suggestion(name, datasets.NAMES)
        )
    return datasets.load(name), Symbol(name)


def _result(command: str, arguments: dict[str, Any]) -> Any:
    formulas = [as_formula(text) for text in arguments.pop("formulas")]
    data, name = _data(arguments.pop("data"), _taken(arguments, _FILE_OPTIONS))
    written = {key: parse(arguments[key]) for key in _R_CODE if key in arguments}
    site = CallSite(Environment(), {"formula": formulas[0].tree, "data": name, **written}, ())
    function: Any = {"lm": lm, "anova": anova}.get(command, cor_test)
    result = function.with_site(site, *formulas, data=data, **arguments)
    return summary(result) if command == "lm" else result


def _print_result(**arguments: Any) -> int:
    with warnings.catch_warnings(), options(**_taken(arguments, ("digits", "width"))):
        warnings.showwarning = lambda message, *_: print(f"Warning: {message}", file=sys.stderr)
        rprint(_result(arguments.pop("command"), arguments))
    return 0
