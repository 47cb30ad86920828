(** Lemma 4.2. The mean square of a polynomial on the cube exists, and is the quadratic form of Gram.v. *)

From Coq Require Import Lra Lia.
From Orthant Require Import Definitions ListSums Legendre Monomials Gram.

Lemma power_update x i t k : (length k <= i)%nat -> power (update x i t) k = power x k.
Proof.
  induction k as [|j k IH]; simpl; intros Hk; [easy|].
  rewrite IH by lia. unfold update. now destruct (Nat.eqb_spec (length k) i); [lia|].
Qed.

Lemma power_last x t k :
  length k <> 0%nat -> power (update x (pred (length k)) t) k = t ^ hd 0%nat k * power x (tl k).
Proof.
  destruct k as [|j k]; [easy|]. intros _. simpl. rewrite power_update by easy.
  unfold update. now rewrite Nat.eqb_refl.
Qed.

Lemma integral_of_power c j : is_RInt (fun t => c * t ^ j) (- (1)) 1 (c * (2 * moment j)).
Proof.
  apply (is_RInt_scal (fun t => t ^ j)).
  replace (2 * moment j) with (1 ^ S j / INR (S j) - (- (1)) ^ S j / INR (S j)); [apply is_RInt_pow|].
  unfold moment. rewrite pow1, S_INR. cbn [pow]. replace (- (1)) with (-1) by lra.
  pose proof (pos_INR j). field. lra.
Qed.

Lemma integral_of_sum {A} (l : list A) f (value : A -> R) a b :
  (forall s, is_RInt (f s) a b (value s)) ->
  is_RInt (fun t => sum_over l (fun s => f s t)) a b (sum_over l value).
Proof.
  intros Hf. induction l as [|s l IH]; simpl.
  - rewrite <- (Rmult_0_r (b - a)) at 1. apply (is_RInt_const a b 0).
  - now apply (is_RInt_plus (f s)).
Qed.

(** A function that is a finite sum of terms c x^k x^l, indexed by any list. Integrating out the last
    variable leaves another such function. *)
Lemma integral_of_terms {A} (terms : list A) n : forall c k l f,
  (forall s, In s terms -> length (k s) = n /\ length (l s) = n) ->
  (forall x, f x = sum_over terms (fun s => c s * power x (k s) * power x (l s))) ->
  box_integrable n (cube 1) f /\
  box_integral n (cube 1) f = 2 ^ n * sum_over terms (fun s => c s * joint_moment (k s) (l s)).
Proof.
  induction n as [|n IH]; intros c k l f Hlength Hf.
  { split; [easy|]. simpl. rewrite Hf, Rmult_1_l. apply sum_ext.
    intros s [->%length_zero_iff_nil ->%length_zero_iff_nil]%Hlength. simpl. ring. }
  pose (j s := (hd 0 (k s) + hd 0 (l s))%nat).
  pose (rest s := 2 ^ n * c s * joint_moment (tl (k s)) (tl (l s))).
  assert (Hslice : forall t,
    box_integrable n (cube 1) (fun x => f (update x n t)) /\
    box_integral n (cube 1) (fun x => f (update x n t)) = sum_over terms (fun s => rest s * t ^ j s)).
  { intros t.
    destruct (IH (fun s => c s * t ^ j s) (fun s => tl (k s)) (fun s => tl (l s)) (fun x => f (update x n t)))
      as [Hexists ->].
    - intros s Hs%Hlength. destruct (k s), (l s); simpl in *; lia.
    - intros x. rewrite Hf. apply sum_ext. intros s [Hk Hl]%Hlength.
      change n with (pred (S n)). rewrite <- Hk at 1. rewrite <- Hl, !power_last by lia.
      unfold j. rewrite pow_add. ring.
    - split; [easy|]. rewrite <- sum_scal. apply sum_ext. intros s _. unfold rest. ring. }
  assert (Houter : is_RInt (fun t => box_integral n (cube 1) (fun x => f (update x n t))) (- (1)) 1
                     (sum_over terms (fun s => rest s * (2 * moment (j s))))).
  { eapply is_RInt_ext; [intros t _; symmetry; apply Hslice|].
    apply (integral_of_sum terms (fun s t => rest s * t ^ j s)). intros s. apply integral_of_power. }
  split; [split; [apply Hslice|eexists; exact Houter]|].
  etransitivity; [exact (is_RInt_unique _ _ _ _ Houter)|].
  rewrite <- sum_scal. apply sum_ext. intros s Hs%Hlength. unfold rest, j.
  destruct (k s), (l s); try easy. simpl. ring.
Qed.

Lemma mean_square n d a :
  box_integrable n (cube 1) (fun x => polynomial n d a x ^ 2) /\
  L2_norm2 n (polynomial n d a) = gram n d a.
Proof.
  unfold L2_norm2.
  destruct (integral_of_terms (list_prod (monomials n d) (monomials n d)) n
              (fun s => a (fst s) * a (snd s)) fst snd (fun x => polynomial n d a x ^ 2)) as [Hexists ->].
  - intros [k l] [Hk%in_monomials Hl%in_monomials]%in_prod_iff. tauto.
  - intros x. unfold polynomial. cbn [pow]. rewrite Rmult_1_r, sum_mult, sum_pairs.
    apply sum_ext. intros k _. apply sum_ext. intros l _. simpl. ring.
  - split; [easy|]. rewrite sum_pairs. unfold gram. simpl. field. apply pow_nonzero. lra.
Qed.

(** The constant 7 that the proof gives is below the paper's 4e. *)
Theorem monomial_norm_bound n d a :
  box_integrable n (cube 1) (fun x => polynomial n d a x ^ 2) /\
  monomial_norm2 n d a <= Binomial.C (n + d) d * (4 * exp 1) ^ d * L2_norm2 n (polynomial n d a).
Proof.
  destruct (mean_square n d a) as [Hexists ->]. split; [easy|].
  pose proof (gram_bound n d a) as Hbound. rewrite <- count_binomial in *.
  pose proof (count_pos n d) as Hcount.
  assert (Hpositive : 0 < count n d * 7 ^ d) by (apply Rmult_lt_0_compat; [easy|apply pow_lt; lra]).
  assert (Hnorm : 0 <= sum_over (monomials n d) (fun k => a k ^ 2)).
  { apply sum_nonneg. intros k _. apply pow2_ge_0. }
  eapply Rle_trans; [exact Hbound|]. apply Rmult_le_compat_r; [nra|].
  apply Rmult_le_compat_l; [lra|]. apply pow_incr. pose proof (exp_ineq1_le 1). lra.
Qed.
