(** Reads the goal and the hypotheses as data. The tactics are at the end.

    Terms are built without checks, for speed. Coq checks them at [Qed]. *)

From Coq Require Import List.
From Ltac2 Require Import Ltac2.
Require Import OrthantBasics.
Require Export OrthantSyntax.
Set Default Proof Mode "Classic".

(** The hypotheses one after the other, so that a proof can be applied to theirs. *)
Fixpoint given (env : list R) (hyps : list fact) (conclusion : Prop) : Prop :=
  match hyps with nil => conclusion | h :: rest => holds env h -> given env rest conclusion end.

Lemma given_all env hyps (conclusion : Prop) :
  (Forall (holds env) hyps -> conclusion) -> given env hyps conclusion.
Proof. induction hyps; simpl; auto. Qed.

(** Comparisons from which interval arithmetic reads what a constant exponent asks of its base: that it is
    not negative unless the exponent is an integer, and not zero if the exponent is negative. *)
Lemma base_conditions a b : has_power a b -> 0 <= a * (b - floor b) /\ 0 < Rabs a + Rmax 0 (floor b + 1).
Proof.
  pose proof (floor_bounds b). pose proof (Rmax_l 0 (floor b + 1)). pose proof (Rmax_r 0 (floor b + 1)).
  intros [A | [[-> B] | [A B%floor_integer]]];
    [rewrite Rabs_pos_eq by lra | rewrite Rabs_R0 | rewrite Rabs_left by lra]; split; nra.
Qed.

Module Reify.

Ltac2 app head arguments := Constr.Unsafe.make (Constr.Unsafe.App head arguments).
Ltac2 app1 head a := app head (Array.make 1 a).
Ltac2 app2 head a b := let v := Array.make 2 a in Array.set v 1 b; app head v.
Ltac2 app3 head a b c := let v := Array.make 3 a in Array.set v 1 b; Array.set v 2 c; app head v.
Ltac2 apply_to head arguments := List.fold_left app1 arguments head.

(** A global name as a term. This is much faster than a quotation. *)
Ltac2 Notation "#" name(reference) := Env.instantiate name.

