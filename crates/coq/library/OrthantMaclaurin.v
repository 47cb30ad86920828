(** The first terms of the power series of the elementary functions at 0. *)

From Coq Require Import List QArith Qreals.
Require Export OrthantDerive.
Import ListNotations.
Open Scope R_scope.

(** The polynomial with these coefficients, the constant one first. *)
Fixpoint horner (coefficients : list Q) (v : R) : R :=
  match coefficients with [] => 0 | a :: rest => Q2R a + v * horner rest v end.

(** [g] differs from the polynomial by at most a multiple of the next power, near 0. *)
Definition maclaurin (g : R -> R) (coefficients : list Q) : Prop :=
  exists M, locally 0 (fun v => Rabs (g v - horner coefficients v) <= M * Rabs v ^ length coefficients).

Lemma Q2R_red q : Q2R (Qred q) = Q2R q.
Proof. apply Qeq_eqR, Qred_correct. Qed.

Lemma Q2R_0 : Q2R 0 = 0.
Proof. unfold Q2R. simpl. lra. Qed.

Lemma Q2R_1 : Q2R 1 = 1.
Proof. unfold Q2R. simpl. lra. Qed.

(** Multiplies the coefficients by [c], and divides them by [k + 1], [k + 2] and so on. *)
Fixpoint integrated (c : Q) (k : nat) (coefficients : list Q) : list Q :=
  match coefficients with
  | [] => []
  | a :: rest => Qred (c * a * (1 # Pos.of_succ_nat k)) :: integrated c (S k) rest
  end.

Lemma integrated_length c k coefficients : length (integrated c k coefficients) = length coefficients.
Proof. revert k. induction coefficients; simpl; auto. Qed.

Lemma integrated_slope c coefficients v : forall k,
  has_slope v (fun u => u ^ S k * horner (integrated c k coefficients) u)
    (Q2R c * v ^ k * horner coefficients v).
Proof.
  induction coefficients as [| a rest previous]; intro k; cbn [integrated horner].
  - apply (slope_equal _ _ _ _ (slope_scaled_right _ 0 _ _ (slope_pow v k))). ring.
  - set (first := Q2R (Qred _)).
    eapply is_derive_ext, (slope_equal _ _ _ _
      (slope_plus _ _ _ _ _ (slope_scaled _ first _ _ (slope_pow v k)) (previous (S k)))).
    + intro u. simpl. ring.
    + unfold first. rewrite Q2R_red, !Q2R_mult. unfold Q2R at 3. simpl. field. now apply not_0_IZR.
Qed.

Lemma maclaurin_empty (g : R -> R) : continuous g 0 -> maclaurin g [].
Proof.
  intro unbroken. exists (Rabs (g 0) + 1).
  pose proof (continuous_comp g Rabs 0 unbroken (continuous_Rabs _) _ (open_lt _ _ (Rlt_plus_1 _))) as near.
  apply filter_imp with (2 := near : locally 0 _). intro v. simpl. rewrite Rminus_0_r. lra.
Qed.

(** The series of a function, from that of its derivative [c * h]. *)
Lemma maclaurin_primitive (g h : R -> R) a c coefficients :
  g 0 = Q2R a -> locally 0 (fun v => is_derive g v (Q2R c * h v)) -> maclaurin h coefficients ->
  maclaurin g (a :: integrated c 0 coefficients).
Proof.
  intros start slope [M bound]. exists (Rabs (Q2R c) * Rabs M).
  destruct (filter_and _ _ slope bound) as [d near]. exists d. intros v close.
  set (gap u := g u - u ^ 1 * horner (integrated c 0 coefficients) u).
  assert (closer : forall u, Rmin 0 v <= u <= Rmax 0 v -> Rabs u <= Rabs v /\ ball 0 d u).
  { intro u. change (Rabs (v - 0) < d) in close. change (ball 0 d u) with (Rabs (u - 0) < d).
    rewrite Rminus_0_r in *. revert close. unfold Rmin, Rmax, Rabs.
    destruct Rle_dec, (Rcase_abs u), (Rcase_abs v); lra. }
  assert (derived : forall u, Rmin 0 v <= u <= Rmax 0 v ->
    is_derive gap u (Q2R c * (h u - horner coefficients u))).
  { intros u [_ inside]%closer.
    apply (slope_equal _ _ _ _
      (slope_minus _ _ _ _ _ (proj1 (near u inside)) (integrated_slope c coefficients u 0))). ring. }
  destruct (MVT_gen gap 0 v (fun u => Q2R c * (h u - horner coefficients u)))
    as (u & [smaller inside]%closer & equal).
  - intros u Hu. apply derived. lra.
  - intros u Hu. apply continuity_pt_filterlim, (ex_derive_continuous gap). eexists. now apply derived.
  - replace (g v - horner _ v) with (gap v - gap 0) by (unfold gap; simpl; rewrite start; ring).
    rewrite equal, Rminus_0_r, !Rabs_mult. simpl. rewrite integrated_length.
    rewrite !Rmult_assoc. apply Rmult_le_compat_l; [apply Rabs_pos |].
    rewrite (Rmult_comm (Rabs v)), <- Rmult_assoc. apply Rmult_le_compat_r; [apply Rabs_pos |].
    apply Rle_trans with (1 := proj2 (near u inside)).
    pose proof (pow_incr _ _ (length coefficients) (conj (Rabs_pos u) smaller)).
    pose proof (pow_le _ (length coefficients) (Rabs_pos u)). pose proof (Rle_abs M). pose proof (Rabs_pos M).
    nra.
Qed.

Lemma near_zero (P : R -> Prop) : (forall v, 0 < 1 + v -> P v) -> locally 0 P.
Proof. intro all. apply (locally_interval _ 0 (-1) p_infty); simpl; intros; try apply all; lra. Qed.

(** * The series, each with [n] terms or more *)

Fixpoint exp_series (n : nat) : list Q :=
  match n with O => [] | S n => 1%Q :: integrated 1 0 (exp_series n) end.

Fixpoint sin_series (n : nat) : list Q :=
  match n with O => [] | S n => 0%Q :: integrated 1 0 (cos_series n) end
with cos_series (n : nat) : list Q :=
  match n with O => [] | S n => 1%Q :: integrated (- (1)) 0 (sin_series n) end.

(** The series of (1 + v) ^ q. *)
Fixpoint power_series (q : Q) (n : nat) : list Q :=
  match n with O => [] | S n => 1%Q :: integrated q 0 (power_series (q - 1) n) end.

(** The series of ln (1 + v). *)
Definition ln_series (n : nat) : list Q := 0%Q :: integrated 1 0 (power_series (- (1)) n).

(** [a], 0, [- a], 0 and so on: the series of a / (1 + v ^ 2). *)
Fixpoint alternating (a : Q) (n : nat) : list Q :=
  match n with O => [] | S n => a :: 0%Q :: alternating (- a) n end.

Definition atan_series (n : nat) : list Q := 0%Q :: integrated 1 0 (alternating 1 (Nat.div2 (S n))).

Lemma maclaurin_exp n : maclaurin exp (exp_series n).
Proof.
  induction n; [apply maclaurin_empty, continuous_exp |].
  apply maclaurin_primitive with exp; rewrite ?Q2R_1; [apply exp_0 | | trivial].
  apply filter_forall. intro. rewrite Rmult_1_l. apply is_derive_exp.
Qed.

Lemma maclaurin_sin_cos n : maclaurin sin (sin_series n) /\ maclaurin cos (cos_series n).
Proof.
  induction n as [| n [sine cosine]]; split.
  - apply maclaurin_empty, continuous_sin.
  - apply maclaurin_empty, continuous_cos.
  - apply maclaurin_primitive with cos; rewrite ?Q2R_0, ?Q2R_1; [apply sin_0 | | trivial].
    apply filter_forall. intro. auto_derive; [trivial | ring].
  - apply maclaurin_primitive with sin; rewrite ?Q2R_opp, ?Q2R_1; [apply cos_0 | | trivial].
    apply filter_forall. intro. auto_derive; [trivial | ring].
Qed.

Lemma maclaurin_power n : forall q, maclaurin (fun v => power (1 + v) (Q2R q)) (power_series q n).
Proof.
  assert (slope : forall q v, 0 < 1 + v ->
    is_derive (fun v => power (1 + v) q) v (q * power (1 + v) (q - 1))).
  { intros q v positive. rewrite <- (Rmult_1_r (q * _)).
    apply (slope_call v (fun u => power u q) (fun v => 1 + v)).
    - unfold has_slope. auto_derive; trivial.
    - apply slope_of_power. now left. }
  induction n as [| n previous]; intro q.
  - apply maclaurin_empty, @ex_derive_continuous. eexists. apply slope. lra.
  - apply maclaurin_primitive with (3 := previous (q - 1)%Q).
    + now rewrite Rplus_0_r, power_exp, ln_1, Rmult_0_r, exp_0, Q2R_1 by lra.
    + rewrite Q2R_minus, Q2R_1. apply near_zero, slope.
Qed.

Lemma power_minus_one v : 0 < v -> power v (Q2R (- (1))) = / v.
Proof. intro. now rewrite power_exp, Q2R_opp, Q2R_1, <- Ropp_mult_distr_l, Rmult_1_l, exp_Ropp, exp_ln. Qed.

Lemma maclaurin_ln n : maclaurin (fun v => ln (1 + v)) (ln_series n).
Proof.
  apply maclaurin_primitive with (3 := maclaurin_power n (- (1))).
  - now rewrite Rplus_0_r, ln_1, Q2R_0.
  - apply near_zero. intros v positive. rewrite power_minus_one, Q2R_1 by trivial. now auto_derive.
Qed.

Lemma alternating_bound v n : forall a,
  Rabs (Q2R a / (1 + v ^ 2) - horner (alternating a n) v) <= Rabs (Q2R a) * Rabs v ^ length (alternating a n).
Proof.
  assert (large : 1 <= 1 + v ^ 2) by nra.
  induction n as [| n previous]; intro a; cbn [alternating horner length].
  - rewrite Rminus_0_r, Rabs_div, (Rabs_pos_eq (1 + _)) by lra. apply Rle_div_l; [lra |].
    pose proof (Rabs_pos (Q2R a)). simpl in *. nra.
  - specialize (previous (- a)%Q). rewrite Q2R_opp, Rabs_Ropp in previous.
    replace (_ - _) with (v * v * (- Q2R a / (1 + v ^ 2) - horner (alternating (- a) n) v))
      by (rewrite Q2R_0; field; lra).
    rewrite !Rabs_mult. apply (Rmult_le_compat_l (Rabs v * Rabs v)) in previous; [simpl in *; lra | nra].
Qed.

Lemma maclaurin_atan n : maclaurin atan (atan_series n).
Proof.
  apply maclaurin_primitive with (fun v => Q2R 1 / (1 + v ^ 2)).
  - now rewrite atan_0, Q2R_0.
  - apply filter_forall. intro v. apply (slope_equal _ _ _ _ (slope_atan v)). rewrite Q2R_1. lra.
  - eexists. apply filter_forall. intro. apply alternating_bound.
Qed.
