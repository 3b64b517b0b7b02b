import copy
import pickle

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import imsets
from imsets import (
    ADMG,
    CI,
    Category,
    CertificateError,
    ImsetsError,
    InputError,
    NotCombinatorial,
    NotRepresented,
    NotStructural,
    ParseError,
    RefinedSum,
    Structural,
    Verdict,
    Witness,
    certify_combinatorial,
    certify_defines_model,
    certify_implies,
    certify_model,
    certify_represents,
    certify_structural,
    classify,
    load_certificate,
    save_certificate,
    semi_elementary,
    standard_imset,
)
from imsets.algebra.certificate import certificate_to_json
from imsets.export.certificates import certificate_from_json
from tests.checker.truth import is_true
from tests.examples import CHORDED, TALK, cycle

U = standard_imset(TALK)
CERTIFICATES = {
    "structural": lambda: certify_structural(U),
    "not structural": lambda: certify_structural(U - semi_elementary({2}, {3})),
    "not combinatorial": lambda: certify_combinatorial(standard_imset(CHORDED)),
    "represents": lambda: certify_represents(U, CI({1}, {3})),
    "not represented": lambda: certify_represents(U, CI({1}, {4})),
    "model": lambda: certify_model(U),
    "implied": lambda: certify_implies([CI({"a"}, {"b", "7"})], CI({"a"}, {"b"}, {"7"})),
    "not implied": lambda: certify_implies([CI({"a"}, {"b"})], CI({"a"}, {"b"}, {7})),
    "i": lambda: classify(TALK),
    "ii": lambda: classify(cycle(5)),
    "iii": lambda: classify(cycle(6)),
    "refined": lambda: classify(ADMG.parse("1->2->3->4->5->6->7->8->9->10, 2<->11<->3")),
    "derivation": lambda: imsets.derive([CI({"a"}, {"b"}), CI({"a"}, {1}, {"b"})], CI({"a"}, {"b"}, {1})),
    "defines": lambda: certify_defines_model(2 * U, TALK),
    "says more": lambda: certify_defines_model(U + semi_elementary({1}, {2}), TALK),
}


@pytest.fixture(params=CERTIFICATES, scope="module")
def certificate(request):
    return CERTIFICATES[request.param]()


def test_certificates_are_values_that_save_and_load(certificate, tmp_path):
    save_certificate(certificate, tmp_path / "proof.json")
    loaded = load_certificate(tmp_path / "proof.json")
    loaded.verify()
    assert loaded == certificate == pickle.loads(pickle.dumps(certificate)) == eval(repr(certificate), vars(imsets))
    assert hash(loaded) == hash(certificate)


def test_very_long_integers_are_stored(tmp_path):
    proof = certify_structural(10**5000 * U)
    save_certificate(proof, tmp_path / "proof.json")
    assert load_certificate(tmp_path / "proof.json") == proof


def places(data, path=()):
    yield path, data
    for key, part in data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ():
        yield from places(part, (*path, key))


def replaced(data, path, value):
    if not path:
        return value
    altered = copy.copy(data)
    altered[path[0]] = replaced(data[path[0]], path[1:], value)
    return altered


def alterations(value):
    if isinstance(value, int):
        return [value + 1, value - 1, -value]
    if isinstance(value, list):
        return [value[1:], value[:-1], value + value[:1], value[::-1]]
    return ["i", "ii", "iii", "model", "structural"] if isinstance(value, str) else []


