import Imsets.Heads
import Imsets.Semigraphoids
/-! # The moralisation criterion

Divide an ancestral set W into X, Y and C. Then X ⊥ Y | C iff no parametrizing subset of W meets both X and Y. And each
m-separation widens to one of this kind, on the ancestors of its vertices.
-/
namespace Imsets
variable {A B C W U X Y S : VSet} {i : Nat}

/-- The statement X ⊥ Y | the rest, within W. -/
def cut (W X Y : VSet) : Statement := ⟨W ∩ X, W ∩ Y, W \ (X ∪ Y)⟩

theorem valid_cut {n} (inside : W ⊆ everything n) (apart : ∀ v ∈ X, v ∉ Y) : (cut W X Y).Valid n := by
  unfold cut; sets [inside, apart]

namespace Graph
variable {G : Graph}

variable (G) in
/-- No parametrizing subset of W meets both X and Y. -/
def Splits (W X Y : VSet) : Prop := ∀ S, G.Parametrizing S → S ⊆ W → ∀ x ∈ S, ∀ y ∈ S, x ∈ X → y ∉ Y

theorem Splits.swap (h : G.Splits W X Y) : G.Splits W Y X :=
  fun S p sub y hy x hx inY inX => h S p sub x hx y hy inX inY

theorem Splits.mono (h : G.Splits W X Y) (sub : U ⊆ W) : G.Splits U X Y := fun S p k => h S p (k.trans sub)

variable [G.Acyclic]

theorem Splits.blanket (h : G.Splits W X Y) (ancestral : G.Ancestral W) (mem : i ∈ W) :
    ∀ x ∈ G.blanket W i, ∀ y ∈ G.blanket W i, x ∈ X → y ∉ Y :=
  h _ (ancestral.parametrizing_blanket mem) (ancestral.blanket_subset mem)

/-- A childless vertex is split from all that is outside its blanket. -/
theorem Sink.splits (h : G.Sink W i) (outside : ∀ v ∈ G.blanket W i, v ∉ Y) : G.Splits W (single i) Y :=
  fun _ p sub _ hx y hy e => outside y (h.subset_blanket p sub (mem_single.1 e ▸ hx) hy)

/-- A walk from X that leaves W never comes back, and one inside W keeps to blankets that meet X. -/
theorem Splits.separates (h : G.Splits W X Y) (ancestral : G.Ancestral W) : G.Separates (cut W X Y) := by
  let near (v) := ∃ x ∈ G.blanket W v, x ∈ X
  have safe {v w} (mem : v ∈ W) (hv : near v) (hw : w ∈ G.blanket W v) : w ∉ Y :=
    have ⟨x, hx, inX⟩ := hv; h.blanket ancestral mem x hx w hw inX
  -- Outside W there are no colliders, so the walk runs down directed edges.
  intro a x y b ha hb walk
  have ⟨aW, aX⟩ := mem_inter.1 ha
  have ⟨bW, bY⟩ := mem_inter.1 hb
  refine (walk.carry (leave := fun v z => (z = .arrow → v ∈ W) ∧ (v ∈ W → near v ∧ (z = .tail → v ∈ X)))
    (arrive := fun v y => (y = .tail → v ∈ W) ∧ (v ∈ W → v ∉ Y ∧ (y = .arrow → near v))) ?_ ?_
    ⟨fun _ => aW, fun _ => ⟨⟨a, mem_blanket_self, aX⟩, fun _ => aX⟩⟩).2 bW |>.1 bY
  · intro v x y w e ⟨inW, known⟩
    have into (hw : w ∈ W → near w) : (Mark.arrow = .tail → w ∈ W) ∧ (w ∈ W → w ∉ Y ∧ (Mark.arrow = .arrow → near w)) :=
      ⟨nofun, fun mem => ⟨safe mem (hw mem) mem_blanket_self, fun _ => hw mem⟩⟩
    cases x <;> cases y
    · exact e.elim
    · exact into fun mem =>
        ⟨v, subset_union_right (parent_mem e mem_districtIn_self), (known (ancestral.closed (parent_mem e mem))).2 rfl⟩
    · exact ⟨fun _ => ancestral.closed (parent_mem e (inW rfl)), fun _ =>
        ⟨safe (inW rfl) (known (inW rfl)).1 (subset_union_right (parent_mem e mem_districtIn_self)), nofun⟩⟩
    · have ⟨x, hx, inX⟩ := (known (inW rfl)).1
      exact into fun _ =>
        ⟨x, blanket_mono (subset_refl W) (districtIn_closed mem_districtIn_self e.reverse (inW rfl)) hx, inX⟩
  · intro v y z turn ⟨inW, known⟩
    by_cases given : v ∈ W \ (X ∪ Y)
    · obtain ⟨rfl, rfl⟩ := turn.1 given
      exact ⟨fun _ => diff_subset given, fun mem => ⟨(known mem).2 rfl, nofun⟩⟩
    · refine ⟨fun hz => inW ?_, fun mem => ?_⟩
      · cases y; rfl; exact absurd (turn.2 ⟨rfl, hz⟩) given
      · have inX : v ∈ X := by simpa [mem, (known mem).1] using given
        exact ⟨⟨v, mem_blanket_self, inX⟩, fun _ => inX⟩

