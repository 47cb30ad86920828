(** Expectation on one orthant, cut off at L, under the product of the wells.
    The sizes t_i = |x_i| are then independent, and each has the law of Well.v. *)

From Orthant Require Export Convergence.

Definition size (v : assignment) (i : nat) (x : point) : R := vertex v i * x i.
Definition in_orthant (n : nat) (v : assignment) (x : point) : Prop := forall i, (i < n)%nat -> 0 <= size v i x.

Definition expect (n : nat) (beta L : R) (v : assignment) (f : point -> R) : R :=
  box_integral n (orthant v L) (fun x => f x * wells n beta x) / well_mass beta L ^ n.

#[export] Hint Extern 2 (regular _) => progress unfold size, wells; prove_regular : core.

Lemma factor_by_size v l x :
  factor l x ^ 2 = if holds v l then (size v (variable l) x - 1) ^ 2 else (size v (variable l) x + 1) ^ 2.
Proof. unfold size, vertex. destruct l as [i | i]; cbn [factor holds variable]; destruct (v i); simpl; ring. Qed.

(** Reflection takes a negative side of the orthant to the positive one. *)
Lemma side_integral v i beta a b phi : cont phi ->
  let ends := if v i : bool then (a, b) else (- b, - a) in
  RInt (fun t => phi (vertex v i * t) * well 1 beta t) (fst ends) (snd ends)
    = RInt (fun t => phi t * well 1 beta t) a b :> R.
Proof.
  intros Hphi. unfold vertex. destruct (v i); cbn [fst snd].
  - apply line_eq. intros. now rewrite Rmult_1_l.
  - rewrite <- (line_reflect _ a b) by auto. apply line_eq. intros t. rewrite well_even. do 2 f_equal. ring.
Qed.

Section Expectation.
  Variables (n : nat) (beta L : R) (v : assignment).
  Hypothesis HL : 2 <= L.
  Notation E := (expect n beta L v).
  Notation e := (well_mean beta L).

  Let mass_pos : 0 < well_mass beta L.
  Proof. apply well_mass_pos. lra. Qed.

  Lemma expect_eq f g : (forall x, f x = g x) -> E f = E g.
  Proof. intros H. unfold expect. f_equal. apply box_eq. intros. now rewrite H. Qed.

  Lemma expect_plus f g : regular f -> regular g -> E (fun x => f x + g x) = E f + E g.
  Proof.
    intros. unfold expect. rewrite <- Rdiv_plus_distr, <- box_plus by auto. f_equal. apply box_eq. intros. ring.
  Qed.

  Lemma expect_scale c f : regular f -> E (fun x => c * f x) = c * E f.
  Proof.
    intros. unfold expect, Rdiv. rewrite <- Rmult_assoc, <- box_scale by auto. f_equal. apply box_eq. intros. ring.
  Qed.

  Lemma expect_le f g : regular f -> regular g -> (forall x, in_orthant n v x -> f x <= g x) -> E f <= E g.
  Proof.
    intros Hf Hg H. apply Rmult_le_compat_r; [left; now apply Rinv_0_lt_compat, pow_lt|].
    apply box_le; auto; [apply ordered_orthant; lra|]. intros x Hx.
    apply Rmult_le_compat_r; [apply wells_nonneg|]. apply H. intros i Hi%Hx.
    unfold size, vertex, orthant in *. destruct (v i); simpl in Hi; lra.
  Qed.

  (** Independence. *)
  Lemma expect_product (phi : nat -> R -> R) : (forall i, cont (phi i)) ->
    E (fun x => prod_over (variables n) (fun i => phi i (size v i x)))
      = prod_over (variables n) (fun i => e (phi i)).
  Proof.
    intros Hphi. unfold expect, wells.
    rewrite (box_eq _ _ _ (fun x => prod_over (variables n)
      (fun i => phi i (vertex v i * x i) * well 1 beta (x i))))
      by (intros; now rewrite prod_mult).
    rewrite (box_product n _ (fun i t => phi i (vertex v i * t) * well 1 beta t)).
    2: { intros i. apply cont_mult; [apply (cont_comp (phi i)); [apply Hphi|] |]; prove_cont. }
    unfold well_mean, Rdiv. rewrite prod_mult, prod_const, length_variables, pow_inv. f_equal.
    apply prod_eq. intros i _. rewrite <- (side_integral v i beta 0 L (phi i) (Hphi i)), Ropp_0. reflexivity.
  Qed.

  Lemma expect_const c : E (fun _ => c) = c.
  Proof.
    rewrite (expect_eq _ (fun x => c * prod_over (variables n) (fun _ => 1)))
      by (intros; rewrite prod_const, pow1; ring).
    rewrite expect_scale, (expect_product (fun _ _ => 1)), prod_const, mean_const, pow1 by auto. ring.
  Qed.

  Lemma expect_one_variable phi i : cont phi -> (i < n)%nat -> E (fun x => phi (size v i x)) = e phi.
  Proof.
    intros Hphi Hi. set (chosen k t := if Nat.eqb k i then phi t else 1).
    rewrite (expect_eq _ (fun x => prod_over (variables n) (fun k => chosen k (size v k x))))
      by (intros; unfold chosen; now rewrite (prod_single n i (fun k => phi (size v k x)))).
    rewrite expect_product by (intros k; unfold chosen; destruct (Nat.eqb k i); auto).
    rewrite <- (prod_single n i (fun _ => e phi) Hi). apply prod_eq. intros k _.
    unfold chosen. destruct (Nat.eqb k i); [easy | now apply mean_const].
  Qed.

  (** Two coordinates are either the same or independent. *)
  Lemma expect_two_variables phi psi i j bound : cont phi -> cont psi -> (i < n)%nat -> (j < n)%nat ->
    e (fun t => phi t * psi t) <= bound -> e phi * e psi <= bound ->
    E (fun x => phi (size v i x) * psi (size v j x)) <= bound.
  Proof.
    intros Hphi Hpsi Hi Hj Hsame Hapart. destruct (Nat.eq_dec i j) as [<- | Hne].
    { rewrite (expect_one_variable (fun t => phi t * psi t)); auto. }
    set (chosen k t := if Nat.eqb k i then phi t else if Nat.eqb k j then psi t else 1).
    assert (Hpair : forall f, (forall k, k <> i -> k <> j -> f k = 1) -> prod_over (variables n) f = f i * f j).
    { intros f Hf. rewrite <- (prod_single n i f Hi), <- (prod_single n j f Hj), <- prod_mult. apply prod_eq.
      intros k _. destruct (Nat.eqb_spec k i), (Nat.eqb_spec k j); [lia | ring | ring | rewrite Hf by easy; ring]. }
    assert (Hji : Nat.eqb j i = false) by (apply Nat.eqb_neq; lia).
    rewrite (expect_eq _ (fun x => prod_over (variables n) (fun k => chosen k (size v k x)))).
    - rewrite expect_product by (intros k; unfold chosen; destruct (Nat.eqb k i), (Nat.eqb k j); auto).
      unfold chosen. rewrite Hpair, Hji, !Nat.eqb_refl; [easy|]. intros k ->%Nat.eqb_neq ->%Nat.eqb_neq.
      now apply mean_const.
    - intros x. unfold chosen. rewrite Hpair, Hji, !Nat.eqb_refl; [easy|].
      now intros k ->%Nat.eqb_neq ->%Nat.eqb_neq.
  Qed.

  Lemma expect_sum {A} (l : list A) f : (forall a, regular (fun x => f a x)) ->
    E (fun x => sum_over l (fun a => f a x)) = sum_over l (fun a => E (f a)).
  Proof.
    intros Hf. induction l as [|a l IH]; cbn [sum_over]; [apply expect_const|].
    rewrite expect_plus, IH; [easy | apply Hf | now apply regular_sum].
  Qed.
