"""Which theorem each kind of certificate becomes."""

from collections.abc import Iterable

from imsets.algebra.certificate import Certificate, kind_of
from imsets.algebra.derivation import Derivation
from imsets.algebra.labels import Vertex, natural
from imsets.algebra.statement import CI
from imsets.cone.certificates import (
    Implication,
    Model,
    NotRepresented,
    Represents,
)
from imsets.cone.witnesses import Witness
from imsets.entailment.certificates import Entailment
from imsets.errors import InputError
from imsets.export.lean import graphs, limits
from imsets.export.lean.cone import AboutImset, about_imset, implication
from imsets.export.lean.derivations import derived
from imsets.export.lean.file import LeanFile
from imsets.export.lean.source import Source, Theorem
from imsets.markov.certificates import Comparison, Failure, RefinedSum, Verdict
from imsets.markov.obstructions import Obstruction

Exportable = AboutImset | RefinedSum | Implication | Derivation | Failure | Verdict | Comparison


def to_lean(certificate: Certificate, *, standalone: bool = True, namespace: str = "Certificate") -> str:
    """Return a Lean 4 file that ends with the certificate's claim as the theorem `claim`, in the `namespace`.

    The file holds all of the library that it needs. With `standalone=False` it is short, and imports the library.
    Raises `CertificateError` if the certificate is wrong, and `LimitError` if it is too large for Lean's kernel.

    >>> from imsets import ADMG, classify
    >>> cycle = ADMG.parse("1 <-> 2 <-> 3 <-> 4 <-> 5 <-> 6 <-> 1")
    >>> "G.Acyclic ∧ ¬Structural 6 G.standardImset" in to_lean(classify(cycle))
    True
    """
    if not isinstance(certificate, Certificate):
        raise InputError(f"expected a certificate, such as classify(graph), not {certificate!r}")
    source = Source(standalone=standalone, namespace=namespace)
    exported = _exportable(certificate)
    _refuse_a_large_model(exported)
    certificate.verify()
    return source.text(_theorem(source, exported))


def _exportable(certificate: Certificate) -> Exportable:
    """Return the certificate, or the one inside it that carries its claim."""
    match certificate:
        case Comparison(certificate=Verdict() | Failure() as inner):
            return inner
        case Entailment(steps=[Implication() as step], distribution=None) if step.conclusion == certificate.conclusion:
            return step
        case Obstruction(graph, _, lost, _, witness) if witness:
            return Failure(graph, witness, lost)
        case Obstruction():
            raise InputError("Lean's library has no distributions; export the verdict, which proves the same failure")
    if not isinstance(certificate, Exportable):
        kind = kind_of(type(certificate))
        advice = "; certify_implies() gives the answer by imsets, which has one" * isinstance(certificate, Entailment)
        raise InputError(f"this {kind} is about distributions, so it has no Lean form{advice}")
    return certificate


def _refuse_a_large_model(certificate: Exportable) -> None:
    """Refuse before the checker, which is slow on such a model, has run."""
    proof = certificate.certificate if isinstance(certificate, Comparison) else certificate
    if isinstance(proof, Model):
        limits.require(len(proof.witness.vertices), limits.MAX_TABLE_VERTICES, "vertices in a whole model")


def _theorem(source: Source, certificate: Exportable) -> Theorem:
    match certificate:
        case Verdict(graph):
            return graphs.category(LeanFile(source, graph.vertices), certificate)
        case Failure(graph, witness, lost):
            return graphs.failure(LeanFile(source, graph.vertices), graph, witness, lost)
        case RefinedSum(_, graph):
            file = LeanFile(source, [*graph.vertices, *certificate.imset.vertices])
            file.imset(certificate.imset)
            return graphs.refined_sum(file, certificate)
        case Comparison(graph, proof):
            assert not isinstance(proof, Verdict | Failure)
            file = _numbered(source, proof, graph.vertices)
            file.imset(proof.imset)
            return graphs.comparison(file, graph, proof)
        case Implication(premises, proof):
            return implication(_numbered(source, proof, _vertices_of(premises)), certificate)
        case Derivation(premises, conclusion, steps):
            statements = [*premises, conclusion, *(step.statement for step in steps)]
            return derived(LeanFile(source, _vertices_of(statements)), certificate)
    file = _numbered(source, certificate, ())
    file.imset(certificate.imset)
    return about_imset(file, certificate)


def _vertices_of(statements: Iterable[CI]) -> tuple[Vertex, ...]:
    return natural({vertex for statement in statements for vertex in statement.vertices})


def _numbered(source: Source, proof: AboutImset, first: Iterable[Vertex]) -> LeanFile:
    """Number the vertices, with those of a witness that is a table before all."""
    mentioned = [proof.statement] if isinstance(proof, Represents | NotRepresented) else []
    vertices = dict.fromkeys([*first, *proof.imset.vertices, *_vertices_of(mentioned)])
    witness = getattr(proof, "witness", None)
    seen = witness.vertices if isinstance(witness, Witness) else ()
    return LeanFile(source, [*(vertex for vertex in seen if vertex in vertices), *vertices])
