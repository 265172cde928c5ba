"""The time of day, and the time that code takes."""

from __future__ import annotations

import os
import time

from rformula.evaluation.matching import Supplied
from rformula.printing.console import rprint
from rformula.scripts.registry import command, method
from rformula.scripts.session import current_session
from rformula.values.times import DAY
from rformula.values.vectors import Value, Vector, doubles

_STARTED = time.monotonic()
_TIME_NAMES = ("user.self", "sys.self", "elapsed", "user.child", "sys.child")


@command("Sys.time")
def current_time() -> Vector:
    return doubles(time.time()).with_attributes({"class": ("POSIXct", "POSIXt")})


@command("Sys.Date")
def current_date() -> Vector:
    return doubles((time.time() + time.localtime().tm_gmtoff) // DAY).with_attributes({"class": ("Date",)})


@command("date")
def date_text() -> str:
    return time.ctime()


@command("proc.time")
def process_time() -> Vector:
    used = os.times()
    elapsed = round(time.monotonic() - _STARTED, 3)
    seconds = used.user, used.system, elapsed, used.children_user, used.children_system
    return doubles(seconds, _TIME_NAMES).with_attributes({"class": ("proc_time",)})


@command("system.time")
def system_time(expr: Supplied, gcFirst: bool = True) -> Vector:
    """Memory is freed as it goes, so there is nothing to collect first."""
    before = process_time()
    expr.value  # noqa: B018  # evaluates it
    return Vector("double", process_time().data - before.data, before.attributes)


@method("print", "proc_time")
def _print_times(x: Vector) -> Value:
    rprint(doubles(x.data[:3].round(3), ("user", "system", "elapsed")))
    return current_session().hide(x)


@command("Sys.sleep", invisible=True)
def pause(time_: float) -> None:
    time.sleep(max(time_, 0))
