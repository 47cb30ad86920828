(** The value of an improper integral, and the rules about it.

    A body is known only strictly between the limits, so each premise about a body is asked only there. *)

From Coq Require Import Classical_Prop.
Require Export OrthantSums OrthantImproper.
Implicit Types (f g s F G : R -> R) (l m la lb : R).

(** * The value *)

Lemma integral_unique a b f v : is_integral a b f v -> integral a b f = v.
Proof.
  intros H. unfold integral. rewrite (is_lub_Rbar_unique _ v); [easy |]. split; [| now intros l Hl; apply Hl].
  intros w Hw. apply Req_le. now apply (is_integral_same a b f).
Qed.

Lemma integral_correct a b f : integrable a b f -> is_integral a b f (integral a b f).
Proof. intros [v H]. now rewrite (integral_unique _ _ _ _ H). Qed.

Lemma integral_divergent a b f : ~ integrable a b f -> integral a b f = 0.
Proof.
  intros H. unfold integral. rewrite (is_lub_Rbar_unique _ m_infty); [easy |]. split; [| easy].
  intros v Hv. elim H. now exists v.
Qed.

Lemma is_integral_both a b f v : is_integral a b f v -> integrable a b f /\ integral a b f = v.
Proof. intros H. split; [now exists v | now apply integral_unique]. Qed.

Lemma is_integral_value v a b f w : is_integral a b f v -> v = w -> is_integral a b f w.
Proof. now intros H <-. Qed.

Lemma integral_swap a b f : integral a b f = - integral b a f.
Proof.
  destruct (classic (integrable b a f)) as [H | H].
  - apply integral_unique, is_integral_swap. rewrite Ropp_involutive. now apply integral_correct.
  - rewrite !integral_divergent; auto using integrable_swap. ring.
Qed.

Lemma integrable_empty a b f : a = b -> integrable a b f.
Proof. exists 0. now do 2 right. Qed.

Lemma integral_empty a b f : a = b -> integral a b f = 0.
Proof. intros. apply integral_unique. now do 2 right. Qed.

(** * Linearity *)

Lemma is_integral_ext f a b g v : (forall x, between a b x -> f x = g x) ->
  is_integral a b f v -> is_integral a b g v.
Proof.
  rewrite !is_integral_iff. intros E (G & l & [HG ? ? ?]). exists G, l. split; auto. intros u w Hu Hw.
  apply (is_RInt_ext f); [| auto]. intros x Hx. apply E, (between_convex a b u w); (assumption || lra).
Qed.

Lemma is_integral_of_0 a b : is_integral a b (fun _ => 0) 0.
Proof.
  apply is_integral_iff. exists (fun _ => 0), 0. rewrite Rplus_0_r.
  split; try apply filterlim_const; try easy.
  intros u w _ _. replace (0 - 0) with ((w - u) * 0) by ring. exact (is_RInt_const u w 0).
Qed.

Lemma is_integral_linear c a b f g v w : is_integral a b f v -> is_integral a b g w ->
  is_integral a b (fun x => f x + c * g x) (v + c * w).
Proof.
  rewrite !is_integral_iff. intros (F & l & [HF ? ? El]) (G & m & [HG ? ? Em]).
  exists (fun x => F x + c * G x), (l + c * m).
  replace (l + c * m + (v + c * w)) with (l + v + c * (m + w)) by ring. split; auto using tends_linear.
  - intros p q Hp Hq. replace (_ - _) with (F q - F p + c * (G q - G p)) by ring.
    exact (is_RInt_plus _ _ _ _ _ _ (HF p q Hp Hq) (is_RInt_scal _ _ _ c _ (HG p q Hp Hq))).
  - intros E. now rewrite <- (El E), <- (Em E).
Qed.

Lemma is_integral_plus a b f g v w : is_integral a b f v -> is_integral a b g w ->
  is_integral a b (fun x => f x + g x) (v + w).
Proof.
  intros Hf Hg. rewrite <- (Rmult_1_l w). generalize (is_integral_linear 1 _ _ _ _ _ _ Hf Hg).
  apply is_integral_ext. intros. ring.
Qed.

Lemma is_integral_scaled c g a b f v : (forall x, between a b x -> f x = c * g x) ->
  is_integral a b g v -> is_integral a b f (c * v).
Proof.
  intros E Hg. rewrite <- Rplus_0_l. generalize (is_integral_linear c _ _ _ _ _ _ (is_integral_of_0 a b) Hg).
  apply is_integral_ext. intros x ->%E. ring.
Qed.

Lemma is_integral_scal c a b f v : is_integral a b f v -> is_integral a b (fun x => c * f x) (c * v).
Proof. now apply is_integral_scaled. Qed.

Lemma integrable_plus a b f g : integrable a b f -> integrable a b g -> integrable a b (fun x => f x + g x).
Proof. intros [v Hv] [w Hw]. exists (v + w). now apply is_integral_plus. Qed.

