import Imsets.Characteristic
import Imsets.Constraints
/-! # Markov equivalence

The standard imset and the parametrizing sets determine each other by Möbius inversion, and the missing sets are those
that m-separations constrain. What takes work is that graphs G and G′ with the same parametrizing sets have the same
m-separations. Split a set A that is ancestral in G′. The split extends to the ancestors of A in G, one vertex at a
time, and then it is an m-separation of G.
-/
namespace Imsets.Graph
variable {G G' : Graph} [G.Acyclic] [G'.Acyclic] {A W X Y S : VSet} {i : Nat} {t : Statement}

/-- If i is barren in W, the parametrizing subsets of W that hold i have a parametrizing union. -/
theorem exists_union (barren : i ∈ G.barren W) (p : G.Parametrizing S) (sub : S ⊆ W) (mem : i ∈ S) :
    ∃ M, G.Parametrizing M ∧ M ⊆ W ∧ ∀ S, G.Parametrizing S → S ⊆ W → i ∈ S → S ⊆ M := by
  have ⟨M, hM⟩ := exists_set W fun v => ∃ S, G.Parametrizing S ∧ S ⊆ W ∧ i ∈ S ∧ v ∈ S
  have all (S) (p : G.Parametrizing S) (sub : S ⊆ W) (mem : i ∈ S) : S ⊆ M := fun v m =>
    (hM v).2 ⟨sub m, S, p, sub, mem, m⟩
  refine ⟨M, ?_, fun v m => ((hM v).1 m).1, all⟩
  refine parametrizing_of_subset (fun v m => ?_) (all S p sub mem mem) fun v m => ?_
  all_goals have ⟨_, S, p, sub, mem, m⟩ := (hM v).1 m
  · exact p.inside m
  · exact p.subset_blanket (mem_barren.2 ⟨mem, fun h => (mem_barren.1 barren).2 (parents_mono (ancestors_mono sub) h)⟩)
      (ancestors_mono (all S p sub mem)) m

variable (G) in
/-- W falls into X′ ⊇ A ∩ X, Y′ ⊇ A ∩ Y and the rest of A, and is split. -/
def Extends (W A X Y : VSet) : Prop := ∃ X' Y', G.Splits W X' Y' ∧
  ∀ v, (v ∈ A ∩ X → v ∈ X') ∧ (v ∈ A ∩ Y → v ∈ Y') ∧ v ∉ X' ∩ Y' ∧ (v ∈ X' ∪ Y' ↔ v ∈ W \ (A \ (X ∪ Y)))

