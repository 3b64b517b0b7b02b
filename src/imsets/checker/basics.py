"""Sets of vertices, and the ways in which a check can end."""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain, combinations
from typing import TypeVar

Vertex = int | str
Set = frozenset[Vertex]
Item = TypeVar("Item")

EMPTY: Set = frozenset()


class Malformed(Exception):
    """The text is not a certificate."""


class Rejected(Exception):
    """The certificate does not prove its claim."""


class TooLarge(Exception):
    """The check would list more than it can."""


class Claim:
    """A claim with its proof. `str` gives it in ASCII, which every terminal prints."""

    @property
    def holds(self) -> bool:
        """Whether it answers its question with yes."""
        return True

    def check(self) -> None:
        """Raise `Rejected` unless the proof is right."""
        raise NotImplementedError

    def rests_on(self) -> tuple[str, ...]:
        """Return all that `check` takes on trust."""
        return ()


def require(condition: object, fault: str, error: type[Exception] = Rejected) -> None:
    if not condition:
        raise error(fault)


def subsets(vertices: Iterable[Vertex]) -> Iterator[Set]:
    tick()
    listed = list(vertices)
    require(len(listed) <= 20, f"the check would list the subsets of {len(listed)} vertices; 20 is the limit", TooLarge)
    return map(frozenset, chain.from_iterable(combinations(listed, size) for size in range(len(listed) + 1)))


def reachable(start: Iterable[Item], step: Callable[[Item], Iterable[Item]]) -> frozenset[Item]:
    """Return the least set that holds `start` and is closed under `step`."""
    tick()
    found = set(start)
    waiting = list(found)
    while waiting:
        for item in step(waiting.pop()):
            if item not in found:
                found.add(item)
                waiting.append(item)
    return frozenset(found)


def spell(vertices: Iterable[Vertex]) -> str:
    return "{" + ", ".join(sorted(map(ascii, vertices))) + "}"


_end = ContextVar("end", default=math.inf)


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Make a check raise `TimeoutError` after so long."""
    token = _end.set(time.monotonic() + seconds)
    try:
        yield
    finally:
        _end.reset(token)


def tick() -> None:
    if time.monotonic() >= _end.get():
        raise TimeoutError
