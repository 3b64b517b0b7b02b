import Imsets.Definitions
/-! # A sum of semi-elementary imsets proves "structural" and "represents" -/
namespace Imsets

/-! ## Sets -/

theorem has_eq (A v : Nat) : has A v = A.testBit v := by
  show Nat.beq (1 &&& A >>> v) 1 = (1 &&& A >>> v != 0)
  rw [Nat.one_and_eq_mod_two]
  rcases Nat.mod_two_eq_zero_or_one (A >>> v) with h | h <;> rw [h] <;> rfl

theorem set_ext {A B : VSet} (h : ∀ v, has A v = has B v) : A = B :=
  Nat.eq_of_testBit_eq fun v => by rw [← has_eq, ← has_eq, h]

@[simp] theorem has_zero (v) : has 0 v = false := by simp [has_eq]
@[simp] theorem has_single (a v) : has (single a) v = decide (a = v) := (has_eq ..).trans Nat.testBit_two_pow
@[simp] theorem has_union (A B : VSet) (v) : has (A ∪ B) v = (has A v || has B v) := by
  simp only [has_eq]; exact Nat.testBit_or ..
@[simp] theorem has_inter (A B : VSet) (v) : has (A ∩ B) v = (has A v && has B v) := by
  simp only [has_eq]; exact Nat.testBit_and ..
@[simp] theorem has_diff (A B : VSet) (v) : has (A \ B) v = (has A v && !has B v) := by
  show has (A ^^^ (A &&& B)) v = _
  simp only [has_eq, Nat.testBit_xor, Nat.testBit_and]; cases A.testBit v <;> simp
@[simp] theorem has_mod (A w v : Nat) : has (A % 2 ^ w) v = (decide (v < w) && has A v) := by simp [has_eq]
@[simp] theorem memo_eq (f x) : memo f x = f x := by cases x <;> rfl

instance : Std.Associative (α := VSet) (· ∪ ·) := ⟨Nat.or_assoc⟩
instance : Std.Commutative (α := VSet) (· ∪ ·) := ⟨Nat.or_comm⟩
@[simp] theorem zero_union (A : VSet) : 0 ∪ A = A := Nat.zero_or A

theorem lt_iff {A n : Nat} : A < 2 ^ n ↔ ∀ v, has A v → v < n := by
  simp only [has_eq]
  refine ⟨fun h v hv => ?_, fun h => Nat.lt_pow_two_of_testBit A fun v hv => ?_⟩
  · exact (Nat.pow_lt_pow_iff_right (by decide)).1 (Nat.lt_of_le_of_lt (Nat.ge_two_pow_of_testBit hv) h)
  · exact Bool.eq_false_iff.2 fun hA => Nat.not_lt.2 hv (h v hA)

theorem set_induction {P : VSet → Prop} (zero : P 0) (insert : ∀ a A, has A a = false → P A → P (single a ∪ A))
    (A : Nat) : P A := by
  induction A using Nat.strongRecOn with | _ A smaller
  by_cases h : A = 0
  · exact h ▸ zero
  have ⟨a, ha⟩ := Nat.exists_testBit_of_ne_zero h
  rw [← has_eq] at ha
  have whole : single a ∪ A \ single a = A := set_ext fun v => by by_cases e : a = v <;> simp_all
  have le : A \ single a ≤ A := Nat.le_of_testBit fun v => by simp +contextual [← has_eq]
  have ne : A \ single a ≠ A := fun e => by rw [← e] at ha; simp at ha
  exact whole ▸ insert a _ (by simp) (smaller _ (Nat.lt_of_le_of_ne le ne))

/-! ## Imsets -/

theorem Imset.ext {u w : Imset} (h : ∀ S, u S = w S) : u = w := funext h
@[simp] theorem zero_apply (S) : (0 : Imset) S = 0 := rfl
@[simp] theorem add_apply (u w : Imset) (S) : (u + w) S = u S + w S := rfl
@[simp] theorem sub_apply (u w : Imset) (S) : (u - w) S = u S - w S := rfl
@[simp] theorem smul_apply (c : Int) (u : Imset) (S) : (c • u) S = c * u S := rfl

