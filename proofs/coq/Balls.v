(** Lemma A.3: the mass of a ball about a model, and of an orthant that violates a clause. *)

From Orthant Require Export ViolatingOrthant.
From Orthant Require Import Tails.

Lemma clause_on_ball n v r c x : r <= 1 -> inside n (ball_about v r) x -> (length c <= 3)%nat ->
  (forall l, In l c -> (variable l < n)%nat) -> (exists l, In l c /\ holds v l = true) ->
    H_clause c x <= 81 * r ^ 2.
Proof.
  intros Hr Hx Hwidth Hvars (l & Hl & Htrue).
  assert (Hnear : forall l, In l c -> 1 - r <= size v (variable l) x <= 1 + r).
  { intros l' H%Hvars%Hx. unfold size, ball_about, vertex in *. simpl in H. destruct (v (variable l')); lra. }
  destruct (in_split _ _ Hl) as (before & after & ->).
  replace (H_clause _ x) with (H_clause (before ++ after) x * factor l x ^ 2)
    by (unfold H_clause; rewrite !prod_app; cbn [prod_over]; ring).
  apply Rmult_le_compat; [apply H_clause_nonneg | apply pow2_ge_0 | |].
  - apply Rle_trans with (9 ^ length (before ++ after)).
    + rewrite <- prod_const. apply prod_le. intros l' Hl'. split; [apply pow2_ge_0|]. rewrite (factor_by_size v).
      specialize (Hnear l' ltac:(rewrite in_app_iff in *; simpl; tauto)). destruct (holds v l'); nra.
    + replace 81 with (9 ^ 2) by ring. apply Rle_pow; [lra | rewrite app_length in *; simpl in Hwidth; lia].
  - rewrite (factor_by_size v), Htrue. specialize (Hnear l Hl). nra.
Qed.

Lemma wells_on_ball n beta v r :
  box_integral n (ball_about v r) (wells n beta) = RInt (well 1 beta) (1 - r) (1 + r) ^ n.
Proof.
  unfold wells. rewrite (box_product n _ (fun _ => well 1 beta)) by auto.
  rewrite <- (length_variables n) at 2. rewrite <- prod_const. apply prod_eq. intros i _.
  unfold ball_about, vertex. cbn [fst snd]. destruct (v i); [easy|].
  rewrite <- (line_reflect _ (1 - r)), (line_eq (fun t => well 1 beta (- t)) (well 1 beta)) by auto using well_even.
  f_equal; ring.
Qed.

(** The n windows together miss a factor (1 + 1/n)^n at most, which is below e. *)
Lemma windows_hold_mass n beta r : 0 <= beta -> 0 < r < 1 -> 40 / r ^ 2 * ln (4 * INR n / r) <= beta ->
  exp (- 1) * I_well beta ^ n <= RInt (well 1 beta) (1 - r) (1 + r) ^ n.
Proof.
  intros Hbeta Hr Hdeep. destruct (Nat.eq_dec n 0) as [-> | Hn].
  { rewrite !pow_O, Rmult_1_r. rewrite <- exp_0. apply exp_mono. lra. }
  pose proof (window_for_paper_beta 1 beta r n ltac:(lra) Hr ltac:(lia) Hdeep) as Hwindow.
  fold (I_well beta) in Hwindow.
  assert (Hpos : 0 <= RInt (well 1 beta) (1 - r) (1 + r)) by (apply line_nonneg; auto using well_nonneg; lra).
  apply Rle_trans with (exp (- 1) * (exp (1 / INR n) * RInt (well 1 beta) (1 - r) (1 + r)) ^ n).
  - apply Rmult_le_compat_l, pow_incr; [apply exp_nonneg|].
    generalize (I_well_pos beta Hbeta) (exp_ineq1_le (1 / INR n)). nra.
  - rewrite Rpow_mult_distr, <- exp_multiple, <- Rmult_assoc, <- exp_plus.
    replace (-1 + _) with 0 by (field; now apply not_0_INR). rewrite exp_0. lra.
Qed.

(** Lemma A.3. *)
Theorem ball_and_orthant n C alpha beta r :
  is_3cnf n C -> 0 < alpha -> 0 < beta -> 0 < r < 1 -> 40 / r ^ 2 * ln (4 * INR n / r) <= beta ->
  (forall v, satisfies v C = true ->
     exp (- 1 - 81 * INR (length C) * alpha * r ^ 2) / Z_C n C alpha beta * I_well beta ^ n
       <= ball_mass n C alpha beta v r) /\
  (forall w, satisfies w C = false ->
    orthant_mass n C alpha beta w <= exp (- alpha) / Z_C n C alpha beta * I_well beta ^ n).
Proof.
  intros HC Halpha%Rlt_le Hbeta%Rlt_le Hr Hdeep. pose proof (Z_pos n C alpha beta Halpha Hbeta) as HZ. split.
  - intros v Hv. apply le_div; [easy|]. set (cost := 81 * INR (length C) * alpha * r ^ 2).
    replace (_ * Z_C _ _ _ _) with (exp (- cost) * (exp (- 1) * I_well beta ^ n))
      by (unfold Rminus; rewrite exp_plus; field; lra).
    eapply Rle_trans; [apply Rmult_le_compat_l, (windows_hold_mass n beta r); auto using exp_nonneg|].
    rewrite <- (wells_on_ball n beta v), <- box_scale by apply regular_wells.
    apply box_le; auto; [intros i; simpl; lra|]. intros x Hx.
    rewrite weight_factors. apply Rmult_le_compat_r, exp_mono; [apply wells_nonneg|].
    enough (H_C C x <= INR (length C) * (81 * r ^ 2)) by (unfold cost; nra).
    apply sum_at_most. intros c Hc. destruct (HC c Hc).
    apply (clause_on_ball n v); eauto using satisfied_clause. lra.
  - intros w Hw. apply div_le; [easy|].
    replace (_ * Z_C _ _ _ _) with (exp (- alpha) * I_well beta ^ n) by (field; lra).
    apply -> Rle_div_l; [now apply violating_share | now apply pow_lt, I_well_pos].
Qed.
