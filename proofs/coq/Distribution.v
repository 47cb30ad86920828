(** The definitions are what they claim to be: every integral exists, Z is positive, the masses are a
    probability distribution on the orthants, and the mean is the gradient of log Z. *)

From Orthant Require Export Convergence.

Lemma exp_remainder y : 0 <= exp y - 1 - y <= y ^ 2 * exp (Rabs y).
Proof.
  pose proof (exp_ineq1_le y) as Hlow. split; [lra|].
  pose proof (exp_tangent y 0) as Hhigh. rewrite exp_0 in Hhigh. unfold Rabs. destruct (Rcase_abs y).
  - generalize (exp_ineq1_le (- y)). nra.
  - nra.
Qed.

Lemma derivative_by_remainder (f : R -> R) slope bound : 0 <= bound ->
  (forall s, Rabs s <= 1 / 2 -> Rabs (f s - f 0 - s * slope) <= s ^ 2 * bound) -> is_derive f 0 slope.
Proof.
  intros Hbound H. apply is_derive_Reals. intros eps Heps.
  assert (Hdelta : 0 < Rmin (1 / 2) (eps / (bound + 1))) by (apply Rmin_pos; [|apply Rdiv_lt_0_compat]; lra).
  exists (mkposreal _ Hdelta). intros s Hs (Hhalf & Hsmall)%Rmin_Rgt_l. apply Rlt_div_r in Hsmall; [|lra].
  rewrite Rplus_0_l. replace (_ - slope) with ((f s - f 0 - s * slope) / s) by now field.
  pose proof (Rabs_pos_lt s Hs). rewrite Rabs_div by easy. apply Rlt_div_l; [easy|].
  eapply Rle_lt_trans; [apply H; lra|]. rewrite <- (pow2_abs s). nra.
Qed.

