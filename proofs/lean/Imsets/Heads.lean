import Imsets.Ancestors
import Imsets.Definitions.Markov
/-! # Districts, heads and parametrizing sets

Everything goes through the *blanket* of i in a set A, which is dis_A(i) with its parents. If A is ancestral, that is a
head with its tail, and every head arises so.
-/
namespace Imsets.Graph
variable {G : Graph} {A W U H S : VSet} {a b i j : Nat}

/-! ## Districts -/

theorem mem_districtIn_self : i ∈ G.districtIn W i := subset_reach mem_single_self

theorem districtIn_induction {P : Nat → Prop} (start : P i)
    (next : ∀ a b, G.Edge a .arrow .arrow b → b ∈ W → P a → P b) : ∀ v ∈ G.districtIn W i, P v :=
  reach_induction (fun _ m => mem_single.1 m ▸ start) fun _ known b m =>
    have ⟨a, e, old⟩ := mem_siblings.1 (mem_inter.1 m).1; next a b e (mem_inter.1 m).2 (known a old)

theorem districtIn_subset (h : i ∈ W) : G.districtIn W i ⊆ W := districtIn_induction h fun _ _ _ m _ => m

variable (G) in
def blanket (A : VSet) (i : Nat) : VSet := G.districtIn A i ∪ G.parents (G.districtIn A i)

theorem mem_blanket_self : i ∈ G.blanket A i := subset_union_left mem_districtIn_self

theorem Ancestral.blanket_subset (h : G.Ancestral A) (mem : i ∈ A) : G.blanket A i ⊆ A :=
  union_subset (districtIn_subset mem) ((parents_mono (districtIn_subset mem)).trans h.closed)

variable [G.Acyclic]

theorem districtIn_closed (h : a ∈ G.districtIn W i) (e : G.Edge a .arrow .arrow b) (mem : b ∈ W) :
    b ∈ G.districtIn W i :=
  reach_closed (step := fun D => G.siblings D ∩ W)
    (fun _ _ m => have ⟨_, e, _⟩ := mem_siblings.1 (mem_inter.1 m).1; e.inside)
    (mem_inter.2 ⟨mem_siblings.2 ⟨a, e, h⟩, mem⟩)

theorem districtIn_mono (sub : W ⊆ U) (h : j ∈ G.districtIn U i) : G.districtIn W j ⊆ G.districtIn U i :=
  districtIn_induction h fun _ _ e m old => districtIn_closed old e (sub m)

/-- A district stays the same in any smaller set that holds it. -/
theorem districtIn_between (lower : G.districtIn W i ⊆ U) (upper : U ⊆ W) : G.districtIn U i = G.districtIn W i := by
  have sub := districtIn_mono (G := G) (i := i) upper mem_districtIn_self
  exact sub.antisymm <| districtIn_induction mem_districtIn_self fun _ _ e m old =>
    districtIn_closed old e (lower (districtIn_closed (sub old) e m))

theorem districtIn_of_mem (mem : i ∈ W) (h : j ∈ G.districtIn W i) : G.districtIn W j = G.districtIn W i := by
  have back := districtIn_induction (P := fun v => v ∈ W ∧ i ∈ G.districtIn W v) ⟨mem, mem_districtIn_self⟩
    (fun _ _ e m old =>
      ⟨m, districtIn_mono (subset_refl W) (districtIn_closed mem_districtIn_self e.reverse old.1) old.2⟩) j h
  exact (districtIn_mono (subset_refl W) h).antisymm (districtIn_mono (subset_refl W) back.2)

theorem blanket_mono (sub : W ⊆ U) (h : j ∈ G.districtIn U i) : G.blanket W j ⊆ G.blanket U i :=
  have sub := districtIn_mono sub h
  union_subset (sub.trans subset_union_left) ((parents_mono sub).trans subset_union_right)

theorem blanket_subset_ancestors : G.blanket A i ⊆ G.ancestors (G.headIn A i) :=
  union_subset subset_ancestors_barren ((parents_mono subset_ancestors_barren).trans ancestors_closed)

/-! ## Heads -/

theorem district_eq (mem : i ∈ H) (joined : H ⊆ G.districtIn (G.ancestors H) i) :
    G.district H = G.districtIn (G.ancestors H) i :=
  districtIn_of_mem (subset_ancestors mem) (joined (log2_mem (ne_zero mem)))

