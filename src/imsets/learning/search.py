"""Learning a PAG from data."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Literal

import attrs
import numpy as np

from imsets.algebra.labels import Ground, Vertex, as_vertices, preview, spell
from imsets.bits.graph import BitGraph
from imsets.errors import InputError
from imsets.graphs.notation import Edge, Mark
from imsets.graphs.sampling import as_count
from imsets.graphs.values import ADMG, PAG
from imsets.learning.data import Covariance, Data, Distribution
from imsets.learning.greedy import greedy
from imsets.learning.knowledge import Constraints, Knowledge
from imsets.learning.problem import Problem, Report
from imsets.learning.scoring import as_amount, rows_of, score_of
from imsets.learning.table import Kind, as_table, find, prepare, require_informative

MAX_HEAD_SIZE = 10


@attrs.frozen
class Stability:
    """How a pair of variables fared in the bootstrap."""

    a: Vertex
    b: Vertex
    adjacent: float
    """The share of the resamples whose PAG joins the two."""
    same: float
    """The share that agree with the result: the same edge with the same marks, or none where it has none."""


@attrs.frozen
class Result:
    """What a search found. `score(mag, data, penalty=penalty, kind=kind)` gives `score` again."""

    pag: PAG
    mag: ADMG
    """A member of the PAG's class that obeys the knowledge."""
    score: float
    penalty: float
    kind: Kind
    rows: int
    settled: tuple[str, ...] = ()
    """The edges with a circle that the knowledge settles, with the marks that it gives them or that follow."""
    stability: tuple[Stability, ...] = ()
    """After a bootstrap, each pair that is adjacent in the result or in some resample."""


def default_penalty(data: Data) -> float:
    """More variables offer more false edges, so a Gaussian edge costs log N + 2.2 log(n/5), and at least log N."""
    if isinstance(data, Distribution):
        return 1.0
    return round(1 + 2.2 * math.log(max(len(data.vertices) / 5, 1)) / math.log(data.rows), 2)


def _settled(pag: PAG, mag: BitGraph, known: Constraints) -> tuple[str, ...]:
    marks = known.marks(mag)

    def mark(v: Vertex, other: Vertex) -> Mark:
        a, b = pag.ground.position[v], pag.ground.position[other]
        return Mark.CIRCLE if marks.circles[a] >> b & 1 else Mark.ARROW if marks.into[a] >> b & 1 else Mark.TAIL

    edges = {e: Edge(e.a, mark(e.a, e.b), mark(e.b, e.a), e.b) for e in pag.marked_edges()}
    return tuple(str(new if new.at_b is Mark.ARROW else new.reversed()) for old, new in edges.items() if new != old)


def _stability(found: PAG, resampled: list[PAG]) -> tuple[Stability, ...]:
    def by_pair(pag: PAG) -> dict[tuple[int, int], Edge]:
        at = pag.ground.position
        edges = (edge if at[edge.a] < at[edge.b] else edge.reversed() for edge in pag.marked_edges())
        return {(at[edge.a], at[edge.b]): edge for edge in edges}

    result, others, count = by_pair(found), list(map(by_pair, resampled)), len(resampled)
    adjacent = Counter(pair for other in others for pair in other)
    return tuple(
        Stability(
            *(found.vertices[pair[0]], found.vertices[pair[1]]),
            adjacent[pair] / count,
            sum(other.get(pair) == result.get(pair) for other in others) / count,
        )
        for pair in sorted({*result, *adjacent})
    )


def _remaining(
    offered: tuple[Vertex, ...], columns: Iterable[Vertex] | None, exclude: Iterable[Vertex]
) -> list[Vertex]:
    def column(name: Vertex) -> Vertex:
        if (position := find(name, offered)) is None:
            raise InputError(f"there is no column {spell(name)}: the columns are {preview(offered)}")
        return offered[position]

    left_out = set(map(column, as_vertices(exclude)))
    chosen = dict.fromkeys(offered) if columns is None else Ground(columns).vertices
    return [name for name in chosen if column(name) not in left_out]


@contextmanager
def _shown(progress: bool | Report | None) -> Iterator[Report]:
    if progress is True:
        from tqdm import tqdm

        layout = "learning {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
        with tqdm(total=1.0, bar_format=layout, delay=0.5, leave=False, miniters=0) as bar:
            yield lambda done: bar.update(done - bar.n)
    else:
        yield progress or (lambda done: None)


