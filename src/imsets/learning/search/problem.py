"""What a search is asked to do."""

from collections.abc import Callable

import attrs

from imsets.learning.constraints import Constraints
from imsets.learning.margins import Margins

WORTH_TRYING = 0.3
"""A new edge is tried if the dependence of its ends, given their parents, is worth this share of its price."""

Progress = Callable[[float], object]
"""Is told the share of a search that is done, from 0 to 1."""


def part_of(progress: Progress, start: float, end: float) -> Progress:
    return lambda share: progress(start + (end - start) * share)


def unwatched(share: float) -> None:
    """Tell nobody."""


@attrs.frozen(eq=False)
class Problem:
    margins: Margins
    constraints: Constraints | None = None
    max_head_size: int | None = None
    guard: bool = True
    doubt: float = 0
    """From 0 to 1: how much the score is likely to miss, such as weak edges among many variables."""

    @property
    def n(self) -> int:
        return len(self.margins.ground)

    @property
    def price(self) -> float:
        """What the simplest edge costs."""
        return self.margins.prices.edge

    @property
    def tolerance(self) -> float:
        """Scores that are closer than this differ only by rounding."""
        return 1e-6 + min(self.margins.rows * 1e-11, self.price / 10)
