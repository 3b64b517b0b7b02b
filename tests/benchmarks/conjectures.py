"""How soon `check` refutes a conjecture, and what it costs beyond listing the graphs and calling the conjecture."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from imsets.graphs.sampling import random_admg, random_mag, random_simple_mag
from imsets.lab import all_admgs, all_mags, check
from imsets.markov.classify import classify

SOURCE = """
from imsets import classify

perfect = lambda g: classify(g).category.value == "i"
sparse = lambda g: len(g.directed) + len(g.bidirected) < 20
"""


def timed(function, *arguments, **options):
    start = time.process_time()
    return function(*arguments, **options), time.process_time() - start


def refutation(path, name, over):
    """Return the seconds on the clock for the whole command, with Python's start."""
    start = time.perf_counter()
    words = ["check", f"{path}:{name}", "--over", over, "--max-vertices", "5"]
    done = subprocess.run([sys.executable, "-m", "imsets", *words], capture_output=True, text=True, check=False)
    assert "A smallest counterexample" in done.stdout, done
    return time.perf_counter() - start


def main():
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "claims.py")).write_text(SOURCE)
        print("imsets check, to a five-vertex counterexample (target: about 5 s)")
        for over in "classes", "mags", "admgs":
            print(f"  every graph is in category (i), over {over}: {refutation(path, 'perfect', over):.2f} s")
        print(f"  the worst case, the last of 256,190 ADMGs: {refutation(path, 'sparse', 'admgs'):.2f} s")
    print("check() beside a bare loop over the same graphs (no target)")
    for name, claim, over, every in [
        ("a trivial conjecture", lambda g: True, "admgs", all_admgs),
        ("classify", lambda g: classify(g).category.value != "iii", "mags", all_mags),
    ]:
        _, baseline = timed(all, map(claim, every(5)))
        report, seconds = timed(check, claim, over, min_vertices=5, max_vertices=5)
        print(f"  {name}, {report.tested:,} {over}: {seconds:.2f} s, {seconds / baseline:.2f} times the loop")
    report, seconds = timed(check, lambda g: True, min_vertices=6, budget=0)
    print(f"{report.tested:,} random MAGs on 6 to 8 vertices: {seconds:.2f} s (no target)")
    for make in random_admg, random_mag, random_simple_mag:
        small, large = (timed(make, n, seed=1)[1] for n in (2000, 20_000))
        print(f"{make.__name__}: {small:.3f} s on 2,000 vertices, {large:.2f} s on 20,000 (no target)")


if __name__ == "__main__":
    main()
