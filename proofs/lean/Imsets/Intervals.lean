import Imsets.Supermodular
/-! # The indicator of the sets above S, and the statements that constrain S -/
namespace Imsets
variable {n : Nat} {S : VSet} {t : Statement}

/-- The indicator of the sets that hold S. -/
def above (S : VSet) : VSet → Int := fun B => if S ⊆ B then 1 else 0

/-- S lies within the statement's vertices, and meets both of its sides. -/
def Statement.Constrains (t : Statement) (S : VSet) : Prop :=
  S ⊆ t.A ∪ t.B ∪ t.C ∧ (∃ a ∈ S, a ∈ t.A) ∧ ∃ b ∈ S, b ∈ t.B

open Classical in
theorem information_above (valid : t.Valid n) : t.information (above S) = if t.Constrains S then 1 else 0 := by
  have misses {A B : VSet} (valid : Statement.Valid n ⟨A, B, t.C⟩) :
      S ⊆ B ∪ t.C ↔ S ⊆ A ∪ B ∪ t.C ∧ ¬∃ a ∈ S, a ∈ A := by
    simp only [not_exists, not_and]
    exact ⟨fun h => ⟨by sets [h], by sets [h, valid]⟩, fun h => by sets [h.1, h.2]⟩
  have neither : S ⊆ t.C ↔ S ⊆ t.A ∪ t.C ∧ S ⊆ t.B ∪ t.C :=
    ⟨fun h => ⟨h.trans subset_union_right, h.trans subset_union_right⟩, fun h => by sets [h.1, h.2, valid]⟩
  simp only [Statement.information, above, Statement.Constrains, neither, misses valid, misses valid.swap,
    union_comm t.B t.A]
  by_cases p : S ⊆ t.A ∪ t.B ∪ t.C <;> by_cases q : ∃ a ∈ S, a ∈ t.A <;> by_cases r : ∃ a ∈ S, a ∈ t.B <;>
    simp only [p, q, r] <;> rfl

theorem supermodular_above : Supermodular n (above S) := fun t e => by rw [information_above e.1]; split <;> decide

end Imsets
