"""A semi-graphoid derivation as an identity between imsets, which needs no search in the cone."""

from collections import Counter

from imsets.algebra.derivation import Derivation, Rule
from imsets.algebra.imset import Imset
from imsets.algebra.statement import CI, Term
from imsets.cone.certificates import Represents


def as_identity(derivation: Derivation, imset: Imset) -> Represents:
    """Show that `imset`, the sum of the premises, represents the conclusion.

    Work back from the conclusion, counting the copies of each step that are used. A contraction is the sum of its
    two statements. A weaker statement is the stronger one less some others, which become the terms.
    """
    steps = derivation.steps
    used = Counter({len(steps): 1})
    terms: Counter[CI] = Counter()
    for number, step in reversed(list(enumerate(steps, 1))):
        used.update(dict.fromkeys(step.uses, used[number]))
        if step.rule is Rule.PREMISE:
            terms[step.statement] -= used[number]
        elif step.rule is not Rule.CONTRACTION:
            terms[_remainder(steps[step.uses[0] - 1].statement, step.statement)] += used[number]
    multiplier = max([1, *(-count for count in terms.values())])
    for premise in derivation.premises:
        terms[premise] += multiplier
    kept = [Term(count, t) for t, count in terms.items() if count and t.left and t.right]
    return Represents(imset, derivation.conclusion, multiplier, kept)


def _remainder(stronger: CI, weaker: CI) -> CI:
    """Return u⟨A,BD|C⟩ − u⟨A,B|C⟩ = u⟨A,D|BC⟩, or u⟨A,BD|C⟩ − u⟨A,B|CD⟩ = u⟨A,D|C⟩."""
    a, bd = stronger.left, stronger.right
    if a not in (weaker.left, weaker.right):
        a, bd = bd, a
    b = (weaker.left | weaker.right) - a
    return CI(a, bd - b, stronger.given | b if weaker.given == stronger.given else stronger.given)
