(** The orthant of a model. Once beta >= 8m the mean of H is at most 1/2 there, so Jensen's inequality
    bounds its mass from below. *)

From Orthant Require Export Expectation.
From Orthant Require Import Moments.

Lemma factor_at_most n v l x : in_orthant n v x -> (variable l < n)%nat ->
  factor l x ^ 2 <= (size v (variable l) x + 1) ^ 2.
Proof. intros Hx Hl%Hx. rewrite (factor_by_size v). destruct (holds v l); lra. Qed.

(** The square of the true literal, times the mean of the fourth powers of the other two. *)
Lemma satisfied_clause_bound n v c : (length c <= 3)%nat -> (forall l, In l c -> (variable l < n)%nat) ->
  (exists l, In l c /\ holds v l = true) ->
  exists i j k, (i < n /\ j < n /\ k < n)%nat /\ forall x, in_orthant n v x ->
    H_clause c x <= / 2 * ((size v i x - 1) ^ 2 * (size v j x + 1) ^ 4 + (size v i x - 1) ^ 2 *
      (size v k x + 1) ^ 4).
Proof.
  intros Hwidth Hvars (l & Hl & Htrue). destruct (in_split _ _ Hl) as (before & after & ->).
  assert (Hrest : exists j k, (j < n /\ k < n)%nat /\ forall x, in_orthant n v x ->
                    H_clause (before ++ after) x <= (size v j x + 1) ^ 2 * (size v k x + 1) ^ 2).
  { assert (Hin : forall l', In l' (before ++ after) -> (variable l' < n)%nat).
    { intros l' H. apply Hvars. rewrite in_app_iff in *. simpl. tauto. }
    assert (Hshort : (length (before ++ after) <= 2)%nat) by (rewrite app_length in *; simpl in *; lia).
    assert (Hone : forall x, in_orthant n v x -> 1 <= (size v (variable l) x + 1) ^ 2)
      by (intros x Hx; generalize (Hx _ (Hvars l Hl)); nra).
    unfold H_clause. destruct (before ++ after) as [|a [|b [|]]]; cbn [prod_over]; simpl in Hin, Hshort; [| | |lia].
    - exists (variable l), (variable l). split; [auto|]. intros x Hx%Hone. nra.
    - exists (variable a), (variable l). split; [auto|]. intros x Hx.
      apply Rmult_le_compat; eauto using factor_at_most, pow2_ge_0, Rle_0_1.
    - exists (variable a), (variable b). split; [auto|]. intros x Hx. rewrite Rmult_1_r.
      apply Rmult_le_compat; try apply pow2_ge_0; apply (factor_at_most n); auto. }
  destruct Hrest as (j & k & Hjk & Hrest). exists (variable l), j, k. split; [auto|]. intros x Hx%Hrest.
  replace (H_clause (before ++ l :: after) x) with (factor l x ^ 2 * H_clause (before ++ after) x)
    by (unfold H_clause; rewrite !prod_app; cbn [prod_over]; ring).
  rewrite (factor_by_size v), Htrue. apply (Rmult_le_compat_l _ _ _ (pow2_ge_0 (size v (variable l) x - 1))) in Hx.
  generalize (pow2_ge_0 ((size v (variable l) x - 1) * ((size v j x + 1) ^ 2 - (size v k x + 1) ^ 2))). lra.
Qed.

Lemma true_times_false n beta L v i j : 8 <= beta -> 2 <= L -> (i < n)%nat -> (j < n)%nat ->
  expect n beta L v (fun x => (size v i x - 1) ^ 2 * (size v j x + 1) ^ 4) <= 4 / beta.
Proof.
  intros. apply (expect_two_variables n beta L v) with (phi := fun t => (t - 1) ^ 2) (psi := fun t => (t + 1) ^ 4);
    auto using moments_together, moments_apart.
Qed.

(** If flipping variable i violates a clause, then that clause is large wherever t_i is small. *)
Lemma critical_clause n C v i x : is_3cnf n C -> (i < n)%nat -> satisfies (update v i (negb (v i))) C = false ->
  in_orthant n v x -> 1 - 6 * size v i x <= H_C C x.
Proof.
  intros HC Hi (c & Hc & Hfalse)%violated_clause Hx. destruct (HC c Hc) as (Hwidth%le_INR & Hvars).
  eapply Rle_trans; [|apply (clause_le_H_C C c x Hc)]. pose proof (Hx i Hi) as Ht. set (t := size v i x) in *.
  assert (Hfactor : forall l, In l c -> 1 - 2 * t <= factor l x ^ 2).
  { intros l Hl. rewrite (factor_by_size v). destruct (Nat.eq_dec (variable l) i) as [-> | Hne].
    - fold t. destruct (holds v l); nra.
    - replace (holds v l) with false; [generalize (Hx _ (Hvars l Hl)); nra|].
      rewrite <- (Hfalse l Hl). destruct l; simpl in *; now rewrite update_other. }
  enough (1 - 2 * INR (length c) * t <= H_clause c x) by (simpl in Hwidth; nra).
  clear - Ht Hfactor. induction c as [|l c IH]; [unfold H_clause; simpl; lra|].
  change (H_clause (l :: c) x) with (factor l x ^ 2 * H_clause c x). cbn [length]. rewrite S_INR.
  specialize (IH (fun l' H => Hfactor l' (or_intror H))). specialize (Hfactor l (or_introl eq_refl)).
  pose proof (H_clause_nonneg c x). pose proof (pow2_ge_0 (factor l x)).
  assert (0 <= INR (length c) * t) by auto using Rmult_le_pos, pos_INR.
  destruct (Rle_dec 1 (H_clause c x)), (Rle_dec 1 (factor l x ^ 2)); nra.
Qed.

Section Model.
  Variables (n : nat) (C : formula) (alpha beta : R) (v : assignment).
  Hypothesis HC : is_3cnf n C.
  Hypothesis Halpha : 0 <= alpha.
  Hypothesis Hbeta : 8 * INR (length C) <= beta.
  Hypothesis Hmodel : satisfies v C = true.

  Let beta_nonneg : 0 <= beta.
  Proof. generalize (pos_INR (length C)). lra. Qed.

  (** Each of the m clauses has a mean of at most 4 / beta. *)
  Lemma mean_H L : 2 <= L -> expect n beta L v (H_C C) <= 1 / 2.
  Proof.
    intros HL. unfold H_C. rewrite expect_sum by auto.
    destruct (Nat.eq_dec (length C) 0) as [->%length_zero_iff_nil | Hm]; [simpl; lra|].
    assert (Hdeep : 8 <= beta) by (generalize (INR_at_least_1 (length C) ltac:(lia)); lra).
    apply Rle_trans with (INR (length C) * (4 / beta)); [|rewrite mult_div_assoc; apply div_le; lra].
    apply sum_at_most. intros c Hc. destruct (HC c Hc) as (Hwidth & Hvars).
    destruct (satisfied_clause_bound n v c Hwidth Hvars (satisfied_clause v C c Hmodel Hc)) as
      (i & j & k & (Hi & Hj & Hk) & Hbound).
    eapply Rle_trans; [apply expect_le; [easy | | | exact Hbound]; auto|].
    rewrite expect_scale, expect_plus by auto.
    generalize (true_times_false n beta L v i j Hdeep HL Hi Hj)
      (true_times_false n beta L v i k Hdeep HL Hi Hk). lra.
  Qed.

  (** Jensen's inequality: exp(-alpha H) lies above its tangent at H = 1/2. *)
  Theorem model_share : exp (- alpha / 2) <= share n C alpha beta v.
  Proof.
    apply (tends_le _ _ _ _ (tends_const _) (share_tends n C alpha beta v Halpha beta_nonneg)). intros L HL.
    apply Rle_trans with (expect n beta L v (fun x => exp (- alpha / 2) * (1 + alpha / 2 + - alpha * H_C C x))).
    - rewrite expect_scale, expect_plus, expect_const, expect_scale by auto.
      generalize (Rmult_le_compat_l alpha _ _ Halpha (mean_H L HL)) (exp_pos (- alpha / 2)). nra.
    - apply expect_le; auto. intros x _. generalize (exp_tangent (- alpha / 2) (- alpha * H_C C x)). lra.
  Qed.

  (** The factor exp(-alpha H) can only lower the mean of H. So 1 - 6 t_i still has a mean of at most 1/2. *)
  Theorem model_moment i : (i < n)%nat -> satisfies (update v i (negb (v i))) C = false ->
    / 12 * share n C alpha beta v <= vertex v i * moment n C alpha beta v i.
  Proof.
    intros Hi Hflip. eapply tends_le; [now apply tends_scale, share_tends | now apply tends_scale, moment_tends |].
    intros L HL. cbv beta.
    assert (H : expect n beta L v
      (fun x => / 2 * exp (- alpha * H_C C x) + - 6 * vertex v i * (x i * exp (- alpha * H_C C x)))
                <= expect n beta L v (fun x => exp (- alpha / 2) * (H_C C x + - / 2))).
    { apply expect_le; auto. intros x Hx.
      pose proof (critical_clause n C v i x HC Hi Hflip Hx) as Hcritical. unfold size in Hcritical.
      apply Rle_trans with (exp (- alpha * H_C C x) * (H_C C x - / 2));
        [generalize (exp_pos (- alpha * H_C C x)); nra|].
      destruct (Rle_dec (H_C C x) (/ 2)).
      - assert (exp (- alpha / 2) <= exp (- alpha * H_C C x)) by (apply exp_mono; nra). nra.
      - assert (exp (- alpha * H_C C x) <= exp (- alpha / 2)) by (apply exp_mono; nra). nra. }
    rewrite expect_plus, !expect_scale, expect_plus, expect_const in H by auto.
    generalize (mean_H L HL) (exp_pos (- alpha / 2)). nra.
  Qed.
End Model.
