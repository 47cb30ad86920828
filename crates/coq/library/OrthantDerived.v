(** The formulas of the derived functions, and of products.

    A theorem defines such a function by its whole formula. A certificate may have another one instead,
    which has the same value where it is defined. Here are the equations between the two. *)

Require Export OrthantGamma.

(** * The Gaussian integral: erf, erfc and Phi *)

Lemma gauss_continuous c x : continuous (fun t => exp (- t ^ 2 / c)) x.
Proof. apply (ex_derive_continuous (V := R_NormedModule)). now auto_derive. Qed.

Lemma gauss_half c : 0 < c -> is_integral 0 p_infty (fun t => exp (- t ^ 2 / c)) (sqrt (c * PI) / 2).
Proof.
  intros Hc. pose proof (Rinv_0_lt_compat c Hc). pose proof (sqrt_lt_R0 c Hc). pose proof PI_RGT_0.
  eapply is_integral_value; [apply (is_integral_gamma 0 (/ c) 2 (1 / 2)); try lra |].
  - intros x _. rewrite power_0, Rmult_1_l, (power_IZR x 2). f_equal. simpl. lra.
  - rewrite Euler_half, power_half, sqrt_inv, sqrt_mult by lra. field. lra.
Qed.

Lemma gauss_tail c (x : R) : 0 < c ->
  is_integral x p_infty (fun t => exp (- t ^ 2 / c)) (sqrt (c * PI) / 2 - integral 0 x (fun t => exp (- t ^ 2
    / c))).
Proof.
  intros Hc. pose proof (gauss_half c Hc) as H. destruct (Rle_lt_dec 0 x) as [Hx | Hx].
  - apply is_integral_both in H as [H <-].
    destruct (integral_pieces x 0 p_infty _ Hx I H) as (_ & Htail & ->).
    eapply is_integral_value; [apply integral_correct, Htail | ring].
  - eapply is_integral_value; [eapply (is_integral_Chasles 0); [cbn; lra | easy | | | exact H] |].
    + intros. apply gauss_continuous.
    + apply integral_correct, integrable_continuous. intros. apply gauss_continuous.
    + rewrite integral_swap. ring.
Qed.

(** Measuring from [x] takes a factor out of the tail. *)
Lemma gauss_from c (x : R) f g factor : (forall t, f t = exp (- t ^ 2 / c)) ->
  (forall t, exp (- (x + t) ^ 2 / c) = factor * g t) -> integral x p_infty f = factor * integral 0 p_infty g.
Proof.
  intros Hf Hg. rewrite (rule_rescale x 1 x p_infty f 0 p_infty (fun t => factor * g t)), Rmult_1_l.
  - now apply integral_scaled.
  - lra.
  - cbn. f_equal. ring.
  - easy.
  - intros t _. now rewrite Hf, Rmult_1_l.
Qed.

Lemma erf_integrable (x : R) : integrable 0 x (fun t => exp (- t ^ 2)).
Proof.
  apply integrable_continuous. intros. apply (ex_derive_continuous (V := R_NormedModule)). now auto_derive.
Qed.

Lemma erfc_tail (x : R) :
  is_integral x p_infty (fun t => exp (- t ^ 2)) (sqrt PI / 2 - integral 0 x (fun t => exp (- t ^ 2))).
Proof.
  assert (E : forall t, exp (- t ^ 2 / 1) = exp (- t ^ 2)) by (intros; f_equal; lra).
  generalize (gauss_tail 1 x Rlt_0_1). rewrite Rmult_1_l, (integral_ext 0 x _ _ (fun t _ => E t)).
  now apply is_integral_ext.
Qed.

Lemma erfc_integrable (x : R) : integrable x p_infty (fun t => exp (- t ^ 2)).
Proof. eexists. apply erfc_tail. Qed.

Lemma Phi_integrable (x : R) : integrable x p_infty (fun t => exp (- t ^ 2 / 2)).
Proof. eexists. apply gauss_tail. lra. Qed.

