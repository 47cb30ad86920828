(** Examples of the tactics of calculus. *)

Require Import OrthantMotion.

(** * Derivatives *)

Goal forall a y, 0 < y -> is_derive (fun x => a * x ^ 3 - 2 * ln x + / x ^ 2) y (3 * a * y ^ 2 - 2 * / y - 2 * / y ^ 3).
Proof. intros. derive. Qed.

Goal forall y, is_derive (fun x => exp (- x) * sin x + integral 0 1 cos) y (exp (- y) * cos y - exp (- y) * sin y).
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

Goal forall y, 0 <= y <= 1 -> continuous_at_in (fun z => 0 <= z <= 1) (fun x => power x (1 / 3) + sqrt (1 - x)) y.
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
