"""The search for a verdict. Nothing here needs to be trusted: `certificates` checks what it finds.

A small graph is taken whole: first by an exact cover of its missing sets with m-separations, and then in the cone.
A large one is taken piece by piece, on top of its refined Markov property.
"""

from collections import Counter
from contextlib import suppress
from math import lcm
from typing import NamedTuple

from imsets.algebra.imset import Imset
from imsets.algebra.statement import CI, Term
from imsets.bits import families, models
from imsets.bits.limits import MAX_CONE_VERTICES, Deadline, require_vertices
from imsets.cone.blocks import Blocks
from imsets.cone.certificates import NotRepresented, NotStructural, Structural, Witness
from imsets.cone.face import COVER_BUDGET, Position, Sum
from imsets.cone.questions import checked
from imsets.errors import CertificateError
from imsets.graphs.admg import ADMG, as_member
from imsets.graphs.pag import PAG
from imsets.markov.certificates import Category, RefinedSum, Verdict
from imsets.markov.pieces import Piece, split
from imsets.markov.properties import refined_imset, refined_markov_property
from imsets.markov.standard import standard_imset, with_fewer_heads

_TAKEN_WHOLE = 9


def classify(graph: ADMG | PAG, *, time_limit: float | None = None) -> Verdict:
    """Return the category of the graph's standard imset, with a certificate that has been checked.

    Raises `UndecidedError` when `time_limit` seconds pass first, and `LimitError` on a piece that is too large.

    >>> verdict = classify(ADMG.parse("1 <-> 2 <-> 3 <-> 4 <-> 5 <-> 1"))
    >>> verdict.category.value
    'ii'
    >>> print(*sorted(verdict.lost()), sep="; ")
    1 ⊥ 3; 1 ⊥ 4; 2 ⊥ 4; 2 ⊥ 5; 3 ⊥ 5
    """
    graph, deadline = as_member(graph), Deadline(time_limit)
    if len(graph.vertices) <= _TAKEN_WHOLE:
        return _by_cover(graph) or checked(_in_cone(graph, deadline))
    verdict = _by_pieces(graph, deadline, finely=True) or _by_pieces(graph, deadline, finely=False)
    assert verdict is not None
    return checked(verdict)


def _by_cover(graph: ADMG) -> Verdict | None:
    bits, ground = graph._bits, graph._ground
    has = families.containing(bits.n)
    cover = families.exact_cover(bits.missing, bits.separations, has, COVER_BUDGET) if bits.missing else []
    terms = [Term(1, CI._of(ground, *models.triple_of(statement))) for statement in reversed(cover)]
    with suppress(CertificateError):  # the check is also the test of whether this cover is enough
        return checked(Verdict(graph, Category.I, Structural(standard_imset(graph), 1, terms)))
    return None


class _Outcome(NamedTuple):
    """How an imset fares against a small graph's m-separations: (i) has a sum, (iii) a witness, and (ii) both."""

    position: Position
    found: Sum | None
    witness: Witness | None
    lost: CI | None = None

    @classmethod
    def of(cls, imset: Imset, graph: ADMG, deadline: Deadline) -> "_Outcome":
        position = Position(Blocks.singletons(imset), deadline)
        found = position.locate(graph._bits.separations)
        if isinstance(found, Witness):
            return cls(position, None, found)
        wider, witness = position.widen(found, graph._bits.separations)
        if witness is None:
            return cls(position, wider, None)
        lost = models.difference(graph._bits.separations, models.closure(wider.weights, position.n))
        shortest = min(models.statements_in(lost, position.n), key=lambda statement: statement[2].bit_count())
        return cls(position, found, witness, CI._of(graph._ground, *models.triple_of(shortest)))

    def loss(self, structural: Structural) -> NotRepresented:
        assert self.lost and self.witness
        return NotRepresented(structural, self.lost, self.witness)


def _in_cone(graph: ADMG, deadline: Deadline) -> Verdict:
    imset = standard_imset(graph)
    outcome = _Outcome.of(imset, graph, deadline)
    if outcome.found is None:
        assert outcome.witness
        return Verdict(graph, Category.III, NotStructural(imset, outcome.witness))
    structural = outcome.position.certificate(outcome.found)
    if outcome.witness:
        return Verdict(graph, Category.II, outcome.loss(structural))
    return Verdict(graph, Category.I, structural)


def _by_pieces(graph: ADMG, deadline: Deadline, finely: bool) -> Verdict | None:
    """Return None when a piece fails and its margin does not, as independences among its parents can bring about."""
    imset, basis = standard_imset(graph), with_fewer_heads(graph)
    ordered, pieces = split(basis, finely)
    outcomes: dict[Piece, _Outcome] = {}
    failure = None
    for piece in sorted(pieces, key=lambda piece: len(piece.graph.vertices)):
        own = standard_imset(piece.graph)
        if own == refined_imset(piece.graph):
            continue
        advice = "margins of the standard imset on fewer vertices may still show a failure"
        require_vertices(len(own.vertices), MAX_CONE_VERTICES, "a part of a graph that needs the solver", advice)
        outcome = outcomes[piece] = _Outcome.of(own, piece.graph, deadline)
        if outcome.witness:
            # A witness against a margin of u_G is a witness against u_G.
            margin = imset.margin(own.vertices)
            marginal = outcome if margin == own else _Outcome.of(margin, piece.graph, deadline)
            if marginal.witness and not marginal.found:
                return Verdict(graph, Category.III, NotStructural(imset, marginal.witness))
            failure = marginal if marginal.witness else failure
    if not any(outcome.witness for outcome in outcomes.values()):
        return Verdict(graph, Category.I, RefinedSum(_assemble(imset, ordered, outcomes, perfect=True), ordered))
    if failure and all(outcome.found for outcome in outcomes.values()):
        return Verdict(graph, Category.II, failure.loss(_assemble(imset, ordered, outcomes, perfect=False)))
    return None


def _assemble(imset: Imset, ordered: ADMG, outcomes: dict[Piece, _Outcome], perfect: bool) -> Structural:
    """Join the pieces' sums with the refined statements outside them. A perfect sum lists those inside them too."""
    sums = {}
    for piece, outcome in outcomes.items():
        position, found = outcome.position, outcome.found
        assert found
        sums[piece] = position.without(found, refined_markov_property(piece.graph)) if perfect else found
    k = lcm(*(found.multiplier for found in sums.values()))
    solved = {vertex for piece in sums for vertex in piece.entry.left}
    total = Counter({t: int(perfect) if t.left <= solved else k for t in refined_markov_property(ordered)})
    for piece, found in sums.items():
        copies = k // found.multiplier
        for term in outcomes[piece].position.terms(found.weights):
            total[term.statement] += copies * term.coefficient
        # One copy of the entry and of the piece's refined statements make up the graph's refined statements there.
        total[piece.entry] += k - perfect if piece.entry.right else 0
        if perfect:
            total.update(dict.fromkeys(refined_markov_property(piece.graph), copies - 1))
    return Structural(imset, k, [Term(count, statement) for statement, count in total.items() if count])
