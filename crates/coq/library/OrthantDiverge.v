(** The tactic [diverges], which shows that an integral or a series has no value. *)

Require Export OrthantConverge.

(** [h] keeps one sign, and is at least a multiple of 1 / (y ln y) in size. *)
Definition persists (h : R -> R) : Prop := exists k, far (fun y => gauge 1 y <= k * h y).

Lemma persists_by_growth {h c E p l} :
  grows h c E p l -> c <> 0 -> far (fun y => 0 <= scale E (p + 1) (l + 1) y) -> persists h.
Proof.
  intros Hh nonzero large. exists (2 / c).
  pose proof (approaches_above _ _ 1 (grows_times Hh _ _ (approaches_constant (2 / c)))) as above_one.
  lapply above_one; [clear above_one; intro above_one | field_simplify; lra]. at_far y.
  apply Rle_trans with (exp (scale E p l y)).
  - apply Raux.exp_le. unfold scale in *. lra.
  - rewrite exp_Ropp in *. apply Rlt_le. rewrite <- (Rmult_1_l (exp _)).
    now apply Rlt_div_r; [apply exp_pos |].
Qed.

Lemma rises_nonnegative s : rises s -> far (fun y => 0 <= s y).
Proof. intro up. apply filter_imp with (2 := up 0). intro. apply Rlt_le. Qed.

Lemma stays_nonnegative s : stays s -> far (fun y => 0 <= s y).
Proof. intro zero. apply filter_forall. intro. rewrite zero. apply Rle_refl. Qed.

(** * Series *)

Lemma persisting_series f from : persists f -> ~ summable from f.
Proof.
  intros [c large] Hf. set (G k := ln (ln (k + 1))).
  assert (steps : summable from (fun k => G k - G (k - 1))).
  { apply summable_far with (fun k => c * f k); [| exact (ex_series_scal_l c _ Hf)]. at_far k.
    unfold G. rewrite given_back.
    destruct (change_by_slope (fun y => ln (ln y)) (gauge 1) k (k + 1)) as (t & inside & ->).
    - lra.
    - intros y Hy. pose proof (ln_positive y ltac:(lra)). unfold has_slope, gauge, Rminus.
      auto_derive; [lra |].
      rewrite (Rmult_1_l (ln _)), exp_plus, !exp_Ropp, !exp_ln by lra. field. lra.
    - pose proof (gauge_falls 1 k t). assert (0 < gauge 1 t) by apply exp_pos. apply Rabs_le. lra. }
  destruct steps as [l limit]. pose proof (limit _ (open_lt _ _ (Rlt_plus_1 l))) as bounded.
  pose proof (far_indices _ (from + 1) (rises_ln _ (rises_ln _ rises_variable) (l + 1 + G (from - 1))))
    as unbounded.
  destruct (filter_ex (F := eventually) _ (filter_and _ _ (bounded : eventually _) unbounded))
    as (n & below & above).
  rewrite <- telescoping_sum in below. unfold G at 1 in below.
  replace (from + INR n + 1) with (from + 1 + INR n) in below by ring. lra.
Qed.

(** * Integrals

    The range near an end is cut into the stretches on which y goes from k - 1 to k. The integrals over them
    would be a series that has a value, and persists. *)

Lemma mean_at_least (f : R -> R) u w v c m :
  is_RInt f u w v -> u <> w -> (forall x, Rmin u w < x < Rmax u w -> m <= c * f x) -> m <= c * v / (w - u).
Proof.
  assert (forwards : forall u w v, is_RInt f u w v -> u < w -> (forall x, u < x < w -> m <= c * f x) ->
                     m <= c * v / (w - u)).
  { clear. intros u w v Hv ordered bound. apply Rle_div_r; [lra |]. rewrite Rmult_comm.
    exact (is_RInt_le _ _ u w _ _ (Rlt_le _ _ ordered) (is_RInt_const u w m)
      (is_RInt_scal _ _ _ c _ Hv) bound). }
  intros Hv [ordered | ordered]%Rdichotomy bound.
  - rewrite Rmin_left, Rmax_right in bound by lra. auto.
  - rewrite Rmin_right, Rmax_left in bound by lra.
    replace (c * v / (w - u)) with (c * - v / (u - w)) by (field; lra).
    exact (forwards w u (- v) (is_RInt_swap _ _ _ _ Hv) ordered bound).
Qed.

(** [X] passes all points between two of its values. *)
Definition passes (X : R -> R) : Prop :=
  forall u w x, 0 < u < w -> Rmin (X u) (X w) < x < Rmax (X u) (X w) -> exists t, u < t < w /\ x = X t.

Lemma passes_ends e : passes (from_above e) /\ passes (from_below e).
Proof.
  assert (turned : forall u w d, 0 < u < w -> / w < d < / u -> u < / d < w).
  { intros u w d ordered inside. pose proof (Rinv_0_lt_compat w ltac:(lra)).
    rewrite <- (Rinv_inv u), <- (Rinv_inv w) at 1. split; apply Rinv_lt_contravar; nra. }
  destruct e as [e | |]; split; intros u w x ordered;
    pose proof (Rinv_lt_contravar u w ltac:(nra) ltac:(lra));
    unfold Rmin, Rmax; simpl; destruct Rle_dec; intro inside; try lra;
    [exists (/ (x - e)) | exists (/ (e - x)) | exists x | exists x | exists (- x) | exists (- x)];
    rewrite ?Rinv_inv; split; try apply turned; lra.
Qed.

