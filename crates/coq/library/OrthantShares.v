(** The share of an integral that lies between two numbers, and three ways to enclose it. *)

From Coq Require Import Lia.
From Interval Require Import Xreal.
Require Import OrthantIntervals OrthantIntegrals.

Implicit Types (f g : R -> R).

(** * Intervals are closed and convex *)

Lemma inside_by_bounds i some v : OrthantIntervals.inside i some ->
  (forall l, (forall z, OrthantIntervals.inside i z -> l <= z) -> l <= v) ->
  (forall u, (forall z, OrthantIntervals.inside i z -> z <= u) -> v <= u) -> OrthantIntervals.inside i v.
Proof.
  unfold OrthantIntervals.inside. destruct (I.convert i) as [|l u]; [easy|]. intros _ L U.
  split; [destruct l; [easy|apply L]|destruct u; [easy|apply U]]; now intros z [].
Qed.

Local Notation "x \in i" := (OrthantIntervals.inside i x) (at level 70).

Lemma inside_between i x y z : x \in i -> z \in i -> x <= y <= z -> y \in i.
Proof. intros X Z. now apply Interval.contains_connected. Qed.

Definition with_zero (i : I.type) : I.type := I.join I.zero i.

Lemma with_zero_zero i : 0 \in with_zero i.
Proof. apply I.join_correct. left. rewrite I.zero_correct. cbn. lra. Qed.

Lemma with_zero_keeps i x : x \in i -> x \in with_zero i.
Proof. intros H. apply I.join_correct. now right. Qed.

Definition least (i : I.type) : R := proj_val (F.toX (I.lower i)).
Definition greatest (i : I.type) : R := proj_val (F.toX (I.upper i)).

Lemma bounded_ends i x : I.bounded i = true -> x \in i ->
  least i <= x <= greatest i /\ least i \in i /\ greatest i \in i.
Proof.
  intros [[L Ends]%I.lower_bounded_correct [U _]%I.upper_bounded_correct]%I.bounded_correct X.
  unfold OrthantIntervals.inside, least, greatest in *. rewrite Ends in * by now exists x.
  change I.F.toX with F.toX in *. rewrite L, U in *. cbn in *. lra.
Qed.

(** * The order of limits, as an order of real numbers *)

Definition angle (a : Rbar) : R := match a with Finite x => atan x | p_infty => PI | m_infty => - PI end.

Lemma angle_lt a b : Rbar_lt a b -> angle a < angle b.
Proof.
  pose proof PI_RGT_0. destruct a as [x| |], b as [y| |]; cbn; try easy; try apply atan_increasing;
    try pose proof (atan_bound x); try pose proof (atan_bound y); lra.
Qed.

Lemma angle_order a b :
  (Rbar_lt a b <-> angle a < angle b) /\ (Rbar_le a b <-> angle a <= angle b) /\
    (a = b <-> angle a = angle b).
Proof.
  destruct (Rbar_total_order a b) as [[H| <-]|H].
  - pose proof (angle_lt _ _ H). intuition (subst; auto using Rbar_lt_le; lra).
  - pose proof (angle_lt a a). intuition (auto using Rbar_le_refl; lra).
  - pose proof (angle_lt _ _ H). pose proof (Rbar_lt_not_le _ _ H). pose proof (Rbar_lt_le a b).
    intuition (subst; lra).
Qed.

(** Decides a fact about the order of many limits, without a case for each infinity. *)
Ltac by_angles :=
  unfold between in *;
  repeat match goal with
  | H : context [Rbar_lt ?a ?b] |- _ => rewrite (proj1 (angle_order a b)) in H
  | H : context [Rbar_le ?a ?b] |- _ => rewrite (proj1 (proj2 (angle_order a b))) in H
  | |- context [Rbar_lt ?a ?b] => rewrite (proj1 (angle_order a b))
  | |- context [Rbar_le ?a ?b] => rewrite (proj1 (proj2 (angle_order a b)))
  | |- @eq Rbar ?a ?b => apply angle_order
  end;
  lra.

(** * Integrals over parts of a range *)

