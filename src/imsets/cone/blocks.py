"""An imset with each block of inseparable vertices taken as one vertex.

Vertices that always occur together act as one, and those in every set or in none don't act at all. A margin of a
sum of semi-elementary imsets is such a sum again, so the smaller imset gives the same answers.
"""

from collections.abc import Mapping
from functools import reduce
from operator import and_, or_

import attrs

from imsets.algebra.imset import Imset
from imsets.algebra.labels import Ground
from imsets.algebra.statement import CI, Term
from imsets.bits.models import Elementary, chain, triple_of
from imsets.bits.sets import atoms, image
from imsets.bits.transforms import expand
from imsets.runtime.limits import MAX_CONE_VERTICES, require_vertices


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
        return cls._of(imset, atoms(masks, reduce(or_, masks) ^ common), common)

    @classmethod
    def singletons(cls, imset: Imset) -> "Blocks":
        """Keep every vertex of the ground set apart."""
        return cls._of(imset, [1 << v for v in range(len(imset.vertices))], 0)

    @classmethod
    def _of(cls, imset: Imset, blocks: list[int], common: int) -> "Blocks":
        advice = "ask about fewer vertices, or for a graph use classify(), which works piece by piece"
        require_vertices(len(blocks), MAX_CONE_VERTICES, "a question about the cone of structural imsets", advice)
        return cls(imset, blocks, common, Ground([imset.ground.ordered(block)[0] for block in blocks]))

    @property
    def n(self) -> int:
        return len(self.blocks)

    def values(self) -> Mapping[int, int]:
        return self.imset.to_bits(self.ground)

    def counts(self) -> dict[int, int]:
        """Return the non-zero values of 1 − c: at each set, the number of a sum's intervals that hold it."""
        return expand(((mask, 0, value) for mask, value in self.values().items()), sign=1)

    def chain(self, statement: CI) -> list[Elementary]:
        """Return elementary statements about blocks that add up to a statement that splits no block."""
        sides = (statement.left, statement.right, statement.given)
        return list(chain(*(self.ground.mask(side.intersection(self.ground.vertices)) for side in sides)))

    def term(self, coefficient: int, statement: Elementary) -> Term:
        """Put the blocks back into an elementary statement."""
        left, right, given = (image(self.blocks, side) for side in triple_of(statement))
        return Term(coefficient, CI.from_bits(self.imset.ground, left, right, given | self.common))
