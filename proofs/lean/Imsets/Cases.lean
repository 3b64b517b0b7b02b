import Imsets.Sparse
/-! # A tree of cases proves "not combinatorial"

For a ⊥ b | K, let N be the number of a sum's terms a ⊥ b | C with C ⊇ K. Each case bounds some of these numbers. At a
leaf, the bounds are weighed and added to ⟨m, u⟩. No term then counts for less than 0, and yet the total is negative.
-/
namespace Imsets

/-- The terms a ⊥ b | C with abC ⊇ `top`. -/
structure Kind where
  (a b top : Nat)

/-- `sign` · N ≤ `most`. -/
structure Bound extends Kind where
  (sign most : Int)

inductive Cases
  /-- The weights belong to the bounds that lead here, the last first. -/
  | contradiction (witness : Sparse) (weights : List Int)
  /-- N is at most `count`, or it is more. -/
  | split (kind : Kind) (count : Int) (atMost more : Cases)

noncomputable section
variable {n : Nat} {u : Imset} {l : List (Int × VSet)} {terms : List Statement}

def Kind.counts (kind : Kind) (t : Statement) : Int :=
  if t.A = single kind.a ∧ t.B = single kind.b then above kind.top (t.A ∪ t.B ∪ t.C) else 0

def Bound.Holds (bound : Bound) (terms : List Statement) : Prop := bound.sign * ∑ t ∈ terms, bound.counts t ≤ bound.most

/-- What the weighed bounds add to the terms about a and b. -/
def bonuses (weighed : List (Int × Bound)) (a b : Nat) : Sparse :=
  (weighed.filter fun p => p.2.a = a ∧ p.2.b = b).map fun p => (p.1 * p.2.sign, p.2.top)

def refutes (n : Nat) (l : List (Int × VSet)) (y : Sparse) (weighed : List (Int × Bound)) : Bool :=
  Sparse.eachPair (y.window n ++ (weighed.flatMap fun p => [p.2.a, p.2.b]).filter (· ∉ y.window n))
      (fun a b => Sparse.neverNegative n ((y.holding a).holding b ++ bonuses weighed a b)) &&
    pairing n y.quickValue l + ∑ p ∈ weighed, p.1 * p.2.most < 0

def Cases.check (n : Nat) (l : List (Int × VSet)) (bounds : List Bound) : Cases → Bool
  | contradiction y weights => weights.all (0 ≤ ·) && refutes n l y (weights.zip bounds)
  | split kind count atMost more =>
    atMost.check n l (⟨kind, 1, count⟩ :: bounds) && more.check n l (⟨kind, -1, -count - 1⟩ :: bounds)

theorem Combinatorial.exists_terms (h : Combinatorial n u) : ∃ terms : List Statement,
    (∀ t ∈ terms, t.Elementary n) ∧ ∀ m, inner n m u = ∑ t ∈ terms, t.information m := by
  induction h with
  | zero => exact ⟨[], nofun, fun _ => inner_zero⟩
  | elementary e => exact ⟨[_], List.forall_mem_singleton.2 e, fun _ => (inner_imset e.1).trans (Int.add_zero _).symm⟩
  | add _ _ first second =>
    have ⟨l, hl, first⟩ := first; have ⟨r, hr, second⟩ := second
    exact ⟨l ++ r, List.forall_mem_append.2 ⟨hl, hr⟩, fun m => by rw [inner_add, sum_append, first, second]⟩

theorem sum_le {α : Type} {l : List α} {f g : α → Int} (h : ∀ x ∈ l, f x ≤ g x) : ∑ x ∈ l, f x ≤ ∑ x ∈ l, g x := by
  induction l with
  | nil => exact Int.le_refl 0
  | cons x l ih => exact Int.add_le_add (h x (.head _)) (ih fun x mem => h x (.tail _ mem))

theorem refutes_term {y weighed} (h : refutes n l y weighed) : ∀ {t : Statement}, t.Elementary n →
    0 ≤ t.information y.value + ∑ p ∈ weighed, p.1 * (p.2.sign * p.2.counts t) := by
  rintro ⟨_, _, C⟩ ⟨valid, a, b, lt, rfl, rfl⟩
  have same {v w} : single v = single w ↔ w = v := ⟨fun e => mem_single.1 (e ▸ mem_single_self), fun e => e ▸ rfl⟩
  have bonus : ∑ p ∈ weighed, p.1 * (p.2.sign * p.2.counts ⟨single a, single b, C⟩)
      = (bonuses weighed a b).value (single a ∪ single b ∪ C) := by
    rw [Sparse.value, bonuses, sum_map, sum_filter]
    exact sum_congr fun p _ => by simp only [Kind.counts, same, decide_eq_true_iff]; split <;> simp [Int.mul_assoc]
  rw [Sparse.information_pair valid, bonus, Sparse.value, Sparse.value, ← sum_append, ← Sparse.value]
  by_cases seen : ∀ v ∈ [a, b], v ∈ y.window n ∨ v ∈ weighed.flatMap fun p => [p.2.a, p.2.b]
  · refine Sparse.neverNegative_sound (n := n) (Sparse.eachPair_sound (Bool.and_eq_true_iff.1 h).1 ?_ ?_ lt) _
    all_goals
      refine List.mem_append.2 (Decidable.or_iff_not_imp_left.2 fun new => List.mem_filter.2 ⟨?_, decide_eq_true new⟩)
      exact (seen _ (by simp)).resolve_left new
  · rw [Sparse.holding_outside (n := n) fun h => seen (by simp [h]), bonuses,
      List.filter_eq_nil_iff.2 fun p mem e => seen fun v m => .inr (List.mem_flatMap.2 ⟨p, mem, by simp_all⟩)]
    exact Int.le_refl 0

theorem Cases.sound {cases : Cases} {bounds} (h : cases.check n l bounds) (elementary : ∀ t ∈ terms, t.Elementary n)
    (total : ∀ m, inner n m (.of l) = ∑ t ∈ terms, t.information m) (holds : ∀ bound ∈ bounds, bound.Holds terms) :
    False := by
  induction cases generalizing bounds with
  | contradiction y weights =>
    have ⟨positive, h⟩ := Bool.and_eq_true_iff.1 h
    have each := sum_le fun t mem => refutes_term h (elementary t mem)
    have bounded := sum_le fun p (mem : p ∈ weights.zip bounds) =>
      Int.mul_le_mul_of_nonneg_left (holds p.2 (List.of_mem_zip mem).2)
        (of_decide_eq_true (List.all_eq_true.1 positive p.1 (List.of_mem_zip mem).1))
    have negative := of_decide_eq_true (Bool.and_eq_true_iff.1 h).2
    rw [sum_zero fun _ _ => rfl, sum_add, sum_comm _ (weights.zip bounds)] at each
    simp only [sum_mul] at each
    rw [Sparse.quickValue_eq, pairing_eq, total] at negative
    omega
  | split kind count _ _ atMost more =>
    have ⟨first, second⟩ := Bool.and_eq_true_iff.1 h
    by_cases few : ∑ t ∈ terms, kind.counts t ≤ count
    · exact atMost first (List.forall_mem_cons.2 ⟨by simpa [Bound.Holds] using few, holds⟩)
    · exact more second (List.forall_mem_cons.2 ⟨by simp only [Bound.Holds]; omega, holds⟩)

theorem Cases.not_combinatorial {cases : Cases} (h : cases.check n l []) : ¬Combinatorial n (.of l) := fun sum =>
  have ⟨_, elementary, total⟩ := sum.exists_terms
  sound h elementary total nofun

end
end Imsets
