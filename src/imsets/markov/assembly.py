"""The verdict on a large graph, from those on its pieces.

u_G is structural if each piece's standard imset is, and it defines the model if each represents the piece's refined
property. A piece that fails need not make u_G fail, since its parents may have independences of their own. So a failure
must show in the margin of u_G too. If it does not, the piece is taken again together with all its ancestors.
"""

from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from math import lcm
from typing import NamedTuple

from imsets.algebra.labels import Vertex
from imsets.algebra.statement import CI, Term
from imsets.bits.models import Triple
from imsets.cone.blocks import Blocks
from imsets.cone.certificates import NotRepresented, NotStructural, Structural, Sum
from imsets.cone.confirm import confirmed
from imsets.cone.multiples import Multiple
from imsets.cone.program import Refutation
from imsets.cone.search import FEW_VERTICES, MAX_SEARCH_VERTICES, Search
from imsets.cone.windows import Loss
from imsets.graphs.values import ADMG
from imsets.markov.certificates import AbridgedSum, Category, Failure, RefinedSum, Verdict
from imsets.markov.margins import WINDOW, failure_of, failures_in, tangled_first, windows_in
from imsets.markov.pieces import Piece, split
from imsets.markov.properties import refined_imset, refined_markov_property, refined_triples
from imsets.markov.standard import standard_imset

_MOST_VERTICES_IN_FULL = 300
"""Above this, a sum is abridged."""
_LONGEST_IMSET = 1000
"""The most terms of u_G that a proof of category (iii) writes down, on more than 16 vertices."""


class Perfect(NamedTuple):
    """The imset represents the piece's refined property, which is in the closure of this sum."""

    found: Multiple


class Imperfect(NamedTuple):
    """The imset is structural, and does not represent a statement of that property."""

    found: Multiple
    loss: Loss


class Unexamined(NamedTuple):
    """The imset is structural. A loss is known elsewhere, so no more is asked."""

    found: Multiple


Structure = Perfect | Imperfect | Unexamined


