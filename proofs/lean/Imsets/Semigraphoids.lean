import Imsets.Algebra
import Imsets.Definitions.Markov
import Imsets.Walks
/-! # Semi-graphoids

The m-separations of a graph form one, and so do the statements that a structural imset represents.
-/
namespace Imsets
variable {n : Nat} {holds : Statement → Prop} {A B C A' B' C' : VSet} {premises : List Statement} {t : Statement}

namespace Semigraphoid
variable (rules : Semigraphoid n holds)
include rules

/-- Shrink the first side, and move some of what it loses into the condition. -/
theorem weaken_left (h : holds ⟨A, B, C⟩)
    (sub : ∀ v, (v ∈ A' → v ∈ A ∧ v ∉ C') ∧ (v ∈ C → v ∈ C') ∧ (v ∈ C' → v ∈ A ∪ C)) : holds ⟨A', B, C'⟩ := by
  simp only [mem_union] at sub
  rw [show A = C' \ C ∪ A' ∪ A \ (C' \ C ∪ A') by sets [sub]] at h
  rw [show C' = C' \ C ∪ C by sets [sub]]
  exact rules.weak_union (by sets [sub]) (rules.decomposition (by sets []) h)

/-- The same for the second side. -/
theorem weaken_right (h : holds ⟨A, B, C⟩)
    (sub : ∀ v, (v ∈ B' → v ∈ B ∧ v ∉ C') ∧ (v ∈ C → v ∈ C') ∧ (v ∈ C' → v ∈ B ∪ C)) : holds ⟨A, B', C'⟩ :=
  rules.symmetry (rules.weaken_left (rules.symmetry h) sub)

/-- Dropping the statements with an empty side loses nothing. -/
theorem of_nontrivial (h : ∀ s ∈ nontrivial premises, holds s) (mem : t ∈ premises) (valid : t.Valid n) : holds t := by
  obtain ⟨A, B, C⟩ := t
  by_cases empty : B = 0
  · subst empty; exact rules.symmetry (rules.trivial valid.swap)
  · exact h _ (List.mem_filter.2 ⟨mem, bne_iff_ne.2 empty⟩)

end Semigraphoid

/-- The valid statements with a property form a semi-graphoid if the property obeys the rules. -/
theorem semigraphoid_of {P : Statement → Prop} (trivial : ∀ {B C}, P ⟨0, B, C⟩)
    (swap : ∀ {A B C}, P ⟨A, B, C⟩ → P ⟨B, A, C⟩)
    (chain : ∀ {D A B C}, Statement.Valid n ⟨D, B, C⟩ → Statement.Valid n ⟨A, B, D ∪ C⟩ →
      (P ⟨D ∪ A, B, C⟩ ↔ P ⟨D, B, C⟩ ∧ P ⟨A, B, D ∪ C⟩)) : Semigraphoid n fun t => t.Valid n ∧ P t where
  valid h := h.1
  trivial valid := ⟨valid, trivial⟩
  symmetry h := ⟨h.1.swap, swap h.2⟩
  decomposition apart h := have parts := h.1.split apart; ⟨parts.1, ((chain parts.1 parts.2).1 h.2).1⟩
  weak_union apart h := have parts := h.1.split apart; ⟨parts.2, ((chain parts.1 parts.2).1 h.2).2⟩
  contraction h k := ⟨h.1.join k.1, (chain h.1 k.1).2 ⟨h.2, k.2⟩⟩

theorem Graph.semigraphoid (G : Graph) : Semigraphoid G.n G.Separation :=
  semigraphoid_of (fun _ _ _ _ h => (mem_zero.1 h).elim) Separates.swap
    fun _ _ => ⟨Separates.split, fun h => h.1.join h.2⟩

/-- The statements that a structural imset represents are closed under the semi-graphoid rules. -/
theorem Structural.semigraphoid {u : Imset} (h : Structural n u) :
    Semigraphoid n fun t => t.Valid n ∧ Represents n u t := by
  refine semigraphoid_of ⟨h, 0, Int.le_refl 0, Combinatorial.zero.structural.congr (by simp [imset_empty])⟩
    (fun r => by rwa [Represents, imset_swap]) fun {D A B C} first second => ?_
  simp only [Represents, imset_union]
  refine ⟨fun ⟨_, k, hk, rest⟩ => ⟨⟨h, k, hk, ?_⟩, h, k, hk, ?_⟩, fun ⟨⟨_, j, hj, one⟩, _, k, hk, two⟩ => ?_⟩
  · exact (rest.add second.combinatorial.structural).congr fun S => by simp only [add_apply, sub_apply]; omega
  · exact (rest.add first.combinatorial.structural).congr fun S => by simp only [add_apply, sub_apply]; omega
  · exact ⟨h, j + k, Int.add_nonneg hj hk, (one.add two).congr fun S => by
      simp only [add_apply, sub_apply, smul_apply, Int.add_mul]; omega⟩

end Imsets
