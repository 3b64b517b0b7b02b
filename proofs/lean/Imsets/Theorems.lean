import Imsets.Dags
import Imsets.Equivalence
import Imsets.Minimality
import Imsets.Mobius
import Imsets.Paths
import Imsets.Simple
import Imsets.SmallSets
import Imsets.TermBound
/-! # The theorems

These are the propositions of Hu and Evans, "Towards Standard Imsets for Maximal Ancestral Graphs", for every acyclic
graph on any number of vertices. The words that they use are in `Definitions.lean` and the folder `Definitions`.
`Examples.lean` applies each to a graph.
-/
namespace Imsets
open Graph

/-- Proposition 1. The two Möbius maps are inverse. The head formula, which defines u_G here, is the Möbius inverse of
c_G, and c_G is its characteristic form. -/
theorem head_formula (G : Graph) (acyclic : G.Acyclic) :
    (∀ u : Imset, ∀ A ⊆ everything G.n,
      inversion G.n (characteristic G.n u) A = u A ∧ characteristic G.n (inversion G.n u) A = u A) ∧
    G.standardImset = inversion G.n G.characteristicImset ∧
    ∀ A ⊆ everything G.n, characteristic G.n G.standardImset A = G.characteristicImset A :=
  ⟨fun u _ inside => ⟨inversion_characteristic u inside, characteristic_inversion u inside⟩,
    inversion_characteristicImset.symm, fun _ => characteristic_standardImset⟩

/-- Proposition 2. For a DAG in any topological order, u_G = Σ_v u⟨v, pre(v) ∖ pa(v) | pa(v)⟩, which is
δ_V − δ_∅ + Σ_v (δ_pa(v) − δ_{v pa(v)}). It has at most 2n terms, and c_G(A) = 1 iff A is empty or v ∈ A ⊆ v pa(v) for
some v. -/
theorem dag_formula (G : Graph) (dag : G.IsDAG) (order : List Nat) (topological : G.Topological order) :
    let pa (v : Nat) := G.parents (single v)
    G.standardImset = ∑ v ∈ order, Statement.imset ⟨single v, (upTo order v \ single v) \ pa v, pa v⟩ ∧
    G.standardImset = δ (everything G.n) - δ 0 + ∑ v ∈ order, (δ (pa v) - δ (single v ∪ pa v)) ∧
    termCount G.n G.standardImset ≤ 2 * G.n ∧
    ∀ A, G.characteristicImset A = 1 ↔ A = 0 ∨ ∃ v < G.n, v ∈ A ∧ A ⊆ single v ∪ pa v :=
  have := dag.1
  ⟨topological.dag_statements dag.2, topological.dag_deltas dag.2, termCount_dag dag.2,
    fun _ => characteristicImset_dag dag.2⟩

/-- Proposition 3. For two graphs on the same vertices, equal standard imsets, equal parametrizing sets and equal
m-separations are the same condition. -/
theorem markov_equivalence (G G' : Graph) (acyclic : G.Acyclic) (acyclic' : G'.Acyclic) (vertices : G.n = G'.n) :
    (G.standardImset = G'.standardImset ↔ ∀ S, G.Parametrizing S ↔ G'.Parametrizing S) ∧
    (G.standardImset = G'.standardImset ↔ ∀ t, G.Separation t ↔ G'.Separation t) :=
  ⟨same_imset_iff vertices, (same_imset_iff vertices).trans (same_separations_iff vertices).symm⟩

