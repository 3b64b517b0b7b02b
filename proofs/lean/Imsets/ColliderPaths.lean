import Imsets.Heads
/-! # Collider paths in the MAG projection

The projection joins the parametrizing pairs, and has an arrowhead at each end that is no ancestor of the other. In an
ancestral set, a vertex with no child is joined by a path of colliders to exactly the vertices of its blanket.
-/
namespace Imsets.Graph
variable (G : Graph)

/-- The MAG projection has an edge between a and b, or they are the same vertex. -/
def Joined (a b : Nat) : Prop := G.Parametrizing (single a ∪ single b)

/-- a is a proper ancestor of b. -/
def Above (a b : Nat) : Prop := a ∈ G.parents (G.ancestors (single b))

/-- a → b or a ↔ b, in the projection. -/
def Into (a b : Nat) : Prop := G.Joined a b ∧ ¬G.Above b a

/-- A walk from x enters z through an arrowhead, and its inner vertices are colliders in I. -/
inductive Enters (I : VSet) (x : Nat) : Nat → Prop
  | edge {z} : G.Into x z → Enters I x z
  | step {z w} : Enters I x z → z ∈ I → G.Into z w → G.Into w z → Enters I x w

/-- A walk joins x to y, and its inner vertices are colliders in I. -/
def Linked (I : VSet) (x y : Nat) : Prop := G.Joined x y ∨ ∃ z ∈ I, G.Enters I x z ∧ G.Into y z

/-- In the projection, z has no child in U. -/
def Childless (U : VSet) (z : Nat) : Prop := ∀ c ∈ U, G.Joined z c → ¬G.Above z c

variable {G} {I U A : VSet} {a b x y z w : Nat}

/-! ## Cutting and joining -/

theorem Joined.symm (h : G.Joined a b) : G.Joined b a := by rwa [Joined, union_comm]

theorem Childless.mono (h : G.Childless U z) (sub : I ⊆ U) : G.Childless I z := fun c mem => h c (sub mem)

theorem Enters.mono (h : G.Enters I x z) (sub : I ⊆ U) : G.Enters U x z := by
  induction h with
  | edge e => exact .edge e
  | step _ mem forth back ih => exact ih.step (sub mem) forth back

theorem Linked.mono (h : G.Linked I x y) (sub : I ⊆ U) : G.Linked U x y :=
  h.imp_right fun ⟨z, mem, enters, e⟩ => ⟨z, sub mem, enters.mono sub, e⟩

theorem Enters.linked : G.Enters I x z → G.Linked I x z
  | edge e => .inl e.1
  | step before mem _ back => .inr ⟨_, mem, before, back⟩

theorem Enters.meet (first : G.Enters I x z) (second : G.Enters I y z) (mem : z ∈ I) : G.Linked I x y := by
  induction second with
  | edge e => exact .inr ⟨_, mem, first, e⟩
  | step _ inner forth back ih => exact ih (first.step mem back forth) inner

theorem Linked.symm : G.Linked I x y → G.Linked I y x
  | .inl joined => .inl joined.symm
  | .inr ⟨_, mem, enters, e⟩ => (Enters.edge e).meet enters mem

theorem Childless.enters (h : G.Childless U z) (mem : x ∈ U) : G.Linked U x z → G.Enters U x z
  | .inl joined => .edge ⟨joined, h x mem joined.symm⟩
  | .inr ⟨w, inner, enters, e⟩ => enters.step inner ⟨e.1.symm, h w inner e.1⟩ e

/-- Two walks that end at a childless vertex make it a collider. -/
theorem Childless.join (h : G.Childless U z) (hz : z ∈ U) (hx : x ∈ U) (hy : y ∈ U) (first : G.Linked U x z)
    (second : G.Linked U y z) : G.Linked U x y := (h.enters hx first).meet (h.enters hy second) hz

