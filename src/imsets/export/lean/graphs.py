"""The theorems about a graph: its category, and how an imset compares with its model."""

from collections import Counter

from imsets.algebra.statement import CI
from imsets.bits import models
from imsets.bits.models import Triple
from imsets.cone.certificates import Model, NotRepresented, NotStructural, Represents, Sum
from imsets.cone.multiples import Multiple
from imsets.cone.witnesses import AnyWitness
from imsets.export.lean.cone import about_imset, whole_model
from imsets.export.lean.file import LeanFile, unordered
from imsets.export.lean.heads import Listed, basis_for
from imsets.export.lean.source import KERNEL, Theorem
from imsets.graphs.values import ADMG
from imsets.markov.certificates import Failure, RefinedSum, Verdict
from imsets.markov.properties import refined_triples

_U = "G.standardImset"


def category(file: LeanFile, verdict: Verdict) -> Theorem:
    """Return the whole claim of a verdict. Lean computes u_G from the edges, so the certificate's imset is left out."""
    graph, proof = verdict.graph, verdict.certificate
    match proof:
        case NotStructural() | Failure():
            theorem = failure(file, graph, proof.witness, None)
        case NotRepresented():
            theorem = _imperfect(file, graph, basis_for(graph, verdict.stand_in), proof)
        case RefinedSum(total, basis):
            theorem = _perfect(file, graph, basis, total, _order_of(file, basis))
        case _:
            theorem = _perfect(file, graph, basis_for(graph, verdict.stand_in), proof, None)
    return theorem._replace(words=f"Category ({verdict.category.value}). {theorem.words}")


def failure(file: LeanFile, graph: ADMG, witness: AnyWitness, lost: CI | None) -> Theorem:
    """Return the claim that u_G is not structural, or does not represent an m-separation. No head is listed."""
    return _failure(Listed(file, graph, "G"), witness, lost)


def _failure(graph: Listed, witness: AnyWitness, lost: CI | None) -> Theorem:
    file, n = graph.file, graph.file.n
    file.sparse(witness)
    facts = f"G.checkOrder {graph.write_order()}", f"Sparse.check {n} witness"
    if lost is None:
        file.source.check("Failures", "refuted", *facts, "G.missingSum witness < 0")
        words = "The graph is acyclic, and its standard imset is not structural."
        return Theorem(words, f"G.Acyclic ∧ ¬Structural {n} {_U}", "G.not_structural refuted")
    t = file.statement(lost)
    positive = f"0 < pairing {n} (Sparse.quickValue witness) ({t}.deltas 1)"
    file.source.check("Failures", "refuted", *facts, "G.missingSum witness = 0", positive)
    file.source.modules.add("Separation")
    return Theorem(
        "The graph is acyclic. Its standard imset does not represent the statement, which is an m-separation.",
        f"G.Acyclic ∧ ¬Represents {n} {_U} {t} ∧\n    G.Separates {t}",
        f"and_assoc.1 ⟨G.not_represents refuted, G.separates {KERNEL}⟩",
    )


def _imperfect(file: LeanFile, graph: ADMG, basis: ADMG, proof: NotRepresented) -> Theorem:
    own = Listed(file, graph, "G")
    lost = _failure(own, proof.witness, proof.statement)
    name = _with_heads(own, basis).name
    file.sum(proof.structural.multiplier, file.counts(proof.structural.terms))
    facts = f"{name}.checkHeads heads", f"sum.check {file.n} ({name}.listedFormula heads)"
    file.source.check("Imperfect", "checked", *facts)
    summed = f"{name}.structural checked"
    if name != "G":
        summed = f"G.structural_of_equivalent equivalent ({summed})"
    n, t = file.n, file.statement(proof.statement)
    return Theorem(
        "The graph is acyclic. Its standard imset is structural, and represents only m-separations.\n"
        "It does not represent the statement, which is one.",
        f"G.Acyclic ∧ Structural {n} {_U} ∧\n"
        f"    (∀ t : Statement, t.Valid {n} → Represents {n} {_U} t → G.Separates t) ∧\n"
        f"    ¬Represents {n} {_U} {t} ∧\n    G.Separates {t}",
        f"G.imperfect ({summed})\n    ({lost.proof})",
    )


