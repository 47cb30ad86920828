(** The moments of the well that the choice beta = 8m rests on. Each is bounded by Stein's method,
    which leaves an inequality between polynomials. *)

From Orthant Require Export Well.
From Orthant Require Import Bernstein.

(** The first term of g measures the spread about t = 1. The second takes over near t = 0, where f' vanishes. *)
Definition g (beta t : R) : R := (t - 1) + 8 * beta * t * (t - 1) ^ 5.
Definition g' (beta t : R) : R := 1 + 8 * beta * (6 * t - 1) * (t - 1) ^ 4.

(** The drift of g is a quadratic in beta. These are its value and its slope at beta = 8. *)
Definition drift_at_8 (t : R) : R := drift 8 (g 8) (g' 8) t.
Definition slope_at_8 (t : R) : R :=
  (t - 1) ^ 2 * (4 * t * (t + 1) + 8 * (t - 1) ^ 2 *
    (8 * t ^ 8 * (t - 1) + 64 * t ^ 2 * (t + 1) * (t - 1) ^ 2 - 6 * t + 1)).

Lemma drift_above_tangent beta t :
  0 <= t -> drift_at_8 t + (beta - 8) * slope_at_8 t <= drift beta (g beta) (g' beta) t.
Proof.
  intros Ht. assert (H : 0 <= ((beta - 8) * t * (t - 1) ^ 3) ^ 2 * (t + 1))
    by (apply Rmult_le_pos; [apply pow2_ge_0 | lra]).
  unfold drift_at_8, slope_at_8, drift, g, g'. lra.
Qed.

Section Moments.
  Variables beta L : R.
  Hypothesis Hbeta : 8 <= beta.
  Hypothesis HL : 2 <= L.
  Notation E := (well_mean beta L).

  (** Stein's method with k times g. It is enough to compare values and slopes at beta = 8. *)
  Lemma bound_by_g phi psi c k : cont phi -> cont psi -> 0 <= k ->
    (forall t, 0 <= t -> 8 * phi t + psi t <= c + k * drift_at_8 t) ->
    (forall t, 0 <= t -> phi t <= k * slope_at_8 t) ->
    beta * E phi + E psi <= c.
  Proof.
    intros Hphi Hpsi Hk Hvalue Hslope. rewrite <- mean_scale, <- mean_plus by auto.
    apply (stein beta L HL _ c (fun t => k * g beta t) (fun t => k * g' beta t)); auto.
    - intros t. unfold g, g'. auto_derive; [easy | ring].
    - unfold g'. auto.
    - unfold g. lra.
    - assert (0 <= beta * L * (L - 1) ^ 5) by (apply Rmult_le_pos; [nra | apply pow_le; lra]).
      apply Rmult_le_pos; unfold g; lra.
    - intros t Ht. specialize (Hvalue t Ht). specialize (Hslope t Ht).
      apply (Rmult_le_compat_l (beta - 8)) in Hslope; [|lra].
      generalize (Rmult_le_compat_l k _ _ Hk (drift_above_tangent beta t Ht)). unfold drift. lra.
  Qed.

  Ltac compare_on cuts :=
    let t := fresh in let Ht := fresh in
    intros t Ht; unfold drift_at_8, slope_at_8, drift, g, g'; bernstein Ht 13%nat cuts.

  (** A true literal and two false ones on another variable. The product is bounded through a weighted sum. *)
  Lemma moments_apart : E (fun t => (t - 1) ^ 2) * E (fun t => (t + 1) ^ 4) <= 4 / beta.
  Proof.
    assert (Hsum : beta * E (fun t => 64 * (t - 1) ^ 2) + E (fun t => (t + 1) ^ 4) <= 32).
    { apply (bound_by_g _ _ 32 14); auto; [lra | compare_on [7; 14; 19; 34] | compare_on [13; 20; 40]]. }
    rewrite mean_scale in Hsum by auto.
    assert (Ha : 0 <= E (fun t => (t - 1) ^ 2)) by (apply mean_nonneg; auto using pow2_ge_0).
    set (a := E (fun t => (t - 1) ^ 2)) in *. set (b := E (fun t => (t + 1) ^ 4)) in *.
    apply le_div; [lra|]. assert (0 <= beta * a) by nra. generalize (pow2_ge_0 (4 * beta * a - 1)). nra.
  Qed.

  (** The same with all three literals on one variable. *)
  Lemma moments_together : E (fun t => (t - 1) ^ 2 * (t + 1) ^ 4) <= 4 / beta.
  Proof.
    assert (H : beta * E (fun t => (t - 1) ^ 2 * (t + 1) ^ 4) + E (fun _ => 0) <= 4).
    { apply (bound_by_g _ _ 4 3); auto; [lra | compare_on [18; 34] | compare_on [19; 20; 40]]. }
    rewrite mean_const in H by easy. apply le_div; lra.
  Qed.

  Lemma mean_depth : beta * E (fun t => (1 - t ^ 2) ^ 2) <= 1.
  Proof.
    enough (H : beta * E (fun t => (1 - t ^ 2) ^ 2) + E (fun _ => 0) <= 1) by (rewrite mean_const in H; lra).
    apply (bound_by_g _ _ 1 (3 / 4)); auto; [lra | compare_on [17; 26] | compare_on [19; 20; 40]].
  Qed.

  Lemma fourth_moment : E (fun t => (t + 1) ^ 4) <= 16.
  Proof.
    apply (stein beta L HL _ 16 (fun t => 4 / beta * t) (fun _ => 4 / beta)); auto.
    - intros t. auto_derive; [easy | ring].
    - lra.
    - apply Rmult_le_pos; [apply Rdiv_le_0_compat|]; lra.
    - intros t Ht. assert (Hsmall : 0 <= 4 / beta <= 1 / 2)
        by (split; [apply Rdiv_le_0_compat | apply div_le]; lra).
      replace (drift _ _ _ t) with (16 * t ^ 2 * (t ^ 2 - 1) + 4 / beta * (8 * t ^ 8 - 1))
        by (unfold drift; field; lra).
      assert (Hzero : (t + 1) ^ 4 <= 16 + 16 * t ^ 2 * (t ^ 2 - 1)) by bernstein Ht 4%nat [20].
      assert (Hhalf : (t + 1) ^ 4 <= 16 + 16 * t ^ 2 * (t ^ 2 - 1) + (8 * t ^ 8 - 1) / 2)
        by bernstein Ht 8%nat [15; 20].
      destruct (Rle_dec 0 (8 * t ^ 8 - 1)); nra.
  Qed.
End Moments.

(** Taking half of beta out of the well costs a factor e at most, by Jensen's inequality. *)
Lemma tilted_mean beta L phi : 16 <= beta -> 2 <= L -> cont phi -> (forall t, 0 <= t -> 0 <= phi t) ->
  well_mean beta L (fun t => phi t * exp (beta / 2 * (1 - t ^ 2) ^ 2)) <= exp 1 * well_mean (beta / 2) L phi.
Proof.
  intros Hbeta HL Hphi Hpos.
  assert (Hfull : 0 < well_mass beta L) by (apply well_mass_pos; lra).
  assert (Hhalf : 0 < well_mass (beta / 2) L) by (apply well_mass_pos; lra).
  assert (Hratio : exp (- 1) <= well_mass beta L / well_mass (beta / 2) L).
  { replace (_ / _) with (well_mean (beta / 2) L (fun t => exp (- (beta / 2) * (1 - t ^ 2) ^ 2))).
    2: { unfold well_mean. f_equal. apply line_eq. intros t. unfold well. rewrite <- exp_plus. f_equal. field. }
    apply Rle_trans with (well_mean (beta / 2) L (fun t => exp (- 1) * (2 + - (beta / 2) * (1 - t ^ 2) ^ 2))).
    - rewrite mean_scale, mean_plus, mean_const, mean_scale by auto.
      generalize (mean_depth (beta / 2) L ltac:(lra) HL) (exp_pos (- 1)). nra.
    - apply mean_le; auto. intros t _. generalize (exp_tangent (- 1) (- (beta / 2) * (1 - t ^ 2) ^ 2)). lra. }
  assert (Hsame : well_mean (beta / 2) L phi
                  = well_mean beta L (fun t => phi t * exp (beta / 2 * (1 - t ^ 2) ^ 2)) *
                    (well_mass beta L / well_mass (beta / 2) L)).
  { unfold well_mean. rewrite (line_eq (fun t => phi t * exp _ * _) (fun t => phi t * well 1 (beta / 2) t));
      [field; lra|].
    intros t. unfold well. rewrite Rmult_assoc, <- exp_plus. do 2 f_equal. field. }
  assert (Hmean : 0 <= well_mean beta L (fun t => phi t * exp (beta / 2 * (1 - t ^ 2) ^ 2))).
  { apply mean_nonneg; auto using Rmult_le_pos, exp_nonneg. }
  apply (Rmult_le_compat_l (exp 1)) in Hratio; [|apply exp_nonneg].
  rewrite <- exp_plus in Hratio. replace (1 + -1) with 0 in Hratio by ring. rewrite exp_0 in Hratio.
  rewrite Hsame. nra.
Qed.