def learn(
    data: Any,
    *,
    method: Literal["anneal", "greedy"] = "anneal",
    knowledge: Knowledge | None = None,
    columns: Iterable[Vertex] | None = None,
    exclude: Iterable[Vertex] | None = None,
    kind: Kind | None = None,
    penalty: float | None = None,
    seed: int = 0,
    bootstrap: int = 0,
    effort: float = 1,
    t: int = 1,
    max_head_size: int | None = None,
    guard: bool = True,
    progress: bool | Callable[[float], object] | None = False,
) -> Result:
    """Learn a PAG with the imset score.

    Args:
        data: A `Covariance`, a `Distribution`, or rows: an array, a data frame, a mapping of columns or a `Table`.
        method: "anneal" is the more accurate. "greedy" is the search of Hu and Evans, and needs no compiler.
        knowledge: Tiers, and forbidden and required edges.
        columns: The variables to use, if not all.
        exclude: The variables to leave out.
        kind: "gaussian" or "discrete". By default rows are discrete if every column holds text or at most ten
            different whole numbers.
        penalty: The multiple of the BIC's penalty. The default is 1, and a little more for many Gaussian variables.
        seed: The same seed gives the same result.
        bootstrap: The number of resamples of the rows from which to learn again, for `Result.stability`.
        effort: The multiple of the usual work that annealing does.
        t: The number of colliders and non-colliders that the greedy search may swap in one move.
        max_head_size: The default is 10 for annealing, and 2, which means simple MAGs, for the greedy search.
        guard: Whether a MAG that is not simple counts with the lower of its standard and refined scores.
        progress: Whether to show progress on standard error, or a function to call with the share of the work that is
            done, from 0 to 1.

    Examples:
        >>> found = learn(Covariance([[1, 0, 1], [0, 1, 1], [1, 1, 3]], rows=1000, vertices=["a", "b", "c"]))
        >>> print(found.pag)
        a o-> c, b o-> c
    """
    if method not in ("anneal", "greedy"):
        raise InputError(f'method must be "anneal" or "greedy", not {method!r}')
    if not isinstance(knowledge, Knowledge | None):
        raise InputError("knowledge must be a Knowledge; for the text of Tetrad's file use Knowledge.parse")
    if not (isinstance(progress, bool | None) or callable(progress)):
        raise InputError(f"progress must be True, False or a function of the share that is done, not {progress!r}")
    bootstrap, t, seed = as_count(bootstrap, "bootstrap"), as_count(t, "t"), as_count(seed, "seed")
    largest = {"anneal": MAX_HEAD_SIZE, "greedy": 2}[method] if max_head_size is None else max_head_size
    if not 1 <= (largest := as_count(largest, "max_head_size")) <= MAX_HEAD_SIZE:
        raise InputError(f"max_head_size must be from 1 to {MAX_HEAD_SIZE}, not {largest}")
    for name, value in (("effort", effort), ("penalty", 1 if penalty is None else penalty)):
        if not 0 < as_amount(value, name) <= 1e6:
            raise InputError(f"{name} must be more than 0 and at most a million, not {value}")

    if exclude is not None:
        data = data if isinstance(data, Data) else as_table(data)
        columns = _remaining(data.vertices, columns, exclude)
    sample = prepare(data, columns, kind)
    ground, rows = sample.data.ground, rows_of(sample.data)
    if isinstance(sample.data, Distribution):
        require_informative(sample.data)
    elif bootstrap and sample.centred is None:
        raise InputError("a bootstrap resamples rows, and a Covariance has none; pass the rows themselves")
    known = Constraints(knowledge or _NOTHING, ground, sample.offered)
    penalty = default_penalty(sample.data) if penalty is None else float(penalty)
    random = np.random.default_rng(seed)

    def search(data: Data, done: int, show: Report) -> ADMG:
        def report(share: float) -> None:
            show((done + share) / (1 + bootstrap))

        mag = _search(Problem(data, known, penalty, largest, bool(guard)), method, random, effort, t, report)
        report(1)
        return ADMG.from_bits(ground, mag.directed, mag.bidirected)

    with _shown(progress) as show:
        mag = search(sample.data, 0, show)
        resampled = [search(sample.resample(random), done + 1, show).to_pag() for done in range(bootstrap)]
    pag = PAG.from_mag_bits(ground, mag.bits)
    return Result(
        *(pag, mag, score_of(mag.bits, sample.data, penalty), penalty),
        "gaussian" if isinstance(sample.data, Covariance) else "discrete",
        rows,
        _settled(pag, mag.bits, known) if knowledge else (),
        _stability(pag, resampled) if bootstrap else (),
    )


_NOTHING = Knowledge()


def _search(
    problem: Problem, method: str, random: np.random.Generator, effort: float, t: int, report: Report
) -> BitGraph:
    if method == "greedy":
        return greedy(problem, t, report)
    from imsets.learning.annealing import anneal  # loads numba

    return anneal(problem, random, effort, report)
