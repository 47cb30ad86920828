(** The rule taylor: a Taylor form shows the sign of a term on the box that the context gives. *)

From Coq Require Import Bool List Lia.
From Interval Require Import Xreal.
Require Import OrthantReify OrthantIntervals OrthantEnclose OrthantStore OrthantRanges OrthantCoefficients.
Import ListNotations Range.
Local Open Scope lazy_bool_scope.

Section Forms.
Context (prec : F.precision) (n : nat) (t : form).

(** Encloses [t] by a form of the order [S n]. The variables move to the middles of their sides, one after
    the other, and what is left is the value at the centre. *)
Fixpoint taylor_range (variables : list nat) (box : nat -> I.type) : option range :=
  match variables with
  | [] => option_map (fun s => entry s 0) (expand prec box 0 0 t)
  | x :: rest =>
      let middle := I.singleton (I.midpoint (box x)) in
      let distance := sub prec (plain (box x)) (plain middle) in
      let part s centre k :=
        if Nat.eqb k 0 then centre else mul prec (entry s k) (nth_power prec distance k) in
      match expand prec box x (S n) t with
      | Some on_side =>
          both (fun s centre => total prec (part s centre) (S n))
            (taylor_form prec box x middle n t on_side) (taylor_range rest (put box x middle))
      | None => None
      end
  end.

Lemma taylor_range_has point variables : fits point t ->
  forall box y r, in_box box y -> taylor_range variables box = Some r -> has r (value point y t).
Proof.
  intros Fits. induction variables as [|x rest IH]; intros box y r Y; cbn [taylor_range].
  { destruct expand eqn:E; intros [= <-]. exact (expand_value _ _ _ _ _ _ _ _ Y Fits E). }
  destruct expand as [on_side|] eqn:Side; [|easy]. destruct taylor_form as [s|] eqn:Form; [|easy].
  destruct (taylor_range rest) as [centre|] eqn:Centre; [|easy]. cbn [both]. set (order := S n).
  intros [= <-].
  destruct (I.midpoint_correct (box x)) as [Real M]; [exists (y x); apply Y|]. rewrite Real in M.
  pose proof (I.singleton_correct (I.midpoint (box x))) as Middle.
  destruct (taylor_form_correct _ _ _ _ _ _ _ _ _ _ _ Side Form Fits Y M Middle) as (c & C & First & ->).
  apply (total_has prec (fun k => if Nat.eqb k 0 then _ else _) _ (S n)). intros [|k] K; cbn [Nat.eqb].
  - rewrite Rmult_1_r, First. revert Centre. now apply IH, in_box_put.
  - apply mul_has, nth_power_has, sub_has; auto using plain_has.
Qed.

(** Whether the form passes the [test]. The box may be halved [depth] times, in one variable after another,
    for the checker's rounding and its order of the variables are not quite the same as here. *)
Fixpoint passes (test : range -> bool) (depth : nat) (variables : list nat) (box : nat -> I.type) : bool :=
  match taylor_range variables box with Some r => test r | None => false end |||
  match depth, variables with
  | S depth, x :: rest =>
      let on half := passes test depth (rest ++ [x]) (put box x half) in
      let halves := I.bisect (box x) in on (fst halves) &&& on (snd halves)
  | _, _ => false
  end.

Lemma passes_sound point y test depth : fits point t -> forall variables box,
  in_box box y -> passes test depth variables box = true ->
    exists r, has r (value point y t) /\ test r = true.
Proof.
  intros Fits. induction depth as [|depth IH]; intros variables box Y; cbn [passes];
    (intros [H|H]%orb_prop; [destruct taylor_range eqn:E; [eauto using taylor_range_has|easy]|]); [easy|].
  destruct variables as [|x rest]; [easy|]. apply andb_prop in H as [Left Right].
  destruct (I.bisect_correct _ _ (Y x)); [revert Left|revert Right]; apply IH; intros i; unfold put;
    now destruct (Nat.eqb_spec i x) as [->|].
Qed.

End Forms.

Fixpoint variable_count (e : expr) : nat :=
  match e with
  | Var i => S i
  | Int _ | Pi => O
  | Pow a _ | Unary _ a => variable_count a
  | Binary _ a b => Nat.max (variable_count a) (variable_count b)
  end.

(** More precision than the checker had, so that rounding loses less here than there. *)
Definition with_guard (bits : positive) : positive := bits + 16.

(** A product of two numbers of this length fits in a machine word, which is several times as fast. *)
Definition few_bits : positive := 30.

(** The variables with a bounded range move. *)
Definition taylor_passes (test : range -> bool) (order : nat) bits (may_halve : bool) (hyps : list fact)
    (e : expr) : bool :=
  let s := store_of bits hyps in
  let indices := seq 0 (variable_count e) in
  let sides := map (fun i => interval (range_of s (Var i))) indices in
  let box i := nth i sides I.whole in
  let moves i := I.bounded (box i) in
  let variables := filter (fun i => moves i &&& mentions (Nat.eqb i) e) indices in
  shows s Absurd |||
  passes (F.PtoP bits) (pred order) (form_of (range_of s) moves e) test
    (if may_halve then 2 + length variables else 0) variables box.

Lemma taylor_passes_sound test order bits may_halve hyps e env : Forall (holds env) hyps ->
  taylor_passes test order bits may_halve hyps e = true -> exists r, has r (eval env e) /\ test r = true.
Proof.
  intros Valid%(store_of_valid _ bits) [H|H]%orb_prop; [destruct (shows_sound _ _ _ Valid H)|].
  revert H. edestruct form_of_correct as [Fits <-]; [intros a; apply range_of_sound, Valid|].
  apply passes_sound; [exact Fits|]. intros i. destruct (le_lt_dec (variable_count e) i).
  - rewrite nth_overflow by now rewrite map_length, seq_length. apply I.whole_correct.
  - rewrite nth_map_seq by easy. now apply (range_of_sound _ _ (Var i)).
Qed.

Definition taylor_shows order bits hyps (goal : fact) : bool :=
  let has_sign test e :=
    taylor_passes test order few_bits false hyps e |||
    taylor_passes test order (with_guard bits) true hyps e in
  match goal with
  | AtMost (Int 0) e => has_sign is_nonnegative e
  | Below (Int 0) e => has_sign is_positive e
  | _ => false
  end.

(** Taylor: a form of this order shows the goal. *)
Lemma rule_taylor order bits env hyps goal :
  taylor_shows order bits hyps goal = true -> entails env hyps goal.
Proof.
  intros H Hyps. destruct goal as [[|[]| | | |]|[|[]| | | |]| | | |]; try discriminate H;
    apply orb_prop in H as [H|H]; destruct (taylor_passes_sound _ _ _ _ _ _ _ Hyps H) as (r & Has & Test).
  1-2: exact (is_nonnegative_sound _ _ Has Test).
  all: exact (is_positive_sound _ _ Has Test).
Qed.

(** A numeral in a script is read as a real number. This gives it as a [positive]. *)
Ltac numeral_value n := lazymatch n with IZR (Zpos ?p) => p end.

(** Proves [0 <= t] or [0 < t] by a Taylor form of this order, computed with these many bits. *)
Tactic Notation "taylor" constr(order) constr(bits) :=
  let order := numeral_value order in
  let order := eval compute in (Pos.to_nat order) in
  let bits := numeral_value bits in
  reify; refine (rule_taylor order bits _ _ _ _);
  first [abstract (vm_cast_no_check (eq_refl true)) | fail 1 "the Taylor form is too wide"].
