"""Accuracy and time of the searches, beside Tetrad's in the same run.

Needs ../shared, and JAVA_HOME and TETRAD_JAR as ../shared/tools/tetrad_peer.py describes. Rewrites the plot in
docs/images. The greedy search takes the first 25 cases of each size, or all 100 with --all.
"""

import sys
import tempfile
import time
from pathlib import Path
from statistics import mean, median

import numpy as np

from imsets import ADMG
from imsets.learning import Covariance, learn, read_table, simulate
from tests import shared

SIZES = (5, 10, 15, 20)
NAMES = {"anneal": "imsets, default", "greedy": "imsets, greedy", "fcit": "FCIT", "gfci": "GFCI", "fci": "FCI"}
PLOT = Path(__file__).resolve().parents[2] / "docs" / "images" / "learning.svg"


def timed(function, *arguments, **options):
    start = time.perf_counter()
    return function(*arguments, **options), time.perf_counter() - start


def run(peer, name, data, truth):
    """Return the errors and the seconds of one search, or None if Tetrad crashes."""
    if name in ("anneal", "greedy"):
        found, seconds = timed(lambda: learn(Covariance(data.matrix, data.rows), method=name))
        marks = found.pag.to_matrix("pcalg")
    else:
        try:
            marks, seconds = peer.search(name, data.matrix, data.rows)
        except peer.jpype.JException:
            return None
    return int((np.array(marks) != truth).sum()), seconds


def ratio(cases, ours, theirs):
    """Compare total errors on the cases that both searches answered."""
    both = [case for case in cases if case.get(ours) and case.get(theirs)]
    return sum(case[ours][0] for case in both) / sum(case[theirs][0] for case in both)


def show(what, figure, target):
    print(f"{what:<72}{figure:>9}   target: {target}", flush=True)


def shared_cases(peer):
    results = {n: [] for n in SIZES}
    for case in shared.reference("learning.jsonl.gz"):
        data, done = Covariance(case["covariance"], case["rows"]), results[case["n"]]
        names = [name for name in NAMES if name != "greedy" or len(done) < 25 or "--all" in sys.argv]
        done.append({name: run(peer, name, data, case["pag"]) for name in names})
    return results


def summarise(results):
    errors, seconds = {}, {}
    for name in NAMES:
        answers = [[case[name] for case in results[n] if case.get(name)] for n in SIZES]
        errors[name] = [mean(wrong for wrong, _ in size) for size in answers]
        seconds[name] = [median(taken for _, taken in size) for size in answers]
    for title, figures, cell in (
        ("Mean errors", errors, lambda _, value: f"{value:.2f}"),
        ("Accuracy", errors, lambda n, value: f"{1 - value / (n * n - n):.1%}"),
        ("Median time", seconds, lambda _, value: f"{1000 * value:.1f} ms"),
    ):
        print(f"| {title} | {' | '.join(f'n = {n}' for n in SIZES)} |\n| --- |{' ---: |' * len(SIZES)}")
        for name, label in NAMES.items():
            print(f"| {label} | {' | '.join(map(cell, SIZES, figures[name]))} |")
        print()
    return errors, seconds


def plot(errors, seconds):
    import matplotlib
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 3.6), layout="constrained")
    accuracy, duration = figure.subplots(1, 2)
    colours = ("#0072b2", "#56b4e9", "#d55e00", "#e69f00", "#777777")
    for (name, label), colour, marker in zip(NAMES.items(), colours, "os^vD", strict=True):
        style = {"color": colour, "marker": marker, "linestyle": "-" if "imsets" in label else "--"}
        right = [100 - 100 * wrong / (n * n - n) for n, wrong in zip(SIZES, errors[name], strict=True)]
        accuracy.plot(SIZES, right, label=label, **style)
        duration.semilogy(SIZES, [1000 * taken for taken in seconds[name]], **style)
    for axes, label in ((accuracy, "Edge marks right (%)"), (duration, "Median time (ms)")):
        axes.set(xlabel="Vertices", ylabel=label, xticks=SIZES)
        axes.spines[["top", "right"]].set_visible(False)
    accuracy.legend(frameon=False)
    PLOT.parent.mkdir(exist_ok=True)
    with matplotlib.rc_context({"svg.hashsalt": "imsets"}):
        figure.savefig(PLOT, metadata={"Date": None, "Creator": None})


