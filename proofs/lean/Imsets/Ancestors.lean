import Imsets.Walks
/-! # Ancestors, ancestral sets and barren vertices -/
namespace Imsets.Graph
variable {G : Graph} {A W U : VSet} {a b i v : Nat} {x y : Mark}

/-! ## The search `reach` finds the least closed set -/

theorem subset_reach {step k} : W ⊆ reach step k W := by
  induction k generalizing W with
  | zero => exact subset_refl W
  | succ k ih => rw [reach]; cases Nat.beq _ W; exact subset_union_left.trans ih; exact subset_refl W

theorem reach_induction {step : VSet → VSet} {k} {P : Nat → Prop} (start : ∀ v ∈ W, P v)
    (next : ∀ X : VSet, (∀ v ∈ X, P v) → ∀ v ∈ step X, P v) : ∀ v ∈ reach step k W, P v := by
  induction k generalizing W with
  | zero => exact start
  | succ k ih =>
    rw [reach]; cases Nat.beq _ W
    · exact ih fun v m => (mem_union.1 m).elim (start v) (next W start v)
    · exact start

/-- Each step that does not stop uses up one of the vertices that are left, so n steps are enough. -/
theorem reach_closed {step : VSet → VSet} {n} (inside : ∀ X, ∀ v ∈ step X, v < n) :
    step (reach step n W) ⊆ reach step n W := by
  suffices ∀ k (W : VSet) (left : List Nat), left.length = k → (∀ v < n, v ∉ W → v ∈ left) →
      step (reach step k W) ⊆ reach step k W from this n W _ List.length_range fun _ h _ => List.mem_range.2 h
  intro k
  induction k with
  | zero =>
    exact fun W left empty rest v m => Decidable.by_contra fun new =>
      List.ne_nil_of_mem (rest v (inside _ v m) new) (List.eq_nil_of_length_eq_zero empty)
  | succ k ih =>
    intro W left length rest
    rw [reach]; cases stop : Nat.beq _ W
    · have ⟨w, m, new⟩ := not_subset fun h : step W ⊆ W =>
        Nat.ne_of_beq_eq_false stop ((union_subset (subset_refl W) h).antisymm subset_union_left)
      refine ih _ (left.erase w) (by rw [List.length_erase_of_mem (rest w (inside _ w m) new), length]; rfl) ?_
      exact fun v lt h => (List.mem_erase_of_ne fun e : v = w => h (e ▸ subset_union_right m)).2
        (rest v lt fun old => h (subset_union_left old))
    · exact fun v m => Nat.eq_of_beq_eq_true stop ▸ subset_union_right m

/-! ## Ancestors -/

variable (G) in
/-- de(W), which includes W. -/
def descendants (W : VSet) : VSet := reach G.children G.n W

theorem parent_mem (e : (a, b) ∈ G.directed) (h : b ∈ W) : a ∈ G.parents W := mem_parents.2 ⟨b, e, h⟩

theorem parents_mono (h : W ⊆ U) : G.parents W ⊆ G.parents U := fun _ m =>
  have ⟨_, e, child⟩ := mem_parents.1 m; parent_mem e (h child)

theorem subset_ancestors : W ⊆ G.ancestors W := subset_reach

theorem ancestors_induction {P : Nat → Prop} (start : ∀ v ∈ W, P v) (up : ∀ a b, (a, b) ∈ G.directed → P b → P a) :
    ∀ v ∈ G.ancestors W, P v :=
  reach_induction start fun _ known a m => have ⟨b, e, child⟩ := mem_parents.1 m; up a b e (known b child)

theorem ancestors_least (h : W ⊆ A) (closed : G.parents A ⊆ A) : G.ancestors W ⊆ A :=
  ancestors_induction h fun _ _ e child => closed (parent_mem e child)

