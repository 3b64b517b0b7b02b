"""The cases, on where the concrete vertices lie, in each of which the terms of an identity cancel."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import count

from imsets.errors import InputError
from imsets.export.lean import limits
from imsets.symbolic.lean.variables import Variables
from imsets.symbolic.sets import SetExpr

_BEYOND_ARITHMETIC = (
    "the identity holds only by a property of a coefficient such as sin(x) or 2**n, which Lean's library lacks; "
    "simplify the coefficients first"
)


def splits(variables: Variables, terms: Sequence[tuple[SetExpr, Mapping[int, int]]], grounded: bool) -> str:
    """Return the cases in Lean. A term is a set with the multiple of each weight. If `grounded`, ∅ does not count."""
    venn, sets = variables.venn, [subset for subset, _ in terms]
    generic = venn.holding(sets, None)
    holding = [venn.holding(sets, vertex) for vertex in variables.vertices]
    size, cases = sum(len(multiples) for _, multiples in terms), count(1)

    def left_over(alive: Sequence[int]) -> list[int]:
        """Return a term for each set whose multiples don't cancel, when each vertex lies in a region that is alive."""
        totals: dict[tuple[int, ...], tuple[int, Counter[int]]] = {}
        for term, (_, multiples) in enumerate(terms):
            regions = generic[term], *(held[term] & where for held, where in zip(holding, alive, strict=True))
            if any(regions) or not grounded:
                totals.setdefault(regions, (term, Counter()))[1].update(multiples)
        return [term for term, total in totals.values() if any(total.values())]

    def tree(alive: list[int]) -> str:
        if not (rest := left_over(alive)):
            limits.require(size * next(cases), limits.MAX_CASE_TERMS, "terms in all the cases of an identity")
            return ".none"
        # Only sets that agree on all other vertices can come to cancel, or with entropies to be empty.
        alike = [term for term in rest if generic[term] == generic[rest[0]]]
        for vertex, (held, where) in enumerate(zip(holding, alive, strict=True)):
            ways = {held[term] & where: term for term in alike}
            if len(ways) > 1 or (grounded and not generic[rest[0]]):
                for inside in ways.keys() - {0, where}:
                    halves = (tree([*alive[:vertex], half, *alive[vertex + 1 :]]) for half in (inside, where ^ inside))
                    return f"(.on {vertex} {variables.computed(sets[ways[inside]])} {' '.join(halves)})"
        raise InputError(_BEYOND_ARITHMETIC)

    return tree([venn.regions(vertex) for vertex in variables.vertices])
