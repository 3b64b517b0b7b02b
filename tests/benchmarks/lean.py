"""How long Lean takes to check an exported verdict, the library included. `lean` must be on PATH."""

import shutil
import subprocess
import sys
import tempfile
import time
from itertools import combinations
from pathlib import Path

from imsets import ADMG, classify
from imsets.export.lean import to_lean
from imsets.export.lean_file import library

TARGET_SECONDS = 30
GRAPHS = {
    "no edges: 672 m-separations": ADMG(range(7)),
    "complete bidirected: 127 heads": ADMG(bidirected=combinations(range(7), 2)),
    "bidirected path": ADMG.parse("1 <-> 2 <-> 3 <-> 4 <-> 5 <-> 6 <-> 7"),
    "6-cycle with a chord and a child": ADMG.parse("1 <-> 2 <-> 3 <-> 4 <-> 5 <-> 6 <-> 1 <-> 4 -> 7"),
    "7-cycle": ADMG.parse("1 <-> 2 <-> 3 <-> 4 <-> 5 <-> 6 <-> 7 <-> 1"),
}


def seconds_to_check(text):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "Claim.lean")
        path.write_text(text, encoding="utf-8")
        start = time.perf_counter()
        subprocess.run(["lean", "-DwarningAsError=true", path], check=True, capture_output=True)
        return time.perf_counter() - start


def main():
    if not shutil.which("lean"):
        sys.exit("`lean` is not on PATH: install conda-forge's lean4")
    baseline = seconds_to_check(library())
    print(f"the library alone: {baseline:.1f} s")
    for name, graph in GRAPHS.items():
        verdict = classify(graph)
        seconds = seconds_to_check(to_lean(verdict))
        figure = f"{seconds:.1f} s, {seconds / baseline:.1f} times the library alone"
        print(f"seven vertices, {name}, category ({verdict.category.value}): {figure} (target {TARGET_SECONDS} s)")


if __name__ == "__main__":
    main()
