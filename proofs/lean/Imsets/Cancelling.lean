import Imsets.Algebra
/-! # Deciding whether two sums of deltas are the same imset

The pairs are dealt into small heaps by a hash of their sets, and those of a heap are compared directly.
-/
namespace Imsets

-- The kernel runs a bare recursor several times faster than a recursive definition, so the inner loops use them.
noncomputable section
variable {l r more : List (Int × VSet)}

/-- `Imset.of l S`. -/
def valueAt (S : VSet) (l : List (Int × VSet)) : Int :=
  l.rec (.ofNat 0) fun p _ rest => (Nat.beq S p.2).rec rest (Int.add p.1 rest)

def without (S : VSet) (l : List (Int × VSet)) : List (Int × VSet) :=
  l.rec [] fun p _ rest => (Nat.beq S p.2).rec (p :: rest) rest

/-- Whether Σ c · δ_A is zero, one set after another. The list `rounds` only bounds their number. -/
def settles (rounds : List (Int × VSet)) : List (Int × VSet) → Bool :=
  rounds.rec List.isEmpty fun _ _ next l =>
    l.rec true fun p _ _ => (valueAt p.2 l).rec (fun c => (Nat.beq c 0).rec false (next (without p.2 l))) fun _ => false

/-- Deal the pairs onto two heaps by a bit of the hash, and test both. -/
def deal (bit : Nat) (test : List (Int × VSet) → Bool) (l : List (Int × VSet)) :
    List (Int × VSet) → List (Int × VSet) → Bool :=
  l.rec (fun one two => test one && test two) fun p _ rest one two =>
    (Nat.beq (Nat.land (Nat.mod p.2 (nat_lit 1000003)) bit) (nat_lit 0)).rec (rest (p :: one) two) (rest one (p :: two))

def halving (times : Nat) : List (Int × VSet) → Bool :=
  times.rec (fun l => settles l l) fun k rest l => deal (Nat.pow 2 k) rest l [] []

/-- Whether Σ c · δ_A is zero. -/
def cancels (l : List (Int × VSet)) : Bool := halving (Nat.log2 (l.rec 0 fun _ _ => Nat.succ) - 2) l

theorem valueAt_eq (S l) : valueAt S l = Imset.of l S := by
  induction l with
  | nil => rfl
  | cons p l ih =>
    show ((Nat.beq S p.2).rec (valueAt S l) (p.1 + valueAt S l) : Int) = _
    cases e : Nat.beq S p.2
    · simp [Imset.of, δ, ih, Nat.ne_of_beq_eq_false e]
    · simp [Imset.of, δ, ih, ← Nat.eq_of_beq_eq_true e]

theorem of_without {S A} (other : S ≠ A) (l) : Imset.of (without A l) S = Imset.of l S := by
  induction l with
  | nil => rfl
  | cons p l ih =>
    show Imset.of ((Nat.beq A p.2).rec (p :: without A l) (without A l)) S = _
    cases e : Nat.beq A p.2
    · simp [Imset.of, ih]
    · simp [Imset.of, δ, ih, ← Nat.eq_of_beq_eq_true e, other]

theorem settles_sound {rounds} (h : settles rounds l) (S) : Imset.of l S = 0 := by
  induction rounds generalizing l with
  | nil => cases l; rfl; cases h
  | cons _ rounds ih =>
    obtain _ | ⟨p, l⟩ := l
    · rfl
    change ((valueAt p.2 (p :: l)).rec (fun c => (Nat.beq c 0).rec false (settles rounds (without p.2 (p :: l))))
      fun _ => false : Bool) = true at h
    rcases e : valueAt p.2 (p :: l) with (_ | _) | _ <;> rw [e] at h
    · by_cases same : S = p.2
      · rw [same, ← valueAt_eq, e]; rfl
      · exact of_without same _ ▸ ih h
    all_goals cases h

theorem deal_sound {bit test one two S} (h : deal bit test l one two) (sound : ∀ l, test l → Imset.of l S = 0) :
    Imset.of l S + Imset.of (bif Nat.beq (Nat.land (Nat.mod S 1000003) bit) 0 then two else one) S = 0 := by
  induction l generalizing one two with
  | nil =>
    have ⟨first, second⟩ := Bool.and_eq_true_iff.1 h
    cases Nat.beq _ 0 <;> simp [Imset.of, sound _ first, sound _ second]
  | cons p l ih =>
    change ((Nat.beq (Nat.land (Nat.mod p.2 1000003) bit) 0).rec (deal bit test l (p :: one) two)
      (deal bit test l one (p :: two)) : Bool) = true at h
    cases side : Nat.beq (Nat.land (Nat.mod p.2 1000003) bit) 0 <;> rw [side] at h <;> refine .trans ?_ (ih h)
    all_goals
      by_cases same : S = p.2
      · simp only [same, side, cond, Imset.of, add_apply]; omega
      · cases Nat.beq (Nat.land (Nat.mod S 1000003) bit) 0 <;> simp [Imset.of, δ, same]

theorem cancels_sound (h : cancels l) (S) : Imset.of l S = 0 := by
  unfold cancels at h
  generalize _ - 2 = times at h
  induction times generalizing l with
  | zero => exact settles_sound h S
  | succ k ih => simpa [Imset.of] using deal_sound (S := S) h fun _ => ih

/-- The pairs, each k times over, before the list `more`. -/
def scaled (k : Int) (l more : List (Int × VSet)) : List (Int × VSet) :=
  l.rec more fun p _ rest => p.rec fun c A => (k.mul c, A) :: rest

theorem of_scaled (k S) : Imset.of (scaled k l more) S = k * Imset.of l S + Imset.of more S := by
  induction l with
  | nil => simp [scaled, Imset.of]
  | cons p l ih =>
    show k * p.1 * δ p.2 S + Imset.of (scaled k l more) S = _
    simp [ih, Imset.of, Int.mul_add, Int.mul_assoc, Int.add_assoc]

/-- Whether k times the first sum of deltas is the second. -/
def isMultiple (k : Int) (l r : List (Int × VSet)) : Bool := cancels (scaled (-k) l r)

theorem isMultiple_sound {k} (h : isMultiple k l r) (S) : Imset.of r S = k * Imset.of l S := by
  have := cancels_sound h S
  rw [of_scaled, Int.neg_mul] at this; omega

theorem same_imset (h : isMultiple 1 l r) : Imset.of l = Imset.of r := Imset.ext fun S => by simp [isMultiple_sound h]

end
end Imsets
