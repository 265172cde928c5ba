"""Run fresh synthetic cases through live R and through rformula, and show where they differ.

    PYTHONPATH=tests python -m differential.compare 1000 --seed 7 --topics linear

A topic is a module in topics/ whose `MAKERS` each turn a random generator into statements.
"""

import argparse
import shutil
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from differential.cases import TOPICS, ask_r, difference, make_case, new_corpus, stored
from differential.noise import Suspect, without_noise

BATCH = 2500  # enough that starting R, up to five times for each, is a small part of the work


class Outcome(NamedTuple):
    differences: list[tuple[dict, str]]
    noisy: Counter[str]
    cases: Counter[str]


def compare(rscript: str, numbers: range, seed: int, topics: Sequence[str], via: str = "py") -> Outcome:
    cases = [make_case(f"{seed}_{number}", topics) for number in numbers]
    with new_corpus() as corpus:
        answers = ask_r(rscript, [stored(case, corpus) for case in cases], corpus)
        suspects = [
            Suspect(case, answer, text)
            for case, answer in zip(cases, answers)
            if (text := difference(case, answer, corpus, via))
        ]
    stable = without_noise(rscript, suspects)
    noisy = Counter(own.case["topic"] for own in suspects) - Counter(own.case["topic"] for own in stable)
    return Outcome([(case, text) for case, _, text in stable], noisy, Counter(c["topic"] for c in cases))


def described(case: dict, difference: str, lines: int = 12) -> str:
    code = [statement.r for statement in case["statements"]]
    return "\n".join([f"=== {case['id']} ({case['topic']})", *code, *difference.split("\n")[:lines], ""])


def tally(cases: Counter[str], noisy: Counter[str], differing: Counter[str]) -> list[str]:
    rows = {topic: (cases[topic], noisy[topic], differing[topic]) for topic in sorted(cases)}
    rows["all"] = cases.total(), noisy.total(), differing.total()
    lines = [f"{'topic':14}{'cases':>8}{'noise':>8}{'differ':>8}{'agree':>10}"]
    for topic, (count, noise, differ) in rows.items():
        lines.append(f"{topic:14}{count:8}{noise:8}{differ:8}{1 - differ / max(count - noise, 1):10.2%}")
    return lines


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("count", type=int, help="the number of cases")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--first", type=int, default=0, help="the first case's number, to resume or repeat")
    parser.add_argument("--topics", nargs="+", choices=TOPICS, default=TOPICS)
    parser.add_argument("--via", choices=["py", "r"], default="py", help="the Python API, or R scripts")
    parser.add_argument("--lines", type=int, default=12, help="lines to print of each difference")
    parser.add_argument("--rscript", default="Rscript", help="the Rscript to run (default: from PATH)")
    args = parser.parse_args()

    if not (rscript := shutil.which(args.rscript)):
        parser.error(f"cannot find {args.rscript}; give its path with --rscript")
    cases, noisy, differing = Counter[str](), Counter[str](), Counter[str]()
    numbers = range(args.first, args.first + args.count)
    for start in range(0, args.count, BATCH):
        batch = numbers[start : start + BATCH]
        outcome = compare(str(Path(rscript).absolute()), batch, args.seed, args.topics, args.via)
        for case, text in outcome.differences:
            print(described(case, text, args.lines))
        cases, noisy = cases + outcome.cases, noisy + outcome.noisy
        differing.update(case["topic"] for case, _ in outcome.differences)
        print(*tally(cases, noisy, differing), "", sep="\n", flush=True)
    return int(bool(differing))


if __name__ == "__main__":
    sys.exit(main())
