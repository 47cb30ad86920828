(** The meaning of the claim language. A theorem mentions only these definitions and Coq's own.

    Coq's functions are total. Where the claim language leaves a function undefined, it has some value
    here, and the theorem states the condition that keeps its argument away from there. *)

From Coq Require Export Reals Lra.
#[export] Set Warnings "-ambiguous-paths,-notation-overridden".
From Coquelicot Require Export Coquelicot.
From Flocq Require Raux.
#[export] Set Bullet Behavior "Strict Subproofs".
Open Scope R_scope.

(** * Integers. Every variable is a real number, and some are said to be integers. *)

Definition integer (x : R) : Prop := exists n : Z, x = IZR n.

Definition floor (x : R) : R := IZR (Raux.Zfloor x).
Definition ceil (x : R) : R := - floor (- x).

(** The natural number that [x] is, if it is one. *)
Definition natural (x : R) : nat := Z.to_nat (Raux.Zfloor x).

Definition factorial (n : R) : R := INR (fact (natural n)).

(** n (n - 1) ... (n - k + 1) *)
Fixpoint falling (n : R) (k : nat) : R :=
  match k with O => 1 | S j => falling n j * (n - INR j) end.

Definition binom (n k : R) : R := if Rlt_dec k 0 then 0 else falling n (natural k) / factorial k.

(** * Powers. [a ^ n] is Coq's own power, for a numeral [n]. *)

Definition has_power (a b : R) : Prop := 0 < a \/ (a = 0 /\ 0 <= b) \/ (a < 0 /\ integer b).

Definition power (a b : R) : R :=
  if Rlt_dec 0 a then exp (b * ln a)
  else if Rlt_dec a 0 then powerRZ a (Raux.Zfloor b)
  else if Req_EM_T b 0 then 1 else 0.

(** * Sums, products and series *)

(** [f from + f (from + 1) + ...], with [count] terms. *)
Fixpoint partial_sum (from : R) (count : nat) (f : R -> R) : R :=
  match count with O => 0 | S i => partial_sum from i f + f (from + INR i) end.

Fixpoint partial_product (from : R) (count : nat) (f : R -> R) : R :=
  match count with O => 1 | S i => partial_product from i f * f (from + INR i) end.

Definition sum (from to : R) (f : R -> R) : R := partial_sum from (natural (to - from + 1)) f.
Definition product (from to : R) (f : R -> R) : R := partial_product from (natural (to - from + 1)) f.

Definition series (from : R) (f : R -> R) : R := Series (fun i => f (from + INR i)).

Definition summable (from : R) (f : R -> R) : Prop := ex_series (fun i => f (from + INR i)).

(** * Integrals: improper Riemann integrals, with limits that may be infinite or reversed. *)

(** The points just above [a], and those just below [b]. *)
Definition above (a : Rbar) := match a with Finite a => at_right a | _ => Rbar_locally a end.
Definition below (b : Rbar) := match b with Finite b => at_left b | _ => Rbar_locally b end.

Definition between (a b : Rbar) (x : R) : Prop :=
  (Rbar_lt a x /\ Rbar_lt x b) \/ (Rbar_lt b x /\ Rbar_lt x a).

Definition is_integral (a b : Rbar) (f : R -> R) (value : R) : Prop :=
  (Rbar_lt a b /\ is_RInt_gen f (above a) (below b) value) \/
  (Rbar_lt b a /\ is_RInt_gen f (above b) (below a) (- value)) \/
  (a = b /\ value = 0).

Definition integrable (a b : Rbar) (f : R -> R) : Prop := exists value, is_integral a b f value.

(** The one value of the integral, or 0 if it has none. *)
Definition integral (a b : Rbar) (f : R -> R) : R := real (Lub_Rbar (is_integral a b f)).
