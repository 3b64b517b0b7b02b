import Imsets.HeadLists
import Imsets.Maximal
import Imsets.Sums
import Imsets.Terms
/-! # A simple MAG whose standard imset has more than 2(|V| + |E|) terms

Take two directed chains, and join every other vertex of one to every other vertex of the other by a bidirected edge.
Each such edge is a head, whose tail is all that comes before it in both chains. The vertices in between keep the four
terms of each edge apart from those of the others. With chains of 7 and 9 there are 34 edges and 102 terms.
-/
namespace Imsets
open Graph

namespace TwoChains

def chain (start edges : Nat) : List (Nat × Nat) := (List.range' start edges).map fun v => (v, v + 1)

def graph : Graph where
  n := 16
  directed := chain 0 6 ++ chain 7 8
  bidirected := [0, 2, 4, 6].flatMap fun a => [7, 9, 11, 13, 15].map (a, ·)

/-- The heads are the vertices and the bidirected edges. -/
def list : HeadList := (List.range 16).map fun i =>
  (i, single i :: (graph.bidirected.filter (·.2 == i)).map fun e => single e.1 ∪ single i)

theorem checked : graph.checkHeads list := by decide +kernel

instance : graph.Acyclic := (checkHeads_sound checked).1

theorem all_heads {P : VSet → Prop} (h : ∀ entry ∈ list, ∀ H ∈ entry.2, P H) : ∀ H ∈ graph.heads, P H := fun H head =>
  have ⟨entry, mem, listed⟩ := (listed_heads checked).1 head; h entry mem H listed

theorem simple : graph.Simple := all_heads (by decide +kernel)

theorem isMAG : graph.IsMAG := by
  have ancestral : ∀ e ∈ graph.bidirected,
      e.1 ∉ Quick.ancestors graph (single e.2) ∧ e.2 ∉ Quick.ancestors graph (single e.1) := by decide +kernel
  have adjacent : ∀ H ∈ graph.heads, ∀ a ∈ members H,
      ∀ b ∈ members (Quick.family graph (Quick.districtIn graph (Quick.ancestors graph H) a)),
      a ≠ b → H ⊆ single a ∪ single b → b ∈ graph.parents (single a) ∪ graph.siblings (single a) :=
    all_heads (by decide +kernel)
  simp only [Quick.ancestors_eq, Quick.districtIn_eq, Quick.family_eq, mem_members] at ancestral adjacent
  refine ⟨inferInstance, fun a b e => e.elim (ancestral _ · |>.1) (ancestral _ · |>.2),
    maximal_of_heads fun H head a b ne mem lower upper => ?_⟩
  rcases mem_union.1 (adjacent H head a mem b (head_tail head mem ▸ upper) ne lower) with h | h
  · have ⟨_, e, same⟩ := mem_parents.1 h; exact ⟨_, _, mem_single.1 same ▸ e⟩
  · have ⟨_, e, same⟩ := mem_siblings.1 h; exact ⟨_, _, mem_single.1 same ▸ e⟩

theorem many_terms :
    termCount graph.n graph.standardImset > 2 * (graph.n + graph.directed.length + graph.bidirected.length) := by
  let formula := graph.listedFormula list
  let sets := (formula.map Prod.snd).eraseDups.filter (valueAt · formula != 0)
  have ⟨many, nodup, inside⟩ : sets.length = 102 ∧ sets.Nodup ∧ ∀ S ∈ sets, S ⊆ everything 16 := by decide +kernel
  refine Nat.lt_of_lt_of_le (many ▸ by decide) (le_termCount nodup fun S mem => ⟨inside S mem, ?_⟩)
  rw [listed_standardImset checked, ← valueAt_eq]
  exact bne_iff_ne.1 (List.mem_filter.1 mem).2

end TwoChains
end Imsets
