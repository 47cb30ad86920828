(** The theorems. Definitions.v holds all that they mention, and the other files hold their proofs. *)

From Orthant Require Import Definitions.
From Orthant Require Roots Coefficients CubeMean.
From Orthant Require Distribution Tails Powers Balls Sharp PaperConstants Reductions.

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

(** * The distribution of a formula *)

(** Definition 3.3: the integrals exist, Z is positive, and the orthants' masses add up to 1. *)
Theorem well_defined : forall n C alpha beta, 0 <= alpha -> 0 <= beta ->
  integrable n cube (weight n C alpha beta) /\ 0 < Z_C n C alpha beta /\
  (forall v, integrable n (orthant v) (weight n C alpha beta) /\ 0 <= orthant_mass n C alpha beta v) /\
  sum_over (assignments n) (orthant_mass n C alpha beta) = 1 /\
  (forall i, (i < n)%nat -> integrable n cube (fun x => x i * weight n C alpha beta x)) /\
  half_line_integrable (well 1 beta) /\ 0 < I_well beta.
Proof. exact Distribution.integrals_converge. Qed.

(** The family's partition function, which the oracle of Theorem 3.4 estimates, is not quite the formula's. *)
Theorem log_Z_theta : forall n C alpha beta, 0 <= alpha -> 0 <= beta ->
  ln (Z_theta n C alpha beta) = ln (Z_C n C alpha beta) + alpha * INR (length C) + beta * INR n.
Proof. exact Distribution.log_Z_theta. Qed.

(** The derivative of log Z_theta in the parameter of the monomial x_i is the mean of x_i. *)
Theorem gradient_is_mean : forall n C alpha beta, 0 <= alpha -> 0 <= beta -> forall i, (i < n)%nat ->
  let F := F_C n C alpha beta in
  is_derive (fun s => ln (integral n cube (fun x => base_measure n x * exp (F origin - F x + s * x i))))
            0 (mean n C alpha beta i).
Proof. exact Distribution.gradient_of_log_Z. Qed.

(** * The lemmas of Appendix A, at the paper's constants *)

Theorem lemma_A8 : forall gamma beta r, 150 < beta -> 0 <= gamma <= 1 -> 6 / beta < r < 4 / 100 ->
  let whole := half_line_integral (well gamma beta) in
  let window := RInt (well gamma beta) (1 - r) (1 + r) in
  half_line_integrable (well gamma beta) /\
  whole <= (1 / (1 - exp (- beta * r ^ 2 / 8)) + 2 * exp (- beta * r / 40) / r) * window /\
  forall m, (1 <= m)%nat -> 40 / r ^ 2 * ln (4 * INR m / r) <= beta -> whole <= (1 + 1 / INR m) * window.
Proof. exact Tails.well_mass_near_1. Qed.

(** The order k is any real number from 1 to 8. *)
Theorem lemma_A9 : forall beta k, 160 * ln 8 <= beta -> 1 <= k <= 8 ->
  half_line_integrable (fun t => Rpower t k * well 1 beta t) /\
  half_line_integral (fun t => Rpower t k * well 1 beta t) <= Rpower 2 k * I_well beta.
Proof. exact Powers.well_moments. Qed.

Theorem lemma_A3 : forall n C alpha beta r,
  is_3cnf n C -> 0 < alpha -> 0 < beta -> 0 < r < 1 -> 40 / r ^ 2 * ln (4 * INR n / r) <= beta ->
  let m := INR (length C) in
  let Z := Z_C n C alpha beta in
  (forall v, satisfies v C = true ->
     exp (- 1 - 81 * m * alpha * r ^ 2) / Z * I_well beta ^ n <= ball_mass n C alpha beta v r) /\
  (forall w, satisfies w C = false -> orthant_mass n C alpha beta w <= exp (- alpha) / Z * I_well beta ^ n).
Proof. exact Balls.ball_and_orthant. Qed.

(** The logarithm in the condition on beta needs n >= 1. *)
Theorem lemma_A4 : forall n C alpha beta,
  let m := INR (length C) in
  is_3cnf n C -> (1 <= n)%nat -> 2 * (INR n + 1) <= alpha -> 6480 * m * ln (13 * INR n * sqrt m) <= beta ->
  satisfiable C -> 1 / 2 <= sum_over (models n C) (orthant_mass n C alpha beta).
Proof. exact PaperConstants.paper_A4. Qed.

(** The paper prints (2/e)^n, which separates nothing. Its proof gives (e/2)^n, with this A. *)
Theorem lemma_A6 : forall n C alpha beta,
  let m := INR (length C) in
  is_3cnf n C -> (1 <= n)%nat -> 2 * (INR n + 1) <= alpha -> 6480 * m * ln (13 * INR n * sqrt m) <= beta ->
  let A := 2 ^ n * exp (- alpha) * I_well beta ^ n in
  0 < A /\
  (~ satisfiable C -> Z_C n C alpha beta <= A) /\
  (satisfiable C -> (exp 1 / 2) ^ n * A <= Z_C n C alpha beta).
Proof. exact PaperConstants.paper_A6. Qed.

Theorem lemma_A7 : forall n C beta v i,
  let m := INR (length C) in
  is_3cnf n C -> 25920 * m * INR n * ln (102 * INR n * sqrt (m * INR n)) <= beta ->
  only_model n C v -> (i < n)%nat -> 1 / 20 <= vertex v i * mean n C (4 * INR n) beta i.
Proof. exact PaperConstants.paper_A7. Qed.

(** * The same conclusions with beta = 8m, and a smaller alpha *)

Theorem sharp_A4 : forall n C alpha beta, is_3cnf n C -> sharp_constants n C alpha beta ->
  satisfiable C -> 1 / 2 <= sum_over (models n C) (orthant_mass n C alpha beta).
Proof. exact Sharp.models_hold_half. Qed.

(** When alpha >= 2n the paper's threshold is below this A, so both cases hold with that one too. *)
Theorem sharp_A6 : forall n C alpha beta, is_3cnf n C -> sharp_constants n C alpha beta ->
  let A := (2 / exp 1) ^ n * exp (- alpha / 2) * I_well beta ^ n in
  0 < A /\
  (~ satisfiable C -> Z_C n C alpha beta <= Rmin A (2 ^ n * exp (- alpha) * I_well beta ^ n)) /\
  (satisfiable C -> (exp 1 / 2) ^ n * A <= Z_C n C alpha beta).
Proof. exact PaperConstants.both_thresholds. Qed.

Theorem sharp_A7 : forall n C alpha beta, is_3cnf n C -> sharp_constants n C alpha beta ->
  forall v i, only_model n C v -> (i < n)%nat -> 1 / 20 <= vertex v i * mean n C alpha beta i.
Proof. exact Sharp.mean_reveals_model. Qed.

(** For Lemmas A.4 and A.7, the n in the constants can be replaced by an s of about n log 2. *)
Theorem sharper_A4_A7 : forall n s C alpha beta,
  is_3cnf n C -> 5 / 4 * 2 ^ n <= exp (INR s) -> sharp_constants s C alpha beta ->
  (satisfiable C -> 1 / 2 <= sum_over (models n C) (orthant_mass n C alpha beta)) /\
  (forall v i, only_model n C v -> (i < n)%nat -> 1 / 20 <= vertex v i * mean n C alpha beta i).
Proof. exact Sharp.with_smaller_gap. Qed.

(** * The reductions

    Their hypotheses on alpha and beta include the paper's choices. Running times are not formalised. *)

(** Theorem 3.4: estimates of log Z_theta within n log 1.16 decide the formula, and find a model if it has one.
    The search adds at most n unit clauses. *)
Theorem reduction_3_4 : forall n C alpha beta (estimate : formula -> R),
  is_3cnf n C -> 2 * (INR n + 1) <= alpha -> 8 * INR (length C + n) <= beta ->
  (forall C', is_3cnf n C' -> (length C' <= length C + n)%nat ->
     Rabs (estimate C' - ln (Z_theta n C' alpha beta)) < INR n * ln (116 / 100)) ->
  satisfiable C <-> satisfies (search estimate C n) C = true.
Proof. exact Reductions.search_decides. Qed.

(** Theorem 3.5: the signs of an estimate of the gradient within 1/20 are the only model. *)
Theorem reduction_3_5 : forall n C alpha beta v (estimate : point),
  is_3cnf n C -> sharp_constants n C alpha beta -> only_model n C v ->
  (forall i, (i < n)%nat -> Rabs (estimate i - mean n C alpha beta i) < 1 / 20) ->
  satisfies (signs estimate) C = true.
Proof. exact Reductions.signs_of_mean. Qed.

(** Theorem A.5: the signs of a sample are a model with probability at least 1/6. Q is the law of those signs.
    Taking signs cannot increase a total variation distance, so this assumes less than the paper does. *)
Theorem reduction_A5 : forall n C alpha beta (Q : assignment -> R),
  is_3cnf n C -> sharp_constants n C alpha beta -> satisfiable C ->
  sum_over (assignments n) Q = 1 ->
  sum_over (assignments n) (fun v => Rabs (Q v - orthant_mass n C alpha beta v)) / 2 <= 1 / 3 ->
  1 / 6 <= sum_over (models n C) Q.
Proof. exact Reductions.signs_of_sample. Qed.
