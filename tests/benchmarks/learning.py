"""Accuracy and time of the searches, beside Tetrad's in the same run. docs/simulation.md has the method.

The cases come from seeds, or from a file with Tetrad's answers in it. To run Tetrad, set JAVA_HOME and TETRAD_JAR as
`tetrad` describes. Times are on the clock, since Tetrad uses several threads, so leave the machine idle.
"""

import argparse
import json
import os
import time
from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from statistics import geometric_mean, mean, median

import numpy as np

from imsets.learning import learn
from imsets.learning.result import FIRM
from tests.benchmarks import learning_cases as cases

NAMES = {"anneal": "imsets, default", "greedy": "imsets, greedy", "fcit": "FCIT", "gfci": "GFCI", "fci": "FCI"}
PLOT = Path(__file__).resolve().parents[2] / "docs" / "images" / "learning.svg"
ARROW, TAIL = 2, 3


def own_cases(study, count, rows):
    """Yield the family and the case. The seeds from 1000 on played no part in choosing any setting."""
    families, make, usual = {
        "simulation": ((5, 10, 15, 20), cases.simulated, 100),
        "tables": (cases.TABLES, cases.table, 5),
        "networks": (cases.NETWORKS, cases.hidden_hubs, 2),
    }[study]
    for family in families:
        for seed in range(1000, 1000 + (count or usual)):
            yield str(family), make(family, seed, **({"rows": rows} if rows else {}))


def peers_for(study, case):
    """Name Tetrad's searches, with each test and score that suits the columns."""
    if study == "simulation":
        return ["fcit", "gfci", "fci"]
    if study == "networks":
        return ["fcit"]
    suited = ["degenerate"] + ["discrete"] * all(case.nominal) if any(case.nominal) else ["gaussian"]
    return [f"{search} {treatment}" for treatment in suited for search in ("fcit", "boss-fci", "fci")]


def judged(case, marks, causes=None):
    """Count the wrong marks, and the true and the false causes. Each a -> b is a claim unless `causes` lists them."""
    result = {"errors": int((marks != case.marks).sum())}
    if case.ancestor is not None:
        causes = np.argwhere((marks == ARROW) & (marks.T == TAIL)) if causes is None else causes
        true = sum(bool(case.ancestor[a, b]) for a, b in causes)
        result |= {"true": true, "false": len(causes) - true}
    return result


def ours(method, case):
    """The result comes from the file. The time is from columns in memory, as Tetrad's is."""
    data, start = case.in_memory(), time.perf_counter()
    found = learn(data, method=method)
    seconds = time.perf_counter() - start
    if case.csv:
        found = learn(case.as_table(), method=method)
    start, at = time.perf_counter(), found.pag.ground.position
    causes = None if case.ancestor is None else [(at[a], at[b]) for a, b in found.causes]
    times = {"seconds": seconds, "support": time.perf_counter() - start}
    result = judged(case, np.array(found.pag.to_matrix("pcalg")), causes) | times
    if case.ancestor is not None:
        result["arrows"] = [(found.support[b, a], bool(case.ancestor[at[a], at[b]])) for a, b in found.pag.directed]
    return result


def theirs(name, case, live):
    """A stored answer is the one that counts, and a run then gives only the time. None stands for a failure."""
    from_file = bool(case.peers)
    marks, result = case.peers.get(name), {}
    if live and not (from_file and marks is None):
        from tests.benchmarks import tetrad

        search, _, treatment = name.partition(" ")
        if answer := tetrad.search(search, treatment or ("discrete" if any(case.nominal) else "gaussian"), case):
            marks, result = marks if from_file else answer[0], {"seconds": answer[1]}
    return None if marks is None else judged(case, marks) | result


def warm_up(live):
    """Load our compiled code, and let Java compile its own."""
    for family in ("mixed", "categorical", "ratings"):
        learn(cases.table(family, 0).data)
    for seed in range(60 * live):
        for name in ("fcit", "gfci", "fci"):
            theirs(name, cases.simulated(15, -1 - seed), live)
        if seed < 30:
            theirs("fcit degenerate", cases.table("mixed", seed), live)
            theirs("fcit gaussian", cases.table("skewed", seed), live)


def measure(options):
    """Return, for each family, a list that has for each case the result of each search."""
    journal, done = options.journal, {}
    if journal and journal.exists():
        done = {(place, name): result for place, name, result in map(json.loads, journal.read_text().splitlines())}
    live, results = "TETRAD_JAR" in os.environ, defaultdict(list)
    warm_up(live)
    source = cases.stored(options.cases) if options.cases else own_cases(options.study, options.count, options.rows)
    for place, (family, case) in enumerate(source):
        peers = list(case.peers) or peers_for(options.study, case) * live
        for name in [*options.methods, *peers]:
            if (place, name) not in done:
                timed = live and (not case.peers or name.startswith("fcit") or options.study == "simulation")
                done[place, name] = ours(name, case) if name in options.methods else theirs(name, case, timed)
                if journal:
                    with journal.open("a") as file:
                        print(json.dumps([place, name, done[place, name]]), file=file)
        results[family].append({name: done[place, name] for name in [*options.methods, *peers] if done[place, name]})
    return results


def values(results, name, key):
    return [result[name][key] for result in results if key in result.get(name, {})]


def ratio(results, first, second):
    """Compare total errors on the cases that both searches answered."""
    both = [result for result in results if first in result and second in result]
    return sum(values(both, first, "errors")) / max(sum(values(both, second, "errors")), 1)


