(** The rule quadrature: encloses an integral piece by piece, for all values of its parameters at once. *)

From Coq Require Import Bool List Lia QArith Qreals.
From Interval Require Import Xreal.
Require Import OrthantConverge OrthantDerive OrthantIntegrals.
Require Import OrthantReify OrthantIntervals OrthantEnclose OrthantStore OrthantRanges.
Require Import OrthantCoefficients OrthantShares OrthantTaylor.
Export ListNotations.
Import Range.
Local Open Scope R_scope.
Local Open Scope lazy_bool_scope.

(** The proofs never look into the arithmetic, and Coq would be slow if it did. *)
Local Opaque store_of assume shows range_of add sub mul div abs neg hull plain of_Q nth_power total tabulate
  interval_add I.bounded I.meet I.join expand form_of.

(** How a piece is enclosed: by the range of the body, by its Taylor form, or by an M with |f| <= M'. *)
Inductive panel := Range | Taylor (order : nat) | Majorant (M M' : R -> R).

(** A piece starts where the one before it ends, and the first at minus infinity. *)
Inductive piece := Upto (high : Q) (method : panel) | Beyond (method : panel).

(** Scripts write a cut like this, and do not import the rationals. *)
Notation "n # d" := (Qmake n d) (at level 55, no associativity) : Q_scope.

Lemma Some_injective {A} (x y : A) : Some x = Some y -> x = y.
Proof. now intros [=]. Qed.

(** * Ends. A missing end is infinite. *)

Definition lower_end (x : option R) : Rbar := match x with Some x => x | None => m_infty end.
Definition upper_end (x : option R) : Rbar := match x with Some x => x | None => p_infty end.

(** A number as a script writes it. *)
Definition written (q : Q) : R := match q with n # 1 => IZR n | n # d => IZR n / IZR (Zpos d) end.

Lemma written_Q2R q : written q = Q2R q.
Proof. destruct q as [n []]; [easy..|]. symmetry. apply Q2R_integer. Qed.

Definition expr_of_Q (q : Q) : expr := Binary Div (Int (Qnum q)) (Int (Zpos (Qden q))).

Lemma expr_of_Q_eval env q : eval env (expr_of_Q q) = written q.
Proof. now rewrite written_Q2R. Qed.

Definition low (u : option Q) : Rbar := lower_end (option_map written u).
Definition high (v : option Q) : Rbar := upper_end (option_map written v).

Definition halfway (u v : Q) : Q := Qred ((u + v) * (1 # 2)).

Lemma halfway_written u v : written (halfway u v) = (written u + written v) / 2.
Proof.
  unfold halfway. rewrite !written_Q2R, (Qeq_eqR _ _ (Qred_correct _)), Q2R_mult, Q2R_plus.
  unfold Q2R at 3. cbn [Qnum Qden]. field.
Qed.

Local Opaque halfway.

Definition in_order (u v : option Q) : bool :=
  match u, v with Some u, Some v => negb (Qle_bool v u) | _, _ => true end.

Lemma in_order_sound u v : in_order u v = true -> Rbar_lt (low u) (high v).
Proof.
  destruct u as [u|], v as [v|]; try easy. cbn. rewrite !written_Q2R, negb_true_iff. intros H.
  apply Qlt_Rlt, Qnot_le_lt. now rewrite <- Qle_bool_iff, H.
Qed.

Definition last_end (p : piece) : option Q := match p with Upto v _ => Some v | Beyond _ => None end.
Definition panel_of (p : piece) : panel := match p with Upto _ method | Beyond method => method end.
Definition majorant_at (x : R) (p : piece) : R := match panel_of p with Majorant M _ => M x | _ => 0 end.

(** * The computation *)

Local Notation "x \in i" := (OrthantIntervals.inside i x) (at level 70).

Section Enclose.
(** The orders rise by [extra]. [outer] knows the parameters, and [Var x] is the variable of integration. *)
Context (prec : F.precision) (extra : nat) (outer : Store.store) (x : nat)
  (from to : option expr) (body : expr).

Definition assume_above (e : option expr) s := match e with Some e => assume s (Below e (Var x)) | _ => s end.
Definition assume_below (e : option expr) s := match e with Some e => assume s (Below (Var x) e) | _ => s end.

Definition piece_store (u v : option Q) : Store.store :=
  assume_below to (assume_above from
    (assume_below (option_map expr_of_Q v) (assume_above (option_map expr_of_Q u) outer))).

(** Whether all of the piece lies between the limits. *)
Definition is_covered (u v : Q) : bool :=
  match from with Some from => shows outer (AtMost from (expr_of_Q u)) | None => true end &&&
  match to with Some to => shows outer (AtMost (expr_of_Q v) to) | None => true end.

(** The distances between two values of [e]. *)
Definition variation s (e : expr) : range := let r := range_of s e in abs (sub prec r r).

Definition by_range s (length : range) : I.type :=
  interval (mul prec (plain (interval (range_of s body))) length).

Definition by_majorant s (M : expr) : I.type :=
  let size := variation s M in I.meet (interval (hull (neg size) size)) (by_range s (variation s (Var x))).

(** The integral over one half of a piece, on which each power of the distance from the middle has one sign.
    [sign] is that of the first power, and [moments] has the integrals of their sizes. *)
Definition by_half (sign : range) n (coefficients moments : list range) : option I.type :=
  let c := map (fun k => interval (mul prec (nth_power prec sign k) (entry coefficients k))) (seq 0 (S n)) in
  if forallb I.bounded c
  then Some (interval (total prec (fun k => mul prec (plain (nth k c I.whole)) (entry moments k)) n))
  else None.

(** The form of the order [S n] about the middle. A piece that is not covered needs a body of one sign. *)
Definition by_taylor s (covered : bool) (u v : Q) n : option I.type :=
  let t := form_of (range_of s) (Nat.eqb x) body in
  let box := put (fun _ => I.whole) x (I.join (interval (of_Q prec u)) (interval (of_Q prec v))) in
  let middle := of_Q prec (halfway u v) in
  let radius := sub prec middle (of_Q prec u) in
  let moments := tabulate (S n) (fun k => div prec (nth_power prec radius (S k)) (of_nat (S k))) in
  let half sign c :=
    option_map (fun i => if covered then i else with_zero i) (by_half sign (S n) c moments) in
  match expand prec box x (S n) t with
  | Some on_piece =>
      if covered ||| is_nonnegative (entry on_piece 0) ||| is_nonpositive (entry on_piece 0) then
        match taylor_form prec box x (interval middle) n t on_piece with
        | Some c => both (interval_add prec) (half (of_Z (-1)) c) (half one c)
        | None => None
        end
      else None
  | None => None
  end.

(** The share of a piece that has a point between the limits. *)
Definition by_panel s (method : panel) (M : expr) (u v : option Q) : I.type :=
  let in_part _ := with_zero (by_range s (variation s (Var x))) in
  match method, u, v with
  | Majorant _ _, _, _ => with_zero (by_majorant s M)
  | _, Some u, Some v =>
      let covered := is_covered u v in
      match match method with Taylor (S n) => by_taylor s covered u v (extra + n) | _ => None end with
      | Some i => i
      | None => if covered then by_range s (sub prec (of_Q prec v) (of_Q prec u)) else in_part tt
      end
  | _, _, _ => in_part tt
  end.

Definition enclose_piece method M (u v : option Q) : I.type :=
  let s := piece_store u v in
  if shows s Absurd then I.zero else
  let i := by_panel s method M u v in
  if match u, v with Some u, Some v => is_covered u v | _, _ => false end then i else with_zero i.

(** A finite piece without a majorant is halved [depth] times. *)
Fixpoint enclose_halves (depth : nat) method M (u v : option Q) : I.type :=
  match depth, method, u, v with
  | S depth, (Range | Taylor _), Some first, Some last =>
      let middle := Some (halfway first last) in
      interval_add prec (enclose_halves depth method M u middle) (enclose_halves depth method M middle v)
  | _, _, _, _ => enclose_piece method M u v
  end.

(** The shares from [u] onwards. [majorants] has an expression for each piece. *)
Fixpoint enclose_pieces depth (u : option Q) (pieces : list piece) (majorants : list expr) : I.type :=
  match pieces, majorants with
  | Beyond method :: _, M :: _ => enclose_halves depth method M u None
  | Upto v method :: pieces, M :: majorants =>
      if in_order u (Some v)
      then interval_add prec (enclose_halves depth method M u (Some v))
             (enclose_pieces depth (Some v) pieces majorants)
      else I.whole
  | _, _ => I.whole
  end.

(** * Why it is right *)

(** The environment is a function of the variable of integration. *)
Context (env : R -> list R) (a b : option R) (f : R -> R).
Context (outer_valid : forall y, Store.valid (env y) outer).
Context (x_eval : forall y, eval (env y) (Var x) = y) (body_eval : forall y, eval (env y) body = f y).
Context (from_eval : forall y, option_map (eval (env y)) from = a).
Context (to_eval : forall y, option_map (eval (env y)) to = b).
Context (upwards : Rbar_le (lower_end a) (upper_end b))
  (converges : integrable (lower_end a) (upper_end b) f).

Local Notation part u v := (share (lower_end a) (upper_end b) f u v).
Local Notation meets u v := (in_piece (lower_end a) (upper_end b) u v).

Definition if_above (l : option R) y (P : Prop) := match l with Some l => l < y -> P | None => P end.
Definition if_below (h : option R) y (P : Prop) := match h with Some h => y < h -> P | None => P end.

(** [P] holds where the piece meets the range. *)
Definition on_piece (u v : option Q) (P : R -> Prop) : Prop :=
  forall y, if_above a y (if_below b y
    (if_above (option_map written u) y (if_below (option_map written v) y (P y)))).

Definition panel_premises method u v : Prop :=
  match method with
  | Majorant M M' =>
      on_piece u v (fun y => is_derive M y (M' y) /\ continuous M' y) /\
      on_piece u v (fun y => 0 <= M' y - f y /\ 0 <= M' y + f y)
  | _ => True
  end.

Fixpoint premises (u : option Q) (pieces : list piece) : Prop :=
  match pieces with
  | [] => True
  | p :: rest => panel_premises (panel_of p) u (last_end p) /\ premises (last_end p) rest
  end.

Lemma on_piece_use u v P y : on_piece u v P -> meets (low u) (high v) y -> P y.
Proof.
  intros H (A & B & U & V). specialize (H y). revert H A B U V. case a; case b; case u; case v; cbn; auto.
Qed.

Lemma piece_store_valid u v y : meets (low u) (high v) y -> Store.valid (env y) (piece_store u v).
Proof.
  assert (Above : forall e s, Rbar_lt (lower_end (option_map (eval (env y)) e)) y ->
    Store.valid (env y) s -> Store.valid (env y) (assume_above e s)).
  { intros [e|] s H Valid; [|easy]. apply assume_valid; try easy. cbn [holds]. now rewrite x_eval. }
  assert (Below : forall e s, Rbar_lt y (upper_end (option_map (eval (env y)) e)) ->
    Store.valid (env y) s -> Store.valid (env y) (assume_below e s)).
  { intros [e|] s H Valid; [|easy]. apply assume_valid; try easy. cbn [holds]. now rewrite x_eval. }
  intros (A & B & U & V). apply Below; [now rewrite to_eval|]. apply Above; [now rewrite from_eval|].
  apply Below; [destruct v|apply Above; [destruct u|]]; cbn [option_map]; now rewrite ?expr_of_Q_eval.
Qed.

Lemma is_covered_sound u v : is_covered u v = true ->
  Rbar_le (lower_end a) (written u) /\ Rbar_le (written v) (upper_end b).
Proof.
  intros [A B]%andb_prop. rewrite <- (from_eval 0), <- (to_eval 0), <- !(expr_of_Q_eval (env 0)).
  split; [destruct from|destruct to]; try easy; now apply (shows_sound _ _ (AtMost _ _) (outer_valid 0)).
Qed.

Lemma of_Q_written q : has (of_Q prec q) (written q).
Proof. rewrite written_Q2R. apply of_Q_has. Qed.

Section Piece.
Context (s : Store.store) (u v : Rbar) (s_valid : forall y, meets u v y -> Store.valid (env y) s).

Lemma variation_has e first last : meets u v first -> meets u v last ->
  has (variation s e) (Rabs (eval (env last) e - eval (env first) e)).
Proof. intros First Last. apply abs_has, sub_has; apply range_of_sound; auto. Qed.

Lemma by_range_inside length (first last : R) : first < last -> integrable first last f ->
  (forall y, between first last y -> meets u v y) -> has length (last - first) ->
  integral first last f \in by_range s length.
Proof.
  intros Order F In Length.
  destruct (integral_by_mean (interval (range_of s body)) first last f Order F) as (mean & Mean & ->).
  - intros y Y. rewrite <- body_eval. apply range_of_sound; auto.
  - apply mul_has; auto using plain_has.
Qed.

Lemma by_variation_inside (first last : R) : first < last -> integrable first last f ->
  (forall y, first <= y <= last -> meets u v y) -> integral first last f \in by_range s (variation s (Var x)).
Proof.
  intros Order F In. apply by_range_inside; [easy..|intros y []; apply In; cbn in *; lra|].
  eapply has_equal; [apply (variation_has _ first last); apply In; lra|].
  rewrite !x_eval. apply Rabs_pos_eq. lra.
Qed.

Lemma by_majorant_inside e (M M' : R -> R) : Rbar_le u v -> (forall y, eval (env y) e = M y) ->
  (forall y, meets u v y ->
    (is_derive M y (M' y) /\ continuous M' y) /\ 0 <= M' y - f y /\ 0 <= M' y + f y) ->
  part u v \in with_zero (by_majorant s e).
Proof.
  intros Le E H. apply share_by_parts; [easy..|]. intros first last Order F In.
  apply I.meet_correct; [|now apply by_variation_inside].
  pose proof (integral_by_majorant f M M' first last Order F (fun y Y => H y (In y Y))) as Bound.
  assert (Size : has (variation s e) (M last - M first)).
  { eapply has_equal; [apply (variation_has _ first last); apply In; lra|].
    rewrite !E. apply Rabs_pos_eq. lra. }
  revert Bound. apply inside_convex; apply hull_has; auto using neg_has.
Qed.

End Piece.

(** The half from [u] to [v] of a piece with the middle [m] and the radius [r]. *)
Lemma by_half_inside (u v m r sign : R) signs n c moments (P : R -> Prop) i : 0 < r ->
  (sign = 1 /\ u = m /\ v = m + r) \/ (sign = -1 /\ u = m - r /\ v = m) -> has signs sign ->
  encloses n moments (fun k => r ^ S k / INR (S k)) ->
  (forall y, u < y < v -> exists d, encloses n c d /\
    let z := sum_f_R0 (fun k => d k * (y - m) ^ k) n in
    P z /\ (Rbar_lt (lower_end a) y -> Rbar_lt y (upper_end b) -> f y = z)) ->
  by_half signs n c moments = Some i ->
  (Rbar_le (lower_end a) u -> Rbar_le v (upper_end b) -> part u v \in i) /\
  ((forall z, P z -> 0 <= z) \/ (forall z, P z -> z <= 0) -> part u v \in with_zero i).
Proof.
  intros Radius Side Sign Moments Points. unfold by_half. set (list := map _ _).
  destruct forallb eqn:Bounded; [|discriminate]. intros <-%Some_injective.
  apply (share_by_weights _ _ _ upwards converges u v n (fun k y => (sign * (y - m)) ^ k)
    (fun k => r ^ S k / INR (S k)) (fun k => nth k list I.whole)).
  - lra.
  - intros k. apply (is_RInt_power_distance m); easy.
  - intros k y Y. apply pow_le. destruct Side as [(-> & ?)|(-> & ?)]; lra.
  - intros k K. apply (proj1 (forallb_forall _ _) Bounded), nth_In. unfold list.
    rewrite map_length, seq_length. lia.
  - intros y (d & D & Z)%Points. exists (fun k => sign ^ k * d k). split.
    + intros k K. unfold list. rewrite nth_map_seq by lia. apply mul_has; auto using nth_power_has.
    + erewrite sum_eq; [exact Z|]. intros k _. cbv beta.
      rewrite (Rmult_comm _ (d k)), Rmult_assoc, <- Rpow_mult_distr. do 2 f_equal.
      destruct Side as [[-> _]|[-> _]]; ring.
  - intros d D. apply total_has. intros k K. apply mul_has; [now apply plain_has, D|now apply Moments].
Qed.

Lemma by_taylor_inside s covered u v n i some : written u < written v ->
  (forall y, meets (written u) (written v) y -> Store.valid (env y) s) ->
    meets (written u) (written v) some ->
  (covered = true -> is_covered u v = true) ->
  by_taylor s covered u v n = Some i -> part (written u) (written v) \in i.
Proof.
  intros Order Valid Inside Covered. unfold by_taylor.
  set (t := form_of _ _ _). set (box := put _ _ _). set (moments := tabulate _ _).
  destruct expand as [whole|] eqn:Whole; [|easy].
  destruct (covered ||| is_nonnegative (entry whole 0) ||| is_nonpositive (entry whole 0)) eqn:Sign; [|easy].
  destruct taylor_form as [c|] eqn:Form; [|easy].
  pose proof (halfway_written u v) as Middle. set (m := written (halfway u v)) in *.
  assert (Side : forall y, written u <= y <= written v -> y \in box x).
  { intros y. unfold box, put. rewrite Nat.eqb_refl.
    apply inside_convex; apply I.join_correct; [left|right]; apply of_Q_written. }
  (* Outside the limits, the form is taken with what is held at some point inside. *)
  assert (Points : forall y, written u < y < written v -> exists d, encloses (S n) c d /\
    let z := sum_f_R0 (fun k => d k * (y - m) ^ k) (S n) in
    has (entry whole 0) z /\ (Rbar_lt (lower_end a) y -> Rbar_lt y (upper_end b) -> f y = z)).
  { intros y Y.
    assert (exists p, meets (written u) (written v) p /\
      (Rbar_lt (lower_end a) y -> Rbar_lt y (upper_end b) -> p = y)) as (p & In & Same).
    { destruct (Rbar_lt_dec (lower_end a) y), (Rbar_lt_dec y (upper_end b));
      [now exists y|now exists some..]. }
    destruct (form_of_correct (range_of s) (Nat.eqb x) (env p) body) as [Fits Value];
      [auto using range_of_sound|].
    set (moved := put (fun i => nth i (env p) 0) x y).
    assert (Box : in_box box moved).
    { apply in_box_put; [intros j; apply I.whole_correct|].
      generalize (Side y ltac:(lra)). unfold box, put. now rewrite Nat.eqb_refl. }
    destruct (taylor_form_correct _ _ _ _ _ _ _ _ _ _ m Whole Form Fits Box) as (d & D & _ & E);
      [apply Side; lra|apply of_Q_written|].
    replace (moved x) with y in E by (unfold moved, put; now rewrite Nat.eqb_refl).
    exists d. cbv zeta. rewrite <- E. split; [easy|].
    split; [now apply (expand_value _ _ _ _ _ _ _ _ Box Fits Whole)|].
    intros A B. rewrite <- (Same A B), <- body_eval, <- Value. apply value_equal. intros j. unfold moved, put.
    destruct (Nat.eqb_spec j x) as [->|]; [|easy]. rewrite <- (Same A B). apply x_eval. }
  assert (Half : forall (first last sign : R) signs j,
    (sign = 1 /\ first = m /\ last = written v) \/ (sign = -1 /\ first = written u /\ last = m) ->
    has signs sign -> by_half signs (S n) c moments = Some j ->
    part first last \in (if covered then j else with_zero j)).
  { intros first last sign signs j Ends Signs J.
    apply (by_half_inside first last m (m - written u) sign _ _ _ _ (has (entry whole 0))) in J as [All Part];
      [|lra|lra|easy| |intros y Y; apply Points; lra].
    - destruct covered.
      + destruct (is_covered_sound u v) as [A B]; [auto|].
        apply All; [apply (Rbar_le_trans _ _ _ A)|refine (Rbar_le_trans _ _ _ _ B)]; cbn; lra.
      + apply Part. apply orb_prop in Sign as [Sign|Sign]; [left|right]; intros z Z;
        now apply (signs_sound _ _ Z).
    - apply tabulate_encloses. intros k _. apply div_has, of_nat_has.
      apply nth_power_has, sub_has; apply of_Q_written. }
  destruct (by_half (of_Z _)) eqn:Left; [|easy]. destruct (by_half one) eqn:Right; [|discriminate].
  intros <-%Some_injective.
  rewrite (share_cut _ _ _ upwards converges m) by (cbn; lra).
  apply interval_add_inside; [apply (Half _ _ (-1) (of_Z (-1)))|apply (Half _ _ 1 one)];
    auto using of_Z_has, one_has.
Qed.

(** What is known of the panel of a piece and of the expression [e] for its majorant. *)
Definition is_ready method e u v : Prop :=
  panel_premises method u v /\ forall y, eval (env y) e = majorant_at y (Beyond method).

Lemma by_panel_inside method e u v some : Rbar_lt (low u) (high v) -> is_ready method e u v ->
  meets (low u) (high v) some -> part (low u) (high v) \in by_panel (piece_store u v) method e u v.
Proof.
  intros Order [Premises E] Inside. pose proof (Rbar_lt_le _ _ Order) as Le.
  generalize (piece_store u v) (piece_store_valid u v). intros s Valid.
  assert (Part : part (low u) (high v) \in with_zero (by_range s (variation s (Var x)))).
  { apply share_by_parts; [easy..|]. now apply by_variation_inside. }
  assert (Mean : forall first last, u = Some first -> v = Some last ->
    is_covered first last = true ->
    part (low u) (high v) \in by_range s (sub prec (of_Q prec last) (of_Q prec first))).
  { intros first last -> -> [A B]%is_covered_sound.
    destruct (share_covered _ _ _ upwards converges _ _ A Order B) as (Share & F & In).
    unfold low, high. cbn [option_map lower_end upper_end]. rewrite Share.
    apply (by_range_inside _ _ _ Valid); auto using sub_has, of_Q_written. }
  destruct method as [|[|n]|M M']; cbn [by_panel].
  1-3: destruct u as [u|], v as [v|]; try exact Part.
  3: destruct by_taylor eqn:T; [now apply (by_taylor_inside s (is_covered u v) u v (extra + n) _ some)|].
  1-3: destruct (is_covered u v) eqn:Covered; [now apply Mean|exact Part].
  apply (by_majorant_inside _ _ _ Valid e M M' Le E). destruct Premises as [Smooth Bounds].
  intros y Y. exact (conj (on_piece_use _ _ _ _ Smooth Y) (on_piece_use _ _ _ _ Bounds Y)).
Qed.

Lemma enclose_piece_inside method e u v : Rbar_lt (low u) (high v) -> is_ready method e u v ->
  part (low u) (high v) \in enclose_piece method e u v.
Proof.
  intros Order Ready. unfold enclose_piece.
  set (covered := match u, v with Some u, Some v => is_covered u v | _, _ => false end).
  assert ((exists y, meets (low u) (high v) y) \/ part (low u) (high v) = 0 /\ covered = false)
    as [[y Y]|[-> ->]].
  { destruct covered eqn:Covered.
    - left. destruct u as [u|], v as [v|]; try easy. apply is_covered_sound in Covered as [A B].
      exists ((written u + written v) / 2). apply (share_covered _ _ _ upwards converges _ _ A Order B).
      left. cbn in *. lra.
    - destruct (share_cases _ _ f upwards _ _ (Rbar_lt_le _ _ Order)); auto. }
  - destruct shows eqn:Empty; [destruct (shows_sound _ _ _ (piece_store_valid _ _ _ Y) Empty)|].
    destruct covered; [|apply with_zero_keeps]; now apply (by_panel_inside _ _ _ _ y).
  - destruct shows; [apply zero_has|apply with_zero_zero].
Qed.

Lemma enclose_halves_inside method e depth : forall u v, Rbar_lt (low u) (high v) -> is_ready method e u v ->
  part (low u) (high v) \in enclose_halves depth method e u v.
Proof.
  induction depth as [|depth IH]; intros u v Order Ready; [now apply enclose_piece_inside|].
  destruct method, u as [u|], v as [v|]; try exact (enclose_piece_inside _ _ _ _ Order Ready);
    pose proof (halfway_written u v); cbn in Order;
    rewrite (share_cut _ _ _ upwards converges (written (halfway u v))) by (cbn; lra);
    (apply interval_add_inside; [apply (IH (Some u) (Some _))|apply (IH (Some _) (Some v))]);
    first [exact Ready|cbn; lra].
Qed.

Lemma enclose_pieces_inside depth pieces : forall u majorants, premises u pieces ->
  (forall y, map (eval (env y)) majorants = map (majorant_at y) pieces) ->
  part (low u) p_infty \in enclose_pieces depth u pieces majorants.
Proof.
  induction pieces as [|p pieces IH]; intros u majorants Premises E; [apply I.whole_correct|].
  destruct majorants as [|e majorants]; [discriminate (E 0)|]. destruct Premises as [Own Rest].
  assert (Ready : is_ready (panel_of p) e u (last_end p)) by exact (conj Own (fun y => f_equal (hd 0) (E y))).
  destruct p as [v method|method]; cbn [enclose_pieces].
  - destruct in_order eqn:Order; [|apply I.whole_correct]. apply in_order_sound in Order.
    rewrite (share_cut _ _ _ upwards converges (written v)) by first [exact (Rbar_lt_le _ _ Order)|easy].
    apply interval_add_inside; [now apply (enclose_halves_inside _ _ _ u (Some v))|].
    exact (IH (Some v) _ Rest (fun y => f_equal (@tl R) (E y))).
  - apply (enclose_halves_inside _ _ _ u None); [now destruct u|easy].
Qed.

End Enclose.

(** * The rule *)

Record effort := { bits_used : positive; extra_orders : nat; halvings : nat }.

(** Whether the integral is shown to lie between [lo] and [hi]. *)
Definition quadrature_passes hyps x from to body lo hi pieces majorants (e : effort) : bool :=
  let prec := F.PtoP (bits_used e) in
  let s := store_of (bits_used e) hyps in
  shows s Absurd |||
  let r := plain (enclose_pieces prec (extra_orders e) s x from to body (halvings e) None pieces majorants) in
  match lo with Some lo => is_nonnegative (sub prec r (range_of s lo)) | None => true end &&&
  match hi with Some hi => is_nonnegative (sub prec (range_of s hi) r) | None => true end.

Fixpoint first_passes {A} (test : A -> bool) (items : list A) : bool :=
  match items with [] => false | item :: rest => test item ||| first_passes test rest end.

Lemma first_passes_sound {A} test (items : list A) : first_passes test items = true ->
  exists item, test item = true.
Proof. induction items; [easy|]. intros [|]%orb_prop; eauto. Qed.

(** A higher order mostly makes up for few bits. Otherwise the checker's own computation does, unless it has
    simplified the body on the pieces. Their halves give far more. *)
Definition attempts (bits : positive) : list effort :=
  Build_effort few_bits 1 0 :: map (Build_effort (with_guard bits) 0) [0; 1; 3]%nat.

(** Quadrature: the integral is the sum of its shares in the pieces. *)
Lemma rule_quadrature bits pieces (env : R -> list R) hyps x body majorants from to lo hi a b f l h :
  (forall y, Forall (holds (env y)) hyps) ->
  (forall y,
    (map (eval (env y)) (Var x :: body :: majorants), map (option_map (eval (env y))) [from; to; lo; hi])
    = (y :: f y :: map (majorant_at y) pieces, [a; b; l; h])) ->
  first_passes (quadrature_passes hyps x from to body lo hi pieces majorants) (attempts bits) = true ->
  Rbar_le (lower_end a) (upper_end b) -> integrable (lower_end a) (upper_end b) f ->
  premises a b f None pieces ->
  let value := integral (lower_end a) (upper_end b) f in
  Rbar_le (lower_end l) value /\ Rbar_le value (upper_end h).
Proof.
  intros Hyps Reads [[precise extra depth] Passes]%first_passes_sound Upwards Converges Premises value.
  pose proof (fun y => store_of_valid (env y) precise hyps (Hyps y)) as Valid.
  apply orb_prop in Passes as [Empty|[Lo Hi]%andb_prop]; [destruct (shows_sound _ _ _ (Valid 0) Empty)|].
  cbn [bits_used] in Lo, Hi. set (i := enclose_pieces _ _ _ _ _ _ _ _ _ _ _) in Lo, Hi.
  assert (Value : has (plain i) value).
  { apply plain_has. unfold value. rewrite <- share_whole by easy.
    apply (enclose_pieces_inside _ _ _ _ _ _ _ env a b f) with (u := None); try easy;
      intros y; now injection (Reads y). }
  injection (Reads 0) as _ _ _ _ _ <- <-.
  split; [destruct lo|destruct hi]; try easy; apply Rminus_le_0;
    [revert Lo|revert Hi]; apply is_nonnegative_sound, sub_has; auto using range_of_sound.
Qed.

(** * The tactic *)

Ltac finite_part limit :=
  lazymatch limit with Finite ?x => constr:(Some x) | _ => constr:(@None R) end.

Ltac or_zero x := lazymatch x with Some ?x => x | None => constr:(0) end.

Ltac if_present x e := lazymatch x with Some _ => constr:(Some e) | None => constr:(@None expr) end.

(** An integral without parameters has no use for the enclosures of others. Their long numerals would be
    copied into the proof of each of its premises. *)
Ltac forget_enclosures t :=
  tryif (match goal with x : R |- _ => lazymatch t with context [x] => idtac end end) then idtac else
  lazymatch t with
  | context [integral] => idtac
  | _ =>
      repeat match goal with
      | H : _ <= integral _ _ _ <= _ |- _ => clear H
      | H : _ <= integral _ _ _ |- _ => clear H
      | H : integral _ _ _ <= _ |- _ => clear H
      end
  end.

(** Proves that an integral is between the ends [l] and [h], but for the premises of the rule. *)
Ltac apply_quadrature bits pieces l h a b f :=
  forget_enclosures (a, b, f);
  let a := finite_part a in
  let b := finite_part b in
  let y := fresh "y" in
  assert (y : R) by exact 0;
  let a' := or_zero a in let b' := or_zero b in let l' := or_zero l in let h' := or_zero h in
  let terms := eval cbv [map majorant_at panel_of] in
    (a' :: b' :: l' :: h' :: y :: f y :: map (majorant_at y) pieces) in
  reify_context terms ltac:(fun env hyps proof exprs =>
    lazymatch exprs with
    | ?from :: ?to :: ?lo :: ?hi :: Var ?x :: ?body :: ?majorants =>
        let from := if_present a from in let to := if_present b to in
        let lo := if_present l lo in let hi := if_present h hi in
        let env := lazymatch eval pattern y in env with ?env _ => env end in
        let proof := lazymatch eval pattern y in proof with ?proof _ => proof end in
        clear y;
        refine (rule_quadrature bits pieces env hyps x body majorants from to lo hi a b f l h proof _ _ _ _ _)
    end);
  [ intros y; exact eq_refl
  | first [abstract (vm_cast_no_check (eq_refl true)) | fail 1 "the enclosure of the integral is too wide"]
  | cbn [lower_end upper_end Rbar_le]; evident
  | cbn [lower_end upper_end]; first [assumption | converges]
  | cbv [premises panel_premises panel_of last_end on_piece if_above if_below option_map written];
    repeat lazymatch goal with |- _ /\ _ => split | |- True => exact I end;
    lazymatch goal with
    | |- context [is_derive] => intros; split; [derive|continuous]
    | |- _ => idtac
    end ].

Ltac quadrature_with bits pieces :=
  let none := constr:(@None R) in
  lazymatch goal with
  | |- ?l <= integral ?a ?b ?f <= ?h => apply_quadrature bits pieces (Some l) (Some h) a b f
  | |- ?l <= integral ?a ?b ?f => refine (@proj1 _ True _); apply_quadrature bits pieces (Some l) none a b f
  | |- integral ?a ?b ?f <= ?h => refine (@proj2 True _ _); apply_quadrature bits pieces none (Some h) a b f
  end.

(** Proves [lo <= integral a b f <= hi], or one half of that, with these many bits and these pieces.
    For each majorant it leaves [0 <= M' x - f x /\ 0 <= M' x + f x], where the piece meets the range. *)
Tactic Notation "quadrature" constr(bits) constr(pieces) :=
  let bits := numeral_value bits in quadrature_with bits pieces.
