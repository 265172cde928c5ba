"""Record what Rscript prints for each script in cases/: python tests/scripts/record.py [NAME ...]"""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

CASES = Path(__file__).resolve().parent / "cases"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="the start of a script's name (default: all)")
    parser.add_argument("--rscript", default="Rscript")
    arguments = parser.parse_args()
    for script in sorted(CASES.glob("*.R")):
        if script.name.startswith(tuple(arguments.names) or ""):
            with tempfile.TemporaryDirectory() as folder:
                environment = os.environ | {"LC_ALL": "C.UTF-8", "TZ": "UTC"}
                printed = subprocess.check_output([arguments.rscript, script], cwd=folder, env=environment)
            script.with_suffix(".out").write_bytes(printed)


if __name__ == "__main__":
    main()
