(** First facts about the functions of the claim language. *)

From Coq Require Import Lia.
Require Export OrthantLanguage.

(** * Integers *)

Lemma integer_IZR n : integer (IZR n).
Proof. now exists n. Qed.

Lemma integer_INR n : integer (INR n).
Proof. rewrite INR_IZR_INZ. apply integer_IZR. Qed.

Lemma integer_plus a b : integer a -> integer b -> integer (a + b).
Proof. intros [m ->] [n ->]. rewrite <- plus_IZR. apply integer_IZR. Qed.

Lemma integer_opp a : integer a -> integer (- a).
Proof. intros [m ->]. rewrite <- opp_IZR. apply integer_IZR. Qed.

Lemma integer_minus a b : integer a -> integer b -> integer (a - b).
Proof. intros. now apply integer_plus, integer_opp. Qed.

Lemma integer_mult a b : integer a -> integer b -> integer (a * b).
Proof. intros [m ->] [n ->]. rewrite <- mult_IZR. apply integer_IZR. Qed.

Lemma integer_pow a n : integer a -> integer (a ^ n).
Proof. intros [m ->]. rewrite pow_IZR. apply integer_IZR. Qed.

Lemma integer_abs a : integer a -> integer (Rabs a).
Proof. intros [m ->]. rewrite <- abs_IZR. apply integer_IZR. Qed.

Lemma integer_min a b : integer a -> integer b -> integer (Rmin a b).
Proof. apply Rmin_case; auto. Qed.

Lemma integer_max a b : integer a -> integer b -> integer (Rmax a b).
Proof. apply Rmax_case; auto. Qed.

Lemma integer_floor a : integer (floor a).
Proof. apply integer_IZR. Qed.

Lemma integer_ceil a : integer (ceil a).
Proof. apply integer_opp, integer_floor. Qed.

Lemma integer_factorial a : integer (factorial a).
Proof. apply integer_INR. Qed.

(** Distinct integers are at least 1 apart. *)
Lemma integer_gap a b : integer a -> integer b -> a < b -> a + 1 <= b.
Proof. intros [m ->] [n ->] H%lt_IZR. rewrite <- plus_IZR. apply IZR_le. lia. Qed.

Lemma integer_nat a : integer a -> 0 <= a -> exists n, a = INR n.
Proof. intros [m ->] H%le_IZR. exists (Z.to_nat m). now rewrite INR_IZR_INZ, Z2Nat.id. Qed.

(** * Rounding *)

Lemma floor_IZR n : floor (IZR n) = IZR n.
Proof. unfold floor. now rewrite Raux.Zfloor_IZR. Qed.

Lemma floor_integer a : integer a -> floor a = a.
Proof. intros [m ->]. apply floor_IZR. Qed.

Lemma floor_bounds a : floor a <= a < floor a + 1.
Proof. split; [apply Raux.Zfloor_lb | apply Raux.Zfloor_ub]. Qed.

Lemma floor_unique n a : integer n -> n <= a < n + 1 -> floor a = n.
Proof. intros [m ->] H. unfold floor. f_equal. apply Raux.Zfloor_imp. now rewrite plus_IZR. Qed.

Lemma floor_shift a n : integer n -> floor (a + n) = floor a + n.
Proof.
  intros H. apply floor_unique; [apply integer_plus; auto using integer_floor |].
  pose proof (floor_bounds a). lra.
Qed.

Lemma natural_IZR n : natural (IZR n) = Z.to_nat n.
Proof. unfold natural. now rewrite Raux.Zfloor_IZR. Qed.

Lemma natural_INR n : natural (INR n) = n.
Proof. now rewrite INR_IZR_INZ, natural_IZR, Nat2Z.id. Qed.

Lemma INR_natural a : integer a -> 0 <= a -> INR (natural a) = a.
Proof. intros I H. destruct (integer_nat a I H) as [n ->]. now rewrite natural_INR. Qed.

Lemma natural_succ a : integer a -> 0 <= a -> natural (a + 1) = S (natural a).
Proof. intros I H. destruct (integer_nat a I H) as [n ->]. now rewrite <- S_INR, !natural_INR. Qed.

(** * Factorials and binomial coefficients *)

Lemma factorial_INR n : factorial (INR n) = INR (fact n).
Proof. unfold factorial. now rewrite natural_INR. Qed.

Lemma factorial_ge_1 a : 1 <= factorial a.
Proof. apply (le_INR 1), lt_O_fact. Qed.

Lemma factorial_pos a : 0 < factorial a.
Proof. pose proof (factorial_ge_1 a). lra. Qed.

