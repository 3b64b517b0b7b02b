import Imsets.Quick
/-! # Deciding m-separation -/
namespace Imsets.Graph
variable {G : Graph}
noncomputable section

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
  | .tail => Quick.parents G (exits .arrow)
  | .arrow => Quick.children G (exits .tail) ∪ Quick.siblings G (exits .arrow)

theorem Mark.exists {P : Mark → Prop} : (∃ x, P x) ↔ P .tail ∨ P .arrow :=
  ⟨fun | ⟨.tail, h⟩ => .inl h | ⟨.arrow, h⟩ => .inr h, fun | .inl h | .inr h => ⟨_, h⟩⟩

theorem mem_exits (t T H z) (v : Nat) : v ∈ exits t T H z ↔
    v ∈ t.A ∨ ∃ y, v ∈ entries T H y ∧ (v ∈ t.C ↔ y = .arrow ∧ z = .arrow) := by
  cases z <;> by_cases e : v ∈ t.C <;> simp [exits, entries, Mark.exists, e]

theorem mem_advance (X y) (b : Nat) : b ∈ G.advance X y ↔ ∃ x a, G.Edge a x y b ∧ a ∈ X x := by
  cases y <;> simp [advance, mem_parents, mem_children, mem_siblings, Mark.exists, Edge]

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
    (reached : ∀ v y, v ∈ entries T H y → G.Arrives t.A t.C v y) : G.Separates t ↔ answer := by
  induction k generalizing T H with
  | zero => cases h
  | succ k ih =>
    have next (y) : entries (G.advance (exits t T H) .tail) (G.advance (exits t T H) .arrow) y =
        G.advance (exits t T H) y := by cases y <;> rfl
    have met (b) : b ∈ (T ∪ H) ∩ t.B ↔ (∃ y, b ∈ entries T H y) ∧ b ∈ t.B := by simp [Mark.exists, entries]
    simp only [search, Bool.cond_eq_ite, Bool.and_eq_true, Nat.beq_eq] at h
    split at h
    next apart =>
      split at h
      next fixed =>
        cases h
        rw [fixed.1, fixed.2] at next
        refine iff_of_true (fun a x y b ha hb walk => ?_) rfl
        have := walk.carry (leave := fun v z => v ∈ exits t T H z) (arrive := fun v y => v ∈ entries T H y)
          (fun e left => next _ ▸ (mem_advance ..).2 ⟨_, _, e, left⟩)
          (fun turn arrived => (mem_exits ..).2 (.inr ⟨_, arrived, turn⟩)) ((mem_exits ..).2 (.inl ha))
        simpa [apart] using (met b).2 ⟨⟨y, this⟩, hb⟩
      next =>
        refine ih h fun v y hv => ?_
        have ⟨x, a, e, left⟩ := (mem_advance ..).1 (next y ▸ hv)
        exact Leaves.arrives e (((mem_exits ..).1 left).imp_right fun ⟨y, hy, turn⟩ => ⟨y, reached _ _ hy, turn⟩)
    next meets =>
      cases h
      have ⟨b, hb⟩ := exists_mem meets
      have ⟨⟨y, hy⟩, hb⟩ := (met b).1 hb
      have ⟨a, x, ha, walk⟩ := reached b y hy
      exact iff_of_false (fun separates => separates a x y b ha hb walk) nofun

variable (G) in
def separates? (t : Statement) : Option Bool := G.search t (2 * G.n + 2) 0 0

theorem separates_iff {t answer} (h : G.separates? t = some answer) : G.Separates t ↔ answer :=
  search_sound h fun v y => by cases y <;> simp [entries]

theorem separates {t} (h : G.separates? t = some true) : G.Separates t := (separates_iff h).2 rfl
theorem connects {t} (h : G.separates? t = some false) : ¬G.Separates t := fun s => nomatch (separates_iff h).1 s

end
end Imsets.Graph
