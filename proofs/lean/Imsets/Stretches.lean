import Imsets.Supermodular
import Imsets.Walks
/-! # A connecting walk gives a supermodular function that vanishes on the m-separations

Give each run of non-colliders on the walk a fair bit, and each collider the sum of the bits on its two sides. Let m(S)
be the number of bits that the vertices of S leave undetermined. To count them, cut the walk at each collider outside S.
A stretch between cuts is *free* if none of its non-colliders, the walk's ends included, is in S. Then m(S) is the
number of free stretches. It is built here one position at a time.
-/
namespace Imsets

/-- The count part way along a walk, for each set: how many free stretches have ended, and whether the current one is
still free. -/
structure Count where
  ended : VSet → Int
  free : VSet → Bool

namespace Count
variable {c : Count} {G : Graph} {A B C : VSet} {n v : Nat} {P Q : Prop}

def start : Count := ⟨fun _ => 0, fun _ => true⟩

/-- Whether a stretch ends free at a position, and whether the one after the position is free. -/
def ends (collider free known : Bool) : Int := (collider && free && !known).toInt
def stays (collider free known : Bool) : Bool := bif collider then free || !known else free && !known

/-- Pass one position, which holds the vertex v. -/
def step (c : Count) (v : Nat) (collider : Bool) : Count :=
  ⟨fun S => c.ended S + ends collider (c.free S) (has S v), fun S => stays collider (c.free S) (has S v)⟩

/-- The number of free stretches, if the walk stops here. -/
def total (c : Count) (S : VSet) : Int := c.ended S + (c.free S).toInt

theorem has_union : has (A ∪ B) v = (has A v || has B v) := Bool.eq_iff_iff.2 (by simp)
theorem has_inter : has (A ∩ B) v = (has A v && has B v) := Bool.eq_iff_iff.2 (by simp)

theorem information_add (t : Statement) (f g : VSet → Int) :
    t.information (fun S => f S + g S) = t.information f + t.information g := by
  simp only [Statement.information]; omega

/-! ## The count is supermodular -/

/-- A larger set frees less. The four states are those of X, Y, X ∪ Y and X ∩ Y. -/
abbrev Nested (x y join meet : Bool) : Prop := (join → x && y) ∧ (x || y → meet)

/-- The ended stretches are supermodular, with one to spare if X and Y each leave the current stretch free and X ∪ Y
does not. -/
def Convex (c : Count) : Prop := ∀ X Y : VSet, Nested (c.free X) (c.free Y) (c.free (X ∪ Y)) (c.free (X ∩ Y)) ∧
  (c.free X && c.free Y && !c.free (X ∪ Y)).toInt ≤ c.ended (X ∪ Y) + c.ended (X ∩ Y) - c.ended X - c.ended Y

theorem Convex.step (h : c.Convex) (v k) : (c.step v k).Convex := fun X Y => by
  have table : ∀ x y join meet, Nested x y join meet → ∀ k s t,
      Nested (stays k x s) (stays k y t) (stays k join (s || t)) (stays k meet (s && t)) ∧
      (stays k x s && stays k y t && !stays k join (s || t)).toInt + ends k x s + ends k y t
        ≤ (x && y && !join).toInt + ends k join (s || t) + ends k meet (s && t) := by decide +kernel
  have ⟨nested, before⟩ := h X Y
  have ⟨nested, gain⟩ := table _ _ _ _ nested k (has X v) (has Y v)
  simp only [Count.step, has_union, has_inter]
  exact ⟨nested, by omega⟩

theorem Convex.nonneg {t : Statement} (h : c.Convex) (valid : t.Valid n) :
    0 ≤ t.information c.ended ∧ 0 ≤ t.information c.total := by
  have table : ∀ x y join meet, Nested x y join meet → 0 ≤ (x && y && !join).toInt ∧
      x.toInt + y.toInt ≤ (x && y && !join).toInt + join.toInt + meet.toInt := by decide +kernel
  have ⟨nested, gain⟩ := h (t.A ∪ t.C) (t.B ∪ t.C)
  have := table _ _ _ _ nested
  rw [show t.A ∪ t.C ∪ (t.B ∪ t.C) = t.A ∪ t.B ∪ t.C by sets [], show (t.A ∪ t.C) ∩ (t.B ∪ t.C) = t.C by sets [valid]]
    at gain this
  simp only [Statement.information, total]; omega

