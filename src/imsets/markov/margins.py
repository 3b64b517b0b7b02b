"""Small margins of a standard imset. One that is not structural settles category (iii), however large the graph."""

from collections.abc import Iterator

from imsets.algebra.imset import Imset
from imsets.algebra.labels import Ground
from imsets.bits.graph import BitGraph
from imsets.bits.sets import image, mask_of, members
from imsets.bits.transforms import invert_family
from imsets.cone.blocks import Blocks
from imsets.cone.face import Position
from imsets.cone.witnesses import Witness
from imsets.graphs.values import ADMG
from imsets.runtime.limits import check_time

_WINDOW = 8
_STARTS = 16


def witness_in_margin(graph: ADMG, around: list[int]) -> Witness | None:
    """Look near some vertices for a witness that u_G is not structural. None proves nothing."""
    bits = graph.bits
    for window in dict.fromkeys(_windows(bits, around[-_STARTS:])):
        check_time()
        # The margin on W has the characteristic form c_G, restricted to the subsets of W.
        places = [1 << v for v in members(window)]
        missing = mask_of(s for s in range(1, 1 << len(places)) if not bits.is_parametrizing(image(places, s)))
        margin = Imset.from_bits(Ground(graph.ground.ordered(window)), invert_family(missing, len(places)))
        if isinstance(found := Position(Blocks.singletons(margin)).locate(), Witness):
            return found
    return None


def _windows(graph: BitGraph, starts: list[int]) -> Iterator[int]:
    """Grow a set from each vertex, breadth first, and along bidirected edges for as long as there are any."""
    for start in starts:
        window = 1 << start
        while (room := _WINDOW - window.bit_count()) and (
            nearby := image(graph.siblings, window) & ~window or image(graph.adjacent, window) & ~window
        ):
            window |= mask_of(members(nearby)[:room])
        yield window
