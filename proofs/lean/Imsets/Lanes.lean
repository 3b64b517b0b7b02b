import Imsets.Sets
/-! # A function on the subsets of a few vertices, as one number

Each subset has a *lane* of w bits. The kernel adds such numbers, or compares all their lanes, in one step.
-/
namespace Imsets.Quick
variable {w : Nat} {listed : List Nat} {f g : List Bool → Nat}

/-- A subset of k vertices is a list of k truth values. -/
def pack (w : Nat) : Nat → (List Bool → Nat) → Nat
  | 0, f => f []
  | k + 1, f => pack w k (f <| false :: ·) + 2 ^ (w * 2 ^ k) * pack w k (f <| true :: ·)

/-- Whether the subset holds the listed members of S. -/
def holdsAll (S : VSet) : List Nat → List Bool → Bool
  | v :: listed, inside :: subset => (inside || !has S v) && holdsAll S listed subset
  | _, _ => true

/-- The lanes of the subsets that hold the listed members of S are 1, and the others are 0. -/
noncomputable def lanesAbove (w : Nat) (listed : List Nat) (S : VSet) : Nat :=
  listed.rec 1 fun v later rest =>
    Nat.add ((has S v).rec rest 0) (Nat.shiftLeft rest (Nat.mul w (Nat.pow 2 later.length)))

theorem pack_linear (k c) : pack w k (fun subset => c * f subset + g subset) = c * pack w k f + pack w k g := by
  induction k generalizing f g with
  | zero => rfl
  | succ k ih => simp only [pack, ih, Nat.mul_add]; ac_rfl

theorem pack_zero (k) : pack w k (fun _ => 0) = 0 := by induction k <;> simp [pack, *]

theorem lanesAbove_eq (S) : lanesAbove w listed S = pack w listed.length fun subset => (holdsAll S listed subset).toNat := by
  induction listed with
  | nil => rfl
  | cons v later ih =>
    show ((has S v).rec (lanesAbove w later S) 0 : Nat) + lanesAbove w later S <<< (w * 2 ^ later.length) = _
    rw [Nat.shiftLeft_eq, Nat.mul_comm, ih]
    simp only [List.length_cons, pack, holdsAll]
    cases has S v <;> simp [pack_zero]

theorem holdsAll_iff {S A : VSet} : holdsAll S listed (listed.map (has A)) ↔ ∀ v ∈ listed, v ∈ S → v ∈ A := by
  induction listed with
  | nil => simp [holdsAll]
  | cons v _ ih => by_cases h : v ∈ A <;> simp [holdsAll, ih, h, ← Bool.not_eq_true]

theorem pack_lt (k) (fits : ∀ subset, f subset < 2 ^ w) : pack w k f < 2 ^ (w * 2 ^ k) := by
  induction k generalizing f with
  | zero => simpa [pack] using fits []
  | succ k ih =>
    rw [pack, Nat.pow_succ, ← Nat.mul_assoc, Nat.mul_two, Nat.pow_add]
    exact Nat.lt_of_lt_of_le (Nat.add_lt_add_right (ih fun _ => fits _) _)
      (Nat.add_comm .. ▸ Nat.mul_le_mul_left _ (ih fun _ => fits _) : _ + _ * _ ≤ _)

/-- If one number has all the bits of another, then so has each lane. -/
theorem le_of_pack (subset : List Bool) (hf : ∀ subset, f subset < 2 ^ w) (hg : ∀ subset, g subset < 2 ^ w)
    (h : pack w subset.length f &&& pack w subset.length g = pack w subset.length g) : g subset ≤ f subset := by
  induction subset generalizing f g with
  | nil => exact (show f [] &&& g [] = g [] from h) ▸ Nat.and_le_left
  | cons inside subset ih =>
    have low {f : List Bool → Nat} (fits : ∀ subset, f subset < 2 ^ w) :=
      pack_lt (f := (f <| false :: ·)) subset.length fun _ => fits _
    simp only [List.length_cons, pack] at h
    cases inside
    · have part := congrArg (· % 2 ^ (w * 2 ^ subset.length)) h
      rw [Nat.and_mod_two_pow, Nat.add_mul_mod_self_left, Nat.add_mul_mod_self_left, Nat.mod_eq_of_lt (low hf),
        Nat.mod_eq_of_lt (low hg)] at part
      exact ih (f := (f <| false :: ·)) (g := (g <| false :: ·)) (fun _ => hf _) (fun _ => hg _) part
    · have part := congrArg (· / 2 ^ (w * 2 ^ subset.length)) h
      rw [Nat.and_div_two_pow, Nat.add_mul_div_left _ _ (Nat.two_pow_pos _), Nat.add_mul_div_left _ _ (Nat.two_pow_pos _),
        Nat.div_eq_of_lt (low hf), Nat.div_eq_of_lt (low hg), Nat.zero_add, Nat.zero_add] at part
      exact ih (f := (f <| true :: ·)) (g := (g <| true :: ·)) (fun _ => hf _) (fun _ => hg _) part

/-- Whether no lane of `losses` exceeds that of `gains`. Each lane has a spare top bit, which a subtraction may take. -/
noncomputable def dominates (w : Nat) (listed : List Nat) (gains losses : Nat) : Bool :=
  let spare := 2 ^ w * lanesAbove (w + 1) listed 0
  Nat.beq ((spare + gains - losses) &&& spare) spare

theorem dominates_sound (h : dominates w listed (pack (w + 1) listed.length f) (pack (w + 1) listed.length g))
    (hf : ∀ subset, f subset < 2 ^ w) (hg : ∀ subset, g subset < 2 ^ w) {subset : List Bool}
    (length : subset.length = listed.length) : g subset ≤ f subset := by
  have all (subset) : holdsAll 0 listed subset := by
    clear h length; fun_induction holdsAll 0 listed subset <;> simp [← Bool.not_eq_true, *]
  have spare := pack_linear (w := w + 1) (f := fun _ => 1) (g := fun _ => 0) listed.length (2 ^ w)
  have raised := pack_linear (w := w + 1) (f := fun _ => 1) (g := f) listed.length (2 ^ w)
  have lowered := pack_linear (w := w + 1) (f := g) (g := fun s => 2 ^ w + f s - g s) listed.length 1
  rw [show (fun s => 1 * g s + (2 ^ w + f s - g s)) = fun s => 2 ^ w * 1 + f s from
    funext fun s => by have := hg s; omega] at lowered
  simp only [dominates, lanesAbove_eq, all, Bool.toNat_true, Nat.beq_eq] at h
  rw [pack_zero, Nat.add_zero (_ * pack ..)] at spare
  rw [← raised, lowered, Nat.one_mul, Nat.add_sub_cancel_left, ← spare, ← length] at h
  have := le_of_pack subset (fun s => by have := hf s; omega) (fun _ => by have := Nat.two_pow_pos w; omega) h
  have := hg subset
  omega

end Imsets.Quick