Ltac2 rec list_of type items :=
  match items with [] => app1 (#nil) type | item :: rest => app3 (#cons) type item (list_of type rest) end.

Ltac2 rec items_of list :=
  lazy_match! list with nil => [] | ?item :: ?rest => item :: items_of rest end.

Ltac2 rec find key table :=
  match table with
  | [] => None
  | entry :: rest => let (k, value) := entry in if Constr.equal k key then Some value else find key rest
  end.

(** Whether a number of type [Z], [positive] or [nat] consists of constructors. *)
Ltac2 rec is_numeral n :=
  match Constr.Unsafe.kind n with
  | Constr.Unsafe.App head arguments =>
      match Constr.Unsafe.kind head with
      | Constr.Unsafe.Constructor _ _ => is_numeral (Array.get arguments 0)
      | _ => false
      end
  | Constr.Unsafe.Constructor _ _ => true
  | _ => false
  end.

Ltac2 rec is_constant term :=
  match Constr.Unsafe.kind term with
  | Constr.Unsafe.App _ arguments => List.for_all is_constant (Array.to_list arguments)
  | Constr.Unsafe.Constructor _ _ => true
  | _ => false
  end.

(** The terms that have become variables, the last first, each with its [Var]. *)
Ltac2 Type atoms := { mutable seen : (constr * constr) list; mutable next : constr }.

Ltac2 no_atoms () := { seen := []; next := #O }.
Ltac2 env_of atoms :=
  list_of (#RbaseSymbolsImpl.R) (List.rev_map (fun (term, _) => term) (atoms.(seen))).

Ltac2 atom atoms term :=
  match find term (atoms.(seen)) with
  | Some variable => variable
  | None =>
      let variable := app1 (#Var) (atoms.(next)) in
      atoms.(seen) := (term, variable) :: atoms.(seen);
      atoms.(next) := app1 (#S) (atoms.(next));
      variable
  end.

(** The function from real terms to [expr]. *)
Ltac2 expr_reader atoms :=
  let unaries :=
    [(#RinvImpl.Rinv), (#Inv); (#RbaseSymbolsImpl.Ropp), (#Neg);
     (#exp), (#Exp); (#ln), (#Ln); (#sqrt), (#Sqrt); (#Rabs), (#Abs);
     (#floor), (#Floor); (#ceil), (#Ceil); (#factorial), (#Factorial);
     (#sin), (#Sin); (#cos), (#Cos); (#atan), (#Atan)] in
  let binaries :=
    [(#RbaseSymbolsImpl.Rmult), (#Mul); (#RbaseSymbolsImpl.Rplus), (#Add);
     (#Rminus), (#Sub); (#Rdiv), (#Div);
     (#power), (#Power); (#Rmin), (#Min); (#Rmax), (#Max); (#binom), (#Binom)] in
  let (izr, pow, pi, q2r) := (#IZR), (#pow), (#PI), (#Q2R) in
  let (int, unary, binary) := (#Int), (#Unary), (#Binary) in
  let decimal term :=
    lazy_match! term with
    | Q2R (QArith_base.Qmake ?n ?d) =>
        if Bool.and (is_numeral n) (is_numeral d)
        then app3 binary (#Div) (app1 int n) (app1 int (app1 (#Zpos) d))
        else atom atoms term
    | _ => atom atoms term
    end in
  let rec read term :=
    match Constr.Unsafe.kind term with
    | Constr.Unsafe.App head arguments =>
        let a := Array.get arguments 0 in
        if Constr.equal head izr then (if is_numeral a then app1 int a else atom atoms term)
        else if Constr.equal head pow then
          let n := Array.get arguments 1 in
          if is_numeral n then app2 (#Pow) (read a) n else atom atoms term
        else if Int.equal (Array.length arguments) 2 then
          match find head binaries with
          | Some op => let a := read a in app3 binary op a (read (Array.get arguments 1))
          | None => atom atoms term
          end
        else
          match find head unaries with
          | Some op => app2 unary op (read a)
          | None => if Constr.equal head q2r then decimal term else atom atoms term
          end
    | Constr.Unsafe.Cast inner _ _ => read inner
    | _ => if Constr.equal term pi then #Pi else atom atoms term
    end in
  read.

(** The [fact] that a proposition is, up to computation. *)
Ltac2 read_fact read proposition :=
  let relation name a b := let a := read a in Some (app2 name a (read b)) in
  lazy_match! proposition with
  | ?a <= ?b => relation (#AtMost) a b
  | ?a < ?b => relation (#Below) a b
  | integer ?a => Some (app1 (#Integer) (read a))
  | ?a > ?b => relation (#Below) b a
  | @eq R ?a ?b => relation (#Equal) a b
  | ~ @eq R ?a ?b => relation (#Unequal) a b
  | Rbar_le (Finite ?a) (Finite ?b) => relation (#AtMost) a b
  | Rbar_lt (Finite ?a) (Finite ?b) => relation (#Below) a b
  | False => Some (#Absurd)
  | _ => None
  end.

(** Adds the facts that a proof of a proposition gives, each with its own proof, to those [found]. *)
Ltac2 rec collect read proof proposition found :=
  match read_fact read proposition with
  | Some fact => (fact, proof) :: found
  | None =>
      let turned lemma a b relation := collect read (app3 lemma a b proof) (app2 relation b a) found in
      lazy_match! proposition with
      | ?p /\ ?q => collect read (app3 (#proj2) p q proof) q (collect read (app3 (#proj1) p q proof) p found)
      | ?a >= ?b => turned (#Rge_le) a b (#Rle)
      | ~ ?a < ?b => turned (#Rnot_lt_le) a b (#Rle)
      | ~ ?a <= ?b => turned (#Rnot_le_lt) a b (#RbaseSymbolsImpl.Rlt)
      | has_power ?a ?b =>
          let conditions := app3 (#base_conditions) a b proof in
          if is_constant b then collect read conditions (Constr.type conditions) found else found
      | _ => found
      end
  end.

(** The facts of the context, the oldest first, as a [list fact], and their proofs. *)
Ltac2 context_facts read :=
  let add found (name, _, type) := collect read (Constr.Unsafe.make (Constr.Unsafe.Var name)) type found in
  let (facts, proofs) := List.split (List.rev (List.fold_left add (Control.hyps ()) [])) in
  list_of (#fact) facts, proofs.

Ltac2 goal_fact read :=
  match read_fact read (Control.goal ()) with
  | Some goal => goal
  | None => Control.backtrack_tactic_failure "the goal is not a fact about real numbers"
  end.

(** Proves the goal from a proof of [entails env hyps _] and those of the [hyps]. *)
Ltac2 conclude env hyps proofs entailment :=
  Std.exact_no_check (apply_to (#given_all) (env :: hyps :: Control.goal () :: entailment :: proofs)).

(** A proof of [test = true] that Coq checks with its virtual machine. *)
Ltac2 by_computation test :=
  match Constr.Unsafe.kind constr:(eq_refl true <: true = true) with
  | Constr.Unsafe.Cast proof vm _ =>
      Constr.Unsafe.make (Constr.Unsafe.Cast proof vm (app3 (#eq) (#bool) test (#true)))
  | _ => Control.throw Assertion_failure
  end.

Ltac2 entailment terms :=
  let atoms := no_atoms () in
  let read := expr_reader atoms in
  let (hyps, proofs) := context_facts read in
  let goal := goal_fact read in
  let exprs := list_of (#expr) (List.map read (items_of terms)) in
  let env := env_of atoms in
  let statement := app3 (#entails) env hyps goal in
  let name := Fresh.in_goal @entailment in
  Std.cut statement;
  Control.focus 1 1 (fun () => Std.intro (Some name) None; conclude env hyps proofs (Control.hyp name));
  exprs.

Ltac2 context_and terms :=
  let atoms := no_atoms () in
  let read := expr_reader atoms in
  let (hyps, proofs) := context_facts read in
  let exprs := list_of (#expr) (List.map read (items_of terms)) in
  let env := env_of atoms in
  let all := app3 (#List.Forall) (#fact) (app1 (#holds) env) hyps in
  [env; hyps; apply_to (#given_all) (env :: hyps :: all :: app1 (#Datatypes.id) all :: proofs); exprs].

Ltac2 pass continuation terms := Ltac1.apply continuation (List.map Ltac1.of_constr terms) Ltac1.run.
Ltac2 term_of value := Option.get (Ltac1.to_constr value).

End Reify.

(** Turns a goal that is a fact into [entails env hyps goal], where [hyps] are all the facts of the context,
    the oldest first. Then calls [continuation exprs], with the [expr] of each of the [terms : list R]. *)
Ltac reify_with terms continuation :=
  let run := ltac2:(terms continuation |- Reify.pass continuation [Reify.entailment (Reify.term_of terms)]) in
  lazymatch goal with |- _ >= _ => apply Rle_ge | _ => idtac end;
  run terms continuation.

Ltac reify := reify_with (@nil R) ltac:(fun _ => idtac).

(** Leaves any goal alone, and calls [continuation env hyps proof exprs], where [proof] shows
    [Forall (holds env) hyps]. *)
Ltac reify_context terms continuation :=
  let run :=
    ltac2:(terms continuation |- Reify.pass continuation (Reify.context_and (Reify.term_of terms))) in
  run terms continuation.
