"""The Lean export. Lean's kernel accepts each kind of certificate, and rejects altered ones."""

import re
import shutil
import subprocess
from itertools import pairwise
from pathlib import Path

import attrs
import pytest

from imsets import (
    ADMG,
    CI,
    CertificateError,
    InputError,
    LimitError,
    NotCombinatorial,
    NotStructural,
    Structural,
    Term,
    Witness,
    certify_defines_model,
    certify_implies,
    certify_model,
    certify_represents,
    certify_structural,
    classify,
    delta,
    random_admg,
    refined_imset,
    semi_elementary,
    standard_imset,
)
from imsets.export.lean import to_lean
from imsets.export.lean_file import library
from proofs.hemmecke import HEMMECKE

needs_lean = pytest.mark.skipif(not shutil.which("lean"), reason="`lean` is not on PATH: install conda-forge's lean4")
ROOT = Path(__file__).parents[2]
AWKWARD = ['-/ "\n#eval 1 /-', "«»\r\\", "end", "1", 1, -1, "", "é\u2028\0"]


def cycle(n, rest=""):
    return ADMG.parse(" <-> ".join(map(str, [*range(1, n + 1), 1])) + rest)


def chain(start, stop):
    return " -> ".join(map(str, range(start, stop + 1)))


def body(certificate):
    return to_lean(certificate).removeprefix(library())


def run_lean(text, folder):
    (folder / "Claim.lean").write_text(text, encoding="utf-8")
    command = ["lean", "-DwarningAsError=true", "Claim.lean"]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", timeout=600)


def axioms_of(bodies, folder):
    """Check many claims after one copy of the library. Return Lean's run, and the axioms of each claim."""
    result = run_lean(library() + "".join(f"\nnamespace {k}{v}end {k}\n" for k, v in bodies.items()), folder)
    found = re.findall(r"'(\w+)\.Certificate\.claim' depends on axioms: \[(.*?)\]", result.stdout, re.DOTALL)
    return result, {name: set(re.findall(r"[\w.]+", axioms)) for name, axioms in found}


def assert_proved(bodies, folder):
    result, axioms = axioms_of(bodies, folder)
    assert result.returncode == 0, result.stdout[:3000]
    assert axioms.keys() == bodies.keys()
    assert set().union(*axioms.values()) <= {"propext", "Classical.choice", "Quot.sound"}


@needs_lean
def test_every_kind_is_proved(tmp_path):
    g = ADMG.parse("1 -> 2 -> 4, 2 <-> 3 <-> 4")
    u, wide, path = standard_imset(g), CI({1, 2}, {3, 4}, {5}), ADMG.parse("1 <-> 2 <-> 3 <-> 4")
    awkward = ADMG(AWKWARD, pairwise(AWKWARD))
    premises = [CI.parse("1:2"), CI.parse("1:3|2")]
    certificates = {
        "Empty": classify(ADMG([])),
        "Zero": certify_structural(0 * u),
        "Wide": Structural(3 * wide.imset(), 1, [Term(3, wide), Term(1, CI((), {1}))]),
        "Hemmecke": NotCombinatorial(certify_structural(HEMMECKE)),
        "Negative": certify_structural(-u),
        "Constant": NotStructural(delta({1, 2}), Witness([9, 2], [-(10**30)] * 4)),
        "Partial": NotStructural(-wide.imset(), Witness([4, 1], [-7, -7, -7, 10**30])),
        "Yes": certify_represents(u, CI.parse("1:3")),
        "Trivial": certify_represents(u, CI((), {7})),
        "No": certify_represents(u, CI.parse("1:7|2")),
        "Whole": certify_model(standard_imset(cycle(5))),
        "Follows": certify_implies(premises, CI.parse("1:23")),
        "DoesNotFollow": certify_implies(premises, CI.parse("2:3")),
        "Perfect": classify(g),
        "Chord": classify(cycle(6, ", 1 <-> 4")),
        "SixCycle": classify(cycle(6)),
        "LongChain": classify(ADMG.parse(chain(1, 70))),
        "LargeLoss": classify(cycle(5, ", " + chain(5, 14))),
        "Defines": certify_defines_model(refined_imset(cycle(5)), cycle(5)),
        "Standard": certify_defines_model(u, g),
        "TooMuch": certify_defines_model(standard_imset(path) + semi_elementary({1}, {2}), path),
        "TooLittle": certify_defines_model(semi_elementary({1}, {3}), path),
        "Nothing": certify_defines_model(-u, g),
        "Labels": certify_defines_model(delta(AWKWARD), awkward),
    }
    assert_proved({name: body(certificate) for name, certificate in certificates.items()}, tmp_path)


