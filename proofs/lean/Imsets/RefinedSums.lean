import Imsets.HeadLists
import Imsets.MarkovProperties
import Imsets.Sums
/-! # A sum that holds the refined property represents every m-separation -/
namespace Imsets.Graph
noncomputable section

/-- The refined property, which Lean finds from the list of heads, followed by the terms of `rest`. -/
def withRefined (G : Graph) (list : HeadList) (rest : Decomposition) : Decomposition :=
  { rest with terms := (G.listedRefined list).map (⟨·, 1⟩) ++ rest.terms }

theorem represents_separations {G : Graph} {list rest l}
    (h : G.checkHeads list ∧ (G.withRefined list rest).check G.n l) :
    G.Acyclic ∧ Structural G.n (.of l) ∧ ∀ t : Statement, t.Valid G.n → G.Separates t → Represents G.n (.of l) t :=
  have ⟨acyclic, topological, _⟩ := checkHeads_sound h.1
  have structural := Decomposition.structural h.2
  ⟨acyclic, structural, fun _ valid separates => topological.represents_of_refined structural
    (fun t mem => Decomposition.represents_term (t := ⟨t, 1⟩) h.2
      (List.mem_append_left _ (List.mem_map_of_mem ((listed_refined h.1).1 mem)))) ⟨valid, separates⟩⟩

end
end Imsets.Graph