/-- Cut a walk at its last visit to z. -/
theorem Linked.last_visit (h : G.Linked I x y) (z) :
    G.Linked (I \ single z) x y ∨ G.Linked I x z ∧ G.Linked (I \ single z) z y := by
  have cut {w} (h : G.Enters I x w) :
      G.Enters (I \ single z) x w ∨ G.Linked I x z ∧ G.Enters (I \ single z) z w := by
    induction h with
    | edge e => exact .inl (.edge e)
    | @step v _ before mem forth back ih =>
      by_cases same : v = z
      · exact .inr (same ▸ ⟨before.linked, .edge forth⟩)
      · have mem := mem_erase.2 ⟨mem, same⟩
        exact ih.imp (·.step mem forth back) (·.imp_right (·.step mem forth back))
  obtain joined | ⟨w, mem, enters, e⟩ := h
  · exact .inl (.inl joined)
  by_cases same : w = z
  · exact .inr (same ▸ ⟨enters.linked, .inl e.1.symm⟩)
  · have mem := mem_erase.2 ⟨mem, same⟩
    exact (cut enters).imp (.inr ⟨w, mem, ·, e⟩) (·.imp_right (.inr ⟨w, mem, ·, e⟩))

theorem Linked.without_end (h : G.Linked I x y) : G.Linked (I \ single y) x y :=
  ((h.symm.last_visit y).elim id And.right).symm

/-- If every walk from x to y passes z, then one reaches z without passing y. -/
theorem Linked.part (h : G.Linked I x y) (needed : ¬G.Linked (I \ single z) x y) : G.Linked (I \ single y) x z :=
  ((h.without_end.last_visit z).resolve_left fun other => needed (other.mono (by sets []))).1

/-! ## From paths to blankets -/

variable [G.Acyclic]

theorem not_above_self : ¬G.Above a a := fun h =>
  have ⟨_, e, child⟩ := mem_parents.1 h
  Nat.not_le.2 (ancestors_lt e) (ancestors_subset (single_subset.2 child)).le

theorem Above.ancestor (h : G.Above a b) : a ∈ G.ancestors (single b) := ancestors_closed h

theorem Above.of_ancestor (h : G.Above a b) (mem : z ∈ G.ancestors (single a)) : G.Above z b :=
  ancestors_least (single_subset.2 h) (parents_mono ancestors_closed) mem

theorem barren_pair (h : ¬G.Above b a) : b ∈ G.barren (single a ∪ single b) := by
  refine mem_barren.2 ⟨subset_union_right mem_single_self, fun parent => ?_⟩
  have ⟨c, e, child⟩ := mem_parents.1 parent
  refine (ancestors_induction (P := fun c => c ∈ G.ancestors (single a) ∨ c ∈ G.ancestors (single b)) ?_ ?_ c child).elim
    (h <| parent_mem e ·) (not_above_self <| parent_mem e ·)
  · exact fun _ m => (mem_union.1 m).imp (subset_ancestors ·) (subset_ancestors ·)
  · exact fun _ _ e m => m.imp (ancestors_closed <| parent_mem e ·) (ancestors_closed <| parent_mem e ·)

theorem childless_of_barren (h : z ∈ G.barren U) : G.Childless U z := fun _ mem _ above =>
  (mem_barren.1 h).2 (parents_mono (ancestors_mono (single_subset.2 mem)) above)

theorem Into.mem_blanket (h : G.Into a b) (above : G.ancestors (single a ∪ single b) ⊆ A) : a ∈ G.blanket A b :=
  h.1.subset_blanket (barren_pair h.2) above (subset_union_left mem_single_self)

theorem Into.mem_district (h : G.Into a b) (back : ¬G.Above a b) (closed : G.parents A ⊆ A) (ha : a ∈ A) (hb : b ∈ A) :
    a ∈ G.districtIn A b := by
  refine districtIn_mono (ancestors_least (insert_subset.2 ⟨ha, single_subset.2 hb⟩) closed) mem_districtIn_self
    ((mem_union.1 (h.mem_blanket (subset_refl _))).resolve_right fun parent => (mem_barren.1 (barren_pair back)).2 ?_)
  exact union_comm .. ▸ parents_mono (districtIn_subset (subset_ancestors (subset_union_right mem_single_self))) parent

