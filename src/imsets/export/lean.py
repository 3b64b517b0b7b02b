"""A certificate as one Lean 4 file, whose theorem `claim` the kernel checks. The library is in proofs/lean."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from imsets.algebra.certificate import Certificate
from imsets.algebra.derivation import Derivation
from imsets.algebra.imset import Imset
from imsets.algebra.labels import Vertex, natural
from imsets.algebra.statement import CI, Term
from imsets.bits import models
from imsets.bits.exchanges import derivations
from imsets.bits.models import Triple
from imsets.cone.certificates import (
    Implication,
    Model,
    NotCombinatorial,
    NotRepresented,
    NotStructural,
    Refinement,
    Represents,
    Structural,
    Sum,
)
from imsets.cone.multiples import Multiple
from imsets.cone.sums import as_identity
from imsets.errors import InputError
from imsets.export.lean_file import LeanFile
from imsets.graphs.values import ADMG
from imsets.markov.certificates import Comparison, Failure, RefinedSum, Verdict
from imsets.runtime.limits import require_items, require_vertices

MAX_WITNESS_VERTICES = 11
MAX_TERMS = 2500
# Past these, a verdict's theorem says less, and the file says so.
MAX_GRAPH_VERTICES = 12
MAX_HEAD_TERMS = 7000
MAX_SEPARATION_VERTICES = 8

_ADVICE = "verify() checks the certificate without Lean"
_KERNEL = "(by decide +kernel)"
_STRUCTURAL = "sum.structural sum_checked"


class _Theorem(NamedTuple):
    """A claim about the imset `u`: in words, in Lean, and its proof."""

    words: str
    statement: str
    proof: str

    def also(self, words: str, statement: str, proof: str) -> "_Theorem":
        return _Theorem(f"{self.words} {words}", f"{self.statement} ∧\n    {statement}", f"⟨{self.proof},\n   {proof}⟩")


def to_lean(certificate: Certificate) -> str:
    """Return a self-contained Lean 4 file that ends with the certificate's claim as a theorem.

    Raises `CertificateError` if the certificate is wrong, and `LimitError` if it is too large for Lean's kernel.

    >>> from imsets import classify
    >>> cycle = ADMG.parse("1 <-> 2 <-> 3 <-> 4 <-> 5 <-> 6 <-> 1")
    >>> "¬Structural 6 G.standardImset" in to_lean(classify(cycle))
    True
    """
    if not isinstance(certificate, Certificate):
        raise InputError(f"expected a certificate, such as classify(graph), not {certificate!r}")
    core = certificate
    while isinstance(core, Comparison | Verdict | Implication):
        core = core.certificate
    if isinstance(core, NotStructural | NotRepresented | Model):
        require_vertices(len(core.witness.vertices), MAX_WITNESS_VERTICES, "a witness in Lean", _ADVICE)
    certificate.verify()

    match certificate:
        case Verdict():
            return _verdict(certificate)
        case Comparison(certificate=Verdict() as verdict):
            return _verdict(verdict)
        case Comparison(graph, proof):
            assert not isinstance(proof, Verdict)
            file = _start(proof, [*graph.vertices, *_vertices(proof)])
            file.graph(graph)
            file.imset(proof.imset)
            theorem = _against_graph(file, proof)
        case Implication(premises, proof):
            file = _start(proof, [*natural({v for premise in premises for v in premise.vertices}), *_vertices(proof)])
            file.define_list("premises", "Statement", [file.statement(premise) for premise in premises])
            theorem = _implication(file, proof)
        case Derivation():
            imset = Imset.sum([0 * certificate.conclusion.imset(), *(t.imset() for t in certificate.premises)])
            return to_lean(Implication(certificate.premises, as_identity(certificate, imset)))
        case Sum() | Refinement() | NotStructural() | Represents():
            file = _start(certificate, _vertices(certificate))
            file.imset(certificate.imset)
            theorem = _about_imset(file, certificate)
        case _:
            raise InputError(f"a certificate of the kind {type(certificate).__name__} has no Lean form")
    file.claim(*theorem)
    return file.text()


def _vertices(proof: Sum | Refinement | NotStructural | Represents | Failure) -> list[Vertex]:
    mentioned = natural(proof.statement.vertices) if isinstance(proof, Represents | NotRepresented) else ()
    return [*proof.imset.vertices, *mentioned]


def _start(proof: Certificate, vertices: Iterable[Vertex]) -> LeanFile:
    """Number the vertices, with the witness's first."""
    distinct = dict.fromkeys(vertices)
    if not isinstance(proof, NotStructural | NotRepresented | Model):
        return LeanFile(distinct)
    return LeanFile(dict.fromkeys(vertex for vertex in proof.witness.vertices if vertex in distinct) | distinct)


