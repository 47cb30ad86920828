(** Stirling's formula, with the first two terms of its series as bounds on the error. *)

Require Export OrthantWallis.

Definition stirling_error (n : R) : R := ln (factorial n) - (n * ln n - n + ln (2 * PI * n) / 2).

Definition error_most (n : R) : R := 1 / (12 * n).
Definition error_least (n : R) : R := 1 / (12 * n) - 1 / (360 * n ^ 3).

Lemma ln_double_pi n : 0 < n -> ln (2 * PI * n) = ln 2 + ln PI + ln n.
Proof. intros. pose proof PI_RGT_0. rewrite !ln_mult; lra. Qed.

Lemma stirling_error_step n : integer n -> 0 < n ->
  stirling_error n - stirling_error (n + 1) = (n + 1 / 2) * ln (1 + / n) - 1.
Proof.
  intros Hn Hpos. unfold stirling_error. pose proof (factorial_pos n).
  replace (1 + / n) with ((n + 1) / n) by (field; lra).
  rewrite !ln_double_pi, factorial_succ, ln_mult, ln_div by (assumption || lra). lra.
Qed.

Lemma rises_from_0 (h slope : R -> R) y : 0 < y -> (forall x, 0 <= x -> is_derive h x (slope x)) ->
  (forall x, 0 < x -> 0 < slope x) -> h 0 < h y.
Proof.
  intros Hy Hh Hslope. destruct (MVT_cor2 h slope 0 y Hy) as (x & E & [Hx _]).
  - intros x Hx. now apply is_derive_Reals, Hh.
  - generalize (Hslope x Hx). nra.
Qed.

Local Ltac positive :=
  first [ lra
        | (apply pow_lt || apply Rdiv_lt_0_compat || apply Rmult_lt_0_compat || apply Rplus_lt_0_compat);
          positive ].

Lemma ln_below y : 0 < y -> ln (1 + y) < (1 + y ^ 2 / (12 * (1 + y))) * (2 * y / (2 + y)).
Proof.
  intros Hy. apply Rminus_lt_0. pattern y. eapply Rle_lt_trans; cycle 1.
  - apply (rises_from_0 (fun y => (1 + y ^ 2 / (12 * (1 + y))) * (2 * y / (2 + y)) - ln (1 + y))
      (fun y => y ^ 4 / (6 * (1 + y) ^ 2 * (2 + y) ^ 2)) y Hy); intros x Hx; [| positive].
    auto_derive; [| field]; lra.
  - cbv beta. rewrite !Rplus_0_r, ln_1. lra.
Qed.

Lemma ln_above y : 0 < y ->
  (1 + y ^ 2 / (12 * (1 + y)) - (y ^ 3 - (y / (1 + y)) ^ 3) / 360) * (2 * y / (2 + y)) < ln (1 + y).
Proof.
  intros Hy. apply Rminus_lt_0. eapply Rle_lt_trans; cycle 1.
  - apply (rises_from_0 (fun y => ln (1 + y)
        - (1 + y ^ 2 / (12 * (1 + y)) - (y ^ 3 - (y / (1 + y)) ^ 3) / 360) * (2 * y / (2 + y)))
      (fun y => y ^ 6 * (3 * y ^ 2 + 20 * y + 20) / (180 * (1 + y) ^ 4 * (2 + y) ^ 2)) y Hy);
      intros x Hx; [| positive].
    auto_derive; [| field]; lra.
  - cbv beta. rewrite !Rplus_0_r, ln_1. lra.
Qed.

(** Each step takes more from the error than from its lower bound, and less than from its upper one. *)
Lemma stirling_steps n : integer n -> 0 < n ->
  error_least n - error_least (n + 1) < stirling_error n - stirling_error (n + 1) < error_most n - error_most
    (n + 1).
Proof.
  intros Hn Hpos. rewrite stirling_error_step by assumption. pose proof (Rinv_0_lt_compat n Hpos) as Hy.
  assert (Hhalf : 0 < n + 1 / 2) by lra. unfold error_least, error_most. split.
  - eapply Rle_lt_trans, Rplus_lt_compat_r, Rmult_lt_compat_l, ln_above; auto. apply Req_le. field. lra.
  - eapply Rlt_le_trans; [apply Rplus_lt_compat_r, Rmult_lt_compat_l, ln_below; auto |]. apply Req_le. field.
    lra.
Qed.

Lemma stirling_later n m : integer n -> 0 < n -> integer m -> n <= m ->
  error_least n - error_least m <= stirling_error n - stirling_error m <= error_most n - error_most m.
Proof.
  intros Hn Hpos. revert m. apply integers_from; [exact Hn | lra |].
  intros m Hm Hle. generalize (stirling_steps m Hm). lra.
Qed.

Lemma error_bounds_small m : 1 <= m -> 0 < error_least m * m <= 1 / 12 /\ error_most m * m = 1 / 12.
Proof.
  intros Hm. unfold error_least, error_most. split; [| field; lra].
  replace (_ * m) with (1 / 12 - / m ^ 2 / 360) by (field; lra).
  assert (0 < / m ^ 2 <= / 1) by (split; [apply Rinv_0_lt_compat | apply Rinv_le_contravar]; nra). lra.
Qed.

(** The error tends to 0, by Wallis's bounds. *)
Lemma stirling_error_small m : integer m -> 1 <= m -> -1 <= stirling_error m * m <= 1.
Proof.
  intros Hm Hpos. pose proof PI_RGT_0. pose proof (central_pos m).
  set (ratio := PI * central m ^ 2 * m). assert (Hratio : 0 < ratio) by (unfold ratio; positive).
  assert (E : ln ratio = 2 * (stirling_error (2 * m) - 2 * stirling_error m)).
  { unfold ratio, stirling_error. rewrite !ln_double_pi, !ln_mult, ln_pow by positive. unfold central.
    pose proof (factorial_pos m). pose proof (factorial_pos (2 * m)).
    assert (0 < power 4 m) by (apply power_pos; lra).
    rewrite ln_div, ln_mult, ln_pow, ln_power by positive. replace 4 with (2 * 2) by ring.
    rewrite ln_mult by lra. cbn. lra. }
  assert (Hln : - (1 / 2) <= ln ratio * m <= 0).
  { destruct (wallis_bounds m Hm) as [Hhigh Hlow]; [lra |]. fold ratio in Hhigh. split.
    - generalize (exp_ineq1_le (- ln ratio)). rewrite exp_Ropp, exp_ln by exact Hratio.
      enough (/ ratio * m <= m + 1 / 2) by nra. rewrite Rmult_comm. apply Rle_div_l; [exact Hratio |].
      apply (Rmult_le_compat_r m) in Hlow; unfold ratio; lra.
    - apply ln_le in Hhigh; [| exact Hratio]. rewrite ln_1 in Hhigh. nra. }
  destruct (stirling_later m (2 * m)) as [Hlow Hhigh]; auto using integer_mult, integer_IZR; try lra.
  apply (Rmult_le_compat_r m) in Hlow, Hhigh; try lra. rewrite E in Hln.
  generalize (error_bounds_small m) (error_bounds_small (2 * m)). lra.
Qed.

Lemma stirling_weak n : integer n -> 1 <= n -> error_least n <= stirling_error n <= error_most n.
Proof.
  intros Hn Hpos. split; apply Rminus_le, (bounded_multiples 2 n); intros m Hm Hle;
    destruct (stirling_later n m) as [Hlow Hhigh]; auto; try lra;
    apply (Rmult_le_compat_r m) in Hlow, Hhigh; try lra;
    generalize (error_bounds_small m) (stirling_error_small m Hm); lra.
Qed.

(** Name: a factorial is Stirling's formula, with a new variable for the error. *)
Lemma rule_name_factorial n : integer n -> 0 < n ->
  exists r, 0 < r /\ 1 / (12 * n) - 1 / (360 * n ^ 3) < r /\ r < 1 / (12 * n) /\
    factorial n = exp (n * ln n - n + ln (2 * PI * n) / 2 + r).
Proof.
  intros Hn Hpos. exists (stirling_error n). pose proof (integer_gap 0 n (integer_IZR 0) Hn Hpos) as Hone.
  assert (H : error_least n < stirling_error n < error_most n).
  { generalize (stirling_steps n Hn Hpos) (stirling_weak (n + 1) (integer_plus _ _ Hn (integer_IZR 1))). lra.
    }
  repeat split; try apply H.
  - destruct (error_bounds_small n) as [[? _] _]; nra.
  - unfold stirling_error. now rewrite Rplus_minus, exp_ln by apply factorial_pos.
Qed.
