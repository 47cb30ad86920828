(** The rules that move one variable while the others stay: monotone, concave and induct. *)

From Coq Require Import Lia.
Require Export OrthantRules OrthantDerive.

(** * The mean value theorem *)

(** A function that is continuous on [a, b] is continuous everywhere, if it is kept constant outside. *)
Lemma clamped_continuous f a b y :
  a <= y <= b -> continuous_at_in (fun z => a <= z <= b) f y ->
  continuous (fun z => f (Rmax a (Rmin b z))) y.
Proof.
  intros inside near P HP.
  rewrite Rmin_right, Rmax_right in HP by lra.
  destruct (near P HP) as [d close]. exists d. intros z Hz.
  apply Rabs_def2 in Hz. change (minus z y) with (z - y) in Hz.
  apply close; [apply Rabs_def1; change (minus ?u y) with (u - y) |];
    unfold Rmax, Rmin; destruct (Rle_dec b z), (Rle_dec a _); lra.
Qed.

Lemma mean_value (f slope : R -> R) a b :
  a < b -> (forall y, a <= y <= b -> continuous_at_in (fun z => a <= z <= b) f y) ->
  (forall y, a < y < b -> is_derive f y (slope y)) ->
  exists c, a < c < b /\ f b - f a = slope c * (b - a).
Proof.
  intros ordered unbroken smooth.
  set (g z := f (Rmax a (Rmin b z))).
  assert (agree : forall z, a <= z <= b -> g z = f z).
  { intros z Hz. unfold g. now rewrite Rmin_right, Rmax_right by lra. }
  assert (derived : forall c, a < c < b -> derivable_pt_lim g c (slope c)).
  { intros c Hc. apply is_derive_Reals, is_derive_ext_loc with f; [| now apply smooth].
    apply (locally_interval _ c a b); try apply Hc. intros z; simpl; intros. symmetry. apply agree. lra. }
  destruct (MVT g id a b (fun c Hc => exist _ _ (derived c Hc)) (fun c _ => derivable_pt_id c) ordered)
    as (c & Hc & equal).
  - intros c Hc. apply continuity_pt_filterlim, clamped_continuous; auto.
  - intros c _. apply derivable_continuous_pt, derivable_pt_id.
  - exists c. split; [exact Hc |]. rewrite derive_pt_id, !agree in equal by lra.
    unfold id in equal. simpl in equal. lra.
Qed.

(** The theorem on a stretch of a larger set. [P] is what is known of the slope. *)
Lemma mean_value_in (D P : R -> Prop) (f slope : R -> R) a b :
  a < b -> (forall y, a <= y <= b -> D y) -> (forall y, D y -> continuous_at_in D f y) ->
  (forall y, a < y < b -> is_derive f y (slope y) /\ P (slope y)) ->
  exists s, P s /\ f b - f a = s * (b - a).
Proof.
  intros ordered part unbroken smooth.
  destruct (mean_value f slope a b ordered) as (c & Hc & equal).
  - intros y Hy. apply continuous_at_in_part with D; auto.
  - apply smooth.
  - exists (slope c). split; [now apply smooth | exact equal].
Qed.

Lemma comparison_grows {cmp} `{kind : comparison cmp} u v : cmp 0 u -> u <= v -> cmp 0 v.
Proof. destruct kind; lra. Qed.

Lemma comparison_positive {cmp} `{kind : comparison cmp} u : 0 < u -> cmp 0 u.
Proof. destruct kind; lra. Qed.

(** * Monotone, to an end that is reached *)

