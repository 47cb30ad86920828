(** Lemma A.9: the well's moment of real order k is at most 2^k. Convexity reduces it to k = 8. *)

From Orthant Require Export Convergence.
From Orthant Require Import Bernstein.

Lemma eighth_moment beta L : 1 <= beta -> 2 <= L -> well_mean beta L (fun t => t ^ 8) <= 256.
Proof.
  intros Hbeta HL. set (c := / 2 / beta).
  assert (Hc : 0 <= c <= 1 / 2) by (split; [apply Rdiv_le_0_compat | apply div_le]; lra).
  apply (stein beta L HL _ 256 (fun t => c * t ^ 5) (fun t => 5 * c * t ^ 4)); auto.
  - intros t. auto_derive; [easy | ring].
  - lra.
  - apply Rmult_le_pos, pow_le; lra.
  - intros t Ht.
    replace (drift _ _ _ t) with (2 * t ^ 6 * (t ^ 2 - 1) + 8 * c * t ^ 12 - 5 * c * t ^ 4)
      by (unfold drift, c; field; lra).
    assert (t ^ 8 <= 256 + 2 * t ^ 6 * (t ^ 2 - 1) - 5 / 2 * t ^ 4) by bernstein Ht 8%nat [20; 40].
    generalize (Rmult_le_pos _ _ (proj1 Hc) (pow_le t 12 Ht))
      (Rmult_le_compat_r _ _ _ (pow_le t 4 Ht) (proj2 Hc)). lra.
Qed.

(** Coq's [Rpower] is 1 at t <= 0. This agrees with it for t > 0, and is continuous. *)
Definition real_power (k t : R) : R := if Rlt_dec 0 t then Rpower t k else 0.

Lemma cont_power k : 1 <= k -> cont (real_power k).
Proof.
  intros Hk t. unfold real_power. destruct (Rtotal_order t 0) as [Ht | [-> | Ht]].
  - apply (continuous_ext_loc _ (fun _ => 0)); [|apply continuous_const].
    apply (filter_imp (fun s => s < 0)); [|now apply open_lt]. intros s Hs. destruct (Rlt_dec 0 s); lra.
  - apply continuity_pt_filterlim. intros eps Heps. exists (Rmin eps 1). split; [apply Rmin_pos; lra|].
    intros s (_ & (Hseps & Hs1)%Rmin_Rgt_l). simpl in *. unfold R_dist in *.
    destruct (Rlt_dec 0 0); [lra|]. destruct (Rlt_dec 0 s) as [Hs |]; [|split_Rabs; lra].
    assert (ln s < 0) by (rewrite <- ln_1; apply ln_increasing; split_Rabs; lra).
    assert (Hsmall : Rpower s k <= exp (ln s)) by (apply exp_mono; nra). rewrite exp_ln in Hsmall by easy.
    assert (0 < Rpower s k) by apply exp_pos. split_Rabs; lra.
  - apply (continuous_ext_loc _ (fun s => exp (k * ln s))).
    + apply (filter_imp (fun s => 0 < s)); [|now apply open_gt]. intros s Hs. now destruct (Rlt_dec 0 s).
    + apply (ex_derive_continuous (fun s => exp (k * ln s))). now auto_derive.
Qed.

(** Young's inequality, from the tangents of exp at k log(t / 2). *)
Lemma power_by_eighth k t : 1 <= k <= 8 -> real_power k t <= Rpower 2 k * (1 - k / 8 + k / 8 / 256 * t ^ 8).
Proof.
  intros Hk. unfold real_power. destruct (Rlt_dec 0 t) as [Ht |].
  - set (y := ln t - ln 2). replace (Rpower t k) with (Rpower 2 k * exp (k * y))
      by (unfold Rpower, y; rewrite <- exp_plus; f_equal; ring).
    apply Rmult_le_compat_l; [apply exp_nonneg|].
    assert (Height : exp (INR 8 * y) = t ^ 8 / 256).
    { unfold y, Rminus. rewrite exp_multiple, exp_plus, exp_Ropp, !exp_ln by lra. field. }
    generalize (Rmult_le_compat_l (1 - k / 8) _ _ ltac:(lra) (exp_tangent (k * y) 0))
               (Rmult_le_compat_l (k / 8) _ _ ltac:(lra) (exp_tangent (k * y) (INR 8 * y))).
    rewrite Height, exp_0. simpl INR. lra.
  - apply Rmult_le_pos; [apply exp_nonneg|].
    generalize (Rmult_le_pos k _ ltac:(lra) (pow2_ge_0 (t ^ 4))). lra.
Qed.

(** Lemma A.9. *)
Theorem well_moments beta k : 160 * ln 8 <= beta -> 1 <= k <= 8 ->
  half_line_integrable (fun t => Rpower t k * well 1 beta t) /\
  half_line_integral (fun t => Rpower t k * well 1 beta t) <= Rpower 2 k * I_well beta.
Proof.
  intros Hbeta Hk. assert (Hdeep : 1 <= beta) by (generalize (ln_at_least_1 8); lra).
  pose proof (cont_power k (proj1 Hk)) as Hcont.
  set (f t := Rpower t k * well 1 beta t). set (continued t := real_power k t * well 1 beta t).
  assert (Hcontinued : cont continued) by (unfold continued; auto).
  assert (Hnonneg : forall t, 0 <= continued t).
  { intros t. apply Rmult_le_pos, well_nonneg. unfold real_power.
    destruct (Rlt_dec 0 t); [apply exp_nonneg | lra]. }
  assert (Hsame : forall L, 0 <= L -> is_RInt f 0 L (RInt continued 0 L)).
  { intros L HL. apply (is_RInt_ext continued); [|now apply (RInt_correct continued), cont_integrable].
    rewrite Rmin_left by easy. intros t Ht. unfold continued, real_power. now destruct (Rlt_dec 0 t). }
  assert (Hbound : forall L, 2 <= L -> RInt f 0 L <= Rpower 2 k * I_well beta).
  { intros L HL. rewrite (is_RInt_unique _ _ _ _ (Hsame L ltac:(lra))).
    apply Rle_trans with (Rpower 2 k * well_mass beta L).
    2: { apply Rmult_le_compat_l; [apply exp_nonneg | apply well_mass_le_I; lra]. }
    apply -> Rle_div_l; [|apply well_mass_pos; lra]. change (well_mean beta L (real_power k) <= Rpower 2 k).
    apply Rle_trans with (well_mean beta L (fun t => Rpower 2 k * (1 - k / 8 + k / 8 / 256 * t ^ 8))).
    { apply mean_le; auto using power_by_eighth. }
    rewrite mean_scale, mean_plus, mean_const, mean_scale by auto.
    rewrite <- (Rmult_1_r (Rpower 2 k)) at 2. apply Rmult_le_compat_l; [apply exp_nonneg|].
    generalize (eighth_moment beta L Hdeep HL). nra. }
  assert (Htends : tends (fun L => RInt f 0 L) (half_line_integral f)).
  { apply (increasing_tends _ _) with (2 := Hbound). intros L L' HL.
    rewrite (is_RInt_unique _ _ _ _ (Hsame L ltac:(lra))), (is_RInt_unique _ _ _ _ (Hsame L' ltac:(lra))).
    apply line_widen; auto; lra. }
  split; [split; [intros L HL; eexists; now apply Hsame | easy]
    | now apply (tends_le _ _ _ _ Htends (tends_const _))].
Qed.
