(** Bounds on the Z of a tiny formula by proper integrals in one variable, which the Interval library can evaluate.
    With them Coq confirms an enclosure that `orthant logz` prints. *)

From Orthant Require Export Convergence.

(** * Cutting R^n down to the cube [-2, 2]^n *)

Definition cut_off (n : nat) : R := (4 + 2 * exp (- 256)) ^ n - 4 ^ n.

Lemma well_below_base beta t : 0 <= beta -> well 1 beta t <= exp (- t ^ 8).
Proof. intros Hbeta. apply exp_mono. generalize (Rmult_le_pos _ _ Hbeta (pow2_ge_0 (1 - t ^ 2))). lra. Qed.

Lemma well_beyond_2 beta L : 0 <= beta -> 2 <= L -> RInt (well 1 beta) 2 L <= exp (- 256).
Proof.
  intros Hbeta HL. apply Rle_trans with (RInt (fun t => exp (- 254 - t)) 2 L).
  - apply line_le; auto. intros t (Ht & _). eapply Rle_trans; [now apply well_below_base | apply exp_mono].
    assert (2 ^ 7 <= t ^ 7) by (apply pow_incr; lra). change (t ^ 8) with (t * t ^ 7).
    generalize dependent (t ^ 7). intros. nra.
  - rewrite (line_antiderivative (fun t => - exp (- 254 - t)));
      [| auto | intros; auto_derive; [easy | unfold Rminus; ring]].
    replace (-254 - 2) with (- 256) by ring. generalize (exp_pos (- 254 - L)). lra.
Qed.

Lemma wells_on_cube n beta L : box_integral n (cube L) (wells n beta) = RInt (well 1 beta) (- L) L ^ n.
Proof.
  unfold wells. rewrite (box_product n _ (fun _ => well 1 beta)) by auto. cbn.
  now rewrite prod_const, length_variables.
Qed.

Lemma wells_beyond_2 n beta L : 0 <= beta -> 2 <= L ->
  box_integral n (cube L) (wells n beta) - box_integral n (cube 2) (wells n beta) <= cut_off n.
Proof.
  intros Hbeta HL. rewrite !wells_on_cube.
  assert (Hinner : 0 <= RInt (well 1 beta) (- (2)) 2 <= 4).
  { split; [apply line_nonneg; auto using well_nonneg; lra|].
    apply Rle_trans with (RInt (fun _ => 1) (- (2)) 2); [|rewrite line_const; lra]. apply line_le; auto; [lra|].
    intros t _.
    eapply Rle_trans; [now apply well_below_base|]. rewrite <- exp_0. apply exp_mono.
    generalize (pow2_ge_0 (t ^ 4)). lra. }
  assert (Houter : 0 <= RInt (well 1 beta) 2 L <= exp (- 256))
    by auto using line_nonneg, well_nonneg, well_beyond_2.
  rewrite (line_split _ (- L) (- (2)) L), (line_split _ (- (2)) 2 L),
    <- (line_eq _ _ (- L) _ (well_even 1 beta)), line_reflect by auto.
  set (inner := RInt _ (- (2)) 2) in *. set (outer := RInt _ 2 L) in *. unfold cut_off.
  induction n as [|n IH]; [simpl; lra|]. cbn [pow].
  assert (0 <= inner ^ n <= 4 ^ n) by (split; [apply pow_le | apply pow_incr]; lra).
  assert (inner ^ n <= (outer + (inner + outer)) ^ n) by (apply pow_incr; lra). nra.
Qed.

(** What Z gains outside the cube is at most what the wells alone gain. *)
Theorem log_Z_from_cube n C alpha beta lo hi : 0 <= alpha -> 0 <= beta ->
  let inner := box_integral n (cube 2) (weight n C alpha beta) in
  exp lo <= inner /\ inner + cut_off n <= exp hi -> lo <= ln (Z_C n C alpha beta) <= hi.
Proof.
  intros Halpha Hbeta inner (Hlo & Hhi). pose proof (Z_pos n C alpha beta Halpha Hbeta).
  rewrite <- (ln_exp lo), <- (ln_exp hi). split; apply ln_le; auto using exp_pos.
  { eapply Rle_trans; [exact Hlo | apply cube_le_Z; lra]. }
  apply (tends_le _ _ _ _ (proj2 (weight_integrable n C alpha beta Halpha Hbeta _ growing_cube))
    (tends_const _)). intros L HL.
  pose proof (regular_wells n beta). destruct (growing_cube 2 L ltac:(lra)) as (Hordered & Hsub).
  assert (Hgap : forall x, 0 <= wells n beta x + - 1 * weight n C alpha beta x).
  { intros x. generalize (weight_le_wells n C alpha beta Halpha x). lra. }
  apply (box_widen n _ _ _ Hordered Hsub) in Hgap; [|unfold wells; auto].
  rewrite !box_plus, !box_scale in Hgap by auto. generalize (wells_beyond_2 n beta L Hbeta HL). unfold inner in Hhi.
  change (fun x => wells n beta x) with (wells n beta) in Hgap. lra.
Qed.

(** * Any formula in one variable *)

(** Leaves the bounds of [log_Z_from_cube], with the integrand written out. *)
Ltac one_variable :=
  apply log_Z_from_cube; [lra | lra |];
  cbv [cut_off box_integral cube fst snd weight base_measure F_C H_C H_clause G factor sum_over prod_over
    variables update Nat.eqb].

(** * One clause on all n variables

    Each term of the series of exp(-alpha H) is a product, and the partial sums lie on alternate sides of it. *)