/-- An m-separation A ⊥ B | C widens to X ⊥ Y | C on all the ancestors W of its vertices. -/
theorem Separation.widen (h : G.Separation ⟨A, B, C⟩) : ∃ X Y, A ⊆ X ∧ B ⊆ Y ∧ (∀ v ∈ X, v ∉ Y) ∧
    G.ancestors (A ∪ B ∪ C) \ (X ∪ Y) = C ∧ G.Splits (G.ancestors (A ∪ B ∪ C)) X Y := by
  have ⟨valid, separates⟩ := h
  have leaves := leaves_of_ancestor (G := G) (A := A) (C := C) (W := A ∪ B ∪ C) fun v m y arrived outside =>
    (mem_union.1 ((mem_union.1 m).resolve_right outside)).resolve_right (separates.blocks arrived)
  have ancestral := ancestral_ancestors (G := G) valid.inside
  have above := subset_ancestors (G := G) (W := A ∪ B ∪ C)
  generalize G.ancestors (A ∪ B ∪ C) = W at leaves ancestral above
  -- X is all that walks from A can leave against an arrowhead. That spreads through a blanket.
  have ⟨X, hX⟩ := exists_set (W \ C) (G.Leaves A C · .arrow)
  have notB : ∀ v, G.Leaves A C v .arrow → v ∉ B
    | v, .inl inA => fun inB => (valid v).2.1 (mem_inter.2 ⟨inA, inB⟩)
    | _, .inr ⟨_, arrived, _⟩ => separates.blocks arrived
  have start : ∀ v ∈ A, G.Leaves A C v .arrow := fun _ => .inl
  refine ⟨X, W \ (X ∪ C), by sets [hX, above, valid, start], by sets [hX, above, valid, notB], by sets [],
    by sets [hX, above], fun S p sub x hx y hy inX inY => ?_⟩
  have ⟨i, barren⟩ := exists_barren (G := G) hx
  have mem := sub (barren_subset barren)
  have inside := districtIn_subset (G := G) mem
  have within := p.subset_blanket barren (ancestors_least sub ancestral.closed)
  have ⟨d, hd, first⟩ : ∃ d ∈ G.districtIn W i, G.Leaves A C d .arrow := by
    have ⟨outside, left⟩ := (hX x).1 inX
    rcases mem_union.1 (within hx) with m | m
    · exact ⟨x, m, left⟩
    have ⟨d, e, hd⟩ := mem_parents.1 m
    have left : G.Leaves A C x .tail :=
      left.imp_right fun ⟨y, arrived, _⟩ => ⟨y, arrived, by simpa using (mem_diff.1 outside).2⟩
    exact ⟨d, hd, leaves d (inside hd) _ (left.arrives e.reverse) fun _ => rfl⟩
  have all : ∀ v ∈ G.districtIn W i, G.Leaves A C v .arrow := districtIn_of_mem mem hd ▸
    districtIn_induction first fun _ b e m left => leaves b m _ (left.arrives e) fun _ => rfl
  have ⟨yW, yX, yC⟩ : y ∈ W ∧ y ∉ X ∧ y ∉ C := by simpa only [mem_diff, mem_union, not_or] using inY
  refine yX ((hX y).2 ⟨mem_diff.2 ⟨yW, yC⟩, (mem_union.1 (within hy)).elim (all y) fun m => ?_⟩)
  have ⟨d, e, hd⟩ := mem_parents.1 m
  exact leaves y yW _ ((all d hd).arrives e) (absurd · yC)

/-- A semi-graphoid that holds the m-separations on whole ancestral sets holds them all. -/
theorem Separation.of_cuts {t holds} (h : G.Separation t) (rules : Semigraphoid G.n holds)
    (cuts : ∀ W X Y, G.Ancestral W → (∀ v ∈ X, v ∉ Y) → G.Splits W X Y → holds (cut W X Y)) : holds t := by
  obtain ⟨A, B, C⟩ := t
  have ⟨X, Y, left, right, apart, rest, splits⟩ := h.widen
  have wide := cuts (G.ancestors (A ∪ B ∪ C)) X Y (ancestral_ancestors h.1.inside) apart splits
  have above := subset_ancestors (G := G) (W := A ∪ B ∪ C)
  rw [cut, rest] at wide
  exact rules.weaken_left (rules.weaken_right (C' := C) wide (by sets [right, above, h.1]))
    (by sets [left, above, h.1])

end Graph
end Imsets
