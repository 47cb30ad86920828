(** Integrals with the variable in a limit. This file teaches them to [derive], [continuous] and [limit]. *)

Require Export OrthantConverge.

(** * Moving a limit over a stretch where the integrand is continuous *)

Section Stretch.
  Context (h : R -> R) (b d : R) (unbroken : forall x, b - d < x < b + d -> continuous h x).

  Lemma stretch_integrable u w : b - d < u < b + d -> b - d < w < b + d -> ex_RInt h u w.
  Proof.
    intros Hu Hw. apply (ex_RInt_continuous h). intros x Hx. apply unbroken.
    revert Hx. unfold Rmin, Rmax. destruct Rle_dec; lra.
  Qed.

  Lemma stretch_slope c v : ex_RInt h c b -> b - d < v < b + d -> has_slope v (RInt h c) (h v).
  Proof.
    intros reaches inside. apply (is_derive_RInt h _ c); [| now apply unbroken].
    apply (locally_interval _ v (b - d) (b + d)); try apply inside. intros w above below.
    apply (RInt_correct h), (ex_RInt_Chasles h c b w reaches), stretch_integrable; simpl in *; lra.
  Qed.

  Lemma stretch_Chasles c v : b - d < c < b + d -> b - d < v < b + d -> RInt h c v = RInt h c b + RInt h b v.
  Proof. intros Hc Hv. symmetry. apply (RInt_Chasles h); apply stretch_integrable; lra. Qed.

  (** The case of an other limit [a] that lies beyond the point [c] of the stretch. *)
  Lemma stretch_beyond a (c v : R) :
    b - d < c < b + d -> b - d < v < b + d -> between a b c -> between a v c ->
    integrable a b h -> is_integral a v h (integral a b h + RInt h b v).
  Proof.
    intros Hc Hv before_b before_v Hh.
    assert (reaches : forall w : R, b - d < w < b + d -> between a w c -> forall x, between a w x ->
      ex_RInt h c x).
    { intros w Hw before x Hx.
      assert (cases : between a b x \/ b - d < x < b + d) by (clear - Hc Hw Hx before before_b; by_order).
      destruct cases; [now apply (integrable_inside a b) | now apply stretch_integrable]. }
    destruct (accumulates_tends a b h (RInt h c) (between_apart _ _ _ before_b) Hh) as [l first].
    { apply accumulates_RInt, reaches; [lra | exact before_b]. }
    assert (value : forall w : R, b - d < w < b + d -> between a w c -> is_integral a w h (RInt h c w - l)).
    { intros w Hw before. apply is_integral_changes with (RInt h c). split.
      - now apply accumulates_RInt, reaches.
      - intros P HP _. destruct (tends_narrow a b c _ _ before_b first P HP) as (k & Hk & all).
        + intros ->. clear - before. by_order.
        + exists k. eauto using between_narrow.
      - apply tends_continuous, @ex_derive_continuous. eexists.
        apply stretch_slope; [apply stretch_integrable |]; lra.
      - intro equal. now destruct (between_apart _ _ _ before). }
    rewrite (integral_unique _ _ _ _ (value b ltac:(lra) before_b)).
    replace (_ + _) with (RInt h c v - l) by (rewrite (stretch_Chasles c v) by trivial; lra). now apply value.
  Qed.

  Lemma stretch_moved a v :
    b - d < v < b + d -> integrable a b h -> is_integral a v h (integral a b h + RInt h b v).
  Proof.
    intros Hv Hh.
    assert (extremes : b - d < Rmin b v /\ Rmax b v < b + d /\ Rmin b v <= b <= Rmax b v
      /\ Rmin b v <= v <= Rmax b v).
    { unfold Rmin, Rmax. destruct Rle_dec; lra. }
    destruct (Rbar_le_dec a (b - d)) as [low | not_low];
      [| destruct (Rbar_le_dec (b + d) a) as [high | not_high]].
    - apply stretch_beyond with ((b - d + Rmin b v) / 2); trivial; clear - extremes low; by_order.
    - apply stretch_beyond with ((b + d + Rmax b v) / 2); trivial; clear - extremes high; by_order.
    - destruct a as [a | |]; simpl in not_low, not_high; try tauto.
      rewrite integral_RInt, <- stretch_Chasles by (try apply stretch_integrable; lra).
      apply is_integral_RInt, (RInt_correct h), stretch_integrable; lra.
  Qed.

  Lemma stretch_flow a v :
    b - d < v < b + d -> integrable a b h -> has_slope v (fun w : R => integral a w h) (h v).
  Proof.
    intros Hv Hh. apply is_derive_ext_loc with (fun w => integral a b h + RInt h b w).
    - apply (locally_interval _ v (b - d) (b + d)); try apply Hv. intros. symmetry.
      now apply integral_unique, stretch_moved.
    - rewrite <- (Rplus_0_l (h v)). apply slope_plus; [apply slope_constant |].
      apply stretch_slope; [apply ex_RInt_point | exact Hv].
  Qed.
