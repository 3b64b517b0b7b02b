import Imsets.Acyclicity
import Imsets.Semigraphoids
import Imsets.Separation
import Imsets.Witnesses
/-! # Comparing the whole model of an imset with a graph's -/
namespace Imsets
variable {G : Graph} {n : Nat} {l : List (Int × VSet)}

/-- A semi-graphoid holds all of another if it holds the other's elementary statements. -/
theorem Semigraphoid.of_elementary {P Q : Statement → Prop} (hP : Semigraphoid n P) (hQ : Semigraphoid n Q)
    (base : ∀ t : Statement, t.Elementary n → P t → Q t) (t : Statement) : P t → Q t := by
  have flip {A B C} (h : P ⟨A, B, C⟩ → Q ⟨A, B, C⟩) (p : P ⟨B, A, C⟩) := hQ.symmetry (h (hP.symmetry p))
  have left (B) (h : ∀ a C, P ⟨single a, B, C⟩ → Q ⟨single a, B, C⟩) (A) : ∀ C, P ⟨A, B, C⟩ → Q ⟨A, B, C⟩ := by
    induction A using set_induction with
    | zero => exact fun C p => hQ.trivial (hP.valid p)
    | insert a A fresh rest =>
      have apart : single a ∩ A = 0 := eq_zero_iff.2 (by simpa using fresh)
      exact fun C p => hQ.contraction (h a C (hP.decomposition apart p)) (rest _ (hP.weak_union apart p))
  refine left t.B (fun a C => flip (left _ (fun b C => ?_) _ _)) t.A t.C
  rcases Nat.lt_trichotomy a b with h | rfl | h
  · exact flip fun p => base _ ⟨hP.valid p, a, b, h, rfl, rfl⟩ p
  · exact fun p => absurd (hP.valid p a).2.1 (by simp)
  · exact fun p => base _ ⟨hP.valid p, b, a, h, rfl, rfl⟩ p

namespace Graph

variable (G) in
/-- The elementary statements for which no connecting walk is found. -/
noncomputable def separations : List Statement := (elementary G.n).filter fun t => (G.separates? t).getD true

/-- A sum that holds each elementary m-separation, and a witness that vanishes on no other statement, show that the two
models are the same. -/
theorem same_model {d : Decomposition} {m : Witness} (hd : d.check G.n l) (hm : m.check)
    (h : pairing G.n m.value l = 0 ∧ m.size = G.n ∧ among G.separations d.statements ∧
      m.zeros.all fun t => (G.separates? t).getD false)
    (t : Statement) (valid : t.Valid G.n) : Represents G.n (.of l) t ↔ G.Separates t := by
  have rules := (d.structural hd).semigraphoid
  refine ⟨fun r => (rules.of_elementary G.semigraphoid (fun t e r => ⟨e.1, ?_⟩) t ⟨valid, r⟩).2,
    fun s => (G.semigraphoid.of_elementary rules (fun t e s => ⟨e.1, ?_⟩) t ⟨valid, s⟩).2⟩
  · have := List.all_eq_true.1 h.2.2.2 t (m.only_zeros hm h.1 h.2.1 e r.2)
    cases found : G.separates? t <;> rw [found] at this
    · cases this
    · exact (separates_iff found).2 this
  · refine d.represents hd _ h.2.2.1 t (List.mem_filter.2 ⟨e.mem, ?_⟩)
    cases found : G.separates? t
    · rfl
    · exact (separates_iff found).1 s.2

end Graph
end Imsets
