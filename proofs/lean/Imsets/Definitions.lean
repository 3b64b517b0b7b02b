/-! # Imsets and graphs: the definitions

These are all that a reader must check to know what an exported theorem means.
-/
namespace Imsets

/-! ## Sets of vertices -/

/-- The vertices are 0, …, n − 1. A set of them is the number whose 1-bits are its members, so 0 is ∅. -/
abbrev VSet := Nat

instance : Union VSet := ⟨Nat.lor⟩
instance : Inter VSet := ⟨Nat.land⟩
instance : SDiff VSet := ⟨fun A B => Nat.xor A (A ∩ B)⟩

def has (A : VSet) (v : Nat) : Bool := Nat.beq (Nat.land 1 (Nat.shiftRight A v)) 1
instance : Membership Nat VSet := ⟨fun A v => has A v⟩

protected def VSet.Subset (A B : VSet) : Prop := ∀ ⦃v⦄, v ∈ A → v ∈ B
instance : HasSubset VSet := ⟨VSet.Subset⟩

def single (v : Nat) : VSet := Nat.pow 2 v
def everything (n : Nat) : VSet := 2 ^ n - 1

def setOf : List Nat → VSet
  | [] => 0
  | v :: rest => single v ∪ setOf rest

/-- The members of a set, in increasing order. -/
def members (A : VSet) : List Nat := (List.range (A.log2 + 1)).filter (has A)

def size (A : VSet) : Nat := (members A).length
def subsets (A : VSet) : List VSet := (List.range (A + 1)).filter fun B : VSet => B \ A == 0

/-- `∑ x ∈ l, f x` adds up over a list. -/
notation "∑ " x:max " ∈ " l ", " f:67 => List.sum (List.map (fun x => f) l)

/-! ## Imsets -/

/-- An imset maps sets of vertices to integers. -/
abbrev Imset := VSet → Int

instance : Zero Imset := ⟨fun _ => 0⟩
instance : Add Imset := ⟨fun u w S => u S + w S⟩
instance : Sub Imset := ⟨fun u w S => u S - w S⟩
instance : SMul Int Imset := ⟨fun c u S => c * u S⟩

def δ (A : VSet) : Imset := fun S => if S = A then 1 else 0

/-- Σ c · δ_A, over the pairs (c, A). -/
def Imset.of : List (Int × VSet) → Imset
  | [] => 0
  | (c, A) :: rest => c • δ A + Imset.of rest

/-- The statement A ⊥ B | C. -/
structure Statement where
  (A B C : VSet)

/-- `[a] ⫫ [b, c] | [d]` is the statement a ⊥ b, c | d. -/
notation:60 A:max " ⫫ " B:max " | " C:max => Statement.mk (setOf A) (setOf B) (setOf C)

/-- The three sets are disjoint, and hold only vertices below n. -/
def Statement.Valid (n : Nat) (t : Statement) : Prop :=
  ∀ v, (v ∈ t.A ∪ t.B ∪ t.C → v ∈ everything n) ∧ v ∉ t.A ∩ t.B ∧ v ∉ t.A ∩ t.C ∧ v ∉ t.B ∩ t.C

/-- Each side is one vertex. Swapping the sides changes nothing, so the earlier vertex is put first. -/
def Statement.Elementary (n : Nat) (t : Statement) : Prop :=
  t.Valid n ∧ ∃ a b, a < b ∧ t.A = single a ∧ t.B = single b

/-- c · (δ_C − δ_AC − δ_BC + δ_ABC). -/
def Statement.deltas (c : Int) (t : Statement) : List (Int × VSet) :=
  [(c, t.C), (-c, t.A ∪ t.C), (-c, t.B ∪ t.C), (c, t.A ∪ t.B ∪ t.C)]

/-- The semi-elementary imset of a statement. -/
def Statement.imset (t : Statement) : Imset := .of (t.deltas 1)

/-- u is a sum of elementary imsets on n vertices. -/
inductive Combinatorial (n : Nat) : Imset → Prop
  | zero : Combinatorial n 0
  | elementary {t : Statement} : t.Elementary n → Combinatorial n t.imset
  | add {u w : Imset} : Combinatorial n u → Combinatorial n w → Combinatorial n (u + w)

/-- k · u is combinatorial for some k ≥ 1. -/
def Structural (n : Nat) (u : Imset) : Prop := ∃ k : Int, 1 ≤ k ∧ Combinatorial n (k • u)

/-- u is structural, and so is k · u − u_t for some k. -/
def Represents (n : Nat) (u : Imset) (t : Statement) : Prop :=
  Structural n u ∧ ∃ k : Int, 0 ≤ k ∧ Structural n (k • u - t.imset)

/-- The sum of the premises' imsets represents t. -/
def Implies (n : Nat) (premises : List Statement) (t : Statement) : Prop :=
  Represents n (.of (premises.flatMap (·.deltas 1))) t

/-! ## Graphs -/

