"""A certificate as a short argument in LaTeX."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from imsets.algebra.certificate import Certificate
from imsets.algebra.derivation import Derivation
from imsets.algebra.imset import Imset
from imsets.algebra.labels import Ground, latex_label, latex_set, signed_sum
from imsets.algebra.statement import CI, Term, latex_sum
from imsets.bits.transforms import expand
from imsets.cone.certificates import (
    Implication,
    Model,
    NotCombinatorial,
    NotRepresented,
    NotStructural,
    Represents,
    Structural,
)
from imsets.cone.witnesses import AnyWitness
from imsets.errors import InputError
from imsets.graphs.values import ADMG
from imsets.markov.certificates import Category, Comparison, RefinedSum, Verdict
from imsets.runtime.limits import require_items

MAX_DISPLAYED_TERMS = 2**13

_PREAMBLE = "\\documentclass{article}\n\\usepackage{amsmath}\n\\begin{document}\n"
_GREEK = "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi - pi rho varsigma sigma tau"
_COMMANDS = {
    chr(code): name
    for code, name in enumerate(f"{_GREEK} upsilon varphi chi psi omega".split(), start=ord("α"))
    if name != "-"
} | {c: unicodedata.name(c).split()[-1].title().replace("Lamda", "Lambda") for c in "ΓΔΘΛΞΠΣΥΦΨΩ"}
_ACCENTED = "àáâãäåæçèéêëìíîïñòóôõöøùúûüýÿćčěğłńňőœřśşšůűźżž"


def derivation(certificate: Certificate, *, standalone: bool = True) -> str:
    r"""Verify a certificate, and return its argument in LaTeX: a whole document, or paragraphs that need `amsmath`.

    >>> from imsets import certify_structural, semi_elementary
    >>> print(derivation(certify_structural(semi_elementary({1}, {2})), standalone=False))
    \noindent\textbf{Claim.} The imset $u$ is combinatorial.
    ...
    $u = u_{\langle 1 \perp\!\!\!\perp 2 \rangle}$.
    ...
    """
    if not isinstance(certificate, Certificate):
        raise InputError(f"expected a certificate, such as certify_structural() returns, not {certificate!r}")
    certificate.verify()
    lines = [
        rf"\noindent\textbf{{Claim.}} {_claim(certificate)}",
        "",
        r"\medskip\noindent\textbf{Proof.}",
        r"Write $u_{\langle A \perp\!\!\!\perp B \mid C \rangle}$ for",
        r"$\delta_C - \delta_{A \cup C} - \delta_{B \cup C} + \delta_{A \cup B \cup C}$.",
        *_argument(certificate),
    ]
    body = "".join(map(_portable, "\n".join(lines))) + "\n"
    return f"{_PREAMBLE}{body}\\end{{document}}\n" if standalone else body


def _portable(character: str) -> str:
    """pdfLaTeX stops at a character that its fonts lack, so such a one is shown by its code point."""
    if character.isascii() or character in _ACCENTED + _ACCENTED.upper() + "ß":
        return character
    return rf"\ensuremath{{\{_COMMANDS[character]}}}" if character in _COMMANDS else f"[U+{ord(character):04X}]"


def _claim(certificate: Certificate) -> str:
    match certificate:
        case Structural(multiplier=1):
            return "The imset $u$ is combinatorial."
        case Represents(statement=statement):
            return f"The imset $u$ represents ${statement.to_latex()}$."
        case NotRepresented(statement=statement):
            return f"The imset $u$ is structural, and does not represent ${statement.to_latex()}$."
        case Implication(holds=holds, conclusion=conclusion):
            verb = "follows from the premises" if holds else "does not follow from the premises by imsets"
            return f"The statement ${conclusion.to_latex()}$ {verb}."
        case Derivation(conclusion=conclusion):
            return f"The statement ${conclusion.to_latex()}$ follows from the premises."
        case Comparison(holds=False):
            return "The imset $u$ does not define the model of the graph $G$."
    return certificate.claim[0].upper() + certificate.claim[1:].replace("the imset", "the imset $u$") + "."


def _argument(certificate: Certificate) -> Iterator[str]:
    match certificate:
        case Structural(imset, multiplier, terms):
            yield from _sum(imset, multiplier, terms)
            yield "So $u$ is structural, and represents each statement in this sum."
        case Represents(imset, statement, multiplier, terms):
            yield from _sum(imset, multiplier, [Term(1, statement), *terms])
            yield f"Taking the first term away leaves a structural imset, so $u$ represents ${statement.to_latex()}$."
        case NotStructural(imset, witness):
            yield from ("Here", _display(f"u = {_imset(imset)}"), *_witness(witness))
            yield r"So $\langle m, v \rangle \geq 0$ for every structural $v$. But"
            yield _display(_product(witness, imset, "u") + " < 0")
            yield "So $u$ is not structural."
        case NotCombinatorial(structural):
            yield from _argument(structural)
            yield "An exhaustive search by computer, not shown here, finds no such sum for $u$ itself."
        case NotRepresented(structural, statement, witness):
            yield from (*_argument(structural), *_witness(witness))
            yield f"With $t = {latex_sum([Term(1, statement)])}$,"
            yield _display(_product(witness, structural.imset, "u"), _product(witness, statement.imset(), "t"))
            yield r"So $\langle m, k u - t \rangle < 0$ for every $k$, and $k u - t$ is never structural."
        case Model(structural, witness):
            yield from (*_argument(structural), *_witness(witness))
            yield _display(_product(witness, structural.imset, "u"))
            yield "So $m$ vanishes on each statement that $u$ represents. By a finite check, the elementary statements"
            yield "on which $m$ vanishes are the semi-graphoid closure of the terms, all of which $u$ represents."
        case RefinedSum(structural, graph):
            yield from _argument(structural)
            yield f"The terms include the refined Markov property of the graph with {_graph(graph)}."
        case Implication(premises, proof):
            yield f"Let $u$ be the sum of the imsets of the premises: {_statements(premises)}."
            yield from _argument(proof)
            if proof.holds:
                yield "Pair the sum with the multi-information of a distribution that obeys the premises, if finite."
                yield "The left side gives 0 and no term on the right is negative, so each term is 0."
            else:
                yield "The statement may still hold in every distribution that obeys the premises."
        case Verdict(graph, category, proof):
            yield f"Let $u$ be the standard imset of the graph $G$ with {_graph(graph)}."
            yield from _argument(proof)
            if isinstance(proof, NotRepresented):
                yield f"Yet ${proof.statement.to_latex()}$ is an m-separation in $G$."
            elif category is Category.I:
                yield "The semi-graphoid closure of the terms is the set of m-separations of $G$."
            for theorem in certificate.rests_on:
                yield f"We use the theorem of Hu and Evans that {theorem.split(' (proposition')[0]}."
        case Comparison(_, Verdict() as verdict):
            yield from _argument(verdict)
        case Comparison(graph, proof):
            yield from (f"Let $G$ be the graph with {_graph(graph)}.", *_argument(proof))
            if isinstance(proof, Model):
                yield "That closure is the set of m-separations of $G$."
            elif isinstance(proof, Represents | NotRepresented):
                yield f"Yet ${proof.statement.to_latex()}$ is {'not ' * proof.holds}an m-separation in $G$."
        case Derivation():
            yield from ("Each step is a premise, or follows by a semi-graphoid rule.", rf"\[{certificate.to_latex()}\]")
        case _:
            raise InputError(f"there is no derivation for a certificate of the kind {type(certificate).__name__}")


def _display(*formulas: str) -> str:
    """Set formulas apart. They stay in-line mathematics, which TeX breaks into lines and pages by itself."""
    lines = ",\\\\\n".join(f"${formula}$" for formula in formulas).replace(" + ", "\n+ ").replace(" - ", "\n- ")
    return f"\\begin{{quote}}\\raggedright\n{lines}.\n\\end{{quote}}"


def _require_short(count: int) -> None:
    require_items(count, "terms in one formula", "save the certificate itself instead", MAX_DISPLAYED_TERMS)


def _imset(imset: Imset) -> str:
    _require_short(len(imset))
    return imset.to_latex()


def _sum(imset: Imset, multiplier: int, terms: Sequence[Term]) -> Iterator[str]:
    _require_short(len(terms))
    yield from ("Here", _display(f"u = {_imset(imset)}"), "Comparing coefficients shows that")
    yield _display(f"{signed_sum([(multiplier, 'u')])} = {latex_sum(terms)}")


def _witness(witness: AnyWitness) -> Iterator[str]:
    """Define m by its values or by its Möbius coefficients, whichever are fewer."""
    ground, whole = Ground(witness.vertices), len(witness.values) - 1
    values = {mask: value for mask, value in enumerate(witness.values) if value}
    inverse = expand(((whole ^ mask, 0, value) for mask, value in values.items()), sign=-1)
    if len(inverse) < len(values):
        values, rule = {whole ^ mask: value for mask, value in inverse.items()}, r"\sum_{S \subseteq A} y(S)"
    else:
        rule = rf"y(A \cap {latex_set(witness.vertices)})"
    yield from (f"Let $m(A) = {rule}$, where", _display(f"y = {_imset(Imset.from_bits(ground, values))}"))
    yield r"A finite check shows that $m$ is supermodular: $\langle m, v \rangle \geq 0$ for every elementary $v$."


def _product(witness: AnyWitness, imset: Imset, name: str) -> str:
    products = (
        (value, witness.values[mask]) for mask, value in sorted(imset.to_bits(Ground(witness.vertices)).items())
    )
    terms = (
        (value, ("" if abs(value) == 1 else r" \cdot ") + (f"{m}" if m > 0 else f"({m})")) for value, m in products if m
    )
    steps = dict.fromkeys([signed_sum(terms, minus="-"), str(witness.pair(imset))])
    return rf"\langle m, {name} \rangle = {' = '.join(steps)}"


def _listed(items: Iterable[str], separator: str = ",") -> str:
    return f"{separator}\n".join(f"${item}$" for item in items) or "none"


def _statements(statements: Iterable[CI]) -> str:
    return _listed((statement.to_latex() for statement in statements), ";")


def _graph(graph: ADMG) -> str:
    kinds = ((graph.directed, r"\to"), (graph.bidirected, r"\leftrightarrow"))
    edges = [f"{latex_label(a)} {sign} {latex_label(b)}" for pairs, sign in kinds for a, b in pairs]
    vertices = f"the vertices {_listed(map(latex_label, graph.vertices))}" if graph.vertices else "no vertices"
    return f"{vertices}\nand {f'the edges {_listed(edges)}' if edges else 'no edges'}"
