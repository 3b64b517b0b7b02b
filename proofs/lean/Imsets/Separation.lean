import Imsets.Witnesses
/-! # Deciding m-separation, and comparing it with what an imset represents -/
namespace Imsets

theorem has_setOf (l v) : has (setOf l) v ↔ v ∈ l := by induction l <;> simp [setOf, @eq_comm _ v, *]

theorem has_image (pairs W b) : has (image pairs W) b ↔ ∃ a, (a, b) ∈ pairs ∧ has W a := by simp [image, has_setOf]

namespace Graph
variable {G : Graph} {n : Nat} {l : List (Int × VSet)}

theorem Walk.reverse {C a x y b} (h : G.Walk C a x y b) : G.Walk C b y x a := by
  induction h with
  | @edge a x y b e => exact .edge (by cases x <;> cases y <;> first | exact e | exact e.symm)
  | join _ _ turn first second => exact .join second first (turn.trans And.comm)

/-- What each edge and each turn passes on, a walk passes on. -/
theorem Walk.carry {C a x y b} {leave arrive : Nat → Mark → Prop} (h : G.Walk C a x y b)
    (edge : ∀ {a x y b}, G.Edge a x y b → leave a x → arrive b y)
    (turn : ∀ {v y z}, (has C v ↔ y = .arrow ∧ z = .arrow) → arrive v y → leave v z) : leave a x → arrive b y := by
  induction h with
  | edge e => exact edge e
  | join _ _ t first second => exact fun start => second (turn t (first start))

variable (G) in
/-- A walk from A arrives at v with the mark y. -/
def Arrives (A C : VSet) (v : Nat) (y : Mark) : Prop := ∃ a x, has A a ∧ G.Walk C a x y v

variable (G) in
/-- A walk from A may start or go on from v with the mark z. -/
def Leaves (A C : VSet) (v : Nat) (z : Mark) : Prop :=
  has A v ∨ ∃ y, G.Arrives A C v y ∧ (has C v ↔ y = .arrow ∧ z = .arrow)

theorem Leaves.arrives {A C a x y b} (e : G.Edge a x y b) : G.Leaves A C a x → G.Arrives A C b y
  | .inl start => ⟨a, x, start, .edge e⟩
  | .inr ⟨_, ⟨s, z, start, walk⟩, turn⟩ => ⟨s, z, start, walk.join (.edge e) turn⟩

theorem Separates.swap {A B C} (h : G.Separates ⟨A, B, C⟩) : G.Separates ⟨B, A, C⟩ :=
  fun b y x a hb ha walk => h a x y b ha hb walk.reverse

/-- Decomposition and weak union. For the second, start the walk again at each visit to D. -/
theorem Separates.split {D A B C} (h : G.Separates ⟨D ∪ A, B, C⟩) :
    G.Separates ⟨D, B, C⟩ ∧ G.Separates ⟨A, B, D ∪ C⟩ := by
  refine ⟨fun a x y b ha => h a x y b (by simp_all), fun a x y b ha hb walk => ?_⟩
  have ⟨s, z, start, shorter⟩ : G.Arrives (D ∪ A) C b y := by
    refine walk.carry Leaves.arrives (fun {v y z} turn arrived => ?_) (.inl (by simp_all))
    cases inD : has D v
    · exact .inr ⟨y, arrived, by simpa [inD] using turn⟩
    · exact .inl (by simp [inD])
  exact h s z y b start hb shorter

/-! ## The checker -/

/-- The vertices that may be left with a mark, from those reached by a tail and those reached by an arrowhead. -/
def exits (t : Statement) (tails arrows : VSet) : Mark → VSet
  | .tail => t.A ∪ (tails ∪ arrows) \ t.C
  | .arrow => t.A ∪ tails \ t.C ∪ arrows ∩ t.C

def entries (tails arrows : VSet) : Mark → VSet
  | .tail => tails
  | .arrow => arrows

variable (G) in
/-- The vertices that one more edge reaches with a mark. -/
def advance (exits : Mark → VSet) : Mark → VSet
  | .tail => G.parents (exits .arrow)
  | .arrow => G.children (exits .tail) ∪ G.siblings (exits .arrow)

theorem Mark.exists {P : Mark → Prop} : (∃ x, P x) ↔ P .tail ∨ P .arrow :=
  ⟨fun | ⟨.tail, h⟩ => .inl h | ⟨.arrow, h⟩ => .inr h, fun | .inl h | .inr h => ⟨_, h⟩⟩

theorem has_exits (t T H z v) : has (exits t T H z) v ↔
    has t.A v ∨ ∃ y, has (entries T H y) v ∧ (has t.C v ↔ y = .arrow ∧ z = .arrow) := by
  cases z <;> cases e : has t.C v <;> simp [exits, entries, Mark.exists, e]

theorem has_advance (X y b) : has (G.advance X y) b ↔ ∃ x a, G.Edge a x y b ∧ has (X x) a := by
  have swapped (l : List (Nat × Nat)) (a b) : (a, b) ∈ l.map Prod.swap ↔ (b, a) ∈ l :=
    ⟨fun h => have ⟨_, mem, e⟩ := List.mem_map.1 h; by cases e; exact mem, List.mem_map_of_mem (f := Prod.swap)⟩
  cases y <;> simp [advance, parents, children, siblings, has_image, Mark.exists, Edge, swapped, -List.mem_map]

