import Imsets.HeadSums
import Imsets.LocalStatements
/-! # The decomposition theorem

Pair both sides with any set function m, and let g(X) = m(X) − m(X ∖ i). The statement of H →ᴷ H′ contributes
g(HT ∖ K) − g(H′T′). With their signs, the first parts add up to the term of H in the head formula. The second parts add
up to g of the blanket in [i], by Möbius inversion over the ancestral sets. What is left is Σ_i g([i]) = m(V) − m(∅).
-/
namespace Imsets.Graph
variable {G : Graph} {order : List Nat} {A W I H : VSet} {i : Nat}

theorem telescope (nodup : order.Nodup) (m : VSet → Int) :
    ∑ i ∈ order, (m (upTo order i) - m (upTo order i \ single i)) = m (setOf order) - m 0 := by
  induction order generalizing m with
  | nil => exact (Int.sub_self _).symm
  | cons a l ih =>
    have ⟨fresh, nodup⟩ := List.nodup_cons.1 nodup
    rw [sum_cons, upTo_first, diff_self,
      (sum_congr fun i mem => ?_).trans (ih nodup fun X => m (single a ∪ X)), union_zero, setOf]
    · omega
    have ne : a ≠ i := fun e => fresh (e ▸ mem)
    rw [upTo_later ne, show (single a ∪ upTo l i) \ single i = single a ∪ upTo l i \ single i by sets []]

theorem Topological.telescope (topological : G.Topological order) (m : VSet → Int) :
    ∑ i ∈ order, (m (upTo order i) - m (upTo order i \ single i)) = m (everything G.n) - m 0 := by
  rw [Graph.telescope topological.nodup, set_ext fun _ => mem_setOf.trans topological.mem]

variable [G.Acyclic]

/-- Möbius inversion over the ancestral subsets of W that hold I, each named by its barren part B.
Take a barren vertex w of W outside I. The sets without w give F(W ∖ w), and those with it give F(W) − F(W ∖ w). -/
theorem sum_barren (ancestral : G.Ancestral W) (fixed : I ⊆ G.barren W) (F : VSet → Int) :
    ∑ B ∈ List.range (2 ^ G.n), (if G.barren B = B ∧ I ⊆ B ∧ B ⊆ W then difference (B \ I) F (G.ancestors B) else 0)
      = F W := by
  generalize left : W \ I = N
  induction N using Nat.strongRecOn generalizing W I F with | _ N ih
  by_cases all : G.barren W ⊆ I
  · obtain rfl := fixed.antisymm all
    have above : G.ancestors (G.barren W) = W := ancestors_barren.trans ancestral.ancestors_eq
    rw [sum_single List.nodup_range (List.mem_range.2 (lt_iff.2 (barren_subset.trans ancestral.inside))),
      if_pos ⟨barren_barren, fixed, barren_subset⟩, diff_eq_zero.2 fixed, difference_zero, above]
    refine fun B _ ne => if_neg fun ⟨barren, lower, upper⟩ => ne ?_
    have same := (ancestors_mono (G := G) upper).antisymm
      (ancestors_subset (subset_ancestors_barren.trans (ancestors_mono lower)))
    rw [← barren, barren_eq, same, ← barren_eq]
  have ⟨w, barren, free⟩ := not_subset all
  have sink {v} (h : v ∈ G.barren W) : G.Sink W v := ancestral.ancestors_eq ▸ sink_ancestors ancestral.inside h
  have smaller := left ▸ erase_lt (mem_diff.2 ⟨barren_subset barren, free⟩)
  have still : I ⊆ G.barren (W \ single w) := fun v m =>
    (sink (fixed m)).barren diff_subset (subset_erase.2 ⟨fixed.trans barren_subset, free⟩ m)
  have without := ih _ smaller (sink barren).erase still F (by rw [← left, diff_diff, diff_diff, union_comm])
  have within := ih _ smaller ancestral (insert_subset.2 ⟨barren, fixed⟩) (fun X => F X - F (X \ single w))
    (by rw [← left, diff_diff, union_comm])
  rw [show F W = F (W \ single w) + (F W - F (W \ single w)) by omega, ← within, ← without, ← sum_add]
  refine sum_congr fun (B : VSet) _ => ?_
  by_cases mem : w ∈ B
  · simp [subset_erase, insert_subset, mem, difference_erase (mem_diff.2 ⟨mem, free⟩), diff_diff, union_comm I]
  · simp [subset_erase, insert_subset, mem]

