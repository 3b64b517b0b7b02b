"""The Lean library builds, its theorems rest on Lean's own axioms, and its definitions are the package's."""

import json
import random
import re
from itertools import combinations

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
from imsets.checker.verdicts import theorems
from tests.export.kernel import AXIOMS, FOLDER, ROOT, axioms_in, build, needs_lean, output_of, run, with_library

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
import Imsets.Definitions.Characteristic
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


def draw(seed):
    """Return a graph and a topological order that is not that of its labels. A pair may have both kinds of edge."""
    source = random.Random(seed)
    # Lean's definitions try every subset, so most graphs have four vertices.
    n = seed if seed < 7 else source.choices([4, 5], [4, 1])[0]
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
    questions = "import Imsets.Theorems\n" + "".join(f"#print axioms Imsets.{name}\n" for name in THEOREMS)
    axioms = axioms_in(output_of(with_library(questions)))
    assert set(THEOREMS) >= PROPOSITIONS
    assert axioms.keys() == {f"Imsets.{name}" for name in THEOREMS}
    assert set().union(*axioms.values()) <= AXIOMS


@needs_lean
def test_the_definitions_agree_with_the_package(tmp_path):
    cases = [draw(seed) for seed in range(300)]
    numbers = ([order, sum(graph.directed, ()), sum(graph.bidirected, ())] for graph, order in cases)
    lines = "".join(";".join(" ".join(map(str, part)) for part in parts) + "\n" for parts in numbers)
    (program := tmp_path / "Evaluate.lean").write_text(EVALUATE, encoding="utf-8")
    build()
    reports = output_of(run("lake", "env", "lean", "--run", program, text=lines)).splitlines()
    for (graph, order), report in zip(cases, reports, strict=True):
        for (name, rows), found in zip(expected(graph, order).items(), json.loads(report), strict=True):
            assert sorted(found) == sorted(rows), f"{name} of {graph!r} in the order {order}"
    assert sum(not graph.is_simple() for graph, _ in cases) > 100


def test_no_module_takes_anything_on_trust():
    for path in (FOLDER / "Imsets").rglob("*.lean"):
        source = path.read_text(encoding="utf-8")
        assert not re.search(r"\b(sorry|axiom|native_decide|unsafe|implemented_by|set_option)\b|\+native", source), path
        assert not re.search(r"(?m)^import (?!Imsets\.)", source), path


def test_the_library_is_kept_once():
    assert not list((ROOT / "src").rglob("*.lean"))


def test_each_theorem_that_a_verdict_rests_on_is_cited_by_its_name():
    trusted = theorems("i", refined=True, borrowed=True, stand_in=True)
    cited = [re.search(r"proved in Lean as Imsets\.(\w+)\)$", theorem)[1] for theorem in trusted]
    assert cited == ["markov_equivalence", "nothing_more", "markov_properties", "small_sets"]
    assert set(cited) <= set(THEOREMS)


def test_each_name_that_the_manual_cites_is_a_theorem():
    pages = [ROOT / "README.md", ROOT / "proofs" / "README.md", *(ROOT / "docs").glob("*.md")]
    cited = {name for page in pages for name in re.findall(r"\bImsets\.([a-z]\w+)", page.read_text(encoding="utf-8"))}
    assert PROPOSITIONS <= cited <= set(THEOREMS)


def test_the_manual_names_each_theorem():
    manual = (ROOT / "docs" / "theorems.md").read_text(encoding="utf-8")
    assert [name for name in THEOREMS if f"`{name}`" not in manual] == []
