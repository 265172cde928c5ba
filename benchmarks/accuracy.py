"""Correct digits of the coefficients, ours and R's, against exact rational arithmetic.

python benchmarks/accuracy.py    (needs Rscript; all the data but Longley's is synthetic)
"""

import subprocess
import sys
import tempfile
from fractions import Fraction
from pathlib import Path

import numpy as np

from rformula import coef, lm
from rformula.datasets import longley

FIT_IN_R = """
a <- commandArgs(TRUE); m <- matrix(readBin(a[1], "double", file.size(a[1]) / 8), as.integer(a[2]))
cat(sprintf("%.17g", coef(lm(m[, 1] ~ m[, -1]))))
"""


def designs(rows, random):
    def normal(columns=1):
        return random.normal(size=(rows, columns))

    years, x, drift = random.integers(1950, 2025, (rows, 1)), normal(), np.linspace(0, 1, rows)[:, None]
    return {
        "well conditioned": normal(6),
        "correlated": x + 0.2 * normal(6),
        "raw powers to 7": random.uniform(0, 10, (rows, 1)) ** np.arange(1, 8),
        "years and their squares": np.c_[years, years**2, normal(4)],
        "mean 1e6, spread 1": 1e6 + normal(6),
        "equal to six digits": np.c_[x, x + 1e-6 * normal(), normal(4)],
        "equal to nine digits": np.c_[x, x + 1e-9 * normal(), normal(4)],
        "scales 1e-6 to 1e12": normal(6) * np.logspace(-6, 12, 6),
        "sorted, drifting": np.c_[1e5 * drift + normal(), np.exp(12 * drift), 1e3 * drift**2, normal(3)],
    }


def exact_coefficients(x, y):
    """Gauss-Jordan elimination on the normal equations, with each column scaled to whole numbers."""
    ratios = [[value.as_integer_ratio() for value in column] for column in np.c_[x, y].T.tolist()]
    scales = [max(below for _, below in column) for column in ratios]
    whole = [np.array([a * (scale // b) for a, b in column], object) for column, scale in zip(ratios, scales)]
    rows = [[Fraction(first @ second) for second in whole] for first in whole[:-1]]
    for place in range(len(rows)):
        pivot = [value / rows[place][place] for value in rows[place]]
        rows = [
            pivot if i == place else [a - row[place] * b for a, b in zip(row, pivot)]
            for i, row in enumerate(rows)
        ]
    return np.array([float(row[-1] * scale / scales[-1]) for row, scale in zip(rows, scales)])


def in_r(x, y):
    with tempfile.TemporaryDirectory() as folder:
        np.c_[y, x].T.tofile(path := Path(folder, "m.bin"))
        printed = subprocess.check_output(["Rscript", "-e", FIT_IN_R, path, str(len(y))], text=True)
    return np.array(printed.replace("NA", "nan").split(), float)


def digits(x, y):
    """The mean number of correct digits, ours and R's."""
    ours, theirs = coef(lm("y ~ x")).to_numpy(), in_r(x, y)
    kept = ~np.isnan(theirs)
    if not np.array_equal(kept, ~np.isnan(ours)):
        sys.exit("Other columns are aliased than in R.")
    exact = exact_coefficients(np.c_[np.ones(len(y)), x][:, kept], y)
    return [-np.log10(np.maximum(np.abs(found[kept] / exact - 1), 1e-16)).mean() for found in (ours, theirs)]


def main():
    results = {"Longley": [digits(longley.iloc[:, :-1].to_numpy(float), longley.Employed.to_numpy())]}
    random = np.random.default_rng(1)
    for rows in (40, 2000, 200_000):
        for noise in (1, 1e-4):
            for name, x in designs(rows, random).items():
                y = (
                    x @ (random.uniform(1, 2, x.shape[1]) / x.std(axis=0))
                    + 3
                    + noise * random.normal(size=rows)
                )
                results.setdefault(name, []).append(digits(x.astype(float), y))
    results["All"] = [pair for pairs in results.values() for pair in pairs]
    print("| Design | rformula | R | Worst case against R |\n|---|---|---|---|")
    for name, pairs in results.items():
        ours, theirs = np.transpose(pairs)
        print(f"| {name} | {ours.mean():.1f} | {theirs.mean():.1f} | {(ours - theirs).min():+.1f} |")


if __name__ == "__main__":
    main()
