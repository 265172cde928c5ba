"""Run fresh synthetic cases through live R and through rformula, and show where they differ.

    PYTHONPATH=tests python -m differential.compare 1000 --seed 7 --topics linear

A topic is a module in topics/ whose `MAKERS` each turn a random generator into statements.
"""

import argparse
import json
import os
import platform
import re
import shutil
import sys
import tempfile
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from random import Random
from typing import NamedTuple
from unittest.mock import patch

from conformance import record
from conformance.check import fault
from differential.frames import case_frames, disturbed
from differential.spelling import assign, call, name, quietly

TOPICS = sorted(path.stem for path in Path(__file__).with_name("topics").glob("*.py"))
OPTIONS = {
    "digits": [3, 4, 5, 8, 10],
    "width": [40, 60, 120],
    "scipen": [-2, 3, 100],
    "show_signif_stars": [False],
    "contrasts": [["contr.sum", "contr.poly"], ["contr.helmert", "contr.treatment"]],
}
DISTURBANCES = 5
# OpenBLAS's kernels round differently, which shows noise that does not depend on the data's last bits.
KERNELS = ("Prescott", "Sandybridge")
TINY = 1e-13
NUMBER = re.compile(r"-?\d+\.\d+(?:e[-+]\d+)?|-?\de-\d+")


class Outcome(NamedTuple):
    differences: list[tuple[dict, str]]
    noisy: int


def make_case(label: str, topics: list[str]) -> dict:
    rng = Random(label)
    frames = case_frames(rng)
    makers = [maker for topic in topics for maker in import_module(f"differential.topics.{topic}").MAKERS]
    statements = rng.choice(makers)(rng)
    if options := {key: rng.choice(values) for key, values in OPTIONS.items() if rng.random() < 0.07}:
        statements.insert(0, quietly(call("options", **options)))
    return {"id": label, "frames": frames, "statements": statements}


def stored(case: dict, corpus: Path, disturbance: int = 0) -> dict:
    """The case as the conformance tools take it, with its frames written to the corpus."""
    files = {key: f"{key}_{case['id']}_{disturbance}" for key in case["frames"]}
    for key, frame in case["frames"].items():
        text = json.dumps(disturbed(frame, disturbance) if disturbance else frame)
        (corpus / "data" / f"{files[key]}.json").write_text(text, encoding="utf-8")
    bindings = [assign(key, name(file)) for key, file in files.items()]
    r, py = zip(*bindings, *case["statements"])
    return {"id": case["id"], "data": list(files.values()), "r": "\n".join(r), "py": "\n".join(py)}


def ask_r(rscript: str, cases: list[dict], corpus: Path) -> list[dict]:
    """The recorder's answers, with the frames of `corpus` in place of its own."""
    shutil.copy(record.HERE / "record.R", corpus)
    with patch.object(record, "HERE", corpus):
        return record.ask_r(rscript, cases)


def only_tiny_numbers_differ(difference: str) -> bool:
    """Whether the texts hold the same numbers, but for some such as 1e-16 that only one has."""
    r, ours = (
        {
            float(word)
            for line in difference.split("\n")
            if line[:1] in signs
            for word in NUMBER.findall(line[1:])
        }
        for signs in (" -", " +")
    )
    large = [{f"{number:.5g}" for number in side if abs(number) >= TINY} for side in (r, ours)]
    return large[0] == large[1] and any(0 < abs(number) < TINY for number in r ^ ours)


def still_the_same(
    rscript: str, suspects: list[tuple], corpus: Path, disturbances: Sequence[int]
) -> list[tuple]:
    """The suspects for which R repeats its answer under each disturbance."""
    again = [stored(case, corpus, number) for case, *_ in suspects for number in disturbances]
    answers = iter(ask_r(rscript, again, corpus) if again else ())
    return [
        each for each in suspects if [next(answers) for _ in disturbances] == [each[1]] * len(disturbances)
    ]


def compare(rscript: str, count: int, seed: int, topics: list[str]) -> Outcome:
    cases = [make_case(f"{seed}_{number}", topics) for number in range(count)]
    with tempfile.TemporaryDirectory() as scratch:
        corpus = Path(scratch)
        (corpus / "data").mkdir()
        asked = [stored(case, corpus) for case in cases]
        suspects = [
            (case, answer, text)
            for case, own, answer in zip(cases, asked, ask_r(rscript, asked, corpus))
            if (text := fault(record.with_answer(own, answer), "py", corpus, corpus))
        ]
        for path in (corpus / "data").iterdir():  # R reads every frame that it finds
            path.unlink()
        stable = [suspect for suspect in suspects if not only_tiny_numbers_differ(suspect[2])]
        stable = still_the_same(rscript, stable, corpus, range(1, DISTURBANCES + 1))
        for kernel in KERNELS if platform.machine() in ("x86_64", "AMD64") else ():
            with patch.dict(os.environ, OPENBLAS_CORETYPE=kernel):
                stable = still_the_same(rscript, stable, corpus, [0])
    return Outcome([(case, text) for case, _, text in stable], len(suspects) - len(stable))


def described(case: dict, difference: str, lines: int = 12) -> str:
    code = [statement.r for statement in case["statements"]]
    return "\n".join([f"=== {case['id']}", *code, *difference.split("\n")[:lines], ""])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("count", type=int, help="the number of cases")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--topics", nargs="+", choices=TOPICS, default=TOPICS)
    parser.add_argument("--lines", type=int, default=12, help="lines to print of each difference")
    parser.add_argument("--rscript", default="Rscript", help="the Rscript to run (default: from PATH)")
    args = parser.parse_args()

    if not (rscript := shutil.which(args.rscript)):
        parser.error(f"cannot find {args.rscript}; give its path with --rscript")
    differences, noisy = compare(str(Path(rscript).absolute()), args.count, args.seed, args.topics)
    for case, difference in differences:
        print(described(case, difference, args.lines))
    judged = args.count - noisy
    same = judged - len(differences)
    print(
        f"{same} of {judged} cases print what R prints ({same / max(judged, 1):.2%}); {noisy} more are noise"
    )
    return int(bool(differences))


if __name__ == "__main__":
    sys.exit(main())
