(** What it is for an improper integral to exist.

    An integral exists just if the proper integrals inside its range are the changes of a function that
    has a limit at each end. This is [is_integral_iff], from which all the rules about integrals follow. *)

Require Export OrthantEvident.
Implicit Types (f g s F G : R -> R) (l m la lb : R).

(** * The points between two limits *)

(** Decides a fact about the order of limits, with a case for each infinity. *)
Ltac by_order :=
  unfold between in *;
  repeat match goal with
    | H : _ |- _ => lazymatch type of H with Rbar => fail | R => fail | _ => revert H end
    end;
  repeat match goal with a : Rbar |- _ => destruct a end; cbn [Rbar_lt Rbar_le]; lra.

Lemma between_swap a b x : between a b x -> between b a x.
Proof. unfold between. tauto. Qed.

Lemma between_none a x : ~ between a a x.
Proof. by_order. Qed.

Lemma between_forward a b x : Rbar_le a b -> between a b x -> Rbar_lt a x /\ Rbar_lt x b.
Proof. by_order. Qed.

Lemma between_backward a b x : Rbar_le b a -> between a b x -> Rbar_lt b x /\ Rbar_lt x a.
Proof. intros H Hx%between_swap. now apply between_forward. Qed.

Lemma between_reals (a b x : R) : between a b x <-> Rmin a b < x < Rmax a b.
Proof. unfold Rmin, Rmax, between. cbn. destruct Rle_dec; lra. Qed.

Lemma between_unordered (a b x : R) : between a b x -> 0 < (x - a) * (b - x) /\ Rmin a b < x < Rmax a b.
Proof. intros H. split; [destruct H as [H | H]; cbn in H; nra | now apply between_reals]. Qed.

Lemma between_narrow a b (c x : R) : between a b c -> between a c x -> between a b x.
Proof. by_order. Qed.

Lemma between_convex a b u w x : between a b u -> between a b w -> Rmin u w <= x <= Rmax u w -> between a b x.
Proof. unfold Rmin, Rmax. destruct Rle_dec; by_order. Qed.

Lemma between_within a b a' b' x : Rbar_le a a' -> Rbar_le a' b' -> Rbar_le b' b ->
  between a' b' x -> between a b x.
Proof.
  intros Ha Hle Hb []%between_forward; [left | exact Hle].
  split; [now apply Rbar_le_lt_trans with a' | now apply Rbar_lt_le_trans with b'].
Qed.

Lemma between_some a b : a <> b -> exists x, between a b x.
Proof.
  intros H. unfold between. destruct a as [a | |], b as [b | |]; try easy; cbn;
    [ exists ((a + b) / 2); assert (a <> b) by congruence | exists (a + 1) | exists (a - 1) | exists (b + 1)
    | exists 0 | exists (b - 1) | exists 0 ]; lra.
Qed.

Lemma between_apart a b x : between a b x -> a <> b.
Proof. intros H ->. now apply between_none in H. Qed.

Lemma between_open a b x : between a b x -> locally x (between a b).
Proof. revert x. apply open_or; apply open_and; (apply open_Rbar_gt || apply open_Rbar_lt). Qed.

(** Adds what [H : between a b x] says in plain inequalities, or the halves of [H : from <= k <= to]. *)
Ltac inside H :=
  let keep fact :=
    generalize fact; cbn [Rbar_lt];
    lazymatch goal with
    | |- True /\ True -> _ => intros _
    | |- True /\ _ -> _ => intros [_ ?]
    | |- _ /\ True -> _ => intros [? _]
    | |- _ => intros [? ?]
    end in
  lazymatch type of H with
  | between ?a ?b ?x =>
    first [ keep (between_forward a b x ltac:(cbn [Rbar_le]; evident) H)
          | keep (between_backward a b x ltac:(cbn [Rbar_le]; evident) H)
          | destruct (between_unordered _ _ x H) as (? & ? & ?) ]
  | _ /\ _ => keep H
  | _ => idtac
  end.

(** * The ends of a range *)

(** [P] holds at the points of the range from [a] to [b] that are near [a]. *)
Definition near (a b : Rbar) (P : R -> Prop) : Prop :=
  a <> b -> exists c : R, between a b c /\ forall x, between a c x -> P x.