def test_an_altered_certificate_is_rejected_unless_it_is_still_true(certificate):
    data, rejected = certificate_to_json(certificate), 0
    for path, value in [*places(data)][:: 1 + len(str(data)) // 1200]:
        for other in alterations(value):
            try:
                altered = certificate_from_json(replaced(data, path, other))
                altered.verify()
            except (CertificateError, InputError):
                rejected += 1
            else:
                assert altered == certificate or is_true(altered), (path, other)
    assert rejected > 20


def test_each_part_of_a_proof_is_checked():
    lost = classify(cycle(5)).certificate
    values = lost.witness.values
    first, *rest = lost.structural.terms
    extra = [imsets.Term(sign, CI({1}, {2})) for sign in (1, -1)]
    model = certify_model(U)
    faults = {
        "not supermodular": attrs.evolve(lost, witness=attrs.evolve(lost.witness, values=[*values[:-1], -(10**6)])),
        "vanishes on the statement": attrs.evolve(lost, statement=first.statement),
        "does not vanish on the imset": attrs.evolve(lost, structural=certify_structural(lost.statement.imset())),
        "do not add up": attrs.evolve(lost.structural, terms=rest),
        "not positive": attrs.evolve(lost.structural, terms=[first, *rest, *extra]),
        "multiplier": Structural(-U, 0, []),
        "is a sum of elementary": NotCombinatorial(certify_structural(U)),
        "outside the closure": attrs.evolve(model, witness=attrs.evolve(model.witness, values=[0] * 16)),
        "not the graph's model": Verdict(cycle(5), Category.I, lost.structural),
        "leave out a refined": Verdict(cycle(5), Category.I, RefinedSum(lost.structural, cycle(5))),
        "not an m-separation": Verdict(TALK, Category.II, certify_represents(U, CI({1}, {4}))),
        "does not show category": Verdict(cycle(5), Category.III, lost),
        "not about this graph": attrs.evolve(classify(TALK), graph=cycle(4)),
    }
    for words, proof in faults.items():
        with pytest.raises(CertificateError, match=words):
            proof.verify()


def test_a_part_of_the_wrong_kind_is_rejected(certificate):
    others = [None, *(make() for make in CERTIFICATES.values()), NotStructural(U, Witness((), [0]))]
    for name in {"structural", "witness", "certificate"} & attrs.fields_dict(type(certificate)).keys():
        for other in others:
            altered = attrs.evolve(certificate, **{name: other})
            try:
                altered.verify()
            except CertificateError:
                continue
            assert is_true(altered)


def test_a_refutation_cannot_stand_in_for_a_sum():
    no = classify(cycle(6)).certificate
    lift = -no.witness.pair(no.imset)
    m = Witness(no.witness.vertices, [x + lift * (mask & 5 == 5) for mask, x in enumerate(no.witness.values)])
    for forged in (Verdict(cycle(6), "ii", NotRepresented(no, CI({1}, {3}), m)), NotCombinatorial(no)):
        with pytest.raises(CertificateError, match='kind must be "structural"'):
            forged.verify()


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4) | st.sampled_from(["0x", "-0xff"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["kind", "left", "x"]), inner),
    max_leaves=4,
)


@settings(max_examples=40)
@given(data=st.data())
def test_the_loader_meets_any_damage_with_a_named_error(certificate, data):
    document = certificate_to_json(certificate)
    path = data.draw(st.sampled_from([path for path, _ in places(document)]))
    try:
        altered = certificate_from_json(replaced(document, path, data.draw(json_values)))
        altered.verify()
    except ImsetsError as error:
        assert str(error).isprintable()
    else:
        assert is_true(altered)


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda text: text[:-20], "not JSON"),
        (lambda text: "[" * 100_000, "not JSON"),
        (lambda text: "[]", "not a certificate"),
        (lambda text: text.replace('"version": 2', '"version": 3'), "version 3"),
        (lambda text: text.replace('"version": 2', '"version": 2, "category": "iii"'), "given twice"),
        *((lambda text, n=n: text.replace('"i"', "[" * n + "]" * n), "damaged") for n in range(900, 1000, 7)),
        (
            lambda text: text.replace('"multiplier": 1', '"multiplier": 1.0'),
            "certificate.multiplier must be an integer",
        ),
        (lambda text: text.replace('"terms"', '"term"'), 'certificate has no "terms"'),
    ],
)
def test_a_damaged_file_says_where(tmp_path, edit, words):
    file = tmp_path / "proof.json"
    save_certificate(classify(TALK), file)
    file.write_text(edit(file.read_text()))
    with pytest.raises(ParseError, match=words):
        load_certificate(file)
