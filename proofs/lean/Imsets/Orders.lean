import Imsets.Heads
/-! # Topological orders, and the heads and ancestral sets at a vertex -/
namespace Imsets.Graph
variable {G : Graph} {order : List Nat} {A W H : VSet} {i j v : Nat}

theorem mem_take {k} : v ∈ order.take k ↔ v ∈ order ∧ order.idxOf v < k := by
  induction order generalizing k with
  | nil => simp
  | cons a l ih =>
    cases k with
    | zero => simp
    | succ k =>
      by_cases e : a = v
      · simp [e]
      · simp [List.idxOf_cons, ih, beq_false_of_ne e, Ne.symm e]

theorem mem_upTo : v ∈ upTo order i ↔ v ∈ order ∧ order.idxOf v ≤ order.idxOf i := by
  rw [upTo, mem_setOf, mem_take, Nat.lt_succ_iff]

theorem eq_of_idxOf (mem : i ∈ order) (h : order.idxOf i = order.idxOf j) : i = j := by
  have bound := List.idxOf_lt_length_of_mem mem
  rw [← List.getElem_idxOf bound, ← List.getElem_idxOf (x := j) (h ▸ bound)]; congr 1

theorem upTo_antisymm (h : i ∈ upTo order j) (k : j ∈ upTo order i) : i = j :=
  eq_of_idxOf (mem_upTo.1 h).1 (Nat.le_antisymm (mem_upTo.1 h).2 (mem_upTo.1 k).2)

theorem idxOf_lt (h : v ∈ upTo order i \ single i) : order.idxOf v < order.idxOf i :=
  have ⟨mem, le⟩ := mem_upTo.1 (diff_subset h)
  Nat.lt_of_le_of_ne le (mt (eq_of_idxOf mem) (mem_erase.1 h).2)

theorem upTo_first : upTo (i :: order) i = single i := by simp [upTo, setOf]

theorem upTo_later (ne : v ≠ i) : upTo (v :: order) i = single v ∪ upTo order i := by
  simp [upTo, List.idxOf_cons, beq_false_of_ne ne, setOf]

theorem mem_headsAt : H ∈ G.headsAt order i ↔ H ∈ G.heads ∧ i ∈ H ∧ H ⊆ upTo order i := by
  rw [headsAt, List.mem_filter, decide_eq_true_iff]

variable (G order) in
/-- A is an ancestral set whose last vertex is i. -/
structure Last (A : VSet) (i : Nat) : Prop extends G.Sink A i where
  below : A ⊆ upTo order i

theorem Last.mem_order (h : G.Last order A i) : i ∈ order := (mem_upTo.1 (h.below h.mem)).1

theorem Last.headAt [G.Acyclic] (h : G.Last order A i) : G.headIn A i ∈ G.headsAt order i :=
  mem_headsAt.2 ⟨h.head, h.mem_headIn, (subset_ancestors.trans h.ancestors_headIn).trans h.below⟩

namespace Topological
variable (topological : G.Topological order)
include topological

theorem mem : v ∈ order ↔ v ∈ everything G.n := by rw [topological.1.mem_iff, List.mem_range, mem_everything]
theorem nodup : order.Nodup := topological.1.nodup_iff.2 List.nodup_range

/-- An order shows that a graph has no cycle. -/
theorem acyclic (inside : ∀ edge ∈ G.directed ++ G.bidirected, edge.1 < G.n ∧ edge.2 < G.n) : G.Acyclic := by
  have forward {a b} (h : Relation.TransGen (fun a b => (a, b) ∈ G.directed) a b) : order.idxOf a < order.idxOf b := by
    induction h with
    | single e => exact topological.2 _ e
    | tail _ e ih => exact Nat.lt_trans ih (topological.2 _ e)
  exact ⟨inside, fun _ h => Nat.lt_irrefl _ (forward h)⟩

theorem exists_last (inside : W ⊆ everything G.n) (h : W ≠ 0) : ∃ i ∈ W, W ⊆ upTo order i :=
  have ⟨i, mem, last⟩ := exists_largest (order.idxOf ·) h
  ⟨i, mem, fun v m => mem_upTo.2 ⟨topological.mem.2 (inside m), last v m⟩⟩

