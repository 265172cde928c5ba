"""Making a case from its label, and putting it to R and to rformula."""

import contextlib
import io
import json
import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from importlib import import_module
from pathlib import Path
from random import Random
from unittest.mock import patch

from conformance import check, record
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
SHARING = 5  # cases in a row that take the same frames, which cost as much to make and to read as a case


@cache
def _makers(topics: tuple[str, ...]) -> list[tuple]:
    modules = {topic: import_module(f"differential.topics.{topic}") for topic in topics}
    return [(topic, maker) for topic, module in modules.items() for maker in module.MAKERS]


@lru_cache(maxsize=1)
def _frames(label: str) -> dict[str, dict]:
    return case_frames(Random(f"frames {label}"))


def make_case(label: str, topics: Sequence[str]) -> dict:
    """A label is a seed and a number, as in `7_120`."""
    seed, number = label.split("_")
    rng, source = Random(label), f"{seed}_{int(number) // SHARING}"
    topic, maker = rng.choice(_makers(tuple(topics)))
    statements = maker(rng)
    if options := {key: rng.choice(values) for key, values in OPTIONS.items() if rng.random() < 0.07}:
        statements.insert(0, quietly(call("options", **options)))
    words = set(re.findall(r"\w+", " ".join(statement.r for statement in statements)))
    frames = {key: frame for key, frame in _frames(source).items() if key in words}
    return {"id": label, "topic": topic, "source": source, "frames": frames, "statements": statements}


@contextlib.contextmanager
def new_corpus() -> Iterator[Path]:
    """A folder laid out as the conformance tools expect."""
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "data").mkdir()
        shutil.copy(record.HERE / "record.R", scratch)
        yield Path(scratch)
    check.load_frame.cache_clear()


def stored(case: dict, corpus: Path, disturbance: int = 0) -> dict:
    """The case as the conformance tools take it, with its frames written to the corpus."""
    files = {key: f"{key}_{case['source']}_{disturbance}" for key in case["frames"]}
    for key, frame in case["frames"].items():
        if not (path := corpus / "data" / f"{files[key]}.json").exists():
            path.write_text(json.dumps(disturbed(frame, disturbance) if disturbance else frame), "utf-8")
    bindings = [assign(key, name(file)) for key, file in files.items()]
    r, py = zip(*bindings, *case["statements"])
    return {"id": case["id"], "data": list(files.values()), "r": "\n".join(r), "py": "\n".join(py)}


def ask_r(rscript: str, cases: list[dict], corpus: Path) -> list[dict]:
    """The recorder's answers, with the frames of `corpus` in place of its own."""
    with patch.object(record, "HERE", corpus), patch.dict(os.environ, OPENBLAS_NUM_THREADS="1"):
        return record.ask_r(rscript, cases)


def difference(case: dict, answer: dict, corpus: Path, via: str = "py") -> str | None:
    """How rformula departs from R's answer, if it does. R's messages are not recorded, so ours go unheard."""
    with contextlib.redirect_stderr(io.StringIO()):
        return check.fault(record.with_answer(stored(case, corpus), answer), via, corpus, corpus)
