"""The search for a counterexample works on the vertices 0..n−1, and on no more of them than it needs."""

from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from operator import and_
from typing import NamedTuple

from imsets.algebra.codes import LinearCode
from imsets.algebra.labels import Ground, Vertex
from imsets.algebra.semigraphoid import relevant
from imsets.algebra.statement import CI
from imsets.algebra.vectors import independent
from imsets.bits.models import Triple, imset_of
from imsets.bits.sets import atoms, image, members
from imsets.entailment.basic import as_function
from imsets.entailment.certificates import Example


class Requirement(NamedTuple):
    """Σ form[S]·H(S) ≥ least. It is `one_sided` if the sum can never be more, so that its shortfall is linear."""

    form: Mapping[int, int]
    least: int
    one_sided: bool = False

    @classmethod
    def of(cls, form: Mapping[int, int], least: int) -> "Requirement":
        return cls(form, least, one_sided=not least and as_function(form) is not None)


class Problem(NamedTuple):
    """Find a distribution that obeys the premises, and breaks the conclusion. Vertex i is called `names[i]`."""

    names: tuple[Vertex, ...]
    premises: list[Triple]
    conclusion: Triple

    @classmethod
    def of(cls, premises: Iterable[CI], conclusion: CI) -> "Problem":
        """Leave out the vertices that can as well be constant. If there is a counterexample, there is one without them.

        - One that is not `relevant` only makes the premises harder to obey.
        - One that is in every condition can be fixed at a value at which the conclusion fails.
        - Of vertices that always occur together, the first can show the values of all.
        """
        statements = [conclusion, *premises]
        ground = Ground({vertex for statement in statements for vertex in statement.vertices})
        goal, *triples = (statement.to_bits(ground) for statement in statements)
        kept = relevant(triples, goal)
        triples = [(a, b, c) for a, b, c in triples if a & kept and b & kept]
        kept &= ~reduce(and_, (c for _, _, c in triples), goal[2])
        firsts = [members(block)[0] for block in atoms((side for t in (goal, *triples) for side in t), kept)]
        moved = [0] * len(ground)
        for place, v in enumerate(firsts):
            moved[v] = 1 << place
        goal, *triples = ((image(moved, a), image(moved, b), image(moved, c)) for a, b, c in (goal, *triples))
        return cls(tuple(ground.vertices[v] for v in firsts), list(dict.fromkeys(triples)), goal)

    @property
    def n(self) -> int:
        return len(self.names)

    def requirements(self) -> list[Requirement]:
        """Ask that the conclusion's mutual information is positive, and that no premise's is."""
        obeyed = (Requirement(imset_of([(1, premise)]), 0, one_sided=True) for premise in self.premises)
        return [Requirement(imset_of([(-1, self.conclusion)]), 1), *obeyed]

    def dual(self) -> "Problem":
        """Condition each statement on the vertices that it leaves out. The dual of a code then solves the problem."""
        everything = (1 << self.n) - 1
        goal, *triples = ((a, b, everything ^ a ^ b ^ c) for a, b, c in (self.conclusion, *self.premises))
        return Problem(self.names, triples, goal)


def named(example: Example, names: Sequence[Vertex]) -> Example:
    """Name the vertices 0, 1, … in turn, and leave out whatever shows nothing."""
    if isinstance(example, LinearCode):
        p = example.modulus
        example = LinearCode(example.vertices, (independent(forms, p) for forms in example.forms), p)
    varying = [v for v in range(len(names)) if any(example.exact_entropy(frozenset({v})).values())]
    return example.margin(varying).relabel(dict(enumerate(names)))
