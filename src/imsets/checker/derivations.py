"""Proofs by the semi-graphoid rules. Symmetry needs no step, and a statement with an empty side always holds."""

from dataclasses import dataclass
from typing import Literal

from .algebra import Statement
from .basics import Claim, Set, require, tick

Rule = Literal["premise", "decomposition", "weak union", "contraction"]


def follows(a: Set, b: Set, c: Set, rule: Rule, used: list[Statement]) -> bool:
    """Say whether the rule gives A ⊥ B | C from the statements used, with A as the side that stays."""
    match rule, used:
        case "decomposition", [old]:  # from A ⊥ BD | C
            return any((x, z) == (a, c) and b <= y for x, y, z in old.readings())
        case "weak union", [old]:  # from A ⊥ BD | C ∖ D
            return any(x == a and b <= y and y | z == b | c for x, y, z in old.readings())
        case "contraction", [first, second]:  # from A ⊥ D | C and A ⊥ B ∖ D | CD
            rest = second.readings()
            return any((x, z) == (a, c) and d <= b and (a, b - d, c | d) in rest for x, d, z in first.readings())
    return False


@dataclass(frozen=True)
class Step:
    statement: Statement
    rule: Rule
    uses: tuple[int, ...]
    """Earlier steps, numbered from 1."""


@dataclass(frozen=True)
class Derivation(Claim):
    premises: tuple[Statement, ...]
    conclusion: Statement
    steps: tuple[Step, ...]

    def __str__(self) -> str:
        return f"the premises [{'; '.join(map(str, self.premises))}] give {self.conclusion}"

    def check(self) -> None:
        premises = {premise.readings() for premise in self.premises}
        for number, step in enumerate(self.steps, 1):
            tick()
            require(all(1 <= use < number for use in step.uses), f"step {number} uses one that does not come before it")
            used, readings = [self.steps[use - 1].statement for use in step.uses], step.statement.readings()
            if step.rule == "premise":
                require(not used and readings in premises, f"step {number} is not a premise")
            else:
                valid = any(follows(*reading, step.rule, used) for reading in readings)
                require(valid, f"step {number} does not follow by {step.rule}")
        if self.conclusion.left and self.conclusion.right:
            reached = self.steps and self.steps[-1].statement.readings() == self.conclusion.readings()
            require(reached, "the last step is not the conclusion")
