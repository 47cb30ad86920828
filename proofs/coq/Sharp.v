(** Lemmas A.4, A.6 and A.7 under [sharp_constants]. Each compares one model's orthant with 2^n violating ones. *)

From Orthant Require Export ViolatingOrthant.
From Orthant Require Import Bernstein.

Lemma two_over_e n : 2 ^ n * exp (- INR n) = (2 / exp 1) ^ n.
Proof.
  replace (- INR n) with (INR n * - (1)) by ring. now rewrite exp_multiple, exp_Ropp, <- Rpow_mult_distr.
Qed.

Lemma two_over_e_small n : 0 < (2 / exp 1) ^ n <= 1 /\ ((1 <= n)%nat -> (2 / exp 1) ^ n <= 4 / 5).
Proof.
  pose proof e_lower_bound.
  assert (0 < 2 / exp 1 <= 4 / 5) by (split; [apply Rdiv_lt_0_compat | apply div_le]; lra).
  induction n as [|n [IH _]]; simpl; (split; [nra | intros; lia || nra]).
Qed.

Lemma sharp_nonneg n C alpha beta : sharp_constants n C alpha beta -> 0 <= alpha /\ 0 <= beta.
Proof.
  pose proof (pos_INR n). pose proof (pos_INR (length C)).
  intros (Hbeta & [Halpha | (k & _ & _ & _ & Halpha)]); [lra|].
  split; [|lra]. eapply Rle_trans; [|exact Halpha]. apply Rdiv_le_0_compat, pow_lt; lra.
Qed.

Section Sharp.
  Variables (n : nat) (C : formula) (alpha beta : R).
  Hypothesis HC : is_3cnf n C.
  Hypothesis Hsharp : sharp_constants n C alpha beta.

  Let Halpha : 0 <= alpha := proj1 (sharp_nonneg n C alpha beta Hsharp).
  Let Hbeta : 0 <= beta := proj2 (sharp_nonneg n C alpha beta Hsharp).
  Let unit_pos : 0 < I_well beta ^ n := pow_lt _ n (I_well_pos beta Hbeta).

  Notation share := (share n C alpha beta).
  Notation moment := (moment n C alpha beta).
  Notation Z := (Z_C n C alpha beta).

  (** A model's orthant has a share of at least exp(-alpha/2). A violating one has e^n times less. *)
  Let loss := exp (- INR n) * exp (- alpha / 2).

  Let loss_pos : 0 < loss.
  Proof. apply Rmult_lt_0_compat; apply exp_pos. Qed.

  Let total_loss : INR (length (assignments n)) * loss = (2 / exp 1) ^ n * exp (- alpha / 2).
  Proof. rewrite count_assignments, <- two_over_e. unfold loss. ring. Qed.

  Lemma weighted_loss L w c i : 2 <= L -> In c C -> violates w c -> c <> [] -> (i < n)%nat ->
    expect n beta L w (fun x => (size w i x + 1) ^ 4 * exp (- alpha * H_C C x)) <= loss / 3.
  Proof.
    intros HL Hc Hfalse Hnonempty Hi. pose proof e_lower_bound as He.
    pose proof (INR_at_least_1 n ltac:(lia)) as Hn.
    pose proof Hsharp as (Hdeep & [Hlarge | (k & Hk & Hwidths & Hnarrow & Hsmall)]).
    - assert (1 <= INR (length C)) by (apply INR_at_least_1; destruct C; simpl; [easy | lia]).
      eapply Rle_trans; [apply (weighted_at_paper_alpha n C alpha beta L w c); auto; lra|].
      assert (exp (- alpha) * exp 1 <= loss) by (unfold loss; rewrite <- !exp_plus; apply exp_mono; lra).
      generalize (exp_pos (- alpha)). nra.
    - specialize (Hwidths c Hc).
      eapply Rle_trans; [apply (weighted_at_small_alpha n C alpha beta L w c) with (k := k) (s := INR n + 6);
        auto; lia || lra|].
      replace loss with (exp 1 * exp (- alpha / 2 - (INR n + 6)) * exp 1 ^ 5).
      2: { unfold loss. rewrite <- exp_multiple, <- !exp_plus. f_equal. simpl. lra. }
      assert ((65 / 24) ^ 5 <= exp 1 ^ 5) by (apply pow_incr; lra).
      assert (0 < exp 1 * exp (- alpha / 2 - (INR n + 6))) by (apply Rmult_lt_0_compat; apply exp_pos).
      generalize dependent (exp 1 ^ 5). intros. nra.
  Qed.

  Lemma violating_loss w : satisfies w C = false -> share w <= loss.
  Proof.
    intros Hw. destruct (proj2 Hsharp) as [Hlarge | (k & Hk & Hwidths & _)].
    - eapply Rle_trans; [now apply violating_share|]. unfold loss. rewrite <- exp_plus. apply exp_mono. lra.
    - destruct (violated_clause w C Hw) as (c & Hc & Hfalse). specialize (Hwidths c Hc).
      destruct c as [|l rest]; [simpl in Hwidths; lia|].
      assert (Hi : (variable l < n)%nat) by (apply (HC _ Hc); now left).
      apply (tends_le _ _ _ _ (share_tends n C alpha beta w Halpha Hbeta) (tends_const _)). intros L HL.
      apply Rle_trans with (loss / 3); [|lra].
      eapply Rle_trans; [|now apply (weighted_loss L w (l :: rest) (variable l))].
      apply expect_le; auto. intros x Hx. rewrite <- (Rmult_1_l (exp _)) at 1.
      apply Rmult_le_compat_r; [apply exp_nonneg|]. apply pow_R1_Rle. generalize (Hx _ Hi). lra.
  Qed.

  Lemma violating_moment v w i : satisfiable C -> satisfies w C = false -> (i < n)%nat ->
    / 20 * share w + - vertex v i * moment w i <= loss / 24.
  Proof.
    intros (u & Hu) (c & Hc & Hfalse)%violated_clause Hi.
    assert (Hnonempty : c <> []) by (intros ->; now destruct (satisfied_clause u C [] Hu Hc) as (l & [] & _)).
    eapply tends_le; [apply tends_plus; apply tends_scale; [now apply share_tends | now apply moment_tends]
      | apply tends_const |].
    intros L HL. cbv beta. rewrite <- !expect_scale, <- expect_plus by auto.
    apply Rle_trans with (expect n beta L w (fun x => / 8 * ((size w i x + 1) ^ 4 * exp (- alpha * H_C C x)))).
    - apply expect_le; auto. intros x Hx. pose proof (Hx i Hi) as Ht.
      assert (Hsign : - vertex v i * x i <= size w i x) by (unfold size, vertex in *; destruct (v i), (w i); lra).
      set (t := size w i x) in *. assert (Hpoly : / 20 + t <= / 8 * (t + 1) ^ 4) by bernstein Ht 4%nat [5; 20].
      rewrite <- !Rmult_assoc, <- Rmult_plus_distr_r. apply Rmult_le_compat_r; [apply exp_nonneg | lra].
    - rewrite expect_scale by auto. generalize (weighted_loss L w c i HL Hc Hfalse Hnonempty Hi). lra.
  Qed.

  Lemma Z_by_shares : Z = I_well beta ^ n * sum_over (assignments n) share.
  Proof.
    rewrite Z_by_orthants, <- sum_scal by easy. apply sum_ext. intros. unfold Expectation.share. field. lra.
  Qed.

  Theorem models_hold_half : satisfiable C -> 1 / 2 <= sum_over (models n C) (orthant_mass n C alpha beta).
  Proof.
    intros (v & Hlisted & Hv)%(listed_model n C HC). pose proof (Z_pos n C alpha beta Halpha Hbeta) as HZ.
    assert (Hbalance : 0 <= sum_over (assignments n) (fun w => if satisfies w C then share w else - share w)).
    { apply (sum_outweighed _ _ v loss Hlisted); [lra | |].
      - intros w _. destruct (satisfies w C) eqn:Hw;
          [generalize (share_nonneg n C alpha beta w) | generalize (violating_loss w Hw)]; lra.
      - rewrite total_loss, Hv. eapply Rle_trans; [|apply model_share; easy || apply Hsharp].
        generalize (proj1 (two_over_e_small n)) (exp_pos (- alpha / 2)). nra. }
    rewrite (sum_ext _ _ (fun w => 2 * (if satisfies w C then share w else 0) + - 1 * share w)) in Hbalance
      by (intros w _; destruct (satisfies w C); ring).
    rewrite sum_plus, !sum_scal, <- (sum_filter (fun w => satisfies w C)) in Hbalance.
    rewrite (sum_ext _ _ (fun w => I_well beta ^ n / Z * share w))
      by (intros; unfold orthant_mass, Expectation.share; field; lra).
    rewrite sum_scal, Rmult_comm, mult_div_assoc. apply le_div; [easy|]. rewrite Z_by_shares. unfold models. nra.
  Qed.

  Theorem Z_separates :
    let A := (2 / exp 1) ^ n * exp (- alpha / 2) * I_well beta ^ n in
    0 < A /\ (~ satisfiable C -> Z <= A) /\ (satisfiable C -> (exp 1 / 2) ^ n * A <= Z).
  Proof.
    cbv zeta. rewrite Z_by_shares. split; [|split].
    - repeat apply Rmult_lt_0_compat; [apply two_over_e_small | apply exp_pos | easy].
    - intros Hnone. rewrite <- total_loss, Rmult_comm. apply Rmult_le_compat_r, sum_at_most; [lra|].
      intros w _. apply violating_loss, Bool.not_true_is_false. intros Hw. apply Hnone. now exists w.
    - intros (v & Hlisted & Hv)%(listed_model n C HC). rewrite <- !Rmult_assoc, <- Rpow_mult_distr.
      replace (exp 1 / 2 * (2 / exp 1)) with 1 by (field; apply Rgt_not_eq, exp_pos).
      rewrite pow1, Rmult_1_l, Rmult_comm. apply Rmult_le_compat_l; [lra|].
      apply Rle_trans with (share v);
        [apply model_share; easy || apply Hsharp | apply term_le_sum; auto using share_nonneg].
  Qed.

  Lemma mean_by_moments i : (i < n)%nat ->
    mean n C alpha beta i = I_well beta ^ n * sum_over (assignments n) (fun w => moment w i) / Z.
  Proof.
    intros Hi. unfold mean. f_equal. rewrite integral_by_orthants, <- sum_scal; [| auto |].
    - apply sum_ext. intros. unfold Expectation.moment. field. lra.
    - intros w. apply (weighted_integrable n C alpha beta Halpha Hbeta _ (fun x => x i));
        auto using growing_orthant, moderate_coordinate.
  Qed.

  Theorem mean_reveals_model v i : only_model n C v -> (i < n)%nat -> 1 / 20 <= vertex v i * mean n C alpha beta i.
  Proof.
    intros (Hv & Honly) Hi. assert (Hsat : satisfiable C) by now exists v.
    assert (Hmodel : forall w, satisfies w C = true ->
      exp (- alpha / 2) / 30 <= vertex v i * moment w i + - / 20 * share w).
    { intros w Hw. replace (vertex v i) with (vertex w i) by (unfold vertex; now rewrite (Honly w Hw i Hi)).
      assert (Hflip : satisfies (update w i (negb (w i))) C = false).
      { apply Bool.not_true_is_false. intros H. generalize (Honly _ H i Hi).
        rewrite update_same, (Honly w Hw i Hi). now destruct (v i). }
      generalize (model_share n C alpha beta w HC Halpha (proj1 Hsharp) Hw)
                 (model_moment n C alpha beta w HC Halpha (proj1 Hsharp) Hw i Hi Hflip). lra. }
    assert (Hbalance : 0 <= sum_over (assignments n) (fun w => vertex v i * moment w i + - / 20 * share w)).
    { destruct (listed_model n C HC Hsat) as (u & Hlisted & Hu). pose proof (exp_pos (- alpha / 2)).
      apply (sum_outweighed _ _ u (loss / 24) Hlisted); [lra | |].
      - intros w _. destruct (satisfies w C) eqn:Hw;
          [generalize (Hmodel w Hw) | generalize (violating_moment v w i Hsat Hw Hi)]; lra.
      - rewrite mult_div_assoc, total_loss. generalize (Hmodel u Hu) (proj2 (two_over_e_small n) ltac:(lia)). nra. }
    rewrite sum_plus, !sum_scal in Hbalance. rewrite mean_by_moments, mult_div_assoc by easy.
    apply le_div; [now apply Z_pos|]. rewrite Z_by_shares. nra.
  Qed.
End Sharp.
