(** The intervals of the Interval library, made safe for numbers like exp (- 10 ^ 9).

    The library adds two floats by shifting one to the exponent of the other, which for such a number would
    take a billion bits. So the operands are first widened, by far less than the rounding error. *)

From Coq Require Import Bool Lia.
From Bignums Require Import BigZ.
From Interval Require Import Specific_bigint Specific_ops Float Float_full Xreal Basic Interval.
Require Import OrthantLanguage.

Module F := SpecificFloat BigIntRadix2.
Module I := FloatIntervalFull F.

Definition inside (i : I.type) (x : R) : Prop := contains (I.convert i) (Xreal x).

(** * Integers *)

Definition exactly (n : bigZ) : I.type := let x := Specific_ops.Float n 0%bigZ in Float.Ibnd x x.

Lemma exactly_inside n : inside (exactly n) (IZR (BigZ.to_Z n)).
Proof.
  assert (E : F.toX (Specific_ops.Float n 0%bigZ) = Xreal (IZR (BigZ.to_Z n))).
  { unfold F.toX, F.toF. generalize (BigIntRadix2.mantissa_sign_correct n). unfold BigIntRadix2.MtoZ.
    destruct BigIntRadix2.mantissa_sign as [| [] m]; [intros -> | intros [-> _] ..]; reflexivity. }
  unfold inside, exactly, I.convert. change I.F.toX with F.toX. rewrite E. cbn. lra.
Qed.

(** * Widening. These guesses need no proof, since [widen] checks them. *)

Definition widen (i guess : I.type) : I.type := if I.subset i guess then guess else i.

Lemma widen_inside i guess x : inside i x -> inside (widen i guess) x.
Proof. unfold widen. destruct I.subset eqn:E; [| easy]. intros H. exact (I.subset_correct _ _ _ H E). Qed.

(** The binary exponent of a float, unless it is zero or infinite. *)
Definition magnitude (x : F.type) : option bigZ :=
  match x with
  | Specific_ops.Float m _ => if BigZ.eqb m 0 then None else Some (F.mag x)
  | _ => None
  end.

(** Shifts by this many bits are quick, and no certificate has such a precision. *)
Definition far : bigZ := 8192.

(** A float of the sign of [x] and the size 2 ^ e. *)
Definition resized (x : F.type) (e : bigZ) : F.type :=
  Specific_ops.Float (match F.cmp x F.zero with Xlt => -1 | _ => 1 end)%bigZ e.

(** Whether the end [x] moves away from zero as its interval grows. [side] is [Xlt] for a lower end. *)
Definition faces_out (side : Xcomparison) (x : F.type) : bool :=
  match side, F.cmp x F.zero with Xlt, Xlt | Xgt, Xgt => true | _, _ => false end.

(** An end in place of [x] that is zero, or not far smaller than 2 ^ [size]. *)
Definition not_tiny side (x : F.type) (size : option bigZ) : F.type :=
  match magnitude x, size with
  | Some own, Some size =>
      let least := (size - far)%bigZ in
      if BigZ.ltb own least then (if faces_out side x then resized x least else F.zero) else x
  | _, _ => x
  end.

(** An end in place of [x] that is infinite, or at most 2 ^ [most] in size. *)
Definition not_huge side (x : F.type) (most : bigZ) : F.type :=
  match magnitude x with
  | Some own => if BigZ.ltb most own then (if faces_out side x then F.nan else resized x most) else x
  | None => x
  end.

(** Widens [i] so that its ends are neither tiny nor larger than 2 ^ [most]. *)
Definition moderate (most : bigZ) (i : I.type) : I.type :=
  let move side x := not_huge side (not_tiny side x (Some 0%bigZ)) most in
  widen i (Float.Ibnd (move Xlt (I.lower i)) (move Xgt (I.upper i))).

(** Widens [i] so that its ends are not tiny beside those of [other]. *)
Definition beside (other i : I.type) : I.type :=
  let move side x y := not_tiny side x (magnitude y) in
  widen i (Float.Ibnd (move Xlt (I.lower i) (I.lower other)) (move Xgt (I.upper i) (I.upper other))).

Definition far_apart (x y : F.type) : bool :=
  match x, y with
  | Specific_ops.Float _ d, Specific_ops.Float _ e => BigZ.ltb far (BigZ.abs (d - e))
  | _, _ => false
  end.

