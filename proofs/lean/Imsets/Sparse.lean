import Imsets.Intervals
import Imsets.Kernel
import Imsets.Lanes
/-! # A supermodular function, given by its few Möbius coefficients

The pairs (c, S) of a list y stand for m(A) = Σ c over the S ⊆ A. Its product with u⟨a,b|C⟩ is the value at abC of those
pairs whose sets hold a and b. So m is supermodular if, for each a and b, those pairs give a function that is never
negative. Only the vertices of their negative part can lower it, and all subsets of those are tried at once.
-/
namespace Imsets
open Quick

abbrev Sparse := List (Int × VSet)

noncomputable section
namespace Sparse
variable {n a b v : Nat} {y : Sparse} {u : Imset} {t : Statement}

/-- m(A). -/
def value (y : Sparse) (A : VSet) : Int := ∑ p ∈ y, p.1 * above p.2 A

def holding (v : Nat) (y : Sparse) : Sparse := y.rec [] fun p _ rest => (has p.2 v).rec rest (p :: rest)

/-- The vertices that the function sees. -/
def seen (y : Sparse) : VSet := y.rec 0 fun p _ => Nat.lor p.2

def window (n : Nat) (y : Sparse) : List Nat := force y.seen (vertices n)

/-- The vertices of the sets that have negative coefficients. -/
def lowering (y : Sparse) : VSet := y.rec 0 fun p _ rest => p.1.rec (fun _ => rest) fun _ => Nat.lor p.2 rest

/-- Σ c · `weight` S over the positive coefficients whose sets lie in W. -/
def gains (W : VSet) (weight : VSet → Nat) (y : Sparse) : Nat :=
  y.rec 0 fun p _ rest => p.rec fun c S =>
    c.rec (fun c => (Nat.beq (Nat.land S W) S).rec rest (Nat.add (Nat.mul c (weight S)) rest)) fun _ => rest

/-- Σ |c| · `weight` S over the negative coefficients. -/
def losses (weight : VSet → Nat) (y : Sparse) : Nat :=
  y.rec 0 fun p _ rest => p.rec fun c S => c.rec (fun _ => rest) fun c => Nat.add (Nat.mul c.succ (weight S)) rest

def magnitude (y : Sparse) : Nat := y.rec 0 fun p _ => Nat.add (p.1.rec id Nat.succ)

/-- Rounding the width of a lane up to whole bytes lets the kernel use the lanes of a set again. -/
def neverNegative (n : Nat) (y : Sparse) : Bool :=
  force y.lowering fun W => force (y.magnitude.log2 / 8 * 8 + 8) fun w =>
    let weight := lanesAbove (w + 1) (vertices n W)
    dominates w (vertices n W) (y.gains W weight) (y.losses weight)

/-- Whether a test holds for each two vertices of a list. -/
def eachPair (listed : List Nat) (test : Nat → Nat → Bool) : Bool :=
  listed.all fun a => listed.all fun b => Nat.ble b a || test a b

/-- Whether the function is supermodular. -/
def check (n : Nat) (y : Sparse) : Bool := eachPair (y.window n) fun a b => neverNegative n (holding b (holding a y))

theorem holding_eq (v y) : holding v y = y.filter (has ·.2 v) := by
  induction y with
  | nil => rfl
  | cons p y ih => rw [List.filter_cons, ← ih]; show ((has p.2 v).rec _ _ : Sparse) = _; cases has p.2 v <;> rfl

theorem subset_seen {p} (mem : p ∈ y) : p.2 ⊆ y.seen := by
  induction mem with
  | head => exact subset_union_left
  | tail _ _ ih => exact ih.trans subset_union_right

theorem mem_window {p} (mem : p ∈ y) (h : v ∈ p.2) : v ∈ y.window n := by
  rw [window, force_eq, (vertices_spec ..).2]; exact subset_seen mem h