Lemma factorial_0 : factorial 0 = 1.
Proof. apply (factorial_INR 0). Qed.

Lemma factorial_succ a : integer a -> 0 <= a -> factorial (a + 1) = (a + 1) * factorial a.
Proof.
  intros I H. unfold factorial. now rewrite natural_succ, fact_simpl, mult_INR, S_INR, INR_natural.
Qed.

Lemma binom_INR n k : binom n (INR k) = falling n k / INR (fact k).
Proof.
  unfold binom. pose proof (pos_INR k). destruct Rlt_dec; [lra |]. now rewrite natural_INR, factorial_INR.
Qed.

Lemma binom_negative n k : k < 0 -> binom n k = 0.
Proof. unfold binom. now destruct Rlt_dec. Qed.

Lemma falling_fact n k : (k <= n)%nat -> falling (INR n) k * INR (fact (n - k)) = INR (fact n).
Proof.
  induction k as [| k IH]; intros H; cbn [falling]; [rewrite Nat.sub_0_r; ring |].
  rewrite <- IH, <- minus_INR by lia. replace (n - k)%nat with (S (n - S k)) by lia.
  rewrite fact_simpl, mult_INR. ring.
Qed.

Lemma binom_factorials n k : integer n -> integer k -> 0 <= k <= n ->
  binom n k = factorial n / (factorial k * factorial (n - k)).
Proof.
  intros In Ik H. destruct (integer_nat n) as [i ->], (integer_nat k) as [j ->]; try easy; try lra.
  assert (L : (j <= i)%nat) by now apply INR_le.
  rewrite <- minus_INR, binom_INR, !factorial_INR, <- (falling_fact i j L) by easy.
  field. split; apply INR_fact_neq_0.
Qed.

Lemma binom_beyond n k : integer n -> integer k -> 0 <= n < k -> binom n k = 0.
Proof.
  intros In Ik H. destruct (integer_nat n) as [i ->], (integer_nat k) as [j ->]; try easy; try lra.
  assert (L : (i < j)%nat) by now apply INR_lt.
  rewrite binom_INR. replace (falling (INR i) j) with 0; [lra |].
  clear - L. induction L as [| j _ IH]; cbn [falling]; [| rewrite <- IH]; ring.
Qed.

(** * Powers *)

Lemma power_exp a b : 0 < a -> power a b = exp (b * ln a).
Proof. unfold power. now destruct Rlt_dec. Qed.

Lemma power_pos a b : 0 < a -> 0 < power a b.
Proof. intros H. rewrite power_exp by easy. apply exp_pos. Qed.

Lemma power_of_0 b : b <> 0 -> power 0 b = 0.
Proof. unfold power. intros. repeat destruct Rlt_dec; try lra. now destruct Req_EM_T. Qed.

Lemma power_nonneg a b : 0 <= a -> 0 <= power a b.
Proof.
  intros [H | <-]; [now apply Rlt_le, power_pos |].
  unfold power. repeat destruct Rlt_dec; try lra. destruct Req_EM_T; lra.
Qed.

Lemma power_IZR a n : power a (IZR n) = powerRZ a n.
Proof.
  unfold power. rewrite Raux.Zfloor_IZR. destruct Rlt_dec; [now rewrite powerRZ_Rpower |].
  destruct Rlt_dec; [easy |]. replace a with 0 by lra. destruct Req_EM_T as [->%eq_IZR | N]; [easy |].
  destruct n; [easy | |]; cbn; rewrite pow_i, ?Rinv_0 by lia; easy.
Qed.

Lemma power_INR a n : power a (INR n) = a ^ n.
Proof. now rewrite INR_IZR_INZ, power_IZR, pow_powerRZ. Qed.

Lemma power_0 a : power a 0 = 1.
Proof. apply power_IZR. Qed.

Lemma power_1 a : power a 1 = a.
Proof. rewrite power_IZR. apply powerRZ_1. Qed.

Lemma power_half a : 0 <= a -> power a (1 / 2) = sqrt a.
Proof.
  intros [H | <-]; [| rewrite sqrt_0; apply power_of_0; lra].
  rewrite power_exp, <- Rpower_sqrt by easy. unfold Rpower. f_equal. lra.
Qed.

Lemma power_plus a b c : 0 < a -> power a (b + c) = power a b * power a c.
Proof. intros H. rewrite !power_exp, <- exp_plus by easy. f_equal. ring. Qed.

Lemma ln_power a b : 0 < a -> ln (power a b) = b * ln a.
Proof. intros H. now rewrite power_exp, ln_exp. Qed.
