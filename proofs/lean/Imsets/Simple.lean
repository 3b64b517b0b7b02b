import Imsets.Maximal
import Imsets.Perfect
import Imsets.Terms
/-! # Simple MAGs are perfectly Markovian

If no head has three vertices, the decomposition has no negative term. So u_G is combinatorial, and represents each of
its terms. These include the refined property.
-/
namespace Imsets
variable {H : VSet} {a b : Nat}

theorem eq_pair (small : size H ≤ 2) (ha : a ∈ H) (hb : b ∈ H \ single a) : H = single a ∪ single b := by
  have rest : (H \ single a) \ single b = 0 := eq_zero_iff.2 fun v m => by
    rw [size_erase ha, size_erase hb, size_erase m] at small; omega
  have := diff_subset hb
  sets [eq_zero_iff.1 rest]

namespace Graph
variable {G : Graph} [G.Acyclic] {order : List Nat}

omit [G.Acyclic] in
theorem Simple.positive (simple : G.Simple) {p} (h : p ∈ G.decomposition order) : p.1 = 1 := by
  obtain ⟨i, _, rfl | ⟨H, headAt, K, ⟨sub, nonempty⟩, rfl⟩⟩ := mem_decomposition.1 h
  · rfl
  have ⟨head, mem, _⟩ := mem_headsAt.1 headAt
  have ⟨k, hk⟩ := exists_mem nonempty
  rw [eq_pair (simple H head) mem (sub hk)] at sub
  rw [show K = single k by sets [sub], size_single]; rfl

theorem Simple.perfect (simple : G.Simple) : Combinatorial G.n G.standardImset ∧ G.PerfectlyMarkovian := by
  have ⟨order, topological⟩ := exists_topological (G := G)
  have ⟨whole, less⟩ := topological.standardImset_eq ▸
    sum_combinatorial Prod.fst Prod.snd fun p h =>
      ⟨Int.le_of_eq (simple.positive h).symm, (topological.decomposition_separation p h).1⟩
  have term {c t} (h : (c, t) ∈ G.decomposition order) : Represents G.n G.standardImset t :=
    ⟨whole.structural, 1, by decide, (less _ h).structural.congr (by simp)⟩
  refine ⟨whole, topological.perfect_of_refined whole.structural fun t h => ?_⟩
  obtain ⟨i, mem, rfl | ⟨H, head, k, hk, rfl⟩⟩ := refined_cases h
  · exact term (mem_decomposition.2 ⟨i, mem, .inl rfl⟩)
  · exact term (mem_decomposition.2 ⟨i, mem, .inr ⟨H, head, _, ⟨single_subset.2 hk, ne_zero mem_single_self⟩, rfl⟩⟩)

theorem Simple.termCount_le (simple : G.Simple) (mag : G.IsMAG) :
    termCount G.n G.standardImset ≤ 2 * G.n + 4 * G.bidirected.length := termCount_le_edges fun H head => by
  have ⟨a, ha⟩ := exists_mem (mem_heads.1 head).2.1
  by_cases alone : H ⊆ single a
  · exact .inl ⟨a, mem_everything.1 ((mem_heads.1 head).1 ha), (single_subset.2 ha).antisymm alone⟩
  have ⟨b, hb, other⟩ := not_subset alone
  obtain rfl := eq_pair (simple H head) ha (mem_diff.2 ⟨hb, other⟩)
  have e : G.Edge a .arrow .arrow b := (Nat.lt_or_gt_of_ne (mt mem_single.2 other)).elim
    (fun lt => (mag.edge_of_head lt (union_comm .. ▸ head)).reverse) (mag.edge_of_head · head)
  exact .inr (e.elim (⟨_, ·, rfl⟩) (⟨_, ·, union_comm ..⟩))

end Graph
end Imsets
