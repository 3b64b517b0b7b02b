"""Running Lean for the tests. The library is built once, and one run then checks many short exports."""

import fcntl
import os
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest

needs_lean = pytest.mark.skipif(not shutil.which("lake"), reason="`lake` is not on PATH: install conda-forge's lean4")
ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "proofs" / "lean"
AXIOMS = {"propext", "Classical.choice", "Quot.sound"}
_IMPORT = re.compile(r"(?m)^import .*\n")


def run(*command, folder=FOLDER, text=None):
    environment = os.environ | {"LEAN_NUM_THREADS": "1"}
    return subprocess.run(
        command, cwd=folder, input=text, env=environment, capture_output=True, encoding="utf-8", timeout=1800
    )


def output_of(result):
    assert result.returncode == 0, (result.stdout + result.stderr)[-3000:]
    return result.stdout


@cache
def build():
    # Tests that run in parallel share the folder.
    with (FOLDER / "lakefile.toml").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        output_of(run("lake", "build", "--wfail"))


def with_library(*texts):
    """Run Lean once on some files that import the library."""
    build()
    imports = dict.fromkeys(line for text in texts for line in _IMPORT.findall(text))
    joined = "".join([*imports, *(_IMPORT.sub("", text) for text in texts)])
    return run("lake", "env", "lean", "-DwarningAsError=true", "--stdin", text=joined)


def axioms_in(output):
    """Return the axioms of each theorem that Lean was asked about."""
    found = re.findall(r"'([\w.]+)' (?:depends on axioms: \[(.*?)\]|does not depend)", output, re.DOTALL)
    return {name: set(re.findall(r"[\w.]+", axioms)) for name, axioms in found}


def assert_proved(texts):
    """Each text is an export whose namespace is its key."""
    axioms = axioms_in(output_of(with_library(*texts.values())))
    assert axioms.keys() == {f"{name}.claim" for name in texts}
    assert set().union(*axioms.values()) <= AXIOMS
