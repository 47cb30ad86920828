(** The rules that rewrite a goal or give its points new coordinates, and the tactics that join the steps
    of a script. Every script imports this file. *)

From Coq Require Import List.
Require Export OrthantRanges OrthantEvident.
Export ListNotations.
Open Scope list_scope.

(** A goal is [0 <= t] or [0 < t]. Most rules treat the two alike. *)
Inductive comparison : (R -> R -> Prop) -> Prop := weak : comparison Rle | strict : comparison Rlt.
Existing Class comparison.
#[export] Existing Instances weak strict.

(** * The conclusion *)

Lemma rule_equal a b : a <= b -> a >= b -> a = b.
Proof. lra. Qed.

(** Turns the goal that a comparison is absurd into the opposite comparison. *)
Ltac refute :=
  lazymatch goal with
  | |- ?a <= ?b -> False => apply (Rgt_not_le a b)
  | |- ?a < ?b -> False => apply (Rge_not_lt a b)
  | |- ?a >= ?b -> False => apply (Rlt_not_ge a b)
  | |- ?a > ?b -> False => apply (Rle_not_gt a b)
  | |- ?a = ?b -> False => change (a <> b)
  | |- ?a <> ?b -> False => let H := fresh in intros H; apply H; clear H
  end.

(** * The hypotheses *)

Lemma whole_exponent {a b} : has_power a b -> a < 0 -> integer b.
Proof. intros [H | [H | H]] Ha; [exfalso; lra .. | apply H]. Qed.

(** * Closing a goal, and logic *)

(** The rule [bound]: interval arithmetic shows the goal. *)
Ltac bound := evident.
Tactic Notation "bound_at" constr(bits) := first [ranges_at bits | evident].

Lemma rule_split s : 0 <= s \/ 0 < - s.
Proof. lra. Qed.

Lemma rule_contradict {h} {P : Prop} : 0 <= h -> 0 < - h -> P.
Proof. intros. exfalso. lra. Qed.

Lemma rule_contradict_strict {h} {P : Prop} : 0 < h -> 0 <= - h -> P.
Proof. intros. exfalso. lra. Qed.

(** * Algebra *)

(** A sum of terms that are not negative is at least its first. *)
Lemma rule_sum first rest {t cmp} `{comparison cmp} :
  t = fold_left Rplus rest first -> cmp 0 first -> List.Forall (Rle 0) rest -> cmp 0 t.
Proof.
  intros -> Hfirst Hrest. revert first Hfirst.
  induction Hrest as [|next rest Hnext _ IH]; intros first Hfirst; [exact Hfirst|].
  apply IH. destruct H; lra.
Qed.

Lemma rule_sum_empty t : t = 0 -> 0 <= t.
Proof. lra. Qed.

(** Leaves the equation, and then a goal for each term. *)
Tactic Notation "by_sum" uconstr(first) uconstr(rest) :=
  refine (rule_sum first rest _ _ _);
  [cbv [fold_left]| |repeat (refine (List.Forall_nil _) || refine (List.Forall_cons _ _ _))].

Lemma rule_factor a b {t cmp} `{comparison cmp} : t = a * b -> cmp 0 a -> cmp 0 b -> cmp 0 t.
Proof. intros ->. destruct H; [apply Rmult_le_pos|apply Rmult_lt_0_compat]. Qed.

Lemma rule_compare_exp a b {t cmp} `{comparison cmp} : t = a - b -> cmp 0 (exp a - exp b) -> cmp 0 t.
Proof.
  intros ->. destruct (Rtotal_order a b) as [Hab|[->|Hab]]; try pose proof (exp_increasing _ _ Hab).
  all: destruct H; lra.
Qed.

Lemma rule_compare_log a b {t cmp} `{comparison cmp} :
  t = a - b -> 0 < a -> 0 < b -> cmp 0 (ln a - ln b) -> cmp 0 t.
Proof.
  intros -> Ha Hb. pose proof (ln_increasing a b Ha). pose proof (ln_increasing b a Hb).
  destruct (Rtotal_order a b) as [Hab|[->|Hab]], H; lra.
Qed.

Lemma rule_compare_square a b {t cmp} `{comparison cmp} :
  t = a - b -> 0 <= a -> cmp 0 (a ^ 2 - b ^ 2) -> cmp 0 t.
Proof. intros ->. destruct H; nra. Qed.

(** * New coordinates *)

(** A new variable for a value. The rules [change] and [name] start with it. *)
Lemma rule_name (value : R) : exists u, value = u.
Proof. now exists value. Qed.

Lemma rule_name_floor s : 0 <= s - floor s /\ 0 < floor s + 1 - s.
Proof. pose proof (Raux.Zfloor_lb s). pose proof (Raux.Zfloor_ub s). unfold floor. lra. Qed.

(** Every integer has a quotient and a remainder. *)
Lemma rule_divide d x : integer d -> 0 < d -> integer x ->
  exists q r, integer q /\ integer r /\ 0 <= r /\ r <= d - 1 /\ x = d * q + r.
Proof.
  intros [m ->] Hm%lt_IZR [n ->]. exists (IZR (n / m)), (IZR (n mod m)).
  destruct (Z.mod_pos_bound n m Hm) as [Hlow%IZR_le Hhigh%Z.lt_le_pred%IZR_le].
  unfold Z.pred in Hhigh. rewrite plus_IZR in Hhigh.
  repeat split; try apply integer_IZR; try lra.
  rewrite <- mult_IZR, <- plus_IZR. f_equal. apply Z.div_mod. intros ->. inversion Hm.
Qed.

(** * Other points *)

(** Adds the conclusion of a lemma about other points, if its antecedents are evident here. *)
Ltac use lemma :=
  let H := fresh in
  let rec discharge :=
    lazymatch type of H with
    | ?A -> _ => let a := fresh in assert (a : A) by evident; specialize (H a); discharge
    | _ => idtac
    end in
  try (pose proof lemma as H; discharge).

(** The same for the conditions inside a binder at the probed points, the outermost first. *)
Ltac probe H points :=
  lazymatch type of H with
  | _ /\ _ => let A := fresh in let B := fresh in destruct H as [A B]; probe A points; probe B points
  | ?A -> ?B =>
    let a := fresh in
    try (assert (a : A) by (unfold between; first [evident | left; evident | right; evident]);
         specialize (H a); probe H points)
  | forall _ : R, _ =>
    lazymatch points with ?x :: ?rest => specialize (H x); probe H rest | _ => idtac end
  | _ => idtac
  end.

(** Spells out the hypotheses that put a point on the way to an end. *)
Ltac on_the_way :=
  repeat match goal with
  | H : _ /\ _ |- _ => destruct H
  | H : Rbar_lt _ _ |- _ => cbn [Rbar_lt] in H
  end.

(** A hypothesis c x + d >= 0 gains c times the distance that x moves. *)
Ltac gains c distance :=
  first [assert (0 < c * distance) by evident | assert (0 <= c * distance) by evident].

(** So it holds on the way. *)
Ltac kept := first [lra | nra | evident].
