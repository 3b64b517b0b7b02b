"""A mixed graph with no directed cycle, which keeps its ancestry up to date and can undo its edits."""

import numpy as np

from imsets.learning.arrays import ByteMatrix, IntegerMatrix, Integers
from imsets.learning.search.kernel.costs import new_keys
from imsets.learning.structs import Struct, constants, inner

# The edge between an ordered pair (a, b): bit 0 is an arrowhead at b, and bit 1 an arrowhead at a.
NONE, FORWARD, BACKWARD, BOTH = constants(4)


class VertexSet(Struct):
    """A set of vertices that lists its members in the order of their coming."""

    members: Integers
    holds: Integers
    size: int = 0


def new_set(n: int) -> VertexSet:
    return VertexSet(members=np.zeros(n, np.int64), holds=np.zeros(n, np.int64))


@inner
def add(vertices: VertexSet, v: int) -> None:
    if not vertices.holds[v]:
        vertices.holds[v], vertices.members[vertices.size] = 1, v
        vertices.size += 1


@inner
def pop(vertices: VertexSet) -> int:
    vertices.size -= 1
    v = vertices.members[vertices.size]
    vertices.holds[v] = 0
    return int(v)


@inner
def clear(vertices: VertexSet) -> None:
    while vertices.size:
        pop(vertices)


class Mag(Struct):
    n: int
    edge: ByteMatrix
    degree: Integers
    neighbours: IntegerMatrix
    sibling_count: Integers
    bidirected: int = 0
    ancestors: IntegerMatrix
    """For each vertex a row of bits, its own among them."""
    signature: Integers
    """For each vertex, the key of the edges that point at it."""
    keys: IntegerMatrix
    """A row for the vertex as an edge's target, and one for each kind of edge from it."""
    journal: IntegerMatrix
    """Each edit's pair, and the edge that it had."""
    edits: int = 0
    touched: VertexSet
    """The vertices whose arrowheads, ancestors or parents' ancestors have changed."""
    unsettled: VertexSet
    """The vertices whose ancestors are yet to be worked out."""


def new_mag(n: int, random: np.random.Generator) -> Mag:
    """Return the graph with no edges, with every vertex touched."""
    vertices, ancestors = np.arange(n), np.zeros((n, n // 64 + 1), np.int64)
    ancestors[vertices, vertices >> 6] = 1 << (vertices & 63)
    return Mag(
        n=n,
        edge=np.zeros((n, n), np.uint8),
        degree=np.zeros(n, np.int64),
        neighbours=np.zeros((n, n), np.int64),
        sibling_count=np.zeros(n, np.int64),
        ancestors=ancestors,
        signature=np.zeros(n, np.int64),
        keys=new_keys(random, 4 * n).reshape(4, n),
        journal=np.empty((3 * n * n, 3), np.int64),
        touched=VertexSet(members=vertices, holds=np.ones(n, np.int64), size=n),
        unsettled=new_set(n),
    )


@inner
def is_ancestor(mag: Mag, a: int, b: int) -> bool:
    return bool(mag.ancestors[b, a >> 6] >> (a & 63) & 1)


@inner
def has_detour(mag: Mag, a: int, b: int) -> bool:
    """Say whether a directed path leads from a to b through another vertex."""
    if is_ancestor(mag, a, b):
        for i in range(mag.degree[b]):
            parent = mag.neighbours[b, i]
            if parent != a and mag.edge[b, parent] == BACKWARD and is_ancestor(mag, a, parent):
                return True
    return False


@inner
def fits(mag: Mag, a: int, b: int, kind: int) -> bool:
    """Say whether neither arrowhead of a new edge would point at an ancestor of the other end."""
    return not ((kind & FORWARD and has_detour(mag, b, a)) or (kind & BACKWARD and has_detour(mag, a, b)))


@inner
def _spread_ancestry(mag: Mag) -> None:
    """Work out the ancestors of the unsettled vertices, and of their descendants as far as they differ."""
    while mag.unsettled.size:
        v, changed = pop(mag.unsettled), False
        add(mag.touched, v)
        for word in range(mag.ancestors.shape[1]):
            ancestors = 1 << (v & 63) if word == v >> 6 else 0
            for i in range(mag.degree[v]):
                other = mag.neighbours[v, i]
                ancestors |= mag.ancestors[other, word] & -(mag.edge[v, other] == BACKWARD)
            changed |= ancestors != mag.ancestors[v, word]
            mag.ancestors[v, word] = ancestors
        for i in range(mag.degree[v] if changed else 0):
            if mag.edge[v, mag.neighbours[v, i]] == FORWARD:
                add(mag.unsettled, mag.neighbours[v, i])


@inner
def _write_end(mag: Mag, other: int, v: int, kind: int) -> None:
    """Record at v that the edge from `other` is now of this kind."""
    old = np.int64(mag.edge[other, v])
    mag.edge[other, v] = kind
    if old == NONE:
        mag.neighbours[v, mag.degree[v]] = other
        mag.degree[v] += 1
    elif kind == NONE:
        mag.degree[v] -= 1
        for i in range(mag.degree[v]):
            if mag.neighbours[v, i] == other:
                mag.neighbours[v, i] = mag.neighbours[v, mag.degree[v]]
    mag.sibling_count[v] += (kind == BOTH) * 1 - (old == BOTH) * 1
    for side in (old, kind):
        if side & FORWARD:
            mag.signature[v] ^= mag.keys[side, other] * mag.keys[NONE, v]
            add(mag.touched, v)
        if side == FORWARD:
            add(mag.unsettled, v)


@inner
def reverse(kind: int) -> int:
    """Return the same edge as seen from its other end."""
    return (kind >> 1 | kind << 1) & 3


@inner
def _write(mag: Mag, a: int, b: int, kind: int) -> None:
    mag.bidirected += (kind == BOTH) * 1 - (mag.edge[a, b] == BOTH) * 1
    _write_end(mag, a, b, kind)
    _write_end(mag, b, a, reverse(kind))
    _spread_ancestry(mag)


@inner
def edit(mag: Mag, a: int, b: int, kind: int) -> None:
    """Change an edge to one that makes no directed cycle."""
    mag.journal[mag.edits, 0], mag.journal[mag.edits, 1], mag.journal[mag.edits, 2] = a, b, mag.edge[a, b]
    mag.edits += 1
    _write(mag, a, b, kind)


@inner
def undo(mag: Mag, edits: int) -> None:
    """Go back to where the journal had this length."""
    while mag.edits > edits:
        mag.edits -= 1
        _write(mag, mag.journal[mag.edits, 0], mag.journal[mag.edits, 1], mag.journal[mag.edits, 2])