Lemma integrable_scal c a b f : integrable a b f -> integrable a b (fun x => c * f x).
Proof. intros [v Hv]. exists (c * v). now apply is_integral_scal. Qed.

Lemma is_integral_zero a b f : (forall x, between a b x -> f x = 0) -> is_integral a b f 0.
Proof. intros H. apply (is_integral_ext (fun _ => 0)), is_integral_of_0. symmetry. auto. Qed.

Lemma integrable_zero a b f : (forall x, between a b x -> f x = 0) -> integrable a b f.
Proof. exists 0. now apply is_integral_zero. Qed.

Lemma integral_zero a b f : (forall x, between a b x -> f x = 0) -> integral a b f = 0.
Proof. intros. now apply integral_unique, is_integral_zero. Qed.

Lemma integrable_scaled c a' b' g a b f : a = a' -> b = b' ->
  (forall x, between a' b' x -> f x = c * g x) -> integrable a' b' g -> integrable a b f.
Proof. intros -> -> E [v H]. exists (c * v). now apply (is_integral_scaled c g). Qed.

Lemma integrable_unscaled c a b f a' b' g : a = a' -> b = b' ->
  (forall x, between a' b' x -> f x = c * g x) -> c <> 0 -> integrable a b f -> integrable a' b' g.
Proof. intros -> -> E Hc. apply (integrable_scaled (/ c)); auto. intros x ->%E. now field. Qed.

(** A factor moves out even if the integral diverges, for then its value is 0. *)
Lemma integral_scaled c a b a' b' f g : a = a' -> b = b' ->
  (forall x, between a' b' x -> f x = c * g x) -> integral a b f = c * integral a' b' g.
Proof.
  intros -> -> E. destruct (classic (integrable a' b' g)) as [H | H].
  - now apply integral_unique, (is_integral_scaled c g), integral_correct.
  - rewrite (integral_divergent _ _ _ H), Rmult_0_r. destruct (Req_dec c 0) as [-> | Hc].
    + apply integral_zero. intros x ->%E. ring.
    + apply integral_divergent. contradict H. now apply (integrable_unscaled c a' b' f).
Qed.

Lemma integral_ext a b f g : (forall x, between a b x -> f x = g x) -> integral a b f = integral a b g.
Proof. intros E. rewrite <- Rmult_1_l. apply integral_scaled; auto. intros x ->%E. ring. Qed.

Lemma integral_swapped c a b a' b' f g : a = b' -> b = a' ->
  (forall x, between a' b' x -> f x = - c * g x) -> integral a b f = c * integral a' b' g.
Proof. intros -> -> E. rewrite integral_swap, (integral_scaled (- c) a' b' a' b' f g); auto. ring. Qed.

(** Distribute and merge. *)
Lemma rule_linear_integral parts a b f : each parts (integrable a b) ->
  (forall x, between a b x -> f x = combination parts (fun g => g x)) ->
  integrable a b f /\ integral a b f = combination parts (integral a b).
