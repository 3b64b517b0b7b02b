"""The certificates about an imset u.

A "yes" is a sum of semi-elementary imsets, each of which is a sum of elementary ones. A "no" is a supermodular
function m. No structural imset has a negative inner product with m, so a negative one, or a zero beside a positive one,
is a proof.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from .algebra import (
    Elementary,
    Imset,
    Sparse,
    Statement,
    Table,
    Term,
    Values,
    Witness,
    pairs,
    product,
    semigraphoid_closure,
    sum_of,
    total,
)
from .basics import EMPTY, Claim, Malformed, Set, require, subsets
from .graphs import Graph, refined_imset, refined_statements


def check_sum(imset: Imset, multiplier: int, terms: Sequence[Term]) -> None:
    require(multiplier >= 1, "the multiplier is not a positive integer")
    require(all(term.coefficient > 0 for term in terms), "a term's coefficient is not positive")
    require(sum_of(terms) == imset.times(multiplier), "the terms do not add up to the imset")


@dataclass(frozen=True)
class Structural(Claim):
    """k·u is the sum of the terms. So u represents each of them, and all that the semi-graphoid rules give."""

    imset: Imset
    multiplier: int
    terms: tuple[Term, ...]

    def __str__(self) -> str:
        return f"the imset is {'combinatorial' if self.multiplier == 1 else 'structural'}"

    def check(self) -> None:
        check_sum(self.imset, self.multiplier, self.terms)

    def closure(self) -> set[Elementary]:
        return semigraphoid_closure((term.statement for term in self.terms), self.imset.vertices)

    def includes_refined_property(self, graph: Graph) -> bool:
        summands = {term.statement.readings() for term in self.terms}
        return all(t.readings() in summands for i in graph.vertices for t in refined_statements(graph, i))


@dataclass(frozen=True)
class AbridgedSum(Claim):
    """The same, for a large graph: k·u is k times its refined property, plus some changes."""

    imset: Imset
    multiplier: int
    graph: Graph
    changes: tuple[Term, ...]

    def __str__(self) -> str:
        return f"the imset is {'combinatorial' if self.multiplier == 1 else 'structural'}"

    def check(self) -> None:
        require(self.multiplier >= 1, "the multiplier is not a positive integer")
        rest = [*self.imset.values, *((subset, -value) for subset, value in refined_imset(self.graph).items())]
        wanted = total((subset, self.multiplier * value) for subset, value in rest)
        require(sum_of(self.changes) == wanted, "the terms do not add up to the imset")
        require(self.fewest_copies() >= 0, "a term's coefficient is not positive")

    def fewest_copies(self) -> int:
        """Return the least coefficient that is left to a statement from which the changes take something away."""
        taken = [term for term in self.changes if term.coefficient < 0]
        at = self.graph.everything & {vertex for term in taken for vertex in term.statement.left}
        left = Counter({t.readings(): self.multiplier for i in at for t in refined_statements(self.graph, i)})
        for term in taken:
            left[term.statement.readings()] += term.coefficient
        return min(left.values(), default=self.multiplier)

    def includes_refined_property(self, graph: Graph) -> bool:
        return graph == self.graph and self.fewest_copies() > 0


@dataclass(frozen=True)
class NotStructural(Claim):
    imset: Imset
    witness: Witness
    holds = False

    def __str__(self) -> str:
        return "the imset is not structural"

    def check(self) -> None:
        require(product(self.witness, self.imset.values) < 0, "the witness does not pair negatively with the imset")


Bound = tuple[Elementary, int, int]
"""(a ⊥ b | K, σ, r) says that σ·N ≤ r, where N counts a sum's terms a ⊥ b | C with C ⊇ K."""


@dataclass(frozen=True)
class Contradiction:
    """No sum for u meets the bounds: weigh each, and add them to ⟨m, u⟩, which is the sum of ⟨m, u_t⟩ over the terms.

    No term then counts for less than 0, and yet the total is negative.
    """

    witness: Sparse
    weights: tuple[int, ...]

    def refute(self, imset: Imset, bounds: Sequence[Bound]) -> None:
        require(len(self.weights) == len(bounds) and min(self.weights, default=0) >= 0, "a case has wrong weights")
        weighed = [(t, w * sign, w * most) for (t, sign, most), w in zip(bounds, self.weights, strict=True)]
        require(self.witness.is_supermodular((t, bonus) for t, bonus, _ in weighed), "a term counts for less than 0")
        require(self.witness.pair(imset.values) + sum(most for _, _, most in weighed) < 0, "a case is not refuted")


