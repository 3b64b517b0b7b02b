import Imsets.Characteristic
/-! # Counting the terms of a standard imset -/
namespace Imsets

theorem sum_le_of_subset {α : Type} [DecidableEq α] {l r : List α} (f : α → Nat) (nodup : l.Nodup) (sub : l ⊆ r) :
    ∑ x ∈ l, f x ≤ ∑ x ∈ r, f x := by
  induction l generalizing r with
  | nil => exact Nat.zero_le _
  | cons a l ih =>
    have ⟨fresh, nodup⟩ := List.nodup_cons.1 nodup
    rw [((List.perm_cons_erase (sub (.head l))).map f).sum_nat]
    exact Nat.add_le_add_left
      (ih nodup fun x m => (List.mem_erase_of_ne fun e : x = a => fresh (e ▸ m)).2 (sub (.tail a m))) _

theorem length_le_of_subset {l r : List VSet} (nodup : l.Nodup) (sub : l ⊆ r) : l.length ≤ r.length := by
  simpa [List.map_const'] using sum_le_of_subset (fun _ => 1) nodup sub

theorem termCount_le (n l) : termCount n (.of l) ≤ l.length := by
  rw [termCount, List.countP_eq_length_filter, ← List.length_map (as := l) Prod.snd]
  exact length_le_of_subset (nodup_subsets.filter _) fun S mem => Decidable.by_contra fun absent =>
    bne_iff_ne.1 (List.mem_filter.1 mem).2 (of_absent absent)

/-- Distinct sets at which an imset is not zero are among its terms. -/
theorem le_termCount {n} {u : Imset} {sets : List VSet} (nodup : sets.Nodup)
    (h : ∀ S ∈ sets, S ⊆ everything n ∧ u S ≠ 0) : sets.length ≤ termCount n u := by
  rw [termCount, List.countP_eq_length_filter]
  exact length_le_of_subset nodup fun S mem => List.mem_filter.2 ⟨mem_subsets.2 (h S mem).1, bne_iff_ne.2 (h S mem).2⟩

theorem length_alternating (c T l) : (alternating c T l).length = 2 ^ l.length := by
  induction l generalizing c T <;> simp [alternating, Nat.pow_succ, Nat.mul_two, *]

theorem size_single (v) : size (single v) = 1 := by simpa using size_insert (a := v) (A := 0) (by simp)

theorem size_pair (a b) : size (single a ∪ single b) ≤ 2 := by
  by_cases e : a = b
  · rw [e, show single b ∪ single b = single b by sets [], size_single]; decide
  · rw [size_insert (mt mem_single.1 e), size_single]; decide

namespace Graph
variable {G : Graph} [G.Acyclic]

/-- A head H gives 2^|H| terms. That leaves δ_V − δ_∅, but the head of the first vertex cancels δ_∅. -/
theorem termCount_le_heads : termCount G.n G.standardImset ≤ ∑ H ∈ G.heads, 2 ^ size H := by
  have ⟨order, topological⟩ := exists_topological (G := G)
  cases order with
  | nil =>
    have empty : everything G.n = 0 := eq_zero_iff.2 fun v m => nomatch topological.mem.2 m
    rw [show G.standardImset = .of [] from Imset.ext fun S => ?_]
    · exact Nat.le_trans (termCount_le ..) (Nat.zero_le _)
    rw [standardImset_apply, headSum, topological.sum_heads, empty, Int.sub_self]; rfl
  | cons first rest =>
    have last := topological.last_upTo (i := first) (.head _)
    rw [upTo_first] at last
    have whole := (last.blanket_subset last.mem).antisymm (single_subset.2 mem_blanket_self)
    have alone := (subset_ancestors.trans last.ancestors_headIn).antisymm (single_subset.2 last.mem_headIn)
    have perm := List.perm_cons_erase (alone ▸ last.head)
    rw [← last.head_tail, alone] at whole
    rw [show G.standardImset = .of ((1, everything G.n) :: (-1, single first) ::
      (G.headFormula (G.heads.erase (single first))).drop 2) from Imset.ext fun S => ?_]
    · refine Nat.le_trans (termCount_le ..) (Nat.le_of_eq ?_)
      rw [(perm.map _).sum_nat, List.map_cons, size_single]
      simp [headFormula, length_alternating, size, Nat.add_comm]; omega
    have others := sum_headFormula (G := G) (G.heads.erase (single first)) (δ · S)
    rw [standardImset_apply, of_apply, headSum,
      sum_same nodup_heads (perm.nodup_iff.1 nodup_heads) fun _ => perm.mem_iff, sum_cons, whole,
      difference_erase mem_single_self, diff_self, difference_zero, diff_self]
    simp only [headFormula, headSum, List.drop_succ_cons, List.drop_zero, sum_cons] at others ⊢
    omega

/-- If each head is a vertex or a bidirected edge, a vertex gives at most two terms and such an edge four. -/
theorem termCount_le_edges
    (small : ∀ H ∈ G.heads, (∃ v < G.n, single v = H) ∨ ∃ e ∈ G.bidirected, single e.1 ∪ single e.2 = H) :
    termCount G.n G.standardImset ≤ 2 * G.n + 4 * G.bidirected.length := by
  refine Nat.le_trans termCount_le_heads (Nat.le_trans (sum_le_of_subset _ nodup_heads
    (r := (List.range G.n).map single ++ G.bidirected.map fun e => single e.1 ∪ single e.2) fun H head => ?_) ?_)
  · simpa only [List.mem_append, List.mem_map, List.mem_range] using small H head
  rw [List.map_append, List.sum_append_nat]
  refine Nat.add_le_add (by simp [Function.comp_def, size_single, List.map_const', Nat.mul_comm]) ?_
  induction G.bidirected with
  | nil => exact Nat.le_refl 0
  | cons e l ih =>
    have := Nat.pow_le_pow_right (n := 2) (by decide) (size_pair e.1 e.2)
    simp only [List.map_cons, List.sum_cons, List.length_cons]; omega

end Graph
end Imsets
