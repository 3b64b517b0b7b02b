"""What follows from some statements in every distribution of variables with finitely many values.

The multi-information m of a distribution has ⟨m, u⟨A,B|C⟩⟩ = I(A;B|C). By Jensen's inequality that is never negative,
and it is 0 just when A ⊥ B | C. So what follows by imsets follows in every distribution.
"""

from dataclasses import dataclass

from .algebra import Statement
from .basics import EMPTY, Claim, Malformed, Set, require
from .claims import Implication
from .distributions import Distribution, satisfies

STUDENY = (
    "the 19 rules that follow from the conditional Ingleton inequalities hold for discrete variables "
    "(Studený, IEEE Transactions on Information Theory 67, 2021)"
)

RULES = [
    rule.split()
    for rule in """
    12|  12|3 34|1 34|2    34|
    12|  13|4 34|1 34|2    13|
    12|  12|4 13|4 34|2    13|
    12|  13|4 14|3 34|2    13|
    12|  13|4 24|3 34|2    13|
    12|  13|4 23|4 34|2    13|
    12|  12|3 13|4 34|2    13|
    12|3 13|4 24|3 34|2    13|2
    12|3 12|4 13|4 34|2    13|2
    12|3 13|4 14|3 34|2    13|2
    12|3 13|4 34|1 34|2    13|2
    12|3 13|4 23|4 34|2    13|2
    12|  12|3 12|4 34|12   12|34
    12|3 12|4 13|4 34|12   13|24
    12|  12|3 13|4 34|12   13|24
    12|3 13|4 24|3 34|12   13|24
    12|3 13|4 14|3 34|12   13|24
    12|3 13|4 34|1 34|12   13|24
    12|3 13|4 23|4 34|12   13|24
    """.strip().splitlines()
]
"""Four premises and their conclusion, where 12|3 is 1 ⊥ 2 | 3."""


def listed(statements: tuple[Statement, ...]) -> str:
    return f"[{'; '.join(map(str, statements))}]"


@dataclass(frozen=True)
class IngletonRule(Claim):
    """One of the rules, with a set of `variables` for each of 1 to 4, and with `given` added to every condition."""

    premises: tuple[Statement, ...]
    conclusion: Statement
    variables: tuple[Set, Set, Set, Set]
    given: Set

    def __post_init__(self) -> None:
        sets = (*self.variables, self.given)
        require(len(EMPTY.union(*sets)) == sum(map(len, sets)), "the sets of a rule must be disjoint", Malformed)

    def __str__(self) -> str:
        return f"the premises {listed(self.premises)} imply {self.conclusion} in every discrete distribution"

    def rests_on(self) -> tuple[str, ...]:
        return (STUDENY,)

    def instance(self, text: str) -> Statement:
        a, b, *given = (self.variables[int(digit) - 1] for digit in text if digit != "|")
        return Statement(a, b, self.given.union(*given))

    def check(self) -> None:
        stated = [statement.readings() for statement in (*self.premises, self.conclusion)]
        require(any(stated == [self.instance(t).readings() for t in rule] for rule in RULES), "that is no rule")


@dataclass(frozen=True)
class Entailment(Claim):
    """Yes is a chain of steps from the premises. No is a distribution that obeys them, and breaks the conclusion."""

    premises: tuple[Statement, ...]
    conclusion: Statement
    steps: tuple[Implication | IngletonRule, ...] = ()
    distribution: Distribution | None = None

    def __str__(self) -> str:
        verb = "imply" if self.holds else "do not imply"
        return f"for discrete distributions, the premises {listed(self.premises)} {verb} {self.conclusion}"

    @property
    def holds(self) -> bool:
        return self.distribution is None

    def rests_on(self) -> tuple[str, ...]:
        return tuple({theorem for step in self.steps for theorem in step.rests_on()})

    def check(self) -> None:
        known = {premise.readings() for premise in self.premises}
        for number, step in enumerate(self.steps, 1):
            require(all(t.readings() in known for t in step.premises), f"step {number} uses what is not yet known")
            require(step.holds, f"step {number} proves nothing")
            step.check()
            known.add((step.conclusion if isinstance(step, IngletonRule) else step.certificate.statement).readings())
        if self.distribution is None:
            require(self.conclusion.readings() in known, "no step reaches the conclusion")
        else:
            for premise in self.premises:
                require(satisfies(self.distribution, premise), f"the distribution breaks the premise {premise}")
            require(not satisfies(self.distribution, self.conclusion), "the distribution obeys the conclusion")
