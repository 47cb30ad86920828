(** The law on the half-line whose density is proportional to [well 1 beta], cut off at L. *)

From Orthant Require Export Line.

Lemma well_pos gamma beta t : 0 < well gamma beta t.
Proof. apply exp_pos. Qed.

Lemma well_nonneg gamma beta t : 0 <= well gamma beta t.
Proof. apply exp_nonneg. Qed.

Lemma well_even gamma beta t : well gamma beta (- t) = well gamma beta t.
Proof. unfold well. f_equal. ring. Qed.

Definition well_mass (beta L : R) : R := RInt (well 1 beta) 0 L.
Definition well_mean (beta L : R) (phi : R -> R) : R :=
  RInt (fun t => phi t * well 1 beta t) 0 L / well_mass beta L.

Lemma well_mass_pos beta L : 0 < L -> 0 < well_mass beta L.
Proof. intros. apply RInt_gt_0; auto using well_pos. intros. apply cont_well. Qed.

(** The derivative of -g w is (g f' - g') w, where w = exp(-f). *)
Definition drift (beta : R) (g g' : R -> R) (t : R) : R := g t * (8 * t ^ 7 + 4 * beta * t * (t ^ 2 - 1)) - g' t.

Section Mean.
  Variables beta L : R.
  Hypothesis HL : 2 <= L.
  Notation E := (well_mean beta L).

  Let mass_pos : 0 < well_mass beta L.
  Proof. apply well_mass_pos. lra. Qed.

  Lemma mean_eq phi psi : (forall t, phi t = psi t) -> E phi = E psi.
  Proof. intros H. unfold well_mean. f_equal. apply line_eq. intros. now rewrite H. Qed.

  Lemma mean_const c : E (fun _ => c) = c.
  Proof. unfold well_mean. rewrite line_scale by auto. fold (well_mass beta L). field. lra. Qed.

  Lemma mean_plus phi psi : cont phi -> cont psi -> E (fun t => phi t + psi t) = E phi + E psi.
  Proof.
    intros. unfold well_mean. rewrite <- Rdiv_plus_distr, <- line_plus by auto.
    f_equal. apply line_eq. intros. ring.
  Qed.

  Lemma mean_scale c phi : cont phi -> E (fun t => c * phi t) = c * E phi.
  Proof.
    intros. unfold well_mean, Rdiv. rewrite <- Rmult_assoc, <- line_scale by auto.
    f_equal. apply line_eq. intros. ring.
  Qed.

  Lemma mean_le phi psi : cont phi -> cont psi -> (forall t, 0 <= t -> phi t <= psi t) -> E phi <= E psi.
  Proof.
    intros Hphi Hpsi H. apply Rmult_le_compat_r; [left; now apply Rinv_0_lt_compat|].
    apply line_le; auto; [lra|]. intros t Ht. apply Rmult_le_compat_r; [apply well_nonneg | now apply H].
  Qed.

  Lemma mean_nonneg phi : cont phi -> (forall t, 0 <= t -> 0 <= phi t) -> 0 <= E phi.
  Proof. intros. rewrite <- (mean_const 0). apply mean_le; auto. Qed.

  (** Stein's method. By parts, a drift has a mean of at most 0 if g(0) <= 0 <= g(L).
      So a pointwise bound by c plus a drift bounds the mean by c. *)
  Theorem stein phi c g g' :
    cont phi -> (forall t, is_derive g t (g' t)) -> cont g' -> g 0 <= 0 -> 0 <= g L ->
    (forall t, 0 <= t -> phi t <= c + drift beta g g' t) -> E phi <= c.
  Proof.
    intros Hphi Hg Hg' Hstart Hend Hbound.
    assert (Hdrift : cont (drift beta g g')).
    { apply cont_plus; [apply cont_mult | apply (cont_comp Ropp)]; auto.
      apply cont_derivable. intros t. now exists (g' t). }
    apply Rle_trans with (E (fun t => c + drift beta g g' t)); [apply mean_le; auto|].
    rewrite mean_plus, mean_const by auto. enough (E (drift beta g g') <= 0) by lra.
    apply div_le; [easy|]. rewrite (line_antiderivative (fun t => - (g t * well 1 beta t))); auto.
    - generalize (well_pos 1 beta 0) (well_pos 1 beta L). nra.
    - intros t. unfold drift, well. auto_derive; [now exists (g' t)|].
      rewrite (is_derive_unique (fun s : R => g s) _ _ (Hg t)). unfold Rminus. simpl. ring.
  Qed.
End Mean.
