import Imsets.Maximal
/-! # The degree, and the minimality of the standard imset

For a structural imset, 1 − c(S) counts the summands that constrain S.
-/
namespace Imsets
variable {n : Nat} {S : VSet} {t : Statement} {u : Imset}

theorem mem_pairs {p : Nat × Nat} : p ∈ pairs n ↔ p.1 < p.2 ∧ p.2 < n := by
  simp only [pairs, List.mem_flatMap, List.mem_map, List.mem_range]
  exact ⟨fun ⟨_, inside, _, lt, e⟩ => e ▸ ⟨lt, inside⟩, fun h => ⟨_, h.2, _, h.1, rfl⟩⟩

theorem degree_eq : degree n u = ∑ p ∈ pairs n, inner n (above (single p.1 ∪ single p.2)) u := by
  simp only [degree, characteristic_eq, Int.sub_sub_self]

/-- An elementary statement constrains one pair. -/
theorem Statement.Elementary.degree (h : t.Elementary n) : degree n t.imset = 1 := by
  obtain ⟨_, _, C⟩ := t
  obtain ⟨valid, a, b, lt, rfl, rfl⟩ := h
  have own {x y} (order : x < y) : Constrains ⟨single a, single b, C⟩ (single x ∪ single y) ↔ x = a ∧ y = b := by
    refine ⟨fun ⟨_, left, right⟩ => ?_, fun ⟨e, f⟩ => e ▸ f ▸ ⟨subset_union_left, by simp, by simp⟩⟩
    simp at left right; omega
  simp only [degree_eq, inner_imset valid, information_above valid, pairs, sum_flatMap, sum_map]
  rw [sum_single List.nodup_range (List.mem_range.2 (mem_everything.1 (valid.inside (v := b) (by simp))))
      fun y _ ne => sum_zero fun x mem => if_neg fun h => ne ((own (List.mem_range.1 mem)).1 h).2,
    sum_single List.nodup_range (List.mem_range.2 lt)
      fun x mem ne => if_neg fun h => ne ((own (List.mem_range.1 mem)).1 h).1,
    if_pos ((own lt).2 ⟨rfl, rfl⟩)]

theorem length_eq_degree {k : Int} {terms : List Statement} (elementary : ∀ t ∈ terms, t.Elementary n)
    (sum : k • u = ∑ t ∈ terms, t.imset) : terms.length = k * degree n u := by
  have scaled : degree n (k • u) = k * degree n u := by simp only [degree_eq, inner_smul, sum_mul]
  rw [← scaled, sum, degree_eq]
  simp only [inner_sum]
  rw [sum_comm, sum_congr fun t mem => degree_eq.symm.trans (elementary t mem).degree, List.map_const',
    List.sum_replicate_int, Int.mul_one]

namespace Graph
variable {G : Graph} [G.Acyclic]

/-- Each missing set is constrained by an m-separation. If u represents that, then 1 − c is positive there. -/
theorem characteristic_le (structural : Structural G.n u) (represents : ∀ t, G.Separation t → Represents G.n u t)
    (inside : S ⊆ everything G.n) : characteristic G.n u S ≤ G.characteristicImset S := by
  have nonneg := (supermodular_above (S := S)).nonneg structural
  rw [characteristic_eq, characteristicImset]
  split
  · omega
  next missing =>
    have ⟨t, separation, constrains⟩ := exists_constraint inside (not_or.1 missing).1 (not_or.1 missing).2
    have positive := mt (supermodular_above (S := S) |>.vanishes · (represents t separation))
    rw [inner_imset separation.1, information_above separation.1, if_pos constrains] at positive
    have := positive (by decide)
    omega

theorem degree_le (h : ∀ S ⊆ everything G.n, characteristic G.n u S ≤ G.characteristicImset S) :
    degree G.n G.standardImset ≤ degree G.n u := by
  have all (p) (mem : p ∈ pairs G.n) :=
    have inside := (mem_pairs.1 mem).elim pair_inside
    characteristic_standardImset (G := G) inside ▸ h _ inside
  rw [degree, degree]
  generalize pairs G.n = l at all
  induction l with
  | nil => exact Int.le_refl 0
  | cons p l ih => exact Int.add_le_add (Int.sub_le_sub_left (all p (.head _)) 1) (ih fun p mem => all p (.tail _ mem))

open Classical in
theorem degree_standardImset : degree G.n G.standardImset = (pairs G.n).countP fun p => G.Separable p.1 p.2 := by
  have count (l : List (Nat × Nat)) : (l.length : Int) = ∑ _ ∈ l, 1 := by simp [List.map_const']
  rw [List.countP_eq_length_filter, count, sum_filter]
  refine sum_congr fun p mem => ?_
  rw [characteristic_standardImset ((mem_pairs.1 mem).elim pair_inside)]
  by_cases h : G.Parametrizing (single p.1 ∪ single p.2) <;>
    simp [characteristicImset, separable_iff (mem_pairs.1 mem).1 (mem_pairs.1 mem).2, h,
      ne_zero (subset_union_left (B := single p.2) (mem_single_self (a := p.1)))]

omit [G.Acyclic] in
open Classical in
/-- In a MAG, the pairs that some set separates are those that are not adjacent. -/
theorem IsMAG.count_separable (mag : G.IsMAG) :
    ((pairs G.n).countP fun p => G.Separable p.1 p.2) = (pairs G.n).countP fun p => ¬G.Adjacent p.1 p.2 :=
  List.countP_congr fun p mem => by
    simp only [decide_eq_true_iff]
    exact ⟨fun ⟨_, h⟩ ⟨x, y, e⟩ => h.2 _ x y _ mem_single_self mem_single_self (.edge e),
      mag.maximal _ _ (mem_pairs.1 mem).1 (mem_pairs.1 mem).2⟩

end Graph
end Imsets
