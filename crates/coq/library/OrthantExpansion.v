(** Asymptotic expansions in powers of y and of ln y. They look past leading parts that cancel. *)

From Coq Require Import List QArith Qreals.
Require Export OrthantGrowth OrthantMaclaurin OrthantSyntax.
Import ListNotations.
Open Scope R_scope.

(** * Orders of magnitude *)

(** [f] is small against each power of y above the [e]-th. *)
Definition small (e : R) (f : R -> R) : Prop :=
  forall q, e < q -> approaches (fun y => f y * exp (- q * ln y)) 0.

Lemma small_ext e f g : small e f -> far (fun y => f y = g y) -> small e g.
Proof. intros Hf equal q less. apply (approaches_ext _ _ _ (Hf q less)). at_far y. congruence. Qed.

Lemma small_weaken d e f : small d f -> d <= e -> small e f.
Proof. intros Hf order q less. apply Hf. lra. Qed.

Lemma small_zero e : small e flat.
Proof. intros q _. apply (approaches_ext _ _ _ (approaches_constant 0)). at_far y. ring. Qed.

Lemma small_plus e f g : small e f -> small e g -> small e (fun y => f y + g y).
Proof.
  intros Hf Hg q less.
  apply (approaches_as _ _ _ _ (approaches_plus _ _ _ _ (Hf q less) (Hg q less))); [| at_far y]; ring.
Qed.

Lemma small_mult d e f g : small d f -> small e g -> small (d + e) (fun y => f y * g y).
Proof.
  intros Hf Hg q less.
  specialize (Hf ((q + d - e) / 2) ltac:(lra)). specialize (Hg ((q + e - d) / 2) ltac:(lra)).
  apply (approaches_as _ _ _ _ (approaches_mult _ _ _ _ Hf Hg)); [ring | at_far y].
  replace (- q * ln y) with (- ((q + d - e) / 2) * ln y + - ((q + e - d) / 2) * ln y) by field.
  rewrite exp_plus. ring.
Qed.

Lemma small_grows e f q : small e f -> e < q -> grows f 0 flat q 0.
Proof.
  intros Hf less. apply (approaches_ext _ _ _ (Hf q less)). at_far y. do 2 f_equal. unfold scale. ring.
Qed.

Lemma grows_small {f c p l} : grows f c flat p l -> small p f.
Proof.
  intros Hf q less. eapply approaches_ext.
  - apply (grows_slower Hf flat q 0), heads_by_power; [intro |]; lra.
  - at_far y. do 2 f_equal. unfold scale. ring.
Qed.

Lemma small_vanishes e f : small e f -> e < 0 -> approaches f 0.
Proof.
  intros Hf less. apply (approaches_ext _ _ _ (Hf 0 less)). at_far y. rewrite Ropp_0, Rmult_0_l, exp_0. ring.
Qed.

Lemma small_bounded e f g M : small e g -> far (fun y => Rabs (f y) <= M * Rabs (g y)) -> small e f.
Proof.
  intros Hg bound q less. pose proof (approaches_mult _ _ _ _ (approaches_constant M) (Hg q less)) as limit.
  rewrite Rmult_0_r in limit. apply (approaches_squeezed _ _ limit). at_far y.
  rewrite <- Rmult_assoc, !Rabs_mult. apply Rmult_le_compat_r; [apply Rabs_pos |].
  pose proof (Rle_abs M). pose proof (Rabs_pos (g y)). nra.
Qed.

Lemma small_pow e f n : small e f -> small (INR n * e) (fun y => f y ^ n).
Proof.
  intro Hf. induction n as [| n previous].
  - apply (small_weaken _ _ _ (grows_small (grows_constant 1))). simpl. lra.
  - apply (small_weaken _ _ _ (small_mult _ _ _ _ Hf previous)). rewrite S_INR. lra.
Qed.

(** * The computation *)

(** A coefficient. Rational ones are computed with, so that most cancellations show by themselves. *)
Inductive number := Exact (q : Q) | Symbolic (e : expr).

Definition is_exactly (q : Q) (a : number) : bool := match a with Exact r => Qeq_bool r q | _ => false end.

Definition number_expr (a : number) : expr :=
  match a with Exact q => Binary Div (Int (Qnum q)) (Int (Zpos (Qden q))) | Symbolic e => e end.

Definition number_call (op : unary) (a : number) : number := Symbolic (Unary op (number_expr a)).

Definition number_plus (a b : number) : number :=
  match a, b with
  | Exact q, Exact r => Exact (Qred (q + r))
  | _, _ => Symbolic (Binary Add (number_expr a) (number_expr b))
  end.

