(** Lemma A.2: the size of the coefficients of F_C. *)

From Coq Require Import ZArith Lra Lia Psatz.
From Orthant Require Import Definitions ListSums Monomials Expansion.

(** * H: the sum of the absolute coefficients is multiplicative, and is 4 for a literal *)

Definition absolute_sum (p : list term) : R := sum_over p (fun t => Rabs (IZR (fst t))).

Lemma coefficient_le_absolute_sum n p k : Rabs (IZR (coefficient n p k)) <= absolute_sum p.
Proof.
  rewrite coefficient_sum. unfold absolute_sum.
  induction p as [|t p IH]; simpl; [rewrite Rabs_R0; lra|].
  eapply Rle_trans; [apply Rabs_triang|]. apply Rplus_le_compat; [|easy].
  destruct monomial_eq_dec; [lra|]. rewrite Rabs_R0. apply Rabs_pos.
Qed.

Lemma absolute_sum_times p q : absolute_sum (times p q) = absolute_sum p * absolute_sum q.
Proof.
  unfold absolute_sum, times. rewrite sum_flat_map, sum_mult. apply sum_ext. intros s _.
  rewrite sum_map. apply sum_ext. intros t _. simpl. now rewrite mult_IZR, Rabs_mult.
Qed.

Lemma absolute_sum_clause c : absolute_sum (clause_terms c) = 4 ^ length c.
Proof.
  induction c as [|l c IH]; [cbn; rewrite Rabs_R1; ring|].
  change (absolute_sum (times (literal_terms l) (clause_terms c)) = 4 * 4 ^ length c).
  rewrite absolute_sum_times, IH. f_equal. destruct l; cbn; rewrite <- !abs_IZR; simpl; ring.
Qed.

Lemma H_coefficient_bound n C k :
  is_3cnf n C -> Rabs (IZR (coefficient n (H_terms C) k)) <= INR (length C) * 64.
Proof.
  intros HC. eapply Rle_trans; [apply coefficient_le_absolute_sum|].
  unfold absolute_sum, H_terms. rewrite sum_flat_map, <- sum_const. apply sum_le. intros c [Hwidth _]%HC.
  fold (absolute_sum (clause_terms c)). rewrite absolute_sum_clause.
  replace 64 with (4 ^ 3) by ring. apply Rle_pow; [lra|easy].
Qed.

(** * G: a monomial other than 1 comes from the well of at most one variable *)

Lemma same_variable n i j a b :
  (i < n)%nat -> exponents n (repeat i (S a)) = exponents n (repeat j b) -> i = j.
Proof.
  intros Hi%in_variables Heq. apply (ext_in_map Heq) in Hi.
  destruct (Nat.eq_dec i j) as [|Hij]; [easy|].
  now rewrite count_occ_repeat_eq, count_occ_repeat_neq in Hi.
Qed.

Lemma well_coefficient n i k : (1 <= degree k)%nat ->
  IZR (coefficient n (well_terms i) k) = 0 \/
  Rabs (IZR (coefficient n (well_terms i) k)) <= 2 /\ exists a, k = exponents n (repeat i (S a)).
Proof.
  intros Hk. unfold coefficient, well_terms. cbn [fold_right fst snd].
  destruct (monomial_eq_dec (exponents n []) k) as [<-|_].
  { now rewrite (proj2 (exponents_spec n [] origin (Forall_nil _))) in Hk. }
  rewrite <- abs_IZR. do 2 destruct monomial_eq_dec; simpl; [right..|now left].
  all: split; [lra|]; solve [now exists 1%nat | now exists 3%nat].
Qed.

Lemma G_coefficient_bound n k : (1 <= degree k)%nat -> Rabs (IZR (coefficient n (G_terms n) k)) <= 2.
Proof.
  intros Hk. rewrite coefficient_sum. unfold G_terms. rewrite sum_flat_map.
  erewrite sum_ext by (intros i _; symmetry; apply coefficient_sum).
  generalize (le_n n). generalize n at 1 3. intros m.
  induction m as [|i IH]; intros Hi; cbn [variables sum_over]; [rewrite Rabs_R0; lra|].
  destruct (well_coefficient n i k Hk) as [->|(Hsmall & a & Hown)].
  { rewrite Rplus_0_l. apply IH. lia. }
  rewrite sum_zero, Rplus_0_r; [easy|]. intros j Hj%in_variables.
  destruct (well_coefficient n j k Hk) as [|(_ & b & Hother)]; [easy|].
  rewrite Hown in Hother. apply same_variable in Hother; lia.
Qed.

(** * theta is minus the coefficients, without the constant *)

Lemma power_constant x k : degree k = 0%nat -> power x k = 1.
Proof.
  induction k as [|[|j] k IH]; [easy| |easy]. intros Hk. simpl. rewrite IH by easy. ring.
Qed.

Lemma power_origin k : degree k <> 0%nat -> power origin k = 0.
Proof.
  induction k as [|[|j] k IH]; [easy| |]; intros Hk; simpl; [rewrite IH by easy|unfold origin]; ring.
Qed.

Theorem theta_bound n C alpha beta : is_3cnf n C -> 0 < alpha -> 0 < beta ->
  exists theta,
    (forall x, polynomial n 6 theta x = F_C n C alpha beta origin - F_C n C alpha beta x) /\
    (forall k, Rabs (theta k) <= 64 * INR (length C) * alpha + 2 * beta).
Proof.
  intros HC Halpha Hbeta.
  exists (fun k => if Nat.eq_dec (degree k) 0 then 0 else - F_coefficient n C alpha beta k). split.
  - intros x. rewrite !F_is_polynomial by easy. apply Rplus_eq_reg_r with
      (polynomial n 6 (F_coefficient n C alpha beta) x). ring_simplify.
    unfold polynomial. rewrite <- sum_plus. apply sum_ext. intros k _.
    destruct Nat.eq_dec; [rewrite !power_constant by easy|rewrite power_origin by easy]; ring.
  - intros k. pose proof (pos_INR (length C)). destruct Nat.eq_dec; [rewrite Rabs_R0; nra|].
    pose proof (H_coefficient_bound n C k HC). pose proof (G_coefficient_bound n k ltac:(lia)).
    rewrite Rabs_Ropp. eapply Rle_trans; [apply Rabs_triang|].
    rewrite !Rabs_mult, (Rabs_pos_eq alpha), (Rabs_pos_eq beta) by lra. nra.
Qed.