End Stretch.

Lemma locally_stretch (P : R -> Prop) (b : R) :
  locally b P -> exists d, 0 < d /\ forall x, b - d < x < b + d -> P x.
Proof.
  intros [d all]. exists d. split; [apply cond_pos |]. intros x inside.
  apply all, Rabs_def1; change (minus x b) with (x - b); lra.
Qed.

(** * The fundamental theorem of calculus *)

Lemma flow_near a h (b : R) :
  integrable a b h -> steady h b -> locally b (fun v : R => has_slope v (fun w : R => integral a w h) (h v)).
Proof.
  intros Hh (d & positive & unbroken)%locally_stretch.
  apply (locally_interval _ b (b - d) (b + d)); simpl; intros; try lra. now apply (stretch_flow h b d).
Qed.

Lemma slope_flow a h (b : R) :
  integrable a b h -> steady h b -> has_slope b (fun w : R => integral a w h) (h b).
Proof. intros Hh near. exact (locally_singleton _ _ (flow_near a h b Hh near)). Qed.

Lemma steady_flow a h (b : R) : integrable a b h -> steady h b -> steady (fun w : R => integral a w h) b.
Proof.
  intros Hh near. apply filter_imp with (2 := flow_near a h b Hh near). intros v slope.
  apply @ex_derive_continuous. now exists (h v).
Qed.

(** If both limits move a little, their effects add up. *)
Lemma both_limits h (a b : R) {F} {filter : Filter F} (f g : R -> R) :
  integrable a b h -> steady h a -> steady h b -> filterlim f F (locally a) -> filterlim g F (locally b) ->
  F (fun x => integral a (g x) h - integral b (f x) h - integral a b h = integral (f x) (g x) h).
Proof.
  intros Hh (c & Hc & near_a)%locally_stretch (d & Hd & near_b)%locally_stretch Hf Hg.
  assert (close : forall v e, 0 < e -> locally v (fun x => v - e < x < v + e)).
  { intros v e positive. apply (locally_interval _ v (v - e) (v + e)); simpl; intros; lra. }
  apply filter_imp with (2 := filter_and _ _ (Hf _ (close a c Hc) : F _) (Hg _ (close b d Hd) : F _)).
  intros x [Hu Hv].
  assert (upper : integrable (g x) a h) by (apply integrable_swap; eexists; now apply (stretch_moved h b d)).
  rewrite (integral_swap (f x)), (integral_unique _ _ _ _ (stretch_moved h a c near_a _ _ Hu upper)).
  rewrite (integral_unique _ _ _ _ (stretch_moved h a c near_a _ _ Hu (integrable_swap _ _ _ Hh))).
  rewrite (integral_swap b a), (integral_swap (g x) a). ring.
Qed.

Section Limits.
  Context (y : R) (h g : R -> R).

  Lemma slope_upper a s :
    has_slope y g s -> integrable a (g y) h -> steady h (g y) ->
      has_slope y (fun x => integral a (g x) h) (h (g y) * s).
  Proof. intros Hg Hh near. exact (slope_call y _ g _ _ Hg (slope_flow a h _ Hh near)). Qed.

  Lemma slope_lower b s :
    has_slope y g s -> integrable (g y) b h -> steady h (g y) ->
      has_slope y (fun x => integral (g x) b h) (- (h (g y) * s)).
  Proof.
    intros Hg Hh%integrable_swap near.
    apply is_derive_ext with (2 := slope_opp _ _ _ (slope_upper b s Hg Hh near)).
    intro. symmetry. apply integral_swap.
  Qed.

  Lemma regular_upper D a :
    regular D y g -> integrable a (g y) h -> steady h (g y) -> regular D y (fun x => integral a (g x) h).
  Proof. intros Hg Hh near. exact (regular_call D y _ g Hg (steady_flow a h _ Hh near)). Qed.

  Lemma regular_lower D b :
    regular D y g -> integrable (g y) b h -> steady h (g y) -> regular D y (fun x => integral (g x) b h).
  Proof.
    intros Hg Hh%integrable_swap near. apply (regular_as D y _ _ (fun x => eq_sym (integral_swap (g x) b h))).
    now apply (regular_total D y Ropp _ continuous_opposite), regular_upper.
  Qed.