Definition long_clause (n : nat) : formula := [map Pos (variables n)].
Fixpoint taylor_term (y : R) (k : nat) : R := match k with O => 1 | S j => - y / INR k * taylor_term y j end.
Definition clause_moment (beta : R) (k : nat) : R := RInt (fun t => ((t - 1) ^ 2) ^ k * well 1 beta t) (- (2)) 2.
Definition series (n : nat) (alpha beta : R) (terms : nat) : R :=
  sum_over (variables terms) (fun k => taylor_term alpha k * clause_moment beta k ^ n).

Lemma taylor_term_scale y z k : taylor_term (y * z) k = taylor_term y k * z ^ k.
Proof. induction k; cbn [taylor_term pow]; rewrite ?IHk; unfold Rdiv; ring. Qed.

Lemma taylor_term_power y k : taylor_term y k = taylor_term 1 k * y ^ k.
Proof. now rewrite <- taylor_term_scale, Rmult_1_l. Qed.

Definition taylor_error (terms : nat) (y : R) : R := exp (- y) - sum_over (variables terms) (taylor_term y).

Lemma taylor_error_derivative terms y : is_derive (taylor_error (S terms)) y (- taylor_error terms y).
Proof.
  induction terms as [|k IH]; [unfold taylor_error; simpl; auto_derive; [easy | ring]|].
  apply (is_derive_ext (fun y => taylor_error (S k) y - taylor_term 1 (S k) * y ^ S k)).
  { intros z. rewrite <- taylor_term_power. unfold taylor_error. cbn [variables sum_over]. lra. }
  replace (- _) with (- taylor_error k y - taylor_term 1 (S k) * (INR (S k) * 1 * y ^ k)).
  - apply (is_derive_minus (taylor_error (S k))); [exact IH|].
    apply is_derive_scal, (is_derive_pow (fun y => y)), (is_derive_id y).
  - unfold taylor_error. cbn [variables sum_over taylor_term]. rewrite (taylor_term_power y k). field.
    now apply not_0_INR.
Qed.

Lemma taylor_alternates terms y : 0 <= y -> 0 <= (- 1) ^ terms * taylor_error terms y.
Proof.
  revert y. induction terms as [|k IH]; intros y Hy; [unfold taylor_error; simpl; generalize (exp_pos (- y)); lra|].
  assert (Hzero : taylor_error (S k) 0 = 0).
  { clear. unfold taylor_error. rewrite Ropp_0, exp_0.
    induction k; cbn [variables sum_over taylor_term] in *; lra. }
  destruct Hy as [Hy | <-]; [|rewrite Hzero; lra].
  destruct (MVT_cor2 (taylor_error (S k)) (fun z => - taylor_error k z) 0 y Hy) as (z & Hmean & Hz).
  { intros. apply is_derive_Reals, taylor_error_derivative. }
  rewrite Hzero, !Rminus_0_r in Hmean. rewrite Hmean. generalize (IH z ltac:(lra)). simpl. nra.
Qed.

Lemma long_clause_power n k x : H_C (long_clause n) x ^ k = prod_over (variables n) (fun i => ((x i - 1) ^ 2) ^ k).
Proof.
  unfold H_C, long_clause, H_clause. cbn [sum_over]. rewrite Rplus_0_r.
  induction (variables n); cbn [map prod_over factor]; [apply pow1 | rewrite Rpow_mult_distr; congruence].
Qed.

Lemma series_alternates n alpha beta terms : 0 <= alpha ->
  0 <= (- 1) ^ terms * (box_integral n (cube 2) (weight n (long_clause n) alpha beta) - series n alpha beta terms).
Proof.
  intros Halpha. pose proof (regular_wells n beta) as Hwells.
  set (term k x := taylor_term alpha k * prod_over (variables n)
    (fun i => ((x i - 1) ^ 2) ^ k * well 1 beta (x i))).
  assert (Hseries : series n alpha beta terms
    = box_integral n (cube 2) (fun x => sum_over (variables terms) (fun k => term k x))).
  { unfold series, term. induction (variables terms) as [|k l IH]; cbn [sum_over]; [now rewrite box_zero|].
    rewrite box_plus, box_scale, IH, (box_product n _ (fun _ t => ((t - 1) ^ 2) ^ k * well 1 beta t)) by auto.
    cbn [cube fst snd]. now rewrite prod_const, length_variables. }
  replace (_ - _) with (box_integral n (cube 2) (weight n (long_clause n) alpha beta)
    + - 1 * series n alpha beta terms) by ring.
  rewrite Hseries, <- box_scale, <- box_plus, <- box_scale by (unfold term; auto).
  apply box_nonneg; [apply ordered_cube; lra | unfold term; auto |]. intros x.
  rewrite (sum_ext _ _ (fun k => wells n beta x * taylor_term (alpha * H_C (long_clause n) x) k)).
  2: { intros k _. unfold term, wells. rewrite taylor_term_scale, long_clause_power, prod_mult. ring. }
  rewrite sum_scal, weight_factors, <- Ropp_mult_distr_l.
  generalize (Rmult_le_pos _ _
    (taylor_alternates terms _ (Rmult_le_pos _ _ Halpha (H_C_nonneg (long_clause n) x))) (wells_nonneg n beta x)).
  unfold taylor_error. lra.
Qed.

Theorem log_Z_from_series n alpha beta half lo hi : 0 <= alpha -> 0 <= beta ->
  exp lo <= series n alpha beta (2 * half) /\ series n alpha beta (S (2 * half)) + cut_off n <= exp hi ->
  lo <= ln (Z_C n (long_clause n) alpha beta) <= hi.
Proof.
  intros Halpha Hbeta (Hlo & Hhi).
  generalize (series_alternates n alpha beta (2 * half) Halpha)
    (series_alternates n alpha beta (S (2 * half)) Halpha).
  rewrite pow_1_odd, pow_1_even. intros. apply log_Z_from_cube; lra.
Qed.
