import Imsets.HeadLists
import Imsets.NothingMore
import Imsets.Sums
/-! # Category (ii), from a list of heads, a sum, and an m-separation that is lost -/
namespace Imsets.Graph
variable {G : Graph}

theorem structural {list} {d : Decomposition} (h : G.checkHeads list ∧ d.check G.n (G.listedFormula list)) :
    Structural G.n G.standardImset := listed_standardImset h.1 ▸ d.structural h.2

theorem imperfect {t : Statement} (structural : Structural G.n G.standardImset)
    (lost : G.Acyclic ∧ ¬Represents G.n G.standardImset t ∧ G.Separates t) :
    G.Acyclic ∧ Structural G.n G.standardImset ∧
      (∀ t : Statement, t.Valid G.n → Represents G.n G.standardImset t → G.Separates t) ∧
      ¬Represents G.n G.standardImset t ∧ G.Separates t :=
  have acyclic := lost.1
  ⟨acyclic, structural, fun _ => separates_of_represents, lost.2⟩

end Imsets.Graph
