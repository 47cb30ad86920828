(** Euler's integral, and the integrals that come down to it. *)

Require Export OrthantIntegrals OrthantWallis.

Definition euler (s t : R) : R := exp ((s - 1) * ln t - t).
Definition Euler (s : R) : R := integral 0 p_infty (euler s).

Lemma half_line x : between 0 p_infty x <-> 0 < x.
Proof. unfold between. cbn. tauto. Qed.

Lemma euler_power s t : 0 < t -> power t (s - 1) * exp (- t) = euler s t.
Proof. intros H. now rewrite power_exp, <- exp_plus. Qed.

Lemma euler_succ s t : 0 < t -> euler (s + 1) t = t * euler s t.
Proof. intros H. unfold euler. rewrite <- (exp_ln t H) at 3. rewrite <- exp_plus. f_equal. ring. Qed.

Lemma exp_rises x y : x <= y -> exp x <= exp y.
Proof. intros [H | ->]; [now apply Rlt_le, exp_increasing | apply Rle_refl]. Qed.

Local Ltac smooth := apply (ex_derive_continuous (V := R_NormedModule)); unfold euler; auto_derive; auto.

(** * Convergence *)

Lemma tends_exp a b (g : R -> R) : (forall M, near a b (fun x => g x < M)) ->
  tends a b (fun x => exp (g x)) 0.
Proof.
  intros H. apply tends_iff. intros e He. generalize (H (ln e)). apply filter_imp. intros x Hx.
  rewrite Rminus_0_r, Rabs_pos_eq, <- (exp_ln e He) by apply Rlt_le, exp_pos. now apply exp_increasing.
Qed.

Lemma near_infinity c (P : R -> Prop) : (forall x, 0 < x -> c < x -> P x) -> near p_infty 0 P.
Proof. intros H. apply near_below; [easy |]. exists (Rmax 0 c). intros x []%Rmax_Rlt. auto. Qed.

Lemma is_integral_decay : is_integral 0 p_infty (fun t => exp (- t / 2)) 2.
Proof.
  apply (is_integral_value ((0 + -2 * 0) - (0 + -2 * exp (- 0 / 2)))); [| replace (- 0 / 2) with 0;
    rewrite ?exp_0; lra].
  apply (is_integral_changes _ _ _ (fun t => 0 + -2 * exp (- t / 2))). split; [| | | easy].
  - intros u w _ _. apply (is_RInt_derive (fun t => 0 + -2 * exp (- t / 2))); intros x _; [| smooth].
    auto_derive; [easy | unfold Rdiv; field].
  - apply (tends_continuous 0 _ (fun t => 0 + -2 * exp (- t / 2))). smooth.
  - apply tends_linear; [apply filterlim_const | apply tends_exp]. intros M. apply (near_infinity (-2 * M)).
    intros. lra.
Qed.

Lemma ln_slower s : 0 <= s -> exists c, forall t, 0 < t -> s * ln t <= c + t / 2.
Proof.
  intros [Hs | <-]; [| exists 0; intros; lra]. exists (s * ln (2 * s)). intros t Ht.
  generalize (exp_ineq1_le (ln (t / (2 * s)))). rewrite exp_ln, ln_div by (try apply Rdiv_lt_0_compat; lra).
  intros H%Rle_div_r; lra.
Qed.

(** By parts. *)
Lemma euler_step s : 0 < s -> is_integral 0 p_infty (fun t => s * euler s t - euler (s + 1) t) 0.
Proof.
  intros Hs. apply (is_integral_value (0 - 0)); [| ring].
  apply (is_integral_changes _ _ _ (euler (s + 1))). split; [| | | easy].
  - intros u w Hu Hw. apply (is_RInt_derive (euler (s + 1)));
      intros x Hx%(between_convex _ _ _ _ _ Hu Hw)%half_line; [| smooth].
    replace (euler s x) with (euler (s + 1) x / x) by (rewrite euler_succ by exact Hx; field; lra).
    unfold euler. auto_derive; [easy | unfold Rminus; field; lra].
  - apply tends_exp. intros M _. exists (exp (M / s)). pose proof (exp_pos (M / s)).
    split; [now apply half_line |].
    intros x [Hx Hlt]%between_forward; [| cbn; lra]. cbn in Hx, Hlt. apply (ln_increasing _ _ Hx) in Hlt.
    rewrite ln_exp in Hlt. apply Rlt_div_r in Hlt; lra.
  - apply tends_exp. intros M. destruct (ln_slower s) as [c Hc]; [lra |].
    apply (near_infinity (2 * (c - M))). intros x ?%Hc. lra.
Qed.

Lemma is_integral_Euler s : 0 < s -> is_integral 0 p_infty (euler s) (Euler s).
Proof.
  intros Hs. apply integral_correct, (integrable_scaled (/ s) 0 p_infty
    (fun t => s * euler s t - euler (s + 1) t + euler (s + 1) t)); auto; [intros; field; lra |].
  apply integrable_plus; [exists 0; now apply euler_step |]. destruct (ln_slower s) as [c Hc]; [lra |].
  apply (integrable_dominated (fun t => exp c * exp (- t / 2))).
  - intros x ?%half_line. smooth.
  - intros x ?%half_line%Hc. rewrite Rabs_pos_eq, <- exp_plus by apply Rlt_le, exp_pos. apply exp_rises. lra.
  - apply integrable_scal. exists 2. apply is_integral_decay.
Qed.

(** For [s <= 0] the body is at least [exp (-1) / t] up to 1. *)
Lemma euler_converges_only s : integrable 0 p_infty (euler s) -> 0 < s.
Proof.
  intros Hf. apply Rnot_le_lt. intros Hs.
  apply (Rlt_not_le _ _ (exp_pos (-1))), (bounded_multiples (Euler s) 1).
  intros m _ Hm. pose proof (exp_pos (- m)). set (u := exp (- m)) in *.
  assert (Hu : u < 1) by (rewrite <- exp_0; apply exp_increasing; lra).
  destruct (integral_pieces u 0 p_infty (euler s)) as (_ & Hrest & E); [cbn; lra | easy | exact Hf |].
  destruct (integral_pieces 1 u p_infty (euler s)) as (Hmiddle & _ & E'); [cbn; lra | easy | exact Hrest |].
  assert (Hpos : forall a b, Rbar_le a b -> 0 <= integral a b (euler s)).
  { intros. apply integral_nonnegative; [easy |]. intros. apply Rlt_le, exp_pos. }
  enough (exp (-1) * ln 1 - exp (-1) * ln u <= integral u 1 (euler s)) as Hle.
  { unfold u at 1 in Hle. rewrite ln_1, ln_exp in Hle. generalize (Hpos 0 u) (Hpos 1 p_infty). unfold Euler.
    cbn. lra. }
  apply (is_integral_le u 1 (fun t => exp (-1) / t) (euler s)); [cbn; lra | | now apply integral_correct |].
  - apply is_integral_RInt, (is_RInt_derive (fun t => exp (-1) * ln t));
      rewrite Rmin_left, Rmax_right by lra; intros x Hx; [auto_derive | smooth]; lra.
  - intros x [Hlow Hhigh]%between_forward; [| cbn; lra]. cbn in Hlow, Hhigh.
    assert (ln x < 0) by (rewrite <- ln_1; apply ln_increasing; lra).
    apply Rle_div_l; [lra |]. rewrite Rmult_comm, <- euler_succ by lra. apply exp_rises. nra.
Qed.

(** * Values *)

Lemma Euler_succ s : 0 < s -> Euler (s + 1) = s * Euler s.
Proof.
  intros Hs. apply integral_unique, (is_integral_value (s * Euler s + -1 * 0)); [| ring].
  generalize (is_integral_linear (-1) _ _ _ _ _ _ (is_integral_scal s _ _ _ _ (is_integral_Euler s Hs))
    (euler_step s Hs)).
  apply is_integral_ext. intros. ring.
Qed.

Lemma Euler_1 : Euler 1 = 1.
Proof.
  generalize (rule_rescale 0 (1 / 2) 0 p_infty (euler 1) 0 p_infty (fun t => exp (- t / 2))).
  rewrite (integral_unique _ _ _ _ is_integral_decay). unfold Euler. intros ->; [lra | lra | | easy |].
  - cbn. f_equal. ring.
  - intros. unfold euler. f_equal. lra.
Qed.

Lemma Euler_integer n : integer n -> 0 <= n -> Euler (n + 1) = factorial n.
Proof.
  revert n. apply integers_from; [apply integer_IZR | now rewrite Rplus_0_l, Euler_1, factorial_0 |].
  intros n Hn Hpos E. now rewrite Euler_succ, factorial_succ, E by (assumption || lra).
Qed.

Lemma Euler_pos s : 0 < s -> 0 < Euler s.
Proof.
  intros Hs. apply integral_positive; [easy | eexists; now apply is_integral_Euler | | intros; apply exp_pos].
  intros x ?%half_line. smooth.
Qed.

(** The inequality of Cauchy and Schwarz. *)
Lemma Euler_convex s : 0 < s -> Euler (s + 1 / 2) ^ 2 <= Euler s * Euler (s + 1).
Proof.
  intros Hs. pose proof (Euler_pos s Hs) as Hpos. set (c := Euler (s + 1 / 2) / Euler s).
  assert (H : 2 * c * Euler (s + 1 / 2) <= Euler (s + 1) + c ^ 2 * Euler s).
  { eapply (is_integral_le 0 p_infty); [easy | apply is_integral_scal | apply is_integral_linear |];
      try (apply is_integral_Euler; lra).
    intros x _. cbv beta. set (root := exp (ln x / 2)).
    replace (euler (s + 1) x) with (root * root * euler s x) by (unfold root, euler; rewrite <- !exp_plus;
      f_equal; lra).
    replace (euler (s + 1 / 2) x) with (root * euler s x) by (unfold root, euler; rewrite <- !exp_plus;
      f_equal; lra).
    generalize (Rmult_le_pos _ (euler s x) (pow2_ge_0 (root - c)) (Rlt_le _ _ (exp_pos _))). lra. }
  replace (Euler (s + 1 / 2)) with (c * Euler s) in * by (unfold c; field; lra).
  apply (Rmult_le_compat_l (Euler s)) in H; lra.
Qed.

Lemma Euler_halves n : integer n -> 0 <= n -> Euler (n + 1 / 2) = Euler (1 / 2) * central n * factorial n.
Proof.
  revert n. apply integers_from; [apply integer_IZR | rewrite Rplus_0_l, central_0, factorial_0; ring |].
  intros n Hn Hpos E. replace (n + 1 + 1 / 2) with (n + 1 / 2 + 1) by ring.
  rewrite Euler_succ, E, central_succ, factorial_succ by (assumption || lra). field. lra.
Qed.

(** Its square meets the same bounds as pi does in [wallis_bounds]. *)
Lemma Euler_half : Euler (1 / 2) = sqrt PI.
Proof.
  symmetry. pose proof PI_RGT_0. assert (Hhalf : 0 < Euler (1 / 2)) by (apply Euler_pos; lra).
  rewrite <- (sqrt_pow2 (Euler _)) by lra. f_equal. pose proof (pow_lt _ 2 Hhalf). set (square := _ ^ 2) in *.
  assert (Hbounds : forall n, integer n -> 1 <= n ->
    square * central n ^ 2 * n <= 1 <= square * central n ^ 2 * (n + 1 / 2)).
  { intros n Hn Hpos. assert (Hlow := Euler_convex n ltac:(lra)).
    assert (Hhigh := Euler_convex (n + 1 / 2) ltac:(lra)).
    replace (n + 1 / 2 + 1 / 2) with (n + 1) in Hhigh by lra.
    rewrite (Euler_succ (n + 1 / 2)) in Hhigh by lra.
    replace (Euler n) with (Euler (n + 1) / n) in Hlow by (rewrite Euler_succ by lra; field; lra).
    rewrite Euler_integer, (Euler_halves n) in Hlow, Hhigh by (assumption || lra).
    split; apply (Rmult_le_reg_r (factorial n ^ 2)); auto using pow_lt, factorial_pos; unfold square; [| lra].
    apply (Rmult_le_compat_r n) in Hlow; [| lra].
    replace (_ * _ * n) with (factorial n ^ 2) in Hlow by (field; lra). lra. }
  assert (Hle : forall p q, (forall n, integer n -> 1 <= n ->
    p * central n ^ 2 * n <= q * central n ^ 2 * (n + 1 / 2)) -> p <= q).
  { intros p q Hpq. apply Rminus_le, (bounded_multiples (q / 2) 1). intros n Hn Hpos.
    apply (Rmult_le_reg_r (central n ^ 2)); [apply pow_lt, central_pos |]. generalize (Hpq n Hn Hpos). lra. }
  apply Rle_antisym; apply Hle; intros n Hn Hpos; generalize (Hbounds n Hn Hpos) (wallis_bounds n Hn); lra.
Qed.

(** * The rule gamma *)

Lemma power_carries a d : 0 < a -> 0 < d -> carries (fun x => a * exp (d * ln x)) 0 p_infty 0 p_infty.
Proof.
  intros Ha Hd. assert (Hpos : forall x, 0 < a * exp x) by auto using Rmult_lt_0_compat, exp_pos.
  assert (Hrises : forall u w, 0 < u -> u < w -> a * exp (d * ln u) < a * exp (d * ln w)).
  { auto using Rmult_lt_compat_l, exp_increasing, ln_increasing. }
  split.
  - intros x _. apply half_line, Hpos.
  - intros y Hy%half_line. exists (exp (ln (y / a) / d)). split; [apply half_line, exp_pos |].
    rewrite ln_exp. replace (d * _) with (ln (y / a)) by (field; lra).
    rewrite exp_ln by now apply Rdiv_lt_0_compat. field. lra.
  - intros c x Hc%half_line. split.
    + intros []%between_forward; [left; cbn in *; auto | cbn; lra].
    + intros []%between_backward; [right; cbn in *; auto | easy].
Qed.

(** Put [t = a x ^ d] in Euler's integral. *)
Lemma is_integral_gamma m a d s f : 0 < m + 1 -> 0 < a -> 0 < d -> s * d = m + 1 ->
  (forall x, between 0 p_infty x -> f x = power x m * exp (- (a * power x d))) ->
  is_integral 0 p_infty f (Euler s / (d * power a s)).
Proof.
  intros Hm Ha Hd Hs E. pose proof (power_pos a s Ha). unfold Rdiv. rewrite Rmult_comm.
  apply (is_integral_scaled _ (fun x => a * d * exp (d * ln x) / x * euler s (a * exp (d * ln x)))).
  - intros x Hx. rewrite (E x Hx). apply half_line in Hx. unfold euler.
    rewrite ln_mult, ln_exp, !power_exp by auto using exp_pos.
    replace (_ - a * _) with (m * ln x + - (a * exp (d * ln x)) + s * ln a + ln x + - ln a + - (d * ln x))
      by (replace m with (s * d - 1) by lra; ring).
    rewrite !exp_plus, !exp_Ropp, !exp_ln by assumption. field.
    repeat split; apply Rgt_not_eq; try apply exp_pos; lra.
  - apply (is_integral_carried _ _ _ _ _ (euler s) _ _ (power_carries a d Ha Hd)), is_integral_Euler; [| nra].
    intros u w l Hu Hw <-%(is_RInt_unique (euler s)).
    apply (is_RInt_comp (euler s) (fun x => a * exp (d * ln x)) (fun x => a * d * exp (d * ln x) / x));
      intros x Hx%(between_convex _ _ _ _ _ Hu Hw)%half_line.
    + smooth. auto using Rmult_lt_0_compat, exp_pos.
    + split; [auto_derive; [easy | field] | smooth]; lra.
Qed.

(** Gamma: the integral of [x ^ m exp (- a x ^ d)], where [s = (m + 1) / d] is an integer. *)
Lemma rule_gamma m a d s f : 0 < m + 1 -> 0 < a -> 0 < d -> s * d = m + 1 -> integer s ->
  (forall x, between 0 p_infty x -> f x = power x m * exp (- (a * power x d))) ->
  integral 0 p_infty f = factorial (s - 1) / (d * power a s).
Proof.
  intros Hm Ha Hd Hs Hwhole E. assert (0 + 1 <= s) by (apply integer_gap; [apply integer_IZR | easy | nra]).
  rewrite <- Euler_integer by (lra || auto using integer_minus, integer_IZR).
  replace (s - 1 + 1) with s by ring. now apply integral_unique, (is_integral_gamma m).
Qed.

(** The same, where [(m + 1) / d] is [n + 1 / 2]. *)
Lemma rule_gamma_half m a d n f : 0 < m + 1 -> 0 < a -> 0 < d -> (n + 1 / 2) * d = m + 1 -> integer n ->
  (forall x, between 0 p_infty x -> f x = power x m * exp (- (a * power x d))) ->
  integral 0 p_infty f = factorial (2 * n) * sqrt PI / (power 4 n * factorial n) / (d * power a (n + 1 / 2)).
Proof.
  intros Hm Ha Hd Hs Hwhole E. assert (-1 + 1 <= n) by (apply integer_gap; [apply integer_IZR | easy | nra]).
  rewrite (integral_unique _ _ _ _ (is_integral_gamma m a d _ f Hm Ha Hd Hs E)). f_equal.
  rewrite Euler_halves, Euler_half by (assumption || lra). unfold central.
  generalize (factorial_pos n) (power_pos 4 n). intros. field. lra.
Qed.