theorem of_append (l r S) : Imset.of (l ++ r) S = Imset.of l S + Imset.of r S := by
  induction l <;> simp [Imset.of, Int.add_assoc, *]

theorem imset_apply (t : Statement) (S) :
    t.imset S = δ t.C S - δ (t.A ∪ t.C) S - δ (t.B ∪ t.C) S + δ (t.A ∪ t.B ∪ t.C) S := by
  simp [Statement.imset, Statement.deltas, Imset.of]; omega

theorem imset_swap (A B C) : Statement.imset ⟨A, B, C⟩ = Statement.imset ⟨B, A, C⟩ :=
  Imset.ext fun S => by simp only [imset_apply, show A ∪ B = B ∪ A from Nat.or_comm ..]; omega

/-- The chain rule. -/
theorem imset_union (A D B C) :
    Statement.imset ⟨D ∪ A, B, C⟩ = Statement.imset ⟨D, B, C⟩ + Statement.imset ⟨A, B, D ∪ C⟩ :=
  Imset.ext fun S => by
    simp only [add_apply, imset_apply, show A ∪ (D ∪ C) = D ∪ A ∪ C by ac_rfl,
      show B ∪ (D ∪ C) = D ∪ B ∪ C by ac_rfl, show A ∪ B ∪ (D ∪ C) = D ∪ A ∪ B ∪ C by ac_rfl]
    omega

theorem Statement.Valid.swap {n A B C} (h : Valid n ⟨A, B, C⟩) : Valid n ⟨B, A, C⟩ := fun v => by
  have := h v; grind

/-- What holds for sums, and for the elementary members of a family that the chain rule keeps, holds for them all. -/
theorem chain_induction {n} {K : Imset → Prop} {F : Statement → Prop} (zero : K 0)
    (add : ∀ {u w}, K u → K w → K (u + w)) (swap : ∀ {A B C}, F ⟨A, B, C⟩ → F ⟨B, A, C⟩)
    (split : ∀ {D A B C}, F ⟨D ∪ A, B, C⟩ → F ⟨D, B, C⟩ ∧ F ⟨A, B, D ∪ C⟩)
    (base : ∀ t, t.Elementary n → F t → K t.imset) (t : Statement) : t.Valid n → F t → K t.imset := by
  let P (t : Statement) := t.Valid n → F t → K t.imset
  have flip {A B C} (h : P ⟨A, B, C⟩) : P ⟨B, A, C⟩ := fun valid f => imset_swap .. ▸ h valid.swap (swap f)
  have left (B) (h : ∀ a C, P ⟨single a, B, C⟩) (A) : ∀ C, P ⟨A, B, C⟩ := by
    induction A using set_induction with
    | zero =>
      intro C _ _
      rwa [show Statement.imset ⟨0, B, C⟩ = 0 from Imset.ext fun S => by simp [imset_apply]; omega]
    | insert a A fresh rest =>
      intro C valid f
      rw [imset_union]
      refine add (h a C (fun v => ?_) (split f).1) (rest _ (fun v => ?_) (split f).2) <;>
        (have := valid v; simp only [has_union, has_single] at this ⊢; grind)
  refine left t.B (fun a C => flip (left _ (fun b C => ?_) _ _)) t.A t.C
  rcases Nat.lt_trichotomy a b with h | rfl | h
  · exact flip fun valid => base _ ⟨valid, a, b, h, rfl, rfl⟩
  · exact fun valid => absurd (valid a).2.1 (by simp)
  · exact fun valid => base _ ⟨valid, b, a, h, rfl, rfl⟩