Lemma integral_cut c a b f : Rbar_le a c -> Rbar_le c b -> integrable a b f ->
  integral a b f = integral a c f + integral c b f.
Proof.
  destruct c as [c| |]; [apply rule_cut_integral|destruct b|destruct a]; try easy; intros _ _ _.
  - rewrite (integral_empty p_infty) by easy. ring.
  - rewrite (integral_empty _ m_infty) by easy. ring.
Qed.

(** An integral is a limit of proper ones. *)
Lemma integral_approached a b f e : Rbar_lt a b -> integrable a b f -> 0 < e ->
  exists s t : R, between a b s /\ between a b t /\ s < t /\ Rabs (integral s t f - integral a b f) < e.
Proof.
  intros Order (G & l & [Changes First Last _])%integral_correct%is_integral_iff E.
  destruct (between_some a b (Rbar_lt_not_eq _ _ Order)) as [m M].
  destruct (proj1 (tends_iff _ _ _ _) First (e / 2)) as (c & C & NearA);
    [lra|now apply (between_apart _ _ m)|].
  destruct (proj1 (tends_iff _ _ _ _) Last (e / 2)) as (d & D & NearB);
    [lra|now apply (between_apart _ _ m), between_swap|].
  destruct (between_some a (Rmin c m)) as [s S].
  { apply Rbar_lt_not_eq, Rmin_case; clear NearA NearB; by_angles. }
  destruct (between_some (Rmax d m) b) as [t T].
  { apply Rbar_lt_not_eq, Rmax_case; clear NearA NearB; by_angles. }
  assert (between a b s /\ between a b t /\ Rbar_lt s t /\ between a c s /\ between b d t)
    as (? & ? & ? & ? & ?).
  { clear NearA NearB. revert S T. apply Rmin_case_strong; apply Rmax_case_strong; intros Right Left S T;
      match type of Left with ?x <= ?y => change (Rbar_le x y) in Left end;
      match type of Right with ?x <= ?y => change (Rbar_le x y) in Right end; by_angles. }
  exists s, t. repeat split; [easy..|].
  rewrite (integral_unique s t f (G t - G s)) by now apply is_integral_RInt, Changes.
  destruct (Rabs_def2 _ _ (NearA s ltac:(easy))), (Rabs_def2 _ _ (NearB t ltac:(easy))). apply Rabs_def1; lra.
Qed.

(** An integral is its length times a mean of its body. *)
Lemma integral_by_mean i (s t : R) f : s < t -> integrable s t f -> (forall x, between s t x -> f x \in i) ->
  exists mean, mean \in i /\ integral s t f = mean * (t - s).
Proof.
  intros Order F H. exists (integral s t f / (t - s)). split; [|field; lra].
  apply (inside_by_bounds _ (f ((s + t) / 2))); [apply H; left; cbn; lra|..]; intros bound Bound.
  - apply Rle_div_r; [lra|]. rewrite Rmult_comm. apply integral_at_least; auto. lra.
  - apply Rle_div_l; [lra|]. rewrite Rmult_comm. apply integral_at_most; auto. lra.
Qed.

(** A function that is not negative has an integral that grows with the range. *)
Lemma integral_part_le u v c d f g w : Rbar_le u c -> Rbar_le c d -> Rbar_le d v ->
  integrable c d f -> is_integral u v g w -> (forall x, between u v x -> 0 <= g x) ->
  (forall x, between c d x -> 0 <= f x <= g x) -> 0 <= integral c d f <= w.
Proof.
  intros U C D F [G <-]%is_integral_both Positive Below.
  assert (Rbar_le u d /\ Rbar_le c v /\ Rbar_le u u /\ Rbar_le v v) as (? & ? & ? & ?)
    by (clear Positive Below; by_angles).
  assert (0 <= integral u c g /\ 0 <= integral d v g)
    by (split; apply integral_nonnegative; try easy; intros x X; apply Positive; revert X;
      now apply between_within).
  assert (integral c d f <= integral c d g)
    by (apply rule_estimate_integral; try apply Below; try easy; now apply (integrable_within u v)).
  rewrite (integral_cut d u v), (integral_cut c u d) by (try easy; now apply (integrable_within u v)).
  split; [apply integral_nonnegative; [easy|apply Below]|lra].
