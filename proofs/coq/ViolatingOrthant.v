(** An orthant that violates a clause. The paper bounds the clause by 1. Where the wells are narrow,
    a clause of k literals is nearly 4^k, which allows a far smaller alpha. *)

From Orthant Require Export ModelOrthant.
From Orthant Require Import Moments Bernstein.

Definition violates (w : assignment) (c : clause) : Prop := forall l, In l c -> holds w l = false.

Lemma violated_at_least w c x t : violates w c -> 0 <= t -> (forall l, In l c -> t <= size w (variable l) x) ->
  ((t + 1) ^ 2) ^ length c <= H_clause c x.
Proof.
  intros Hfalse Ht Hleast. rewrite <- prod_const. apply prod_le. intros l Hl.
  rewrite (factor_by_size w), (Hfalse l Hl). specialize (Hleast l Hl). nra.
Qed.

(** The paper's bound. *)
Theorem violating_share n C alpha beta w : is_3cnf n C -> 0 <= alpha -> 0 <= beta -> satisfies w C = false ->
  share n C alpha beta w <= exp (- alpha).
Proof.
  intros HC Halpha Hbeta (c & Hc & Hfalse)%violated_clause.
  apply (tends_le _ _ _ _ (share_tends n C alpha beta w Halpha Hbeta) (tends_const _)). intros L HL.
  rewrite <- (expect_const n beta L w HL (exp (- alpha))). apply expect_le; auto. intros x Hx. apply exp_mono.
  assert (H : ((0 + 1) ^ 2) ^ length c <= H_clause c x).
  { apply (violated_at_least w); [easy | lra |]. intros l Hl. now apply Hx, (HC c Hc). }
  rewrite Rplus_0_l, !pow1 in H. generalize (clause_le_H_C C c x Hc). nra.
Qed.

(** The least of the clause's sizes bounds H. *)
Lemma weakest_literal n C w c k x : is_3cnf n C -> In c C -> violates w c -> (1 <= k <= length c)%nat ->
  in_orthant n w x ->
  exists l, In l c /\ ((size w (variable l) x + 1) ^ 2) ^ k <= H_C C x.
Proof.
  intros HC Hc Hfalse Hk Hx.
  destruct (least_term c (fun l => size w (variable l) x)) as (l & Hl & Hleast); [intros ->; simpl in Hk; lia|].
  assert (Ht : 0 <= size w (variable l) x) by now apply Hx, (HC c Hc).
  exists l. split; [easy|]. eapply Rle_trans; [|apply (clause_le_H_C C c x Hc)].
  eapply Rle_trans; [|apply (violated_at_least w c x _ Hfalse Ht Hleast)]. apply Rle_pow; [nra | easy].
Qed.

(** Moving t away from 1 makes the clause cheaper, but the well charges more than that saves. *)
Lemma cost_of_violating k t : (1 <= k <= 3)%nat -> 0 <= t ->
  1 <= 6 / 5 / 4 ^ k * (((t + 1) ^ 2) ^ k - 1 / 2) + 4 * (1 - t ^ 2) ^ 2.
Proof.
  intros Hk Ht. assert (Hcases : (k = 1 \/ k = 2 \/ k = 3)%nat) by lia.
  destruct Hcases as [-> | [-> | ->]]; bernstein Ht 6%nat [18; 19; 20].
Qed.

Lemma exp_below_parabola t : 0 <= t -> exp (- 8 * t) <= (t - 1) ^ 2 + 1 / 50.
Proof.
  intros Ht. assert (Hpoly : 1 <= (1 + 2 * t) ^ 4 * ((t - 1) ^ 2 + 1 / 50)) by bernstein Ht 6%nat [19; 20].
  assert (Hexp : (1 + 2 * t) ^ 4 <= exp (2 * t) ^ 4) by (apply pow_incr; generalize (exp_ineq1_le (2 * t)); lra).
  apply (Rmult_le_reg_l (exp (2 * t) ^ 4)); [apply pow_lt, exp_pos|].
  rewrite <- exp_multiple, <- exp_plus at 1. replace (INR 4 * (2 * t) + -8 * t) with 0 by (simpl; ring).
  rewrite exp_0.
  eapply Rle_trans; [exact Hpoly | apply Rmult_le_compat_r; [generalize (pow2_ge_0 (t - 1)); lra | easy]].
Qed.

(** The factor (t_i + 1)^4 dominates both 1 and t_i, so one bound serves the orthant's mass and its moment. *)
Section Weighted.
  Variables (n : nat) (C : formula) (alpha beta L : R) (w : assignment) (c : clause) (i : nat).
  Hypothesis HC : is_3cnf n C.
  Hypothesis HL : 2 <= L.
  Hypothesis Hc : In c C.
  Hypothesis Hfalse : violates w c.
  Hypothesis Hi : (i < n)%nat.
  Notation E := (expect n beta L w).
  Notation weighted := (E (fun x => (size w i x + 1) ^ 4 * exp (- alpha * H_C C x))).

  Let fourth_nonneg t : 0 <= (t + 1) ^ 4.
  Proof. generalize (pow2_ge_0 ((t + 1) ^ 2)). lra. Qed.

  (** One false literal gives H >= 1 + 2 t, and the well makes a small t unlikely. *)
  Lemma weighted_at_paper_alpha : c <> [] -> 4 <= alpha -> 8 <= beta -> weighted <= 5 / 6 * exp (- alpha).
  Proof.
    intros Hnonempty Halpha Hbeta. destruct (HC c Hc) as (_ & Hvars). destruct c as [|l rest]; [easy|].
    assert (Hj : (variable l < n)%nat) by (apply Hvars; now left). set (j := variable l) in *.
    apply Rle_trans with (E (fun x => exp (- alpha) *
      ((size w j x - 1) ^ 2 * (size w i x + 1) ^ 4 + / 50 * (size w i x + 1) ^ 4))).
    - apply expect_le; auto. intros x Hx. pose proof (Hx j Hj) as Ht.
      assert (Hrest : ((0 + 1) ^ 2) ^ length rest <= H_clause rest x).
      { apply (violated_at_least w); [intros l' Hl' | lra | intros l' Hl'; apply Hx]; auto with datatypes. }
      rewrite Rplus_0_l, !pow1 in Hrest.
      assert (Hlarge : 1 + 2 * size w j x <= H_C C x).
      { eapply Rle_trans; [|apply (clause_le_H_C C _ x Hc)].
        change (H_clause (l :: rest) x) with (factor l x ^ 2 * H_clause rest x).
        rewrite (factor_by_size w), Hfalse by now left. fold j. nra. }
      assert (Hexp : exp (- alpha * H_C C x) <= exp (- alpha) * ((size w j x - 1) ^ 2 + 1 / 50)).
      { eapply Rle_trans; [|apply Rmult_le_compat_l, exp_below_parabola, Ht; apply exp_nonneg].
        rewrite <- exp_plus. apply exp_mono. nra. }
      generalize (Rmult_le_compat_l _ _ _ (fourth_nonneg (size w i x)) Hexp). lra.
    - rewrite expect_scale, expect_plus, expect_scale,
        (expect_one_variable n beta L w HL (fun t => (t + 1) ^ 4)) by auto.
      assert (4 / beta <= 1 / 2) by (apply div_le; lra).
      generalize (true_times_false n beta L w j i Hbeta HL Hj Hi) (fourth_moment beta L Hbeta HL)
        (exp_pos (- alpha)). nra.
  Qed.

  Lemma weighted_tilt j : 16 <= beta -> (j < n)%nat ->
    E (fun x => (size w i x + 1) ^ 4 * exp (beta / 2 * (1 - size w j x ^ 2) ^ 2)) <= 16 * exp 1.
  Proof.
    intros Hbeta Hj. pose proof (exp_pos 1).
    apply (expect_two_variables n beta L w HL (fun t => (t + 1) ^ 4)
      (fun t => exp (beta / 2 * (1 - t ^ 2) ^ 2))); auto.
    - eapply Rle_trans; [apply tilted_mean; auto|]. generalize (fourth_moment (beta / 2) L ltac:(lra) HL). nra.
    - apply Rmult_le_compat; try (apply mean_nonneg; auto using exp_nonneg); [apply fourth_moment; lra|].
      rewrite (mean_eq _ _ _ (fun t => 1 * exp (beta / 2 * (1 - t ^ 2) ^ 2))) by (intros; ring).
      eapply Rle_trans; [apply (tilted_mean beta L (fun _ => 1)); auto using Rle_0_1|]. rewrite mean_const; lra.
  Qed.

  (** Half of the well pays for moving the weakest literal, and there are three literals at most. *)
  Lemma weighted_at_small_alpha k gap : (1 <= k <= length c)%nat -> 2 <= gap -> 8 * gap <= beta ->
    6 / 5 * gap / 4 ^ k <= alpha ->
    weighted <= 48 * exp 1 * exp (- alpha / 2 - gap).
  Proof.
    intros Hk Hgap Hbeta Halpha. destruct (HC c Hc) as (Hwidth & Hvars).
    set (tilt l x := (size w i x + 1) ^ 4 * exp (beta / 2 * (1 - size w (variable l) x ^ 2) ^ 2)).
    apply Rle_trans with (E (fun x => exp (- alpha / 2 - gap) * sum_over c (fun l => tilt l x))).
    - apply expect_le; [easy | auto | unfold tilt; auto |]. intros x Hx.
      destruct (weakest_literal n C w c k x HC Hc Hfalse Hk Hx) as (l & Hl & Hlarge).
      apply Rle_trans with (exp (- alpha / 2 - gap) * tilt l x).
      2: { apply Rmult_le_compat_l, (term_le_sum c (fun l => tilt l x)); unfold tilt;
             auto using exp_nonneg, Rmult_le_pos. }
      unfold tilt. rewrite (Rmult_comm (exp _)), Rmult_assoc, <- exp_plus.
      apply Rmult_le_compat_l, exp_mono; [easy|].
      pose proof (Hx _ (Hvars l Hl)) as Ht. set (t := size w (variable l) x) in *.
      pose proof (Rmult_le_compat_l gap _ _ ltac:(lra) (cost_of_violating k t ltac:(lia) Ht)) as Hcost.
      assert (1 <= ((t + 1) ^ 2) ^ k) by (apply pow_R1_Rle; nra).
      assert (0 <= 6 / 5 * gap / 4 ^ k) by (apply Rdiv_le_0_compat, pow_lt; lra).
      assert (6 / 5 * gap / 4 ^ k * (((t + 1) ^ 2) ^ k - 1 / 2) <= alpha * (H_C C x - 1 / 2))
        by (apply Rmult_le_compat; lra).
      generalize (Rmult_le_compat_r _ _ _ (pow2_ge_0 (1 - t ^ 2)) Hbeta). lra.
    - unfold tilt. rewrite expect_scale, expect_sum, Rmult_comm by auto.
      apply Rmult_le_compat_r; [apply exp_nonneg|].
      apply Rle_trans with (INR (length c) * (16 * exp 1)).
      + apply sum_at_most. intros l Hl. apply weighted_tilt; [lra | auto].
      + apply le_INR in Hwidth. simpl in Hwidth. generalize (exp_pos 1). nra.
  Qed.
End Weighted.
