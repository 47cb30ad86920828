(** Examples of [same], [follows] and [evident], and false goals that they must reject. *)

Require Import OrthantEvident.

(** * Fractions *)

Goal forall x y, x <> 0 -> 0 < (x + y) ^ 2 -> 1 / x - 1 / (x + y) = y / (x ^ 2 + x * y).
Proof. intros. same. Qed.

Goal forall x y, x ^ 2 + x * y <> 0 -> (2 * x + 2 * y) / (x + y) = 2.
Proof. intros. same. Qed.

Goal forall x, 0 < x -> 1 / (1 + 1 / (1 + 1 / x)) = (x + 1) / (2 * x + 1).
Proof. intros. same. Qed.

Goal forall x, 0 < x -> sin (x / (1 + x)) = sin (1 - 1 / (1 + x)).
Proof. intros. same. Qed.

Goal forall u v z, (u + v + z) ^ 33 + (u + 1) ^ 2 = (z + u + v) ^ 33 + u ^ 2 + 2 * u + 1.
Proof. intros. same. Qed.

(** * Exponentials, logarithms and powers *)

Goal forall x y, exp (x - y) * exp (y + 1) ^ 2 = exp x * exp y * exp 2.
Proof. intros. same. Qed.

Goal forall x, 0 < x -> ln (12 * x ^ 2 / (1 + x)) = 2 * ln 2 + ln 3 + 2 * ln x - ln (x + 1).
Proof. intros. same. Qed.

Goal forall x n, 0 < x -> power x (n + 3 / 2) = x * sqrt x * exp (n * ln x).
Proof. intros. same. Qed.

Goal forall x, -1 <= x -> sqrt (12 + 12 * x) * sqrt (1 + x) = 2 * sqrt 3 * (x + 1).
Proof. intros. same. Qed.

Goal forall x y, 0 < x -> 0 < y -> sqrt (x ^ 2 + 2 * x * y + y ^ 2) = sqrt ((x + y) ^ 2).
Proof. intros. same. Qed.

Goal power (1 + 1 / 10 ^ 6) 1000000 = power (1000001 / 1000000) 1000000.
Proof. same. Qed.

Goal forall n, integer n -> power (-2) (2 * n + 1) = - 2 * power 4 n.
Proof. intros. same. Qed.

Goal forall x, 0 <= x * (1 - x) -> sqrt (x * (1 - x)) ^ 2 = x - x ^ 2.
Proof. intros. same. Qed.

Goal forall x y, 0 < x -> 0 < y -> ln (x ^ 2 + 3 * x * y + 2 * y ^ 2) = ln (x + y) + ln (x + 2 * y).
Proof. intros. same. Qed.

Goal forall x, has_power (1 - x) (-1 / 2) -> power (1 - x) (-1 / 2) ^ 2 * (1 - x) = 1.
Proof. intros. same. Qed.

(** * Other functions *)

Goal forall x y, x <= y -> Rmin x y + Rabs (x - y) = Rmax x y.
Proof. intros. same. Qed.

Goal forall n x, integer n -> 0 <= x < 1 -> floor (n + x + 2) + ceil (7 / 2) = n + 6.
Proof. intros. same. Qed.

Goal forall n, integer n -> 0 <= n -> factorial (n + 2) = 2 * binom (n + 2) n * factorial n.
Proof. intros. same. Qed.

Goal forall x, sin (PI / 2 - x) ^ 2 + sin (- x) ^ 2 + cos (2 * PI / 3) + atan (-1) = 1 / 2 - PI / 4.
Proof. intros. same. Qed.

(** * Comparisons *)

Goal forall x y, 0 < x -> 0 <= y / x - exp x / (1 + x) -> 0 <= y + x * y - x * exp x.
Proof. intros x y ? H. follows H. Qed.

Goal forall x y z, x + 1 <> 0 -> 0 <= y * (x + 1) / Rabs (x + 1) - z ->
  0 <= x * y / Rabs (x + 1) + y / Rabs (x + 1) - z.
Proof. intros x y z ? H. follows H. Qed.

Goal forall n, integer n -> 0 < 2 * n - 3 -> 0 <= n - 2.
Proof. intros n ? H. follows H. Qed.

Goal forall x y, x - y <> 0 -> 0 < (y - x) ^ 2.
Proof. intros x y H. follows H. Qed.

Goal forall x y, 0 < x -> 0 < x * y + x ^ 2 -> has_power (x + y) y /\ ln (exp x) > 0.
Proof. intros. evident. Qed.

Goal forall x y, x * y < 0 -> 0 <= y * x -> x = 7.
Proof. intros. same. Qed.

(** * False goals *)

Goal forall x y n : R, integer n -> 0 <= x * y -> True.
Proof.
  intros x y n N H.
  assert_fails (assert (x / x = 1) by same).
  assert_fails (assert (sqrt (x ^ 2) = x) by same).
  assert_fails (assert (sqrt (x * y) = sqrt x * sqrt y) by same).
  assert_fails (assert (exp (ln x) = x) by same).
  assert_fails (assert (factorial (n + 1) = (n + 1) * factorial n) by same).
  assert_fails (assert (power (-1) n = 1) by same).
  assert_fails (assert (0 <= y) by follows H).
  assert_fails (assert (0 < x * y) by follows H).
  assert_fails (assert (integer (n / 2)) by evident).
  exact I.
Qed.
