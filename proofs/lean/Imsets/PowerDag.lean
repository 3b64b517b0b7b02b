import Imsets.Orders
/-! # The refined power DAG

Let A be an ancestral set with last vertex i, and D = dis_A(i). The largest ancestral set that gives the same district
is L, which is [i] without the descendants of D's boundary. If there is a boundary, adding its first vertex k to L
leaves an ancestral set, and the refined edge into the head of A comes from the head of that set.
-/
namespace Imsets.Graph
variable {G : Graph} {order : List Nat} {A B D H W : VSet} {i k v : Nat}

variable (G order) in
/-- The largest ancestral set in which i is last and has the district D. -/
def largest (i : Nat) (D : VSet) : VSet := upTo order i \ G.descendants (G.boundary order i D)

variable (G order) in
/-- The vertex that the refined edge into the head of D marginalises. -/
def firstOutside (i : Nat) (D : VSet) : Option Nat := order.find? (has (G.boundary order i D))

theorem descendants_induction {P : Nat → Prop} (start : ∀ v ∈ W, P v) (down : ∀ a b, (a, b) ∈ G.directed → P a → P b) :
    ∀ v ∈ G.descendants W, P v :=
  reach_induction start fun _ known b m => have ⟨a, e, parent⟩ := mem_children.1 m; down a b e (known a parent)

theorem mem_boundary :
    v ∈ G.boundary order i D ↔ ((∃ a, G.Edge a .arrow .arrow v ∧ a ∈ D) ∧ v ∈ upTo order i) ∧ v ∉ D := by
  rw [boundary, mem_diff, mem_inter, mem_siblings]

theorem find_first {p : Nat → Bool} (h : order.find? p = some k) (other : p v) : order.idxOf k ≤ order.idxOf v := by
  have ⟨_, before, after, e, earlier⟩ := List.find?_eq_some_iff_append.1 h
  have absent {v} (h : p v) : v ∉ before := fun m => by simpa [h] using earlier v m
  simp [e, List.idxOf_append, absent other, absent (List.find?_some h)]

variable [G.Acyclic]

theorem descendants_closed {a b} (e : (a, b) ∈ G.directed) (h : a ∈ G.descendants W) : b ∈ G.descendants W :=
  reach_closed (step := G.children) (fun _ _ m => have ⟨_, e, _⟩ := mem_children.1 m; e.inside)
    (mem_children.2 ⟨a, e, h⟩)

theorem Last.subset_largest (h : G.Last order A i) : A ⊆ G.largest order i (G.districtIn A i) := fun v mem =>
  mem_diff.2 ⟨h.below mem, fun below => descendants_induction (P := (· ∉ A))
    (fun _ m mem => have ⟨⟨⟨_, e, old⟩, _⟩, new⟩ := mem_boundary.1 m; new (districtIn_closed old e mem))
    (fun _ _ e parent child => parent (h.closed (parent_mem e child))) v below mem⟩

theorem Last.districtIn_largest (h : G.Last order A i) :
    G.districtIn (G.largest order i (G.districtIn A i)) i = G.districtIn A i :=
  VSet.Subset.antisymm (districtIn_induction mem_districtIn_self fun a _ e m old => Decidable.by_contra fun new =>
      (mem_diff.1 m).2 (subset_reach (mem_boundary.2 ⟨⟨⟨a, e, old⟩, diff_subset m⟩, new⟩)))
    (districtIn_mono h.subset_largest mem_districtIn_self)

theorem Last.headIn_largest (h : G.Last order A i) : G.headIn (G.largest order i (G.districtIn A i)) i = G.headIn A i :=
  congrArg G.barren h.districtIn_largest

/-- A set that gives the same head lies in the largest one. -/
theorem Last.subset_largest_of_head (h : G.Last order A i) (other : G.Last order B i)
    (same : G.headIn B i = G.headIn A i) : B ⊆ G.largest order i (G.districtIn A i) := by
  rw [← h.district_headIn, ← same, other.district_headIn]; exact other.subset_largest

/-- With no boundary, the head is M_i. -/
theorem Last.root (h : G.Last order A i) (first : G.firstOutside order i (G.districtIn A i) = none) :
    G.headIn (upTo order i) i = G.headIn A i := by
  rw [← h.headIn_largest, largest, show G.descendants _ = 0 from eq_zero_iff.2 fun v => ?_, diff_zero]
  exact descendants_induction (P := fun _ => False)
    (fun v m => List.find?_eq_none.1 first v (mem_upTo.1 (mem_boundary.1 m).1.2).1 m) (fun _ _ _ => id) v

