import Imsets.NothingMore
import Imsets.RefinedSums
/-! # Category (i), from a list of heads and a sum -/
namespace Imsets.Graph

theorem perfect {G : Graph} {list rest}
    (h : G.checkHeads list ∧ (G.withRefined list rest).check G.n (G.listedFormula list)) :
    G.Acyclic ∧ G.PerfectlyMarkovian :=
  have ⟨acyclic, structural, all⟩ := listed_standardImset h.1 ▸ represents_separations h
  ⟨acyclic, structural, fun t valid => ⟨separates_of_represents valid, all t valid⟩⟩

end Imsets.Graph