variable (G) in
/-- Follow the walks from A until one meets B, or nothing new is reached, or the steps run out. -/
def search (t : Statement) : Nat → VSet → VSet → Option Bool
  | 0, _, _ => none
  | k + 1, tails, arrows =>
    let next := G.advance (exits t tails arrows)
    bif Nat.beq ((tails ∪ arrows) ∩ t.B) 0 then
      bif Nat.beq (next .tail) tails && Nat.beq (next .arrow) arrows then some true
      else search t k (next .tail) (next .arrow)
    else some false

theorem search_sound {t k T H answer} (h : G.search t k T H = some answer)
    (reached : ∀ v y, has (entries T H y) v → G.Arrives t.A t.C v y) : G.Separates t ↔ answer := by
  induction k generalizing T H with
  | zero => cases h
  | succ k ih =>
    have next (y) : entries (G.advance (exits t T H) .tail) (G.advance (exits t T H) .arrow) y =
        G.advance (exits t T H) y := by cases y <;> rfl
    have met (b) : has ((T ∪ H) ∩ t.B) b ↔ (∃ y, has (entries T H y) b) ∧ has t.B b := by simp [Mark.exists, entries]
    simp only [search, Bool.cond_eq_ite, Bool.and_eq_true, Nat.beq_eq] at h
    split at h
    next apart =>
      split at h
      next fixed =>
        cases h
        rw [fixed.1, fixed.2] at next
        refine iff_of_true (fun a x y b ha hb walk => ?_) rfl
        have := walk.carry (leave := fun v z => has (exits t T H z) v) (arrive := fun v y => has (entries T H y) v)
          (fun e left => next _ ▸ (has_advance ..).2 ⟨_, _, e, left⟩)
          (fun turn arrived => (has_exits ..).2 (.inr ⟨_, arrived, turn⟩)) ((has_exits ..).2 (.inl ha))
        simpa [apart] using (met b).2 ⟨⟨y, this⟩, hb⟩
      next =>
        refine ih h fun v y hv => ?_
        have ⟨x, a, e, left⟩ := (has_advance ..).1 (next y ▸ hv)
        exact Leaves.arrives e (((has_exits ..).1 left).imp_right fun ⟨y, hy, turn⟩ => ⟨y, reached _ _ hy, turn⟩)
    next meets =>
      cases h
      have ⟨b, hb⟩ := Nat.exists_testBit_of_ne_zero meets
      have ⟨⟨y, hy⟩, hb⟩ := (met b).1 (has_eq .. ▸ hb)
      have ⟨a, x, ha, walk⟩ := reached b y hy
      exact iff_of_false (fun separates => separates a x y b ha hb walk) nofun

variable (G) in
def separates? (t : Statement) : Option Bool := G.search t (2 * G.n + 2) 0 0

theorem separates_iff {t answer} (h : G.separates? t = some answer) : G.Separates t ↔ answer :=
  search_sound h fun v y => by cases y <;> simp [entries]

theorem separates {t} (h : G.separates? t = some true) : G.Separates t := (separates_iff h).2 rfl
theorem connects {t} (h : G.separates? t = some false) : ¬G.Separates t := fun s => nomatch (separates_iff h).1 s

variable (G) in
/-- The elementary statements for which no connecting walk is found. -/
def separations (n : Nat) : List Statement := (elementary n).filter fun t => (G.separates? t).getD true

theorem mem_separations {t : Statement} (e : t.Elementary n) (h : G.Separates t) : t ∈ G.separations n :=
  List.mem_filter.2 ⟨e.mem, by cases found : G.separates? t; rfl; exact (separates_iff found).1 h⟩

/-- A sum that holds every elementary m-separation represents every m-separation. -/
theorem represents_all {d : Decomposition} (hd : d.check n l) (listed : among (G.separations n) d.statements)
    (t : Statement) (valid : t.Valid n) (h : G.Separates t) : Represents n (.of l) t := by
  refine ⟨d.structural hd, ?_⟩
  suffices ∃ k : Int, 0 ≤ k ∧ Combinatorial n (k • Imset.of l - t.imset) from this.imp fun _ h => ⟨h.1, h.2.structural⟩
  refine chain_induction (K := fun w => ∃ k : Int, 0 ≤ k ∧ Combinatorial n (k • Imset.of l - w))
    ⟨0, by decide, Combinatorial.zero.congr (by simp)⟩ ?_ Separates.swap Separates.split (fun t e h => ?_) t valid h
  · exact fun ⟨j, hj, first⟩ ⟨k, hk, second⟩ =>
      ⟨j + k, by omega, (first.add second).congr fun S => by simp [Int.add_mul]; omega⟩
  · have ⟨s, mem, same⟩ := List.mem_map.1 (among_sound listed (mem_separations e h))
    exact ⟨d.multiplier, Int.natCast_nonneg _, same ▸ (d.sound hd).2.2 s mem⟩

/-- With a witness that vanishes on m-separations alone, the two models are the same. -/
theorem same_model {d : Decomposition} {m : Witness} (hd : d.check n l) (hm : m.check)
    (h : pairing n m.value l = 0 ∧ m.size = n ∧ among (G.separations n) d.statements ∧
      m.zeros.all fun t => (G.separates? t).getD false)
    (t : Statement) (e : t.Elementary n) : Represents n (.of l) t ↔ G.Separates t := by
  refine ⟨fun r => ?_, represents_all hd h.2.2.1 t e.1⟩
  have := List.all_eq_true.1 h.2.2.2 t (m.only_zeros hm h.1 h.2.1 e r)
  cases found : G.separates? t <;> rw [found] at this
  · cases this
  · exact (separates_iff found).2 this

end Graph
end Imsets
