"""The reason why a standard imset fails: a minimal set of vertices on which that shows, and a distribution there.

A failure *shows* on W when a function that sees only W is a witness to it. That is a question about the margin of u_G
on W. What shows on a set shows on every larger one, so dropping each vertex that can be spared leaves a minimal set.
"""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import attrs

from imsets.algebra.certificate import Certificate
from imsets.algebra.imset import Imset
from imsets.algebra.labels import Ground, Vertex, as_set, spell_set
from imsets.algebra.statement import CI
from imsets.bits import families, models
from imsets.bits.models import Elementary
from imsets.bits.sets import mask_of, subsets
from imsets.bits.transforms import expand
from imsets.cone.blocks import Blocks
from imsets.cone.multiples import Multiple
from imsets.cone.program import Refutation
from imsets.cone.search import Search
from imsets.cone.windows import Loss
from imsets.cone.witnesses import SparseWitness
from imsets.entailment import violations
from imsets.entailment.certificates import Example
from imsets.entailment.problem import Requirement, named
from imsets.entailment.witnesses import smallest_witness
from imsets.errors import CertificateError
from imsets.graphs.values import ADMG
from imsets.runtime.limits import MAX_CONE_VERTICES, MAX_FAMILY_VERTICES, check_time, require_vertices


@attrs.frozen
class Obstruction(Certificate):
    """The failure of a graph's standard imset, as it shows on a few `vertices`.

    With a `statement`, the multi-information m of the `distribution` has ⟨m, u_G⟩ = 0, and yet that m-separation is
    broken. With none, ⟨m, u_G⟩ < 0. Where no distribution was found, the `witness` is a supermodular m that does so.
    """

    graph: ADMG
    vertices: frozenset[Vertex] = attrs.field(converter=as_set)
    statement: CI | None = None
    distribution: Example | None = None
    witness: SparseWitness | None = None

    @property
    def margin(self) -> Imset:
        """The margin of the standard imset on the `vertices`."""
        return _margin(self.graph, self.vertices)

    @property
    def claim(self) -> str:
        fault = f"does not represent the m-separation {self.statement}" if self.statement else "is not structural"
        return f"the standard imset {fault}, which shows on {spell_set(self.vertices)}"


def _margin(graph: ADMG, vertices: Iterable[Vertex]) -> Imset:
    """Invert the missing sets that lie inside some vertices."""
    window = graph.mask(vertices)
    require_vertices(window.bit_count(), MAX_FAMILY_VERTICES, "a margin of a standard imset", "take fewer")
    missing = [
        (mask, 0, 1) for mask in subsets(window) if mask and check_time() and not graph.bits.is_parametrizing(mask)
    ]
    return Imset.from_bits(graph.ground, expand(missing, sign=-1)).margin(graph.ground.ordered(window))


class _Fault(NamedTuple):
    """A witness y against a margin, on that margin's masks.

    For a loss there is also a sum for the margin, and the m-separations whose margins the semi-graphoid rules don't
    give from that sum. The witness is positive on the first of those.
    """

    margin: Imset
    y: dict[int, int]
    terms: Iterable[Elementary] = ()
    doubtful: dict[Elementary, CI] | None = None


def find_obstruction(graph: ADMG, window: Iterable[Vertex], imset: Imset | None, is_loss: bool) -> Obstruction:
    """Start from a window on which the failure shows. `imset` is the standard imset, if that is at hand."""
    start = graph.ground.ordered(graph.mask(window))
    fault = _fault_in(graph, _margin(graph, start) if imset is None else imset.margin(start), is_loss)
    if fault is None:
        raise CertificateError("the failure does not show on the vertices of its witness")
    for vertex in reversed(start):
        if vertex in (kept := _seen(fault).vertices):
            fault = _fault_in(graph, fault.margin.margin(v for v in kept if v != vertex), is_loss) or fault
    if (kept := _seen(fault).vertices) != fault.margin.vertices:
        fault = _fault_in(graph, fault.margin.margin(kept), is_loss) or fault
    found = next(chain(_with_distributions(graph, fault), _with_witness(graph, fault)))
    found.verify()
    return found


def _seen(fault: _Fault) -> SparseWitness:
    return Blocks.singletons(fault.margin).sparse(fault.y)


def _fault_in(graph: ADMG, margin: Imset, is_loss: bool) -> _Fault | None:
    search = Search(Blocks.singletons(margin))
    if isinstance(found := search.locate(), Refutation):
        return _Fault(margin, found.y)
    doubtful = dict(_doubtful(graph, margin.ground, search, found)) if is_loss else {}
    if isinstance(loss := search.reach(found, doubtful), Loss):
        return _Fault(margin, loss.refutation.y, found.weights, {loss.statement: doubtful[loss.statement]} | doubtful)
    return None


def _doubtful(graph: ADMG, window: Ground, search: Search, found: Multiple) -> Iterator[tuple[Elementary, CI]]:
    """Yield each margin of an m-separation that the semi-graphoid rules don't give from a sum, smallest first.

    The m-separation itself is given as few vertices outside the window as will do.
    """
    n, outside = len(window), set(graph.vertices).difference(window.vertices)
    require_vertices(n, MAX_FAMILY_VERTICES, "the search for a lost m-separation", "use the verdict's own witness")
    possible = families.intervals_inside(mask_of(search.program.counts), families.containing(n))
    unreached = models.statements_in(models.difference(possible, models.closure(found.weights, n)), n)
    for statement in sorted(unreached, key=lambda t: t.top.bit_count()):
        check_time()
        a, b, given = map(window.labels, models.triple_of(statement))
        if (separator := graph.minimal_separator(a, b, given, among=outside | given)) is not None:
            yield statement, CI(a, b, separator)


def _with_distributions(graph: ADMG, fault: _Fault) -> Iterator[Obstruction]:
    """Since ⟨m, u⟩ = −Σ u(S)·H(S), ask for that sum to be positive. For a loss, ask for each term of u to hold."""
    margin, doubtful = fault.margin, fault.doubtful
    if doubtful:
        broken = Requirement(models.imset_of((-1, models.triple_of(t)) for t in doubtful), 1)
        obeyed = (Requirement(models.imset_of([(1, models.triple_of(t))]), 0, one_sided=True) for t in fault.terms)
        requirements = [broken, *obeyed]
    else:
        requirements = [Requirement(margin.bits, 1)]
    if len(margin.vertices) > MAX_CONE_VERTICES:
        return
    for search in violations.simplest, violations.thoroughly:
        for proposal in search(len(margin.vertices), requirements):
            example = named(proposal, margin.vertices)
            lost = (
                t for t in sorted((doubtful or {}).values(), key=lambda t: len(t.given)) if not example.satisfies(t)
            )
            statement = next(lost, None)
            if example.sign(margin) == (0 if statement else -1):
                yield Obstruction(graph, margin.vertices, statement, example)


def _with_witness(graph: ADMG, fault: _Fault) -> Iterator[Obstruction]:
    goal, statement = next(iter(fault.doubtful.items())) if fault.doubtful else (None, None)
    y = smallest_witness(fault.margin.bits, len(fault.margin.vertices), goal, known=fault.y)
    yield Obstruction(graph, fault.margin.vertices, statement, witness=_seen(fault._replace(y=y)))