Qed.

Lemma is_RInt_combination (w : nat -> R -> R) (c W : nat -> R) u v n : (forall k, is_RInt (w k) u v (W k)) ->
  is_integral u v (fun y => sum_f_R0 (fun k => c k * w k y) n) (sum_f_R0 (fun k => c k * W k) n).
Proof.
  intros H. induction n as [|n IH]; [|apply (is_integral_plus _ _ _ _ _ _ IH)];
    apply is_integral_scal, is_integral_RInt, H.
Qed.

(** The moments of one half of a piece, which has the middle [m] and the radius [r]. *)
Lemma is_RInt_power_distance m u v r sign k :
  (sign = 1 /\ u = m /\ v = m + r) \/ (sign = -1 /\ u = m - r /\ v = m) ->
  is_RInt (fun y => (sign * (y - m)) ^ k) u v (r ^ S k / INR (S k)).
Proof.
  intros Side. pose proof (not_0_INR (S k) ltac:(easy)) as K.
  set (G := fun y => sign * (sign * (y - m)) ^ S k / INR (S k)).
  replace (r ^ S k / INR (S k)) with (G v - G u).
  - apply (is_RInt_derive G); intros y _; [|apply (ex_derive_continuous (fun y => _ ^ k)); now auto_derive].
    unfold G. auto_derive; [easy|]. change (match k with O => 1 | S _ => INR k + 1 end) with (INR (S k)).
    destruct Side as [[-> _]|[-> _]]; unfold Rminus; now field.
  - unfold G. destruct Side as [(-> & -> & ->)|(-> & -> & ->)]; rewrite Rminus_eq_0, Rmult_0_r, pow_i by lia.
    + replace (1 * (m + r - m)) with r by ring. now field.
    + replace (-1 * (m - r - m)) with r by ring. now field.
Qed.

(** * Shares *)

Section Shares.
Context (a b : Rbar) (f : R -> R) (upwards : Rbar_le a b) (converges : integrable a b f).

Definition clamp (t : Rbar) : Rbar := if Rbar_le_dec t a then a else if Rbar_le_dec b t then b else t.

Definition share (u v : Rbar) : R := integral (clamp u) (clamp v) f.

(** [x] is between the limits, and in the piece from [u] to [v]. *)
Definition in_piece (u v : Rbar) (x : R) : Prop := Rbar_lt a x /\ Rbar_lt x b /\ Rbar_lt u x /\ Rbar_lt x v.

Lemma clamp_order u v : Rbar_le u v ->
  Rbar_le a (clamp u) /\ Rbar_le (clamp u) (clamp v) /\ Rbar_le (clamp v) b.
Proof. intros H. pose proof upwards. unfold clamp. repeat destruct Rbar_le_dec; by_angles. Qed.

Lemma clamp_between u v x : Rbar_le u v -> between (clamp u) (clamp v) x <-> in_piece u v x.
Proof. intros H. pose proof upwards. unfold clamp, in_piece. repeat destruct Rbar_le_dec; by_angles. Qed.

Lemma clamp_keeps t : Rbar_le a t -> Rbar_le t b -> clamp t = t.
Proof. intros A B. unfold clamp. repeat destruct Rbar_le_dec; by_angles. Qed.

Lemma share_converges u v : Rbar_le u v -> integrable (clamp u) (clamp v) f.
Proof. intros (? & ? & ?)%clamp_order. now apply (integrable_within a b). Qed.

Lemma share_whole : share m_infty p_infty = integral a b f.
Proof.
  assert (Rbar_le m_infty a /\ Rbar_le b p_infty) by now destruct a, b.
  pose proof upwards. unfold share, clamp. f_equal; repeat destruct Rbar_le_dec; by_angles.
Qed.

