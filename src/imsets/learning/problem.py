"""What a search is asked to do."""

import math
from collections.abc import Callable

import attrs

from imsets.learning.data import Data
from imsets.learning.knowledge import Constraints
from imsets.learning.scoring import rows_of

WORTH_TRYING = 0.3
"""A new edge is tried if the dependence of its ends, given their parents, is worth this share of a parameter."""

Report = Callable[[float], object]
"""Is told the share of a search that is done, from 0 to 1."""


@attrs.frozen(eq=False)
class Problem:
    data: Data
    constraints: Constraints
    penalty: float
    max_head_size: int
    guard: bool

    @property
    def n(self) -> int:
        return len(self.data.vertices)

    @property
    def price(self) -> float:
        """What one parameter costs."""
        return self.penalty * math.log(rows_of(self.data))

    @property
    def tolerance(self) -> float:
        """Scores that are closer than this differ only by rounding."""
        return 1e-6 + min(rows_of(self.data) * 1e-12, self.price / 10)
