(** The algebra of Lemma 4.2: a polynomial's coefficients are bounded by its mean square on the cube,
    which here is a quadratic form in them. CubeMean.v shows that the form is the integral.

    Write f = sum_j (2j + 1) P_j(x_1) h_j(x_2, ..., x_n). Then h_j has degree at most d - j, and the
    mean square of f is sum_j (2j + 1) (mean square of h_j). Induction on n and Cauchy-Schwarz finish. *)

From Coq Require Import Lra Lia Psatz.
From Orthant Require Import Definitions ListSums Legendre Monomials.

(** The mean of x^k x^l over the cube. *)
Fixpoint joint_moment (k l : monomial) : R :=
  match k, l with
  | i :: k', j :: l' => moment (i + j) * joint_moment k' l'
  | _, _ => 1
  end.

Definition gram (n d : nat) (a : monomial -> R) : R :=
  sum_over (monomials n d) (fun k => sum_over (monomials n d) (fun l => a k * a l * joint_moment k l)).

Lemma gram_vanishing n d D a : (d <= D)%nat -> vanishes_above d a -> gram n D a = gram n d a.
Proof.
  intros HD Ha. unfold gram. rewrite (sum_vanishing n d D); [|easy|].
  - apply sum_ext. intros k _. apply sum_vanishing; [easy|]. intros l Hl. rewrite (Ha l Hl). ring.
  - intros k Hk. apply sum_zero. intros l _. rewrite (Ha k Hk). ring.
Qed.

Section FirstVariable.
Variables (n d : nat) (a : monomial -> R).
Hypothesis a_vanishes : vanishes_above d a.

(** The coefficients of h_j. *)
Definition component (j : nat) (k : monomial) : R := sum_over (upto d) (fun i => inner j i * a (i :: k)).

Lemma component_vanishes j : vanishes_above (d - j) (component j).
Proof.
  intros k Hk. apply sum_zero. intros i _. destruct (Nat.lt_ge_cases i j).
  - rewrite orthogonal by easy. ring.
  - rewrite a_vanishes by (rewrite degree_cons; lia). ring.
Qed.

Lemma expansion k s :
  sum_over (upto d) (fun j => (2 * INR j + 1) * legendre j s * component j k) =
  sum_over (upto d) (fun i => s i * a (i :: k)).
Proof.
  unfold component. erewrite sum_ext by (intros j _; now rewrite <- sum_scal).
  rewrite sum_swap. apply sum_ext. intros i Hi%in_upto.
  rewrite <- (complete d i s Hi), <- sum_scal_r. apply sum_ext. intros j _. ring.
Qed.

Lemma coefficient_from_components i k : In i (upto d) ->
  a (i :: k) = sum_over (upto d) (fun j => (2 * INR j + 1) * legendre_coefficient j i * component j k).
Proof.
  intros Hi. unfold legendre_coefficient. rewrite expansion. unfold unit_at.
  rewrite (sum_single _ _ i); [|apply seq_NoDup|easy|intros j _ Hj].
  all: destruct Nat.eq_dec; try congruence; ring.
Qed.

