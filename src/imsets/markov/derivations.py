"""Why the refined Markov property is enough: a derivation of any m-separation from it.

This is the proof of proposition 7, carried out. Two lemmas call each other on ever earlier vertices. Each head's
reduced statement is derived once, in O(n) steps, and only if it is needed.
"""

from collections.abc import Iterable, Iterator

from imsets.algebra.derivation import Derivation, Proof
from imsets.algebra.labels import Vertex
from imsets.algebra.statement import CI, as_statement
from imsets.bits.models import Triple
from imsets.bits.sets import components, image
from imsets.errors import GraphError
from imsets.graphs.values import ADMG
from imsets.markov.properties import LocalHead, local_heads, positions, refined_markov_property

Lemma = Iterator["Lemma"]
"""A lemma yields those that it needs, and goes on once they are proved, so no graph is too deep for the call stack."""


def derive_separation(graph: ADMG, statement: CI, order: Iterable[Vertex] | None = None) -> Derivation | None:
    """Derive an m-separation from the refined Markov property, or return None if the statement is not one.

    Every statement of the ordered and the reduced property is an m-separation.

    >>> print(derive_separation(ADMG.parse("1 -> 2 -> 3, 2 -> 4, 3 <-> 4"), CI({4}, {1}, {2})))
    1. 3 ⊥ 1 | 2      premise
    2. 4 ⊥ 1 | 2, 3   premise
    3. 1 ⊥ 3, 4 | 2   contraction of 1 and 2
    4. 4 ⊥ 1 | 2      decomposition of 3
    """
    sequence = positions(graph, order)
    goal = as_statement(statement).to_bits(graph.ground, GraphError)
    if not graph.bits.m_separated(*goal):
        return None
    prover = _Prover(graph, sequence)
    stack = [prover.separation(goal)]
    while stack:
        if (lemma := next(stack[-1], None)) is None:
            stack.pop()
        else:
            stack.append(lemma)
    return prover.proof.derivation(statement)


class _Prover:
    def __init__(self, graph: ADMG, order: list[int]) -> None:
        self.graph, self.order = graph.bits, order
        self.heads = {local.head: local for local in local_heads(self.graph, order)}
        self.proof = Proof(graph.ground, refined_markov_property(graph, [graph.vertices[v] for v in order]))

    def separation(self, goal: Triple) -> Lemma:
        """Derive an m-separation: widen it to X ⊥ Y | Z on all of its ancestors, and add those one at a time."""
        graph, proof = self.graph, self.proof
        left, right, given = goal
        if goal in proof:
            return
        scope = graph.ancestors(left | right | given)
        x = self._joined(left, scope, given)
        y = scope ^ x ^ given
        seen = 0
        for i in (v for v in self.order if scope >> v & 1):
            vertex, seen = 1 << i, seen | 1 << i
            if (x & seen, y & seen, given & seen) in proof:
                continue
            local = self.heads[graph.head_in(i, seen)[0]]
            # The head and its tail meet at most one side, so i is independent of the other given all the rest.
            near, far = (y & seen, x & seen) if (local.head | local.tail) & y else (x & seen, y & seen)
            yield self.reduced(local)
            proof.weaken(local.statement(local.largest), (vertex, far, seen ^ far ^ vertex))
            joined = proof.contract(far, near & ~vertex, vertex, given & seen & ~vertex)
            proof.weaken(joined, (near, far, given & seen))
        proof.weaken((x, y, given), goal)

    def _joined(self, start: int, scope: int, given: int) -> int:
        """Return what `start` reaches, avoiding `given`, when each district of the scope and its parents are joined."""
        graph = self.graph
        cliques = [(part | image(graph.parents, part)) & ~given for part in components(graph.siblings, scope)]
        before = 0
        while before != start:
            before = start
            for clique in cliques:
                start |= clique if clique & start else 0
            cliques.reverse()
        return start

    def reduced(self, local: LocalHead) -> Lemma:
        """Derive the reduced statement i ⊥ BR | C of a head H′ from that of H, along the refined edge H →ᵏ H′.

        The edge's own statement is i ⊥ B | C, and H gives i ⊥ R | BCk. The earlier vertices give k ⊥ R | BC.
        """
        i, others, c = goal = local.statement(local.largest)
        if goal in self.proof:
            return
        assert local.marginalised is not None
        source, k = self.heads[local.source(self.graph)[0]], 1 << local.marginalised
        b = others & (source.head | source.tail)
        r = others ^ b
        yield self.reduced(source)
        yield self.separation((k, r, b | c))
        self.proof.weaken(source.statement(source.largest), (i, r, b | c | k))
        self.proof.weaken(self.proof.contract(r, k, i, b | c), (i, r, b | c))
        self.proof.contract(i, b, r, c)
