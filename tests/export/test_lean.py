"""The Lean export. Lean's kernel accepts each kind of certificate, and rejects false claims."""

import re
from itertools import combinations, pairwise

import attrs
import pytest

from imsets import (
    ADMG,
    CI,
    CertificateError,
    InputError,
    LimitError,
    NotStructural,
    Structural,
    Term,
    Witness,
    certify_combinatorial,
    certify_defines_model,
    certify_entails,
    certify_implies,
    certify_model,
    certify_represents,
    certify_structural,
    classify,
    delta,
    derive,
    random_admg,
    refined_imset,
    semi_elementary,
    standard_imset,
    to_lean,
)
from imsets.cone.witnesses import SparseWitness
from imsets.export.certificates import parse_certificate
from imsets.export.lean import limits
from imsets.markov.certificates import Comparison, Failure, Verdict
from imsets.markov.obstructions import Obstruction
from proofs.hemmecke import HEMMECKE
from tests.export.kernel import AXIOMS, ROOT, assert_proved, axioms_in, needs_lean, output_of, run, with_library

AWKWARD = ['-/ "\n#eval 1 /-', "«»\r\\", "end", "1", 1, -1, "", "é\u2028\0"]
PREMISES = [CI.parse("1:2"), CI.parse("1:3|2")]


def cycle(n, rest=""):
    return ADMG.parse(" <-> ".join(map(str, [*range(1, n + 1), 1])) + rest)


def chain(start, stop):
    return " -> ".join(map(str, range(start, stop + 1)))


def short(certificate, name="Certificate"):
    return to_lean(certificate, standalone=False, namespace=name)


def claim_of(certificate):
    return " ".join(re.search(r"(?s)theorem claim :(.*?):=", short(certificate))[1].split())


def failure_of(graph):
    proof = classify(graph).certificate
    return Failure(graph, SparseWitness(proof.witness.coefficients), getattr(proof, "statement", None))


def five_cycle_loses(a, b):
    return Verdict(cycle(5), "ii", certify_represents(standard_imset(cycle(5)), CI({a}, {b})))


def with_stand_in(graph, other):
    return attrs.evolve(classify(graph), stand_in=other)


def about_imsets():
    u, wide = standard_imset(ADMG.parse("1 -> 2 -> 4, 2 <-> 3 <-> 4")), CI({1, 2}, {3, 4}, {5})
    return {
        "Zero": certify_structural(0 * u),
        "Wide": Structural(3 * wide.imset(), 1, [Term(3, wide), Term(1, CI((), {1}))]),
        "Hemmecke": certify_combinatorial(HEMMECKE),
        "Negative": certify_structural(-u),
        "Constant": NotStructural(delta({1, 2}), Witness([9, 2], [-(10**30)] * 4)),
        "Partial": NotStructural(-wide.imset(), Witness([4, 1], [-7, -7, -7, 10**30])),
        "LongTable": NotStructural(delta(range(11)), Witness(range(11), [-1] * 2**11)),
        "Yes": certify_represents(u, CI.parse("1:3")),
        "Trivial": certify_represents(u, CI((), {7})),
        "No": certify_represents(u, CI.parse("1:7|2")),
        "Whole": certify_model(u),
        "Follows": certify_implies(PREMISES, CI.parse("1:23")),
        "DoesNotFollow": certify_implies(PREMISES, CI.parse("2:3")),
        "Derived": derive(PREMISES, CI.parse("1:2|3")),
        "Entailed": certify_entails([*PREMISES, CI.parse("4:5")], CI.parse("1:3")),
    }