/-! ## The count vanishes on an m-separation -/

/-- So far A and B share nothing given C. Beyond what C tells, at most one of them tells the current bit: A only if P
holds, and B only if Q does. These will say that a walk from that side gets here. -/
def Quiet (c : Count) (A B C : VSet) (P Q : Prop) : Prop :=
  Statement.information ⟨A, B, C⟩ c.ended = 0 ∧ ∃ p q : Bool, (p → P) ∧ (q → Q) ∧ ¬(p ∧ q) ∧
    c.free (A ∪ C) = (c.free C && !p) ∧ c.free (B ∪ C) = (c.free C && !q) ∧ c.free (A ∪ B ∪ C) = (c.free C && !p && !q)

theorem Quiet.mono {P' Q'} (hp : P → P') (hq : Q → Q') : c.Quiet A B C P Q → c.Quiet A B C P' Q'
  | ⟨zero, p, q, fromA, fromB, rest⟩ => ⟨zero, p, q, hp ∘ fromA, hq ∘ fromB, rest⟩

theorem Quiet.step (h : c.Quiet A B C P Q) (valid : Statement.Valid n ⟨A, B, C⟩) (k : Bool) (notB : P → v ∉ B)
    (notA : Q → v ∉ A) : (c.step v k).Quiet A B C (v ∈ A ∨ P ∧ (v ∈ C ↔ k)) (v ∈ B ∨ Q ∧ (v ∈ C ↔ k)) := by
  let tells (k f p side given : Bool) := side && !stays k (f && !p) true || p && given == k
  have table : ∀ p q : Bool, ¬(p ∧ q) → ∀ a : Bool, ¬(q ∧ a) → ∀ b : Bool, ¬(p ∧ b) → ¬(a ∧ b) → ∀ g : Bool,
      ¬(a ∧ g) → ¬(b ∧ g) → ∀ k f,
      ends k f g - ends k (f && !p) (a || g) - ends k (f && !q) (b || g) + ends k (f && !p && !q) (a || b || g) = 0 ∧
      ¬(tells k f p a g ∧ tells k f q b g) ∧
      stays k (f && !p) (a || g) = (stays k f g && !tells k f p a g) ∧
      stays k (f && !q) (b || g) = (stays k f g && !tells k f q b g) ∧
      stays k (f && !p && !q) (a || b || g) = (stays k f g && !tells k f p a g && !tells k f q b g) := by
    decide +kernel
  have reason {f p side R} (r : p = true → R) (h : tells k f p (has side v) (has C v)) :
      v ∈ side ∨ R ∧ (v ∈ C ↔ k) := by
    simp only [tells, Bool.or_eq_true, Bool.and_eq_true, beq_iff_eq] at h
    exact h.imp (·.1) (.imp r Bool.eq_iff_iff.1)
  have ⟨zero, p, q, fromA, fromB, one, withA, withB, both⟩ := h
  have ⟨_, ab, ac, bc⟩ := valid v
  have ⟨nothing, rest⟩ := table p q one (has A v) (fun h => notA (fromB h.1) h.2) (has B v)
    (fun h => notB (fromA h.1) h.2) (mt mem_inter.2 ab) (has C v) (mt mem_inter.2 ac) (mt mem_inter.2 bc) k (c.free C)
  simp only [Quiet, Count.step, information_add, zero, Int.zero_add]
  simp only [Statement.information, has_union, withA, withB, both]
  exact ⟨nothing, _, _, reason fromA, reason fromB, rest⟩

theorem Quiet.total : c.Quiet A B C P Q → Statement.information ⟨A, B, C⟩ c.total = 0
  | ⟨zero, p, q, _, _, one, withA, withB, both⟩ => by
    refine (information_add ..).trans ?_
    rw [zero, Statement.information, withA, withB, both]
    cases p <;> cases q <;> cases c.free C <;> first | rfl | exact absurd ⟨rfl, rfl⟩ one

/-! ## Along a walk -/

