"""All that the score and the searches know of data: the entropy of each margin, and the price of its parameters.

A new kind of data is one subclass of `Margins`, and a line in `treatment` that chooses it.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, Self

import attrs
import numpy as np

from imsets.algebra.labels import Ground, natural_key
from imsets.bits.sets import members, subsets
from imsets.learning.arrays import FloatMatrix, Floats, Integers

if TYPE_CHECKING:
    from imsets.learning.structs import Struct

Measure = Callable[[Any, Integers], tuple[float, float]]


def interaction(function: Callable[[int], float], head: int, tail: int = 0) -> float:
    """Return Σ_{W⊆H} (−1)^|H∖W| f(W ∪ T)."""
    return math.fsum((-1) ** (head ^ part).bit_count() * function(part | tail) for part in subsets(head))


def crowding_price(n: int) -> float:
    """More variables offer more false edges. By default an edge costs log N and this."""
    return 2.2 * math.log(max(n / 5, 1))


@attrs.frozen
class Prices:
    """What a search pays for a parameter, in units of the score. In the BIC each is log N."""

    edge: float = 0
    """The first parameter of a pair of variables."""
    level: float = 0
    """Each further one of the pair, for categories of more than two levels."""
    interaction: float = 0
    """Each parameter of three or more variables."""

    @classmethod
    def flat(cls, price: float) -> Self:
        return cls(price, price, price)

    @classmethod
    def graded(cls, price: float) -> Self:
        """The many parameters of a pair stand or fall together, so a false pair is rare well below the BIC's price.

        By chance each gains 1. All three prices grow with log N, so a search stays consistent.
        """
        return cls(price, min(price, 1 + 0.15 * price), min(price, 1 + 0.09 * price))

    def in_resample(self) -> Self:
        """A resample has its own noise on top of the data's, so by chance each parameter gains 2 there."""
        return type(self)(self.edge + 1, self.level + 1, self.interaction + 1)

    def of_pairs(self, dimensions: Integers) -> FloatMatrix:
        return self.edge + self.level * (np.outer(dimensions, dimensions) - 1.0)


@attrs.frozen(eq=False, slots=False)
class Margins(ABC):
    ground: Ground
    rows: float
    """The number of rows, or of the complete and exact rows that would tell as much."""
    prices: Prices = attrs.field(default=Prices(), kw_only=True)

    pairs_suffice: ClassVar[bool]
    """Whether a variable that is independent of each of some others is independent of them all together."""
    dearness: ClassVar[int]
    """How many times as many of these entropies are worth remembering as of the cheapest kind."""

    @property
    @abstractmethod
    def native(self) -> tuple[Measure, "Struct"]:
        """A compiled function from a list of variables to their entropy and their price, and its first argument."""

    @property
    @abstractmethod
    def pair_prices(self) -> FloatMatrix:
        """The price of each margin of two variables."""

    @abstractmethod
    def parameters(self, head: int, tail: int) -> int:
        """Return the number of parameters of a head, given its tail."""

    @abstractmethod
    def fingerprints(self) -> Floats:
        """Return a number for each variable that depends on neither its name, its place, its units nor its codes."""

    @abstractmethod
    def reordered(self, order: list[int]) -> Self:
        """Return the variables in a new order."""

    @abstractmethod
    def resample(self, random: np.random.Generator) -> Self:
        """Return what as many new rows might give, if these margins were the truth."""

    def rounded(self) -> Self:
        """Drop the last digits, if they depend on the units or on the order of the columns."""
        return self

    def measure(self, mask: int) -> tuple[float, float]:
        """Return the entropy of a margin, in nats, and its price."""
        function, data = self.native
        return function(data, np.array(members(mask), np.int64))

    def entropy(self, mask: int) -> float:
        return self.measure(mask)[0]

    def cost(self, mask: int) -> float:
        entropy, price = self.measure(mask)
        return 2 * self.rows * entropy + price

    def canonical_order(self) -> list[int]:
        """Return an order that the data fixes, so that a search in it can't depend on the order of the columns."""
        keys = list(zip(self.fingerprints().round(8).tolist(), map(natural_key, self.ground.vertices), strict=True))
        return sorted(range(len(keys)), key=keys.__getitem__)

    def __getstate__(self) -> dict[str, Any]:
        """Addresses mean nothing to another process."""
        return {name: value for name, value in vars(self).items() if name != "native"}