def _write_sum(file: LeanFile, multiplier: int, terms: Iterable[Term], first: CI | None, entries: str) -> list[Triple]:
    counts = Counter([first.to_bits(file.ground)] if first else [])
    for term in terms:
        if term.statement.left and term.statement.right:
            counts[term.statement.to_bits(file.ground)] += term.coefficient
    require_items(len(counts), "terms in a sum for Lean", _ADVICE, MAX_TERMS)
    file.decomposition(multiplier, counts, entries)
    return list(counts)


def _about_imset(file: LeanFile, proof: Certificate, entries: str = "entries") -> _Theorem:
    n = file.n
    match proof:
        case Structural(_, multiplier, terms):
            _write_sum(file, multiplier, terms, None, entries)
            theorem = _Theorem("The imset is structural.", f"Structural {n} u", _STRUCTURAL)
            if multiplier > 1:
                return theorem
            return theorem.also("It is combinatorial.", f"Combinatorial {n} u", "sum.combinatorial sum_checked rfl")
        case NotCombinatorial(structural):
            theorem = _about_imset(file, structural)
            return theorem._replace(words=f"{theorem.words} Not proved here: that it is not combinatorial.")
        case RefinedSum(structural):
            return _summands(file, structural)
        case NotStructural(_, witness):
            file.witness(witness)
            proved = f"witness.not_structural witness_checked {_KERNEL}"
            return _Theorem("The imset is not structural.", f"¬Structural {n} u", proved)
        case Represents(_, statement, multiplier, terms):
            _write_sum(file, multiplier, terms, statement, entries)
            t = file.statement(statement)
            proved = f"sum.represents sum_checked [{t}] {_KERNEL} _ (.head _)"
            return _Theorem("The imset represents the statement.", f"Represents {n} u {t}", proved)
        case NotRepresented(structural, statement, witness):
            _write_sum(file, structural.multiplier, structural.terms, None, entries)
            file.witness(witness)
            return _Theorem(
                "The imset is structural, and does not represent the statement.",
                f"(Structural {n} u ∧ ¬Represents {n} u {file.statement(statement)})",
                f"⟨{_STRUCTURAL}, witness.not_represents witness_checked {_KERNEL} {_KERNEL}⟩",
            )
        case Model(structural, witness):
            file.define_list("model", "Statement", [file.triple(t) for t in _write_closure(file, structural)])
            file.witness(witness)
            return _Theorem("The imset is structural.", f"Structural {n} u", _STRUCTURAL).also(
                "The elementary statements that it represents are exactly those of `model`.",
                f"∀ t : Statement, t.Elementary {n} → (Represents {n} u t ↔ t ∈ model)",
                f"sum.model sum_checked witness_checked {_KERNEL}",
            )
    raise InputError(f"a certificate of the kind {type(proof).__name__} has no Lean form")


def _summands(file: LeanFile, structural: Sum) -> _Theorem:
    triples = _write_sum(file, structural.multiplier, structural.terms, None, "entries")
    file.define_list("summands", "Statement", [file.triple(triple) for triple in triples])
    return _Theorem("The imset is structural.", f"Structural {file.n} u", _STRUCTURAL).also(
        "It represents each of `summands`.\nNot proved here: how these compare with a graph's m-separations.",
        f"∀ t ∈ summands, Represents {file.n} u t",
        f"sum.represents sum_checked summands {_KERNEL}",
    )


