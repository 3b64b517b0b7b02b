"""Where a graph falls apart, as far as its standard imset is concerned.

Take the vertices in a topological order. At a vertex that lies in no head of three or more, the standard imset
gains just what the refined imset gains. The other vertices, with their ancestors, fall into *blocks*: unions of
districts that can be taken one after the other. The heads of a block B see only B and its parents P, so

    u_G − refined(G) = Σ_B ( u_{G_B} − refined(G_B) ),    where G_B is G on B ∪ P, with P made complete.
"""

from collections.abc import Iterable
from functools import reduce
from itertools import combinations
from operator import or_
from typing import NamedTuple

from imsets.algebra.labels import Ground, Vertex
from imsets.algebra.statement import CI
from imsets.bits.graph import BitGraph
from imsets.bits.sets import components, image, mask_of, members, reach
from imsets.graphs.values import ADMG


class Piece(NamedTuple):
    """G_B, with its vertices in topological order, and the statement B ⊥ the earlier vertices | P."""

    graph: ADMG
    entry: CI


def split(graph: ADMG, whole: Iterable[Vertex] = ()) -> tuple[ADMG, list[Piece]]:
    """Return the graph with its vertices in an order in which each block is a run, and the blocks' pieces.

    The ancestors of the vertices in `whole` are split no further than into their components, which have no parents.
    """
    order, blocks = _arrange(graph.bits, graph.bits.ancestors(graph.mask(whole)))
    pieces = [_piece(graph, block, mask_of(order[: order.index(block[0])])) for block in blocks]
    pieces.sort(key=lambda piece: len(piece.graph.vertices))
    return ADMG([graph.vertices[v] for v in order], graph.directed, graph.bidirected), pieces


def _arrange(graph: BitGraph, whole: int) -> tuple[list[int], list[list[int]]]:
    """Return the order and the blocks."""
    large = [head for heads in graph.heads(graph.order) for head, _, _ in heads if head.bit_count() > 2]
    rank = {vertex: position for position, vertex in enumerate(graph.order)}
    order: list[int] = []
    blocks: list[list[int]] = []

    def add_block(block: int) -> None:
        blocks.append(sorted(members(block), key=rank.__getitem__))
        order.extend(blocks[-1])

    def place(part: int) -> None:
        inside = 0
        for head in large:
            inside |= head if not head & ~part else 0
        core = graph.ancestors(inside) & part
        smaller = _strong_blocks(graph, core)
        for block in smaller:
            (add_block if smaller == [part] else place)(block)
        order.extend(sorted(members(part ^ core), key=rank.__getitem__))

    # A district that reaches into the ancestral set comes with it, as far as it holds large heads.
    core = graph.ancestors(reduce(or_, large, 0))
    upward = [parents | siblings for parents, siblings in zip(graph.parents, graph.siblings, strict=True)]
    whole = reach(upward, whole, core)
    for component in components(graph.adjacent, whole):
        add_block(component)
    place(graph.everything ^ whole)
    return order, blocks


def _strong_blocks(graph: BitGraph, within: int) -> list[int]:
    """Return the strong components, with bidirected edges running both ways, in topological order."""
    upward = [parents | siblings for parents, siblings in zip(graph.parents, graph.siblings, strict=True)]
    blocks: dict[int, int] = {}  # two districts are in one block iff the same vertices lead to them
    for district in components(graph.siblings, within):
        upstream = reach(upward, district, within)
        blocks[upstream] = blocks.get(upstream, 0) | district
    return [blocks[upstream] for upstream in sorted(blocks, key=int.bit_count)]


def _piece(graph: ADMG, block: list[int], earlier: int) -> Piece:
    bits, inside = graph.bits, mask_of(block)
    parents = image(bits.parents, inside) & ~inside
    new = {old: position for position, old in enumerate(members(parents) + block)}
    directed = [(new[a], new[b]) for b in block for a in members(bits.parents[b])]
    directed += combinations(range(parents.bit_count()), 2)
    bidirected = [(new[a], new[b]) for b in block for a in members(bits.siblings[b] & inside)]
    local = ADMG.from_bits(Ground([graph.vertices[v] for v in new]), directed, bidirected)
    return Piece(local, CI.from_bits(graph.ground, inside, earlier ^ parents, parents))
