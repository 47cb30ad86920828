(** Examples of the tactics of calculus. *)

Require Import OrthantFlow OrthantDiverge.

(** * Derivatives *)

Goal forall a y, 0 < y ->
  is_derive (fun x => a * x ^ 3 - 2 * ln x + / x ^ 2) y (3 * a * y ^ 2 - 2 * / y - 2 * / y ^ 3).
Proof. intros. derive. Qed.

Goal forall y,
  is_derive (fun x => exp (- x) * sin x + integral 0 1 cos) y (exp (- y) * cos y - exp (- y) * sin y).
Proof. intros. derive. Qed.

Goal forall y, 0 < y -> is_derive (fun x => sqrt x + atan x) y (1 / 2 * / sqrt y + / (1 + y ^ 2)).
Proof. intros. derive. Qed.

Goal forall y, 0 <= y -> True.
Proof.
  intros.
  assert_fails assert (is_derive (fun x => x ^ 2) y y) by derive.
  assert_fails assert (is_derive (fun x => Rabs x) y (/ Rabs y * y)) by derive.
  assert_fails assert (is_derive (fun x => floor x) y 0) by derive.
  exact I.
Qed.

(** * Continuity *)

Goal forall y, 0 <= y <= 1 ->
  continuous_at_in (fun z => 0 <= z <= 1) (fun x => power x (1 / 3) + sqrt (1 - x)) y.
Proof. intros. continuous. Qed.

Goal forall y, 0 < y -> continuous (fun x => Rmax (ln x / x) (power x x) * Rabs (x - 1)) y.
Proof. intros. continuous. Qed.

Goal forall y, 0 <= y -> True.
Proof.
  intros.
  assert_fails assert (continuous (fun x => / x) y) by continuous.
  assert_fails assert (continuous (fun x => power x (1 / 3)) y) by continuous.
  exact I.
Qed.

Goal forall x, 0 <= x -> 0 <= x - sin x.
Proof.
  intros x sign. apply (rule_monotone_down (fun x => x - sin x) (fun x => 1 - cos x) x 0 sign).
  - intros y inside. continuous.
  - intros y inside. split; [derive | pose proof (COS_bound y); lra].
  - rewrite sin_0. lra.
Qed.

(** * Limits *)

Goal filterlim (fun x => sqrt x * ln x) (above 0) (locally 0).
Proof. limit. Qed.

Goal forall a, filterlim (fun x => exp (x * ln (a * / x + 1))) (below p_infty) (locally (exp a)).
Proof. intros. limit. Qed.

Goal filterlim (fun x => (x - sin x) * / x ^ 3) (above 0) (locally (1 / 6)).
Proof. limit. Qed.

Goal filterlim (fun x => sqrt (x ^ 2 + x) + x) (above m_infty) (locally (-1 / 2)).
Proof. limit. Qed.

Goal filterlim (fun x => exp x * ln (1 + exp (- x))) (below p_infty) (locally 1).
Proof. limit. Qed.

Goal filterlim (fun x => x * (PI / 2 - atan x)) (below p_infty) (locally 1).
Proof. limit. Qed.

Goal filterlim (fun x => power (-1) x * / x) (within integer (Rbar_locally p_infty)) (locally 0).
Proof. limit. Qed.

Goal True.
Proof.
  assert_fails assert (filterlim (fun x => sin x * / x) (above 0) (locally 0)) by limit.
  assert_fails assert (filterlim (fun x => sin x) (below p_infty) (locally 0)) by limit.
  assert_fails assert (filterlim (fun x => ln (ln x)) (below p_infty) (locally 0)) by limit.
  exact I.
Qed.

(** * Convergence *)

Goal forall b : R, integrable m_infty p_infty (fun x => x ^ 2 * exp (- x ^ 4 + b * x)).
Proof. intros. converges. Qed.

Goal forall a : R, 0 < a -> integrable 0 p_infty (fun x => exp (- x + (a - 1) * ln x)).
Proof. intros. converges. Qed.

Goal forall a : R, 0 < a -> integrable 1 a (fun x => / x).
Proof. intros. converges. Qed.

Goal integrable 1 0 (fun x => ln x * / sqrt (1 - x)).
Proof. converges. Qed.

Goal integrable 2 p_infty (fun x => / x * / ln x ^ 2).
Proof. converges. Qed.

Goal forall b, summable 0 (fun k => power b k * / factorial k).
Proof. intros. converges. Qed.

Goal summable 1 (fun k => / k - ln (/ k + 1)).
Proof. converges. Qed.

Goal forall a b : R, 0 < a -> 0 < b -> integrable 1 p_infty (fun x => exp (- a * x) + exp (- b * x)).
Proof. intros. converges. Qed.

Goal integrable (-1) 1 (fun x => / sqrt (1 - x ^ 2)).
Proof. converges. Qed.

Goal forall b : R, integrable 0 b (fun x => x * floor (2 * x) + ceil (x / 3)).
Proof. intros. converges. Qed.

Goal forall n : R, integrable 0 1 (fun x => sum 1 n (fun k => power x k)).
Proof. intros. converges. Qed.

Goal summable 1 (fun k => factorial (k - 1) * / factorial (k + 1)).
Proof. converges. Qed.

Goal summable 0 (fun k => / binom (k + 3) k).
Proof. converges. Qed.

Goal ~ integrable 2 0 (fun x => / (x - 1) ^ 2).
Proof. diverges (below 1). Qed.

Goal ~ summable 2 (fun k => / k * / ln k).
Proof. diverges (below p_infty). Qed.

Goal True.
Proof.
  assert_fails assert (integrable 0 1 (fun x => / x)) by converges.
  assert_fails assert (integrable (-1) 1 (fun x => / x ^ 2)) by converges.
  assert_fails assert (summable 1 (fun k => / k)) by converges.
  assert_fails assert (~ integrable 0 1 (fun x => / sqrt x)) by diverges (above 0).
  exact I.
Qed.

(** * Integrals with the variable in a limit *)

Goal forall y : R, 0 < y -> is_derive (fun x : R => integral x (3 * x) (fun t => / t)) y 0.
Proof. intros. derive. Qed.

Goal forall y : R, continuous (fun x : R => integral m_infty x exp + integral x 1 sqrt) y.
Proof. intros. continuous. Qed.

Goal filterlim (fun x : R => integral x p_infty (fun t => exp (- t ^ 2))) (below p_infty) (locally 0).
Proof. limit. Qed.

(** * Refutations *)

Goal integrable 0 1 (fun x => x) -> integrable 0 1 (fun x => 1 / (x * sqrt x)) -> False.
Proof. intros harmless absurd. pole harmless (above 0). pole absurd (above 0). evident. Qed.
