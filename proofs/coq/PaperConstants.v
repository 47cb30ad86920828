(** Lemmas A.4, A.6 and A.7 at the paper's constants, which are special cases of [sharp_constants]. *)

From Orthant Require Export Sharp.

(** Each of the paper's conditions on beta has this shape. *)
Lemma paper_beta_is_sharp m c y : 8 <= c -> ((1 <= m)%nat -> 3 <= y) -> 8 * INR m <= c * INR m * ln y.
Proof.
  intros Hc Hy. destruct m as [|m]; [simpl; lra|]. specialize (Hy ltac:(lia)). apply ln_at_least_1 in Hy.
  assert (8 <= c * ln y) by nra. generalize (pos_INR (S m)). nra.
Qed.

Lemma sqrt_at_least_1 y : 1 <= y -> 1 <= sqrt y.
Proof. rewrite <- sqrt_1 at 2. apply sqrt_le_1_alt. Qed.

Lemma constants_of_A4 n C alpha beta : (1 <= n)%nat -> 2 * (INR n + 1) <= alpha ->
  6480 * INR (length C) * ln (13 * INR n * sqrt (INR (length C))) <= beta -> sharp_constants n C alpha beta.
Proof.
  intros Hn%INR_at_least_1 Halpha Hbeta. split; [|now left]. eapply Rle_trans; [|exact Hbeta].
  apply paper_beta_is_sharp; [lra|]. intros Hm%INR_at_least_1%sqrt_at_least_1. nra.
Qed.

Lemma constants_of_A7 n C beta : (1 <= n)%nat ->
  25920 * INR (length C) * INR n * ln (102 * INR n * sqrt (INR (length C) * INR n)) <= beta ->
    sharp_constants n C (4 * INR n) beta.
Proof.
  intros Hn%INR_at_least_1 Hbeta. split; [|left; lra]. eapply Rle_trans; [|exact Hbeta].
  replace (25920 * _ * INR n) with (25920 * INR n * INR (length C)) by ring.
  apply paper_beta_is_sharp; [lra|]. intros Hm%INR_at_least_1.
  generalize (sqrt_at_least_1 (INR (length C) * INR n) ltac:(nra)). nra.
Qed.

Theorem paper_A4 n C alpha beta : is_3cnf n C -> (1 <= n)%nat -> 2 * (INR n + 1) <= alpha ->
  6480 * INR (length C) * ln (13 * INR n * sqrt (INR (length C))) <= beta ->
  satisfiable C -> 1 / 2 <= sum_over (models n C) (orthant_mass n C alpha beta).
Proof. intros. apply models_hold_half; auto using constants_of_A4. Qed.

(** The paper's own threshold is below that of [Z_separates] when alpha >= 2n, so its upper bound is proved afresh. *)
Lemma below_paper_threshold n C alpha beta : is_3cnf n C -> sharp_constants n C alpha beta ->
  ~ satisfiable C -> Z_C n C alpha beta <= 2 ^ n * exp (- alpha) * I_well beta ^ n.
Proof.
  intros HC Hsharp Hnone. destruct (sharp_nonneg _ _ _ _ Hsharp) as (Halpha & Hbeta).
  pose proof (pow_lt _ n (I_well_pos beta Hbeta)) as Hunit.
  rewrite Z_by_shares, Rmult_comm, <- count_assignments by easy.
  apply Rmult_le_compat_r, sum_at_most; [lra|]. intros w _.
  apply violating_share, Bool.not_true_is_false; auto. intros Hw. apply Hnone. now exists w.
Qed.

Theorem both_thresholds n C alpha beta : is_3cnf n C -> sharp_constants n C alpha beta ->
  let A := (2 / exp 1) ^ n * exp (- alpha / 2) * I_well beta ^ n in
  0 < A /\ (~ satisfiable C -> Z_C n C alpha beta <= Rmin A (2 ^ n * exp (- alpha) * I_well beta ^ n)) /\
    (satisfiable C -> (exp 1 / 2) ^ n * A <= Z_C n C alpha beta).
Proof.
  intros HC Hsharp. destruct (Z_separates n C alpha beta HC Hsharp) as (HA & Hbelow & Habove).
  cbv zeta. auto 6 using Rmin_glb, below_paper_threshold.
Qed.

Theorem paper_A6 n C alpha beta : is_3cnf n C -> (1 <= n)%nat -> 2 * (INR n + 1) <= alpha ->
  6480 * INR (length C) * ln (13 * INR n * sqrt (INR (length C))) <= beta ->
  let A := 2 ^ n * exp (- alpha) * I_well beta ^ n in
  0 < A /\ (~ satisfiable C -> Z_C n C alpha beta <= A) /\
    (satisfiable C -> (exp 1 / 2) ^ n * A <= Z_C n C alpha beta).
Proof.
  intros HC Hn Hlarge Hdeep. pose proof (constants_of_A4 n C alpha beta Hn Hlarge Hdeep) as Hsharp.
  destruct (sharp_nonneg _ _ _ _ Hsharp) as (Halpha & Hbeta).
  pose proof (pow_lt _ n (I_well_pos beta Hbeta)) as Hunit.
  cbv zeta. split; [|split].
  - repeat apply Rmult_lt_0_compat; [apply pow_lt; lra | apply exp_pos | easy].
  - now apply below_paper_threshold.
  - intros Hsat. eapply Rle_trans; [|now apply Z_separates].
    apply Rmult_le_compat_l; [apply pow_le; generalize (exp_pos 1); lra|]. apply Rmult_le_compat_r; [lra|].
    rewrite <- two_over_e, Rmult_assoc, <- exp_plus. apply Rmult_le_compat_l; [apply pow_le | apply exp_mono]; lra.
Qed.

Theorem paper_A7 n C beta v i : is_3cnf n C ->
  25920 * INR (length C) * INR n * ln (102 * INR n * sqrt (INR (length C) * INR n)) <= beta ->
  only_model n C v -> (i < n)%nat -> 1 / 20 <= vertex v i * mean n C (4 * INR n) beta i.
Proof. intros. apply mean_reveals_model; auto. apply constants_of_A7; [lia | easy]. Qed.
