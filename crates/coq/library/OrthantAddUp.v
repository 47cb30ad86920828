(** The tactic [add_up], which encloses a sum with numbers for limits by computing each of its terms. *)

From Coq Require Import Bool List.
Require Import OrthantIntervals OrthantEnclose OrthantNodes OrthantStore.
Require Export OrthantRanges.
Import Range Node Store.
Local Open Scope lazy_bool_scope.

Module AddUp.

(** Adds to [total] the ranges of so many terms, from the index [first]. *)
Fixpoint added_up p (term : Z -> range) (first : Z) (count : nat) (total : range) : range :=
  match count with
  | O => total
  | S count => added_up p term (first + 1) count (add p total (term first))
  end.

Lemma partial_sum_first from count f : partial_sum from (S count) f = f from + partial_sum (from + 1) count f.
Proof.
  induction count as [| n IH]; [cbn; rewrite Rplus_0_r; ring |].
  cbn [partial_sum] in *. rewrite IH, S_INR, !Rplus_assoc, (Rplus_comm 1). reflexivity.
Qed.

Lemma added_up_has p term f count : (forall k, has (term k) (f (IZR k))) ->
  forall first total x, has total x ->
  has (added_up p term first count total) (x + partial_sum (IZR first) count f).
Proof.
  intros T. induction count as [| count IH]; intros first total x H; [cbn; now rewrite Rplus_0_r |].
  rewrite partial_sum_first, <- Rplus_assoc, <- plus_IZR. now apply IH, add_has.
Qed.

(** Tests [a <= b <= c], in which [whole] is the sum of [body] for [index] from [from] to [to]. *)
Definition check bits hyps (index body from to whole a b c : expr) : bool :=
  let s := store_of bits hyps in
  let (first, last) := (lowest_integer (bounds s from), lowest_integer (bounds s to)) in
  let (index, body) := (node_of index, node_of body) in
  (* One visit puts the constants of the body on record. *)
  let prepared := fst (fst (visit body s)) in
  let term k := node_range (narrow index (of_Z k) prepared) body in
  shows s (Equal from (Int first)) &&& shows s (Equal to (Int last)) &&&
  let t := narrow (node_of whole) (added_up (precision s) term first (Z.to_nat (last - first + 1)) zero) s in
  shows t (AtMost a b) &&& shows t (AtMost b c).

Lemma check_sound from to f a b c bits hyps index body from' to' whole a' b' c' :
  (forall k, exists env, Forall (holds env) hyps /\
     map (eval env) (index :: body :: from' :: to' :: whole :: a' :: b' :: c' :: nil)
     = k :: f k :: from :: to :: sum from to f :: a :: b :: c :: nil) ->
  check bits hyps index body from' to' whole a' b' c' = true -> a <= b <= c.
Proof.
  intros meaning. unfold check. set (s := store_of bits hyps). set (first := lowest_integer _).
  set (last := lowest_integer _). set (term := fun k : Z => _).
  assert (T : forall k, has (term k) (f (IZR k))).
  { intros k. destruct (meaning (IZR k)) as (env & V%(store_of_valid _ bits) & [= K <- _ _ _ _ _ _]).
    rewrite <- node_of_value.
    apply node_range_has, narrow_valid; [rewrite node_of_value, K; apply of_Z_has |].
    apply (visit_valid _ (node_of body)) in V. fold s in V. destruct visit as [[] ?]. apply V. }
  destruct (meaning 0) as (env & V%(store_of_valid _ bits) & [= _ _ F L W <- <- <-]). fold s in V.
  clearbody term first last s.
  intros [[From%(shows_sound env _ _ V) To%(shows_sound env _ _ V)]%andb_prop E]%andb_prop.
  set (t := narrow _ _ _) in E. enough (U : valid env t).
  { now apply andb_prop in E as [?%(shows_sound env _ _ U) ?%(shows_sound env _ _ U)]. }
  apply narrow_valid; [| easy]. rewrite node_of_value, W, <- F, <- L, From, To. unfold sum. cbn [eval].
  rewrite <- minus_IZR, <- plus_IZR, natural_IZR, <- (Rplus_0_l (partial_sum _ _ _)).
  now apply added_up_has, zero_has.
Qed.

Ltac between bits :=
  lazymatch goal with |- ?a <= ?b <= ?c =>
  lazymatch goal with |- context [sum ?from ?to ?f] =>
    eapply (check_sound from to f a b c bits);
    [ let k := fresh "k" in
      intro k;
      let terms := eval cbv beta in (k :: f k :: from :: to :: sum from to f :: a :: b :: c :: nil) in
      reify_context terms ltac:(fun env hyps proof exprs =>
        lazymatch goal with |- context [map _ ?unknown] => unify unknown exprs end;
        exists env; split; [exact proof | reflexivity])
    | vm_compute; reflexivity ]
  end end.

End AddUp.

(** Proves [a <= b <= c] or [a <= b] from an enclosure, with this many bits, of the first sum in them. *)
Tactic Notation "add_up" constr(bits) :=
  let bits := lazymatch bits with IZR (Zpos ?bits) => bits end in
  lazymatch goal with
  | |- ?a <= ?b => refine (proj1 (_ : a <= b <= b))
  | _ => idtac
  end;
  AddUp.between bits.
