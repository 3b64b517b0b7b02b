"""What `check` and `survey` cost, as functions and as whole commands: `python -m tests.benchmarks.conjectures`."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from imsets import classify, random_admg, random_mag, random_simple_mag, strategies
from imsets.lab import all_admgs, all_mags, check, survey

SOURCE = """
from imsets import classify

perfect = lambda g: classify(g).category.value == "i"
sparse = lambda g: len(g.directed) + len(g.bidirected) < 20
trivial = lambda g: True
slow = lambda g: sum(range(10**6)) > 0
"""


def timed(function, *arguments, **options):
    start = time.process_time()
    return function(*arguments, **options), time.process_time() - start


def command_seconds(line, status=0):
    """Return the seconds on the clock for a whole command, with Python's start."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "claims.py").write_text(SOURCE)
        start = time.perf_counter()
        done = subprocess.run([sys.executable, "-m", "imsets", *line.split()], capture_output=True, cwd=folder)
        assert done.returncode == status, done
        return time.perf_counter() - start


def commands():
    print("imsets check, to a five-vertex counterexample")
    for over in "classes", "mags", "admgs":
        seconds = command_seconds(f"check claims.py:perfect --over {over} --max-vertices 5", 1)
        print(f"  every graph is in category (i), over {over}: {seconds:.2f} s")
    seconds = command_seconds("check claims.py:sparse --over admgs --max-vertices 5", 1)
    print(f"  the worst case, the last of 256,190 ADMGs: {seconds:.2f} s")
    for name, sizes in ("check", "--min-vertices 20 --max-vertices 20"), ("survey", "--vertices 20"):
        seconds = command_seconds(f"{name} claims.py:trivial {sizes} --samples 10000")
        print(f"imsets {name}, a trivial function on 10,000 MAGs with 20 vertices: {seconds:.2f} s")
        one, two = (command_seconds(f"{name} claims.py:slow {sizes} --jobs {jobs}") for jobs in (1, 2))
        print(f"  a slow one on 1,000: {one:.1f} s on one core, {two:.1f} s on two, which is {two / one:.2f} of it")


def listing():
    print("check() and survey() beside a bare loop over the same graphs")
    for name, claim, over, every in [
        ("a trivial function", lambda g: True, "admgs", all_admgs),
        ("classify", lambda g: classify(g).category.value != "iii", "mags", all_mags),
    ]:
        _, baseline = timed(all, map(claim, every(5)))
        report, checking = timed(check, claim, over, min_vertices=5, max_vertices=5)
        _, surveying = timed(survey, claim, over, vertices=5, exact_up_to=5)
        ratios = f"{checking / baseline:.2f} and {surveying / baseline:.2f} times the loop"
        print(f"  {name}, {report.tested:,} {over}: {checking:.2f} s and {surveying:.2f} s, {ratios}")


def drawing(samples=1000):
    print("milliseconds for a random MAG, with a trivial function: check, survey, and check over the strategy")
    for n in 8, 20, 50, 200:
        sizes = {"min_vertices": n, "max_vertices": n}
        seconds = [
            timed(check, lambda g: True, budget=0, samples=samples, **sizes)[1],
            timed(survey, lambda g: True, vertices=n, samples=samples)[1],
            10 * timed(check, lambda g: True, strategies.mags(**sizes), samples=samples // 10)[1],
        ]
        print(f"  {n} vertices:", ", ".join(f"{1000 * each / samples:.2f}" for each in seconds))
    for make in random_admg, random_mag, random_simple_mag:
        small, large = (timed(make, n, seed=1)[1] for n in (2000, 20_000))
        print(f"{make.__name__}: {small:.3f} s on 2,000 vertices, {large:.2f} s on 20,000")


if __name__ == "__main__":
    listing()
    drawing()
    commands()
