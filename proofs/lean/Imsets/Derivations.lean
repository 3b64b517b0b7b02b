import Imsets.Kernel
import Imsets.Semigraphoids
/-! # Checking a derivation by the semi-graphoid rules

Each step may use those that stand before it in one list, which begins with the premises.
-/
namespace Imsets
open Quick (force force_eq)

/-- A statement, with the places of two statements that give it. A rule that needs one is given the same place twice. -/
structure Step extends Statement where
  (first second : Nat)

noncomputable section
variable {n : Nat} {holds : Statement → Prop} {r s t : Statement} {premises : List Statement}

def Statement.readings (t : Statement) : List Statement := [t, ⟨t.B, t.A, t.C⟩]

/-- Whether t follows from s by decomposition and weak union on the first side. -/
def weakens (s t : Statement) : Bool :=
  Nat.beq s.B t.B && Nat.beq (t.A \ (s.A \ t.C) ∪ s.C \ t.C ∪ t.C \ (s.A ∪ s.C)) 0

def contracts (r s t : Statement) : Bool :=
  Nat.beq r.B t.B && Nat.beq s.B t.B && Nat.beq r.C t.C && Nat.beq s.C (r.A ∪ r.C) && Nat.beq t.A (r.A ∪ s.A)

/-- Whether one rule gives t from r and s, up to symmetry. -/
def follows (r s t : Statement) : Bool :=
  t.readings.any fun t => r.readings.any fun r => weakens r t || s.readings.any (contracts r · t)

/-- `l[i]?`, by way of every 32nd tail, which the kernel remembers. -/
def entry (l : List Statement) (i : Nat) : Option Statement := force (i / 32) fun block => (l.drop (32 * block))[i % 32]?

/-- Whether each step follows from statements before it in the list `all`, where the first stands at `place`. -/
def checkSteps (all : List Statement) (steps : List Step) : Nat → Bool :=
  steps.rec (fun _ => true) fun step _ rest place => Nat.blt step.first place && Nat.blt step.second place &&
    (entry all step.first).any (fun r => (entry all step.second).any (follows r · step.toStatement)) &&
    force (place + 1) rest

/-- Whether the premises are valid, the steps are right, and the last of them all is t. A t with an empty side needs
no step. -/
def checkDerivation (n : Nat) (premises : List Statement) (steps : List Step) (t : Statement) : Bool :=
  let all := premises ++ steps.map (·.toStatement)
  premises.all (·.isValid n) && force premises.length (checkSteps all steps) &&
    (t.isValid n && t.readings.any (·.A == 0) || all.getLast?.any fun s => follows s s t)

theorem Semigraphoid.readings (rules : Semigraphoid n holds) (mem : s ∈ t.readings) : holds s ↔ holds t := by
  obtain rfl | rfl : s = t ∨ s = ⟨t.B, t.A, t.C⟩ := by simpa [Statement.readings] using mem
  · rfl
  · exact ⟨rules.symmetry, rules.symmetry⟩

theorem Semigraphoid.follows (rules : Semigraphoid n holds) (h : follows r s t) (hr : holds r) (hs : holds s) :
    holds t := by
  simp only [Imsets.follows, List.any_eq_true, Bool.or_eq_true, weakens, contracts, Bool.and_eq_true, Nat.beq_eq,
    and_assoc] at h
  obtain ⟨⟨A, B, C⟩, ht, ⟨D, E, F⟩, mem, h⟩ := h
  have known := (rules.readings mem).2 hr
  refine (rules.readings ht).1 ?_
  dsimp only at h
  obtain ⟨rfl, empty⟩ | ⟨⟨X, Y, Z⟩, mem, rfl, (rfl : Y = _), rfl, (rfl : Z = _), rfl⟩ := h
  · have := eq_zero_iff.1 empty
    exact rules.weaken_left known (by sets [this])
  · exact rules.contraction known ((rules.readings mem).2 hs)

theorem Semigraphoid.steps (rules : Semigraphoid n holds) {steps : List Step}
    (h : checkSteps (premises ++ steps.map (·.toStatement)) steps premises.length) (given : ∀ s ∈ premises, holds s) :
    ∀ s ∈ premises ++ steps.map (·.toStatement), holds s := by
  induction steps generalizing premises with
  | nil => simpa using given
  | cons step steps ih =>
    have ⟨now, later⟩ := Bool.and_eq_true_iff.1 h
    simp only [Bool.and_eq_true, Nat.blt_eq, Option.any_eq_true, entry, force_eq, List.getElem?_drop,
      Nat.div_add_mod] at now
    have ⟨⟨first, second⟩, r, hr, s, hs, rule⟩ := now
    rw [List.getElem?_append_left ‹_›] at hr hs
    have new := rules.follows rule (given r (List.mem_of_getElem? hr)) (given s (List.mem_of_getElem? hs))
    rw [force_eq] at later
    rw [List.map_cons, List.append_cons] at later ⊢
    exact ih (by rw [List.length_append]; exact later) (List.forall_mem_append.2 ⟨given, List.forall_mem_singleton.2 new⟩)

/-- The sum of some valid statements is structural, and represents their closure. -/
theorem Closure.implies (h : Closure n premises t) (valid : ∀ s ∈ premises, s.Valid n) : Implies n premises t := by
  have sum : Imset.of (premises.flatMap (·.deltas 1)) = ∑ s ∈ premises, (1 : Int) • s.imset := Imset.ext fun S => by
    rw [of_apply, sum_flatMap, sum_apply]
    exact sum_congr fun s _ => (of_apply ..).symm.trans (Int.one_mul _).symm
  have ⟨whole, less⟩ := sum ▸ sum_combinatorial (fun _ => 1) id fun s mem => ⟨Int.le_refl 1, valid s mem⟩
  exact (h _ whole.structural.semigraphoid fun s mem =>
    ⟨valid s mem, whole.structural, 1, by decide, (less s mem).structural.congr (by simp)⟩).2

theorem checkDerivation_sound {steps} (h : checkDerivation n premises steps t) :
    Closure n premises t ∧ Implies n premises t := by
  simp only [checkDerivation, Bool.and_eq_true, Bool.or_eq_true, force_eq, List.all_eq_true, List.any_eq_true,
    Option.any_eq_true, beq_iff_eq] at h
  suffices closure : Closure n premises t from ⟨closure, closure.implies fun s mem => isValid_sound (h.1.1 s mem)⟩
  intro holds rules given
  obtain ⟨valid, ⟨A, B, C⟩, mem, (rfl : A = 0)⟩ | ⟨s, last, rule⟩ := h.2
  · refine (rules.readings mem).1 (rules.trivial ?_)
    obtain e | e : ⟨0, B, C⟩ = t ∨ Statement.mk 0 B C = ⟨t.B, t.A, t.C⟩ := by simpa [Statement.readings] using mem
    · exact e ▸ isValid_sound valid
    · exact e ▸ (isValid_sound valid).swap
  · have known := rules.steps h.1.2 given s (List.mem_of_getLast? last)
    exact rules.follows rule known known

end
end Imsets
