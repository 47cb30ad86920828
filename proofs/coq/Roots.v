(** The roots of F_C are the vertices of the models. *)

From Coq Require Import Lra Lia Psatz.
From Orthant Require Import Definitions ListSums.

Lemma clause_nonneg c x : 0 <= H_clause c x.
Proof. induction c as [|l c IH]; [cbn; lra|]. apply Rmult_le_pos; [apply pow2_ge_0|exact IH]. Qed.

Lemma sum_is_zero {A} (l : list A) f :
  (forall a, 0 <= f a) -> sum_over l f = 0 <-> forall a, In a l -> f a = 0.
Proof.
  intros Hf. split; [|apply sum_zero].
  induction l as [|b l IH]; simpl; [easy|]. intros Hsum a.
  pose proof (sum_nonneg l f (fun a _ => Hf a)). pose proof (Hf b).
  intros [<-|Ha]; [|apply IH; [|easy]]; lra.
Qed.

Definition is_vertex (n : nat) (x : point) (v : assignment) := forall i, (i < n)%nat -> x i = vertex v i.

Lemma clause_at_vertex n x v c : is_vertex n x v -> (forall l, In l c -> (variable l < n)%nat) ->
  H_clause c x = 0 <-> existsb (holds v) c = true.
Proof.
  intros Hx. induction c as [|l c IH]; intros Hc; [cbn; split; [lra|easy]|].
  change (H_clause (l :: c) x) with (factor l x ^ 2 * H_clause c x). cbn [existsb].
  rewrite Bool.orb_true_iff, <- IH by (intros; apply Hc; now right).
  specialize (Hc l (or_introl eq_refl)).
  destruct l as [i|i]; cbn [factor holds]; rewrite (Hx i Hc); unfold vertex; destruct (v i).
  all: cbn [negb]; intuition (easy || lra).
Qed.

Lemma formula_at_vertex n x v C : is_3cnf n C -> is_vertex n x v -> H_C C x = 0 <-> satisfies v C = true.
Proof.
  intros HC Hx. unfold H_C, satisfies. rewrite sum_is_zero, forallb_forall by (intros; apply clause_nonneg).
  split; intros Hall c Hc; apply (clause_at_vertex n x v c Hx (proj2 (HC c Hc))); auto.
Qed.

Lemma hypercube n x : G n x = 0 <-> exists v, is_vertex n x v.
Proof.
  unfold G. rewrite sum_is_zero by (intros; apply pow2_ge_0). split.
  - intros Hall. exists (signs x). intros i Hi%in_variables%Hall.
    assert (Hsquare : 1 - x i ^ 2 = 0) by nra.
    unfold vertex, signs. destruct Rlt_dec; nra.
  - intros [v Hx] i Hi%in_variables. rewrite (Hx i Hi). unfold vertex. destruct (v i); ring.
Qed.

Theorem roots_are_models n C alpha beta x : is_3cnf n C -> 0 < alpha -> 0 < beta ->
  0 <= F_C n C alpha beta x /\
  (F_C n C alpha beta x = 0 <-> exists v, satisfies v C = true /\ is_vertex n x v).
Proof.
  intros HC Halpha Hbeta. unfold F_C.
  assert (HH : 0 <= H_C C x) by (apply sum_nonneg; intros; apply clause_nonneg).
  assert (HG : 0 <= G n x) by (apply sum_nonneg; intros; apply pow2_ge_0).
  split; [nra|]. split.
  - intros Hroot. destruct (proj1 (hypercube n x)) as [v Hx]; [nra|].
    exists v. split; [|easy]. apply (formula_at_vertex n x v C HC Hx). nra.
  - intros (v & Hv & Hx). apply (formula_at_vertex n x v C HC Hx) in Hv.
    rewrite Hv, (proj2 (hypercube n x)) by eauto. ring.
Qed.
