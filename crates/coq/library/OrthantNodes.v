(** The form in which ranges are computed. Nothing is multiplied out, but a sum's like parts are merged,
    and parts and factors are sorted. So equal sums and products can be looked up. *)

From Coq Require Import Bool List QArith Qreals.
From Bignums Require Import BigQ.
Require Import OrthantBasics OrthantSyntax OrthantEnclose.
Import ListNotations.
Local Open Scope R_scope.
Local Open Scope lazy_bool_scope.

(** * Rational numbers *)

Lemma rational_0 : rational 0%bigQ = 0.
Proof. apply rational_Qz. Qed.

Lemma rational_1 : rational 1%bigQ = 1.
Proof. apply rational_Qz. Qed.

Lemma rational_add p q : rational (BigQ.add p q) = rational p + rational q.
Proof. unfold rational. rewrite <- Q2R_plus. apply Qeq_eqR, BigQ.spec_add. Qed.

Lemma rational_mul p q : rational (BigQ.mul p q) = rational p * rational q.
Proof. unfold rational. rewrite <- Q2R_mult. apply Qeq_eqR, BigQ.spec_mul. Qed.

Lemma rational_opp q : rational (BigQ.opp q) = - rational q.
Proof. unfold rational. rewrite <- Q2R_opp. apply Qeq_eqR, BigQ.spec_opp. Qed.

Lemma rational_red q : rational (BigQ.red q) = rational q.
Proof. apply Qeq_eqR, BigQ.spec_red. Qed.

Lemma rational_inv q : rational (BigQ.inv q) = / rational q.
Proof.
  unfold rational. rewrite (Qeq_eqR _ _ (BigQ.spec_inv q)).
  destruct (Qeq_dec (BigQ.to_Q q) 0) as [E | N]; [| now apply Q2R_inv].
  now rewrite (Qeq_eqR _ _ E), (Qeq_eqR _ _ (Qinv_comp _ _ E)), Q2R_integer, Rinv_0 by easy;
    apply Q2R_integer.
Qed.

Lemma rational_compare p q : BigQ.compare p q = Eq -> rational p = rational q.
Proof. rewrite BigQ.spec_compare. intros E. now apply Qeq_eqR, Qeq_alt. Qed.

Lemma rational_eqb p q : BigQ.eq_bool p q = true -> rational p = rational q.
Proof. rewrite BigQ.spec_eq_bool. intros E. now apply Qeq_eqR, Qeq_bool_eq. Qed.

#[export] Hint Rewrite rational_0 rational_1 rational_add rational_mul rational_opp rational_red rational_inv
  : rational.

Module Node.

(** A sum is [Shift c] of the [Plus] of its groups. A group is [Scale constant product]: the parts with the
    same [product] of variable factors, such as (ln 2 - 1) * n. *)
Inductive operation := Shift (c : bigQ) | Raise (q : Q) | Call (op : unary).
Inductive joint := Plus | Scale | Times | Call2 (op : binary).
Inductive node :=
  Number (q : bigQ) | Leaf (e : expr) | Apply (f : operation) (a : node) | Join (j : joint) (a b : node).

Definition operation_function f : R -> R :=
  match f with
  | Shift c => Rplus (rational c)
  | Raise q => fun x => power x (Q2R q)
  | Call op => unary_function op
  end.

Definition joint_binary j : binary := match j with Plus => Add | Scale | Times => Mul | Call2 op => op end.

Fixpoint value env n : R :=
  match n with
  | Number q => rational q
  | Leaf e => eval env e
  | Apply f a => operation_function f (value env a)
  | Join j a b => binary_function (joint_binary j) (value env a) (value env b)
  end.

Ltac open_value :=
  cbn [value operation_function joint_binary binary_function unary_function eval fst snd] in *.

Fixpoint is_closed n : bool :=
  match n with
  | Number _ | Leaf Pi => true
  | Leaf _ => false
  | Apply _ a => is_closed a
  | Join _ a b => is_closed b &&& is_closed a
  end.

(** * Order *)

Local Notation "first 'or_else' second" := (match first with Eq => second | Lt => Lt | Gt => Gt end)
  (at level 71, right associativity, only parsing).

Definition operation_compare f g :=
  match f, g with
  | Shift c, Shift d => BigQ.compare c d
  | Shift _, _ => Lt | _, Shift _ => Gt
  | Raise p, Raise q => Qcompare p q
  | Raise _, _ => Lt | _, Raise _ => Gt
  | Call f, Call g => Pos.compare (unary_code f) (unary_code g)
  end.