def about_graphs():
    g, path = ADMG.parse("1 -> 2 -> 4, 2 <-> 3 <-> 4"), ADMG.parse("1 <-> 2 <-> 3 <-> 4")
    long_chain, refuted = classify(ADMG.parse(chain(1, 12))), failure_of(cycle(6))
    return {
        "Empty": classify(ADMG([])),
        **{f"Loses{a}{b}": five_cycle_loses(a, b) for a, b in [(1, 3), (1, 4), (2, 4), (2, 5), (3, 5)]},
        "Random": classify(random_admg(5, seed=1)),
        "Chord": classify(cycle(6, ", 1 <-> 4")),
        "SixCycle": Verdict(cycle(6), "iii", refuted),
        "Loses": Comparison(cycle(5), failure_of(cycle(5))),
        "Obstructed": Obstruction(cycle(6), cycle(6).vertices, witness=refuted.witness),
        "LongChain": long_chain,
        "Refined": long_chain.certificate,
        "StandIn": with_stand_in(ADMG.parse("1 <-> 2 <-> 3"), ADMG.parse("1 -> 2 <- 3")),
        "StandInLoses": with_stand_in(cycle(5, ", 6 <-> 7"), cycle(5, ", 6 -> 7")),
        "Defines": certify_defines_model(refined_imset(path) + semi_elementary({1}, {3}), path),
        "TooMuch": certify_defines_model(standard_imset(path) + semi_elementary({1}, {2}), path),
        "TooLittle": certify_defines_model(semi_elementary({1}, {3}), path),
        "Nothing": certify_defines_model(-standard_imset(g), g),
        "Labels": classify(ADMG(AWKWARD, pairwise(AWKWARD))),
    }


def stored():
    lines = (ROOT / "tests" / "stored" / "certificates-1.jsonl").read_text(encoding="utf-8").splitlines()
    return {f"Stored{number}": parse_certificate(line) for number, line in enumerate(lines)}


@needs_lean
@pytest.mark.parametrize("certificates", [about_imsets, about_graphs, stored])
def test_every_kind_is_proved(certificates):
    assert_proved({name: short(certificate, name) for name, certificate in certificates().items()})


@needs_lean
def test_one_file_stands_alone(tmp_path):
    (tmp_path / "Claim.lean").write_text(to_lean(classify(cycle(5))), encoding="utf-8")
    output = output_of(run("lean", "-DwarningAsError=true", "Claim.lean", folder=tmp_path))
    assert axioms_in(output) == {"Certificate.claim": AXIOMS}


def test_a_verdict_states_its_whole_claim():
    u = "G.standardImset"
    assert claim_of(classify(ADMG.parse(chain(1, 200)))) == (
        f"G.Acyclic ∧ Structural 200 {u} ∧ ∀ t : Statement, t.Valid 200 → (Represents 200 {u} t ↔ G.Separates t)"
    )
    assert claim_of(five_cycle_loses(2, 5)) == (
        f"G.Acyclic ∧ Structural 5 {u} ∧ (∀ t : Statement, t.Valid 5 → Represents 5 {u} t → G.Separates t) ∧ "
        f"¬Represents 5 {u} ([v2] ⫫ [v5] | []) ∧ G.Separates ([v2] ⫫ [v5] | [])"
    )
    assert claim_of(classify(cycle(6, ", " + chain(6, 40)))) == f"G.Acyclic ∧ ¬Structural 40 {u}"
    assert claim_of(certify_combinatorial(HEMMECKE)) == "Structural 5 u ∧ ¬Combinatorial 5 u"