Section Distribution.
  Variables (n : nat) (C : formula) (alpha beta : R).
  Hypothesis Halpha : 0 <= alpha.
  Hypothesis Hbeta : 0 <= beta.
  Notation w := (weight n C alpha beta).
  Notation Z := (Z_C n C alpha beta).
  Notation scale := (exp (F_C n C alpha beta origin)).

  Let HZ : 0 < Z := Z_pos n C alpha beta Halpha Hbeta.

  Lemma mass_nonneg v : 0 <= orthant_mass n C alpha beta v.
  Proof. apply Rdiv_le_0_compat; [now apply orthant_weight_nonneg | easy]. Qed.

  Lemma total_mass : sum_over (assignments n) (orthant_mass n C alpha beta) = 1.
  Proof.
    rewrite (sum_ext _ _ (fun v => / Z * integral n (orthant v) w)) by (intros; apply Rmult_comm).
    rewrite sum_scal, <- Z_by_orthants by easy. field. lra.
  Qed.

  Lemma coordinate_integrable i : (i < n)%nat -> integrable n cube (fun x => x i * w x).
  Proof.
    intros. apply (weighted_integrable n C alpha beta Halpha Hbeta _ (fun x => x i));
      auto using growing_cube, moderate_coordinate.
  Qed.

  Theorem integrals_converge :
    integrable n cube w /\ 0 < Z /\
    (forall v, integrable n (orthant v) w /\ 0 <= orthant_mass n C alpha beta v) /\
    sum_over (assignments n) (orthant_mass n C alpha beta) = 1 /\
    (forall i, (i < n)%nat -> integrable n cube (fun x => x i * w x)) /\
    half_line_integrable (well 1 beta) /\ 0 < I_well beta.
  Proof.
    auto 10 using weight_integrable, growing_cube, growing_orthant, mass_nonneg, total_mass,
      coordinate_integrable, I_well_exists, I_well_pos.
  Qed.

  (** Z_theta, after s is added to the parameter of the monomial x_i. *)
  Definition moved (i : nat) (s : R) : R :=
    integral n cube (fun x => base_measure n x * exp (F_C n C alpha beta origin - F_C n C alpha beta x + s * x i)).

  Lemma scaled_integral f g : regular f -> integrable n cube f -> (forall x, g x = scale * f x) ->
    integral n cube g = scale * integral n cube f.
  Proof.
    intros Hf (_ & Htends) Hg. apply tends_limit, (tends_eq _ _ _ (tends_scale _ _ _ Htends)).
    intros L. rewrite <- box_scale by easy. now apply box_eq.
  Qed.

  Lemma Z_theta_scaled : Z_theta n C alpha beta = scale * Z.
  Proof.
    apply scaled_integral; [auto | now apply weight_integrable, growing_cube |].
    intros x. unfold weight, Rminus. rewrite exp_plus. ring.
  Qed.

  Theorem log_Z_theta : ln (Z_theta n C alpha beta) = ln Z + alpha * INR (length C) + beta * INR n.
  Proof.
    rewrite Z_theta_scaled, ln_mult, ln_exp by auto using exp_pos. unfold F_C, H_C, G.
    rewrite (sum_ext C _ (fun _ => 1)), (sum_ext (variables n) _ (fun _ => 1)), !sum_const, length_variables;
      [ring | |].
    - intros. unfold origin. ring.
    - intros c _. unfold H_clause. rewrite (prod_eq _ _ (fun _ => 1)), prod_const; [apply pow1|].
      intros [] _; unfold factor, origin; ring.
  Qed.

  Section Gradient.
    Variable i : nat.
    Hypothesis Hi : (i < n)%nat.

    Let tilted (s : R) : R := integral n cube (fun x => exp (s * x i) * w x).

    Lemma exponential_integrable s : Rabs s <= 2 -> integrable n cube (fun x => exp (s * x i) * w x).
    Proof.
      intros Hs. apply (weighted_integrable n C alpha beta Halpha Hbeta _ (fun x => exp (s * x i)));
        [apply growing_cube|].
      apply (moderate_of_coordinate n i (fun t => exp (s * t))); auto. intros t.
      rewrite Rabs_pos_eq by apply exp_nonneg. apply exp_mono. split_Rabs; nra.
    Qed.

    Lemma moved_scaled s : Rabs s <= 2 -> moved i s = scale * tilted s.
    Proof.
      intros Hs. apply scaled_integral; [auto | now apply exponential_integrable |].
      intros x. unfold weight, Rminus. rewrite !exp_plus. ring.
    Qed.

    Lemma tilted_at_0 : tilted 0 = Z.
    Proof.
      apply tends_limit, (tends_eq _ _ _ (proj2 (weight_integrable n C alpha beta Halpha Hbeta _ growing_cube))).
      intros L. apply box_eq. intros x. rewrite Rmult_0_l, exp_0. ring.
    Qed.

    (** Differentiation under the integral sign, with a remainder that is quadratic in s. *)
    Lemma tilted_derivative : is_derive tilted 0 (integral n cube (fun x => x i * w x)).
    Proof.
      assert (Hdominant : integrable n cube (fun x => exp (2 * Rabs (x i)) * w x)).
      { apply (weighted_integrable n C alpha beta Halpha Hbeta _ (fun x => exp (2 * Rabs (x i))));
          [apply growing_cube|].
        apply (moderate_of_coordinate n i (fun t => exp (2 * Rabs t))); [easy | |].
        - apply (cont_comp (fun t => exp (2 * t)) Rabs); [auto | exact continuous_Rabs].
        - intros t. rewrite Rabs_pos_eq by apply exp_nonneg. lra. }
      assert (Hremainder : forall s, Rabs s <= 1 / 2 ->
                0 <= tilted s + - 1 * Z + - s * integral n cube (fun x => x i * w x)
                  <= s ^ 2 * 4 * integral n cube (fun x => exp (2 * Rabs (x i)) * w x)).
      { intros s Hs.
        assert (Htends : tends (fun L => box_integral n (cube L) (fun x => (exp (s * x i) - 1 - s * x i) * w x))
                               (tilted s + - 1 * Z + - s * integral n cube (fun x => x i * w x))).
        { eapply tends_eq.
          - apply tends_plus; [apply tends_plus|]; [apply exponential_integrable; lra | apply tends_scale ..].
            + now apply weight_integrable, growing_cube.
            + now apply coordinate_integrable.
          - intros L. cbv beta. rewrite <- !box_scale, <- !box_plus by auto. apply box_eq. intros. ring. }
        split; [apply (tends_le _ _ _ _ (tends_const 0) Htends)
          | apply (tends_le _ _ _ _ Htends (tends_scale _ _ _ (proj2 Hdominant)))];
          intros L HL; assert (ordered (cube L)) by (apply ordered_cube; lra).
        - apply box_nonneg; auto. intros x. apply Rmult_le_pos; [apply exp_remainder | apply weight_nonneg].
        - rewrite <- box_scale by auto. apply box_le; auto. intros x _. rewrite <- Rmult_assoc.
          apply Rmult_le_compat_r; [apply weight_nonneg|]. eapply Rle_trans; [apply exp_remainder|].
          pose proof (Rabs_pos (x i)) as Ht. rewrite Rpow_mult_distr, Rabs_mult, <- (pow2_abs (x i)).
          set (t := Rabs (x i)) in *.
          replace (2 * t) with (INR 2 * (t / 2) + t) by (simpl; lra). rewrite exp_plus, exp_multiple, !Rmult_assoc.
          apply Rmult_le_compat_l; [apply pow2_ge_0|]. rewrite <- Rmult_assoc.
          apply Rmult_le_compat; [apply pow2_ge_0 | apply exp_nonneg | generalize (exp_ineq1_le (t / 2));
            nra | apply exp_mono; nra]. }
      apply (derivative_by_remainder _ _ (4 * integral n cube (fun x => exp (2 * Rabs (x i)) * w x))).
      - generalize (Hremainder (1 / 2) ltac:(split_Rabs; lra)). lra.
      - intros s Hs%Hremainder. rewrite tilted_at_0, Rabs_pos_eq; lra.
    Qed.

    Theorem gradient_of_log_Z : is_derive (fun s => ln (moved i s)) 0 (mean n C alpha beta i).
    Proof.
      apply (is_derive_ext_loc (fun s => ln (scale * tilted s))).
      - exists (mkposreal 1 Rlt_0_1). intros s Hs. change (Rabs (s - 0) < 1) in Hs.
        rewrite moved_scaled; [easy | split_Rabs; lra].
      - pose proof (exp_pos (F_C n C alpha beta origin)). pose proof tilted_derivative as Hderive.
        pose proof tilted_at_0 as Hzero.
        clearbody tilted. auto_derive.
        + rewrite Hzero. repeat split; [eexists; exact Hderive | nra].
        + rewrite (is_derive_unique (fun s : R => tilted s) _ _ Hderive), Hzero. unfold mean. field. lra.
    Qed.
  End Gradient.
End Distribution.