/-- For a function of the district of i, only the heads count: any other barren set has a vertex that the district
does not need. -/
theorem Topological.sum_headsAt (topological : G.Topological order) (mem : i ∈ order) (g : VSet → Int) :
    ∑ H ∈ G.headsAt order i, difference (H \ single i) (fun X => g (G.blanket X i)) (G.ancestors H)
      = g (G.blanket (upTo order i) i) := by
  have last := topological.last_upTo mem
  rw [← sum_barren last.toAncestral (single_subset.2 (last.barren (subset_refl _) last.mem)) fun X => g (G.blanket X i),
    headsAt, heads, List.filter_filter, sum_filter]
  refine sum_congr fun (B : VSet) listed => ?_
  have head : G.isHead B ↔ B ∈ G.heads := by simp only [heads, List.mem_filter, listed, true_and]
  simp only [Bool.and_eq_true, decide_eq_true_iff, head, single_subset]
  split
  next h => exact (if_pos ⟨(mem_heads.1 h.2).2.2.1, h.1⟩).symm
  next other =>
    refine (ite_eq_right_iff.2 fun ⟨barren, mem, below⟩ => ?_).symm
    have ⟨w, inB, outside⟩ := not_subset fun joined => other ⟨⟨mem, below⟩,
      mem_heads.2 ⟨below.trans last.inside, ne_zero mem, barren, district_eq (G := G) mem joined ▸ joined⟩⟩
    refine difference_eq_zero (mem_erase.2 ⟨inB, fun e => outside (e ▸ mem_districtIn_self)⟩) fun X sub => ?_
    have away : w ∉ G.districtIn X i := fun m => outside (districtIn_mono sub mem_districtIn_self m)
    have same : G.districtIn (X \ single w) i = G.districtIn X i :=
      (districtIn_mono diff_subset mem_districtIn_self).antisymm <| districtIn_induction mem_districtIn_self
        fun _ _ e m old => districtIn_closed old e <| mem_erase.2 ⟨m, fun same =>
          away (same ▸ districtIn_closed (districtIn_mono diff_subset mem_districtIn_self old) e m)⟩
    rw [blanket, same, blanket]

theorem Sink.information (h : G.Sink A i) (sub : G.blanket A i ⊆ W) (m : VSet → Int) :
    (G.headStatement i (G.headIn A i) W).information m
      = m W - m (W \ single i) - (m (G.blanket A i) - m (G.blanket A i \ single i)) := by
  have mem := mem_blanket_self (G := G) (A := A) (i := i)
  simp only [h.headStatement_eq, Statement.information]
  generalize G.blanket A i = M at sub mem
  rw [insert_erase mem, show W \ M ∪ M \ single i = W \ single i by sets [sub],
    show single i ∪ W \ M ∪ M \ single i = W by sets [sub]]
  omega

/-- The terms of one head. -/
theorem Topological.sum_edges (topological : G.Topological order) (h : H ∈ G.headsAt order i) (m : VSet → Int) :
    ∑ K ∈ (subsets (H \ single i)).filter (· != 0), (-1) ^ (size K + 1) * (G.edgeStatement i H K).information m
      = difference (H \ single i) (fun X => m (G.blanket X i) - m (G.blanket X i \ single i)) (G.ancestors H)
        - difference H m (H ∪ G.tail H) := by
  have ⟨head, mem, _⟩ := mem_headsAt.1 h
  rw [sum_filter, difference_erase mem, difference, difference, ← sum_sub]
  refine sum_congr fun K listed => ?_
  have rest := topological.last_marginalise h (mem_subsets.1 listed)
  split
  · rw [edgeStatement, marginalise, rest.information, Int.pow_succ, Int.mul_neg_one, Int.neg_mul, Int.mul_sub,
      Int.neg_sub]
    exact fun v m => mem_diff.2 ⟨head_tail head mem ▸ blanket_mono diff_subset mem_districtIn_self m,
      (mem_diff.1 (rest.blanket_subset rest.mem m)).2⟩
  next empty => rw [show K = 0 by simpa using empty, diff_zero, diff_zero, head_tail head mem, Int.sub_self]

theorem Topological.sum_decomposition (topological : G.Topological order) (m : VSet → Int) :
    ∑ p ∈ G.decomposition order, p.1 * p.2.information m = G.headSum G.heads m := by
  rw [headSum, topological.sum_heads, ← topological.telescope, ← sum_sub, decomposition, sum_flatMap]
  refine sum_congr fun i mem => ?_
  have last := topological.last_upTo mem
  simp only [sum_cons, sum_flatMap, sum_map]
  rw [sum_congr fun H h => topological.sum_edges h m, sum_sub,
    topological.sum_headsAt mem fun X => m X - m (X \ single i), localStatement,
    last.information (last.blanket_subset last.mem)]
  omega

/-- Proposition 6. -/
theorem Topological.standardImset_eq (topological : G.Topological order) :
    G.standardImset = ∑ p ∈ G.decomposition order, p.1 • p.2.imset :=
  Imset.ext fun S => by
    simp only [standardImset_apply, ← topological.sum_decomposition, sum_apply, smul_apply, imset_apply]

end Imsets.Graph
