"""The processor time that Lean takes to build the library and to check exports. `lean` and `lake` must be on PATH.

Name some of the parts to run only those: build, seven, simple, typical, others, large.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from itertools import combinations, pairwise
from pathlib import Path
from statistics import median

from imsets import ADMG, LimitError, certify_combinatorial, classify, random_mag, random_simple_mag, symbolic, to_lean
from proofs.hemmecke import HEMMECKE
from tests.export import kernel


def cycle(n, rest=""):
    return ADMG.parse(" <-> ".join(map(str, [*range(1, n + 1), 1])) + rest)


def measured(*command, folder):
    """Return a command's processor seconds and its gigabytes, on one thread."""
    process = subprocess.Popen(
        command, cwd=folder, env=os.environ | {"LEAN_NUM_THREADS": "1"}, stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**20


def checked(text):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "Claim.lean")).write_text(text, encoding="utf-8")
        if not text.startswith("import"):
            return measured("lean", "-j1", "-DwarningAsError=true", path, folder=folder)
        kernel.build()
        return measured("lake", "env", "lean", "-j1", "-DwarningAsError=true", path, folder=kernel.FOLDER)


def show(name, *claim, export=to_lean, one_file=True):
    """Print and return the seconds for one file, if that is wanted, and for a file that imports the library."""
    forms = {"one file": True, "importing": False} if one_file else {"importing": False}
    figures = {form: checked(export(*claim, standalone=standalone)) for form, standalone in forms.items()}
    print(f"{name}:", "; ".join(f"{form} {s:.1f} s, {gb:.1f} GB" for form, (s, gb) in figures.items()), flush=True)
    return [seconds for seconds, _ in figures.values()]


def show_verdict(name, graph, one_file=True):
    verdict = classify(graph)
    return show(f"{name}, category ({verdict.category.value})", verdict, one_file=one_file)


def build():
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(kernel.FOLDER, Path(folder, "lean"), ignore=shutil.ignore_patterns(".lake"))
        print(f"lake build, from nothing: {measured('lake', 'build', folder=copy)[0]:.0f} s", flush=True)


def seven():
    show_verdict("7 vertices, no edges", ADMG(range(7)))
    show_verdict("7 vertices, complete and bidirected", ADMG(bidirected=combinations(range(7), 2)))
    show_verdict("7 vertices, bidirected path", ADMG(bidirected=pairwise(range(7))))
    show_verdict("6-cycle with a chord and a child", cycle(6, ", 1 <-> 4 -> 7"))
    show_verdict("7-cycle", cycle(7))


def simple():
    for seed in range(3):
        show_verdict(f"random_simple_mag(200, seed={seed})", random_simple_mag(200, seed=seed))


def typical():
    """Time the first twenty seeds with the library imported, and then the middle one and the slowest in one file."""
    seconds = {}
    for seed in range(20):
        try:
            [seconds[seed]] = show_verdict(f"random_mag(20, seed={seed})", random_mag(20, seed=seed), one_file=False)
        except LimitError as error:
            print(f"random_mag(20, seed={seed}): {error}")
    ranked = sorted(seconds, key=seconds.get)
    print(f"{len(ranked)} of 20 exported: median {median(seconds.values()):.1f} s")
    for place, seed in ("middle", ranked[len(ranked) // 2]), ("slowest", ranked[-1]):
        show_verdict(f"the {place}, seed {seed}", random_mag(20, seed=seed))


def others():
    show("Hemmecke's imset is not combinatorial", certify_combinatorial(HEMMECKE))
    A, C, *B = symbolic.set_symbols("A C B1:21", disjoint=True)
    links = sum(symbolic.semi_elementary(A, block, C | symbolic.union(B[:i])) for i, block in enumerate(B))
    whole = symbolic.semi_elementary(A, symbolic.union(B), C)
    show("the chain rule for 20 blocks", whole, links, export=symbolic.to_lean)


def large():
    tail = ", " + " -> ".join(map(str, range(6, 2001)))
    show_verdict("6-cycle with a tail, 2,000 vertices", cycle(6, tail), one_file=False)
    show_verdict("random_simple_mag(400, seed=0)", random_simple_mag(400, seed=0), one_file=False)
    show_verdict("complete DAG, 4,950 edges", ADMG(range(100), combinations(range(100), 2)), one_file=False)


def main():
    if not shutil.which("lake"):
        sys.exit("`lake` is not on PATH: install conda-forge's lean4")
    parts = {part.__name__: part for part in (build, seven, simple, typical, others, large)}
    for name in sys.argv[1:] or parts:
        parts[name]()


if __name__ == "__main__":
    main()