Proof.
  intros Hparts E. destruct (combination_linear (integrable a b) (integral a b) parts) as [H <-]; auto.
  - auto using integrable_zero, integral_zero.
  - intros g c g' h Hh Hg%integral_correct Hg'%integral_correct. apply is_integral_both.
    generalize (is_integral_linear c _ _ _ _ _ _ Hg Hg'). now apply is_integral_ext.
  - apply is_integral_both. generalize (integral_correct _ _ _ H). apply is_integral_ext. symmetry. auto.
Qed.

(** Like [linearly_sum], and for integrals too, which have no first index. *)
Tactic Notation "linearly" uconstr(parts) :=
  let parts := constr:(parts : list (R * (R -> R))) in
  lazymatch goal with
  | |- integral ?a ?b ?f = _ =>
    refine (eq_trans (proj2 (rule_linear_integral parts a b f _ _)) _); spell_parts
  | |- integrable ?a ?b ?f => refine (proj1 (rule_linear_integral parts a b f _ _)); spell_parts
  | _ => linearly_sum parts
  end.

(** * Proper integrals *)

Lemma is_integral_RInt (a b : R) f v : is_RInt f a b v -> is_integral a b f v.
Proof.
  assert (Hnear : forall (a b : R) x, ex_RInt f a b -> between a b x -> ex_RInt f a x).
  { clear. intros a b x H [Hx | Hx]; cbn in Hx;
      [apply (ex_RInt_within f a b) | apply ex_RInt_swap in H; apply (ex_RInt_within f b a)];
        (exact H || lra). }
  assert (Hend : forall a b : R, ex_RInt f a b -> tends a b (RInt f a) 0).
  { clear a b v. intros a b H. destruct (ex_RInt_ub f a b H) as [M HM].
    assert (Hcone : continuous (fun x => Rabs (x - a) * M) a).
    { apply (continuous_mult (fun x => Rabs (x - a))); [apply continuous_Rabs_comp | apply continuous_const].
      exact (continuous_minus _ _ a (continuous_id a) (continuous_const a a)). }
    apply (tends_continuous a b) in Hcone. rewrite Rminus_eq_0, Rabs_R0, Rmult_0_l in Hcone.
    rewrite tends_iff in *. intros e He. generalize (filter_and _ _ (Hcone e He) (near_between a b)).
    apply filter_imp. intros x. rewrite !Rminus_0_r. intros [Hlt Hx].
    apply Rle_lt_trans with (2 := Hlt), Rle_trans with (2 := Rle_abs _).
    apply (norm_RInt_le_const_abs f a x); [| apply (RInt_correct f); eauto]. intros y Hy. apply HM.
    revert Hx Hy. unfold between, Rmin, Rmax. cbn. repeat destruct Rle_dec; lra. }
  intros Hv. assert (H : ex_RInt f a b) by now exists v. pose proof (ex_RInt_swap _ _ _ H) as Hback.
  apply is_integral_iff. exists (RInt f a), 0. split; [apply accumulates_RInt; eauto | auto | |].
  - replace (0 + v) with (v + 1 * 0) by ring.
    apply (filterlim_ext_loc (fun x => v + 1 * RInt f b x)), tends_linear; [| apply filterlim_const | auto].
    generalize (near_between b a). apply filter_imp. intros x Hx.
    rewrite Rmult_1_l, <- (is_RInt_unique _ _ _ _ Hv). apply (RInt_Chasles f); eauto.
  - intros [= <-]. rewrite (is_RInt_same _ _ _ _ _ Hv (is_RInt_point f a)). symmetry. apply Rplus_0_r.
Qed.

Lemma integral_RInt (a b : R) (f : R -> R) : ex_RInt f a b -> integral a b f = RInt f a b.
Proof. intros H. now apply integral_unique, is_integral_RInt, (RInt_correct f). Qed.

Lemma integral_continuous (a b : R) (f : R -> R) :
  (forall x, Rmin a b <= x <= Rmax a b -> continuous f x) -> integral a b f = RInt f a b.
Proof. intros H. now apply integral_RInt, (ex_RInt_continuous f). Qed.

Lemma integrable_continuous (a b : R) (f : R -> R) :
  (forall x, Rmin a b <= x <= Rmax a b -> continuous f x) -> integrable a b f.
Proof. intros [v H]%(ex_RInt_continuous f). exists v. now apply is_integral_RInt. Qed.

Lemma is_integral_const (a b m : R) : is_integral a b (fun _ => m) ((b - a) * m).
Proof. exact (is_integral_RInt _ _ _ _ (is_RInt_const a b m)). Qed.

(** * Cutting the range *)

Lemma tends_narrow a b (c : R) G l : between a b c -> tends a b G l -> tends a c G l.
Proof.
  intros Hc H P HP%H. destruct (Rbar_total_order a c) as [[Hac | Hac] | Hac]; [| easy |].
  - apply near_above; [exact Hac |]. apply (near_above a b); [clear - Hc Hac; by_order | exact HP].
  - apply near_below; [exact Hac |]. apply (near_below b a); [clear - Hc Hac; by_order | exact HP].
Qed.

Lemma tends_widen a b (c : R) G l : between a b c -> tends a c G l -> tends a b G l.
Proof.
  intros Hc H P HP%H _. destruct HP as (d & Hd & HP); [| eauto using between_narrow].
  intros ->. clear - Hc. by_order.
Qed.

Lemma accumulates_narrow a b (c : R) f G : between a b c -> accumulates a b f G -> accumulates a c f G.
Proof. intros Hc H u w Hu Hw. eauto using between_narrow. Qed.

Lemma changes_narrow a b (c : R) f G l m : between a b c -> changes a b f G l m -> changes a c f G l (G c).
Proof.
  intros Hc [HG Ha _ _]. split; eauto using accumulates_narrow, tends_narrow.
  - apply tends_continuous, (continuous_ext (fun x => G x - G c + G c)); [intros; cbn; ring |].
    apply (continuous_plus (fun x => G x - G c)); [| apply continuous_const].
    apply (continuous_RInt_1 f c). generalize (between_open _ _ _ Hc). apply filter_imp. auto.
  - intros ->. exfalso. clear - Hc. by_order.
Qed.

Lemma cut_cases a b (c : R) : Rbar_le a c -> Rbar_le c b -> a = c \/ Finite c = b \/ between a b c.
Proof. intros [| ]%Rbar_le_lt_or_eq_dec [|]%Rbar_le_lt_or_eq_dec; unfold between; auto. Qed.

Lemma integral_pieces (c : R) a b f : Rbar_le a c -> Rbar_le c b -> integrable a b f ->
  integrable a c f /\ integrable c b f /\ integral a b f = integral a c f + integral c b f.
Proof.
  intros Hac Hcb Hf. destruct (cut_cases a b c Hac Hcb) as [-> | [<- | Hc]].
  1, 2: rewrite (integral_empty c c) by easy; repeat split; auto using integrable_empty; ring.
  apply integral_correct, is_integral_iff in Hf. destruct Hf as (G & l & H).
  pose proof (changes_narrow _ _ c _ _ _ _ Hc H) as [? ->]%is_integral_changes%is_integral_both.
  apply changes_swap, (changes_narrow _ _ c), changes_swap in H; [| now apply between_swap].
  apply is_integral_changes, is_integral_both in H as [? ->]. repeat split; auto. ring.
Qed.

(** Cut: an integral is split at [c]. *)
Lemma rule_cut_integral (c : R) a b f : Rbar_le a c -> Rbar_le c b -> integrable a b f ->
  integral a b f = integral a c f + integral c b f.
Proof. apply integral_pieces. Qed.

Lemma integrable_within a b a' b' f : Rbar_le a a' -> Rbar_le a' b' -> Rbar_le b' b ->
  integrable a b f -> integrable a' b' f.
Proof.
  intros Ha Hle Hb Hf. assert (Hlater : integrable a' b f).
  { destruct a' as [c | |].
    - apply (integral_pieces c a b); eauto using Rbar_le_trans.
    - apply integrable_empty. now destruct b', b.
    - now destruct a. }
  destruct b' as [c | |]; [now apply (integral_pieces c a' b) | now destruct b |].
  apply integrable_empty. now destruct a'.
