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
