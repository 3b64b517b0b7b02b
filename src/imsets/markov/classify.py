"""The search for a verdict. Nothing here needs to be trusted: `certificates` checks what it finds.

A small graph is taken whole: first by an exact cover of its missing sets with m-separations, and then in the cone.
A large one is taken piece by piece, on top of its refined Markov property.
"""

from collections import Counter
from math import lcm
from typing import NamedTuple

from imsets.algebra.imset import Imset
from imsets.algebra.statement import CI, Term
from imsets.bits import models
from imsets.cone.blocks import Blocks
from imsets.cone.certificates import NotRepresented, NotStructural, Structural
from imsets.cone.confirm import confirmed
from imsets.cone.face import COVER_BUDGET, Position
from imsets.cone.multiples import Multiple
from imsets.cone.witnesses import Witness
from imsets.graphs.values import ADMG, PAG, as_member
from imsets.markov.certificates import Category, RefinedSum, Verdict
from imsets.markov.margins import witness_in_margin
from imsets.markov.pieces import Piece, split
from imsets.markov.properties import refined_imset, refined_markov_property
from imsets.markov.standard import standard_imset, with_fewer_heads
from imsets.runtime.limits import MAX_CONE_VERTICES, Deadline, require_vertices

_TAKEN_WHOLE = 9
_QUICK_PIECE = 10


def classify(graph: ADMG | PAG, *, time_limit: float | None = None) -> Verdict:
    """Return the category of the graph's standard imset, with a certificate that has been checked.

    Raises `UndecidedError` when `time_limit` seconds pass first, and `LimitError` on a piece that is too large.

    >>> verdict = classify(ADMG.parse("1 <-> 2 <-> 3 <-> 4 <-> 5 <-> 1"))
    >>> verdict.category.value
    'ii'
    >>> print(*sorted(verdict.lost()), sep="; ")
    1 ⊥ 3; 1 ⊥ 4; 2 ⊥ 4; 2 ⊥ 5; 3 ⊥ 5
    """
    with Deadline(time_limit):
        graph = as_member(graph)
        if len(graph.vertices) <= _TAKEN_WHOLE:
            return _in_cone(graph) if (verdict := _by_cover(graph)) is None else verdict
        if (verdict := _by_pieces(graph, finely=True)) is None:
            verdict = _by_pieces(graph, finely=False)
        assert verdict is not None
        return verdict


def _by_cover(graph: ADMG) -> Verdict | None:
    bits, ground = graph.bits, graph.ground
    cover = models.exact_cover(bits.missing, bits.separations, bits.n, COVER_BUDGET) if bits.missing else []
    if models.closure(cover, bits.n) != bits.separations:
        return None
    terms = [Term(1, CI.from_bits(ground, *models.triple_of(statement))) for statement in reversed(cover)]
    return Verdict(graph, Category.I, Structural(standard_imset(graph), 1, terms))


def smallest_difference(graph: ADMG, model: list[int], other: list[int]) -> CI | None:
    """Return a statement on as few vertices as possible that is in one model and not in the other."""
    extra = models.statements_in(models.difference(model, other), len(graph.vertices))
    return CI.from_bits(graph.ground, *models.triple_of(min(extra, key=lambda t: t[2].bit_count()))) if extra else None


class _Outcome(NamedTuple):
    """How an imset fares against a small graph's m-separations: (i) has a sum, (iii) a witness, and (ii) both."""

    position: Position
    found: Multiple | None
    witness: Witness | None
    lost: CI | None = None

    @classmethod
    def of(cls, imset: Imset, graph: ADMG) -> "_Outcome":
        position = Position(Blocks.singletons(imset))
        found = position.locate(graph.bits.separations)
        if isinstance(found, Witness):
            return cls(position, None, found)
        wider, witness = position.widen(found, graph.bits.separations)
        if witness is None:
            return cls(position, wider, None)
        represented = models.closure(wider.weights, position.n)
        return cls(position, found, witness, smallest_difference(graph, graph.bits.separations, represented))

    def summands(self, refining: ADMG | None) -> tuple[int, list[Term]]:
        """Return a multiplier and a sum. Given a graph in category (i), the sum lists its refined property."""
        assert self.found
        listed = refined_markov_property(refining) if refining else ()
        rest = self.position.without(self.found, listed)
        return rest.multiplier, [*(Term(1, t) for t in listed), *self.position.terms(rest.weights)]

    def loss(self, structural: Structural) -> NotRepresented:
        assert self.lost and self.witness
        return confirmed(NotRepresented(structural, self.lost, self.witness))


