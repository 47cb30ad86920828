(** A store of what is known about the ranges of terms, and the walk through a term that uses and narrows it.

    On the way up, the walk encloses each subterm. On the way down it takes a target in which the term is
    known to lie, and confines each subterm to the values that the target and the other subterms leave. *)

From Coq Require Import Bool List QArith.
From Bignums Require Import BigQ.
Require Import OrthantBasics OrthantSyntax OrthantIntervals OrthantEnclose OrthantNodes.
Import ListNotations Range Node.
Local Open Scope R_scope.
Local Open Scope lazy_bool_scope.

Module Store.

(** * Search trees *)

Inductive table (A : Type) := Tip | Branch (before : table A) (key : node) (entry : A) (after : table A).
Arguments Tip {A}.
Arguments Branch {A}.

Fixpoint find {A} (default : A) key (t : table A) : A :=
  match t with
  | Tip => default
  | Branch before k entry after =>
      match compare key k with Eq => entry | Lt => find default key before | Gt => find default key after end
  end.

(** Adds an entry, and combines it with an older one. *)
Fixpoint put {A} (combine : A -> A -> A) key new (t : table A) : table A :=
  match t with
  | Tip => Branch Tip key new Tip
  | Branch before k old after =>
      match compare key k with
      | Eq => Branch before k (combine new old) after
      | Lt => Branch (put combine key new before) k old after
      | Gt => Branch before k old (put combine key new after)
      end
  end.

Fixpoint table_valid env (t : table range) : Prop :=
  match t with
  | Tip => True
  | Branch before key r after => table_valid env before /\ has r (value env key) /\ table_valid env after
  end.

Lemma find_has env key t : table_valid env t -> has (find entire key t) (value env key).
Proof.
  induction t; cbn [find table_valid]; [auto with range |]. intros (? & ? & ?).
  destruct compare eqn:E; auto. now rewrite (compare_value env _ _ E).
Qed.

Lemma put_valid env key r t :
  has r (value env key) -> table_valid env t -> table_valid env (put meet key r t).
Proof.
  intros H. induction t; cbn [put table_valid]; [auto |]. intros (? & ? & ?).
  destruct compare eqn:E; cbn [table_valid]; auto. rewrite (compare_value env _ _ E) in H. auto with range.
Qed.

(** * Stores *)

Record store := {
  precision : F.precision;
  (** The ranges of variables, products and calls. *)
  records : table range;
  (** The ranges of sums: a constant, the other parts, and the range of both together. *)
  sums : list (bigQ * node * range);
  (** For each call, the arguments at which it was last enclosed. This only saves work. *)
  arguments : table (list range);
  (** Whether a range has been narrowed lately. This too only saves work. *)
  has_news : bool;
  (** Whether the facts contradict each other. *)
  is_void : bool }.

