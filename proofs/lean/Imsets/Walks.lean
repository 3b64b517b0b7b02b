import Imsets.Sets
/-! # Walks, and the semi-graphoid rules for m-separation -/
namespace Imsets.Graph
variable {G : Graph} {A B C D W : VSet} {a b v : Nat} {x y z : Mark}

/-! ## Edges -/

@[simp] theorem memo_eq (f x) : memo f x = f x := by cases x <;> rfl

theorem mem_image {pairs} : b ∈ image pairs W ↔ ∃ a, (a, b) ∈ pairs ∧ a ∈ W := by simp [image]

theorem mem_swapped {l : List (Nat × Nat)} : (a, b) ∈ l.map Prod.swap ↔ (b, a) ∈ l :=
  ⟨fun h => have ⟨_, mem, e⟩ := List.mem_map.1 h; by cases e; exact mem, List.mem_map_of_mem (f := Prod.swap)⟩

theorem mem_children : b ∈ G.children W ↔ ∃ a, G.Edge a .tail .arrow b ∧ a ∈ W := mem_image
theorem mem_parents : b ∈ G.parents W ↔ ∃ a, G.Edge a .arrow .tail b ∧ a ∈ W := by
  simp only [parents, mem_image, mem_swapped, Edge]
theorem mem_siblings : b ∈ G.siblings W ↔ ∃ a, G.Edge a .arrow .arrow b ∧ a ∈ W := by
  simp only [siblings, mem_image, List.mem_append, mem_swapped, Edge]

theorem Edge.reverse (e : G.Edge a x y b) : G.Edge b y x a := by
  cases x <;> cases y <;> first | exact e | exact e.symm

/-! ## Walks -/

theorem Walk.reverse (h : G.Walk C a x y b) : G.Walk C b y x a := by
  induction h with
  | edge e => exact .edge e.reverse
  | join _ _ turn first second => exact .join second first (turn.trans And.comm)

/-- What each edge and each turn passes on, a walk passes on. -/
theorem Walk.carry {leave arrive : Nat → Mark → Prop} (h : G.Walk C a x y b)
    (edge : ∀ {a x y b}, G.Edge a x y b → leave a x → arrive b y)
    (turn : ∀ {v y z}, (v ∈ C ↔ y = .arrow ∧ z = .arrow) → arrive v y → leave v z) : leave a x → arrive b y := by
  induction h with
  | edge e => exact edge e
  | join _ _ t first second => exact fun start => second (turn t (first start))

variable (G) in
/-- A walk from A arrives at v with the mark y. -/
def Arrives (A C : VSet) (v : Nat) (y : Mark) : Prop := ∃ a x, a ∈ A ∧ G.Walk C a x y v

variable (G) in
/-- A walk from A may start or go on from v with the mark z. -/
def Leaves (A C : VSet) (v : Nat) (z : Mark) : Prop :=
  v ∈ A ∨ ∃ y, G.Arrives A C v y ∧ (v ∈ C ↔ y = .arrow ∧ z = .arrow)

theorem Leaves.walk (walk : G.Walk C a x y b) : G.Leaves A C a x → G.Arrives A C b y
  | .inl start => ⟨a, x, start, walk⟩
  | .inr ⟨_, ⟨s, z, start, before⟩, turn⟩ => ⟨s, z, start, before.join walk turn⟩

theorem Leaves.arrives (e : G.Edge a x y b) : G.Leaves A C a x → G.Arrives A C b y := Leaves.walk (.edge e)

theorem Arrives.leaves (turn : v ∈ C ↔ y = .arrow ∧ z = .arrow) (h : G.Arrives A C v y) : G.Leaves A C v z :=
  .inr ⟨y, h, turn⟩

/-! ## m-separation -/

theorem Separates.blocks (h : G.Separates ⟨A, B, C⟩) : G.Arrives A C b y → b ∉ B :=
  fun ⟨a, x, ha, walk⟩ hb => h a x y b ha hb walk

theorem Separates.swap (h : G.Separates ⟨A, B, C⟩) : G.Separates ⟨B, A, C⟩ :=
  fun b y x a hb ha walk => h a x y b ha hb walk.reverse

/-- Decomposition and weak union. For the second, start the walk again at each visit to D. -/
theorem Separates.split (h : G.Separates ⟨D ∪ A, B, C⟩) : G.Separates ⟨D, B, C⟩ ∧ G.Separates ⟨A, B, D ∪ C⟩ := by
  refine ⟨fun a x y b ha => h a x y b (subset_union_left ha), fun a x y b ha hb walk => h.blocks (y := y) ?_ hb⟩
  refine walk.carry Leaves.arrives (fun {v y z} turn arrived => ?_) (.inl (subset_union_right ha))
  by_cases inD : v ∈ D
  · exact .inl (subset_union_left inD)
  · exact arrived.leaves (by simpa [inD] using turn)

/-- Contraction. A walk from B never meets D, so giving D as well changes none of its turns. -/
theorem Separates.join (h : G.Separates ⟨D, B, C⟩) (k : G.Separates ⟨A, B, D ∪ C⟩) : G.Separates ⟨D ∪ A, B, C⟩ := by
  refine Separates.swap fun b x y a hb ha walk => ?_
  have ⟨first, second⟩ := walk.carry (leave := fun v z => G.Leaves B C v z ∧ G.Leaves B (D ∪ C) v z)
    (arrive := fun v y => G.Arrives B C v y ∧ G.Arrives B (D ∪ C) v y)
    (fun e left => left.imp (Leaves.arrives e) (Leaves.arrives e))
    (fun turn ⟨first, second⟩ => ⟨first.leaves turn, second.leaves (by simpa [h.swap.blocks first] using turn)⟩)
    ⟨.inl hb, .inl hb⟩
  exact (mem_union.1 ha).elim (h.swap.blocks first) (k.swap.blocks second)

end Imsets.Graph