Definition joint_code j : positive :=
  match j with Plus => 1 | Scale => 3 | Times => 5 | Call2 op => (binary_code op)~0 end.

Fixpoint compare m n : comparison :=
  match m, n with
  | Leaf d, Leaf e => expr_compare d e
  | Leaf _, _ => Lt | _, Leaf _ => Gt
  | Number p, Number q => BigQ.compare p q
  | Number _, _ => Lt | _, Number _ => Gt
  | Apply f a, Apply g b => compare a b or_else operation_compare f g
  | Apply _ _, _ => Lt | _, Apply _ _ => Gt
  | Join i a c, Join j b d =>
      Pos.compare (joint_code i) (joint_code j) or_else compare c d or_else compare a b
  end.

Definition eqb m n := match compare m n with Eq => true | _ => false end.

Fixpoint compare_lists (ms ns : list node) : comparison :=
  match ms, ns with
  | [], [] => Eq | [], _ => Lt | _, [] => Gt
  | m :: ms, n :: ns => compare m n or_else compare_lists ms ns
  end.

Lemma tie c d : (c or_else d) = Eq -> c = Eq /\ d = Eq.
Proof. now destruct c. Qed.

Lemma compare_value env m : forall n, compare m n = Eq -> value env m = value env n.
Proof.
  induction m as [p | d | f a IH | i a IHa c IHc]; intros [q | e | g b | j b d']; try discriminate;
    cbn [compare value]; intros E.
  - now apply rational_compare.
  - now apply expr_compare_eq in E as ->.
  - apply tie in E as [->%IH E].
    destruct f as [| | f], g as [| | g]; try discriminate; cbn [operation_function].
    + now apply rational_compare in E as ->.
    + now apply Qeq_alt, Qeq_eqR in E as ->.
    + now destruct f, g.
  - apply tie in E as [E%Pos.compare_eq [->%IHc ->%IHa]%tie]. f_equal.
    destruct i as [| | | []], j as [| | | []]; try discriminate E; reflexivity.
Qed.

Lemma eqb_value env m n : eqb m n = true -> value env m = value env n.
Proof. unfold eqb. intros E. apply compare_value. now destruct compare. Qed.

(** * Products, as sorted lists of factors *)

Fixpoint factors_value env (factors : list node) : R :=
  match factors with [] => 1 | f :: rest => value env f * factors_value env rest end.

Fixpoint product (factors : list node) : node :=
  match factors with [] => Number 1 | f :: [] => f | f :: rest => Join Times f (product rest) end.

Definition raised base (q : Q) : list node :=
  match q with 0 # _ => [] | 1 # 1 => base :: [] | _ => Apply (Raise q) base :: [] end.

Fixpoint insert_factor f (factors : list node) : list node :=
  match factors with
  | [] => f :: []
  | g :: rest =>
      match compare f g with
      | Lt => f :: factors
      | Eq => Apply (Raise 2) f :: rest
      | Gt => g :: insert_factor f rest
      end
  end.

Definition times (fs gs : list node) := fold_right insert_factor gs fs.

Definition inverse f : list node :=
  match f with Apply (Raise (n # 1)) base => raised base (- n # 1) | _ => raised f (-1) end.

Definition inverses (factors : list node) := fold_right (fun f => times (inverse f)) [] factors.

Lemma compare_lists_value env ms :
  forall ns, compare_lists ms ns = Eq -> factors_value env ms = factors_value env ns.
Proof.
  induction ms as [| m ms IH]; intros [| n ns]; try easy. cbn. now intros [->%(compare_value env) ->%IH]%tie.
Qed.

Lemma product_value env factors : value env (product factors) = factors_value env factors.
Proof.
  induction factors as [| f [| g rest] IH]; [apply rational_1 | cbn; ring |].
  exact (f_equal (Rmult (value env f)) IH).
Qed.

Lemma raised_value env base q : factors_value env (raised base q) = power (value env base) (Q2R q).
Proof.
  destruct q as [[| [] |] d]; try apply Rmult_1_r.
  - unfold Q2R. cbn. now rewrite Rmult_0_l, power_0.
  - destruct d; try apply Rmult_1_r. rewrite Q2R_integer, power_1. apply Rmult_1_r.
Qed.

Lemma insert_factor_value env f fs :
  factors_value env (insert_factor f fs) = value env f * factors_value env fs.
Proof.
  induction fs as [| g rest IH]; [easy |]. cbn [insert_factor].
  destruct compare eqn:E; cbn [factors_value]; [| easy | rewrite IH; ring].
  open_value. rewrite (compare_value env _ _ E), Q2R_integer, power_IZR. simpl. ring.
Qed.

Lemma times_value env fs gs : factors_value env (times fs gs) = factors_value env fs * factors_value env gs.
Proof.
  induction fs as [| f fs IH]; cbn; [ring |]. rewrite insert_factor_value. fold (times fs gs). rewrite IH.
  ring.
Qed.

Lemma inverse_value env f : factors_value env (inverse f) = / value env f.
Proof.
  assert (plain : forall f, factors_value env (raised f (-1)) = / value env f).
  { intros g. rewrite raised_value, Q2R_integer, power_IZR. simpl. now rewrite Rmult_1_r. }
  destruct f as [| | [| [n []] |] base |]; try apply plain.
  unfold inverse. rewrite raised_value. open_value. rewrite !Q2R_integer, !power_IZR. apply powerRZ_neg'.
Qed.

Lemma inverses_value env fs : factors_value env (inverses fs) = / factors_value env fs.
Proof.
  induction fs as [| f fs IH]; cbn; [now rewrite Rinv_1 |].
  now rewrite times_value, inverse_value, Rinv_mult, <- IH.
Qed.

(** * Sums, as sorted lists of products with coefficients *)

Section Sums.
Context {C : Type} (plus : C -> C -> C).

Fixpoint insert_part (part : list node * C) (parts : list (list node * C)) :=
  match parts with
  | [] => part :: []
  | first :: rest =>
      match compare_lists (fst part) (fst first) with
      | Lt => part :: parts
      | Eq => (fst first, plus (snd part) (snd first)) :: rest
      | Gt => first :: insert_part part rest
      end
  end.

Fixpoint total env (coefficient : C -> R) (parts : list (list node * C)) : R :=
  match parts with
  | [] => 0
  | part :: rest => coefficient (snd part) * factors_value env (fst part) + total env coefficient rest
  end.

Lemma insert_part_total env v part parts : (forall c d, v (plus c d) = v c + v d) ->
  total env v (insert_part part parts) = v (snd part) * factors_value env (fst part) + total env v parts.
Proof.
  intros additive. induction parts as [| first rest IH]; [easy |]. cbn [insert_part].
  destruct compare_lists eqn:E; cbn [total fst snd]; [| easy | rewrite IH; ring].
  rewrite additive, (compare_lists_value env _ _ E). ring.
Qed.
End Sums.

Definition parts := list (list node * bigQ).
Notation parts_value env := (total env rational).

Definition scale (k : bigQ) (ps : parts) : parts :=
  if BigQ.eq_bool k 1 then ps else map (fun '(factors, c) => (factors, BigQ.mul k c)) ps.

Definition without_zeros (ps : parts) : parts := filter (fun part => negb (BigQ.eq_bool (snd part) 0)) ps.

Definition split_constant (ps : parts) : bigQ * parts :=
  match ps with ([], c) :: rest => (c, rest) | _ => (0%bigQ, ps) end.

Definition group_of '((factors, c) : list node * bigQ) : list node * node :=
  let (constant, varying) := partition is_closed factors in
  (varying, match constant with [] => Number c | _ => Join Scale (Number c) (product constant) end).

Fixpoint sum_of_groups (groups : list (list node * node)) : node :=
  match groups with
  | [] => Number 0
  | (factors, c) :: rest =>
      let group := Join Scale c (product factors) in
      match rest with [] => group | _ => Join Plus group (sum_of_groups rest) end
  end.

Definition node_of_parts (ps : parts) : node :=
  let (c, rest) := split_constant ps in
  let sum _ :=
    Apply (Shift c) (sum_of_groups (fold_right (fun p => insert_part (Join Plus) (group_of p)) [] rest)) in
  match rest with
  | [] => Number c
  | (f :: [], k) :: [] => if BigQ.eq_bool c 0 &&& BigQ.eq_bool k 1 then f else sum tt
  | _ => sum tt
  end.

Lemma scale_value env k ps : parts_value env (scale k ps) = rational k * parts_value env ps.
Proof.
  unfold scale. destruct BigQ.eq_bool eqn:E; [apply rational_eqb in E as ->; rewrite rational_1; ring |].
  induction ps as [| [] ps IH]; cbn [map total fst snd]; rewrite ?IH, ?rational_mul; ring.
Qed.

Lemma without_zeros_value env ps : parts_value env (without_zeros ps) = parts_value env ps.
Proof.
  unfold without_zeros. induction ps as [| p ps IH]; [easy |]. cbn [filter total]. rewrite <- IH.
  destruct BigQ.eq_bool eqn:E; [| easy]. apply rational_eqb in E as ->. rewrite rational_0. cbn [negb]. ring.
Qed.

Lemma split_constant_value env ps :
  parts_value env ps = rational (fst (split_constant ps)) + parts_value env (snd (split_constant ps)).
Proof.
  destruct ps as [| [[] c] rest]; cbn [split_constant fst snd total factors_value]; rewrite ?rational_0; ring.
Qed.

Lemma group_value env p :
  value env (snd (group_of p)) * factors_value env (fst (group_of p))
    = rational (snd p) * factors_value env (fst p).
Proof.
  destruct p as [factors c]. cbn [group_of fst snd].
  assert (E : let (a, b) := partition is_closed factors in
              factors_value env factors = factors_value env a * factors_value env b).
  { induction factors as [| f rest IH]; cbn; [ring |].
    destruct partition, (is_closed f); cbn; rewrite IH; ring. }
  destruct partition as [[| f constant] varying]; rewrite E; open_value; rewrite ?product_value;
    cbn [factors_value]; ring.
Qed.

Lemma sum_of_groups_value env groups : value env (sum_of_groups groups) = total env (value env) groups.
Proof.
  induction groups as [| [factors c] rest IH]; [apply rational_0 |]. cbn [sum_of_groups total].
  destruct rest; open_value; rewrite product_value, ?IH; cbn [total]; ring.
Qed.

Lemma node_of_parts_value env ps : value env (node_of_parts ps) = parts_value env ps.
Proof.
  unfold node_of_parts. rewrite (split_constant_value env ps). destruct split_constant as [c rest].
  set (sum := Apply _ _). cbn [fst snd].
  assert (S : value env sum = rational c + parts_value env rest).
  { subst sum. open_value. rewrite sum_of_groups_value. f_equal. induction rest as [| p rest IH]; [easy |].
    cbn [fold_right total]. now rewrite insert_part_total, group_value, IH. }
  clearbody sum. destruct rest as [| [[| f []] k] []]; try exact S; [cbn [value total]; ring |].
  destruct (BigQ.eq_bool c 0 &&& _) eqn:E; [| exact S].
  apply andb_prop in E as [C%rational_eqb K%rational_eqb]. cbn [total factors_value fst snd].
  rewrite C, K, rational_0, rational_1. ring.
Qed.

(** * Reading an expression *)

(** A number times a sum. The number stays outside until it is clear that 3 * (1 + x) is not the start of a
    product 3 * (1 + x) * y. *)
Definition scaled := (bigQ * parts)%type.
Definition scaled_value env (s : scaled) := rational (fst s) * parts_value env (snd s).

Definition flat (s : scaled) : parts := without_zeros (scale (fst s) (snd s)).
Definition as_node (s : scaled) : node := node_of_parts (flat s).
Definition of_part part : scaled := (1%bigQ, part :: []).
Definition of_factors factors := of_part (factors, 1%bigQ).
Notation of_factor f := (of_factors (f :: [])).
Definition negated (s : scaled) : scaled := (BigQ.opp (fst s), snd s).

Definition as_part (s : scaled) : list node * bigQ :=
  match without_zeros (snd s) with
  | [] => ([], 0%bigQ)
  | (factors, c) :: [] => (factors, BigQ.mul (fst s) c)
  | ps => (node_of_parts ps :: [], fst s)
  end.

Definition added (s t : scaled) : scaled :=
  (1%bigQ, fold_right (insert_part BigQ.add) (scale (fst s) (snd s)) (scale (fst t) (snd t))).

Definition multiplied (s t : scaled) : scaled :=
  match as_part s, as_part t with
  | ([], c), _ => (BigQ.mul c (fst t), snd t)
  | _, ([], d) => (BigQ.mul d (fst s), snd s)
  | (fs, c), (gs, d) => of_part (times gs fs, BigQ.mul c d)
  end.

Definition inverted (s : scaled) : scaled :=
  let (factors, c) := as_part s in of_part (inverses factors, BigQ.inv c).

(** The highest power of a number that is multiplied out. *)
Definition most_multiplied : nat := 128.

Fixpoint read (e : expr) : scaled :=
  match e with
  | Int n => of_part ([], BigQ.Qz (BigZ.of_Z n))
  | Var _ | Pi => of_factor (Leaf e)
  | Pow a n =>
      let base := as_node (read a) in
      match base, Nat.leb n most_multiplied with
      | Number c, true => of_part ([], Nat.iter n (BigQ.mul c) 1%bigQ)
      | _, _ => of_factors (raised base (Z.of_nat n # 1))
      end
  | Unary Neg a => negated (read a)
  | Unary Inv a => inverted (read a)
  | Unary op a => of_factor (Apply (Call op) (as_node (read a)))
  | Binary Add a b => added (read a) (read b)
  | Binary Sub a b => added (read a) (negated (read b))
  | Binary Mul a b => multiplied (read a) (read b)
  | Binary Div a b => multiplied (read a) (inverted (read b))
  | Binary op a b =>
      let base := as_node (read a) in
      match op, as_node (read b) with
      | Power, Number q => of_factors (raised base (Qred (BigQ.to_Q q)))
      | _, other => of_factor (Join (Call2 op) base other)
      end
  end.

Definition parts_of e := flat (read e).
Definition node_of e := as_node (read e).

Lemma flat_value env s : parts_value env (flat s) = scaled_value env s.
Proof. unfold flat. now rewrite without_zeros_value, scale_value. Qed.

Lemma as_node_value env s : value env (as_node s) = scaled_value env s.
Proof. unfold as_node. now rewrite node_of_parts_value, flat_value. Qed.

Lemma of_part_value env fs c : scaled_value env (of_part (fs, c)) = rational c * factors_value env fs.
Proof. unfold scaled_value, of_part. cbn [total fst snd]. rewrite rational_1. ring. Qed.

Lemma of_factors_value env fs : scaled_value env (of_factors fs) = factors_value env fs.
Proof. unfold of_factors. rewrite of_part_value, rational_1. ring. Qed.

Lemma negated_value env s : scaled_value env (negated s) = - scaled_value env s.
Proof. unfold scaled_value, negated. cbn [fst snd]. rewrite rational_opp. ring. Qed.

Lemma as_part_value env s :
  scaled_value env s = rational (snd (as_part s)) * factors_value env (fst (as_part s)).
Proof.
  unfold scaled_value, as_part. rewrite <- without_zeros_value.
  destruct without_zeros as [| [factors c] [| p rest]]; cbn [factors_value fst snd];
    rewrite ?node_of_parts_value, ?rational_0, ?rational_mul; cbn [total fst snd]; ring.
Qed.

Lemma added_value env s t : scaled_value env (added s t) = scaled_value env s + scaled_value env t.
Proof.
  unfold scaled_value, added. cbn [fst snd]. rewrite rational_1, Rmult_1_l, <- !scale_value.
  induction (scale (fst t) (snd t)) as [| p ps IH]; cbn [fold_right total]; [ring |].
  rewrite insert_part_total, IH by apply rational_add. ring.
Qed.

Lemma multiplied_value env s t : scaled_value env (multiplied s t) = scaled_value env s * scaled_value env t.
Proof.
  unfold multiplied. generalize (as_part_value env s) (as_part_value env t).
  destruct (as_part s) as [[| f fs] c]; [| destruct (as_part t) as [[| g gs] d]]; cbn [fst snd]; intros S T.
  - rewrite S. unfold scaled_value. cbn [fst snd factors_value]. rewrite rational_mul. ring.
  - rewrite T. unfold scaled_value. cbn [fst snd factors_value]. rewrite rational_mul. ring.
  - rewrite S, T, of_part_value, times_value, rational_mul. ring.
Qed.

Lemma inverted_value env s : scaled_value env (inverted s) = / scaled_value env s.
Proof.
  unfold inverted. rewrite (as_part_value env s). destruct as_part.
  now rewrite of_part_value, inverses_value, rational_inv, Rinv_mult.
Qed.

Lemma read_value env e : scaled_value env (read e) = eval env e.
Proof.
  induction e as [i | n | | a IH n | op a IH | op a IHa b IHb]; cbn [read].
  1, 3: rewrite of_factors_value; apply Rmult_1_r.
  - rewrite of_part_value, rational_Qz, BigZ.spec_of_Z. apply Rmult_1_r.
  - cbn [eval]. rewrite <- IH, <- (as_node_value env (read a)). generalize (as_node (read a)). intros base.
    assert (P : scaled_value env (of_factors (raised base (Z.of_nat n # 1))) = value env base ^ n).
    { now rewrite of_factors_value, raised_value, Q2R_integer, <- INR_IZR_INZ, power_INR. }
    destruct base as [c | | |]; try exact P. destruct Nat.leb; [clear | exact P].
    rewrite of_part_value. cbn [factors_value value]. rewrite Rmult_1_r.
    induction n as [| n IH]; [apply rational_1 |]. cbn [pow]. rewrite <- IH. apply rational_mul.
  - cbn [eval]. rewrite <- IH. destruct op; [apply negated_value | apply inverted_value | ..];
      rewrite of_factors_value, <- as_node_value; apply Rmult_1_r.
  - cbn [eval]. rewrite <- IHa, <- IHb. destruct op.
    1: apply added_value.
    1: now rewrite added_value, negated_value.
    1: apply multiplied_value.
    1: now rewrite multiplied_value, inverted_value.
    all: rewrite <- (as_node_value env (read a)), <- (as_node_value env (read b)).
    1: destruct (as_node (read b)).
    all: rewrite of_factors_value; try apply Rmult_1_r.
    rewrite raised_value. now rewrite (Qeq_eqR _ _ (Qred_correct _)).
Qed.

Lemma parts_of_value env e : parts_value env (parts_of e) = eval env e.
Proof. unfold parts_of. now rewrite flat_value, read_value. Qed.

Lemma node_of_value env e : value env (node_of e) = eval env e.
Proof. unfold node_of. now rewrite as_node_value, read_value. Qed.

(** * Back to an expression, from which new nodes are built *)

Definition fraction (q : Q) : expr := Binary Div (Int (Qnum q)) (Int (Zpos (Qden q))).

Fixpoint expr_of n : expr :=
  match n with
  | Number q => fraction (BigQ.to_Q q)
  | Leaf e => e
  | Apply (Shift c) a => Binary Add (fraction (BigQ.to_Q c)) (expr_of a)
  | Apply (Raise q) a => Binary Power (expr_of a) (fraction q)
  | Apply (Call op) a => Unary op (expr_of a)
  | Join j a b => Binary (joint_binary j) (expr_of a) (expr_of b)
  end.

Lemma expr_of_value env n : eval env (expr_of n) = value env n.
Proof.
  induction n as [| | [] a IH | j a IHa b IHb]; cbn [expr_of eval value]; now rewrite ?IH, ?IHa, ?IHb.
Qed.

(** * Proportional sums *)

(** Whether two sums of groups differ only in their coefficients, and those pass the [test]. *)
Fixpoint alike (test : bigQ -> bigQ -> bool) m n : bool :=
  match m, n with
  | Number p, Number q => test p q
  | Join Plus a c, Join Plus b d => alike test a b &&& alike test c d
  | Join Scale a c, Join Scale b d => eqb c d &&& alike test a b
  | _, _ => false
  end.

Fixpoint leading n : bigQ := match n with Number q => q | Join _ a _ => leading a | _ => 1%bigQ end.

(** The number that [m] is multiplied by to give [n]. *)
Definition ratio m n : option bigQ :=
  if alike (fun _ _ => true) m n then
    let k := BigQ.mul (leading n) (BigQ.inv (leading m)) in
    if alike (fun p q => BigQ.eq_bool q (BigQ.mul k p)) m n then Some k else None
  else None.

Lemma ratio_value env m n k : ratio m n = Some k -> value env n = rational k * value env m.
Proof.
  unfold ratio. destruct alike; [| easy]. generalize (BigQ.mul (leading n) (BigQ.inv (leading m))). intros l.
  destruct alike eqn:E; [intros [= ->] | easy]. revert n E.
  induction m as [p | | | [] a IHa c IHc]; intros [q | | | [] b d]; try discriminate; cbn [alike]; open_value.
  - intros ->%rational_eqb. apply rational_mul.
  - intros [->%IHa ->%IHc]%andb_prop. ring.
  - intros [->%(eqb_value env) ->%IHa]%andb_prop. ring.
Qed.

End Node.
