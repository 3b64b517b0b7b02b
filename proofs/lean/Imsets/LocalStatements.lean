import Imsets.Moralisation
import Imsets.Orders
import Imsets.Semigraphoids
/-! # The statements of the Markov properties and of the decomposition are m-separations -/
namespace Imsets.Graph
variable {G : Graph} [G.Acyclic] {order : List Nat} {A H K : VSet} {i : Nat} {holds : Statement → Prop}

theorem Sink.local_eq_cut (h : G.Sink A i) : G.localStatement i A = cut A (single i) (A \ G.blanket A i) := by
  have := h.mem; have := mem_blanket_self (G := G) (A := A) (i := i)
  rw [localStatement, h.headStatement_eq, cut]
  congr 1 <;> sets [h.blanket_subset h.mem]

theorem Sink.separation (h : G.Sink A i) : G.Separation (G.localStatement i A) := h.local_eq_cut ▸
  ⟨valid_cut h.inside fun _ e m => (mem_diff.1 m).2 (mem_single.1 e ▸ mem_blanket_self),
    (h.splits fun _ inside m => (mem_diff.1 m).2 inside).separates h.toAncestral⟩

/-- The local statement of A gives that of its head in any smaller set. -/
theorem Sink.restrict_local {W n} (h : G.Sink A i) (rules : Semigraphoid n holds) (known : holds (G.localStatement i A))
    (sub : W ⊆ A) : holds (G.headStatement i (G.headIn A i) W) := by
  rw [localStatement] at known
  rw [h.headStatement_eq] at known ⊢
  exact rules.weaken_right known (by sets [sub])

theorem Topological.edge_separation (topological : G.Topological order) (head : H ∈ G.headsAt order i)
    (sub : K ⊆ H \ single i) : G.Separation (G.edgeStatement i H K) := by
  have whole := topological.last_ancestors head
  have rest := topological.last_marginalise head sub
  refine rest.restrict_local G.semigraphoid rest.separation ?_
  rw [head_tail (mem_headsAt.1 head).1 (mem_headsAt.1 head).2.1]
  sets [whole.blanket_subset whole.mem]

omit [G.Acyclic] in
theorem mem_decomposition {p} : p ∈ G.decomposition order ↔ ∃ i ∈ order, p = (1, G.localStatement i (upTo order i)) ∨
    ∃ H ∈ G.headsAt order i, ∃ K : VSet, (K ⊆ H \ single i ∧ K ≠ 0) ∧
      ((-1) ^ (size K + 1), G.edgeStatement i H K) = p := by
  simp only [decomposition, List.mem_flatMap, List.mem_cons, List.mem_map, List.mem_filter, mem_subsets, bne_iff_ne]

theorem Topological.decomposition_separation (topological : G.Topological order) :
    ∀ p ∈ G.decomposition order, G.Separation p.2 := by
  intro p h
  obtain ⟨i, mem, rfl | ⟨H, head, K, sub, rfl⟩⟩ := mem_decomposition.1 h
  · exact (topological.last_upTo mem).separation
  · exact topological.edge_separation head sub.1

end Imsets.Graph
