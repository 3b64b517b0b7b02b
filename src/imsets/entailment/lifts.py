"""Counterexamples in which each vertex shows some of the few variables of a *template*, as a SAT solver chooses.

Write [A] for all that the vertices of A show. By the chain rule, A ⊥ B | C fails just when the template has
I(i;j|K) > 0 for some i in [A], some j in [B], and some K between [C] and [ABC].
"""

from collections.abc import Sequence
from functools import cache
from itertools import count, product

from imsets.algebra.codes import LinearCode
from imsets.algebra.distribution import ProbabilityTable
from imsets.algebra.logarithms import sign_of
from imsets.algebra.vectors import null_space
from imsets.bits.models import Triple
from imsets.bits.sets import members, subsets
from imsets.entailment.certificates import Example
from imsets.entailment.problem import Problem
from imsets.runtime.limits import check_time

_CONFLICTS = 5000


@cache
def all_sums(k: int) -> LinearCode:
    """Return the template whose variables are all the sums of k bits."""
    return LinearCode(range((1 << k) - 1), ([[x >> i & 1 for i in range(k)]] for x in range(1, 1 << k)))


@cache
def _dependences(template: Example) -> list[tuple[int, int, list[int], list[int]]]:
    """Return each i, j and K with I(i;j|K) > 0. K comes as what it determines and as a least set that does so."""
    size = len(template.vertices)

    def is_positive(*terms: tuple[int, int]) -> bool:
        return sign_of(template.entropy_sum((frozenset(members(mask)), c) for mask, c in terms)) > 0

    found = []
    for given in subsets((1 << size) - 1):
        if all(is_positive((given, 1), (given ^ 1 << i, -1)) for i in members(given)):
            free = [i for i in range(size) if is_positive((given | 1 << i, 1), (given, -1))]
            for i, j in product(free, repeat=2):
                if is_positive((given | 1 << i, 1), (given | 1 << j, 1), (given | 1 << i | 1 << j, -1), (given, -1)):
                    found.append((i, j, members(given), free))
    return found


def lift(problem: Problem, template: Example) -> Example | None:
    """Return a counterexample in which no vertex can show less. None proves nothing."""
    import pysolvers  # type: ignore[import-not-found, unused-ignore]
    from pysat.solvers import Minisat22

    size, fresh = len(template.vertices), count(1)
    with Minisat22() as solver:

        @cache
        def shown(mask: int) -> list[int]:
            """Return, for each variable of the template, a literal that says that the set shows it."""
            literals = [next(fresh) for _ in range(size)]
            if mask.bit_count() != 1:
                for literal, *parts in zip(literals, *(shown(1 << v) for v in members(mask)), strict=True):
                    solver.append_formula([[-literal, *parts], *([literal, -part] for part in parts)])
            return literals

        def ways_to_fail(statement: Triple) -> list[list[int]]:
            check_time()
            a, b, c, whole = *map(shown, statement), shown(sum(statement))
            return [
                [a[i], b[j], *[whole[k] for k in given], *[-c[k] for k in free]]
                for i, j, given, free in _dependences(template)
            ]

        def solution(assumed: Sequence[int]) -> set[int] | None:
            check_time()
            solver.conf_budget(_CONFLICTS)
            try:
                return set(solver.get_model()) if solver.solve_limited(assumed) else None
            except pysolvers.error:  # how it reports Ctrl-C
                raise KeyboardInterrupt from None

        choices = [literal for v in range(problem.n) for literal in shown(1 << v)]
        for premise in problem.premises:
            solver.append_formula([[-literal for literal in way] for way in ways_to_fail(premise)])
        failures = ways_to_fail(problem.conclusion)
        if template == all_sums(size.bit_length()):  # a change of basis turns any way into any other of its shape
            shapes = ((len(given), i == j) for i, j, given, _ in _dependences(template))
            failures = list(dict(zip(shapes, failures, strict=True)).values())
        ways = {next(fresh): way for way in failures}
        solver.append_formula([list(ways), *([-taken, literal] for taken, way in ways.items() for literal in way)])
        if (true := solution([])) is None:
            return None
        for choice in reversed(choices):
            if choice in true:
                true = solution([-choice, *(-other for other in choices if other not in true)]) or true
        return grouped(template, [[i for i in range(size) if shown(1 << v)[i] in true] for v in range(problem.n)])


def grouped(template: Example, groups: list[list[int]]) -> Example:
    """Return the distribution in which vertex i shows the template's variables `groups[i]`."""
    vertices = range(len(groups))
    if isinstance(template, LinearCode):
        return LinearCode(
            vertices, ([f for i in group for f in template.forms[i]] for group in groups), template.modulus
        )
    rows = [[tuple(x[i] for i in group) for group in groups] for x, _ in template.rows]
    levels = [sorted(set(column)) for column in zip(*rows, strict=True)]
    numbered = (map(list.index, levels, row) for row in rows)
    return ProbabilityTable(vertices, zip(numbered, (p for _, p in template.rows), strict=True))


def dual_lift(problem: Problem, template: LinearCode) -> LinearCode | None:
    """Look for a code with a few checks, where `lift` looks for one with a few symbols."""
    if not isinstance(code := lift(problem.dual(), template), LinearCode):
        return None
    checks = list(zip(*(form for own in code.forms for form in own), strict=True))
    forms = zip(*null_space(checks, code.modulus), strict=True)
    return LinearCode(code.vertices, ([next(forms) for _ in own] for own in code.forms), code.modulus)
