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

/-- The sets at which u_G is not zero. -/
def support : List VSet :=
  [1, 2, 3, 4, 6, 7, 8, 12, 15, 16, 24, 31, 32, 48, 63, 96, 127, 128, 129, 131, 135, 143, 159, 191, 255, 256, 384, 385,
   387, 391, 399, 415, 447, 511, 512, 768, 896, 897, 899, 903, 911, 927, 959, 1023, 1024, 1536, 1920, 1921, 1923, 1927,
   1935, 1951, 1983, 2047, 2048, 3072, 3968, 3969, 3971, 3975, 3983, 3999, 4031, 4095, 4096, 6144, 8064, 8065, 8067,
   8071, 8079, 8095, 8127, 8191, 8192, 12288, 16256, 16257, 16259, 16263, 16271, 16287, 16319, 16383, 16384, 24576,
   32640, 32641, 32643, 32647, 32655, 32671, 32703, 32767, 49152, 65408, 65409, 65411, 65415, 65423, 65439, 65471]

theorem many_terms :
    termCount graph.n graph.standardImset > 2 * (graph.n + graph.directed.length + graph.bidirected.length) := by
  have ⟨distinct, terms⟩ : increases support 0 ∧
      support.all fun S => S ⊆ everything graph.n && valueAt S (graph.listedFormula list) != 0 := by decide +kernel
  simp only [List.all_eq_true, Bool.and_eq_true, decide_eq_true_iff, bne_iff_ne, valueAt_eq] at terms
  have many := le_termCount ((increases_sound distinct).of_cons.imp Nat.ne_of_lt) terms
  rw [listed_standardImset checked]
  exact Nat.lt_of_lt_of_le (by decide +kernel) many

end TwoChains
end Imsets
