"""The search for a verdict. Nothing here needs to be trusted: the checker decides what it finds afresh.

A small graph is taken whole, and a large one piece by piece.
"""

from collections.abc import Iterator

from imsets.algebra.statement import CI, Term
from imsets.bits import models
from imsets.cone.blocks import Blocks
from imsets.cone.certificates import NotRepresented, NotStructural, Structural
from imsets.cone.confirm import confirmed
from imsets.cone.multiples import Multiple
from imsets.cone.program import Refutation
from imsets.cone.search import COVER_BUDGET, MAX_TILED_VERTICES, Search
from imsets.cone.windows import Loss
from imsets.errors import LimitError, UnfinishedError
from imsets.graphs.values import ADMG, PAG, as_member
from imsets.markov.assembly import Assembly
from imsets.markov.certificates import Category, Failure, Verdict
from imsets.markov.margins import failures_in, windows_in
from imsets.markov.standard import standard_imset, with_fewer_heads
from imsets.runtime.limits import Deadline

_LONG_FORMULA = 2**15


def classify(graph: ADMG | PAG, *, time_limit: float | None = None) -> Verdict:
    """Return the category of the graph's standard imset, with a certificate.

    Raises `UndecidedError` when `time_limit` seconds pass first, and `LimitError` on a part that is too large. If it
    is known by then that the imset does not define the model, the exception's `known` is the `Failure` that proves so.

    >>> verdict = classify(ADMG.parse("1 <-> 2 <-> 3 <-> 4 <-> 5 <-> 1"))
    >>> verdict.category.value
    'ii'
    >>> print(*sorted(verdict.lost()), sep="; ")
    1 ⊥ 3; 1 ⊥ 4; 2 ⊥ 4; 2 ⊥ 5; 3 ⊥ 5
    """
    known = None
    try:
        with Deadline(time_limit):
            for finding in findings(as_member(graph)):
                if isinstance(finding, Verdict):
                    break
                known = finding
    except UnfinishedError as obstacle:
        obstacle.known = known
        raise
    assert isinstance(finding, Verdict)
    return finding


def findings(graph: ADMG) -> Iterator[Failure | Verdict]:
    """Yield the verdict. If a failure is known while (ii) and (iii) have yet to be told apart, yield that first."""
    if len(graph.vertices) <= MAX_TILED_VERTICES:
        yield _as_a_whole(graph)
        return
    basis = with_fewer_heads(graph)
    if _has_long_formula(basis):  # u_G takes long to write down, if it can be
        for failure in failures_in(graph, windows_in(basis.bits)):
            yield failure if failure.lost else Verdict(graph, Category.III, failure)
    yield from Assembly(graph, basis).findings()


def _has_long_formula(graph: ADMG) -> bool:
    """Say whether the head formula has very many terms."""
    most = _LONG_FORMULA + 8 * graph.bits.n
    try:
        found = graph.bits.heads(graph.bits.order, limit=most // 4)
    except LimitError:
        return True
    return sum(1 << head.bit_count() for heads in found for head, _, _ in heads) > most


def _as_a_whole(graph: ADMG) -> Verdict:
    """Tile the missing sets with m-separations. That settles nearly every small graph, with no solver."""
    bits, imset = graph.bits, standard_imset(graph)
    tiles = models.exact_cover(bits.missing, bits.separations, bits.n, COVER_BUDGET) if bits.missing else []
    unreached = models.difference(bits.separations, models.closure(tiles, bits.n))
    if not any(unreached):
        terms = [Term(1, CI.from_bits(graph.ground, *models.triple_of(tile))) for tile in reversed(tiles)]
        return Verdict(graph, Category.I, Structural(imset, 1, terms))
    search = Search(blocks := Blocks.singletons(imset))
    found = Multiple(1, dict.fromkeys(tiles, 1)) if tiles else search.locate_quickly() or search.locate_slowly()
    if isinstance(found, Refutation):
        return Verdict(graph, Category.III, confirmed(NotStructural(imset, blocks.witness(found.y))))
    if not tiles:
        unreached = models.difference(bits.separations, models.closure(found.weights, bits.n))
    answer = search.reach(found, sorted(models.statements_in(unreached, bits.n), key=lambda t: t.top.bit_count()))
    if isinstance(answer, Loss):
        lost, witness = blocks.statement(answer.statement), blocks.witness(answer.refutation.y)
        return Verdict(graph, Category.II, confirmed(NotRepresented(blocks.certificate(found), lost, witness)))
    return Verdict(graph, Category.I, blocks.certificate(answer))