/-- A semi-elementary imset is a sum of elementary ones. -/
theorem Statement.Valid.combinatorial {n} {t : Statement} (h : t.Valid n) : Combinatorial n t.imset :=
  chain_induction (F := fun _ => True) .zero .add id (fun h => ⟨h, h⟩) (fun _ e _ => .elementary e) t h trivial

theorem Combinatorial.congr {n u w} (h : Combinatorial n u) (same : ∀ S, u S = w S) : Combinatorial n w :=
  Imset.ext same ▸ h

theorem Combinatorial.smul {n u} (h : Combinatorial n u) {k : Int} (hk : 0 ≤ k) : Combinatorial n (k • u) := by
  obtain ⟨k, rfl⟩ := Int.eq_ofNat_of_zero_le hk
  induction k with
  | zero => exact zero.congr (by simp)
  | succ k ih => exact ((ih (by omega)).add h).congr (by simp [Int.add_mul])

theorem Combinatorial.structural {n u} (h : Combinatorial n u) : Structural n u := ⟨1, by decide, h.smul (by decide)⟩

/-! ## The checker -/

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

theorem of_absent {l : List (Int × VSet)} {S} (h : S ∉ l.map Prod.snd) : Imset.of l S = 0 := by
  induction l with
  | nil => rfl
  | cons p l ih => rw [List.map_cons, List.mem_cons, not_or] at h; simp [Imset.of, δ, h.1, ih h.2]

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

theorem isValid_sound {n} {t : Statement} (h : t.isValid n) : t.Valid n := fun v => by
  simp only [Statement.isValid, Bool.and_eq_true, Nat.blt_eq, Nat.beq_eq] at h
  have inside := lt_iff.1 h.1 v
  have disjoint := congrArg (has · v) h.2
  simp only [has_union, has_inter, has_zero] at inside disjoint; grind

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

theorem deltas_cons (t : Term) (rest S) :
    Imset.of (deltas (t :: rest)) S = t.coefficient * t.imset S + Imset.of (deltas rest) S := by
  rw [deltas, List.flatMap_cons, of_append]
  simp [deltas, Statement.imset, Statement.deltas, Imset.of, Int.mul_add, Int.neg_mul, Int.mul_neg]

/-- The sum is combinatorial, and stays so when any one of its statements is taken away. -/
theorem sum_sound {terms : List Term} (h : ∀ t ∈ terms, 1 ≤ t.coefficient ∧ t.isValid n) :
    Combinatorial n (.of (deltas terms)) ∧ ∀ t ∈ terms, Combinatorial n (.of (deltas terms) - t.imset) := by
  induction terms with
  | nil => exact ⟨.zero, nofun⟩
  | cons s rest ih =>
    have ⟨⟨positive, valid⟩, others⟩ := List.forall_mem_cons.1 h
    have ⟨whole, less⟩ := ih others
    have times {k : Int} (hk : 0 ≤ k) := (isValid_sound valid).combinatorial.smul hk
    have first := times (Int.natCast_nonneg s.coefficient)
    refine ⟨(first.add whole).congr (by simp [deltas_cons]), List.forall_mem_cons.2 ⟨?_, fun t ht => ?_⟩⟩
    · exact ((times (k := s.coefficient - 1) (by omega)).add whole).congr fun S => by
        simp [deltas_cons, Int.sub_mul]; omega
    · exact (first.add (less t ht)).congr fun S => by simp [deltas_cons]; omega

variable {d}

theorem sound (h : d.check n l) : 1 ≤ d.multiplier ∧ Combinatorial n ((d.multiplier : Int) • Imset.of l) ∧
    ∀ t ∈ d.terms, Combinatorial n ((d.multiplier : Int) • Imset.of l - t.imset) := by
  simp only [check, Bool.and_eq_true, List.all_eq_true, Nat.ble_eq] at h
  exact ⟨h.1.1, Imset.ext (w := (d.multiplier : Int) • Imset.of l) (isMultiple_sound h.2) ▸ sum_sound h.1.2⟩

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
