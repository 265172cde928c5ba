"""Telling a fault from rounding noise. A case is noise only if R is shown to disagree with itself on it."""

import os
import platform
from typing import NamedTuple
from unittest.mock import patch

from conformance.record import CRASH
from differential.cases import ask_r, new_corpus, stored

# This changes the last bits of the design and the response on their way into R's least squares.
DISTURB_FITS = """
invisible(local({{
  options(disturbance = {})
  moved <- function(x) x * (1 + round(2 * sin(seq_along(x)^2 + getOption("disturbance"))) * 2^-52)
  stats <- asNamespace("stats")
  if (bindingIsLocked("lm.fit", stats)) lapply(c("lm.fit", "lm.wfit", "glm.fit"), function(name) {{
    fit <- stats[[name]]
    unlockBinding(name, stats)
    stats[[name]] <- function(x, y, ...) {{
      fit(moved(x), if (name != "glm.fit" && is.numeric(y)) moved(y) else y, ...)
    }}
  }})
}}))
"""


class Trial(NamedTuple):
    """One run of R, in which each case is repeated under some disturbances of its data or of its fits."""

    data: range = range(0)
    fits: range = range(0)
    kernel: str | None = None  # OpenBLAS's kernels round differently


# The first is short because it settles most cases.
TRIALS = [Trial(data=range(1, 3), fits=range(1, 3)), Trial(data=range(3, 10), fits=range(3, 10))]
if platform.machine() in ("x86_64", "AMD64"):
    TRIALS += [Trial(data=range(1), kernel=kernel) for kernel in ("Prescott", "Sandybridge")]


class Suspect(NamedTuple):
    case: dict
    answer: dict
    difference: str


def repeated(rscript: str, cases: list[dict], trial: Trial) -> list[list[dict]]:
    """R's answers to each case."""
    with new_corpus() as corpus:
        asked = [stored(case, corpus, number) for number in trial.data for case in cases]
        plain = [stored(case, corpus) for case in cases if trial.fits]
        # These come last, since R's fits stay disturbed.
        asked += [{**own, "r": DISTURB_FITS.format(n) + own["r"]} for n in trial.fits for own in plain]
        with patch.dict(os.environ, {"OPENBLAS_CORETYPE": trial.kernel} if trial.kernel else {}):
            answers = ask_r(rscript, asked, corpus)
    return [answers[place :: len(cases)] for place in range(len(cases))]


def without_noise(rscript: str, suspects: list[Suspect]) -> list[Suspect]:
    """The suspects for which R repeats its answer in every trial. A crash of R is no answer."""
    suspects = [suspect for suspect in suspects if suspect.answer != CRASH]
    for trial in TRIALS:
        answers = repeated(rscript, [suspect.case for suspect in suspects], trial)
        suspects = [own for own, again in zip(suspects, answers) if again.count(own.answer) == len(again)]
    return suspects
