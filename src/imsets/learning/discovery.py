"""Learning a PAG from data."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any, Literal

import attrs
import numpy as np

from imsets.algebra.labels import Vertex
from imsets.errors import InputError
from imsets.graphs.sampling import as_count
from imsets.graphs.values import ADMG, PAG
from imsets.learning.knowledge import Knowledge
from imsets.learning.result import Marks, Result, marks_of, stability_of
from imsets.learning.scoring import as_amount
from imsets.learning.search import default
from imsets.learning.search.default import Outcome
from imsets.learning.search.greedy import greedy
from imsets.learning.search.problem import Problem, Progress, part_of, unwatched
from imsets.learning.tables.table import ColumnKind
from imsets.learning.threads import one_thread
from imsets.learning.treatment.choice import Kind, choose
from imsets.learning.treatment.sample import treat

MAX_HEAD_SIZE = 10
GREEDY_RESAMPLES = 4


@attrs.frozen(eq=False)
class _Search:
    problem: Problem
    method: str
    effort: float
    t: int
    seed: int

    def run(self, problem: Problem, random: np.random.Generator, progress: Progress) -> Outcome:
        if self.method == "greedy":
            return Outcome(greedy(problem, self.t, progress))
        return default.search(problem, random, self.effort, progress)

    def marks(self, outcome: Outcome) -> Marks:
        return marks_of(outcome.mag, self.problem.margins.ground, self.problem.constraints)

    def resampled(self, outcome: Outcome) -> Iterator[Marks]:
        problem, random = self.problem, np.random.default_rng([self.seed, 1])
        if self.method == "anneal":
            return map(self.marks, map(Outcome, default.resampled(problem, outcome, random)))
        others = (attrs.evolve(problem, margins=problem.margins.resample(random)) for _ in range(GREEDY_RESAMPLES))
        return (self.marks(self.run(other, random, unwatched)) for other in others)


@contextmanager
def _shown(progress: bool | Progress | None) -> Iterator[Progress]:
    if progress is True:
        from tqdm import tqdm

        layout = "learning {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
        with tqdm(total=1.0, bar_format=layout, delay=0.5, leave=False, miniters=0) as bar:
            yield lambda done: bar.update(done - bar.n)
    else:
        yield progress or unwatched


def learn(
    data: Any,
    *,
    method: Literal["anneal", "greedy"] = "anneal",
    knowledge: Knowledge | None = None,
    columns: Iterable[Vertex] | None = None,
    exclude: Iterable[Vertex] | None = None,
    kind: Kind | None = None,
    kinds: Mapping[Vertex, ColumnKind] | None = None,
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
        method: "anneal" is the more accurate. "greedy" is the search of Hu and Evans.
        knowledge: Tiers, and forbidden and required edges.
        columns: The variables to use, if not all.
        exclude: The variables to leave out.
        kind: "gaussian" takes all numbers as they are, "discrete" takes whole contingency tables at the BIC's price,
            and "mixed" gives each column features that suit its kind. By default the data decides.
        kinds: "continuous", "ordinal" or "nominal" for some columns, in the place of what the data suggests.
        penalty: The multiple of log N that an edge costs. The default is 1, and a little more for many variables.
        seed: The same seed gives the same result.
        bootstrap: The number of resamples of the rows from which to learn again, for `Result.stability`
            and for a finer `Result.support`.
        effort: The multiple of the usual work that annealing does.
        t: The number of colliders and non-colliders that the greedy search may swap in one move.
        max_head_size: 1 keeps to DAGs, and 2, the greedy search's default, to simple MAGs. Annealing has no limit.
        guard: Whether a MAG that is not simple counts with the lower of its scores under u_G and under a
            Markov property's imset.
        progress: Whether to show progress on standard error, or a function to call with the share of the work that is
            done, from 0 to 1.

    Examples:
        >>> from imsets.learning import Covariance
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
    if max_head_size is not None and not 1 <= as_count(max_head_size, "max_head_size") <= MAX_HEAD_SIZE:
        raise InputError(f"max_head_size must be from 1 to {MAX_HEAD_SIZE}, not {max_head_size}")
    for name, value in (("effort", effort), ("penalty", 1 if penalty is None else penalty)):
        if not 0 < as_amount(value, name) <= 1e6:
            raise InputError(f"{name} must be more than 0 and at most a million, not {value}")

    found = choose(data, columns, exclude, kind, kinds)
    sample = treat(found, kind, None if penalty is None else float(penalty))
    summary, order = sample.summary(), sample.margins.canonical_order()
    margins = sample.margins.reordered(order).rounded()
    known = knowledge.constraints(margins.ground, found.offered) if knowledge and knowledge != Knowledge() else None
    search = _Search(Problem(margins, known, max_head_size, bool(guard), sample.doubt), method, effort, t, seed)
    random, others = np.random.default_rng(seed), []
    with _shown(progress) as show, one_thread():
        steps = np.linspace(0, 1, bootstrap + 2).tolist()
        for done in range(bootstrap):  # first, as it may be refused
            again = attrs.evolve(search.problem, margins=sample.bootstrap(random).reordered(order).rounded())
            others.append(search.marks(search.run(again, random, part_of(show, *steps[done : done + 2]))))
        outcome = search.run(search.problem, np.random.default_rng(seed), part_of(show, *steps[-2:]))
        show(1.0)

    inner, marks = ADMG.from_bits(margins.ground, outcome.mag.directed, outcome.mag.bidirected), search.marks(outcome)
    mag = ADMG(found.ground.vertices, inner.directed, inner.bidirected)
    return Result(
        pag=PAG.from_mag_bits(mag.ground, mag.bits),
        mag=mag,
        penalty=sample.penalty,
        hubs=tuple(map(margins.ground.labels, outcome.hubs)),
        stability=stability_of(mag.ground, marks, others) if others else (),
        marks=marks,
        sample=sample,
        resampled=others.copy if others else partial(search.resampled, outcome),
        **summary,
    )