theorem inter_beq {S W : VSet} : Nat.beq (S ∩ W) S ↔ S ⊆ W := by
  rw [Nat.beq_eq]; exact ⟨fun e => e ▸ by sets [], fun h => by sets [h]⟩

theorem gains_cons (W weight c S) : gains W weight ((c, S) :: y) = (if S ⊆ W then c.toNat else 0) * weight S + gains W weight y := by
  rcases c with c | c
  · show ((Nat.beq (S ∩ W) S).rec (gains W weight y) (c * weight S + gains W weight y) : Nat) = _
    simp only [← inter_beq]
    cases Nat.beq (S ∩ W) S <;> simp
  · simp [gains]

theorem losses_cons (weight c S) : losses weight ((c, S) :: y) = (-c).toNat * weight S + losses weight y := by
  rcases c with c | c
  · simp [losses]
  · rfl

theorem neverNegative_sound (h : y.neverNegative n) (A) : 0 ≤ y.value A := by
  simp only [neverNegative, force_eq] at h
  have fits : y.magnitude < 2 ^ (y.magnitude.log2 / 8 * 8 + 8) :=
    Nat.lt_of_lt_of_le Nat.lt_log2_self (Nat.pow_le_pow_right (by decide) (by omega))
  have listed := (vertices_spec n y.lowering).2
  generalize y.magnitude.log2 / 8 * 8 + 8 = w, vertices n y.lowering = l at h fits listed
  generalize y.lowering = W at h listed
  let marks (subset) (S) := (holdsAll S l subset).toNat
  have packed : y.gains W (lanesAbove (w + 1) l) = pack (w + 1) l.length (fun s => y.gains W (marks s)) ∧
      y.losses (lanesAbove (w + 1) l) = pack (w + 1) l.length fun s => y.losses (marks s) := by
    clear h fits
    induction y with
    | nil => exact ⟨(pack_zero _).symm, (pack_zero _).symm⟩
    | cons p y ih => simp only [gains_cons W _ p.1 p.2, losses_cons _ p.1 p.2, pack_linear, ih, lanesAbove_eq, marks, and_self]
  have bounded (s) : y.gains W (marks s) + y.losses (marks s) ≤ y.magnitude := by
    clear h fits packed
    induction y with
    | nil => exact Nat.le_refl 0
    | cons p y ih =>
      rw [gains_cons W _ p.1 p.2, losses_cons _ p.1 p.2,
        show magnitude (p :: y) = p.1.natAbs + magnitude y by obtain ⟨_ | _, _⟩ := p <;> rfl]
      simp only [marks] at ih ⊢
      cases holdsAll p.2 l s <;> split <;> simp <;> omega
  have lower : (y.gains W (marks (l.map (has A))) : Int) - y.losses (marks (l.map (has A))) ≤ y.value A := by
    clear h fits packed bounded
    induction y with
    | nil => exact Int.le_refl 0
    | cons p y ih =>
      have marked := holdsAll_iff (listed := l) (S := p.2) (A := A)
      simp only [listed] at marked
      rw [gains_cons W _ p.1 p.2, losses_cons _ p.1 p.2, value, sum_cons, ← value, above]
      simp only [marks] at ih ⊢
      by_cases sub : p.2 ⊆ A
      · rw [marked.2 fun _ _ m => sub m, if_pos sub]; split <;> simp <;> omega
      cases all : holdsAll p.2 l (l.map (has A))
      · simpa [sub] using ih
      · rw [if_neg sub, if_neg fun inside => sub fun v m => marked.1 all v (inside m) m]; simp; omega
  rw [packed.1, packed.2] at h
  have := dominates_sound h (fun s => by have := bounded s; omega) (fun s => by have := bounded s; omega)
    (l.length_map (has A))
  omega