Definition number_mult (a b : number) : number :=
  match a, b with
  | Exact q, Exact r => Exact (Qred (q * r))
  | _, _ => if is_exactly 1 a then b else if is_exactly 1 b then a
            else Symbolic (Binary Mul (number_expr a) (number_expr b))
  end.

Definition number_inv (a : number) : number :=
  match a with Exact q => Exact (/ q) | _ => number_call Inv a end.

Definition number_abs (a : number) : number :=
  match a with Exact q => Exact (if Qle_bool 0 q then q else - q) | _ => number_call Abs a end.

Definition number_power (a : number) (q : Q) : number :=
  if is_exactly 1 a then a else Symbolic (Binary Power (number_expr a) (number_expr (Exact q))).

(** The value of [op], which is known to be [result] at [argument]. *)
Definition number_known (op : unary) (argument result : Q) (a : number) : number :=
  if is_exactly argument a then Exact result else number_call op a.

(** coefficient * y ^ degree * (ln y) ^ logs *)
Record monomial := Monomial { coefficient : number; degree : Q; logs : nat }.

(** A sum of monomials, the largest first, and the order of what they leave out. *)
Record expansion := Expansion { monomials : list monomial; remainder : Q }.

Definition larger (q r : Q) : Q := if Qle_bool q r then r else q.

Definition has_order (p : Q) (l : nat) (m : monomial) : bool := Qeq_bool (degree m) p && Nat.eqb (logs m) l.

Definition outgrows (m n : monomial) : bool :=
  if Qeq_bool (degree m) (degree n) then Nat.ltb (logs n) (logs m) else negb (Qle_bool (degree m) (degree n)).

Definition prepend (m : monomial) (ms : list monomial) :=
  if is_exactly 0 (coefficient m) then ms else m :: ms.

Fixpoint insert_monomial (m : monomial) (ms : list monomial) : list monomial :=
  match ms with
  | [] => prepend m []
  | n :: rest =>
      if has_order (degree n) (logs n) m
      then prepend (Monomial (number_plus (coefficient m) (coefficient n)) (degree n) (logs n)) rest
      else if outgrows m n then prepend m ms else n :: insert_monomial m rest
  end.

(** Sorts and merges monomials, and drops those that the remainder [e] swallows. *)
Definition collected (ms : list monomial) (e : Q) : expansion :=
  let keep m rest := if Qle_bool (degree m) e then rest else insert_monomial m rest in
  Expansion (fold_right keep [] ms) e.

(** An order that the whole function has. *)
Definition magnitude (s : expansion) : Q :=
  fold_right (fun m => larger (degree m)) (remainder s) (monomials s).

Definition vanishes (s : expansion) : bool := negb (Qle_bool 0 (magnitude s)).

Definition expansion_plus (s t : expansion) : expansion :=
  collected (monomials s ++ monomials t) (larger (remainder s) (remainder t)).

Definition monomial_mult (m n : monomial) : monomial :=
  Monomial (number_mult (coefficient m) (coefficient n)) (Qred (degree m + degree n)) (logs m + logs n).

Definition expansion_mult (s t : expansion) : expansion :=
  collected (flat_map (fun m => map (monomial_mult m) (monomials t)) (monomials s))
            (Qred (larger (remainder s + magnitude t) (magnitude s + remainder t))).

(** The coefficient of the first monomial if that has this order, or else 0; and the other monomials. *)
Definition first_of_order (p : Q) (l : nat) (s : expansion) : number * expansion :=
  match monomials s with
  | m :: rest => if has_order p l m then (coefficient m, Expansion rest (remainder s)) else (Exact 0, s)
  | [] => (Exact 0, s)
  end.

(** The operations that go [depth] orders below the leading one. Those on [Monomial c p 0] and [rest] take
    the first monomial of an expansion apart from the others. *)
