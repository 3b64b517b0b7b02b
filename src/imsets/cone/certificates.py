"""Certificates about an imset. Their fields are their JSON, and `checker/claims.py` says what each must satisfy.

A "yes" is a sum of semi-elementary imsets. A "no" is a supermodular function m: such an m pairs non-negatively
with every structural imset, so a negative product, or a zero beside a positive one, is a proof.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

import attrs

from imsets.algebra.certificate import Certificate
from imsets.algebra.imset import Imset
from imsets.algebra.labels import Ground
from imsets.algebra.statement import CI, Term
from imsets.bits import models
from imsets.cone.witnesses import AnyWitness, SparseWitness, Witness


class Sum(Certificate):
    """u is structural: `multiplier`·u is the sum of `terms`. With the multiplier 1, u is combinatorial."""

    __slots__ = ()
    holds: ClassVar[bool] = True

    if TYPE_CHECKING:  # a field in one kind, and a property in another

        @property
        def imset(self) -> Imset: ...

        @property
        def multiplier(self) -> int: ...

        @property
        def terms(self) -> tuple[Term, ...]: ...

    @property
    def claim(self) -> str:
        return f"the imset is {'combinatorial, and so structural' if self.multiplier == 1 else 'structural'}"

    def first_terms(self, most: int) -> tuple[Sequence[Term], int]:
        """Return the first few terms, and the number of all."""
        return self.terms[:most], len(self.terms)

    def closure_bits(self, ground: Ground) -> list[int]:
        """Return the semi-graphoid closure of the terms, all of which the imset represents, as a model."""
        links = [link for term in self.terms for link in models.chain(*term.statement.to_bits(ground))]
        return models.closure(links, len(ground))


@attrs.frozen
class Structural(Sum):
    """u is structural: `multiplier`·u is the sum of `terms`. With the multiplier 1, u is combinatorial."""

    imset: Imset
    multiplier: int
    terms: tuple[Term, ...] = attrs.field(converter=tuple[Term, ...])


@attrs.frozen
class NotStructural(Certificate):
    """u is not structural, so it is not combinatorial and represents nothing: ⟨m, u⟩ < 0 for the `witness` m."""

    imset: Imset
    witness: AnyWitness
    holds: ClassVar[bool] = False

    @property
    def claim(self) -> str:
        return "the imset is not structural"


@attrs.frozen
class Refinement(Certificate):
    """A claim about an imset that `structural` shows to be structural."""

    structural: Sum

    @property
    def imset(self) -> Imset:
        return self.structural.imset


@attrs.frozen
class Contradiction:
    """Why no sum for u falls under a case: a `witness`, and `weights` for the bounds that lead to the case."""

    witness: SparseWitness
    weights: tuple[int, ...] = attrs.field(converter=tuple[int, ...])


@attrs.frozen
class Cases:
    """For the `statement` a ⊥ b | K, a sum has `at_most` `count` terms a ⊥ b | C with C ⊇ K, or it has `more`."""

    statement: CI
    count: int
    at_most: "Cases | Contradiction"
    more: "Cases | Contradiction"


@attrs.frozen
class NotCombinatorial(Refinement):
    """u is structural and not combinatorial: a sum for u itself is refuted in each of the `cases`.

    Without them, `verify` must try every sum.
    """

    cases: Cases | Contradiction | None = None
    holds: ClassVar[bool] = False

    @property
    def claim(self) -> str:
        return "the imset is structural, and not combinatorial"


@attrs.frozen
class Represents(Certificate):
    """u represents the statement t: `multiplier`·u is u_t plus the sum of `terms`."""

    imset: Imset
    statement: CI
    multiplier: int
    terms: tuple[Term, ...] = attrs.field(converter=tuple[Term, ...])
    holds: ClassVar[bool] = True

    @property
    def claim(self) -> str:
        return f"the imset represents {self.statement}"


@attrs.frozen
class NotRepresented(Refinement):
    """u is structural and does not represent the statement t: ⟨m, u⟩ = 0 < ⟨m, u_t⟩ for the `witness` m."""

    statement: CI
    witness: AnyWitness
    holds: ClassVar[bool] = False

    @property
    def claim(self) -> str:
        return f"the imset is structural, and does not represent {self.statement}"


@attrs.frozen
class Model(Refinement):
    """u's model is the semi-graphoid closure of its terms: the `witness` is 0 on u, and positive on all the rest."""

    witness: Witness
    holds: ClassVar[bool] = True

    @property
    def claim(self) -> str:
        return "the imset represents exactly the semi-graphoid closure of the terms"

    def statements(self) -> frozenset[CI]:
        """Return the elementary statements of the model."""
        ground = self.imset.ground
        found = models.statements_in(self.structural.closure_bits(ground), len(ground))
        return frozenset(CI.from_bits(ground, *models.triple_of(statement)) for statement in found)


@attrs.frozen
class Implication(Certificate):
    """Whether the `premises` imply a statement by imsets: whether the sum of their imsets represents it.

    A "yes" holds for every distribution with finite multi-information. A "no" means only "not by imsets".
    """

    premises: tuple[CI, ...] = attrs.field(converter=tuple[CI, ...])
    certificate: Represents | NotRepresented

    @property
    def imset(self) -> Imset:
        return self.certificate.imset

    @property
    def conclusion(self) -> CI:
        return self.certificate.statement

    @property
    def holds(self) -> bool:
        return self.certificate.holds

    @property
    def claim(self) -> str:
        if self.holds:
            return f"the premises imply {self.conclusion}"
        return f"{self.conclusion} does not follow by imsets, though it may follow for all distributions"
