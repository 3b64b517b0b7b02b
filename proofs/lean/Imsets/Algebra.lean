import Imsets.Summation
/-! # Imsets of statements, and the cone of their sums -/
namespace Imsets
variable {n : Nat} {u w : Imset} {t : Statement} {A B C D : VSet}

theorem Imset.ext (h : ∀ S, u S = w S) : u = w := funext h
@[simp] theorem zero_apply (S) : (0 : Imset) S = 0 := rfl
@[simp] theorem add_apply (u w : Imset) (S) : (u + w) S = u S + w S := rfl
@[simp] theorem sub_apply (u w : Imset) (S) : (u - w) S = u S - w S := rfl
@[simp] theorem smul_apply (c : Int) (u : Imset) (S) : (c • u) S = c * u S := rfl

theorem sum_apply {α : Type} (l : List α) (f : α → Imset) (S) : (∑ x ∈ l, f x) S = ∑ x ∈ l, f x S := by
  induction l with
  | nil => rfl
  | cons a l ih => exact congrArg (f a S + ·) ih

theorem of_apply (l S) : Imset.of l S = ∑ p ∈ l, p.1 * δ p.2 S := by
  induction l with
  | nil => rfl
  | cons p l ih => exact congrArg (p.1 * δ p.2 S + ·) ih

theorem of_append (l r S) : Imset.of (l ++ r) S = Imset.of l S + Imset.of r S := by simp only [of_apply, sum_append]

theorem of_absent {l : List (Int × VSet)} {S} (h : S ∉ l.map Prod.snd) : Imset.of l S = 0 :=
  (of_apply l S).trans <| sum_zero fun p m => by
    rw [δ, if_neg fun e : S = p.2 => h (e ▸ List.mem_map_of_mem m), Int.mul_zero]

/-! ## Statements -/

/-- m(C) − m(AC) − m(BC) + m(ABC). If m is the multi-information, this is the conditional mutual information. -/
def Statement.information (t : Statement) (m : VSet → Int) : Int :=
  m t.C - m (t.A ∪ t.C) - m (t.B ∪ t.C) + m (t.A ∪ t.B ∪ t.C)

theorem imset_apply (t : Statement) (S) : t.imset S = t.information (δ · S) := by
  simp [Statement.imset, Statement.deltas, Statement.information, Imset.of, Int.sub_eq_add_neg, Int.add_assoc]

theorem imset_swap (A B C) : Statement.imset ⟨A, B, C⟩ = Statement.imset ⟨B, A, C⟩ :=
  Imset.ext fun S => by simp only [imset_apply, Statement.information, union_comm A B]; omega

theorem imset_empty (B C) : Statement.imset ⟨0, B, C⟩ = 0 :=
  Imset.ext fun S => by simp only [imset_apply, Statement.information, zero_union, zero_apply]; omega

/-- The chain rule. -/
theorem imset_union (A D B C) :
    Statement.imset ⟨D ∪ A, B, C⟩ = Statement.imset ⟨D, B, C⟩ + Statement.imset ⟨A, B, D ∪ C⟩ :=
  Imset.ext fun S => by
    simp only [add_apply, imset_apply, Statement.information, show A ∪ (D ∪ C) = D ∪ A ∪ C by ac_rfl,
      show B ∪ (D ∪ C) = D ∪ B ∪ C by ac_rfl, show A ∪ B ∪ (D ∪ C) = D ∪ A ∪ B ∪ C by ac_rfl]
    omega

namespace Statement.Valid

theorem inside (h : t.Valid n) : t.A ∪ t.B ∪ t.C ⊆ everything n := fun v => (h v).1
theorem swap (h : Valid n ⟨A, B, C⟩) : Valid n ⟨B, A, C⟩ := by sets [h]

theorem split (h : Valid n ⟨D ∪ A, B, C⟩) (apart : D ∩ A = 0) : Valid n ⟨D, B, C⟩ ∧ Valid n ⟨A, B, D ∪ C⟩ :=
  forall_and.1 (by sets [h, eq_zero_iff.1 apart])

theorem join (h : Valid n ⟨D, B, C⟩) (k : Valid n ⟨A, B, D ∪ C⟩) : Valid n ⟨D ∪ A, B, C⟩ := by sets [h, k]

end Statement.Valid

def Statement.isValid (n : Nat) (t : Statement) : Bool :=
  Nat.blt (t.A ∪ t.B ∪ t.C) (2 ^ n) && Nat.beq (t.A ∩ t.B ∪ (t.A ∪ t.B) ∩ t.C) 0

theorem isValid_sound {n} {t : Statement} (h : t.isValid n) : t.Valid n := by
  simp only [Statement.isValid, Bool.and_eq_true, Nat.blt_eq, Nat.beq_eq] at h
  sets [lt_iff.1 h.1, eq_zero_iff.1 h.2]

