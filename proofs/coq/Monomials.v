(** [monomials n d] lists each monomial of degree at most d in n variables once, and there are
    binom(n + d, d) of them. *)

From Coq Require Import Lra Lia FinFun.
From Orthant Require Import Definitions ListSums.

Definition monomial_eq_dec : forall k l : monomial, {k = l} + {k <> l} := list_eq_dec Nat.eq_dec.

Lemma degree_cons j k : degree (j :: k) = (j + degree k)%nat.
Proof. reflexivity. Qed.

Lemma monomials_S n d :
  monomials (S n) d = flat_map (fun j => map (cons j) (monomials n (d - j))) (upto d).
Proof. reflexivity. Qed.

Lemma in_monomials n : forall d k, In k (monomials n d) <-> length k = n /\ (degree k <= d)%nat.
Proof.
  induction n as [|n IH]; intros d k.
  - destruct k; cbn; intuition (easy || lia).
  - rewrite monomials_S, in_flat_map. split.
    + intros (j & Hj%in_upto & (l & <- & Hl%IH)%in_map_iff). rewrite degree_cons. simpl. lia.
    + destruct k as [|j k]; [easy|]. rewrite degree_cons. simpl length. intros Hk.
      exists j. split; [apply in_upto|apply in_map, IH]; lia.
Qed.

Lemma NoDup_append {A} (l l' : list A) :
  NoDup l -> NoDup l' -> (forall a, In a l -> ~ In a l') -> NoDup (l ++ l').
Proof.
  induction 1 as [|a l Ha _ IH]; simpl; intros Hl' Hapart; [easy|].
  constructor; [rewrite in_app_iff; specialize (Hapart a); tauto|auto].
Qed.

Lemma monomials_distinct n : forall d, NoDup (monomials n d).
Proof.
  induction n as [|n IH]; intros d; [now repeat constructor|].
  rewrite monomials_S. induction (seq_NoDup _ _ : NoDup (upto d)) as [|j js Hj _ IHjs]; [constructor|].
  apply NoDup_append; [apply Injective_map_NoDup; [congruence|apply IH]|easy|].
  intros k (l & <- & _)%in_map_iff (i & Hi & (l' & Heq & _)%in_map_iff)%in_flat_map. congruence.
Qed.

Lemma sum_monomials_S n d f :
  sum_over (monomials (S n) d) f = sum_over (upto d) (fun j => sum_over (monomials n (d - j)) (fun k => f (j :: k))).
Proof. rewrite monomials_S, sum_flat_map. apply sum_ext. intros j _. apply sum_map. Qed.

(** * Counting *)

Definition count (n d : nat) : R := sum_over (monomials n d) (fun _ => 1).

Lemma count_S n d : count (S n) d = sum_over (upto d) (fun j => count n (d - j)).
Proof. apply sum_monomials_S. Qed.

Lemma binomial_0 n : Binomial.C n 0 = 1.
Proof. unfold Binomial.C. rewrite Nat.sub_0_r. simpl. field. apply INR_fact_neq_0. Qed.

Lemma count_binomial n : forall d, count n d = Binomial.C (n + d) d.
Proof.
  induction n as [|n IHn]; intros d.
  - rewrite pascal_step1, Nat.sub_diag, binomial_0 by easy. unfold count. simpl. ring.
  - induction d as [|d IHd]; rewrite count_S.
    + simpl sum_over. rewrite IHn, !binomial_0. ring.
    + rewrite sum_upto_first. cbn [Nat.sub]. rewrite <- count_S, IHd, IHn.
      cbn [Nat.add]. rewrite <- (pascal (n + S d) d), Nat.add_succ_r by lia. ring.
Qed.

Lemma count_pos n d : 0 < count n d.
Proof.
  rewrite count_binomial. apply Rdiv_lt_0_compat; [|apply Rmult_lt_0_compat]; apply INR_fact_lt_0.
Qed.

(** * Coefficients that vanish above a degree *)

Definition vanishes_above (d : nat) (a : monomial -> R) := forall k, (d < degree k)%nat -> a k = 0.

Lemma sum_vanishing n d D f :
  (d <= D)%nat -> vanishes_above d f -> sum_over (monomials n D) f = sum_over (monomials n d) f.
Proof.
  revert d D f. induction n as [|n IH]; intros d D f HD Hf; [easy|].
  rewrite !sum_monomials_S. unfold upto.
  replace (S D) with (S d + (D - d))%nat by lia.
  rewrite seq_app, sum_app, (sum_zero (seq _ (D - d))), Rplus_0_r.
  - apply sum_ext. intros j Hj%in_upto. apply IH; [lia|].
    intros k Hk. apply Hf. rewrite degree_cons. lia.
  - intros j Hj%in_seq. apply sum_zero. intros k _. apply Hf. rewrite degree_cons. lia.
Qed.

(** The first exponent and the others range independently, once the excess terms vanish. *)
Lemma sum_rectangle n d f : vanishes_above d f ->
  sum_over (monomials (S n) d) f = sum_over (monomials n d) (fun k => sum_over (upto d) (fun j => f (j :: k))).
Proof.
  intros Hf. rewrite sum_monomials_S, (sum_swap (monomials n d)).
  apply sum_ext. intros j Hj%in_upto. symmetry. apply sum_vanishing; [lia|].
  intros k Hk. apply Hf. rewrite degree_cons. lia.
Qed.
