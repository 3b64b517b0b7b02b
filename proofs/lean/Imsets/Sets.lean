import Imsets.Definitions
/-! # Sets of vertices

After this module, no proof needs to know that a set is a number.
-/
namespace Imsets
variable {A B C : VSet} {a v n : Nat}

/-! ## Members -/

instance : Decidable (v ∈ A) := inferInstanceAs (Decidable (has A v = true))

@[simp] theorem has_iff : has A v ↔ v ∈ A := .rfl

theorem mem_iff_testBit : v ∈ A ↔ Nat.testBit A v := by
  show Nat.beq (1 &&& A >>> v) 1 = true ↔ (1 &&& A >>> v != 0) = true
  rw [Nat.one_and_eq_mod_two]
  rcases Nat.mod_two_eq_zero_or_one (A >>> v) with h | h <;> rw [h] <;> rfl

theorem set_ext (h : ∀ v, v ∈ A ↔ v ∈ B) : A = B :=
  Nat.eq_of_testBit_eq fun v => Bool.eq_iff_iff.2 (by rw [← mem_iff_testBit, ← mem_iff_testBit, h])

@[simp] theorem mem_zero : v ∈ (0 : VSet) ↔ False := by simp [mem_iff_testBit]
@[simp] theorem mem_single : v ∈ single a ↔ v = a := by
  rw [mem_iff_testBit, show single a = 2 ^ a from rfl, Nat.testBit_two_pow, decide_eq_true_iff, eq_comm]
@[simp] theorem mem_union : v ∈ A ∪ B ↔ v ∈ A ∨ v ∈ B := by
  simp only [mem_iff_testBit, show A ∪ B = A ||| B from rfl, Nat.testBit_or, Bool.or_eq_true]
@[simp] theorem mem_inter : v ∈ A ∩ B ↔ v ∈ A ∧ v ∈ B := by
  simp only [mem_iff_testBit, show A ∩ B = A &&& B from rfl, Nat.testBit_and, Bool.and_eq_true]
@[simp] theorem mem_diff : v ∈ A \ B ↔ v ∈ A ∧ v ∉ B := by
  simp only [mem_iff_testBit, show A \ B = A ^^^ (A &&& B) from rfl, Nat.testBit_xor, Nat.testBit_and]
  cases Nat.testBit A v <;> cases Nat.testBit B v <;> decide
theorem mem_everything : v ∈ everything n ↔ v < n := by simp [mem_iff_testBit, everything]
@[simp] theorem mem_setOf {l} : v ∈ setOf l ↔ v ∈ l := by induction l <;> simp [setOf, *]
theorem mem_single_self : a ∈ single a := mem_single.2 rfl

theorem at_vertex {P : Nat → Prop} (v) (h : ∀ v, P v) : P v := h v

