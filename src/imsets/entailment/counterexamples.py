"""The search for a distribution that obeys some premises and breaks a conclusion, from the simplest kinds on."""

from collections.abc import Iterable

from imsets.algebra.codes import LinearCode
from imsets.entailment import catalogue, violations
from imsets.entailment.certificates import Example
from imsets.entailment.lifts import all_sums, dual_lift, lift
from imsets.entailment.problem import Problem

# Runs of `breakout`, as bits, slots and sweeps. With many premises one long run does better than several short ones.
# On twelve vertices the first list takes about six seconds, and the second about twenty.
EFFORTS = [(4, 2, 60), (5, 3, 100), (6, 2, 200), (8, 2, 600), (10, 3, 400), (12, 3, 2600), (14, 3, 600)]
LAST_EFFORTS = [(9, 2, 3000), (13, 3, 3000), (14, 3, 2500), (16, 4, 200)]

_FEW_OUTCOMES = 2**12


def simplest(problem: Problem) -> Example | None:
    """On four vertices, try all that there is. On more, try a bit that some share, and a parity check on some."""
    return catalogue.look_up(problem) if problem.n <= 4 else binary(problem, 1)


def binary(problem: Problem, k: int) -> Example | None:
    """Try the codes with k bits, and those with k checks."""
    return lift(problem, all_sums(k)) or dual_lift(problem, all_sums(k))


def small(problem: Problem) -> Example | None:
    """Try two bits, the other distributions that serve on four variables, and Reed–Solomon codes."""
    if found := binary(problem, 2) or next(filter(None, (lift(problem, each) for each in catalogue.others())), None):
        return found
    code = maximum_distance(problem)
    return code if code and code.modulus**code.dimension <= _FEW_OUTCOMES else None


def by_breakout(problem: Problem, efforts: Iterable[tuple[int, int, int]]) -> Example | None:
    """Try binary codes in which a vertex may show several bits. Few vertices have no use for many."""
    fitting = (effort for effort in efforts if effort[0] <= problem.n + 4)
    return next(violations.by_breakout(problem.n, problem.requirements(), fitting), None)


def maximum_distance(problem: Problem) -> LinearCode | None:
    """Try the Reed–Solomon codes."""
    from imsets.entailment import scans

    return scans.maximum_distance(problem.n, problem.requirements(), binary=False)
