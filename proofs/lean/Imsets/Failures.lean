import Imsets.Acyclicity
import Imsets.Characteristic
import Imsets.Sparse
/-! # A witness against u_G, with no list of heads

⟨m, u_G⟩ is the sum of the witness's Möbius coefficients over the missing sets.
-/
namespace Imsets.Graph
open Quick (force force_eq)
noncomputable section

def missingSum (G : Graph) (y : Sparse) : Int :=
  ∑ p ∈ y, force p.2 fun S => bif Nat.blt 0 S && Nat.blt S (2 ^ G.n) && !Quick.parametrizing G S then p.1 else 0

variable {G : Graph} {order : List Nat} {y : Sparse} {t : Statement}

theorem missingSum_eq [G.Acyclic] : G.missingSum y = inner G.n y.value G.standardImset := by
  rw [Sparse.inner_eq]
  refine sum_congr fun (c, S) _ => ?_
  simp only [force_eq, Bool.cond_eq_ite, Bool.and_eq_true, Nat.blt_eq, lt_iff, Bool.not_eq_true', ← Bool.not_eq_true,
    Nat.pos_iff_ne_zero]
  by_cases inside : S ⊆ everything G.n
  · have known := characteristic_standardImset (G := G) inside
    rw [characteristic_eq] at known
    rw [show inner G.n (above S) G.standardImset = 1 - G.characteristicImset S by omega, characteristicImset]
    by_cases empty : S = 0 <;> by_cases p : G.Parametrizing S <;> simp [Quick.parametrizing_iff inside, inside, empty, p]
  · rw [if_neg fun h => inside h.1.2, inner, sum_zero fun B mem => ?_, Int.mul_zero]
    rw [above, if_neg fun sub => inside (sub.trans (mem_subsets.1 mem)), Int.zero_mul]

/-- Category (iii). -/
theorem not_structural (h : G.checkOrder order ∧ y.check G.n ∧ G.missingSum y < 0) :
    G.Acyclic ∧ ¬Structural G.n G.standardImset :=
  have acyclic := (checkOrder_sound h.1).1
  ⟨acyclic, (Sparse.supermodular h.2.1).not_structural (missingSum_eq (G := G) ▸ h.2.2)⟩

theorem not_represents
    (h : G.checkOrder order ∧ y.check G.n ∧ G.missingSum y = 0 ∧ 0 < pairing G.n y.quickValue (t.deltas 1)) :
    G.Acyclic ∧ ¬Represents G.n G.standardImset t := by
  have acyclic := (checkOrder_sound h.1).1
  rw [missingSum_eq, Sparse.quickValue_eq, pairing_eq] at h
  exact ⟨acyclic, (Sparse.supermodular h.2.1).not_represents h.2.2.1 h.2.2.2⟩

end
end Imsets.Graph
