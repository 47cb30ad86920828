(** Examples for the tactics [ranges] and [add_up]. *)

Require Import OrthantAddUp.

Ltac proves := intros; ranges.
Ltac rejects claim := assert_fails (assert claim by proves).

(** Numbers *)
Goal 0 < PI - 314159 / 100000. proves. Qed.
Goal 0 < exp 1 - 2718281828459045235360287 / 1000000000000000000000000. proves. Qed.
Goal 0 < 2 - exp (-1000000000) - 1 /\ ln (exp (-1000000000)) < -5 /\ 1 < exp (exp (exp 10)).
  repeat split; ranges.
Qed.
Goal factorial 10 = 3628800 /\ binom 10 3 = 120 /\ floor (7 / 2) = 3. repeat split; ranges. Qed.
Goal power 4 (3 / 2) = 8 /\ power 2 10 = 1024. split; ranges. Qed.
Goal 1 < exp (/ 10 ^ 60). Fail ranges. ranges_at 256. Qed.
Goal sin 100 < -1 / 2 /\ 0 < cos 1 /\ atan 1 < 0.79. repeat split; ranges. Qed.

(** Signs *)
Goal forall x, 0 < x -> 0 < / x. proves. Qed.
Goal forall x y, 0 < x ^ 2 -> 0 <= y -> 0 < / x ^ 2 + sqrt y. proves. Qed.
Goal forall x, 0 < x -> x <= 1 -> 0 <= - ln x. proves. Qed.
Goal forall x, 0 <= x -> x <= 1 -> power x (1 / 3) <= 1. proves. Qed.
Goal forall n, 0 <= n -> 0 <= n - ln 2 * n. proves. Qed.
Goal forall x, 0 < x -> 0 < PI - x -> 0 < sin x. proves. Qed.
Goal forall x, 0 <= x -> 0 <= 1 / 2 * PI - x -> 0 <= cos x. proves. Qed.
Goal forall x, has_power (x - 1) (- (1 / 2)) -> 1 < x. proves. Qed.

(** Multiples of hypotheses, and products *)
Goal forall x, 0 <= -1 / 3 + x -> 0 <= -1 + 3 * x. proves. Qed.
Goal forall x y, x < y -> 0 < exp x * / (2 * y - 2 * x). proves. Qed.
Goal forall x y, x <> y -> 0 < (y - x) ^ 2. proves. Qed.
Goal forall x y, 1 <= x * y -> 0 <= ln (2 * y * x). proves. Qed.
Goal forall x y, 0 <= x -> x * y <= 1 -> 2 <= y -> 2 * x <= 1. proves. Qed.
Goal forall x y, exp x + y ^ 2 <= 1 -> x <= 0. proves. Qed.

(** Quotients *)
Goal forall k n, 1 <= k -> k <= n -> ln (k * / n) <= 0. proves. Qed.
Goal forall k n, 0 < n -> k <= sqrt n -> k * power n (-1 / 2) <= 1. proves. Qed.
Goal forall x y, y <= exp x -> y * exp (- x) <= 1. proves. Qed.

(** Integers *)
Goal forall n, integer n -> 3 < 2 * n -> 2 <= n. proves. Qed.
Goal forall k n, integer k -> integer n -> k < n -> 0 <= sqrt (n - k) - 1. proves. Qed.
Goal forall n, integer n -> 0 < n < 1 -> False. proves. Qed.
Goal forall n, integer n -> 0 <= n -> integer (exp (ln 2 * n) + binom n 2 * power (-1) n). proves. Qed.
Goal forall n, integer (n / 2) -> integer (1 / 2 * n + 1). proves. Qed.
Goal forall n, integer n -> 3 <= n -> 6 <= factorial n + binom n (n - 1). proves. Qed.

(** Long sums *)
Goal 1.64 <= sum 1 300 (fun k => / k ^ 2) <= 1.645. add_up 30. Qed.
Goal forall x n, n = 20 -> 0 <= x <= 1 -> sum 1 n (fun k => ln k * x) <= 43. intros. add_up 30. Qed.

(** False claims. Coq's functions are total, with / 0 = 0 and ln 0 = 0. *)
Goal True.
  rejects False.
  rejects (PI < 3.14159).
  rejects (forall x, 0 <= x -> 0 < / x).
  rejects (forall x, 0 <= x <= 1 / 2 -> ln x < 0).
  rejects (forall x, 0 <= x <= PI -> 0 < sin x).
  rejects (forall x, has_power x 3 -> 0 <= x).
  rejects (forall n, 3 < 2 * n -> 2 <= n).
  rejects (forall n, integer n -> integer (exp (ln 2 * n))).
  rejects (forall k n, k <= n -> k / n <= 1).
  assert_fails (assert (sum 1 300 (fun k => / k ^ 2) <= 1.64) by add_up 30).
  exact I.
Qed.
