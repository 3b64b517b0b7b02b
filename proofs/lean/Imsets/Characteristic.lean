import Imsets.Definitions.Characteristic
import Imsets.HeadSums
import Imsets.Intervals
/-! # The characteristic form of u_G is c_G -/
namespace Imsets
variable {n : Nat} {u w : Imset} {A H S : VSet}

theorem characteristic_eq : characteristic n u S = 1 - inner n (above S) u := by
  simp only [characteristic, supersets, sum_filter, inner, above, decide_eq_true_iff]
  exact congrArg _ (sum_congr fun B _ => by split <;> simp)

/-- The characteristic form determines an imset, from the largest sets down. -/
theorem eq_of_characteristic (h : ∀ S ⊆ everything n, characteristic n u S = characteristic n w S)
    (inside : S ⊆ everything n) : u S = w S := by
  generalize left : everything n \ S = N
  induction N using Nat.strongRecOn generalizing S with | _ N ih
  have listed {B} : B ∈ supersets n S ↔ B ⊆ everything n ∧ S ⊆ B := by simp [supersets]
  have one := sum_single (l := supersets n S) (f := fun B => u B - w B) (nodup_subsets.filter _)
    (listed.2 ⟨inside, subset_refl S⟩) fun B mem ne => by
      have ⟨inside, sub⟩ := listed.1 mem
      have ⟨v, new, old⟩ := not_subset fun h => ne (h.antisymm sub)
      exact Int.sub_eq_zero.2 (ih _ (left ▸ VSet.Subset.lt (by sets [sub]) (mem_diff.2 ⟨inside new, old⟩)
        fun m => (mem_diff.1 m).2 new) inside rfl)
  have same := h S inside
  rw [sum_sub] at one; simp only [characteristic] at same; omega

/-- The term of a head marks an interval. -/
theorem difference_above : difference H (above S) A = if H ⊆ S ∧ S ⊆ A then 1 else 0 := by
  induction H using set_induction generalizing A with
  | zero => simp [above, zero_subset]
  | insert a H fresh ih =>
    rw [difference_insert fresh, ih, ih]
    by_cases mem : a ∈ S <;> simp [subset_erase, insert_subset, mem]

namespace Graph
variable {G : Graph} [G.Acyclic]

theorem headSum_congr {m m' : VSet → Int} (h : ∀ X ⊆ everything G.n, m X = m' X) :
    G.headSum G.heads m = G.headSum G.heads m' := by
  rw [headSum, h _ (subset_refl _), h 0 zero_subset, sum_congr fun H head => difference_congr fun K _ =>
    h _ (diff_subset.trans (Parametrizing.inside ⟨H, head, subset_union_left, subset_refl _⟩)), headSum]

theorem inner_standardImset (m) : inner G.n m G.standardImset = G.headSum G.heads m :=
  ((inner_of _).trans (sum_headFormula _ fun X => if X ⊆ everything G.n then m X else 0)).trans
    (headSum_congr fun _ h => if_pos h)

theorem standardImset_outside (h : ¬S ⊆ everything G.n) : G.standardImset S = 0 := by
  rw [standardImset_apply,
    headSum_congr (m := (δ · S)) (m' := fun _ => 0) fun X inside => if_neg fun e : S = X => h (e ▸ inside),
    headSum, sum_zero fun _ _ => ?_]
  · rfl
  · exact sum_zero fun _ _ => Int.mul_zero _

theorem characteristic_standardImset (inside : S ⊆ everything G.n) :
    characteristic G.n G.standardImset S = G.characteristicImset S := by
  have count : ∑ H ∈ G.heads, difference H (above S) (H ∪ G.tail H) = if G.Parametrizing S then 1 else 0 := by
    simp only [difference_above]
    split
    next h =>
      have ⟨H, head, between⟩ := h
      refine (sum_single nodup_heads head fun other mem ne => if_neg fun h => ne ?_).trans (if_pos between)
      exact (barren_of_between mem h.1 h.2).symm.trans (barren_of_between head between.1 between.2)
    next h => exact sum_zero fun H head => if_neg fun between => h ⟨H, head, between⟩
  have empty : S ⊆ 0 ↔ S = 0 := by rw [← diff_eq_zero, diff_zero]
  rw [characteristic_eq, inner_standardImset, headSum, count]
  by_cases p : G.Parametrizing S
  · simp [above, characteristicImset, inside, empty, p, p.ne_zero]
  · simp [above, characteristicImset, inside, empty, p, Int.sub_sub_self]

end Graph
end Imsets
