"""The certificates about distributions save and load, and altered copies don't pass."""

import pickle
from fractions import Fraction

import attrs
import pytest

import imsets
from imsets import (
    CI,
    CertificateError,
    ImsetsError,
    Information,
    LinearCode,
    Relation,
    Witness,
    certify_entails,
    certify_implies,
    load_certificate,
    save_certificate,
)
from imsets.algebra.certificate import certificate_to_json
from imsets.export.certificates import certificate_from_json
from imsets.symbolic import prove
from tests.checker.truth import is_true
from tests.entailment.test_inequalities import INGLETON, ZHANG_YEUNG
from tests.examples import cycle
from tests.export.test_certificates import alterations, places, replaced

CERTIFICATES = {
    "by imsets": lambda: certify_entails("a:b|c; a:c|d; a:d|b; a:e", "a:c|b"),
    "by a rule": lambda: certify_entails("a:be; a:b|ce; c:d|ae; c:d|be", "c:d|e"),
    "a rule": lambda: certify_entails("12|; 12|3; 34|1; 34|2", "34|").steps[0],
    "a code": lambda: certify_entails("a:b; a:c", "a:bc"),
    "a table": lambda: certify_entails("13|2; 13|4; 13|24; 24|", "13|"),
    "a sum": lambda: prove("I(x;w) / 2 <= 1", "x:zw|y; H(y) <= 3/2"),
    "an identity": lambda: prove("H(a,b) = H(b)", "H(a|b) = 0"),
    "a violation": lambda: prove("H(a) <= 1", "a:b; H(a) = H(b)"),
    "ingleton": lambda: prove(INGLETON),
    "a loss": lambda: imsets.classify(cycle(5)).obstruction(),
    "a negative product": lambda: imsets.classify(cycle(6)).obstruction(),
    "not shannon": lambda: prove(ZHANG_YEUNG, "a:b"),
}


@pytest.fixture(params=CERTIFICATES, scope="module")
def certificate(request):
    return CERTIFICATES[request.param]()


def test_they_are_values_that_save_and_load(certificate, tmp_path):
    save_certificate(certificate, tmp_path / "proof.json")
    loaded = load_certificate(tmp_path / "proof.json")
    loaded.verify()
    names = vars(imsets) | {"Fraction": Fraction}
    assert loaded == certificate == pickle.loads(pickle.dumps(certificate)) == eval(repr(certificate), names)
    assert hash(loaded) == hash(certificate)
    assert imsets.checker.read(certificate_to_json(certificate)).rests_on() == certificate.rests_on


def test_an_altered_copy_is_rejected_unless_it_is_still_true(certificate):
    data, rejected = certificate_to_json(certificate), 0
    for path, value in places(data):
        for other in ["<=", ">=", "=", "1/3", "-1/2", "a", None] if isinstance(value, str) else alterations(value):
            document = replaced(data, path, other)
            try:
                imsets.checker.check(document)
            except (imsets.checker.Rejected, imsets.checker.Malformed):
                rejected += 1
                continue
            altered = certificate_from_json(document)
            assert claim_of(altered) == claim_of(certificate) or is_true(altered), (path, other)
    assert rejected > 20


def claim_of(proof):
    return proof.claim, [getattr(proof, subject, None) for subject in ("premises", "given", "graph")]


def test_each_part_of_a_proof_is_checked():
    rule, code, total, open_ = (CERTIFICATES[name]() for name in ("by a rule", "a code", "a sum", "not shannon"))
    [expansion], violation = total.expansions, CERTIFICATES["a violation"]()
    bit = LinearCode.of(dict.fromkeys("abc", "x"))

    def with_sum(**parts):
        return attrs.evolve(total, expansions=[attrs.evolve(expansion, **parts)])

    def with_values(function):
        table = Witness("abcd", [function(mask.bit_count()) for mask in range(16)])
        return attrs.evolve(open_, polymatroid=imsets.Polymatroid(table))

    cancelling = [Information(sign, [{"x"}]) for sign in (1, -1)]
    faults = {
        "not yet known": attrs.evolve(rule, steps=rule.steps[1:]),
        "no step reaches": attrs.evolve(rule, steps=rule.steps[:1]),
        "proves nothing": imsets.Entailment([], CI({1}, {2}), [certify_implies([], CI({1}, {2}))]),
        "no rule": attrs.evolve(rule.steps[1], given=()),
        "breaks the premise": attrs.evolve(code, distribution=bit),
        "obeys the conclusion": attrs.evolve(code, distribution=code.distribution.margin(["a", "b"])),
        "not basic": with_sum(basic=[*expansion.basic, *cancelling]),
        "known to vanish": attrs.evolve(total, lemmas=[]),
        "what is not given": attrs.evolve(total, independences=[]),
        "negative multiplier": attrs.evolve(
            with_sum(multipliers=[-expansion.multipliers[0]]), constraints=[Relation.parse("H(y) >= 3/2")]
        ),
        "do not add up": with_sum(basic=expansion.basic[1:]),
        "an identity two": attrs.evolve(total, relation=attrs.evolve(total.relation, sign="=")),
        "only one": attrs.evolve(total, distribution=bit),
        "distribution breaks an independence": attrs.evolve(violation, distribution=bit),
        "breaks a constraint": attrs.evolve(violation, distribution=violation.distribution.margin(["a"])),
        "distribution obeys the relation": attrs.evolve(violation, distribution=LinearCode([], [])),
        "H.A.C. < 0": with_values(lambda size: -size),
        "I.A;B.C. < 0": with_values(lambda size: size**2),
        "it breaks an independence": with_values(lambda size: min(size, 1)),
        "polymatroid obeys the relation": with_values(lambda size: size),
    }
    for words, proof in faults.items():
        with pytest.raises(CertificateError, match=words):
            proof.verify()


@pytest.mark.parametrize(
    ("name", "path", "value", "words"),
    [
        ("a code", ("distribution", "modulus"), 4, "prime"),
        ("a table", ("distribution", "rows", 0, 1), "1/2", "add up to 1"),
        ("a table", ("distribution", "rows", 0, 1), 0.25, "must be an integer"),
        ("a table", ("distribution", "rows", 0, 1), "1/0", "must be an integer"),
    ],
)
def test_a_damaged_distribution_is_named(name, path, value, words):
    with pytest.raises(ImsetsError, match=words):
        certificate_from_json(replaced(certificate_to_json(CERTIFICATES[name]()), path, value))
