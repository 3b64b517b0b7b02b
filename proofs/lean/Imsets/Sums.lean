import Imsets.Algebra
/-! # A sum of semi-elementary imsets proves "structural" and "represents" -/
namespace Imsets

-- The kernel runs a bare recursor several times faster than a recursive definition, so the inner loops use them.
noncomputable section

/-- `Imset.of l S`. -/
def valueAt (S : VSet) (l : List (Int × VSet)) : Int :=
  l.rec 0 fun p _ rest => (Nat.beq S p.2).rec rest (Int.add p.1 rest)

/-- The pairs whose sets pass a test. -/
def select (keep : VSet → Bool) (l : List (Int × VSet)) : List (Int × VSet) :=
  l.rec [] fun p _ rest => (keep p.2).rec rest (p :: rest)

/-- One of two halves, by a bit of a hash. -/
def half (bit side : Nat) (A : VSet) : Bool := Nat.beq (Nat.land 1 (Nat.shiftRight (Nat.mod A 1000003) bit)) side

/-- Whether Σ c · δ_A is zero. The pairs are halved so many times, and then compared directly. -/
def cancels : Nat → List (Int × VSet) → Bool
  | _, [] => true
  | 0, l => (l.map Prod.snd).eraseDups.all fun S => valueAt S l == 0
  | k + 1, l => cancels k (select (half k 0) l) && cancels k (select (half k 1) l)

theorem valueAt_eq (S l) : valueAt S l = Imset.of l S := by
  induction l with
  | nil => rfl
  | cons p l ih =>
    show ((Nat.beq S p.2).rec (valueAt S l) (p.1 + valueAt S l) : Int) = _
    cases e : Nat.beq S p.2
    · simp [Imset.of, δ, ih, Nat.ne_of_beq_eq_false e]
    · simp [Imset.of, δ, ih, ← Nat.eq_of_beq_eq_true e]

theorem of_select {keep S} (kept : keep S = true) (l) : Imset.of (select keep l) S = Imset.of l S := by
  induction l with
  | nil => rfl
  | cons p l ih =>
    show Imset.of ((keep p.2).rec (select keep l) (p :: select keep l)) S = _
    by_cases e : S = p.2 <;> cases h : keep p.2 <;> simp_all [Imset.of, δ]

theorem cancels_sound {k l} (h : cancels k l) (S) : Imset.of l S = 0 := by
  fun_induction cancels k l with
  | case1 => rfl
  | case2 l =>
    by_cases mem : S ∈ l.map Prod.snd
    · exact valueAt_eq .. ▸ eq_of_beq (List.all_eq_true.1 h S (List.mem_eraseDups.2 mem))
    · exact of_absent mem
  | case3 k l _ even odd =>
    have ⟨h₀, h₁⟩ := Bool.and_eq_true_iff.1 h
    have either (x : Nat) : Nat.beq (1 &&& x) 0 ∨ Nat.beq (1 &&& x) 1 := by
      simpa [Nat.one_and_eq_mod_two] using Nat.mod_two_eq_zero_or_one x
    rcases (either _ : half k 0 S ∨ half k 1 S) with side | side
    · exact of_select (keep := half k 0) side l ▸ even h₀
    · exact of_select (keep := half k 1) side l ▸ odd h₁

/-- Whether k times the first sum of deltas is the second. -/
def isMultiple (k : Int) (l r : List (Int × VSet)) : Bool :=
  let difference := l.map (fun p => (-k * p.1, p.2)) ++ r
  cancels (difference.length.log2 - 2) difference

theorem isMultiple_sound {k l r} (h : isMultiple k l r) (S) : Imset.of r S = k * Imset.of l S := by
  have scaled (l : List (Int × VSet)) : Imset.of (l.map fun p => (-k * p.1, p.2)) S = -k * Imset.of l S := by
    induction l <;> simp_all [Imset.of, Int.mul_add, Int.mul_assoc, Int.neg_mul]
  have := cancels_sound h S
  rw [of_append, scaled, Int.neg_mul] at this; omega

theorem same_imset {l r} (h : isMultiple 1 l r) : Imset.of l = Imset.of r :=
  Imset.ext fun S => by simp [isMultiple_sound h]

def Statement.isValid (n : Nat) (t : Statement) : Bool :=
  Nat.blt (t.A ∪ t.B ∪ t.C) (2 ^ n) && Nat.beq (t.A ∩ t.B ∪ (t.A ∪ t.B) ∩ t.C) 0

theorem isValid_sound {n} {t : Statement} (h : t.isValid n) : t.Valid n := by
  simp only [Statement.isValid, Bool.and_eq_true, Nat.blt_eq, Nat.beq_eq] at h
  sets [lt_iff.1 h.1, eq_zero_iff.1 h.2]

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
def deltas (terms : List Term) := terms.flatMap fun t => t.deltas t.coefficient

def check (n : Nat) (l : List (Int × VSet)) : Bool :=
  Nat.ble 1 d.multiplier && d.terms.all (fun t => Nat.ble 1 t.coefficient && t.isValid n) &&
    isMultiple d.multiplier l (deltas d.terms)

theorem of_deltas (terms : List Term) : Imset.of (deltas terms) = ∑ t ∈ terms, (t.coefficient : Int) • t.imset :=
  Imset.ext fun S => by
    rw [of_apply, deltas, sum_flatMap, sum_apply]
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
  have ⟨t, mem, e⟩ := List.mem_map.1 (among_sound listed ht)
  ⟨structural h, d.multiplier, Int.natCast_nonneg _, e ▸ ((sound h).2.2 t mem).structural⟩

end
end Imsets
