import Imsets.Sets
/-! # Finite sums, and alternating sums over subsets -/
namespace Imsets

section
variable {α β : Type} {l r : List α} {f g : α → Int}

theorem sum_cons (a : α) : ∑ x ∈ a :: l, f x = f a + ∑ x ∈ l, f x := rfl
theorem sum_append : ∑ x ∈ l ++ r, f x = ∑ x ∈ l, f x + ∑ x ∈ r, f x := by rw [List.map_append, List.sum_append_int]
theorem sum_map (h : β → α) (l : List β) : ∑ x ∈ l.map h, f x = ∑ y ∈ l, f (h y) := by rw [List.map_map]; rfl
theorem sum_congr (h : ∀ x ∈ l, f x = g x) : ∑ x ∈ l, f x = ∑ x ∈ l, g x := congrArg _ (List.map_congr_left h)

theorem sum_zero (h : ∀ x ∈ l, f x = 0) : ∑ x ∈ l, f x = 0 := by
  rw [sum_congr h, List.map_const', List.sum_replicate_int, Int.mul_zero]

theorem sum_add : ∑ x ∈ l, (f x + g x) = ∑ x ∈ l, f x + ∑ x ∈ l, g x := by
  induction l with
  | nil => rfl
  | cons a l ih => simp only [sum_cons, ih]; ac_rfl

theorem sum_mul (c : Int) : ∑ x ∈ l, c * f x = c * ∑ x ∈ l, f x := by
  induction l with
  | nil => exact (Int.mul_zero c).symm
  | cons a l ih => simp only [sum_cons, ih, Int.mul_add]

theorem sum_neg : ∑ x ∈ l, -f x = -∑ x ∈ l, f x := by simpa using sum_mul (l := l) (f := f) (-1)
theorem sum_sub : ∑ x ∈ l, (f x - g x) = ∑ x ∈ l, f x - ∑ x ∈ l, g x := by
  simp only [Int.sub_eq_add_neg, sum_add, sum_neg]

theorem sum_flatMap (h : β → List α) (l : List β) : ∑ x ∈ l.flatMap h, f x = ∑ y ∈ l, ∑ x ∈ h y, f x := by
  induction l with
  | nil => rfl
  | cons a l ih => rw [List.flatMap_cons, sum_append, ih, sum_cons]

theorem sum_filter (p : α → Bool) : ∑ x ∈ l.filter p, f x = ∑ x ∈ l, if p x then f x else 0 := by
  induction l with
  | nil => rfl
  | cons a l ih => cases h : p a <;> simp [h, ih]

theorem sum_comm (f : α → β → Int) (r : List β) : ∑ x ∈ l, ∑ y ∈ r, f x y = ∑ y ∈ r, ∑ x ∈ l, f x y := by
  induction l with
  | nil => exact (sum_zero fun _ _ => rfl).symm
  | cons a l ih => simp only [sum_cons, ih, sum_add]

/-- Lists with the same members, each once, give the same sum. -/
theorem sum_same (hl : l.Nodup) (hr : r.Nodup) (same : ∀ x, x ∈ l ↔ x ∈ r) : ∑ x ∈ l, f x = ∑ x ∈ r, f x :=
  (((List.perm_ext_iff_of_nodup hl hr).2 same).map f).foldr_eq' (f := (· + ·))
    (fun x _ y _ z => Int.add_left_comm y x z) 0

theorem sum_single {a} (nodup : l.Nodup) (mem : a ∈ l) (others : ∀ x ∈ l, x ≠ a → f x = 0) : ∑ x ∈ l, f x = f a := by
  induction l with
  | nil => cases mem
  | cons b l ih =>
    have ⟨fresh, nodup⟩ := List.nodup_cons.1 nodup
    cases mem with
    | head => rw [sum_cons, sum_zero fun x m => others x (.tail _ m) fun e => fresh (e ▸ m), Int.add_zero]
    | tail _ mem =>
      rw [sum_cons, others b (.head _) fun e => fresh (e ▸ mem), ih nodup mem fun x m => others x (.tail _ m),
        Int.zero_add]

end

/-! ## Alternating sums -/

variable {H A : VSet} {w : Nat} {F F' : VSet → Int}

/-- The subsets of H are those of H ∖ w, without w and with it. -/
theorem sum_subsets (h : w ∈ H) (F : VSet → Int) :
    ∑ K ∈ subsets H, F K = ∑ K ∈ subsets (H \ single w), (F K + F (single w ∪ K)) := by
  have absent {K} (m : K ∈ subsets (H \ single w)) : w ∉ K := fun e => not_mem_erase (mem_subsets.1 m e)
  rw [sum_add, ← sum_map (f := F) (single w ∪ ·), ← sum_append]
  refine sum_same nodup_subsets (List.nodup_append.2 ⟨nodup_subsets, List.pairwise_map.2 ?_, ?_⟩) fun K => ?_
  · refine nodup_subsets.imp_of_mem fun {K L} hK hL => mt fun e => ?_
    have := absent hK; have := absent hL
    sets [fun v => Iff.of_eq (congrArg (v ∈ ·) e)]
  · exact fun K hK => List.forall_mem_map.2 fun L _ e => absent hK (e ▸ subset_union_left mem_single_self)
  simp only [List.mem_append, List.mem_map, mem_subsets]
  refine ⟨fun sub => ?_, fun | .inl sub => sub.trans diff_subset | .inr ⟨L, sub, e⟩ => ?_⟩
  · have less : K \ single w ⊆ H \ single w := by sets [sub]
    by_cases m : w ∈ K
    · exact .inr ⟨_, less, insert_erase m⟩
    · exact .inl (erase_absent m ▸ less)
  · exact e ▸ union_subset (single_subset.2 h) (sub.trans diff_subset)

/-- Σ_{K ⊆ H} (−1)^|K| F(A ∖ K): the difference of F at A, taken once for each vertex of H. -/
def difference (H : VSet) (F : VSet → Int) (A : VSet) : Int := ∑ K ∈ subsets H, (-1) ^ size K * F (A \ K)

@[simp] theorem difference_zero : difference 0 F A = F A := by simp [difference, show subsets 0 = [0] from rfl]

theorem difference_congr (h : ∀ K ⊆ H, F (A \ K) = F' (A \ K)) : difference H F A = difference H F' A :=
  sum_congr fun K m => by rw [h K (mem_subsets.1 m)]

theorem difference_sub : difference H (fun X => F X - F' X) A = difference H F A - difference H F' A := by
  simp only [difference, Int.mul_sub, sum_sub]

theorem difference_erase (h : w ∈ H) :
    difference H F A = difference (H \ single w) (fun X => F X - F (X \ single w)) A := by
  refine (sum_subsets h _).trans (sum_congr fun K m => ?_)
  rw [size_insert fun e => not_mem_erase (mem_subsets.1 m e), Int.pow_succ, union_comm, ← diff_diff]
  simp [Int.mul_add, Int.sub_eq_add_neg, Int.mul_neg, Int.neg_mul]

/-- A function that ignores one vertex of H has no difference. -/
theorem difference_eq_zero (h : w ∈ H) (ignores : ∀ X ⊆ A, F (X \ single w) = F X) : difference H F A = 0 :=
  (difference_erase h).trans (sum_zero fun K _ => by simp [ignores _ diff_subset])

theorem difference_insert (h : w ∉ H) :
    difference (single w ∪ H) F A = difference H F A - difference H F (A \ single w) := by
  rw [difference_erase (subset_union_left mem_single_self), show (single w ∪ H) \ single w = H by sets [],
    difference_sub]
  simp only [difference, diff_diff, union_comm]

theorem sum_alternating {l : List Nat} (nodup : l.Nodup) (c T) (apart : ∀ v ∈ l, v ∉ T) :
    ∑ p ∈ alternating c T l, p.1 * F p.2 = c * difference (setOf l) F (setOf l ∪ T) := by
  induction l generalizing c T with
  | nil => simp [alternating, setOf]
  | cons w l ih =>
    have ⟨fresh, nodup⟩ := List.nodup_cons.1 nodup
    have ⟨outside, apart⟩ := List.forall_mem_cons.1 apart
    have absent : w ∉ setOf l := mt mem_setOf.1 fresh
    rw [alternating, sum_append, ih nodup _ _ apart, ih nodup, setOf, difference_insert absent,
      show (single w ∪ setOf l ∪ T) \ single w = setOf l ∪ T by sets [],
      show setOf l ∪ (single w ∪ T) = single w ∪ setOf l ∪ T by ac_rfl, Int.mul_sub, Int.neg_mul]
    · rfl
    · exact fun v m e => (mem_union.1 e).elim (fun e => fresh (mem_single.1 e ▸ m)) (apart v m)

end Imsets
