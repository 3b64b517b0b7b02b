"""Why a structural imset is not combinatorial: branch and bound, with an exact witness at each leaf.

For a statement a ⊥ b | K, let N be the number of a sum's terms a ⊥ b | C with C ⊇ K. A sum with fractional weights has
a fractional N, by Möbius inversion, and a whole sum has N below that or above it. Those are the two cases.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from imsets.bits.models import Elementary
from imsets.bits.sets import subsets
from imsets.cone import linear
from imsets.cone.multiples import Multiple
from imsets.cone.program import Program, Refutation
from imsets.errors import LimitError

MAX_DEPTH = 100


class Bound(NamedTuple):
    """sign · N ≤ most."""

    counted: Elementary
    sign: int
    most: int


class Leaf(NamedTuple):
    refutation: Refutation
    weights: list[int]


class Branch(NamedTuple):
    counted: Elementary
    most: int
    at_most: "Branch | Leaf"
    more: "Branch | Leaf"


def whole_sum_or_cases(program: Program, bounds: Sequence[Bound] = ()) -> Multiple | Branch | Leaf:
    """Return a sum with the multiplier 1 that meets the bounds, or the cases that show that there is none."""
    if len(bounds) > MAX_DEPTH:
        raise LimitError(f"the cases are nested more than {MAX_DEPTH} deep, which is the limit; try a smaller multiple")
    answer = _solve(program, bounds)
    if isinstance(answer, Leaf) or answer.multiplier == 1:
        return answer
    counted, most = _most_fractional(answer)
    at_most = whole_sum_or_cases(program, [*bounds, Bound(counted, 1, most)])
    if isinstance(at_most, Multiple):
        return at_most
    more = whole_sum_or_cases(program, [*bounds, Bound(counted, -1, -most - 1)])
    return more if isinstance(more, Multiple) else Branch(counted, most, at_most, more)


def _solve(program: Program, bounds: Sequence[Bound]) -> Multiple | Leaf:
    """Solve with one more equation for each bound, and a column that takes up its slack."""
    candidates, (columns, target) = program.candidates, program.equations()
    keys = [linear.TOTAL - 1 - place for place in range(len(bounds))]
    for key, (counted, sign, most) in zip(keys, bounds, strict=True):
        for column, statement in zip(columns, candidates, strict=False):
            if statement.pair == counted.pair and not counted.top & ~statement.top:
                column[key] = sign
        columns.append({key: 1})
        target[key] = most
    answer = linear.solve(columns, target)
    if isinstance(answer, linear.Combination):
        return Multiple(answer.multiplier, {candidates[j]: w for j, w in answer.weights.items() if j < len(candidates)})
    weights = [answer.function.get(key, 0) for key in keys]
    return Leaf(program.witness(answer.function, margin=sum(weights)), weights)


def _most_fractional(found: Multiple) -> tuple[Elementary, int]:
    """Return a smallest statement whose N is not whole, and N rounded down."""
    k, numbers = found.multiplier, Counter[Elementary]()
    for statement, weight in found.weights.items():
        for given in subsets(statement.top ^ statement.pair):
            numbers[statement._replace(top=statement.pair | given)] += weight
    fractional = [statement for statement, number in numbers.items() if number % k]
    counted = min(fractional, key=lambda t: (t.top.bit_count(), abs(2 * (numbers[t] % k) - k)))
    return counted, numbers[counted] // k
