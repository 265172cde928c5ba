"""The benchmarks' data: synthetic and seeded, apart from mtcars."""

import numpy as np
import pandas as pd


def mtcars(rows):
    from rformula.datasets import mtcars

    return mtcars.reset_index(drop=True).astype(float)


def numeric(rows, columns=20):
    random = np.random.default_rng(1)
    d = pd.DataFrame({f"x{i}": random.normal(size=rows) for i in range(1, columns + 1)})
    return d.assign(y=d.to_numpy() @ random.normal(size=columns) + random.normal(size=rows))


def wide(rows):
    return numeric(rows, 500)


def gaps(rows):
    d, random = numeric(rows), np.random.default_rng(2)
    return d.mask(random.random(d.shape) < 0.005).assign(w=random.uniform(0.5, 2, rows))


def factors(rows):
    random = np.random.default_rng(3)
    d = pd.DataFrame({"x1": random.normal(size=rows), "x2": random.lognormal(size=rows)})
    signal = d.x1 + np.log(d.x2)
    for name, count in {"h": 10, "g": 100, "k": 30}.items():
        codes = random.integers(min(count, rows // 20), size=rows)
        d[name] = pd.Categorical.from_codes(codes, [f"l{i:03}" for i in range(codes.max() + 1)])
        signal += random.normal(size=count)[codes] / 2
    return d.assign(y=signal + random.normal(size=rows), hit=1.0 * (signal + random.logistic(size=rows) > 0))


def text(rows):
    return factors(rows).astype(dict.fromkeys("hgk", str))
