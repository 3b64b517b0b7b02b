"""The default search from end to end, and the lesser ones on resamples that measure the support of its marks."""

from collections.abc import Iterator

import attrs
import numpy as np

from imsets.bits.graph import BitGraph
from imsets.bits.sets import mask_of
from imsets.graphs.values import ADMG
from imsets.learning.arrays import ByteMatrix
from imsets.learning.search.annealing import ROUNDS, Annealing
from imsets.learning.search.chain import Chain, graph_of
from imsets.learning.search.hubs import Hubs, edges_of_arrows
from imsets.learning.search.linear import LinearModel
from imsets.learning.search.problem import Problem, Progress, part_of

EXTRA_WORK = 2_000_000
"""The most work, in all, for the rounds that are added on dense or ambiguous data."""
RESAMPLES = 12
FEWEST_ROUNDS, SHARE_OF_ROUNDS, SHARE_OF_FITS = 3, 0.25, 0.15
"""The work for each resample, against that for the data itself."""


@attrs.frozen(eq=False)
class Outcome:
    mag: BitGraph
    rounds: int = 0
    model: LinearModel | None = None
    """The model with hidden vertices that the MAG comes from, if any."""
    hubs: tuple[int, ...] = ()
    """The observed children of each that has three or more."""


def _cost(problem: Problem, edges: ByteMatrix) -> float:
    """Return minus the score of a graph, with no prior and no knowledge."""
    chain = Chain(Problem(problem.margins), np.random.default_rng(0))
    chain.load(edges)
    return -chain.score


def _on_completed(problem: Problem, hubs: Hubs, model: LinearModel, rounds: int) -> Annealing:
    """Search on the data as a model with hidden vertices completes it."""
    children = [mask_of(np.flatnonzero(row).tolist()) for row in model.arrows[problem.n :]]
    known = problem.constraints and problem.constraints.with_hidden(children)
    wider = attrs.evolve(problem, margins=hubs.completed(model.completed()), constraints=known)
    run = Annealing(wider, hubs.random, edges_of_arrows(model.arrows))
    run.climb(rounds)
    return run


def _projected(problem: Problem, graph: BitGraph, rounds: int, model: LinearModel) -> Outcome | None:
    """Return the MAG of the observed vertices, unless it can't be made to obey the knowledge."""
    whole = ADMG(range(graph.n), graph.directed, graph.bidirected)
    mag = whole.latent_projection(range(problem.n, graph.n)).to_mag().bits
    hubs = tuple(own for below in graph.children[problem.n :] if (own := below & mag.everything).bit_count() > 2)
    member = problem.constraints.obedient_member(mag) if problem.constraints else mag
    return None if member is None else Outcome(member, rounds, model, hubs)


def _annealed(problem: Problem, random: np.random.Generator, effort: float, progress: Progress) -> Annealing:
    run = Annealing(problem, random)
    run.climb(run.planned_rounds(effort), EXTRA_WORK * effort, progress)
    return run


def _without_knowledge(problem: Problem, random: np.random.Generator, effort: float, progress: Progress) -> Outcome:
    plain = _annealed(problem, random, effort, part_of(progress, 0, 0.3))
    hubs = Hubs.of(problem, random, effort)
    if hubs and (model := hubs.search(plain.best, part_of(progress, 0.3, 0.7))):
        wider = _on_completed(problem, hubs, model, ROUNDS)
        # What the completed data gains, the observed data gains at least.
        gain = _cost(wider.problem, edges_of_arrows(model.arrows)) - _cost(wider.problem, wider.best)
        constant = problem.n * problem.margins.rows * np.log(2 * np.pi)
        if hubs.cost(model) + constant - gain + problem.price < _cost(problem, plain.best):
            outcome = _projected(problem, wider.most_central(effort, part_of(progress, 0.7, 1)), plain.rounds, model)
            assert outcome is not None
            return outcome
    return Outcome(plain.most_central(effort, part_of(progress, 0.7, 1)), plain.rounds)


def search(problem: Problem, random: np.random.Generator, effort: float, progress: Progress) -> Outcome:
    """Knowledge can only hinder a search whose result obeys it anyway, so the first search goes without."""
    known, middle = problem.constraints, 0.5 if problem.constraints else 1
    free = _without_knowledge(attrs.evolve(problem, constraints=None), random, effort, part_of(progress, 0, middle))
    if known is None:
        return free
    if member := known.obedient_member(free.mag):
        return attrs.evolve(free, mag=member)
    if free.model and (hubs := Hubs.of(problem, random, effort)):
        wider = _on_completed(problem, hubs, free.model, 2 * ROUNDS)
        if outcome := _projected(problem, wider.most_central(effort), free.rounds, free.model):
            return outcome
    bound = _annealed(problem, random, effort, part_of(progress, 0.5, 0.8))
    return Outcome(bound.most_central(effort, part_of(progress, 0.8, 1)), bound.rounds)


def resampled(problem: Problem, found: Outcome, random: np.random.Generator) -> Iterator[BitGraph]:
    """Search again on resamples, each time from new orders, with about a quarter of the work."""
    for _ in range(RESAMPLES):
        again = attrs.evolve(problem, margins=problem.margins.resample(random))
        if found.model and (hubs := Hubs.of(again, random, SHARE_OF_FITS)):
            model = hubs.adapted(found.model)
            if outcome := _projected(again, graph_of(_on_completed(again, hubs, model, 2).best), 2, model):
                yield outcome.mag
                continue
        run = Annealing(again, random)
        run.climb(max(FEWEST_ROUNDS, int(SHARE_OF_ROUNDS * found.rounds)))
        yield graph_of(run.best)
