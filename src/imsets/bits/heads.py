"""The heads of a graph, one step at a time, so that numba can compile the same code."""

from typing import Any, Protocol

Growing = tuple[int, int, int, int, int, int]
"""A district, its proper ancestors, its parents, its siblings, the vertices to add, and those still allowed."""


class Relations(Protocol):
    """A set of vertices for each vertex: lists in Python, and arrays in compiled code."""

    @property
    def parents(self) -> Any: ...
    @property
    def siblings(self) -> Any: ...
    @property
    def above(self) -> Any: ...
    @property
    def below(self) -> Any: ...


def first_head(last: int, within: int) -> list[Growing]:
    """Return the stack from which `next_head` takes the heads that hold `last`, a barren vertex of an ancestral set."""
    return [(0, 0, 0, 0, 1 << last, within)]


def next_head(graph: Relations, stack: list[Growing]) -> tuple[int, int, int]:
    """Return a head, its tail and its district. The stack is empty after the last.

    A district grows by one neighbour and whatever that neighbour's ancestors join to it. A neighbour that was
    passed over stays out, so each head appears once, and the time follows their number.
    """
    district, above, parents, siblings, joining, allowed = stack.pop()
    while joining:
        v = joining.bit_length() - 1
        district |= 1 << v
        above |= graph.above[v]
        parents |= graph.parents[v]
        siblings |= graph.siblings[v]
        joining = siblings & above & ~district
    while siblings & allowed & ~district:
        v = (siblings & allowed & ~district).bit_length() - 1
        stack.append((district, above, parents, siblings, 1 << v, allowed))
        allowed &= ~(1 << v | graph.below[v])
    return district & ~above, district & above | parents, district