/-- Let walks from A, given C, meet W only in A or C. Then one that arrives at an ancestor of W may leave against an
arrowhead, unless it is blocked there. It goes down to C and comes back, or else it starts further down, in A. -/
theorem leaves_of_ancestor {C : VSet} (meets : ∀ v ∈ W, ∀ y, G.Arrives A C v y → v ∉ C → v ∈ A) :
    ∀ v ∈ G.ancestors W, ∀ y, G.Arrives A C v y → (v ∈ C → y = .arrow) → G.Leaves A C v .arrow := by
  have collider {v y} (arrived : G.Arrives A C v y) (mark : v ∈ C → y = .arrow)
      (other : v ∉ C → G.Leaves A C v .arrow) :=
    Decidable.byCases (fun given => arrived.leaves (iff_of_true given ⟨mark given, rfl⟩)) other
  refine ancestors_induction (fun v m y arrived mark => collider arrived mark (.inl <| meets v m y arrived ·))
    fun v w (e : G.Edge v .tail .arrow w) below y arrived mark => collider arrived mark fun outside => ?_
  have down := (arrived.leaves (by simpa using outside)).arrives e
  exact ((below _ down fun _ => rfl).arrives e.reverse).leaves (by simpa using outside)

variable (G) in
/-- A set of the graph's vertices that holds the parents of its members. -/
structure Ancestral (A : VSet) : Prop where
  inside : A ⊆ everything G.n
  closed : G.parents A ⊆ A

variable (G) in
/-- The set is ancestral, and i is a member that has no child in it. -/
structure Sink (A : VSet) (i : Nat) : Prop extends G.Ancestral A where
  mem : i ∈ A
  childless : i ∉ G.parents A

theorem Ancestral.ancestors_eq (h : G.Ancestral A) : G.ancestors A = A :=
  (ancestors_least (subset_refl A) h.closed).antisymm subset_ancestors

/-- Removing vertices that have no children in an ancestral set leaves one. -/
theorem Ancestral.diff {K : VSet} (h : G.Ancestral A) (childless : ∀ v ∈ K, v ∉ G.parents A) : G.Ancestral (A \ K) :=
  ⟨diff_subset.trans h.inside, fun v m =>
    have m := parents_mono diff_subset m; mem_diff.2 ⟨h.closed m, (childless v · m)⟩⟩

theorem Sink.erase (h : G.Sink A i) : G.Ancestral (A \ single i) := h.diff fun _ m => mem_single.1 m ▸ h.childless

theorem barren_subset : G.barren W ⊆ W := diff_subset

variable [acyclic : G.Acyclic]

theorem Edge.inside (e : G.Edge a x y b) : b < G.n := by
  have directed {e} (h : e ∈ G.directed) := acyclic.inside e (List.mem_append_left _ h)
  have bidirected {e} (h : e ∈ G.bidirected) := acyclic.inside e (List.mem_append_right _ h)
  cases x <;> cases y
  · exact e.elim
  · exact (directed e).2
  · exact (directed e).1
  · exact e.elim (bidirected · |>.2) (bidirected · |>.1)

theorem parents_inside : G.parents W ⊆ everything G.n := fun _ m =>
  have ⟨_, e, _⟩ := mem_parents.1 m; mem_everything.2 e.inside

theorem ancestors_closed : G.parents (G.ancestors W) ⊆ G.ancestors W :=
  reach_closed fun _ _ m => mem_everything.1 (parents_inside m)

theorem ancestors_subset (h : W ⊆ G.ancestors U) : G.ancestors W ⊆ G.ancestors U := ancestors_least h ancestors_closed
theorem ancestors_mono (h : W ⊆ U) : G.ancestors W ⊆ G.ancestors U := ancestors_subset (h.trans subset_ancestors)

theorem ancestral_ancestors (h : W ⊆ everything G.n) : G.Ancestral (G.ancestors W) :=
  ⟨ancestors_least h parents_inside, ancestors_closed⟩

/-- An ancestor is a member, or the parent of an ancestor. -/
theorem ancestors_cases : G.ancestors W ⊆ W ∪ G.parents (G.ancestors W) :=
  ancestors_least subset_union_left
    ((parents_mono (union_subset subset_ancestors ancestors_closed)).trans subset_union_right)

/-! ## Barren vertices -/

