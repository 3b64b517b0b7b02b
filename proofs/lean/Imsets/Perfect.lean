import Imsets.MarkovProperties
import Imsets.NothingMore
/-! # A test for category (i) -/
namespace Imsets.Graph
variable {G : Graph} [G.Acyclic] {order : List Nat}

/-- If u_G is structural and represents the refined property, then it represents exactly the m-separations. -/
theorem Topological.perfect_of_refined (topological : G.Topological order) (structural : Structural G.n G.standardImset)
    (h : ∀ t ∈ G.refined order, Represents G.n G.standardImset t) : G.PerfectlyMarkovian :=
  ⟨structural, fun _ valid =>
    ⟨separates_of_represents valid, fun separates => topological.represents_of_refined structural h ⟨valid, separates⟩⟩⟩

end Imsets.Graph
