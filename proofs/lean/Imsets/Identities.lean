import Imsets.Cancelling
import Imsets.Venn
/-! # Checking an identity for all sets

Each coefficient is a sum of multiples of some *weights*, which are monomials. The multiples of each weight must cancel
among the terms that are the same set. A variable that is one vertex lies inside a set or outside it, and these two
cases may be checked apart.
-/
namespace Imsets
open Quick (force force_eq)

inductive Splits
  | none
  | on (vertex : Nat) (e : SetTerm) (inside outside : Splits)

/-- The first variables are single vertices, and the others are any sets. A term is the place of its coefficient, with
its set. A coefficient is a list of multiples, each with the place of its weight. -/
structure Identity where
  (vertices symbols weights : Nat)
  /-- Whether the set function is 0 at the empty set, as an entropy is. -/
  grounded : Bool
  assumptions : List Assumption
  coefficients : List (List (Int × Nat))
  (left right : List (Nat × SetTerm))
  splits : Splits

noncomputable section

theorem rat_sum_congr {α : Type} {l : List α} {f g : α → Rat} (h : ∀ x ∈ l, f x = g x) :
    ∑ x ∈ l, f x = ∑ x ∈ l, g x := congrArg _ (List.map_congr_left h)

/-- Multiples that cancel for each key cancel with any values that the keys decide. -/
theorem cancels_values {α : Type} {l : List α} {c : α → Int} {key : α → Nat} {value : α → Rat}
    (h : ∀ S, Imset.of (l.map fun x => (c x, key x)) S = 0)
    (same : ∀ x ∈ l, ∀ y ∈ l, key x = key y → value x = value y) : ∑ x ∈ l, (c x : Rat) * value x = 0 := by
  have ⟨g, hg⟩ : ∃ g : Nat → Rat, ∀ x ∈ l, value x = g (key x) := by
    refine ⟨fun S => ((l.find? (key · == S)).map value).getD 0, fun x mem => ?_⟩
    have ⟨y, found⟩ := Option.isSome_iff_exists.1 (List.find?_isSome (p := (key · == key x)).2 ⟨x, mem, beq_self_eq_true _⟩)
    simp only [found]
    exact same x mem y (List.mem_of_find?_eq_some found) (eq_of_beq (List.find?_some found :)).symm
  have step (N) (l : List α) : ∑ x ∈ l, (if N ≤ key x then (c x : Rat) * g (key x) else 0) =
      ∑ x ∈ l, (if N + 1 ≤ key x then (c x : Rat) * g (key x) else 0) + Imset.of (l.map fun x => (c x, key x)) N * g N := by
    induction l with
    | nil => simp [Imset.of, Rat.add_zero]
    | cons x l ih =>
      simp only [List.map_cons, List.sum_cons, ih, Imset.of, add_apply, smul_apply, δ, Rat.intCast_add]
      by_cases e : N = key x <;> simp only [e, if_true, if_false, Int.mul_one, Int.mul_zero] <;> grind
  have any (N) : ∑ x ∈ l, (c x : Rat) * value x = ∑ x ∈ l, if N ≤ key x then (c x : Rat) * g (key x) else 0 := by
    induction N with
    | zero => exact rat_sum_congr fun x mem => by simp [hg x mem]
    | succ N ih => rw [ih, step, h]; simp [Rat.add_zero]
  rw [any ((l.map key).max?.getD 0 + 1), rat_sum_congr (g := fun _ => 0) fun x mem =>
    if_neg (Nat.not_le.2 (Nat.lt_succ_of_le (List.le_max?_getD_of_mem (List.mem_map_of_mem mem))))]
  clear any hg same h
  induction l <;> simp [Rat.add_zero, *]

namespace Identity
variable (I : Identity)

/-- Each multiple of a weight in some terms, with its set. -/
def multiples (sign : Int) (terms : List (Nat × SetTerm)) : List (Int × Nat × SetTerm) :=
  terms.flatMap fun (i, e) => (I.coefficients.getD i []).map fun (c, weight) => (sign * c, weight, e)

def difference : List (Int × Nat × SetTerm) := I.multiples 1 I.left ++ I.multiples (-1) I.right

def checkCases (columns : Nat → VSet) : Splits → VSet → Bool
  | .none, alive => cancels <| I.difference.map fun (c, weight, e) =>
      let places := e.value columns ∩ alive
      (bif I.grounded && Nat.beq places 0 then 0 else c, I.weights * places + weight)
  | .on v e inside outside, alive => Nat.blt v I.vertices &&
      force (alive \ (SetTerm.diff (.var v) e).value columns) (checkCases columns inside) &&
      force (alive \ (SetTerm.inter (.var v) e).value columns) (checkCases columns outside)

def check : Bool :=
  let places := regions (.unite (I.assumptions.map (·.breach))) (I.vertices + I.symbols) 0 []
  I.difference.all (·.2.1 < I.weights) && force (everything places.length) (I.checkCases (column places) I.splits)

