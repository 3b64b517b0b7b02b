"""Certificates about imsets, and their checker. Everything here is integer arithmetic, and no solver runs.

A "yes" is a sum of semi-elementary imsets. A "no" is a supermodular function m: such an m pairs non-negatively
with every structural imset, so a negative product, or a zero beside a positive one, is a proof.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from itertools import combinations
from types import UnionType
from typing import TYPE_CHECKING, ClassVar

import attrs

from imsets.algebra.imset import Imset
from imsets.algebra.labels import Ground, Vertex
from imsets.algebra.statement import CI, Term, sum_of
from imsets.bits import models
from imsets.bits.sets import subsets
from imsets.cone.search import elementary_sum
from imsets.errors import CertificateError
from imsets.runtime.limits import MAX_CONE_VERTICES, Deadline, require_vertices


def require(condition: object, fault: str) -> None:
    if not condition:
        raise CertificateError(fault)


def require_kind(part: object, kind: type | UnionType) -> None:
    require(isinstance(part, kind), f"a {type(part).__name__} stands where another kind of proof is needed")


class Certificate(ABC):
    """A claim together with its proof. The answer to a question has `holds`, and is true or false as that is."""

    __slots__ = ()

    if TYPE_CHECKING:  # a field in some kinds, and a property in others

        @property
        def imset(self) -> Imset: ...

    @property
    @abstractmethod
    def claim(self) -> str:
        """What is claimed, in words."""

    @property
    def rests_on(self) -> tuple[str, ...]:
        """The theorems that the claim takes on trust. `verify` checks all the rest."""
        return ()

    @abstractmethod
    def verify(self) -> None:
        """Check the proof exactly, and raise `CertificateError` if it fails."""

    def __bool__(self) -> bool:
        return getattr(self, "holds", True)

    def __str__(self) -> str:
        return self.claim


@attrs.frozen
class Witness:
    """A set function that sees only some vertices: m(A) is the entry of `values` for A ∩ `vertices`, in dense order."""

    vertices: tuple[Vertex, ...] = attrs.field(converter=tuple[Vertex, ...])
    values: tuple[int, ...] = attrs.field(converter=tuple[int, ...])

    def pair(self, imset: Imset) -> int:
        """Return the inner product ⟨m, u⟩."""
        return sum(self.values[mask] * value for mask, value in imset.to_bits(Ground(self.vertices)).items())

    def _products(self) -> Iterator[int]:
        """Yield the inner product with each elementary imset."""
        m, everything = self.values, len(self.values) - 1
        for a, b in combinations([1 << v for v in range(len(self.vertices))], 2):
            yield from [m[c] - m[a | c] - m[b | c] + m[a | b | c] for c in subsets(everything ^ a ^ b)]

    def verify(self) -> None:
        """Check that the function is supermodular."""
        require(len(self.values) == 1 << len(self.vertices), "the witness does not have one value for each subset")
        require(all(type(value) is int for value in self.values), "the witness has a value that is not an integer")
        require(min(self._products(), default=0) >= 0, "the witness is not supermodular")


def _check(part: "Structural | Witness", kind: type) -> None:
    require_kind(part, kind)
    part.verify()


def _check_sum(imset: Imset, multiplier: int, terms: Sequence[Term]) -> None:
    """Check that k·u is the sum of the terms, with k and every coefficient positive."""
    require(type(multiplier) is int and multiplier >= 1, "the multiplier is not a positive integer")
    require(all(isinstance(t, Term) and t.coefficient > 0 for t in terms), "a term's coefficient is not positive")
    summands = [(term.coefficient, term.statement.to_bits(imset.ground, CertificateError)) for term in terms]
    require(models.imset_of(summands) == (multiplier * imset).bits, "the terms do not add up to the imset")


@attrs.frozen
class Structural(Certificate):
    """u is structural: `multiplier`·u is the sum of `terms`. With the multiplier 1, u is combinatorial."""

    imset: Imset
    multiplier: int
    terms: tuple[Term, ...] = attrs.field(converter=tuple[Term, ...])
    holds: ClassVar[bool] = True

    @property
    def claim(self) -> str:
        return f"the imset is {'combinatorial, and so structural' if self.multiplier == 1 else 'structural'}"

    def verify(self) -> None:
        _check_sum(self.imset, self.multiplier, self.terms)

    def _closure(self, ground: Ground) -> list[int]:
        """Return the semi-graphoid closure of the terms, all of which the imset represents."""
        require_vertices(len(ground), MAX_CONE_VERTICES, "checking a closure", "use a certificate from classify()")
        links = [
            link for term in self.terms for link in models.chain(*term.statement.to_bits(ground, CertificateError))
        ]
        return models.closure(links, len(ground))


@attrs.frozen
class NotStructural(Certificate):
    """u is not structural, so it is not combinatorial and represents nothing: ⟨m, u⟩ < 0 for the `witness` m."""

    imset: Imset
    witness: Witness
    holds: ClassVar[bool] = False

    @property
    def claim(self) -> str:
        return "the imset is not structural"

    def verify(self) -> None:
        _check(self.witness, Witness)
        require(self.witness.pair(self.imset) < 0, "the witness does not pair negatively with the imset")


@attrs.frozen
class Refinement(Certificate):
    """A claim about an imset that `structural` shows to be structural."""

    structural: Structural

    @property
    def imset(self) -> Imset:
        return self.structural.imset


@attrs.frozen
class NotCombinatorial(Refinement):
    """u is structural and not combinatorial. No short proof is known, so `verify` runs the exact search again."""

    holds: ClassVar[bool] = False

    @property
    def claim(self) -> str:
        return "the imset is structural, and not combinatorial"

    def verify(self, *, time_limit: float | None = None) -> None:
        _check(self.structural, Structural)
        require(elementary_sum(self.imset, Deadline(time_limit)) is None, "the imset is a sum of elementary imsets")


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

    def verify(self) -> None:
        widened = self.imset + 0 * self.statement.imset()
        _check_sum(widened, self.multiplier, [Term(1, self.statement), *self.terms])


@attrs.frozen
class NotRepresented(Refinement):
    """u is structural and does not represent the statement t: ⟨m, u⟩ = 0 < ⟨m, u_t⟩ for the `witness` m."""

    statement: CI
    witness: Witness
    holds: ClassVar[bool] = False

    @property
    def claim(self) -> str:
        return f"the imset is structural, and does not represent {self.statement}"

    def verify(self) -> None:
        _check(self.structural, Structural)
        _check(self.witness, Witness)
        require(self.witness.pair(self.imset) == 0, "the witness does not vanish on the imset")
        require(self.witness.pair(self.statement.imset()) > 0, "the witness vanishes on the statement")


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
        found = models.statements_in(self.structural._closure(ground), len(ground))
        return frozenset(CI.from_bits(ground, *models.triple_of(statement)) for statement in found)

    def verify(self) -> None:
        _check(self.structural, Structural)
        _check(self.witness, Witness)
        require(set(self.witness.vertices) == set(self.imset.vertices), "the witness is on other vertices")
        require(self.witness.pair(self.imset) == 0, "the witness does not vanish on the imset")
        # It vanishes on all of the closure, so equal counts mean that it vanishes nowhere else.
        zeros = sum(product == 0 for product in self.witness._products())
        closure = self.structural._closure(self.imset.ground)
        require(zeros == models.size_of(closure), "the witness vanishes on a statement outside the closure")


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

    def verify(self) -> None:
        require_kind(self.certificate, Represents | NotRepresented)
        total = sum_of(Term(1, premise) for premise in self.premises)
        require(self.certificate.imset == total, "the imset is not the sum of the premises")
        self.certificate.verify()
