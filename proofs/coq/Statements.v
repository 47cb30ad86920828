(** The theorems. Definitions.v holds all that they mention, and the other files hold their proofs. *)

From Orthant Require Import Definitions.
From Orthant Require Roots Coefficients CubeMean.

(** * The polynomial of a formula *)

(** Definitions 3.1 and 3.2: F_C is never negative, and its roots are the vertices of the models. *)
Theorem roots : forall n C alpha beta x, is_3cnf n C -> 0 < alpha -> 0 < beta ->
  0 <= F_C n C alpha beta x /\
  (F_C n C alpha beta x = 0 <->
   exists v, satisfies v C = true /\ forall i, (i < n)%nat -> x i = vertex v i).
Proof. exact Roots.roots_are_models. Qed.

(** Lemma A.2: up to a constant, -F_C is <theta, T(x)> for a theta within B = 64 m alpha + 2 beta.
    Its degree is at most 6, which the paper's d = 7 allows. *)
Theorem lemma_A2 : forall n C alpha beta, is_3cnf n C -> 0 < alpha -> 0 < beta ->
  exists theta,
    (forall x, polynomial n 6 theta x = F_C n C alpha beta origin - F_C n C alpha beta x) /\
    (forall k, Rabs (theta k) <= 64 * INR (length C) * alpha + 2 * beta).
Proof. exact Coefficients.theta_bound. Qed.

(** * Lemma 4.2, for every polynomial *)

Theorem lemma_4_2 : forall n d a,
  box_integrable n (cube 1) (fun x => polynomial n d a x ^ 2) /\
  monomial_norm2 n d a <= Binomial.C (n + d) d * (4 * exp 1) ^ d * L2_norm2 n (polynomial n d a).
Proof. exact CubeMean.monomial_norm_bound. Qed.