Qed.

(** Two integrals join at a point where the body is continuous. *)
Lemma integrable_Chasles (c : R) a b f : Rbar_le a c -> Rbar_le c b ->
  (forall x, between a b x -> continuous f x) -> integrable a c f -> integrable c b f -> integrable a b f.
Proof.
  intros Hac Hcb Hf Hfirst Hlast%integrable_swap.
  destruct (cut_cases a b c Hac Hcb) as [-> | [<- | Hc]]; auto using integrable_swap.
  pose proof (between_swap _ _ _ Hc) as Hc'. pose proof (between_apart _ _ _ Hc) as Hne.
  destruct (accumulates_continuous a b f Hne Hf) as [G HG].
  destruct (accumulates_tends a c f G) as [l Hl]; eauto using accumulates_narrow.
  { intros ->. clear - Hc. by_order. }
  destruct (accumulates_tends b c f G) as [m Hm]; eauto using accumulates_narrow, accumulates_swap.
  { intros ->. clear - Hc. by_order. }
  exists (m - l). apply (is_integral_changes _ _ _ G). split; eauto using tends_widen. easy.
Qed.

Lemma is_integral_Chasles (c : R) a b f v w : Rbar_le a c -> Rbar_le c b ->
  (forall x, between a b x -> continuous f x) ->
  is_integral a c f v -> is_integral c b f w -> is_integral a b f (v + w).
Proof.
  intros Hac Hcb Hf [Hv <-]%is_integral_both [Hw <-]%is_integral_both.
  rewrite <- rule_cut_integral; eauto using integral_correct, integrable_Chasles.
Qed.

(** * Order *)

Lemma integral_nonnegative a b f : Rbar_le a b -> (forall x, between a b x -> 0 <= f x) ->
  0 <= integral a b f.
Proof.
  intros [Hab | Hab]%Rbar_le_lt_or_eq_dec H; [| rewrite integral_empty; auto using Rle_refl].
  destruct (classic (integrable a b f)) as [Hf | Hf]; [| rewrite integral_divergent; auto using Rle_refl].
  apply integral_correct, is_integral_iff in Hf. destruct Hf as (G & l & [HG Ha Hb _]).
  pose proof (Rbar_lt_not_eq _ _ Hab) as Hne. destruct (between_some a b Hne) as [c Hc].
  assert (Hrises : forall u w, between a b u -> between a b w -> u < w -> G u <= G w).
  { intros u w Hu Hw Huw. enough (0 <= G w - G u) by lra. apply (is_RInt_ge_0 f u w); [lra | auto |].
    intros x Hx. apply H, (between_convex a b u w); auto. rewrite Rmin_left, Rmax_right; lra. }
  destruct (between_forward a b c (Rbar_lt_le _ _ Hab) Hc) as [Hac Hcb].
  pose proof (near_proper a b Hne). pose proof (near_proper b a (not_eq_sym Hne)).
  enough (Rbar_le l (G c) /\ Rbar_le (G c) (l + integral a b f)) as Hle by (cbn in Hle; lra). split.
  - apply (filterlim_le (F := near a b) G (fun _ => G c)); [| exact Ha | apply filterlim_const].
    exists c. split; [exact Hc |]. intros x Hx. apply Hrises; eauto using between_narrow.
    now apply (between_forward a c x (Rbar_lt_le _ _ Hac)).
  - apply (filterlim_le (F := near b a) (fun _ => G c) G); [| apply filterlim_const | exact Hb].
    exists c. split; [now apply between_swap |]. intros x Hx.
    apply Hrises; [exact Hc | apply between_swap; eauto using between_narrow, between_swap |].
    now apply (between_backward b c x (Rbar_lt_le _ _ Hcb)).
