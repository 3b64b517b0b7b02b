import Imsets.LocalStatements
import Imsets.PowerDag
/-! # The ordered, reduced and refined properties each generate the m-separations

The refined property gives the reduced one, down the refined power DAG, and that gives the ordered one by decomposition.
The ordered property gives each m-separation, one vertex at a time (Richardson's theorem).
-/
namespace Imsets.Graph
variable {G : Graph} {order : List Nat} {A B U W X Y : VSet} {i k : Nat} {holds : Statement → Prop} {t : Statement}

theorem mem_nontrivial {l} (h : t ∈ nontrivial l) : t ∈ l := (List.mem_filter.1 h).1

/-- A refined statement is the first of a vertex, or that of an edge of the power DAG. -/
theorem refined_cases (h : t ∈ G.refined order) : ∃ i ∈ order, t = G.localStatement i (upTo order i) ∨
    ∃ H ∈ G.headsAt order i, ∃ k ∈ H \ single i, t = G.edgeStatement i H (single k) := by
  have ⟨i, mem, h⟩ := List.mem_flatMap.1 (mem_nontrivial h)
  refine ⟨i, mem, (List.mem_cons.1 h).imp_right fun h => ?_⟩
  simp only [refinedEdges, List.mem_map, List.mem_flatMap, List.mem_filter, decide_eq_true_iff] at h
  obtain ⟨_, ⟨_, _, k, _, H, ⟨⟨head, mem, _⟩, _⟩, rfl⟩, rfl⟩ := h
  exact ⟨H, head, k, mem, rfl⟩

variable [G.Acyclic]

/-! ## From the ordered property to the global one -/

/-- Add the vertex i to a statement on the others. Its blanket misses Y, so i ⊥ Y given all the rest. -/
theorem Sink.extend (h : G.Sink W i) (rules : Semigraphoid G.n holds) (apart : ∀ v ∈ X, v ∉ Y)
    (far : ∀ v ∈ G.blanket W i, v ∉ Y) (known : holds (G.localStatement i W))
    (before : holds (cut (W \ single i) X Y)) : holds (cut W X Y) := by
  have := h.mem; have := far i mem_blanket_self
  rw [localStatement, h.headStatement_eq] at known
  rw [cut, show W \ single i ∩ Y = W ∩ Y by sets []] at before
  refine rules.weaken_left (rules.contraction before (rules.weaken_right known ?_)) (by sets [apart])
  sets [apart, far, h.blanket_subset h.mem]

/-- The local statements within an ancestral set give each m-separation on the whole of it. -/
theorem Topological.global (topological : G.Topological order) (rules : Semigraphoid G.n holds)
    (ancestral : G.Ancestral W) (known : ∀ A i, G.Last order A i → A ⊆ W → holds (G.localStatement i A))
    (apart : ∀ v ∈ X, v ∉ Y) (splits : G.Splits W X Y) : holds (cut W X Y) := by
  induction W using Nat.strongRecOn with | _ W ih
  by_cases empty : W = 0
  · have valid := valid_cut ancestral.inside apart
    rw [cut, show (W : VSet) ∩ X = 0 by sets [eq_zero_iff.1 empty]] at valid ⊢
    exact rules.trivial valid
  have ⟨i, mem, below⟩ := topological.exists_last ancestral.inside empty
  have last := topological.last ancestral mem below
  have before := ih _ (erase_lt mem) last.erase (fun A j h sub => known A j h (sub.trans diff_subset))
    (splits.mono diff_subset)
  have here := known W i last (subset_refl W)
  have flip {W X Y} (h : holds (cut W Y X)) : holds (cut W X Y) := by rw [cut, union_comm]; exact rules.symmetry h
  by_cases far : ∀ v ∈ G.blanket W i, v ∉ Y
  · exact last.extend rules apart far here before
  · exact flip <| last.extend rules (fun v inY inX => apart v inX inY)
      (fun x hx inX => far fun y hy => splits.blanket ancestral mem x hx y hy inX) here (flip before)

/-! ## From the refined property to the ordered one -/

/-- The local statement of a set gives that of each smaller set with the same head. -/
theorem Sink.local_of_subset (h : G.Sink B i) (rules : Semigraphoid G.n holds) (known : holds (G.localStatement i B))
    (sub : A ⊆ B) (same : G.headIn B i = G.headIn A i) : holds (G.localStatement i A) := by
  rw [localStatement, ← same]; exact h.restrict_local rules known sub

/-- One refined edge H →ᵏ H′. Let M and M′ be the two heads with their tails, and R = B ∖ M. The source gives
i ⊥ R | M ∖ i, and the earlier vertices give k ⊥ R | M ∖ ik. So i ⊥ R | M ∖ ik, and the edge's own statement,
i ⊥ M ∖ M′k | M′ ∖ i, does the rest. -/
theorem Source.derive (s : G.Source order B A i k) (h : G.Last order A i) (rules : Semigraphoid G.n holds)
    (above : holds (G.localStatement i B)) (earlier : holds (cut (B \ single i) (single k) (B \ G.blanket B i)))
    (edge : holds (G.edgeStatement i (G.headIn B i) (single k))) : holds (G.localStatement i A) := by
  rw [edgeStatement, s.marginalise_eq h, s.head_tail, h.headStatement_eq] at edge
  rw [localStatement, s.headStatement_eq] at above
  rw [localStatement, h.headStatement_eq]
  have small := s.subset h
  have inner := h.blanket_subset h.mem
  have outer := s.blanket_subset s.mem
  have nested : G.blanket A i ⊆ G.blanket B i := blanket_mono (small.trans diff_subset) mem_districtIn_self
  have hi := mem_blanket_self (G := G) (A := A) (i := i)
  have hk : k ∈ G.blanket B i := subset_union_left s.joined
  have ne := s.ne h
  generalize G.blanket B i = M, G.blanket A i = M' at edge above earlier inner outer nested hi hk ⊢
  have first : holds ⟨single k, B \ M, (M \ single k) \ single i⟩ := by
    refine cast (congrArg holds ?_) earlier
    rw [cut]; congr 1 <;> sets [outer, nested]
  rw [show M \ single i = single k ∪ (M \ single k) \ single i by sets []] at above
  have second : holds ⟨single i, B \ M, (M \ single k) \ M' ∪ M' \ single i⟩ :=
    rules.weaken_left (rules.contraction first above) (by sets [nested, inner, small])
  exact rules.symmetry (rules.weaken_left (rules.contraction (rules.symmetry edge) (rules.symmetry second))
    (by sets [small]))

/-- By induction on the vertex, and then down its refined power DAG. -/
theorem Topological.local_of_refined (topological : G.Topological order) (rules : Semigraphoid G.n holds)
    (premises : ∀ s ∈ G.refined order, holds s) (h : G.Last order A i) : holds (G.localStatement i A) := by
  generalize place : order.idxOf i = N
  induction N using Nat.strongRecOn generalizing A i with | _ N ih
  have whole := topological.last_upTo h.mem_order
  refine topological.power_induction (P := fun A => holds (G.localStatement i A)) (fun A h same => ?_)
    (fun A B k h s edge above => s.derive h rules above ?_ ?_) h
  · exact whole.local_of_subset rules
      (rules.of_nontrivial premises (List.mem_flatMap.2 ⟨i, h.mem_order, .head _⟩) whole.separation.1) h.below same
  · have far (v) (m : v ∈ G.blanket B i) : v ∉ B \ G.blanket B i := fun other => (mem_diff.1 other).2 m
    refine topological.global rules s.erase (fun A j h sub => ih _ (place ▸ ?_) h rfl)
      (fun v e => far v (mem_single.1 e ▸ subset_union_left s.joined))
      ((s.sink.splits fun v m => far v (blanket_mono (subset_refl B) s.joined m)).mono diff_subset)
    exact idxOf_lt (mem_diff.2 ((mem_diff.1 (sub h.mem)).imp_left (s.below ·)))
  · exact rules.of_nontrivial premises
      (List.mem_flatMap.2 ⟨i, h.mem_order, .tail _ (List.mem_map.2 ⟨_, List.mem_flatMap.2 ⟨_, h.headAt, edge⟩, rfl⟩)⟩)
      (topological.edge_separation s.headAt (single_subset.2 (s.mem_head h))).1

/-! ## The three closures -/

namespace Topological
variable (topological : G.Topological order)
include topological

/-- m-separations that give every local statement have all the m-separations as their closure. -/
theorem closure_iff {premises : List Statement} (sound : ∀ s ∈ premises, G.Separation s)
    (complete : ∀ {holds}, Semigraphoid G.n holds → (∀ s ∈ premises, holds s) →
      ∀ {A i}, G.Last order A i → holds (G.localStatement i A)) : Closure G.n premises t ↔ G.Separation t :=
  ⟨fun h => h _ G.semigraphoid sound, fun h _ rules given => h.of_cuts rules fun _ _ _ ancestral =>
    topological.global rules ancestral fun _ _ last _ => complete rules given last⟩

theorem closure_ordered : Closure G.n (G.ordered order) t ↔ G.Separation t := by
  refine topological.closure_iff (fun s mem => ?_) fun rules given A i h => rules.of_nontrivial given
    (List.mem_flatMap.2 ⟨i, h.mem_order, List.mem_map_of_mem (topological.mem_ancestralAt.2 h)⟩) h.separation.1
  have ⟨i, _, mem⟩ := List.mem_flatMap.1 (mem_nontrivial mem)
  have ⟨A, mem, e⟩ := List.mem_map.1 mem
  exact e ▸ (topological.mem_ancestralAt.1 mem).separation

theorem closure_reduced : Closure G.n (G.reduced order) t ↔ G.Separation t := by
  refine topological.closure_iff (fun s mem => ?_) fun rules given A i h => ?_
  · have ⟨i, _, mem⟩ := List.mem_flatMap.1 (mem_nontrivial mem)
    have ⟨A, mem, e⟩ := List.mem_map.1 mem
    exact e ▸ (topological.mem_ancestralAt.1 (List.mem_filter.1 mem).1).separation
  have whole := topological.last_largest h
  refine whole.local_of_subset rules (rules.of_nontrivial given ?_ whole.separation.1) h.subset_largest h.headIn_largest
  refine List.mem_flatMap.2 ⟨i, h.mem_order, List.mem_map_of_mem (List.mem_filter.2
    ⟨topological.mem_ancestralAt.2 whole, decide_eq_true fun B mem same => ?_⟩)⟩
  exact h.subset_largest_of_head (topological.mem_ancestralAt.1 mem) (same.trans h.headIn_largest)

theorem closure_refined : Closure G.n (G.refined order) t ↔ G.Separation t := by
  refine topological.closure_iff (fun s h => ?_) fun rules given _ _ => topological.local_of_refined rules given
  obtain ⟨i, mem, rfl | ⟨H, head, k, inHead, rfl⟩⟩ := refined_cases h
  · exact (topological.last_upTo mem).separation
  · exact topological.edge_separation head (single_subset.2 inHead)

/-- A structural imset that represents the refined property represents every m-separation. -/
theorem represents_of_refined {u : Imset} (structural : Structural G.n u)
    (h : ∀ s ∈ G.refined order, Represents G.n u s) (separation : G.Separation t) : Represents G.n u t :=
  (topological.closure_refined.2 separation _ structural.semigraphoid fun s mem =>
    ⟨(topological.closure_refined.1 fun _ _ given => given s mem).1, h s mem⟩).2

end Topological
end Imsets.Graph
