import Imsets.Definitions.Identities
import Imsets.Kernel
/-! # Set expressions, and the regions of a Venn diagram that some assumptions leave open

A vertex's *region* is the set of the variables that hold it. Put one vertex in each open region. Two expressions that
are the same set there are the same set whatever the variables are.
-/
namespace Imsets
open Quick (force force_eq)

inductive SetTerm
  | empty
  | var (i : Nat)
  | union (e f : SetTerm)
  | inter (e f : SetTerm)
  | diff (e f : SetTerm)

inductive Assumption
  | inside (e f : SetTerm)
  | apart (terms : List SetTerm)

noncomputable section
variable {sets columns : Nat → VSet} {v j : Nat} {R alive : VSet} {e f : SetTerm}

namespace SetTerm

def either (e f : SetTerm) : SetTerm := union (diff e f) (diff f e)
def unite (terms : List SetTerm) : SetTerm := terms.foldr union empty
def of (variables : List Nat) : SetTerm := unite (variables.map var)

def value (sets : Nat → VSet) : SetTerm → VSet
  | empty => 0
  | var i => sets i
  | union e f => e.value sets ∪ f.value sets
  | inter e f => e.value sets ∩ f.value sets
  | diff e f => e.value sets \ f.value sets

/-- Whether a vertex is surely in the set, or surely outside it, when its region R is known only from k upward. -/
def surely (k : Nat) (R : VSet) (e : SetTerm) : Bool → Bool :=
  e.rec not (fun i inside => Nat.ble k i && has R i == inside)
    (fun _ _ e f inside => bif inside then e true || f true else e false && f false)
    (fun _ _ e f inside => bif inside then e true && f true else e false || f false)
    (fun _ _ e f inside => bif inside then e true && f false else e false || f true)

theorem mem_congr (same : ∀ i, v ∈ sets i ↔ j ∈ columns i) (e : SetTerm) : v ∈ e.value sets ↔ j ∈ e.value columns := by
  induction e <;> simp [value, *]

theorem surely_sound {k inside} (known : ∀ i, k ≤ i → (i ∈ R ↔ v ∈ sets i)) (h : surely k R e inside) :
    v ∈ e.value sets ↔ inside := by
  induction e generalizing inside with
  | empty => cases inside; simp [value]; cases h
  | var i =>
    have ⟨le, same⟩ := Bool.and_eq_true_iff.1 h
    exact eq_of_beq same ▸ (known i (Nat.le_of_ble_eq_true le)).symm
  | union _ _ first second | inter _ _ first second | diff _ _ first second =>
    cases inside
    all_goals first
      | (have ⟨one, two⟩ := Bool.and_eq_true_iff.1 h; simp [value, first one, second two])
      | (rcases Bool.or_eq_true_iff.1 h with one | two; simp [value, first one]; simp [value, second two])

theorem mem_unite {terms} : v ∈ (unite terms).value sets ↔ ∃ e ∈ terms, v ∈ e.value sets := by
  induction terms with
  | nil => simp [unite, value]
  | cons e l ih => exact mem_union.trans ((or_congr_right ih).trans (by simp))

/-- The vertices that are in two of the sets. -/
def overlap : List SetTerm → SetTerm
  | [] => empty
  | e :: rest => union (inter e (unite rest)) (overlap rest)

end SetTerm

namespace Assumption

def Holds (sets : Nat → VSet) : Assumption → Prop
  | inside e f => e.value sets ⊆ f.value sets
  | apart terms => Apart (terms.map (·.value sets))

/-- The vertices at which it fails. -/
def breach : Assumption → SetTerm
  | inside e f => .diff e f
  | apart terms => .overlap terms

def All (sets : Nat → VSet) : List Assumption → Prop
  | [] => True
  | first :: rest => first.Holds sets ∧ All sets rest

theorem Holds.no_breach : ∀ {assumption : Assumption}, assumption.Holds sets → v ∉ assumption.breach.value sets
  | inside _ _, h, mem => (mem_diff.1 mem).2 (h (mem_diff.1 mem).1)
  | apart terms, h, mem => by
    induction terms with
    | nil => exact mem_zero.1 mem
    | cons e l ih =>
      have ⟨first, rest⟩ := List.pairwise_cons.1 h
      refine (mem_union.1 mem).elim (fun both => ?_) (ih rest)
      have ⟨f, listed, other⟩ := SetTerm.mem_unite.1 (mem_inter.1 both).2
      exact ne_zero (mem_inter.2 ⟨(mem_inter.1 both).1, other⟩) (first _ (List.mem_map_of_mem listed))

theorem All.no_breach {l} (h : All sets l) : v ∉ (SetTerm.unite (l.map breach)).value sets := by
  induction l with
  | nil => exact mem_zero.1
  | cons _ _ ih => exact fun mem => (mem_union.1 mem).elim h.1.no_breach (ih h.2)