Qed.

Lemma integral_opposite a b f : integral a b f = - integral a b (fun x => - f x).
Proof. rewrite (integral_scaled (-1) a b a b f (fun x => - f x)); auto; intros; ring. Qed.

Lemma integral_nonpositive a b f : Rbar_le a b -> (forall x, between a b x -> f x <= 0) ->
  integral a b f <= 0.
Proof.
  intros Hab H. rewrite integral_opposite. enough (0 <= integral a b (fun x => - f x)) by lra.
  apply integral_nonnegative; [exact Hab |]. intros x ?%H. lra.
Qed.

Lemma integral_positive a b f : Rbar_lt a b -> integrable a b f -> (forall x, between a b x ->
  continuous f x) ->
  (forall x, between a b x -> 0 < f x) -> 0 < integral a b f.
Proof.
  intros Hab Hf Hcont H. destruct (between_some a b (Rbar_lt_not_eq _ _ Hab)) as [u Hu].
  destruct (between_forward a b u (Rbar_lt_le _ _ Hab) Hu) as [Hau%Rbar_lt_le Hub].
  destruct (between_some u b (Rbar_lt_not_eq _ _ Hub)) as [w Hw]. apply Rbar_lt_le in Hub.
  destruct (between_forward u b w Hub Hw) as [Huw Hwb%Rbar_lt_le].
  apply (between_within a b) in Hw; auto using Rbar_le_refl.
  destruct (integral_pieces u a b f Hau Hub Hf) as (_ & Hrest & ->).
  rewrite (rule_cut_integral w u b f (Rbar_lt_le _ _ Huw) Hwb Hrest).
  assert (Hpart : forall a' b', Rbar_le a a' -> Rbar_le a' b' -> Rbar_le b' b -> 0 <= integral a' b' f).
  { intros. apply integral_nonnegative; eauto using Rlt_le, between_within. }
  assert (Hin : forall x, u <= x <= w -> between a b x).
  { intros x Hx. apply (between_convex a b u w); auto. rewrite Rmin_left, Rmax_right; lra. }
  apply Rplus_le_lt_0_compat, Rplus_lt_le_0_compat; eauto using Rbar_le_refl, Rbar_le_trans, Rbar_lt_le.
  rewrite integral_RInt by now apply (integrable_inside a b).
  apply RInt_gt_0; [exact Huw | | auto]. intros x Hx. apply H, Hin. lra.
Qed.

Lemma integral_negative a b f : Rbar_lt a b -> integrable a b f -> (forall x, between a b x ->
  continuous f x) ->
  (forall x, between a b x -> f x < 0) -> integral a b f < 0.
Proof.
  intros Hab Hf Hcont H. rewrite integral_opposite. apply Ropp_lt_gt_0_contravar, integral_positive; auto.
  - apply (integrable_scaled (-1) a b f); auto. intros. ring.
  - intros x Hx. apply (continuous_opp f). auto.
  - intros x ?%H. lra.
Qed.

Lemma is_integral_le a b f g v w : Rbar_le a b -> is_integral a b f v -> is_integral a b g w ->
  (forall x, between a b x -> f x <= g x) -> v <= w.
Proof.
  intros Hab Hf Hg H. enough (0 <= w + -1 * v) by lra.
  rewrite <- (integral_unique _ _ _ _ (is_integral_linear (-1) _ _ _ _ _ _ Hg Hf)).
  apply integral_nonnegative; [exact Hab |]. intros x ?%H. lra.
Qed.

(** Estimate: integrals keep the order of their bodies. *)
Lemma rule_estimate_integral a b f g : Rbar_le a b -> integrable a b f -> integrable a b g ->
  (forall x, between a b x -> f x <= g x) -> integral a b f <= integral a b g.
Proof. intros Hab Hf Hg. apply is_integral_le; auto using integral_correct. Qed.

Lemma integral_at_least m (a b : R) f : a <= b -> integrable a b f ->
  (forall x, between a b x -> m <= f x) -> (b - a) * m <= integral a b f.
Proof. intros Hab Hf. apply (is_integral_le a b); auto using integral_correct, is_integral_const. Qed.