Lemma share_cut m u v : Rbar_le u m -> Rbar_le m v -> share u v = share u m + share m v.
Proof.
  intros U V. apply integral_cut; [now apply clamp_order..|]. now apply share_converges, (Rbar_le_trans _ m).
Qed.

Lemma share_cases u v : Rbar_le u v -> share u v = 0 \/ exists x, in_piece u v x.
Proof.
  intros H. destruct (Rbar_eq_dec (clamp u) (clamp v)) as [E|[x X]%between_some].
  - left. now apply integral_empty.
  - right. exists x. now apply clamp_between.
Qed.

Lemma share_covered (u v : R) : Rbar_le a u -> u < v -> Rbar_le v b ->
  share u v = integral u v f /\ integrable u v f /\ forall x, between u v x -> in_piece u v x.
Proof.
  intros A Order B. assert (H : Rbar_le u v) by (cbn; lra).
  generalize (share_converges u v H) (fun x => proj1 (clamp_between u v x H)). unfold share.
  now rewrite !clamp_keeps by by_angles.
Qed.

(** A share lies wherever 0 and the proper integrals inside the piece do. *)
Lemma share_by_parts i u v : Rbar_le u v ->
  (forall s t : R, s < t -> integrable s t f -> (forall x, s <= x <= t -> in_piece u v x) ->
    integral s t f \in i) ->
  share u v \in with_zero i.
Proof.
  intros H Parts. destruct (clamp_order u v H) as (_ & [Order|Empty]%Rbar_le_lt_or_eq_dec & _).
  2: unfold share; rewrite integral_empty by easy; apply with_zero_zero.
  assert (Close : forall e, 0 < e -> exists z, z \in with_zero i /\ Rabs (z - share u v) < e).
  { intros e E.
    destruct (integral_approached _ _ f e Order (share_converges u v H) E) as (s & t & S & T & ? & ?).
    exists (integral s t f). split; [|easy]. apply with_zero_keeps, Parts; [easy|..].
    - eexists. apply is_integral_RInt, (RInt_correct f),
      (integrable_inside _ _ _ _ _ (share_converges u v H) S T).
    - intros x X. apply clamp_between, (between_convex _ _ s t); try easy.
      rewrite Rmin_left, Rmax_right; lra. }
  apply (inside_by_bounds _ 0); [apply with_zero_zero|..]; intros bound Bound; apply le_epsilon;
    intros e (z & Z%Bound & []%Rabs_def2)%Close; lra.
Qed.

