"""Background knowledge, as the number of its rules that the edges into a vertex break."""

from imsets.learning.arrays import ByteMatrix, IntegerMatrix, Integers
from imsets.learning.search.kernel.mag import FORWARD, Mag, has_detour
from imsets.learning.structs import Struct, inner


class Rules(Struct):
    """The matrices say what holds of the ordered pair (a, b), as `Constraints` defines it."""

    any: bool
    forbidden: ByteMatrix
    apart: ByteMatrix
    required: ByteMatrix
    required_count: Integers
    later: IntegerMatrix
    """For each vertex, a row of bits for those that may not be its ancestors."""


@inner
def broken_at(rules: Rules, mag: Mag, v: int) -> int:
    count = rules.required_count[v]
    for word in range(mag.ancestors.shape[1]):
        count += (mag.ancestors[v, word] & rules.later[v, word]).bit_count()
    for other in mag.neighbours[v, : mag.degree[v]]:
        if mag.edge[other, v] & FORWARD and rules.apart[other, v]:
            count += 1
        elif mag.edge[other, v] == FORWARD and rules.required[other, v]:
            count -= 1
        elif mag.edge[other, v] == FORWARD and rules.forbidden[other, v] and not has_detour(mag, other, v):
            count += 1
    return int(count)
