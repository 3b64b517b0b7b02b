"""The Lean library builds, its theorems rest on Lean's own axioms, and its definitions are the package's."""

import json
import random
import re
import shutil
import subprocess
from itertools import combinations
from pathlib import Path

import pytest

from imsets import (
    ADMG,
    characteristic_imset,
    decompose,
    ordered_markov_property,
    power_dag,
    reduced_markov_property,
    refined_markov_property,
    standard_imset,
)
from imsets.export.lean_file import library

needs_lean = pytest.mark.skipif(not shutil.which("lake"), reason="`lake` is not on PATH: install conda-forge's lean4")
ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "proofs" / "lean"
THEOREMS = re.findall(r"(?m)^theorem (\w+)", (FOLDER / "Imsets" / "Theorems.lean").read_text(encoding="utf-8"))
PROPOSITIONS = {
    "head_formula",
    "dag_formula",
    "markov_equivalence",
    "nothing_more",
    "simple_mags",
    "decomposition_theorem",
    "markov_properties",
    "minimality",
}

# Reads a graph and an order from each line, and prints what the definitions give, as JSON.
EVALUATE = """
open Imsets

def edges : List Nat → List (Nat × Nat)
  | a :: b :: rest => (a, b) :: edges rest
  | _ => []

def row (t : Statement) : List Int := [t.A, t.B, t.C].map Int.ofNat

def report (G : Graph) (order : List Nat) : List (List (List Int)) :=
  let formula := G.headFormula G.heads
  let u := Imset.of formula
  let values (f : Imset) := (subsets (everything G.n)).map fun S => [Int.ofNat S, f S]
  [ G.heads.map fun H => [H, G.tail H].map Int.ofNat,
    values u,
    values G.characteristicImset,
    [[degree G.n u, termCount G.n u]],
    (G.ordered order).map row,
    (G.reduced order).map row,
    (G.refined order).map row,
    order.flatMap fun i => (G.headsAt order i).flatMap fun H =>
      (G.refinedEdges order i H).map fun (source, k) => [source, k, H].map Int.ofNat,
    ((G.decomposition order).filter (·.2.B != 0)).map fun (sign, t) => sign :: row t ]

example (G : Graph) : G.standardImset = .of (G.headFormula G.heads) := rfl

def main : IO Unit := do
  for line in ← (← IO.getStdin).lines do
    let [order, directed, bidirected] := (line.splitOn ";").map fun part => (part.splitOn " ").filterMap String.toNat?
      | throw (.userError line)
    let G : Graph := ⟨order.length, edges directed, edges bidirected⟩
    unless G.Topological order do throw (.userError line)
    IO.println (toString (report G order))
"""


def run(*command, folder=FOLDER, text=None):
    result = subprocess.run(command, cwd=folder, input=text, capture_output=True, encoding="utf-8", timeout=1200)
    assert result.returncode == 0, (result.stdout + result.stderr)[-3000:]
    return result.stdout


def draw(seed):
    """Return a graph and a topological order that is not that of its labels. A pair may have both kinds of edge."""
    source = random.Random(seed)
    # Lean's definitions try every subset, so few graphs have six vertices.
    n = seed if seed < 7 else source.choices([4, 5, 6], [30, 19, 1])[0]
    order = source.sample(range(n), n)
    directed, bidirected = (
        [pair for pair in combinations(order, 2) if source.random() < density]
        for density in (source.uniform(0, 0.5), source.uniform(0.2, 0.7))
    )
    return ADMG(range(n), directed, bidirected), order


def expected(graph, order):
    def statements(found):
        return [list(statement.to_bits(graph.ground)) for statement in found]

    u, mask = standard_imset(graph), graph.mask
    edges = power_dag(graph, order, refined=True).edges
    return {
        "heads and tails": [[mask(head.vertices), mask(head.tail)] for head in graph.heads()],
        "standard imset": [list(entry) for entry in enumerate(u.to_dense())],
        "characteristic imset": [list(entry) for entry in enumerate(characteristic_imset(graph).to_dense())],
        "degree and terms": [[u.degree(), len(u)]],
        "ordered": statements(ordered_markov_property(graph, order)),
        "reduced": statements(reduced_markov_property(graph, order)),
        "refined": statements(refined_markov_property(graph, order)),
        "refined edges": [[mask(e.source.vertices), e.marginalised, mask(e.target.vertices)] for e in edges],
        "decomposition": [[t.coefficient, *t.statement.to_bits(graph.ground)] for t in decompose(graph, order)],
    }


@needs_lean
def test_the_library_builds_and_each_theorem_uses_only_leans_axioms():
    run("lake", "build", "--wfail")
    questions = "import Imsets.Theorems\n" + "".join(f"#print axioms Imsets.{name}\n" for name in THEOREMS)
    answers = run("lake", "env", "lean", "--stdin", text=questions)
    axioms = dict(re.findall(r"'Imsets\.(\w+)' depends on axioms: \[(.*?)\]", answers, re.DOTALL))
    assert axioms.keys() == set(THEOREMS) >= PROPOSITIONS
    for name, used in axioms.items():
        assert set(re.findall(r"[\w.]+", used)) <= {"propext", "Classical.choice", "Quot.sound"}, name


@needs_lean
def test_the_definitions_agree_with_the_package(tmp_path):
    cases = [draw(seed) for seed in range(300)]
    numbers = ([order, sum(graph.directed, ()), sum(graph.bidirected, ())] for graph, order in cases)
    lines = "".join(";".join(" ".join(map(str, part)) for part in parts) + "\n" for parts in numbers)
    (tmp_path / "Evaluate.lean").write_text(library(["Definitions.Characteristic"]) + EVALUATE, encoding="utf-8")
    reports = run("lean", "--run", "Evaluate.lean", folder=tmp_path, text=lines).splitlines()
    for (graph, order), report in zip(cases, reports, strict=True):
        for (name, rows), found in zip(expected(graph, order).items(), json.loads(report), strict=True):
            assert sorted(found) == sorted(rows), f"{name} of {graph!r} in the order {order}"
    assert sum(not graph.is_simple() for graph, _ in cases) > 100


def test_no_module_takes_anything_on_trust():
    for path in (FOLDER / "Imsets").rglob("*.lean"):
        source = path.read_text(encoding="utf-8")
        assert not re.search(r"\b(sorry|axiom|native_decide|unsafe|implemented_by|set_option)\b|\+native", source), path
        assert not re.search(r"(?m)^import (?!Imsets\.)", source), path


def test_a_verdicts_theorems_stand_without_the_others():
    text = library(["Perfect", "Equivalence", "HeadLists"])
    needed = ["separates_of_represents", "closure_refined", "same_imset_iff", "Topological.standardImset_eq"]
    assert [text.count(f"theorem {name} ") for name in needed] == [1, 1, 1, 1]
    assert not re.search(r"characteristic_inversion|dag_deltas|Simple\.perfect|characteristic_le", text)


def test_the_manual_names_each_theorem():
    manual = (ROOT / "docs" / "theorems.md").read_text(encoding="utf-8")
    assert [name for name in THEOREMS if f"`{name}`" not in manual] == []