theorem parent_earlier (below : A ⊆ upTo order i) (h : v ∈ G.parents A) : order.idxOf v < order.idxOf i :=
  have ⟨_, e, child⟩ := mem_parents.1 h; Nat.lt_of_lt_of_le (topological.2 _ e) (mem_upTo.1 (below child)).2

theorem last (ancestral : G.Ancestral A) (mem : i ∈ A) (below : A ⊆ upTo order i) : G.Last order A i :=
  ⟨⟨ancestral, mem, fun h => Nat.lt_irrefl _ (topological.parent_earlier below h)⟩, below⟩

variable [G.Acyclic]

theorem ancestral_upTo : G.Ancestral (upTo order i) :=
  ⟨fun _ m => topological.mem.1 (mem_upTo.1 m).1, fun _ m =>
    mem_upTo.2 ⟨topological.mem.2 (parents_inside m), Nat.le_of_lt (topological.parent_earlier (subset_refl _) m)⟩⟩

theorem last_upTo (mem : i ∈ order) : G.Last order (upTo order i) i :=
  topological.last topological.ancestral_upTo (mem_upTo.2 ⟨mem, Nat.le_refl _⟩) (subset_refl _)

theorem last_ancestors (h : H ∈ G.headsAt order i) : G.Last order (G.ancestors H) i :=
  have ⟨head, mem, below⟩ := mem_headsAt.1 h
  ⟨sink_head head mem, ancestors_least below topological.ancestral_upTo.closed⟩

/-- Marginalising part of a head at i leaves an ancestral set whose last vertex is i. -/
theorem last_marginalise {K : VSet} (h : H ∈ G.headsAt order i) (sub : K ⊆ H \ single i) :
    G.Last order (G.ancestors H \ K) i :=
  have whole := topological.last_ancestors h
  topological.last (whole.diff fun _ m => (sink_head (mem_headsAt.1 h).1 (diff_subset (sub m))).childless)
    (mem_diff.2 ⟨whole.mem, fun m => not_mem_erase (sub m)⟩) (diff_subset.trans whole.below)

theorem mem_ancestralAt : A ∈ G.ancestralAt order i ↔ G.Last order A i := by
  rw [ancestralAt, List.mem_filter, decide_eq_true_iff, mem_subsets]
  refine ⟨fun ⟨below, mem, same⟩ => topological.last ?_ mem below, fun h => ⟨h.below, h.mem, h.ancestors_eq⟩⟩
  exact same ▸ ancestral_ancestors (below.trans topological.ancestral_upTo.inside)

end Topological

/-- Sorting the vertices by their sets of ancestors gives a topological order. -/
theorem exists_topological [G.Acyclic] : ∃ order, G.Topological order := by
  let before (a b : Nat) : Bool := Nat.ble (G.ancestors (single a)) (G.ancestors (single b))
  have perm := List.mergeSort_perm (List.range G.n) before
  have sorted := List.pairwise_mergeSort (le := before) (by simpa [before] using fun _ _ _ => Nat.le_trans)
    (by simpa [before] using fun _ _ => Nat.le_total ..) (List.range G.n)
  generalize (List.range G.n).mergeSort before = order at perm sorted
  refine ⟨order, perm, fun (a, b) e => Nat.lt_of_not_le fun le => Nat.not_le.2 (ancestors_lt e) ?_⟩
  have bound {v} (h : v < G.n) := List.idxOf_lt_length_of_mem (perm.mem_iff.2 (List.mem_range.2 h))
  have ⟨ha, hb⟩ := Acyclic.inside _ (List.mem_append_left G.bidirected e)
  rcases Nat.lt_or_eq_of_le le with lt | same
  · simpa [before] using List.pairwise_iff_getElem.1 sorted _ _ (bound hb) (bound ha) lt
  · exact Nat.le_of_eq (congrArg (G.ancestors <| single ·) (eq_of_idxOf (List.idxOf_lt_length_iff.1 (bound hb)) same))

end Imsets.Graph