def _implication(file: LeanFile, proof: Represents | NotRepresented) -> _Theorem:
    claim = f"Implies {file.n} premises {file.statement(proof.statement)}"
    proved = _about_imset(file, proof, "premises.flatMap (·.deltas 1)").proof
    if proof.holds:
        return _Theorem("The sum of the premises' imsets represents the statement.", claim, proved)
    words = "The statement does not follow by imsets. It may still hold in every distribution."
    return _Theorem(words, f"¬{claim}", f"And.right (a := Structural {file.n} _) {proved}")


def _against_graph(file: LeanFile, proof: Certificate) -> _Theorem:
    n = file.n
    match proof:
        case Model(structural, witness):
            _write_closure(file, structural)
            file.witness(witness)
            return _Theorem("The imset is structural.", f"Structural {n} u", _STRUCTURAL).also(
                "The elementary statements that it represents are exactly the m-separations.",
                f"∀ t : Statement, t.Elementary {n} → (Represents {n} u t ↔ G.Separates t)",
                f"G.same_model sum_checked witness_checked {_KERNEL}",
            )
        case Represents() | NotRepresented():
            theorem, separated = _about_imset(file, proof), f"G.Separates {file.statement(proof.statement)}"
            if proof.holds:
                return theorem.also("That is not an m-separation.", f"¬{separated}", f"G.connects {_KERNEL}")
            return theorem.also("That is an m-separation.", separated, f"G.separates {_KERNEL}")
        case RefinedSum(structural):
            return _against_graph(file, structural)
        case Structural() if n > MAX_SEPARATION_VERTICES:
            return _summands(file, proof)
        case Structural():
            _write_closure(file, proof)
            return _Theorem("The imset is structural.", f"Structural {n} u", _STRUCTURAL).also(
                "It represents every m-separation.\nNot proved here: that it represents nothing more.",
                f"∀ t : Statement, t.Valid {n} → G.Separates t → Represents {n} u t",
                f"G.represents_all sum_checked {_KERNEL}",
            )
    return _about_imset(file, proof)


def _verdict(verdict: Verdict) -> str:
    graph, proof = verdict.graph, verdict.certificate
    file = _start(proof, graph.vertices)
    file.graph(graph)
    file.imset(proof.imset)
    words, statement, proved = _against_graph(file, proof)
    if _has_few_heads(graph):
        file.blocks.append(f"theorem standard : G.standardImset = u := same_imset {_KERNEL}")
        statement = statement.replace(f" {file.n} u", f" {file.n} G.standardImset")
        proved = f"by rw [standard]; exact\n  {proved}"
    else:
        words += "\nNot proved here: that u is the standard imset of G. The graph is too large to recompute it."
    file.claim(f"Category ({verdict.category.value}). {words}", statement, proved)
    return file.text()


def _has_few_heads(graph: ADMG) -> bool:
    bits = graph.bits
    if bits.n > MAX_GRAPH_VERTICES:
        return False
    return sum(1 << head.bit_count() for heads in bits.heads(bits.order) for head, _, _ in heads) <= MAX_HEAD_TERMS


def _write_closure(file: LeanFile, structural: Sum) -> list[Triple]:
    """Write one sum that holds the whole semi-graphoid closure, in the order in which Lean lists statements."""
    summed = Multiple.of(structural.multiplier, structural.terms, file.ground)
    closure = derivations(summed.weights)
    require_items(len(closure), "statements in a model for Lean", _ADVICE, MAX_TERMS)
    multiplier, weights = summed.including(closure, closure)
    counts = {models.triple_of(statement): weights[statement] for statement in sorted(weights)}
    file.decomposition(multiplier, counts)
    return list(counts)
