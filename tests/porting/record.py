"""Record what Rscript prints for each case on each of the synthetic data files.

python tests/porting/record.py [RSCRIPT]
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent


def data_files(code: str) -> list[Path]:
    """A case that R cannot finish on some of them says so, in a line such as `# Not for: single ties`."""
    if "data.csv" not in code:
        return [HERE / "data/first.csv"]
    unfit = " ".join(re.findall(r"^# Not for: (.*)", code, re.MULTILINE)).split()
    return [path for path in sorted(HERE.glob("data/*.csv")) if path.stem not in unfit]


def record(rscript: str) -> None:
    environment = os.environ | {"LC_ALL": "C.UTF-8", "TZ": "UTC"}
    for script in sorted(HERE.glob("cases/*.R")):
        for data in data_files(script.read_text(encoding="utf-8")):
            with tempfile.TemporaryDirectory() as folder:
                shutil.copy(data, Path(folder, "data.csv"))
                command = [rscript, str(script.resolve())]
                printed = subprocess.run(
                    command, cwd=folder, env=environment, stdout=subprocess.PIPE, check=True
                )
            (HERE / f"recorded/{script.stem}-{data.stem}.out").write_bytes(printed.stdout)


if __name__ == "__main__":
    record(sys.argv[1] if sys.argv[1:] else "Rscript")