(** [f] falls as [x] moves up to [e], and the goal holds at [e]. *)
Lemma rule_monotone_up (f slope : R -> R) x e {cmp} `{comparison cmp} :
  x <= e -> (forall y, x <= y <= e -> continuous_at_in (fun z => x <= z <= e) f y) ->
  (forall y, x < y < e -> is_derive f y (slope y) /\ slope y <= 0) -> cmp 0 (f e) -> cmp 0 (f x).
Proof.
  intros [ordered | ->] unbroken smooth at_end; [apply (comparison_grows _ _ at_end) | exact at_end].
  destruct (mean_value_in _ (fun s => s <= 0) f slope x e ordered (fun _ h => h) unbroken smooth). nra.
Qed.

(** [f] falls as [x] moves down to [e], and the goal holds at [e]. *)
Lemma rule_monotone_down (f slope : R -> R) x e {cmp} `{comparison cmp} :
  e <= x -> (forall y, e <= y <= x -> continuous_at_in (fun z => e <= z <= x) f y) ->
  (forall y, e < y < x -> is_derive f y (slope y) /\ 0 <= slope y) -> cmp 0 (f e) -> cmp 0 (f x).
Proof.
  intros [ordered | <-] unbroken smooth at_end; [apply (comparison_grows _ _ at_end) | exact at_end].
  destruct (mean_value_in _ (Rle 0) f slope e x ordered (fun _ h => h) unbroken smooth). nra.
Qed.

(** If [f] falls strictly, the weak inequality at [e] is enough. *)
Lemma rule_monotone_up_strictly (f slope : R -> R) x e {cmp} `{comparison cmp} :
  x < e -> (forall y, x <= y <= e -> continuous_at_in (fun z => x <= z <= e) f y) ->
  (forall y, x < y < e -> is_derive f y (slope y) /\ slope y < 0) -> 0 <= f e -> cmp 0 (f x).
Proof.
  intros ordered unbroken smooth at_end. apply comparison_positive.
  destruct (mean_value_in _ (fun s => s < 0) f slope x e ordered (fun _ h => h) unbroken smooth). nra.
Qed.

Lemma rule_monotone_down_strictly (f slope : R -> R) x e {cmp} `{comparison cmp} :
  e < x -> (forall y, e <= y <= x -> continuous_at_in (fun z => e <= z <= x) f y) ->
  (forall y, e < y < x -> is_derive f y (slope y) /\ 0 < slope y) -> 0 <= f e -> cmp 0 (f x).
Proof.
  intros ordered unbroken smooth at_end. apply comparison_positive.
  destruct (mean_value_in _ (Rlt 0) f slope e x ordered (fun _ h => h) unbroken smooth). nra.
Qed.

(** * Monotone, to an end that is only approached *)

#[export] Instance below_proper e : ProperFilter (below e).
Proof. destruct e; [apply at_left_proper_filter | apply Rbar_locally_filter ..]. Qed.

#[export] Instance above_proper e : ProperFilter (above e).
Proof. destruct e; [apply at_right_proper_filter | apply Rbar_locally_filter ..]. Qed.

Lemma just_below (x : R) e : Rbar_lt x e -> below e (fun y => x < y /\ Rbar_lt y e).
Proof.
  destruct e as [e | |]; intro ordered; [| now exists x | easy].
  now apply (locally_interval _ e x p_infty).
Qed.

Lemma just_above (x : R) e : Rbar_lt e x -> above e (fun y => Rbar_lt e y /\ y < x).
Proof.
  destruct e as [e | |]; intro ordered; [| easy | now exists x].
  now apply (locally_interval _ e m_infty x).
Qed.

Lemma limit_at_most {F} {proper : ProperFilter F} (f : R -> R) l m :
  filterlim f F (locally l) -> F (fun y => f y <= m) -> l <= m.
Proof. intros limit bound. exact (filterlim_le f (fun _ => m) l m bound limit (filterlim_const m)). Qed.

