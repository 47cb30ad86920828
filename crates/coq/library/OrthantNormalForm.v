(** Normal forms: sums of products of powers of atoms, and their arithmetic.

    A power of x is ±|x|^q, and is 0 at x = 0. It thus covers x^3, 1/x, |x| and the roots, and two powers of
    one atom always merge. So nothing in this file has a side condition. Sorted lists make equal things
    cancel, but no proof relies on the order. *)

From Coq Require Export Bool List Lia QArith Qreals.
From Bignums Require Export BigZ.
Require Export OrthantBasics OrthantSyntax.
Export ListNotations.
Open Scope lazy_bool_scope.
Open Scope list_scope.
Open Scope R_scope.

(** Coquelicot reads [[x]] as a tuple. Here it is a list. *)
Notation "[ x , .. , y ]" := (cons x .. (cons y nil) ..) (only parsing).

(** Tests use [&&&] and [|||], which compute their second part only if they must. *)
Lemma lazy_and (a b : bool) : a &&& b = true -> a = true /\ b = true.
Proof. now destruct a. Qed.

Lemma lazy_or (a b : bool) : a ||| b = true -> a = true \/ b = true.
Proof. destruct a; auto. Qed.

(** Splits the goal by the first such test in it, and calls the outcome [E]. *)
Ltac case_and E := match goal with |- context [?a &&& ?b] => destruct (a &&& b) eqn:E end.
Ltac case_or E := match goal with |- context [?a ||| ?b] => destruct (a ||| b) eqn:E end.

(** * Numbers *)

Definition number (c : bigZ) : R := IZR (BigZ.to_Z c).

Lemma number_0 : number 0 = 0.
Proof. reflexivity. Qed.

Lemma number_1 : number 1 = 1.
Proof. reflexivity. Qed.

Lemma number_of_Z n : number (BigZ.of_Z n) = IZR n.
Proof. unfold number. now rewrite BigZ.spec_of_Z. Qed.

Lemma number_add a b : number (a + b) = number a + number b.
Proof. unfold number. now rewrite BigZ.spec_add, plus_IZR. Qed.

Lemma number_opp a : number (- a) = - number a.
Proof. unfold number. now rewrite BigZ.spec_opp, opp_IZR. Qed.

Lemma number_sub a b : number (a - b) = number a - number b.
Proof. unfold number. now rewrite BigZ.spec_sub, minus_IZR. Qed.

Lemma number_mul a b : number (a * b) = number a * number b.
Proof. unfold number. now rewrite BigZ.spec_mul, mult_IZR. Qed.

Lemma number_abs a : number (BigZ.abs a) = Rabs (number a).
Proof. unfold number. now rewrite BigZ.spec_abs, abs_IZR. Qed.

Lemma number_pow a k : number (BigZ.pow_pos a k) = number a ^ Pos.to_nat k.
Proof. unfold number. now rewrite BigZ.spec_pow_pos, pow_IZR, positive_nat_Z. Qed.

Lemma number_eqb a b : reflect (number a = number b) (a =? b)%bigZ.
Proof.
  apply iff_reflect. rewrite BigZ.spec_eqb, Z.eqb_eq. split; [apply eq_IZR | apply (f_equal IZR)].
Qed.

Lemma number_ltb a b : reflect (number a < number b) (a <? b)%bigZ.
Proof. apply iff_reflect. rewrite BigZ.spec_ltb, Z.ltb_lt. split; [apply lt_IZR | apply IZR_lt]. Qed.

Lemma number_compare a b :
  CompareSpec (number a = number b) (number a < number b) (number b < number a) (a ?= b)%bigZ.
Proof.
  rewrite BigZ.spec_compare. unfold number.
  destruct (Z.compare_spec (BigZ.to_Z a) (BigZ.to_Z b)) as [-> | |]; constructor; auto using IZR_lt.
Qed.

Global Hint Rewrite number_0 number_1 number_of_Z number_add number_opp number_sub number_mul number_abs
  : value.