theorem eachPair_sound {listed test} (h : eachPair listed test) (ha : a ∈ listed) (hb : b ∈ listed) (lt : a < b) :
    test a b := by
  simpa [Nat.not_le.2 lt] using List.all_eq_true.1 (List.all_eq_true.1 h a ha) b hb

theorem information_eq (y : Sparse) (t : Statement) : t.information y.value = ∑ p ∈ y, p.1 * t.information (above p.2) := by
  simp only [Statement.information, value, Int.mul_add, Int.mul_sub, sum_add, sum_sub]

theorem information_pair {C} (valid : Statement.Valid n ⟨single a, single b, C⟩) (y : Sparse) :
    Statement.information ⟨single a, single b, C⟩ y.value = (holding b (holding a y)).value (single a ∪ single b ∪ C) := by
  rw [information_eq, value, holding_eq, holding_eq, sum_filter, sum_filter]
  refine sum_congr fun p _ => ?_
  rw [information_above valid]
  by_cases ha : a ∈ p.2 <;> by_cases hb : b ∈ p.2 <;> simp [Statement.Constrains, above, ha, hb]

theorem holding_outside (h : ¬(a ∈ y.window n ∧ b ∈ y.window n)) : holding b (holding a y) = [] := by
  simp only [holding_eq, List.filter_eq_nil_iff, List.mem_filter]
  exact fun p ⟨mem, ha⟩ hb => h ⟨mem_window mem ha, mem_window mem hb⟩

theorem supermodular (h : y.check n) : Supermodular n y.value := by
  rintro ⟨_, _, C⟩ ⟨valid, a, b, lt, rfl, rfl⟩
  rw [information_pair valid]
  by_cases seen : a ∈ y.window n ∧ b ∈ y.window n
  · exact neverNegative_sound (eachPair_sound h seen.1 seen.2 lt) _
  · rw [holding_outside seen]; exact Int.le_refl 0

theorem inner_eq (y : Sparse) : inner n y.value u = ∑ p ∈ y, p.1 * inner n (above p.2) u := by
  simp only [inner, value, Int.mul_comm _ (u _), ← sum_mul]
  exact (sum_comm ..).trans (sum_congr fun _ _ => sum_congr fun _ _ => Int.mul_left_comm ..)

/-- `y.value A`. Sets that agree on the window have the same value, which the kernel remembers. -/
def quickValue (y : Sparse) (A : VSet) : Int :=
  force (A ∩ y.seen) fun A => y.rec 0 fun p _ rest => (Nat.beq (Nat.land p.2 A) p.2).rec rest (p.1.add rest)

theorem quickValue_eq (y : Sparse) : y.quickValue = y.value := funext fun A => by
  rw [quickValue, force_eq]
  have sub := @subset_seen y
  generalize y.seen = W at sub
  induction y with
  | nil => rfl
  | cons p y ih =>
    have within : Nat.beq (p.2 ∩ (A ∩ W)) p.2 ↔ p.2 ⊆ A :=
      inter_beq.trans ⟨fun h => by sets [h], fun h => by sets [h, sub (.head _)]⟩
    rw [value, sum_cons, ← value, ← ih (sub <| .tail _ ·), above]
    simp only [← within]
    show ((Nat.beq (p.2 ∩ (A ∩ W)) p.2).rec _ (p.1 + _) : Int) = _
    cases Nat.beq (p.2 ∩ (A ∩ W)) p.2 <;> simp

theorem not_structural {l} (h : y.check n) (negative : pairing n y.quickValue l < 0) : ¬Structural n (.of l) :=
  (supermodular h).not_structural (by rwa [quickValue_eq, pairing_eq] at negative)

theorem not_represents {l} (h : y.check n) (zero : pairing n y.quickValue l = 0)
    (positive : 0 < pairing n y.quickValue (t.deltas 1)) : ¬Represents n (.of l) t := by
  rw [quickValue_eq, pairing_eq] at zero positive
  exact (supermodular h).not_represents zero positive

end Sparse
end
end Imsets
