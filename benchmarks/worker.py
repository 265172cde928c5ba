"""Time one Python library on one job, in a process of its own. Reads a task's JSON, and prints one."""

import contextlib
import io
import json
import sys
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd


def megabytes(field):
    status = Path("/proc/self/status").read_text() if sys.platform == "linux" else ""
    return next((int(line.split()[1]) / 1024 for line in status.splitlines() if line.startswith(field)), 0)


def main(task):
    warnings.simplefilter("ignore")
    variables = {"np": np, "d": pd.read_pickle(Path(task["folder"], "d.pickle")), "i": 0}
    exec(task["before"], variables)
    # The code is in a real file, as a user's is: rformula reads its caller's source.
    script = Path(task["folder"], "job.py")
    script.write_text(task["code"] + "\n", encoding="utf-8")
    code = compile(script.read_text(encoding="utf-8"), str(script), "exec")
    if sys.platform == "linux":
        Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
    resident, times, peak = megabytes("VmRSS"), [], None
    while len(times) < 3 or sum(times[1:]) < task["seconds"]:
        variables["i"] += 1
        with contextlib.redirect_stdout(io.StringIO()):
            start = time.perf_counter()
            exec(code, variables)
            times.append(time.perf_counter() - start)
        peak = megabytes("VmHWM") - resident if peak is None else peak
    answer = np.ravel(np.asarray(variables["answer"], float)).tolist()
    print(json.dumps({"seconds": float(np.median(times[1:])), "megabytes": peak, "answer": answer}))


if __name__ == "__main__":
    main(json.loads(sys.stdin.read()))