(** * Powers *)

(** A power is |x|^[exponent], with the sign of x if it is [odd]. *)
Record degree := Degree { odd : bool; exponent : Q }.

Definition raised (x : R) (d : degree) : R :=
  match total_order_T x 0 with
  | inleft (left _) => (if odd d then -1 else 1) * exp (Q2R (exponent d) * ln (- x))
  | inleft (right _) => 0
  | inright _ => exp (Q2R (exponent d) * ln x)
  end.

(** Splits a goal about powers of [x] by whether [x] is negative, zero or positive. *)
Ltac by_sign x := unfold raised; cbn [odd exponent]; destruct (total_order_T x 0) as [[? | ?] | ?].

(** The degree of an ordinary power x^k. *)
Definition whole_degree (k : Z) := Degree (Z.odd k) (k # 1).

Definition add_degrees (c d : degree) : degree :=
  Degree (xorb (odd c) (odd d))
    match exponent c, exponent d with m # 1, n # 1 => (m + n) # 1 | p, q => Qred (p + q) end.

Definition invert_degree (d : degree) := Degree (odd d) (- exponent d).

(** A power of this degree is 1, unless its base is 0. *)
Definition is_trivial (d : degree) : bool := match d with Degree false (0 # _) => true | _ => false end.

Lemma Q2R_whole n : Q2R (n # 1) = IZR n.
Proof. unfold Q2R. cbn. field. Qed.

Lemma Q2R_red q : Q2R (Qred q) = Q2R q.
Proof. apply Qeq_eqR, Qred_correct. Qed.

Lemma add_degrees_exponent c d : Q2R (exponent (add_degrees c d)) = Q2R (exponent c) + Q2R (exponent d).
Proof.
  destruct c as [? [m []]], d as [? [n []]]; cbn [add_degrees exponent];
    now rewrite ?Q2R_red, ?Q2R_plus, ?Q2R_whole, ?plus_IZR.
Qed.

Lemma raised_add x c d : raised x (add_degrees c d) = raised x c * raised x d.
Proof.
  unfold raised. rewrite add_degrees_exponent, !Rmult_plus_distr_r, !exp_plus. cbn [add_degrees odd].
  by_sign x; destruct (odd c), (odd d); cbn [xorb]; ring.
Qed.

Lemma raised_invert x d : raised x (invert_degree d) = / raised x d.
Proof.
  unfold invert_degree. by_sign x; rewrite ?Q2R_opp, ?Ropp_mult_distr_l_reverse, ?exp_Ropp, ?Rinv_0; auto.
  rewrite Rinv_mult. f_equal. destruct (odd d); lra.
Qed.

Lemma raised_of_0 d : raised 0 d = 0.
Proof. by_sign 0; lra. Qed.

Lemma raised_nonzero x d : x <> 0 -> raised x d <> 0.
Proof.
  pose proof (exp_pos (Q2R (exponent d) * ln x)). pose proof (exp_pos (Q2R (exponent d) * ln (- x))).
  by_sign x; destruct (odd d); lra.
Qed.

Lemma raised_positive x d : 0 < x -> raised x d = exp (Q2R (exponent d) * ln x).
Proof. by_sign x; lra. Qed.

Lemma raised_trivial x d : is_trivial d = true -> x <> 0 -> raised x d = 1.
Proof.
  destruct d as [[] [[] ?]]; try easy. intros _.
  by_sign x; unfold Q2R; cbn [Qnum]; rewrite ?Rmult_0_l, ?exp_0; lra.
Qed.

Lemma raised_1 x : raised x (Degree true 1) = x.
Proof. by_sign x; rewrite ?Q2R_whole, ?Rmult_1_l, ?exp_ln; lra. Qed.

Lemma raised_pow x k : raised x (whole_degree (Zpos k)) = x ^ Pos.to_nat k.
Proof.
  induction k as [| k IH] using Pos.peano_ind; [now rewrite pow_1, raised_1 |].
  rewrite Pos2Nat.inj_succ. cbn [pow]. rewrite <- IH. rewrite <- (raised_1 x) at 2. rewrite <- raised_add.
  unfold whole_degree. now replace (Zpos (Pos.succ k)) with (1 + Zpos k)%Z by lia; rewrite Z.odd_add.
Qed.

Lemma raised_whole x k : k <> 0%Z -> raised x (whole_degree k) = powerRZ x k.
Proof.
  destruct k as [| k | k]; [easy | |]; intros _; cbn [powerRZ]; rewrite <- raised_pow; [easy |].
  now rewrite <- raised_invert.
Qed.

Lemma raised_even x q : raised x (Degree false q) = raised (Rabs x) (Degree false q).
Proof. unfold Rabs. destruct Rcase_abs; [| easy]. by_sign x; by_sign (- x); lra. Qed.

Lemma raised_power x q : Q2R q <> 0 -> raised x (Degree false q) = power (Rabs x) (Q2R q).
Proof.
  intros H. rewrite raised_even. destruct (Rabs_pos x) as [P | <-].
  - now rewrite raised_positive, power_exp.
  - now rewrite raised_of_0, power_of_0.
Qed.

(** * Atoms, monomials and polynomials *)

Inductive atom :=
| Number (n : bigZ)
| Opaque (e : expr)
| Logarithm (of_size : atom)
| Exponential (of_monomial : list (atom * degree))
| Sum (of_parts : list (list (atom * degree) * bigZ)).

Notation factor := (atom * degree)%type.
Notation monomial := (list factor).
Notation part := (monomial * bigZ)%type.

(** The coefficients are integers over one denominator, so that sums need few common divisors. *)
Record poly := Poly { parts : list part; over : bigZ }.

Definition denominator (p : poly) : bigZ := BigZ.max 1 (over p).

Lemma denominator_pos p : 0 < number (denominator p).
Proof. apply IZR_lt. unfold denominator. rewrite BigZ.spec_max. change (BigZ.to_Z 1) with 1%Z. lia. Qed.

Lemma denominator_Poly l d : 0 < number d -> number (denominator (Poly l d)) = number d.
Proof.
  intros H%lt_IZR. unfold number, denominator. rewrite BigZ.spec_max. change (BigZ.to_Z 1) with 1%Z.
  cbn [over]. f_equal. lia.
Qed.

Definition all_factors (P : atom -> Prop) (m : monomial) := Forall (fun f => P (fst f)) m.

Lemma atom_induction (P : atom -> Prop) :
  (forall n, P (Number n)) -> (forall e, P (Opaque e)) -> (forall a, P a -> P (Logarithm a)) ->
  (forall m, all_factors P m -> P (Exponential m)) ->
  (forall l, Forall (fun t => all_factors P (fst t)) l -> P (Sum l)) -> forall a, P a.
Proof.
  intros HN HO HL HE HS. fix IH 1. intros [n | e | a | m | l]; [apply HN | apply HO | apply HL, IH | |].
  - apply HE. induction m as [| [a d] m]; constructor; [apply IH | assumption].
  - apply HS. induction l as [| [m c] l]; constructor; [| assumption].
    induction m as [| [a d] m]; constructor; [apply IH | assumption].
Qed.

(** * The order. Monomials are ordered lexicographically by their exponents, as long division needs. *)

Local Notation "first 'or_else' second" := (match first with Eq => second | Lt => Lt | Gt => Gt end)
  (at level 71, right associativity, only parsing).

Definition compare_degrees (c d : degree) := Qcompare (exponent d) (exponent c) or_else
  Bool.compare (odd c) (odd d).

Definition is_negative (d : degree) : bool := match Qnum (exponent d) with Zneg _ => true | _ => false end.

Section Order.
  Context (compare : atom -> atom -> comparison).

  Fixpoint monomial_order (m n : monomial) : comparison :=
    match m, n with
    | [], [] => Eq
    | (_, c) :: _, [] => if is_negative c then Gt else Lt
    | [], (_, d) :: _ => if is_negative d then Lt else Gt
    | (a, c) :: m, (b, d) :: n =>
        match compare a b with
        | Eq => compare_degrees c d or_else monomial_order m n
        | Lt => if is_negative c then Gt else Lt
        | Gt => if is_negative d then Lt else Gt
        end
    end.

  Fixpoint parts_order (k l : list part) : comparison :=
    match k, l with
    | [], [] => Eq
    | [], _ => Lt | _, [] => Gt
    | (m, c) :: k, (n, d) :: l => monomial_order m n or_else (c ?= d)%bigZ or_else parts_order k l
    end.
End Order.

Fixpoint compare_atoms (a b : atom) : comparison :=
  match a, b with
  | Opaque x, Opaque y => expr_compare x y
  | Opaque _, _ => Lt | _, Opaque _ => Gt
  | Exponential m, Exponential n => monomial_order compare_atoms m n
  | Exponential _, _ => Lt | _, Exponential _ => Gt
  | Logarithm a, Logarithm b => compare_atoms a b
  | Logarithm _, _ => Lt | _, Logarithm _ => Gt
  | Sum k, Sum l => parts_order compare_atoms k l
  | Sum _, _ => Lt | _, Sum _ => Gt
  | Number m, Number n => (m ?= n)%bigZ
  end.

Definition compare_monomials := monomial_order compare_atoms.
Definition is_Eq (c : comparison) : bool := match c with Eq => true | _ => false end.
Definition same_atom a b := is_Eq (compare_atoms a b).
Definition same_factor (f g : factor) :=
  is_Eq (compare_degrees (snd f) (snd g)) &&& same_atom (fst f) (fst g).
Definition same_parts k l := is_Eq (parts_order compare_atoms k l).

(** * Arithmetic *)

Fixpoint times (m : monomial) : monomial -> monomial :=
  match m with
  | [] => fun n => n
  | (a, c) :: m' => fix with_m n :=
      match n with
      | [] => m
      | (b, d) :: n' =>
          match compare_atoms a b with
          | Eq => (a, add_degrees c d) :: times m' n'
          | Lt => (a, c) :: times m' n
          | Gt => (b, d) :: with_m n'
          end
      end
  end.

Fixpoint merge (k : list part) : list part -> list part :=
  match k with
  | [] => fun l => l
  | (m, c) :: k' => fix with_k l :=
      match l with
      | [] => k
      | (n, d) :: l' =>
          match compare_monomials m n with
          | Eq => let s := (c + d)%bigZ in if (s =? 0)%bigZ then merge k' l' else (m, s) :: merge k' l'
          | Lt => (m, c) :: merge k' l
          | Gt => (n, d) :: with_k l'
          end
      end
  end.

Fixpoint merge_pairs (ls : list (list part)) : list (list part) :=
  match ls with k :: l :: rest => merge k l :: merge_pairs rest | _ => ls end.

Fixpoint merge_rounds (rounds : nat) (ls : list (list part)) : list part :=
  match rounds, ls with
  | S rounds, _ :: _ :: _ => merge_rounds rounds (merge_pairs ls)
  | _, _ => fold_right merge [] ls
  end.

Definition merge_all := merge_rounds 32.
Definition sort (l : list part) := merge_all (map (fun t => [t]) l).

Definition scale (c : bigZ) (l : list part) : list part :=
  if (c =? 1)%bigZ then l else if (c =? 0)%bigZ then [] else map (fun t => (fst t, (c * snd t)%bigZ)) l.

Definition times_part (t : part) (l : list part) : list part :=
  match t with
  | ([], c) => scale c l
  | (m, c) => sort (map (fun u => (times m (fst u), (c * snd u)%bigZ)) l)
  end.

Definition times_parts (k l : list part) : list part :=
  if (length k <=? length l)%nat then merge_all (map (fun t => times_part t l) k)
  else merge_all (map (fun t => times_part t k) l).

Definition of_parts (l : list part) := Poly l 1.
Definition of_monomial (m : monomial) := of_parts [(m, 1%bigZ)].
Definition of_atom (a : atom) := of_monomial [(a, Degree true 1)].
Definition constant (c : bigZ) := of_parts (scale c [([], 1%bigZ)]).
Definition of_Z (n : Z) := constant (BigZ.of_Z n).
Definition is_zero (p : poly) : bool := match parts p with [] => true | _ => false end.

(** The fraction [l / d] for any [d]. *)
Definition fraction (l : list part) (d : bigZ) : poly :=
  match (d ?= 0)%bigZ with Gt => Poly l d | Eq => of_parts [] | Lt => Poly (scale (- (1)) l) (- d) end.

Definition of_Q (q : Q) := fraction (parts (of_Z (Qnum q))) (BigZ.of_Z (Zpos (Qden q))).

Definition add (p q : poly) : poly :=
  let c := denominator p in
  let d := denominator q in
  if (c =? d)%bigZ then Poly (merge (parts p) (parts q)) c else
  let g := BigZ.gcd c d in
  Poly (merge (scale (d / g) (parts p)) (scale (c / g) (parts q))) (c * (d / g)).

Definition opp (p : poly) := Poly (scale (- (1)) (parts p)) (over p).
Definition sub (p q : poly) := add p (opp q).
Definition mul (p q : poly) := Poly (times_parts (parts p) (parts q)) (denominator p * denominator q).

(** The greatest common divisor of [g] and the coefficients. *)
Definition content (g : bigZ) (l : list part) : bigZ :=
  fold_left (fun g t => if (g =? 1)%bigZ then g else BigZ.gcd g (snd t)) l g.

(** Takes the number [g] out of [l], or else 1 if [g] does not divide it. *)
Definition take_out (g : bigZ) (l : list part) : bigZ * list part :=
  if (g =? 1)%bigZ ||| (g =? 0)%bigZ then (1%bigZ, l) else
  let quotient := map (fun t => (fst t, (snd t / g)%bigZ)) l in
  if same_parts (scale g quotient) l then (g, quotient) else (1%bigZ, l).

(** The polynomial in lowest terms. *)
Definition reduce (p : poly) : poly :=
  let (g, l) := take_out (content (denominator p) (parts p)) (parts p) in
  let d := (denominator p / g)%bigZ in
  if (g * d =? denominator p)%bigZ then fraction l d else p.

(** Whether the first part has a minus sign. Of p and -p, this picks one. *)
Definition leads_with_minus (l : list part) : bool :=
  match l with (_, c) :: _ => (c <? 0)%bigZ | [] => false end.

(** * Values *)

Section Value.
  Context (env : list R).

  Section Products.
    Context (of_atom : atom -> R).
    Fixpoint monomial_with (m : monomial) : R :=
      match m with [] => 1 | (a, d) :: m => raised (of_atom a) d * monomial_with m end.
    Fixpoint parts_with (l : list part) : R :=
      match l with [] => 0 | (m, c) :: l => number c * monomial_with m + parts_with l end.
  End Products.

  Fixpoint atom_value (a : atom) : R :=
    match a with
    | Number n => number n
    | Opaque e => eval env e
    | Logarithm a => ln (Rabs (atom_value a))
    | Exponential m => exp (monomial_with atom_value m)
    | Sum l => parts_with atom_value l
    end.

  Local Notation M := (monomial_with atom_value).
  Local Notation P := (parts_with atom_value).

  Definition value (p : poly) : R := P (parts p) / number (denominator p).

  Lemma compare_degrees_eq c d x : compare_degrees c d = Eq -> raised x c = raised x d.
  Proof.
    unfold compare_degrees, raised. destruct (Qcompare_spec (exponent d) (exponent c)) as [->%Qeq_eqR | |];
      [now destruct (odd c), (odd d) | easy ..].
  Qed.

  Local Definition compared a := forall b, compare_atoms a b = Eq -> atom_value a = atom_value b.

  Lemma monomial_order_eq m : all_factors compared m -> forall n, compare_monomials m n = Eq -> M m = M n.
  Proof.
    induction 1 as [| [a c] m Ha _ IH]; intros [| [b d] n]; cbn; try easy; try now destruct is_negative.
    destruct (compare_atoms a b) eqn:E; try now destruct is_negative.
    destruct compare_degrees eqn:D; try easy. intros ->%IH.
    now rewrite <- (Ha b E), (compare_degrees_eq c d).
  Qed.

  Lemma parts_order_eq k : Forall (fun t => all_factors compared (fst t)) k ->
    forall l, parts_order compare_atoms k l = Eq -> P k = P l.
  Proof.
    induction 1 as [| [m c] k Hm _ IH]; intros [| [n d] l]; cbn [parts_order parts_with]; try easy.
    destruct monomial_order eqn:E; try easy. destruct (number_compare c d) as [-> | |]; try easy.
    intros ->%IH. now rewrite <- (monomial_order_eq m Hm n E).
  Qed.

  Lemma compare_atoms_eq a b : compare_atoms a b = Eq -> atom_value a = atom_value b.
  Proof.
    revert b. induction a as [m | | a IH | |] using atom_induction; intros []; try discriminate;
      cbn [compare_atoms atom_value].
    - now destruct (number_compare m n).
    - now intros ->%expr_compare_eq.
    - now intros ->%IH.
    - intros. now apply f_equal, monomial_order_eq.
    - now apply parts_order_eq.
  Qed.

  Lemma all_compared m : all_factors compared m.
  Proof. apply Forall_forall. intros f _ b. apply compare_atoms_eq. Qed.

  Lemma compare_monomials_eq m n : compare_monomials m n = Eq -> M m = M n.
  Proof. apply monomial_order_eq, all_compared. Qed.

  Lemma is_Eq_true c : is_Eq c = true -> c = Eq.
  Proof. now destruct c. Qed.

  Lemma same_atom_eq a b : same_atom a b = true -> atom_value a = atom_value b.
  Proof. now intros H%is_Eq_true%compare_atoms_eq. Qed.

  Lemma same_factor_eq a c b d :
    same_factor (a, c) (b, d) = true -> raised (atom_value a) c = raised (atom_value b) d.
  Proof.
    intros [D%is_Eq_true E%same_atom_eq]%lazy_and. cbn in E. rewrite E. now apply compare_degrees_eq.
  Qed.

  Lemma same_parts_eq k l : same_parts k l = true -> P k = P l.
  Proof.
    intros H%is_Eq_true. apply parts_order_eq; [| easy]. apply Forall_forall. auto using all_compared.
  Qed.

  Lemma times_value m n : M (times m n) = M m * M n.
  Proof.
    revert n. induction m as [| [a c] m IH]; intros n; [cbn; ring |].
    induction n as [| [b d] n IHn]; [cbn; ring |]. cbn [times] in *.
    destruct compare_atoms eqn:E; cbn [monomial_with] in *; rewrite ?IHn, ?IH; cbn [monomial_with]; try ring.
    rewrite raised_add, (compare_atoms_eq a b E). ring.
  Qed.

  Lemma merge_value k l : P (merge k l) = P k + P l.
  Proof.
    revert l. induction k as [| [m c] k IH]; intros l; [cbn; ring |].
    induction l as [| [n d] l IHl]; [cbn; ring |]. cbn [merge] in *.
    destruct compare_monomials eqn:E; cbn [parts_with] in *; rewrite ?IHl, ?IH; cbn [parts_with]; try ring.
    rewrite <- (compare_monomials_eq m n E).
    destruct (number_eqb (c + d) 0) as [Z | _]; cbn [parts_with]; rewrite IH, ?number_add in *; [| ring].
    rewrite number_0 in Z. nra.
  Qed.

  Local Definition total := fold_right (fun l s => P l + s) 0.

  Lemma merge_all_value ls : P (merge_all ls) = total ls.
  Proof.
    assert (pairs : forall ls, total (merge_pairs ls) = total ls).
    { fix IH 1. intros [| k [| l rest]]; [reflexivity .. |].
      cbn. fold total. rewrite IH, merge_value. ring. }
    assert (plain : forall ls, P (fold_right merge [] ls) = total ls).
    { intros ks. induction ks as [| k ks IH]; cbn; [| rewrite merge_value, IH]; reflexivity. }
    unfold merge_all. generalize 32%nat as rounds. intros rounds. revert ls.
    induction rounds as [| rounds IH]; [apply plain |]. intros [| k [| l rest]]; try apply plain.
    cbn [merge_rounds]. now rewrite IH.
  Qed.

  Lemma sort_value l : P (sort l) = P l.
  Proof.
    unfold sort. rewrite merge_all_value.
    induction l as [| [m c] l IH]; cbn; [| rewrite <- IH; unfold total]; ring.
  Qed.

  Lemma scale_value c l : P (scale c l) = number c * P l.
  Proof.
    unfold scale. destruct (number_eqb c 1) as [-> | _]; [rewrite number_1; ring |].
    destruct (number_eqb c 0) as [-> | _]; [rewrite number_0; cbn; ring |].
    induction l as [| [m d] l IH]; cbn [map parts_with fst snd]; rewrite ?IH, ?number_mul; ring.
  Qed.

  Lemma times_part_value m c l : P (times_part (m, c) l) = number c * M m * P l.
  Proof.
    destruct m as [| f m]; cbn [times_part]; [rewrite scale_value; cbn; ring |].
    rewrite sort_value. generalize (f :: m). intros n.
    induction l as [| [k d] l IH]; cbn [map parts_with fst snd]; rewrite ?IH, ?number_mul, ?times_value; ring.
  Qed.

  Lemma times_parts_value k l : P (times_parts k l) = P k * P l.
  Proof.
    assert (rows : forall k l, total (map (fun t => times_part t l) k) = P k * P l).
    { clear. intros k l. induction k as [| [m c] k IH]; cbn [map total fold_right parts_with]; [ring |].
      fold total. rewrite IH, times_part_value. ring. }
    unfold times_parts. destruct Nat.leb; rewrite merge_all_value, rows; ring.
  Qed.

  Lemma Poly_value l d : 0 < number d -> value (Poly l d) = P l / number d.
  Proof. intros H. unfold value. now rewrite denominator_Poly. Qed.

  Lemma of_parts_value l : value (of_parts l) = P l.
  Proof. unfold of_parts. rewrite Poly_value; rewrite number_1; lra. Qed.

  Lemma of_monomial_value m : value (of_monomial m) = M m.
  Proof. unfold of_monomial. rewrite of_parts_value. cbn [parts_with]. rewrite number_1. ring. Qed.

  Lemma of_atom_value a : value (of_atom a) = atom_value a.
  Proof. unfold of_atom. rewrite of_monomial_value. cbn [monomial_with]. rewrite raised_1. ring. Qed.

  Lemma constant_value c : value (constant c) = number c.
  Proof. unfold constant. rewrite of_parts_value, scale_value. cbn -[number]. rewrite number_1. ring. Qed.

  Lemma of_Z_value n : value (of_Z n) = IZR n.
  Proof. unfold of_Z. now rewrite constant_value, number_of_Z. Qed.

  Lemma is_zero_value p : is_zero p = true -> value p = 0.
  Proof. unfold is_zero, value. destruct (parts p); [cbn; lra | easy]. Qed.

  Lemma fraction_value l d : value (fraction l d) = P l / number d.
  Proof.
    unfold fraction, Rdiv. destruct (number_compare d 0) as [-> | H | H]; [| rewrite number_0 in H ..].
    - rewrite of_parts_value, number_0, Rinv_0. cbn. ring.
    - rewrite Poly_value, scale_value; autorewrite with value; [field |]; lra.
    - now apply Poly_value.
  Qed.

  Lemma of_Q_value q : value (of_Q q) = Q2R q.
  Proof.
    unfold of_Q. rewrite fraction_value, number_of_Z, <- of_parts_value.
    change (of_parts _) with (of_Z (Qnum q)). now rewrite of_Z_value.
  Qed.

  Lemma add_value p q : value (add p q) = value p + value q.
  Proof.
    unfold add, value at 2 3. generalize (denominator_pos p) (denominator_pos q).
    generalize (denominator p) (denominator q). intros c d Hc Hd.
    destruct (number_eqb c d) as [<- | _]; [rewrite Poly_value, merge_value by easy; lra |].
    assert (cross : number c * number (d / BigZ.gcd c d) = number d * number (c / BigZ.gcd c d) /\
                    0 < number (d / BigZ.gcd c d)).
    { unfold number in *. apply lt_IZR in Hc, Hd. rewrite <- !mult_IZR, !BigZ.spec_div, BigZ.spec_gcd.
      revert Hc Hd. generalize (BigZ.to_Z c) (BigZ.to_Z d). clear. intros c d.
      generalize (Z.gcd_divide_l c d) (Z.gcd_divide_r c d) (Z.gcd_nonneg c d). generalize (Z.gcd c d).
      intros g [i ->] [j ->] Hg Hc Hd. rewrite !Z.div_mul by lia.
      split; [f_equal; ring | apply IZR_lt; nia]. }
    destruct cross as [E H]. rewrite Poly_value, merge_value, !scale_value; rewrite number_mul; [| nra].
    apply (Rmult_eq_compat_l (/ number d)) in E.
    rewrite <- (Rmult_assoc _ (number d)), Rinv_l, Rmult_1_l in E by lra.
    rewrite <- E. field. lra.
  Qed.

  Lemma opp_value p : value (opp p) = - value p.
  Proof.
    unfold value, opp, denominator. cbn [parts over]. rewrite scale_value, number_opp, number_1. lra.
  Qed.

  Lemma sub_value p q : value (sub p q) = value p - value q.
  Proof. unfold sub. now rewrite add_value, opp_value. Qed.

  Lemma mul_value p q : value (mul p q) = value p * value q.
  Proof.
    pose proof (denominator_pos p). pose proof (denominator_pos q). unfold mul.
    rewrite Poly_value, times_parts_value; rewrite number_mul; [unfold value; field; lra | nra].
  Qed.

  Lemma take_out_value g l h k : take_out g l = (h, k) -> P l = number h * P k.
  Proof.
    unfold take_out. case_or T; [| destruct same_parts eqn:E]; intros [= <- <-];
      try (rewrite number_1; ring).
    now rewrite <- scale_value, (same_parts_eq _ _ E).
  Qed.

  Lemma reduce_value p : value (reduce p) = value p.
  Proof.
    unfold reduce. destruct take_out as [g l] eqn:E. cbv zeta. generalize (denominator p / g)%bigZ. intros d.
    destruct (number_eqb (g * d) (denominator p)) as [D | _]; [| easy]. pose proof (denominator_pos p) as H.
    rewrite fraction_value. unfold value. rewrite (take_out_value _ _ _ _ E). rewrite <- D, number_mul in *.
    field. split; intros Z; rewrite Z in H; lra.
  Qed.
End Value.

Notation monomial_value env := (monomial_with (atom_value env)).
Notation parts_value env := (parts_with (atom_value env)).

Global Hint Rewrite times_value merge_value sort_value scale_value times_part_value times_parts_value
  of_parts_value of_monomial_value of_atom_value constant_value of_Z_value fraction_value of_Q_value
  add_value opp_value sub_value mul_value reduce_value raised_1 : value.