Lemma erf_inside (x : R) :
  2 / sqrt PI * integral 0 x (fun t => exp (- t ^ 2)) = 1 - 2 / sqrt PI * integral x p_infty (fun t => exp (-
    t ^ 2)).
Proof. rewrite (integral_unique _ _ _ _ (erfc_tail x)). field. apply Rgt_not_eq, sqrt_lt_R0, PI_RGT_0. Qed.

Lemma erfc_inside (x : R) :
  2 / sqrt PI * integral x p_infty (fun t => exp (- t ^ 2))
  = 2 / sqrt PI * exp (- x ^ 2) * integral 0 p_infty (fun t => exp (- 2 * x * t - t ^ 2)).
Proof.
  rewrite Rmult_assoc. f_equal. apply (gauss_from 1); intros t; rewrite <- ?exp_plus; f_equal; lra.
Qed.

Lemma Phi_inside (x : R) :
  1 - integral x p_infty (fun t => exp (- t ^ 2 / 2)) / sqrt (2 * PI)
  = 1 - exp (- x ^ 2 / 2) * integral 0 p_infty (fun t => exp (- x * t - t ^ 2 / 2)) / sqrt (2 * PI).
Proof. do 2 f_equal. apply (gauss_from 2); intros t; rewrite <- ?exp_plus; f_equal; lra. Qed.

Lemma Phi_opposite (x : R) :
  1 - integral (- x) p_infty (fun t => exp (- t ^ 2 / 2)) / sqrt (2 * PI)
  = 1 - (1 - integral x p_infty (fun t => exp (- t ^ 2 / 2)) / sqrt (2 * PI)).
Proof.
  rewrite !(integral_unique _ _ _ _ (gauss_tail 2 _ Rlt_0_2)), (integral_swap 0 (- x)).
  rewrite (rule_rescale_mirrored 0 (-1) (- x) 0 _ 0 x (fun t => exp (- t ^ 2 / 2))); try (intros; cbn;
    f_equal; lra).
  field. apply Rgt_not_eq, sqrt_lt_R0. generalize PI_RGT_0. lra.
Qed.

(** * Gamma *)

Lemma Euler_power s : integral 0 p_infty (fun t => power t (s - 1) * exp (- t)) = Euler s.
Proof. apply integral_ext. intros t Ht%half_line. now apply euler_power. Qed.

Lemma Euler_converges s : integrable 0 p_infty (fun t => power t (s - 1) * exp (- t)) <-> 0 < s.
Proof.
  split; [intros [v H]; apply euler_converges_only; exists v | intros H%is_integral_Euler; exists (Euler s)];
    revert H; apply is_integral_ext; intros t Ht%half_line; now rewrite euler_power.
Qed.

Lemma ceil_bounds x : ceil x - 1 < x <= ceil x.
Proof. unfold ceil. generalize (floor_bounds (- x)). lra. Qed.

Lemma ceil_unique n x : integer n -> n - 1 < x <= n -> ceil x = n.
Proof. intros Hn H. unfold ceil. rewrite (floor_unique (- n)); auto using integer_opp; lra. Qed.

Lemma gamma_integrable x :
  integrable 0 p_infty (fun t => power t (x + Rmax 0 (ceil (1 - x)) - 1) * exp (- t)).
Proof. apply Euler_converges. generalize (Rmax_r 0 (ceil (1 - x))) (ceil_bounds (1 - x)). lra. Qed.

Lemma gamma_divisor x : 0 < x -> product 0 (ceil (- x)) (fun k => x + k) = if Rlt_dec x 1 then x else 1.
Proof.
  intros Hx. destruct Rlt_dec.
  - rewrite (ceil_unique 0) by (apply integer_IZR || lra). write_out 0 1. ring.
  - apply product_empty. generalize (ceil_bounds (- x)). lra.
Qed.

