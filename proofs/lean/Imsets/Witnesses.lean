import Imsets.Sums
/-! # A supermodular function proves "not structural" and "does not represent" -/
namespace Imsets

/-- ⟨m, u⟩, summed over the sets that come before a bound. -/
def inner (m : VSet → Int) (u : Imset) : Nat → Int
  | 0 => 0
  | S + 1 => inner m u S + m S * u S

theorem inner_zero (m N) : inner m 0 N = 0 := by induction N <;> simp [inner, *]
theorem inner_add (m u w N) : inner m (u + w) N = inner m u N + inner m w N := by
  induction N <;> simp [inner, Int.mul_add, *]; omega
theorem inner_sub (m u w N) : inner m (u - w) N = inner m u N - inner m w N := by
  induction N <;> simp [inner, Int.mul_sub, *]; omega
theorem inner_smul (m) (c : Int) (u N) : inner m (c • u) N = c * inner m u N := by
  induction N <;> simp [inner, Int.mul_add, Int.mul_left_comm, *]
theorem inner_delta (m) (A N : Nat) : inner m (δ A) N = if A < N then m A else 0 := by
  induction N <;> simp only [inner, δ] <;> grind

/-- ⟨m, u⟩ on n vertices, for a sum of deltas. -/
def pairing (n : Nat) (m : VSet → Int) : List (Int × Nat) → Int
  | [] => 0
  | (c, A) :: rest => c * (if A < 2 ^ n then m A else 0) + pairing n m rest

theorem inner_of (n m l) : inner m (.of l) (2 ^ n) = pairing n m l := by
  induction l <;> simp [Imset.of, pairing, inner_zero, inner_add, inner_smul, inner_delta, *]

theorem inner_imset {n} (m) {t : Statement} (h : t.Valid n) :
    inner m t.imset (2 ^ n) = m t.C + m (t.A ∪ t.B ∪ t.C) - m (t.A ∪ t.C) - m (t.B ∪ t.C) := by
  have inside (S : Nat) (sub : ∀ v, has S v → has t.A v ∨ has t.B v ∨ has t.C v) : S < 2 ^ n :=
    lt_iff.2 fun v hv => (h v).1 (sub v hv)
  simp only [Statement.imset, inner_of, Statement.deltas, pairing]
  rw [if_pos, if_pos, if_pos, if_pos]
  · omega
  all_goals exact inside _ (by simp +contextual [or_imp])

def Supermodular (n : Nat) (m : VSet → Int) : Prop := ∀ t : Statement, t.Elementary n → 0 ≤ inner m t.imset (2 ^ n)

theorem Supermodular.nonneg {n m u} (hm : Supermodular n m) : Structural n u → 0 ≤ inner m u (2 ^ n) := by
  have sums {u} (h : Combinatorial n u) : 0 ≤ inner m u (2 ^ n) := by
    induction h with
    | zero => simp [inner_zero]
    | elementary e => exact hm _ e
    | add => rw [inner_add]; omega
  exact fun ⟨k, hk, h⟩ => Int.nonneg_of_mul_nonneg_right (inner_smul .. ▸ sums h) hk

theorem Supermodular.vanishes {n m u t} (hm : Supermodular n m) (zero : inner m u (2 ^ n) = 0) :
    Represents n u t → inner m t.imset (2 ^ n) ≤ 0 := fun ⟨_, k, _, h⟩ => by
  simpa [inner_sub, inner_smul, zero] using hm.nonneg h

/-! ## The checker -/

/-- The subsets of the first n vertices that hold neither a nor b, in increasing order. -/
def avoiding (a b : Nat) : Nat → List VSet
  | 0 => [0]
  | v + 1 => if v = a ∨ v = b then avoiding a b v else avoiding a b v ++ (avoiding a b v).map (single v ∪ ·)

theorem mem_avoiding {a b n C} (h : ∀ v, has C v → v < n ∧ v ≠ a ∧ v ≠ b) : C ∈ avoiding a b n := by
  induction n generalizing C with
  | zero => exact List.mem_singleton.2 (set_ext fun v => by simpa using h v)
  | succ n ih =>
    rw [avoiding]
    by_cases top : has C n
    · rw [if_neg (by have := h n top; omega)]
      refine List.mem_append_right _ (List.mem_map.2 ⟨C \ single n, ih ?_, set_ext ?_⟩) <;> intro v <;>
        simp only [has_union, has_diff, has_single] <;> grind
    · have := @ih C (by grind)
      split <;> simp [this]

def elementary (n : Nat) : List Statement :=
  (List.range n).flatMap fun b => (List.range b).flatMap fun a => (avoiding a b n).map (⟨single a, single b, ·⟩)

theorem Statement.Elementary.mem {n} : ∀ {t : Statement}, t.Elementary n → t ∈ elementary n := by
  rintro ⟨_, _, C⟩ ⟨valid, a, b, lt, rfl, rfl⟩
  simp only [elementary, List.mem_flatMap, List.mem_range, List.mem_map]
  refine ⟨b, (valid b).1 (by simp), a, lt, C, mem_avoiding fun v => ?_, rfl⟩
  have := valid v; simp only [has_single] at this; grind