variable (G order) in
/-- What makes the head of B the source of the refined edge into the head of A, with k marginalised. -/
structure Source (B A : VSet) (i k : Nat) : Prop extends G.Last order B i where
  erase_eq : B \ single k = G.largest order i (G.districtIn A i)
  childless_first : k ∉ G.parents B
  joined : k ∈ G.districtIn B i

namespace Topological
variable (topological : G.Topological order)
include topological

theorem last_largest (h : G.Last order A i) : G.Last order (G.largest order i (G.districtIn A i)) i := by
  refine topological.last ⟨diff_subset.trans topological.ancestral_upTo.inside, fun a m => ?_⟩
    (h.subset_largest h.mem) diff_subset
  have ⟨b, e, child⟩ := mem_parents.1 m
  exact mem_diff.2 ⟨topological.ancestral_upTo.closed (parent_mem e (diff_subset child)),
    fun below => (mem_diff.1 child).2 (descendants_closed e below)⟩

theorem source (h : G.Last order A i) (first : G.firstOutside order i (G.districtIn A i) = some k) :
    G.Source order (single k ∪ G.largest order i (G.districtIn A i)) A i k := by
  have whole := topological.last_largest h
  have onBoundary : k ∈ G.boundary order i (G.districtIn A i) := List.find?_some first
  have ⟨⟨⟨d, e, hd⟩, early⟩, _⟩ := mem_boundary.1 onBoundary
  have outside : k ∉ G.largest order i (G.districtIn A i) := fun m => (mem_diff.1 m).2 (subset_reach onBoundary)
  have below := union_subset (single_subset.2 early) whole.below
  -- The descendants of the boundary come no earlier than k, so the parents of k are not among them.
  have parents : G.parents (single k ∪ G.largest order i (G.districtIn A i)) ⊆
      G.largest order i (G.districtIn A i) := by
    intro a m
    have ⟨b, e, child⟩ := mem_parents.1 m
    refine (mem_union.1 child).elim (fun same => ?_) fun child => whole.closed (parent_mem e child)
    refine mem_diff.2 ⟨topological.ancestral_upTo.closed (parents_mono below m), fun descendant => ?_⟩
    refine Nat.not_le.2 (topological.2 _ e) (mem_single.1 same ▸ ?_)
    exact descendants_induction (P := (order.idxOf k ≤ order.idxOf ·)) (fun _ => find_first first)
      (fun _ _ e le => Nat.le_trans le (Nat.le_of_lt (topological.2 _ e))) a descendant
  exact ⟨topological.last ⟨below.trans topological.ancestral_upTo.inside, parents.trans subset_union_right⟩
      (subset_union_right whole.mem) below, by sets [], fun m => outside (parents m),
    districtIn_closed (districtIn_mono (h.subset_largest.trans subset_union_right) mem_districtIn_self hd) e
      (subset_union_left mem_single_self)⟩

end Topological

namespace Source

omit [G.Acyclic] in
theorem sink (s : G.Source order B A i k) : G.Sink B k :=
  ⟨s.toAncestral, districtIn_subset s.mem s.joined, s.childless_first⟩

variable (s : G.Source order B A i k) (h : G.Last order A i)
include s h

theorem subset : A ⊆ B \ single k := s.erase_eq ▸ h.subset_largest
theorem ne : k ≠ i := fun e => (mem_erase.1 (s.subset h h.mem)).2 e.symm

theorem mem_head : k ∈ G.headIn B i \ single i :=
  mem_erase.2 ⟨s.sink.barren (districtIn_subset s.mem) s.joined, s.ne h⟩

theorem marginalise_eq : G.marginalise i (G.headIn B i) (single k) = G.headIn A i := by
  have lower : G.districtIn A i ⊆ G.ancestors (G.headIn B i) :=
    (districtIn_mono ((s.subset h).trans diff_subset) mem_districtIn_self).trans subset_ancestors_barren
  rw [← h.headIn_largest, ← s.erase_eq]
  refine congrArg G.barren (districtIn_between ?_ (by sets [s.ancestors_headIn]))
  rw [s.erase_eq, h.districtIn_largest]
  sets [lower, districtIn_subset (G := G) h.mem, s.subset h]

