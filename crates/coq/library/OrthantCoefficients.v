(** Encloses the Taylor coefficients of an expression over a box, as the checker does.

    Fix a point, and move some variables away from it. Whatever is not analytic is held at the value that
    it has at the point. That gives a smooth function of the moved variables, which equals the expression at
    the point. Its coefficients are enclosed for all such points and all centres in the box at once. *)

From Coq Require Import Bool List Lia QArith Qreals.
From Interval Require Import Xreal.
Require Import OrthantSmooth OrthantSyntax OrthantIntervals OrthantEnclose.
Import ListNotations Range.
Local Open Scope R_scope.
Local Open Scope lazy_bool_scope.

Lemma inside_convex i x y z : inside i x -> inside i z -> x <= y <= z -> inside i y.
Proof. intros X Z. now apply Interval.contains_connected. Qed.

Lemma has_equal x r y : has r x -> x = y -> has r y.
Proof. now intros H <-. Qed.

Definition of_nat (n : nat) : range := of_Z (Z.of_nat n).

Definition of_Q prec (q : Q) : range := div prec (of_Z (Qnum q)) (of_Z (Zpos (Qden q))).

Definition nth_power prec (r : range) (n : nat) : range := power_Z prec r (Z.of_nat n).

Lemma of_nat_has n : has (of_nat n) (INR n).
Proof. apply count_has. Qed.

Lemma of_Q_has prec q : has (of_Q prec q) (Q2R q).
Proof. apply div_has; apply of_Z_has. Qed.

Lemma nth_power_has prec r n x : has r x -> has (nth_power prec r n) (x ^ n).
Proof. rewrite pow_powerRZ. apply power_Z_has. Qed.

Lemma nth_map_seq {A} (g : nat -> A) count k default : (k < count)%nat ->
  nth k (map g (seq 0 count)) default = g k.
Proof. intros K. rewrite (nth_indep _ _ (g O)), map_nth, seq_nth; now rewrite ?map_length, ?seq_length. Qed.

(** * Lists of coefficients, in ascending order. Those that are missing are zero. *)

Definition entry (s : list range) (k : nat) : range := nth k s zero.

Definition encloses (n : nat) (s : list range) (c : nat -> R) : Prop :=
  forall k, (k <= n)%nat -> has (entry s k) (c k).

(** [s] encloses the coefficients of [f] at [x], up to the order [n]. *)
Definition expands n (s : list range) (f : R -> R) (x : R) : Prop :=
  smooth f x /\ encloses n s (coefficient f x).

Lemma encloses_less n k s c : encloses n s c -> (k <= n)%nat -> encloses k s c.
Proof. intros H K j J. apply H. lia. Qed.

Lemma entry_nil k : entry [] k = zero.
Proof. now destruct k. Qed.

Lemma zero_only x : has zero x -> x = 0.
Proof. intros H. now apply (is_zero_sound zero). Qed.

(** The entries up to [n], without the zeros at the end, so that polynomials stay short. *)
Fixpoint tabulate (n : nat) (r : nat -> range) : list range :=
  let first := r O in
  match match n with O => [] | S n => tabulate n (fun k => r (S k)) end with
  | [] => if is_zero first then [] else [first]
  | rest => first :: rest
  end.

Lemma tabulate_encloses n : forall r c,
  (forall k, (k <= n)%nat -> has (r k) (c k)) -> encloses n (tabulate n r) c.
Proof.
  assert (Trim : forall first rest k x, has (entry (first :: rest) k) x ->
    has (entry match rest with [] => if is_zero first then [] else [first]
               | h :: t => first :: h :: t
               end k) x).
  { intros first [|] k x H; [|easy]. destruct (is_zero first) eqn:Z; [|easy]. rewrite entry_nil.
    destruct k as [|[|]]; [|easy..]. rewrite (is_zero_sound _ _ H Z). apply zero_has. }
  induction n as [|n IH]; intros r c H k K.
  - apply (Trim _ []). replace k with O by lia. now apply H.
  - apply Trim. destruct k as [|k]; [now apply H|]. apply (IH _ (fun k => c (S k))); auto with arith.