omit [G.Acyclic] in
theorem mem_heads : H ∈ G.heads ↔ H ⊆ everything G.n ∧ H ≠ 0 ∧ G.barren H = H ∧ H ⊆ G.district H := by
  simp only [heads, isHead, List.mem_filter, List.mem_range, lt_iff, Bool.and_eq_true, bne_iff_ne, beq_iff_eq,
    diff_eq_zero, and_assoc]

omit [G.Acyclic] in
theorem nodup_heads : G.heads.Nodup := List.nodup_range.filter _

/-- Any vertex of a head gives its district. -/
theorem district_head (head : H ∈ G.heads) (mem : i ∈ H) : G.districtIn (G.ancestors H) i = G.district H :=
  districtIn_of_mem (subset_ancestors (log2_mem (ne_zero mem))) ((mem_heads.1 head).2.2.2 mem)

theorem sink_head (head : H ∈ G.heads) (mem : i ∈ H) : G.Sink (G.ancestors H) i :=
  have ⟨inside, _, barren, _⟩ := mem_heads.1 head; sink_ancestors inside (barren.symm ▸ mem)

theorem headIn_ancestors (head : H ∈ G.heads) (mem : i ∈ H) : G.headIn (G.ancestors H) i = H := by
  have ⟨_, _, barren, joined⟩ := mem_heads.1 head
  have same : G.ancestors (G.districtIn (G.ancestors H) i) = G.ancestors H :=
    (ancestors_subset (districtIn_subset (subset_ancestors mem))).antisymm
      (ancestors_mono (district_head head mem ▸ joined))
  rw [headIn, barren_eq, same, ← barren_eq, barren]

namespace Sink

theorem mem_headIn (h : G.Sink A i) : i ∈ G.headIn A i := h.barren (districtIn_subset h.mem) mem_districtIn_self

omit [G.Acyclic] in
theorem ancestors_headIn (h : G.Sink A i) : G.ancestors (G.headIn A i) ⊆ A :=
  ancestors_least (barren_subset.trans (districtIn_subset h.mem)) h.closed

theorem districtIn_headIn (h : G.Sink A i) : G.districtIn (G.ancestors (G.headIn A i)) i = G.districtIn A i :=
  districtIn_between (subset_union_left.trans blanket_subset_ancestors) h.ancestors_headIn

theorem district_headIn (h : G.Sink A i) : G.district (G.headIn A i) = G.districtIn A i :=
  (district_eq h.mem_headIn (h.districtIn_headIn ▸ barren_subset)).trans h.districtIn_headIn

theorem head (h : G.Sink A i) : G.headIn A i ∈ G.heads :=
  mem_heads.2 ⟨(subset_ancestors.trans h.ancestors_headIn).trans h.inside, ne_zero h.mem_headIn, barren_barren,
    h.district_headIn ▸ barren_subset⟩

theorem head_tail (h : G.Sink A i) : G.headIn A i ∪ G.tail (G.headIn A i) = G.blanket A i := by
  have sub : G.headIn A i ⊆ G.districtIn A i := barren_subset
  rw [tail, h.district_headIn, blanket]; sets [sub]

theorem headStatement_eq (h : G.Sink A i) (W) :
    G.headStatement i (G.headIn A i) W = ⟨single i, W \ G.blanket A i, G.blanket A i \ single i⟩ := by
  rw [headStatement, h.head_tail]

end Sink

theorem head_tail (head : H ∈ G.heads) (mem : i ∈ H) : H ∪ G.tail H = G.blanket (G.ancestors H) i := by
  rw [← (sink_head head mem).head_tail, headIn_ancestors head mem]

/-! ## Parametrizing sets -/

/-- A parametrizing set arises from one head only: its barren part. -/
theorem barren_of_between (head : H ∈ G.heads) (lower : H ⊆ S) (upper : S ⊆ H ∪ G.tail H) : G.barren S = H := by
  have ⟨i, mem⟩ := exists_mem (mem_heads.1 head).2.1
  have above : S ⊆ G.ancestors H :=
    (head_tail head mem ▸ upper).trans ((sink_head head mem).blanket_subset (subset_ancestors mem))
  rw [barren_eq, (ancestors_subset above).antisymm (ancestors_mono lower), ← barren_eq, (mem_heads.1 head).2.2.1]

