"""Every derivation in proofs/ runs, and is listed in its README."""

import io
import runpy
import sys
from pathlib import Path

import pytest

FOLDER = Path(__file__).resolve().parents[1] / "proofs"


@pytest.mark.parametrize("name", sorted(path.name for path in FOLDER.glob("*.py")))
def test_the_derivation_holds(name, monkeypatch):
    output = io.TextIOWrapper(io.BytesIO(), encoding="cp1252", write_through=True)  # a pipe on Windows
    monkeypatch.setattr(sys, "stdout", output)
    runpy.run_path(str(FOLDER / name), run_name="__main__")
    assert output.buffer.getvalue().decode()
    assert f"({name})" in (FOLDER / "README.md").read_text(encoding="utf-8")
