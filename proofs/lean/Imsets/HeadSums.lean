import Imsets.Algebra
import Imsets.Orders
/-! # The head formula, paired with a set function -/
namespace Imsets.Graph
variable {G : Graph} {order : List Nat}

variable (G) in
/-- The head formula, with m(X) in place of each δ_X. -/
def headSum (heads : List VSet) (m : VSet → Int) : Int :=
  m (everything G.n) - m 0 - ∑ H ∈ heads, difference H m (H ∪ G.tail H)

theorem sum_headFormula (heads) (m : VSet → Int) : ∑ p ∈ G.headFormula heads, p.1 * m p.2 = G.headSum heads m := by
  have one (H) : ∑ p ∈ alternating (-1) (G.tail H) (members H), p.1 * m p.2 = -difference H m (H ∪ G.tail H) := by
    rw [sum_alternating nodup_members _ (G.tail H) fun _ mem h => (mem_diff.1 h).2 (mem_members.1 mem), setOf_members,
      Int.neg_one_mul]
  simp only [headFormula, headSum, sum_cons, sum_flatMap, one, sum_neg]; omega

theorem standardImset_apply (S) : G.standardImset S = G.headSum G.heads (δ · S) :=
  (of_apply ..).trans (sum_headFormula _ (δ · S))

/-- Each head is at one vertex. -/
theorem Topological.sum_heads (topological : G.Topological order) (f : VSet → Int) :
    ∑ H ∈ G.heads, f H = ∑ i ∈ order, ∑ H ∈ G.headsAt order i, f H := by
  simp only [headsAt, sum_filter, decide_eq_true_iff]
  refine (sum_congr fun H head => ?_).trans (sum_comm _ order)
  have ⟨inside, nonempty, _⟩ := mem_heads.1 head
  have ⟨i, mem, below⟩ := topological.exists_last inside nonempty
  rw [sum_single topological.nodup (topological.mem.2 (inside mem)) fun j _ ne =>
    if_neg fun h => ne (upTo_antisymm (below h.1) (h.2 mem)), if_pos ⟨mem, below⟩]

end Imsets.Graph
