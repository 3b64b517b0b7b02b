"""The decomposition theorem: u_G as a signed sum of semi-elementary imsets of m-separations.

    u_G = Σ_i { u⟨i, [i−1]∖mb(i) | mb(i)⟩ + Σ_H Σ_K (−1)^(|K|+1) u⟨i, HT ∖ H′T′K | H′T′ ∖ i⟩ }

H runs over the heads at i and K over the non-empty subsets of H ∖ i. Marginalising K leaves the head H′, with tail T′.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

import attrs

from imsets.algebra.imset import Imset
from imsets.algebra.labels import Ground, Vertex, as_set, as_vertex, spell, spell_set
from imsets.algebra.statement import CI, Term, latex_sum, spell_sum
from imsets.bits.models import imset_of
from imsets.bits.sets import subsets
from imsets.graphs.mixed import Head
from imsets.graphs.values import ADMG
from imsets.markov.properties import local_heads, positions
from imsets.runtime.limits import require_items


@attrs.frozen
class DecompositionTerm(Term):
    """A term with its origin: the `vertex` i, the `head` H at i, and the `marginalised` set K.

    The term u⟨i, [i−1]∖mb(i) | mb(i)⟩ has the largest head at i, and marginalises nothing.
    """

    vertex: Vertex = attrs.field(converter=as_vertex)
    head: Head
    marginalised: frozenset[Vertex] = attrs.field(converter=as_set)

    def __str__(self) -> str:
        origin = f"vertex {spell(self.vertex)}, head {spell_set(self.head.vertices)}"
        note = f", marginalising {spell_set(self.marginalised)}" if self.marginalised else ""
        return f"{spell_sum([self])} from {origin}{note}"


def _multiset(terms: Iterable[Term]) -> frozenset[tuple[Term, int]]:
    return frozenset(Counter(terms).items())


@attrs.frozen
class Decomposition:
    """A signed sum of semi-elementary imsets on the ground set `vertices`. It is a sequence of its `terms`."""

    terms: tuple[DecompositionTerm, ...] = attrs.field(converter=tuple[DecompositionTerm, ...], eq=_multiset)
    vertices: tuple[Vertex, ...] = attrs.field(converter=tuple[Vertex, ...], eq=frozenset)

    def imset(self) -> Imset:
        """Return the sum of the terms."""
        ground = Ground(self.vertices)
        return Imset.from_bits(
            ground, imset_of((term.coefficient, term.statement.to_bits(ground)) for term in self.terms)
        )

    def simplify(self) -> "Decomposition":
        """Collect equal statements, and drop those that cancel. Each keeps the first origin that has its sign."""
        totals: Counter[CI] = Counter()
        for term in self.terms:
            totals[term.statement] += term.coefficient
        kept = (
            attrs.evolve(term, coefficient=totals.pop(term.statement))
            for term in self.terms
            if totals[term.statement] * term.coefficient > 0
        )
        return Decomposition(tuple(kept), self.vertices)

    def inclusion(self) -> "Decomposition":
        """Return the positive terms. The whole sum is `inclusion()` minus `exclusion()`."""
        return Decomposition(tuple(term for term in self.terms if term.coefficient > 0), self.vertices)

    def exclusion(self) -> "Decomposition":
        """Return the negative terms, with their signs turned positive."""
        turned = (attrs.evolve(term, coefficient=-term.coefficient) for term in self.terms if term.coefficient < 0)
        return Decomposition(tuple(turned), self.vertices)

    def __iter__(self) -> Iterator[DecompositionTerm]:
        return iter(self.terms)

    def __len__(self) -> int:
        return len(self.terms)

    def __getitem__(self, index: int) -> DecompositionTerm:
        return self.terms[index]

    def __str__(self) -> str:
        return spell_sum(self.terms)

    def to_latex(self) -> str:
        """Return the sum as LaTeX mathematics."""
        return latex_sum(self.terms)

    def _repr_latex_(self) -> str:
        return f"${self.to_latex()}$"


def decompose(graph: ADMG, order: Iterable[Vertex] | None = None) -> Decomposition:
    """Write the standard imset as the decomposition theorem's sum. Terms with an empty side are zero, and left out.

    >>> print(decompose(ADMG.parse("1 -> 2 -> 4, 2 <-> 3 <-> 4")))
    u⟨3 ⊥ 1⟩ + u⟨4 ⊥ 1 | 2⟩
    """
    sequence, bits, ground = positions(graph, order), graph.bits, graph.ground
    found = list(local_heads(bits, sequence))
    count = sum(1 << local.head.bit_count() - 1 for local in found)
    require_items(count, "terms to try", "standard_imset() gives their sum, and refined_markov_property() the model")
    terms = []
    for local in found:
        i, scope = 1 << local.last, bits.ancestors(local.head)
        summands = [(1, local.statement(local.largest), 0)] if local.marginalised is None else []
        for k in filter(None, subsets(local.head ^ i)):
            head, tail = bits.head_in(local.last, scope ^ k)
            triple = i, (local.head | local.tail) & ~(head | tail | k), (head | tail) ^ i
            summands.append((1 if k.bit_count() % 2 else -1, triple, k))
        origin = ground.vertices[local.last], Head(ground.labels(local.head), ground.labels(local.tail))
        terms += [
            DecompositionTerm(sign, CI.from_bits(ground, *triple), *origin, ground.labels(k))
            for sign, triple, k in summands
            if triple[1]
        ]
    return Decomposition(tuple(terms), graph.vertices)