Qed.

(** The entries of [s] up to [n], and then [last]. *)
Definition extend n (s : list range) (last : range) : list range :=
  tabulate (S n) (fun k => if Nat.leb k n then entry s k else last).

Lemma extend_encloses n s last c : encloses n s c -> has last (c (S n)) -> encloses (S n) (extend n s last) c.
Proof.
  intros H L. apply tabulate_encloses. intros k K.
  destruct (Nat.leb_spec k n); [auto|now replace k with (S n) by lia].
Qed.

Lemma encloses_first r c : has r (c O) -> encloses 0 [r] c.
Proof. intros H k K. now replace k with O by lia. Qed.

(** The list whose entry [S k] is [next] of those up to [k]. *)
Fixpoint recurrence (first : range) (next : list range -> nat -> range) (n : nat) : list range :=
  match n with O => [first] | S k => let s := recurrence first next k in extend k s (next s k) end.

Lemma recurrence_encloses first next c n : has first (c O) ->
  (forall s k, (k < n)%nat -> encloses k s c -> has (next s k) (c (S k))) ->
  encloses n (recurrence first next n) c.
Proof.
  intros F N. induction n as [|n IH]; [now apply encloses_first|].
  assert (encloses n (recurrence first next n) c) by auto. apply extend_encloses; auto.
Qed.

Lemma constant_expands n r c x : has r c -> expands n [r] (fun _ => c) x.
Proof.
  intros H. split; [apply smooth_constant|]. intros [|k] _; [easy|].
  rewrite coefficient_constant. destruct k; apply zero_has.
Qed.

Lemma identity_expands n r x : has r x -> expands n [r; one] (fun y => y) x.
Proof.
  intros H. split; [apply smooth_identity|]. intros [|k] _; [easy|].
  rewrite (coefficient_by_slope _ _ _ _ (slope_identity x)). destruct k as [|k].
  - apply (has_equal 1); [apply one_has|cbn; field].
  - rewrite coefficient_constant. unfold Rdiv. rewrite Rmult_0_l. destruct k; apply zero_has.
Qed.

Lemma expands_equal f n s g x : (forall y, f y = g y) -> expands n s f x -> expands n s g x.
Proof.
  intros E%(near_everywhere x) [F C]. split.
  - intros k. exact (differentiable_near _ _ _ _ E (F k)).
  - intros k K. rewrite <- (coefficient_near k _ _ _ E). auto.
Qed.

Lemma expands_first n s f x : expands n s f x -> has (entry s 0) (f x).
Proof. intros [_ H]. apply (H O), Nat.le_0_l. Qed.

Lemma opposite_encloses n s f x :
  encloses n s (coefficient f x) -> encloses n (map neg s) (coefficient (fun y => -1 * f y) x).
Proof.
  intros H k K. rewrite coefficient_scaled. apply (has_equal (- coefficient f x k)); [|ring].
  specialize (H k K). revert H. generalize (coefficient f x k). clear. revert k.
  induction s as [|r s IH]; intros k c H; [|destruct k; [now apply neg_has|now apply IH]].
  cbn [map]. rewrite entry_nil in *. rewrite (zero_only _ H), Ropp_0. apply zero_has.
Qed.

Lemma opposite_expands n s f x : expands n s f x -> expands n (map neg s) (fun y => - f y) x.
Proof.
  intros [F C]. apply (expands_equal (fun y => -1 * f y)); [intros; ring|].
  split; auto using smooth_times, smooth_constant, opposite_encloses.
Qed.

(** * The analytic functions *)

Inductive analytic :=
| Reciprocal (less_one : nat) | SquareRoot | RationalPower (q : Q)
| Exponential | Logarithm | Sine | Cosine | Arctangent.

Definition analytic_function (g : analytic) : R -> R :=
  match g with
  | Reciprocal n => fun y => / y ^ S n | SquareRoot => sqrt | RationalPower q => fun y => power y (Q2R q)
  | Exponential => exp | Logarithm => ln | Sine => sin | Cosine => cos | Arctangent => atan
  end.

