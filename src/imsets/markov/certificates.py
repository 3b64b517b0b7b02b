"""Certificates about a graph. Their fields are their JSON, and `checker/verdicts.py` says what each must satisfy."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from itertools import islice
from typing import ClassVar, NoReturn

import attrs

from imsets.algebra.certificate import Certificate
from imsets.algebra.imset import Imset
from imsets.algebra.statement import CI, Term
from imsets.cone.certificates import Model, NotRepresented, NotStructural, Refinement, Represents, Structural, Sum
from imsets.cone.questions import model_from
from imsets.cone.witnesses import SparseWitness
from imsets.errors import InputError
from imsets.graphs.values import ADMG
from imsets.markov.obstructions import Obstruction, find_obstruction
from imsets.markov.properties import refined_triples
from imsets.markov.standard import stand_in_for, standard_imset
from imsets.runtime.limits import Deadline


class Category(StrEnum):
    """How well the standard imset fits the graph's model."""

    I = "i"  # noqa: E741
    """It represents exactly the m-separations: it is perfectly Markovian."""
    II = "ii"
    """It is structural, and represents only some of them."""
    III = "iii"
    """It is not structural."""

    @classmethod
    def _missing_(cls, value: object) -> None:
        raise InputError(f'a category is "i", "ii" or "iii", not {value!r}')

    def __repr__(self) -> str:
        return f"Category.{self.name}"


@attrs.frozen
class AbridgedSum(Sum):
    """A `Structural` for a large graph: `multiplier`·u is that many times the graph's refined property, and `changes`.

    Its `terms` name about n²/2 vertices, so they are built only when they are asked for.
    """

    imset: Imset
    multiplier: int
    graph: ADMG
    changes: tuple[Term, ...] = attrs.field(converter=tuple[Term, ...])

    @property
    def terms(self) -> tuple[Term, ...]:
        """The whole sum."""
        return tuple(self.first_terms(None)[0])

    def first_terms(self, most: int | None) -> tuple[Sequence[Term], int]:
        ground, bits = self.graph.ground, self.graph.bits
        total = Counter({triple: self.multiplier for triple in refined_triples(bits, bits.order) if triple[1]})
        for term in self.changes:
            total[term.statement.to_bits(ground)] += term.coefficient
        kept = +total
        return [Term(kept[triple], CI.from_bits(ground, *triple)) for triple in islice(kept, most)], len(kept)


@attrs.frozen
class RefinedSum(Refinement):
    """u represents every m-separation of `graph`: its terms include the refined property, in the order of vertices."""

    graph: ADMG

    @property
    def claim(self) -> str:
        return "the imset is structural, and represents the graph's refined Markov property"


@attrs.frozen
class Failure(Certificate):
    """The graph's standard imset does not define its model. The proof needs no more of that imset than a margin.

    The `witness` is 0 on the imset and positive on the m-separation `lost`. With none, it is negative on the imset.
    """

    graph: ADMG
    witness: SparseWitness
    lost: CI | None = None
    holds: ClassVar[bool] = False

    @property
    def imset(self) -> Imset:
        """The standard imset, which may be too large to write down."""
        return standard_imset(self.graph)

    @property
    def claim(self) -> str:
        fault = f"does not represent the m-separation {self.lost}" if self.lost else "is not structural"
        return f"the standard imset {fault}"

    def obstruction(self, *, time_limit: float | None = None) -> Obstruction:
        """Return a minimal set of vertices on which this failure shows, and a distribution there."""
        with Deadline(time_limit):
            return find_obstruction(self.graph, self.witness.vertices, None, is_loss=self.lost is not None)


def _stand_in(verdict: "Verdict") -> ADMG | None:
    return None if isinstance(verdict.certificate, Failure) else stand_in_for(verdict.graph)


@attrs.frozen
class Verdict(Certificate):
    """The category of a graph's standard imset, with the certificate that proves it.

    A graph with very many heads has a `stand_in`: an equivalent graph, from which the checker computes that imset.
    """

    graph: ADMG
    category: Category = attrs.field(converter=Category)
    certificate: Structural | RefinedSum | NotRepresented | NotStructural | Failure
    stand_in: ADMG | None = attrs.field(default=attrs.Factory(_stand_in, takes_self=True), kw_only=True)

    __match_args__ = ("graph", "category", "certificate")

    @property
    def imset(self) -> Imset:
        return self.certificate.imset

    @property
    def claim(self) -> str:
        return {
            Category.I: "category (i): the standard imset represents exactly the graph's m-separations",
            Category.II: "category (ii): the standard imset is structural, and represents only some m-separations",
            Category.III: "category (iii): the standard imset is not structural, so it defines no model",
        }[self.category]

    @property
    def rests_on(self) -> tuple[str, ...]:
        from imsets.checker.verdicts import theorems

        proof = self.certificate
        refined = isinstance(proof, RefinedSum)
        borrowed = isinstance(proof, RefinedSum) and proof.graph != self.graph
        return theorems(self.category.value, refined=refined, borrowed=borrowed, stand_in=self.stand_in is not None)

    def lost(self, *, time_limit: float | None = None) -> frozenset[CI]:
        """Return the elementary m-separations that u_G does not represent: none in (i), and all of them in (iii)."""
        if isinstance(self.certificate, NotRepresented):
            model = model_from(self.certificate.structural, time_limit)
            return self.graph.m_separations() - model.statements()
        return self.graph.m_separations() if self.category is Category.III else frozenset()

    def obstruction(self, *, time_limit: float | None = None) -> Obstruction | None:
        """Return a minimal set of vertices on which the failure shows, and a distribution there. In (i) there is none.

        >>> from imsets import classify
        >>> print(classify(ADMG.parse("1 <-> 2 <-> 3 <-> 4 <-> 5 <-> 6 <-> 1")).obstruction().distribution)
        1 and 4 are a fair bit x, 2 and 3 are a fair bit y, 5 and 6 are x ⊕ y
        """
        proof = self.certificate
        if isinstance(proof, Failure):
            return proof.obstruction(time_limit=time_limit)
        if not isinstance(proof, NotRepresented | NotStructural):
            return None
        with Deadline(time_limit):
            return find_obstruction(self.graph, proof.witness.vertices, proof.imset, self.category is Category.II)

    def __bool__(self) -> NoReturn:
        raise TypeError("a verdict is not true or false; write `verdict.category is Category.I` to test for (i)")

    def _repr_html_(self) -> str:
        from imsets.formats.notebook import verdict_html

        return verdict_html(self)


@attrs.frozen
class Comparison(Certificate):
    """Whether an imset defines a graph's model. A "no" is a statement on which they differ, or `NotStructural`."""

    graph: ADMG
    certificate: Model | Verdict | Represents | NotRepresented | NotStructural | Failure

    @property
    def imset(self) -> Imset:
        return self.certificate.imset

    @property
    def rests_on(self) -> tuple[str, ...]:
        return self.certificate.rests_on

    @property
    def holds(self) -> bool:
        proof = self.certificate
        return proof.category is Category.I if isinstance(proof, Verdict) else isinstance(proof, Model)

    @property
    def claim(self) -> str:
        if self.holds:
            return "the imset represents exactly the graph's m-separations"
        return f"the imset does not define the graph's model: {self.certificate.claim}"