Section Depth.
  Context (depth : nat).

  Definition single (c : number) (p : Q) (l : nat) : expansion :=
    collected [Monomial c p l] (Qred (p - inject_Z (Z.of_nat depth))).

  Definition scaled (c : number) (p : Q) : expansion -> expansion := expansion_mult (single c p 0).

  Definition expansion_pow (s : expansion) (n : nat) : expansion :=
    Nat.iter n (expansion_mult s) (single (Exact 1) 0 0).

  (** A power series in [u]. *)
  Definition composed (coefficients : list Q) (u : expansion) : expansion :=
    expansion_plus
      (fold_right (fun a rest => expansion_plus (single (Exact a) 0 0) (expansion_mult u rest))
        (Expansion [] 0) coefficients)
      (Expansion [] (inject_Z (Z.of_nat (length coefficients)) * magnitude u)).

  (** The u with c y ^ p + rest = c y ^ p (1 + u). *)
  Definition correction (c : number) (p : Q) (rest : expansion) : expansion :=
    scaled (number_inv c) (- p) rest.

  Definition expansion_inv c p rest : expansion :=
    scaled (number_inv c) (- p) (composed (power_series (- (1)) depth) (correction c p rest)).

  Definition expansion_power c p rest (q : Q) : expansion :=
    scaled (number_power c q) (q * p) (composed (power_series q depth) (correction c p rest)).

  Definition expansion_ln c p rest : expansion :=
    expansion_plus (expansion_plus (single (number_known Ln 1 0 c) 0 0) (single (Exact p) 0 1))
                   (composed (ln_series depth) (correction c p rest)).

  (** exp (p ln y + c + u) *)
  Definition expansion_exp p c u : expansion :=
    scaled (number_known Exp 0 1 c) p (composed (exp_series depth) u).

  (** a cos u + b sin u *)
  Definition wave (a b : number) (u : expansion) : expansion :=
    let part c series := if is_exactly 0 c then single c 0 0 else scaled c 0 (composed series u) in
    expansion_plus (part a (cos_series depth)) (part b (sin_series depth)).

  (** sin (c + u) and cos (c + u) *)
  Definition expansion_sin c := wave (number_known Sin 0 0 c) (number_known Cos 0 1 c).
  Definition expansion_cos c :=
    wave (number_known Cos 0 1 c) (number_mult (Exact (- (1))) (number_known Sin 0 0 c)).
End Depth.

(** * Its meaning *)

Lemma Q2R_inject n : Q2R (inject_Z (Z.of_nat n)) = INR n.
Proof. rewrite INR_IZR_INZ. unfold Q2R. simpl. lra. Qed.

Lemma Qle_bool_reals q r : if Qle_bool q r then Q2R q <= Q2R r else Q2R r < Q2R q.
Proof.
  destruct (Qle_bool q r) eqn:test; [now apply Qle_Rle, Qle_bool_iff |].
  apply Qlt_Rlt, Qnot_le_lt. rewrite <- Qle_bool_iff. congruence.
Qed.

Lemma larger_bounds q r : Q2R q <= Q2R (larger q r) /\ Q2R r <= Q2R (larger q r).
Proof. unfold larger. pose proof (Qle_bool_reals q r). destruct Qle_bool; lra. Qed.

Lemma has_order_equal p l m : has_order p l m = true -> Q2R (degree m) = Q2R p /\ logs m = l.
Proof. now intros [equal%Qeq_bool_eq%Qeq_eqR alike%Nat.eqb_eq]%andb_prop. Qed.

