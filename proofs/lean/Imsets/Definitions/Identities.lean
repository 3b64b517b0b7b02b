import Imsets.Definitions
/-! # Definitions: identities that hold for all sets -/
namespace Imsets

/-- The vertices that are in one of two sets, and not in both. -/
def either (A B : VSet) : VSet := A \ B ∪ B \ A

/-- No two of the sets meet. -/
def Apart (sets : List VSet) : Prop := sets.Pairwise (· ∩ · = 0)

/-- Σ c · f(A), over the pairs (c, A). -/
def combination (f : VSet → Rat) (terms : List (Rat × VSet)) : Rat := ∑ p ∈ terms, p.1 * f p.2

/-- Σ c · δ_A, with rational coefficients. -/
def deltas (terms : List (Rat × VSet)) : VSet → Rat := fun S => combination (fun A => δ A S) terms

end Imsets
