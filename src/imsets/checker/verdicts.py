"""The certificates about a graph G and its standard imset u_G, which is computed here from the edges."""

from dataclasses import dataclass
from typing import Literal

from .algebra import Imset, Sparse, Statement, Values
from .basics import Claim, require
from .claims import AbridgedSum, Model, NotRepresented, NotStructural, Represents, Structural
from .graphs import Graph, is_parametrizing, m_separated, m_separations, small_parametrizing_sets, standard_imset


def theorems(category: str, *, refined: bool, borrowed: bool, stand_in: bool) -> tuple[str, ...]:
    """Return all that a verdict takes on trust: theorems of Hu and Evans, each with its name in the Lean library."""
    used = {
        "graphs with the same standard imset have the same m-separations "
        "(proposition 3, proved in Lean as Imsets.markov_equivalence)": borrowed,
        "a structural standard imset represents no statement that is not an m-separation "
        "(proposition 4, proved in Lean as Imsets.nothing_more)": category != "iii",
        "the semi-graphoid closure of the refined Markov property is the graph's model "
        "(proposition 7, proved in Lean as Imsets.markov_properties)": refined,
        "graphs with the same parametrizing sets of at most three vertices have the same standard imset "
        "(proved in Lean as Imsets.small_sets)": stand_in,
    }
    return tuple(theorem for theorem in used if used[theorem])


@dataclass(frozen=True)
class RefinedSum(Claim):
    """The terms of a sum for u include a graph's refined Markov property, in the order of its vertices."""

    structural: Structural | AbridgedSum
    graph: Graph

    def __str__(self) -> str:
        return f"the imset is structural, and represents the refined Markov property of {self.graph}"

    @property
    def imset(self) -> Imset:
        return self.structural.imset

    def check(self) -> None:
        self.structural.check()
        require(tuple(self.graph.rank) == self.graph.vertices, "the vertices are not in topological order")
        require(self.structural.includes_refined_property(self.graph), "the terms leave out a refined statement")


@dataclass(frozen=True)
class Failure(Claim):
    """u_G does not define the model, shown without writing it down: ⟨m, u_G⟩ is the sum of y over the missing sets.

    If that is negative, u_G is not structural. If it is 0, u_G represents no statement on which m is positive.
    """

    graph: Graph
    witness: Sparse
    lost: Statement | None = None
    holds = False

    def __str__(self) -> str:
        fault = f"does not represent the m-separation {self.lost}" if self.lost else "is not structural"
        return f"the standard imset of {self.graph} {fault}"

    def check(self) -> None:
        y = self.witness.coefficients
        require(y.vertices <= self.graph.everything, "the witness has a vertex that the graph lacks")
        require(self.witness.is_supermodular(), "the witness is not supermodular")
        product = sum(value for subset, value in y.values if subset and not is_parametrizing(self.graph, subset))
        if self.lost is None:
            require(product < 0, "the witness does not pair negatively with the imset")
        else:
            require(product == 0, "the witness does not vanish on the imset")
            require(self.witness.pair(self.lost.imset()) > 0, "the witness vanishes on the statement")
            require(m_separated(self.graph, self.lost), "the lost statement is not an m-separation")


@dataclass(frozen=True)
class Verdict(Claim):
    """u_G represents (i) exactly the m-separations, or (ii) only some of them, or (iii) it is not structural."""

    graph: Graph
    category: Literal["i", "ii", "iii"]
    certificate: Structural | RefinedSum | NotRepresented | NotStructural | Failure
    stand_in: Graph | None = None
    """An equivalent graph, for one that has too many heads to list."""

    def __str__(self) -> str:
        return f"{self.graph} is in category ({self.category})"

    @property
    def holds(self) -> bool:
        return self.category == "i"

    def rests_on(self) -> tuple[str, ...]:
        other = self.certificate.graph if isinstance(self.certificate, RefinedSum) else None
        borrowed = other is not None and not other.has_same_edges(self.graph)
        return theorems(self.category, refined=other is not None, borrowed=borrowed, stand_in=self.stand_in is not None)

    def standard_imset(self) -> Values:
        if self.stand_in is None:
            return standard_imset(self.graph)
        same = small_parametrizing_sets(self.stand_in) == small_parametrizing_sets(self.graph)
        require(same, "the stand-in is not equivalent to the graph")
        return standard_imset(self.stand_in)

    def check(self) -> None:
        graph, proof = self.graph, self.certificate
        if isinstance(proof, Failure):
            about_graph = proof.graph.has_same_edges(graph)
        else:
            about_graph = proof.imset.times(1) == self.standard_imset()
        require(about_graph, "the certificate is not about this graph's standard imset")
        proof.check()
        match self.category, proof:
            case "i", Structural():
                require(m_separations(graph) <= proof.closure(), "the closure of the terms is not the graph's model")
            case "i", RefinedSum(graph=other):
                require(other.everything == graph.everything, "the two graphs have different vertices")
                same = other.has_same_edges(graph) or standard_imset(other) == proof.imset.times(1)
                require(same, "the refined property belongs to a graph with another model")
            case "ii", NotRepresented():
                require(m_separated(graph, proof.statement), "the lost statement is not an m-separation")
            case "iii", NotStructural() | Failure(lost=None):
                pass
            case _:
                require(False, f"this kind of certificate does not show category ({self.category})")


@dataclass(frozen=True)
class Comparison(Claim):
    """An imset defines a graph's model, or it does not."""

    graph: Graph
    certificate: Model | Verdict | Represents | NotRepresented | NotStructural | Failure

    def __str__(self) -> str:
        return f"the imset {'defines' if self.holds else 'does not define'} the model of {self.graph}"

    @property
    def holds(self) -> bool:
        return isinstance(self.certificate, Model | Verdict) and self.certificate.holds

    def rests_on(self) -> tuple[str, ...]:
        return self.certificate.rests_on()

    def check(self) -> None:
        graph, proof = self.graph, self.certificate
        proof.check()
        match proof:
            case Verdict() | Failure():
                require(proof.graph.has_same_edges(graph), "the verdict is about another graph")
            case Model():
                require(proof.imset.vertices == graph.everything, "the imset is on other vertices")
                require(proof.structural.closure() == m_separations(graph), "the imset's model is not the graph's")
            case Represents() | NotRepresented():
                require(m_separated(graph, proof.statement) != proof.holds, "the graph agrees on the statement")