/-- `sets [h₁, h₂]` proves an equation, an inclusion, or any other claim about all vertices. It fixes a vertex, applies
the listed facts to it, and decides what is left, which is propositional. -/
macro "sets" "[" facts:term,* "]" : tactic => `(tactic| (
  try with_reducible apply set_ext
  intro v
  ($[refine (?_ : _ → _) (at_vertex v $facts)];*)
  try simp only [mem_union, mem_inter, mem_diff, mem_single, mem_zero]
  all_goals grind (ematch := 0) (splits := 40)))

theorem log2_mem (h : A ≠ 0) : Nat.log2 A ∈ A := mem_iff_testBit.2 (Nat.testBit_log2 h)
theorem exists_mem (h : A ≠ 0) : ∃ v, v ∈ A := ⟨_, log2_mem h⟩
theorem ne_zero (h : v ∈ A) : A ≠ 0 := fun e => mem_zero.1 (e ▸ h)
theorem eq_zero_iff : A = 0 ↔ ∀ v, v ∉ A :=
  ⟨fun e _ h => ne_zero h e, fun h => set_ext fun v => by simp [h]⟩

instance : Std.Associative (α := VSet) (· ∪ ·) := ⟨Nat.or_assoc⟩
instance : Std.Commutative (α := VSet) (· ∪ ·) := ⟨Nat.or_comm⟩
theorem union_comm (A B : VSet) : A ∪ B = B ∪ A := Nat.or_comm A B
@[simp] theorem zero_union (A : VSet) : 0 ∪ A = A := Nat.zero_or A
@[simp] theorem union_zero (A : VSet) : A ∪ 0 = A := Nat.or_zero A
@[simp] theorem diff_zero (A : VSet) : A \ 0 = A := set_ext (by simp)
@[simp] theorem diff_self (A : VSet) : A \ A = 0 := set_ext (by simp)
theorem diff_diff (A B C : VSet) : (A \ B) \ C = A \ (B ∪ C) := set_ext (by simp [and_assoc])

/-! ## Inclusion -/

theorem subset_refl (A : VSet) : A ⊆ A := fun _ => id
theorem VSet.Subset.trans (h : A ⊆ B) (k : B ⊆ C) : A ⊆ C := fun _ m => k (h m)
theorem VSet.Subset.antisymm (h : A ⊆ B) (k : B ⊆ A) : A = B := set_ext fun _ => ⟨@h _, @k _⟩
theorem zero_subset : (0 : VSet) ⊆ A := fun _ h => (mem_zero.1 h).elim
theorem subset_union_left : A ⊆ A ∪ B := fun _ h => mem_union.2 (.inl h)
theorem subset_union_right : B ⊆ A ∪ B := fun _ h => mem_union.2 (.inr h)
theorem union_subset (h : A ⊆ C) (k : B ⊆ C) : A ∪ B ⊆ C := fun _ m => (mem_union.1 m).elim (@h _) (@k _)
theorem diff_subset : A \ B ⊆ A := fun _ h => (mem_diff.1 h).1
theorem single_subset : single a ⊆ A ↔ a ∈ A := ⟨(· mem_single_self), fun h _ m => mem_single.1 m ▸ h⟩
theorem mem_erase : v ∈ A \ single a ↔ v ∈ A ∧ v ≠ a := by rw [mem_diff, mem_single]
theorem not_mem_erase : a ∉ A \ single a := fun m => (mem_erase.1 m).2 rfl

theorem subset_erase : A ⊆ B \ single a ↔ A ⊆ B ∧ a ∉ A :=
  ⟨fun h => ⟨h.trans diff_subset, fun m => not_mem_erase (h m)⟩,
    fun h _ m => mem_erase.2 ⟨h.1 m, fun e => h.2 (e ▸ m)⟩⟩

theorem insert_subset : single a ∪ A ⊆ B ↔ a ∈ B ∧ A ⊆ B :=
  ⟨fun h => ⟨h (subset_union_left mem_single_self), subset_union_right.trans h⟩,
    fun h => union_subset (single_subset.2 h.1) h.2⟩

theorem insert_erase (h : a ∈ A) : single a ∪ A \ single a = A := by sets []
theorem erase_absent (h : a ∉ A) : A \ single a = A := by sets []

theorem diff_eq_zero : A \ B = 0 ↔ A ⊆ B := by
  simp only [eq_zero_iff, mem_diff, not_and, Decidable.not_not]; rfl

instance : Decidable (A ⊆ B) := decidable_of_iff _ diff_eq_zero

theorem not_subset (h : ¬A ⊆ B) : ∃ v, v ∈ A ∧ v ∉ B := (exists_mem (mt diff_eq_zero.1 h)).imp fun _ => mem_diff.1

/-! ## Finiteness

A proper subset is a smaller number, which gives every induction on sets.
-/

theorem VSet.Subset.le (h : A ⊆ B) : A ≤ B := Nat.le_of_testBit fun _ m => mem_iff_testBit.1 (h (mem_iff_testBit.2 m))
theorem VSet.Subset.lt (h : A ⊆ B) (inside : v ∈ B) (outside : v ∉ A) : A < B :=
  Nat.lt_of_le_of_ne h.le fun e => outside (e ▸ inside)
theorem erase_lt (h : a ∈ A) : A \ single a < A := diff_subset.lt h not_mem_erase

theorem lt_iff : A < 2 ^ n ↔ A ⊆ everything n := by
  refine ⟨fun h v m => mem_everything.2 ?_, fun h => Nat.lt_of_le_sub_one (Nat.two_pow_pos n) h.le⟩
  exact (Nat.pow_lt_pow_iff_right (by decide)).1 (Nat.lt_of_le_of_lt (single_subset.2 m).le h)

theorem set_induction {P : VSet → Prop} (zero : P 0) (insert : ∀ a A, a ∉ A → P A → P (single a ∪ A))
    (A : VSet) : P A := by
  induction A using Nat.strongRecOn with | _ A smaller
  by_cases h : A = 0
  · exact h ▸ zero
  have ⟨a, ha⟩ := exists_mem h
  exact insert_erase ha ▸ insert a _ (by simp) (smaller _ (erase_lt ha))

/-- A set that is not empty has a member at which a function is largest. -/
theorem exists_largest (f : Nat → Nat) : A ≠ 0 → ∃ a ∈ A, ∀ v ∈ A, f v ≤ f a := by
  induction A using set_induction with
  | zero => exact (absurd rfl ·)
  | insert a A _ ih =>
    intro _
    by_cases h : ∀ v ∈ A, f v ≤ f a
    · exact ⟨a, by simp, by simpa using h⟩
    have ⟨v, mem, larger⟩ : ∃ v ∈ A, f a < f v := by simpa using h
    have ⟨b, hb, largest⟩ := ih (ne_zero mem)
    exact ⟨b, by simp [hb], by simpa using ⟨Nat.le_trans (Nat.le_of_lt larger) (largest v mem), largest⟩⟩

@[simp] theorem mem_members : v ∈ members A ↔ v ∈ A := by
  simp only [members, List.mem_filter, List.mem_range, has_iff, and_iff_right_iff_imp]
  exact fun h => mem_everything.1 (lt_iff.1 Nat.lt_log2_self h)

theorem nodup_members : (members A).Nodup := List.nodup_range.filter _
theorem setOf_members : setOf (members A) = A := set_ext (by simp)

/-- The members of a set that have a property form a set. -/
theorem exists_set (A : VSet) (P : Nat → Prop) : ∃ B : VSet, ∀ v, v ∈ B ↔ v ∈ A ∧ P v :=
  open Classical in ⟨setOf ((members A).filter fun v => P v), by simp⟩

theorem size_insert (h : a ∉ A) : size (single a ∪ A) = size A + 1 :=
  List.Perm.length_eq (l₂ := a :: members A) <|
    (List.perm_ext_iff_of_nodup nodup_members (List.nodup_cons.2 ⟨mt mem_members.1 h, nodup_members⟩)).2 (by simp)

@[simp] theorem size_zero : size 0 = 0 := rfl
theorem size_erase (h : a ∈ A) : size A = size (A \ single a) + 1 := by
  rw [← size_insert (a := a) (by simp), insert_erase h]

@[simp] theorem mem_subsets : B ∈ subsets A ↔ B ⊆ A := by
  simp only [subsets, List.mem_filter, List.mem_range, beq_iff_eq, diff_eq_zero, and_iff_right_iff_imp]
  exact fun h => Nat.lt_succ_of_le h.le

theorem nodup_subsets : (subsets A).Nodup := List.nodup_range.filter _

end Imsets