/-- A set function that sees only the first `size` vertices. Its values, raised by `offset` so that none is negative,
are the digits of `table` in the base 2^`width`. -/
structure Witness where
  (size width offset table : Nat)

namespace Witness
variable {n : Nat} {l : List (Int × VSet)} (m : Witness)

def digit : Nat → Nat := memo fun A => (m.table >>> (A * m.width)) % 2 ^ m.width
def value (A : Nat) : Int := m.digit (A % 2 ^ m.size) - m.offset
def outer (t : Statement) : Nat := Nat.add (m.digit t.C) (m.digit (t.A ∪ t.B ∪ t.C))
def middle (t : Statement) : Nat := Nat.add (m.digit (t.A ∪ t.C)) (m.digit (t.B ∪ t.C))
def check : Bool := (elementary m.size).all fun t => Nat.ble (m.middle t) (m.outer t)

/-- The elementary statements on which the function vanishes. -/
def zeros : List Statement := (elementary m.size).filter fun t => Nat.ble (m.outer t) (m.middle t)

variable {m}

theorem inner_eq {t : Statement} (h : t.Valid n) : inner m.value t.imset (2 ^ n) =
    let seen : Statement := ⟨t.A % 2 ^ m.size, t.B % 2 ^ m.size, t.C % 2 ^ m.size⟩
    (m.outer seen : Int) - m.middle seen := by
  have mod_union (A B : Nat) : (A ∪ B) % 2 ^ m.size = A % 2 ^ m.size ∪ B % 2 ^ m.size := Nat.or_mod_two_pow
  simp only [inner_imset _ h, value, outer, middle, mod_union, Nat.add_eq]; omega

theorem supermodular (h : m.check) : Supermodular n m.value := by
  rintro ⟨_, _, C⟩ ⟨valid, a, b, lt, rfl, rfl⟩
  have seen (v : Nat) : single v % 2 ^ m.size = if v < m.size then single v else 0 :=
    set_ext fun w => by split <;> simp <;> omega
  simp only [inner_eq valid, seen]
  by_cases hb : b < m.size
  · rw [if_pos hb, if_pos (Nat.lt_trans lt hb)]
    refine Int.sub_nonneg.2 (Int.ofNat_le.2 (Nat.le_of_ble_eq_true (List.all_eq_true.1 h _ ?_)))
    refine Statement.Elementary.mem ⟨fun v => ?_, a, b, lt, rfl, rfl⟩
    have := valid v; simp only [has_single, has_mod] at this ⊢; grind
  · have union_zero (A : VSet) : A ∪ 0 = A := Nat.or_zero A
    simp only [if_neg hb, outer, middle, zero_union, union_zero, Nat.add_eq]; omega

theorem not_structural (h : m.check) (negative : pairing n m.value l < 0) : ¬Structural n (.of l) :=
  fun structural => Int.not_le.2 negative (inner_of .. ▸ (supermodular h).nonneg structural)

theorem not_represents {t : Statement} (h : m.check) (zero : pairing n m.value l = 0)
    (positive : 0 < pairing n m.value (t.deltas 1)) : ¬Represents n (.of l) t :=
  fun represents => Int.not_le.2 positive (inner_of .. ▸ (supermodular h).vanishes (inner_of .. ▸ zero) represents)

/-- The imset represents no elementary statement but the witness's zeros. -/
theorem only_zeros (h : m.check) (zero : pairing n m.value l = 0) (size : m.size = n) {t : Statement}
    (e : t.Elementary n) (represents : Represents n (.of l) t) : t ∈ m.zeros := by
  subst size
  have := (supermodular h).vanishes (inner_of .. ▸ zero) represents
  have seen (S : Nat) (sub : ∀ v, has S v → has t.A v ∨ has t.B v ∨ has t.C v) : S % 2 ^ m.size = S :=
    Nat.mod_eq_of_lt (lt_iff.2 fun v hv => (e.1 v).1 (sub v hv))
  rw [inner_eq e.1, seen t.A, seen t.B, seen t.C] at this
  · exact List.mem_filter.2 ⟨e.mem, Nat.ble_eq_true_of_le (Int.ofNat_le.1 (Int.le_of_sub_nonpos this))⟩
  all_goals simp +contextual

end Witness

/-- A sum that holds the statements, and a witness that vanishes on no others, give the whole model. -/
theorem Decomposition.model {n l statements} {d : Decomposition} {m : Witness} (hd : d.check n l) (hm : m.check)
    (h : pairing n m.value l = 0 ∧ m.size = n ∧ among statements d.statements ∧ among m.zeros statements)
    (t : Statement) (e : t.Elementary n) : Represents n (.of l) t ↔ t ∈ statements :=
  ⟨fun r => among_sound h.2.2.2 (m.only_zeros hm h.1 h.2.1 e r), represents hd _ h.2.2.1 t⟩

end Imsets