Record valid env s : Prop := {
  valid_records : table_valid env (records s);
  valid_sums : Forall (fun '(c, parts, r) => has r (rational c + value env parts)) (sums s);
  valid_void : is_void s = false }.

Definition blank (bits : positive) := Build_store (F.PtoP bits) Tip [] Tip false false.
Definition voided s := Build_store (precision s) Tip [] Tip true true.
Definition with_news news s := Build_store (precision s) (records s) (sums s) (arguments s) news (is_void s).
Definition on_record n s := find entire n (records s).

Definition note n r s :=
  match n with
  | Apply (Shift c) parts =>
      Build_store (precision s) (records s) ((c, parts, r) :: sums s) (arguments s) true (is_void s)
  | _ => Build_store (precision s) (put meet n r (records s)) (sums s) (arguments s) true (is_void s)
  end.

Definition note_call n r (args : list range) s :=
  Build_store (precision s) (put meet n r (records s)) (sums s) (put (fun new _ => new) n args (arguments s))
    (has_news s) (is_void s).

Lemma blank_valid env bits : valid env (blank bits).
Proof. now split; cbn. Qed.

Lemma with_news_valid env news s : valid env s -> valid env (with_news news s).
Proof. intros []. now split. Qed.

Lemma on_record_has env n s : valid env s -> has (on_record n s) (value env n).
Proof. intros []. now apply find_has. Qed.

Lemma note_valid env n r s : has r (value env n) -> valid env s -> valid env (note n r s).
Proof.
  intros H [T S V]. pose proof (put_valid _ _ _ _ H T).
  destruct n as [| | [] |]; split; try assumption. now constructor.
Qed.

(** A sum that is k times a sum on record, plus a number, has its range from there. That is exact:
    x - 1/3 >= 0 gives 3 x - 1 >= 0. *)
Definition related c parts s (r : range) : range :=
  let p := precision s in
  let use '(d, known, side) r :=
    match ratio known parts with
    | Some k =>
        (* Only in lowest terms is a fraction seen to be an integer. *)
        let exact q := number p (if whole side then BigQ.red q else q) in
        meet r (add p (mul p (exact k) side) (exact (BigQ.add c (BigQ.opp (BigQ.mul k d)))))
    | None => r
    end in
  fold_right use r (sums s).

Lemma related_has env c parts s r :
  valid env s -> has r (rational c + value env parts) ->
  has (related c parts s r) (rational c + value env parts).
Proof.
  intros [_ S _] H. unfold related. induction S as [| [[d known] side] rest K _ IH]; [exact H |].
  cbn [fold_right]. destruct ratio as [k |] eqn:E; [| exact IH]. apply meet_has; [exact IH |].
  replace (rational c + _)
    with (rational k * (rational d + value env known) + rational (BigQ.add c (BigQ.opp (BigQ.mul k d)))).
  - destruct whole; [rewrite <- (rational_red k), <- (rational_red (BigQ.add _ _)) |]; auto with range.
  - rewrite (ratio_value env _ _ _ E). autorewrite with rational. ring.
Qed.

(** * The walk *)

(** The way down, from a target for the term. *)
Definition descent := range -> store -> store.
Definition outcome := (store * range * descent)%type.

Definition descent_valid env x (down : descent) :=
  forall target s, has target x -> valid env s -> valid env (down target s).
Definition outcome_valid env x (o : outcome) :=
  let '(s, r, down) := o in valid env s /\ has r x /\ descent_valid env x down.

Definition stay : descent := fun _ s => s.

(** The outcome for a node that has a record. [down] is told whether the target says something new. *)
Definition recorded n (known : range) (down : bool -> descent) s : outcome :=
  (if is_empty known then voided s else s, known,
   fun target s =>
     if within known target then down false known s else
     let met := meet known target in
     if is_empty met then voided s else down true met (note n met s)).

Lemma recorded_valid env n known down s :
  valid env s -> has known (value env n) -> (forall is_new, descent_valid env (value env n) (down is_new)) ->
  outcome_valid env (value env n) (recorded n known down s).
Proof.
  intros V K D. unfold recorded. rewrite (not_empty _ _ K). split; [easy | split; [easy |]].
  intros target t T W. destruct within; [now apply D |]. pose proof (meet_has _ _ _ K T) as M.
  rewrite (not_empty _ _ M). now apply D, note_valid.
Qed.

Fixpoint all_within (rs ts : list range) : bool :=
  match rs, ts with [], [] => true | r :: rs, t :: ts => within r t &&& all_within rs ts | _, _ => false end.

(** Encloses a call, unless its arguments are no narrower than the last time. Also tells whether the record
    has just turned out to be narrower than the enclosure, so that it says something about the arguments. *)
Definition call n (args : list range) (enclose : unit -> range) s : store * range * bool :=
  if all_within (find [] n (arguments s)) args then (s, on_record n s, false) else
  let r := enclose tt in
  let known := meet r (on_record n s) in
  (note_call n known args s, known, negb (within r (on_record n s))).

Lemma call_valid env n args enclose s : valid env s -> has (enclose tt) (value env n) ->
  let '(t, r, _) := call n args enclose s in valid env t /\ has r (value env n).
Proof.
  intros V H. unfold call. pose proof (on_record_has env n s V). destruct all_within; [easy |].
  destruct V. split; [split; try apply put_valid |]; auto with range.
Qed.

Definition operation_range p f : range -> range :=
  match f with
  | Shift c => add p (number p c)
  | Raise q => fun r => raise p r q
  | Call op => unary_range p op
  end.

Definition operation_preimage p f r target : range :=
  match f with
  | Shift c => sub p target (number p c)
  | Raise q => root p r target q
  | Call op => preimage p op r target
  end.

Lemma operation_range_has p f r x : has r x -> has (operation_range p f r) (operation_function f x).
Proof. destruct f; cbn [operation_range operation_function]; auto with range. Qed.

Lemma operation_preimage_has p f r target x :
  has r x -> has target (operation_function f x) -> has (operation_preimage p f r target) x.
Proof.
  destruct f; cbn [operation_preimage operation_function]; auto using root_has, preimage_has.
  intros _ T. replace x with (rational c + x - rational c) by ring. auto with range.
Qed.

(** Whether a sum has more than [most] groups. *)
Fixpoint is_longer (most : nat) n : bool :=
  match n, most with
  | Join Plus _ rest, S most => is_longer most rest
  | Join Plus _ _, O => true
  | _, _ => false
  end.

(** A longer sum hardly says anything about its parts. The checker has the same limit. *)
Definition most_narrowed : nat := 24.

Section Walk.

(** A range for a term that is not a subterm. *)
Context (rough : store -> expr -> range).

(** The sign of a sine or cosine next to a multiple of pi, which no enclosure of pi can show. *)
Definition wave_sign s f a : range :=
  let sign angle := sine_sign (rough s angle) (rough s (Binary Sub Pi angle)) in
  match f with
  | Call Sin => sign (expr_of a)
  | Call Cos => sign (Binary Add (Binary Div Pi (Int 2)) (expr_of a))
  | _ => entire
  end.

Definition walk_apply f a '((s, r, down) : outcome) : outcome :=
  let (n, p) := (Apply f a, precision s) in
  let descend target := down (operation_preimage p f r target) in
  match f with
  | Shift c =>
      recorded n (related c a s (operation_range p f r))
        (fun _ => if is_longer most_narrowed a then stay else descend) s
  | _ =>
      let '(s, known, is_telling) := call n (r :: []) (fun _ => operation_range p f r) s in
      let known :=
        match f with
        | Call (Sin | Cos) => if nonzero known then known else meet known (wave_sign s f a)
        | _ => known
        end in
      recorded n known (fun is_new target => if is_new ||| is_telling then descend target else down r) s
  end.

Definition walk_join j a b (ra : range) (down_a : descent) '((s, rb, down_b) : outcome) : outcome :=
  let (n, p) := (Join j a b, precision s) in
  match j with
  | Plus => (s, add p ra rb, fun target s => down_b (sub p target ra) (down_a (sub p target rb) s))
  | Scale => (s, mul p ra rb, fun target => down_b (cofactor p target ra))
  | Times =>
      recorded n (meet (mul p ra rb) (on_record n s))
        (fun _ target s => down_b (cofactor p target ra) (down_a (cofactor p target rb) s)) s
  | Call2 op =>
      let '(s, known, _) := call n (ra :: rb :: []) (fun _ => binary_range p op ra rb) s in
      recorded n known (fun _ => stay) s
  end.

Fixpoint walk n s : outcome :=
  match n with
  | Number q => (s, number (precision s) q, stay)
  | Leaf Pi => (s, pi (precision s), stay)
  | Leaf _ => recorded n (on_record n s) (fun _ => stay) s
  | Apply f a => walk_apply f a (walk a s)
  | Join j a b => let '(s, r, down) := walk a s in walk_join j a b r down (walk b s)
  end.

Context env (rough_has : forall s e, valid env s -> has (rough s e) (eval env e)).

Lemma stay_valid x : descent_valid env x stay.
Proof. now intros target s. Qed.

Lemma wave_sign_has s f a : valid env s -> has (wave_sign s f a) (value env (Apply f a)).
Proof.
  intros V. destruct f as [| | []]; try apply entire_has; open_value; rewrite <- expr_of_value, ?cos_sin;
    apply sine_sign_has; exact (rough_has _ _ V).
Qed.

Lemma walk_apply_valid f a o :
  outcome_valid env (value env a) o -> outcome_valid env (value env (Apply f a)) (walk_apply f a o).
Proof.
  destruct o as [[s r] down]. intros (V & H & D).
  pose proof (operation_range_has (precision s) f _ _ H) as E.
  pose proof (call_valid env (Apply f a) (r :: []) (fun _ => operation_range (precision s) f r) s V E) as C.
  assert
    (P : descent_valid env (value env (Apply f a)) (fun t => down (operation_preimage (precision s) f r t))).
  { intros target t T. now apply D, operation_preimage_has. }
  unfold walk_apply. destruct f as [c | q | op].
  1: apply recorded_valid; [easy | now apply related_has | destruct is_longer; auto using stay_valid].
  all: destruct call as [[t known] is_telling], C as [W K]; apply recorded_valid; try assumption.
  2: destruct op; try exact K; destruct nonzero; auto using meet_has, wave_sign_has.
  all: intros is_new target u T U; destruct (is_new ||| _); auto.
Qed.

Lemma walk_join_valid j a b r down o :
  has r (value env a) -> descent_valid env (value env a) down -> outcome_valid env (value env b) o ->
  outcome_valid env (value env (Join j a b)) (walk_join j a b r down o).
Proof.
  destruct o as [[s rb] down_b]. intros A DA (V & B & DB). unfold walk_join. destruct j.
  - split; [easy | split; [now apply add_has |]]. intros target t T W. open_value.
    apply DB; [| apply DA; [| easy]].
    + replace (value env b) with (value env a + value env b - value env a) by ring. now apply sub_has.
    + replace (value env a) with (value env a + value env b - value env b) by ring. now apply sub_has.
  - split; [easy | split; [now apply mul_has |]]. intros target t T. open_value. rewrite Rmult_comm in T.
    eapply DB, cofactor_has; eassumption.
  - apply recorded_valid; [easy | apply meet_has; [now apply mul_has | now apply on_record_has] |].
    intros _ target t T W. open_value.
    apply DB; [rewrite Rmult_comm in T | apply DA; [| easy]]; eapply cofactor_has; eassumption.
  - generalize
    (call_valid env (Join (Call2 op) a b) (r :: rb :: []) (fun _ => binary_range (precision s) op r rb) s V).
    destruct call as [[t known] ?]. intros []; [now apply binary_has |].
    apply recorded_valid; auto using stay_valid.
Qed.

Lemma walk_valid n : forall s, valid env s -> outcome_valid env (value env n) (walk n s).
Proof.
  induction n as [q | e | f a IH | j a IHa b IHb]; intros s V; cbn [walk].
  - split; [easy | split; [apply number_has | apply stay_valid]].
  - destruct e; try (apply recorded_valid; auto using on_record_has, stay_valid).
    split; [easy | split; [apply pi_has | apply stay_valid]].
  - auto using walk_apply_valid.
  - specialize (IHa s V). destruct (walk a s) as [[t r] down], IHa as (W & H & D). auto using walk_join_valid.
Qed.

End Walk.

(** The angles of a sine are enclosed by a walk that does not look at further angles. *)
Definition visit := walk (fun s e => snd (fst (walk (fun _ _ => entire) (node_of e) s))).

Lemma visit_valid env n s : valid env s -> outcome_valid env (value env n) (visit n s).
Proof.
  apply walk_valid. intros t e V. rewrite <- node_of_value.
  generalize (walk_valid (fun _ _ => entire) env (fun _ _ _ => entire_has _) (node_of e) t V).
  destruct walk as [[] ?]. now intros (_ & H & _).
Qed.

Definition node_range s n : range := snd (fst (visit n s)).

(** Narrows the store by the fact that [n] lies in [target]. *)
Definition narrow n target s : store :=
  if is_void s then s else
  let '(s, r, down) := visit n s in
  if is_void s ||| is_empty (meet r target) then voided s else down target s.

Lemma node_range_has env s n : valid env s -> has (node_range s n) (value env n).
Proof. intros V%(visit_valid env n). unfold node_range. destruct visit as [[] ?]. apply V. Qed.

Lemma narrow_valid env n target s : has target (value env n) -> valid env s -> valid env (narrow n target s).
Proof.
  intros T V. unfold narrow. rewrite (valid_void _ _ V). apply (visit_valid env n) in V.
  destruct visit as [[t r] down], V as (V & H & D).
  rewrite (valid_void _ _ V), (not_empty _ _ (meet_has _ _ _ H T)). now apply D.
Qed.

End Store.
