import Imsets.PowerDag
/-! # Ancestors and districts, as the kernel computes them on a large graph

The definitions scan every edge at every step. These versions split a set into its vertices, and the kernel remembers
the answer for each vertex. Each is proved equal to its definition.
-/
namespace Imsets
variable {f : VSet → VSet} {A B : VSet}

/-- `force x f` is `f x`, with x evaluated first. -/
def force {α : Type} (x : Nat) (f : Nat → α) : α := x.casesOn (f 0) fun y => f y.succ

@[simp] theorem force_eq {α : Type} (x) (f : Nat → α) : force x f = f x := by cases x <;> rfl

/-- f is decided by its values on single vertices. -/
def Additive (f : VSet → VSet) : Prop := f 0 = 0 ∧ ∀ A B, f (A ∪ B) = f A ∪ f B

theorem additive_image (pairs) : Additive (image pairs) :=
  ⟨set_ext (by simp [Graph.mem_image]), fun _ _ => set_ext (by simp [Graph.mem_image, and_or_left, exists_or])⟩

-- The kernel runs a bare recursor several times faster than a recursive definition.
noncomputable section

/-- The union of f over the vertices of a set. W ∩ (W − 1) is W without its lowest vertex. -/
def spread (f : VSet → VSet) (steps : Nat) : VSet → VSet :=
  steps.rec f fun _ rest W => Nat.casesOn W 0 fun less =>
    Nat.lor (f (Nat.xor less.succ (Nat.land less.succ less))) (rest (Nat.land less.succ less))

theorem Additive.spread_eq (h : Additive f) (steps) : spread f steps = f := by
  induction steps with
  | zero => rfl
  | succ k ih =>
    funext W
    cases W with
    | zero => exact h.1.symm
    | succ less =>
      show f ((less.succ : VSet) \ less) ∪ spread f k ((less.succ : VSet) ∩ less) = _
      rw [ih, ← h.2]; exact congrArg f (by sets [])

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

namespace Graph.Quick
variable (G : Graph)

def parents : VSet → VSet := memo (spread G.parents G.n)
def children : VSet → VSet := memo (spread G.children G.n)
def siblings : VSet → VSet := memo (spread G.siblings G.n)
def ancestors : VSet → VSet := memo (spread (memo fun W => grow (parents G) G.n W W) G.n)
def descendants : VSet → VSet := memo (spread (memo fun W => grow (children G) G.n W W) G.n)

def districtIn (W : VSet) (i : Nat) : VSet :=
  force W fun W => force (single i) fun start => grow (siblings G · ∩ W) G.n start start

/-- barren(D). -/
def barren (D : VSet) : VSet := force D fun D => D \ ancestors G (parents G D)

/-- D with its parents. -/
def family (D : VSet) : VSet := force D fun D => D ∪ parents G D

variable {G}

theorem memo_eq (f) : memo f = f := funext (Graph.memo_eq f)

@[simp] theorem parents_eq : parents G = G.parents := (memo_eq _).trans ((additive_image _).spread_eq _)
@[simp] theorem children_eq : children G = G.children := (memo_eq _).trans ((additive_image _).spread_eq _)
@[simp] theorem siblings_eq : siblings G = G.siblings := (memo_eq _).trans ((additive_image _).spread_eq _)

@[simp] theorem districtIn_eq (W i) : districtIn G W i = G.districtIn W i := by
  have h : Additive G.siblings := additive_image _
  simp only [districtIn, force_eq, siblings_eq]
  exact Additive.grow_eq (f := (G.siblings · ∩ W))
    ⟨by simp only [h.1]; sets [], fun _ _ => by simp only [h.2]; sets []⟩ ..

@[simp] theorem family_eq (W i) : family G (G.districtIn W i) = G.blanket W i := by simp [family, blanket]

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

theorem search_eq (h : Additive f) (n) : memo (spread (memo fun W => grow f n W W) n) = reach f n := by
  simp only [memo_eq, h.grow_eq]; exact (additive_reach h n).spread_eq n

@[simp] theorem ancestors_eq : ancestors G = G.ancestors := by
  rw [ancestors, parents_eq]; exact search_eq (additive_image _) _

@[simp] theorem descendants_eq : descendants G = G.descendants := by
  rw [descendants, children_eq]; exact search_eq (additive_image _) _

@[simp] theorem barren_eq (W i) : barren G (G.districtIn W i) = G.headIn W i := by simp [barren, headIn, Graph.barren]

end Graph.Quick
end
end Imsets
