(** Everything that the theorems of Statements.v mention. Numbers of definitions are the paper's. *)

From Coq Require Export Reals List.
From Coquelicot Require Export Coquelicot.
Export ListNotations.
Open Scope R_scope.

(** * Sums, products and points *)

Fixpoint sum_over {A} (l : list A) (f : A -> R) : R :=
  match l with [] => 0 | a :: rest => f a + sum_over rest f end.
Fixpoint prod_over {A} (l : list A) (f : A -> R) : R :=
  match l with [] => 1 | a :: rest => f a * prod_over rest f end.

(** The n variables are numbered from 0 to n - 1. Later coordinates of a point are never read. *)
Fixpoint variables (n : nat) : list nat := match n with O => [] | S i => i :: variables i end.
Definition point := nat -> R.
Definition origin : point := fun _ => 0.
Definition update {A} (x : nat -> A) (i : nat) (a : A) := fun j => if Nat.eqb j i then a else x j.

(** * Formulas *)

Inductive literal := Pos (i : nat) | Neg (i : nat).
Definition variable (l : literal) : nat := match l with Pos i | Neg i => i end.
Definition clause := list literal.
Definition formula := list clause.

(** A clause has up to three literals. It may be empty, and it may repeat a variable. *)
Definition is_3cnf (n : nat) (C : formula) : Prop :=
  forall c, In c C -> (length c <= 3)%nat /\ forall l, In l c -> (variable l < n)%nat.

Definition assignment := nat -> bool.
Definition holds (v : assignment) (l : literal) : bool :=
  match l with Pos i => v i | Neg i => negb (v i) end.
Definition satisfies (v : assignment) (C : formula) : bool := forallb (existsb (holds v)) C.
Definition satisfiable (C : formula) : Prop := exists v, satisfies v C = true.
Definition only_model (n : nat) (C : formula) (v : assignment) : Prop :=
  satisfies v C = true /\ forall w, satisfies w C = true -> forall i, (i < n)%nat -> w i = v i.

(** The 2^n assignments, and the models among them. *)
Fixpoint assignments (n : nat) : list assignment :=
  match n with
  | O => [fun _ => false]
  | S i => map (fun v => update v i false) (assignments i) ++ map (fun v => update v i true) (assignments i)
  end.
Definition models (n : nat) (C : formula) := filter (fun v => satisfies v C) (assignments n).

(** True is +1 and false is -1. *)
Definition vertex (v : assignment) : point := fun i => if v i then 1 else -1.
Definition signs (x : point) : assignment := fun i => if Rlt_dec 0 (x i) then true else false.

(** * The polynomials of Definitions 3.1 and 3.2 *)

Definition factor (l : literal) (x : point) : R := match l with Pos i => x i - 1 | Neg i => x i + 1 end.
Definition H_clause (c : clause) (x : point) : R := prod_over c (fun l => factor l x ^ 2).
Definition H_C (C : formula) (x : point) : R := sum_over C (fun c => H_clause c x).
Definition G (n : nat) (x : point) : R := sum_over (variables n) (fun i => (1 - x i ^ 2) ^ 2).
Definition F_C (n : nat) (C : formula) (alpha beta : R) (x : point) : R := alpha * H_C C x + beta * G n x.

(** * Integrals *)

(** A box gives each coordinate an interval. The integral over it is the iterated Riemann integral. *)
Definition box := nat -> R * R.
Fixpoint box_integral (n : nat) (B : box) (f : point -> R) : R :=
  match n with
  | O => f origin
  | S i => RInt (fun t => box_integral i B (fun x => f (update x i t))) (fst (B i)) (snd (B i))
  end.

(** R^n and its orthants are the limits of these boxes as L grows. *)
Definition cube (L : R) : box := fun _ => (- L, L).
Definition orthant (v : assignment) (L : R) : box := fun i => if v i then (0, L) else (- L, 0).
Definition limit (f : R -> R) : R := real (Lim f p_infty).
Definition integral (n : nat) (region : R -> box) (f : point -> R) : R :=
  limit (fun L => box_integral n (region L) f).
Definition half_line_integral (f : R -> R) : R := limit (fun L => RInt f 0 L).

(** Coq gives [RInt] and [Lim] a value even where none exists. These say that one does exist. *)
Fixpoint box_integrable (n : nat) (B : box) (f : point -> R) : Prop :=
  match n with
  | O => True
  | S i => (forall t, box_integrable i B (fun x => f (update x i t))) /\
           ex_RInt (fun t => box_integral i B (fun x => f (update x i t))) (fst (B i)) (snd (B i))
  end.
Definition integrable (n : nat) (region : R -> box) (f : point -> R) : Prop :=
  (forall B, box_integrable n B f) /\
  is_lim (fun L => box_integral n (region L) f) p_infty (integral n region f).
Definition half_line_integrable (f : R -> R) : Prop :=
  (forall L, 0 <= L -> ex_RInt f 0 L) /\ is_lim (fun L => RInt f 0 L) p_infty (half_line_integral f).

(** * The distribution of Definition 3.3 *)

Definition base_measure (n : nat) (x : point) : R := exp (- sum_over (variables n) (fun i => x i ^ 8)).
Definition ball_about (v : assignment) (r : R) : box := fun i => (vertex v i - r, vertex v i + r).

Section Distribution.
  Variables (n : nat) (C : formula) (alpha beta : R).

  (** The density is weight / Z. The masses are probabilities under it. *)
  Definition weight (x : point) : R := base_measure n x * exp (- F_C n C alpha beta x).
  Definition Z_C : R := integral n cube weight.
  Definition orthant_mass (v : assignment) : R := integral n (orthant v) weight / Z_C.
  Definition ball_mass (v : assignment) (r : R) : R := box_integral n (ball_about v r) weight / Z_C.
  Definition mean (i : nat) : R := integral n cube (fun x => x i * weight x) / Z_C.

  (** T has no constant monomial, so <theta, T(x)> is F_C(0) - F_C(x). *)
  Definition Z_theta : R :=
    integral n cube (fun x => base_measure n x * exp (F_C n C alpha beta origin - F_C n C alpha beta x)).
End Distribution.

(** exp(-f) of Lemma A.8, and the integral that Lemma A.3 raises to the power n. *)
Definition well (gamma beta t : R) : R := exp (- (gamma * t ^ 8 + beta * (1 - t ^ 2) ^ 2)).
Definition I_well (beta : R) : R := half_line_integral (well 1 beta).

(** * Constants smaller than the paper's *)

(** beta >= 8m with the paper's alpha, or with a far smaller one if each clause has k literals or more. *)
Definition sharp_constants (n : nat) (C : formula) (alpha beta : R) : Prop :=
  8 * INR (length C) <= beta /\
  (2 * (INR n + 1) <= alpha \/
   exists k, (1 <= k <= 3)%nat /\ (forall c, In c C -> (k <= length c)%nat) /\
             8 * (INR n + 6) <= beta /\ 6 / 5 * (INR n + 6) / 4 ^ k <= alpha).

(** The reduction of Theorem 3.4 fixes each variable in turn, the way that has the larger estimate of log Z. *)
Fixpoint search (estimate : formula -> R) (C : formula) (n : nat) : assignment :=
  match n with
  | O => fun _ => false
  | S i => if Rlt_dec (estimate ([Neg i] :: C)) (estimate ([Pos i] :: C))
           then update (search estimate ([Pos i] :: C) i) i true
           else update (search estimate ([Neg i] :: C) i) i false
  end.

(** * Polynomials and their norms, as in Section 2 *)

(** A monomial lists the exponents of x_(n-1), ..., x_0. *)
Definition monomial := list nat.
Definition degree (k : monomial) : nat := list_sum k.
Fixpoint power (x : point) (k : monomial) : R :=
  match k with [] => 1 | j :: rest => x (length rest) ^ j * power x rest end.

(** The monomials in n variables of degree at most d. *)
Fixpoint monomials (n d : nat) : list monomial :=
  match n with
  | O => [[]]
  | S i => flat_map (fun j => map (cons j) (monomials i (d - j))) (seq 0 (S d))
  end.

(** The polynomial of degree at most d with the coefficients [a], and the squares of its two norms. *)
Definition polynomial (n d : nat) (a : monomial -> R) (x : point) : R :=
  sum_over (monomials n d) (fun k => a k * power x k).
Definition monomial_norm2 (n d : nat) (a : monomial -> R) : R := sum_over (monomials n d) (fun k => a k ^ 2).
Definition L2_norm2 (n : nat) (f : point -> R) : R := box_integral n (cube 1) (fun x => f x ^ 2) / 2 ^ n.
