import Imsets.PowerDag
/-! # Ancestors and districts, as the kernel computes them on a large graph

The definitions scan every edge at every step. These versions split a set into its vertices, and the kernel remembers
the answer for each vertex. Each is proved equal to its definition. The kernel's memory lasts for one `decide`, so
checks that share work belong in one conjunction.
-/
namespace Imsets.Quick
variable {f : VSet → VSet}

/-- The kernel files what it remembers under a hash that sees only the lowest 64 bits of a number, so sets of high
vertices would all collide. A tag that depends on the whole number keeps them apart. -/
def tagged (x _tag : Nat) : Nat := x

/-- `force x f` is `f x`, with x evaluated first. -/
noncomputable def force {α : Type} (x : Nat) (f : Nat → α) : α :=
  (Nat.add (Nat.mod x 1000003) 1).rec (f x) fun tag _ => x.rec (f 0) fun y _ => f (tagged y tag).succ

@[simp] theorem force_eq {α : Type} (x) (f : Nat → α) : force x f = f x := by cases x <;> rfl

/-- f is decided by its values on single vertices. -/
def Additive (f : VSet → VSet) : Prop := f 0 = 0 ∧ ∀ A B, f (A ∪ B) = f A ∪ f B

theorem additive_image (pairs) : Additive (image pairs) :=
  ⟨set_ext (by simp [Graph.mem_image]), fun _ _ => set_ext (by simp [Graph.mem_image, and_or_left, exists_or])⟩

-- The kernel runs a bare recursor several times faster than a recursive definition.
noncomputable section

/-! ## A set, vertex by vertex -/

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

/-- An additive f, from its values `row` on single vertices. -/
def spread (n : Nat) (f : VSet → VSet) (row : Nat → VSet) : VSet → VSet :=
  force (n.log2 + 1) fun depth W => force W fun W => Nat.add (halve 0 (memo row) Nat.lor f depth 0 W) 0

theorem Additive.spread_eq (h : Additive f) (n) {row} (same : ∀ v, row v = f (single v)) : spread n f row = f :=
  funext fun W => by
    rw [spread, force_eq, force_eq]
    exact halve_induction (fun W x => x = f W) h.1.symm (fun v => (Graph.memo_eq ..).trans (same v))
      (fun _ first second => first ▸ second ▸ (h.2 ..).symm) (fun _ => rfl) _ 0 W

/-- `image pairs (single a)`. -/
def row (pairs : List (Nat × Nat)) (a : Nat) : VSet :=
  pairs.rec 0 fun p _ rest => (Nat.beq a p.1).rec rest (Nat.lor (single p.2) rest)

def quickImage (n : Nat) (pairs : List (Nat × Nat)) : VSet → VSet := spread n (image pairs) (row pairs)

theorem quickImage_eq (n pairs) : quickImage n pairs = image pairs := (additive_image _).spread_eq n fun a => by
  induction pairs with
  | nil => exact (Graph.memo_eq (fun _ => 0) _).symm
  | cons p l ih =>
    show ((Nat.beq a p.1).rec (row l a) (single p.2 ∪ row l a) : VSet) = _
    cases e : Nat.beq a p.1
    · simp [ih, image, Ne.symm (Nat.ne_of_beq_eq_false e)]
    · simp [ih, image, ← Nat.eq_of_beq_eq_true e, setOf]

/-! ## Searches -/

/-- `reach`, stepping only from the vertices that are new. -/
def grow (step : VSet → VSet) (steps : Nat) : VSet → VSet → VSet :=
  steps.rec (fun W _ => W) fun _ rest W new =>
    force (step new \ W) fun next => (Nat.beq next 0).rec (force (W ∪ next) (rest · next)) W

