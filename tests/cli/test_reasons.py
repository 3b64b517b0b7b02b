"""implies and prove."""

import json

import pytest

from tests.cli.test_commands import python, run
from tests.entailment.test_inequalities import INGLETON, ZHANG_YEUNG


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["implies", "a:b|c", "a:c|b", "--then", "a:b"], 1, "a, b and c are a fair bit x"),
        (["implies", "a:b; a:b|c", "c:d|a", "c:d|b", "--then", "c:d"], 0, "Studený"),
        (["implies", "a:b; a:b|c", "c:d|a", "c:d|b", "--then", "c:d", "--by-imsets"], 1, "not by imsets"),
        (["implies", "13|2; 13|4; 13|24; 24|; 51|", "--then", "13|"], 1, "1/4\n  5 is constant."),
        (["prove", "I(a;b|c) <= H(a)", "--given", "a _||_ b"], 0, "= I(a;c) + H(a|b,c)"),
        (["prove", "-H(a) >= -2", "--given", "H(a) = H(b)", "--given", "H(b) <= 2"], 0, "[2 − H(b)]"),
        (["prove", INGLETON], 1, "probability"),
        (["prove", ZHANG_YEUNG], 3, "not of Shannon type"),
    ],
)
def test_each_answer_has_a_reason_and_a_certificate(arguments, status, words, tmp_path):
    result = run(*arguments, "--certificate", tmp_path / "proof.json", "--latex", tmp_path / "a.tex")
    assert result.exit_code == status and words in result.stdout
    assert "Verified" in run("verify", tmp_path / "proof.json", "--latex", tmp_path / "b.tex").stdout
    assert (tmp_path / "a.tex").read_bytes() == (tmp_path / "b.tex").read_bytes()
    report = json.loads(run(*arguments, "--json").stdout)
    key = "holds" if "holds" in report else "implies"
    assert report[key] is {0: True, 1: False, 3: None}[status]
    assert run("verify", "-", input=json.dumps(report)).exit_code == 0
    assert run("verify", "-", input=json.dumps(report | {key: not report[key]})).exit_code == 1


@pytest.mark.parametrize("arguments", [["implies", "ab|c; cd|e; ea|b; bd|a", "--then", "ad|"], ["prove", INGLETON]])
def test_no_time_is_no_answer(arguments, tmp_path):
    result = run(*arguments, "--time-limit", 0, "--certificate", tmp_path / "proof.json")
    assert result.exit_code == 3 and "Open" in result.stdout and not (tmp_path / "proof.json").exists()


def test_the_command_needs_no_sympy():
    start = "import sys; sys.modules['sympy'] = None; sys.argv[1:] = ['prove', 'H(a) <= H(a,b)']"
    assert "H(b|a)" in python(f"{start}; import imsets.cli as c; c.main()")
