import Imsets.Sets
/-! # Numbers and sets, as the kernel computes them quickly -/
namespace Imsets.Quick

/-- The kernel files what it remembers under a hash that sees only the lowest 64 bits of a number, so sets of high
vertices would all collide. A tag that depends on the whole number keeps them apart. -/
def tagged (x _tag : Nat) : Nat := x

/-- `force x f` is `f x`, with x evaluated first. -/
noncomputable def force {α : Type} (x : Nat) (f : Nat → α) : α :=
  (Nat.add (Nat.mod x 1000003) 1).rec (f x) fun tag _ => x.rec (f 0) fun y _ => f (tagged y tag).succ

@[simp] theorem force_eq {α : Type} (x) (f : Nat → α) : force x f = f x := by cases x <;> rfl

-- The kernel runs a bare recursor several times faster than a recursive definition.
noncomputable section

/-- The answer for a set that is empty or has only its lowest bit, and otherwise `large`. -/
def ifSmall {α : Type} (W : Nat) (none one large : α) : α := (Nat.ble W 1).rec large ((Nat.beq W 0).rec one none)

/-- Combine `one v` over the vertices of the set W, moved up by `offset`. Halving skips the empty parts. `slow` takes a
set that is too wide for the depth, so that nothing has to be proved about widths. -/
def halve {α : Type} (none : α) (one : Nat → α) (join : α → α → α) (slow : VSet → α) (depth : Nat) : Nat → Nat → α :=
  depth.rec (fun offset W => ifSmall W none (one offset) (slow (W <<< offset))) fun d rest offset W =>
    ifSmall W none (one offset) <| join (force (Nat.mod W (Nat.pow 2 (Nat.pow 2 d))) (rest offset))
      (force (Nat.add offset (Nat.pow 2 d)) fun offset => force (Nat.shiftRight W (Nat.pow 2 d)) (rest offset))

theorem halve_induction {α : Type} {none one join slow} (R : VSet → α → Prop) (empty : R 0 none)
    (vertex : ∀ v, R (single v) (one v))
    (both : ∀ {A B x y}, (∀ v ∈ A, v ∉ B) → R A x → R B y → R (A ∪ B) (join x y)) (other : ∀ W, R W (slow W))
    (depth offset W : Nat) : R (W <<< offset) (halve none one join slow depth offset W) := by
  have small {offset W : Nat} {large} (h : R (W <<< offset) large) :
      R (W <<< offset) (ifSmall W none (one offset) large) :=
    match W with
    | 0 => (Nat.zero_shiftLeft offset).symm ▸ empty
    | 1 => (Nat.one_shiftLeft offset).symm ▸ vertex offset
    | _ + 2 => h
  induction depth generalizing offset W with
  | zero => exact small (other _)
  | succ d ih =>
    let rest := halve none one join slow d
    refine small (large := join (force (W % 2 ^ 2 ^ d) (rest offset))
      (force (offset + 2 ^ d) fun offset => force (W >>> 2 ^ d) (rest offset))) ?_
    rw [force_eq, force_eq, force_eq]
    generalize 2 ^ d = h
    have low (v : Nat) : v ∈ (W % 2 ^ h) <<< offset ↔ v ∈ W <<< offset ∧ v < offset + h := by
      simp only [mem_iff_testBit, Nat.testBit_shiftLeft, Nat.testBit_mod_two_pow]; grind (ematch := 0)
    have high (v : Nat) : v ∈ (W >>> h) <<< (offset + h) ↔ v ∈ W <<< offset ∧ ¬v < offset + h := by
      simp only [mem_iff_testBit, Nat.testBit_shiftLeft, Nat.testBit_shiftRight]; grind (ematch := 0)
    rw [show W <<< offset = (W % 2 ^ h) <<< offset ∪ (W >>> h) <<< (offset + h) by sets [low, high]]
    exact both (by sets [low, high]) (ih ..) (ih ..)

/-- The members of a set of n vertices. -/
def vertices (n : Nat) (W : VSet) : List Nat := halve [] ([·]) List.append members (n.log2 + 1) 0 W

theorem vertices_spec (n W) : (vertices n W).Nodup ∧ ∀ v, v ∈ vertices n W ↔ v ∈ W :=
  halve_induction (fun W (l : List Nat) => l.Nodup ∧ ∀ v, v ∈ l ↔ v ∈ W) (by simp) (by simp)
    (fun apart first second => ⟨List.nodup_append.2 ⟨first.1, second.1, fun a ha _ hb e =>
      apart a ((first.2 a).1 ha) ((second.2 a).1 (e ▸ hb))⟩, by simp [first.2, second.2]⟩)
    (fun _ => ⟨nodup_members, fun _ => mem_members⟩) _ 0 W

end
end Imsets.Quick
