import Imsets.ColliderPaths
/-! # The parametrizing sets of at most three vertices decide the rest

The theorem is Hu and Evans's (2020). The proof here shows two things about a set U, by one induction.

1. The same pairs are linked by collider paths inside U, in the two MAG projections.
2. A vertex that has no child in U in one projection, and has one in the other, is needed for no such path.

A parametrizing set of G is linked within its ancestors. By the second fact, those that are not also its ancestors in G′
can be dropped one by one. By the first, it is then linked in G′.
-/
namespace Imsets.Graph
variable {G G' : Graph} {U A S : VSet} {a b c h x y : Nat}

/-- Graphs on the same vertices, with the same parametrizing sets of one, two and three vertices. -/
structure Alike (G G' : Graph) : Prop where
  acyclic : G.Acyclic
  acyclic' : G'.Acyclic
  vertices : G.n = G'.n
  triples (a b c : Nat) :
    G.Parametrizing (single a ∪ single b ∪ single c) ↔ G'.Parametrizing (single a ∪ single b ∪ single c)

theorem size_triple : size (single a ∪ single b ∪ single c) ≤ 3 := by
  have insert (v) (A : VSet) : size (single v ∪ A) ≤ size A + 1 := by
    by_cases mem : v ∈ A
    · rw [show single v ∪ A = A by sets []]; omega
    · exact Nat.le_of_eq (size_insert mem)
  rw [show single a ∪ single b ∪ single c = single a ∪ (single b ∪ (single c ∪ 0)) by sets []]
  exact Nat.le_trans (insert ..) (Nat.succ_le_succ (Nat.le_trans (insert ..) (Nat.succ_le_succ (insert ..))))

theorem Alike.symm (h : Alike G G') : Alike G' G := ⟨h.2, h.1, h.3.symm, fun a b c => (h.4 a b c).symm⟩

theorem Alike.joined (h : Alike G G') : G.Joined a b → G'.Joined a b := by
  have same := h.triples a b b
  rw [show single a ∪ single b ∪ single b = single a ∪ single b by sets []] at same
  exact same.1

/-- The first fact. -/
def SameLinks (U : VSet) : Prop :=
  ∀ ⦃G G'⦄, Alike G G' → U ⊆ everything G.n → ∀ x ∈ U, ∀ y ∈ U, G.Linked U x y → G'.Linked U x y

/-- The second fact. -/
def Bypassed (U : VSet) : Prop :=
  ∀ ⦃G G'⦄, Alike G G' → U ⊆ everything G.n → ∀ h ∈ U, G.Childless U h → ∀ c ∈ U, G'.Joined h c → G'.Above h c →
    ∀ x ∈ U \ single h, ∀ y ∈ U \ single h, G.Linked U x y → G.Linked (U \ single h) x y

theorem Linked.joined_of_barren [G.Acyclic] (linked : G.Linked U x y) (inside : U ⊆ everything G.n) (hx : x ∈ U)
    (hy : y ∈ U) (few : G.barren U ⊆ single x ∪ single y) : G.Joined x y :=
  linked.joined ((insert_subset.2 ⟨hx, single_subset.2 hy⟩).trans inside)
    (subset_ancestors_barren.trans (ancestors_mono few))

theorem ne_of_not_linked [G.Acyclic] (apart : ¬G.Linked U x y) (inside : y ∈ everything G.n) : x ≠ y := fun e =>
  apart (.inl (joined_of_blanket inside (e ▸ mem_blanket_self)))

/-- Split the path at a vertex h that is barren in G. If h is childless in G′ too, the halves join there again. -/
theorem sameLinks_step (smaller : ∀ v ∈ U, SameLinks (U \ single v)) (bypassed : Bypassed U) : SameLinks U := by
  intro G G' alike inside x hx y hy linked
  have := alike.acyclic; have := alike.acyclic'
  refine Classical.byContradiction fun apart => ?_
  have ne := ne_of_not_linked apart (alike.vertices ▸ inside hy)
  have carry {v a b} (hv : v ∈ U) (ha : a ∈ U \ single v) (hb : b ∈ U \ single v) (h : G.Linked (U \ single v) a b) :=
    (smaller v hv alike (diff_subset.trans inside) a ha b hb h).mono diff_subset
  have ⟨h, barren, other⟩ := not_subset fun few => apart (.inl (alike.joined (linked.joined_of_barren inside hx hy few)))
  have hh := barren_subset barren
  have ⟨hhx, hhy⟩ : h ≠ x ∧ h ≠ y := by simpa using other
  have hx' := mem_erase.2 ⟨hx, hhx.symm⟩; have hy' := mem_erase.2 ⟨hy, hhy.symm⟩
  have needed : ¬G.Linked (U \ single h) x y := fun k => apart (carry hh hx' hy' k)
  refine apart (Childless.join (fun c hc joined above => needed ?_) hh hx hy ?_ ?_)
  · exact bypassed alike inside h hh (childless_of_barren barren) c hc joined above x hx' y hy' linked
  · exact carry hy (mem_erase.2 ⟨hx, ne⟩) (mem_erase.2 ⟨hh, hhy⟩) (linked.part needed)
  · exact carry hx (mem_erase.2 ⟨hy, ne.symm⟩) (mem_erase.2 ⟨hh, hhx⟩) (linked.symm.part (mt .symm needed))

/-- If the paths from x to y need h, then x reaches each other vertex z without h. -/
theorem bypass_half (smaller : ∀ v ∈ U, Bypassed (U \ single v)) (alike : Alike G G') (inside : U ⊆ everything G.n)
    (hh : h ∈ U) (childless : G.Childless U h) (hc : c ∈ U) (joined : G'.Joined h c) (above : G'.Above h c)
    (hx : x ∈ U \ single h) (hy : y ∈ U \ single h) (linked : G.Linked U x y) (needed : ¬G.Linked (U \ single h) x y)
    {z} (hz : z ∈ U \ single h) (hzx : z ≠ x) (hzy : z ≠ y) : G.Linked (U \ single h) x z := by
  have := alike.acyclic
  have ne := ne_of_not_linked needed (inside (diff_subset hy))
  have less {v a} (ha : a ∈ U \ single h) (ne : a ≠ v) : a ∈ U \ single v := mem_erase.2 ⟨diff_subset ha, ne⟩
  have kept {v} (hv : v ∈ U \ single h) : h ∈ U \ single v := mem_erase.2 ⟨hh, (mem_erase.1 hv).2.symm⟩
  have without {v a b} (hv : v ∈ U \ single h) (other : c ≠ v) (ha : a ∈ U \ single h) (hb : b ∈ U \ single h)
      (hav : a ≠ v) (hbv : b ≠ v) (k : G.Linked (U \ single v) a b) : G.Linked (U \ single h) a b :=
    (smaller v (diff_subset hv) alike (diff_subset.trans inside) h (kept hv) (childless.mono diff_subset) c
      (mem_erase.2 ⟨hc, other⟩) joined above a (mem_erase.2 ⟨less ha hav, (mem_erase.1 ha).2⟩) b
      (mem_erase.2 ⟨less hb hbv, (mem_erase.1 hb).2⟩) k).mono (by sets [])
  have through {v a} (hv : v ∈ U \ single h) (hxv : x ≠ v) (ha : a ∈ U \ single v) (e : c = a)
      (k : G.Linked (U \ single v) x h) : G.Linked (U \ single v) x a :=
    (childless.mono diff_subset).join (kept hv) (less hx hxv) ha k (.inl (e ▸ (alike.symm.joined joined).symm))
  by_cases hcz : c = z
  · exact without hy (hcz ▸ hzy) hx hz ne hzy (through hy ne (less hz hzy) hcz (linked.part needed))
  have used : ¬G.Linked (U \ single z) x y := fun k => needed (without hz hcz hx hy hzx.symm hzy.symm k)
  by_cases hcy : c = y
  · exact ((linked.part needed).mono diff_subset).part fun k => used (through hz hzx.symm (less hy hzy.symm) hcy k)
  · exact without hy hcy hx hz ne hzy (linked.part used)

/-- The halves join at any other vertex that is barren in one of the graphs. If there is none, then xyh is parametrizing
in G, and h is an ancestor of x or y in G′. So xy is parametrizing. -/
theorem bypassed_step (links : ∀ v ∈ U, SameLinks (U \ single v)) (smaller : ∀ v ∈ U, Bypassed (U \ single v)) :
    Bypassed U := by
  intro G G' alike inside h hh childless c hc joined above x hx y hy linked
  have := alike.acyclic; have := alike.acyclic'
  refine Classical.byContradiction fun needed => ?_
  have few : G.barren U ∪ G'.barren U ⊆ single x ∪ single y ∪ single h := fun z barren =>
    Decidable.by_contra fun other => by
      have ⟨⟨hzx, hzy⟩, hzh⟩ : (z ≠ x ∧ z ≠ y) ∧ z ≠ h := by simpa using other
      have hz := mem_erase.2 ⟨union_subset barren_subset barren_subset barren, hzh⟩
      have half {x y} := bypass_half (x := x) (y := y) smaller alike inside hh childless hc joined above (z := z)
      have first := half hx hy linked needed hz hzx hzy
      have second := half hy hx linked.symm (mt .symm needed) hz hzy hzx
      have rest := diff_subset (B := single h).trans inside
      rcases mem_union.1 barren with barren | barren
      · exact needed (((childless_of_barren barren).mono diff_subset).join hz hx hy first second)
      · exact needed <| links h hh alike.symm (alike.vertices ▸ rest) x hx y hy <|
          ((childless_of_barren barren).mono diff_subset).join hz hx hy (links h hh alike rest x hx z hz first)
            (links h hh alike rest y hy z hz second)
  have ⟨hx, hxh⟩ := mem_erase.1 hx; have ⟨hy, hyh⟩ := mem_erase.1 hy
  have sub : single x ∪ single y ∪ single h ⊆ U := by sets []
  have barren : h ∈ G.barren U := Decidable.by_contra fun _ =>
    needed (.inl (linked.joined_of_barren inside hx hy (by sets [subset_union_left.trans few])))
  have spans : U ⊆ G.ancestors (single x ∪ single y ∪ single h) :=
    subset_ancestors_barren.trans (ancestors_mono (subset_union_left.trans few))
  have triple : G.Parametrizing (single x ∪ single y ∪ single h) := by
    refine parametrizing_of_linked (sub.trans inside) ((sink_ancestors inside barren).barren
      (sub.trans subset_ancestors) (subset_union_right mem_single_self)) spans fun v mem ne => ?_
    obtain rfl | rfl : v = x ∨ v = y := by simpa [ne] using mem
    · exact (linked.part needed).mono diff_subset
    · exact (linked.symm.part (mt .symm needed)).mono diff_subset
  have pair := (((alike.triples x y h).1 triple).erase (i := h) fun barren => (mem_barren.1 barren).2 <|
    parents_mono (ancestors_subset <| single_subset.2 <|
      ancestors_mono (subset_union_right.trans few) (subset_ancestors_barren hc)) above).1
  rw [show (single x ∪ single y ∪ single h) \ single h = single x ∪ single y by sets []] at pair
  exact needed (.inl (alike.symm.joined pair))

theorem sameLinks_bypassed (U : VSet) : SameLinks U ∧ Bypassed U := by
  induction U using Nat.strongRecOn with | _ U ih
  have links v (mem : v ∈ (U : VSet)) := (ih _ (erase_lt mem)).1
  have bypassed := bypassed_step links fun _ mem => (ih _ (erase_lt mem)).2
  exact ⟨sameLinks_step links bypassed, bypassed⟩

/-- Let A be ancestral in G′, and let each other vertex of U have a child in U in G. Drop one that is barren in G′. A
parent that it leaves without a child is joined to its child. -/
theorem Alike.linked_within (alike : Alike G G') (closed : G'.parents A ⊆ A) (hx : x ∈ A) (hy : y ∈ A)
    (inside : U ⊆ everything G'.n) (sub : A ⊆ U) (child : ∀ v ∈ U \ A, ∃ c ∈ U, G.Joined v c ∧ G.Above v c)
    (linked : G'.Linked U x y) : G'.Linked A x y := by
  have := alike.acyclic; have := alike.acyclic'
  induction U using Nat.strongRecOn with | _ U ih
  by_cases done : (U : VSet) ⊆ A
  · exact linked.mono done
  have ⟨h, barren, new⟩ := exists_barren_outside closed done
  have hh := barren_subset barren
  have ⟨c, hc, joined, above⟩ := child h (mem_diff.2 ⟨hh, new⟩)
  have bypass {W : VSet} (sub : W ⊆ U) (hh : h ∈ W) (hc : c ∈ W) := (sameLinks_bypassed W).2 alike.symm
    (sub.trans inside) h hh ((childless_of_barren barren).mono sub) c hc joined above
  have less := subset_erase.2 ⟨sub, new⟩
  refine ih _ (erase_lt hh) (diff_subset.trans inside) less (fun v mem => ?_)
    (bypass (subset_refl _) hh hc x (less hx) y (less hy) linked)
  have ⟨hv, ne⟩ := mem_erase.1 (diff_subset mem)
  have ⟨d, hd, first, higher⟩ := child v (mem_diff.2 ⟨hv, (mem_diff.1 mem).2⟩)
  by_cases same : d ≠ h
  · exact ⟨d, mem_erase.2 ⟨hd, same⟩, first, higher⟩
  obtain rfl := Decidable.not_not.1 same
  have other : c ≠ d := fun e => not_above_self (e ▸ above)
  have three : single v ∪ single c ∪ single d ⊆ (U : VSet) := by sets []
  have collider := ((childless_of_barren barren).mono three).join (x := v) (y := c) (by simp) (by simp) (by simp)
    (.inl (alike.joined first)) (.inl (alike.joined joined.symm))
  refine ⟨c, mem_erase.2 ⟨hc, other⟩, alike.symm.joined ?_, above.of_ancestor higher.ancestor⟩
  exact (bypass three (by simp) (by simp) v (by simp [ne]) c (by simp [other]) collider).joined
    ((subset_union_left.trans three).trans inside) (VSet.Subset.trans (by sets []) subset_ancestors)

theorem Alike.parametrizing (alike : Alike G G') (p : G.Parametrizing S) : G'.Parametrizing S := by
  have := alike.acyclic; have := alike.acyclic'
  have inside := alike.vertices ▸ p.inside
  have ⟨j, barren⟩ := (exists_mem p.ne_zero).elim fun _ => exists_barren (G := G')
  have ⟨i, last⟩ := exists_barren (G := G) (barren_subset barren)
  have ancestral := ancestral_ancestors (G := G') inside
  have whole := ancestral_ancestors (G := G) (alike.vertices ▸ ancestral.inside)
  have above : S ⊆ G.ancestors (G'.ancestors S) := subset_ancestors.trans subset_ancestors
  refine parametrizing_of_linked inside barren (subset_refl _) fun v mem _ => ?_
  have within := p.subset_blanket last (ancestors_subset above)
  have linked := whole.linked (above (barren_subset last)) (within mem) (within (barren_subset barren))
  refine alike.linked_within ancestral.closed (subset_ancestors mem) (subset_ancestors (barren_subset barren))
    (alike.vertices ▸ whole.inside) subset_ancestors (fun w m => ?_)
    ((sameLinks_bypassed _).1 alike whole.inside v (above mem) j (above (barren_subset barren)) linked)
  have ⟨c, e, child⟩ := mem_parents.1 ((mem_union.1 (ancestors_cases (diff_subset m))).resolve_left (mem_diff.1 m).2)
  exact ⟨c, child, joined_of_blanket (whole.inside child) (subset_union_right (parent_mem e mem_districtIn_self)),
    parent_mem e (subset_ancestors mem_single_self)⟩

end Imsets.Graph
