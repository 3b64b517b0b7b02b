import Imsets.Definitions.Markov
/-! # Definitions: the characteristic form, the degree, and the number of terms -/
namespace Imsets

/-- The sets of n vertices that hold A. -/
def supersets (n : Nat) (A : VSet) : List VSet := (subsets (everything n)).filter (A ⊆ ·)

/-- The characteristic form of u: c(A) = 1 − Σ_{B ⊇ A} u(B). -/
def characteristic (n : Nat) (u : Imset) : Imset := fun A => 1 - ∑ B ∈ supersets n A, u B

/-- The Möbius inverse of c: u(A) = Σ_{B ⊇ A} (−1)^|B∖A| (1 − c(B)). -/
def inversion (n : Nat) (c : Imset) : Imset := fun A => ∑ B ∈ supersets n A, (-1) ^ size (B \ A) * (1 - c B)

/-- c_G is 1 on the parametrizing sets and on the empty set, and 0 elsewhere. -/
def Graph.characteristicImset (G : Graph) : Imset := fun S => if S = 0 ∨ G.Parametrizing S then 1 else 0

/-- The pairs a < b of n vertices. -/
def pairs (n : Nat) : List (Nat × Nat) := (List.range n).flatMap fun b => (List.range b).map (·, b)

/-- Σ_{a<b} (1 − c(ab)). The theorem `degree_counts` shows that this counts the summands of a combinatorial imset. -/
def degree (n : Nat) (u : Imset) : Int := ∑ p ∈ pairs n, (1 - characteristic n u (single p.1 ∪ single p.2))

/-- The number of sets at which u is not zero. -/
def termCount (n : Nat) (u : Imset) : Nat := (subsets (everything n)).countP (u · != 0)

end Imsets
