(** The tactic [continuous], which shows from a term's form that it is continuous. *)

Require Export OrthantEvident.

(** [f] is continuous at [y], if only the points of [D] count. *)
Definition continuous_at_in (D : R -> Prop) (f : R -> R) (y : R) : Prop :=
  filterlim f (within D (locally y)) (locally (f y)).

Lemma continuous_at_in_part (D E : R -> Prop) f y :
  (forall z, E z -> D z) -> continuous_at_in D f y -> continuous_at_in E f y.
Proof.
  intros part near P HP. apply filter_imp with (2 := near P HP : locally y _). auto.
Qed.

Lemma continuous_everywhere_in D (f : R -> R) y : continuous f y -> continuous_at_in D f y.
Proof. apply filterlim_filter_le_1, filter_le_within. Qed.

Lemma continuous_in_everywhere (f : R -> R) y : continuous_at_in (fun _ => True) f y -> continuous f y.
Proof. intros near P HP. apply filter_imp with (2 := near P HP : locally y _). auto. Qed.

(** * The functions of the language *)

(** [g] is continuous at all points near [v]. *)
Definition steady (g : R -> R) (v : R) : Prop := locally v (continuous g).

Lemma steady_everywhere (g : R -> R) : (forall v, continuous g v) -> forall v, steady g v.
Proof. intros all v. unfold steady. now apply filter_forall. Qed.

Lemma steady_inv v : v <> 0 -> steady Rinv v.
Proof. apply (locally_open _ _ (open_neq 0) continuous_Rinv). Qed.

Lemma steady_ln v : 0 < v -> steady ln v.
Proof. apply (locally_open _ _ (open_gt 0) continuous_ln). Qed.

Lemma continuous_opposite (v : R) : continuous Ropp v.
Proof. apply (continuous_opp (fun x : R => x)), continuous_id. Qed.

Lemma continuous_pow n (v : R) : continuous (fun u => u ^ n) v.
Proof. apply continuity_pt_filterlim, derivable_continuous_pt, derivable_pt_pow. Qed.

(** The points near which a power is a smooth function of its base. *)
Definition smooth_power (a q : R) : Prop := 0 < a \/ integer q /\ (0 <= q \/ a <> 0).

Lemma slope_of_power q v : smooth_power v q -> is_derive (fun u => power u q) v (q * power v (q - 1)).
Proof.
  assert (natural_case : integer q -> 0 <= q -> is_derive (fun u => power u q) v (q * power v (q - 1))).
  { intros whole sign. destruct (integer_nat q whole sign) as [n ->].
    apply is_derive_ext with (fun u => u ^ n); [intro; now rewrite power_INR |].
    auto_derive; trivial. destruct n; [simpl; ring |].
    replace (INR (S n) - 1) with (INR n) by (rewrite S_INR; ring). rewrite power_INR. simpl. ring. }
  intros [positive | [whole [sign | nonzero]]]; [| auto |].
  - apply is_derive_ext_loc with (fun u => Rpower u q).
    + apply (locally_open _ _ (open_gt 0)); trivial. intros. now rewrite power_exp.
    + rewrite power_exp by trivial. now apply is_derive_Reals, derivable_pt_lim_power.
  - destruct (Rle_dec 0 q) as [| negative]; [auto |]. destruct whole as [n ->].
    destruct n as [| p | p]; [lra | destruct negative; now apply IZR_le |].
    apply is_derive_ext_loc with (fun u => / u ^ Pos.to_nat p).
    + apply (locally_open _ _ (open_neq 0)); trivial. intros. now rewrite power_IZR.
    + rewrite <- minus_IZR, power_IZR. unfold Z.sub. rewrite powerRZ_add by trivial.
      change (IZR (Z.neg p)) with (- IZR (Z.pos p)). rewrite <- positive_nat_Z, <- INR_IZR_INZ.
      simpl powerRZ. destruct (Pos2Nat.is_succ p) as [k ->].
      pose proof (pow_nonzero v k nonzero). auto_derive; [nra | simpl; now field].
Qed.

Lemma steady_power q v : smooth_power v q -> steady (fun u => power u q) v.
Proof.
  apply (locally_open (fun u => smooth_power u q)).
  - apply open_or; [apply open_gt |]. apply open_and; [| apply open_or; [| apply open_neq]];
      intros u Hu; now apply filter_forall.
  - intros u Hu. apply @ex_derive_continuous. eexists. now apply slope_of_power.
Qed.

Lemma continuous_power_of_size q (v : R) : 0 <= q -> continuous (fun u => power (Rabs u) q) v.
Proof.
  intro sign.
  assert (smooth : smooth_power (Rabs v) q -> continuous (fun u => power (Rabs u) q) v).
  { intro. apply (continuous_comp Rabs (fun u => power u q)); [apply continuous_Rabs |].
    now apply locally_singleton, steady_power. }
  destruct (Req_dec v 0) as [-> | nonzero]; [| apply smooth; left; now apply Rabs_pos_lt].
  destruct sign as [positive | <-]; [| apply smooth; right; split; [now exists 0%Z | lra]].
  assert (zero : power (Rabs 0) q = 0).
  { rewrite Rabs_R0. unfold power. destruct (Rlt_dec 0 0), (Req_EM_T q 0); lra. }
  apply filterlim_locally. intro eps. exists (mkposreal _ (exp_pos (ln eps / q))). intros u close.
  destruct (Req_dec u 0) as [-> | nonzero%Rabs_pos_lt]; [apply ball_center |].
  change (Rabs (u - 0) < exp (ln eps / q)) in close.
  change (Rabs (power (Rabs u) q - power (Rabs 0) q) < eps).
  rewrite zero, Rminus_0_r, power_exp in * by trivial.
  rewrite Rabs_pos_eq, <- (exp_ln eps) by (apply cond_pos || apply Rlt_le, exp_pos).
  apply exp_increasing. apply ln_increasing in close; trivial. rewrite ln_exp in close.
  apply Rlt_div_r in close; lra.
Qed.

Lemma max_as_abs u v : (u + v + Rabs (u - v)) / 2 = Rmax u v.
Proof. unfold Rmax, Rabs. destruct Rle_dec, Rcase_abs; lra. Qed.

Lemma min_as_abs u v : (u + v - Rabs (u - v)) / 2 = Rmin u v.
Proof. unfold Rmin, Rabs. destruct Rle_dec, Rcase_abs; lra. Qed.

(** * Terms *)

(** [f] is continuous within [D], at [y] and at the points of [D] near it. *)
Definition regular (D : R -> Prop) (y : R) (f : R -> R) : Prop :=
  continuous_at_in D f y /\ within D (locally y) (continuous_at_in D f).

Lemma regular_steady f y : regular (fun _ => True) y f -> steady f y.
Proof.
  intros [_ near]. apply filter_imp with (2 := near : locally y _).
  intros z Hz. now apply continuous_in_everywhere, Hz.
Qed.

Section Regular.
  Context (D : R -> Prop) (y : R).

  Lemma regular_constant c : regular D y (fun _ => c).
  Proof. split; [| apply filter_forall; intro]; apply filterlim_const. Qed.

  Lemma regular_variable : regular D y (fun x => x).
  Proof. split; [| apply filter_forall; intro]; apply continuous_everywhere_in, continuous_id. Qed.

  Lemma regular_call g f : regular D y f -> steady g (f y) -> regular D y (fun x => g (f x)).
  Proof.
    intros [here near] outer.
    split; [exact (filterlim_comp _ _ _ f g _ _ _ here (locally_singleton _ _ outer)) |].
    apply filter_imp with (2 := filter_and _ _ near (here _ outer : within D (locally y) _)).
    intros z [inner at_value]. exact (filterlim_comp _ _ _ f g _ _ _ inner at_value).
  Qed.

  Lemma regular_operation (op : R -> R -> R) :
    (forall u v,
      filterlim (fun p => op (fst p) (snd p)) (filter_prod (locally u) (locally v)) (locally (op u v))) ->
    forall f g, regular D y f -> regular D y g -> regular D y (fun x => op (f x) (g x)).
  Proof.
    intros joint f g [f_here f_near] [g_here g_near].
    split; [| apply filter_imp with (2 := filter_and _ _ f_near g_near); intros z [f_there g_there]];
      eapply filterlim_comp_2; eauto.
  Qed.

  Definition regular_plus := regular_operation Rplus (@filterlim_plus _ R_NormedModule).
  Definition regular_mult := regular_operation Rmult (@filterlim_mult R_AbsRing).

  Lemma regular_ext f g :
    f y = g y -> within D (locally y) (fun z => f z = g z) -> regular D y f -> regular D y g.
  Proof.
    intros equal agree [here near]. split.
    - unfold continuous_at_in. rewrite <- equal. now apply filterlim_ext_loc with f.
    - apply (locally_locally y) in agree. unfold within in near |- *.
      apply filter_imp with (2 := filter_and _ _ near agree). intros z [there around] inside.
      unfold continuous_at_in. rewrite <- (locally_singleton _ _ around inside).
      apply filterlim_ext_loc with f; [exact around | now apply there].
  Qed.

  Lemma regular_total g f : (forall v, continuous g v) -> regular D y f -> regular D y (fun x => g (f x)).
  Proof. intros. now apply regular_call, steady_everywhere. Qed.

  Lemma regular_minus f g : regular D y f -> regular D y g -> regular D y (fun x => f x - g x).
  Proof. intros. now apply regular_plus, (regular_total Ropp _ continuous_opposite). Qed.

  Lemma regular_as f g : (forall z, f z = g z) -> regular D y f -> regular D y g.
  Proof. intro equal. exact (regular_ext f g (equal y) (filter_forall _ equal)). Qed.

  Lemma regular_distance f g : regular D y f -> regular D y g -> regular D y (fun x => Rabs (f x - g x)).
  Proof. intros. now apply (regular_total Rabs _ continuous_Rabs), regular_minus. Qed.

  Lemma regular_max f g : regular D y f -> regular D y g -> regular D y (fun x => Rmax (f x) (g x)).
  Proof.
    intros. apply (regular_as _ _ (fun z => max_as_abs (f z) (g z))), regular_mult, regular_constant.
    apply regular_plus; [now apply regular_plus | now apply regular_distance].
  Qed.

  Lemma regular_min f g : regular D y f -> regular D y g -> regular D y (fun x => Rmin (f x) (g x)).
  Proof.
    intros. apply (regular_as _ _ (fun z => min_as_abs (f z) (g z))), regular_mult, regular_constant.
    apply regular_minus; [now apply regular_plus | now apply regular_distance].
  Qed.

  (** A root is continuous at 0 from the side on which it is defined. *)
  Lemma regular_root f q :
    regular D y f -> 0 <= q /\ 0 <= f y -> (forall z, D z -> 0 <= f z) ->
    regular D y (fun x => power (f x) q).
  Proof.
    intros Hf [sign here] everywhere. apply regular_ext with (fun x => power (Rabs (f x)) q).
    - now rewrite Rabs_pos_eq.
    - unfold within. apply filter_forall. intros z Hz. now rewrite Rabs_pos_eq by auto.
    - apply (regular_total (fun u => power (Rabs u) q)); trivial. intro. now apply continuous_power_of_size.
  Qed.

  Lemma regular_power f g :
    regular D y f -> regular D y g -> 0 < f y -> regular D y (fun x => power (f x) (g x)).
  Proof.
    intros Hf Hg positive. apply regular_ext with (fun x => exp (g x * ln (f x))).
    - now rewrite power_exp.
    - pose proof (proj1 Hf _ (open_gt 0 _ positive)) as near.
      apply filter_imp with (2 := near : within D (locally y) _). intros. now rewrite power_exp.
    - now apply (regular_total exp _ continuous_exp), regular_mult, (regular_call ln), steady_ln.
  Qed.
End Regular.

(** * The tactic

    A tactic with a last argument [next] builds a proof, and goes on with [next] applied to it. On the
    way it adds each side condition to the context, so that none is proved twice. *)

(** Goes on with a proof of the fact [P] that [prove] finds, or else with [otherwise]. *)
Ltac with_fact_or P prove next otherwise :=
  let P := eval cbv beta in P in
  lazymatch goal with
  | known : P |- _ => next known
  | _ => let known := fresh "side" in tryif assert (known : P) by prove P then next known else otherwise P
  end.

Ltac not_evident P := fail "This condition is not evident:" P.

Ltac with_fact P next := with_fact_or P ltac:(fun _ => evident) next not_evident.

(** Splits the conjunctions in the hypothesis [H]. *)
Ltac take_apart H :=
  cbv beta in H; cbn [Rbar_lt Rbar_le] in H;
  lazymatch type of H with
  | _ /\ _ => let other := fresh H in destruct H as [H other]; take_apart H; take_apart other
  | _ => idtac
  end.

(** Adds what the hypotheses [forall x, P x -> Q x] say about the point [z], where [P z] is evident. *)
Ltac facts_at z :=
  repeat match goal with
  | all : forall x : R, @?P x -> _ |- _ =>
      let fact := fresh "fact" in
      try (pose proof (all z) as fact;
           let inside := fresh in
           assert (inside : P z)
             by (cbv beta; first [assumption | evident | left; evident | right; evident]);
           specialize (fact inside); clear inside; take_apart fact);
      clear all
  end.

Ltac prove_smooth_power P :=
  first [left; evident | right; split; [evident | first [left; evident | right; evident]]].

(** Goes on with a proof of [regular D y (fun x => power (a x) q)], given [Ha : regular D y a]. *)
Ltac with_regular_power D y a q Ha next :=
  let on_all_of_D _ :=
    let z := fresh "z" in
    let Hz := fresh "Hz" in
    intros z Hz; take_apart Hz; first [evident | facts_at z; evident] in
  with_fact_or (smooth_power (a y) q) prove_smooth_power
    ltac:(fun side => next (regular_call D y (fun u => power u q) a Ha (steady_power q (a y) side)))
    ltac:(fun _ => with_fact (0 <= q /\ 0 <= a y) ltac:(fun signs =>
      with_fact_or (forall z, D z -> 0 <= a z) on_all_of_D
        ltac:(fun side => next (regular_root D y a q Ha signs side)) not_evident)).

(** Later files add hints for further kinds of terms, such as integrals with the variable in a limit. *)
Create HintDb further_terms.

Ltac by_further_terms _ := solve [eauto 1 with nocore further_terms].

(** Goes on with a proof of [regular D y f]. *)
Ltac with_regular D y f next :=
  let total g everywhere a :=
    with_regular D y a ltac:(fun Ha => next (regular_total D y g a everywhere Ha)) in
  let partial g lemma a condition :=
    with_regular D y a ltac:(fun Ha => with_fact condition ltac:(fun side =>
      next (regular_call D y g a Ha (lemma (a y) side)))) in
  let both lemma a b :=
    with_regular D y a ltac:(fun Ha => with_regular D y b ltac:(fun Hb => next (lemma D y a b Ha Hb))) in
  lazymatch f with
  | fun _ => ?c => next (regular_constant D y c)
  | fun x => x => next (regular_variable D y)
  | fun x => @?a x + @?b x => both regular_plus a b
  | fun x => @?a x - @?b x => both regular_minus a b
  | fun x => @?a x * @?b x => both regular_mult a b
  | fun x => @?a x / @?b x =>
      let product := eval cbv beta in (fun x => a x * / b x) in with_regular D y product next
  | fun x => - @?a x => total Ropp continuous_opposite a
  | fun x => @?a x ^ ?n => total (fun u => u ^ n) (continuous_pow n) a
  | fun x => / @?a x => partial Rinv steady_inv a (a y <> 0)
  | fun x => ln (@?a x) => partial ln steady_ln a (0 < a y)
  | fun x => exp (@?a x) => total exp continuous_exp a
  | fun x => sqrt (@?a x) => total sqrt continuous_sqrt a
  | fun x => Rabs (@?a x) => total Rabs continuous_Rabs a
  | fun x => sin (@?a x) => total sin continuous_sin a
  | fun x => cos (@?a x) => total cos continuous_cos a
  | fun x => atan (@?a x) => total atan continuous_atan a
  | fun x => Rmax (@?a x) (@?b x) => both regular_max a b
  | fun x => Rmin (@?a x) (@?b x) => both regular_min a b
  | fun x => power (@?a x) (@?b x) =>
      with_regular D y a ltac:(fun Ha =>
        lazymatch b with
        | fun _ => ?q => with_regular_power D y a q Ha next
        | _ => with_regular D y b ltac:(fun Hb =>
                 with_fact (0 < a y) ltac:(fun side => next (regular_power D y a b Ha Hb side)))
        end)
  | _ => with_fact_or (regular D y f) by_further_terms next not_evident
  end.

(** [f] in the form [fun x => t]. *)
Ltac as_lambda f := eval cbv beta in (fun x : R => f x).

(** Proves [continuous_at_in D f y], [continuous f y] or [steady f y], if it is evident that [f] is defined
    at [y]. The base of a root other than [sqrt] must be evidently positive at [y], or else nonnegative on
    all of [D]. *)
Ltac continuous :=
  cbv beta;
  lazymatch goal with
  | |- continuous_at_in ?D ?f ?y =>
      let f := as_lambda f in with_regular D y f ltac:(fun proof => exact (proj1 proof))
  | |- continuous ?f ?y => refine (locally_singleton y _ (_ : steady f y)); continuous
  | |- steady ?f ?y =>
      let f := as_lambda f in
      with_regular (fun _ : R => True) y f ltac:(fun proof => exact (regular_steady f y proof))
  end.