@needs_lean
def test_false_claims_are_rejected():
    perfect, loss = classify(ADMG.parse("1 -> 2 -> 3")), classify(cycle(5))
    borrowed = with_stand_in(ADMG.parse("1 <-> 2 <-> 3"), ADMG.parse("1 -> 2 <- 3"))
    summed = certify_structural(semi_elementary({1}, {3}, {2}))
    refuted = NotStructural(-semi_elementary({1}, {2}), Witness([1, 2], [0, 0, 0, 1]))
    changes = {
        "Cyclic": (perfect, r"\(v2, v3\)", "(v2, v3), (v3, v1)"),
        "FewerHeads": (classify(ADMG.parse("1 <-> 2")), r"0x2, 0x3", "0x2"),
        "Separated": (loss, r"\(\[v\d\] ⫫ \[v\d\] \| \[\]\)", "([v1] ⫫ [v3] | [v2])"),
        "OtherGraph": (classify(cycle(6)), r"\(v1, v6\),", ""),
        "Inequivalent": (borrowed, r"\(v3, v2\)", "(v1, v3), (v3, v2)"),
        "Multiplier": (certify_represents(summed.imset, CI.parse("1:3|2")), "multiplier := 1", "multiplier := 2"),
        "Term": (summed, ".mk 0x1 0x2 0x4|.mk 0x1 0x4 0x2", ".mk 0x1 0x2 0x0"),
        "Submodular": (refuted, "table := 0x1000", "table := 0x0100"),
        "Flat": (refuted, "table := 0x1000", "table := 0x0000"),
        "Listed": (certify_model(semi_elementary({1}, {2})), r"\(\[v1\] ⫫ \[v2\] \| \[\]\)", ""),
        "Premise": (derive(PREMISES, CI.parse("1:2|3")), r"\[v1\] ⫫ \[v3\] \| \[v2\]", "[v1] ⫫ [v3] | []"),
    }
    altered = [short(loss, "Honest")]
    for name, (certificate, old, new) in changes.items():
        text, count = re.subn(old, new, short(certificate, name))
        assert count, name
        altered.append(text)
    result = with_library(*altered)
    axioms = axioms_in(result.stdout)
    assert result.returncode == 1 and axioms["Honest.claim"] <= AXIOMS
    assert {name for name in axioms if "sorryAx" in axioms[name]} == {f"{name}.claim" for name in changes}
    assert all("`decide`" in line for line in result.stdout.splitlines() if ": error" in line), result.stdout[:3000]


def test_a_file_holds_only_the_lemmas_that_it_needs():
    text = to_lean(classify(cycle(5)))
    assert text.count("theorem separates_of_represents ") == 1
    assert not re.search(r"(?m)^import|theorem (closure_refined|same_imset_iff|characteristic_le) ", text)
    assert "separates_of_represents" not in to_lean(classify(cycle(6)))


def test_a_label_stays_in_its_comment():
    lines = [line for line in short(classify(ADMG(AWKWARD))).splitlines() if "-- the vertex" in line]
    assert [line.split()[1] for line in lines] == ["w0", "w1", "v_end", "v_1", "v1", "w5", "w6", "w7"]
    assert lines[0] == r'def w0 : Nat := 0  -- the vertex "-/ \"\u{a}#eval 1 /-"'


def test_bad_input_is_refused():
    with pytest.raises(InputError, match="expected a certificate"):
        to_lean(cycle(5))
    with pytest.raises(CertificateError, match="do not add up"):
        to_lean(Structural(semi_elementary({1}, {2}), 1, []))
    for name in ["", "end", "A\n#eval 1", "Imsets", "A.Type", None]:
        with pytest.raises(InputError, match="a Lean namespace"):
            short(classify(cycle(4)), name)


def test_a_claim_about_distributions_is_refused():
    ingleton = certify_entails([CI.parse(text) for text in ["1:2", "1:2|3", "3:4|1", "3:4|2"]], CI.parse("3:4"))
    for certificate in [ingleton, certify_entails(PREMISES, CI.parse("2:3")), classify(cycle(6)).obstruction()]:
        with pytest.raises(InputError, match="distributions"):
            to_lean(certificate)


def test_too_much_work_is_refused():
    # Each vertex has a bidirected edge to all but one, so every equivalent graph has many large heads.
    dense = ADMG(range(10), [], [(a, b) for a, b in combinations(range(10), 2) if a // 2 != b // 2])
    with pytest.raises(LimitError, match="terms in the head formula for Lean"):
        to_lean(classify(dense))
    with pytest.raises(LimitError, match="vertices for Lean"):
        to_lean(certify_structural(semi_elementary({0}, {1}, range(2, limits.MAX_VERTICES + 1))))
    with pytest.raises(LimitError, match=r"vertices in category \(i\) or \(ii\)"):
        to_lean(classify(ADMG.parse(chain(0, limits.MAX_HEAD_VERTICES))))
    complete = ADMG(range(11), combinations(range(11), 2))
    with pytest.raises(LimitError, match="vertices in a whole model"):
        to_lean(Comparison(complete, certify_model(standard_imset(complete))))
    with pytest.raises(LimitError, match="values of a witness"):
        limits.WitnessWork().add({2**30 - 1: -1, 3: 1})
