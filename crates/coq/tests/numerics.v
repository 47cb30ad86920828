(** Examples of the tactics [taylor] and [quadrature]. *)

Require Import OrthantRules OrthantTaylor OrthantQuadrature.

(** * Taylor forms *)

Goal forall x, 1 <= x <= 5 / 4 -> 0 < exp x - x ^ 2 - 17 / 10.
Proof. intros. taylor 3 64. Qed.

(** The form may touch zero. *)
Goal forall x, -1 / 2 <= x <= 1 / 2 -> 0 <= exp x - x - 1 /\ 0 <= cos x + x ^ 2 - 1 /\ 0 <= x - ln (x + 1).
Proof. intros. repeat split; taylor 2 64. Qed.

Goal forall x y, 1 <= x <= 9 / 8 -> 2 <= y <= 17 / 8 ->
  0 < atan (x * y) + sqrt y * / x ^ 2 + power (x + y) (3 / 2) - sin x - 34 / 5.
Proof. intros. taylor 4 64. Qed.

(** What is unbounded or not analytic is held. *)
Goal forall x y, 0 <= x <= 1 -> 0 <= y -> 0 <= x ^ 2 - x + y + Rabs (x - 1 / 3) + 1 / 4.
Proof. intros. taylor 2 64. Qed.

Goal forall x, -1 <= x <= 1 -> True.
Proof.
  intros.
  assert_fails (assert (0 < exp x - x - 1) by taylor 2 64).
  assert_fails (assert (0 <= x - sin x) by taylor 5 64).
  assert_fails (assert (0 <= / x + 100) by taylor 2 64).
  easy.
Qed.

(** * Quadrature *)

Goal 785398 / 1000000 <= integral 0 1 (fun x => / (x ^ 2 + 1)) <= 785399 / 1000000.
Proof.
  quadrature 64 [Upto (0 # 1) Range; Upto (1 # 2) (Taylor 12); Upto (1 # 1) (Taylor 12); Beyond Range].
Qed.

Goal 99 / 100 <= integral 0 p_infty (fun x => / (x + 1) ^ 2) <= 13 / 10.
Proof.
  quadrature 64 [Upto (0 # 1) Range; Upto (1 # 1) (Taylor 8); Upto (4 # 1) (Taylor 8);
    Upto (16 # 1) (Taylor 8); Upto (128 # 1) (Taylor 8);
    Beyond (Majorant (fun x => - / x) (fun x => / x ^ 2))].
  intros x _ X. assert (0 < / (x + 1) ^ 2) by (apply Rinv_0_lt_compat; nra).
  assert (/ (x + 1) ^ 2 <= / x ^ 2) by (apply Rinv_le_contravar; nra). lra.
Qed.

(** A limit is a parameter, so the last piece is only partly covered. *)
Goal forall b, 1 <= b <= 2 -> 17 / 10 <= integral 0 b (fun x => exp x) <= 64 / 10.
Proof.
  intros. quadrature 64 [Upto (0 # 1) Range; Upto (1 # 1) (Taylor 6); Upto (2 # 1) (Taylor 6); Beyond Range].
Qed.

Goal forall b, 1 <= b <= 2 -> integral 0 b (fun x => - Rabs (x - 1) - 1) <= -149 / 100.
Proof.
  intros. quadrature 64 [Upto (0 # 1) Range; Upto (1 # 1) (Taylor 2); Upto (2 # 1) (Taylor 2); Beyond Range].
Qed.

Goal forall b, 1 <= b <= 2 -> True.
Proof.
  intros.
  assert_fails (assert (2 <= integral 0 b (fun x => exp x)) by
    quadrature 64 [Upto (0 # 1) Range; Upto (2 # 1) (Taylor 6); Beyond Range]).
  assert_fails (assert (integral 0 1 (fun x => x) <= 49 / 100) by
    quadrature 64 [Upto (0 # 1) Range; Upto (1 # 1) (Taylor 2); Beyond Range]).
  easy.
Qed.
