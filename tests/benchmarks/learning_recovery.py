"""How often `learn` finds the true PAG where the data is enough to tell, and its time on large inputs."""

import time

from imsets import ADMG
from imsets.learning import learn, simulate
from tests.learning.models import cut, cycle, false_marks, hidden_case, hub_case, linear_rows

FIRST = 1000
"""The seeds from here on played no part in choosing any setting."""


def seeds(count):
    return range(FIRST, FIRST + count)


def show(what, successes):
    successes = list(successes)
    print(f"| {what} | {sum(successes)} of {len(successes)} |", flush=True)


def is_recovered(case):
    return learn(case.population).pag == case.mag.to_pag()


def main():
    text = "a -> b <-> c <- d"
    for levels in 2, 3, 5:
        tables = ({v: cut(x, levels) for v, x in linear_rows(text, 1000, seed, 1).items()} for seed in seeds(200))
        show(f"{text}, cut into {levels} levels", (learn(table).pag == ADMG.parse(text).to_pag() for table in tables))
    hubs = (hub_case(children, seed) for children in range(3, 13) for seed in seeds(5))
    show("A hidden variable with 3 to 12 children", (learn(data).pag == truth.to_pag() for truth, data in hubs))
    drawn = (
        simulate(3 + seed % 4, rows=10**9, directed=share, seed=seed) for share in (0.8, 0.5) for seed in seeds(100)
    )
    show("Random MAGs on 3 to 6 vertices", map(is_recovered, drawn))
    drawn = (simulate(cycle(n), rows=10**9, seed=seed) for n in (5, 6) for seed in seeds(20))
    show("The bidirected 5-cycle and 6-cycle", map(is_recovered, drawn))
    found = ((learn(data, knowledge=known), graph) for graph, data, known in map(hidden_case, seeds(100)))
    show("No false mark with true knowledge", (not false_marks(*pair) for pair in found))

    for what, data in ("100 variables", simulate(100, seed=FIRST).sample), ("A million rows", simulate(10).draw(10**6)):
        start = time.process_time()
        result = learn(data)
        middle, _ = time.process_time(), result.support
        print(f"| {what} | {middle - start:.1f} s, and {time.process_time() - middle:.1f} s for the support |")


if __name__ == "__main__":
    main()
