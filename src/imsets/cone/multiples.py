"""A multiple of an imset as a sum of elementary imsets, and the ways to get one such sum from another."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from imsets.algebra.labels import Ground
from imsets.algebra.statement import Term
from imsets.bits.exchanges import Origins, derivations, repay
from imsets.bits.models import Elementary, chain


class Multiple(NamedTuple):
    """multiplier · u = Σ weights[t] · u_t."""

    multiplier: int
    weights: dict[Elementary, int]

    @classmethod
    def of(cls, multiplier: int, terms: Iterable[Term], ground: Ground) -> "Multiple":
        """Split the terms by the chain rule, on the margin that the ground set has."""
        weights: Counter[Elementary] = Counter()
        for term in terms:
            sides = (term.statement.left, term.statement.right, term.statement.given)
            links = chain(*(ground.mask(ground.position.keys() & side) for side in sides))
            weights.update(dict.fromkeys(links, term.coefficient))
        return cls(multiplier, weights)

    def plus(self, other: "Multiple") -> "Multiple":
        return Multiple(self.multiplier + other.multiplier, Counter(self.weights) + Counter(other.weights))

    def without(self, weights: Mapping[Elementary, int]) -> "Multiple":
        """Return a sum for k·u less some statements that are in this one's closure."""
        return self.absorb({t: -weight for t, weight in weights.items()}, derivations(self.weights, weights), spare=0)

    def absorb(self, change: Mapping[Elementary, int], origins: Origins, spare: int) -> "Multiple":
        """Add a signed sum, negative only on this one's closure, to copies of this one that leave `spare` of each."""
        weights = repay(dict(change), origins)
        copies = max([1, *(-((weights.get(t, 0) - spare) // weight) for t, weight in self.weights.items())])
        for t, weight in self.weights.items():
            weights[t] = weights.get(t, 0) + copies * weight
        return Multiple(copies * self.multiplier, {t: weight for t, weight in weights.items() if weight})

    def including(self, statements: Iterable[Elementary], origins: Origins) -> "Multiple":
        """Return a sum that also has some statements of the closure as terms: take each away, and put it back."""
        new = [statement for statement in statements if statement not in self.weights]
        multiplier, weights = self.absorb(dict.fromkeys(new, -1), origins, spare=1)
        return Multiple(multiplier, Counter(weights) + Counter(new))
