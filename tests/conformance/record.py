#!/usr/bin/env python3
"""Record what real R prints for the conformance cases, and add new cases. See README.md."""

import argparse
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
RECORDED = ("out", "warnings", "error")
CRASH = {"out": "", "warnings": [], "error": "R crashed with a segmentation fault"}


def read_cases(path: Path) -> list[dict]:
    lines = path.read_text(encoding="utf-8").split("\n") if path.exists() else []
    return [json.loads(line) for line in lines if line]


def write_cases(path: Path, cases: list[dict]) -> None:
    lines = [json.dumps(case, ensure_ascii=False) + "\n" for case in cases]
    path.write_text("".join(lines), encoding="utf-8", newline="\n")


def frames_named(code: str) -> list[str]:
    """The frames in data/ that the code mentions, in order of appearance."""
    words = dict.fromkeys(re.findall(r"[\w.]+", code))
    stored = {path.stem for path in (HERE / "data").glob("*.json")}
    return [word for word in words if word in stored]


def parse_blocks(text: str) -> list[tuple[str, str, str]]:
    """The title, R code and Python code of each block: `=== title`, R lines, `---`, Python lines."""
    preamble, *pieces = re.split(r"^===(.*)$", text, flags=re.MULTILINE)
    if preamble.strip() or not pieces:
        raise ValueError("the file must start with a line of ===")
    blocks = []
    for title, body in zip(pieces[::2], pieces[1::2]):
        halves = [half.strip() for half in re.split(r"^--- *$", body, flags=re.MULTILINE)]
        if len(halves) != 2 or not all(halves):
            raise ValueError(f"a block needs R code, a line of ---, and Python code:\n==={title}{body}")
        blocks.append(("-".join(re.findall(r"\w+", title.lower())), *halves))
    return blocks


def add_blocks(area: str, cases: list[dict], text: str) -> list[dict]:
    """The cases with the text's blocks appended. A block whose title or code is known replaces its case."""
    by_id = {case["id"]: case for case in cases}
    for title, r, py in parse_blocks(text):
        numbers = [int(tail) for name in by_id if (tail := name.removeprefix(f"{area}-")).isdigit()]
        same_code = (name for name, case in by_id.items() if (case["r"], case["py"]) == (r, py))
        name = f"{area}-{title}" if title else next(same_code, f"{area}-{max(numbers, default=0) + 1:03}")
        by_id[name] = {"id": name, "data": frames_named(r), "r": r, "py": py}
    return list(by_id.values())


def ask_r(rscript: str, cases: list[dict]) -> list[dict]:
    with tempfile.TemporaryDirectory() as scratch:
        request, answer = Path(scratch, "request.json"), Path(scratch, "answers.jsonl")
        command = [rscript, "--no-init-file", HERE / "record.R", HERE / "data", request, answer]
        environment = {**os.environ, "LC_ALL": "C.UTF-8", "LANGUAGE": "en", "TZ": "UTC"}
        while left := cases[len(answers := read_cases(answer)) :]:
            request.write_text(json.dumps([{"r": c["r"], "data": c["data"]} for c in left]), encoding="utf-8")
            ended = subprocess.run(command, check=False, cwd=scratch, env=environment, stderr=subprocess.PIPE)
            # The system kills an R that takes all its memory.
            if -ended.returncode in (signal.SIGSEGV, signal.SIGKILL) and answer.exists():
                write_cases(answer, [*read_cases(answer), CRASH])
            elif ended.returncode or len(read_cases(answer)) == len(answers):
                raise RuntimeError(f"R failed: {ended.stderr.decode(errors='replace')[-2000:]}")
        return answers


def with_answer(case: dict, answer: dict) -> dict:
    """The case with R's answer in it. `warnings` and `error` appear only where R gave some."""
    merged = {**case, **{field: answer[field] for field in RECORDED}}
    return {field: value for field, value in merged.items() if value or field not in ("warnings", "error")}


def report(area: str, before: list[dict], after: list[dict]) -> None:
    known = {case["id"]: case for case in before}
    different = [case for case in after if case != known.get(case["id"])]
    for case in different:
        said = "".join(f"; {field}: {case[field]}" for field in ("warnings", "error") if field in case)
        print(f"{'changed' if case['id'] in known else 'added'} {case['id']}{said}")
    print(f"{area}: {len(after)} cases, {len(different)} new or changed")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("areas", nargs="+", metavar="AREA", help="the name of a file in cases/")
    parser.add_argument("--add", type=Path, metavar="FILE", help="a text file of new cases for the area")
    parser.add_argument("--rscript", default="Rscript", help="the Rscript to run (default: from PATH)")
    parser.add_argument("--check", action="store_true", help="write nothing; exit 1 if R's answers differ")
    args = parser.parse_args()

    if not (rscript := shutil.which(args.rscript)):
        parser.error(f"cannot find {args.rscript}; give its path with --rscript")
    paths = {area: HERE / "cases" / f"{area}.jsonl" for area in args.areas}
    before = wanted = {area: read_cases(path) for area, path in paths.items()}
    if args.add:
        if len(paths) > 1:
            parser.error("--add takes one area")
        try:
            text = args.add.read_text(encoding="utf-8")
            wanted = {area: add_blocks(area, cases, text) for area, cases in before.items()}
        except (OSError, ValueError) as error:
            parser.error(str(error))
    if empty := [area for area, cases in wanted.items() if not cases]:
        parser.error(f"no such area: {', '.join(empty)}")

    answers = iter(ask_r(os.path.abspath(rscript), [case for cases in wanted.values() for case in cases]))
    after = {area: [with_answer(case, next(answers)) for case in cases] for area, cases in wanted.items()}
    for area, cases in after.items():
        report(area, before[area], cases)
        if not args.check:
            write_cases(paths[area], cases)
    return int(args.check and after != before)


if __name__ == "__main__":
    sys.exit(main())
