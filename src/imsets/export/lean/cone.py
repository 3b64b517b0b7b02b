"""The theorems about an imset that the file lists, and about the sum of some premises."""

from collections import Counter
from collections.abc import Mapping

from imsets.bits import models
from imsets.bits.exchanges import derivations
from imsets.bits.models import Triple
from imsets.cone.certificates import (
    Implication,
    Model,
    NotCombinatorial,
    NotRepresented,
    NotStructural,
    Represents,
    Sum,
)
from imsets.cone.multiples import Multiple
from imsets.cone.witnesses import AnyWitness, Witness
from imsets.export.lean import limits
from imsets.export.lean.cases import not_combinatorial
from imsets.export.lean.file import LeanFile
from imsets.export.lean.source import KERNEL, Theorem

AboutImset = Sum | NotStructural | NotCombinatorial | Represents | NotRepresented | Model


def about_imset(file: LeanFile, proof: AboutImset, entries: str = "entries") -> Theorem:
    """Return a certificate's claim about `u`, which is the imset of the list `entries`."""
    n = file.n
    match proof:
        case Sum():
            theorem = structural(file, proof.multiplier, file.counts(proof.terms), entries)
            if proof.multiplier > 1:
                return theorem
            return theorem.also("It is combinatorial.", f"Combinatorial {n} u", "sum.combinatorial sum_checked rfl")
        case NotCombinatorial(total):
            return structural(file, total.multiplier, file.counts(total.terms)).also(*not_combinatorial(file, proof))
        case NotStructural(_, witness):
            proved = f"{_write_witness(file, witness)}.not_structural witness_checked {KERNEL}"
            return Theorem("The imset is not structural.", f"¬Structural {n} u", proved)
        case Represents(_, statement, multiplier, terms):
            first = Counter([statement.to_bits(file.ground)])
            structural(file, multiplier, first + file.counts(terms), entries)
            t = file.statement(statement)
            proved = f"sum.represents sum_checked [{t}] {KERNEL} _ (.head _)"
            return Theorem("The imset represents the statement.", f"Represents {n} u {t}", proved)
        case NotRepresented(total, statement, witness):
            theorem = structural(file, total.multiplier, file.counts(total.terms), entries)
            return Theorem(
                "The imset is structural, and does not represent the statement.",
                f"({theorem.statement} ∧ ¬Represents {n} u {file.statement(statement)})",
                f"⟨{theorem.proof}, {_write_witness(file, witness)}.not_represents witness_checked {KERNEL} {KERNEL}⟩",
            )
        case Model():
            theorem, model = whole_model(file, proof)
            file.source.define_list("model", "Statement", [file.triple(t) for t in model])
            return theorem.also(
                "The elementary statements that it represents are exactly those of `model`.",
                f"∀ t : Statement, t.Elementary {n} → (Represents {n} u t ↔ t ∈ model)",
                f"sum.model sum_checked witness_checked {KERNEL}",
            )


def implication(file: LeanFile, proof: Implication) -> Theorem:
    """Return the claim that the premises imply a statement by imsets, or that they don't."""
    file.premises(proof.premises)
    claim = f"Implies {file.n} premises {file.statement(proof.conclusion)}"
    proved = about_imset(file, proof.certificate, "(premises.flatMap (·.deltas 1))").proof
    if proof.holds:
        return Theorem("The sum of the premises' imsets represents the statement.", claim, proved)
    words = "The statement does not follow by imsets. It may still hold in every distribution."
    return Theorem(words, f"¬{claim}", f"And.right (a := Structural {file.n} _) {proved}")


def structural(file: LeanFile, multiplier: int, terms: Mapping[Triple, int], entries: str = "entries") -> Theorem:
    file.sum(multiplier, terms)
    file.source.check("Sums", "sum_checked", f"sum.check {file.n} {entries}")
    return Theorem("The imset is structural.", f"Structural {file.n} u", "sum.structural sum_checked")


def whole_model(file: LeanFile, proof: Model) -> tuple[Theorem, list[Triple]]:
    """Write the witness, and one sum that holds the whole model, in the order in which Lean lists statements."""
    summed = Multiple.of(proof.structural.multiplier, proof.structural.terms, file.ground)
    closure = derivations(summed.weights, most=limits.MAX_TERMS)
    limits.require(len(closure), limits.MAX_TERMS, "statements in a model")
    multiplier, weights = summed.including(closure, closure)
    counts = {models.triple_of(statement): weights[statement] for statement in sorted(weights)}
    _write_witness(file, proof.witness)
    return structural(file, multiplier, counts), list(counts)


def _write_witness(file: LeanFile, witness: AnyWitness) -> str:
    """Write and check a witness, and return the namespace of the lemmas about it."""
    if isinstance(witness, Witness) and len(witness.vertices) <= limits.MAX_TABLE_VERTICES:
        file.table(witness)
        file.source.check("Witnesses", "witness_checked", "witness.check")
        return "Witness"
    file.sparse(witness)
    file.source.check("Sparse", "witness_checked", f"Sparse.check {file.n} witness")
    return "Sparse"