Section Approached.
  Context (f slope : R -> R) (x : R) (e : Rbar) (l : R).

  Let up y := x <= y /\ Rbar_lt y e.
  Let down (y : R) := Rbar_lt e y /\ y <= x.

  Lemma change_up (P : R -> Prop) a b :
    (forall y, up y -> continuous_at_in up f y) ->
    (forall y, x < y /\ Rbar_lt y e -> is_derive f y (slope y) /\ P (slope y)) ->
    x <= a -> a < b /\ Rbar_lt b e -> exists s, P s /\ f b - f a = s * (b - a).
  Proof.
    intros unbroken smooth Ha [ordered Hb]. apply (mean_value_in up P f slope); trivial; intros y Hy.
    - unfold up. destruct e; simpl in *; lra.
    - apply smooth. destruct e; simpl in *; lra.
  Qed.

  Lemma change_down (P : R -> Prop) (a b : R) :
    (forall y, down y -> continuous_at_in down f y) ->
    (forall y : R, Rbar_lt e y /\ y < x -> is_derive f y (slope y) /\ P (slope y)) ->
    b <= x -> Rbar_lt e a /\ a < b -> exists s, P s /\ f b - f a = s * (b - a).
  Proof.
    intros unbroken smooth Hb [Ha ordered]. apply (mean_value_in down P f slope); trivial; intros y Hy.
    - unfold down. destruct e; simpl in *; lra.
    - apply smooth. destruct e; simpl in *; lra.
  Qed.
End Approached.

(** [f] falls as [x] moves up towards [e], and the goal holds for its limit [l] there. *)
Lemma rule_monotone_up_limit (f slope : R -> R) (x : R) (e : Rbar) l {cmp} `{comparison cmp} :
  Rbar_lt x e ->
  (forall y : R, x <= y /\ Rbar_lt y e -> continuous_at_in (fun z => x <= z /\ Rbar_lt z e) f y) ->
  (forall y : R, x < y /\ Rbar_lt y e -> is_derive f y (slope y) /\ slope y <= 0) ->
  filterlim f (below e) (locally l) -> cmp 0 l -> cmp 0 (f x).
Proof.
  intros ordered unbroken smooth limit at_end.
  apply (comparison_grows _ _ at_end), (limit_at_most _ _ _ limit).
  apply filter_imp with (2 := just_below x e ordered). intros y Hy.
  destruct (change_up f slope x e (fun s => s <= 0) x y unbroken smooth (Rle_refl x) Hy). nra.
Qed.

(** [f] falls as [x] moves down towards [e], and the goal holds for its limit [l] there. *)
Lemma rule_monotone_down_limit (f slope : R -> R) (x : R) (e : Rbar) l {cmp} `{comparison cmp} :
  Rbar_lt e x ->
  (forall y : R, Rbar_lt e y /\ y <= x -> continuous_at_in (fun z => Rbar_lt e z /\ z <= x) f y) ->
  (forall y : R, Rbar_lt e y /\ y < x -> is_derive f y (slope y) /\ 0 <= slope y) ->
  filterlim f (above e) (locally l) -> cmp 0 l -> cmp 0 (f x).
Proof.
  intros ordered unbroken smooth limit at_end.
  apply (comparison_grows _ _ at_end), (limit_at_most _ _ _ limit).
  apply filter_imp with (2 := just_above x e ordered). intros y Hy.
  destruct (change_down f slope x e (Rle 0) y x unbroken smooth (Rle_refl x) Hy). nra.
Qed.