theorem Additive.grow_eq (h : Additive f) (steps W) : grow f steps W W = reach f steps W := by
  suffices ∀ W new, f new \ W = f W \ W → grow f steps W new = reach f steps W from this W W rfl
  induction steps with
  | zero => exact fun _ _ _ => rfl
  | succ k ih =>
    intro W new same
    show force (f new \ W) (fun next => ((Nat.beq next 0).rec (force (W ∪ next) (grow f k · next)) W : VSet)) = _
    have whole : W ∪ f W = W ∪ f W \ W := by sets []
    rw [force_eq, force_eq, same, reach, whole]
    cases stop : Nat.beq (f W \ W) 0
    · have ⟨v, mem⟩ := exists_mem (Nat.ne_of_beq_eq_false stop)
      have goes : Nat.beq (W ∪ f W \ W) W = false := Bool.eq_false_iff.2 fun e =>
        (mem_diff.1 mem).2 (Nat.eq_of_beq_eq_true e ▸ subset_union_right mem)
      rw [goes]; exact ih _ _ (by rw [h.2]; sets [])
    · rw [Nat.eq_of_beq_eq_true stop, union_zero, Nat.beq_refl]; rfl

/-- A search along an additive step is additive, however many steps it takes. -/
theorem additive_reach (h : Additive f) (steps) : Additive (reach f steps) := by
  have unfolded (k W) : reach f (k + 1) W = reach f k (W ∪ f W) := by
    rw [reach]; cases stop : Nat.beq (W ∪ f W) W
    · rfl
    · rw [Nat.eq_of_beq_eq_true stop]; cases k; rfl; rw [reach, stop]; rfl
  induction steps with
  | zero => exact ⟨rfl, fun _ _ => rfl⟩
  | succ k ih =>
    simp only [Additive, unfolded, h.1, h.2, ← ih.2]
    exact ⟨ih.1, fun _ _ => congrArg _ (by ac_rfl)⟩

/-- `reach f n`, from the answers for single vertices. -/
def search (n : Nat) (f : VSet → VSet) : VSet → VSet :=
  spread n (reach f n) fun v => force (single v) fun start => grow f n start start

theorem Additive.search_eq (h : Additive f) (n) : search n f = reach f n :=
  (additive_reach h n).spread_eq n fun _ => (force_eq ..).trans (h.grow_eq ..)

/-! ## Graphs -/

variable (G : Graph)

def parents : VSet → VSet := quickImage G.n (G.directed.map Prod.swap)
def children : VSet → VSet := quickImage G.n G.directed
def siblings : VSet → VSet := quickImage G.n (G.bidirected ++ G.bidirected.map Prod.swap)
def ancestors : VSet → VSet := search G.n (parents G)
def descendants : VSet → VSet := search G.n (children G)

def districtIn (W : VSet) (i : Nat) : VSet :=
  force W fun W => force (single i) fun start => grow (siblings G · ∩ W) G.n start start

/-- barren(D). -/
def barren (D : VSet) : VSet := force D fun D => D \ ancestors G (parents G D)

/-- D with its parents. -/
def family (D : VSet) : VSet := force D fun D => D ∪ parents G D

variable {G}

@[simp] theorem parents_eq : parents G = G.parents := quickImage_eq ..
@[simp] theorem children_eq : children G = G.children := quickImage_eq ..
@[simp] theorem siblings_eq : siblings G = G.siblings := quickImage_eq ..

@[simp] theorem districtIn_eq (W i) : districtIn G W i = G.districtIn W i := by
  have h : Additive G.siblings := additive_image _
  simp only [districtIn, force_eq, siblings_eq]
  exact Additive.grow_eq (f := (G.siblings · ∩ W))
    ⟨by simp only [h.1]; sets [], fun _ _ => by simp only [h.2]; sets []⟩ ..

@[simp] theorem family_eq (W i) : family G (G.districtIn W i) = G.blanket W i := by simp [family, Graph.blanket]

@[simp] theorem ancestors_eq : ancestors G = G.ancestors := by
  rw [ancestors, parents_eq]; exact (additive_image _).search_eq _

@[simp] theorem descendants_eq : descendants G = G.descendants := by
  rw [descendants, children_eq]; exact (additive_image _).search_eq _

@[simp] theorem barren_eq (W i) : barren G (G.districtIn W i) = G.headIn W i := by
  simp [barren, Graph.headIn, Graph.barren]

end
end Imsets.Quick