/-- The two invariants, where `reached A C` says that a walk from A gets here, given C. -/
def Sound (c : Count) (G : Graph) (reached : VSet → VSet → Prop) : Prop :=
  c.Convex ∧ ∀ A B C, G.Separation ⟨A, B, C⟩ → c.Quiet A B C (reached A C) (reached B C)

theorem Sound.turn {y} (h : c.Sound G (G.Arrives · · v y)) (z) {k : Bool} (collider : k ↔ y = .arrow ∧ z = .arrow) :
    (c.step v k).Sound G (G.Leaves · · v z) :=
  have leaves {A C} : v ∈ A ∨ G.Arrives A C v y ∧ (v ∈ C ↔ k) → G.Leaves A C v z :=
    .imp_right fun ⟨arrived, turn⟩ => ⟨y, arrived, turn.trans collider⟩
  ⟨h.1.step v k, fun A B C s => ((h.2 A B C s).step s.1 k s.2.blocks s.2.swap.blocks).mono leaves leaves⟩

theorem sound_start (x) : (start.step v false).Sound G (G.Leaves · · v x) :=
  have leaves {A C} {R : Prop} : v ∈ A ∨ False ∧ R → G.Leaves A C v x := .imp_right (·.1.elim)
  ⟨Convex.step (c := start) (fun _ _ => ⟨⟨id, id⟩, Int.le_refl 0⟩) v false, fun _ _ _ s =>
    (Quiet.step (c := start) ⟨rfl, false, false, nofun, nofun, nofun, rfl, rfl, rfl⟩ s.1 false nofun nofun).mono
      leaves leaves⟩

end Count

open Count in
/-- A statement that a walk connects has a witness against it. The walk's own condition C makes no cut and leaves the
one stretch free, while either side takes that away. -/
theorem Graph.Walk.witness {G : Graph} {t : Statement} {a x y b} (walk : G.Walk t.C a x y b) (valid : t.Valid G.n)
    (ha : a ∈ t.A) (hb : b ∈ t.B) :
    ∃ m, Supermodular G.n m ∧ (∀ s, G.Separation s → s.information m = 0) ∧ 0 < t.information m := by
  let Open (c : Count) := c.free t.C = true ∧ c.free (t.A ∪ t.C) = false
  have outside {v} (h : v ∈ t.A ∨ v ∈ t.B) : has t.C v = false := Bool.eq_false_iff.2 fun given =>
    h.elim (fun h => (valid v).2.2.1 (mem_inter.2 ⟨h, given⟩)) fun h => (valid v).2.2.2 (mem_inter.2 ⟨h, given⟩)
  have ⟨c, sound, free⟩ := walk.carry (leave := fun v z => ∃ c : Count, c.Sound G (G.Leaves · · v z) ∧ Open c)
    (arrive := fun v y => ∃ c : Count, c.Sound G (G.Arrives · · v y) ∧ Open c)
    (fun e ⟨c, h, free⟩ => ⟨c, ⟨h.1, fun A B C s => (h.2 A B C s).mono (Leaves.arrives e) (Leaves.arrives e)⟩, free⟩)
    (fun {v _ z} turn ⟨c, h, free⟩ => ⟨c.step v (has t.C v), h.turn z turn, by
      simp only [Open, step, free.1, free.2, has_union]; cases has t.C v <;> cases has t.A v <;> exact ⟨rfl, rfl⟩⟩)
    ⟨_, sound_start x, by simp only [Open, step, has_union, outside (.inl ha), has_iff.2 ha]; exact ⟨rfl, rfl⟩⟩
  have ⟨convex, quiet⟩ := sound.turn .tail (k := false) ⟨nofun, nofun⟩
  refine ⟨(c.step b false).total, fun s e => (convex.nonneg e.1).2, fun s h => (quiet _ _ _ h).total, ?_⟩
  refine Int.lt_of_lt_of_le (Int.add_pos_of_nonneg_of_pos (convex.nonneg valid).1 ?_)
    (Int.le_of_eq (information_add ..).symm)
  simp [Statement.information, step, stays, has_union, free.1, free.2, outside (.inr hb), has_iff.2 hb]

end Imsets
