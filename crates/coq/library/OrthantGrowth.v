(** How functions grow as their argument y goes to infinity. *)

Require Export OrthantContinuity.

(** * Limits at infinity *)

(** [far P] says that [P y] holds for all large y. *)
Notation far := (Rbar_locally p_infty).

Definition approaches (f : R -> R) (l : R) : Prop := filterlim f far (locally l).
Definition falls (f : R -> R) : Prop := forall M, far (fun y => f y < M).
Definition rises (f : R -> R) : Prop := forall M, far (fun y => M < f y).
Definition stays (f : R -> R) : Prop := forall y, f y = 0.

Lemma rises_variable : rises (fun y => y).
Proof. intro M. now exists M. Qed.

Lemma rises_ln f : rises f -> rises (fun y => ln (f y)).
Proof.
  intros up M. apply filter_imp with (2 := up (exp M)). intros y large.
  rewrite <- (ln_exp M). apply ln_increasing; [apply exp_pos | exact large].
Qed.

Lemma far_large : far (fun y => 1 < y /\ 1 < ln y).
Proof. apply filter_and; [apply rises_variable | apply rises_ln, rises_variable]. Qed.

(** Reduces a goal [far P] to [P y], for a y at which all hypotheses of the form [far Q] hold. *)
Ltac at_far y :=
  generalize far_large;
  repeat match goal with
  | H : far _ |- _ => let all := fresh in intro all; generalize (filter_and _ _ H all); clear H all
  end;
  apply filter_imp; intro y; let facts := fresh "there" in intro facts; take_apart facts.

Lemma approaches_ext f g l : approaches f l -> far (fun y => f y = g y) -> approaches g l.
Proof. intros limit equal. exact (filterlim_ext_loc f g equal limit). Qed.

Lemma approaches_as f g k l : approaches f k -> k = l -> far (fun y => f y = g y) -> approaches g l.
Proof. intros limit <-. now apply approaches_ext. Qed.

Lemma approaches_constant c : approaches (fun _ => c) c.
Proof. apply filterlim_const. Qed.