class Assembly:
    """The search on a graph, by the pieces of an equivalent `basis`."""

    def __init__(self, graph: ADMG, basis: ADMG) -> None:
        self.graph, self.basis, self.imset = graph, basis, standard_imset(graph)
        self.failure: Failure | None = None
        """The first m-separation that u_G is known to lose."""

    def findings(self) -> Iterator[Failure | Verdict]:
        """Yield a failure as soon as it is known, and then the verdict."""
        whole: set[Vertex] = set()
        outcomes: dict[Piece, Structure | Refutation] = {}
        while True:
            ordered, pieces = split(self.basis, whole)
            for piece in pieces:
                if piece not in outcomes and (own := standard_imset(piece.graph)) != refined_imset(piece.graph):
                    outcome = outcomes[piece] = yield from self._examine(piece, Blocks.singletons(own))
                    if isinstance(outcome, Imperfect | Refutation):
                        yield from self._confirm(piece, Blocks.singletons(own), outcome)
            searched = {piece: outcomes[piece] for piece in pieces if piece in outcomes}
            enough = Structure if self.failure is not None else Perfect
            sums = {piece: outcome.found for piece, outcome in searched.items() if isinstance(outcome, enough)}
            if len(sums) == len(searched):
                yield self._verdict(ordered, sums)
                return
            whole.update(*(piece.entry.left for piece in searched if piece not in sums))

    def _examine(self, piece: Piece, blocks: Blocks) -> Generator[Failure | Verdict, None, Structure | Refutation]:
        """Decide how an imset on the piece's vertices fares. Before a long search, look for what can be had quickly."""
        bits = piece.graph.bits
        if bits.n > MAX_SEARCH_VERTICES:
            yield from self._look_in(map(blocks.ground.ordered, windows_in(bits)))
        search = Search(blocks, list(tangled_first(bits)))
        if (found := search.tiling() or search.locate_quickly()) is None:
            if bits.n > FEW_VERTICES and self.failure is None:
                yield from self._look_in(map(blocks.ground.ordered, [*search.fractional, *windows_in(bits)]))
            found = search.locate_slowly()
        if isinstance(found, Refutation):
            return found
        if self.failure is not None:
            return Unexamined(found)
        answer = search.reach(found, blocks.chain(refined_markov_property(piece.graph)))
        return Imperfect(found, answer) if isinstance(answer, Loss) else Perfect(answer)

    def _confirm(self, piece: Piece, own: Blocks, failed: Imperfect | Refutation) -> Iterator[Failure | Verdict]:
        """Look for a piece's failure in the margin of u_G, since a witness against that is one against u_G."""
        outcome: Structure | Refutation = failed
        margin = Blocks.singletons(self.imset.margin(own.imset.vertices))
        if margin.imset != own.imset:
            refutation = failed.loss.refutation if isinstance(failed, Imperfect) else failed
            yield from self._look_in([own.sparse(refutation.y).vertices])
            if isinstance(failed, Imperfect) and self.failure is not None:
                return
            outcome = yield from self._examine(piece, margin)
        match outcome:
            case Refutation():
                yield self._learn(failure_of(self.graph, margin, outcome))
            case Imperfect(_, Loss(statement, refutation)):
                yield self._learn(failure_of(self.graph, margin, refutation, margin.statement(statement)))

    def _look_in(self, windows: Iterable[Sequence[Vertex]]) -> Iterator[Failure | Verdict]:
        small = (self.graph.mask(window) for window in windows if len(window) <= WINDOW)
        return map(self._learn, failures_in(self.graph, small, with_loss=self.failure is None))

    def _learn(self, failure: Failure) -> Failure | Verdict:
        if failure.lost:
            self.failure = failure
            return failure
        proof = NotStructural(self.imset, failure.witness.tabulated())
        short = len(self.graph.vertices) <= 16 or len(self.imset) <= _LONGEST_IMSET
        return Verdict(self.graph, Category.III, proof if short else failure)

    def _verdict(self, ordered: ADMG, sums: Mapping[Piece, Multiple]) -> Verdict:
        total = self._sum(ordered, sums, perfect=self.failure is None)
        if self.failure is None:
            return Verdict(self.graph, Category.I, RefinedSum(total, ordered))
        assert self.failure.lost
        proof = NotRepresented(total, self.failure.lost, self.failure.witness.tabulated())
        return Verdict(self.graph, Category.II, proof)

    def _sum(self, ordered: ADMG, sums: Mapping[Piece, Multiple], perfect: bool) -> Sum:
        """Write k·u_G as k·(the refined statements outside the pieces) + Σ_B k·(u_entry + u_{G_B}).

        In a perfect sum each piece's own refined statements are terms. One copy of those and of the entry is then
        traded for the graph's refined statements in the block, which have the same sum.
        """
        listed = {piece: refined_markov_property(piece.graph) if perfect else () for piece in sums}
        blocks = {piece: Blocks.singletons(standard_imset(piece.graph)) for piece in sums}
        rests = {piece: found.without(blocks[piece].chain(listed[piece])) for piece, found in sums.items()}
        k, ground = lcm(*(rest.multiplier for rest in rests.values())), ordered.ground
        changes = Counter[Triple]()
        for piece, rest in rests.items():
            copies = k // rest.multiplier
            terms = [Term(k - perfect, piece.entry), *(Term(copies - 1, t) for t in listed[piece])]
            terms += blocks[piece].terms({t: copies * weight for t, weight in rest.weights.items()})
            for term in terms:
                changes[term.statement.to_bits(ground)] += term.coefficient
        solved = ground.mask(vertex for piece in sums for vertex in piece.entry.left)
        for triple in refined_triples(ordered.bits, ordered.bits.order) if solved else ():
            if triple[0] & solved:
                changes[triple] -= k - perfect
        terms = [Term(count, CI.from_bits(ground, *triple)) for triple, count in changes.items() if count and triple[1]]
        total = AbridgedSum(self.imset, k, ordered, terms)
        return total if len(ground) > _MOST_VERTICES_IN_FULL else confirmed(Structural(self.imset, k, total.terms))