Lemma integral_at_most m (a b : R) f : a <= b -> integrable a b f ->
  (forall x, between a b x -> f x <= m) -> integral a b f <= (b - a) * m.
Proof. intros Hab Hf. apply (is_integral_le a b); auto using integral_correct, is_integral_const. Qed.

(** An integral is its length, of either sign, times a mean of its body. *)
Lemma integral_mean lo hi (a b : R) f : lo <= hi -> integrable a b f ->
  (forall x, between a b x -> lo <= f x <= hi) -> exists m, lo <= m <= hi /\ integral a b f = (b - a) * m.
Proof.
  assert (Hforward : forall a b : R, a < b -> integrable a b f -> (forall x, between a b x ->
    lo <= f x <= hi) ->
    exists m, lo <= m <= hi /\ integral a b f = (b - a) * m).
  { clear. intros a b Hab Hf H. exists (integral a b f / (b - a)). split; [| field; lra].
    split; [apply Rle_div_r | apply Rle_div_l]; try lra; rewrite Rmult_comm;
      [apply integral_at_least | apply integral_at_most]; auto using Rlt_le; apply H. }
  intros Hle Hf H. destruct (Rtotal_order a b) as [Hab | [<- | Hab]]; [auto | |].
  - exists lo. rewrite integral_empty by easy. lra.
  - destruct (Hforward b a) as (m & Hm & E); auto using integrable_swap, between_swap.
    exists m. rewrite integral_swap. lra.
Qed.

(** The comparison test. *)
Lemma integrable_dominated g a b f : (forall x, between a b x -> continuous f x) ->
  (forall x, between a b x -> Rabs (f x) <= g x) -> integrable a b g -> integrable a b f.
Proof.
  intros Hf Hle [v (G & l & [HG Ha Hb _])%is_integral_iff].
  destruct (Rbar_eq_dec a b) as [| Hne]; [now apply integrable_empty |].
  destruct (accumulates_continuous a b f Hne Hf) as [F HF].
  assert (Hslower : forall u w, between a b u -> between a b w -> u <= w -> Rabs (F w - F u) <= G w - G u).
  { intros u w Hu Hw Huw. apply (norm_RInt_le f g u w); auto. intros x Hx.
    apply Hle, (between_convex a b u w); auto. now rewrite Rmin_left, Rmax_right. }
  assert (Hend : forall p q m, p <> q -> near p q (between a b) -> tends p q G m -> exists m, tends p q F m).
  { intros p q m Hpq Hin Hm. apply tends_cauchy; [exact Hpq |]. intros e He. rewrite tends_iff in Hm.
    eexists. split; [apply (filter_and _ _ Hin (Hm (e / 2) ltac:(lra))) |].
    intros u w [Hu ?%Rabs_lt_between'] [Hw ?%Rabs_lt_between'].
    destruct (Rle_lt_dec u w); [| rewrite Rabs_minus_sym]; (eapply Rle_lt_trans; [apply Hslower |]); auto;
      lra. }
  destruct (Hend a b l Hne (near_between a b) Ha) as [first ?], (Hend b a (l + v)) as [last ?]; auto.
  { apply (filter_imp _ _ (between_swap b a)), near_between. }
  exists (last - first). now apply (is_integral_changes _ _ _ F).
Qed.

Lemma integrable_bounded M (a b : R) f : (forall x, between a b x -> continuous f x) ->
  (forall x, between a b x -> Rabs (f x) <= M) -> integrable a b f.
Proof. intros Hf H. apply (integrable_dominated _ _ _ _ Hf H). eexists. apply is_integral_const. Qed.

(** * Primitives *)

Lemma is_integral_primitive F la lb a b f : Rbar_lt a b ->
  (forall x, between a b x -> is_derive F x (f x)) -> (forall x, between a b x -> continuous f x) ->
  filterlim F (above a) (locally la) -> filterlim F (below b) (locally lb) -> is_integral a b f (lb - la).
Proof.
  intros Hab HF Hf Ha Hb. apply (is_integral_changes _ _ _ F). split; auto using tends_above, tends_below.
  - intros u w Hu Hw. apply (is_RInt_derive F f); eauto using between_convex.
  - now apply Rbar_lt_not_eq in Hab.
Qed.

(** Primitive: the slope of [F] adds up to its change. *)
Lemma rule_primitive_integral F la lb a b f : Rbar_lt a b ->
  (forall x, between a b x -> is_derive F x (f x)) -> (forall x, between a b x -> continuous f x) ->
  filterlim F (above a) (locally la) -> filterlim F (below b) (locally lb) -> integral a b f = lb - la.
Proof. intros. now apply integral_unique, (is_integral_primitive F). Qed.

Lemma rule_primitive_integral_above F s la lb a b f : Rbar_lt a b ->
  (forall x, between a b x -> is_derive F x (s x)) -> (forall x, between a b x -> continuous s x) ->
  filterlim F (above a) (locally la) -> filterlim F (below b) (locally lb) ->
  integrable a b f -> (forall x, between a b x -> f x <= s x) -> integral a b f <= lb - la.