@dataclass(frozen=True)
class Cases:
    """The number of terms a ⊥ b | C with C ⊇ K, for the statement a ⊥ b | K, is at most `count` or it is more."""

    statement: Statement
    count: int
    at_most: "Cases | Contradiction"
    more: "Cases | Contradiction"

    def __post_init__(self) -> None:
        require(len(self.statement.left) == len(self.statement.right) == 1, "a case must be elementary", Malformed)

    def refute(self, imset: Imset, bounds: Sequence[Bound]) -> None:
        [counted] = self.statement.elementary()
        self.at_most.refute(imset, [*bounds, (counted, 1, self.count)])
        self.more.refute(imset, [*bounds, (counted, -1, -self.count - 1)])


def is_combinatorial(imset: Values) -> bool:
    """Try every way. Σ_{B ⊇ S} u(B) counts the terms a ⊥ b | C with ab ⊆ S ⊆ abC, so a largest such S is some abC.

    Of vertices that always occur together one is enough, since a margin of a sum is a sum.
    """
    kept = set({frozenset(top for top in imset if v in top): v for v in EMPTY.union(*imset)}.values())
    counts = total((subset, value) for top, value in imset.items() for subset in subsets(top & kept))
    waiting, seen = [counts], set[frozenset[tuple[Set, int]]]()
    while waiting and (counts := waiting.pop()):
        if min(counts.values()) > 0 and (key := frozenset(counts.items())) not in seen:
            seen.add(key)
            top = max(counts, key=len)
            waiting += [total([*counts.items(), *((ab | c, -1) for c in subsets(top - ab))]) for ab in pairs(top)]
    return not counts


@dataclass(frozen=True)
class NotCombinatorial(Claim):
    structural: Structural
    cases: Cases | Contradiction | None = None
    """Version 1 of the format has none, which leaves a search."""
    holds = False

    def __str__(self) -> str:
        return "the imset is structural, and not combinatorial"

    def check(self) -> None:
        self.structural.check()
        if self.cases:
            self.cases.refute(self.structural.imset, [])
        else:
            require(not is_combinatorial(self.structural.imset.times(1)), "the imset is a sum of elementary imsets")


@dataclass(frozen=True)
class Represents(Claim):
    imset: Imset
    statement: Statement
    multiplier: int
    terms: tuple[Term, ...]

    def __str__(self) -> str:
        return f"the imset represents {self.statement}"

    def check(self) -> None:
        check_sum(self.imset, self.multiplier, [Term(1, self.statement), *self.terms])


@dataclass(frozen=True)
class NotRepresented(Claim):
    """⟨m, k·u − u_t⟩ is negative for every k."""

    structural: Structural | AbridgedSum
    statement: Statement
    witness: Witness
    holds = False

    def __str__(self) -> str:
        return f"the imset is structural, and does not represent {self.statement}"

    @property
    def imset(self) -> Imset:
        return self.structural.imset

    def check(self) -> None:
        self.structural.check()
        require(product(self.witness, self.imset.values) == 0, "the witness does not vanish on the imset")
        require(self.witness.pair(self.statement.imset()) > 0, "the witness vanishes on the statement")


@dataclass(frozen=True)
class Model(Claim):
    """One witness serves against every statement outside the closure of the terms."""

    structural: Structural
    witness: Table

    def __str__(self) -> str:
        return "the imset represents exactly the semi-graphoid closure of the terms"

    @property
    def imset(self) -> Imset:
        return self.structural.imset

    def check(self) -> None:
        self.structural.check()
        require(set(self.witness.vertices) == self.imset.vertices, "the witness is on other vertices")
        require(product(self.witness, self.imset.values) == 0, "the witness does not vanish on the imset")
        zeros = {statement for statement, value in self.witness.products() if value == 0}
        require(zeros <= self.structural.closure(), "the witness vanishes on a statement outside the closure")


@dataclass(frozen=True)
class Implication(Claim):
    """Premises imply a statement *by imsets* when the sum of their imsets represents it."""

    premises: tuple[Statement, ...]
    certificate: Represents | NotRepresented

    def __str__(self) -> str:
        premises, verb = "; ".join(map(str, self.premises)), "imply" if self.holds else "do not imply"
        return f"by imsets, the premises [{premises}] {verb} {self.certificate.statement}"

    @property
    def holds(self) -> bool:
        return self.certificate.holds

    def check(self) -> None:
        is_their_sum = self.certificate.imset.times(1) == sum_of(Term(1, premise) for premise in self.premises)
        require(is_their_sum, "the imset is not the sum of the premises")
        self.certificate.check()
