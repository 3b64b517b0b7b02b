"""The example notebook runs in a real kernel, and shows what it should."""

from pathlib import Path

import nbformat
from nbclient import NotebookClient


def test_the_example_notebook(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    notebook = nbformat.read(Path(__file__).parents[2] / "docs" / "lab.ipynb", as_version=4)
    NotebookClient(notebook, timeout=300).execute(cwd=tmp_path)
    report, census, survey = (
        output.data for cell in notebook.cells for output in cell.get("outputs", []) if "data" in output
    )
    assert "A smallest counterexample" in report["text/plain"]
    assert report["text/html"].count('class="node"') == 5
    assert census["text/plain"].splitlines()[-2].split() == ["all", "313", "233", "142", "312", "1", "0"]
    assert "share of the graphs" in survey["text/html"]
    assert "100 random" in survey["text/plain"]
