import Imsets.Acyclicity
import Imsets.HeadSums
import Imsets.Listing
import Imsets.PowerDag
/-! # A checked list of heads gives u_G and the refined property

`G.heads` tries all 2^n sets. On a large graph a certificate lists the heads at each vertex instead. The list is
complete if it holds M_i and is closed under marginalising one vertex.
-/
namespace Imsets

/-- The vertices in a topological order, each with its heads in increasing order of their numbers. -/
abbrev HeadList := List (Nat × List VSet)

def HeadList.order (list : HeadList) : List Nat := list.map Prod.fst

namespace Graph
open Quick (force force_eq family vertices vertices_spec)

noncomputable section
variable (G : Graph) (list : HeadList)

/-- Whether these are the heads at i, each once. `early` is [i]. -/
def checkHeadsAt (early : VSet) (i : Nat) (heads : List VSet) : Bool := force (heads.length.log2 - 1) fun halvings =>
  let head (A : VSet) := Quick.barren G (Quick.districtIn G A i)
  let listed (H : VSet) := force H (lookUp · halvings heads)
  increases heads 0 && listed (head early) && heads.all fun H => force (Quick.ancestors G H) fun A =>
    has H i && Nat.beq (H \ early) 0 && Nat.beq (head A) H &&
      (vertices G.n H).all fun k => Nat.beq k i || listed (head (A \ single k))

/-- Whether the graph is acyclic, the order is topological, and the list holds exactly the heads. -/
def checkHeads : Bool :=
  G.checkOrder list.order && (scan Prod.fst list 0).all fun (early, i, heads) => G.checkHeadsAt early i heads

/-- `alternating c T H ++ more`, where d is −c. -/
def alternatingOnto (H : List Nat) : Int → Int → VSet → List (Int × VSet) → List (Int × VSet) :=
  H.rec (fun c _ T more => (c, T) :: more) fun v _ rest c d T more => rest c d (Nat.lor (single v) T) (rest d c T more)

/-- The head formula, over the list. -/
def listedFormula : List (Int × VSet) :=
  (1, everything G.n) :: (-1, 0) :: list.foldr (init := []) fun (i, heads) more => heads.foldr (init := more) fun H =>
    force (family G (Quick.districtIn G (Quick.ancestors G H) i) \ H) (alternatingOnto (vertices G.n H) (-1) 1)

/-- The refined statement that belongs to a head at i: that of the edge into it, or for M_i the first statement. -/
def refinedStatement (order : List Nat) (early : VSet) (i : Nat) (H : VSet) : Statement :=
  force (Quick.districtIn G (Quick.ancestors G H) i) fun D => force (family G D) fun M =>
  force ((Quick.siblings G D ∩ early) \ D) fun outside =>
    let scope := match bif Nat.beq outside 0 then none else order.find? (has outside) with
      | none => early
      | some k => family G (Quick.districtIn G (single k ∪ early \ Quick.descendants G outside) i) \ single k
    ⟨single i, scope \ M, M \ single i⟩

/-- The refined property, with one statement for each listed head. -/
def listedRefined : List Statement :=
  nontrivial <| (scan Prod.fst list 0).flatMap fun (early, i, heads) =>
    heads.map (G.refinedStatement list.order early i)

end

variable {G : Graph} {list : HeadList} {order : List Nat} {heads : List VSet} {i : Nat} {H : VSet} {t : Statement}