End Limits.

Lemma slope_both y (h f g : R -> R) s t :
  has_slope y f s -> has_slope y g t -> integrable (f y) (g y) h -> steady h (f y) -> steady h (g y) ->
  has_slope y (fun x => integral (f x) (g x) h) (h (g y) * t - h (f y) * s).
Proof.
  intros Hf Hg Hh near_f near_g. eapply is_derive_ext_loc.
  - apply (both_limits h (f y) (g y) f g Hh near_f near_g); apply @ex_derive_continuous; eexists; eassumption.
  - rewrite <- (Rminus_0_r (_ - _)). apply slope_minus, slope_constant.
    apply slope_minus; apply slope_upper; auto using integrable_swap.
Qed.

Lemma regular_both D y (h f g : R -> R) :
  regular D y f -> regular D y g -> integrable (f y) (g y) h -> steady h (f y) -> steady h (g y) ->
  regular D y (fun x => integral (f x) (g x) h).
Proof.
  intros Hf Hg Hh near_f near_g.
  apply regular_ext with (2 := both_limits h (f y) (g y) f g Hh near_f near_g (proj1 Hf) (proj1 Hg)).
  - rewrite (integral_swap (g y)). ring.
  - apply regular_minus, regular_constant.
    apply regular_minus; apply regular_upper; auto using integrable_swap.
Qed.

(** * A limit that goes to infinity *)

(** [g] goes to the end [e] of a range from [a]. *)
Definition escapes (g : R -> R) (a e : Rbar) : Prop := a <> e /\ filterlim g far (near e a).

Lemma escapes_up g a : rises g -> Rbar_lt a p_infty -> escapes g a p_infty.
Proof.
  intros up ordered. split; [now apply Rbar_lt_not_eq |]. intros P HP%(near_below a _ _ ordered).
  exact (rises_limit g up P HP).
Qed.

Lemma escapes_down g a : falls g -> Rbar_lt m_infty a -> escapes g a m_infty.
Proof.
  intros down ordered. split; [now intros -> |]. intros P [M all]%(near_above _ a _ ordered).
  exact (filter_imp _ _ (fun y => all (g y)) (down M)).
Qed.

Lemma approaches_integral h g a e : escapes g a e -> integrable a e h ->
  approaches (fun y => integral a (g y) h) (integral a e h) /\ approaches (fun y => integral (g y) e h) 0.
Proof.
  intros [apart limit] (G & l & whole)%integral_correct%is_integral_iff.
  pose proof (filterlim_comp _ _ _ g G _ _ _ limit (changes_last _ _ _ _ _ _ whole)) as last.
  pose proof (limit _ (near_between e a) : far (fun y => between e a (g y))) as inside. split.
  - apply (approaches_as _ _ _ _ (approaches_plus _ _ _ _ last (approaches_constant (- l))));
      [ring | at_far y].
    symmetry. apply integral_unique, is_integral_changes with G, changes_narrow with (2 := whole).
    now apply between_swap.
  - apply (approaches_as _ _ _ _ (approaches_plus _ _ _ _ (approaches_constant (l + integral a e h))
                                    (approaches_call Ropp _ _ last (continuous_opposite _))));
                                      [ring | at_far y].
    symmetry. apply integral_unique, is_integral_changes with G, changes_swap.
    now apply changes_narrow with (2 := changes_swap _ _ _ _ _ _ whole).
Qed.

Lemma approaches_swapped h (f g : R -> Rbar) l :
  approaches (fun y => integral (g y) (f y) h) l -> approaches (fun y => integral (f y) (g y) h) (- l).
Proof.
  intro limit. apply (approaches_ext _ _ _ (approaches_call Ropp _ _ limit (continuous_opposite _))).
  at_far y. symmetry. apply integral_swap.
Qed.

Lemma approaches_line h f g :
  falls f -> rises g -> integrable m_infty p_infty h ->
  approaches (fun y => integral (f y) (g y) h) (integral m_infty p_infty h).
