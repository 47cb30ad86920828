(** Lemma A.8: the mass of the well lies near 1.

    Moving a point of either tail towards 1 by r lowers f by at least beta r^2 / 3. So the tails hold at most
    exp(-beta r^2 / 3) of the mass. That is stronger than Lemma A.8, and needs only 6 / beta <= r <= 1. *)

From Orthant Require Export Well.

Section Window.
  Variables gamma beta r : R.
  Hypothesis Hgamma : 0 <= gamma <= 1.
  Hypothesis Hr : 0 < r <= 1.
  Hypothesis Hdeep : 6 <= beta * r.
  Notation w := (well gamma beta).
  Notation decay := (exp (- (beta * r ^ 2 / 3))).

  Let beta_pos : 0 < beta.
  Proof. nra. Qed.

  Lemma right_tail_step t : 1 <= t -> w (t + r) <= decay * w t.
  Proof.
    intros Ht. unfold well. rewrite <- exp_plus. apply exp_mono.
    assert (Hbase : t ^ 8 <= (t + r) ^ 8) by (apply pow_incr; lra).
    assert (Hwell : r ^ 2 <= (1 - (t + r) ^ 2) ^ 2 - (1 - t ^ 2) ^ 2).
    { replace (_ - _) with (r * (2 * t + r) * (r * (2 * t + r) + 2 * (t ^ 2 - 1))) by ring.
      replace (r ^ 2) with (r * r) by ring. apply Rmult_le_compat; nra. }
    apply (Rmult_le_compat_l gamma) in Hbase; [|lra]. apply (Rmult_le_compat_l beta) in Hwell; [|lra].
    assert (0 <= beta * r ^ 2) by nra. lra.
  Qed.

  Lemma left_tail_step t : 0 <= t <= 1 - r -> w t <= decay * w (t + r).
  Proof.
    intros Ht. unfold well. rewrite <- exp_plus. apply exp_mono.
    set (a := t ^ 2). set (b := (t + r) ^ 2).
    assert (Hab : 0 <= a <= b /\ b <= 1) by (unfold a, b; nra).
    assert (Hgap : r <= 1 - a) by (unfold a; nra).
    assert (Hstep : r * r <= (b - a) * (1 - a)).
    { replace (_ * (1 - a)) with (r * ((2 * t + r) * (1 - t) * (1 + t))) by (unfold a, b; ring).
      apply Rmult_le_compat_l; [lra|]. assert (r <= (2 * t + r) * (1 - t)) by nra. nra. }
    replace (t ^ 8) with (a ^ 4) by (unfold a; ring). replace ((t + r) ^ 8) with (b ^ 4) by (unfold b; ring).
    clearbody a b.
    assert (Hbase : 0 <= b ^ 4 - a ^ 4 <= (b - a) * (2 * 2)).
    { replace (b ^ 4 - a ^ 4) with ((b - a) * ((b + a) * (b ^ 2 + a ^ 2))) by ring.
      split; [repeat apply Rmult_le_pos | apply Rmult_le_compat_l, Rmult_le_compat]; nra. }
    assert (gamma * (b ^ 4 - a ^ 4) <= 1 * ((b - a) * (2 * 2))) by (apply Rmult_le_compat; lra).
    assert ((b - a) * 6 <= (b - a) * (beta * (1 - a))) by (apply Rmult_le_compat_l; nra).
    assert (0 <= beta * (b - a) * (1 - b)) by (repeat apply Rmult_le_pos; lra).
    apply (Rmult_le_compat_l beta) in Hstep; lra.
  Qed.

  Lemma window_cut_off L : 2 <= L -> (1 - decay) * RInt w 0 L <= RInt w (1 - r) (1 + r).
  Proof.
    intros HL. assert (Hshifted : cont (fun t => w (t + r))) by (apply (cont_comp w); auto).
    assert (Hleft : RInt w 0 (1 - r) <= decay * RInt w 0 1).
    { apply Rle_trans with (RInt (fun t => decay * w (t + r)) 0 (1 - r));
        [apply line_le; auto using left_tail_step; lra|].
      rewrite line_scale, line_shift by auto.
      apply Rmult_le_compat_l, line_widen; auto using exp_nonneg, well_nonneg; lra. }
    assert (Hright : RInt w (1 + r) L <= decay * RInt w 1 L).
    { apply Rle_trans with (RInt w (1 + r) (L + r)); [apply line_widen; auto using well_nonneg; lra|].
      rewrite <- line_shift, <- line_scale by auto. apply line_le; auto; [lra|]. intros.
      now apply right_tail_step. }
    assert (Hwhole : RInt w 0 L = RInt w 0 (1 - r) + RInt w (1 - r) (1 + r) + RInt w (1 + r) L :> R)
      by (rewrite <- !line_split; auto).
    assert (Hhalves : RInt w 0 L = RInt w 0 1 + RInt w 1 L :> R) by (apply line_split; auto).
    rewrite Rmult_minus_distr_r. rewrite Hhalves at 2. lra.
  Qed.

  Let decay_small : decay < 1.
  Proof. rewrite <- exp_0. apply exp_increasing. nra. Qed.

  Lemma deep_well_integrable : half_line_integrable w.
  Proof.
    apply (bounded_half_line_integrable _ (RInt w (1 - r) (1 + r) / (1 - decay))); auto using well_nonneg.
    intros L HL%window_cut_off. apply le_div; lra.
  Qed.

  (** The window from 1 - r to 1 + r holds all but a part [decay] of the mass. *)
  Theorem window_holds_mass factor :
    1 <= factor * (1 - decay) -> half_line_integral w <= factor * RInt w (1 - r) (1 + r).
  Proof.
    intros Hfactor. apply (tends_le _ _ _ _ (proj2 deep_well_integrable) (tends_const _)). intros L HL.
    assert (0 <= RInt w 0 L) by (apply line_nonneg; auto using well_nonneg; lra). assert (0 <= factor) by nra.
    generalize (Rmult_le_compat_l factor _ _ ltac:(easy) (window_cut_off L HL)). nra.
  Qed.
