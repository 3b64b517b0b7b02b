"""Small margins of a standard imset. They can be written down for any graph, and most failures show in one."""

from collections.abc import Iterable, Iterator
from itertools import combinations, islice

from imsets.algebra.imset import Imset
from imsets.algebra.labels import Ground
from imsets.algebra.statement import CI
from imsets.bits import families, models
from imsets.bits.graph import BitGraph
from imsets.bits.models import Elementary, Triple
from imsets.bits.sets import image, mask_of, members
from imsets.bits.transforms import invert_family
from imsets.cone.blocks import Blocks
from imsets.cone.confirm import confirm_witness
from imsets.cone.program import Refutation
from imsets.cone.search import Search
from imsets.cone.windows import Loss
from imsets.graphs.values import ADMG
from imsets.markov.certificates import Failure

WINDOW = 11
_WINDOWS = 12


def tangled_first(graph: BitGraph, start: int | None = None) -> Iterator[int]:
    """Yield the vertices so that each initial part is likely to hold a failure: along bidirected edges, densely."""
    seen, latest = 0, start
    while seen != graph.everything:
        unseen = graph.everything ^ seen
        bidirected = mask_of(v for v in members(unseen) if graph.siblings[v])
        nearby = image(graph.siblings, seen) & unseen or bidirected or unseen
        if latest is None:
            latest = max(
                members(nearby), key=lambda v: ((graph.adjacent[v] & seen).bit_count(), graph.siblings[v].bit_count())
            )
        yield latest
        seen, latest = seen | 1 << latest, None


def windows_in(graph: BitGraph) -> Iterator[int]:
    """Yield a few windows, each grown from a vertex that the earlier ones lack."""
    covered = 0
    for _ in range(_WINDOWS):
        if start := [v for v in members(graph.everything ^ covered) if graph.siblings[v]]:
            busiest = max(start, key=lambda v: (image(graph.siblings, graph.siblings[v]) & ~covered).bit_count())
            yield (window := mask_of(islice(tangled_first(graph, busiest), WINDOW)))
            covered |= window


def failure_of(graph: ADMG, margin: Blocks, refutation: Refutation, lost: CI | None = None) -> Failure:
    """Label and confirm a witness against a margin of u_G."""
    witness = margin.sparse(refutation.y)
    confirm_witness(witness.tabulated(), margin.imset, lost)
    return Failure(graph, witness, lost)


def failures_in(graph: ADMG, windows: Iterable[int], with_loss: bool = True) -> Iterator[Failure]:
    """Yield the first lost m-separation that shows in a window, and the first proof that u_G is not structural."""
    for window in windows:
        blocks = Blocks.singletons(_margin(graph, window))
        search = Search(blocks)
        found = search.tiling() or search.locate_quickly() or (search.program.solve() if blocks.n < WINDOW else None)
        if isinstance(found, Refutation):
            yield failure_of(graph, blocks, found)
            return
        if found and with_loss:
            separations = dict(_separations(graph.bits, window))
            n, closure = blocks.n, models.closure(found.weights, blocks.n)
            doubtful = [t for t in separations if not closure[t.a * n + t.b] >> t.top & 1]
            if isinstance(loss := search.reach(found, doubtful), Loss):
                with_loss = False
                statement = CI.from_bits(graph.ground, *separations[loss.statement])
                yield failure_of(graph, blocks, loss.refutation, statement)


def _margin(graph: ADMG, window: int) -> Imset:
    """The margin on W has the characteristic form c_G, restricted to the subsets of W."""
    bits, inside = graph.bits, members(window)
    has = [0] * bits.n
    for v, family in zip(inside, families.containing(len(inside)), strict=True):
        has[v] = family
    missing = families.missing_sets(bits.directed, bits.bidirected, has)
    return Imset.from_bits(Ground(graph.ground.ordered(window)), invert_family(missing, len(inside)))


def _separations(graph: BitGraph, window: int) -> Iterator[tuple[Elementary, Triple]]:
    """Yield the m-separations that are given the ancestors of at most four vertices, each after its margin."""
    inside = members(window)
    for size in 2, 3, 4:
        for chosen in combinations(inside, size):
            top = graph.ancestors(mask_of(chosen))
            for b, a in combinations(chosen, 2):
                if graph.m_separated(*(triple := models.triple_of(Elementary(a, b, top)))):
                    small = mask_of(place for place, v in enumerate(inside) if top >> v & 1)
                    yield Elementary(inside.index(a), inside.index(b), small), triple
