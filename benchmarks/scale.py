"""How time and memory grow: ten times the rows in memory, and a file of synthetic rows on the command line.

python benchmarks/scale.py [--rows 100000000]    (Unix; needs pyarrow, and about 70 bytes of disk a row)
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path

import data
import pyarrow as pa
from jobs import MIXED, sum_of
from pyarrow import csv, parquet

from rformula import lm, summary

# A process starts with its parent's peak memory, so a small one goes between.
MEASURED = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
)
MEASURED += "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"


def in_memory(formula, d):
    return min(timeit.repeat(lambda: str(summary(lm(formula, d))), number=1, repeat=5))


def from_file(writer, path, rows):
    part = pa.Table.from_pandas(
        data.text(1_000_000)[["y", "x1", "x2", "h", "g"]].round(5), preserve_index=False
    )
    with writer(path, part.schema) as file:
        for _ in range(rows // len(part)):
            file.write_table(part)
    command = [sys.executable, "-c", MEASURED, sys.executable, "-m", "rformula", "lm", MIXED, path]
    start = time.perf_counter()
    peak = int(subprocess.check_output(command)) / (2**20 if sys.platform == "darwin" else 2**10)
    seconds = time.perf_counter() - start
    print(f"{path.name}, {rows:,} rows, {path.stat().st_size / 1e9:.1f} GB: {seconds:.0f} s, {peak:.0f} MB")
    os.remove(path)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000_000)
    rows = parser.parse_args().rows
    for formula, make in ((sum_of(20), data.numeric), (MIXED, data.factors)):
        small, large = (in_memory(formula, make(count)) for count in (1_000_000, 10_000_000))
        print(f"{make.__name__}: {small:.3f} s at 1,000,000 rows, {large / small:.1f}× that at 10,000,000")
    with tempfile.TemporaryDirectory() as folder:
        from_file(parquet.ParquetWriter, Path(folder, "rows.parquet"), rows)
        from_file(csv.CSVWriter, Path(folder, "rows.csv"), rows)


if __name__ == "__main__":
    main()