#[export] Instance near_filter a b : Filter (near a b).
Proof.
  split.
  - intros [c Hc]%between_some. now exists c.
  - intros P Q HP HQ Hab. destruct (HP Hab) as (c & Hc & Pc), (HQ Hab) as (d & Hd & Qd).
    assert (H : c = d \/ between a c d \/ between a d c) by (clear - Hc Hd; by_order).
    destruct H as [-> | [H | H]]; [exists d | exists d | exists c]; eauto 6 using between_narrow.
  - intros P Q H HP (c & Hc & Pc)%HP. eauto.
Qed.

Lemma near_between a b : near a b (between a b).
Proof. intros [c Hc]%between_some. eauto using between_narrow. Qed.

Lemma near_proper a b : a <> b -> ProperFilter (near a b).
Proof.
  intros Hab. split; [| apply near_filter]. intros P HP. destruct (HP Hab) as (c & Hc & Pc).
  destruct (between_some a c) as [x Hx]; [| eauto]. intros ->. clear - Hc. by_order.
Qed.

Lemma near_above a b P : Rbar_lt a b -> near a b P <-> above a P.
Proof.
  intros Hab. assert (Hne := Rbar_lt_not_eq _ _ Hab). assert (Hle := Rbar_lt_le _ _ Hab). split.
  - intros HP. destruct (HP Hne) as (c & [Hac _]%(between_forward _ _ _ Hle) & Pc).
    generalize (open_Rbar_lt' a c Hac). destruct a as [a | |]; [| easy |].
    + apply (filter_imp (F := locally a)). intros x Hx Hax. apply Pc. now left.
    + apply (filter_imp (F := Rbar_locally m_infty)). intros x Hx. apply Pc. now left.
  - intros HP _. destruct (between_some a b Hne) as [d Hd].
    destruct (between_forward _ _ _ Hle Hd) as [Had Hdb].
    enough (exists c : R, Rbar_lt a c /\ c <= d /\ forall x : R, Rbar_lt a x -> x < c ->
      P x) as (c & Hac & Hcd & Pc).
    { exists c. split; [left; split; [| apply Rbar_le_lt_trans with d]; easy |].
      intros x []%between_forward; auto using Rbar_lt_le. }
    destruct a as [a | |], HP as [e He]; try easy.
    + exists (Rmin (a + e) d). generalize (cond_pos e) (Rmin_l (a + e) d) (Rmin_r (a + e) d). cbn in *.
      repeat split; [apply Rmin_glb_lt; lra | easy |]. intros x ? ?.
      apply He; [apply Rabs_lt_between' |]; lra.
    + exists (Rmin e d). repeat split; [apply Rmin_r |]. intros x _ Hx. apply He. generalize (Rmin_l e d).
      lra.
Qed.

Lemma near_below a b P : Rbar_lt a b -> near b a P <-> below b P.
Proof.
  intros Hab. assert (Hne := not_eq_sym (Rbar_lt_not_eq _ _ Hab)). assert (Hle := Rbar_lt_le _ _ Hab). split.
  - intros HP. destruct (HP Hne) as (c & [_ Hcb]%(between_backward _ _ _ Hle) & Pc).
    generalize (open_Rbar_gt' b c Hcb). destruct b as [b | |]; [| | easy].
    + apply (filter_imp (F := locally b)). intros x Hx Hxb. apply Pc. now right.
    + apply (filter_imp (F := Rbar_locally p_infty)). intros x Hx. apply Pc. now right.
  - intros HP _. destruct (between_some b a Hne) as [d Hd].
    destruct (between_backward _ _ _ Hle Hd) as [Had Hdb].
    enough (exists c : R, Rbar_lt c b /\ d <= c /\ forall x : R, Rbar_lt x b -> c < x ->
      P x) as (c & Hcb & Hdc & Pc).
    { exists c. split; [right; split; [apply Rbar_lt_le_trans with d |]; easy |].
      intros x []%between_backward; auto using Rbar_lt_le. }
    destruct b as [b | |], HP as [e He]; try easy.
    + exists (Rmax (b - e) d). generalize (cond_pos e) (Rmax_l (b - e) d) (Rmax_r (b - e) d). cbn in *.
      repeat split; [apply Rmax_lub_lt; lra | easy |]. intros x ? ?.
      apply He; [apply Rabs_lt_between' |]; lra.
    + exists (Rmax e d). repeat split; [apply Rmax_r |]. intros x _ Hx. apply He. generalize (Rmax_l e d).
      lra.
Qed.

(** [G] has the limit [l] at the end [a] of the range from [a] to [b]. *)
Definition tends (a b : Rbar) (G : R -> R) (l : R) : Prop := filterlim G (near a b) (locally l).

Lemma tends_iff a b G l : tends a b G l <-> forall e, 0 < e -> near a b (fun x => Rabs (G x - l) < e).
Proof.
  unfold tends. rewrite filterlim_locally. split; [intros H e He; exact (H (mkposreal e He)) |].
  intros H e. apply H, cond_pos.
Qed.

Lemma tends_above a b G l : Rbar_lt a b -> filterlim G (above a) (locally l) -> tends a b G l.
Proof. intros Hab H P HP. apply near_above; [exact Hab | exact (H P HP)]. Qed.

Lemma tends_below a b G l : Rbar_lt a b -> filterlim G (below b) (locally l) -> tends b a G l.
Proof. intros Hab H P HP. apply near_below; [exact Hab | exact (H P HP)]. Qed.

Lemma tends_continuous (a : R) b G : continuous G a -> tends a b G (G a).
Proof.
  intros H P HP%H. destruct (Rbar_total_order a b) as [[Hab | Hab] | Hab]; [| easy |];
    [apply near_above | apply near_below]; try exact Hab; now apply filter_le_within.
Qed.

Lemma tends_linear c a b G H l m : tends a b G l -> tends a b H m ->
  tends a b (fun x => G x + c * H x) (l + c * m).
Proof.
  intros HG HH. eapply filterlim_comp_2; [exact HG | | apply (filterlim_plus l (c * m))].
  eapply filterlim_comp; [exact HH | apply (filterlim_scal_r c m)].
Qed.

Lemma tends_cauchy a b G : a <> b ->
  (forall e, 0 < e -> exists P, near a b P /\ forall u w, P u -> P w -> Rabs (G w - G u) < e) ->
  exists l, tends a b G l.
Proof.
  intros Hab%near_proper H. apply (filterlim_locally_cauchy (U := R_CompleteSpace)). intros e.
  apply H, cond_pos.
Qed.

(** * Integrals as changes *)

Definition accumulates (a b : Rbar) (f G : R -> R) : Prop :=
  forall u w, between a b u -> between a b w -> is_RInt f u w (G w - G u).

(** [G] accumulates [f] over the range, where it goes from [first] to [last]. *)
Record changes (a b : Rbar) (f G : R -> R) (first last : R) : Prop := {
  changes_inside : accumulates a b f G;
  changes_first : tends a b G first;
  changes_last : tends b a G last;
  changes_empty : a = b -> first = last }.

Lemma accumulates_swap a b f G : accumulates a b f G -> accumulates b a f G.
Proof. intros H u w Hu Hw. apply H; now apply between_swap. Qed.

Lemma changes_swap a b f G first last : changes a b f G first last -> changes b a f G last first.
Proof. intros [? ? ? H]. split; auto using accumulates_swap. symmetry. auto. Qed.

Lemma changes_none a f G l : changes a a f G l l.
Proof. split; try easy. now intros u w ?%between_none. Qed.

Lemma accumulates_RInt a b f (c : R) : (forall x, between a b x -> ex_RInt f c x) ->
  accumulates a b f (RInt f c).
Proof.
  intros H u w Hu%H Hw%H. apply (RInt_correct f) in Hu, Hw. apply is_RInt_swap in Hu.
  unfold Rminus. rewrite Rplus_comm. exact (is_RInt_Chasles _ _ _ _ _ _ Hu Hw).
Qed.

Lemma accumulates_continuous a b f : a <> b -> (forall x, between a b x -> continuous f x) ->
  exists G, accumulates a b f G.
Proof.
  intros [c Hc]%between_some H. exists (RInt f c). apply accumulates_RInt. intros x Hx.
  apply (ex_RInt_continuous f). eauto using between_convex.
Qed.

Lemma is_RInt_same (f : R -> R) u w l m : is_RInt f u w l -> is_RInt f u w m -> l = m.
Proof. intros Hl Hm. apply (is_RInt_unique f) in Hl, Hm. congruence. Qed.

Lemma ex_RInt_within (f : R -> R) a b u w : ex_RInt f a b -> a <= u <= b -> a <= w <= b -> ex_RInt f u w.
Proof.
  intros H Hu Hw. apply ex_RInt_Chasles with a; [apply ex_RInt_swap |]; now apply (ex_RInt_Chasles_1 f _ _ b).
Qed.

Lemma is_integral_swap a b f v : is_integral b a f (- v) -> is_integral a b f v.
Proof.
  unfold is_integral. rewrite Ropp_involutive. intros [H | [H | [-> H]]]; auto.
  do 2 right. split; [easy | lra].
Qed.

Lemma is_integral_forward a b f v : Rbar_lt a b ->
  is_integral a b f v <-> is_RInt_gen f (near a b) (near b a) v.
Proof.
  intros Hab. assert (E : is_RInt_gen f (above a) (below b) v <-> is_RInt_gen f (near a b) (near b a) v).
  { split; intros H P [Q S HQ HS HP]%H; apply (Filter_prod _ _ _ Q S); try exact HP;
      (now apply (near_above a b)) || now apply (near_below a b). }
  rewrite <- E. split; [| now left]. intros [H | [[H _] | [-> _]]]; [easy | |]; exfalso.
  - exact (Rbar_lt_not_le _ _ H (Rbar_lt_le _ _ Hab)).
  - now apply (Rbar_lt_not_eq _ _ Hab).
Qed.

Lemma is_integral_changes a b f G first last : changes a b f G first last -> is_integral a b f (last - first).
Proof.
  assert (Hforward : forall a b first last, Rbar_lt a b -> changes a b f G first last ->
    is_integral a b f (last - first)).
  { clear. intros a b first last Hab [HG Ha Hb _].
    apply is_integral_forward, filterlimi_locally; [exact Hab |].
    intros e. rewrite tends_iff in Ha, Hb. eapply Filter_prod.
    - apply filter_and; [apply near_between | apply (Ha _ (is_pos_div_2 e))].
    - apply filter_and; [apply near_between | apply (Hb _ (is_pos_div_2 e))].
    - intros u w [Hu ?%Rabs_lt_between'] [Hw%between_swap ?%Rabs_lt_between']. exists (G w - G u).
      split; [now apply HG | apply Rabs_lt_between'; lra]. }
  intros H. destruct (Rbar_total_order a b) as [[Hab | Hab] | Hab]; [auto | |].
  - do 2 right. rewrite (changes_empty _ _ _ _ _ _ H Hab). split; [exact Hab | ring].
  - apply is_integral_swap. rewrite Ropp_minus_distr. auto using changes_swap.
Qed.

Lemma is_integral_same a b f v w : is_integral a b f v -> is_integral a b f w -> v = w.
Proof.
  assert (Hforward : forall a b v w, Rbar_lt a b -> is_integral a b f v -> is_integral a b f w -> v = w).
  { clear. intros a b v w Hab. rewrite !is_integral_forward by exact Hab. apply Rbar_lt_not_eq in Hab.
    pose proof (near_proper a b Hab). pose proof (near_proper b a (not_eq_sym Hab)).
    intros Hv Hw. apply (is_RInt_gen_unique f) in Hv, Hw. congruence. }
  intros Hv Hw. destruct (Rbar_total_order a b) as [[Hab | <-] | Hab]; [eauto | |].
  - assert (~ Rbar_lt a a) by (intros H; now apply (Rbar_lt_not_eq _ _ H)).
    unfold is_integral in *. intuition lra.
  - enough (- v = - w) by lra. apply (Hforward b a); try apply is_integral_swap; now rewrite ?Ropp_involutive.
Qed.

Lemma integrable_swap a b f : integrable b a f -> integrable a b f.
Proof. intros [v H]. exists (- v). apply is_integral_swap. now rewrite Ropp_involutive. Qed.

(** The proper integrals inside an improper one exist. *)
Lemma integrable_inside a b f u w : integrable a b f -> between a b u -> between a b w -> ex_RInt f u w.
Proof.
  assert (Hforward : forall a b, Rbar_lt a b -> integrable a b f -> between a b u -> between a b w ->
    ex_RInt f u w).
  { clear. intros a b Hab [v Hv] Hu Hw. rewrite is_integral_forward in Hv by exact Hab.
    destruct (Hv _ filter_true) as [P Q HP HQ H]. pose proof (Rbar_lt_not_eq _ _ Hab) as Hne.
    assert (Hlow : forall x, between a b x -> near a b (fun p => p < x) /\ near b a (fun q => x < q)).
    { intros x Hx. destruct (between_forward a b x (Rbar_lt_le _ _ Hab) Hx).
      split; exists x; (split; [auto using between_swap |]); intros y;
        [intros []%between_forward | intros []%between_backward]; auto using Rbar_lt_le. }
    destruct (Hlow u Hu) as [Pu Qu], (Hlow w Hw) as [Pw Qw].
    destruct (near_proper a b Hne) as [Hp _], (near_proper b a (not_eq_sym Hne)) as [Hq _].
    destruct (Hp _ (filter_and _ _ HP (filter_and _ _ Pu Pw))) as (p & Pp & ?).
    destruct (Hq _ (filter_and _ _ HQ (filter_and _ _ Qu Qw))) as (q & Qq & ?).
    destruct (H p q Pp Qq) as (l & Hl & _). apply (ex_RInt_within f p q); [now exists l | lra | lra]. }
  intros Hf Hu Hw. destruct (Rbar_total_order a b) as [[Hab | Hab] | Hab]; [eauto | |].
  - now apply between_apart in Hu.
  - apply (Hforward b a); auto using integrable_swap, between_swap.
Qed.

(** Whatever accumulates an integrable function has a limit at the ends, by Cauchy's criterion. *)
Lemma accumulates_tends a b f G : a <> b -> integrable a b f -> accumulates a b f G ->
  exists l, tends a b G l.
Proof.
  intros Hne [v Hv] HG. apply tends_cauchy; [exact Hne |]. intros e He.
  assert (H : is_RInt_gen f (near a b) (near b a) v).
  { destruct (Rbar_total_order a b) as [[Hab | Hab] | Hab]; [now apply is_integral_forward | easy |].
    rewrite <- (Ropp_involutive v) in *. apply (is_RInt_gen_swap f (- v)).
    now apply is_integral_forward, is_integral_swap. }
  destruct (H _ (locally_ball v (pos_div_2 (mkposreal e He)))) as [P Q HP HQ Hnear].
  destruct (near_proper b a (not_eq_sym Hne)) as [Hq _].
  destruct (Hq _ (filter_and _ _ HQ (near_between b a))) as (q & Qq & Hin%between_swap).
  exists (fun u => Rabs (G q - G u - v) < e / 2). split.
  - generalize (filter_and _ _ HP (near_between a b)). apply filter_imp. intros u [Pu Hu].
    destruct (Hnear u q Pu Qq) as (l & Hl & Hball).
    now rewrite <- (is_RInt_same _ _ _ _ _ Hl (HG u q Hu Hin)).
  - intros u w. rewrite !Rabs_lt_between'. lra.
Qed.

Theorem is_integral_iff a b f v : is_integral a b f v <-> exists G l, changes a b f G l (l + v).
Proof.
  split; [| intros (G & l & H%is_integral_changes); now replace v with (l + v - l) by ring].
  intros Hv. enough (exists G l m, changes a b f G l m) as (G & l & m & H).
  { exists G, l. rewrite (is_integral_same _ _ _ _ _ Hv (is_integral_changes _ _ _ _ _ _ H)).
    now rewrite Rplus_minus. }
  destruct (Rbar_eq_dec a b) as [<- | Hne]; [exists f, 0, 0; apply changes_none |].
  assert (Hf : integrable a b f) by now exists v. destruct (between_some a b Hne) as [c Hc].
  assert (HG : accumulates a b f (RInt f c)) by eauto using accumulates_RInt, integrable_inside.
  destruct (accumulates_tends a b f _ Hne Hf HG) as [l Hl].
  destruct (accumulates_tends b a f (RInt f c)) as [m Hm]; auto using integrable_swap, accumulates_swap.
  now exists (RInt f c), l, m.
Qed.
