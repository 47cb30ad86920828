(** Lemmas A.4, A.6 and A.7 under [sharp_constants]. Each compares one model's orthant with 2^n violating ones. *)

From Orthant Require Export Loss.

(** * Lemmas A.4 and A.7 need only a gap e^s of about 2^n *)

Section Gap.
  Variables (n s : nat) (C : formula) (alpha beta : R).
  Hypothesis HC : is_3cnf n C.
  Hypothesis Hsharp : sharp_constants s C alpha beta.
  Hypothesis Hroom : 2 ^ n <= exp (INR s).

  Let Halpha : 0 <= alpha := proj1 (sharp_nonneg s C alpha beta Hsharp).
  Let Hbeta : 0 <= beta := proj2 (sharp_nonneg s C alpha beta Hsharp).

  Notation share := (share n C alpha beta).
  Notation moment := (moment n C alpha beta).
  Notation Z := (Z_C n C alpha beta).
  Notation loss := (loss s alpha).

  Let unit_pos : 0 < I_well beta ^ n := pow_lt _ n (I_well_pos beta Hbeta).
  Let Hloss : 0 < loss := loss_pos s alpha.

  Lemma total_loss part : 2 ^ n <= part * exp (INR s) ->
    INR (length (assignments n)) * loss <= part * exp (- alpha / 2).
  Proof.
    intros H. rewrite count_assignments. unfold Loss.loss. rewrite exp_Ropp, <- Rmult_assoc.
    apply Rmult_le_compat_r, div_le; auto using exp_nonneg, exp_pos.
  Qed.

  (** The models' shares, less the others, add up to 0 or more. *)
  Theorem half_the_mass : satisfiable C -> 1 / 2 <= sum_over (models n C) (orthant_mass n C alpha beta).
  Proof.
    intros (v & Hlisted & Hv)%(listed_model n C HC). pose proof (Z_pos n C alpha beta Halpha Hbeta) as HZ.
    assert (Hbalance : 0 <= sum_over (assignments n) (fun w => if satisfies w C then share w else - share w)).
    { apply (sum_outweighed _ _ v loss Hlisted); [lra | |].
      - intros w _. destruct (satisfies w C) eqn:Hw;
          [generalize (share_nonneg n C alpha beta w)
            | generalize (violating_loss n s C alpha beta HC Hsharp Hroom w Hw)]; lra.
      - rewrite Hv. eapply Rle_trans; [apply (total_loss 1); lra|].
        rewrite Rmult_1_l. apply model_share; easy || apply Hsharp. }
    rewrite (sum_ext _ _ (fun w => 2 * (if satisfies w C then share w else 0) + - 1 * share w)) in Hbalance
      by (intros w _; destruct (satisfies w C); ring).
    rewrite sum_plus, !sum_scal, <- (sum_filter (fun w => satisfies w C)) in Hbalance.
    rewrite (sum_ext _ _ (fun w => I_well beta ^ n / Z * share w))
      by (intros; unfold orthant_mass, Expectation.share; field; lra).
    rewrite sum_scal, Rmult_comm, mult_div_assoc. apply le_div; [easy|]. rewrite Z_by_shares by easy.
    unfold models. nra.
  Qed.

  (** So do the orthants' contributions to the mean of v_i x_i - 1/20. *)
  Theorem sign_of_mean v i : 5 / 4 * 2 ^ n <= exp (INR s) ->
    only_model n C v -> (i < n)%nat -> 1 / 20 <= vertex v i * mean n C alpha beta i.
  Proof.
    intros Hspare (Hv & Honly) Hi. assert (Hsat : satisfiable C) by now exists v.
    assert (Hmodel : forall w, satisfies w C = true ->
      exp (- alpha / 2) / 30 <= vertex v i * moment w i + - / 20 * share w).
    { intros w Hw. replace (vertex v i) with (vertex w i) by (unfold vertex; now rewrite (Honly w Hw i Hi)).
      assert (Hflip : satisfies (update w i (negb (w i))) C = false).
      { apply Bool.not_true_is_false. intros H. generalize (Honly _ H i Hi).
        rewrite update_same, (Honly w Hw i Hi). now destruct (v i). }
      generalize (model_share n C alpha beta w HC Halpha (proj1 Hsharp) Hw)
                 (model_moment n C alpha beta w HC Halpha (proj1 Hsharp) Hw i Hi Hflip). lra. }
    assert (Hbalance : 0 <= sum_over (assignments n) (fun w => vertex v i * moment w i + - / 20 * share w)).
    { destruct (listed_model n C HC Hsat) as (u & Hlisted & Hu). pose proof (exp_pos (- alpha / 2)).
      apply (sum_outweighed _ _ u (loss / 24) Hlisted); [lra | |].
      - intros w _. destruct (satisfies w C) eqn:Hw;
          [generalize (Hmodel w Hw)
            | generalize (violating_moment n s C alpha beta HC Hsharp Hroom v w i Hsat Hw Hi)]; lra.
      - generalize (Hmodel u Hu) (total_loss (4 / 5) ltac:(lra)). lra. }
    rewrite sum_plus, !sum_scal in Hbalance. rewrite mean_by_moments, mult_div_assoc by easy.
    apply le_div; [now apply Z_pos|]. rewrite Z_by_shares by easy. nra.
  Qed.
End Gap.

Theorem with_smaller_gap n s C alpha beta :
  is_3cnf n C -> 5 / 4 * 2 ^ n <= exp (INR s) -> sharp_constants s C alpha beta ->
  (satisfiable C -> 1 / 2 <= sum_over (models n C) (orthant_mass n C alpha beta)) /\
  (forall v i, only_model n C v -> (i < n)%nat -> 1 / 20 <= vertex v i * mean n C alpha beta i).
Proof.
  intros HC Hspare Hsharp. assert (Hroom : 2 ^ n <= exp (INR s)) by (generalize (pow_lt 2 n); lra).
  split; intros; [now apply (half_the_mass n s) | now apply (sign_of_mean n s)].
Qed.

(** * The gap e^n serves all three lemmas *)

Lemma room_at_n n : 2 ^ n <= exp (INR n).
Proof. rewrite <- (Rmult_1_r (INR n)), exp_multiple. apply pow_incr. generalize e_lower_bound. lra. Qed.

Lemma two_over_e n : 2 ^ n * exp (- INR n) = (2 / exp 1) ^ n.
Proof.
  replace (- INR n) with (INR n * - (1)) by ring. now rewrite exp_multiple, exp_Ropp, <- Rpow_mult_distr.
Qed.

Section Sharp.
  Variables (n : nat) (C : formula) (alpha beta : R).
  Hypothesis HC : is_3cnf n C.
  Hypothesis Hsharp : sharp_constants n C alpha beta.
  Notation Z := (Z_C n C alpha beta).

  (** Lemma A.4. *)
  Theorem models_hold_half : satisfiable C -> 1 / 2 <= sum_over (models n C) (orthant_mass n C alpha beta).
  Proof. apply (half_the_mass n n); auto using room_at_n. Qed.

  (** Lemma A.6. *)
  Theorem Z_separates :
    let A := (2 / exp 1) ^ n * exp (- alpha / 2) * I_well beta ^ n in
    0 < A /\ (~ satisfiable C -> Z <= A) /\ (satisfiable C -> (exp 1 / 2) ^ n * A <= Z).
  Proof.
    destruct (sharp_nonneg _ _ _ _ Hsharp) as (Halpha & Hbeta). pose proof (pow_lt _ n (I_well_pos beta Hbeta)).
    cbv zeta. rewrite Z_by_shares by easy. split; [|split].
    - repeat apply Rmult_lt_0_compat; auto using pow_lt, Rdiv_lt_0_compat, Rlt_0_2, exp_pos.
    - intros Hnone. rewrite Rmult_comm, <- two_over_e. apply Rmult_le_compat_r; [lra|].
      rewrite Rmult_assoc, <- count_assignments. apply sum_at_most. intros w _.
      apply (violating_loss n n); auto using room_at_n.
      apply Bool.not_true_is_false. intros Hw. apply Hnone. now exists w.
    - intros (v & Hlisted & Hv)%(listed_model n C HC). rewrite <- !Rmult_assoc, <- Rpow_mult_distr.
      replace (exp 1 / 2 * (2 / exp 1)) with 1 by (field; apply Rgt_not_eq, exp_pos).
      rewrite pow1, Rmult_1_l, Rmult_comm. apply Rmult_le_compat_l; [lra|].
      apply Rle_trans with (share n C alpha beta v);
        [apply model_share; easy || apply Hsharp | apply term_le_sum; auto using share_nonneg].
  Qed.

  (** Lemma A.7. *)
  Theorem mean_reveals_model v i : only_model n C v -> (i < n)%nat -> 1 / 20 <= vertex v i * mean n C alpha beta i.
  Proof.
    intros Honly Hi. apply (sign_of_mean n n); auto using room_at_n. generalize (room_at_n (pred n)).
    replace n with (S (pred n)) at 3 4 by lia. rewrite S_INR, exp_plus. simpl.
    generalize e_lower_bound (pow_lt 2 (pred n) Rlt_0_2). nra.
  Qed.
End Sharp.