Lemma gamma_defined x : 0 < x -> product 0 (ceil (- x)) (fun k => x + k) <> 0.
Proof. intros Hx. rewrite gamma_divisor by exact Hx. destruct Rlt_dec; lra. Qed.

Lemma gamma_inside x : 0 < x ->
  integral 0 p_infty (fun t => power t (x + Rmax 0 (ceil (1 - x)) - 1) * exp (- t)) / product 0 (ceil (- x))
    (fun k => x + k)
  = integral 0 p_infty (fun t => power t (x - 1) * exp (- t)).
Proof.
  intros Hx. rewrite !Euler_power, gamma_divisor by exact Hx. destruct Rlt_dec.
  - rewrite (ceil_unique 1), Rmax_right, Euler_succ by (apply integer_IZR || lra). field. lra.
  - rewrite Rmax_left, Rplus_0_r; [field |]. apply Rplus_le_reg_r with 1.
    apply integer_gap;
      [apply integer_ceil | auto using integer_plus, integer_IZR | generalize (ceil_bounds (1 - x)); lra].
Qed.

Lemma gamma_integer x : integer (x - 1) -> 0 <= x - 1 ->
  integral 0 p_infty (fun t => power t (x + Rmax 0 (ceil (1 - x)) - 1) * exp (- t)) / product 0 (ceil (- x))
    (fun k => x + k)
  = factorial (x - 1).
Proof.
  intros Hx Hpos. rewrite gamma_inside, Euler_power, <- Euler_integer by (assumption || lra). f_equal. ring.
Qed.

(** The divisor is 0 at an integer that is not positive. *)
Lemma gamma_pole x : integer x -> product 0 (ceil (- x)) (fun k => x + k) <> 0 -> 0 <= x - 1.
Proof.
  intros Hx H.
  destruct (Rlt_le_dec 0 x) as [Hpos | Hneg]; [generalize (integer_gap 0 x (integer_IZR 0) Hx Hpos); lra |].
  elim H. rewrite (ceil_unique (- x)) by (auto using integer_opp; lra). unfold product.
  rewrite Rminus_0_r, natural_succ by (auto using integer_opp; lra). cbn [partial_product].
  rewrite INR_natural by (auto using integer_opp; lra). ring.
Qed.

(** * xlogy and asin *)

Lemma xlogy_inside x y : 0 < y -> ln (power y x) + 0 * sqrt y = x * ln y.
Proof. intros. rewrite ln_power by assumption. ring. Qed.

Lemma asin_inside x : sqrt (1 - x ^ 2) <> 0 ->
  2 * atan (x / (1 + sqrt (1 - x ^ 2))) = atan (x / sqrt (1 - x ^ 2)).
Proof.
  intros Hne. assert (Hx : -1 < x < 1).
  { destruct (Rle_lt_dec (1 - x ^ 2) 0) as [H | H]; [now apply sqrt_neg_0 in H | nra]. }
  rewrite <- Rsqr_pow2, <- asin_atan, <- cos_asin by lra. rewrite <- (sin_asin x) at 1 by lra.
  pose proof (asin_bound_lt x Hx) as Hangle. set (h := asin x / 2).
  replace (asin x) with (2 * h) in * by (unfold h; field).
  assert (0 < cos h) by (apply cos_gt_0; lra). rewrite sin_2a, cos_2a_cos.
  replace (_ / _) with (tan h) by (unfold tan; field; nra). rewrite atan_tan; lra.
Qed.

(** * Products *)

Lemma product_inside from to f : integer from -> (forall k, integer k -> from <= k <= to -> 0 < f k) ->
  product from to f = exp (sum from to (fun k => ln (f k))).
Proof.
  intros Hfrom H. unfold product, sum.
  apply (terms_induction from to); cbn; [exact Hfrom | now rewrite exp_0 |].
  intros i Hk Hin ->. rewrite exp_plus, exp_ln; auto.
Qed.