theorem Linked.mem_blanket (h : G.Linked I x y) (sink : G.Sink A y) (sub : I ⊆ A) (hx : x ∈ A) :
    x ∈ G.blanket A y := by
  have pair {z} (mem : z ∈ A) : single x ∪ single z ⊆ A := insert_subset.2 ⟨hx, single_subset.2 mem⟩
  have entered {z} (h : G.Enters I x z) (mem : z ∈ A) : x ∈ G.blanket A z := by
    induction h with
    | edge e => exact e.mem_blanket (ancestors_least (pair mem) sink.closed)
    | step _ inner forth back ih =>
      exact blanket_mono (subset_refl A) (forth.mem_district back.2 sink.closed (sub inner) mem) (ih (sub inner))
  obtain joined | ⟨z, mem, enters, e⟩ := h
  · exact sink.subset_blanket joined (pair sink.mem) (subset_union_right mem_single_self)
      (subset_union_left mem_single_self)
  have low : ¬G.Above y z := fun h =>
    sink.childless (parents_mono (ancestors_least (single_subset.2 (sub mem)) sink.closed) h)
  exact blanket_mono (subset_refl A) (Into.mem_district ⟨e.1.symm, low⟩ e.2 sink.closed (sub mem) sink.mem)
    (entered enters (sub mem))

/-- A set is parametrizing if walks among its ancestors link its members to a barren one. -/
theorem parametrizing_of_linked (inside : A ⊆ everything G.n) (barren : z ∈ G.barren A) (sub : I ⊆ G.ancestors A)
    (linked : ∀ v ∈ A, v ≠ z → G.Linked I v z) : G.Parametrizing A :=
  parametrizing_of_subset inside (barren_subset barren) fun v mem =>
    if same : v = z then same ▸ mem_blanket_self
    else (linked v mem same).mem_blanket (sink_ancestors inside barren) sub (subset_ancestors mem)

/-- The projection is maximal: an inducing path has an edge between its ends. -/
theorem Linked.joined (h : G.Linked I x y) (inside : single x ∪ single y ⊆ everything G.n)
    (sub : I ⊆ G.ancestors (single x ∪ single y)) : G.Joined x y := by
  have ⟨z, barren⟩ := exists_barren (G := G) (subset_union_left (B := single y) (mem_single_self (a := x)))
  refine parametrizing_of_linked inside barren sub fun v mem ne => ?_
  have other := barren_subset barren
  simp only [mem_union, mem_single] at mem other
  obtain ⟨rfl, rfl⟩ | ⟨rfl, rfl⟩ : v = x ∧ z = y ∨ v = y ∧ z = x := by omega
  · exact h
  · exact h.symm

/-! ## From blankets to paths -/

theorem joined_of_blanket (inside : b ∈ everything G.n) (h : a ∈ G.blanket (G.ancestors (single a ∪ single b)) b) :
    G.Joined a b := by
  refine parametrizing_of_subset (insert_subset.2 ⟨?_, single_subset.2 inside⟩) (subset_union_right mem_single_self)
    (insert_subset.2 ⟨h, single_subset.2 mem_blanket_self⟩)
  exact (mem_union.1 h).elim (districtIn_induction inside (fun _ _ e _ _ => mem_everything.2 e.inside) a)
    (parents_inside ·)

theorem into_of_blanket (inside : b ∈ everything G.n) (h : a ∈ G.blanket (G.ancestors (single b)) b) : G.Into a b :=
  ⟨joined_of_blanket inside (blanket_mono (ancestors_mono subset_union_right) mem_districtIn_self h), fun above =>
    not_above_self (parents_mono (ancestors_subset (single_subset.2
      ((ancestral_ancestors (single_subset.2 inside)).blanket_subset (subset_ancestors mem_single_self) h))) above)⟩