def few_rows(peer):
    for sizes, count in (((5,), 200), ((10, 15, 20), 50)):
        drawn = [simulate(n, rows=500, seed=10**6 + 1000 * n + i) for n in sizes for i in range(count)]
        truths = [case.mag.to_pag().to_matrix("pcalg") for case in drawn]
        cases = [
            {name: run(peer, name, case.sample, truth) for name in ("anneal", "fcit")}
            for case, truth in zip(drawn, truths, strict=True)
        ]
        what = f"errors / FCIT's, 500 rows, {', '.join(map(str, sizes))} vertices"
        show(what, f"{ratio(cases, 'anneal', 'fcit'):.2f}", "at most 1")


def exact_covariances():
    def share(cases):
        return f"{mean(learn(case.population).pag == case.mag.to_pag() for case in cases):.1%}"

    for directed in (0.8, 0.5):
        drawn = [simulate(3 + i % 4, rows=10**9, directed=directed, seed=10**6 + i) for i in range(200)]
        show(f"true PAG from the exact covariance, 3 to 6 vertices, {directed:.0%} directed", share(drawn), "95%")
    for n in (5, 6):
        cycle = ADMG(range(n), (), [(v, (v + 1) % n) for v in range(n)])
        drawn = [simulate(cycle, rows=10**9, seed=10**6 + i) for i in range(20)]
        show(f"true PAG from the exact covariance, bidirected {n}-cycle", share(drawn), "100%")


def large_inputs():
    import duckdb

    seconds = max(timed(learn, simulate(100, seed=10**6 + i).sample)[1] for i in range(3))
    show("100 variables, the slowest of three", f"{seconds:.1f} s", "10 s")
    with tempfile.TemporaryDirectory() as folder:
        path = f"{folder}/rows.csv"
        columns = {f"x{v}": column.copy() for v, column in enumerate(simulate(10).draw(10**6).round(5).T)}  # noqa: F841
        duckdb.sql("FROM columns").write_csv(path)
        plain = timed(lambda: duckdb.read_csv(path).fetchnumpy())[1]
        table, reading = timed(read_table, path)
        learning = timed(learn, table)[1]
    what = (
        f"a million rows of 10: learning ({learning:.1f} s) / read_table ({reading:.1f} s; DuckDB alone {plain:.1f} s)"
    )
    show(what, f"{learning / reading:.2f}", "small")


def main():
    peer = shared.tool("tetrad_peer")
    exact_covariances()
    large_inputs()  # before Java starts: it shrinks the stack, and NumPy's solver then crashes on 100 variables
    for seed in range(60):  # warm both compilers
        case = simulate(15, seed=seed)
        for name in ("anneal", "fcit", "gfci", "fci"):
            run(peer, name, case.sample, 0)
    results = shared_cases(peer)
    errors, seconds = summarise(results)
    plot(errors, seconds)
    larger = [case for n in SIZES[1:] for case in results[n]]
    show("errors / FCIT's, 10 to 20 vertices", f"{ratio(larger, 'anneal', 'fcit'):.2f}", "at most 0.6, aim 0.5")
    show("errors / FCIT's, 5 vertices", f"{ratio(results[5], 'anneal', 'fcit'):.2f}", "at most 1")
    quotient = seconds["anneal"][-1] / seconds["fcit"][-1]
    show("median time / FCIT's, 20 vertices", f"{quotient:.2f}", "at most 1, aim 0.5")
    for name in ("fci", "gfci"):
        show(f"greedy errors / {NAMES[name]}'s, 10 to 20 vertices", f"{ratio(larger, 'greedy', name):.2f}", "under 1")
    few_rows(peer)


if __name__ == "__main__":
    main()
