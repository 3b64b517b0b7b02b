import Imsets.Characteristic
/-! # Möbius inversion, and the head formula -/
namespace Imsets
variable {n : Nat} {A E : VSet}

/-- Σ_{B ⊆ E} (−1)^|E∖B| F(B) is the difference of F at E, along all of E. -/
theorem sum_below (inside : E ⊆ everything n) (F : VSet → Int) :
    ∑ B ∈ subsets (everything n), (if B ⊆ E then (-1) ^ size (E \ B) * F B else 0) = difference E F E := by
  have twice {K : VSet} (sub : K ⊆ E) : E \ (E \ K) = K := by sets [sub]
  have reindexed : difference E F E = ∑ B ∈ (subsets E).map (E \ ·), (-1) ^ size (E \ B) * F B := by
    rw [sum_map]; exact sum_congr fun K mem => by rw [twice (mem_subsets.1 mem)]
  have filtered := sum_filter (l := subsets (everything n)) (f := fun B => (-1) ^ size (E \ B) * F B) (· ⊆ E)
  simp only [decide_eq_true_iff] at filtered
  rw [reindexed, ← filtered]
  refine sum_same (nodup_subsets.filter _) (List.pairwise_map.2 (nodup_subsets.imp_of_mem fun hK hL => mt fun e => ?_))
    fun B => ?_
  · rw [← twice (mem_subsets.1 hK), e, twice (mem_subsets.1 hL)]
  simp only [List.mem_filter, List.mem_map, mem_subsets, decide_eq_true_iff]
  exact ⟨fun h => ⟨_, diff_subset, twice h.2⟩, fun ⟨_, _, e⟩ => e ▸ ⟨diff_subset.trans inside, diff_subset⟩⟩

/-- Swap the two sums. Then 1 − c(E) has the coefficient Σ_{A ⊆ B ⊆ E} (−1)^|E∖B|, which is zero unless E = A. -/
theorem characteristic_inversion (c : Imset) (inside : A ⊆ everything n) :
    characteristic n (inversion n c) A = c A := by
  have swapped : inner n (above A) (inversion n c) =
      ∑ E ∈ subsets (everything n), (1 - c E) * difference E (above A) E := by
    simp only [inner, inversion, supersets, sum_filter, decide_eq_true_iff, ← sum_mul]
    refine (sum_comm _ _).trans (sum_congr fun E mem => ?_)
    rw [← sum_below (mem_subsets.1 mem), ← sum_mul]
    exact sum_congr fun B _ => by split; ac_rfl; simp
  rw [characteristic_eq, swapped, sum_single nodup_subsets (mem_subsets.2 inside) fun E _ ne => ?_, difference_above,
    if_pos ⟨subset_refl A, subset_refl A⟩]
  · omega
  · rw [difference_above, if_neg fun h => ne (h.1.antisymm h.2), Int.mul_zero]

theorem inversion_characteristic (u : Imset) (inside : A ⊆ everything n) : inversion n (characteristic n u) A = u A :=
  eq_of_characteristic (fun _ => characteristic_inversion _) inside

/-- The head formula is the Möbius inverse of c_G. -/
theorem Graph.inversion_characteristicImset {G : Graph} [G.Acyclic] :
    inversion G.n G.characteristicImset = G.standardImset := Imset.ext fun S => by
  by_cases inside : S ⊆ everything G.n
  · exact eq_of_characteristic
      (fun _ h => (characteristic_inversion _ h).trans (characteristic_standardImset h).symm) inside
  · refine (sum_zero fun B mem => ?_).trans (standardImset_outside inside).symm
    have ⟨listed, sub⟩ := List.mem_filter.1 mem
    exact absurd ((of_decide_eq_true sub).trans (mem_subsets.1 listed)) inside

end Imsets