def _in_cone(graph: ADMG) -> Verdict:
    imset = standard_imset(graph)
    outcome = _Outcome.of(imset, graph)
    if outcome.found is None:
        assert outcome.witness
        return Verdict(graph, Category.III, confirmed(NotStructural(imset, outcome.witness)))
    structural = outcome.position.certificate(outcome.found)
    if outcome.witness:
        return Verdict(graph, Category.II, outcome.loss(structural))
    return Verdict(graph, Category.I, structural)


def _by_pieces(graph: ADMG, finely: bool) -> Verdict | None:
    """Return None when a piece fails and its margin does not, as independences among its parents can bring about."""
    imset, basis = standard_imset(graph), with_fewer_heads(graph)
    ordered, pieces = split(basis, finely)
    outcomes: dict[Piece, _Outcome] = {}
    failure = None
    for piece in sorted(pieces, key=lambda piece: len(piece.graph.vertices)):
        own = standard_imset(piece.graph)
        if own == refined_imset(piece.graph):
            continue
        if len(own.vertices) > _QUICK_PIECE:
            around = [graph.ground.position[vertex] for vertex in own.vertices]
            if witness := witness_in_margin(graph, around):
                return Verdict(graph, Category.III, confirmed(NotStructural(imset, witness)))
        advice = "try an ancestral subgraph, since a failure there is a failure of the whole"
        require_vertices(len(own.vertices), MAX_CONE_VERTICES, "a part of a graph that needs the solver", advice)
        outcome = outcomes[piece] = _Outcome.of(own, piece.graph)
        if outcome.witness:
            # A witness against a margin of u_G is a witness against u_G.
            margin = imset.margin(own.vertices)
            marginal = outcome if margin == own else _Outcome.of(margin, piece.graph)
            if marginal.witness and not marginal.found:
                return Verdict(graph, Category.III, confirmed(NotStructural(imset, marginal.witness)))
            failure = marginal if marginal.witness else failure
    if not any(outcome.witness for outcome in outcomes.values()):
        return Verdict(graph, Category.I, RefinedSum(_assemble(imset, ordered, outcomes, perfect=True), ordered))
    if failure and all(outcome.found for outcome in outcomes.values()):
        return Verdict(graph, Category.II, failure.loss(_assemble(imset, ordered, outcomes, perfect=False)))
    return None


def _assemble(imset: Imset, ordered: ADMG, outcomes: dict[Piece, _Outcome], perfect: bool) -> Structural:
    """Write k·u_G as k·(the refined statements outside the pieces) + Σ_B k·(u_entry + u_{G_B}).

    In a perfect sum each piece's own refined statements are summands. One copy of those and of the entry is then
    traded for the graph's refined statements in the block, which have the same sum.
    """
    sums = {piece: outcome.summands(piece.graph if perfect else None) for piece, outcome in outcomes.items()}
    k = lcm(*(multiplier for multiplier, _ in sums.values()))
    solved = {vertex for piece in sums for vertex in piece.entry.left}
    refined = refined_markov_property(ordered)
    total = Counter({t: k for t in refined if not t.left <= solved})
    for piece, (multiplier, terms) in sums.items():
        total[piece.entry] += k
        for term in terms:
            total[term.statement] += k // multiplier * term.coefficient
        if perfect:
            total.subtract([piece.entry, *refined_markov_property(piece.graph)])
            total.update(t for t in refined if t.left <= piece.entry.left)
    return confirmed(Structural(imset, k, [Term(count, t) for t, count in total.items() if count and t.right]))