def show(*cells):
    print("|", " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells), "|")


def report_simulation(results, draw):
    sizes, groups = list(map(int, results)), results.values()
    names = [name for name in NAMES if all(values(group, name, "errors") for group in groups)]
    errors = {name: [mean(values(group, name, "errors")) for group in groups] for name in names}
    times = {name: [1000 * median(values(group, name, "seconds") or [np.nan]) for group in groups] for name in names}
    right = {name: [100 - 100 * e / (n * n - n) for n, e in zip(sizes, errors[name], strict=True)] for name in names}
    show("Errors", *(f"n = {n}" for n in sizes))
    for name in names:
        show(NAMES[name], *(f"{e:.2f} ({share:.1f}%)" for e, share in zip(errors[name], right[name], strict=True)))
    show("Median time", *(f"n = {n}" for n in sizes))
    for name in names:
        show(NAMES[name], *(f"{taken:.1f} ms" for taken in times[name]))
    small, *larger = groups
    larger = [result for group in larger for result in group]
    for first, second in (("anneal", "fcit"), ("greedy", "fci"), ("greedy", "gfci")):
        if first in names and second in names:
            what = f"Errors of {NAMES[first]} / {NAMES[second]}: on the fewest vertices, and on the rest"
            show(what, ratio(small, first, second), ratio(larger, first, second))
    if draw:
        plot(sizes, right, times)


def plot(sizes, right, times):
    import matplotlib
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 3.6), layout="constrained")
    accuracy, duration = figure.subplots(1, 2)
    colours = ("#0072b2", "#56b4e9", "#d55e00", "#e69f00", "#777777")
    for (name, label), colour, marker in zip(NAMES.items(), colours, "os^vD", strict=True):
        style = {"color": colour, "marker": marker, "linestyle": "-" if "imsets" in label else "--"}
        accuracy.plot(sizes, right[name], label=label, **style)
        duration.semilogy(sizes, times[name], **style)
    for axes, label in ((accuracy, "Edge marks right (%)"), (duration, "Median time (ms)")):
        axes.set(xlabel="Vertices", ylabel=label, xticks=sizes)
        axes.spines[["top", "right"]].set_visible(False)
    accuracy.legend(frameon=False)
    with matplotlib.rc_context({"svg.hashsalt": "imsets"}):
        figure.savefig(PLOT, metadata={"Date": None, "Creator": None})


def report_families(results):
    """Set each family against the peer with the fewest errors there, on the cases that it answered."""
    ratios, claims = [], np.zeros((2, 2))
    show("Family", "Cases", "Errors", "Tetrad's best", "Its errors", "Ratio")
    for family, group in results.items():
        peers = sorted({name for result in group for name in result} - {"anneal", "greedy"})
        if not peers:
            show(family, len(group), float(mean(values(group, "anneal", "errors"))), "no answer", "", "")
            continue
        best = max(peers, key=lambda name, group=group: ratio(group, "anneal", name))
        both = [result for result in group if best in result]
        ratios.append(ratio(both, "anneal", best))
        own, other = (float(mean(values(both, name, "errors"))) for name in ("anneal", best))
        show(family, len(both), own, best, other, ratios[-1])
        claims += [[mean(values(both, name, key)) for key in ("true", "false")] for name in ("anneal", best)]
    if ratios:
        show("Geometric mean of the ratios", geometric_mean(max(value, 0.1) for value in ratios))
        for what, own, other in zip(("True", "False"), *claims, strict=True):
            show(f"{what} causes, summed over the families' means: ours, Tetrad's, the ratio", own, other, own / other)
    every = [result for group in results.values() for result in group]
    arrows = np.array([arrow for own in values(every, "anneal", "arrows") for arrow in own])
    for low, high in pairwise((0, 0.3, FIRM, 0.9, 1.01)):
        truths = arrows[(low <= arrows[:, 0]) & (arrows[:, 0] < high), 1]
        show(
            f"Edges a -> b whose tail has a support from {low:.2f}, and the share that are true",
            len(truths),
            truths.mean(),
        )
    show("Median time in ms: ours, and FCIT's with its fastest test")
    for family, group in {**results, "all": every}.items():
        runs = (
            [r["seconds"] for name, r in one.items() if name.startswith("fcit") and "seconds" in r] for one in group
        )
        fcit = [min(times) for times in runs if times] or [np.nan]
        show(family, 1000 * median(values(group, "anneal", "seconds")), 1000 * median(fcit))
    shares = [result["anneal"]["support"] / result["anneal"]["seconds"] for result in every]
    show("Time for the support / for the search: median, and the three highest", median(shares), *sorted(shares)[-3:])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=["simulation", "tables", "networks"])
    parser.add_argument("--cases", type=Path, help="a file of cases, in the place of those from seeds")
    parser.add_argument("--count", type=int, help="the cases from seeds in each family")
    parser.add_argument("--rows", type=int, help="the rows of each case from a seed")
    parser.add_argument("--greedy", dest="methods", action="append_const", const="greedy", default=["anneal"])
    parser.add_argument("--journal", type=Path, help="keep each result here, and go on from those that it has")
    parser.add_argument("--plot", action="store_true", help="redraw the manual's plot; needs --greedy and Tetrad")
    options = parser.parse_args()
    results = measure(options)
    if options.study == "simulation":
        report_simulation(results, options.plot)
    else:
        report_families(results)


if __name__ == "__main__":
    main()