def _perfect(file: LeanFile, graph: ADMG, basis: ADMG, total: Sum, order: list[int] | None) -> Theorem:
    listed = _with_heads(Listed(file, graph, "G"), basis, order)
    _write_rest(listed, total)
    name, n = listed.name, file.n
    summed = f"({name}.withRefined heads sum).check {n} ({name}.listedFormula heads)"
    file.source.check("PerfectSums", "checked", f"{name}.checkHeads heads", summed)
    return Theorem(
        "The graph is acyclic. Its standard imset is structural, and represents exactly the m-separations.",
        f"G.Acyclic ∧ Structural {n} {_U} ∧\n"
        f"    ∀ t : Statement, t.Valid {n} → (Represents {n} {_U} t ↔ G.Separates t)",
        "G.perfect checked" if name == "G" else f"G.perfect_of_equivalent equivalent ({name}.perfect checked).2",
    )


def refined_sum(file: LeanFile, proof: RefinedSum) -> Theorem:
    """Return the claim that a listed imset represents the refined property, and so every m-separation."""
    listed = _with_heads(Listed(file, proof.graph, "G"), proof.graph, _order_of(file, proof.graph))
    _write_rest(listed, proof.structural)
    n = file.n
    file.source.check("RefinedSums", "checked", "G.checkHeads heads", f"(G.withRefined heads sum).check {n} entries")
    return Theorem(
        "The graph is acyclic. The imset is structural, and represents every m-separation.",
        f"G.Acyclic ∧ Structural {n} u ∧\n    ∀ t : Statement, t.Valid {n} → G.Separates t → Represents {n} u t",
        "G.represents_separations checked",
    )


def comparison(file: LeanFile, graph: ADMG, proof: Model | Represents | NotRepresented | NotStructural) -> Theorem:
    """Return the claim that a listed imset defines the graph's model, or that it does not."""
    n = file.n
    file.source.check("Acyclicity", "ordered", f"G.checkOrder {Listed(file, graph, 'G').write_order()}")
    if isinstance(proof, Model):
        file.source.modules.add("Models")
        theorem = whole_model(file, proof)[0].also(
            "It represents exactly the m-separations.",
            f"∀ t : Statement, t.Valid {n} → (Represents {n} u t ↔ G.Separates t)",
            f"G.same_model sum_checked witness_checked {KERNEL}",
        )
    else:
        theorem = about_imset(file, proof)
    if isinstance(proof, Represents | NotRepresented):
        file.source.modules.add("Separation")
        separated = f"G.Separates {file.statement(proof.statement)}"
        if proof.holds:
            theorem = theorem.also("That is not an m-separation.", f"¬{separated}", f"G.connects {KERNEL}")
        else:
            theorem = theorem.also("That is an m-separation.", separated, f"G.separates {KERNEL}")
    return Theorem("The graph is acyclic.", "G.Acyclic", "(G.checkOrder_sound ordered).1").also(*theorem)


def _order_of(file: LeanFile, graph: ADMG) -> list[int]:
    return [file.ground.position[vertex] for vertex in graph.vertices]


def _with_heads(own: Listed, basis: ADMG, order: list[int] | None = None) -> Listed:
    """List the heads of the basis. If that is another graph, prove it equivalent."""
    listed = own if basis == own.graph else Listed(own.file, basis, "Basis")
    listed.write_heads(order)
    if listed is not own:
        own.check_equivalent(listed)
    return listed


def _write_rest(graph: Listed, total: Sum) -> None:
    """Write a sum for k·u less the refined property, which Lean finds for itself."""
    file = graph.file
    refined = Counter(unordered(triple) for triple in refined_triples(graph.bits, graph.order) if triple[1])
    if models.imset_of((count, triple) for triple, count in refined.items()) == total.imset.to_bits(file.ground):
        file.sum(1, {})
        return
    terms = Counter[Triple]()
    for triple, count in file.counts(total.terms).items():
        terms[unordered(triple)] += count
    if refined <= terms:
        file.sum(total.multiplier, terms - refined)
        return
    links = Counter(link for triple in refined.elements() for link in models.chain(*triple))
    rest = Multiple.of(total.multiplier, total.terms, file.ground).without(links)
    file.sum(rest.multiplier, {models.triple_of(link): weight for link, weight in rest.weights.items()})