End Expectation.

(** As L grows, these expectations tend to an orthant's integrals in units of I^n. *)
Section Limits.
  Variables (n : nat) (C : formula) (alpha beta : R) (v : assignment).
  Hypothesis Halpha : 0 <= alpha.
  Hypothesis Hbeta : 0 <= beta.

  Definition share : R := integral n (orthant v) (weight n C alpha beta) / I_well beta ^ n.
  Definition moment (i : nat) : R :=
    integral n (orthant v) (fun x => x i * weight n C alpha beta x) / I_well beta ^ n.

  Lemma expect_tends f g : integrable n (orthant v) g -> (forall x, g x = f x * wells n beta x) ->
    tends (fun L => expect n beta L v f) (integral n (orthant v) g / I_well beta ^ n).
  Proof.
    intros (_ & Hg) Heq. apply tends_div.
    - apply (tends_eq _ _ _ Hg). intros. now apply box_eq.
    - now apply tends_pow, well_mass_tends.
    - now apply Rgt_not_eq, pow_lt, I_well_pos.
  Qed.

  Lemma share_tends : tends (fun L => expect n beta L v (fun x => exp (- alpha * H_C C x))) share.
  Proof. apply expect_tends; [now apply weight_integrable, growing_orthant | apply weight_factors]. Qed.

  Lemma moment_tends i : (i < n)%nat ->
    tends (fun L => expect n beta L v (fun x => x i * exp (- alpha * H_C C x))) (moment i).
  Proof.
    intros Hi. apply expect_tends; [|intros; rewrite weight_factors; ring].
    apply (weighted_integrable n C alpha beta Halpha Hbeta _ (fun x => x i));
      auto using growing_orthant, moderate_coordinate.
  Qed.

  Lemma share_nonneg : 0 <= share.
  Proof. apply Rdiv_le_0_compat; [now apply orthant_weight_nonneg | now apply pow_lt, I_well_pos]. Qed.
End Limits.

(** Z and the means, orthant by orthant. *)
Section Totals.
  Variables (n : nat) (C : formula) (alpha beta : R).
  Hypothesis Halpha : 0 <= alpha.
  Hypothesis Hbeta : 0 <= beta.
  Let unit_pos : 0 < I_well beta ^ n := pow_lt _ n (I_well_pos beta Hbeta).

  Lemma Z_by_shares : Z_C n C alpha beta = I_well beta ^ n * sum_over (assignments n) (share n C alpha beta).
  Proof. rewrite Z_by_orthants, <- sum_scal by easy. apply sum_ext. intros. unfold share. field. lra. Qed.

  Lemma mean_by_moments i : (i < n)%nat ->
    mean n C alpha beta i
    = I_well beta ^ n * sum_over (assignments n) (fun w => moment n C alpha beta w i) / Z_C n C alpha beta.
  Proof.
    intros Hi. unfold mean. f_equal. rewrite integral_by_orthants, <- sum_scal; [| auto |].
    - apply sum_ext. intros. unfold moment. field. lra.
    - intros w. apply (weighted_integrable n C alpha beta Halpha Hbeta _ (fun x => x i));
        auto using growing_orthant, moderate_coordinate.
  Qed.
End Totals.
