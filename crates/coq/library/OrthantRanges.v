(** The tactic [ranges]: interval arithmetic, after narrowing by the hypotheses. It proves what the checker
    calls evident. Other tactics compute with [store_of], [assume], [shows] and [bounds]. *)

From Coq Require Import Bool List QArith Qreals Qround Classical_Prop.
From Bignums Require Import BigQ.
From Ltac2 Require Ltac2.
Require Export OrthantBasics OrthantReify.
Require Import OrthantIntervals OrthantEnclose OrthantNodes OrthantStore.
Import ListNotations Range Node Store.
Set Default Proof Mode "Classic".
Local Open Scope R_scope.
Local Open Scope lazy_bool_scope.

Notation store := store.
Notation valid := valid.

Module Ranges.

(** * Facts as constraints *)

(** A fact says that an expression lies in a range. *)
Definition claim f : expr * range :=
  match f with
  | AtMost a b => (Binary Sub b a, nonnegatives)
  | Below a b => (Binary Sub b a, positives)
  | Equal a b => (Binary Sub b a, plain (interval zero))
  | Unequal a b => (Binary Sub b a, nonzeros)
  | Integer a => (a, integers)
  | Absurd => (Int 0, nonzeros)
  end.

Lemma claim_holds env f : holds env f <-> has (snd (claim f)) (eval env (fst (claim f))).
Proof.
  destruct f; cbn [claim holds fst snd eval binary_function]; split; intros H.
  - apply nonnegatives_has. lra.
  - apply is_nonnegative_sound in H; [lra | easy].
  - apply positives_has. lra.
  - apply is_positive_sound in H; [lra | easy].
  - rewrite H, Rminus_eq_0. apply plain_has, zero_has.
  - apply is_zero_sound in H; [lra | easy].
  - apply nonzeros_has. lra.
  - apply has_nonzero in H; [lra | easy].
  - now apply integers_has.
  - now apply H.
  - easy.
  - now apply (has_nonzero _ _ H).
Qed.

(** A sum, the same as a node, and a range in which it lies. *)
Record constraint := { summands : parts; subject : node; allowed : range }.

Definition constrain ps r := Build_constraint ps (node_of_parts ps) r.
Definition constraint_of f := let (e, r) := claim f in constrain (parts_of e) r.

Definition is_met env c : Prop :=
  value env (subject c) = parts_value env (summands c) /\ has (allowed c) (parts_value env (summands c)).

Lemma constrain_met env ps r : has r (parts_value env ps) -> is_met env (constrain ps r).
Proof. split; [apply node_of_parts_value | easy]. Qed.

Lemma constraints_met env facts : Forall (holds env) facts -> Forall (is_met env) (map constraint_of facts).
Proof.
  intros H. apply Forall_map. revert H. apply Forall_impl. intros f H%claim_holds. unfold constraint_of.
  destruct claim. apply constrain_met. now rewrite parts_of_value.
Qed.

(** * Rounding a bound on an integer: 2 n > 3 gives n >= 2 *)

Fixpoint all {A} (test : A -> bool) items :=
  match items with [] => true | x :: rest => test x &&& all test rest end.

(** The number that makes the coefficients integers without a common divisor. *)
Definition primitive_scale (ps : parts) : bigQ :=
  let ends q := match q with BigQ.Qz n => (n, 1%bigN) | BigQ.Qq n d => (n, d) end in
  let step part '(divisor, multiple) :=
    let (n, d) := ends (snd part) in (BigZ.gcd n divisor, BigN.lcm d multiple) in
  let (divisor, multiple) := fold_right step (0%bigZ, 1%bigN) ps in
  BigQ.div (BigQ.Qz (BigZ.Pos multiple)) (BigQ.Qz divisor).

