"""What a certificate claims, as a sentence with formulas in it."""

from collections.abc import Callable, Sequence

from imsets.algebra.certificate import Certificate
from imsets.algebra.derivation import Derivation
from imsets.algebra.labels import latex_set
from imsets.algebra.statement import CI
from imsets.cone.certificates import Implication, NotRepresented, Represents, Sum
from imsets.entailment.certificates import Entailment, Inequality, IngletonRule
from imsets.export.latex.typeset import display, formulas, statements
from imsets.markov.certificates import Comparison, Failure
from imsets.markov.obstructions import Obstruction


def claim(certificate: Certificate, set_apart: Callable[[str], str] = display) -> str:
    """Return the claim. It speaks of an imset u and a graph G, which a page goes on to name."""
    match certificate:
        case Sum(multiplier=1):
            return "The imset $u$ is combinatorial."
        case Represents(statement=statement):
            return f"The imset $u$ represents ${statement.to_latex()}$."
        case NotRepresented(statement=statement):
            return f"The imset $u$ is structural, and does not represent ${statement.to_latex()}$."
        case Implication(premises=premises, conclusion=conclusion, holds=holds):
            return _follows(premises, conclusion, holds, "By imsets")
        case Derivation(premises, conclusion):
            return _follows(premises, conclusion, True, "By the semi-graphoid rules")
        case Entailment() | IngletonRule():
            return _follows(certificate.premises, certificate.conclusion, certificate.holds, "For discrete variables")
        case Inequality():
            return _inequality(certificate, set_apart)
        case Failure(lost=lost):
            return f"The standard imset $u$ {_fault(lost)}."
        case Obstruction(_, vertices, lost):
            return f"The standard imset $u$ {_fault(lost)}. This shows on ${latex_set(vertices)}$."
        case Comparison(holds=False):
            return "The imset $u$ does not define the model of the graph $G$."
    return (words := certificate.claim.replace("the imset", "the imset $u$", 1))[0].upper() + words[1:] + "."


def _fault(lost: CI | None) -> str:
    return f"does not represent the m-separation ${lost.to_latex()}$" if lost else "is not structural"


def _follows(premises: Sequence[CI], conclusion: CI, holds: bool, manner: str) -> str:
    goal = statements([conclusion])
    if not premises:
        return f"{manner}, {goal} {'always holds' if holds else 'does not always hold'}."
    return f"{manner}, {goal} {'follows' if holds else 'does not follow'} from\n{statements(premises)}."


def _inequality(answer: Inequality, set_apart: Callable[[str], str]) -> str:
    parts = [statements(answer.independences), formulas(each.to_latex() for each in answer.constraints)]
    conditions = (" and\n" if len(answer.given) == 2 else "; and\n").join(filter(None, parts))
    suppose = f"Suppose that {conditions}.\n" * bool(conditions)
    noun = "identity" if answer.relation.sign == "=" else "inequality"
    opening = {
        True: f"{'Then, for' if conditions else 'For all'} discrete variables,",
        False: f"For discrete variables, this {noun} {'can still' if conditions else 'can'} fail:",
        None: f"This {noun} {'still ' * bool(conditions)}does not follow from the basic inequalities of Shannon:",
    }[answer.holds]
    return f"{suppose}{opening}\n{set_apart(answer.relation.to_latex())}"
