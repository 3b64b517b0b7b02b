import Imsets.DecompositionTheorem
import Imsets.Terms
/-! # The standard imset of a DAG

With no bidirected edges each district is one vertex, so the heads are the vertices and their tails are their parents.
-/
namespace Imsets.Graph
variable {G : Graph} [G.Acyclic] {order : List Nat} {H S : VSet} {v : Nat} (dag : G.bidirected = [])
include dag

omit [G.Acyclic] in
theorem districtIn_dag (W) : G.districtIn W v = single v :=
  VSet.Subset.antisymm (districtIn_induction mem_single_self fun _ _ e => by simp [Edge, dag] at e)
    (single_subset.2 mem_districtIn_self)

omit [G.Acyclic] in
theorem blanket_dag (W) : G.blanket W v = single v ∪ G.parents (single v) := by rw [blanket, districtIn_dag dag]

theorem eq_single_of_dag (head : H ∈ G.heads) (mem : v ∈ H) : H = single v :=
  have joined : H ⊆ G.districtIn (G.ancestors H) v := district_head head mem ▸ (mem_heads.1 head).2.2.2
  (districtIn_dag dag _ ▸ joined : H ⊆ single v).antisymm (single_subset.2 mem)

omit dag in
theorem not_own_parent : v ∉ G.parents (single v) := fun m =>
  have ⟨_, e, same⟩ := mem_parents.1 m; Acyclic.no_cycle v (.single (mem_single.1 same ▸ e))

omit dag in
theorem family_erase : (single v ∪ G.parents (single v)) \ single v = G.parents (single v) := by
  have := not_own_parent (G := G) (v := v); sets []

namespace Topological
variable (topological : G.Topological order)
include topological

theorem single_headAt (mem : v ∈ order) : single v ∈ G.headsAt order v :=
  have last := topological.last_upTo mem
  eq_single_of_dag dag last.head last.mem_headIn ▸ last.headAt

/-- u_G = δ_V − δ_∅ + Σ_v (δ_pa(v) − δ_{v pa(v)}). -/
theorem dag_deltas : G.standardImset =
    δ (everything G.n) - δ 0 + ∑ v ∈ order, (δ (G.parents (single v)) - δ (single v ∪ G.parents (single v))) :=
  Imset.ext fun S => by
    rw [standardImset_apply, headSum, topological.sum_heads, Int.sub_eq_add_neg, ← sum_neg, add_apply, sum_apply]
    refine congrArg _ (sum_congr fun v mem => ?_)
    have head := topological.single_headAt dag mem
    rw [sum_single (l := G.headsAt order v) (nodup_heads.filter _) head fun H h ne =>
        absurd (eq_single_of_dag dag (mem_headsAt.1 h).1 (mem_headsAt.1 h).2.1) ne,
      head_tail (mem_headsAt.1 head).1 mem_single_self, blanket_dag dag, difference_erase mem_single_self,
      diff_self, difference_zero, family_erase, Int.neg_sub, sub_apply]

/-- u_G = Σ_v u⟨v, pre(v) ∖ pa(v) | pa(v)⟩. -/
theorem dag_statements : G.standardImset = ∑ v ∈ order,
    Statement.imset ⟨single v, (upTo order v \ single v) \ G.parents (single v), G.parents (single v)⟩ :=
  Imset.ext fun S => by
    rw [topological.dag_deltas dag, add_apply, sub_apply, ← topological.telescope (δ · S), sum_apply, sum_apply,
      ← sum_add]
    refine sum_congr fun v mem => ?_
    have last := topological.last_upTo mem
    have value := last.information (last.blanket_subset last.mem) (δ · S)
    rw [last.headStatement_eq, blanket_dag dag, family_erase, ← diff_diff] at value
    rw [imset_apply, value, sub_apply]; omega

end Topological

theorem heads_dag (head : H ∈ G.heads) : ∃ v < G.n, single v = H :=
  have ⟨v, mem⟩ := exists_mem (mem_heads.1 head).2.1
  ⟨v, mem_everything.1 ((mem_heads.1 head).1 mem), (eq_single_of_dag dag head mem).symm⟩

theorem termCount_dag : termCount G.n G.standardImset ≤ 2 * G.n := by
  simpa [dag] using termCount_le_edges (G := G) fun _ head => .inl (heads_dag dag head)

theorem characteristicImset_dag :
    G.characteristicImset S = 1 ↔ S = 0 ∨ ∃ v < G.n, v ∈ S ∧ S ⊆ single v ∪ G.parents (single v) := by
  have one : G.characteristicImset S = 1 ↔ S = 0 ∨ G.Parametrizing S := by
    unfold characteristicImset; split <;> simp [*]
  refine one.trans (or_congr_right ⟨?_, ?_⟩)
  · intro ⟨H, head, lower, upper⟩
    obtain ⟨v, inside, rfl⟩ := heads_dag dag head
    exact ⟨v, inside, single_subset.1 lower, by rwa [head_tail head mem_single_self, blanket_dag dag] at upper⟩
  · intro ⟨v, inside, mem, sub⟩
    exact parametrizing_of_subset (sub.trans (insert_subset.2 ⟨mem_everything.2 inside, parents_inside⟩)) mem
      (blanket_dag dag _ ▸ sub)

end Imsets.Graph
