"""The searches' own quick test of an answer, in integers. `verify` is the slower and independent one."""

from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import TypeVar

from imsets.algebra.certificate import Certificate
from imsets.algebra.imset import Imset
from imsets.algebra.statement import CI, Term
from imsets.bits import models
from imsets.bits.intervals import is_supermodular
from imsets.bits.sets import subsets
from imsets.cone.certificates import Model, NotRepresented, NotStructural, Represents, Structural
from imsets.cone.witnesses import AnyWitness, SparseWitness, Witness
from imsets.errors import CertificateError

Proof = TypeVar("Proof", bound=Certificate)


def confirmed(proof: Proof) -> Proof:
    """Return a certificate whose sum or witness is right. The sum inside it was confirmed when it was made."""
    if not _is_right(proof):
        raise CertificateError(f"a fault in imsets gave a wrong proof that {proof.claim}; please report it")
    return proof


def confirm_witness(m: AnyWitness, imset: Imset, lost: CI | None) -> None:
    """Confirm that an imset does not represent a statement or, without one, that it is not structural."""
    if not _refutes(m, imset, lost):
        raise CertificateError("a fault in imsets gave a wrong witness; please report it")


def _refutes(m: AnyWitness, imset: Imset, lost: CI | None) -> bool:
    return _is_supermodular(m) and (m.pair(imset) == 0 < m.pair(lost.imset()) if lost else m.pair(imset) < 0)


def _is_right(proof: Certificate) -> bool:
    match proof:
        case Structural(imset, multiplier, terms):
            return _adds_up(imset, multiplier, terms)
        case Represents(imset, statement, multiplier, terms):
            return _adds_up(imset + 0 * statement.imset(), multiplier, [Term(1, statement), *terms])
        case NotStructural(imset, m):
            return _refutes(m, imset, None)
        case NotRepresented(structural, statement, m):
            return _refutes(m, structural.imset, statement)
        case Model(structural, m):
            products, closure = list(_products(m)), structural.closure_bits(structural.imset.ground)
            vanishes = min(products, default=0) >= 0 == m.pair(structural.imset)
            return vanishes and products.count(0) == models.size_of(closure)
    raise TypeError(type(proof))


def _adds_up(imset: Imset, multiplier: int, terms: Iterable[Term]) -> bool:
    summands = [(term.coefficient, term.statement.to_bits(imset.ground)) for term in terms]
    positive = multiplier > 0 and all(coefficient > 0 for coefficient, _ in summands)
    return positive and models.imset_of(summands) == (multiplier * imset).bits


def _is_supermodular(m: AnyWitness) -> bool:
    if isinstance(m, SparseWitness):
        return is_supermodular(m.coefficients.bits)
    return min(_products(m), default=0) >= 0


def _products(witness: Witness) -> Iterator[int]:
    """Yield the inner product with each elementary imset."""
    m, everything = witness.values, len(witness.values) - 1
    for a, b in combinations([1 << v for v in range(len(witness.vertices))], 2):
        yield from [m[c] - m[a | c] - m[b | c] + m[a | b | c] for c in subsets(everything ^ a ^ b)]