theorem Topological.checkHeadsAt_sound [G.Acyclic] (topological : G.Topological order)
    (h : G.checkHeadsAt (upTo order i) i heads) : heads.Nodup ∧ ∀ H, H ∈ heads ↔ H ∈ G.headsAt order i := by
  simp only [checkHeadsAt, force_eq, Quick.districtIn_eq, Quick.barren_eq, Quick.ancestors_eq, Bool.and_eq_true,
    Bool.or_eq_true, List.all_eq_true, lookUp_iff, Nat.beq_eq, diff_eq_zero, has_iff, (vertices_spec ..).2] at h
  have ⟨⟨increasing, root⟩, each⟩ := h
  refine ⟨(increases_sound increasing).of_cons.imp Nat.ne_of_lt, fun H => ⟨fun mem => ?_,
    topological.head_induction (P := (· ∈ heads)) root fun H _ mem k hk =>
      ((each H mem).2 k (diff_subset hk)).resolve_left (mem_erase.1 hk).2⟩⟩
  have ⟨⟨last, below⟩, same⟩ := (each H mem).1
  have ancestral := topological.ancestral_upTo (i := i)
  exact same ▸ (topological.last (ancestral_ancestors (below.trans ancestral.inside)) (subset_ancestors last)
    (ancestors_least below ancestral.closed)).headAt

theorem checkHeads_sound (h : G.checkHeads list) : G.Acyclic ∧ G.Topological list.order ∧
    ∀ entry ∈ list, entry.2.Nodup ∧ ∀ H, H ∈ entry.2 ↔ H ∈ G.headsAt list.order entry.1 := by
  have ⟨ordered, each⟩ := Bool.and_eq_true_iff.1 h
  have ⟨acyclic, topological⟩ := checkOrder_sound ordered
  simp only [scan_eq topological.nodup, List.all_eq_true, List.forall_mem_map, union_zero] at each
  exact ⟨acyclic, topological, fun entry mem => topological.checkHeadsAt_sound (each entry mem)⟩

theorem listed_heads (h : G.checkHeads list) : H ∈ G.heads ↔ ∃ entry ∈ list, H ∈ entry.2 := by
  have ⟨_, topological, listed⟩ := checkHeads_sound h
  refine ⟨fun head => ?_, fun ⟨entry, mem, hH⟩ => (mem_headsAt.1 (((listed entry mem).2 H).1 hH)).1⟩
  have ⟨i, last, below⟩ := topological.exists_last (mem_heads.1 head).1 (mem_heads.1 head).2.1
  obtain ⟨entry, mem, rfl⟩ := List.mem_map.1 (topological.mem.2 ((mem_heads.1 head).1 last))
  exact ⟨entry, mem, ((listed entry mem).2 H).2 (mem_headsAt.2 ⟨head, last, below⟩)⟩

theorem alternatingOnto_eq (H c T more) : alternatingOnto H c (-c) T more = alternating c T H ++ more := by
  induction H generalizing c T more with
  | nil => rfl
  | cons v H ih => rw [alternating, List.append_assoc, ← ih, ← ih, Int.neg_neg]; rfl

theorem listed_standardImset (h : G.checkHeads list) : G.standardImset = .of (G.listedFormula list) := by
  refine Imset.ext fun S => ?_
  have ⟨_, topological, listed⟩ := checkHeads_sound h
  have onto (H T) : alternatingOnto H (-1) 1 T = (alternating (-1) T H ++ ·) := funext (alternatingOnto_eq H (-1) T)
  simp only [listedFormula, force_eq, onto, List.foldr_append_eq_append, List.append_nil, ← List.flatMap_def]
  simp only [standardImset, of_apply, headFormula, sum_cons, sum_flatMap, Quick.ancestors_eq, Quick.districtIn_eq,
    Quick.family_eq]
  rw [topological.sum_heads, HeadList.order, sum_map]
  refine congrArg _ (congrArg _ (sum_congr fun entry mem => ?_))
  refine (sum_congr fun H head => ?_).trans
    (sum_same (nodup_heads.filter _) (listed entry mem).1 fun H => ((listed entry mem).2 H).symm)
  rw [blanket, district_head (mem_headsAt.1 head).1 (mem_headsAt.1 head).2.1, ← tail]
  have apart (v) (mem : v ∈ H) : v ∉ G.tail H := fun h => (mem_diff.1 h).2 mem
  have ⟨nodup, same⟩ := vertices_spec G.n H
  rw [sum_alternating (F := (δ · S)) nodup_members _ _ (by simpa using apart), setOf_members,
    sum_alternating (F := (δ · S)) nodup _ _ (by simpa [same] using apart), set_ext fun v => mem_setOf.trans (same v)]

