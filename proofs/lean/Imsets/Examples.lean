import Imsets.Separation
import Imsets.Theorems
/-! # No theorem is empty

Each theorem is applied to a graph that meets its hypotheses, and gives a fact about that graph.
-/
namespace Imsets.Examples
open Graph

/-- Graphs here are numbered in a topological order. -/
theorem acyclic {G : Graph} (h : G.Topological (List.range G.n) ∧
    ∀ edge ∈ G.directed ++ G.bidirected, edge.1 < G.n ∧ edge.2 < G.n := by decide +kernel) : G.Acyclic :=
  h.1.acyclic h.2

/-! ## A simple MAG that is equivalent to no DAG -/

/-- 0 → 1 ↔ 3 ← 2. -/
def mag : Graph := ⟨4, [(0, 1), (2, 3)], [(1, 3)]⟩

theorem mag_simple : mag.Simple := by unfold Simple; decide +kernel

theorem mag_isMAG : mag.IsMAG := by
  refine ⟨acyclic, fun a b e => ?_, fun a b lt inside apart => ⟨0, ?_⟩⟩
  · obtain ⟨rfl, rfl⟩ | ⟨rfl, rfl⟩ : a = 1 ∧ b = 3 ∨ b = 1 ∧ a = 3 := by simpa [Edge, mag] using e
    all_goals decide +kernel
  · have table : ∀ p ∈ pairs 4, p ∉ mag.directed → p ∉ mag.bidirected →
        Statement.isValid 4 ⟨single p.1, single p.2, 0⟩ ∧ mag.separates? ⟨single p.1, single p.2, 0⟩ = some true := by
      decide +kernel
    exact (table (a, b) (mem_pairs.2 ⟨lt, inside⟩) (apart ⟨.tail, .arrow, ·⟩) (apart ⟨.arrow, .arrow, .inl ·⟩)).imp
      isValid_sound separates

theorem mag_perfect : mag.PerfectlyMarkovian := (simple_mags mag mag_isMAG mag_simple).1

theorem mag_separation : mag.Separation ([0] ⫫ [2, 3] | []) :=
  ⟨isValid_sound (by decide +kernel), separates (by decide +kernel)⟩

/-- u_G represents 0 ⊥ 23, -/
example : Represents 4 mag.standardImset ([0] ⫫ [2, 3] | []) := (mag_perfect.2 _ mag_separation.1).2 mag_separation.2

/-- so the hypothesis of `nothing_more` can hold, -/
example : mag.Separates ([0] ⫫ [2, 3] | []) :=
  nothing_more mag acyclic _ mag_separation.1 ((mag_perfect.2 _ mag_separation.1).2 mag_separation.2)

/-- and u_G does not represent 0 ⊥ 3 | 1. -/
example : ¬Represents 4 mag.standardImset ([0] ⫫ [3] | [1]) :=
  mt (nothing_more mag acyclic _ (isValid_sound (by decide +kernel))) (connects (by decide +kernel))

/-- u_G itself meets the hypotheses of `minimality`. Three pairs are not adjacent. -/
example : degree 4 mag.standardImset = 3 ∧ ∀ A ⊆ everything 4,
    characteristic 4 mag.standardImset A ≤ mag.characteristicImset A :=
  ⟨by decide +kernel, (minimality mag acyclic _ mag_perfect.1 fun t h => (mag_perfect.2 t h.1).2 h.2).1⟩

/-- The pair 03 is missing, so the characteristic form is zero there. -/
example : characteristic 4 mag.standardImset (setOf [0, 3]) = 0 :=
  ((head_formula mag acyclic).2.2 _ (by decide +kernel)).trans (by decide +kernel)

/-- The path 0 → 1 ↔ 3 is open given 1. -/
example : ¬mag.Separates ([0] ⫫ [3] | [1]) := fun h =>
  (walks_and_paths mag acyclic _ (isValid_sound (by decide +kernel))).1 h 0 (by decide) 3 (by decide) .arrow _ <|
    .step (z := .arrow) (.edge (x := .tail) (y := .arrow) (b := 1) (.head _) (by decide))
      (by unfold Open; decide +kernel) (.inl (.head _)) (by decide)

/-! ## DAGs, and Markov equivalence -/