Section Meaning.
  Context (env : list R).

  Definition number_value (a : number) : R := eval env (number_expr a).

  Lemma exact_value q : number_value (Exact q) = Q2R q.
  Proof. reflexivity. Qed.

  Lemma is_exactly_value q a : is_exactly q a = true -> number_value a = Q2R q.
  Proof. destruct a; [| easy]. now intros equal%Qeq_bool_eq%Qeq_eqR. Qed.

  Lemma number_plus_value a b : number_value (number_plus a b) = number_value a + number_value b.
  Proof. destruct a, b; trivial. unfold number_plus. now rewrite !exact_value, Q2R_red, Q2R_plus. Qed.

  Lemma number_mult_value a b : number_value (number_mult a b) = number_value a * number_value b.
  Proof.
    pose proof (is_exactly_value 1 a) as Ha. pose proof (is_exactly_value 1 b) as Hb. rewrite Q2R_1 in *.
    set (symbolic := Symbolic (Binary Mul (number_expr a) (number_expr b))).
    assert (general : number_value (if is_exactly 1 a then b else if is_exactly 1 b then a else symbolic)
                      = number_value a * number_value b).
    { destruct (is_exactly 1 a), (is_exactly 1 b); trivial; [rewrite Ha | rewrite Ha | rewrite Hb]; trivial;
        ring. }
    destruct a, b; trivial. unfold number_mult. now rewrite !exact_value, Q2R_red, Q2R_mult.
  Qed.

  Lemma number_inv_value a : number_value a <> 0 -> number_value (number_inv a) = / number_value a.
  Proof.
    destruct a as [q |]; trivial. intro nonzero. apply Q2R_inv. intros zero%Qeq_eqR.
    now rewrite Q2R_0 in zero.
  Qed.

  Lemma number_abs_value a : number_value (number_abs a) = Rabs (number_value a).
  Proof.
    destruct a as [q |]; trivial. unfold number_abs. rewrite !exact_value.
    pose proof (Qle_bool_reals 0 q) as sign. rewrite Q2R_0 in sign.
    destruct Qle_bool; [now rewrite Rabs_pos_eq | now rewrite Rabs_left, Q2R_opp].
  Qed.

  Lemma number_power_value a q : number_value (number_power a q) = power (number_value a) (Q2R q).
  Proof.
    unfold number_power. destruct is_exactly eqn:one; trivial.
    now rewrite (is_exactly_value _ _ one), Q2R_1, power_exp, ln_1, Rmult_0_r, exp_0 by lra.
  Qed.

  Lemma number_known_value op q r a :
    unary_function op (Q2R q) = Q2R r ->
      number_value (number_known op q r a) = unary_function op (number_value a).
  Proof.
    intro known. unfold number_known. destruct is_exactly eqn:test; trivial.
    now rewrite (is_exactly_value _ _ test).
  Qed.

  Definition monomial_value (m : monomial) (y : R) : R :=
    number_value (coefficient m) * exp (Q2R (degree m) * ln y) * ln y ^ logs m.

  Fixpoint total (ms : list monomial) (y : R) : R :=
    match ms with [] => 0 | m :: rest => monomial_value m y + total rest y end.

  Definition expands (f : R -> R) (s : expansion) : Prop :=
    small (Q2R (remainder s)) (fun y => f y - total (monomials s) y).

  Lemma monomial_grows m :
    grows (monomial_value m) (number_value (coefficient m)) flat (Q2R (degree m)) (INR (logs m)).
  Proof.
    rewrite <- (Rmult_1_r (number_value _)). eapply grows_as; [| intro; symmetry; apply Rmult_assoc].
    apply grows_times, approaches_constant. apply grows_scale. at_far y.
    rewrite <- power_INR, power_exp, <- exp_plus by lra. f_equal. unfold scale. ring.
  Qed.

  Lemma prepend_total m ms y : total (prepend m ms) y = monomial_value m y + total ms y.
  Proof.
    unfold prepend. destruct is_exactly eqn:zero; trivial.
    unfold monomial_value. rewrite (is_exactly_value _ _ zero), Q2R_0. ring.
  Qed.

  Lemma insert_total m ms y : total (insert_monomial m ms) y = monomial_value m y + total ms y.
  Proof.
    induction ms as [| n rest previous]; cbn [insert_monomial]; [apply prepend_total |].
    destruct has_order eqn:alike; [| destruct outgrows; [apply prepend_total | simpl; lra]].
    apply has_order_equal in alike as [degrees powers]. rewrite prepend_total. cbn [total].
    unfold monomial_value. cbn [coefficient degree logs]. rewrite number_plus_value, degrees, powers. ring.
  Qed.

  Lemma total_app ms ns y : total (ms ++ ns) y = total ms y + total ns y.
  Proof. induction ms; simpl; lra. Qed.

  Lemma total_products ms ns y :
    total (flat_map (fun m => map (monomial_mult m) ns) ms) y = total ms y * total ns y.
  Proof.
    induction ms as [| m rest previous]; simpl; [ring |]. rewrite total_app, previous, Rmult_plus_distr_r.
    f_equal. clear. induction ns as [| n rest previous]; simpl; [ring |]. rewrite previous.
    unfold monomial_value, monomial_mult. cbn [coefficient degree logs].
    rewrite number_mult_value, Q2R_red, Q2R_plus, Rmult_plus_distr_r, exp_plus, pow_add. ring.
  Qed.

  Lemma expands_ext f g s : expands f s -> far (fun y => f y = g y) -> expands g s.
  Proof. intros Hf equal. apply (small_ext _ _ _ Hf). at_far y. congruence. Qed.

  Lemma expands_as f g s : expands f s -> (forall y, f y = g y) -> expands g s.
  Proof. intros Hf equal. now apply (expands_ext _ _ _ Hf), filter_forall. Qed.

  Lemma expands_computed f s t : expands f s -> s = t -> expands f t.
  Proof. now intros ? <-. Qed.

  Lemma expands_nothing f e : small (Q2R e) f -> expands f (Expansion [] e).
  Proof. intro Hf. apply (small_ext _ _ _ Hf). at_far y. simpl. ring. Qed.

  Lemma expands_collected ms e : forall f, expands f (Expansion ms e) -> expands f (collected ms e).
  Proof.
    unfold expands. simpl. induction ms as [| m rest previous]; intros f Hf; [exact Hf |]. simpl in *.
    assert (others := previous (fun y => f y - monomial_value m y)).
    lapply others; [clear others; intro others | apply (small_ext _ _ _ Hf); at_far y; ring].
    pose proof (Qle_bool_reals (degree m) e) as order. destruct Qle_bool.
    - apply (small_ext _ _ _
        (small_plus _ _ _ others (small_weaken _ _ _ (grows_small (monomial_grows m)) order))).
      at_far y. ring.
    - apply (small_ext _ _ _ others). at_far y. rewrite insert_total. ring.
  Qed.

  Lemma total_small s :
    small (Q2R (magnitude s)) (total (monomials s)) /\ Q2R (remainder s) <= Q2R (magnitude s).
  Proof.
    unfold magnitude.
    induction (monomials s) as [| m rest [previous order]]; simpl; [split; [apply small_zero | lra] |].
    set (e := fold_right _ _ rest) in *. destruct (larger_bounds (degree m) e) as [first others].
    split; [apply small_plus | lra].
    - exact (small_weaken _ _ _ (grows_small (monomial_grows m)) first).
    - exact (small_weaken _ _ _ previous others).
  Qed.

  Lemma expands_small {f s} : expands f s -> small (Q2R (magnitude s)) f.
  Proof.
    intro Hf. destruct (total_small s) as [known order].
    apply (small_ext _ _ _ (small_plus _ _ _ known (small_weaken _ _ _ Hf order))). at_far y. ring.
  Qed.

  Lemma expands_vanishing {f s} : expands f s -> vanishes s = true -> approaches f 0.
  Proof.
    intros Hf test. apply (small_vanishes _ _ (expands_small Hf)). unfold vanishes in test.
    pose proof (Qle_bool_reals 0 (magnitude s)). rewrite <- Q2R_0. now destruct Qle_bool.
  Qed.

  Lemma expands_plus {f g s t} :
    expands f s -> expands g t -> expands (fun y => f y + g y) (expansion_plus s t).
  Proof.
    intros Hf Hg. apply expands_collected. destruct (larger_bounds (remainder s) (remainder t)) as [Hs Ht].
    apply (small_ext _ _ _ (small_plus _ _ _ (small_weaken _ _ _ Hf Hs) (small_weaken _ _ _ Hg Ht))).
    at_far y. simpl. rewrite total_app. ring.
  Qed.

  Lemma expands_mult {f g s t} :
    expands f s -> expands g t -> expands (fun y => f y * g y) (expansion_mult s t).
  Proof.
    intros Hf Hg. apply expands_collected. unfold expands. cbn [remainder monomials]. rewrite Q2R_red.
    destruct (larger_bounds (remainder s + magnitude t) (magnitude s + remainder t)) as [Hs Ht].
    rewrite Q2R_plus in Hs, Ht.
    pose proof (small_weaken _ _ _ (small_mult _ _ _ _ Hf (expands_small Hg)) Hs) as first.
    pose proof (small_weaken _ _ _ (small_mult _ _ _ _ (proj1 (total_small s)) Hg) Ht) as second.
    apply (small_ext _ _ _ (small_plus _ _ _ first second)). at_far y. rewrite total_products. ring.
  Qed.

  Lemma expands_rest {f m rest e} :
    expands f (Expansion (m :: rest) e) -> expands (fun y => f y - monomial_value m y) (Expansion rest e).
  Proof. intro Hf. apply (small_ext _ _ _ Hf). at_far y. simpl. ring. Qed.

  (** Drops a first coefficient that is 0 without looking so. *)
  Lemma expands_skip {f c p l rest e} :
    expands f (Expansion (Monomial c p l :: rest) e) -> number_value c = 0 -> expands f (Expansion rest e).
  Proof.
    intros Hf zero. apply (expands_as _ _ _ (expands_rest Hf)). intro y. unfold monomial_value. simpl.
    rewrite zero. ring.
  Qed.

  Lemma expands_first_of_order {f s} l {c u} :
    expands f s -> first_of_order 0 l s = (c, u) -> expands (fun y => f y - number_value c * ln y ^ l) u.
  Proof.
    intro Hf. assert (none : expands (fun y => f y - number_value (Exact 0) * ln y ^ l) s).
    { apply (expands_as _ _ _ Hf). intro. rewrite exact_value, Q2R_0. ring. }
    destruct s as [[| m rest] e]; unfold first_of_order; simpl; [| destruct has_order eqn:alike];
      intros [= <- <-]; trivial.
    apply has_order_equal in alike as [zero <-]. apply (expands_as _ _ _ (expands_rest Hf)). intro y.
    unfold monomial_value. rewrite zero, Q2R_0, Rmult_0_l, exp_0. ring.
  Qed.

  (** The growth that an expansion shows. *)
  Lemma expands_grows {f m rest e} :
    expands f (Expansion (m :: rest) e) -> forallb (outgrows m) rest && negb (Qle_bool (degree m) e) = true ->
    grows f (number_value (coefficient m)) flat (Q2R (degree m)) (INR (logs m)).
  Proof.
    intros Hf [sorted above]%andb_prop. pose proof (Qle_bool_reals (degree m) e) as less.
    destruct Qle_bool; [easy |].
    assert (others : grows (total rest) 0 flat (Q2R (degree m)) (INR (logs m))).
    { clear Hf. induction rest as [| n rest previous];
        [apply (approaches_ext _ _ _ (approaches_constant 0)); at_far y; simpl; ring |].
      apply andb_prop in sorted as [first sorted]. rewrite <- (Rplus_0_r 0) at 1.
      apply (grows_add (f := monomial_value n)); [apply (grows_slower (monomial_grows n)) | auto].
      unfold outgrows in first. destruct Qeq_bool eqn:alike.
      - apply Qeq_bool_eq, Qeq_eqR in alike. apply Nat.ltb_lt, lt_INR in first.
        apply heads_by_logarithms; [intro | |]; lra.
      - pose proof (Qle_bool_reals (degree m) (degree n)). destruct Qle_bool; [easy |].
        apply heads_by_power; [intro |]; lra. }
    assert (gap : grows (fun y => f y - total (m :: rest) y) 0 flat (Q2R (degree m)) (INR (logs m))).
    { apply (grows_slower (small_grows _ _ ((Q2R e + Q2R (degree m)) / 2) Hf ltac:(simpl; lra))),
        heads_by_power; [intro |]; lra. }
    rewrite <- (Rplus_0_r (number_value _)), <- (Rplus_0_r (number_value _)) at 1.
    apply (grows_as _ _ _ _ _ _ (grows_add (grows_add (monomial_grows m) others) gap)). intro. simpl. ring.
  Qed.

  Lemma expands_grows_less {f e} : expands f (Expansion [] e) -> grows f 0 flat (Q2R e + 1 / 2) 0.
  Proof. intro Hf. apply (small_grows _ _ _ (expands_small Hf)). unfold magnitude. simpl. lra. Qed.

  (** The expansion without monomials that a growth shows. *)
  Lemma grows_expands {f c E p l} e :
    grows f c E p l -> falls (relative E p l flat (Q2R e) 0) -> expands f (Expansion [] e).
  Proof. intros Hf down. exact (expands_nothing _ _ (grows_small (grows_slower Hf _ _ _ down))). Qed.

  Context (depth : nat).

  Lemma expands_single c p l : expands (monomial_value (Monomial c p l)) (single depth c p l).
  Proof. apply expands_collected, (small_ext _ _ _ (small_zero _)). at_far y. simpl. ring. Qed.

  Lemma expands_constant c v : number_value c = v -> expands (fun _ => v) (single depth c 0 0).
  Proof.
    intros <-. apply (expands_as _ _ _ (expands_single c 0 0)). intro y.
    unfold monomial_value. simpl. rewrite Q2R_0, Rmult_0_l, exp_0. ring.
  Qed.

  Lemma expands_variable : expands (fun y => y) (single depth (Exact 1) 1 0).
  Proof.
    apply (expands_ext _ _ _ (expands_single _ _ _)). at_far y.
    unfold monomial_value. simpl. rewrite exact_value, Q2R_1, !Rmult_1_l, exp_ln; lra.
  Qed.

  Lemma expands_scaled c p {f s} :
    expands f s -> expands (fun y => number_value c * exp (Q2R p * ln y) * f y) (scaled depth c p s).
  Proof.
    intro Hf. apply (expands_as _ _ _ (expands_mult (expands_single c p 0) Hf)). intro. unfold monomial_value.
    simpl. ring.
  Qed.

  Lemma expands_times c {f s} : expands f s -> expands (fun y => number_value c * f y) (scaled depth c 0 s).
  Proof.
    intro Hf. apply (expands_as _ _ _ (expands_scaled c 0 Hf)). intro. rewrite Q2R_0, Rmult_0_l, exp_0. ring.
  Qed.

  Lemma expands_opp {f s} : expands f s -> expands (fun y => - f y) (scaled depth (Exact (- (1))) 0 s).
  Proof.
    intro Hf. apply (expands_as _ _ _ (expands_times _ Hf)). intro. rewrite exact_value, Q2R_opp, Q2R_1. ring.
  Qed.

  Lemma expands_pow n {f s} : expands f s -> expands (fun y => f y ^ n) (expansion_pow depth s n).
  Proof.
    intro Hf. induction n as [| n previous];
      [exact (expands_constant (Exact 1) 1 Q2R_1) | exact (expands_mult Hf previous)].
  Qed.

  Lemma expands_composed {g coefficients f u} :
    maclaurin g coefficients -> expands f u -> vanishes u = true ->
      expands (fun y => g (f y)) (composed depth coefficients u).
  Proof.
    intros [M bound] Hf test.
    apply expands_as with (fun y => horner coefficients (f y) + (g (f y) - horner coefficients (f y)));
      [| intro; ring].
    apply expands_plus.
    - clear bound. induction coefficients as [| a rest previous]; [apply expands_nothing, small_zero |].
      exact (expands_plus (expands_constant (Exact a) _ eq_refl) (expands_mult Hf previous)).
    - apply expands_nothing. rewrite Q2R_mult, Q2R_inject.
      apply (small_bounded _ _ _ M (small_pow _ _ _ (expands_small Hf))).
      apply filter_imp with (2 := expands_vanishing Hf test _ bound : far _). intro y. now rewrite RPow_abs.
  Qed.

  (** The functions that follow the first monomial of their argument. *)
  Section Leading.
    Context {f c p rest e} (Hf : expands f (Expansion (Monomial c p 0 :: rest) e)).
    Context (dominant : vanishes (correction depth c p (Expansion rest e)) = true).

    Lemma leading_factor : number_value c <> 0 -> exists v,
      expands v (correction depth c p (Expansion rest e)) /\
      far (fun y => 0 < 1 + v y /\ f y = number_value c * exp (Q2R p * ln y) * (1 + v y)).
    Proof.
      intro nonzero. pose proof (expands_scaled (number_inv c) (- p) (expands_rest Hf)) as Hv.
      eexists. split; [exact Hv |].
      pose proof (approaches_above _ _ (-1) (expands_vanishing Hv dominant) ltac:(lra)).
      at_far y. split; [lra |]. unfold monomial_value. simpl.
      rewrite number_inv_value, Q2R_opp, <- Ropp_mult_distr_l, exp_Ropp by trivial.
      field. split; [apply Rgt_not_eq, exp_pos | trivial].
    Qed.

    Lemma expands_inv :
      number_value c <> 0 -> expands (fun y => / f y) (expansion_inv depth c p (Expansion rest e)).
    Proof.
      intro nonzero. destruct (leading_factor nonzero) as (v & Hv & factored).
      apply (expands_ext _ _ _ (expands_scaled _ _ (expands_composed (maclaurin_power _ _) Hv dominant))).
      apply filter_imp with (2 := factored). intros y [positive ->].
      now rewrite power_minus_one, number_inv_value, Q2R_opp, <- Ropp_mult_distr_l, exp_Ropp, !Rinv_mult.
    Qed.

    Lemma expands_power q r :
      Q2R q = r -> 0 < number_value c ->
        expands (fun y => power (f y) r) (expansion_power depth c p (Expansion rest e) q).
    Proof.
      intros <- sign. destruct leading_factor as (v & Hv & factored); [lra |].
      apply (expands_ext _ _ _ (expands_scaled _ _ (expands_composed (maclaurin_power _ _) Hv dominant))).
      apply filter_imp with (2 := factored). intros y [positive ->]. pose proof (exp_pos (Q2R p * ln y)).
      rewrite number_power_value, !power_exp, !ln_mult, ln_exp, <- !exp_plus, Q2R_mult
        by auto using Rmult_lt_0_compat.
      f_equal. ring.
    Qed.

    Lemma leading_sign : number_value c <> 0 -> far (fun y => exists k, 0 < k /\ f y = number_value c * k).
    Proof.
      intro nonzero. destruct (leading_factor nonzero) as (v & _ & factored).
      apply filter_imp with (2 := factored). intros y [positive ->].
      eexists. split; [| apply Rmult_assoc]. now apply Rmult_lt_0_compat; [apply exp_pos |].
    Qed.

    Lemma leading_positive : 0 < number_value c -> far (fun y => 0 < f y).
    Proof.
      intro sign. apply filter_imp with (2 := leading_sign ltac:(lra)). intros y (k & positive & ->). nra.
    Qed.

    Lemma expands_sqrt :
      0 < number_value c ->
        expands (fun y => sqrt (f y)) (expansion_power depth c p (Expansion rest e) (1 # 2)).
    Proof.
      intro sign. apply (expands_ext _ _ _ (expands_power (1 # 2) (1 / 2) eq_refl sign)).
      apply filter_imp with (2 := leading_positive sign). intros. apply power_half. lra.
    Qed.

    Lemma expands_ln :
      0 < number_value c -> expands (fun y => ln (f y)) (expansion_ln depth c p (Expansion rest e)).
    Proof.
      intro sign. destruct leading_factor as (v & Hv & factored); [lra |].
      pose proof (expands_plus (expands_constant (number_known Ln 1 0 c) _ eq_refl)
        (expands_single (Exact p) 0 1)) as first.
      apply (expands_ext _ _ _ (expands_plus first (expands_composed (maclaurin_ln _) Hv dominant))).
      apply filter_imp with (2 := factored). intros y [positive ->]. pose proof (exp_pos (Q2R p * ln y)).
      rewrite number_known_value by (rewrite Q2R_1, Q2R_0; apply ln_1).
      rewrite !ln_mult, ln_exp by auto using Rmult_lt_0_compat.
      unfold monomial_value. simpl. rewrite exact_value, Q2R_0, Rmult_0_l, exp_0. ring.
    Qed.

    Let side := number_mult (number_abs c) (number_inv c).

    Lemma expands_abs : number_value c <> 0 ->
      expands (fun y => Rabs (f y)) (scaled depth side 0 (Expansion (Monomial c p 0 :: rest) e)).
    Proof.
      intro nonzero. apply (expands_ext _ _ _ (expands_times side Hf)).
      apply filter_imp with (2 := leading_sign nonzero). intros y (k & positive & ->). unfold side.
      rewrite number_mult_value, number_abs_value, number_inv_value, Rabs_mult, (Rabs_pos_eq k) by lra.
      now field.
    Qed.

    Lemma expands_atan_large :
      let u := expansion_inv depth c p (Expansion rest e) in
      number_value c <> 0 -> vanishes u = true ->
      expands (fun y => atan (f y))
        (expansion_plus (single depth (number_mult side (Symbolic (Binary Div Pi (Int 2)))) 0 0)
                        (scaled depth (Exact (- (1))) 0 (composed depth (atan_series depth) u))).
    Proof.
      intros u nonzero large.
      pose proof (expands_composed (maclaurin_atan depth) (expands_inv nonzero) large) as turned.
      apply (expands_ext _ _ _ (expands_plus (expands_constant _ _ eq_refl) (expands_opp turned))).
      apply filter_imp with (2 := leading_sign nonzero). intros y (k & positive & ->). unfold side.
      rewrite !number_mult_value, number_abs_value, number_inv_value by trivial.
      change (number_value (Symbolic _)) with (PI / 2). unfold Rabs. destruct Rcase_abs.
      - rewrite <- (Ropp_involutive (_ * k)), Rinv_opp, 2 atan_opp, atan_inv by nra. now field.
      - rewrite atan_inv by nra. now field.
    Qed.
  End Leading.

  Lemma expands_exp {f s p t c u} :
    expands f s -> first_of_order 0 1 s = (Exact p, t) -> first_of_order 0 0 t = (c, u) ->
      vanishes u = true ->
    expands (fun y => exp (f y)) (expansion_exp depth p c u).
  Proof.
    intros Hf first second test.
    pose proof (expands_first_of_order _ (expands_first_of_order _ Hf first) second) as Hu.
    apply (expands_as _ _ _ (expands_scaled _ _ (expands_composed (maclaurin_exp _) Hu test))). intro y.
    rewrite number_known_value by (rewrite Q2R_1, Q2R_0; apply exp_0).
    simpl. rewrite <- !exp_plus, exact_value. f_equal. ring.
  Qed.

  Lemma expands_wave a b {f u} : expands f u -> vanishes u = true ->
    expands (fun y => number_value a * cos (f y) + number_value b * sin (f y)) (wave depth a b u).
  Proof.
    intros Hf test.
    assert (part : forall c g series, maclaurin g series ->
      expands (fun y => number_value c * g (f y))
              (if is_exactly 0 c then single depth c 0 0 else scaled depth c 0 (composed depth series u))).
    { intros c g series Hg. destruct is_exactly eqn:zero.
      - apply (expands_as _ _ _ (expands_constant _ _ eq_refl)). intro.
        rewrite (is_exactly_value _ _ zero), Q2R_0. ring.
      - exact (expands_times c (expands_composed Hg Hf test)). }
    destruct (maclaurin_sin_cos depth) as [sine cosine].
    exact (expands_plus (part a _ _ cosine) (part b _ _ sine)).
  Qed.

  Lemma expands_sin_cos {f s c u} :
    expands f s -> first_of_order 0 0 s = (c, u) -> vanishes u = true ->
    expands (fun y => sin (f y)) (expansion_sin depth c u)
      /\ expands (fun y => cos (f y)) (expansion_cos depth c u).
  Proof.
    intros Hf first test. pose proof (expands_first_of_order _ Hf first) as Hu.
    split; apply (expands_as _ _ _ (expands_wave _ _ Hu test)); intro y;
      rewrite ?number_mult_value, !number_known_value by (rewrite ?Q2R_1, Q2R_0; apply sin_0 || apply cos_0);
      replace (f y) with (number_value c + (f y - number_value c * ln y ^ 0)) at 3 by ring.
    - now rewrite sin_plus.
    - rewrite cos_plus, exact_value, Q2R_opp, Q2R_1. simpl. ring.
  Qed.
End Meaning.
