import Imsets.Cancelling
/-! # A sum of semi-elementary imsets proves "structural" and "represents" -/
namespace Imsets
noncomputable section

/-- A multiple of a statement's imset. -/
structure Term extends Statement where
  coefficient : Nat

/-- The claim that `multiplier` · u is the sum of the terms. -/
structure Decomposition where
  multiplier : Nat
  terms : List Term

namespace Decomposition
variable {n : Nat} {l : List (Int × VSet)} (d : Decomposition)

def statements : List Statement := d.terms.map (·.toStatement)

def deltas (terms : List Term) : List (Int × VSet) :=
  terms.rec [] fun t _ rest => t.rec fun t c => t.rec fun A B C =>
    (.ofNat c, C) :: (.negOfNat c, Nat.lor A C) :: (.negOfNat c, Nat.lor B C) :: (.ofNat c, Nat.lor (Nat.lor A B) C) :: rest

def check (n : Nat) (l : List (Int × VSet)) : Bool :=
  Nat.ble 1 d.multiplier && d.terms.all (fun t => Nat.ble 1 t.coefficient && t.isValid n) &&
    isMultiple d.multiplier l (deltas d.terms)

theorem of_deltas (terms : List Term) : Imset.of (deltas terms) = ∑ t ∈ terms, (t.coefficient : Int) • t.imset :=
  Imset.ext fun S => by
    have spelled : deltas terms = terms.flatMap fun t => t.deltas t.coefficient := by
      induction terms with
      | nil => rfl
      | cons t _ ih => rw [List.flatMap_cons, ← ih]; rfl
    rw [of_apply, spelled, sum_flatMap, sum_apply]
    exact sum_congr fun t _ => by
      simp [Statement.imset, Statement.deltas, Imset.of, Int.mul_add, Int.neg_mul, Int.mul_neg]

variable {d}

theorem sound (h : d.check n l) : 1 ≤ d.multiplier ∧ Combinatorial n ((d.multiplier : Int) • Imset.of l) ∧
    ∀ t ∈ d.terms, Combinatorial n ((d.multiplier : Int) • Imset.of l - t.imset) := by
  simp only [check, Bool.and_eq_true, List.all_eq_true, Nat.ble_eq] at h
  rw [← Imset.ext (w := (d.multiplier : Int) • Imset.of l) (isMultiple_sound h.2), of_deltas]
  exact ⟨h.1.1, sum_combinatorial _ _ fun t mem => (h.1.2 t mem).imp Int.ofNat_le.2 isValid_sound⟩

theorem combinatorial (h : d.check n l) (one : d.multiplier = 1) : Combinatorial n (.of l) :=
  (sound h).2.1.congr (by simp [one])

theorem structural (h : d.check n l) : Structural n (.of l) :=
  ⟨d.multiplier, Int.ofNat_le.2 (sound h).1, (sound h).2.1⟩

theorem represents_term (h : d.check n l) {t : Term} (mem : t ∈ d.terms) : Represents n (.of l) t.toStatement :=
  ⟨structural h, d.multiplier, Int.natCast_nonneg _, ((sound h).2.2 t mem).structural⟩

end Decomposition

/-- Whether the first list of statements is part of the second, in the same order. -/
def among : List Statement → List Statement → Bool
  | [], _ => true
  | _, [] => false
  | s :: l, t :: r => bif Nat.beq s.C t.C && Nat.beq s.A t.A && Nat.beq s.B t.B then among l r else among (s :: l) r

theorem among_sound {l r} (h : among l r) : l ⊆ r := by
  induction r generalizing l with
  | nil => cases l <;> simp_all [among]
  | cons t r ih =>
    obtain _ | ⟨s, l⟩ := l
    · simp
    simp only [among, Bool.cond_eq_ite] at h
    split at h
    · exact (show s = t by cases s; cases t; simp_all) ▸ List.cons_subset_cons _ (ih h)
    · exact List.subset_cons_of_subset _ (ih h)

theorem Decomposition.represents {n l} {d : Decomposition} (h : d.check n l) (statements : List Statement)
    (listed : among statements d.statements) : ∀ t ∈ statements, Represents n (.of l) t := fun _ ht =>
  have ⟨_, mem, e⟩ := List.mem_map.1 (among_sound listed ht)
  e ▸ represents_term h mem

end
end Imsets