/-- Hu and Evans (2020). Two graphs on the same vertices that have the same parametrizing sets of at most three vertices
have the same standard imset. By `markov_equivalence`, they then have the same parametrizing sets and m-separations. -/
theorem small_sets (G G' : Graph) (acyclic : G.Acyclic) (acyclic' : G'.Acyclic) (vertices : G.n = G'.n)
    (same : ∀ S, size S ≤ 3 → (G.Parametrizing S ↔ G'.Parametrizing S)) : G.standardImset = G'.standardImset :=
  have alike : Alike G G' := ⟨acyclic, acyclic', vertices, fun _ _ _ => same _ size_triple⟩
  (same_imset_iff vertices).2 fun _ => ⟨alike.parametrizing, alike.symm.parametrizing⟩

/-- Proposition 4. A structural u_G represents no statement that is not an m-separation. (`Represents` includes that
the imset is structural.) -/
theorem nothing_more (G : Graph) (acyclic : G.Acyclic) (t : Statement) (valid : t.Valid G.n) :
    Represents G.n G.standardImset t → G.Separates t :=
  separates_of_represents valid

/-- Proposition 5. A simple MAG is in category (i), and its u_G is even combinatorial. It has at most two terms for each
vertex and four for each bidirected edge. The bound 2(|V| + |E|) is false: see `simple_mags_counterexample`. -/
theorem simple_mags (G : Graph) (mag : G.IsMAG) (simple : G.Simple) :
    G.PerfectlyMarkovian ∧ Combinatorial G.n G.standardImset ∧
    termCount G.n G.standardImset ≤ 2 * G.n + 4 * G.bidirected.length :=
  have := mag.acyclic
  ⟨simple.perfect.2, simple.perfect.1, simple.termCount_le mag⟩

/-- The standard imset of a simple MAG can have more than 2(|V| + |E|) terms. -/
theorem simple_mags_counterexample : ∃ G : Graph, G.IsMAG ∧ G.Simple ∧
    termCount G.n G.standardImset > 2 * (G.n + G.directed.length + G.bidirected.length) :=
  ⟨TwoChains.graph, TwoChains.isMAG, TwoChains.simple, TwoChains.many_terms⟩

/-- Proposition 6. In every topological order,
u_G = Σ_i { u⟨i, [i−1] ∖ mb(i) | mb(i)⟩ + Σ_H Σ_K (−1)^(|K|+1) u⟨i, HT ∖ H′T′K | H′T′ ∖ i⟩ },
and each statement in this sum is an m-separation. -/
theorem decomposition_theorem (G : Graph) (acyclic : G.Acyclic) (order : List Nat) (topological : G.Topological order) :
    G.standardImset = ∑ term ∈ G.decomposition order, term.1 • term.2.imset ∧
    ∀ term ∈ G.decomposition order, G.Separation term.2 :=
  ⟨topological.standardImset_eq, topological.decomposition_separation⟩

/-- Proposition 7. In every topological order, the ordered, reduced and refined properties each have the m-separations
as their semi-graphoid closure. -/
theorem markov_properties (G : Graph) (acyclic : G.Acyclic) (order : List Nat) (topological : G.Topological order)
    (t : Statement) :
    (Closure G.n (G.ordered order) t ↔ G.Separation t) ∧
    (Closure G.n (G.reduced order) t ↔ G.Separation t) ∧
    (Closure G.n (G.refined order) t ↔ G.Separation t) :=
  ⟨topological.closure_ordered, topological.closure_reduced, topological.closure_refined⟩

open Classical in
/-- Proposition 8. If a structural u represents every m-separation, then its characteristic form is at most c_G at every
set. So its degree is at least that of u_G, which is the number of pairs that some set separates: in a MAG, the pairs
that are not adjacent. In particular this holds for a combinatorial u that represents exactly the m-separations. -/
theorem minimality (G : Graph) (acyclic : G.Acyclic) (u : Imset) (structural : Structural G.n u)
    (represents : ∀ t, G.Separation t → Represents G.n u t) :
    (∀ A ⊆ everything G.n, characteristic G.n u A ≤ G.characteristicImset A) ∧
    degree G.n G.standardImset ≤ degree G.n u ∧
    degree G.n G.standardImset = (pairs G.n).countP (fun p => G.Separable p.1 p.2) ∧
    (G.IsMAG → degree G.n G.standardImset = (pairs G.n).countP fun p => ¬G.Adjacent p.1 p.2) :=
  have below _ := characteristic_le structural represents
  ⟨below, degree_le below, degree_standardImset, fun mag => mag.count_separable ▸ degree_standardImset⟩

/-! ## The definitions mean what they should -/

/-- m-separation by walks is m-separation by paths: no path of distinct vertices joins A to B on which each collider is
an ancestor of C and no other inner vertex is in C. -/
theorem walks_and_paths (G : Graph) (acyclic : G.Acyclic) (t : Statement) (valid : t.Valid G.n) :
    G.Separates t ↔ ∀ a ∈ t.A, ∀ b ∈ t.B, ∀ mark visited, ¬G.Path t.C a mark b visited :=
  separates_iff_paths valid

/-- Every acyclic graph has a topological order. -/
theorem topological_order (G : Graph) (acyclic : G.Acyclic) : ∃ order, G.Topological order :=
  exists_topological

/-- Every sum of elementary imsets for k · u has k times the degree of u as its number of summands. -/
theorem degree_counts (n : Nat) (u : Imset) (k : Int) (summands : List Statement)
    (elementary : ∀ t ∈ summands, t.Elementary n) (sum : k • u = ∑ t ∈ summands, t.imset) :
    summands.length = k * degree n u :=
  length_eq_degree elementary sum

/-- The statements that a structural imset represents are closed under the semi-graphoid rules. -/
theorem structural_semigraphoid (n : Nat) (u : Imset) (structural : Structural n u) :
    Semigraphoid n fun t => t.Valid n ∧ Represents n u t :=
  structural.semigraphoid

end Imsets
