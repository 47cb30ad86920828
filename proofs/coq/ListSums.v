(** Sums over lists: linearity, exchange of order, and the Cauchy-Schwarz inequality. *)

From Coq Require Import Lra Psatz.
From Orthant Require Import Definitions.

(** Coquelicot turns the checking of bullets off. *)
#[export] Set Bullet Behavior "Strict Subproofs".

Section OneList.
Context {A : Type}.
Implicit Types (l : list A) (f g : A -> R).

Lemma sum_app l l' f : sum_over (l ++ l') f = sum_over l f + sum_over l' f.
Proof. induction l as [|a l IH]; simpl; [|rewrite IH]; ring. Qed.

Lemma sum_le l f g : (forall a, In a l -> f a <= g a) -> sum_over l f <= sum_over l g.
Proof.
  induction l as [|a l IH]; simpl; intros Hle; [lra|].
  apply Rplus_le_compat; auto.
Qed.

Lemma sum_ext l f g : (forall a, In a l -> f a = g a) -> sum_over l f = sum_over l g.
Proof. intros Heq. apply Rle_antisym; apply sum_le; intros a Ha; rewrite (Heq a Ha); lra. Qed.

Lemma sum_plus l f g : sum_over l (fun a => f a + g a) = sum_over l f + sum_over l g.
Proof. induction l as [|a l IH]; simpl; [|rewrite IH]; ring. Qed.

Lemma sum_scal l c f : sum_over l (fun a => c * f a) = c * sum_over l f.
Proof. induction l as [|a l IH]; simpl; [|rewrite IH]; ring. Qed.

Lemma sum_scal_r l c f : sum_over l (fun a => f a * c) = sum_over l f * c.
Proof. induction l as [|a l IH]; simpl; [|rewrite IH]; ring. Qed.

Lemma sum_const l c : sum_over l (fun _ => c) = INR (length l) * c.
Proof. induction l as [|a l IH]; cbn [length]; [|rewrite S_INR]; simpl; [|rewrite IH]; ring. Qed.

Lemma sum_zero l f : (forall a, In a l -> f a = 0) -> sum_over l f = 0.
Proof. intros Hzero. rewrite (sum_ext _ _ _ Hzero), sum_const. ring. Qed.

Lemma sum_nonneg l f : (forall a, In a l -> 0 <= f a) -> 0 <= sum_over l f.
Proof. intros Hf. rewrite <- (sum_zero l (fun _ => 0)) by easy. now apply sum_le. Qed.

Lemma sum_single l f a :
  NoDup l -> In a l -> (forall b, In b l -> b <> a -> f b = 0) -> sum_over l f = f a.
Proof.
  intros Hdistinct Ha Hzero.
  destruct (in_split _ _ Ha) as (before & after & ->).
  apply NoDup_remove_2 in Hdistinct. rewrite in_app_iff in Hdistinct.
  rewrite sum_app. simpl. rewrite !sum_zero; [ring| |].
  all: intros b Hb; apply Hzero; [rewrite in_app_iff; simpl|intros ->]; tauto.
Qed.

(** The inequality with weights. Each step is the mean inequality 2uv <= u^2/w + w v^2, summed. *)
Lemma cauchy_schwarz l w f g : (forall a, In a l -> 0 < w a) ->
  sum_over l (fun a => f a * g a) ^ 2 <= sum_over l (fun a => w a * f a ^ 2) * sum_over l (fun a => g a ^ 2 / w a).
Proof.
  induction l as [|b l IH]; intros Hw; [simpl; lra|].
  assert (Hb : 0 < w b) by (apply Hw; now left).
  assert (Hl : forall a, In a l -> 0 < w a) by (intros; apply Hw; now right).
  assert (Hcross :
    2 * f b * g b * sum_over l (fun a => f a * g a) <=
    w b * f b ^ 2 * sum_over l (fun a => g a ^ 2 / w a) + g b ^ 2 / w b * sum_over l (fun a => w a * f a ^ 2)).
  { rewrite <- !sum_scal, <- sum_plus. apply sum_le. intros a Ha%Hl.
    apply Rminus_le, Ropp_le_cancel.
    replace (- (_ - _)) with ((w b * f b * g a - w a * f a * g b) ^ 2 * / (w a * w b)) by (field; lra).
    rewrite Ropp_0. apply Rmult_le_pos; [apply pow2_ge_0|]. left. apply Rinv_0_lt_compat. nra. }
  assert (Hown : (f b * g b) ^ 2 = w b * f b ^ 2 * (g b ^ 2 / w b)) by (field; lra).
  specialize (IH Hl). change (sum_over (b :: l) ?h) with (h b + sum_over l h). cbv beta. lra.
Qed.

End OneList.

Lemma sum_map {A B} (h : A -> B) l f : sum_over (map h l) f = sum_over l (fun a => f (h a)).
Proof. induction l as [|a l IH]; simpl; congruence. Qed.

Lemma sum_flat_map {A B} (h : A -> list B) l f : sum_over (flat_map h l) f = sum_over l (fun a => sum_over (h a) f).
Proof. induction l as [|a l IH]; simpl; [|rewrite sum_app]; congruence. Qed.

Lemma sum_swap {A B} (l : list A) (l' : list B) f :
  sum_over l (fun a => sum_over l' (fun b => f a b)) = sum_over l' (fun b => sum_over l (fun a => f a b)).
Proof. induction l as [|a l IH]; simpl; [now rewrite sum_zero|now rewrite IH, sum_plus]. Qed.

Lemma sum_mult {A B} (l : list A) (l' : list B) f g :
  sum_over l f * sum_over l' g = sum_over l (fun a => sum_over l' (fun b => f a * g b)).
Proof. rewrite <- sum_scal_r. apply sum_ext. intros a _. now rewrite sum_scal. Qed.

Lemma sum_pairs {A B} (l : list A) (l' : list B) f :
  sum_over (list_prod l l') f = sum_over l (fun a => sum_over l' (fun b => f (a, b))).
Proof. induction l as [|a l IH]; simpl; [easy|now rewrite sum_app, sum_map, IH]. Qed.

(** The numbers 0, ..., d. *)
Definition upto (d : nat) : list nat := seq 0 (S d).

Lemma in_upto j d : In j (upto d) <-> (j <= d)%nat.
Proof. unfold upto. rewrite in_seq. lia. Qed.

Lemma sum_upto_last d f : sum_over (upto (S d)) f = sum_over (upto d) f + f (S d).
Proof. unfold upto. rewrite seq_S, sum_app. simpl. ring. Qed.

Lemma sum_upto_first d f : sum_over (upto (S d)) f = f 0%nat + sum_over (upto d) (fun j => f (S j)).
Proof. unfold upto. now rewrite <- (sum_map S), seq_shift. Qed.

Lemma in_variables n i : In i (variables n) <-> (i < n)%nat.
Proof. induction n as [|n IH]; simpl; [|rewrite IH]; lia. Qed.