End Window.

(** The paper's condition on beta, for every r below 1. *)
Theorem window_for_paper_beta gamma beta r m : 0 <= gamma <= 1 -> 0 < r < 1 -> (1 <= m)%nat ->
  40 / r ^ 2 * ln (4 * INR m / r) <= beta ->
  half_line_integral (well gamma beta) <= (1 + 1 / INR m) * RInt (well gamma beta) (1 - r) (1 + r).
Proof.
  intros Hgamma Hr Hm%INR_at_least_1 Hbeta. set (y := 4 * INR m / r) in *.
  assert (Hy : 4 * INR m <= y) by (apply le_div; nra).
  assert (Hlog : 1 <= ln y) by (apply ln_at_least_1; lra).
  assert (Hdeep : 40 * ln y <= beta * r ^ 2) by (apply -> Rle_div_l; [lra | nra]).
  assert (0 < beta) by nra. apply window_holds_mass; [easy | lra | nra |].
  assert (Hdecay : exp (- (beta * r ^ 2 / 3)) <= / (INR m + 1)).
  { rewrite exp_Ropp. apply Rinv_le_contravar; [lra|].
    apply Rle_trans with (exp (ln y)); [rewrite exp_ln | apply exp_mono]; lra. }
  replace 1 with ((1 + 1 / INR m) * (1 - / (INR m + 1))) at 1 by (field; lra).
  apply Rmult_le_compat_l; [generalize (Rinv_0_lt_compat (INR m)) |]; lra.
Qed.

(** Lemma A.8. *)
Theorem well_mass_near_1 gamma beta r : 150 < beta -> 0 <= gamma <= 1 -> 6 / beta < r < 4 / 100 ->
  half_line_integrable (well gamma beta) /\
  half_line_integral (well gamma beta)
    <= (1 / (1 - exp (- beta * r ^ 2 / 8)) + 2 * exp (- beta * r / 40) / r) * RInt (well gamma beta) (1 - r)
      (1 + r) /\
  forall m, (1 <= m)%nat -> 40 / r ^ 2 * ln (4 * INR m / r) <= beta ->
    half_line_integral (well gamma beta) <= (1 + 1 / INR m) * RInt (well gamma beta) (1 - r) (1 + r).
Proof.
  intros Hbeta Hgamma (Hlow%Rlt_div_l & Hhigh); [|lra]. assert (Hr : 0 < r) by nra. split; [|split].
  - apply (deep_well_integrable gamma beta r); lra.
  - apply window_holds_mass; try lra.
    assert (exp (- beta * r ^ 2 / 8) < 1) by (rewrite <- exp_0; apply exp_increasing; nra).
    assert (exp (- (beta * r ^ 2 / 3)) <= exp (- beta * r ^ 2 / 8)) by (apply exp_mono; nra).
    assert (0 <= 2 * exp (- beta * r / 40) / r)
      by (apply Rdiv_le_0_compat; [generalize (exp_pos (- beta * r / 40)) |]; lra).
    replace 1 with (1 / (1 - exp (- beta * r ^ 2 / 8)) * (1 - exp (- beta * r ^ 2 / 8))) at 1 by (field; lra).
    apply Rmult_le_compat; try apply Rdiv_le_0_compat; lra.
  - intros. apply window_for_paper_beta; auto; lra.
Qed.