Lemma sum_counts from to f : (forall k, f k = 0 \/ f k = 1) -> integer (sum from to f) /\ 0 <= sum from to f.
Proof.
  intros H. unfold sum.
  induction (natural _) as [| i [Hwhole Hpos]]; cbn; [split; [apply integer_IZR | lra] |].
  destruct (H (from + INR i)) as [-> | ->]; (split; [auto using integer_plus, integer_IZR | lra]).
Qed.

Lemma product_whole from to f :
  product from to f
  = power (-1) (sum from to (fun k => 1 - power 0 (Rmax (- f k) 0))) * power 0 (sum from to (fun k => power 0
    (Rabs (f k))))
    * exp (sum from to (fun k => ln (Rabs (f k) + power 0 (Rabs (f k))))).
Proof.
  unfold product, sum. set (negatives := fun k => 1 - _). set (zeros := fun k => power 0 _).
  set (logs := fun k => ln _).
  enough (H : forall n, exists i j, partial_sum from n negatives = INR i /\ partial_sum from n zeros = INR j
    /\
    partial_product from n f = (-1) ^ i * 0 ^ j * exp (partial_sum from n logs)).
  { destruct (H (natural (to - from + 1))) as (i & j & -> & -> & ->). now rewrite !power_INR. }
  induction n as [| n (i & j & Hi & Hj & IH)]; [exists O, O; cbn; rewrite exp_0; lra |].
  cbn [partial_sum partial_product]. rewrite Hi, Hj, IH, exp_plus. set (before := exp _).
  unfold negatives, zeros, logs. destruct (Rtotal_order (f (from + INR n)) 0) as [H | [-> | H]].
  - exists (S i), j.
    rewrite Rmax_left, Rabs_left, !(power_of_0 (- _)), exp_ln, S_INR by (rewrite ?power_of_0; lra). cbn. lra.
  - exists i, (S j). rewrite Rmax_right, Rabs_R0, power_0, S_INR by lra. cbn. lra.
  - exists i, j. rewrite Rmax_right, Rabs_pos_eq, power_0, (power_of_0 (f _)), exp_ln by lra. lra.
Qed.

Lemma zero_power_cases b : power 0 b = 0 \/ power 0 b = 1.
Proof. destruct (Req_dec b 0) as [-> | H]; auto using power_0, power_of_0. Qed.

Lemma signs_defined from to f : has_power (-1) (sum from to (fun k => 1 - power 0 (f k))).
Proof.
  do 2 right. split; [lra |]. apply sum_counts. intros k. destruct (zero_power_cases (f k)); lra.
Qed.

Lemma zeros_defined from to f : has_power 0 (sum from to (fun k => power 0 (f k))).
Proof. right. left. split; [easy |]. apply sum_counts. intros k. apply zero_power_cases. Qed.

Lemma logs_defined x : 0 < Rabs x + power 0 (Rabs x).
Proof.
  destruct (Rabs_pos x) as [H | <-]; [rewrite power_of_0 | rewrite power_0]; lra.
Qed.

Lemma partial_product_halves (m n : nat) first second f : second = (first + Z.of_nat m)%Z ->
  partial_product (IZR first) (m + n) f = partial_product (IZR first) m f * partial_product (IZR second) n f.
Proof.
  intros ->. rewrite Nat.add_comm, plus_IZR, <- INR_IZR_INZ. induction n as [| n IH]; cbn; [ring |].
  rewrite IH, Nat.add_comm, plus_INR, Rplus_assoc. ring.
Qed.

Lemma partial_product_one first f : partial_product first 1 f = f first.
Proof. cbn. now rewrite Rplus_0_r, Rmult_1_l. Qed.

Lemma product_counted first count from to f : from = IZR first -> to = IZR (first + count - 1) ->
  product from to f = partial_product (IZR first) (Z.to_nat count) f.
Proof. intros -> ->. unfold product. rewrite <- natural_IZR, minus_IZR, plus_IZR. do 2 f_equal. ring. Qed.