Proof.
  intros down up Hh. pose proof (fun a b => integrable_within m_infty p_infty a b h) as part.
  destruct (approaches_integral h g 0 _ (escapes_up g 0 up I)) as [upper _]; [now apply part |].
  destruct (approaches_integral h f 0 _ (escapes_down f 0 down I)) as [lower _];
    [now apply integrable_swap, part |].
  apply (approaches_as _ _ _ _ (approaches_plus _ _ _ _ (approaches_swapped h f (fun _ => 0) _ lower) upper)).
  - now rewrite <- integral_swap, <- rule_cut_integral.
  - specialize (down 0). specialize (up 0). at_far y. symmetry.
    apply rule_cut_integral; [| | apply part]; simpl; trivial; lra.
Qed.

(** * The tactics *)

(** Runs [upper h a g], [lower h g b] or [both h f g], by which limits of an integral move. *)
Ltac by_moving_limits integral_term upper lower both :=
  lazymatch integral_term with
  | fun x => integral (@?A x) (@?B x) (@?H x) =>
      let h := lazymatch H with fun _ => ?h => h end in
      let real_part A := lazymatch A with fun x => Finite (@?g x) => g end in
      lazymatch constr:((A, B)) with
      | (fun _ => ?a, _) => let g := real_part B in upper h a g
      | (_, fun _ => ?b) => let g := real_part A in lower h g b
      | _ => let f := real_part A in let g := real_part B in both h f g
      end
  end.

(** Proves the last premises of the lemmas above. *)
Ltac flow_condition :=
  cbv beta; lazymatch goal with |- integrable _ _ _ => converges | |- steady _ _ => continuous end.

#[export] Hint Extern 0 (has_slope ?y ?term _) =>
  by_moving_limits term
    ltac:(fun h a g => with_slope y g ltac:(fun s Hg => apply (slope_upper y h g a s Hg); flow_condition))
    ltac:(fun h g b => with_slope y g ltac:(fun s Hg => apply (slope_lower y h g b s Hg); flow_condition))
    ltac:(fun h f g => with_slope y f ltac:(fun s Hf => with_slope y g ltac:(fun t Hg =>
      apply (slope_both y h f g s t Hf Hg); flow_condition)))
  : further_terms.

#[export] Hint Extern 0 (regular ?D ?y ?term) =>
  by_moving_limits term
    ltac:(fun h a g => with_regular D y g ltac:(fun Hg => apply (regular_upper y h g D a Hg); flow_condition))
    ltac:(fun h g b => with_regular D y g ltac:(fun Hg => apply (regular_lower y h g D b Hg); flow_condition))
    ltac:(fun h f g => with_regular D y f ltac:(fun Hf => with_regular D y g ltac:(fun Hg =>
      apply (regular_both D y h f g Hf Hg); flow_condition)))
  : further_terms.

(** Finds the limit of [integral a (g y) h], where [g] goes to infinity. If [a] is that same infinity, the
    integrand is asked to be integrable beyond a large number. *)
Ltac limit_of_integral h a g :=
  let from c e escape use :=
    find_by (integrable c e h) ltac:(idtac; converges);
    taking ltac:(fun Hh => use (approaches_integral h g c e escape Hh)) in
  let towards e escaping way distant :=
    lazymatch a with
    | e => from distant e (escaping g distant way I) ltac:(fun limits =>
             found (approaches_swapped h (fun _ => e) g _ (proj2 limits)))
    | _ => from a e (escaping g a way I) ltac:(fun limits => found (proj1 limits))
    end in
  find_escape g; taking ltac:(fun way =>
    lazymatch type of way with
    | rises _ => towards p_infty escapes_up way (Finite 1000000)
    | falls _ => towards m_infty escapes_down way (Finite (-1000000))
    end).

#[export] Hint Extern 0 (approaches ?term _) =>
  by_moving_limits term
    ltac:(fun h a g => limit_of_integral h a g)
    ltac:(fun h g b => limit_of_integral h b g;
      taking ltac:(fun limit => found (approaches_swapped h g (fun _ => b) _ limit)))
    ltac:(fun h f g =>
      find_by (integrable m_infty p_infty h) ltac:(idtac; converges); taking ltac:(fun Hh =>
      find_escape f; taking ltac:(fun f_way => find_escape g; taking ltac:(fun g_way =>
      first [ found (approaches_line h f g f_way g_way Hh)
            | found (approaches_swapped h f g _ (approaches_line h g f g_way f_way Hh)) ]))));
  let limit := fresh "H" in
  intro limit; try rewrite (integral_swap p_infty) in limit; try rewrite (integral_swap _ m_infty) in limit;
  exact limit
  : further_terms.
