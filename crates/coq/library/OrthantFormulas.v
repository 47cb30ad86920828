(** The sums and series whose values are known. *)

From Coq Require Import Lia.
Require Export OrthantSums.

Lemma partial_sum_Reals f n : partial_sum 0 (S n) f = sum_f_R0 (fun i => f (INR i)) n.
Proof. rewrite <- sum_n_partial, sum_n_Reals. apply sum_eq. intros. now rewrite Rplus_0_l. Qed.

(** Binomial: the binomial theorem. *)
Lemma rule_binomial c a b n f : integer n -> 0 <= n ->
  (forall k, integer k -> 0 <= k <= n -> f k = c * binom n k * power a k * power b (n - k)) ->
  sum 0 n f = c * power (a + b) n.
Proof.
  intros Hn Hpos H. destruct (integer_nat n Hn Hpos) as [m ->]. unfold sum.
  rewrite Rminus_0_r, <- S_INR, natural_INR, partial_sum_Reals, power_INR, binomial, scal_sum.
  apply sum_eq. intros i Hi. assert (0 <= INR i <= INR m) by auto using pos_INR, le_INR.
  rewrite H, binom_factorials, <- minus_INR, !factorial_INR, !power_INR by auto using integer_INR.
  unfold Binomial.C. ring.
Qed.

(** Exponential: the power series of [exp]. *)
Lemma rule_exponential c x f : (forall k, integer k -> 0 <= k -> f k = c * power x k / factorial k) ->
  series 0 f = c * exp x.
Proof.
  intros H. rewrite <- (is_pseries_unique _ _ _ (is_exp_Reals x)). unfold PSeries. rewrite <- Series_scal_l.
  apply Series_ext. intros i.
  rewrite Rplus_0_l, H, power_INR, factorial_INR by auto using integer_INR, pos_INR.
  unfold Rdiv. ring.
Qed.
