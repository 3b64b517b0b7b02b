import Imsets.Sets
/-! # Definitions: parametrizing sets, Markov properties and the decomposition

Juxtaposition is union, and T is the tail of the head H. `Sets` supplies only the means to evaluate `∈` and `⊆`.
-/
namespace Imsets

/-! ## Semi-graphoids -/

/-- A family of statements on n vertices that holds the trivial ones, and is closed under the four rules. -/
structure Semigraphoid (n : Nat) (holds : Statement → Prop) : Prop where
  valid {t} : holds t → t.Valid n
  trivial {B C} : Statement.Valid n ⟨0, B, C⟩ → holds ⟨0, B, C⟩
  symmetry {A B C} : holds ⟨A, B, C⟩ → holds ⟨B, A, C⟩
  decomposition {D A B C} : D ∩ A = 0 → holds ⟨D ∪ A, B, C⟩ → holds ⟨D, B, C⟩
  weak_union {D A B C} : D ∩ A = 0 → holds ⟨D ∪ A, B, C⟩ → holds ⟨A, B, D ∪ C⟩
  contraction {D A B C} : holds ⟨D, B, C⟩ → holds ⟨A, B, D ∪ C⟩ → holds ⟨D ∪ A, B, C⟩

/-- t is in the semi-graphoid closure of the premises: in every semi-graphoid that holds them. -/
def Closure (n : Nat) (premises : List Statement) (t : Statement) : Prop :=
  ∀ holds, Semigraphoid n holds → (∀ s ∈ premises, holds s) → holds t

/-- [i]: the vertex i and all that come before it in an order. -/
def upTo (order : List Nat) (i : Nat) : VSet := setOf (order.take (order.idxOf i + 1))

/-- The statements whose second side is not empty. -/
def nontrivial (statements : List Statement) : List Statement := statements.filter (·.B != 0)

namespace Graph
variable (G : Graph) (order : List Nat)

/-- S is a head together with part of its tail. -/
def Parametrizing (S : VSet) : Prop := ∃ H ∈ G.heads, H ⊆ S ∧ S ⊆ H ∪ G.tail H
deriving Decidable

/-! ## Heads in an order -/

/-- The order lists each vertex once, and parents before their children. -/
def Topological : Prop := order.Perm (List.range G.n) ∧ ∀ edge ∈ G.directed, order.idxOf edge.1 < order.idxOf edge.2
deriving Decidable

/-- The heads whose last vertex is i. -/
def headsAt (i : Nat) : List VSet := G.heads.filter fun H => i ∈ H ∧ H ⊆ upTo order i

/-- The ancestral sets whose last vertex is i. -/
def ancestralAt (i : Nat) : List VSet := (subsets (upTo order i)).filter fun A => i ∈ A ∧ G.ancestors A = A

/-- barren(dis_A(i)). For A = [i] this is M_i, the largest head at i. -/
def headIn (A : VSet) (i : Nat) : VSet := G.barren (G.districtIn A i)

/-- The H′ of H →ᴷ H′. -/
def marginalise (i : Nat) (H K : VSet) : VSet := G.headIn (G.ancestors H \ K) i

/-! ## The three Markov properties -/

/-- i ⊥ A ∖ HT | HT ∖ i. -/
def headStatement (i : Nat) (H A : VSet) : Statement := ⟨single i, A \ (H ∪ G.tail H), (H ∪ G.tail H) \ single i⟩

/-- The same, with H = barren(dis_A(i)). For A = [i] this is i ⊥ [i−1] ∖ mb(i) | mb(i). -/
def localStatement (i : Nat) (A : VSet) : Statement := G.headStatement i (G.headIn A i) A

/-- i ⊥ HT ∖ H′T′K | H′T′ ∖ i, where H →ᴷ H′. -/
def edgeStatement (i : Nat) (H K : VSet) : Statement := G.headStatement i (G.marginalise i H K) ((H ∪ G.tail H) \ K)

/-- The ordered local property: a statement for each ancestral set. -/
def ordered : List Statement :=
  nontrivial <| order.flatMap fun i => (G.ancestralAt order i).map (G.localStatement i)

/-- The reduced property: for each head, only the largest ancestral set that gives it. -/
def reduced : List Statement :=
  nontrivial <| order.flatMap fun i =>
    let sets := G.ancestralAt order i
    (sets.filter fun A => ∀ B ∈ sets, G.headIn B i = G.headIn A i → B ⊆ A).map (G.localStatement i)

/-- The vertices of [i] outside D that have a bidirected edge into D. -/
def boundary (i : Nat) (D : VSet) : VSet := (G.siblings D ∩ upTo order i) \ D

/-- The edges H →ᵏ H′ of the refined power DAG into a head H′ at i, as pairs (H, k). The vertex k is the first on the
boundary of the district of H′, and an(H) is the largest among the heads that lead to H′ by k. -/
def refinedEdges (i : Nat) (H' : VSet) : List (VSet × Nat) :=
  (order.find? (has (G.boundary order i (G.district H')))).toList.flatMap fun k =>
    let sources := (G.headsAt order i).filter fun H => k ∈ H \ single i ∧ G.marginalise i H (single k) = H'
    (sources.filter fun H => ∀ other ∈ sources, G.ancestors other ⊆ G.ancestors H).map (·, k)

/-- The refined property: a statement for each vertex, and one for each edge of the refined power DAG. -/
def refined : List Statement :=
  nontrivial <| order.flatMap fun i => G.localStatement i (upTo order i) ::
    ((G.headsAt order i).flatMap (G.refinedEdges order i)).map fun (H, k) => G.edgeStatement i H (single k)

/-! ## The decomposition -/

/-- The signed statements of the decomposition theorem. For each i they are i ⊥ [i−1] ∖ mb(i) | mb(i), and the
statement of H →ᴷ H′ with the sign (−1)^(|K|+1), for each head H at i and each non-empty K ⊆ H ∖ i. -/
def decomposition : List (Int × Statement) :=
  order.flatMap fun i => (1, G.localStatement i (upTo order i)) ::
    (G.headsAt order i).flatMap fun H =>
      ((subsets (H \ single i)).filter (· != 0)).map fun K => ((-1) ^ (size K + 1), G.edgeStatement i H K)

end Graph
end Imsets
