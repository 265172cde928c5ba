"""Record what Rscript prints for each case on each of the synthetic data files.

python tests/porting/record.py [RSCRIPT]
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent


def record(rscript: str) -> None:
    environment = os.environ | {"LC_ALL": "C.UTF-8", "TZ": "UTC"}
    for script in sorted(HERE.glob("cases/*.R")):
        reads_data = "data.csv" in script.read_text(encoding="utf-8")
        for data in sorted(HERE.glob("data/*.csv")) if reads_data else [HERE / "data/first.csv"]:
            with tempfile.TemporaryDirectory() as folder:
                shutil.copy(data, Path(folder, "data.csv"))
                command = [rscript, str(script.resolve())]
                printed = subprocess.run(
                    command, cwd=folder, env=environment, stdout=subprocess.PIPE, check=True
                )
            (HERE / f"recorded/{script.stem}-{data.stem}.out").write_bytes(printed.stdout)


if __name__ == "__main__":
    record(sys.argv[1] if sys.argv[1:] else "Rscript")
