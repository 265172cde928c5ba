"""Time rformula beside every peer that is installed, and check that all give the same numbers.

python benchmarks/run.py [JOB ...] [--only rformula] [--chart docs/performance.png]
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
from jobs import IMPORTS, JOBS, R_LIBRARIES

HERE = Path(__file__).parent
FIRST_SUMMARY = (
    "from rformula import lm, summary; from rformula.datasets import mtcars;"
    "print(summary(lm('mpg ~ wt + hp + factor(cyl)', mtcars)))"
)
BARE_IMPORTS = "import formulaic, lark, scipy.linalg, scipy.special"


def is_installed(library):
    if library not in R_LIBRARIES:
        return find_spec(library) is not None
    check = ["Rscript", "-e", f"library(jsonlite); {IMPORTS[library]}"]
    return bool(shutil.which("Rscript")) and subprocess.run(check, capture_output=True).returncode == 0


def save(frame, folder):
    """Write the frame for both languages, and describe its columns for R."""
    frame.to_pickle(folder / "d.pickle")
    columns = {}
    with (folder / "d.bin").open("wb") as file:
        for name, column in frame.items():
            if pd.api.types.is_numeric_dtype(column):
                columns[name], values = {"type": "number"}, column
            else:
                values, levels = pd.factorize(column)
                columns[name] = {
                    "type": "factor" if column.dtype == "category" else "text",
                    "levels": list(levels),
                }
            np.asarray(values, float).tofile(file)
    return columns


def measure(library, job, task):
    worker = (
        ["Rscript", HERE / "worker.R"] if library in R_LIBRARIES else [sys.executable, HERE / "worker.py"]
    )
    task = task | {"code": job.code[library], "before": f"{IMPORTS[library]}\n{job.before.get(library, '')}"}
    done = subprocess.run(worker, input=json.dumps(task), capture_output=True, text=True)
    if done.returncode:
        print(
            f"  {library} failed: {(done.stderr.strip().splitlines() or ['killed'])[-1][:100]}",
            file=sys.stderr,
        )
        return None
    return json.loads(done.stdout.splitlines()[-1])


def agree(first, second):
    """Libraries order their columns differently, so the numbers are compared in order of size."""
    ours, theirs = (np.sort(np.array(result["answer"], float)) for result in (first, second))
    ours, theirs = ours[~np.isnan(ours)], theirs[~np.isnan(theirs)]
    return ours.shape == theirs.shape and np.allclose(ours, theirs, rtol=1e-5, atol=1e-7)


def run_job(job, libraries, seconds):
    with tempfile.TemporaryDirectory() as folder:
        task = {
            "folder": folder,
            "rows": job.rows,
            "seconds": seconds,
            "columns": save(job.data(job.rows), Path(folder)),
        }
        results = {library: measure(library, job, task) for library in job.code if library in libraries}
    return {library: result for library, result in results.items() if result}


def duration(seconds):
    return f"{seconds * 1000:,.{2 if seconds < 0.01 else 0}f} ms"


def table_row(job, results):
    ours = results["rformula"]
    peers = sorted(
        (name for name in results if name != "rformula"), key=lambda name: results[name]["seconds"]
    )
    large = job.rows >= 20_000

    def cell(name):
        memory = f" ({results[name]['megabytes']:,.0f} MB)" * large
        verdict = "" if agree(ours, results[name]) else " DISAGREES"
        return f"{duration(results[name]['seconds'])}{memory}{verdict}"

    ratio = f"{results[peers[0]]['seconds'] / ours['seconds']:.1f}×" if peers else ""
    listed = "; ".join(f"{name} {cell(name)}" for name in peers)
    return f"| {job.title} | {cell('rformula')} | {ratio} | {job.goal:g}× | {listed} |"


def start_up():
    def seconds(code):
        start = time.perf_counter()
        subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
        return time.perf_counter() - start

    ours, bare = map(median, zip(*[(seconds(FIRST_SUMMARY), seconds(BARE_IMPORTS)) for _ in range(15)]))
    return f"First summary: {duration(ours)}, {ours / bare:.2f} of the bare imports' time."


def chart(all_results, path):
    import matplotlib.pyplot as plt

    figure, axes = plt.subplots(figsize=(9, 0.32 * len(all_results) + 1.4), layout="constrained")
    libraries = dict.fromkeys(library for results in all_results.values() for library in results)
    for library, marker in zip(libraries, "o^vsDPX*<>ph"):
        points = [
            (results[library]["seconds"] / results["rformula"]["seconds"], row)
            for row, results in enumerate(all_results.values())
            if library in results
        ]
        axes.scatter(*zip(*points), label=library, marker=marker, zorder=2)
    axes.set(xscale="log", xlabel="Time, as a multiple of rformula's", yticks=range(len(all_results)))
    axes.set_yticklabels(all_results)
    axes.xaxis.set_major_formatter("{x:g}×")
    axes.invert_yaxis()
    axes.grid(alpha=0.3)
    figure.legend(loc="outside upper center", ncols=5, frameon=False)
    figure.savefig(path, dpi=110)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=", ".join([*JOBS, "start"]))
    parser.add_argument("--only", nargs="+", default=list(IMPORTS), metavar="LIBRARY")
    parser.add_argument("--seconds", type=float, default=1, help="least time for which each is repeated")
    parser.add_argument("--chart", type=Path)
    arguments = parser.parse_args()
    names = arguments.jobs or [*JOBS, "start"]
    libraries = [library for library in {"rformula", *arguments.only} if is_installed(library)]
    print("| Work | rformula | Faster by | Goal | Peers, fastest first |\n|---|---|---|---|---|")
    all_results = {}
    for job in (JOBS[name] for name in names if name != "start"):
        all_results[job.title] = run_job(job, libraries, arguments.seconds)
        print(table_row(job, all_results[job.title]), flush=True)
    if "start" in names:
        print(f"\n{start_up()}")
    if arguments.chart:
        chart(all_results, arguments.chart)
    return not all(agree(own["rformula"], other) for own in all_results.values() for other in own.values())


if __name__ == "__main__":
    sys.exit(main())
