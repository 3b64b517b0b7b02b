"""Derivations say what their certificates say, and compile."""

import shutil
import subprocess

import attrs
import pytest
import sympy

from imsets import (
    ADMG,
    CI,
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
    semi_elementary,
    standard_imset,
)
from imsets.symbolic import delta, derivation, factorisation, information_inequality, set_symbols
from proofs.five_cycle import FIVE_CYCLE
from proofs.hemmecke import HEMMECKE
from proofs.six_cycle import SIX_CYCLE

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


def test_the_text_holds_the_numbers():
    certificate = classify(SIX_CYCLE)
    product = certificate.certificate.witness.pair(standard_imset(SIX_CYCLE))
    text = " ".join(derivation(certificate).split())
    assert standard_imset(SIX_CYCLE).to_latex() in text
    assert f"{product} < 0" in text
    assert "Hu and Evans" not in text
    assert "Hu and Evans" in derivation(classify(CHAIN))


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
