"""A certificate in a notebook: its claim, and the start of its evidence. Nothing here searches or verifies."""

from collections.abc import Iterator, Sequence

from imsets.algebra.certificate import Certificate, for_notebook
from imsets.algebra.imset import Imset
from imsets.algebra.relations import latex_informations
from imsets.algebra.statement import Term, latex_sum
from imsets.cone.certificates import Implication, NotStructural, Refinement, Represents, Sum
from imsets.entailment.certificates import Inequality
from imsets.export.latex.claims import claim
from imsets.export.latex.sums import multiple
from imsets.markov.certificates import Comparison, Verdict

_TERMS = 12
_MOST_PREMISES = 200
_LONGEST = 20_000


@for_notebook.register
def _summary(certificate: Certificate) -> str | None:
    if len(getattr(certificate, "premises", ())) > _MOST_PREMISES:
        return None
    text = claim(certificate, set_apart=lambda formula: f"$${formula}$$")
    text += "".join(f"\n$${formula}$$" for formula in _evidence(certificate))
    return text if len(text) <= _LONGEST else None


def _evidence(certificate: Certificate) -> Iterator[str]:
    match certificate:
        case Verdict(certificate=proof) | Comparison(certificate=proof) | Implication(certificate=proof):
            yield from _evidence(proof)
        case Sum():
            yield _sum(certificate.multiplier, *certificate.first_terms(_TERMS))
        case Represents(_, statement, multiplier, terms):
            yield _sum(multiplier, [Term(1, statement), *terms[: _TERMS - 1]], len(terms) + 1)
        case Refinement(structural):
            yield from _evidence(structural)
        case NotStructural(imset):
            yield f"u = {_start_of(imset)}"
        case Inequality(expansions=(expansion, *_)) if not any(expansion.multipliers):
            parts = expansion.basic + expansion.vanishing
            more = r" + \dots" * (len(parts) > _TERMS)
            yield f"{latex_informations(certificate.relation.gap())} = {latex_informations(parts[:_TERMS])}{more}"
    if witness := getattr(certificate, "witness", None):
        yield rf"m(A) = \sum_{{S \subseteq A}} y(S), \quad y = {_start_of(witness.coefficients)}"
    if example := getattr(certificate, "distribution", None):
        yield example.to_latex()


def _sum(multiplier: int, terms: Sequence[Term], count: int) -> str:
    return f"{multiple(multiplier)} = {latex_sum(terms)}" + r" + \dots" * (count > len(terms))


def _start_of(imset: Imset) -> str:
    first = {mask: imset.bits[mask] for mask in sorted(imset.bits, key=int.bit_count)[:_TERMS]}
    return Imset.from_bits(imset.ground, first).to_latex() + r" + \dots" * (len(imset) > _TERMS)