/-- A walk that enters z can enter instead a descendant w, if z is in the district of w among the ancestors of w. -/
theorem Enters.descend (h : G.Enters I x z) (inside : w ∈ everything G.n)
    (own : z ∈ G.districtIn (G.ancestors (single w)) w) : G.Enters I x w := by
  have below := districtIn_subset (G := G) (subset_ancestors (G := G) (mem_single_self (a := w)))
  have into {a z} (e : G.Into a z) (own : z ∈ G.districtIn (G.ancestors (single w)) w) : G.Into a w := by
    have wider : G.ancestors (single w) ⊆ G.ancestors (single a ∪ single w) := ancestors_mono subset_union_right
    refine ⟨joined_of_blanket inside (blanket_mono (subset_refl _) (districtIn_mono wider mem_districtIn_self own)
      (e.mem_blanket (ancestors_subset ?_))), fun above => e.2 (above.of_ancestor (below own))⟩
    exact union_subset (subset_union_left.trans subset_ancestors) (single_subset.2 (wider (below own)))
  induction h with
  | edge e => exact .edge (into e own)
  | @step v z before mem forth back ih =>
    by_cases above : G.Above v w
    · exact ih (districtIn_mono (subset_refl _) own
        (forth.mem_district back.2 ancestors_closed above.ancestor (below own)))
    · exact before.step mem (into forth own) ⟨(into forth own).1.symm, above⟩

theorem Ancestral.enters (h : G.Ancestral A) (start : G.Into x a) (ha : a ∈ A) :
    ∀ v ∈ G.districtIn A a, ∃ z ∈ A, G.Enters A x z ∧ v ∈ G.districtIn (G.ancestors (single z)) z := by
  refine districtIn_induction ⟨a, ha, .edge start, mem_districtIn_self⟩ fun v w e hw ⟨z, hz, enters, own⟩ => ?_
  by_cases old : w ∈ G.ancestors (single z)
  · exact ⟨z, hz, enters, districtIn_closed own e old⟩
  have near {B} (sub : G.ancestors (single z) ⊆ B) (mem : w ∈ B) : w ∈ G.districtIn B z :=
    districtIn_closed (districtIn_mono sub mem_districtIn_self own) e mem
  refine ⟨w, hw, ?_, mem_districtIn_self⟩
  by_cases above : G.Above z w
  · refine enters.descend (h.inside hw) ?_
    rw [districtIn_of_mem above.ancestor
      (near (ancestors_subset (single_subset.2 above.ancestor)) (subset_ancestors mem_single_self))]
    exact mem_districtIn_self
  · have joined : G.Joined w z := joined_of_blanket (h.inside hz) <| subset_union_left <|
      near (ancestors_mono subset_union_right) (subset_ancestors (subset_union_left mem_single_self))
    exact enters.step hz ⟨joined.symm, mt Above.ancestor old⟩ ⟨joined, above⟩

/-- Any two members of a blanket are linked. -/
theorem Ancestral.linked (h : G.Ancestral A) (mem : z ∈ A) (hx : x ∈ G.blanket A z) (hy : y ∈ G.blanket A z) :
    G.Linked A x y := by
  have foot {x} (hx : x ∈ G.blanket A z) : ∃ v ∈ G.districtIn A z, ∀ {B w}, v ∈ G.districtIn B w → x ∈ G.blanket B w :=
    (mem_union.1 hx).elim (⟨x, ·, (subset_union_left ·)⟩) fun parent =>
      have ⟨v, e, hv⟩ := mem_parents.1 parent; ⟨v, hv, fun m => subset_union_right (parent_mem e m)⟩
  have ⟨a, ha, first⟩ := foot hx
  have ⟨b, hb, second⟩ := foot hy
  have inA := districtIn_subset mem ha
  have ⟨w, hw, enters, own⟩ := h.enters (into_of_blanket (h.inside inA) (first mem_districtIn_self)) inA b
    (districtIn_of_mem mem ha ▸ hb)
  exact .inr ⟨w, hw, enters, into_of_blanket (h.inside hw) (second own)⟩

end Imsets.Graph