/-- Of the heads that lead to the head of A by k, that of B has the most ancestors. -/
theorem greatest (topological : G.Topological order) (other : H ∈ G.headsAt order i) (mem : k ∈ H \ single i)
    (leads : G.marginalise i H (single k) = G.headIn A i) : G.ancestors H ⊆ G.ancestors (G.headIn B i) := by
  have ⟨head, last, _⟩ := mem_headsAt.1 other
  have less := s.erase_eq ▸ h.subset_largest_of_head (topological.last_marginalise other (single_subset.2 mem)) leads
  have := s.sink.mem
  refine ancestors_subset ((mem_heads.1 head).2.2.2.trans (.trans ?_ subset_ancestors_barren))
  exact district_head head last ▸ districtIn_mono (by sets [less]) mem_districtIn_self

end Source

namespace Topological
variable (topological : G.Topological order)
include topological

/-- One refined edge leads into each head but M_i, and it can be found without listing the heads. -/
theorem refinedEdges_iff (h : G.Last order A i) : (H, k) ∈ G.refinedEdges order i (G.headIn A i) ↔
    G.firstOutside order i (G.districtIn A i) = some k ∧
      H = G.headIn (single k ∪ G.largest order i (G.districtIn A i)) i := by
  simp only [refinedEdges, h.district_headIn, List.mem_flatMap, Option.mem_toList, List.mem_map, List.mem_filter,
    decide_eq_true_iff, Prod.mk.injEq]
  constructor
  · rintro ⟨_, first, _, ⟨⟨head, mem, leads⟩, greatest⟩, rfl, rfl⟩
    have s := topological.source h first
    have same := (s.greatest h topological head mem leads).antisymm
      (greatest _ ⟨s.headAt, s.mem_head h, s.marginalise_eq h⟩)
    have ⟨head, last, _⟩ := mem_headsAt.1 head
    exact ⟨first, by rw [← headIn_ancestors s.head s.mem_headIn, ← same, headIn_ancestors head last]⟩
  · rintro ⟨first, rfl⟩
    have s := topological.source h first
    exact ⟨k, first, _, ⟨⟨s.headAt, s.mem_head h, s.marginalise_eq h⟩,
      fun _ ⟨head, mem, leads⟩ => s.greatest h topological head mem leads⟩, rfl, rfl⟩

/-- Induction down the refined power DAG, from M_i. Each source is a larger set. -/
theorem power_induction {P : VSet → Prop}
    (root : ∀ A, G.Last order A i → G.headIn (upTo order i) i = G.headIn A i → P A)
    (edge : ∀ A B k, G.Last order A i → G.Source order B A i k →
      (G.headIn B i, k) ∈ G.refinedEdges order i (G.headIn A i) → P B → P A) (h : G.Last order A i) : P A := by
  generalize left : upTo order i \ A = N
  induction N using Nat.strongRecOn generalizing A with | _ N ih
  cases first : G.firstOutside order i (G.districtIn A i) with
  | none => exact root A h (h.root first)
  | some k =>
    have s := topological.source h first
    refine edge A _ k h s ((topological.refinedEdges_iff h).2 ⟨first, rfl⟩) (ih _ (left ▸ ?_) s.toLast rfl)
    have sub := s.subset h
    exact VSet.Subset.lt (by sets [sub]) (mem_diff.2 ⟨s.below s.sink.mem, fun m => not_mem_erase (sub m)⟩)
      fun m => (mem_diff.1 m).2 s.sink.mem

/-- Every head at i is reached from M_i by marginalising one vertex at a time. -/
theorem head_induction {P : VSet → Prop} (root : P (G.headIn (upTo order i) i))
    (step : ∀ H ∈ G.headsAt order i, P H → ∀ k ∈ H \ single i, P (G.marginalise i H (single k)))
    (h : H ∈ G.headsAt order i) : P H :=
  headIn_ancestors (mem_headsAt.1 h).1 (mem_headsAt.1 h).2.1 ▸
    topological.power_induction (P := fun A => P (G.headIn A i)) (fun _ _ same => same ▸ root)
      (fun _ _ k h s _ above => s.marginalise_eq h ▸ step _ s.headAt above k (s.mem_head h))
      (topological.last_ancestors h)

end Topological
end Imsets.Graph
