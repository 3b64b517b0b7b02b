import Imsets.Orders
import Imsets.Quick
/-! # A checked order is topological, and shows that the graph is acyclic -/
namespace Imsets
open Quick (force force_eq)
noncomputable section

/-- Each entry of a list with [i], for its vertex i, found in one pass from the vertices `before` the list. -/
def scan {α : Type} (vertex : α → Nat) (list : List α) : VSet → List (VSet × α) :=
  list.rec (fun _ => []) fun entry _ rest before =>
    force (single (vertex entry) ∪ before) fun early => (early, entry) :: rest early

theorem scan_eq {α : Type} {vertex : α → Nat} {list : List α} (nodup : (list.map vertex).Nodup) (before) :
    scan vertex list before = list.map fun entry => (upTo (list.map vertex) (vertex entry) ∪ before, entry) := by
  induction list generalizing before with
  | nil => rfl
  | cons first rest ih =>
    have ⟨fresh, nodup⟩ := List.nodup_cons.1 nodup
    show force (single (vertex first) ∪ before) (fun early => (early, first) :: scan vertex rest early) = _
    rw [force_eq, List.map_cons]
    refine List.cons_eq_cons.2 ⟨by simp [Graph.upTo_first], ?_⟩
    refine (ih nodup _).trans (List.map_congr_left fun entry mem => congrArg (·, entry) ?_)
    rw [List.map_cons, Graph.upTo_later fun e => fresh (by rw [e]; exact List.mem_map_of_mem mem)]; ac_rfl

/-- Whether the list holds each vertex of a set once, and no other. -/
def enumerates (l : List Nat) : VSet → Bool :=
  l.rec (Nat.beq 0) fun v _ rest W => has W v && force (W \ single v) rest

theorem enumerates_sound {l W} (h : enumerates l W) : l.Nodup ∧ ∀ v, v ∈ l ↔ v ∈ W := by
  induction l generalizing W with
  | nil => simp [← Nat.eq_of_beq_eq_true h]
  | cons a l ih =>
    have ⟨mem, rest⟩ := Bool.and_eq_true_iff.1 h
    have ⟨nodup, same⟩ := ih (force_eq (α := Bool) .. ▸ rest)
    exact ⟨List.nodup_cons.2 ⟨fun m => not_mem_erase ((same a).1 m), nodup⟩, fun v => by
      rw [List.mem_cons, same, ← mem_single, ← mem_union, insert_erase mem]⟩

/-- Whether the edges join vertices below n, and the order is topological. -/
def Graph.checkOrder (G : Graph) (order : List Nat) : Bool :=
  (G.directed ++ G.bidirected).all (fun edge => Nat.blt edge.1 G.n && Nat.blt edge.2 G.n) &&
    enumerates order (everything G.n) &&
    (scan id order 0).all fun (early, i) => Nat.beq (Quick.parents G (single i) \ (early \ single i)) 0

theorem Graph.checkOrder_sound {G : Graph} {order} (h : G.checkOrder order) : G.Acyclic ∧ G.Topological order := by
  simp only [checkOrder, Bool.and_eq_true, List.all_eq_true, Nat.blt_eq, Nat.beq_eq, diff_eq_zero,
    Quick.parents_eq] at h
  have ⟨⟨inside, enumerated⟩, each⟩ := h
  have ⟨nodup, all⟩ := enumerates_sound enumerated
  simp only [scan_eq (order.map_id.symm ▸ nodup), List.forall_mem_map, union_zero, List.map_id] at each
  have topological : G.Topological order :=
    ⟨(List.perm_ext_iff_of_nodup nodup List.nodup_range).2 (by simp [all, mem_everything]), fun edge e =>
      idxOf_lt (each _ ((all _).2 (mem_everything.2 (inside _ (List.mem_append_left _ e)).2))
        (parent_mem e mem_single_self))⟩
  exact ⟨topological.acyclic inside, topological⟩

end
end Imsets