/-- A parametrizing set lies in the blanket of each barren member, in every set that holds its ancestors. -/
theorem Parametrizing.subset_blanket (h : G.Parametrizing S) (barren : i ∈ G.barren S) (above : G.ancestors S ⊆ A) :
    S ⊆ G.blanket A i :=
  have ⟨_, head, lower, upper⟩ := h
  (head_tail head (barren_of_between head lower upper ▸ barren) ▸ upper).trans
    (blanket_mono ((ancestors_mono lower).trans above) mem_districtIn_self)

/-- A vertex that is not barren belongs to the tail, and can be left out. -/
theorem Parametrizing.erase (p : G.Parametrizing S) (h : i ∉ G.barren S) :
    G.Parametrizing (S \ single i) ∧ G.ancestors S ⊆ G.ancestors (S \ single i) := by
  have ⟨H, head, lower, upper⟩ := p
  have kept : G.barren S ⊆ S \ single i := subset_erase.2 ⟨barren_subset, h⟩
  exact ⟨⟨H, head, barren_of_between head lower upper ▸ kept, diff_subset.trans upper⟩,
    ancestors_subset (subset_ancestors_barren.trans (ancestors_mono kept))⟩

theorem Sink.subset_blanket (h : G.Sink A i) (p : G.Parametrizing S) (sub : S ⊆ A) (mem : i ∈ S) : S ⊆ G.blanket A i :=
  p.subset_blanket (h.barren sub mem) (ancestors_least sub h.closed)

omit [G.Acyclic] in
theorem Parametrizing.ne_zero : G.Parametrizing S → S ≠ 0
  | ⟨_, head, lower, _⟩ => have ⟨_, mem⟩ := exists_mem (mem_heads.1 head).2.1; Imsets.ne_zero (lower mem)

theorem Parametrizing.inside (h : G.Parametrizing S) : S ⊆ everything G.n :=
  have ⟨_, head, _, upper⟩ := h
  have ⟨_, mem⟩ := exists_mem (mem_heads.1 head).2.1
  have sink := sink_head head mem
  ((head_tail head mem ▸ upper).trans (sink.blanket_subset sink.mem)).trans sink.inside

/-- The blanket of any vertex in an ancestral set is a head with its tail. -/
theorem Ancestral.parametrizing (h : G.Ancestral A) (mem : i ∈ A) (lower : G.headIn A i ⊆ S)
    (upper : S ⊆ G.blanket A i) : G.Parametrizing S := by
  have sub := districtIn_subset (G := G) mem
  have ⟨j, barren⟩ := exists_barren (G := G) (W := G.districtIn A i) mem_districtIn_self
  have sink := sink_ancestors (sub.trans h.inside) barren
  have same := districtIn_of_mem mem (barren_subset barren)
  have same := (districtIn_between (same ▸ subset_ancestors) (ancestors_least sub h.closed)).trans same
  refine ⟨_, sink.head, ?_, ?_⟩
  · rwa [headIn, same]
  · rwa [sink.head_tail, blanket, same]

theorem Ancestral.parametrizing_blanket (h : G.Ancestral A) (mem : i ∈ A) : G.Parametrizing (G.blanket A i) :=
  h.parametrizing mem (barren_subset.trans subset_union_left) (subset_refl _)

theorem parametrizing_of_subset (inside : S ⊆ everything G.n) (mem : i ∈ S) (sub : S ⊆ G.blanket (G.ancestors S) i) :
    G.Parametrizing S := by
  refine (ancestral_ancestors inside).parametrizing (subset_ancestors mem) (fun v m => ?_) sub
  have same : G.ancestors (G.headIn (G.ancestors S) i) = G.ancestors S :=
    (ancestors_subset (barren_subset.trans (districtIn_subset (subset_ancestors mem)))).antisymm
      (ancestors_subset (sub.trans blanket_subset_ancestors))
  rw [headIn, ← barren_barren, barren_eq, ← headIn, same, ← barren_eq] at m
  exact barren_subset m

end Imsets.Graph