(** Whether [g] is analytic on all of [r]. *)
Definition is_analytic_on (g : analytic) (r : range) : bool :=
  match g with
  | Reciprocal _ => nonzero r
  | SquareRoot | RationalPower _ | Logarithm => is_positive r
  | _ => true
  end.

Section Arithmetic.
Context (prec : F.precision).

(** The sum of [r 0] up to [r n]. *)
Fixpoint total (r : nat -> range) (n : nat) : range :=
  match n with O => r O | S k => add prec (total r k) (r n) end.

Lemma total_has r c n : (forall k, (k <= n)%nat -> has (r k) (c k)) -> has (total r n) (sum_f_R0 c n).
Proof. intros H. induction n; [now apply H|]. apply add_has; auto. Qed.

Fixpoint list_sum (a b : list range) : list range :=
  match a, b with
  | [], other | other, [] => other
  | x :: a, y :: b => add prec x y :: list_sum a b
  end.

Lemma sum_expands n a b f g x :
  expands n a f x -> expands n b g x -> expands n (list_sum a b) (fun y => f y + g y) x.
Proof.
  intros [F A] [G B]. split; [now apply smooth_plus|]. intros k K. rewrite coefficient_plus by easy.
  generalize (A k K) (B k K). generalize (coefficient f x k) (coefficient g x k). clear. revert b k.
  induction a as [|r a IH]; intros b k u v U V; [|destruct b as [|s b]].
  - rewrite entry_nil in U. now rewrite (zero_only _ U), Rplus_0_l.
  - rewrite entry_nil in V. now rewrite (zero_only _ V), Rplus_0_r.
  - destruct k; [now apply add_has|now apply IH].
Qed.

(** The entry [k] of a product. *)
Fixpoint convolve (a b : list range) (k : nat) : range :=
  match a with
  | [] => zero
  | r :: a =>
      let rest := match k with O => zero | S j => convolve a b j end in
      match nth_error b k with
      | None => rest
      | Some s => if is_zero rest then mul prec r s else add prec (mul prec r s) rest
      end
  end.

Lemma convolve_has b d a : forall k c,
  encloses k a c -> encloses k b d -> has (convolve a b k) (convolution c d k).
Proof.
  induction a as [|r a IH]; intros k c A B.
  - unfold convolution. rewrite sum_eq_R0; [apply zero_has|]. intros j J.
    specialize (A j J). rewrite entry_nil in A. rewrite (zero_only _ A). ring.
  - cbn [convolve]. set (rest := match k with O => zero | S j => convolve a b j end).
    assert (exists z, has rest z /\ convolution c d k = c O * d k + z) as (z & Z & ->).
    { destruct k as [|k]; [exists 0; split; [apply zero_has|cbn; ring]|].
      exists (convolution (fun j => c (S j)) d k).
      split; [|unfold convolution; now rewrite decomp_sum by lia].
      apply IH; [intros j J; apply (A (S j)); lia|apply (encloses_less _ _ _ _ B); lia]. }
    specialize (A O (Nat.le_0_l _)). specialize (B k (le_n _)). unfold entry in B.
    rewrite <- nth_default_eq in B. unfold nth_default in B. destruct (nth_error b k).
    + destruct (is_zero rest) eqn:E; [rewrite (is_zero_sound _ _ Z E), Rplus_0_r|];
      auto using add_has, mul_has.
    + now rewrite (zero_only _ B), Rmult_0_r, Rplus_0_l.
Qed.

Definition list_product n (a b : list range) : list range := tabulate n (convolve a b).

Lemma product_expands n a b f g x :
  expands n a f x -> expands n b g x -> expands n (list_product n a b) (fun y => f y * g y) x.
Proof.
  intros [F A] [G B]. split; [now apply smooth_times|]. apply tabulate_encloses. intros k K.
  rewrite coefficient_times by easy. apply convolve_has; eapply encloses_less; eassumption.
Qed.

