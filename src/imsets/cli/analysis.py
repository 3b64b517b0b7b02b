"""What `imsets analyze` finds out about a graph. One part that is out of reach does not cost the others."""

from collections.abc import Callable, Sequence
from heapq import nsmallest
from itertools import accumulate
from typing import Any, TypeVar

import attrs

import imsets
from imsets import ADMG, Category, Head, Imset, LimitError, Verdict
from imsets.algebra.labels import Vertex
from imsets.cli.report import Lazy
from imsets.errors import UnfinishedError
from imsets.runtime.limits import Deadline

Value = TypeVar("Value")

# Past this size the missing sets and the lost statements run to thousands, so they are listed only with --all.
_LISTED_VERTICES = 12
_LEAST_SECONDS = 0.1
"""Even with no time for a search, a small graph gets its description."""

EXTRAS: dict[str, tuple[str, Callable[[ADMG, Sequence[Vertex] | None], Sequence[object] | None]]] = {
    "pag": ("Edges of the PAG", lambda g, order: g.to_pag().marked_edges()),
    "separations": ("Elementary m-separations", lambda g, order: sorted(g.m_separations())),
    "ordered": ("Ordered Markov property", imsets.ordered_markov_property),
    "reduced": ("Reduced Markov property", imsets.reduced_markov_property),
    "refined": ("Refined Markov property", imsets.refined_markov_property),
    "disjoint": ("Disjoint Markov property", lambda g, order: imsets.disjoint_markov_property(g)),
    "power-dag": ("Edges of the power DAG", lambda g, order: imsets.power_dag(g, order).edges),
    "decomposition": ("Terms of the decomposition theorem", lambda g, order: imsets.decompose(g, order).terms),
}


def attempt(deadline: Deadline, compute: Callable[..., Value], *arguments: object) -> Value | UnfinishedError:
    try:
        with deadline:
            return compute(*arguments)
    except UnfinishedError as obstacle:
        return obstacle.with_traceback(None)  # which would keep the unfinished work alive


@attrs.define
class Analysis:
    """Each of the `parts` is a value, or the obstacle that stood in its way."""

    graph: ADMG
    everything: bool
    deadline: Deadline
    parts: dict[str, Any] = attrs.field(factory=dict)

    def describe(self, show: Sequence[str], order: Sequence[Vertex] | None) -> None:
        """Find the parts that need no verdict. Each has only a share of the time that is left."""
        graph = self.graph
        jobs: dict[str, Callable[[], object]] = {
            "heads": lambda: _heads(graph),
            "standard": lambda: _terms(imsets.standard_imset(graph)),
            "missing": self._if_small(lambda: _in_order(graph, graph.missing_sets())),
        }
        for name, job in jobs.items():
            self.parts[name] = attempt(self._share(1 / 8), job)
        for name in show:
            self.parts[name] = attempt(self._share(1 / 2), EXTRAS[name][1], graph, order)

    def _share(self, fraction: float) -> Deadline:
        return Deadline(max(fraction * self.deadline.left, _LEAST_SECONDS))

    def decide(self) -> Verdict | UnfinishedError:
        """Return a verdict that the checker has accepted. So has the `known` of an obstacle."""
        # The checker needs some of the time too.
        verdict = attempt(Deadline(self.deadline.left * 0.9), imsets.classify, self.graph)
        proof = verdict if isinstance(verdict, Verdict) else verdict.known
        if proof is not None and (obstacle := attempt(self._share(1), proof.verify)):
            return obstacle
        if proof is not None:
            self.parts["obstruction"] = attempt(self._share(1 / 2), proof.obstruction)
        if isinstance(verdict, Verdict) and verdict.category is not Category.III:
            listing = self._if_small(lambda: sorted(verdict.lost()))
            self.parts["lost"] = attempt(self.deadline, listing) if verdict.category is Category.II else []
        return verdict

    def _if_small(self, job: Callable[[], Value]) -> Callable[[], Value]:
        def refuse() -> Value:
            raise LimitError(f"on more than {_LISTED_VERTICES} vertices that needs --all")

        return job if self.everything or len(self.graph.vertices) <= _LISTED_VERTICES else refuse


def _heads(graph: ADMG) -> Sequence[Head]:
    """The first heads are those of the first vertices' subgraph."""
    counts = list(accumulate(map(len, graph.bits.heads(graph.bits.order)), initial=0))

    def first(most: int) -> Sequence[Head]:
        enough = next(size for size, count in enumerate(counts) if count >= most)
        return graph.subgraph(graph.topological_order()[:enough]).heads()[:most]

    return Lazy(counts[-1], first)


def _terms(imset: Imset) -> Sequence[tuple[list[Vertex], int]]:
    """Return `ordered_items`, and put in order only the smallest sets."""

    def first(most: int) -> Sequence[tuple[list[Vertex], int]]:
        largest = max(nsmallest(most, map(int.bit_count, imset.bits)), default=0)
        small = {mask: value for mask, value in imset.bits.items() if mask.bit_count() <= largest}
        return Imset.from_bits(imset.ground, small).ordered_items()[:most]

    return Lazy(len(imset), first)


def _in_order(graph: ADMG, sets: frozenset[frozenset[Vertex]]) -> list[list[Vertex]]:
    ranked = sorted((len(subset), sorted(graph.ground.position[v] for v in subset)) for subset in sets)
    return [[graph.vertices[position] for position in subset] for _, subset in ranked]
