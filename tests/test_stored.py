"""Files of each released format keep opening. Never regenerate them: add new ones for a new version."""

import json
import shutil
from pathlib import Path

from imsets import PAG, read_graph
from imsets.export.certificates import certificate_from_json
from imsets.lab import census

STORED = Path(__file__).parent / "stored"


def test_every_kind_of_certificate():
    lines = (STORED / "certificates-1.jsonl").read_text().splitlines()
    proofs = [certificate_from_json(json.loads(line)) for line in lines]
    for proof in proofs:
        proof.verify()
    assert len({type(proof) for proof in proofs}) == 9


def test_a_graph():
    assert read_graph(STORED / "graph-1.json") == PAG.parse('a o-> 1 <-> "2" <-o d')


def test_a_census_folder(tmp_path):
    folder = shutil.copytree(STORED / "census-1", tmp_path / "census")
    written = {file: file.stat().st_mtime_ns for file in folder.iterdir()}
    assert census(3, folder=folder) == census(3)
    assert {file: file.stat().st_mtime_ns for file in folder.iterdir()} == written