theorem mem_barren : v ∈ G.barren W ↔ v ∈ W ∧ v ∉ G.parents (G.ancestors W) := by
  have commute : G.ancestors (G.parents W) = G.parents (G.ancestors W) := by
    refine (ancestors_least (parents_mono subset_ancestors) (parents_mono ancestors_closed)).antisymm fun a m => ?_
    have ⟨b, e, child⟩ := mem_parents.1 m
    refine ancestors_induction (P := fun b => ∀ a, (a, b) ∈ G.directed → a ∈ G.ancestors (G.parents W))
      ?_ ?_ b child a e
    · exact fun b child a e => subset_ancestors (parent_mem e child)
    · exact fun b c e above a e' => ancestors_closed (parent_mem e' (above b e))
  rw [barren, mem_diff, commute]

/-- barren(W) depends only on an(W). -/
theorem barren_eq : G.barren W = G.ancestors W \ G.parents (G.ancestors W) := by
  sets [fun v => mem_barren (G := G) (W := W) (v := v), ancestors_cases (G := G) (W := W),
    subset_ancestors (G := G) (W := W)]

theorem sink_ancestors (inside : W ⊆ everything G.n) (h : i ∈ G.barren W) : G.Sink (G.ancestors W) i :=
  ⟨ancestral_ancestors inside, subset_ancestors (barren_subset h), (mem_barren.1 h).2⟩

theorem Sink.barren (h : G.Sink A i) (sub : W ⊆ A) (mem : i ∈ W) : i ∈ G.barren W :=
  mem_barren.2 ⟨mem, fun m => h.childless (parents_mono (ancestors_least sub h.closed) m)⟩

/-- A child has more ancestors than its parent, since it is not one of them. -/
theorem ancestors_lt (e : (a, b) ∈ G.directed) : G.ancestors (single a) < G.ancestors (single b) := by
  refine (ancestors_subset (single_subset.2 (ancestors_closed (parent_mem e (subset_ancestors mem_single_self))))).lt
    (subset_ancestors mem_single_self) fun m => acyclic.no_cycle b ?_
  refine ancestors_induction (P := (Relation.TransGen _ · b)) (fun v m => ?_) (fun _ _ e => ?_) b m
  · exact .single (mem_single.1 m ▸ e)
  · exact (Relation.TransGen.single e).trans

/-- Every member has a barren descendant. Otherwise take, among those that have none, the one with most ancestors. -/
theorem ancestors_barren : G.ancestors (G.barren W) = G.ancestors W := by
  refine (ancestors_mono barren_subset).antisymm (diff_eq_zero.1 (Decidable.by_contra fun h => ?_))
  have ⟨a, m, largest⟩ := exists_largest (fun v => G.ancestors (single v)) h
  have ⟨above, stranded⟩ := mem_diff.1 m
  refine stranded (subset_ancestors ?_)
  rw [barren_eq]
  refine mem_diff.2 ⟨above, fun parent => ?_⟩
  have ⟨b, e, child⟩ := mem_parents.1 parent
  exact Nat.not_le.2 (ancestors_lt e)
    (largest b (mem_diff.2 ⟨child, fun h => stranded (ancestors_closed (parent_mem e h))⟩))

theorem subset_ancestors_barren : W ⊆ G.ancestors (G.barren W) := by rw [ancestors_barren]; exact subset_ancestors

theorem barren_barren : G.barren (G.barren W) = G.barren W := by rw [barren_eq, ancestors_barren, ← barren_eq]

theorem exists_barren (h : v ∈ W) : ∃ i, i ∈ G.barren W := Classical.byContradiction fun empty =>
  ancestors_induction (G := G) (P := fun _ => False) (not_exists.1 empty) (fun _ _ _ => id) v
    (subset_ancestors_barren h)

/-- A set that goes beyond an ancestral set does so with a barren vertex. -/
theorem exists_barren_outside (closed : G.parents A ⊆ A) (h : ¬W ⊆ A) : ∃ v, v ∈ G.barren W ∧ v ∉ A :=
  not_subset fun sub => h (subset_ancestors_barren.trans (ancestors_least sub closed))

end Imsets.Graph
