import Imsets.Intervals
import Imsets.LocalStatements
/-! # The missing sets are those that m-separations constrain -/
namespace Imsets.Graph
variable {G : Graph} [G.Acyclic] {S : VSet} {t : Statement}

theorem Separation.not_parametrizing (h : G.Separation t) : t.Constrains S → ¬G.Parametrizing S
  | ⟨sub, ⟨a, ha, inA⟩, b, hb, inB⟩, p =>
    have ⟨_, _, left, right, _, _, splits⟩ := Separation.widen h
    splits S p (sub.trans subset_ancestors) a ha b hb (left inA) (right inB)

/-- A missing set is constrained by the local statement of its ancestors. -/
theorem exists_constraint (inside : S ⊆ everything G.n) (nonempty : S ≠ 0) (missing : ¬G.Parametrizing S) :
    ∃ t, G.Separation t ∧ t.Constrains S := by
  have ⟨i, barren⟩ := (exists_mem nonempty).elim fun _ => exists_barren (G := G)
  have mem := barren_subset barren
  have sink := sink_ancestors inside barren
  have ⟨b, hb, far⟩ := not_subset (mt (parametrizing_of_subset inside mem) missing)
  refine ⟨_, sink.separation, ?_⟩
  rw [localStatement, sink.headStatement_eq]
  exact ⟨by sets [subset_ancestors (G := G) (W := S)], ⟨i, mem, mem_single_self⟩, b, hb,
    mem_diff.2 ⟨subset_ancestors hb, far⟩⟩

end Imsets.Graph