Proof.
  intros Hab ? ? ? ? ?. apply is_integral_le; auto using Rbar_lt_le, integral_correct.
  now apply (is_integral_primitive F).
Qed.

Lemma rule_primitive_integral_below F s la lb a b f : Rbar_lt a b ->
  (forall x, between a b x -> is_derive F x (s x)) -> (forall x, between a b x -> continuous s x) ->
  filterlim F (above a) (locally la) -> filterlim F (below b) (locally lb) ->
  integrable a b f -> (forall x, between a b x -> s x <= f x) -> lb - la <= integral a b f.
Proof.
  intros Hab ? ? ? ? ?. apply is_integral_le; auto using Rbar_lt_le, integral_correct.
  now apply (is_integral_primitive F).
Qed.

(** * Changes of the variable *)

(** [old] takes the range from [a'] to [b'] onto that from [a] to [b], in order. *)
Record carries (old : R -> R) (a' b' a b : Rbar) : Prop := {
  carries_into : forall x, between a' b' x -> between a b (old x);
  carries_onto : forall y, between a b y -> exists x, between a' b' x /\ y = old x;
  carries_order : forall c x, between a' b' c ->
    (between a' c x -> between a (old c) (old x)) /\ (between b' c x -> between b (old c) (old x)) }.

Lemma is_integral_carried old a b a' b' f g v : carries old a' b' a b ->
  (forall u w l, between a' b' u -> between a' b' w -> is_RInt f (old u) (old w) l -> is_RInt g u w l) ->
  is_integral a b f v -> is_integral a' b' g v.
Proof.
  rewrite !is_integral_iff. intros [Hinto Honto Horder] H (G & l & [HG Ha Hb Hempty]).
  assert (Hne : a' <> b' -> a <> b) by (intros [x ?%Hinto%between_apart]%between_some; easy).
  exists (fun x => G (old x)), l. split.
  - intros u w Hu Hw. auto.
  - intros P HP%Ha (y & (c & Hc & ->)%Honto & Hy)%Hne%HP. exists c. split; [exact Hc |].
    intros x Hx. now apply Hy, Horder.
  - intros P HP%Hb (y & (c & Hc & ->)%between_swap%Honto & Hy)%not_eq_sym%Hne%not_eq_sym%HP.
    exists c. split; [now apply between_swap |]. intros x Hx. now apply Hy, Horder.
  - intros <-. apply Hempty, NNPP. now intros [y (x & ?%between_none & _)%Honto]%between_some.
Qed.

(** Where [shift + scale * x] takes a limit, if the scale is positive and if it is negative. *)
Definition stretched (shift scale : R) (a : Rbar) : Rbar :=
  match a with Finite x => shift + scale * x | _ => a end.
Definition mirrored (shift scale : R) (a : Rbar) : Rbar :=
  match a with Finite x => shift + scale * x | _ => Rbar_opp a end.

(** Proves that two limits are equal. *)
Ltac same_limit :=
  cbn [stretched mirrored Rbar_opp];
  lazymatch goal with
  | |- ?a = ?a => reflexivity
  | |- Finite _ = Finite _ => apply f_equal; evident
  | |- _ => evident
  end.

(** Proves that an integral converges, given [H] for a range that is equal or wider. *)
Ltac integrable_as H :=
  first [ exact H
        | revert H; apply integrable_scaled with (c := 1); [same_limit | same_limit | intros; symmetry;
          apply Rmult_1_l]
        | revert H; apply integrable_within; evident ].

Definition moved (shift scale : R) : Rbar -> Rbar :=
  if Rlt_dec 0 scale then stretched shift scale else mirrored shift scale.

Lemma moved_between shift scale a b x : scale <> 0 ->
  between (moved shift scale a) (moved shift scale b) (shift + scale * x) <-> between a b x.
Proof.
  intros Hne. unfold moved, between. destruct Rlt_dec.
  - assert (H : forall u w, shift + scale * u < shift + scale * w <-> u < w) by (split; nra).
    destruct a, b; cbn; rewrite ?H; tauto.
  - assert (Hlt : scale < 0) by lra.
    assert (H : forall u w, shift + scale * u < shift + scale * w <-> w < u) by (split; nra).
    destruct a, b; cbn; rewrite ?H; tauto.
Qed.

Lemma is_integral_moved shift scale a b f v : scale <> 0 ->
  is_integral (moved shift scale a) (moved shift scale b) f v ->
  is_integral a b (fun x => scale * f (shift + scale * x)) v.
