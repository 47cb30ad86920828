(** Expressions as data, so that tactics can compute with them. *)

From Coq Require Import List.
Require Export OrthantLanguage.

Inductive unary := Neg | Inv | Exp | Ln | Sqrt | Abs | Floor | Ceil | Factorial | Sin | Cos | Atan.
Inductive binary := Add | Sub | Mul | Div | Power | Min | Max | Binom.

(** A [Var] stands for a variable, or for anything else that is not looked into, such as an integral. *)
Inductive expr :=
| Var (index : nat)
| Int (value : Z)
| Pi
| Pow (base : expr) (exponent : nat)
| Unary (op : unary) (a : expr)
| Binary (op : binary) (a b : expr).

Definition unary_function (op : unary) : R -> R :=
  match op with
  | Neg => Ropp | Inv => Rinv | Exp => exp | Ln => ln | Sqrt => sqrt | Abs => Rabs
  | Floor => floor | Ceil => ceil | Factorial => factorial | Sin => sin | Cos => cos | Atan => atan
  end.

Definition binary_function (op : binary) : R -> R -> R :=
  match op with
  | Add => Rplus | Sub => Rminus | Mul => Rmult | Div => Rdiv
  | Power => power | Min => Rmin | Max => Rmax | Binom => binom
  end.

Fixpoint eval (env : list R) (e : expr) : R :=
  match e with
  | Var i => nth i env 0
  | Int n => IZR n
  | Pi => PI
  | Pow a n => eval env a ^ n
  | Unary op a => unary_function op (eval env a)
  | Binary op a b => binary_function op (eval env a) (eval env b)
  end.

Inductive fact :=
| AtMost (a b : expr) | Below (a b : expr) | Equal (a b : expr) | Unequal (a b : expr)
| Integer (a : expr) | Absurd.

Definition holds (env : list R) (f : fact) : Prop :=
  match f with
  | AtMost a b => eval env a <= eval env b
  | Below a b => eval env a < eval env b
  | Equal a b => eval env a = eval env b
  | Unequal a b => eval env a <> eval env b
  | Integer a => integer (eval env a)
  | Absurd => False
  end.

(** Coquelicot has a [Forall] of its own, which we do not use. *)
Notation Forall := List.Forall.

Definition entails (env : list R) (hyps : list fact) (goal : fact) : Prop :=
  Forall (holds env) hyps -> holds env goal.

(** To compare [eval env e] with the term that it stands for, Coq must unfold these and never the term. *)
Strategy expand [eval holds nth unary_function binary_function].

(** * A total order of expressions *)

Definition unary_code (op : unary) : positive :=
  match op with
  | Neg => 1 | Inv => 2 | Exp => 3 | Ln => 4 | Sqrt => 5 | Abs => 6
  | Floor => 7 | Ceil => 8 | Factorial => 9 | Sin => 10 | Cos => 11 | Atan => 12
  end.

Definition binary_code (op : binary) : positive :=
  match op with
  | Add => 1 | Sub => 2 | Mul => 3 | Div => 4 | Power => 5 | Min => 6 | Max => 7 | Binom => 8
  end.

(** This is a notation so that the second comparison is made only if the first is a tie. *)
Local Notation "first 'or_else' second" := (match first with Eq => second | Lt => Lt | Gt => Gt end)
  (at level 71, right associativity, only parsing).

Fixpoint expr_compare (x y : expr) : comparison :=
  match x, y with
  | Int m, Int n => Z.compare m n
  | Int _, _ => Lt | _, Int _ => Gt
  | Pi, Pi => Eq
  | Pi, _ => Lt | _, Pi => Gt
  | Var i, Var j => Nat.compare i j
  | Var _, _ => Lt | _, Var _ => Gt
  | Pow a m, Pow b n => Nat.compare m n or_else expr_compare a b
  | Pow _ _, _ => Lt | _, Pow _ _ => Gt
  | Unary f a, Unary g b => Pos.compare (unary_code f) (unary_code g) or_else expr_compare a b
  | Unary _ _, _ => Lt | _, Unary _ _ => Gt
  | Binary f a c, Binary g b d =>
      Pos.compare (binary_code f) (binary_code g) or_else expr_compare c d or_else expr_compare a b
  end.

Definition expr_eqb (x y : expr) : bool := match expr_compare x y with Eq => true | _ => false end.

Lemma expr_compare_eq x y : expr_compare x y = Eq -> x = y.
Proof.
  assert (tie : forall c d, (c or_else d) = Eq -> c = Eq /\ d = Eq) by now intros [] d.
  revert y; induction x; intros []; try discriminate; cbn [expr_compare]; intros H.
  - now apply Nat.compare_eq in H as ->.
  - now apply Z.compare_eq in H as ->.
  - reflexivity.
  - now apply tie in H as [->%Nat.compare_eq ->%IHx].
  - apply tie in H as [H ->%IHx]. now destruct op, op0.
  - apply tie in H as [H [->%IHx2 ->%IHx1]%tie]. now destruct op, op0.
Qed.

Lemma expr_eqb_eq x y : expr_eqb x y = true -> x = y.
Proof. unfold expr_eqb; intros H; apply expr_compare_eq; now destruct expr_compare. Qed.
