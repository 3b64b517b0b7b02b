"""Derivations say what their certificates say, and compile."""

import pickle
import shutil
import subprocess

import attrs
import pytest
import sympy

from imsets import (
    ADMG,
    CI,
    AbridgedSum,
    CertificateError,
    Imset,
    InputError,
    NotStructural,
    Witness,
    certify_combinatorial,
    certify_defines_model,
    certify_implies,
    certify_model,
    certify_represents,
    certify_structural,
    classify,
    derive,
    refined_markov_property,
    semi_elementary,
    standard_imset,
    symbolic,
)
from imsets.algebra.labels import spell
from imsets.symbolic import delta, derivation, factorisation, information_inequality, prove, set_symbols
from proofs.five_cycle import FIVE_CYCLE
from proofs.hemmecke import HEMMECKE
from proofs.six_cycle import SIX_CYCLE
from tests.entailment.test_certificates import CERTIFICATES
from tests.examples import CHORDED, cycle

U = semi_elementary({1}, {2, 3})
CHAIN = ADMG.parse("1 -> 2 -> 3")
LABELS = [r"\input{x}", "a_b^c", "50% $&#", "}{", "~<>|\"'`", "", " ", "a\nb", "^^M", "αβΩ", "é", "基因", "🙂", "a + b"]


def compile_latex(text, folder):
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")
    (folder / "proof.tex").write_text(text, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "proof.tex"]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", timeout=120)
    assert run.returncode == 0, run.stdout[-2000:]
    assert "Missing character" not in (folder / "proof.log").read_text(errors="replace")


def document(parts):
    return "\\documentclass{article}\\usepackage{amsmath}\\begin{document}\n" + "\n\n".join(parts) + "\n\\end{document}"


def test_every_kind_of_certificate_compiles(tmp_path):
    long_path = ADMG(directed=[(v, v + 1) for v in range(30)])
    certificates = [
        *map(certify_structural, [U, -U, Imset()]),
        certify_combinatorial(HEMMECKE),
        certify_represents(U, CI({1}, {2})),
        certify_represents(U, CI({2}, {3})),
        certify_model(U),
        certify_implies([CI({1}, {2, 3})], CI({1}, {2}, {3})),
        certify_implies([], CI({1}, {2})),
        *map(classify, [ADMG(), CHAIN, FIVE_CYCLE, SIX_CYCLE, long_path]),
        *(certify_defines_model(u, CHAIN) for u in [U, -U, 0 * U, standard_imset(CHAIN), 2 * standard_imset(CHAIN)]),
    ]
    compile_latex(document(derivation(certificate, standalone=False) for certificate in certificates), tmp_path)


def test_any_label_compiles_as_text(tmp_path):
    labels = [*LABELS, "".join(map(chr, range(0x180))), "".join(map(chr, range(0x390, 0x3D0)))]
    text = derivation(classify(ADMG(labels, [(labels[0], labels[1])])))
    assert r"\input" not in text
    assert "[U+57FA]" in text
    compile_latex(text, tmp_path)


def test_sympy_latex_compiles(tmp_path):
    A, B = set_symbols("pa_v T'")
    formulas = [
        delta((A ^ B) - {r"\input{x}", "a_b"}) ** 2,
        factorisation(FIVE_CYCLE),
        information_inequality(U),
        {1} >= A & B,
    ]
    compile_latex(document(f"${sympy.latex(formula)}$" for formula in formulas), tmp_path)


def test_the_text_holds_the_reason():
    text = " ".join(derivation(classify(SIX_CYCLE)).split())
    assert standard_imset(SIX_CYCLE).to_latex() in text
    assert r"are $x \oplus y$" in text and r"9 \cdot 1 - 5 \cdot 2 = -1" in text
    assert "Hu and Evans" not in text
    assert "Hu and Evans" in derivation(classify(CHAIN))


def test_a_witness_with_large_entries_is_traded_for_a_small_one():
    large = Witness([1, 2, 3], [0, 0, 0, 700, 0, 90, 0, 790])
    assert r"$y = \delta_{\{1,2\}}$" in derivation(NotStructural(-semi_elementary({1}, {2}), large))


