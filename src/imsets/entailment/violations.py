"""Searches for a distribution whose entropies meet some linear requirements, of which the first is the aim.

Each yields proposals on the vertices 0..n−1, for its caller to confirm. NumPy and numba load when they are needed.
"""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence

from imsets.algebra.codes import LinearCode
from imsets.entailment import catalogue
from imsets.entailment.certificates import Example
from imsets.entailment.problem import Requirement
from imsets.runtime.limits import check_time

Search = Callable[[int, Sequence[Requirement]], Iterator[Example]]

# Runs of `breakout`, as bits, slots and sweeps. With few requirements a run is soon stuck, so many short ones do best.
_BRIEF = [(2, 1, 4), (3, 1, 6), (4, 2, 6), (6, 2, 6)]
_SHAPES = [(2, 1), (3, 1), (4, 1), (3, 2), (4, 2), (5, 2), (6, 2), (7, 2), (8, 2), (6, 3), (8, 3), (10, 3)]
_SHAPES += [(8, 4), (10, 4), (10, 4), (10, 4), (12, 4)]
_LOADING_SECONDS = 1.5


def simplest(n: int, requirements: Sequence[Requirement]) -> Iterator[Example]:
    """Try constants, a bit that some vertices share, and a parity check on some."""
    from imsets.entailment import scans

    if all(requirement.least <= 0 for requirement in requirements):
        yield LinearCode([], [])
    yield from filter(None, [scans.maximum_distance(n, requirements, binary=True)])


def briefly(n: int, requirements: Sequence[Requirement]) -> Iterator[Example]:
    """Spend a few milliseconds on other binary codes."""
    return by_breakout(n, requirements, _BRIEF)


def by_breakout(
    n: int, requirements: Sequence[Requirement], efforts: Iterable[tuple[int, int, int]]
) -> Iterator[Example]:
    """Run the local search, unless loading its compiled code would overrun the time limit."""
    if "imsets.entailment.breakout" in sys.modules or check_time() > _LOADING_SECONDS:
        from imsets.entailment.breakout import break_out

        yield from filter(None, [break_out(n, requirements, efforts)])


def thoroughly(n: int, requirements: Sequence[Requirement]) -> Iterator[Example]:
    """Try all else, from the simplest kinds on."""
    from imsets.entailment import scans

    yield from filter(None, [scans.one_bit_each(n, requirements)])
    yield from filter(None, [scans.maximum_distance(n, requirements, binary=False)])
    if n <= 4:  # these give every linear code's entropies, as sums
        for template in (*catalogue.binary_codes()[-2:], *catalogue.others()):
            yield from scans.lifted(n, requirements, template)
        if all(requirement.one_sided for requirement in requirements[1:]):
            return
    many = len(requirements) > 1
    efforts = [(bits, slots, 60 if many else 6) for bits, slots in _SHAPES for _ in range(4 if many else 25)]
    yield from by_breakout(n, requirements, efforts)
    for template in catalogue.others() if n > 4 else ():
        yield from scans.lifted(n, requirements, template)
