import Imsets.Characteristic
import Imsets.Constraints
import Imsets.Definitions.Graphs
/-! # Maximality: the parametrizing pairs of a MAG are its edges -/
namespace Imsets
variable {a b n : Nat}

theorem pair_inside (lt : a < b) (inside : b < n) : single a ∪ single b ⊆ everything n :=
  insert_subset.2 ⟨mem_everything.2 (Nat.lt_trans lt inside), single_subset.2 (mem_everything.2 inside)⟩

namespace Graph
variable {G : Graph} [G.Acyclic]

/-- Some set separates a pair iff it is missing. -/
theorem separable_iff (lt : a < b) (inside : b < G.n) : G.Separable a b ↔ ¬G.Parametrizing (single a ∪ single b) := by
  have ha : a ∈ single a ∪ single b := subset_union_left mem_single_self
  have hb : b ∈ single a ∪ single b := subset_union_right mem_single_self
  refine ⟨fun ⟨C, h⟩ => h.not_parametrizing ⟨subset_union_left, ⟨a, ha, mem_single_self⟩, b, hb, mem_single_self⟩,
    fun missing => ?_⟩
  have ⟨⟨A, B, C⟩, h, _, ⟨x, hx, inA⟩, y, hy, inB⟩ := exists_constraint (pair_inside lt inside) (ne_zero ha) missing
  have pair : G.Separation ⟨single x, single y, C⟩ :=
    G.semigraphoid.weaken_left (G.semigraphoid.weaken_right (C' := C) h (by sets [h.1])) (by sets [h.1])
  have ne : x ≠ y := fun e => (h.1 x).2.1 (mem_inter.2 ⟨inA, e ▸ inB⟩)
  simp only [mem_union, mem_single] at hx hy
  obtain ⟨rfl, rfl⟩ | ⟨rfl, rfl⟩ : x = a ∧ y = b ∨ x = b ∧ y = a := by omega
  · exact ⟨C, pair⟩
  · exact ⟨C, G.semigraphoid.symmetry pair⟩

/-- In a MAG, a head of two vertices is a bidirected edge: no set separates them, and neither is the other's parent. -/
theorem IsMAG.edge_of_head (mag : G.IsMAG) (lt : a < b) (head : single a ∪ single b ∈ G.heads) :
    G.Edge a .arrow .arrow b := by
  have ha : a ∈ single a ∪ single b := subset_union_left mem_single_self
  have hb : b ∈ single a ∪ single b := subset_union_right mem_single_self
  have inside := mem_everything.1 ((mem_heads.1 head).1 hb)
  have ⟨x, y, e⟩ : G.Adjacent a b := Classical.byContradiction fun apart =>
    (separable_iff lt inside).1 (mag.maximal a b lt inside apart) ⟨_, head, subset_refl _, subset_union_left⟩
  cases x <;> cases y
  · exact e.elim
  · exact absurd (parent_mem e (subset_ancestors hb)) (sink_head head ha).childless
  · exact absurd (parent_mem e (subset_ancestors ha)) (sink_head head hb).childless
  · exact e

/-- A graph is maximal if each parametrizing pair is adjacent. -/
theorem maximal_of_heads
    (h : ∀ H ∈ G.heads, ∀ a b, a ≠ b → a ∈ H → H ⊆ single a ∪ single b → b ∈ H ∪ G.tail H → G.Adjacent a b)
    (a b : Nat) (lt : a < b) (inside : b < G.n) (apart : ¬G.Adjacent a b) : G.Separable a b :=
  (separable_iff lt inside).2 fun ⟨H, head, lower, upper⟩ => by
    have ⟨v, mem⟩ := exists_mem (mem_heads.1 head).2.1
    obtain rfl | rfl : v = a ∨ v = b := by simpa using lower mem
    · exact apart (h H head v b (Nat.ne_of_lt lt) mem lower (upper (by simp)))
    · have ⟨x, y, e⟩ := h H head v a (Nat.ne_of_gt lt) mem (union_comm .. ▸ lower) (upper (by simp))
      exact apart ⟨y, x, e.reverse⟩

end Graph
end Imsets