(** The floor of the lower end, if that is not huge. This too is only a guess. *)
Definition lowest_integer (i : I.type) : Z :=
  match F.toF (F.nearbyint_DN rnd_DN (I.lower (moderate far i))) with
  | Basic.Float negative m e => Z.shiftl (if negative then Zneg m else Zpos m) e
  | _ => 0%Z
  end.

(** * The operations that need care *)

Definition interval_add prec (i j : I.type) : I.type :=
  if far_apart (I.lower i) (I.lower j) || far_apart (I.upper i) (I.upper j)
  then I.add prec (beside j i) (beside i j)
  else I.add prec i j.

Lemma interval_add_inside prec i j x y : inside i x -> inside j y -> inside (interval_add prec i j) (x + y).
Proof.
  intros Hx Hy. unfold interval_add.
  destruct orb; apply (I.add_correct _ _ _ (Xreal x) (Xreal y)); try apply widen_inside; assumption.
Qed.

(** The library subtracts an argument below 1 from 1, so a tiny one is inverted first. *)
Definition float_ln prec (x : F.type) : I.type :=
  if BigZ.ltb (F.mag x) (- far) then I.neg (I.ln prec (I.inv prec (Float.Ibnd x x))) else I.T.ln_fast prec x.

Lemma float_ln_inside prec x r : F.toX x = Xreal r -> 0 < r -> inside (float_ln prec x) (ln r).
Proof.
  assert (log : forall y, 0 < y -> Xln (Xreal y) = Xreal (ln y)).
  { intros y H. cbn. unfold Xln'. now rewrite is_positive_true. }
  intros E H. unfold inside, float_ln. destruct BigZ.ltb.
  - rewrite <- (Ropp_involutive (ln r)), <- ln_Rinv by easy. apply (I.neg_correct _ (Xreal _)).
    rewrite <- log by now apply Rinv_0_lt_compat. apply I.ln_correct.
    replace (Xreal (/ r)) with (Xinv (Xreal r)) by (cbn; unfold Xinv'; rewrite is_zero_false by lra; easy).
    apply I.inv_correct. unfold I.convert. change I.F.toX with F.toX. rewrite E. cbn. lra.
  - rewrite <- log, <- E by easy. apply I.T.ln_fast_correct.
Qed.

Definition is_above_zero (x : F.type) : bool := match F.cmp x F.zero with Xgt => true | _ => false end.

Lemma is_above_zero_sound x : is_above_zero x = true -> exists r, F.toX x = Xreal r /\ 0 < r.
Proof.
  unfold is_above_zero. rewrite F.cmp_correct. destruct x as [| m e]; [easy |].
  change (F.classify _) with Sig.Freal. cbv iota. rewrite F.zero_correct.
  destruct F.toX as [| r]; [easy |]. cbn. destruct (Raux.Rcompare_spec r 0); try easy. now exists r.
Qed.

(** The logarithms of the positive members. For a single number, one evaluation gives both ends. *)
Definition interval_ln prec (i : I.type) : I.type :=
  match i with
  | Float.Ibnd l u =>
      if is_above_zero l && I.subset i (Float.Ibnd l l) then float_ln prec l else
      I.meet (if is_above_zero l then I.upper_extent (float_ln prec l) else I.whole)
             (if is_above_zero u then I.lower_extent (float_ln prec u) else I.whole)
  | Float.Inan => I.whole
  end.

Lemma interval_ln_inside prec i x : inside i x -> 0 < x -> inside (interval_ln prec i) (ln x).
Proof.
  destruct i as [| l u]; [intros; apply I.whole_correct |]. intros H P. unfold interval_ln.
  destruct andb eqn:S.
  { apply andb_prop in S as [(r & E & _)%is_above_zero_sound [L U]%(I.subset_correct _ _ _ H)].
    change I.F.toX with F.toX in *. rewrite E in *. apply float_ln_inside; [rewrite E; f_equal |]; lra. }
  clear S. destruct H as [L U]. change I.F.toX with F.toX in *.
  apply I.meet_correct; destruct is_above_zero eqn:A; try apply I.whole_correct;
    apply is_above_zero_sound in A as (r & E & Hr); rewrite E in *.
  - apply I.upper_extent_correct with (ln r); [now apply float_ln_inside | now apply ln_le].
  - apply I.lower_extent_correct with (ln r); [now apply float_ln_inside | now apply ln_le].
Qed.
