"""Why a standard imset fails, on a few vertices."""

from dataclasses import dataclass

from .algebra import Sparse, Statement, Values, total
from .basics import Claim, Set, require, spell, subsets
from .distributions import Distribution, entropy_sign, satisfies
from .graphs import Graph, is_parametrizing, m_separated
from .verdicts import Failure


def margin(graph: Graph, window: Set) -> Values:
    """Return the margin of u_G on W, which at A is Σ (−1)^|S∖A| over the missing sets S with A ⊆ S ⊆ W."""
    values: Values = {subset: 1 for subset in subsets(window) if subset and not is_parametrizing(graph, subset)}
    for v in window:
        values = total([*values.items(), *((subset - {v}, -value) for subset, value in values.items() if v in subset)])
    return values


@dataclass(frozen=True)
class Obstruction(Claim):
    """The multi-information m of the distribution has ⟨m, u_G⟩ < 0. Or it has 0, and yet breaks an m-separation.

    Where there is no distribution, a supermodular witness stands in for m.
    """

    graph: Graph
    vertices: Set
    statement: Statement | None = None
    distribution: Distribution | None = None
    witness: Sparse | None = None

    def __str__(self) -> str:
        fault = f"does not represent the m-separation {self.statement}" if self.statement else "is not structural"
        return f"the standard imset of {self.graph} {fault}, which shows on {spell(self.vertices)}"

    def check(self) -> None:
        require(self.vertices <= self.graph.everything, "the graph lacks one of the vertices")
        require(bool(self.distribution) != bool(self.witness), "it needs a distribution or a witness, and not both")
        if self.witness:
            require(self.witness.coefficients.vertices <= self.vertices, "the witness sees other vertices")
            Failure(self.graph, self.witness, self.statement).check()
        if p := self.distribution:
            require(self.vertices.issuperset(p.vertices), "the distribution has other vertices")
            # m(S) = Σ_{v∈S} H(v) − H(S), and the first part cancels, since no missing set has fewer than two vertices.
            sign = -entropy_sign(p, margin(self.graph, frozenset(p.vertices)).items())
            if self.statement is None:
                require(sign < 0, "the distribution does not pair negatively with the imset")
            else:
                require(sign == 0, "the distribution does not vanish on the imset")
                require(m_separated(self.graph, self.statement), "the statement is not an m-separation")
                require(not satisfies(p, self.statement), "the distribution obeys the statement")