/-- 0 → 1 → 2. -/
def chain : Graph := ⟨3, [(0, 1), (1, 2)], []⟩

/-- 0 → 2 ← 1. -/
def collider : Graph := ⟨3, [(0, 2), (1, 2)], []⟩

/-- 0 ↔ 2 ↔ 1. -/
def confounded : Graph := ⟨3, [], [(0, 2), (1, 2)]⟩

example : termCount 3 collider.standardImset ≤ 6 :=
  (dag_formula collider ⟨acyclic, rfl⟩ [1, 0, 2] (by decide +kernel)).2.2.1

example : ∀ t, collider.Separation t ↔ confounded.Separation t :=
  (markov_equivalence collider confounded acyclic acyclic rfl).2.1 (same_imset (by decide +kernel))

example : ¬∀ t, collider.Separation t ↔ chain.Separation t := fun same =>
  absurd (congrFun ((markov_equivalence collider chain acyclic acyclic rfl).2.2 same) 0) (by decide +kernel)

/-! ## A graph with heads of three vertices -/

/-- The bidirected 5-cycle. -/
def cycle : Graph := ⟨5, [], [(0, 1), (1, 2), (2, 3), (3, 4), (4, 0)]⟩

/-- Its decomposition has a negative term that is not zero. -/
example : cycle.standardImset = ∑ term ∈ cycle.decomposition [0, 1, 2, 3, 4], term.1 • term.2.imset ∧
    ∃ term ∈ cycle.decomposition [0, 1, 2, 3, 4], term.1 = -1 ∧ term.2.B ≠ 0 :=
  ⟨(decomposition_theorem cycle acyclic _ (by decide +kernel)).1, by decide +kernel⟩

/-- Its refined property gives 0 ⊥ 2, and does not give 0 ⊥ 2 | 1. -/
example : Closure 5 (cycle.refined [4, 2, 0, 3, 1]) ([0] ⫫ [2] | []) ∧
    ¬Closure 5 (cycle.refined [4, 2, 0, 3, 1]) ([0] ⫫ [2] | [1]) :=
  have closure t := (markov_properties cycle acyclic [4, 2, 0, 3, 1] (by decide +kernel) t).2.2
  ⟨(closure _).2 ⟨isValid_sound (by decide +kernel), separates (by decide +kernel)⟩,
    fun h => connects (by decide +kernel) ((closure _).1 h).2⟩

/-! ## Lists of heads -/

/-- The full list passes, and none that lacks a head, repeats one, or holds a set that is not one. -/
example :
    let list (last : List (List Nat)) : HeadList := [(0, [single 0]), (1, [single 1]), (2, last.map setOf)]
    confounded.checkHeads (list [[2], [0, 2], [1, 2], [0, 1, 2]]) ∧
    ¬confounded.checkHeads (list [[0, 2], [1, 2], [0, 1, 2]]) ∧
    ¬confounded.checkHeads (list [[2], [0, 2], [1, 2]]) ∧
    ¬confounded.checkHeads (list [[2], [2], [0, 2], [1, 2], [0, 1, 2]]) ∧
    ¬collider.checkHeads (list [[2], [0, 2]]) := by decide +kernel

/-- A list of heads and a sum of the refined statements prove category (i), with no search through the subsets. -/
example : mag.Acyclic ∧ mag.PerfectlyMarkovian := by
  let list : HeadList := [(0, [single 0]), (1, [single 1]), (2, [single 2]), (3, [single 3, setOf [1, 3]])]
  let sum : Decomposition := ⟨1, [⟨[2] ⫫ [0, 1] | [], 1⟩, ⟨[3] ⫫ [0] | [2], 1⟩]⟩
  have ⟨heads, total, refined⟩ : mag.checkHeads list ∧ sum.check 4 (mag.listedFormula list) ∧
      among (mag.listedRefined list) sum.statements := by decide +kernel
  have ⟨acyclic, topological, _⟩ := checkHeads_sound heads
  refine ⟨acyclic, topological.perfect_of_refined ?_ fun t h => ?_⟩ <;> rw [listed_standardImset heads]
  · exact sum.structural total
  · exact sum.represents total _ refined t ((listed_refined heads).1 h)

end Imsets.Examples