def variables (vertices : List Nat) (symbols : List VSet) (i : Nat) : VSet := (vertices.map single ++ symbols).getD i 0

def weigh (weights : List Rat) (coefficient : List (Int × Nat)) : Rat :=
  ∑ p ∈ coefficient, (p.1 : Rat) * weights.getD p.2 0

def side (coefficients : List Rat) (sets : Nat → VSet) (terms : List (Nat × SetTerm)) : List (Rat × VSet) :=
  terms.map fun (i, e) => (coefficients.getD i 0, e.value sets)

variable {I} {sets : Nat → VSet} {f : VSet → Rat} {weights : List Rat}

theorem sum_multiples (sign terms) :
    ∑ p ∈ I.multiples sign terms, (p.1 : Rat) * (weights.getD p.2.1 0 * f (p.2.2.value sets))
      = sign * combination f (side (I.coefficients.map (weigh weights)) sets terms) := by
  induction terms with
  | nil => exact (Rat.mul_zero _).symm
  | cons term l ih =>
    have entry : (I.coefficients.map (weigh weights)).getD term.1 0 = weigh weights (I.coefficients.getD term.1 []) := by
      simp only [List.getD, List.getElem?_map]; cases I.coefficients[term.1]? <;> rfl
    simp only [multiples, combination, side, List.flatMap_cons, List.map_append, List.map_cons, List.sum_cons, entry] at ih ⊢
    induction I.coefficients.getD term.1 [] with
    | nil => simp only [weigh, List.map_nil, List.nil_append, List.sum_nil, ih]; grind
    | cons p row more =>
      simp only [weigh, List.map_cons, List.cons_append, List.sum_cons, Rat.intCast_mul] at more ⊢
      rw [more]; grind

theorem checkCases_sound {columns splits alive} (h : I.checkCases columns splits alive)
    (covers : Covers columns alive sets) (singles : ∀ i < I.vertices, ∃ v, sets i = single v)
    (few : ∀ p ∈ I.difference, p.2.1 < I.weights) (grounded : I.grounded → f 0 = 0) :
    ∑ p ∈ I.difference, (p.1 : Rat) * (weights.getD p.2.1 0 * f (p.2.2.value sets)) = 0 := by
  induction splits generalizing alive with
  | none =>
    refine (rat_sum_congr fun p _ => ?_).trans (cancels_values (cancels_sound h)
      (value := fun p => weights.getD p.2.1 0 * f (p.2.2.value sets)) fun p hp q hq same => ?_)
    · cases dropped : I.grounded && Nat.beq (p.2.2.value columns ∩ alive) 0
      · rfl
      have ⟨ground, empty⟩ := Bool.and_eq_true_iff.1 dropped
      rw [covers.same (f := .empty) ((Nat.eq_of_beq_eq_true empty).trans (Nat.zero_and _).symm)]
      simp [SetTerm.value, grounded ground]
    · have weight : p.2.1 = q.2.1 := by
        simpa [Nat.mod_eq_of_lt (few p hp), Nat.mod_eq_of_lt (few q hq)] using congrArg (· % I.weights) same
      rw [weight, Nat.add_right_cancel_iff] at same
      rw [weight, covers.same (Nat.eq_of_mul_eq_mul_left (Nat.zero_lt_of_lt (few p hp)) same)]
  | on i e _ _ inside outside =>
    simp only [checkCases, force_eq, Bool.and_eq_true, Nat.blt_eq] at h
    have ⟨v, one⟩ := singles i h.1.1
    by_cases mem : v ∈ e.value sets
    · exact inside h.1.2 (covers.without (by simp only [SetTerm.value, one]; sets []))
    · exact outside h.2 (covers.without (by simp only [SetTerm.value, one]; sets []))

theorem sound (h : I.check) (vertices : List Nat) (symbols : List VSet) (weights coefficients : List Rat)
    (counts : vertices.length = I.vertices ∧ symbols.length = I.symbols)
    (assumed : Assumption.All (variables vertices symbols) I.assumptions)
    (expanded : coefficients = I.coefficients.map (weigh weights)) (f : VSet → Rat) (grounded : I.grounded → f 0 = 0) :
    combination f (side coefficients (variables vertices symbols) I.left)
      = combination f (side coefficients (variables vertices symbols) I.right) := by
  simp only [check, force_eq, Bool.and_eq_true, List.all_eq_true, decide_eq_true_iff] at h
  have zero := checkCases_sound (weights := weights) h.2
    (covers_regions (fun _ => assumed.no_breach) fun i le => by simp [variables, counts, le])
    (fun i lt => ⟨vertices[i]'(counts.1 ▸ lt), by simp [variables, List.getElem?_append_left, counts, lt]⟩) h.1 grounded
  rw [difference, List.map_append, List.sum_append, sum_multiples, sum_multiples, ← expanded] at zero
  grind

end Identity
end
end Imsets
