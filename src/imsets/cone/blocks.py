"""An imset with each block of inseparable vertices taken as one vertex, and the way back to its labels.

Vertices that always occur together act as one, and those in every set or in none don't act at all. A margin of a
sum of semi-elementary imsets is such a sum again, so the smaller imset gives the same answers.
"""

from collections.abc import Iterable, Mapping
from functools import reduce
from math import gcd
from operator import and_, or_

import attrs

from imsets.algebra.imset import Imset
from imsets.algebra.labels import Ground
from imsets.algebra.statement import CI, Term
from imsets.bits.models import Elementary, triple_of
from imsets.bits.sets import atoms, image
from imsets.bits.transforms import subset_sums
from imsets.cone.certificates import Structural
from imsets.cone.confirm import confirmed
from imsets.cone.multiples import Multiple
from imsets.cone.witnesses import AnyWitness, SparseWitness, Witness


@attrs.frozen
class Blocks:
    """`blocks` and `common` are masks on the imset's ground set. `ground` has the first vertex of each block."""

    imset: Imset
    blocks: list[int]
    common: int
    ground: Ground

    @classmethod
    def of(cls, imset: Imset, *others: Imset) -> "Blocks":
        """Merge the vertices that no set of these imsets tells apart."""
        masks = [mask for each in (imset, *others) for mask in each.to_bits(imset.ground)] or [0]
        common = reduce(and_, masks)
        blocks = atoms(masks, reduce(or_, masks) ^ common)
        return cls(imset, blocks, common, Ground([imset.ground.ordered(block)[0] for block in blocks]))

    @classmethod
    def singletons(cls, imset: Imset) -> "Blocks":
        """Keep every vertex of the ground set apart."""
        return cls(imset, [1 << v for v in range(len(imset.vertices))], 0, imset.ground)

    @property
    def n(self) -> int:
        return len(self.blocks)

    def values(self) -> Mapping[int, int]:
        return self.imset.to_bits(self.ground)

    def chain(self, statements: Iterable[CI]) -> dict[Elementary, int]:
        """Return elementary statements about blocks that add up to some statements that split no block."""
        return Multiple.of(1, (Term(1, statement) for statement in statements), self.ground).weights

    def statement(self, statement: Elementary) -> CI:
        """Put the blocks back into an elementary statement."""
        left, right, given = triple_of(statement)
        if self.ground is not self.imset.ground:
            left, right, given = (image(self.blocks, side) for side in (left, right, given))
        return CI.from_bits(self.imset.ground, left, right, given | self.common)

    def terms(self, weights: Mapping[Elementary, int]) -> list[Term]:
        return [Term(weights[t], self.statement(t)) for t in sorted(weights, key=lambda t: (t.b, t.a, t.top))]

    def certificate(self, found: Multiple) -> Structural:
        common = gcd(found.multiplier, *found.weights.values())
        terms = self.terms({t: weight // common for t, weight in found.weights.items()})
        return confirmed(Structural(self.imset, found.multiplier // common, terms))

    def sparse(self, y: Mapping[int, int]) -> SparseWitness:
        """Label the coefficients of a witness, on the window of the vertices that it sees."""
        window = Ground(self.ground.ordered(reduce(or_, y, 0)))
        return SparseWitness(Imset.from_bits(window, Imset.from_bits(self.ground, y).to_bits(window)))

    def witness(self, y: Mapping[int, int]) -> AnyWitness:
        return self.sparse(y).tabulated()

    def table(self, y: Mapping[int, int]) -> Witness:
        """Return a witness as a table on all the blocks."""
        return Witness(self.ground.vertices, subset_sums([y.get(mask, 0) for mask in range(1 << self.n)]))
