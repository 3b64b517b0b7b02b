"""The checker stands alone, and a broken search does not get past it."""

import ast
import json
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from imsets import CI, certify_implies, checker, classify, save_certificate
from imsets.algebra.certificate import certificate_to_json
from tests.checker import mutants
from tests.examples import cycle

FOLDER = Path(checker.__file__).parent


def test_it_imports_only_the_standard_library():
    for file in FOLDER.glob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                assert {alias.name for alias in node.names} <= sys.stdlib_module_names
            elif isinstance(node, ast.ImportFrom):
                assert node.level == 1 or (node.level == 0 and node.module.split(".")[0] in sys.stdlib_module_names)


def test_a_copy_runs_with_nothing_installed(tmp_path):
    def run(text):
        (tmp_path / "proof.json").write_text(text, encoding="utf-8")
        command = [sys.executable, "-S", "-E", "-m", "checker", "proof.json"]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="ascii")
        assert "Traceback" not in result.stderr
        return result.returncode, result.stdout

    shutil.copytree(FOLDER, tmp_path / "checker")
    save_certificate(classify(cycle(5).relabel({1: "größe"})), tmp_path / "proof.json")
    good = (tmp_path / "proof.json").read_text()
    status, report = run("\ufeff" + good)
    assert status == 0 and "category (ii)" in report and "proposition 4" in report
    no = certificate_to_json(certify_implies([CI({1}, {2}, {3})], CI({1}, {2})))
    reports = [json.dumps({"implies": answer, "certificate": no}) for answer in (False, True)]
    texts = [*reports, good.replace('"ii"', '"i"'), good[:-9], "[" * 980 + "]" * 980]
    assert [run(text)[0] for text in texts] == [0, 1, 1, 2, 2]


def test_a_slip_in_the_missing_sets_is_caught():
    file = mutants.PACKAGE / "bits" / "families.py"
    source = file.read_text(encoding="utf-8")
    assert source.count(" & ancestor[b]") == 1
    found = mutants.outcomes(mutants.Mutant(file, 0, "", "", source.replace(" & ancestor[b]", "")))
    assert found["false claim rejected"] and not found["false claim accepted"]


@pytest.mark.skipif(sys.platform == "win32", reason="a mutant is bounded by POSIX limits")
def test_a_sample_of_mutants():
    found = sum(map(mutants.outcomes, mutants.sample(6)), Counter())
    assert found["true claim accepted"] and not found["false claim accepted"]
