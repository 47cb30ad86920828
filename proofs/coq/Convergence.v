(** The integrals over R^n and over its orthants converge, and Z is positive. *)

From Orthant Require Export Boxes Well.

(** * Dominated convergence *)

Definition growing (region : R -> box) : Prop :=
  forall L L', 0 <= L <= L' -> ordered (region L) /\ sub_box (region L) (region L').

Lemma growing_cube : growing cube.
Proof. intros L L' H. split; intros i; simpl; lra. Qed.

Lemma growing_orthant v : growing (orthant v).
Proof. intros L L' H. split; intros i; unfold orthant; destruct (v i); simpl; lra. Qed.

(** The dominating function. Its integral over any box is at most pi^n. *)
Definition cauchy (t : R) : R := / (1 + t ^ 2).
Definition envelope (n : nat) (x : point) : R := prod_over (variables n) (fun i => cauchy (x i)).

Lemma cont_cauchy : cont cauchy.
Proof. unfold cauchy. auto. Qed.
#[local] Hint Resolve cont_cauchy : core.

Lemma cauchy_integral a b : a <= b -> 0 <= RInt cauchy a b <= PI.
Proof.
  intros Hab. split.
  - apply line_nonneg; auto. intros t. left. apply Rinv_0_lt_compat. nra.
  - rewrite (line_antiderivative atan); [generalize (atan_bound a) (atan_bound b); lra | easy |].
    intros t. unfold cauchy. rewrite <- Rsqr_pow2. apply is_derive_atan.
Qed.

Lemma nonneg_dominated n region f c : growing region -> regular f -> 0 <= c ->
  (forall x, 0 <= f x <= c * envelope n x) -> integrable n region f.
Proof.
  intros Hregion Hf Hc Hbound. split; [auto using regular_box_integrable|].
  apply (increasing_tends _ (c * prod_over (variables n) (fun _ => PI))).
  - intros L L' (Hordered & Hsub)%Hregion. apply box_widen; auto. apply Hbound.
  - intros L HL. destruct (Hregion L L) as (Hordered & _); [lra|].
    apply Rle_trans with (box_integral n (region L) (fun x => c * envelope n x)); unfold envelope in *.
    + apply box_le; auto. intros. apply Hbound.
    + rewrite box_scale, (box_product n _ (fun _ => cauchy)) by auto.
      apply Rmult_le_compat_l, prod_le; auto using cauchy_integral.
Qed.

Lemma integrable_tends n region f :
  integrable n region f -> tends (fun L => box_integral n (region L) f) (integral n region f).
Proof. now intros []. Qed.

Lemma tends_integrable n region f a : regular f -> tends (fun L => box_integral n (region L) f) a ->
  integrable n region f /\ integral n region f = a.
Proof.
  intros Hf H. unfold integrable, integral. rewrite (tends_limit _ _ H). auto using regular_box_integrable.
Qed.

(** f is the difference of |f| + f and |f|. *)
Lemma dominated n region f c : growing region -> regular f -> 0 <= c ->
  (forall x, Rabs (f x) <= c * envelope n x) -> integrable n region f.
Proof.
  intros Hregion Hf Hc Hbound.
  assert (Hsum : integrable n region (fun x => Rabs (f x) + f x)).
  { apply (nonneg_dominated _ _ _ (2 * c)); auto; [lra|]. intros x. generalize (Hbound x). split_Rabs; lra. }
  assert (Habs : integrable n region (fun x => Rabs (f x)))
    by (apply (nonneg_dominated _ _ _ c); auto using Rabs_pos).
  eapply tends_integrable; [easy|].
  apply (tends_eq _ _ _ (tends_plus _ _ _ _ (proj2 Hsum) (tends_scale (-1) _ _ (proj2 Habs)))).
  intros L. rewrite box_plus by auto. ring.
Qed.

(** * The weight of a formula *)

Lemma H_clause_nonneg c x : 0 <= H_clause c x.
Proof. apply prod_nonneg. intros. apply pow2_ge_0. Qed.

Lemma H_C_nonneg C x : 0 <= H_C C x.
Proof. apply sum_nonneg. intros. apply H_clause_nonneg. Qed.

Lemma clause_le_H_C C c x : In c C -> H_clause c x <= H_C C x.
Proof. intros. apply (term_le_sum C (fun c => H_clause c x)); auto using H_clause_nonneg. Qed.

Definition wells (n : nat) (beta : R) (x : point) : R := prod_over (variables n) (fun i => well 1 beta (x i)).

Lemma wells_nonneg n beta x : 0 <= wells n beta x.
Proof. apply prod_nonneg. intros. apply well_nonneg. Qed.

Lemma regular_wells n beta : regular (wells n beta).
Proof. unfold wells. auto. Qed.

Lemma weight_factors n C alpha beta x : weight n C alpha beta x = exp (- alpha * H_C C x) * wells n beta x.
Proof.
  unfold weight, wells, well, base_measure, F_C, G. rewrite <- exp_sum, <- !exp_plus. f_equal.
  rewrite (sum_ext _ (fun i => - _) (fun i => - 1 * x i ^ 8 + - beta * (1 - x i ^ 2) ^ 2)) by (intros; ring).
  rewrite sum_plus, !sum_scal. ring.
Qed.

Lemma weight_nonneg n C alpha beta x : 0 <= weight n C alpha beta x.
Proof. apply Rmult_le_pos; apply exp_nonneg. Qed.

Lemma well_dominated beta t : 0 <= beta -> exp (2 * Rabs t) * well 1 beta t <= exp 4 * cauchy t.
Proof.
  intros Hbeta. apply le_div; [nra|].
  apply Rle_trans with (exp (2 * Rabs t) * well 1 beta t * exp (t ^ 2)).
  { apply Rmult_le_compat_l; [apply Rmult_le_pos; apply exp_nonneg | apply exp_ineq1_le]. }
  unfold well. rewrite <- !exp_plus. apply exp_mono.
  assert (0 <= beta * (1 - t ^ 2) ^ 2) by auto using Rmult_le_pos, pow2_ge_0.
  generalize (pow2_ge_0 (t + 1)) (pow2_ge_0 (t - 1)) (pow2_ge_0 (t ^ 2 - 1)) (pow2_ge_0 (t ^ 4 - 1))
    (pow2_ge_0 (t ^ 4)).
  split_Rabs; lra.
Qed.

(** The functions whose means are taken. They include the constants and the coordinates. *)
Definition moderate (n : nat) (g : point -> R) : Prop :=
  regular g /\ exists c, 0 <= c /\
    forall x, Rabs (g x) <= c * exp (sum_over (variables n) (fun i => 2 * Rabs (x i))).

Lemma moderate_const n c : moderate n (fun _ => c).
Proof.
  split; [auto|]. exists (Rabs c). split; [apply Rabs_pos|]. intros x. set (size := sum_over _ _).
  assert (0 <= size) by (apply sum_nonneg; intros i _; generalize (Rabs_pos (x i)); lra).
  generalize (exp_ineq1_le size) (Rabs_pos c). nra.
Qed.

Lemma moderate_of_coordinate n i phi : (i < n)%nat -> cont phi ->
  (forall t, Rabs (phi t) <= exp (2 * Rabs t)) -> moderate n (fun x => phi (x i)).
Proof.
  intros Hi Hphi Hbound. split; [auto|]. exists 1. split; [lra|]. intros x.
  rewrite Rmult_1_l. eapply Rle_trans; [apply Hbound | apply exp_mono].
  apply (term_le_sum _ (fun i => 2 * Rabs (x i))); [now apply in_variables|]. intros j _.
  generalize (Rabs_pos (x j)). lra.
Qed.

Lemma moderate_coordinate n i : (i < n)%nat -> moderate n (fun x => x i).
Proof.
  intros Hi. apply (moderate_of_coordinate n i (fun t => t)); auto.
  intros t. generalize (exp_ineq1_le (2 * Rabs t)) (Rabs_pos t). lra.
Qed.

Lemma I_well_exists beta : 0 <= beta -> half_line_integrable (well 1 beta).
Proof.
  intros Hbeta. apply (bounded_half_line_integrable _ (exp 4 * PI)); auto using well_nonneg. intros L HL.
  apply Rle_trans with (RInt (fun t => exp 4 * cauchy t) 0 L).
  - pose proof cont_cauchy. apply line_le; auto; [lra|]. intros t _.
    eapply Rle_trans; [|apply (well_dominated beta t Hbeta)].
    generalize (exp_ineq1_le (2 * Rabs t)) (Rabs_pos t) (well_pos 1 beta t). nra.
  - rewrite line_scale by auto. apply Rmult_le_compat_l; [apply exp_nonneg | apply cauchy_integral; lra].
Qed.

Lemma well_mass_tends beta : 0 <= beta -> tends (well_mass beta) (I_well beta).
Proof. intros. now apply I_well_exists. Qed.

Lemma well_mass_le_I beta L : 0 <= beta -> well_mass beta L <= I_well beta.
Proof.
  intros Hbeta. apply le_limit; [now apply well_mass_tends|]. intros. apply line_widen; auto using well_nonneg; lra.
Qed.

Lemma I_well_pos beta : 0 <= beta -> 0 < I_well beta.
Proof.
  intros. apply Rlt_le_trans with (well_mass beta 1); [apply well_mass_pos; lra | now apply well_mass_le_I].
Qed.

Section Weight.
  Variables (n : nat) (C : formula) (alpha beta : R).
  Hypothesis Halpha : 0 <= alpha.
  Hypothesis Hbeta : 0 <= beta.
  Notation w := (weight n C alpha beta).

  Lemma weight_le_wells x : w x <= wells n beta x.
  Proof using Halpha.
    rewrite weight_factors. rewrite <- (Rmult_1_l (wells n beta x)) at 2. rewrite <- exp_0.
    apply Rmult_le_compat_r, exp_mono; [apply wells_nonneg|]. generalize (H_C_nonneg C x). clear Hbeta. nra.
  Qed.

  (** The weight is below the product of the wells, which outweighs any moderate function. *)
  Theorem weighted_integrable region g : growing region -> moderate n g -> integrable n region (fun x => g x * w x).
  Proof.
    intros Hregion (Hg & c & Hc & Hbound).
    apply (dominated _ _ _ (c * prod_over (variables n) (fun _ => exp 4))); auto.
    { apply Rmult_le_pos, prod_nonneg; auto using exp_nonneg. }
    intros x. rewrite Rabs_mult, (Rabs_pos_eq (w x)) by apply weight_nonneg.
    eapply Rle_trans; [apply Rmult_le_compat;
      [apply Rabs_pos | apply weight_nonneg | apply Hbound | apply weight_le_wells]|].
    rewrite !Rmult_assoc. apply Rmult_le_compat_l; [easy|]. unfold wells, envelope. rewrite exp_sum, <- !prod_mult.
    apply prod_le. auto using well_dominated, Rmult_le_pos, exp_nonneg, well_nonneg.
  Qed.

  Lemma weight_integrable region : growing region -> integrable n region w.
  Proof.
    intros Hregion. eapply tends_integrable; [auto|].
    apply (tends_eq _ _ _ (proj2 (weighted_integrable region _ Hregion (moderate_const n 1)))).
    intros L. apply box_eq. intros. ring.
  Qed.

  Lemma orthant_weight_nonneg v : 0 <= integral n (orthant v) w.
  Proof.
    apply (tends_le _ _ _ _ (tends_const 0) (proj2 (weight_integrable _ (growing_orthant v)))).
    intros L HL. apply box_nonneg; auto using weight_nonneg. apply ordered_orthant. lra.
  Qed.

  Lemma cube_le_Z L : 0 <= L -> box_integral n (cube L) w <= Z_C n C alpha beta.
  Proof.
    intros HL. apply (le_limit (fun L => box_integral n (cube L) w)); [apply weight_integrable, growing_cube|].
    intros L' HL'. destruct (growing_cube L L'); [lra|]. apply box_widen; auto using weight_nonneg.
  Qed.

  Theorem Z_pos : 0 < Z_C n C alpha beta.
  Proof.
    eapply Rlt_le_trans; [|apply (cube_le_Z 1); lra].
    apply box_pos; auto; [intros; simpl; lra|]. intros. apply Rmult_lt_0_compat; apply exp_pos.
  Qed.
End Weight.

Lemma integral_by_orthants n f : regular f -> (forall v, integrable n (orthant v) f) ->
  integral n cube f = sum_over (assignments n) (fun v => integral n (orthant v) f).
Proof.
  intros Hf H. apply tends_limit. eapply tends_eq; [apply tends_sum; intros v; apply H|].
  intros L. symmetry. now apply cube_by_orthants.
Qed.

Lemma Z_by_orthants n C alpha beta : 0 <= alpha -> 0 <= beta ->
  Z_C n C alpha beta = sum_over (assignments n) (fun v => integral n (orthant v) (weight n C alpha beta)).
Proof. intros. apply integral_by_orthants; auto using weight_integrable, growing_orthant. Qed.