(** A power by squaring. A product takes its operands to be independent, so the first entry is done apart. *)
Fixpoint list_power n (a : list range) (p : positive) : list range :=
  let square p := let half := list_power n a p in list_product n half half in
  let sharpened s := power_Z prec (entry a 0) (Zpos p) :: tl s in
  match p with
  | xH => a
  | xO p => sharpened (square p)
  | xI p => sharpened (list_product n (square p) a)
  end.

Lemma power_expands n a f x p :
  expands n a f x -> expands n (list_power n a p) (fun y => f y ^ Pos.to_nat p) x.
Proof.
  intros A.
  assert (Sharp : forall s p, expands n s (fun y => f y ^ Pos.to_nat p) x ->
    expands n (power_Z prec (entry a 0) (Zpos p) :: tl s) (fun y => f y ^ Pos.to_nat p) x).
  { intros s q [G C]. split; [easy|]. intros [|k] K.
    - exact (power_Z_has _ _ _ (Zpos q) (expands_first _ _ _ _ A)).
    - specialize (C _ K). now destruct s; [destruct k|]. }
  induction p as [p IH|p IH|]; [apply Sharp..|]; eapply expands_equal;
    try apply product_expands; try apply product_expands; try eassumption; intros y; cbv beta.
  - rewrite Pos2Nat.inj_xI, <- tech_pow_Rmult, Nat.mul_comm, pow_mult. ring.
  - rewrite Pos2Nat.inj_xO, Nat.mul_comm, pow_mult. ring.
  - now rewrite pow_1.
Qed.

Definition list_derivative n (a : list range) : list range :=
  tabulate n (fun j => mul prec (of_nat (S j)) (entry a (S j))).

(** The entry [S k] of b, if b' = a' * slope. *)
Definition chain (a' slope : list range) (k : nat) : range := div prec (convolve a' slope k) (of_nat (S k)).

Lemma chain_has g g' n a f x slope k : expands n a f x -> (k < n)%nat ->
  has_slope g g' (f x) -> smooth (fun y => g' (f y)) x ->
  encloses k slope (coefficient (fun y => g' (f y)) x) ->
  has (chain (list_derivative (pred n) a) slope k) (coefficient (fun y => g (f y)) x (S k)).
Proof.
  intros [F A] K G G' Slope. rewrite (coefficient_compose g g') by easy.
  apply div_has, of_nat_has. apply convolve_has, Slope. apply (encloses_less (pred n)); [|lia].
  apply tabulate_encloses. intros j J. rewrite coefficient_Derive. apply mul_has, A; [apply of_nat_has|lia].
Qed.

(** The series of g (a), from its first entry and the series of g' (a). *)
Definition list_primitive n (first : range) (a slope : list range) : list range :=
  let a' := list_derivative (pred n) a in recurrence first (fun _ => chain a' slope) n.

Lemma primitive_expands g g' n first a slope f x : expands n a f x -> has first (g (f x)) ->
  has_slope g g' (f x) -> expands n slope (fun y => g' (f y)) x ->
  expands n (list_primitive n first a slope) (fun y => g (f y)) x.
