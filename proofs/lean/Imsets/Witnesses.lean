import Imsets.Sums
import Imsets.Supermodular
/-! # A supermodular function proves "not structural" and "does not represent" -/
namespace Imsets

/-- The subsets of the first n vertices that hold neither a nor b, in increasing order. -/
def avoiding (a b : Nat) : Nat → List VSet
  | 0 => [0]
  | v + 1 => if v = a ∨ v = b then avoiding a b v else avoiding a b v ++ (avoiding a b v).map (single v ∪ ·)

theorem mem_avoiding {a b n} {C : VSet} (h : ∀ v ∈ C, v < n ∧ v ≠ a ∧ v ≠ b) : C ∈ avoiding a b n := by
  induction n generalizing C with
  | zero => exact List.mem_singleton.2 (eq_zero_iff.2 fun v m => nomatch (h v m).1)
  | succ n ih =>
    have less := @ih (C \ single n) (by sets [h])
    rw [avoiding]
    by_cases top : n ∈ C
    · rw [if_neg (not_or.2 (h n top).2)]
      exact List.mem_append_right _ (List.mem_map.2 ⟨_, less, insert_erase top⟩)
    · rw [erase_absent top] at less
      split <;> simp [less]

def elementary (n : Nat) : List Statement :=
  (List.range n).flatMap fun b => (List.range b).flatMap fun a => (avoiding a b n).map (⟨single a, single b, ·⟩)

theorem Statement.Elementary.mem {n} : ∀ {t : Statement}, t.Elementary n → t ∈ elementary n := by
  rintro ⟨_, _, C⟩ ⟨valid, a, b, lt, rfl, rfl⟩
  simp only [elementary, List.mem_flatMap, List.mem_range, List.mem_map]
  have below (v) := mem_everything (v := v) (n := n)
  exact ⟨b, (below b).1 (valid.inside (by simp)), a, lt, C, mem_avoiding (by sets [valid, below]), rfl⟩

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

theorem mod_eq (A w : Nat) : A % 2 ^ w = A ∩ everything w := (Nat.and_two_pow_sub_one_eq_mod A w).symm

theorem information_eq (t : Statement) : t.information m.value =
    let seen : Statement := ⟨t.A % 2 ^ m.size, t.B % 2 ^ m.size, t.C % 2 ^ m.size⟩
    (m.outer seen : Int) - m.middle seen := by
  have mod_union (A B : Nat) : (A ∪ B) % 2 ^ m.size = A % 2 ^ m.size ∪ B % 2 ^ m.size := Nat.or_mod_two_pow
  simp only [Statement.information, value, outer, middle, mod_union, Nat.add_eq]; omega

theorem supermodular (h : m.check) : Supermodular n m.value := by
  rintro ⟨_, _, C⟩ ⟨valid, a, b, lt, rfl, rfl⟩
  have seen (v : Nat) : single v % 2 ^ m.size = if v < m.size then single v else 0 :=
    set_ext fun w => by split <;> simp [mod_eq, mem_everything] <;> omega
  simp only [information_eq, seen]
  by_cases hb : b < m.size
  · rw [if_pos hb, if_pos (Nat.lt_trans lt hb), mod_eq]
    refine Int.sub_nonneg.2 (Int.ofNat_le.2 (Nat.le_of_ble_eq_true (List.all_eq_true.1 h _ ?_)))
    have := mem_everything.2 hb; have := mem_everything.2 (Nat.lt_trans lt hb)
    exact Statement.Elementary.mem ⟨by sets [valid], a, b, lt, rfl, rfl⟩
  · simp only [if_neg hb, outer, middle, zero_union, union_zero, Nat.add_eq]; omega

theorem not_structural (h : m.check) (negative : pairing n m.value l < 0) : ¬Structural n (.of l) :=
  (supermodular h).not_structural (pairing_eq .. ▸ negative)

theorem not_represents {t : Statement} (h : m.check) (zero : pairing n m.value l = 0)
    (positive : 0 < pairing n m.value (t.deltas 1)) : ¬Represents n (.of l) t :=
  (supermodular h).not_represents (pairing_eq .. ▸ zero) (pairing_eq n m.value _ ▸ positive)

/-- The imset represents no elementary statement but the witness's zeros. -/
theorem only_zeros (h : m.check) (zero : pairing n m.value l = 0) (size : m.size = n) {t : Statement}
    (e : t.Elementary n) (represents : Represents n (.of l) t) : t ∈ m.zeros := by
  subst size
  have := (supermodular h).vanishes (pairing_eq .. ▸ zero) represents
  have seen {S : Nat} (sub : S ⊆ t.A ∪ t.B ∪ t.C) : S % 2 ^ m.size = S :=
    Nat.mod_eq_of_lt (lt_iff.2 (sub.trans e.1.inside))
  rw [inner_imset e.1, information_eq, seen (subset_union_left.trans subset_union_left),
    seen (subset_union_right.trans subset_union_left), seen subset_union_right] at this
  exact List.mem_filter.2 ⟨e.mem, Nat.ble_eq_true_of_le (Int.ofNat_le.1 (Int.le_of_sub_nonpos this))⟩

end Witness

/-- A sum that holds the statements, and a witness that vanishes on no others, give the whole model. -/
theorem Decomposition.model {n l statements} {d : Decomposition} {m : Witness} (hd : d.check n l) (hm : m.check)
    (h : pairing n m.value l = 0 ∧ m.size = n ∧ among statements d.statements ∧ among m.zeros statements)
    (t : Statement) (e : t.Elementary n) : Represents n (.of l) t ↔ t ∈ statements :=
  ⟨fun r => among_sound h.2.2.2 (m.only_zeros hm h.1 h.2.1 e r), represents hd _ h.2.2.1 t⟩

end Imsets
