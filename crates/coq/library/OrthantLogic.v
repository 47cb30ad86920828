(** From the statements of certificates to a claim that has connectives. *)

From Coq Require Import Classical_Prop.
Require Export OrthantRules.

(** Takes conjunctions and disjunctions apart, and pushes negations inwards. *)
Ltac simplify_logic :=
  repeat match goal with
  | H : _ /\ _ |- _ => destruct H
  | H : ?x = _ |- _ => is_var x; subst x
  | H : ~ (_ \/ _) |- _ => apply not_or_and in H
  | H : ~ (_ <= _) |- _ => apply Rnot_le_gt in H
  | H : ~ (_ < _) |- _ => apply Rnot_lt_ge in H
  | H : ~ (_ >= _) |- _ => apply Rnot_ge_lt in H
  | H : ~ (_ > _) |- _ => apply Rnot_gt_le in H
  | H : ~ ~ _ |- _ => apply NNPP in H
  | H : ~ (_ -> _) |- _ => apply imply_to_and in H
  | H : ?A -> ?B, a : ?A |- _ => specialize (H a)
  | H : _ \/ _ |- _ => destruct H
  | H : ~ (_ /\ _) |- _ => apply not_and_or in H
  end.

(** Proves a proposition without connectives. *)
Ltac plainly := first [assumption | contradiction | evident].

(** Applies each implication whose premise is evident. *)
Ltac draw_conclusions :=
  repeat match goal with
  | H : ?A -> ?B |- _ =>
    lazymatch type of A with Prop => idtac end;
    let a := fresh in assert (a : A) by plainly; specialize (H a); simplify_logic
  end.

(** Proves the goal from the hypotheses, by cases. An equation that fails, or an implication whose premise
    is open, gives two cases more, but only where nothing else helps. *)
Ltac by_logic :=
  simplify_logic;
  lazymatch goal with
  | |- _ /\ _ => split; by_logic
  | |- ?A \/ _ => destruct (classic A); [left; assumption | right; by_logic]
  | |- ?A -> _ => intro; by_logic
  | |- _ =>
    draw_conclusions;
    first
      [ plainly
      | match goal with
        | H : ?a <> ?b |- _ =>
          lazymatch goal with _ : a < b |- _ => fail | _ : a > b |- _ => fail | _ => idtac end;
          destruct (Rdichotomy a b H); by_logic
        end
      | lazymatch goal with
        | H : ?A -> ?B |- _ => apply imply_to_or in H; by_logic
        end ]
  end.