Proof.
  intros A First G [G' Slope]. split.
  - eapply smooth_by_slope; [apply (slope_compose g g'), smooth_slope, A; easy|].
    apply smooth_times, G'. apply smooth_Derive, A.
  - apply recurrence_encloses; [easy|]. intros _ k K _. apply (chain_has g g'); try easy.
    apply (encloses_less n); [easy|lia].
Qed.

Definition list_exp n (a : list range) : list range :=
  recurrence (exp_of prec (entry a 0)) (chain (list_derivative (pred n) a)) n.

Lemma exp_expands n a f x : expands n a f x -> expands n (list_exp n a) (fun y => exp (f y)) x.
Proof.
  intros A. pose proof (smooth_compose exp f x (smooth_exp _) (proj1 A)). split; [easy|].
  apply recurrence_encloses; [apply exp_has, (expands_first _ _ _ _ A)|].
  intros s k K. apply (chain_has exp exp); auto using slope_exp.
Qed.

Fixpoint list_sin_cos (first : range) (a' : list range) (n : nat) : list range * list range :=
  match n with
  | O => ([sin_of prec first], [cos_of prec first])
  | S k =>
      let (sine, cosine) := list_sin_cos first a' k in
      (extend k sine (chain a' cosine k), extend k cosine (chain a' (map neg sine) k))
  end.

Lemma sin_cos_expands n a f x : expands n a f x ->
  let both := list_sin_cos (entry a 0) (list_derivative (pred n) a) n in
  expands n (fst both) (fun y => sin (f y)) x /\ expands n (snd both) (fun y => cos (f y)) x.
Proof.
  intros A. cbv zeta. pose proof (expands_first _ _ _ _ A) as First.
  pose proof (smooth_compose sin f x (proj1 (smooth_sin_cos _)) (proj1 A)) as Sin.
  pose proof (smooth_compose cos f x (proj2 (smooth_sin_cos _)) (proj1 A)) as Cos.
  enough (H : forall k, (k <= n)%nat ->
    let both := list_sin_cos (entry a 0) (list_derivative (pred n) a) k in
    encloses k (fst both) (coefficient (fun y => sin (f y)) x) /\
    encloses k (snd both) (coefficient (fun y => cos (f y)) x)) by (split; (split; [easy|now apply H])).
  induction k as [|k IH]; intros K; cbn [list_sin_cos].
  - split; apply encloses_first; [now apply sin_has|now apply cos_has].
  - destruct list_sin_cos, IH; [lia|]. split; (apply extend_encloses; [easy|]).
    + apply (chain_has sin cos); auto using slope_sin.
    + apply (chain_has cos (fun y => -1 * sin y)); auto using slope_cos, smooth_times, smooth_constant.
      now apply (opposite_encloses _ _ (fun y => sin (f y))).
Qed.

(** The series of a ^ q, for a real [q]. *)
Definition list_real_power n (first q : range) (a : list range) : list range :=
  let weighted k j := mul prec (sub prec (mul prec q (of_nat (S j))) (of_nat (k - j))) (entry a (S j)) in
  let weights k := tabulate k (fun j => if is_zero (entry a (S j)) then zero else weighted k j) in
  recurrence first (fun b k => div prec (convolve (weights k) b k) (mul prec (entry a 0) (of_nat (S k)))) n.

Lemma real_power_expands g q n first exponent a f x : expands n a f x -> is_power q g (f x) ->
  has first (g (f x)) -> has exponent q ->
  expands n (list_real_power n first exponent a) (fun y => g (f y)) x.
Proof.
  intros A G First Q. pose proof (expands_first _ _ _ _ A). destruct A as [F A].
  split; [exact (smooth_compose g f x (smooth_power _ _ _ G) F)|].
  apply recurrence_encloses; [easy|]. intros b k K B. rewrite (coefficient_power q) by easy.
  apply div_has; [|auto using mul_has, of_nat_has]. apply convolve_has, B.
  apply tabulate_encloses. intros j J. assert (C := A (S j) ltac:(lia)). destruct is_zero eqn:Z.
  - rewrite (is_zero_sound _ _ C Z), Rmult_0_r. apply zero_has.
  - auto using mul_has, sub_has, of_nat_has.
Qed.

Definition list_reciprocal n (k : nat) (a : list range) : list range :=
  list_real_power n (inv prec (nth_power prec (entry a 0) (S k))) (neg (of_nat (S k))) a.

Lemma reciprocal_expands n k a f x :
  expands n a f x -> f x <> 0 -> expands n (list_reciprocal n k a) (fun y => / f y ^ S k) x.
Proof.
  intros A X. pose proof (expands_first _ _ _ _ A).
  apply (real_power_expands (fun y => / y ^ S k) (- INR (S k)));
    auto using is_power_inverse_power, inv_has, nth_power_has, neg_has, of_nat_has.
Qed.

Definition list_apply n (g : analytic) (a : list range) : list range :=
  let first := entry a 0 in
  match g with
  | Reciprocal k => list_reciprocal n k a
  | SquareRoot => list_real_power n (sqrt_of prec first) (of_Q prec (1 # 2)) a
  | RationalPower q => list_real_power n (raise prec first q) (of_Q prec q) a
  | Exponential => list_exp n a
  | Logarithm => list_primitive n (ln_of prec first) a (list_reciprocal n 0 a)
  | Sine => fst (list_sin_cos first (list_derivative (pred n) a) n)
  | Cosine => snd (list_sin_cos first (list_derivative (pred n) a) n)
  | Arctangent =>
      list_primitive n (atan_of prec first) a (list_reciprocal n 0 (list_sum [one] (list_power n a 2)))
  end.

Lemma apply_expands n g a f x : expands n a f x -> is_analytic_on g (entry a 0) = true ->
  expands n (list_apply n g a) (fun y => analytic_function g (f y)) x.
Proof.
  intros A G. pose proof (expands_first _ _ _ _ A) as First.
  assert (Inverse : forall b h, expands n b h x -> h x <> 0 ->
    expands n (list_reciprocal n 0 b) (fun y => / h y) x).
  { intros b h B H. eapply expands_equal, reciprocal_expands, H; [|easy].
    intros y. cbv beta. now rewrite pow_1. }
  destruct g; try apply (is_positive_sound _ _ First) in G; cbn [list_apply analytic_function].
  - apply reciprocal_expands, (has_nonzero _ _ First G). exact A.
  - apply (real_power_expands sqrt (1 / 2)); auto using is_power_sqrt, sqrt_has. apply (of_Q_has _ (1 # 2)).
  - apply (real_power_expands (fun y => power y (Q2R q)) (Q2R q));
      auto using is_power_power, raise_has, of_Q_has.
  - now apply exp_expands.
  - apply (primitive_expands ln Rinv); auto using ln_has, slope_ln, Rgt_not_eq.
  - now apply sin_cos_expands.
  - now apply sin_cos_expands.
  - apply (primitive_expands atan (fun y => / (1 + y ^ 2))); auto using atan_has, slope_atan.
    apply Inverse; [|nra]. apply sum_expands;
      [apply constant_expands, one_has|now apply (power_expands _ _ _ _ 2)].
Qed.

End Arithmetic.

(** * Forms: expressions in which everything that is not analytic is held *)

Inductive form :=
| Held (e : expr) (r : range)
| Moved (variable : nat)
| Opposite (a : form)
| Plus (a b : form)
| Times (a b : form)
| Raised (a : form) (exponent : positive)
| Applied (g : analytic) (a : form).

(** The value with what is held at [point], and the moved variables at [y]. *)
Fixpoint value (point : list R) (y : nat -> R) (t : form) : R :=
  match t with
  | Held e _ => eval point e
  | Moved i => y i
  | Opposite a => - value point y a
  | Plus a b => value point y a + value point y b
  | Times a b => value point y a * value point y b
  | Raised a p => value point y a ^ Pos.to_nat p
  | Applied g a => analytic_function g (value point y a)
  end.

(** What is held lies in its range. *)
Fixpoint fits (point : list R) (t : form) : Prop :=
  match t with
  | Held e r => has r (eval point e)
  | Moved _ => True
  | Opposite a | Raised a _ | Applied _ a => fits point a
  | Plus a b | Times a b => fits point a /\ fits point b
  end.

Lemma value_equal point y z t : (forall i, y i = z i) -> value point y t = value point z t.
Proof. intros E. induction t; cbn [value]; congruence. Qed.

Fixpoint mentions (variables : nat -> bool) (e : expr) : bool :=
  match e with
  | Var i => variables i
  | Int _ | Pi => false
  | Pow a _ | Unary _ a => mentions variables a
  | Binary _ a b => mentions variables a ||| mentions variables b
  end.

Definition as_rational (e : expr) : option Q :=
  match e with Int n => Some (n # 1) | Binary Div (Int n) (Int (Zpos d)) => Some (n # d) | _ => None end.

Lemma as_rational_eval point e q : as_rational e = Some q -> eval point e = Q2R q.
Proof.
  destruct e as [|n| | | |[] [|n| | | |] [|[]| | | |]]; intros [= <-]; [symmetry; apply Q2R_integer|easy].
Qed.

Section Hold.
Context (range_of : expr -> range) (moves : nat -> bool).

(** An absolute value is opened if its argument has one sign. *)
Fixpoint form_of (e : expr) : form :=
  let held e := Held e (range_of e) in
  if negb (mentions moves e) then held e else
  match e with
  | Var i => Moved i
  | Pow a (S n) => Raised (form_of a) (Pos.of_succ_nat n)
  | Unary Neg a => Opposite (form_of a)
  | Unary Inv a =>
      match form_of a with
      | Raised base p => Applied (Reciprocal (pred (Pos.to_nat p))) base
      | base => Applied (Reciprocal 0) base
      end
  | Unary Sqrt a => Applied SquareRoot (form_of a)
  | Unary Exp a => Applied Exponential (form_of a)
  | Unary Ln a => Applied Logarithm (form_of a)
  | Unary Sin a => Applied Sine (form_of a)
  | Unary Cos a => Applied Cosine (form_of a)
  | Unary Atan a => Applied Arctangent (form_of a)
  | Unary Abs a =>
      let r := range_of a in
      if is_nonnegative r then form_of a else if is_nonpositive r then Opposite (form_of a) else held e
  | Binary Add a b => Plus (form_of a) (form_of b)
  | Binary Sub a b => Plus (form_of a) (Opposite (form_of b))
  | Binary Mul a b => Times (form_of a) (form_of b)
  | Binary Div a b => Times (form_of a) (Applied (Reciprocal 0) (form_of b))
  | Binary Power a b =>
      match as_rational b with Some q => Applied (RationalPower q) (form_of a) | None => held e end
  | _ => held e
  end.

Lemma form_of_correct point e : (forall e, has (range_of e) (eval point e)) ->
  fits point (form_of e) /\ value point (fun i => nth i point 0) (form_of e) = eval point e.
Proof.
  intros H. induction e as [i|n| |a [A A'] n|op a [A A']|op a [A A'] b [B B']]; cbn [form_of];
    (destruct negb; [now split; [apply H|]|]); [| | |destruct n|destruct op|destruct op];
    try (now split; [apply H|]);
    try (cbn [fits value eval analytic_function]; now rewrite ?A', ?B', ?pow_1, ?SuccNat2Pos.id_succ).
  - cbn [eval]. rewrite <- A'. destruct (form_of a); (split; [exact A|]); try (cbn; now rewrite Rmult_1_r).
    cbn [value analytic_function]. now rewrite Nat.succ_pred_pos by apply Pos2Nat.is_pos.
  - destruct (signs_sound _ _ (H a)) as [Above Below].
    destruct is_nonnegative; [|destruct is_nonpositive; [|now split; [apply H|]]]; (split; [easy|]); cbn.
    + now rewrite Rabs_pos_eq by auto.
    + now rewrite Rabs_left1, A' by auto.
  - destruct (as_rational b) eqn:Q; [|now split; [apply H|]]. split; [easy|].
    cbn. now rewrite A', (as_rational_eval _ _ _ Q).
Qed.

End Hold.

(** * Expansions over a box *)

Definition put {A} (y : nat -> A) (x : nat) (z : A) (i : nat) : A := if Nat.eqb i x then z else y i.

Definition in_box (box : nat -> I.type) (y : nat -> R) : Prop := forall i, inside (box i) (y i).

Lemma in_box_put box y x side z : in_box box y -> inside side z -> in_box (put box x side) (put y x z).
Proof. intros Y Z i. unfold put. now destruct Nat.eqb. Qed.

Lemma in_box_move box y x z : in_box box y -> inside (box x) z -> in_box box (put y x z).
Proof. intros Y Z i. unfold put. now destruct (Nat.eqb_spec i x) as [->|]. Qed.

Definition both {A B C} (f : A -> B -> C) (a : option A) (b : option B) : option C :=
  match a, b with Some a, Some b => Some (f a b) | _, _ => None end.

(** The series in the variable [x] up to the order [n], if the form is analytic on the box. *)
Fixpoint expand prec (box : nat -> I.type) (x n : nat) (t : form) : option (list range) :=
  let expand := expand prec box x n in
  match t with
  | Held _ r => Some [r]
  | Moved i => Some (if Nat.eqb i x then [plain (box i); one] else [plain (box i)])
  | Opposite a => option_map (map neg) (expand a)
  | Plus a b => both (list_sum prec) (expand a) (expand b)
  | Times a b => both (list_product prec n) (expand a) (expand b)
  | Raised a p => option_map (fun a => list_power prec n a p) (expand a)
  | Applied g a =>
      match expand a with
      | Some a => if is_analytic_on g (entry a 0) then Some (list_apply prec n g a) else None
      | None => None
      end
  end.

Lemma expand_correct prec box x n point y z t : in_box box (put y x z) -> fits point t ->
  forall s, expand prec box x n t = Some s -> expands n s (fun z => value point (put y x z) t) z.
Proof.
  intros Y. induction t as [e r|i|a A|a A b B|a A b B|a A p|g a A]; cbn [expand fits value]; intros Fits s;
    repeat destruct (expand prec box x n _); try easy; try destruct is_analytic_on eqn:G; intros [= <-].
  - now apply constant_expands.
  - generalize (plain_has _ _ (Y i)). unfold put.
    destruct Nat.eqb; [apply identity_expands|apply constant_expands].
  - apply opposite_expands; auto.
  - destruct Fits. apply sum_expands; auto.
  - destruct Fits. apply product_expands; auto.
  - apply power_expands; auto.
  - apply apply_expands; auto.
Qed.

Lemma expand_value prec box x n point y t s : in_box box y -> fits point t ->
  expand prec box x n t = Some s -> has (entry s 0) (value point y t).
Proof.
  intros Y Fits E. apply (expand_correct _ _ _ _ point y (y x)), expands_first in E; auto using in_box_move.
  rewrite (value_equal _ _ (put y x (y x))); [easy|]. intros i. unfold put.
  now destruct (Nat.eqb_spec i x) as [->|].
Qed.

(** The coefficients up to [n] at the middle, and the next one on the whole side. *)
Definition taylor_form prec box x (middle : I.type) n (t : form) (on_side : list range) :=
  option_map (fun s => extend n s (entry on_side (S n))) (expand prec (put box x middle) x n t).

Theorem taylor_form_correct prec box x middle n t on_side s point y m :
  expand prec box x (S n) t = Some on_side -> taylor_form prec box x middle n t on_side = Some s ->
  fits point t -> in_box box y -> inside (box x) m -> inside middle m ->
  exists c, encloses (S n) s c /\ c O = value point (put y x m) t /\
    value point y t = sum_f_R0 (fun k => c k * (y x - m) ^ k) (S n).
Proof.
  unfold taylor_form. intros Side. destruct (expand _ (put _ _ _)) as [centre|] eqn:Centre; intros [= <-].
  intros Fits Y M Middle. set (f := fun z => value point (put y x z) t).
  assert (Way : forall z, Rmin m (y x) <= z <= Rmax m (y x) -> expands (S n) on_side f z).
  { intros z Z. apply (expand_correct prec box), Side; [|easy]. apply in_box_move; [easy|].
    revert Z. apply inside_convex; [apply Rmin_case|apply Rmax_case]; auto. }
  destruct (taylor_theorem n f m (y x)) as (z & Z & E); [apply Way|].
  exists (fun k => if Nat.leb k n then coefficient f m k else coefficient f z k). split; [|split; [easy|]].
  - apply extend_encloses; [intros k K; rewrite leb_correct by easy|rewrite leb_correct_conv by auto].
    + revert k K. apply (expand_correct prec (put box x middle)), Centre; auto using in_box_put.
    + now apply Way.
  - rewrite tech5, leb_correct_conv by auto. erewrite sum_eq by (intros k K; now rewrite leb_correct).
    rewrite <- E. apply value_equal. intros i. unfold put. now destruct (Nat.eqb_spec i x) as [->|].
Qed.
