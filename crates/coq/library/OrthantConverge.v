(** The tactic [converges], which shows that an integral or a series has a value. *)

From Coq Require Import Lia.
Require Export OrthantIntegrals OrthantLimits.

(** * The comparison with 1 / (y (ln y) ^ s), which has a finite integral if s > 1 *)

Definition gauge (s y : R) : R := exp (- ln y - s * ln (ln y)).

Definition gauge_primitive (s y : R) : R := / (1 - s) * exp ((1 - s) * ln (ln y)).

Definition decays (h : R -> R) : Prop := exists s, 1 < s /\ far (fun y => Rabs (h y) <= gauge s y).

Lemma decays_by_growth {h c E p l} s :
  grows h c E p l -> 1 < s -> falls (scale E (p + 1) (l + s)) -> decays h.
Proof.
  intros Hh large down. exists s. split; [exact large |].
  assert (slower : grows h 0 flat (-1) (- s)).
  { apply (grows_slower Hh). intro M. specialize (down M). at_far y. unfold scale in *. lra. }
  apply filter_imp with (2 := approaches_small _ 1 slower Rlt_0_1). intro y.
  replace (scale flat _ _ y) with (- ln y - s * ln (ln y)) by (unfold scale; ring).
  rewrite exp_Ropp, Rabs_mult, (Rabs_pos_eq (/ _)) by apply Rlt_le, Rinv_0_lt_compat, exp_pos.
  intros bound%Rlt_div_l; [unfold gauge; lra | apply exp_pos].
Qed.

Lemma ln_positive y : 1 < y -> 0 < ln y.
Proof. intro. rewrite <- ln_1. apply ln_increasing; lra. Qed.

Lemma gauge_slope s y : 1 < s -> 1 < y -> has_slope y (gauge_primitive s) (gauge s y).
Proof.
  intros steep large. pose proof (ln_positive y large). unfold has_slope, gauge_primitive, gauge.
  auto_derive; [lra |]. replace (- ln y - _) with ((1 - s) * ln (ln y) + - ln y + - ln (ln y)) by ring.
  rewrite !exp_plus, !exp_Ropp, !exp_ln by lra. field. lra.
Qed.

Lemma gauge_falls s u v : 0 < s -> 1 < u -> u < v -> gauge s v < gauge s u.
Proof.
  intros positive large ordered. pose proof (ln_increasing u v ltac:(lra) ordered) as logarithms.
  pose proof (ln_increasing _ _ (ln_positive u large) logarithms). apply exp_increasing. nra.
Qed.

Lemma gauge_primitive_limit s : 1 < s -> approaches (gauge_primitive s) 0.
Proof.
  intro steep. rewrite <- (Rmult_0_r (/ (1 - s))).
  apply (approaches_mult _ _ _ _ (approaches_constant _)), approaches_exp.
  apply (heads_product _ _ _ _ (rises_ln _ (rises_ln _ rises_variable)) (approaches_constant (1 - s)));
    [at_far y |]; lra.
Qed.

Lemma change_by_slope (f slope : R -> R) u v :
  u < v -> (forall y, u <= y -> has_slope y f (slope y)) ->
    exists c, u < c < v /\ f v - f u = slope c * (v - u).
Proof.
  intros ordered smooth. apply mean_value; [exact ordered | | intros; apply smooth; lra].
  intros y [inside _]. apply continuous_everywhere_in, @ex_derive_continuous. eexists. now apply smooth.
Qed.