Lemma strides_alike e k s t : 2 < k -> k - 1 < s < k -> k - 1 < t < k -> 0 < stride e t <= 4 * stride e s.
Proof.
  intros large Hs Ht. destruct e; unfold stride; try lra. split; [apply Rinv_0_lt_compat; nra |].
  replace (4 * / s ^ 2) with (/ (s ^ 2 / 4)) by (field; lra). apply Rinv_le_contravar; nra.
Qed.

Lemma accumulates_unsettled a b f G X e l :
  accumulates a b f G -> paced X e -> passes X -> far (fun y => between a b (X y)) ->
  persists (fun y => stride e y * f (X y)) -> ~ approaches (fun y => G (X y)) l.
Proof.
  intros HG (sign & unit & pace) passing inside [c large] limit.
  apply (persisting_series _ 0) with (2 := telescoping _ _ 0 limit). exists (4 * c / sign).
  destruct (filter_and _ _ pace (filter_and _ _ inside large)) as [M all]. exists (Rmax 2 (M + 1)).
  intros k [two beyond]%Rmax_Rlt.
  assert (nonzero : sign <> 0) by (intros ->; rewrite Rabs_R0 in unit; lra).
  destruct (change_by_slope X (fun y => sign * stride e y) (k - 1) k) as (s & Hs & length);
    [lra | intros; apply all; lra |].
  destruct (strides_alike e k s s two Hs Hs) as [positive _].
  assert (mean : gauge 1 k <= 4 * c * stride e s * (G (X k) - G (X (k - 1))) / (X k - X (k - 1))).
  { apply (mean_at_least f); [apply HG; apply all; lra | clear - length positive nonzero; nra |].
    intros x (t & Ht & ->)%passing; [| lra]. destruct (all t ltac:(lra)) as (_ & _ & bound).
    pose proof (gauge_falls 1 t k ltac:(lra) ltac:(lra) ltac:(lra)) as less.
    assert (above : 0 < gauge 1 k) by apply exp_pos.
    pose proof (strides_alike e k s t two Hs Ht) as alike.
    clear - bound less above alike. assert (0 < c * f (X t)) by nra. nra. }
  rewrite length in mean. apply Rle_trans with (1 := mean), Req_le. field. lra.
Qed.

(** An integral has no value if its integrand persists on the way up to a point [e] of the range. *)
Lemma diverges_below a b e f :
  Rbar_lt a e /\ Rbar_le e b -> persists (fun y => stride e y * f (from_below e y)) -> ~ integrable a b f.
Proof.
  intros [ordered within] large [v (G & l & [HG _ last _])%is_integral_iff]%(integrable_within a b a e);
    [| apply Rbar_le_refl | now apply Rbar_lt_le | exact within].
  assert (near_end : forall P, near e a P -> far (fun y => P (from_below e y))).
  { intros P HP. now apply (from_below_near e P), (near_below a e _ ordered). }
  apply (accumulates_unsettled a e f G _ e (l + v) HG (proj2 (paced_ends e)) (proj2 (passes_ends e)));
    trivial.
  - apply near_end, filter_imp with (2 := near_between e a), between_swap.
  - intros P HP. exact (near_end _ (last P HP)).
Qed.

(** The same on the way down. *)
Lemma diverges_above a b e f :
  Rbar_le a e /\ Rbar_lt e b -> persists (fun y => stride e y * f (from_above e y)) -> ~ integrable a b f.
Proof.
  intros [within ordered] large [v (G & l & [HG first _ _])%is_integral_iff]%(integrable_within a b e b);
    [| exact within | now apply Rbar_lt_le | apply Rbar_le_refl].
  assert (near_end : forall P, near e b P -> far (fun y => P (from_above e y))).
  { intros P HP. now apply (from_above_near e P), (near_above e b _ ordered). }
  apply (accumulates_unsettled e b f G _ e l HG (proj1 (paced_ends e)) (proj1 (passes_ends e))); trivial.
  - apply near_end, near_between.
  - intros P HP. exact (near_end _ (first P HP)).
Qed.

Lemma diverges_swapped a b f : ~ integrable b a f -> ~ integrable a b f.
Proof. now intros none some%integrable_swap. Qed.

(** * The tactic *)

(** Proves [persists h]. *)
Ltac persist :=
  cbv beta iota delta [stride from_above from_below];
  lazymatch goal with
  | |- persists ?h =>
      with_growth h ltac:(fun H c E p l =>
        find_about c (c <> 0); taking ltac:(fun nonzero =>
        order E (p + 1) (l + 1); taking ltac:(fun way =>
        first [ found (persists_by_growth H nonzero (rises_nonnegative _ way))
              | found (persists_by_growth H nonzero (stays_nonnegative _ way)) ])));
      exact (fun proof => proof)
  end.

(** Proves [~ integrable a b f], by the growth of [f] at the [place] [above e] or [below e], where [e] is an
    end of the range or lies inside it. It also proves [~ summable from f], whatever the [place]. *)
Ltac diverges place :=
  lazymatch goal with
  | |- ~ summable ?from ?f => apply (persisting_series f from); persist
  | |- ~ integrable _ _ _ =>
      let forwards _ :=
        lazymatch place with
        | above ?e => apply (diverges_above _ _ e)
        | below ?e => apply (diverges_below _ _ e)
        end; [evident | persist] in
      first [forwards tt | apply diverges_swapped; forwards tt]
  end.

(** Adds [False] to the context, if [H] says that something converges which [diverges] at the [place]. *)
Ltac pole H place :=
  let claim := type of H in
  try assert False by (refine ((_ : ~ claim) H); diverges place).