def test_the_kinds_for_distributions_and_large_graphs_compile(tmp_path):
    star = classify(ADMG(directed=[(0, v) for v in range(1, 302)]))
    assert isinstance(star.certificate.structural, AbridgedSum)
    long_cycle = classify(cycle(40))
    chorded = certify_combinatorial(standard_imset(CHORDED))
    certificates = [
        *(make() for make in CERTIFICATES.values()),
        *(star, star.certificate, long_cycle, long_cycle.certificate, chorded, attrs.evolve(chorded, cases=None)),
        derive([CI({1}, {2, 3})], CI({1}, {2}, {3})),
        prove("1 <= 0"),
        prove(f"I({','.join(map(spell, LABELS))}; z) >= H(z)"),
    ]
    compile_latex(document(derivation(certificate, standalone=False) for certificate in certificates), tmp_path)
    assert all("$" in certificate._repr_latex_() for certificate in certificates)


def test_a_lemma_prints_as_it_was_stated(tmp_path):
    def u(*sets):
        return symbolic.semi_elementary(*sets, evaluate=False)

    A, B, C, D = set_symbols("A B C D", disjoint=True)
    lemma = sympy.Eq(u(A, B, C) + u(A, C, D) + u(A, D, B), u(A, C, B) + u(A, D, C) + u(A, B, D))
    assert str(lemma) == "Eq(u⟨A,B|C⟩ + u⟨A,C|D⟩ + u⟨A,D|B⟩, u⟨A,B|D⟩ + u⟨A,C|B⟩ + u⟨A,D|C⟩)"
    assert lemma.lhs.doit() == lemma.rhs.doit() and symbolic.is_identity(lemma)
    assert symbolic.to_imset(u(A, B), {A: {1}, B: {2, 3}}) == U and pickle.loads(pickle.dumps(lemma)) == lemma
    X, Y = set_symbols("X Y")
    pages = [
        derivation(lemma, standalone=False),
        derivation(sympy.Eq(delta(X | Y), delta(Y)), assuming=X <= Y, standalone=False),
        derivation(sympy.Eq(delta(X | {1}) + delta(X - {1}), delta(X) + delta(X ^ {1})), standalone=False),
        derivation(sympy.Eq(symbolic.mutual_information(X, X), symbolic.entropy(X)), standalone=False),
        derivation(symbolic.entropy(X, Y) <= symbolic.entropy(X), standalone=False),
    ]
    for page, words in zip(
        pages, ["pairwise disjoint", r"X \cup Y = Y", r"1 \notin X", "By definition", "I(X;Y)"], strict=True
    ):
        assert words in page
    compile_latex(document(pages), tmp_path)
    with pytest.raises(CertificateError, match="differ at"):
        derivation(sympy.Eq(u(A, B, C), u(A, B)))


def test_the_joint_density_cancels():
    equation = factorisation(FIVE_CYCLE)
    assert not equation.has(symbolic.density(FIVE_CYCLE.vertices))
    assert str(factorisation(ADMG.parse("1 <-> 2 <-> 3"))) == "Eq(p({1,3}), p({1})*p({3}))"


def test_a_notebook_shows_mathematics():
    assert r"2u = u_{\langle" in certify_combinatorial(HEMMECKE)._repr_latex_()
    assert r"X_{1} = x" in classify(SIX_CYCLE).obstruction()._repr_latex_()
    assert "(iii)" in classify(cycle(40))._repr_html_()
    statements = refined_markov_property(CHAIN)
    assert statements == (CI({3}, {1}, {2}),) == eval(repr(statements)) == pickle.loads(pickle.dumps(statements))
    assert statements[0].to_latex() in statements._repr_latex_()
    assert (
        r"\{3\} \mid \{2\}" in CHAIN.heads()[2]._repr_latex_() and r"\{3\} \mid \{2\}" in CHAIN.heads()._repr_latex_()
    )


def test_a_witness_is_given_by_its_mobius_coefficients_when_they_are_fewer():
    both = Witness([1, 2, 3], [0, 0, 0, 5, 0, 0, 0, 5])
    text = derivation(NotStructural(-semi_elementary({1}, {2}), both))
    assert r"\sum_{S \subseteq A} y(S)" in text
    assert r"$y = 5\delta_{\{1,2\}}$" in text


def test_a_false_certificate_gets_no_derivation():
    with pytest.raises(CertificateError):
        derivation(attrs.evolve(certify_structural(U), multiplier=5))
    with pytest.raises(InputError):
        derivation(U)
