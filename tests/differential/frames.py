"""Synthetic frames, in the form of the conformance data. Every frame has the same column names."""

from random import Random

LEVELS = (
    ["a", "b", "c", "d"],
    ["low", "High", "mid dle", "_top"],
    ["10", "9", "1.5", "-2"],
    ["é", "Zoë", "eau", "Ångström"],
    ["a:b", "(x]", "<5", "50%"],
    ["a rather long name of a level", "another quite long level", "short", "東京"],
    ["TRUE", "None", "it's", "1e3"],
    ["A", "a", "B", "b "],
)


def _numbers(rng: Random, values: list[float], extreme: float) -> dict:
    scale = 10.0 ** rng.choice([-9, -6, -4, 4, 6, 9, 12] if rng.random() < extreme else [-1, 0, 0, 1, 2])
    return {"type": "double", "values": [float(f"{value * scale:.9g}") for value in values]}


def _groups(rng: Random, rows: int, kind: str, count: int) -> dict:
    levels = rng.sample(rng.choice(LEVELS), count)
    used = levels[1:] if count > 2 and rng.random() < 0.15 else levels
    spec = {"type": kind, "values": rng.sample(used * rows, rows)}
    return spec if kind == "character" else {**spec, "levels": levels}


def _crossed(columns: dict[str, dict], rows: int) -> None:
    """Make g, h and o a factorial design, which is balanced if the rows are a multiple of its cells."""
    stride = 1
    for spec in (columns[key] for key in "gho"):
        levels = list(dict.fromkeys(spec["values"]))
        spec["values"] = [levels[row // stride % len(levels)] for row in range(rows)]
        stride *= len(levels)


def _gaps(rng: Random, groups: list) -> list[int]:
    """The rows that a column lacks: a few at random, many, the first ones, or all those of a group."""
    rows = range(len(groups))
    whole_group = [row for row in rows if groups[row] == groups[0]]
    few, many = (rng.sample(rows, rng.randint(1, 1 + len(rows) // share)) for share in (6, 2))
    return rng.choices([few, many, [0, 1], whole_group], [10, 1, 1, 1])[0]


def synthetic_frame(rng: Random, rows: int, missing: float) -> dict:
    """Each column but the weights has gaps with probability `missing`."""
    x, z, noise = ([rng.gauss(0, 1) for _ in range(rows)] for _ in range(3))
    spread, gap = rng.choice([0.01, 0.3, 1, 5]), rng.choice([1, 1, 1, 1e-2, 1e-3, 1e-5])
    centre = 1e4 * (rng.random() < 0.05)
    columns = {
        "y": _numbers(rng, [3 + a + spread * e for a, e in zip(x, noise)], 0.2),
        "y2": _numbers(rng, [rng.gauss(b, 1) for b in z], 0.1),
        "x": _numbers(rng, [centre + a for a in x], 0.15),
        "z": _numbers(rng, [a + gap * b for a, b in zip(x, z)], 0.1),
        "p": {"type": "double", "values": [round(rng.lognormvariate(1, 0.7), 6) for _ in x]},
        "my var": _numbers(rng, [rng.uniform(1, 9) for _ in x], 0),
        "größe.cm": _numbers(rng, [rng.gauss(17, 2) for _ in x], 0),
        "k": {"type": "integer", "values": [rng.randint(0, 4) for _ in x]},
        "flag": {"type": "logical", "values": [rng.random() < 0.5 for _ in x]},
        "g": _groups(rng, rows, "factor", rng.randint(2, 4)),
        "h": _groups(rng, rows, "character", rng.randint(2, 3)),
        "o": _groups(rng, rows, "ordered", rng.randint(2, 4)),
    }
    if rng.random() < 0.3:
        _crossed(columns, rows)
    groups = list(columns["g"]["values"])
    for spec in columns.values():
        if rng.random() < missing:
            for row in _gaps(rng, groups):
                spec["values"][row] = None
    columns["w"] = {"type": "double", "values": [round(rng.uniform(0.2, 4), 4) for _ in x]}
    names = [f"{rng.choice(['site', 'Plot no.', 'é'])} {row}" for row in range(rows)]
    return {"rownames": names if rng.random() < 0.25 else None, "columns": columns}


def case_frames(rng: Random) -> dict[str, dict]:
    """`d` to fit, and `new`, a few of its rows with other values of x, to predict for."""
    rows = rng.choice([2, 3, 5, 8, 12, 12, 17, 24, 24, 24, 31, 36, 40, 48, 48, 60, 72])
    frame = synthetic_frame(rng, rows, rng.choice([0, 0, 0.15, 0.4]))
    chosen = rng.sample(range(rows), rng.randint(1, min(rows, 3)))
    new = {
        name: {**spec, "values": [spec["values"][row] for row in chosen]}
        for name, spec in frame["columns"].items()
    }
    new["x"]["values"] = [value and value * 1.37 for value in new["x"]["values"]]
    new["h"]["values"] = [value or "unseen" for value in new["h"]["values"]]
    return {"d": frame, "new": {"rownames": None, "columns": new}}


def disturbed(frame: dict, seed: int) -> dict:
    """The frame with the last bits of its numbers changed. Equal numbers stay equal."""

    def moved(spec: dict) -> list:
        if spec["type"] != "double":
            return spec["values"]
        return [v and v * (1 + Random(f"{seed} {v}").randint(-4, 4) * 2**-52) for v in spec["values"]]

    return {**frame, "columns": {k: {**spec, "values": moved(spec)} for k, spec in frame["columns"].items()}}