(** If |f| <= M', then an integral of f is at most the change of M in size. *)
Lemma integral_by_majorant (M M' : R -> R) (s t : R) : s < t -> integrable s t f ->
  (forall x, s <= x <= t ->
    (is_derive M x (M' x) /\ continuous M' x) /\ 0 <= M' x - f x /\ 0 <= M' x + f x) ->
  - (M t - M s) <= integral s t f <= M t - M s.
Proof.
  intros Order F%integral_correct H.
  assert (Change : is_integral s t M' (M t - M s)).
  { apply is_integral_RInt, (is_RInt_derive M M'); rewrite Rmin_left, Rmax_right by lra; apply H. }
  assert (Bound : forall x, between s t x -> -1 * M' x <= f x <= M' x).
  { intros x X. destruct (H x) as [_ ?]; [destruct X; cbn in *|]; lra. }
  replace (- (M t - M s)) with (-1 * (M t - M s)) by ring.
  split; (eapply (is_integral_le s t); [now left|..]); try apply is_integral_scal; try eassumption;
    apply Bound.
Qed.

(** Suppose that at each point of the piece, f is a combination of the weights [w k], which are not negative,
    with coefficients in [c k]. Then the share lies between the integrals of two such combinations.
    A piece that reaches beyond the limits needs combinations of one sign throughout. *)
Lemma share_by_weights (u v : R) n (w : nat -> R -> R) (W : nat -> R) (c : nat -> I.type) (P : R -> Prop) i :
  u < v -> (forall k, is_RInt (w k) u v (W k)) -> (forall k y, u < y < v -> 0 <= w k y) ->
  (forall k, (k <= n)%nat -> I.bounded (c k) = true) ->
  (forall y, u < y < v -> exists d, (forall k, (k <= n)%nat -> d k \in c k) /\
    let z := sum_f_R0 (fun k => d k * w k y) n in P z /\ (Rbar_lt a y -> Rbar_lt y b -> f y = z)) ->
  (forall d, (forall k, (k <= n)%nat -> d k \in c k) -> sum_f_R0 (fun k => d k * W k) n \in i) ->
  (Rbar_le a u -> Rbar_le v b -> share u v \in i) /\
  ((forall z, P z -> 0 <= z) \/ (forall z, P z -> z <= 0) -> share u v \in with_zero i).
Proof.
  intros Order Weights Positive Bounded Points Sums. assert (Le : Rbar_le u v) by now left.
  pose proof (is_RInt_combination w (fun k => least (c k)) W u v n Weights) as Low.
  pose proof (is_RInt_combination w (fun k => greatest (c k)) W u v n Weights) as High.
  destruct (Points ((u + v) / 2)) as (some & Some & _); [lra|].
  pose proof (fun k K => proj2 (bounded_ends _ _ (Bounded k K) (Some k K))) as Ends.
  pose proof (Sums _ (fun k K => proj1 (Ends k K))) as LowIn.
  pose proof (Sums _ (fun k K => proj2 (Ends k K))) as HighIn. cbv beta in *.
  assert (Squeeze : forall y, between u v y -> exists z, P z /\ (in_piece u v y -> f y = z) /\
    sum_f_R0 (fun k => least (c k) * w k y) n <= z <= sum_f_R0 (fun k => greatest (c k) * w k y) n).
  { intros y Y%(between_forward _ _ _ Le). destruct (Points y Y) as (d & D & Z & E).
    eexists. split; [exact Z|]. split; [intros (? & ? & _); auto|].
    split; apply sum_Rle; intros k K; apply Rmult_le_compat_r; auto; apply bounded_ends; auto. }
  clear Points Sums Ends Some Bounded Positive Weights. split.
  - intros A B. destruct (share_covered u v A Order B) as (-> & F%integral_correct & In).
    apply (inside_between _ _ _ _ LowIn HighIn).
    split; eapply (is_integral_le u v); try eassumption; intros y Y; cbv beta;
      destruct (Squeeze y Y) as (z & _ & -> & ?); auto; lra.
  - destruct (share_cases u v Le) as [->|[x X]]; [intros _; apply with_zero_zero|].
    assert (Rbar_le u (clamp u) /\ Rbar_le (clamp v) v) as [U V].
    { clear - X. unfold clamp, in_piece in *. repeat destruct Rbar_le_dec; by_angles. }
    destruct (clamp_order u v Le) as (_ & Mid & _). pose proof (share_converges u v Le) as F.
    assert (Part : forall y, between (clamp u) (clamp v) y -> between u v y /\ in_piece u v y).
    { intros y Y. split; [now apply (between_within _ _ _ _ _ U Mid V)|now apply clamp_between]. }
    intros [Sign|Sign].
    + apply (inside_between _ _ _ _ (with_zero_zero i) (with_zero_keeps _ _ HighIn)).
      apply (integral_part_le _ _ _ _ _ _ _ U Mid V F High).
      * intros y (z & ?%Sign & _ & ?)%Squeeze. lra.
      * intros y [(z & ?%Sign & E & ?)%Squeeze ?%E]%Part. lra.
    + apply (inside_between _ _ _ _ (with_zero_keeps _ _ LowIn) (with_zero_zero i)).
      destruct (integral_part_le _ _ _ _ _ _ _ U Mid V (integrable_scal (-1) _ _ _ F)
        (is_integral_scal (-1) _ _ _ _ Low)) as [Above Below].
      * intros y (z & ?%Sign & _ & ?)%Squeeze. lra.
      * intros y [(z & ?%Sign & E & ?)%Squeeze ?%E]%Part. lra.
      * rewrite (integral_scaled (-1) _ _ (clamp u) (clamp v) _ f) in Above, Below by easy. unfold share. lra.
Qed.

End Shares.
