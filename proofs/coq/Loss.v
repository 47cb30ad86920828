(** Under [sharp_constants s], a violating orthant weighs e^s times less than a model's is known to. *)

From Orthant Require Export ViolatingOrthant.
From Orthant Require Import Bernstein.

Lemma sharp_nonneg n C alpha beta : sharp_constants n C alpha beta -> 0 <= alpha /\ 0 <= beta.
Proof.
  pose proof (pos_INR n). pose proof (pos_INR (length C)).
  intros (Hbeta & [Halpha | (k & _ & _ & _ & Halpha)]); [lra|].
  split; [|lra]. eapply Rle_trans; [|exact Halpha]. apply Rdiv_le_0_compat, pow_lt; lra.
Qed.

Section Loss.
  Variables (n s : nat) (C : formula) (alpha beta : R).
  Hypothesis HC : is_3cnf n C.
  Hypothesis Hsharp : sharp_constants s C alpha beta.
  Hypothesis Hroom : 2 ^ n <= exp (INR s).

  Let Halpha : 0 <= alpha := proj1 (sharp_nonneg s C alpha beta Hsharp).
  Let Hbeta : 0 <= beta := proj2 (sharp_nonneg s C alpha beta Hsharp).

  Notation share := (share n C alpha beta).
  Notation moment := (moment n C alpha beta).

  Definition loss : R := exp (- INR s) * exp (- alpha / 2).

  Lemma loss_pos : 0 < loss.
  Proof. apply Rmult_lt_0_compat; apply exp_pos. Qed.

  (** Either choice of alpha gives the same bound. *)
  Lemma weighted_loss L w c i : 2 <= L -> In c C -> violates w c -> c <> [] -> (i < n)%nat ->
    expect n beta L w (fun x => (size w i x + 1) ^ 4 * exp (- alpha * H_C C x)) <= loss / 3.
  Proof.
    intros HL Hc Hfalse Hnonempty Hi. pose proof e_lower_bound as He.
    assert (Hs : 1 <= INR s).
    { apply INR_at_least_1. destruct s; [|lia]. simpl in Hroom. rewrite exp_0 in Hroom.
      generalize (Rlt_pow_R1 2 n ltac:(lra) ltac:(lia)). lra. }
    pose proof Hsharp as (Hdeep & [Hlarge | (k & Hk & Hwidths & Hnarrow & Hsmall)]).
    - assert (1 <= INR (length C)) by (apply INR_at_least_1; destruct C; simpl; [easy | lia]).
      eapply Rle_trans; [apply (weighted_at_paper_alpha n C alpha beta L w c); auto; lra|].
      assert (exp (- alpha) * exp 1 <= loss) by (unfold loss; rewrite <- !exp_plus; apply exp_mono; lra).
      generalize (exp_pos (- alpha)). nra.
    - specialize (Hwidths c Hc).
      eapply Rle_trans; [apply (weighted_at_small_alpha n C alpha beta L w c) with (k := k) (gap := INR s + 6);
        auto; lia || lra|].
      replace loss with (exp 1 * exp (- alpha / 2 - (INR s + 6)) * exp 1 ^ 5).
      2: { unfold loss. rewrite <- exp_multiple, <- !exp_plus. f_equal. simpl. lra. }
      assert ((65 / 24) ^ 5 <= exp 1 ^ 5) by (apply pow_incr; lra).
      assert (0 < exp 1 * exp (- alpha / 2 - (INR s + 6))) by (apply Rmult_lt_0_compat; apply exp_pos).
      generalize dependent (exp 1 ^ 5). intros. nra.
  Qed.

  (** An empty clause can occur only with the paper's alpha, where the paper's bound is enough. *)
  Theorem violating_loss w : satisfies w C = false -> share w <= loss.
  Proof.
    intros Hw. destruct (proj2 Hsharp) as [Hlarge | (k & Hk & Hwidths & _)].
    - eapply Rle_trans; [now apply violating_share|]. unfold loss. rewrite <- exp_plus. apply exp_mono. lra.
    - destruct (violated_clause w C Hw) as (c & Hc & Hfalse). specialize (Hwidths c Hc).
      destruct c as [|l rest]; [simpl in Hwidths; lia|].
      assert (Hi : (variable l < n)%nat) by (apply (HC _ Hc); now left).
      apply (tends_le _ _ _ _ (share_tends n C alpha beta w Halpha Hbeta) (tends_const _)). intros L HL.
      apply Rle_trans with (loss / 3); [|generalize loss_pos; lra].
      eapply Rle_trans; [|now apply (weighted_loss L w (l :: rest) (variable l))].
      apply expect_le; auto. intros x Hx. rewrite <- (Rmult_1_l (exp _)) at 1.
      apply Rmult_le_compat_r; [apply exp_nonneg|]. apply pow_R1_Rle. generalize (Hx _ Hi). lra.
  Qed.

  (** What a violating orthant can take away from the mean of v_i x_i - 1/20. *)
  Theorem violating_moment v w i : satisfiable C -> satisfies w C = false -> (i < n)%nat ->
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
End Loss.
