"""The page for each kind of certificate."""

from collections.abc import Iterator

from imsets.algebra.certificate import Certificate
from imsets.algebra.derivation import Derivation
from imsets.cone.certificates import (
    Implication,
    Model,
    NotCombinatorial,
    NotRepresented,
    NotStructural,
    Refinement,
    Represents,
    Sum,
)
from imsets.entailment.certificates import Entailment, Inequality, IngletonRule
from imsets.errors import InputError
from imsets.export.latex import distributions, sums
from imsets.export.latex.claims import claim
from imsets.export.latex.typeset import deltas, display, graph_in_words, page, statements
from imsets.markov.certificates import AbridgedSum, Comparison, Failure, RefinedSum, Verdict
from imsets.markov.obstructions import Obstruction

_SHORT_IMSET = 60


def to_page(certificate: Certificate, *, standalone: bool = True) -> str:
    """Verify a certificate, and return its claim and proof. `symbolic.derivation` is the public form."""
    certificate.verify()
    return page("\n".join([claim(certificate), *_subjects(certificate)]), _argument(certificate), standalone)


def _subjects(certificate: Certificate) -> Iterator[str]:
    """Name the graph and the imset of which a claim speaks."""
    match certificate:
        case Verdict(graph) | Failure(graph) | Obstruction(graph) | Comparison(graph, Verdict() | Failure()):
            yield f"Here $G$ is {graph_in_words(graph)}, and $u$ is its standard imset."
        case Comparison(graph) | AbridgedSum(graph=graph) | RefinedSum(graph=graph):
            yield f"Here $G$ is {graph_in_words(graph)}, and"
            yield display(f"u = {deltas(certificate.imset)}")
        case Sum() | Represents() | NotStructural() | Refinement():
            yield from sums.named(certificate.imset)


def _argument(certificate: Certificate) -> Iterator[str]:
    match certificate:
        case Verdict() | Failure() | Obstruction():
            yield from _about_a_graph(certificate)
        case Comparison(_, proof):
            yield from _argument(proof)
            if isinstance(proof, Model):
                yield "That closure is the set of m-separations of $G$."
            elif isinstance(proof, Represents | NotRepresented):
                yield f"Yet {statements([proof.statement])} is {'not ' * proof.holds}an m-separation in $G$."
        case Sum() | Represents() | NotStructural() | Refinement():
            yield from _about_an_imset(certificate)
        case Implication(certificate=NotRepresented() as proof):
            yield from ("Let $u$ be the sum of the imsets of the premises.", *sums.not_represented(proof))
            yield "The statement may still hold in every distribution that obeys the premises."
        case Implication():
            yield from distributions.entailment(Entailment(certificate.premises, certificate.conclusion, [certificate]))
            yield "The same argument serves for any distribution with finite multi-information."
        case Derivation(steps=steps):
            yield "Each step is a premise, or follows by a rule." if steps else "One of its sides is empty."
            yield from distributions.derived(certificate)
        case Entailment():
            yield from distributions.entailment(certificate)
        case IngletonRule():
            yield from distributions.by_rule(certificate)
        case Inequality():
            yield from distributions.inequality(certificate)
        case _:
            raise InputError(f"there is no derivation for a certificate of the kind {type(certificate).__name__}")


def _about_an_imset(certificate: Certificate) -> Iterator[str]:
    match certificate:
        case Sum():
            yield from sums.summed(certificate)
        case Represents():
            yield from sums.represented(certificate)
        case NotStructural():
            yield from sums.not_structural(certificate)
        case NotRepresented(structural):
            yield from (*sums.summed(structural), "", *sums.not_represented(certificate))
        case NotCombinatorial(structural, cases):
            yield from (*sums.summed(structural), *sums.no_whole_sum(cases))
        case Model(structural, witness):
            yield from (*sums.summed(structural), "", *sums.defined(witness))
            yield r"Since $\langle m, u \rangle = 0$, it vanishes on each statement that $u$ represents."
            yield "By a finite check, it vanishes on no elementary one outside the semi-graphoid closure of the terms."
        case RefinedSum(structural):
            yield from (*sums.summed(structural), "The terms include the graph's refined Markov property.")


def _about_a_graph(certificate: Verdict | Failure | Obstruction) -> Iterator[str]:
    """A failure is argued from its obstruction, which says more than the verdict's own witness."""
    why = certificate if isinstance(certificate, Obstruction) else certificate.obstruction()
    if why:
        yield from distributions.obstruction(why)
    if not isinstance(certificate, Verdict):
        return
    match proof := certificate.certificate:
        case NotRepresented(structural):
            yield from ("", "It remains to show that $u$ is structural.", *sums.summed(structural))
        case Sum() | RefinedSum():
            if len(proof.imset) <= _SHORT_IMSET:
                yield from ("The head formula gives", display(f"u = {deltas(proof.imset)}"))
            yield from sums.summed(proof.structural if isinstance(proof, RefinedSum) else proof)
            if isinstance(proof, Sum):
                yield "The semi-graphoid closure of these statements holds every m-separation of $G$."
            elif proof.graph == certificate.graph:
                yield "They include the refined Markov property of $G$."
            else:
                yield f"They include the refined Markov property of {graph_in_words(proof.graph)},"
                yield "which has the same standard imset."
    if theorems := [f"that {theorem.partition(' (')[0]}" for theorem in certificate.rests_on]:
        yield f"Hu and Evans prove {'; and '.join(theorems)}."
