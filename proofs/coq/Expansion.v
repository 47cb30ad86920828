(** F_C multiplied out, by functions that Coq can run. [table] is what CI compares with `orthant poly`. *)

From Coq Require Import ZArith Lra Lia.
From Orthant Require Import Definitions ListSums Monomials.

(** A term is a coefficient and a list of variables to multiply, with repeats. Like terms stay apart. *)
Definition term := (Z * list nat)%type.

Definition value (p : list term) (x : point) : R := sum_over p (fun t => IZR (fst t) * prod_over (snd t) x).

Definition times (p q : list term) : list term :=
  flat_map (fun s => map (fun t => (fst s * fst t, snd s ++ snd t)%Z) q) p.

Definition literal_terms (l : literal) : list term :=
  match l with
  | Pos i => [(1, [i; i]); (-2, [i]); (1, [])]
  | Neg i => [(1, [i; i]); (2, [i]); (1, [])]
  end%Z.
Definition clause_terms (c : clause) : list term :=
  fold_right (fun l => times (literal_terms l)) [(1%Z, [])] c.
Definition well_terms (i : nat) : list term := [(1, []); (-2, [i; i]); (1, [i; i; i; i])]%Z.

Definition H_terms (C : formula) : list term := flat_map clause_terms C.
Definition G_terms (n : nat) : list term := flat_map well_terms (variables n).

Definition exponents (n : nat) (vars : list nat) : monomial := map (count_occ Nat.eq_dec vars) (variables n).

Definition coefficient (n : nat) (p : list term) (k : monomial) : Z :=
  fold_right (fun t rest => (if monomial_eq_dec (exponents n (snd t)) k then fst t else 0) + rest)%Z 0%Z p.

(** Each monomial that occurs, with its coefficients in H and in G. *)
Definition table (n : nat) (C : formula) : list (monomial * Z * Z) :=
  let (h, g) := (H_terms C, G_terms n) in
  map (fun k => (k, coefficient n h k, coefficient n g k))
      (nodup monomial_eq_dec (map (fun t => exponents n (snd t)) (h ++ g))).

(** * The terms have the values of H and G *)

Lemma value_times p q x : value (times p q) x = value p x * value q x.
Proof.
  unfold value, times. rewrite sum_flat_map, sum_mult. apply sum_ext. intros [a vars] _.
  rewrite sum_map. apply sum_ext. intros t _. simpl. rewrite mult_IZR.
  induction vars as [|i vars IH]; simpl; [ring|].
  apply (f_equal (Rmult (x i))) in IH. lra.
Qed.

Lemma value_H C x : value (H_terms C) x = H_C C x.
Proof.
  unfold value, H_terms. rewrite sum_flat_map. apply sum_ext. intros c _. fold (value (clause_terms c) x).
  induction c as [|l c IH]; [cbn; ring|].
  change (value (times (literal_terms l) (clause_terms c)) x = factor l x ^ 2 * H_clause c x).
  rewrite value_times, IH. f_equal. destruct l; cbn; ring.
Qed.

Lemma value_G n x : value (G_terms n) x = G n x.
Proof. unfold value, G_terms. rewrite sum_flat_map. apply sum_ext. intros i _. cbn. ring. Qed.

(** * Their variables and degrees *)

Definition within (n d : nat) (p : list term) : Prop :=
  forall t, In t p -> (length (snd t) <= d)%nat /\ List.Forall (fun i => i < n)%nat (snd t).

Lemma within_clause n c :
  (forall l, In l c -> (variable l < n)%nat) -> within n (2 * length c) (clause_terms c).
Proof.
  induction c as [|l c IH]; intros Hc t Ht; [destruct Ht as [<-|[]]; now simpl|].
  apply in_flat_map in Ht as (s & Hs & (u & <- & Hu)%in_map_iff).
  apply IH in Hu as [Hlength Hvars]; [|intros; apply Hc; now right].
  specialize (Hc l (or_introl eq_refl)).
  destruct l, Hs as [<-|[<-|[<-|[]]]]; simpl in *; split; auto; lia.
Qed.

Lemma within_H n C : is_3cnf n C -> within n 6 (H_terms C).
Proof.
  intros HC t (c & [Hwidth Hvars]%HC & Ht)%in_flat_map.
  apply (within_clause n c Hvars) in Ht. intuition lia.
Qed.

Lemma within_G n : within n 6 (G_terms n).
Proof.
  intros t (i & Hi%in_variables & [<-|[<-|[<-|[]]]])%in_flat_map; simpl; split; auto; lia.
Qed.