Definition reduced (ps : parts) : parts := map (fun '(factors, c) => (factors, BigQ.red c)) ps.

(** The integer k * varying is at least - slack, so it is above - (bound + 1), so it is at least - bound. *)
Definition rounded s c : list constraint :=
  let p := precision s in
  let (constant, varying) := split_constant (summands c) in
  if is_nonnegative (allowed c) &&& all (fun part => whole (node_range s (product (fst part)))) varying then
    let k := primitive_scale varying in
    let slack := BigQ.mul k constant in
    let bound :=
      if nonzero (allowed c) then (Qceiling (BigQ.to_Q slack) - 1)%Z else Qfloor (BigQ.to_Q slack) in
    let bound := BigQ.Qz (BigZ.of_Z bound) in
    let room := BigQ.add (BigQ.add bound 1) (BigQ.opp slack) in
    let integral := reduced (scale k varying) in
    if negb (BigQ.eq_bool bound slack) &&& whole (node_range s (node_of_parts integral))
       &&& is_positive (add p (mul p (number p k) (allowed c)) (number p room))
    then constrain (([], bound) :: integral) nonnegatives :: [] else []
  else [].

Lemma reduced_value env ps : parts_value env (reduced ps) = parts_value env ps.
Proof.
  induction ps as [| [] ps IH]; [easy |]. cbn [reduced map total fst snd]. now rewrite rational_red, <- IH.
Qed.

Lemma rounded_met env s c : valid env s -> is_met env c -> Forall (is_met env) (rounded s c).
Proof.
  intros V [_ H]. unfold rounded. rewrite split_constant_value in H.
  destruct split_constant as [constant varying].
  destruct (is_nonnegative _ &&& _); [| easy]. set (k := primitive_scale _). set (bound := BigZ.of_Z _).
  clearbody k bound. destruct (negb _ &&& _ &&& _) eqn:E; constructor; [| easy].
  apply andb_prop in E as [[_ W]%andb_prop P]. apply (node_range_has env _ _ V) in W.
  eapply is_positive_sound in P; [| apply add_has; [apply mul_has; [| exact H] |]; apply number_has].
  apply constrain_met, nonnegatives_has. rewrite node_of_parts_value in W.
  cbn [total factors_value fst snd] in *.
  rewrite reduced_value, scale_value in *. autorewrite with rational in P. rewrite rational_Qz in *.
  apply (integer_gap (IZR (- BigZ.to_Z bound - 1))) in W; [| apply integer_IZR |];
    rewrite minus_IZR, opp_IZR in *; lra.
Qed.

(** * Dividing a comparison of two products by one of them: k <= n gives k / n <= 1 *)

Definition as_power f : node * Q :=
  match f with
  | Apply (Raise q) base => (base, q)
  | Apply (Call Sqrt) base => (base, 1 # 2)
  | _ => (f, 1%Q)
  end.

Definition of_power base (q : Q) : list node :=
  if Qeq_bool q (1 # 2) then Apply (Call Sqrt) base :: [] else raised base (Qred q).

Definition exponential e : list node :=
  match parts_of e with [] => [] | ps => Apply (Call Exp) (node_of_parts ps) :: [] end.

Definition exponent_of f : option node := match f with Apply (Call Exp) a => Some a | _ => None end.

(** f / g, if they merge into one factor as they do in the checker. *)
Definition merged s f g : option (list node) :=
  match exponent_of f, exponent_of g with
  | Some a, Some b =>
      if Bool.eqb (is_closed a) (is_closed b)
      then Some (exponential (Binary Sub (expr_of a) (expr_of b))) else None
  | _, _ =>
      let '((a, p), (b, q)) := (as_power f, as_power g) in
      if eqb a b &&& is_positive (node_range s b) then Some (of_power b (p - q)) else None
  end.

(** 1 / g. The 1 is written so that it merges with g. *)
Definition reciprocal s g : list node :=
  let unit := match exponent_of g with
              | Some a => Apply (Call Exp) (Join Times (Number 0) a)
              | None => Apply (Raise 0) (fst (as_power g))
              end in
  match merged s unit g with Some factors => factors | None => inverse g end.

Fixpoint over s g (factors : list node) : list node :=
  match factors with
  | [] => reciprocal s g
  | f :: rest =>
      match merged s f g with Some both => times both rest | None => insert_factor f (over s g rest) end
  end.

Definition quotient s (c : constraint) '(divisors, a) '(factors, b) : list constraint :=
  if is_positive (node_range s (product divisors))
  then constrain (([], a) :: (fold_right (over s) factors divisors, b) :: [])
    (mul (precision s) (allowed c) positives) :: []
  else [].

Definition quotients s c : list constraint :=
  match summands c with
  | ((_ :: _, _) as first) :: second :: [] => quotient s c first second ++ quotient s c second first
  | _ => []
  end.

Lemma as_power_value env f : 0 < value env (fst (as_power f)) ->
  value env f = power (value env (fst (as_power f))) (Q2R (snd (as_power f))).
Proof.
  destruct f as [| | [| | []] a |]; cbn [as_power fst snd]; intros P; rewrite ?Q2R_integer, ?power_1;
    try reflexivity.
  symmetry. apply power_half. lra.
Qed.

Lemma of_power_value env base q :
  0 < value env base -> factors_value env (of_power base q) = power (value env base) (Q2R q).
Proof.
  intros P. unfold of_power.
  destruct Qeq_bool eqn:E; [| now rewrite raised_value, (Qeq_eqR _ _ (Qred_correct q))].
  apply Qeq_bool_eq, Qeq_eqR in E as ->. change (Q2R _) with (1 / 2). rewrite power_half by lra.
  apply Rmult_1_r.
Qed.

Lemma exponential_value env e : factors_value env (exponential e) = exp (eval env e).
Proof.
  unfold exponential. rewrite <- parts_of_value. destruct parts_of; [symmetry; apply exp_0 |].
  rewrite <- node_of_parts_value. apply Rmult_1_r.
Qed.

Lemma exponent_of_value env f a : exponent_of f = Some a -> value env f = exp (value env a).
Proof. destruct f as [| | [| | []] |]; try discriminate. now intros [= ->]. Qed.

Lemma merged_value env s f g both :
  valid env s -> merged s f g = Some both -> factors_value env both = value env f / value env g.
Proof.
  intros V. unfold merged. set (powers := let '(a, p) := as_power f in _).
  assert (P : powers = Some both -> factors_value env both = value env f / value env g).
  { subst powers. generalize (as_power_value env f) (as_power_value env g).
    destruct (as_power f) as [a p], (as_power g) as [b q], (eqb a b &&& _) eqn:E; [cbn [fst snd] | easy].
    apply andb_prop in E as [->%(eqb_value env) B%(is_positive_sound _ _ (node_range_has env s b V))].
    intros -> -> [= <-]; try easy. rewrite of_power_value, Q2R_minus, !power_exp by easy.
    unfold Rdiv. rewrite <- exp_Ropp, <- exp_plus. f_equal. ring. }
  clearbody powers. destruct (exponent_of f) eqn:F, (exponent_of g) eqn:G; try exact P.
  destruct Bool.eqb; [intros [= <-] | easy].
  rewrite exponential_value, (exponent_of_value env _ _ F), (exponent_of_value env _ _ G).
  cbn [eval binary_function].
  rewrite !expr_of_value. unfold Rminus. now rewrite exp_plus, exp_Ropp.
Qed.

Lemma over_value env s g factors :
  valid env s -> factors_value env (over s g factors) = factors_value env factors / value env g.
Proof.
  intros V. induction factors as [| f rest IH]; cbn [over factors_value].
  - unfold reciprocal. destruct merged eqn:E; [| rewrite inverse_value; lra].
    rewrite (merged_value _ _ _ _ _ V E). f_equal. destruct exponent_of; open_value.
    + now rewrite rational_0, Rmult_0_l, exp_0.
    + now rewrite Q2R_integer, power_0.
  - destruct merged eqn:E;
      [rewrite times_value, (merged_value _ _ _ _ _ V E) | rewrite insert_factor_value, IH]; lra.
Qed.

Lemma quotient_met env s c first second : valid env s ->
  has (allowed c) (parts_value env (first :: second :: [])) ->
  Forall (is_met env) (quotient s c first second).
Proof.
  destruct first as [divisors a], second as [factors b]. intros V H. unfold quotient.
  destruct is_positive eqn:P; constructor; [| easy].
  apply (is_positive_sound _ _ (node_range_has env s _ V)) in P. rewrite product_value in P.
  assert (Q : factors_value env (fold_right (over s) factors divisors)
              = factors_value env factors / factors_value env divisors).
  { clear - V. induction divisors as [| g rest IH]; cbn [fold_right factors_value]; [lra |].
    rewrite over_value, IH by easy. unfold Rdiv. rewrite Rinv_mult. ring. }
  apply constrain_met. set (x := parts_value _ _) in H.
  replace (parts_value env _) with (x * / factors_value env divisors).
  - now apply mul_has, positives_has, Rinv_0_lt_compat.
  - subst x. cbn [total factors_value fst snd]. rewrite Q. field. lra.
Qed.

Lemma quotients_met env s c : valid env s -> is_met env c -> Forall (is_met env) (quotients s c).
Proof.
  intros V [_ H]. unfold quotients. destruct summands as [| [[| f fs] a] [| second []]]; try easy.
  apply Forall_app. split; apply quotient_met; try easy.
  cbn [total] in *. rewrite Rplus_0_r in *. now rewrite Rplus_comm.
Qed.

(** * Narrowing by constraints *)

(** Each of these three does more work than the one before. [list_in] encloses nothing. *)
Definition list_in s c :=
  match subject c with Apply (Shift _) _ | Leaf _ => note (subject c) (allowed c) s | _ => s end.
Definition confine s c := narrow (subject c) (allowed c) s.

Definition impose s c :=
  let s := confine s c in
  let derive s c := confine (with_news (has_news s) (list_in s c)) c in
  if is_void s then s else fold_left derive (rounded s c ++ quotients s c) s.

Definition keeps_valid (step : store -> constraint -> store) :=
  forall env s c, valid env s -> is_met env c -> valid env (step s c).

Lemma fold_valid step env cs : keeps_valid step -> Forall (is_met env) cs ->
  forall s, valid env s -> valid env (fold_left step cs s).
Proof. induction 2; cbn [fold_left]; auto. Qed.

Lemma list_in_valid : keeps_valid list_in.
Proof.
  intros env s c V [E H]. rewrite <- E in H. unfold list_in.
  destruct subject as [| | [] |]; auto using note_valid.
Qed.

Lemma confine_valid : keeps_valid confine.
Proof. intros env s c V [E H]. apply narrow_valid; now rewrite ?E. Qed.

Lemma impose_valid : keeps_valid impose.
Proof.
  intros env s c V C. apply (confine_valid _ _ c) in V; [| easy]. unfold impose. destruct is_void; [easy |].
  apply fold_valid; [| apply Forall_app; auto using rounded_met, quotients_met | easy].
  intros ? ? ? ? ?. apply confine_valid; [apply with_news_valid, list_in_valid |]; easy.
Qed.

(** Narrows again and again, while that changes something. *)
Fixpoint settle (rounds : nat) cs s : store :=
  match rounds with
  | O => s
  | S rounds =>
      let s := fold_left impose cs (with_news false s) in
      if has_news s &&& negb (is_void s) then settle rounds cs s else s
  end.

Lemma settle_valid env cs rounds :
  Forall (is_met env) cs -> forall s, valid env s -> valid env (settle rounds cs s).
Proof.
  intros C. induction rounds; intros s V; cbn [settle]; [easy |].
  destruct (has_news _ &&& _); auto using fold_valid, impose_valid, with_news_valid.
Qed.

Definition listing bits cs := fold_left list_in cs (blank bits).

Lemma listing_valid env bits cs : Forall (is_met env) cs -> valid env (listing bits cs).
Proof. intros. now apply fold_valid, blank_valid; [apply list_in_valid |]. Qed.

End Ranges.
Import Ranges.

(** * The interface for other tactics *)

(** What the facts say about ranges. Its numbers have this many bits. *)
Definition store_of (bits : positive) (facts : list fact) : store :=
  let cs := map constraint_of facts in settle 3 cs (listing bits cs).

(** Narrows by one more fact. The older ones are not looked at again. *)
Definition assume (s : store) (f : fact) : store := let c := constraint_of f in impose (list_in s c) c.

Definition range_of (s : store) (e : expr) : range := node_range s (node_of e).
Definition bounds (s : store) (e : expr) : I.type := interval (range_of s e).

(** Whether the fact is evident from the store as it is. For the checker, floor a >= a says that a is an
    integer. *)
Definition shows (s : store) (f : fact) : bool :=
  is_void s ||| within (range_of s (fst (claim f))) (snd (claim f))
  ||| match f with Integer a => is_nonnegative (range_of s (Binary Sub (Unary Floor a) a)) | _ => false end.

Lemma store_of_valid env bits facts : Forall (holds env) facts -> valid env (store_of bits facts).
Proof. intros C%constraints_met. now apply settle_valid, listing_valid. Qed.

Lemma assume_valid env s f : valid env s -> holds env f -> valid env (assume s f).
Proof.
  intros V H.
  assert (C : is_met env (constraint_of f)) by (eapply Forall_inv, (constraints_met _ (f :: [])); auto).
  now apply impose_valid; [apply list_in_valid |].
Qed.

Lemma range_of_sound env s e : valid env s -> has (range_of s e) (eval env e).
Proof. rewrite <- node_of_value. apply node_range_has. Qed.

Lemma bounds_sound env s e : valid env s -> inside (bounds s e) (eval env e).
Proof. intros V. now apply range_of_sound. Qed.

Lemma shows_sound env s f : valid env s -> shows s f = true -> holds env f.
Proof.
  intros V. unfold shows. rewrite (valid_void _ _ V). intros [E | E]%orb_prop.
  - eapply claim_holds, within_sound, E. now apply range_of_sound.
  - destruct f; try easy. apply (is_nonnegative_sound _ _ (range_of_sound env s _ V)) in E. cbn in *.
    pose proof (floor_bounds (eval env a)). replace (eval env a) with (floor (eval env a)) by lra.
    apply integer_floor.
Qed.

(** * The tactic *)

Module Attempt.

Definition denial f : list fact :=
  match f with
  | AtMost a b => Below b a :: [] | Below a b => AtMost b a :: []
  | Equal a b => Unequal a b :: [] | Unequal a b => Equal a b :: []
  | Integer _ | Absurd => []
  end.

(** Whether enclosing the node takes only arithmetic. *)
Fixpoint is_rational n : bool :=
  match n with
  | Number _ | Leaf _ => true
  | Apply (Shift _ | Raise (_ # 1)) a => is_rational a
  | Join (Call2 _) _ _ | Apply _ _ => false
  | Join _ a b => is_rational a &&& is_rational b
  end.

Definition is_cheap c := Nat.leb (length (summands c)) 3 &&& is_rational (subject c).

(** Looks for a contradiction with the [denied] goal, first from the cheap hypotheses alone. *)
Definition attempt bits rounds hyps denied goal : bool :=
  let is_done s := match goal with Integer _ => shows s goal | _ => is_void s end in
  let cs := hyps ++ denied in
  let s := fold_left confine (filter is_cheap hyps ++ denied) (listing bits cs) in
  is_done s ||| is_done (settle rounds cs s).

(** A product of two numbers of 30 bits fits in a machine word, and that is enough for most goals. *)
Definition check (bits : positive) (hyps : list fact) (goal : fact) : bool :=
  let (hyps, denied) := (map constraint_of hyps, map constraint_of (denial goal)) in
  attempt 30 6 hyps denied goal ||| attempt (bits + 16) 4 hyps denied goal.

Lemma attempt_sound env bits rounds hyps denied goal :
  Forall (is_met env) hyps -> Forall (is_met env) denied -> attempt bits rounds hyps denied goal = true ->
  holds env goal.
Proof.
  intros H D. unfold attempt. set (s := fold_left _ _ _).
  assert (C : Forall (is_met env) (hyps ++ denied)) by now apply Forall_app.
  assert (V : valid env s).
  { apply fold_valid, listing_valid, C; [apply confine_valid |]. apply Forall_app. split; [| easy].
    exact (incl_Forall (incl_filter _ _) H). }
  pose proof (settle_valid env _ rounds C s V) as W. rewrite (valid_void _ _ V), (valid_void _ _ W).
  clearbody s. destruct goal; try discriminate. intros [E | E]%orb_prop; revert E; now apply shows_sound.
Qed.

Lemma check_sound bits env hyps goal : check bits hyps goal = true -> entails env hyps goal.
Proof.
  intros E H%constraints_met. apply NNPP. intros N. apply N.
  assert (D : Forall (holds env) (denial goal)).
  { destruct goal; try apply Forall_nil; (apply Forall_cons; [cbn in *; lra | apply Forall_nil]). }
  apply constraints_met in D. apply orb_prop in E as [E | E]; revert E; now apply attempt_sound.
Qed.

Import Ltac2.Ltac2 Reify.

(** The check runs now, so that the tactic can fail, and again at [Qed]. *)
Ltac2 run bits :=
  let atoms := no_atoms () in
  let read := expr_reader atoms in
  let goal := goal_fact read in
  let (hyps, proofs) := context_facts read in
  let env := env_of atoms in
  if Constr.equal (Std.eval_vm None (app3 (#check) bits hyps goal)) (#true) then
    let proof := by_computation (app3 (#check) bits hyps goal) in
    conclude env hyps proofs (apply_to (#check_sound) [bits; env; hyps; goal; proof])
  else Control.backtrack_tactic_failure "the ranges do not show the goal".

End Attempt.

(** Proves a comparison, [integer t] or [False] by interval arithmetic with this many bits. *)
Tactic Notation "ranges_at" constr(bits) :=
  let bits := lazymatch bits with IZR (Zpos ?bits) => bits | _ => bits end in
  let run := ltac2:(bits |- Attempt.run (Reify.term_of bits)) in
  lazymatch goal with |- _ >= _ => apply Rle_ge | _ => idtac end;
  run bits.

Ltac ranges := ranges_at 128.
