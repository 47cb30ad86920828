(** Legendre's polynomials P_j in one variable: orthogonality, completeness, and the size of their
    coefficients.

    A linear functional on polynomials is given by the sequence [s] of its values on 1, x, x^2, ...
    The mean over [-1, 1] is one such functional, and "the coefficient of x^i" is another. So P_j is
    never written down: [legendre j s] is the functional's value on it. *)

From Coq Require Import Lra Lia Psatz.
From Orthant Require Import Definitions ListSums.

(** The functional p |-> s (x^k p). *)
Definition shift (k : nat) (s : nat -> R) : nat -> R := fun i => s (k + i)%nat.

(** Bonnet's recurrence, (j + 2) P_(j+2) = (2j + 3) x P_(j+1) - (j + 1) P_j. *)
Fixpoint legendre (j : nat) (s : nat -> R) : R :=
  match j with
  | 0 => s 0%nat
  | 1 => s 1%nat
  | S (S i as j') =>
      ((2 * INR i + 3) * legendre j' (shift 1 s) - (INR i + 1) * legendre i s) / (INR i + 2)
  end.

Lemma legendre_SS j s :
  legendre (S (S j)) s =
  ((2 * INR j + 3) * legendre (S j) (shift 1 s) - (INR j + 1) * legendre j s) / (INR j + 2).
Proof. reflexivity. Qed.

Lemma two_step_ind (P : nat -> Prop) :
  P 0%nat -> P 1%nat -> (forall j, P j -> P (S j) -> P (S (S j))) -> forall j, P j.
Proof. intros P0 P1 Hstep j. enough (P j /\ P (S j)) by tauto. induction j; intuition. Qed.

Lemma legendre_ext j s s' : (forall i, s i = s' i) -> legendre j s = legendre j s'.
Proof.
  revert s s'. induction j as [| |j IH IH'] using two_step_ind; intros s s' Heq; try apply Heq.
  rewrite !legendre_SS, (IH s s' Heq), (IH' (shift 1 s) (shift 1 s')); [easy|]. intros i. apply Heq.
Qed.

(** The recurrence solved for x P_j. At j = 0 its last term vanishes. *)
Lemma bonnet j s :
  (2 * INR j + 1) * legendre j (shift 1 s) =
  (INR j + 1) * legendre (S j) s + INR j * legendre (pred j) s.
Proof.
  destruct j as [|j]; [unfold shift; simpl; ring|].
  rewrite legendre_SS, S_INR. cbn [pred]. pose proof (pos_INR j). field. lra.
Qed.

(** * Orthogonality *)

(** The mean of x^k over [-1, 1]. *)
Definition moment (k : nat) : R := (1 + (-1) ^ k) / (2 * (INR k + 1)).

(** The mean of x^k P_j. *)
Definition inner (j k : nat) : R := legendre j (shift k moment).

Lemma inner_S j k : inner j (S k) = legendre j (shift 1 (shift k moment)).
Proof. apply legendre_ext. intros i. unfold shift. f_equal. lia. Qed.

(** Two relations between neighbours, each of which gives the next case of the other. *)
Lemma inner_relations j : forall k,
  inner (S j) k = INR k / (INR k + INR j + 2) * inner j (pred k) /\
  (INR k - INR j) * inner j k = INR k * inner (S j) (pred k).
Proof.
  induction j as [|j IH]; intros k.
  - unfold inner, shift, moment. cbn [legendre]. rewrite !Nat.add_1_r, !Nat.add_0_r.
    destruct k as [|k]; [simpl; lra|].
    cbn [pred pow]. rewrite !S_INR. pose proof (pos_INR k). simpl (INR 0). split; field; lra.
  - pose proof (pos_INR j) as Hj.
    assert (Hnext : forall i, inner (S (S j)) i = (INR i - INR j) * inner j i / (INR i + INR j + 3)).
    { intros i. unfold inner at 1. rewrite legendre_SS, <- inner_S, (proj1 (IH (S i))), S_INR.
      fold (inner j i). cbn [pred]. pose proof (pos_INR i). field. lra. }
    rewrite !Hnext, S_INR. pose proof (pos_INR k) as Hk. split.
    + rewrite (proj2 (IH k)). field. lra.
    + rewrite (proj1 (IH k)). destruct k as [|k]; [simpl; field; lra|].
      cbn [pred]. rewrite S_INR. pose proof (pos_INR k). field. lra.
Qed.

Lemma orthogonal j k : (k < j)%nat -> inner j k = 0.
Proof.
  revert k. induction j as [|j IH]; intros k Hk; [lia|].
  rewrite (proj1 (inner_relations j k)).
  destruct k as [|k]; [simpl; lra|]. cbn [pred]. rewrite IH by lia. ring.
Qed.

(** * Completeness *)

(** Multiplication by x is symmetric, up to a term at the boundary (Christoffel and Darboux). *)
Lemma christoffel_darboux d s t :
  sum_over (upto d) (fun j => (2 * INR j + 1) * legendre j (shift 1 s) * legendre j t) =
  sum_over (upto d) (fun j => (2 * INR j + 1) * legendre j s * legendre j (shift 1 t))
  + (INR d + 1) * (legendre (S d) s * legendre d t - legendre d s * legendre (S d) t).
Proof.
  induction d as [|d IH]; [unfold shift; simpl; ring|].
  rewrite !sum_upto_last, IH, bonnet.
  rewrite (Rmult_comm _ (legendre (S d) s)), (Rmult_assoc (legendre (S d) s)), bonnet, S_INR.
  cbn [pred]. ring.
Qed.

(** x^k is the sum of (2j + 1) [inner j k] P_j, as every functional [s] sees it. *)
Lemma complete d k s : (k <= d)%nat ->
  sum_over (upto d) (fun j => (2 * INR j + 1) * inner j k * legendre j s) = s k.
Proof.
  revert s. induction k as [|k IH]; intros s Hk.
  - rewrite (sum_single _ _ 0%nat); [|apply seq_NoDup|now apply in_upto|].
    + unfold inner, shift, moment. simpl. field.
    + intros j _ Hj. rewrite orthogonal by lia. ring.
  - erewrite sum_ext by (intros j _; now rewrite inner_S).
    rewrite christoffel_darboux. fold (inner (S d) k) (inner d k).
    rewrite !orthogonal by lia. unfold inner in IH. rewrite IH by lia. unfold shift. simpl. ring.
Qed.

(** * The coefficients *)

Definition unit_at (i : nat) : nat -> R := fun k => if Nat.eq_dec i k then 1 else 0.

(** The coefficient of x^i in P_j. *)
Definition legendre_coefficient (j i : nat) : R := legendre j (unit_at i).

Definition squares (d j : nat) : R := sum_over (upto d) (fun i => legendre_coefficient j i ^ 2).

Lemma squares_nonneg d j : 0 <= squares d j.
Proof. apply sum_nonneg. intros i _. apply pow2_ge_0. Qed.

Lemma legendre_zero j : legendre j (fun _ => 0) = 0.
Proof.
  induction j as [| |j IH IH'] using two_step_ind; try easy.
  rewrite legendre_SS. unfold shift. rewrite IH, IH'. lra.
Qed.

(** Multiplying by x moves the coefficients and adds none. *)
Lemma squares_shift d j : sum_over (upto d) (fun i => legendre j (shift 1 (unit_at i)) ^ 2) <= squares d j.
Proof.
  apply Rle_trans with (sum_over (upto (S d)) (fun i => legendre j (shift 1 (unit_at i)) ^ 2)).
  - rewrite sum_upto_last. pose proof (pow2_ge_0 (legendre j (shift 1 (unit_at (S d))))). lra.
  - rewrite sum_upto_first, (legendre_ext _ _ (fun _ => 0)), legendre_zero by easy.
    rewrite pow_i, Rplus_0_l by lia. apply sum_le. intros i _. right. f_equal.
    apply legendre_ext. intros k. unfold shift, unit_at. now do 2 destruct Nat.eq_dec; try lia.
Qed.

Lemma squares_unit d k : sum_over (upto d) (fun i => unit_at i k ^ 2) <= 1.
Proof.
  unfold unit_at. destruct (in_dec Nat.eq_dec k (upto d)) as [Hin|Hout].
  - rewrite (sum_single _ _ k); [|apply seq_NoDup|easy|intros i _ Hi].
    all: destruct Nat.eq_dec; try easy; lra.
  - rewrite sum_zero; [lra|]. intros i Hi. destruct Nat.eq_dec; [congruence|ring].
Qed.

(** The recurrence, with (u - v)^2 <= 3/2 u^2 + 3 v^2. *)
Lemma squares_SS d j :
  (INR j + 2) ^ 2 * squares d (S (S j)) <=
  3 / 2 * (2 * INR j + 3) ^ 2 * squares d (S j) + 3 * (INR j + 1) ^ 2 * squares d j.
Proof.
  pose proof (pos_INR j) as Hj.
  eapply Rle_trans; [|apply Rplus_le_compat_r, Rmult_le_compat_l; [nra|apply squares_shift]].
  unfold squares, legendre_coefficient. rewrite <- !sum_scal, <- sum_plus. apply sum_le. intros i _.
  rewrite legendre_SS. generalize (legendre (S j) (shift 1 (unit_at i))) (legendre j (unit_at i)).
  intros u v. pose proof (pow2_ge_0 ((2 * INR j + 3) * u + 2 * (INR j + 1) * v)).
  replace ((INR j + 2) ^ 2 * _) with (((2 * INR j + 3) * u - (INR j + 1) * v) ^ 2) by (field; lra).
  lra.
Qed.

(** The polynomial sqrt(2j + 1) P_j has mean square 1, and its squared coefficients sum to at most 7^j.
    This takes the place of the paper's bound 2^j on the absolute coefficients, which fails at j = 10. *)
Lemma squares_bound d j : (2 * INR j + 1) * squares d j <= 7 ^ j.
Proof.
  induction j as [| |j IH IH'] using two_step_ind.
  - assert (squares d 0 <= 1) by apply squares_unit. simpl. lra.
  - assert (squares d 1 <= 1) by apply squares_unit. simpl. lra.
  - pose proof (squares_SS d j) as Hstep. pose proof (pos_INR j) as Hj.
    pose proof (squares_nonneg d j) as H0. pose proof (squares_nonneg d (S j)) as H1.
    rewrite !S_INR in *. cbn [pow] in IH' |- *.
    enough ((2 * INR j + 5) * squares d (S (S j)) <=
            6 * ((2 * INR j + 3) * squares d (S j)) + 7 * ((2 * INR j + 1) * squares d j)) by lra.
    apply Rmult_le_reg_l with ((INR j + 2) ^ 2); [nra|].
    apply Rmult_le_compat_l with (r := 2 * INR j + 5) in Hstep; [|lra].
    assert (0 <= (2 * INR j + 3) * squares d (S j)) by nra.
    assert (0 <= (8 * INR j ^ 3 + 36 * INR j ^ 2 + 48 * INR j + 13) * squares d j)
      by (apply Rmult_le_pos; nra).
    lra.
Qed.