/-- Each head has one refined statement. -/
theorem Topological.refinedStatement_iff [G.Acyclic] (topological : G.Topological order)
    (head : H ∈ G.headsAt order i) :
    G.refinedStatement order (upTo order i) i H = t ↔
      (H = G.headIn (upTo order i) i ∧ t = G.localStatement i (upTo order i)) ∨
      ∃ edge ∈ G.refinedEdges order i H, G.edgeStatement i edge.1 (single edge.2) = t := by
  have last := topological.last_ancestors head
  have whole := topological.last_upTo last.mem_order
  have own := headIn_ancestors (mem_headsAt.1 head).1 (mem_headsAt.1 head).2.1
  simp only [refinedStatement, force_eq, Quick.ancestors_eq, Quick.districtIn_eq, Quick.siblings_eq,
    Quick.descendants_eq, Quick.family_eq]
  generalize G.ancestors H = A at last own
  subst own
  simp only [Prod.exists, topological.refinedEdges_iff last]
  have shortcut (X : VSet) : (bif Nat.beq X 0 then none else order.find? (has X)) = order.find? (has X) := by
    cases X; exact (List.find?_eq_none.2 (by simp)).symm; rfl
  rw [shortcut, ← boundary, ← firstOutside, ← largest]
  cases first : G.firstOutside order i (G.districtIn A i) with
  | none => simp [localStatement, last.root first, last.headStatement_eq, @eq_comm _ t]
  | some k =>
    have s := topological.source last first
    have other : G.headIn A i ≠ G.headIn (upTo order i) i := fun same =>
      not_mem_erase ((s.erase_eq ▸ last.subset_largest_of_head whole same.symm) (s.below s.sink.mem))
    simp only [other, false_and, false_or, Option.some.injEq]
    rw [← last.headStatement_eq, ← s.head_tail, ← s.marginalise_eq last, ← edgeStatement]
    exact ⟨fun e => ⟨_, k, ⟨rfl, rfl⟩, e⟩, fun ⟨_, _, ⟨rfl, rfl⟩, e⟩ => e⟩

theorem listed_refined (h : G.checkHeads list) : t ∈ G.refined list.order ↔ t ∈ G.listedRefined list := by
  have ⟨_, topological, listed⟩ := checkHeads_sound h
  simp only [listedRefined, scan_eq topological.nodup, List.flatMap_map, union_zero]
  simp only [refined, nontrivial, List.mem_filter, List.mem_flatMap, List.mem_cons, List.mem_map]
  refine and_congr_left fun _ => ⟨fun ⟨i, vertex, h⟩ => ?_, fun ⟨entry, mem, H, hH, e⟩ => ?_⟩
  · have root := (topological.last_upTo vertex).headAt
    obtain ⟨entry, mem, rfl⟩ := List.mem_map.1 vertex
    rcases h with e | ⟨edge, ⟨H, head, into⟩, e⟩
    · exact ⟨entry, mem, _, ((listed entry mem).2 _).2 root, (topological.refinedStatement_iff root).2 (.inl ⟨rfl, e⟩)⟩
    · exact ⟨entry, mem, H, ((listed entry mem).2 H).2 head,
        (topological.refinedStatement_iff head).2 (.inr ⟨edge, into, e⟩)⟩
  · have head := ((listed entry mem).2 H).1 hH
    exact ⟨entry.1, List.mem_map_of_mem mem, ((topological.refinedStatement_iff head).1 e).imp And.right
      fun ⟨edge, into, e⟩ => ⟨edge, ⟨H, head, into⟩, e⟩⟩

end Graph
end Imsets
