import Imsets.Quick
/-! # Lists of heads, and tests on lists that take the kernel one pass -/
namespace Imsets
open Quick (force force_eq)

/-- The vertices in a topological order, each with its heads in increasing order of their numbers. -/
abbrev HeadList := List (Nat × List VSet)

def HeadList.order (list : HeadList) : List Nat := list.map Prod.fst

noncomputable section

/-- Each entry with [i], found in one pass from the vertices `before` the list. -/
def HeadList.scan (list : HeadList) : VSet → List (VSet × Nat × List VSet) :=
  list.rec (fun _ => []) fun entry _ rest before =>
    force (single entry.1 ∪ before) fun early => (early, entry) :: rest early

theorem HeadList.scan_eq {list : HeadList} (nodup : list.order.Nodup) (before) :
    list.scan before = list.map fun entry => (upTo list.order entry.1 ∪ before, entry) := by
  induction list generalizing before with
  | nil => rfl
  | cons first rest ih =>
    have ⟨fresh, nodup⟩ := List.nodup_cons.1 nodup
    show force (single first.1 ∪ before) (fun early => (early, first) :: scan rest early) = _
    rw [force_eq, List.map_cons]
    refine List.cons_eq_cons.2 ⟨by simp [order, Graph.upTo_first], ?_⟩
    refine (ih nodup _).trans (List.map_congr_left fun entry mem => congrArg (·, entry) ?_)
    rw [order, order, List.map_cons, Graph.upTo_later fun e => fresh (by rw [e]; exact List.mem_map_of_mem mem)]; ac_rfl

/-- Whether the list holds each vertex of a set once, and no other. -/
def enumerates (l : List Nat) : VSet → Bool :=
  l.rec (Nat.beq 0) fun v _ rest W => has W v && force (W \ single v) rest

theorem enumerates_sound {l W} (h : enumerates l W) : l.Nodup ∧ ∀ v, v ∈ l ↔ v ∈ W := by
  induction l generalizing W with
  | nil => simp [← Nat.eq_of_beq_eq_true h]
  | cons a l ih =>
    have ⟨mem, rest⟩ := Bool.and_eq_true_iff.1 h
    have ⟨nodup, same⟩ := ih (force_eq (α := Bool) .. ▸ rest)
    exact ⟨List.nodup_cons.2 ⟨fun m => not_mem_erase ((same a).1 m), nodup⟩, fun v => by
      rw [List.mem_cons, same, ← mem_single, ← mem_union, insert_erase mem]⟩

/-- Whether a list increases, from above a bound. -/
def increases (l : List Nat) : Nat → Bool := l.rec (fun _ => true) fun x _ rest bound => Nat.blt bound x && rest x

theorem increases_sound {l bound} (h : increases l bound) : (bound :: l).Pairwise (· < ·) := by
  induction l generalizing bound with
  | nil => exact List.pairwise_singleton ..
  | cons x l ih =>
    have ⟨lt, rest⟩ := Bool.and_eq_true_iff.1 h
    have lt := Nat.blt_eq ▸ lt
    exact .cons (List.forall_mem_cons.2 ⟨lt, fun _ m => Nat.lt_trans lt (List.rel_of_pairwise_cons (ih rest) m)⟩)
      (ih rest)

def hashBit (k : Nat) (H : VSet) : Nat := Nat.land 1 (Nat.shiftRight (Nat.mod H 1000003) k)
def bucket (k bit : Nat) (l : List VSet) : List VSet := l.filter fun H => Nat.beq bit (hashBit k H)

/-- Whether a list holds H. It is first halved so many times, by bits of a hash, and the kernel remembers the halves. -/
def lookUp (H : VSet) (halvings : Nat) : List VSet → Bool :=
  halvings.rec (·.any (Nat.beq H)) fun k rest l => force (hashBit k H) fun bit => rest (bucket k bit l)

theorem lookUp_iff {H k l} : lookUp H k l ↔ H ∈ l := by
  induction k generalizing l with
  | zero => exact List.any_eq_true.trans (by simp)
  | succ k ih =>
    show force (hashBit k H) (fun bit => lookUp H k (bucket k bit l)) ↔ _
    simp [ih, bucket]

end
end Imsets
