"""The theorem that the semi-graphoid rules give a statement."""

from imsets.algebra.derivation import Derivation, Rule
from imsets.export.lean import limits
from imsets.export.lean.file import LeanFile, raw
from imsets.export.lean.source import Theorem


def derived(file: LeanFile, derivation: Derivation) -> Theorem:
    """Write the steps. Each names two places in the list of the premises and then the steps."""
    limits.require(len(derivation.steps), limits.MAX_STEPS, "steps in a derivation")
    file.premises(derivation.premises)
    place = {premise: index for index, premise in enumerate(derivation.premises)}
    steps = []
    for step in derivation:
        earlier = [len(derivation.premises) + number - 1 for number in step.uses]
        used = [place[step.statement]] if step.rule is Rule.PREMISE else earlier
        steps.append(f".mk {raw(step.statement.to_bits(file.ground))} {used[0]} {used[-1]}")
    file.source.define_list("steps", "Step", steps)
    n, t = file.n, file.statement(derivation.conclusion)
    file.source.check("Derivations", "checked", f"checkDerivation {n} premises steps {t}")
    return Theorem(
        "The semi-graphoid rules give the statement from the premises. So the sum of their imsets represents it.",
        f"Closure {n} premises {t} ∧\n    Implies {n} premises {t}",
        "checkDerivation_sound checked",
    )