Lemma approaches_plus f g k l : approaches f k -> approaches g l -> approaches (fun y => f y + g y) (k + l).
Proof. exact (is_lim_plus' f g p_infty k l). Qed.

Lemma approaches_mult f g k l : approaches f k -> approaches g l -> approaches (fun y => f y * g y) (k * l).
Proof. intros Hf Hg. exact (is_lim_mult f g p_infty k l Hf Hg I). Qed.

Lemma approaches_call (g : R -> R) f l :
  approaches f l -> continuous g l -> approaches (fun y => g (f y)) (g l).
Proof. apply filterlim_comp. Qed.

Lemma approaches_above f l m : approaches f l -> m < l -> far (fun y => m < f y).
Proof. intros limit less. exact (limit _ (open_gt m l less)). Qed.

Lemma approaches_below f l m : approaches f l -> l < m -> far (fun y => f y < m).
Proof. intros limit less. exact (limit _ (open_lt m l less)). Qed.

Lemma approaches_small f eps : approaches f 0 -> 0 < eps -> far (fun y => Rabs (f y) < eps).
Proof.
  intros limit positive. apply (approaches_below _ _ _ (approaches_call Rabs _ _ limit (continuous_Rabs 0))).
  now rewrite Rabs_R0.
Qed.

Lemma approaches_squeezed f g : approaches g 0 -> far (fun y => Rabs (f y) <= Rabs (g y)) -> approaches f 0.
Proof.
  intros limit bound. apply filterlim_locally. intro eps.
  pose proof (approaches_small g eps limit (cond_pos eps)). at_far y.
  change (Rabs (f y - 0) < eps). rewrite Rminus_0_r. lra.
Qed.

Lemma approaches_exp s : falls s -> approaches (fun y => exp (s y)) 0.
Proof.
  intro down. apply filterlim_comp with (2 := is_lim_exp_m). intros P [M all].
  exact (filter_imp _ _ (fun y => all (s y)) (down M)).
Qed.

Lemma rises_limit f : rises f -> filterlim f far far.
Proof. intros up P [M all]. exact (filter_imp _ _ (fun y => all (f y)) (up M)). Qed.

Lemma approaches_inv f : rises f -> approaches (fun y => / f y) 0.
Proof. intro up. now apply (is_lim_inv f p_infty p_infty (rises_limit f up)). Qed.

(** A function that is like its argument near 0 is that argument times a factor that tends to 1. *)
Lemma like_argument (g : R -> R) f :
  g 0 = 0 -> is_derive g 0 1 -> approaches f 0 -> exists u, approaches u 1 /\ forall y, g (f y) = u y * f y.
Proof.
  intros zero slope%is_derive_Reals limit.
  exists (fun y => if Req_EM_T (f y) 0 then 1 else g (f y) / f y). split.
  - apply filterlim_locally. intro eps. destruct (slope eps (cond_pos eps)) as [d close].
    pose proof (approaches_small f d limit (cond_pos d)). at_far y.
    destruct Req_EM_T as [| nonzero]; [apply ball_center |].
    specialize (close (f y) nonzero). rewrite zero, Rplus_0_l, Rminus_0_r in close. now apply close.
  - intro y. destruct Req_EM_T as [-> |]; [lra | now field].
Qed.

(** * Scales

    A function's size is compared with exp (E y) * y ^ p * (ln y) ^ l. The exponent [E] is 0, or is meant to
    outgrow [ln y]. *)

Definition scale (E : R -> R) (p l y : R) : R := E y + p * ln y + l * ln (ln y).

(** [f] is (c + o(1)) times the size. The coefficient [c] may be 0. *)
Definition grows (f : R -> R) (c : R) (E : R -> R) (p l : R) : Prop :=
  approaches (fun y => f y * exp (- scale E p l y)) c.

Notation flat := (fun _ : R => 0).

Lemma grows_ext f g c E p l : grows f c E p l -> far (fun y => f y = g y) -> grows g c E p l.
Proof. intros Hf equal. apply (approaches_ext _ _ _ Hf). at_far y. congruence. Qed.

Lemma grows_as f g c E p l : grows f c E p l -> (forall y, f y = g y) -> grows g c E p l.
Proof. intros Hf equal. now apply (grows_ext _ _ _ _ _ _ Hf), filter_forall. Qed.

Lemma grows_flat f c : approaches f c -> grows f c flat 0 0.
Proof.
  intro limit. apply (approaches_ext _ _ _ limit). at_far y.
  replace (- scale flat 0 0 y) with 0 by (unfold scale; ring). rewrite exp_0. ring.
Qed.

Lemma grows_constant c : grows (fun _ => c) c flat 0 0.
Proof. apply grows_flat, approaches_constant. Qed.

Lemma grows_scale f E p l : far (fun y => f y = exp (scale E p l y)) -> grows f 1 E p l.
Proof.
  intro equal. apply (approaches_ext _ _ _ (approaches_constant 1)). at_far y.
  rewrite there, <- exp_plus, Rplus_opp_r. symmetry. apply exp_0.
Qed.

Lemma grows_variable : grows (fun y => y) 1 flat 1 0.
Proof. apply grows_scale. at_far y. rewrite <- (exp_ln y) at 1 by lra. f_equal. unfold scale. ring. Qed.

Lemma grows_logarithm : grows ln 1 flat 0 1.
Proof. apply grows_scale. at_far y. rewrite <- (exp_ln (ln y)) at 1 by lra. f_equal. unfold scale. ring. Qed.

Lemma grows_exponential E : grows (fun y => exp (E y)) 1 E 0 0.
Proof. apply grows_scale. at_far y. f_equal. unfold scale. ring. Qed.

Lemma grows_power_of_variable p : grows (fun y => exp (p * ln y)) 1 flat p 0.
Proof. apply grows_scale. at_far y. f_equal. unfold scale. ring. Qed.

(** The scale of the first function over that of the second. *)
Notation relative E p l F q m := (scale (fun y => E y - F y) (p - q) (l - m)).

Section Operations.
  Context {f E : R -> R} {c p l : R} (Hf : grows f c E p l).

  Lemma grows_times u k : approaches u k -> grows (fun y => u y * f y) (k * c) E p l.
  Proof. intro limit. apply (approaches_ext _ _ _ (approaches_mult _ _ _ _ limit Hf)). at_far y. ring. Qed.

  Lemma grows_opp : grows (fun y => - f y) (- c) E p l.
  Proof.
    apply (approaches_ext _ _ _ (approaches_call Ropp _ _ Hf (continuous_opposite c))). at_far y. ring.
  Qed.

  Lemma grows_mult {g F k q m} :
    grows g k F q m -> grows (fun y => f y * g y) (c * k) (fun y => E y + F y) (p + q) (l + m).
  Proof.
    intro Hg. apply (approaches_ext _ _ _ (approaches_mult _ _ _ _ Hf Hg)). at_far y.
    replace (- scale _ (p + q) _ y) with (- scale E p l y + - scale F q m y) by (unfold scale; ring).
    rewrite exp_plus. ring.
  Qed.

  Lemma grows_positive : 0 < c -> far (fun y => 0 < f y).
  Proof.
    intro sign. pose proof (approaches_above _ _ _ Hf sign). at_far y. pose proof (exp_pos (- scale E p l y)).
    nra.
  Qed.

  (** A function [g] that takes a positive factor out as its [q]-th power. *)
  Lemma grows_homogeneous (g : R -> R) q :
    continuous g c -> far (fun y => forall t, g (f y * exp t) = g (f y) * exp (q * t)) ->
    grows (fun y => g (f y)) (g c) (fun y => q * E y) (q * p) (q * l).
  Proof.
    intros unbroken out. apply (approaches_ext _ _ _ (approaches_call g _ _ Hf unbroken)). at_far y.
    rewrite there. do 2 f_equal. unfold scale. ring.
  Qed.

  Lemma grows_inv : c <> 0 -> grows (fun y => / f y) (/ c) (fun y => -1 * E y) (-1 * p) (-1 * l).
  Proof.
    intro. apply (grows_homogeneous Rinv); [now apply continuous_Rinv |]. at_far y. intro t.
    rewrite Rinv_mult, <- exp_Ropp. do 2 f_equal. ring.
  Qed.

  Lemma grows_pow n k : k = INR n -> grows (fun y => f y ^ n) (c ^ n) (fun y => k * E y) (k * p) (k * l).
  Proof.
    intros ->. apply (grows_homogeneous (fun u => u ^ n)); [apply continuous_pow |]. at_far y. intro t.
    rewrite Rpow_mult_distr, <- (power_INR (exp t)), power_exp, ln_exp by apply exp_pos. reflexivity.
  Qed.

  Lemma grows_sqrt : grows (fun y => sqrt (f y)) (sqrt c) (fun y => 1 / 2 * E y) (1 / 2 * p) (1 / 2 * l).
  Proof.
    apply (grows_homogeneous sqrt); [apply continuous_sqrt |]. at_far y. intro t. pose proof (exp_pos t).
    rewrite Rmult_comm, sqrt_mult_alt, <- (power_half (exp t)), power_exp, ln_exp by lra. ring.
  Qed.

  Lemma grows_power q :
    0 < c -> grows (fun y => power (f y) q) (power c q) (fun y => q * E y) (q * p) (q * l).
  Proof.
    intro sign. apply (grows_homogeneous (fun u => power u q)).
    - apply locally_singleton, steady_power. now left.
    - pose proof (grows_positive sign). at_far y. intro t. pose proof (exp_pos t).
      rewrite !power_exp, ln_mult, ln_exp, <- exp_plus by nra. f_equal. ring.
  Qed.

  Lemma grows_abs : grows (fun y => Rabs (f y)) (Rabs c) E p l.
  Proof.
    apply (approaches_ext _ _ _ (approaches_call Rabs _ _ Hf (continuous_Rabs c))). at_far y.
    now rewrite Rabs_mult, (Rabs_pos_eq (exp _)) by apply Rlt_le, exp_pos.
  Qed.

  (** Measures [f] on another scale, if the quotient of the sizes tends to [k]. *)
  Lemma grows_rescaled F q m k :
    approaches (fun y => exp (relative E p l F q m y)) k -> grows f (c * k) F q m.
  Proof.
    intro limit. apply (approaches_ext _ _ _ (approaches_mult _ _ _ _ Hf limit)). at_far y.
    rewrite Rmult_assoc, <- exp_plus. do 2 f_equal. unfold scale. ring.
  Qed.

  Lemma grows_slower F q m : falls (relative E p l F q m) -> grows f 0 F q m.
  Proof. intro down. rewrite <- (Rmult_0_r c). now apply grows_rescaled, approaches_exp. Qed.

  Lemma grows_alike F q m : stays (relative E p l F q m) -> grows f c F q m.
  Proof.
    intro zero. rewrite <- (Rmult_1_r c).
    apply grows_rescaled, (approaches_ext _ _ _ (approaches_constant 1)).
    at_far y. now rewrite zero, exp_0.
  Qed.

  Lemma grows_add {g k} : grows g k E p l -> grows (fun y => f y + g y) (c + k) E p l.
  Proof. intro Hg. apply (approaches_ext _ _ _ (approaches_plus _ _ _ _ Hf Hg)). at_far y. ring. Qed.

  Lemma limit_of_falling : falls (scale E p l) -> approaches f 0.
  Proof.
    intro down. apply (approaches_as _ _ _ _ (approaches_mult _ _ _ _ Hf (approaches_exp _ down)));
      [ring | at_far y].
    rewrite Rmult_assoc, <- exp_plus, Rplus_opp_l, exp_0. ring.
  Qed.

  Lemma limit_of_staying : stays (scale E p l) -> approaches f c.
  Proof. intro zero. apply (approaches_ext _ _ _ Hf). at_far y. rewrite zero, Ropp_0, exp_0. ring. Qed.

  Lemma grows_near_zero (g : R -> R) : g 0 = 0 -> is_derive g 0 1 -> forall h,
    approaches h 0 -> (forall y, h y = f y) -> grows (fun y => g (f y)) c E p l.
  Proof.
    intros zero slope h limit same_function.
    destruct (like_argument g h zero slope limit) as (u & one & equal). rewrite <- (Rmult_1_l c).
    apply (grows_as _ _ _ _ _ _ (grows_times u 1 one)). intro y. now rewrite <- same_function.
  Qed.
End Operations.

Section Sums.
  Context {f g E F : R -> R} {c p l k q m : R} (Hf : grows f c E p l) (Hg : grows g k F q m).

  Lemma grows_plus_falling : falls (relative E p l F q m) -> grows (fun y => f y + g y) k F q m.
  Proof. intro down. rewrite <- (Rplus_0_l k). exact (grows_add (grows_slower Hf _ _ _ down) Hg). Qed.

  Lemma grows_plus_staying : stays (relative E p l F q m) -> grows (fun y => f y + g y) (c + k) F q m.
  Proof. intro zero. exact (grows_add (grows_alike Hf _ _ _ zero) Hg). Qed.

  Lemma grows_plus_rising : rises (relative E p l F q m) -> grows (fun y => f y + g y) c E p l.
  Proof.
    intro up. rewrite <- (Rplus_0_r c). apply (grows_add Hf), (grows_slower Hg).
    intro M. specialize (up (- M)). at_far y. unfold scale in *. lra.
  Qed.
End Sums.

(** * Which way a scale goes *)

(** [f] goes to infinity on the side of [k], unless [k] is 0. *)
Definition heads (f : R -> R) (k : R) : Prop := (k < 0 -> falls f) /\ (0 < k -> rises f).

Lemma heads_product f u v k : rises u -> approaches v k -> far (fun y => f y = u y * v y) -> heads f k.
Proof.
  intros up limit equal. pose proof (up 0). split; intros sign M.
  - pose proof (approaches_below v k (k / 2) limit ltac:(lra)). specialize (up (2 * M / k)). at_far y.
    assert (2 * M / k * k = 2 * M) by (field; lra). nra.
  - pose proof (approaches_above v k (k / 2) limit ltac:(lra)). specialize (up (2 * M / k)). at_far y.
    assert (2 * M / k * k = 2 * M) by (field; lra). nra.
Qed.

Lemma heads_growing {f c E p l} : grows f c E p l -> rises (scale E p l) -> heads f c.
Proof.
  intros Hf up. apply (heads_product _ (fun y => exp (scale E p l y))) with (2 := Hf).
  - intro M. specialize (up M). at_far y. pose proof (exp_ineq1_le (scale E p l y)). lra.
  - at_far y. rewrite exp_Ropp. field. apply Rgt_not_eq, exp_pos.
Qed.

Lemma approaches_plain_scale p l : approaches (fun y => scale flat p l y / ln y) p.
Proof.
  assert (slower : approaches (fun y => ln (ln y) / ln y) 0).
  { exact (filterlim_comp _ _ _ ln _ _ _ _ (rises_limit _ (rises_ln _ rises_variable)) is_lim_div_ln_p). }
  apply (approaches_as _ _ _ _ (approaches_plus _ _ _ _ (approaches_constant p)
    (approaches_mult _ _ _ _ (approaches_constant l) slower)));
    [ring | at_far y; unfold scale; field; lra].
Qed.

Lemma grows_over_logarithm f c : approaches (fun y => f y / ln y) c -> grows f c flat 0 1.
Proof.
  intro limit. rewrite <- (Rmult_1_r c).
  apply (grows_ext _ _ _ _ _ _ (grows_times grows_logarithm _ _ limit)). at_far y. field. lra.
Qed.

Lemma heads_by_power E p l : stays E -> heads (scale E p l) p.
Proof.
  intro zero. apply (heads_product _ _ _ _ (rises_ln _ rises_variable) (approaches_plain_scale p l)).
  at_far y. unfold scale. rewrite zero. field. lra.
Qed.

Lemma heads_by_logarithms E p l : stays E -> p = 0 -> heads (scale E p l) l.
Proof.
  intros zero ->.
  apply (heads_product _ _ _ _ (rises_ln _ (rises_ln _ rises_variable)) (approaches_constant l)).
  at_far y. unfold scale. rewrite zero. ring.
Qed.

Lemma scale_stays E p l : stays E -> p = 0 -> l = 0 -> stays (scale E p l).
Proof. intros zero -> -> y. unfold scale. rewrite zero. ring. Qed.

Lemma heads_by_exponent {E c F q m} p l :
  grows E c F q m -> rises (scale F q (m - 1)) -> heads (scale E p l) c.
Proof.
  intros HE up. apply (@heads_growing _ c F q m).
  - eapply grows_as; [apply (grows_plus_rising HE (grows_over_logarithm _ _ (approaches_plain_scale p l))) |].
    + intro M. specialize (up M). at_far y. unfold scale in *. lra.
    + intro y. unfold scale. ring.
  - intro M. specialize (up M). pose proof (rises_ln _ (rises_ln _ rises_variable) 0).
    at_far y. unfold scale in *. lra.
Qed.

(** * Functions *)

(** ln f = E + p ln y + o(ln y). *)
Lemma grows_ln {f c E p l} : grows f c E p l -> 0 < c -> grows (fun y => ln (f y) - E y) p flat 0 1.
Proof.
  intros Hf sign. apply grows_over_logarithm.
  pose proof (approaches_call ln _ _ Hf (continuous_ln c sign)) as rest.
  pose proof (approaches_mult _ _ _ _ rest (approaches_inv _ (rises_ln _ rises_variable))) as vanishes.
  apply (approaches_as _ _ _ _ (approaches_plus _ _ _ _ (approaches_plain_scale p l) vanishes)); [ring |].
  pose proof (grows_positive Hf sign). at_far y.
  rewrite ln_mult, ln_exp by (trivial; apply exp_pos). unfold scale. field. lra.
Qed.

Lemma grows_ln_near_one {f k c E p l} :
  approaches f k -> k - 1 = 0 -> grows (fun y => f y - 1) c E p l -> grows (fun y => ln (f y)) c E p l.
Proof.
  intros limit one Hf. apply grows_as with (fun y => ln (1 + (f y - 1))); [| intro; f_equal; ring].
  apply (grows_near_zero Hf (fun u => ln (1 + u))) with (h := fun y => f y - 1); trivial.
  - now rewrite Rplus_0_r, ln_1.
  - auto_derive; [lra | field].
  - rewrite <- one. exact (approaches_plus _ _ _ _ limit (approaches_constant (- (1)))).
Qed.

Lemma grows_sin_near_zero {f k c E p l} :
  grows f c E p l -> approaches f k -> k = 0 -> grows (fun y => sin (f y)) c E p l.
Proof.
  intros Hf limit ->. apply (grows_near_zero Hf sin sin_0) with (2 := limit); trivial.
  rewrite <- cos_0. apply is_derive_sin.
Qed.

Lemma grows_atan_near_zero {f k c E p l} :
  grows f c E p l -> approaches f k -> k = 0 -> grows (fun y => atan (f y)) c E p l.
Proof.
  intros Hf limit ->. apply (grows_near_zero Hf atan atan_0) with (2 := limit); trivial.
  auto_derive; [trivial | field].
Qed.

Lemma approaches_atan_rising f : rises f -> approaches (fun y => atan (f y)) (PI / 2).
Proof.
  intro up. pose proof (approaches_call atan _ _ (approaches_inv f up) (continuous_atan 0)) as rest.
  apply (approaches_as _ _ _ _ (approaches_plus _ _ _ _ (approaches_constant (PI / 2))
    (approaches_call Ropp _ _ rest (continuous_opposite _)))).
  - rewrite atan_0. ring.
  - specialize (up 0). at_far y. rewrite atan_inv by trivial. ring.
Qed.

Lemma approaches_atan_falling f : falls f -> approaches (fun y => atan (f y)) (- (PI / 2)).
Proof.
  intro down. apply approaches_ext with (fun y => - atan (- f y)); [| at_far y; rewrite atan_opp; ring].
  apply (approaches_call Ropp (fun y => atan (- f y))), continuous_opposite.
  apply approaches_atan_rising. intro M. specialize (down (- M)). at_far y. lra.
Qed.

(** What is at most a multiple of [g] is small against [g] times [ln y]. *)
Lemma grows_bounded {g c E p l} f M :
  grows g c E p l -> far (fun y => Rabs (f y) <= M * g y) -> grows f 0 E p (l + 1).
Proof.
  intros Hg bound.
  apply approaches_squeezed with (fun y => M * g y * exp (- scale E p (l + 1) y)).
  - apply (grows_slower (grows_times Hg _ _ (approaches_constant M))), heads_by_logarithms; [intro | |]; lra.
  - at_far y. rewrite !(Rabs_mult _ (exp _)). apply Rmult_le_compat_r; [apply Rabs_pos |].
    pose proof (Rle_abs (M * g y)). lra.
Qed.

Lemma grows_bounded_call (g : R -> R) M f :
  (forall v, Rabs (g v) <= M) -> grows (fun y => g (f y)) 0 flat 0 (0 + 1).
Proof. intro bound. apply (grows_bounded _ M (grows_constant 1)). at_far y. now rewrite Rmult_1_r. Qed.

Lemma sin_bounded v : Rabs (sin v) <= 1.
Proof. apply Rabs_le, SIN_bound. Qed.

Lemma cos_bounded v : Rabs (cos v) <= 1.
Proof. apply Rabs_le, COS_bound. Qed.

Lemma atan_bounded v : Rabs (atan v) <= PI / 2.
Proof. apply Rabs_le. pose proof (atan_bound v). lra. Qed.

Lemma power_bounded a r t :
  0 < r -> Rabs a <= r -> 0 <= t -> Rabs (power a t) <= exp (Rabs (ln r)) * exp (t * ln r).
Proof.
  intros positive small sign. rewrite <- exp_plus.
  assert (at_most : forall u v, u <= v -> exp u <= exp v)
    by (intros u v [less | ->]; [now apply Rlt_le, exp_increasing | lra]).
  destruct (Rle_dec 0 a) as [[above | <-] | below].
  - rewrite power_exp, Rabs_pos_eq by (trivial; apply Rlt_le, exp_pos). rewrite Rabs_pos_eq in small by lra.
    apply at_most. pose proof (ln_le a r above small). pose proof (Rabs_pos (ln r)). nra.
  - destruct sign as [sign | <-]; [rewrite power_of_0, Rabs_R0 by lra; apply Rlt_le, exp_pos |].
    rewrite power_0, Rabs_R1, <- exp_0. apply at_most. pose proof (Rabs_pos (ln r)). lra.
  - replace (power a t) with (power a (floor t)).
    2: { unfold power, floor. rewrite Raux.Zfloor_IZR. destruct (Rlt_dec 0 a), (Rlt_dec a 0); lra. }
    pose proof (floor_bounds t). destruct (integer_nat (floor t) (integer_floor t)) as [n equal].
    { apply IZR_le, Raux.Zfloor_lub, sign. }
    rewrite equal in *. rewrite power_INR, <- RPow_abs. apply Rle_trans with (r ^ n).
    + apply pow_incr. split; [apply Rabs_pos | exact small].
    + rewrite <- power_INR, power_exp by trivial. apply at_most. unfold Rabs. destruct Rcase_abs; nra.
Qed.

(** A power of a number of any sign. *)
Lemma grows_any_power a r t :
  0 < r /\ Rabs a <= r -> rises t -> grows (fun y => power a (t y)) 0 (fun y => t y * ln r) 0 (0 + 1).
Proof.
  intros [positive small] up. apply (grows_bounded _ (exp (Rabs (ln r))) (grows_exponential _)).
  specialize (up 0). at_far y. apply power_bounded; lra.
Qed.

Lemma grows_small_power a t : Rabs a <= 1 -> rises t -> grows (fun y => power a (t y)) 0 flat 0 (0 + 1).
Proof.
  intros small up. apply (grows_alike (grows_any_power a 1 t (conj Rlt_0_1 small) up)).
  apply scale_stays; [intro; rewrite ln_1 | |]; ring.
Qed.

(** * Factorials *)

(** What the first terms of Stirling's formula leave of ln v!. It is at most 2 ln v in size. *)
Definition stirling_rest (v : R) : R := ln (factorial v) - (v * ln v - v).

Lemma ln_below_tangent a b : 0 < a -> 0 < b -> a * (ln b - ln a) <= b - a.
Proof.
  intros Ha Hb. pose proof (exp_ineq1_le (ln b - ln a)) as tangent.
  unfold Rminus in tangent at 2. rewrite exp_plus, exp_Ropp, !exp_ln in tangent by trivial.
  apply (Rle_div_r _ b a Ha) in tangent. lra.
Qed.

Lemma stirling_rest_natural n : -1 <= stirling_rest (INR (S n)) - 1 <= ln (INR (S n)).
Proof.
  unfold stirling_rest. induction n as [| n previous].
  - rewrite factorial_INR. simpl. rewrite ln_1. lra.
  - pose proof (lt_0_INR _ (Nat.lt_0_succ n)).
    rewrite (S_INR (S n)), factorial_succ, ln_mult by (apply integer_INR || apply factorial_pos || lra).
    pose proof (ln_below_tangent (INR (S n)) (INR (S n) + 1)).
    pose proof (ln_below_tangent (INR (S n) + 1) (INR (S n))). lra.
Qed.

Lemma stirling_rest_bounded v : 1 < v -> 1 < ln v -> Rabs (stirling_rest v) <= 2 * ln v.
Proof.
  intros large large_logarithm. pose proof (floor_bounds v) as bounds.
  destruct (integer_nat (floor v) (integer_floor v)) as [[| n] equal]; [lra | simpl in equal; lra |].
  pose proof (stirling_rest_natural n) as at_floor. pose proof (pos_INR n). pose proof (S_INR n).
  rewrite <- equal in *. unfold stirling_rest in *.
  replace (factorial v) with (factorial (floor v))
    by (unfold factorial, natural, floor; now rewrite Raux.Zfloor_IZR).
  pose proof (ln_below_tangent v (floor v) ltac:(lra) ltac:(lra)).
  pose proof (ln_below_tangent (floor v) v ltac:(lra) ltac:(lra)).
  pose proof (ln_le (floor v) v ltac:(lra) ltac:(lra)). pose proof (ln_le 1 (floor v) ltac:(lra) ltac:(lra)).
  rewrite ln_1 in *. apply Rabs_le. nra.
Qed.

Lemma grows_stirling_rest {f c E p l} :
  grows (fun y => ln (f y)) c E p l -> rises f -> grows (fun y => stirling_rest (f y)) 0 E p (l + 1).
Proof.
  intros Hf up. apply (grows_bounded _ 2 Hf). pose proof (up 1). pose proof (rises_ln f up 1).
  at_far y. now apply stirling_rest_bounded.
Qed.

Lemma factorial_as_exp v : exp (v * ln v - v + stirling_rest v) = factorial v.
Proof. rewrite <- (exp_ln (factorial v)) by apply factorial_pos. f_equal. unfold stirling_rest. ring. Qed.

Lemma ln_factorial v : v * ln v - v + stirling_rest v = ln (factorial v).
Proof. unfold stirling_rest. ring. Qed.

(** * Other forms of terms *)

Lemma given_back u v : u - v + v = u.
Proof. ring. Qed.

Lemma far_power_exp f g : far (fun y => 0 < f y) -> far (fun y => exp (g y * ln (f y)) = power (f y) (g y)).
Proof. apply filter_imp. intros. now rewrite power_exp. Qed.

Lemma falls_below E p l r : falls (scale E (p - r) l) -> falls (relative E p l flat r 0).
Proof. intros down M. specialize (down M). at_far y. unfold scale in *. lra. Qed.

Lemma grows_ln_flat k {f c p l} :
  grows f c (fun _ => k) p l -> 0 < c -> k = 0 -> grows (fun y => ln (f y)) p flat 0 1.
Proof. intros Hf sign ->. apply (grows_as _ _ _ _ _ _ (grows_ln Hf sign)). intro. ring. Qed.

Lemma grows_exp_of_logarithm f p k :
  approaches (fun y => f y - p * ln y) k -> grows (fun y => exp (f y)) (exp k) flat p 0.
Proof.
  intro limit. apply (approaches_ext _ _ _ (approaches_call exp _ _ limit (continuous_exp k))). at_far y.
  rewrite <- exp_plus. f_equal. unfold scale. ring.
Qed.

Lemma size_minus_one a : a = -1 -> Rabs a <= 1.
Proof. intro. apply Rabs_le. lra. Qed.

Lemma size_nonzero a : a <> 0 -> 0 < Rabs a /\ Rabs a <= Rabs a.
Proof. intro. split; [now apply Rabs_pos_lt | lra]. Qed.

Lemma size_small a : Rabs a < 1 -> 0 < (Rabs a + 1) / 2 /\ Rabs a <= (Rabs a + 1) / 2.
Proof. pose proof (Rabs_pos a). lra. Qed.

Lemma size_any a : 0 < Rabs a + 1 /\ Rabs a <= Rabs a + 1.
Proof. pose proof (Rabs_pos a). lra. Qed.