end Assumption

/-- The regions outside the breach that agree with R from k upward, before the list `more`. -/
def regions (breach : SetTerm) (k : Nat) : VSet → List VSet → List VSet :=
  k.rec (fun R more => bif breach.surely 0 R true then more else R :: more) fun k rest R more =>
    bif breach.surely (k + 1) R true then more else rest R (force (single k ∪ R) (rest · more))

theorem mem_regions {breach : SetTerm} {k more} (outside : v ∉ breach.value sets) {own : VSet}
    (region : ∀ i, i ∈ own ↔ v ∈ sets i) (h : own ∈ more ∨ ∀ i, i ∈ R ↔ i ∈ own ∧ k ≤ i) :
    own ∈ regions breach k R more := by
  have closed {k R more} (h : own ∈ (more : List VSet) ∨ ∀ i, i ∈ (R : VSet) ↔ i ∈ own ∧ k ≤ i)
      (sure : breach.surely k R true) : own ∈ more :=
    h.resolve_right fun h => outside ((SetTerm.surely_sound (fun i le => by simp [h, le, region]) sure).2 rfl)
  induction k generalizing R more with
  | zero =>
    show own ∈ bif breach.surely 0 R true then more else R :: more
    cases sure : breach.surely 0 R true
    · exact List.mem_cons.2 (h.symm.imp_left fun h => set_ext (by simp [h]))
    · exact closed h sure
  | succ k ih =>
    show own ∈ bif breach.surely (k + 1) R true then more else
      regions breach k R (force (single k ∪ R) (regions breach k · more))
    cases sure : breach.surely (k + 1) R true
    · rw [force_eq]
      rcases h with old | h
      · exact ih (.inl (ih (.inl old)))
      by_cases mem : k ∈ own
      · exact ih (.inl (ih (.inr (by sets [h]))))
      · exact ih (.inr (by sets [h]))
    · exact closed h sure

/-- The places of the regions that hold a variable. -/
def column (regions : List VSet) (i : Nat) : VSet :=
  regions.rec 0 fun R _ rest => Nat.add (Nat.mul 2 rest) (has R i).toNat

theorem mem_column {l : List VSet} {i} (h : l[j]? = some R) : j ∈ column l i ↔ i ∈ R := by
  induction l generalizing j with
  | nil => cases h
  | cons first l ih =>
    rw [mem_iff_testBit, show column (first :: l) i = 2 * column l i + (has first i).toNat from rfl]
    have := (has first i).toNat_lt
    cases j with
    | zero => cases h; rw [← has_iff]; cases has R i <;> simp <;> omega
    | succ j => rw [Nat.testBit_succ, ← ih h, mem_iff_testBit, Nat.mul_add_div (by decide), Nat.div_eq_of_lt this]; rfl

/-- Each vertex is in the same variables as one of the places that are `alive` is. -/
def Covers (columns : Nat → VSet) (alive : VSet) (sets : Nat → VSet) : Prop :=
  ∀ v, ∃ j ∈ alive, ∀ i, v ∈ sets i ↔ j ∈ columns i

theorem covers_regions {breach : SetTerm} {k} (outside : ∀ v, v ∉ breach.value sets) (few : ∀ i, k ≤ i → sets i = 0) :
    Covers (column (regions breach k 0 [])) (everything (regions breach k 0 []).length) sets := fun v => by
  have ⟨own, h⟩ := exists_set (everything k) (v ∈ sets ·)
  have region (i) : i ∈ own ↔ v ∈ sets i :=
    (h i).trans (and_iff_right_of_imp fun mem => mem_everything.2 (Nat.lt_of_not_le fun le => ne_zero mem (few i le)))
  have ⟨j, place⟩ := List.getElem?_of_mem (mem_regions (R := 0) (k := k) (more := []) (outside v) region
    (.inr fun i => by simp +contextual [h, mem_everything]))
  exact ⟨j, mem_everything.2 (List.getElem?_eq_some_iff.1 place).1, fun i => ((mem_column place).trans (region i)).symm⟩

theorem Covers.without (h : Covers columns alive sets) (empty : e.value sets = 0) :
    Covers columns (alive \ e.value columns) sets := fun v =>
  have ⟨j, mem, same⟩ := h v
  ⟨j, mem_diff.2 ⟨mem, fun inside => ne_zero ((e.mem_congr same).2 inside) empty⟩, same⟩

theorem Covers.same (h : Covers columns alive sets) (same : e.value columns ∩ alive = f.value columns ∩ alive) :
    e.value sets = f.value sets := set_ext fun v => by
  have ⟨j, mem, like⟩ := h v
  simpa [e.mem_congr like, f.mem_congr like, mem] using congrArg (j ∈ ·) same

end
end Imsets