(** If [f] falls strictly, the weak inequality for the limit is enough. *)
Lemma rule_monotone_up_limit_strictly (f slope : R -> R) (x : R) (e : Rbar) l {cmp} `{comparison cmp} :
  Rbar_lt x e ->
  (forall y : R, x <= y /\ Rbar_lt y e -> continuous_at_in (fun z => x <= z /\ Rbar_lt z e) f y) ->
  (forall y : R, x < y /\ Rbar_lt y e -> is_derive f y (slope y) /\ slope y < 0) ->
  filterlim f (below e) (locally l) -> 0 <= l -> cmp 0 (f x).
Proof.
  intros ordered unbroken smooth limit at_end. apply comparison_positive.
  pose proof (fun a b => change_up f slope x e (fun s => s < 0) a b unbroken smooth) as change.
  destruct (filter_ex _ (just_below x e ordered)) as [m Hm].
  assert (l <= f m).
  { apply (limit_at_most _ _ _ limit), filter_imp with (2 := just_below m e (proj2 Hm)).
    intros y Hy. destruct (change m y); trivial; nra. }
  destruct (change x m); trivial; nra.
Qed.

Lemma rule_monotone_down_limit_strictly (f slope : R -> R) (x : R) (e : Rbar) l {cmp} `{comparison cmp} :
  Rbar_lt e x ->
  (forall y : R, Rbar_lt e y /\ y <= x -> continuous_at_in (fun z => Rbar_lt e z /\ z <= x) f y) ->
  (forall y : R, Rbar_lt e y /\ y < x -> is_derive f y (slope y) /\ 0 < slope y) ->
  filterlim f (above e) (locally l) -> 0 <= l -> cmp 0 (f x).
Proof.
  intros ordered unbroken smooth limit at_end. apply comparison_positive.
  pose proof (fun a b => change_down f slope x e (Rlt 0) a b unbroken smooth) as change.
  destruct (filter_ex _ (just_above x e ordered)) as [m Hm].
  assert (l <= f m).
  { apply (limit_at_most _ _ _ limit), filter_imp with (2 := just_above m e (proj1 Hm)).
    intros y Hy. destruct (change y m); trivial; nra. }
  destruct (change m x); trivial; nra.
Qed.

(** * Concave *)

(** A concave function is least at one of the ends [a] and [b]. *)
Lemma rule_concave (f slope curvature : R -> R) x a b {cmp} `{comparison cmp} :
  a <= x <= b -> (forall y, a <= y <= b -> continuous_at_in (fun z => a <= z <= b) f y) ->
  cmp 0 (f a) -> cmp 0 (f b) ->
  (forall y, a < y < b -> is_derive f y (slope y) /\ is_derive slope y (curvature y) /\ curvature y <= 0) ->
  cmp 0 (f x).
Proof.
  intros [[after | <-] [before | ->]] unbroken at_a at_b smooth; trivial.
  assert (falls : forall u v, a < u -> u < v -> v < b -> slope v <= slope u).
  { intros u v Hu ordered Hv.
    destruct (mean_value_in (fun y => a < y < b) (fun s => s <= 0) slope curvature u v ordered);
      [intros; lra | | intros; apply smooth; lra | nra].
    intros y Hy. apply continuous_everywhere_in, @ex_derive_continuous. eexists. now apply smooth. }
  destruct (Rle_dec 0 (slope x)).
  - apply (rule_monotone_down f slope x a); trivial; [lra | |]; intros y Hy.
    + apply continuous_at_in_part with (fun z => a <= z <= b); [intros | apply unbroken]; lra.
    + split; [apply smooth | specialize (falls y x)]; lra.
  - apply (rule_monotone_up f slope x b); trivial; [lra | |]; intros y Hy.
    + apply continuous_at_in_part with (fun z => a <= z <= b); [intros | apply unbroken]; lra.
    + split; [apply smooth | specialize (falls x y)]; lra.
Qed.

(** * Induct *)

(** Induction on the integers from [first] up to [x]. *)
Lemma rule_induct (P : R -> Prop) x first :
  integer x -> integer first -> first <= x -> P first ->
  (forall y, integer y -> first <= y -> y + 1 <= x -> P y -> P (y + 1)) -> P x.
Proof.
  intros [n ->] [m ->] ordered base step. apply le_IZR in ordered.
  enough (all : forall k, (m <= k)%Z -> (k <= n)%Z -> P (IZR k)) by (apply all; lia).
  apply (Z.le_ind (fun k => (k <= n)%Z -> P (IZR k))); [now intros ? ? -> | trivial |].
  intros k after previous before. rewrite succ_IZR.
  apply step; [now exists k | now apply IZR_le | rewrite <- succ_IZR; now apply IZR_le | apply previous; lia].
Qed.