(** A function whose slope decays has a limit, by Cauchy's criterion. *)
Lemma settles (H h : R -> R) : far (fun y => has_slope y H (h y)) -> decays h -> exists l, approaches H l.
Proof.
  intros smooth (s & steep & bound). apply (filterlim_locally_cauchy (U := R_CompleteSpace)). intro eps.
  pose proof (approaches_small _ _ (gauge_primitive_limit s steep) (cond_pos (pos_div_2 eps))) as close.
  destruct (filter_and _ _ (filter_and _ _ smooth bound) (filter_and _ _ close far_large)) as [M all].
  assert (apart : forall u v, M < u -> u < v -> forall sign, Rabs sign = 1 -> sign * (H v - H u) < eps).
  { intros u v large ordered sign unit.
    destruct (change_by_slope (fun y => gauge_primitive s y - sign * H y)
      (fun y => gauge s y - sign * h y) u v ordered)
      as (c & inside & equal).
    - intros y Hy. apply slope_minus; [apply gauge_slope | apply slope_scaled]; trivial; apply all; lra.
    - destruct (all u large) as (_ & Hu%Rabs_def2 & _), (all v ltac:(lra)) as (_ & Hv%Rabs_def2 & _).
      destruct (all c ltac:(lra)) as ((_ & Hc) & _). pose proof (Rle_abs (sign * h c)) as size.
      rewrite Rabs_mult, unit in size. simpl in Hu, Hv. clear - equal inside Hu Hv Hc size. nra. }
  exists (Rlt M). split; [now exists M |]. intros u v Hu Hv.
  destruct (Rtotal_order u v) as [ordered | [-> | ordered]]; [| apply ball_center | apply ball_sym].
  all: apply Rabs_def1; change (minus ?a ?b) with (a - b).
  1, 2: pose proof (apart u v Hu ordered 1 Rabs_R1); pose proof (apart u v Hu ordered (-1) Rabs_m1); lra.
  all: pose proof (apart v u Hv ordered 1 Rabs_R1); pose proof (apart v u Hv ordered (-1) Rabs_m1); lra.
Qed.

(** * Series *)

Lemma far_indices (P : R -> Prop) from : far P -> eventually (fun i => P (from + INR i)).
Proof.
  intros [M all].
  apply filter_imp with (2 := is_lim_seq_INR (Rlt (M - from)) (rises_variable _) : eventually _).
  intros i large. apply all. lra.
Qed.

Lemma telescoping_sum (G : R -> R) from n :
  G (from + INR n) - G (from - 1) = sum_n (fun i => G (from + INR i) - G (from + INR i - 1)) n.
Proof.
  induction n as [| n previous]; [now rewrite sum_O, Rplus_0_r |]. rewrite sum_Sn, <- previous, S_INR.
  replace (from + (INR n + 1) - 1) with (from + INR n) by ring. unfold plus. simpl. ring.
Qed.

Lemma telescoping (G : R -> R) l from : approaches G l -> summable from (fun k => G k - G (k - 1)).
Proof.
  intro limit. exists (l - G (from - 1)).
  refine (is_lim_seq_ext _ _ (l - G (from - 1)) (telescoping_sum G from) _).
  apply is_lim_seq_minus', is_lim_seq_const. intros P HP. exact (far_indices _ from (limit P HP)).
Qed.

Lemma summable_far f g from : far (fun k => Rabs (f k) <= g k) -> summable from g -> summable from f.
Proof.
  intros [N all]%(far_indices _ from) Hg%(ex_series_incr_n _ N). apply (ex_series_incr_n _ N).
  apply (ex_series_le (V := R_CompleteNormedModule)) with (2 := Hg). intro n. apply all, Nat.le_add_r.
Qed.

Lemma summable_decaying f from : decays f -> summable from f.
Proof.
  intros (s & steep & bound).
  apply summable_far with (2 := telescoping _ _ from (gauge_primitive_limit s steep)).
  pose proof (rises_variable 2). at_far k.
  destruct (change_by_slope (gauge_primitive s) (gauge s) (k - 1) k) as (c & inside & ->); [lra | |].
  - intros. apply gauge_slope; lra.
  - pose proof (gauge_falls s c k). lra.
Qed.

(** * Integrals *)

(** The size of dx / dy, where y stands for a point x near this end. *)
Definition stride (e : Rbar) (y : R) : R := match e with Finite _ => / y ^ 2 | _ => 1 end.

(** [X y] moves at the pace [stride e y], in the direction [sign]. *)
Definition paced (X : R -> R) (e : Rbar) : Prop :=
  exists sign, Rabs sign = 1 /\ far (fun y => has_slope y X (sign * stride e y)).

Lemma paced_ends e : paced (from_above e) e /\ paced (from_below e) e.
Proof.
  destruct e; split; [exists (-1) | exists 1 | exists 1 | exists 1 | exists (-1) | exists (-1)];
    (split; [apply Rabs_R1 || apply Rabs_m1 | at_far y]); unfold has_slope, from_above, from_below, stride;
    auto_derive; try field; lra.
Qed.

Lemma from_above_near a : filterlim (from_above a) far (above a).
Proof.
  intros P HP. destruct a as [a | |]; [| exact HP |].
  - pose proof (approaches_plus _ _ _ _ (approaches_constant a) (approaches_inv _ rises_variable)) as limit.
    rewrite Rplus_0_r in limit. specialize (limit _ HP). unfold filtermap in *. at_far y.
    apply there. pose proof (Rinv_0_lt_compat y). simpl. lra.
  - destruct HP as [M all]. exists (- M). intros y large. apply all. simpl. lra.
Qed.

Lemma from_below_near b : filterlim (from_below b) far (below b).
Proof.
  destruct b as [b | |]; [| exact (from_above_near p_infty) | exact (from_above_near m_infty)].
  pose proof (filterlim_comp _ _ _ _ _ _ _ _ (from_above_near (- b)) (filterlim_Ropp_right (- b))) as limit.
  rewrite Ropp_involutive in limit. apply filterlim_ext with (2 := limit). intro. simpl. ring.
Qed.

Lemma accumulates_slope a b f G x :
  accumulates a b f G -> between a b x -> continuous f x -> has_slope x G (f x).
Proof.
  intros HG inside unbroken. apply is_derive_ext with (fun w => G w - G x + G x); [intro; apply given_back |].
  apply (slope_equal _ _ (f x + 0)); [| ring]. apply slope_plus, slope_constant.
  apply (is_derive_RInt f _ x); [| exact unbroken]. apply filter_imp with (2 := between_open a b x inside).
  auto.
Qed.

Lemma accumulates_settles a b f G X e :
  accumulates a b f G -> (forall x, between a b x -> continuous f x) -> paced X e ->
  far (fun y => between a b (X y)) -> decays (fun y => stride e y * f (X y)) ->
    exists l, approaches (fun y => G (X y)) l.
Proof.
  intros HG unbroken (sign & unit & pace) inside (s & steep & bound).
  apply settles with (fun y => f (X y) * (sign * stride e y)).
  - apply filter_imp with (2 := filter_and _ _ pace inside). intros y [HX within].
    apply (slope_call y G X _ _ HX), (accumulates_slope a b); auto.
  - exists s. split; [exact steep |]. apply filter_imp with (2 := bound). intro y. rewrite !Rabs_mult, unit.
    lra.
Qed.

(** A continuous function is integrable if it decays at both ends. *)
Lemma integrable_decaying a b f :
  Rbar_lt a b -> (forall x : R, Rbar_lt a x /\ Rbar_lt x b -> continuous f x) ->
  decays (fun y => stride a y * f (from_above a y)) -> decays (fun y => stride b y * f (from_below b y)) ->
  integrable a b f.
Proof.
  intros ordered inner first last.
  assert (unbroken : forall x, between a b x -> continuous f x) by auto using between_forward, Rbar_lt_le.
  destruct (accumulates_continuous a b f (Rbar_lt_not_eq _ _ ordered) unbroken) as [G HG].
  destruct (accumulates_settles a b f G _ a HG unbroken (proj1 (paced_ends a))) as [k Hk]; trivial.
  { apply (from_above_near a (between a b)), (near_above a b _ ordered), near_between. }
  destruct (accumulates_settles a b f G _ b HG unbroken (proj2 (paced_ends b))) as [l Hl]; trivial.
  { apply (from_below_near b (between a b)), (near_below a b _ ordered).
    apply filter_imp with (2 := near_between b a), between_swap. }
  exists (l - k). apply is_integral_changes with G. split; trivial.
  - now apply tends_above, limit_above.
  - now apply tends_below, limit_below.
  - intro equal. now destruct (Rbar_lt_not_eq _ _ ordered).
Qed.

(** Nothing is asked of a finite end at which the function is continuous. *)
Lemma decays_by_continuity (f : R -> R) (e : R) X :
  filterlim X far (locally e) -> continuous f e -> decays (fun y => stride e y * f (X y)).
Proof.
  intros limit unbroken.
  pose proof (grows_inv (grows_pow grows_variable 2 2 eq_refl) ltac:(lra)) as pace.
  apply (decays_by_growth 2 (grows_mult pace (grows_flat _ _ (approaches_call f X e limit unbroken))));
    [lra |].
  apply heads_by_power; [intro |]; lra.
Qed.

Definition decays_above f (a : R) :=
  decays_by_continuity f a _ (filterlim_filter_le_2 _ (filter_le_within _) (from_above_near a)).
Definition decays_below f (b : R) :=
  decays_by_continuity f b _ (filterlim_filter_le_2 _ (filter_le_within _) (from_below_near b)).

Lemma integrable_ordered a b f : Rbar_le a b -> (Rbar_lt a b -> integrable a b f) -> integrable a b f.
Proof. intros [ordered | equal]%Rbar_le_lt_or_eq_dec; auto using integrable_empty. Qed.

Lemma integrable_unordered a b f :
  (Rbar_lt a b -> integrable a b f) -> (Rbar_lt b a -> integrable b a f) -> integrable a b f.
Proof. destruct (Rbar_total_order a b) as [[|] |]; auto using integrable_empty, integrable_swap. Qed.

(** * Integrands with sums and floors *)

Lemma regular_sum D y from to (F : R -> R -> R) :
  integer from -> (forall k, integer k -> from <= k <= to -> regular D y (fun x => F x k)) ->
  regular D y (fun x => sum from to (F x)).
Proof.
  intros whole terms. unfold sum.
  assert (room : forall i, (i < natural (to - from + 1))%nat -> from + INR i <= to).
  { intros i less. pose proof (floor_bounds (to - from + 1)) as [bound _]. unfold floor, natural in *.
    assert (more : (Z.of_nat i + 1 <= Raux.Zfloor (to - from + 1))%Z) by lia.
    apply IZR_le in more. rewrite plus_IZR, <- INR_IZR_INZ in more. lra. }
  induction (natural _) as [| i previous]; simpl; [apply regular_constant |]. apply regular_plus; [auto |].
  apply terms; [now apply integer_plus, integer_INR |]. pose proof (pos_INR i). split; [lra | auto].
Qed.

#[export] Hint Extern 0 (regular ?D ?y ?term) =>
  lazymatch term with fun x => sum (@?A x) (@?B x) (@?F x) =>
    lazymatch constr:((A, B)) with (fun _ => ?from, fun _ => ?to) =>
      apply (regular_sum D y from to F); [evident | intros ? ? [? ?]; cbv beta];
      lazymatch goal with |- regular _ _ ?f => with_regular D y f ltac:(fun proof => exact proof) end
    end
  end : further_terms.

Definition spans (a b x : R) : Prop := Rmin a b <= x <= Rmax a b.

Lemma spans_product a b x : spans a b x <-> 0 <= (x - a) * (b - x).
Proof. unfold spans, Rmin, Rmax. destruct Rle_dec; nra. Qed.

(** A range is cut into the pieces on which the floor of a linear function [t] is constant. *)
Lemma integrable_pieces (F : R -> R -> R) (t : R -> R) a b :
  t 1 - t 0 <> 0 -> (forall x, t x = t 0 + (t 1 - t 0) * x) ->
  (forall n u w, integer n -> (forall x, spans u w x -> spans a b x /\ n <= t x <= n + 1) ->
                 ex_RInt (F n) u w) ->
  ex_RInt (fun x => F (floor (t x)) x) a b.
Proof.
  set (c := t 1 - t 0). set (d := t 0). clearbody c d. intros steep linear pieces.
  set (f x := F (floor (t x)) x). set (X s := (s - d) / c).
  assert (back : forall x, X (t x) = x) by (intro; unfold X; rewrite linear; now field).
  assert (square : 0 < c * c) by nra.
  assert (image : forall r s x, (t x - r) * (s - t x) = c * c * ((x - X r) * (X s - x))).
  { intros. unfold X. rewrite linear. now field. }
  assert (piece : forall n r s, integer n -> n <= r <= s -> s <= n + 1 ->
                  spans (t a) (t b) r -> spans (t a) (t b) s -> ex_RInt f (X r) (X s)).
  { intros n r s whole ordered short Hr Hs. apply ex_RInt_ext with (F n).
    - intros x [inside _]%between_reals%(between_unordered (X r) (X s)). unfold f. f_equal.
      assert (0 < (t x - r) * (s - t x)) by (rewrite image; now apply Rmult_lt_0_compat).
      symmetry. apply floor_unique; [exact whole | clear - H ordered short; nra].
    - apply pieces; [exact whole |]. intros x inside%spans_product.
      assert (values : 0 <= (t x - r) * (s - t x)) by (rewrite image; apply Rmult_le_pos; lra).
      assert (r <= t x <= s) by (clear - values ordered; nra). split; [| lra].
      assert (within : spans (t a) (t b) (t x)) by (unfold spans in *; lra).
      apply spans_product in within. rewrite image, !back in within. apply spans_product.
      clear - within square. nra. }
  assert (many : forall k r s, r <= s <= floor r + 1 + INR k ->
                 spans (t a) (t b) r -> spans (t a) (t b) s -> ex_RInt f (X r) (X s)).
  { induction k as [| k previous]; intros r s ordered Hr Hs; pose proof (floor_bounds r);
      (destruct (Rle_dec s (floor r + 1)); [apply (piece (floor r)); auto using integer_floor; lra |]).
    - simpl in ordered. lra.
    - assert (spans (t a) (t b) (floor r + 1)) by (unfold spans in *; lra). rewrite S_INR in ordered.
      apply ex_RInt_Chasles with (X (floor r + 1)); [apply (piece (floor r)) | apply previous];
        auto using integer_floor; rewrite ?floor_integer with (a := floor r + 1); try lra.
      apply integer_plus; [apply integer_floor | apply integer_IZR]. }
  assert (ends : spans (t a) (t b) (t a) /\ spans (t a) (t b) (t b)) by (split; apply spans_product; lra).
  destruct (nfloor_ex _ (Rabs_pos (t b - t a))) as [k [_ large%Rabs_def2]].
  pose proof (floor_bounds (t a)). pose proof (floor_bounds (t b)). rewrite <- (back a), <- (back b).
  destruct (Rle_dec (t a) (t b)); [| apply ex_RInt_swap]; apply (many (S k));
    try apply ends; rewrite S_INR; lra.
Qed.

Lemma integrable_proper (a b : R) (f : R -> R) : ex_RInt f a b -> integrable a b f.
Proof. intros [v Hv]. exists v. now apply is_integral_RInt. Qed.

(** Proves [ex_RInt f a b], if [f] is continuous but for floors of linear functions. [x] is any variable. *)
Ltac piecewise x :=
  cbv beta;
  lazymatch goal with
  | |- ex_RInt ?f ?a ?b =>
      let body := eval cbv beta in (f x) in
      let abstracted t u := lazymatch eval pattern u in t with ?g _ => g end in
      match body with
      | context [floor ?s] =>
          lazymatch s with context [x] => idtac end;
          let t := abstracted s x in
          let G := abstracted body (floor s) in
          let F := abstracted G x in
          apply (integrable_pieces (fun n z => F z n) t a b);
            [cbv beta; evident | intro; cbv beta; same | intros ? ? ? ? ?; piecewise x]
      | _ =>
          apply (ex_RInt_continuous f); intro;
          lazymatch goal with |- _ <= ?z <= _ -> _ => intro; facts_at z; unfold spans in *; continuous end
      end
  end.

(** * Series with factorials *)

Lemma summable_equal g from f :
  integer from -> (forall k, integer k -> from <= k -> f k = g k) -> summable from g -> summable from f.
Proof. intros whole equal. apply (summable_scaled 1); trivial. intros. rewrite Rmult_1_l. auto. Qed.

(** Writes the binomial coefficients in a goal [summable from f] with factorials. *)
Ltac without_binomials :=
  lazymatch goal with
  | |- summable ?from ?f =>
      lazymatch f with context [binom] => idtac end;
      let g := eval pattern binom in f in
      lazymatch g with ?g _ =>
        let g := eval cbv beta in (g (fun n k => factorial n / (factorial k * factorial (n - k)))) in
        apply (summable_equal g); [evident | intros; now rewrite !binom_factorials by evident |]
      end
  end.

Lemma factorial_less t n :
  integer t /\ IZR (Zpos n) <= t -> factorial (t - IZR (Zpos n)) = factorial t / falling t (Pos.to_nat n).
Proof.
  rewrite <- positive_nat_Z, <- INR_IZR_INZ. generalize (Pos.to_nat n). intros j [whole large].
  destruct (integer_nat t whole) as [m ->]; [pose proof (pos_INR j); lra |]. apply INR_le in large.
  pose proof (INR_fact_neq_0 m) as nonzero. rewrite <- minus_INR, !factorial_INR by trivial.
  rewrite <- (falling_fact m j large) in *. field. now apply Rmult_neq_0_reg in nonzero.
Qed.

Lemma factorial_more t n :
  integer t /\ 0 <= t ->
    factorial (t + IZR (Zpos n)) = falling (t + IZR (Zpos n)) (Pos.to_nat n) * factorial t.
Proof.
  rewrite <- positive_nat_Z, <- INR_IZR_INZ. generalize (Pos.to_nat n). intros j [whole sign].
  destruct (integer_nat t whole sign) as [m ->].
  now rewrite <- plus_INR, !factorial_INR, <- (falling_fact (m + j) j), Nat.add_sub by lia.
Qed.

(** Takes small constants out of the factorials in a goal [summable from f], so that those may cancel. The
    first terms are left out, since the arguments might become negative there. *)
Ltac without_shifts :=
  let is_small n := lazymatch eval compute in (Pos.leb n 32) with true => idtac end in
  let g := open_constr:(_ : R -> R) in
  apply (summable_from 100); [evident | evident |];
  apply (summable_equal g); [evident | intros ? ? ? |];
  [ repeat match goal with
    | |- context [factorial ?t] => progress ring_simplify t
    | |- context [factorial (?t + IZR (Zpos ?n))] => is_small n; rewrite (factorial_more t n) by evident
    | |- context [factorial (?t - IZR (Zpos ?n))] => is_small n; rewrite (factorial_less t n) by evident
    end;
    cbv [falling Pos.to_nat Pos.iter_op Nat.add INR]; reflexivity
  | ].

(** * The tactic *)

(** Proves [decays h]. The second choice of s is for the powers of ln y between -2 and -1, at 1 / y. *)
Ltac decay :=
  cbv beta iota delta [stride from_above from_below];
  lazymatch goal with
  | |- decays ?h =>
      with_growth h ltac:(fun H _ E p l =>
        let gauged s :=
          order E (p + 1) (l + s); taking ltac:(fun down => find_about s (1 < s);
          taking ltac:(fun steep => found (decays_by_growth s H steep down))) in
        first [gauged 2 | gauged ((1 - l) / 2)]);
      exact (fun proof => proof)
  end.

Lemma product_of_gaps a b x : a < x < b -> 0 < (x - a) * (b - x).
Proof. nra. Qed.

(** Proves [forall x, P x -> Q x] by [prove], with all that the hypotheses say about x. *)
Ltac at_each_point prove :=
  let x := fresh "x" in
  let Hx := fresh "H" in
  intros x Hx; inside Hx; cbn [Rbar_lt] in Hx;
  try lazymatch type of Hx with _ < _ < _ => pose proof (product_of_gaps _ _ _ Hx) end;
  take_apart Hx; first [prove | facts_at x; prove].

(** Proves [Rbar_lt a b -> integrable a b f]. *)
Ltac converges_forwards a b f :=
  let ordered := fresh "H" in
  intro ordered; generalize ordered; cbn [Rbar_lt] in ordered;
  let proof := fresh "H" in
  intro proof;
  first
    [ apply (integrable_decaying a b f proof); clear proof;
      [ at_each_point ltac:(idtac; continuous)
      | first [lazymatch a with Finite ?e => apply (decays_above f e); continuous end | decay]
      | first [lazymatch b with Finite ?e => apply (decays_below f e); continuous end | decay] ]
    | (* Any bound will do, so it is a large one. *)
      apply (integrable_bounded (10 ^ 100));
        [at_each_point ltac:(idtac; continuous) | at_each_point by_evidence]
    | exfalso; evident ].

(** Proves [integrable a b f] or [summable from f], if the growth of [f] at the ends shows it. *)
Ltac converges :=
  first
    [ assumption
    | apply integrable_swap; assumption
    | lazymatch goal with
      | |- summable ?from ?f =>
          try without_binomials;
          first [apply summable_decaying; decay | without_shifts; apply summable_decaying; decay]
      | |- integrable ?a ?b ?f =>
          first
            [ lazymatch constr:((a, b)) with
              | (Finite _, Finite _) => apply integrable_continuous; intros ? _; continuous
              end
            | unfold ceil; lazymatch goal with |- context [floor] => apply integrable_proper end;
              let x := fresh "x" in pose proof 0 as x; piecewise x
            | apply integrable_ordered; [evident | converges_forwards a b f]
            | apply integrable_swap, integrable_ordered; [evident | converges_forwards b a f]
            | apply integrable_unordered; [converges_forwards a b f | converges_forwards b a f] ]
      end ].