@needs_lean
def test_the_five_cycle_loses_its_marginal_independences(tmp_path):
    verdict = classify(cycle(5))
    bodies = {}
    for a, b in [(1, 3), (1, 4), (2, 4), (2, 5), (3, 5)]:
        loss = certify_represents(standard_imset(cycle(5)), CI({a}, {b}))
        text = bodies[f"Loses{a}{b}"] = body(attrs.evolve(verdict, certificate=loss))
        assert f"¬Represents 5 G.standardImset ([v{a}] ⫫ [v{b}] | [])" in text
    assert_proved(bodies, tmp_path)


@needs_lean
def test_lean_agrees_on_random_graphs(tmp_path):
    assert_proved({f"Seed{seed}": body(classify(random_admg(5, seed=seed))) for seed in range(3)}, tmp_path)


@needs_lean
def test_altered_certificates_are_rejected(tmp_path):
    perfect, loss = body(classify(ADMG.parse("1 -> 2 -> 3"))), body(classify(cycle(5)))
    refuted = body(NotStructural(-semi_elementary({1}, {2}), Witness([1, 2], [0, 0, 0, 1])))
    model = body(certify_model(semi_elementary({1}, {2})))
    # The imset and its sum stay right here, so only the comparison with the m-separations can fail.
    overclaim = re.sub(r"(?s)(theorem claim :).*(#print)", r"\1 CLAIM\n\2", loss)
    everything = "∀ t : Statement, t.Valid 5 → G.Separates t → Represents 5 u t"
    changes = {
        "Multiplier": (perfect, "multiplier := 1", "multiplier := 2"),
        "Term": (perfect, ".mk 0x1 0x4 0x2", ".mk 0x1 0x4 0x0"),
        "Edge": (perfect, r"\(v2, v3\)", "(v3, v2)"),
        "Statement": (loss, r"\(\[v\d\] ⫫ \[v\d\] \| \[\]\)", "([v1] ⫫ [v3] | [v2])"),
        "Overclaim": (overclaim, "CLAIM", f"{everything} := G.represents_all sum_checked (by decide +kernel)"),
        "Submodular": (refuted, "table := 0x1000", "table := 0x0100"),
        "Flat": (refuted, "table := 0x1000", "table := 0x0000"),
        "Listed": (model, r"\(\[v1\] ⫫ \[v2\] \| \[\]\)", ""),
    }
    altered = {name: re.sub(old, new, text) for name, (text, old, new) in changes.items()}
    assert all(altered[name] != text for name, (text, _, _) in changes.items())
    result, axioms = axioms_of({"Honest": loss} | altered, tmp_path)
    assert result.returncode == 1
    assert {name for name in axioms if "sorryAx" in axioms[name]} == altered.keys()
    assert "Honest" in axioms
    assert all("`decide`" in line for line in result.stdout.splitlines() if ": error" in line), result.stdout[:3000]


def test_the_library_is_kept_once_and_takes_nothing_on_trust():
    assert not re.search(r"\b(sorry|axiom|native_decide|unsafe|implemented_by|import)\b|\+native", library())
    assert not list((ROOT / "src").rglob("*.lean"))


def test_a_label_stays_in_its_comment():
    lines = [line for line in body(classify(ADMG(AWKWARD))).splitlines() if "-- the vertex" in line]
    assert [line.split()[1] for line in lines] == ["w0", "w1", "v_end", "v_1", "v1", "w5", "w6", "w7"]
    assert lines[0] == r'def w0 : Nat := 0  -- the vertex "-/ \"\u{a}#eval 1 /-"'


def test_a_large_graph_says_what_is_not_proved():
    text = body(classify(ADMG.parse(chain(1, 30))))
    assert "Not proved here: that u is the standard imset of G" in text
    assert "standardImset" not in text


def test_refusals():
    with pytest.raises(InputError, match="expected a certificate"):
        to_lean(cycle(5))
    with pytest.raises(CertificateError, match="do not add up"):
        to_lean(Structural(semi_elementary({1}, {2}), 1, []))
    with pytest.raises(LimitError, match="witness in Lean"):
        to_lean(NotStructural(delta(()), Witness(range(13), [-1] * 2**13)))