Lemma parseval_line k l :
  sum_over (upto d) (fun i => sum_over (upto d) (fun i' => a (i :: k) * a (i' :: l) * moment (i + i'))) =
  sum_over (upto d) (fun j => (2 * INR j + 1) * component j k * component j l).
Proof.
  transitivity (sum_over (upto d) (fun i =>
    a (i :: k) * sum_over (upto d) (fun j => (2 * INR j + 1) * inner j i * component j l))).
  - apply sum_ext. intros i _. unfold inner. rewrite expansion, <- sum_scal.
    apply sum_ext. intros i' _. unfold shift. ring.
  - erewrite sum_ext by (intros i _; now rewrite <- sum_scal).
    rewrite sum_swap. apply sum_ext. intros j _. unfold component at 2.
    rewrite <- sum_scal, <- sum_scal_r. apply sum_ext. intros i _. ring.
Qed.

Lemma parseval :
  gram (S n) d a = sum_over (upto d) (fun j => (2 * INR j + 1) * gram n (d - j) (component j)).
Proof.
  transitivity (sum_over (monomials n d) (fun k => sum_over (monomials n d) (fun l => sum_over (upto d) (fun j =>
    (2 * INR j + 1) * component j k * component j l * joint_moment k l)))).
  - unfold gram. rewrite sum_rectangle.
    2:{ intros k Hk. apply sum_zero. intros l _. rewrite (a_vanishes k Hk). ring. }
    apply sum_ext. intros k _.
    erewrite sum_ext.
    2:{ intros i _. apply sum_rectangle. intros l Hl. rewrite (a_vanishes l Hl). ring. }
    rewrite sum_swap. apply sum_ext. intros l _.
    rewrite sum_scal_r, <- parseval_line, <- sum_scal_r. apply sum_ext. intros i _.
    rewrite <- sum_scal_r. apply sum_ext. intros i' _. cbn [joint_moment]. ring.
  - erewrite sum_ext by (intros k _; apply sum_swap).
    rewrite sum_swap. apply sum_ext. intros j _.
    rewrite <- (gram_vanishing n (d - j) d) by (lia || apply component_vanishes).
    unfold gram. rewrite <- sum_scal. apply sum_ext. intros k _.
    rewrite <- sum_scal. apply sum_ext. intros l _. ring.
Qed.

(** Cauchy-Schwarz on each coefficient, with any positive weights [w]. *)
Lemma squares_from_components w : (forall j, 0 < w j) ->
  sum_over (monomials (S n) d) (fun k => a k ^ 2) <=
  sum_over (upto d) (fun j => w j * ((2 * INR j + 1) * squares d j)) *
  sum_over (upto d) (fun j => (2 * INR j + 1) * (sum_over (monomials n d) (fun k => component j k ^ 2) / w j)).
Proof.
  intros Hw. pose (v j := w j / (2 * INR j + 1)).
  assert (Hodd : forall j, 0 < 2 * INR j + 1) by (intros j; pose proof (pos_INR j); lra).
  rewrite sum_rectangle by (intros k Hk; rewrite (a_vanishes k Hk); ring). rewrite sum_swap.
  apply Rle_trans with (sum_over (upto d) (fun i => sum_over (monomials n d) (fun k =>
    sum_over (upto d) (fun j => v j * ((2 * INR j + 1) * legendre_coefficient j i) ^ 2) *
    sum_over (upto d) (fun j => component j k ^ 2 / v j)))).
  - apply sum_le. intros i Hi. apply sum_le. intros k _. rewrite coefficient_from_components by easy.
    apply cauchy_schwarz. intros j _. now apply Rdiv_lt_0_compat.
  - right. rewrite <- sum_mult. f_equal; rewrite sum_swap; apply sum_ext; intros j _.
    all: specialize (Hw j); specialize (Hodd j); unfold v, squares.
    + rewrite <- !sum_scal. apply sum_ext. intros i _. field. lra.
    + unfold Rdiv at 1. rewrite sum_scal_r. field. lra.
Qed.

End FirstVariable.

Lemma gram_bound_vanishing n : forall d a, vanishes_above d a ->
  sum_over (monomials n d) (fun k => a k ^ 2) <= count n d * 7 ^ d * gram n d a.
Proof.
  induction n as [|n IH]; intros d a Ha.
  { unfold gram, count. simpl. assert (1 <= 7 ^ d) by (apply pow_R1_Rle; lra). nra. }
  pose (w j := count n (d - j) * 7 ^ (d - j)).
  assert (Hw : forall j, 0 < w j).
  { intros j. apply Rmult_lt_0_compat; [apply count_pos|apply pow_lt; lra]. }
  assert (Hodd : forall j, 0 <= 2 * INR j + 1) by (intros j; pose proof (pos_INR j); lra).
  eapply Rle_trans; [apply (squares_from_components n d a Ha w Hw)|]. apply Rmult_le_compat.
  - apply sum_nonneg. intros j _. apply Rmult_le_pos; [now left|].
    apply Rmult_le_pos; [easy|apply squares_nonneg].
  - apply sum_nonneg. intros j _. apply Rmult_le_pos; [easy|].
    apply Rle_mult_inv_pos; [|easy]. apply sum_nonneg. intros k _. apply pow2_ge_0.
  - rewrite count_S, <- sum_scal_r. apply sum_le. intros j Hj%in_upto.
    replace (count n (d - j) * 7 ^ d) with (w j * 7 ^ j)
      by (unfold w; now rewrite Rmult_assoc, <- pow_add, Nat.sub_add).
    apply Rmult_le_compat_l; [now left|apply squares_bound].
  - rewrite (parseval n d a Ha). apply sum_le. intros j _. apply Rmult_le_compat_l; [easy|].
    pose proof (component_vanishes d a Ha j) as Hj.
    rewrite (sum_vanishing n (d - j) d); [|lia|intros k Hk; rewrite (Hj k Hk); ring].
    apply Rmult_le_reg_l with (w j); [easy|]. specialize (Hw j).
    eapply Rle_trans; [right|exact (IH _ _ Hj)]. field. lra.
Qed.

(** Coefficients above degree d appear on neither side, so they may be taken as 0. *)
Theorem gram_bound n d a :
  sum_over (monomials n d) (fun k => a k ^ 2) <= Binomial.C (n + d) d * 7 ^ d * gram n d a.
Proof.
  pose (cut k := if le_dec (degree k) d then a k else 0).
  assert (Hsame : forall k, In k (monomials n d) -> a k = cut k).
  { intros k [_ Hk]%in_monomials. unfold cut. now destruct le_dec. }
  rewrite <- count_binomial, (sum_ext _ _ (fun k => cut k ^ 2)) by (intros k Hk; now rewrite Hsame).
  replace (gram n d a) with (gram n d cut).
  - apply gram_bound_vanishing. intros k Hk. unfold cut. destruct le_dec; [lia|easy].
  - apply sum_ext. intros k Hk. apply sum_ext. intros l Hl. now rewrite !Hsame.
Qed.
