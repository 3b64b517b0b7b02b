"""Certificates about a graph, and their checker. It recomputes u_G and the m-separations from the graph itself.

Two theorems of Hu and Evans are trusted, and each verdict names those that it uses in `rests_on`.
"""

from enum import StrEnum

import attrs

from imsets.algebra.imset import Imset
from imsets.algebra.statement import CI
from imsets.cone.certificates import (
    Certificate,
    Model,
    NotRepresented,
    NotStructural,
    Refinement,
    Represents,
    Structural,
    require,
    require_kind,
)
from imsets.errors import InputError
from imsets.graphs.values import ADMG
from imsets.markov.properties import refined_markov_property
from imsets.markov.standard import standard_imset

NOTHING_MORE = "a structural standard imset represents no statement that is not an m-separation (proposition 4)"
REFINED_SUFFICES = "the semi-graphoid closure of the refined Markov property is the graph's model (proposition 7)"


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
class RefinedSum(Refinement):
    """u represents every m-separation of `graph`: its terms include the refined property, in the order of vertices."""

    graph: ADMG

    @property
    def claim(self) -> str:
        return "the imset is structural, and represents the graph's refined Markov property"

    def verify(self) -> None:
        require_kind(self.structural, Structural)
        self.structural.verify()
        require(self.graph.vertices == self.graph.topological_order(), "the vertices are not in topological order")
        summands = {term.statement for term in self.structural.terms}
        require(summands.issuperset(refined_markov_property(self.graph)), "the terms leave out a refined statement")


def _separated(graph: ADMG, statement: CI) -> bool:
    require(statement.vertices.issubset(graph.vertices), "the statement has a vertex that the graph lacks")
    return graph.m_separated(statement.left, statement.right, statement.given)


@attrs.frozen
class Verdict(Certificate):
    """The category of a graph's standard imset, with the certificate that proves it."""

    graph: ADMG
    category: Category = attrs.field(converter=Category)
    certificate: Structural | RefinedSum | NotRepresented | NotStructural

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
        if isinstance(self.certificate, RefinedSum):
            return NOTHING_MORE, REFINED_SUFFICES
        return () if self.category is Category.III else (NOTHING_MORE,)

    def verify(self) -> None:
        graph, proof = self.graph, self.certificate
        require_kind(proof, Certificate)
        require(proof.imset == standard_imset(graph), "the certificate is not about this graph's standard imset")
        proof.verify()
        match self.category, proof:
            case Category.I, Structural():
                closure = proof._closure(graph.ground)
                require(closure == graph.bits.separations, "the closure of the terms is not the graph's model")
            case Category.I, RefinedSum():
                # Graphs on the same vertices with the same standard imset have the same m-separations.
                require(set(proof.graph.vertices) == set(graph.vertices), "the two graphs have different vertices")
                same = proof.graph == graph or standard_imset(proof.graph) == proof.imset
                require(same, "the refined property belongs to a graph with another model")
            case Category.II, NotRepresented():
                require(_separated(graph, proof.statement), "the lost statement is not an m-separation")
            case _:
                refuted = self.category is Category.III and isinstance(proof, NotStructural)
                require(refuted, f"this kind of certificate does not show category ({self.category.value})")

    def lost(self, *, time_limit: float | None = None) -> frozenset[CI]:
        """Return the elementary m-separations that u_G does not represent: none in (i), and all of them in (iii)."""
        # Imported here, so that checking a verdict loads no search.
        from imsets.cone.questions import model_from

        if isinstance(self.certificate, NotRepresented):
            model = model_from(self.certificate.structural, time_limit)
            return self.graph.m_separations() - model.statements()
        return self.graph.m_separations() if self.category is Category.III else frozenset()

    def _repr_html_(self) -> str:
        from imsets.formats.notebook import verdict_html

        return verdict_html(self)


@attrs.frozen
class Comparison(Certificate):
    """Whether an imset defines a graph's model. A "no" is a statement on which they differ, or `NotStructural`."""

    graph: ADMG
    certificate: Model | Verdict | Represents | NotRepresented | NotStructural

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

    def verify(self) -> None:
        graph, proof = self.graph, self.certificate
        require_kind(proof, Model | Verdict | Represents | NotRepresented | NotStructural)
        proof.verify()
        match proof:
            case Verdict():
                require(proof.graph == graph, "the verdict is about another graph")
            case Model():
                require(set(proof.imset.vertices) == set(graph.vertices), "the imset is on other vertices")
                closure = proof.structural._closure(graph.ground)
                require(closure == graph.bits.separations, "the imset's model is not the graph's")
            case Represents() | NotRepresented():
                require(_separated(graph, proof.statement) != proof.holds, "the graph agrees on the statement")
