import Imsets.Definitions
/-! # Definitions: DAGs, MAGs, and m-separation by paths -/
namespace Imsets.Graph
variable (G : Graph)

def IsDAG : Prop := G.Acyclic ∧ G.bidirected = []

def Adjacent (a b : Nat) : Prop := ∃ x y, G.Edge a x y b

/-- Some set m-separates a from b. These are the pairs that the MAG projection leaves without an edge. -/
def Separable (a b : Nat) : Prop := ∃ C, G.Separation ⟨single a, single b, C⟩

/-- A maximal ancestral graph. No bidirected edge joins a vertex to its ancestor, and some set m-separates each pair
that is not adjacent. -/
structure IsMAG : Prop where
  acyclic : G.Acyclic
  ancestral : ∀ a b, G.Edge a .arrow .arrow b → a ∉ G.ancestors (single b)
  maximal : ∀ a b, a < b → b < G.n → ¬G.Adjacent a b → G.Separable a b

/-- No head has more than two vertices. -/
def Simple : Prop := ∀ H ∈ G.heads, size H ≤ 2

/-- Given C, a path may enter v with the mark y and leave it with the mark z: a collider is an ancestor of C, and any
other vertex is outside C. -/
def Open (C : VSet) (v : Nat) (y z : Mark) : Prop := if y = .arrow ∧ z = .arrow then v ∈ G.ancestors C else v ∉ C

/-- `G.Path C a y b visited`: a path of distinct vertices leads from a to b, enters b with the mark y, and is open at
each inner vertex. -/
inductive Path (C : VSet) (a : Nat) : Mark → Nat → List Nat → Prop
  | edge {x y b} : G.Edge a x y b → b ≠ a → Path C a y b [b, a]
  | step {y v z w b visited} : Path C a y v visited → G.Open C v y z → G.Edge v z w b → b ∉ visited →
      Path C a w b (b :: visited)

end Imsets.Graph
