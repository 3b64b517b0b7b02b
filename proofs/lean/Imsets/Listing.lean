import Imsets.Kernel
/-! # Tests on lists that take the kernel few steps -/
namespace Imsets
open Quick (force force_eq)

noncomputable section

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
