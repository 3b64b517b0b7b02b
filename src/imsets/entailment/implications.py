"""A proof by imsets that uses few of the premises."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from imsets.algebra.semigraphoid import lemma
from imsets.algebra.statement import CI, Term, sum_of
from imsets.bits.models import Triple, chain, triple_of
from imsets.cone.certificates import Implication, Represents
from imsets.cone.questions import certify_implies
from imsets.cone.sums import as_identity
from imsets.entailment.basic import shortened
from imsets.errors import LimitError

_FEW_VERTICES = 6


def by_imsets(premises: Sequence[CI], conclusion: CI) -> Implication | None:
    """Return the proof, or None if imsets give none. The later premises are the first to be left out."""
    if proof := by_semigraphoid(premises, conclusion):
        return proof
    if not (proof := certify_implies(premises, conclusion)):
        return None
    proof = _trimmed(proof)
    if len(proof.imset.vertices) <= _FEW_VERTICES:
        for premise in reversed(proof.premises):
            proof = certify_implies([other for other in proof.premises if other != premise], conclusion) or proof
    return _trimmed(proof)


def by_semigraphoid(premises: Sequence[CI], conclusion: CI) -> Implication | None:
    """Return the identity that a semi-graphoid derivation amounts to. It needs no search in the cone."""
    with suppress(LimitError):
        if derivation := lemma(premises, conclusion):
            imset = sum_of(Term(1, premise) for premise in derivation.premises) + 0 * conclusion.imset()
            return _trimmed(Implication(derivation.premises, as_identity(derivation, imset)))
    return None


def _trimmed(proof: Implication) -> Implication:
    """Cancel the copies of the premises that come back on the other side of the identity, and shorten what is left."""
    identity, ground = proof.certificate, proof.imset.ground
    assert isinstance(identity, Represents)

    def links(statement: CI) -> list[Triple]:
        return [triple_of(link) for link in chain(*statement.to_bits(ground))]

    terms, needed = Counter[Triple](), Counter[CI]()
    for term in identity.terms:
        terms.update(dict.fromkeys(links(term.statement), term.coefficient))
    for premise, times in Counter(proof.premises).items():
        spare = min([times * identity.multiplier, *(terms[link] for link in links(premise))])
        terms.subtract(dict.fromkeys(links(premise), spare))
        needed[premise] = times * identity.multiplier - spare
    used, multiplier = list(+needed), max([1, *needed.values()])
    rest = [Term(count, CI.from_bits(ground, *triple)) for triple, count in shortened(terms).items()]
    rest += [Term(multiplier - needed[premise], premise) for premise in used if needed[premise] < multiplier]
    imset = sum_of(Term(1, premise) for premise in used) + 0 * proof.conclusion.imset()
    return Implication(used, Represents(imset, proof.conclusion, multiplier, rest))
