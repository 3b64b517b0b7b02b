"""Does a statement follow from others in every discrete distribution?

The question is undecidable in general, so proofs and counterexamples are sought by turns, the cheapest first.
"""

from collections.abc import Iterable, Iterator, Sequence

from imsets.algebra.statement import CI, read_statement, read_statements
from imsets.cone.certificates import Implication
from imsets.entailment import counterexamples
from imsets.entailment.certificates import Entailment, Example, IngletonRule
from imsets.entailment.implications import by_imsets, by_semigraphoid
from imsets.entailment.problem import Problem, named
from imsets.entailment.rules import by_rules
from imsets.errors import LimitError, UndecidedError
from imsets.runtime.limits import MAX_CONE_VERTICES, Deadline, check_time

_GLANCE = 0.5
"""Seconds for a first look in the cone, which can take long to say no."""

Steps = list[Implication | IngletonRule]


def certify_entails(
    premises: Iterable[CI | str] | str, conclusion: CI | str, *, time_limit: float | None = None
) -> Entailment:
    """Return a proof that the premises imply the conclusion for discrete variables, or a counterexample.

    Raises `UndecidedError` if the question stays open, which on four variables it never does.

    >>> print(certify_entails("a:b|c; a:c|b", "a:b").distribution)
    a, b and c are a fair bit x
    """
    with Deadline(time_limit):
        statements, goal = read_statements(premises), read_statement(conclusion)
        problem = Problem.of(statements, goal)
        found = next(each for each in _attempts(statements, goal, problem) if each is not None)
        if isinstance(found, list):
            answer = Entailment(statements, goal, found)
        else:
            answer = Entailment(statements, goal, distribution=named(found, problem.names))
        answer.verify()
        return answer


def _attempts(premises: Sequence[CI], conclusion: CI, problem: Problem) -> Iterator[Steps | Example | None]:
    yield counterexamples.simplest(problem)
    if problem.n > MAX_CONE_VERTICES:  # where the semi-graphoid closure is slow
        yield counterexamples.binary(problem, 2)
    if proof := by_semigraphoid(premises, conclusion):
        yield [proof]
    if problem.n > 4:
        yield counterexamples.small(problem)
    obstacle: Exception | None = None
    try:
        with Deadline(_GLANCE if problem.n > 4 else None):
            steps = _proof(premises, conclusion)
    except (UndecidedError, LimitError) as error:
        obstacle, steps = error, None
        check_time()
    yield steps
    yield counterexamples.binary(problem, 3)
    yield counterexamples.by_breakout(problem, counterexamples.EFFORTS)
    if isinstance(obstacle, LimitError):
        raise obstacle
    if obstacle:
        yield _proof(premises, conclusion)
    yield counterexamples.maximum_distance(problem)
    yield counterexamples.by_breakout(problem, counterexamples.LAST_EFFORTS)
    raise UndecidedError(
        f"open: {conclusion} does not follow by imsets, Studený's rules gave no proof, and no counterexample was found"
    )


def _proof(premises: Sequence[CI], conclusion: CI) -> Steps | None:
    return [proof] if (proof := by_imsets(premises, conclusion)) else by_rules(premises, conclusion)


def entails(premises: Iterable[CI | str] | str, conclusion: CI | str, *, time_limit: float | None = None) -> bool:
    """Say whether the conclusion holds in every discrete distribution that obeys the premises.

    Raises `UndecidedError` if the question stays open.

    >>> entails(["a:b", "a:b|c", "c:d|a", "c:d|b"], "c:d"), entails(["a:b|c", "a:c|b"], "a:b")
    (True, False)
    """
    return certify_entails(premises, conclusion, time_limit=time_limit).holds