/-- A mixed graph on the vertices 0, …, n − 1. A directed (a, b) is a → b, and a bidirected one is a ↔ b. -/
structure Graph where
  n : Nat
  directed : List (Nat × Nat)
  bidirected : List (Nat × Nat)

/-- `memo f x` is `f x`. Written so, the kernel evaluates x first and remembers the answer. -/
def memo (f : Nat → Nat) : Nat → Nat
  | 0 => f 0
  | x + 1 => Nat.add (f x.succ) 0

/-- The b of the pairs (a, b) with a in a set. -/
def image (pairs : List (Nat × Nat)) : VSet → VSet :=
  memo fun W => setOf ((pairs.filter fun pair => has W pair.1).map Prod.snd)

/-- W and all that `step` leads to from it, in so many steps or fewer. -/
def reach (step : VSet → VSet) : Nat → VSet → VSet
  | 0, W => W
  | k + 1, W => bif Nat.beq (W ∪ step W) W then W else reach step k (W ∪ step W)

/-- c · Σ_{W ⊆ H} (−1)^|H∖W| δ_{W ∪ T}, for H given as a list of distinct vertices. -/
def alternating (c : Int) (T : VSet) : List Nat → List (Int × VSet)
  | [] => [(c, T)]
  | v :: H => alternating c (single v ∪ T) H ++ alternating (-c) T H

inductive Mark | tail | arrow
deriving DecidableEq

namespace Graph
variable (G : Graph)

/-- The edges join vertices below n, and no directed path returns to its start. So the graph is an ADMG. -/
class Acyclic : Prop where
  inside : ∀ edge ∈ G.directed ++ G.bidirected, edge.1 < G.n ∧ edge.2 < G.n
  no_cycle : ∀ v, ¬Relation.TransGen (fun a b => (a, b) ∈ G.directed) v v

def children : VSet → VSet := image G.directed
def parents : VSet → VSet := image (G.directed.map Prod.swap)
def siblings : VSet → VSet := image (G.bidirected ++ G.bidirected.map Prod.swap)

/-- an(W), which includes W. -/
def ancestors (W : VSet) : VSet := reach G.parents G.n W

/-- The members of W that have no proper descendant in W. -/
def barren (W : VSet) : VSet := W \ G.ancestors (G.parents W)

/-- dis_W(v): all that bidirected edges inside W join to v. -/
def districtIn (W : VSet) (v : Nat) : VSet := reach (fun D => G.siblings D ∩ W) G.n (single v)

/-- The district of H's highest vertex in the subgraph on an(H). -/
def district (H : VSet) : VSet := G.districtIn (G.ancestors H) H.log2

/-- H is not empty, is barren, and lies in one district of the subgraph on an(H). -/
def isHead (H : VSet) : Bool := H != 0 && G.barren H == H && H \ G.district H == 0

def heads : List VSet := (List.range (2 ^ G.n)).filter G.isHead

/-- (D ∪ pa(D)) ∖ H, for the district D. -/
def tail (H : VSet) : VSet := (G.district H ∪ G.parents (G.district H)) \ H

/-- δ_V − δ_∅ − Σ_H Σ_{W ⊆ H} (−1)^|H∖W| δ_{W ∪ tail(H)}, over a list of heads. -/
def headFormula (heads : List VSet) : List (Int × VSet) :=
  (1, everything G.n) :: (-1, 0) :: heads.flatMap fun H => alternating (-1) (G.tail H) (members H)

/-- u_G. -/
def standardImset : Imset := .of (G.headFormula G.heads)

/-- `G.Edge a x y b`: an edge joins a and b, with the mark x at a and the mark y at b. -/
def Edge (a : Nat) : Mark → Mark → Nat → Prop
  | .tail, .arrow, b => (a, b) ∈ G.directed
  | .arrow, .tail, b => (b, a) ∈ G.directed
  | .arrow, .arrow, b => (a, b) ∈ G.bidirected ∨ (b, a) ∈ G.bidirected
  | .tail, .tail, _ => False

/-- A walk from a to b, with its marks at both ends, on which the colliders are in C and no other inner vertex is. -/
inductive Walk (C : VSet) : Nat → Mark → Mark → Nat → Prop
  | edge {a x y b} : G.Edge a x y b → Walk C a x y b
  | join {a x y v z w b} : Walk C a x y v → Walk C v z w b → (v ∈ C ↔ y = .arrow ∧ z = .arrow) → Walk C a x w b

/-- m-separation: no such walk joins A to B. -/
def Separates (t : Statement) : Prop := ∀ a x y b, a ∈ t.A → b ∈ t.B → ¬G.Walk t.C a x y b

/-- t is a statement on the graph's vertices, and an m-separation. -/
def Separation (t : Statement) : Prop := t.Valid G.n ∧ G.Separates t

/-- Category (i): u_G is structural, and represents exactly the m-separations. -/
def PerfectlyMarkovian : Prop :=
  Structural G.n G.standardImset ∧ ∀ t : Statement, t.Valid G.n → (Represents G.n G.standardImset t ↔ G.Separates t)

end Graph
end Imsets
