(** Smooth functions and their Taylor coefficients: the recurrences of automatic differentiation, and
    Taylor's theorem. *)

From Coq Require Import Lia.
From Interval Require Taylor.
Require Export OrthantBasics.

(** [f] has [n] derivatives near [x]. *)
Fixpoint differentiable (n : nat) (f : R -> R) (x : R) : Prop :=
  match n with O => True | S n => locally x (ex_derive f) /\ differentiable n (Derive f) x end.

Definition smooth (f : R -> R) (x : R) : Prop := forall n, differentiable n f x.

(** [g] is the derivative of [f] near [x]. *)
Definition has_slope (f g : R -> R) (x : R) : Prop := locally x (fun y => is_derive f y (g y)).

(** The coefficient of h^k in f (x + h). *)
Fixpoint coefficient (f : R -> R) (x : R) (k : nat) : R :=
  match k with O => f x | S j => coefficient (Derive f) x j / INR (S j) end.

Lemma successor_nonzero k : INR (S k) <> 0.
Proof. now apply not_0_INR. Qed.

(** * Both notions are local *)

Lemma near_everywhere (x : R) (P : R -> Prop) : (forall y, P y) -> locally x P.
Proof. apply filter_forall. Qed.

Lemma near_weaken (x : R) (P Q : R -> Prop) : (forall y, P y -> Q y) -> locally x P -> locally x Q.
Proof. apply filter_imp. Qed.

Lemma near_both (x : R) (P Q : R -> Prop) : locally x P -> locally x Q -> locally x (fun y => P y /\ Q y).
Proof. apply filter_and. Qed.

Lemma Derive_near (f g : R -> R) x :
  locally x (fun y => f y = g y) -> locally x (fun y => Derive f y = Derive g y).
Proof. intros H%locally_locally. revert H. apply near_weaken. intros y. apply Derive_ext_loc. Qed.

Lemma differentiable_near n : forall (f g : R -> R) x,
  locally x (fun y => f y = g y) -> differentiable n f x -> differentiable n g x.
Proof.
  induction n as [|n IH]; [easy|]. intros f g x E [F F']. split.
  - generalize (near_both _ _ _ (locally_locally _ _ E) F). apply near_weaken.
    intros y []. now apply (ex_derive_ext_loc f).
  - exact (IH _ _ _ (Derive_near _ _ _ E) F').
Qed.

Lemma coefficient_near k : forall (f g : R -> R) x,
  locally x (fun y => f y = g y) -> coefficient f x k = coefficient g x k.
Proof.
  induction k as [|k IH]; intros f g x E; cbn [coefficient].
  - exact (locally_singleton _ _ E).
  - now rewrite (IH _ _ _ (Derive_near _ _ _ E)).
Qed.

Lemma differentiable_less n : forall f x, differentiable (S n) f x -> differentiable n f x.
Proof. induction n as [|n IH]; [easy|]. intros f x [F F']. split; auto. Qed.

(** * Slopes *)

Lemma slope_Derive f g x : has_slope f g x -> locally x (fun y => g y = Derive f y).
Proof. apply near_weaken. intros y H. symmetry. now apply is_derive_unique. Qed.

Lemma differentiable_by_slope g n f x : has_slope f g x -> differentiable n g x -> differentiable (S n) f x.
Proof.
  intros H G. split.
  - revert H. apply near_weaken. intros y H. now exists (g y).
  - exact (differentiable_near _ _ _ _ (slope_Derive _ _ _ H) G).
Qed.

Lemma smooth_by_slope g f x : has_slope f g x -> smooth g x -> smooth f x.
Proof. intros H G [|n]; [easy|]. now apply (differentiable_by_slope g). Qed.

Lemma coefficient_by_slope g f x k :
  has_slope f g x -> coefficient f x (S k) = coefficient g x k / INR (S k).
Proof. intros H. now rewrite (coefficient_near k _ _ _ (slope_Derive _ _ _ H)). Qed.

Lemma slope_exists n f x : differentiable (S n) f x -> has_slope f (Derive f) x.
Proof. intros [F _]. revert F. apply near_weaken. intros y. apply Derive_correct. Qed.

Lemma smooth_slope f x : smooth f x -> has_slope f (Derive f) x.
Proof. intros F. exact (slope_exists _ _ _ (F 1%nat)). Qed.

Lemma smooth_Derive f x : smooth f x -> smooth (Derive f) x.
Proof. intros F n. apply (F (S n)). Qed.

Lemma coefficient_Derive f x k : coefficient (Derive f) x k = INR (S k) * coefficient f x (S k).
Proof. cbn [coefficient]. field. apply successor_nonzero. Qed.

Lemma slope_constant c x : has_slope (fun _ => c) (fun _ => 0) x.
Proof. apply near_everywhere. intros y. now auto_derive. Qed.

Lemma slope_identity x : has_slope (fun y => y) (fun _ => 1) x.
Proof. apply near_everywhere. intros y. now auto_derive. Qed.

Lemma slope_plus f f' g g' x :
  has_slope f f' x -> has_slope g g' x -> has_slope (fun y => f y + g y) (fun y => f' y + g' y) x.
Proof.
  intros F G. generalize (near_both _ _ _ F G). apply near_weaken. intros y [].
  now apply (is_derive_plus f g).
Qed.

Lemma slope_times f f' g g' x :
  has_slope f f' x -> has_slope g g' x ->
  has_slope (fun y => f y * g y) (fun y => f' y * g y + f y * g' y) x.
Proof.
  intros F G. generalize (near_both _ _ _ F G). apply near_weaken. intros y [].
  apply (is_derive_mult f g); auto using Rmult_comm.
Qed.

Lemma slope_near f f' x (P : R -> Prop) : has_slope f f' x -> locally (f x) P -> locally x (fun y => P (f y)).
Proof. intros F%locally_singleton. apply (ex_derive_continuous f). now exists (f' x). Qed.

Lemma slope_compose g g' f f' x :
  has_slope g g' (f x) -> has_slope f f' x -> has_slope (fun y => g (f y)) (fun y => f' y * g' (f y)) x.
Proof.
  intros G F. generalize (near_both _ _ _ F (slope_near _ _ _ _ F G)). apply near_weaken. intros y [].
  now apply (is_derive_comp g f).
Qed.

(** * Smoothness is kept by sums, products and composition *)

Lemma smooth_constant c x : smooth (fun _ => c) x.
Proof.
  intros n. revert c. induction n as [|n IH]; [easy|]. intros c.
  exact (differentiable_by_slope _ _ _ _ (slope_constant c x) (IH 0)).
Qed.

Lemma smooth_identity x : smooth (fun y => y) x.
Proof. exact (smooth_by_slope _ _ _ (slope_identity x) (smooth_constant 1 x)). Qed.

Lemma differentiable_plus n : forall f g x,
  differentiable n f x -> differentiable n g x -> differentiable n (fun y => f y + g y) x.
Proof.
  induction n as [|n IH]; [easy|]. intros f g x F G.
  eapply differentiable_by_slope; [apply slope_plus; eapply slope_exists; eassumption|].
  apply IH; [apply F|apply G].
Qed.

Lemma differentiable_times n : forall f g x,
  differentiable n f x -> differentiable n g x -> differentiable n (fun y => f y * g y) x.
Proof.
  induction n as [|n IH]; [easy|]. intros f g x F G.
  eapply differentiable_by_slope; [apply slope_times; eapply slope_exists; eassumption|].
  apply differentiable_plus; apply IH; first [apply F|apply G|now apply differentiable_less].
Qed.

Lemma differentiable_compose n : forall g f x,
  differentiable n g (f x) -> differentiable n f x -> differentiable n (fun y => g (f y)) x.
Proof.
  induction n as [|n IH]; [easy|]. intros g f x G F.
  eapply differentiable_by_slope; [apply (slope_compose g); eapply slope_exists; eassumption|].
  apply differentiable_times; [apply F|]. apply IH; [apply G|now apply differentiable_less].
Qed.

Lemma smooth_plus f g x : smooth f x -> smooth g x -> smooth (fun y => f y + g y) x.
Proof. intros F G n. now apply differentiable_plus. Qed.

Lemma smooth_times f g x : smooth f x -> smooth g x -> smooth (fun y => f y * g y) x.
Proof. intros F G n. now apply differentiable_times. Qed.

Lemma smooth_compose g f x : smooth g (f x) -> smooth f x -> smooth (fun y => g (f y)) x.
Proof. intros G F n. now apply differentiable_compose. Qed.

(** * The recurrences *)

Lemma coefficient_constant k : forall c x, coefficient (fun _ => c) x (S k) = 0.
Proof.
  induction k as [|k IH]; intros c x; rewrite (coefficient_by_slope _ _ _ _ (slope_constant c x)).
  - apply Rmult_0_l.
  - rewrite IH. apply Rmult_0_l.
Qed.

Lemma coefficient_plus k : forall f g x,
  smooth f x -> smooth g x -> coefficient (fun y => f y + g y) x k = coefficient f x k + coefficient g x k.
Proof.
  induction k as [|k IH]; [easy|]. intros f g x F G.
  erewrite coefficient_by_slope by (apply slope_plus; now apply smooth_slope).
  rewrite IH by now apply smooth_Derive. apply Rmult_plus_distr_r.
Qed.

Lemma coefficient_scaled k : forall c f x, coefficient (fun y => c * f y) x k = c * coefficient f x k.
Proof.
  induction k as [|k IH]; [easy|]. intros c f x. cbn [coefficient].
  rewrite (coefficient_near k _ (fun y => c * Derive f y)) by apply near_everywhere, Derive_scal.
  rewrite IH. apply Rmult_assoc.
Qed.

(** The coefficient of h^k in the product of two series. *)
Definition convolution (a b : nat -> R) (k : nat) : R := sum_f_R0 (fun j => a j * b (k - j)%nat) k.

Lemma convolution_Derive_left f x b k :
  convolution (coefficient (Derive f) x) b k = convolution (fun j => INR j * coefficient f x j) b (S k).
Proof.
  unfold convolution. rewrite (decomp_sum _ (S k)) by lia. rewrite !Rmult_0_l, Rplus_0_l.
  apply sum_eq. intros j _. now rewrite coefficient_Derive.
Qed.

Lemma convolution_Derive_right a g x k :
  convolution a (coefficient (Derive g) x) k = convolution a (fun j => INR j * coefficient g x j) (S k).
Proof.
  unfold convolution. rewrite tech5, Nat.sub_diag, Rmult_0_l, Rmult_0_r, Rplus_0_r.
  apply sum_eq. intros j J. now rewrite coefficient_Derive, Nat.sub_succ_l.
Qed.

Lemma coefficient_times k : forall f g x, smooth f x -> smooth g x ->
  coefficient (fun y => f y * g y) x k = convolution (coefficient f x) (coefficient g x) k.
Proof.
  induction k as [|k IH]; [easy|]. intros f g x F G.
  erewrite coefficient_by_slope by (apply slope_times; now apply smooth_slope).
  rewrite coefficient_plus, !IH by auto using smooth_times, smooth_Derive.
  rewrite convolution_Derive_left, convolution_Derive_right. unfold convolution, Rdiv.
  rewrite <- plus_sum, Rmult_comm, scal_sum. apply sum_eq. intros j J.
  rewrite minus_INR by easy. field. apply successor_nonzero.
Qed.

(** The chain rule. *)
Lemma coefficient_compose g g' f x k : has_slope g g' (f x) -> smooth (fun y => g' (f y)) x -> smooth f x ->
  coefficient (fun y => g (f y)) x (S k) =
  convolution (coefficient (Derive f) x) (coefficient (fun y => g' (f y)) x) k / INR (S k).
Proof.
  intros G G' F. rewrite <- coefficient_times by auto using smooth_Derive.
  now apply coefficient_by_slope, slope_compose, smooth_slope.
Qed.

(** * The elementary functions *)

Lemma slope_exp x : has_slope exp exp x.
Proof. apply near_everywhere, is_derive_exp. Qed.

Lemma slope_sin x : has_slope sin cos x.
Proof. apply near_everywhere, is_derive_sin. Qed.

Lemma slope_cos x : has_slope cos (fun y => -1 * sin y) x.
Proof. apply near_everywhere. intros y. auto_derive; [easy|ring]. Qed.

Lemma slope_atan x : has_slope atan (fun y => / (1 + y ^ 2)) x.
Proof. apply near_everywhere. intros y. rewrite <- Rsqr_pow2. apply is_derive_atan. Qed.

Lemma slope_ln x : 0 < x -> has_slope ln Rinv x.
Proof. intros H%open_gt. revert H. apply near_weaken, is_derive_ln. Qed.

Lemma smooth_exp x : smooth exp x.
Proof. intros n. induction n; [easy|]. now apply (differentiable_by_slope _ _ _ _ (slope_exp x)). Qed.

Lemma smooth_sin_cos x : smooth sin x /\ smooth cos x.
Proof.
  enough (H : forall n, differentiable n sin x /\ differentiable n cos x) by (split; intros n; apply H).
  induction n as [|n [Sin Cos]]; [easy|]. split.
  - exact (differentiable_by_slope _ _ _ _ (slope_sin x) Cos).
  - apply (differentiable_by_slope _ _ _ _ (slope_cos x)), differentiable_times, Sin. apply smooth_constant.
Qed.

(** Near [x], the function [g] is a multiple of the [q]-th power. *)
Definition is_power (q : R) (g : R -> R) (x : R) : Prop := x <> 0 /\ has_slope g (fun y => q * g y * / y) x.

Lemma is_power_inverse x : x <> 0 -> is_power (-1) Rinv x.
Proof.
  split; [easy|]. generalize (open_neq 0 x H). apply near_weaken. intros y Y. auto_derive; [easy|now field].
Qed.

Lemma is_power_inverse_power n x : x <> 0 -> is_power (- INR (S n)) (fun y => / y ^ S n) x.
Proof.
  split; [easy|]. generalize (open_neq 0 x H). apply near_weaken. intros y Y.
  auto_derive; [now apply (pow_nonzero y (S n))|]. cbn. field. auto using pow_nonzero.
Qed.

Lemma is_power_sqrt x : 0 < x -> is_power (1 / 2) sqrt x.
Proof.
  split; [lra|]. generalize (open_gt 0 x H). apply near_weaken. intros y Y. auto_derive; [easy|].
  rewrite <- (sqrt_sqrt y) at 3 by lra. field. now apply Rgt_not_eq, sqrt_lt_R0.
Qed.

Lemma is_power_power q x : 0 < x -> is_power q (fun y => power y q) x.
Proof.
  split; [lra|]. generalize (open_gt 0 x H). apply near_weaken. intros y Y.
  apply (is_derive_ext_loc (fun y => exp (q * ln y))); unfold power.
  - generalize (open_gt 0 y Y). apply near_weaken. intros z Z. now destruct Rlt_dec.
  - destruct Rlt_dec; [|easy]. auto_derive; [easy|ring].
Qed.

Lemma smooth_inverse x : x <> 0 -> smooth Rinv x.
Proof.
  intros [_ H]%is_power_inverse n. induction n; [easy|]. apply (differentiable_by_slope _ _ _ _ H).
  repeat apply differentiable_times; try easy. apply smooth_constant.
Qed.

Lemma smooth_power q g x : is_power q g x -> smooth g x.
Proof.
  intros [X H] n. induction n; [easy|]. apply (differentiable_by_slope _ _ _ _ H).
  repeat apply differentiable_times; [apply smooth_constant|easy|now apply smooth_inverse].
Qed.

(** The coefficients of b = f^q, from f b' = q f' b. *)
Lemma coefficient_power q g f x k : is_power q g (f x) -> smooth f x ->
  coefficient (fun y => g (f y)) x (S k) =
  convolution (fun j => (q * INR (S j) - INR (k - j)) * coefficient f x (S j))
    (coefficient (fun y => g (f y)) x) k / (f x * INR (S k)).
Proof.
  intros G F. set (b := fun y => g (f y)).
  assert (B : smooth b x) by exact (smooth_compose g f x (smooth_power _ _ _ G) F).
  destruct G as [X G]. pose proof (smooth_slope _ _ F) as F'.
  assert (E : locally x (fun y => f y * Derive b y = q * (Derive f y * b y))).
  { pose proof (slope_Derive _ _ _ (slope_compose _ _ _ _ _ G F')) as B'.
    generalize (near_both _ _ _ B' (slope_near _ _ _ _ F' (open_neq 0 _ X))). apply near_weaken.
    intros y [E Y]. unfold b. rewrite <- E. now field. }
  apply (coefficient_near k) in E.
  rewrite coefficient_scaled, !coefficient_times, convolution_Derive_right in E by auto using smooth_Derive.
  unfold convolution in *. rewrite (decomp_sum _ (S k)), scal_sum, Nat.sub_0_r in E by lia.
  apply Rmult_eq_reg_r with (f x * INR (S k)); [|auto using Rmult_integral_contrapositive, successor_nonzero].
  field_simplify; [|auto using successor_nonzero].
  match type of E with _ + ?left = ?right => transitivity (right - left) end.
  - rewrite <- E. change (coefficient f x 0) with (f x). ring.
  - rewrite <- minus_sum. apply sum_eq. intros j _. rewrite coefficient_Derive, Nat.sub_succ. ring.
Qed.

(** * Taylor's theorem *)

Fixpoint derivative (f : R -> R) (k : nat) : R -> R :=
  match k with O => f | S j => derivative (Derive f) j end.

Lemma coefficient_derivative k : forall f x, coefficient f x k = derivative f k x / INR (fact k).
Proof.
  induction k as [|k IH]; intros f x; [cbn; field|]. cbn [coefficient derivative].
  rewrite IH, fact_simpl, mult_INR. field. auto using successor_nonzero, INR_fact_neq_0.
Qed.

Lemma derivative_correct k : forall f x, smooth f x -> is_derive (derivative f k) x (derivative f (S k) x).
Proof.
  induction k as [|k IH]; intros f x F.
  - exact (locally_singleton _ _ (smooth_slope _ _ F)).
  - now apply IH, smooth_Derive.
Qed.

(** The remainder has Lagrange's form. *)
Lemma taylor_theorem n f m x : (forall y, Rmin m x <= y <= Rmax m x -> smooth f y) ->
  exists y, Rmin m x <= y <= Rmax m x /\
    f x = sum_f_R0 (fun k => coefficient f m k * (x - m) ^ k) n + coefficient f y (S n) * (x - m) ^ S n.
Proof.
  intros F. pose proof (conj (Rmin_l m x) (Rmax_l m x)) as M.
  pose proof (conj (Rmin_r m x) (Rmax_r m x)) as X.
  destruct (Taylor.Cor_Taylor_Lagrange (Rmin m x) (Rmax m x) n (derivative f)) with m x as [y [E Y]]; auto.
  { intros k y _ Y. now apply is_derive_Reals, derivative_correct, F. }
  erewrite sum_eq by (intros; now rewrite coefficient_derivative).
  destruct (Req_dec m x) as [Same|Other]; [exists m|exists y]; rewrite coefficient_derivative.
  - split; [easy|]. revert E. replace (x - m) with 0 by lra. rewrite pow_i by lia. cbn [derivative]. lra.
  - split; [specialize (Y Other); lra|]. rewrite <- E. cbn [derivative]. ring.
Qed.