(** * Collecting like terms *)

Lemma exponents_length n vars : length (exponents n vars) = n.
Proof. unfold exponents. induction n; simpl; congruence. Qed.

Lemma exponents_S n vars : exponents (S n) vars = count_occ Nat.eq_dec vars n :: exponents n vars.
Proof. reflexivity. Qed.

Lemma exponents_cons n i vars x :
  power x (exponents n (i :: vars)) = (if lt_dec i n then x i else 1) * power x (exponents n vars) /\
  degree (exponents n (i :: vars)) = ((if lt_dec i n then 1 else 0) + degree (exponents n vars))%nat.
Proof.
  induction n as [|n [IHpower IHdegree]]; [cbn; split; [ring|easy]|].
  rewrite !exponents_S, !degree_cons. cbn [power count_occ]. rewrite !exponents_length, IHpower, IHdegree.
  destruct (Nat.eq_dec i n), (lt_dec i n), (lt_dec i (S n)); try lia; subst; simpl; split; (ring || lia).
Qed.

Lemma exponents_spec n vars x : List.Forall (fun i => i < n)%nat vars ->
  power x (exponents n vars) = prod_over vars x /\ degree (exponents n vars) = length vars.
Proof.
  induction 1 as [|i vars Hi _ [IHpower IHdegree]].
  - induction n as [|n [IHpower IHdegree]]; [easy|].
    rewrite exponents_S, degree_cons. cbn [power]. rewrite IHpower, IHdegree. simpl. split; [ring|easy].
  - destruct (exponents_cons n i vars x) as [-> ->]. rewrite IHpower, IHdegree. now destruct lt_dec.
Qed.

Lemma coefficient_sum n p k : IZR (coefficient n p k) =
  sum_over p (fun t => if monomial_eq_dec (exponents n (snd t)) k then IZR (fst t) else 0).
Proof. induction p as [|t p IH]; simpl; [easy|]. rewrite plus_IZR, IH. now destruct monomial_eq_dec. Qed.

Lemma collect n d p ks x :
  within n d p -> NoDup ks -> (forall t, In t p -> In (exponents n (snd t)) ks) ->
  sum_over ks (fun k => IZR (coefficient n p k) * power x k) = value p x.
Proof.
  intros Hp Hdistinct Hall.
  erewrite sum_ext by (intros k _; now rewrite coefficient_sum, <- sum_scal_r).
  rewrite sum_swap. apply sum_ext. intros t Ht.
  rewrite (sum_single _ _ (exponents n (snd t))); auto.
  - destruct monomial_eq_dec; [|easy]. f_equal. now apply exponents_spec, Hp.
  - intros k _ Hk. destruct monomial_eq_dec; [congruence|ring].
Qed.

Definition F_coefficient n C (alpha beta : R) (k : monomial) : R :=
  alpha * IZR (coefficient n (H_terms C) k) + beta * IZR (coefficient n (G_terms n) k).

Lemma collect_F n C alpha beta ks x : is_3cnf n C -> NoDup ks ->
  (forall t, In t (H_terms C ++ G_terms n) -> In (exponents n (snd t)) ks) ->
  F_C n C alpha beta x = sum_over ks (fun k => F_coefficient n C alpha beta k * power x k).
Proof.
  intros HC Hdistinct Hall. unfold F_C, F_coefficient. rewrite <- value_H, <- value_G.
  rewrite <- !(collect n 6 _ ks) by auto using within_H, within_G, in_or_app.
  rewrite <- !sum_scal, <- sum_plus. apply sum_ext. intros k _. ring.
Qed.

Theorem F_is_polynomial n C alpha beta x : is_3cnf n C ->
  F_C n C alpha beta x = polynomial n 6 (F_coefficient n C alpha beta) x.
Proof.
  intros HC. apply collect_F; [easy|apply monomials_distinct|].
  intros t Ht. apply in_monomials. split; [apply exponents_length|].
  apply in_app_or in Ht as [Ht%(within_H n C HC)|Ht%within_G].
  all: now rewrite (proj2 (exponents_spec n (snd t) x (proj2 Ht))).
Qed.

Theorem table_is_F n C alpha beta x : is_3cnf n C ->
  F_C n C alpha beta x = sum_over (table n C) (fun '(k, h, g) => (alpha * IZR h + beta * IZR g) * power x k).
Proof.
  intros HC. unfold table. rewrite sum_map. apply collect_F; [easy|apply NoDup_nodup|].
  intros t Ht. apply nodup_In. now apply (in_map (fun t => exponents n (snd t))).
Qed.
