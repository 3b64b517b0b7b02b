import Imsets.Heads
import Imsets.Kernel
/-! # Ancestors and districts, as the kernel computes them on a large graph

The definitions scan every edge at every step. These versions split a set into its vertices, and the kernel remembers
the answer for each vertex. Each is proved equal to its definition. The kernel's memory lasts for one `decide`, so
checks that share work belong in one conjunction.
-/
namespace Imsets.Quick
variable {f : VSet → VSet}

/-- f is decided by its values on single vertices. -/
def Additive (f : VSet → VSet) : Prop := f 0 = 0 ∧ ∀ A B, f (A ∪ B) = f A ∪ f B

theorem additive_image (pairs) : Additive (image pairs) :=
  ⟨set_ext (by simp [Graph.mem_image]), fun _ _ => set_ext (by simp [Graph.mem_image, and_or_left, exists_or])⟩

noncomputable section

/-! ## Images -/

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

/-- The pairs whose first vertices, divided by `size`, give `block`. -/
def inBlock (size block : Nat) (pairs : List (Nat × Nat)) : List (Nat × Nat) :=
  pairs.rec [] fun p _ rest => (Nat.beq block (Nat.div p.1 size)).rec rest (p :: rest)

/-- The kernel remembers the pairs of each block of 64 vertices, and of 8, so that a row scans only a few. -/
def quickImage (n : Nat) (pairs : List (Nat × Nat)) : VSet → VSet :=
  spread n (image pairs) fun a => force (Nat.div a 64) fun large => force (Nat.div a 8) fun small =>
    row (inBlock 8 small (inBlock 64 large pairs)) a

theorem row_eq (pairs a) : row pairs a = image pairs (single a) := by
  induction pairs with
  | nil => exact (Graph.memo_eq (fun _ => 0) _).symm
  | cons p l ih =>
    show ((Nat.beq a p.1).rec (row l a) (single p.2 ∪ row l a) : VSet) = _
    cases e : Nat.beq a p.1
    · simp [ih, image, Ne.symm (Nat.ne_of_beq_eq_false e)]
    · simp [ih, image, ← Nat.eq_of_beq_eq_true e, setOf]

theorem row_inBlock (size a pairs) : row (inBlock size (Nat.div a size) pairs) a = row pairs a := by
  induction pairs with
  | nil => rfl
  | cons p l ih =>
    show row ((Nat.beq (Nat.div a size) (Nat.div p.1 size)).rec (inBlock size _ l) (p :: inBlock size _ l)) a
      = (Nat.beq a p.1).rec (row l a) (single p.2 ∪ row l a)
    rw [← ih]
    cases block : Nat.beq (Nat.div a size) (Nat.div p.1 size)
    · rw [Bool.eq_false_iff.2 fun e : Nat.beq a p.1 => Nat.ne_of_beq_eq_false block (Nat.eq_of_beq_eq_true e ▸ rfl)]
    · rfl

theorem quickImage_eq (n pairs) : quickImage n pairs = image pairs :=
  (additive_image _).spread_eq n fun a => by rw [force_eq, force_eq, row_inBlock, row_inBlock, row_eq]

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

/-- Whether a set of the graph's vertices is parametrizing: it lies in the blanket of a barren member. -/
def parametrizing (S : VSet) : Bool :=
  (vertices G.n (barren G S)).rec false fun i _ _ =>
    force i fun i => Nat.beq (S \ family G (districtIn G (ancestors G S) i)) 0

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

theorem parametrizing_iff [G.Acyclic] {S : VSet} (inside : S ⊆ everything G.n) :
    parametrizing G S ↔ G.Parametrizing S := by
  have listed := (vertices_spec G.n (barren G S)).2
  rw [parametrizing]
  generalize vertices G.n (barren G S) = l at listed
  simp only [barren, force_eq, ancestors_eq, parents_eq] at listed
  obtain _ | ⟨i, _⟩ := l
  · refine iff_of_false nofun fun p => ?_
    have ⟨i, mem⟩ := (exists_mem p.ne_zero).elim fun _ => Graph.exists_barren (G := G)
    cases (listed i).2 mem
  have last : i ∈ G.barren S := (listed i).1 (.head _)
  simp only [force_eq, ancestors_eq, districtIn_eq, family_eq, Nat.beq_eq, diff_eq_zero]
  exact ⟨Graph.parametrizing_of_subset inside (Graph.barren_subset last), (·.subset_blanket last (subset_refl _))⟩

end
end Imsets.Quick