/-- What holds for sums, and for the elementary members of a family that the chain rule keeps, holds for them all. -/
theorem chain_induction {K : Imset → Prop} {F : Statement → Prop} (zero : K 0)
    (add : ∀ {u w}, K u → K w → K (u + w)) (swap : ∀ {A B C}, F ⟨A, B, C⟩ → F ⟨B, A, C⟩)
    (split : ∀ {D A B C}, F ⟨D ∪ A, B, C⟩ → F ⟨D, B, C⟩ ∧ F ⟨A, B, D ∪ C⟩)
    (base : ∀ t, t.Elementary n → F t → K t.imset) (t : Statement) : t.Valid n → F t → K t.imset := by
  let P (t : Statement) := t.Valid n → F t → K t.imset
  have flip {A B C} (h : P ⟨A, B, C⟩) : P ⟨B, A, C⟩ := fun valid f => imset_swap .. ▸ h valid.swap (swap f)
  have left (B) (h : ∀ a C, P ⟨single a, B, C⟩) (A) : ∀ C, P ⟨A, B, C⟩ := by
    induction A using set_induction with
    | zero => exact fun C _ _ => imset_empty B C ▸ zero
    | insert a A fresh rest =>
      intro C valid f
      have ⟨first, second⟩ := valid.split (eq_zero_iff.2 (by simpa using fresh))
      exact imset_union .. ▸ add (h a C first (split f).1) (rest _ second (split f).2)
  refine left t.B (fun a C => flip (left _ (fun b C => ?_) _ _)) t.A t.C
  rcases Nat.lt_trichotomy a b with h | rfl | h
  · exact flip fun valid => base _ ⟨valid, a, b, h, rfl, rfl⟩
  · exact fun valid => absurd (valid a).2.1 (by simp)
  · exact fun valid => base _ ⟨valid, b, a, h, rfl, rfl⟩

/-! ## The cone -/

/-- A semi-elementary imset is a sum of elementary ones. -/
theorem Statement.Valid.combinatorial (h : t.Valid n) : Combinatorial n t.imset :=
  chain_induction (F := fun _ => True) .zero .add id (fun h => ⟨h, h⟩) (fun _ e _ => .elementary e) t h trivial

theorem Combinatorial.congr (h : Combinatorial n u) (same : ∀ S, u S = w S) : Combinatorial n w := Imset.ext same ▸ h

theorem Combinatorial.smul (h : Combinatorial n u) {k : Int} (hk : 0 ≤ k) : Combinatorial n (k • u) := by
  obtain ⟨k, rfl⟩ := Int.eq_ofNat_of_zero_le hk
  induction k with
  | zero => exact zero.congr (by simp)
  | succ k ih => exact ((ih (Int.natCast_nonneg k)).add h).congr (by simp [Int.add_mul])

theorem Combinatorial.structural (h : Combinatorial n u) : Structural n u := ⟨1, by decide, h.smul (by decide)⟩

/-- A sum of statements with positive coefficients is combinatorial, and stays so when any one is taken away. -/
theorem sum_combinatorial {α : Type} {l : List α} (c : α → Int) (t : α → Statement)
    (h : ∀ x ∈ l, 1 ≤ c x ∧ (t x).Valid n) : Combinatorial n (∑ x ∈ l, c x • (t x).imset) ∧
      ∀ y ∈ l, Combinatorial n (∑ x ∈ l, c x • (t x).imset - (t y).imset) := by
  induction l with
  | nil => exact ⟨.zero, nofun⟩
  | cons x rest ih =>
    have ⟨⟨positive, valid⟩, others⟩ := List.forall_mem_cons.1 h
    have ⟨whole, less⟩ := ih others
    have first := valid.combinatorial.smul (Int.le_of_lt positive)
    refine ⟨first.add whole, List.forall_mem_cons.2 ⟨?_, fun y mem => ?_⟩⟩
    · exact ((valid.combinatorial.smul (Int.sub_nonneg.2 positive)).add whole).congr fun S => by
        simp [Int.sub_mul]; omega
    · exact (first.add (less y mem)).congr fun S => (Int.add_sub_assoc ..).symm

theorem Structural.congr (h : Structural n u) (same : ∀ S, u S = w S) : Structural n w := Imset.ext same ▸ h

theorem Structural.add : Structural n u → Structural n w → Structural n (u + w)
  | ⟨j, hj, first⟩, ⟨k, hk, second⟩ =>
    ⟨j * k, Int.mul_pos hj hk, ((first.smul (Int.le_of_lt hk)).add (second.smul (Int.le_of_lt hj))).congr fun S => by
      simp only [add_apply, smul_apply, Int.mul_add, Int.mul_assoc, Int.mul_left_comm]⟩

end Imsets
