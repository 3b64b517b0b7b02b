import Imsets.DecompositionTheorem
import Imsets.Stretches
/-! # A standard imset represents nothing but m-separations -/
namespace Imsets.Graph
variable {G : Graph} [G.Acyclic] {t : Statement}

/-- By the decomposition theorem, a function that vanishes on the m-separations vanishes on u_G. -/
theorem inner_eq_zero {m : VSet → Int} (h : ∀ s, G.Separation s → s.information m = 0) :
    inner G.n m G.standardImset = 0 := by
  have ⟨order, topological⟩ := exists_topological (G := G)
  rw [topological.standardImset_eq, inner_sum]
  refine sum_zero fun p mem => ?_
  have separation := topological.decomposition_separation p mem
  rw [inner_smul, inner_imset separation.1, h _ separation, Int.mul_zero]

/-- Proposition 4. -/
theorem separates_of_represents (valid : t.Valid G.n) (h : Represents G.n G.standardImset t) : G.Separates t :=
  fun _ _ _ _ ha hb walk =>
    have ⟨_, supermodular, vanishes, positive⟩ := walk.witness valid ha hb
    Int.not_le.2 positive (inner_imset valid ▸ supermodular.vanishes (inner_eq_zero vanishes) h)

end Imsets.Graph