Proof.
  intros Hne. apply (is_integral_carried (fun x => shift + scale * x)); [split |].
  - intros x. now apply moved_between.
  - intros y Hy. exists ((y - shift) / scale). rewrite <- (moved_between shift scale) by exact Hne.
    now replace (shift + _) with y by now field.
  - intros c x _. replace (Finite (shift + scale * c)) with (moved shift scale c).
    + now rewrite !moved_between.
    + unfold moved. now destruct Rlt_dec.
  - intros u w l _ _. rewrite !(Rplus_comm shift). intros H%(is_RInt_comp_lin f). revert H.
    apply is_RInt_ext. intros x _. now rewrite Rplus_comm.
Qed.

Lemma integral_moved shift scale a b f g : scale <> 0 ->
  (forall x, between a b x -> f (shift + scale * x) = g x) ->
  let a' := moved shift scale a in let b' := moved shift scale b in
  (integrable a' b' f <-> integrable a b g) /\ integral a' b' f = scale * integral a b g.
Proof.
  intros Hne E a' b'. assert (Hto : forall v, is_integral a' b' f v -> is_integral a b g (/ scale * v)).
  { intros v H%is_integral_moved; [| exact Hne]. revert H. apply is_integral_scaled. intros x <-%E.
    now field. }
  assert (Hback : forall c, moved (- shift / scale) (/ scale) (moved shift scale c) = c).
  { intros c. unfold moved. pose proof (Rinv_0_lt_compat scale). pose proof (Rinv_lt_0_compat scale).
    do 2 destruct Rlt_dec; try lra; destruct c; cbn; try easy; f_equal; now field. }
  assert (Hfrom : integrable a b g -> integrable a' b' f).
  { intros [v H]. rewrite <- (Hback a), <- (Hback b) in H.
    apply is_integral_moved in H; [| now apply Rinv_neq_0_compat]. exists (scale * v). revert H.
    apply is_integral_scaled. intros y Hy. set (x := - shift / scale + / scale * y).
    assert (Ey : y = shift + scale * x) by (unfold x; now field). clearbody x. subst y.
    rewrite E by now apply (moved_between shift scale). now field. }
  split; [split; [intros [v H%Hto]; eexists; exact H | exact Hfrom] |].
  destruct (classic (integrable a' b' f)) as [H | H].
  - rewrite (integral_unique _ _ _ _ (Hto _ (integral_correct _ _ _ H))). now field.
  - rewrite !integral_divergent by tauto. ring.
Qed.

Section Rescale.
Variables (shift scale : R) (a b : Rbar) (f : R -> R) (a' b' : Rbar) (g : R -> R).

Lemma rescaled : 0 < scale -> a = stretched shift scale a' -> b = stretched shift scale b' ->
  (forall x, between a' b' x -> f (shift + scale * x) = g x) ->
  (integrable a b f <-> integrable a' b' g) /\ integral a b f = scale * integral a' b' g.
Proof.
  intros H -> -> E. generalize (integral_moved shift scale a' b' f g ltac:(lra) E).
  unfold moved. now destruct Rlt_dec.
Qed.

Lemma rescaled_mirrored : scale < 0 -> a = mirrored shift scale b' -> b = mirrored shift scale a' ->
  (forall x, between a' b' x -> f (shift + scale * x) = g x) ->
  (integrable a b f <-> integrable a' b' g) /\ integral a b f = - scale * integral a' b' g.
Proof.
  intros H -> -> E. generalize (integral_moved shift scale a' b' f g ltac:(lra) E).
  unfold moved. destruct Rlt_dec; [lra |]. intros [<- Hvalue].
  split; [split; apply integrable_swap | rewrite integral_swap; lra].
Qed.

(** Rescale: the old variable is [shift + scale * x]. *)
Lemma rule_rescale : 0 < scale -> a = stretched shift scale a' -> b = stretched shift scale b' ->
  (forall x, between a' b' x -> f (shift + scale * x) = g x) -> integral a b f = scale * integral a' b' g.
Proof. apply rescaled. Qed.

Lemma rule_rescale_mirrored : scale < 0 -> a = mirrored shift scale b' -> b = mirrored shift scale a' ->
  (forall x, between a' b' x -> f (shift + scale * x) = g x) -> integral a b f = - scale * integral a' b' g.
Proof. apply rescaled_mirrored. Qed.

Lemma integrable_rescale : 0 < scale -> a = stretched shift scale a' -> b = stretched shift scale b' ->
  (forall x, between a' b' x -> f (shift + scale * x) = g x) -> integrable a b f -> integrable a' b' g.
Proof. apply rescaled. Qed.

Lemma integrable_rescale_mirrored : scale < 0 -> a = mirrored shift scale b' -> b = mirrored shift scale a' ->
  (forall x, between a' b' x -> f (shift + scale * x) = g x) -> integrable a b f -> integrable a' b' g.
Proof. apply rescaled_mirrored. Qed.

End Rescale.
