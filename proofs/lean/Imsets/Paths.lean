import Imsets.Ancestors
import Imsets.Definitions.Graphs
/-! # m-separation by walks is m-separation by paths

A path becomes a walk by going down to C and back at each collider. A walk becomes a path by erasing each loop as it
closes.
-/
namespace Imsets.Graph
variable {G : Graph} {A C : VSet} {a b v : Nat} {x y z : Mark} {visited : List Nat}

theorem Path.arrives (path : G.Path C a y b visited) (start : a ∈ A) : G.Arrives A C b y := by
  induction path with
  | edge e _ => exact ⟨a, _, start, .edge e⟩
  | @step y v z _ _ _ _ through e _ arrived =>
    refine Leaves.arrives e ?_
    unfold Open at through
    split at through
    next collider =>
      exact collider.2 ▸ leaves_of_ancestor (fun _ mem _ _ => absurd mem) v through y arrived fun _ => collider.1
    next other => exact arrived.leaves (iff_of_false through other)

theorem open_of_turn (turn : v ∈ C ↔ y = .arrow ∧ z = .arrow) : G.Open C v y z := by
  unfold Open; split
  next collider => exact subset_ancestors (turn.2 collider)
  next other => exact mt turn.1 other

variable (G) in
/-- A path that enters v with the mark y could leave it against an arrowhead, as far as colliders go. -/
def MayClimb (C : VSet) (v : Nat) (y : Mark) : Prop := y = .arrow → v ∈ G.ancestors C

theorem Open.mayClimb (h : G.Open C v y .arrow) : G.MayClimb C v y := fun mark => by simpa [Open, mark] using h

variable [G.Acyclic]

/-- Cut a path short at an earlier vertex b. If the path may climb at its end, then it may climb at b, since otherwise
it would run downwards from b, and b would be an ancestor of C. -/
theorem Path.shorten (path : G.Path C a y v visited) (through : G.Open C v y z) (mem : b ∈ visited) (inner : b ≠ a) :
    ∃ y' z' fewer, G.Path C a y' b fewer ∧ G.Open C b y' z' ∧ (G.MayClimb C v y → G.MayClimb C b y') := by
  induction path generalizing z with
  | edge e ne =>
    obtain rfl : b = _ := by simpa [inner] using mem
    exact ⟨_, _, _, .edge e ne, through, id⟩
  | @step y₀ u z₀ y v _ path passes e fresh ih =>
    rcases List.mem_cons.1 mem with rfl | mem
    · exact ⟨_, _, _, path.step passes e fresh, through, id⟩
    have ⟨y', z', fewer, short, leaves, climbs⟩ := ih passes mem
    refine ⟨y', z', fewer, short, leaves, fun top => climbs ?_⟩
    cases z₀
    · cases y
      · exact e.elim
      · exact fun _ => ancestors_closed (parent_mem e (top rfl))
    · exact passes.mayClimb

theorem Walk.path (walk : G.Walk C a x y b) (distinct : b ≠ a) : ∃ y visited, G.Path C a y b visited := by
  -- Wherever the walk is, a path gets there too, and may go on in every way that the walk may.
  refine ((walk.carry (leave := fun v z => v ≠ a → ∃ y' visited, G.Path C a y' v visited ∧ G.Open C v y' z)
    (arrive := fun v y => v ≠ a → ∃ y' visited, G.Path C a y' v visited ∧
      ∀ z, (v ∈ C ↔ y = .arrow ∧ z = .arrow) → G.Open C v y' z) ?_ ?_ (absurd rfl)) distinct).imp
    fun _ => .imp fun _ => And.left
  · intro v z y b e left inner
    by_cases first : v = a
    · exact ⟨y, _, .edge (first ▸ e) inner, fun _ => open_of_turn⟩
    have ⟨y₀, visited, path, through⟩ := left first
    by_cases fresh : b ∉ visited
    · exact ⟨y, _, path.step through e fresh, fun _ => open_of_turn⟩
    have ⟨y', z', fewer, short, passed, climbs⟩ := path.shorten through (Decidable.not_not.1 fresh) inner
    refine ⟨y', fewer, short, fun next turn => ?_⟩
    by_cases given : b ∈ C
    · have collider : y' = .arrow := Decidable.by_contra fun other => by simp [Open, other, given] at passed
      exact open_of_turn (iff_of_true given ⟨collider, (turn.1 given).2⟩)
    unfold Open; split
    next collider =>
      cases y
      · cases z
        · exact e.elim
        · exact climbs through.mayClimb collider.1
      · exact absurd (turn.2 ⟨rfl, collider.2⟩) given
    next => exact given
  · exact fun turn arrived inner => (arrived inner).imp fun _ => .imp fun _ => .imp_right (· _ turn)

theorem separates_iff_paths {t : Statement} (valid : t.Valid G.n) :
    G.Separates t ↔ ∀ a ∈ t.A, ∀ b ∈ t.B, ∀ y visited, ¬G.Path t.C a y b visited :=
  ⟨fun h _ ha _ hb _ _ path => h.blocks (path.arrives ha) hb, fun h a _ _ b ha hb walk =>
    have ⟨y, visited, path⟩ := walk.path fun e => (valid a).2.1 (mem_inter.2 ⟨ha, e ▸ hb⟩)
    h a ha b hb y visited path⟩

end Imsets.Graph
