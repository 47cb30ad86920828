(** Arithmetic on ranges: intervals that also know when a value is not zero, or is an integer.

    Each operation encloses Coq's total function, so the range of [/ x] has 0 in it if that of [x] does. *)

From Coq Require Import Bool Lia QArith Qreals.
From Bignums Require Import BigQ.
From Interval Require Import Xreal Basic.
Require Import OrthantBasics OrthantSyntax OrthantIntervals.
Local Open Scope R_scope.
Local Open Scope lazy_bool_scope.

(** Takes apart the tests in the hypotheses. Tests use [&&&] and [|||], which compute only what they need. *)
Ltac split_tests :=
  repeat match goal with
  | H : (_ &&& _) = true |- _ => apply andb_prop in H as [? ?]
  | H : (_ ||| _) = true |- _ => apply orb_prop in H as [? | ?]
  | H : false = true |- _ => discriminate H
  end.

Definition rational (q : bigQ) : R := Q2R (BigQ.to_Q q).

Lemma rational_Qz n : rational (BigQ.Qz n) = IZR (BigZ.to_Z n).
Proof. unfold rational, Q2R. cbn. field. Qed.

Lemma Q2R_integer n : Q2R (n # 1) = IZR n.
Proof. unfold Q2R. cbn. field. Qed.

(** * Facts about the functions *)

Lemma ln_nonpositive x : x <= 0 -> ln x = 0.
Proof. intros H. unfold ln. destruct Rlt_dec; [exfalso; lra | easy]. Qed.

Lemma falling_first n k : falling n (S k) = n * falling (n - 1) k.
Proof. induction k as [| k IH]; [cbn; ring |]. cbn [falling] in *. rewrite IH, S_INR. ring. Qed.

Lemma falling_self n : falling (INR n) n = factorial (INR n).
Proof. rewrite factorial_INR, <- (falling_fact n n), Nat.sub_diag by easy. cbn. ring. Qed.

Lemma falling_nonnegative k : forall n, 0 <= falling (INR n) k.
Proof.
  induction k as [| k IH]; [cbn; intros; lra |]. intros [| n]; rewrite falling_first; [cbn; lra |].
  apply Rmult_le_pos; [apply pos_INR |]. rewrite S_INR. now replace (INR n + 1 - 1) with (INR n) by ring.
Qed.

Lemma binom_at_least_0 n k : integer n -> 0 <= n -> 0 <= binom n k.
Proof.
  intros I H. destruct (integer_nat n I H) as [i ->]. unfold binom. destruct Rlt_dec; [lra |].
  apply Rdiv_le_0_compat; [apply falling_nonnegative | apply factorial_pos].
Qed.

(** By Pascal's rule, upwards and downwards from n = 0. *)
Lemma binom_is_integer n k : integer n -> integer (binom n k).
Proof.
  intros [m ->]. unfold binom, factorial. destruct Rlt_dec as [_ | _]; [apply integer_IZR |].
  set (b n j := falling n j / INR (Factorial.fact j)). change (integer (b (IZR m) (natural k))).
  assert (pascal : forall n j, b (n + 1) (S j) = b n (S j) + b n j).
  { intros n j. unfold b. rewrite falling_first, fact_simpl, mult_INR, S_INR. cbn [falling].
    replace (n + 1 - 1) with n by ring. pose proof (pos_INR j). field. split; [apply INR_fact_neq_0 | lra]. }
  revert m. induction (natural k) as [| j IH]; [exists 1%Z; unfold b; cbn; field |].
  apply Z.peano_ind; [exists 0%Z; unfold b; rewrite falling_first; lra | |]; intros m H.
  - rewrite succ_IZR, pascal. now apply integer_plus.
  - rewrite <- (Z.succ_pred m), succ_IZR, pascal in H.
    destruct (integer_minus _ _ H (IH (Z.pred m))) as [d E]. exists d. lra.
Qed.

Lemma factorial_monotone x y : x <= y -> factorial x <= factorial y.
Proof. intros H%Raux.Zfloor_le. apply le_INR, fact_le. unfold natural. lia. Qed.

Lemma whole_turns x k : sin (x - IZR k * (2 * PI)) = sin x /\ cos (x - IZR k * (2 * PI)) = cos x.
Proof.
  replace (IZR k * (2 * PI)) with (2 * (IZR k * PI)) by ring.
  rewrite sin_minus, cos_minus, sin_2a, cos_2a_sin, (sin_eq_0_1 (IZR k * PI)) by now exists k. split; ring.
Qed.

Lemma powerRZ_opposite x n : powerRZ x n = if Z.even n then powerRZ (- x) n else - powerRZ (- x) n.
Proof.
  assert (P : forall p, x ^ Pos.to_nat p
                = if Z.even (Zpos p) then (- x) ^ Pos.to_nat p else - (- x) ^ Pos.to_nat p).
  { intros [p | p |]; cbn [Z.even]; [rewrite Pos2Nat.inj_xI | rewrite Pos2Nat.inj_xO | simpl; ring];
      cbn [pow]; rewrite !pow_sqr, Rmult_opp_opp; ring. }
  destruct n as [| p | p]; [easy | apply P |]. cbn [powerRZ]. rewrite P.
  destruct p; cbn [Z.even]; now rewrite ?Rinv_opp.
Qed.

Lemma power_of_power x p q : 0 < x -> power (power x p) q = power x (p * q).
Proof. intros H. rewrite power_exp, ln_power, power_exp by auto using power_pos. f_equal. ring. Qed.

Module Range.

(** [logarithm] says that the exponential is an integer. It shows that 2 ^ n = exp (n ln 2) is one. *)
Record range := { interval : I.type; nonzero : bool; whole : bool; logarithm : bool }.

Record has (r : range) (x : R) : Prop := {
  has_inside : inside (interval r) x;
  has_nonzero : nonzero r = true -> x <> 0;
  has_whole : whole r = true -> integer x;
  has_logarithm : logarithm r = true -> integer (exp x) }.

Create HintDb range discriminated.
#[export] Hint Constants Opaque : range.

Definition make i (nonzero whole logarithm : bool) : range :=
  Build_range i (nonzero ||| match I.sign_strict i with Xlt | Xgt => true | _ => false end) whole logarithm.

Definition plain i := make i false false false.

Lemma make_has i n w l x :
  inside i x -> (n = true -> x <> 0) -> (w = true -> integer x) -> (l = true -> integer (exp x)) ->
  has (make i n w l) x.
Proof.
  intros H N W L. split; auto. destruct n; [exact N |]. cbn. generalize (I.sign_strict_correct i).
  destruct I.sign_strict; try easy; intros S _; destruct (S _ H) as [_ S']; cbn in S'; lra.
Qed.

Lemma plain_has i x : inside i x -> has (plain i) x.
Proof. intros. now apply make_has. Qed.

(** * Tests *)

Definition is_nonnegative r := match I.sign_large (interval r) with Xeq | Xgt => true | _ => false end.
Definition is_nonpositive r := match I.sign_large (interval r) with Xeq | Xlt => true | _ => false end.
Definition is_positive r := nonzero r &&& is_nonnegative r.
Definition is_zero r := is_nonnegative r &&& is_nonpositive r.
Definition is_empty r := I.is_empty (interval r) ||| (nonzero r &&& is_zero r).
Definition is_natural r := whole r &&& is_nonnegative r.

Definition within a b :=
  implb (nonzero b) (nonzero a) &&& implb (whole b) (whole a) &&& implb (logarithm b) (logarithm a)
  &&& I.subset (interval a) (interval b).

Lemma signs_sound r x : has r x -> (is_nonnegative r = true -> 0 <= x) /\ (is_nonpositive r = true -> x <= 0).
Proof.
  intros [H _ _ _]. unfold is_nonnegative, is_nonpositive. generalize (I.sign_large_correct (interval r)).
  destruct I.sign_large; try easy; intros S; specialize (S _ H); [injection S; lra | easy ..].
Qed.

Lemma is_nonnegative_sound r x : has r x -> is_nonnegative r = true -> 0 <= x.
Proof. apply signs_sound. Qed.

Lemma is_positive_sound r x : has r x -> is_positive r = true -> 0 < x.
Proof.
  intros H [N%(has_nonzero _ _ H) P%(is_nonnegative_sound _ _ H)]%andb_prop. lra.
Qed.

Lemma is_zero_sound r x : has r x -> is_zero r = true -> x = 0.
Proof. intros [P N]%signs_sound [?%P ?%N]%andb_prop. lra. Qed.

Lemma not_empty r x : has r x -> is_empty r = false.
Proof.
  intros H. apply not_true_is_false. unfold is_empty. intros E. split_tests.
  - eapply I.is_empty_correct; [apply H | easy].
  - eapply has_nonzero, is_zero_sound; eassumption.
Qed.

Lemma within_sound a b x : has a x -> within a b = true -> has b x.
Proof.
  unfold within. intros [H N W L] E. split_tests. rewrite implb_true_iff in *.
  split; auto. eapply I.subset_correct; eassumption.
Qed.

(** * Sets *)

Definition entire := plain I.whole.
Definition nonzeros := make I.whole true false false.
Definition integers := make I.whole false true false.
Definition zero := make I.zero false true true.
Definition at_least r := plain (I.upper_extent (interval r)).
Definition at_most r := plain (I.lower_extent (interval r)).
Definition without_zero r := Build_range (interval r) true (whole r) (logarithm r).
Definition nonnegatives := at_least zero.
Definition positives := without_zero nonnegatives.
Definition negatives := without_zero (at_most zero).
Definition of_integer n := make (exactly n) false true (BigZ.eqb n 0).
Definition of_Z n := of_integer (BigZ.of_Z n).
Definition one := of_Z 1.

(** The ends of a range of integers move inwards, to integers. *)
Definition meet a b :=
  let i := I.meet (interval a) (interval b) in
  let is_whole := whole a ||| whole b in
  make (if is_whole then I.meet (I.nearbyint rnd_UP i) (I.nearbyint rnd_DN i) else i)
    (nonzero a ||| nonzero b) is_whole (logarithm a ||| logarithm b).

Definition hull a b :=
  if is_empty a then b else if is_empty b then a else
  make (I.join (interval a) (interval b))
    (nonzero a &&& nonzero b) (whole a &&& whole b) (logarithm a &&& logarithm b).

Definition unless_empty r (f : range -> range) := if is_empty r then r else f r.

(** Applies one function each to the negative members of [r], to its zero, and to its positive members. *)
Definition by_sign r (on_negative on_zero on_positive : range -> range) :=
  if is_positive r then on_positive r else
  hull (unless_empty (meet r negatives) on_negative)
    (hull (unless_empty (meet r zero) on_zero) (unless_empty (meet r positives) on_positive)).

Lemma entire_has x : has entire x.
Proof. apply plain_has, I.whole_correct. Qed.

Lemma nonzeros_has x : x <> 0 -> has nonzeros x.
Proof. intros. apply make_has; try easy; apply I.whole_correct. Qed.

Lemma integers_has x : integer x -> has integers x.
Proof. intros. apply make_has; try easy; apply I.whole_correct. Qed.

Lemma zero_has : has zero 0.
Proof.
  apply make_has; rewrite ?exp_0; auto using integer_IZR; try discriminate.
  unfold inside. rewrite I.zero_correct. cbn. lra.
Qed.

Lemma at_least_has r x y : has r y -> y <= x -> has (at_least r) x.
Proof. intros [H _ _ _] L. now apply plain_has, I.upper_extent_correct with y. Qed.

Lemma at_most_has r x y : has r y -> x <= y -> has (at_most r) x.
Proof. intros [H _ _ _] L. now apply plain_has, I.lower_extent_correct with y. Qed.

Lemma without_zero_has r x : has r x -> x <> 0 -> has (without_zero r) x.
Proof. intros [] ?. now split. Qed.

Lemma nonnegatives_has x : 0 <= x -> has nonnegatives x.
Proof. apply at_least_has, zero_has. Qed.

Lemma positives_has x : 0 < x -> has positives x.
Proof. intros. apply without_zero_has; [apply nonnegatives_has |]; lra. Qed.

Lemma negatives_has x : x < 0 -> has negatives x.
Proof. intros. apply without_zero_has; [apply (at_most_has _ _ _ zero_has) |]; lra. Qed.

Lemma of_integer_has n : has (of_integer n) (IZR (BigZ.to_Z n)).
Proof.
  apply make_has; auto using exactly_inside, integer_IZR; try discriminate.
  rewrite BigZ.spec_eqb. intros ->%Z.eqb_eq. change (BigZ.to_Z 0) with 0%Z. rewrite exp_0. apply integer_IZR.
Qed.

Lemma of_Z_has n : has (of_Z n) (IZR n).
Proof. rewrite <- (BigZ.spec_of_Z n) at 2. apply of_integer_has. Qed.

Lemma one_has : has one 1.
Proof. apply of_Z_has. Qed.

Lemma meet_has a b x : has a x -> has b x -> has (meet a b) x.
Proof.
  intros [A] [B]. pose proof (I.meet_correct _ _ _ A B) as H.
  assert (W : (whole a ||| whole b) = true -> integer x) by (intros; split_tests; auto).
  apply make_has; [| intros; split_tests; auto ..]. destruct (whole a ||| whole b); [| exact H].
  destruct W as [n ->]; [easy |]. apply I.meet_correct.
  - rewrite <- (Raux.Zceil_IZR n). exact (I.nearbyint_correct rnd_UP _ _ H).
  - rewrite <- (Raux.Zfloor_IZR n). exact (I.nearbyint_correct rnd_DN _ _ H).
Qed.

Lemma hull_has a b x : has a x \/ has b x -> has (hull a b) x.
Proof.
  unfold hull. intros [H | H]; rewrite (not_empty _ _ H); destruct is_empty; try exact H;
    destruct H; (apply make_has; [apply I.join_correct | intros; split_tests ..]); auto.
Qed.

Lemma unless_empty_has r f x y : has r x -> has (f r) y -> has (unless_empty r f) y.
Proof. intros H. unfold unless_empty. now rewrite (not_empty _ _ H). Qed.

#[export] Hint Resolve entire_has nonzeros_has integers_has zero_has one_has without_zero_has nonnegatives_has
  positives_has negatives_has of_Z_has meet_has : range.

Lemma by_sign_has r f g h x y : has r x ->
  (forall part, has part x -> x < 0 -> has (f part) y) ->
  (forall part, has part x -> x = 0 -> has (g part) y) ->
  (forall part, has part x -> 0 < x -> has (h part) y) -> has (by_sign r f g h) y.
Proof.
  intros H N Z P. unfold by_sign. destruct is_positive eqn:E; [eauto using is_positive_sound |].
  apply hull_has. destruct (Rtotal_order x 0) as [S | [-> | S]];
    [left | right; apply hull_has; left | right; apply hull_has; right];
    eapply unless_empty_has; eauto 6 with range.
Qed.

(** * Arithmetic *)

Definition neg r := Build_range (I.neg (interval r)) (nonzero r) (whole r) false.
Definition abs r := make (I.abs (interval r)) (nonzero r) (whole r) false.
Definition floor_of r := make (I.nearbyint rnd_DN (interval r)) false true false.
Definition max a b := meet (hull a b) (meet (at_least a) (at_least b)).
Definition min a b := meet (hull a b) (meet (at_most a) (at_most b)).

Lemma neg_has r x : has r x -> has (neg r) (- x).
Proof.
  intros [H]. split; [exact (I.neg_correct _ _ H) | | | easy]; auto using integer_opp, Ropp_neq_0_compat.
Qed.

Lemma neg_has_opposite r x : has r (- x) -> has (neg r) x.
Proof. intros H%neg_has. now rewrite Ropp_involutive in H. Qed.

Lemma abs_has r x : has r x -> has (abs r) (Rabs x).
Proof.
  intros [H]. apply make_has; [exact (I.abs_correct _ _ H) | | | easy]; auto using integer_abs, Rabs_no_R0.
Qed.

Lemma floor_has r x : has r x -> has (floor_of r) (floor x).
Proof.
  intros [H]. apply make_has; [exact (I.nearbyint_correct rnd_DN _ _ H) | | auto using integer_floor |]; easy.
Qed.

Lemma max_has a b x y : has a x -> has b y -> has (max a b) (Rmax x y).
Proof.
  intros. repeat apply meet_has; eauto using at_least_has, Rmax_l, Rmax_r.
  apply hull_has, Rmax_case; auto.
Qed.

Lemma min_has a b x y : has a x -> has b y -> has (min a b) (Rmin x y).
Proof.
  intros. repeat apply meet_has; eauto using at_most_has, Rmin_l, Rmin_r.
  apply hull_has, Rmin_case; auto.
Qed.

Section Precision.
Context (prec : F.precision).

Definition add a b :=
  let cannot_cancel := (is_nonnegative a &&& is_nonnegative b) ||| (is_nonpositive a &&& is_nonpositive b) in
  make (interval_add prec (interval a) (interval b))
    ((nonzero a ||| nonzero b) &&& cannot_cancel) (whole a &&& whole b) (logarithm a &&& logarithm b).

Definition sub a b := add a (neg b).

Definition mul a b :=
  make (I.mul prec (interval a) (interval b)) (nonzero a &&& nonzero b) (whole a &&& whole b)
    ((logarithm a &&& is_natural b) ||| (logarithm b &&& is_natural a)).

Definition inv r :=
  let invert r := make (I.invnz prec (interval r)) true false false in
  by_sign r invert (fun _ => zero) invert.

Definition div a b := mul a (inv b).

Definition number (q : bigQ) :=
  match q with
  | BigQ.Qz n => of_integer n
  | BigQ.Qq n d => if BigN.eqb d 0 then zero else plain (I.div prec (exactly n) (exactly (BigZ.Pos d)))
  end.

Definition power_Z r (n : Z) :=
  let raised p := make (I.power_pos prec (interval r) p) (nonzero r) (whole r) false in
  match n with Z0 => one | Zpos p => raised p | Zneg p => inv (raised p) end.

Definition sqrt_of r := make (I.sqrt prec (interval r)) (is_positive r) false false.

Lemma add_has a b x y : has a x -> has b y -> has (add a b) (x + y).
Proof.
  intros A B. destruct (signs_sound _ _ A), (signs_sound _ _ B), A, B.
  apply make_has; [now apply interval_add_inside | intros; split_tests ..].
  5, 6: rewrite ?exp_plus; auto using integer_plus, integer_mult.
  all: repeat match goal with H : ?test = true -> _, T : ?test = true |- _ => specialize (H T) end; lra.
Qed.

Lemma sub_has a b x y : has a x -> has b y -> has (sub a b) (x - y).
Proof. intros. now apply add_has, neg_has. Qed.

Lemma mul_has a b x y : has a x -> has b y -> has (mul a b) (x * y).
Proof.
  assert (multiple : forall r u n,
            has r n -> is_natural r = true -> integer (exp u) -> integer (exp (n * u))).
  { intros r u n H [W%(has_whole _ _ H) P%(is_nonnegative_sound _ _ H)]%andb_prop I.
    destruct (integer_nat n W P) as [k ->]. rewrite <- (ln_exp u), <- power_exp, power_INR by apply exp_pos.
    now apply integer_pow. }
  intros A B. pose proof A as [HA]. pose proof B as [HB].
  apply make_has; [exact (I.mul_correct _ _ _ _ _ HA HB) | intros; split_tests ..];
    [auto using Rmult_integral_contrapositive_currified | auto using integer_mult | rewrite Rmult_comm |];
      eauto.
Qed.

Lemma inv_has r x : has r x -> has (inv r) (/ x).
Proof.
  intros H. apply by_sign_has with x; [easy | ..]; intros part [P _ _ _] S.
  2: rewrite S, Rinv_0; apply zero_has.
  all: apply make_has; try easy; [| intros _; apply Rinv_neq_0_compat; lra].
  all: apply (I.invnz_correct prec) in P; [| injection; lra].
  all: cbn in P; unfold Xinv' in P; now rewrite is_zero_false in P by lra.
Qed.

Lemma div_has a b x y : has a x -> has b y -> has (div a b) (x / y).
Proof. intros. now apply mul_has, inv_has. Qed.

Lemma number_has q : has (number q) (rational q).
Proof.
  destruct q as [n | n d]; [rewrite rational_Qz; apply of_integer_has |].
  unfold number, rational, BigQ.to_Q. change BigN.zero with 0%bigN.
  destruct BigN.eqb eqn:E; [rewrite Q2R_integer; apply zero_has |].
  rewrite BigN.spec_eqb in E. apply Z.eqb_neq in E. change (BigN.to_Z d <> 0%Z) in E.
  pose proof (I.div_correct prec _ _ _ _ (exactly_inside n) (exactly_inside (BigZ.Pos d))) as H.
  cbn [Xbind2 BigZ.to_Z] in H. unfold Xdiv' in H. rewrite is_zero_false in H by now apply not_0_IZR.
  apply plain_has. unfold Q2R. cbn [Qnum Qden]. pose proof (BigN.spec_pos d). now rewrite Z2Pos.id by lia.
Qed.

Lemma power_Z_has r x n : has r x -> has (power_Z r n) (powerRZ x n).
Proof.
  intros [H]. destruct n as [| p | p]; [apply one_has | | apply inv_has];
    (apply make_has; [exact (I.power_pos_correct prec p _ _ H) | | | easy]); cbn [powerRZ];
    auto using pow_nonzero, integer_pow.
Qed.

Lemma sqrt_has r x : has r x -> has (sqrt_of r) (sqrt x).
Proof.
  intros H. apply make_has; [exact (I.sqrt_correct prec _ _ (has_inside _ _ H)) | | easy ..].
  intros P%(is_positive_sound _ _ H)%sqrt_lt_R0. lra.
Qed.

Hint Resolve neg_has add_has sub_has mul_has inv_has div_has power_Z_has sqrt_has floor_has : range.

(** * Exponentials and powers *)

(** The time grows with the logarithm of the argument, so one beyond 2 ^ 64 counts as infinite. *)
Definition exp_of r :=
  make (I.exp prec (moderate 64 (interval r))) true (logarithm r ||| is_zero r) false.

Definition ln_of r :=
  by_sign r (fun _ => zero) (fun _ => zero)
    (fun r => make (interval_ln prec (interval r)) false false (whole r)).

Definition power_of a b :=
  by_sign a
    (fun a => let size := exp_of (mul (floor_of b) (ln_of (neg a))) in hull size (neg size))
    (fun _ => by_sign b (fun _ => zero) (fun _ => one) (fun _ => zero))
    (fun a => exp_of (mul b (ln_of a))).

(** The power with a constant exponent, which is exact more often. *)
Definition raise r (q : Q) :=
  if Pos.eqb (Qden q) 1 then power_Z r (Qnum q)
  else if Pos.eqb (Qden q) 2 &&& is_nonnegative r then power_Z (sqrt_of r) (Qnum q)
  else power_of r (div (of_Z (Qnum q)) (of_Z (Zpos (Qden q)))).

Lemma exp_has r x : has r x -> has (exp_of r) (exp x).
Proof.
  intros H. apply make_has; [| intros _; apply exp_neq_0 | | easy].
  - apply (I.exp_correct prec _ (Xreal x)), widen_inside, H.
  - intros. split_tests; [now apply H |]. rewrite (is_zero_sound r x), exp_0 by easy. apply integer_IZR.
Qed.

Lemma ln_has r x : has r x -> has (ln_of r) (ln x).
Proof.
  intros H. apply by_sign_has with x; [easy | ..]; intros part [P _ W _] S.
  1, 2: rewrite ln_nonpositive by lra; apply zero_has.
  apply make_has; [now apply interval_ln_inside | easy | easy | now rewrite exp_ln].
Qed.

Hint Resolve exp_has ln_has : range.

Lemma power_has a b x y : has a x -> has b y -> has (power_of a b) (power x y).
Proof.
  intros A B. apply by_sign_has with x; [easy | ..]; intros part P S.
  - replace (power x y) with (powerRZ x (Raux.Zfloor y)) by (unfold power; repeat destruct Rlt_dec; lra).
    rewrite powerRZ_opposite, <- power_IZR, power_exp by lra. fold (floor y).
    apply hull_has. destruct Z.even; [left | right]; auto 7 with range.
  - subst x. apply by_sign_has with y; [easy | ..]; intros _ _ T;
      [rewrite power_of_0 by lra | rewrite T, power_0 | rewrite power_of_0 by lra]; auto with range.
  - rewrite power_exp by easy. auto with range.
Qed.

Lemma raise_has r q x : has r x -> has (raise r q) (power x (Q2R q)).
Proof.
  intros H. destruct q as [n d]. unfold raise. cbn [Qnum Qden].
  destruct (Pos.eqb_spec d 1) as [-> | _]; [rewrite Q2R_integer, power_IZR; auto with range |].
  destruct (Pos.eqb d 2 &&& _) eqn:E; [| apply power_has, div_has; auto with range].
  apply andb_prop in E as [->%Pos.eqb_eq P%(is_nonnegative_sound _ _ H)].
  replace (power x _) with (powerRZ (sqrt x) n); [auto with range |].
  rewrite <- power_IZR. unfold Q2R. cbn [Qnum Qden]. destruct P as [P | <-].
  - rewrite <- power_half, power_of_power by lra. f_equal. lra.
  - rewrite sqrt_0. destruct (Req_dec (IZR n) 0) as [-> | N]; [f_equal | rewrite !power_of_0]; lra.
Qed.

(** * Trigonometry *)

Definition pi := plain (I.pi prec).

(** The library is sharp only near zero. So this takes whole turns away, until the lower end is between
    - pi / 2 and 3 pi / 2, or for the cosine between - pi and pi. [lead] is that first angle in turns. *)
Definition unwound r (lead : bigQ) : I.type :=
  let turn := mul (of_Z 2) pi in
  let turns := lowest_integer (interval (sub (div r turn) (number lead))) in
  moderate far (interval (sub r (mul (of_Z turns) turn))).

(** The sign of sin x, from the ranges of x and of pi - x. *)
Definition sine_sign (x rest : range) :=
  if is_positive x &&& is_positive rest then positives
  else if is_nonnegative x &&& is_nonnegative rest then nonnegatives else entire.

Definition sin_of r :=
  let sign r := sine_sign r (sub pi r) in
  meet (plain (I.sin prec (unwound r (BigQ.Qq (-1) 4)))) (meet (sign r) (neg (sign (neg r)))).

Definition cos_of r := plain (I.cos prec (unwound r (BigQ.Qq (-1) 2))).
Definition atan_of r := make (I.atan prec (moderate far (interval r))) (nonzero r) false false.

Lemma pi_has : has pi PI.
Proof. apply plain_has, I.pi_correct. Qed.

Hint Resolve pi_has : range.

Lemma unwound_inside r lead x :
  has r x -> exists y, inside (unwound r lead) y /\ sin y = sin x /\ cos y = cos x.
Proof.
  intros H. unfold unwound. set (k := lowest_integer _). exists (x - IZR k * (2 * PI)).
  split; [apply widen_inside, has_inside; auto with range | apply whole_turns].
Qed.

Lemma sine_sign_has a b x : has a x -> has b (PI - x) -> has (sine_sign a b) (sin x).
Proof.
  intros A B. unfold sine_sign. destruct (is_positive a &&& _) eqn:E.
  { apply andb_prop in E as [?%(is_positive_sound _ _ A) ?%(is_positive_sound _ _ B)].
    apply positives_has, sin_gt_0; lra. }
  destruct (is_nonnegative a &&& _) eqn:N; [| apply entire_has].
  apply andb_prop in N as [?%(is_nonnegative_sound _ _ A) ?%(is_nonnegative_sound _ _ B)].
  apply nonnegatives_has, sin_ge_0; lra.
Qed.

Lemma sin_has r x : has r x -> has (sin_of r) (sin x).
Proof.
  intros H. apply meet_has; [| apply meet_has; [| apply neg_has_opposite; rewrite <- sin_neg]].
  2, 3: apply sine_sign_has; auto with range.
  edestruct unwound_inside as (y & Y & <- & _); [exact H |]. apply plain_has, (I.sin_correct prec _ _ Y).
Qed.

Lemma cos_has r x : has r x -> has (cos_of r) (cos x).
Proof.
  intros H. edestruct unwound_inside as (y & Y & _ & <-); [exact H |].
  apply plain_has, (I.cos_correct prec _ _ Y).
Qed.

Lemma atan_has r x : has r x -> has (atan_of r) (atan x).
Proof.
  intros [H N]. apply make_has; [now apply (I.atan_correct prec _ (Xreal x)), widen_inside | | easy ..].
  intros E%N Z. apply E. now rewrite <- (tan_atan x), Z, tan_0.
Qed.

(** * Factorials and binomial coefficients *)

Fixpoint falling_of n (k : nat) := match k with O => one | S j => mul n (falling_of (sub n one) j) end.

(** The number of factors that are multiplied for a single number, and for the ends of a range. *)
Definition most_factors (is_point : bool) : Z := if is_point then 20000 else 200.

Definition factorial_of r :=
  let low := lowest_integer (interval r) in
  let high := (- lowest_integer (interval (neg r)))%Z in
  let limit := most_factors (Z.eqb low high) in
  let clamp n := Z.to_nat (Z.min n limit) in
  let count n := of_Z (Z.of_nat n) in
  let (low, high) := (clamp low, clamp high) in
  let least := falling_of (count low) low in
  meet (meet integers (at_least (if is_nonnegative (sub r (count low)) then least else one)))
    (if is_nonnegative (sub (count high) r)
     then at_most (if Nat.eqb low high then least else falling_of (count high) high) else entire).

Definition binom_of n k :=
  let j := Z.to_nat (Z.min (lowest_integer (interval k)) (most_factors true)) in
  let count := of_Z (Z.of_nat j) in
  meet (meet (if whole n then integers else entire) (if is_natural n then nonnegatives else entire))
    (if is_zero (sub k count) then div (falling_of n j) (falling_of count j) else entire).

Lemma falling_has k : forall r x, has r x -> has (falling_of r k) (falling x k).
Proof. induction k; intros; [apply one_has |]. rewrite falling_first. cbn [falling_of]. auto with range. Qed.

Lemma count_has n : has (of_Z (Z.of_nat n)) (INR n).
Proof. rewrite INR_IZR_INZ. apply of_Z_has. Qed.

Lemma falling_self_has n : has (falling_of (of_Z (Z.of_nat n)) n) (factorial (INR n)).
Proof. rewrite <- falling_self. apply falling_has, count_has. Qed.

Lemma factorial_has r x : has r x -> has (factorial_of r) (factorial x).
Proof.
  intros H. unfold factorial_of. set (low := Z.to_nat _). set (high := Z.to_nat _). clearbody low high.
  apply meet_has; [apply meet_has; [apply integers_has, integer_factorial |] |];
    destruct is_nonnegative eqn:E.
  - apply (is_nonnegative_sound _ _ (sub_has _ _ _ _ H (count_has low))) in E.
    eapply at_least_has; [apply falling_self_has | apply factorial_monotone; lra].
  - exact (at_least_has _ _ _ one_has (factorial_ge_1 x)).
  - apply (is_nonnegative_sound _ _ (sub_has _ _ _ _ (count_has high) H)) in E.
    apply at_most_has with (factorial (INR high)); [| apply factorial_monotone; lra].
    destruct (Nat.eqb_spec low high) as [-> | _]; apply falling_self_has.
  - apply entire_has.
Qed.

Lemma binom_has a b n k : has a n -> has b k -> has (binom_of a b) (binom n k).
Proof.
  intros A B. unfold binom_of.
  generalize (Z.to_nat (Z.min (lowest_integer (interval b)) (most_factors true))).
  intros j. apply meet_has; [apply meet_has |].
  - destruct whole eqn:W; [now apply integers_has, binom_is_integer, A | apply entire_has].
  - destruct is_natural eqn:N; [apply andb_prop in N as [W P] | apply entire_has].
    apply nonnegatives_has, binom_at_least_0; [now apply A | now apply (is_nonnegative_sound a)].
  - destruct is_zero eqn:E; [| apply entire_has].
    apply (is_zero_sound _ _ (sub_has _ _ _ _ B (count_has j))), Rminus_diag_uniq in E as ->.
    rewrite binom_INR, <- factorial_INR. apply div_has; [now apply falling_has | apply falling_self_has].
Qed.

(** * The table of functions *)

Definition unary_range (op : unary) : range -> range :=
  match op with
  | Neg => neg | Inv => inv | Exp => exp_of | Ln => ln_of | Sqrt => sqrt_of | Abs => abs
  | Floor => floor_of | Ceil => fun r => neg (floor_of (neg r)) | Factorial => factorial_of
  | Sin => sin_of | Cos => cos_of | Atan => atan_of
  end.

Definition binary_range (op : binary) : range -> range -> range :=
  match op with
  | Add => add | Sub => sub | Mul => mul | Div => div
  | Power => power_of | Min => min | Max => max | Binom => binom_of
  end.

Lemma unary_has op r x : has r x -> has (unary_range op r) (unary_function op x).
Proof.
  destruct op; cbn [unary_range unary_function]; unfold ceil;
    auto using abs_has, factorial_has, sin_has, cos_has, atan_has with range.
Qed.

Lemma binary_has op a b x y : has a x -> has b y -> has (binary_range op a b) (binary_function op x y).
Proof.
  destruct op; cbn [binary_range binary_function];
    auto using power_has, min_has, max_has, binom_has with range.
Qed.

(** * Backwards: from the range of a result to that of an argument *)

(** The range of x, from those of x y and of y. If the product is not zero, then neither is y. *)
Definition cofactor (product other : range) :=
  if nonzero other ||| nonzero product then div product (without_zero other) else entire.

(** The members of [r] whose q-th power is in [target]. *)
Definition root r target (q : Q) :=
  let size target := unless_empty (meet target positives) (fun target => raise target (/ q)) in
  let on_negative r :=
    if Pos.eqb (Qden q) 1 then meet r (neg (size (if Z.even (Qnum q) then target else neg target))) else r in
  if Z.eqb (Qnum q) 0 then r else by_sign r on_negative (meet target) (fun r => meet r (size target)).

(** The members of [r] at which the function has a value in [target]. *)
Definition preimage (op : unary) r target :=
  let if_zero_fits r := unless_empty (meet target zero) (fun _ => r) in
  match op with
  | Exp => ln_of (meet target positives)
  | Ln => by_sign r if_zero_fits if_zero_fits (fun r => meet r (exp_of target))
  | Sqrt => by_sign r if_zero_fits if_zero_fits (fun r => meet r (power_Z target 2))
  | Abs => by_sign r (meet (neg target)) (meet target) (meet target)
  | Floor => meet (at_least target) (at_most (add target one))
  | _ => r
  end.

Lemma cofactor_has product other x y : has product (x * y) -> has other y -> has (cofactor product other) x.
Proof.
  intros P O. unfold cofactor. destruct (nonzero other ||| _) eqn:E; [| apply entire_has].
  assert (y <> 0). { split_tests; [now apply O |]. intros ->. apply (has_nonzero _ _ P); [easy | ring]. }
  replace x with (x * y / y) by now field. auto with range.
Qed.

Lemma root_has r target q x : has r x -> has target (power x (Q2R q)) -> has (root r target q) x.
Proof.
  intros H T. unfold root. destruct (Z.eqb_spec (Qnum q) 0) as [| N]; [easy |].
  assert (Q : ~ (q == 0)%Q) by (unfold Qeq; cbn; lia).
  assert (Q2R q <> 0) by (intros E; apply Q, eqR_Qeq; now rewrite Q2R_integer).
  assert (size : forall t y, 0 < y -> has t (power y (Q2R q)) ->
                   has (unless_empty (meet t positives) (fun t => raise t (/ q))) y).
  { intros t y Y P. apply (meet_has _ positives) in P; [| now apply positives_has, power_pos].
    apply (unless_empty_has _ _ _ _ P). apply (raise_has _ (/ q)) in P.
    now rewrite power_of_power, Q2R_inv, Rinv_r, power_1 in P. }
  apply by_sign_has with x; [easy | ..]; intros part P S.
  - destruct q as [n d]. cbn [Qnum Qden]. destruct (Pos.eqb_spec d 1) as [-> | _]; [| easy].
    apply meet_has, neg_has_opposite, size; [easy | lra |].
    rewrite Q2R_integer, power_IZR in *. rewrite powerRZ_opposite in T.
    destruct Z.even; [easy | now apply neg_has_opposite].
  - subst x. rewrite power_of_0 in T by easy. now apply meet_has.
  - apply meet_has; auto.
Qed.

Lemma preimage_has op r target x :
  has r x -> has target (unary_function op x) -> has (preimage op r target) x.
Proof.
  intros H T. destruct op; try exact H; cbn [preimage unary_function] in *.
  - rewrite <- (ln_exp x). auto using exp_pos with range.
  - apply by_sign_has with x; [easy | ..]; intros part P S.
    1, 2: rewrite ln_nonpositive in T by lra; apply unless_empty_has with 0; auto with range.
    apply exp_has in T. rewrite exp_ln in T by easy. now apply meet_has.
  - apply by_sign_has with x; [easy | ..]; intros part P S.
    1, 2: rewrite sqrt_neg_0 in T by lra; apply unless_empty_has with 0; auto with range.
    apply (power_Z_has _ _ 2) in T. change (powerRZ (sqrt x) 2) with (sqrt x ^ 2) in T.
    rewrite pow2_sqrt in T by lra. now apply meet_has.
  - apply by_sign_has with x; [easy | ..]; intros part P S; apply meet_has; try easy.
    2, 3: now rewrite Rabs_pos_eq in T by lra.
    apply neg_has_opposite. now rewrite Rabs_left in T.
  - pose proof (floor_bounds x).
    apply meet_has; [apply at_least_has with (floor x) | apply at_most_has with (floor x + 1)];
      auto with range; lra.
Qed.

End Precision.

#[export] Hint Resolve neg_has add_has sub_has mul_has div_has number_has pi_has raise_has unary_has
  binary_has : range.

End Range.
