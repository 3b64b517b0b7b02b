import Imsets.Acyclicity
import Imsets.Equivalence
import Imsets.SmallSets
/-! # Checking that two graphs are Markov equivalent

A parametrizing set lies in the blanket of its last vertex i in [i], so only the pairs in that blanket need trying.
-/
namespace Imsets.Graph
open Quick (force force_eq vertices vertices_spec)
noncomputable section

/-- Whether each parametrizing set of G with at most three vertices is one of G′. -/
def checkSmallSets (G G' : Graph) (order : List Nat) : Bool :=
  (scan id order 0).all fun (early, i) => force (Quick.family G (Quick.districtIn G early i)) fun M =>
    (vertices G.n M).all fun a => (vertices G.n M).all fun b => Nat.blt b a ||
      force (single i ∪ single a ∪ single b) fun S => !Quick.parametrizing G S || Quick.parametrizing G' S

def checkEquivalent (G G' : Graph) (order order' : List Nat) : Bool :=
  Nat.beq G.n G'.n && G.checkOrder order && G'.checkOrder order' &&
    G.checkSmallSets G' order && G'.checkSmallSets G order'

variable {G G' : Graph} {order order' : List Nat}

theorem Topological.checkSmallSets_sound [G.Acyclic] [G'.Acyclic] (topological : G.Topological order)
    (vertices : G.n = G'.n) (h : G.checkSmallSets G' order) (a b c : Nat)
    (p : G.Parametrizing (single a ∪ single b ∪ single c)) : G'.Parametrizing (single a ∪ single b ∪ single c) := by
  simp only [checkSmallSets, scan_eq (order.map_id.symm ▸ topological.nodup), List.all_eq_true, List.forall_mem_map,
    union_zero, List.map_id, force_eq, Quick.districtIn_eq, Quick.family_eq, (vertices_spec ..).2, id,
    Bool.or_eq_true, Nat.blt_eq, Bool.not_eq_true', ← Bool.not_eq_true] at h
  have ⟨i, mem, below⟩ := topological.exists_last p.inside p.ne_zero
  have ⟨x, y, le, same⟩ : ∃ x y, x ≤ y ∧ single a ∪ single b ∪ single c = single i ∪ single x ∪ single y := by
    have sorted (x y) : ∃ v w, v ≤ w ∧ single i ∪ single x ∪ single y = single i ∪ single v ∪ single w :=
      (Nat.le_total x y).elim (⟨x, y, ·, rfl⟩) (⟨y, x, ·, by ac_rfl⟩)
    obtain (rfl | rfl) | rfl : (i = a ∨ i = b) ∨ i = c := by simpa using mem
    · exact sorted b c
    · exact union_comm (single i) _ ▸ sorted a c
    · exact (show single i ∪ single a ∪ single b = single a ∪ single b ∪ single i by ac_rfl) ▸ sorted a b
  have vertex := topological.mem.2 (p.inside mem)
  have within := (topological.last_upTo vertex).subset_blanket p below mem
  rw [same] at p within ⊢
  refine (Quick.parametrizing_iff (vertices ▸ p.inside)).1 ?_
  exact ((h i vertex x (within (by simp)) y (within (by simp))).resolve_left (Nat.not_lt.2 le)).resolve_left
    (· ((Quick.parametrizing_iff p.inside).2 p))

theorem checkEquivalent_sound (h : G.checkEquivalent G' order order') :
    G.Acyclic ∧ G.n = G'.n ∧ G.standardImset = G'.standardImset ∧ ∀ t, G.Separation t ↔ G'.Separation t := by
  simp only [checkEquivalent, Bool.and_eq_true, Nat.beq_eq, and_assoc] at h
  have ⟨vertices, first, second, forth, back⟩ := h
  have ⟨acyclic, topological⟩ := checkOrder_sound first
  have ⟨acyclic', topological'⟩ := checkOrder_sound second
  have alike : Alike G G' := ⟨acyclic, acyclic', vertices, fun a b c =>
    ⟨topological.checkSmallSets_sound vertices forth a b c, topological'.checkSmallSets_sound vertices.symm back a b c⟩⟩
  have same (S) : G.Parametrizing S ↔ G'.Parametrizing S := ⟨alike.parametrizing, alike.symm.parametrizing⟩
  exact ⟨acyclic, vertices, (same_imset_iff vertices).2 same, (same_separations_iff vertices).2 same⟩

theorem structural_of_equivalent (h : G.checkEquivalent G' order order') (structural : Structural G'.n G'.standardImset) :
    Structural G.n G.standardImset := by
  have ⟨_, vertices, imset, _⟩ := checkEquivalent_sound h
  rwa [vertices, imset]

/-- Category (i) passes to an equivalent graph. -/
theorem perfect_of_equivalent (h : G.checkEquivalent G' order order') (perfect : G'.PerfectlyMarkovian) :
    G.Acyclic ∧ G.PerfectlyMarkovian := by
  have ⟨acyclic, vertices, imset, separations⟩ := checkEquivalent_sound h
  simp only [Separation, PerfectlyMarkovian, imset, vertices, and_congr_right_iff] at separations ⊢
  exact ⟨acyclic, perfect.1, fun t valid => (perfect.2 t valid).trans (separations t valid).symm⟩

end
end Imsets.Graph