omit [G.Acyclic] in
/-- A new vertex i joins the side that its parametrizing sets meet. -/
theorem Extends.insert {M} (h : G.Extends (W \ single i) A X Y) (inW : i ∈ W) (new : i ∉ A)
    (p : G.Parametrizing (M \ single i)) (sub : M ⊆ W) (all : ∀ S, G.Parametrizing S → S ⊆ W → i ∈ S → S ⊆ M) :
    G.Extends W A X Y := by
  have add {X' Y'} (splits : G.Splits (W \ single i) X' Y') (absent : i ∉ Y') (far : ∀ v ∈ M \ single i, v ∉ Y') :
      G.Splits W (single i ∪ X') Y' := fun S p sub x hx y hy inX inY => by
    by_cases mem : i ∈ S
    · exact far y (mem_erase.2 ⟨all S p sub mem hy, fun e => absent (e ▸ inY)⟩) inY
    · exact splits S p (subset_erase.2 ⟨sub, mem⟩) x hx y hy
        ((mem_union.1 inX).resolve_left fun e => mem (mem_single.1 e ▸ hx)) inY
  have ⟨X', Y', splits, parts⟩ := h
  have absent : i ∉ X' ∪ Y' := fun m => not_mem_erase (diff_subset ((parts i).2.2.2.1 m))
  by_cases far : ∀ v ∈ M \ single i, v ∉ Y'
  · exact ⟨_, _, add splits (mt (subset_union_right ·) absent) far, by sets [parts]⟩
  · refine ⟨_, _, (add splits.swap (mt (subset_union_left ·) absent) fun x hx inX => far fun y hy => ?_).swap,
      by sets [parts]⟩
    exact splits _ p (by sets [sub]) x hx y hy inX

/-- Let each vertex of W ∖ A have a descendant, in G, within one of its parametrizing subsets of W. Remove a vertex i
that is barren in G′. By G′, its parametrizing sets have a parametrizing union. By G, that stays parametrizing
without i. -/
theorem Splits.extends (same : ∀ S, G.Parametrizing S ↔ G'.Parametrizing S) (splits : G.Splits A X Y)
    (apart : ∀ v ∈ X, v ∉ Y) (closed : G'.parents A ⊆ A) (sub : A ⊆ W)
    (covered : ∀ v ∈ W \ A, ∃ S, G.Parametrizing S ∧ S ⊆ W ∧ v ∈ S ∧ v ∈ G.parents (G.ancestors S)) :
    G.Extends W A X Y := by
  induction W using Nat.strongRecOn with | _ W ih
  by_cases done : (W : VSet) ⊆ A
  · obtain rfl := sub.antisymm done
    refine ⟨A ∩ X, A ∩ Y, fun S p sub x hx y hy inX inY => ?_, by sets [apart]⟩
    exact splits S p sub x hx y hy (mem_inter.1 inX).2 (mem_inter.1 inY).2
  have ⟨i, barren, new⟩ := exists_barren_outside closed done
  have inW := barren_subset barren
  have ⟨S, p, within, mem, parent⟩ := covered i (mem_diff.2 ⟨inW, new⟩)
  have ⟨M, union, inside, all⟩ := exists_union barren ((same S).1 p) within mem
  simp only [← same] at union all
  have ⟨less, above⟩ := union.erase (i := i) fun h =>
    (mem_barren.1 h).2 (parents_mono (ancestors_mono (all S p within mem)) parent)
  refine (ih _ (erase_lt inW) (by sets [sub]) fun v m => ?_).insert inW new less inside all
  have ⟨S, p, within, hv, parent⟩ := covered v (mem_diff.2 ⟨diff_subset (diff_subset m), (mem_diff.1 m).2⟩)
  by_cases mem : i ∈ S
  · have sub := all S p within mem
    exact ⟨_, less, by sets [inside], mem_erase.2 ⟨sub hv, (mem_erase.1 (diff_subset m)).2⟩,
      parents_mono ((ancestors_mono sub).trans above) parent⟩
  · exact ⟨S, p, subset_erase.2 ⟨within, mem⟩, hv, parent⟩

theorem Separation.transfer (h : G'.Separation t) (vertices : G.n = G'.n)
    (same : ∀ S, G.Parametrizing S ↔ G'.Parametrizing S) : G.Separation t := by
  refine h.of_cuts (vertices ▸ G.semigraphoid) fun A X Y closed apart splits => ?_
  have whole := ancestral_ancestors (G := G) (vertices ▸ closed.inside)
  have above := subset_ancestors (G := G) (W := A)
  have ⟨X', Y', wide, parts⟩ := Splits.extends same (fun S p => splits S ((same S).1 p)) apart closed.closed above
    fun v m => by
      have ⟨c, e, child⟩ := mem_parents.1
        ((mem_union.1 (ancestors_cases (diff_subset m))).resolve_left (mem_diff.1 m).2)
      exact ⟨G.blanket (G.ancestors A) c, whole.parametrizing_blanket child, whole.blanket_subset child,
        subset_union_right (parent_mem e mem_districtIn_self), parent_mem e (subset_ancestors mem_blanket_self)⟩
  have known : G.Separation (cut (G.ancestors A) X' Y') :=
    ⟨valid_cut whole.inside fun v inX inY => (parts v).2.2.1 (mem_inter.2 ⟨inX, inY⟩), wide.separates whole⟩
  exact G.semigraphoid.weaken_left (G.semigraphoid.weaken_right (C' := A \ (X ∪ Y)) known (by sets [parts, above]))
    (by sets [parts, above])

/-- Proposition 3, second half. -/
theorem same_separations_iff (vertices : G.n = G'.n) :
    (∀ t, G.Separation t ↔ G'.Separation t) ↔ ∀ S, G.Parametrizing S ↔ G'.Parametrizing S := by
  have half {G G' : Graph} [G.Acyclic] [G'.Acyclic] (vertices : G.n = G'.n) (h : ∀ t, G'.Separation t → G.Separation t)
      {S} (p : G.Parametrizing S) : G'.Parametrizing S := Decidable.by_contra fun missing =>
    have ⟨t, separation, constrains⟩ := exists_constraint (vertices ▸ p.inside) p.ne_zero missing
    (h t separation).not_parametrizing constrains p
  exact ⟨fun h _ => ⟨half vertices fun t => (h t).2, half vertices.symm fun t => (h t).1⟩,
    fun same _ => ⟨(·.transfer vertices.symm fun S => (same S).symm), (·.transfer vertices same)⟩⟩

/-- Proposition 3, first half. -/
theorem same_imset_iff (vertices : G.n = G'.n) :
    G.standardImset = G'.standardImset ↔ ∀ S, G.Parametrizing S ↔ G'.Parametrizing S := by
  have half {G G' : Graph} [G.Acyclic] [G'.Acyclic] (vertices : G.n = G'.n) (h : G.standardImset = G'.standardImset)
      {S} (p : G.Parametrizing S) : G'.Parametrizing S := by
    have one := characteristic_standardImset (G := G) p.inside
    rw [h, vertices, characteristic_standardImset (vertices ▸ p.inside)] at one
    simpa [characteristicImset, p, p.ne_zero] using one
  refine ⟨fun h _ => ⟨half vertices h, half vertices.symm h.symm⟩, fun same => Imset.ext fun S => ?_⟩
  by_cases inside : S ⊆ everything G.n
  · refine eq_of_characteristic (fun S inside => ?_) inside
    rw [characteristic_standardImset inside, vertices, characteristic_standardImset (vertices ▸ inside)]
    simp only [characteristicImset, same]
  · rw [standardImset_outside inside, standardImset_outside (vertices ▸ inside)]

end Imsets.Graph
