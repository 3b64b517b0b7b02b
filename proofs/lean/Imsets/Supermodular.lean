import Imsets.Algebra
/-! # Inner products, and what a supermodular function says about a structural imset -/
namespace Imsets
variable {n : Nat} {m : VSet → Int} {u w : Imset} {t : Statement}

/-- ⟨m, u⟩, summed over the sets of n vertices. -/
def inner (n : Nat) (m : VSet → Int) (u : Imset) : Int := ∑ S ∈ subsets (everything n), m S * u S

theorem inner_zero : inner n m 0 = 0 := sum_zero fun _ _ => Int.mul_zero _
theorem inner_add : inner n m (u + w) = inner n m u + inner n m w := by
  simp only [inner, add_apply, Int.mul_add, sum_add]
theorem inner_sub : inner n m (u - w) = inner n m u - inner n m w := by
  simp only [inner, sub_apply, Int.mul_sub, sum_sub]
theorem inner_smul (c : Int) : inner n m (c • u) = c * inner n m u := by
  simp only [inner, smul_apply, Int.mul_left_comm _ c, sum_mul]

theorem inner_sum {α : Type} (l : List α) (f : α → Imset) : inner n m (∑ x ∈ l, f x) = ∑ x ∈ l, inner n m (f x) := by
  induction l with
  | nil => exact inner_zero
  | cons a l ih => exact inner_add.trans (congrArg _ ih)

theorem inner_delta (A : VSet) : inner n m (δ A) = if A ⊆ everything n then m A else 0 := by
  split
  next h => exact (sum_single nodup_subsets (mem_subsets.2 h) fun S _ ne => by simp [δ, ne]).trans (by simp [δ])
  next h => exact sum_zero fun S mem => by simp [δ, show S ≠ A from fun e => h (e ▸ mem_subsets.1 mem)]

theorem inner_of (l) : inner n m (.of l) = ∑ p ∈ l, p.1 * if p.2 ⊆ everything n then m p.2 else 0 := by
  induction l with
  | nil => exact inner_zero
  | cons p l ih => rw [Imset.of, inner_add, inner_smul, inner_delta, ih]; rfl

theorem inner_imset (h : t.Valid n) : inner n m t.imset = t.information m := by
  have ⟨hC, hA, hB⟩ : t.C ⊆ everything n ∧ t.A ∪ t.C ⊆ everything n ∧ t.B ∪ t.C ⊆ everything n := by
    refine ⟨?_, ?_, ?_⟩ <;> sets [h.inside]
  simp [Statement.imset, inner_of, Statement.deltas, Statement.information, hC, hA, hB, h.inside,
    Int.sub_eq_add_neg, Int.add_assoc]

def Supermodular (n : Nat) (m : VSet → Int) : Prop := ∀ t : Statement, t.Elementary n → 0 ≤ t.information m

theorem Supermodular.nonneg (hm : Supermodular n m) : Structural n u → 0 ≤ inner n m u := by
  have sums {u} (h : Combinatorial n u) : 0 ≤ inner n m u := by
    induction h with
    | zero => exact Int.le_of_eq inner_zero.symm
    | elementary e => exact inner_imset e.1 ▸ hm _ e
    | add _ _ first second => exact inner_add ▸ Int.add_nonneg first second
  exact fun ⟨k, hk, h⟩ => Int.nonneg_of_mul_nonneg_right (inner_smul k ▸ sums h) hk

/-- A supermodular function that vanishes on u vanishes on all that u represents. -/
theorem Supermodular.vanishes (hm : Supermodular n m) (zero : inner n m u = 0) :
    Represents n u t → inner n m t.imset ≤ 0 := fun ⟨_, k, _, h⟩ => by
  simpa [inner_sub, inner_smul, zero] using hm.nonneg h

theorem Supermodular.not_structural (hm : Supermodular n m) (negative : inner n m u < 0) : ¬Structural n u :=
  mt hm.nonneg (Int.not_le.2 negative)

theorem Supermodular.not_represents (hm : Supermodular n m) (zero : inner n m u = 0)
    (positive : 0 < inner n m t.imset) : ¬Represents n u t := mt (hm.vanishes zero) (Int.not_le.2 positive)

/-- ⟨m, u⟩ on n vertices, for a sum of deltas. -/
def pairing (n : Nat) (m : VSet → Int) : List (Int × Nat) → Int
  | [] => 0
  | (c, A) :: rest => c * (if A < 2 ^ n then m A else 0) + pairing n m rest

theorem pairing_eq (n m l) : pairing n m l = inner n m (.of l) := by
  rw [inner_of]; induction l <;> simp [pairing, lt_iff, *]

end Imsets
