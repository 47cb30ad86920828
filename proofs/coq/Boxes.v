(** The iterated integral over a box exists for regular functions, is linear and monotone, and factors over products. *)

From Orthant Require Export Regular.

Definition section_integral n B (f : point -> R) (t : R) : R := box_integral n B (fun x => f (update x n t)).

Lemma box_step n B f : box_integral (S n) B f = RInt (section_integral n B f) (fst (B n)) (snd (B n)).
Proof. reflexivity. Qed.

(** * Existence *)

(** Functions that are uniformly close have close integrals. *)
Definition stable n B : Prop := exists L K, 0 <= L /\ 0 < K /\
  forall f g eps, regular f -> regular g -> (forall x, within L x -> Rabs (f x - g x) <= eps) ->
    Rabs (box_integral n B f - box_integral n B g) <= K * eps.

Lemma stable_sections n B f : stable n B -> regular f -> cont (section_integral n B f).
Proof.
  intros (L & K & HL & HK & Hstable) Hf t. apply continuity_pt_filterlim. intros eps Heps.
  destruct (proj2 (Hf (L + Rabs t + 1)) (eps / 2 / K)) as (d & Hd & Hclose); [apply Rdiv_lt_0_compat; lra|].
  exists (Rmin d 1). split; [apply Rmin_pos; lra|]. intros s (_ & (Hsd & Hs1)%Rmin_Rgt_l).
  simpl in *. unfold R_dist in *.
  apply Rle_lt_trans with (K * (eps / 2 / K)); [|field_simplify; lra].
  apply Hstable; auto. intros x Hx. left.
  apply Hclose; try (apply (within_update L); [easy | |]; split_Rabs; lra).
  intros j. unfold update. destruct (Nat.eqb j n); [easy | now rewrite Rminus_eq_0, Rabs_R0].
Qed.

Lemma every_box_stable n B : stable n B.
Proof.
  induction n as [|n IH].
  - exists 0, 1. repeat split; try lra. intros f g eps _ _ H. rewrite Rmult_1_l. apply H.
    intros i. unfold origin. rewrite Rabs_R0. lra.
  - pose proof (fun f => stable_sections n B f IH) as Hcont. destruct IH as (L & K & HL & HK & Hstable).
    set (a := fst (B n)). set (b := snd (B n)).
    pose proof (Rabs_pos a). pose proof (Rabs_pos b). pose proof (Rabs_pos (b - a)).
    exists (L + Rabs a + Rabs b), ((Rabs (b - a) + 1) * K). repeat split; try nra.
    intros f g eps Hf Hg Hclose. rewrite !box_step. fold a b.
    assert (Heps : 0 <= eps).
    { eapply Rle_trans; [apply Rabs_pos | apply (Hclose origin)]. intros i. unfold origin. rewrite Rabs_R0. lra. }
    apply Rle_trans with (Rabs (b - a) * (K * eps)); [|nra].
    apply (norm_RInt_le_const_abs (fun t => section_integral n B f t - section_integral n B g t) a b).
    + intros t Ht. apply Hstable; auto. intros x Hx. apply Hclose, (within_update L); [easy | lra |].
      revert Ht. unfold Rmin, Rmax. destruct (Rle_dec a b); split_Rabs; lra.
    + apply (is_RInt_minus (V := R_NormedModule));
        apply (RInt_correct (V := R_CompleteNormedModule)), cont_integrable, Hcont; easy.
Qed.

Lemma cont_sections n B f : regular f -> cont (section_integral n B f).
Proof. apply stable_sections, every_box_stable. Qed.
#[local] Hint Resolve cont_sections : core.

Theorem regular_box_integrable n B f : regular f -> box_integrable n B f.
Proof.
  revert f. induction n; intros f Hf; [easy|]. split; [auto|]. now apply cont_integrable, cont_sections.
Qed.

(** * Linearity *)

Lemma box_eq n B f g : (forall x, f x = g x) -> box_integral n B f = box_integral n B g.
Proof. revert f g. induction n; simpl; intros; [|apply line_eq]; auto. Qed.

Lemma box_plus n B f g : regular f -> regular g ->
  box_integral n B (fun x => f x + g x) = box_integral n B f + box_integral n B g.
Proof.
  revert f g. induction n; intros f g Hf Hg; [easy|].
  rewrite !box_step, <- line_plus by auto. apply line_eq. intros t. apply IHn; auto.
Qed.

Lemma box_scale n B c f : regular f -> box_integral n B (fun x => c * f x) = c * box_integral n B f.
Proof.
  revert f. induction n; intros f Hf; [easy|].
  rewrite !box_step, <- line_scale by auto. apply line_eq. intros t. apply IHn; auto.
Qed.

Lemma box_zero n B : box_integral n B (fun _ => 0) = 0.
Proof. rewrite (box_eq _ _ _ (fun _ => 0 * 0)), box_scale by (auto || (intros; ring)). ring. Qed.

(** * Monotonicity *)

Definition ordered (B : box) : Prop := forall i, fst (B i) <= snd (B i).
Definition inside n (B : box) (x : point) : Prop := forall i, (i < n)%nat -> fst (B i) <= x i <= snd (B i).
Definition sub_box (B B' : box) : Prop := forall i, fst (B' i) <= fst (B i) /\ snd (B i) <= snd (B' i).

Lemma box_le n B f g : ordered B -> regular f -> regular g ->
  (forall x, inside n B x -> f x <= g x) -> box_integral n B f <= box_integral n B g.
Proof.
  intros HB. revert f g. induction n; intros f g Hf Hg H; [now apply H|].
  rewrite !box_step. apply line_le; auto. intros t Ht. apply IHn; auto. intros x Hx. apply H.
  intros i Hi. unfold update. destruct (Nat.eqb_spec i n) as [-> | ]; [easy | apply Hx; lia].
Qed.

Lemma box_nonneg n B f : ordered B -> regular f -> (forall x, 0 <= f x) -> 0 <= box_integral n B f.
Proof. intros. rewrite <- (box_zero n B). apply box_le; auto. Qed.

Lemma box_pos n B f :
  (forall i, fst (B i) < snd (B i)) -> regular f -> (forall x, 0 < f x) -> 0 < box_integral n B f.
Proof.
  intros HB. revert f. induction n; intros f Hf Hpos; [apply Hpos|].
  rewrite box_step. apply RInt_gt_0; [easy | intros; apply IHn; auto | intros; now apply cont_sections].
Qed.

Lemma box_widen n B B' f : ordered B -> sub_box B B' -> regular f -> (forall x, 0 <= f x) ->
  box_integral n B f <= box_integral n B' f.
Proof.
  intros HB Hsub. assert (HB' : ordered B') by (intros i; generalize (HB i) (Hsub i); lra).
  revert f. induction n; intros f Hf Hpos; [simpl; lra|]. rewrite !box_step.
  apply Rle_trans with (RInt (section_integral n B' f) (fst (B n)) (snd (B n))).
  - apply line_le; auto. intros. apply IHn; auto.
  - apply line_widen; auto; try apply Hsub. intros. apply box_nonneg; auto.
Qed.

(** * Products and orthants *)

Lemma box_product n B (phi : nat -> R -> R) : (forall i, cont (phi i)) ->
  box_integral n B (fun x => prod_over (variables n) (fun i => phi i (x i)))
  = prod_over (variables n) (fun i => RInt (phi i) (fst (B i)) (snd (B i))).
Proof.
  intros Hphi. induction n; [easy|]. rewrite box_step. cbn [variables prod_over].
  rewrite Rmult_comm, <- line_scale, <- IHn by easy. apply line_eq. intros t.
  rewrite Rmult_comm, <- box_scale by auto. apply box_eq. intros x. rewrite update_same. f_equal.
  apply prod_eq. intros i Hi%in_variables. now rewrite update_other by lia.
Qed.

Lemma same_box n B B' f : (forall i, (i < n)%nat -> B i = B' i) -> box_integral n B f = box_integral n B' f.
Proof. revert f. induction n; simpl; intros f H; [easy|]. rewrite H by lia. apply line_eq. auto. Qed.

Lemma line_sum {A} (l : list A) (f : A -> R -> R) a b : (forall v, cont (f v)) ->
  RInt (fun t => sum_over l (fun v => f v t)) a b = sum_over l (fun v => RInt (f v) a b) :> R.
Proof.
  intros Hf. induction l as [|v l IH]; cbn [sum_over]; [rewrite line_const; ring|].
  rewrite line_plus, IH; [easy | apply Hf |]. clear IH.
  induction l; simpl; [prove_cont | now apply cont_plus].
Qed.

(** The cube is the union of its 2^n orthants. *)
Lemma cube_by_orthants n L f : regular f ->
  box_integral n (cube L) f = sum_over (assignments n) (fun v => box_integral n (orthant v L) f).
Proof.
  revert f. induction n; intros f Hf; [simpl; ring|].
  assert (Hhalf : forall side : bool, let ends := if side then (0, L) else (- L, 0) in
            RInt (section_integral n (cube L) f) (fst ends) (snd ends)
            = sum_over (assignments n) (fun v => box_integral (S n) (orthant (update v n side) L) f) :> R).
  { intros side ends.
    rewrite (line_eq _ (fun t => sum_over (assignments n) (fun v => section_integral n (orthant v L) f t)))
      by (intros; apply IHn; auto).
    rewrite line_sum by auto. apply sum_ext. intros v _.
    rewrite box_step. unfold orthant at 3 4. rewrite update_same. apply line_eq. intros t.
    apply same_box. intros i Hi. unfold orthant. now rewrite update_other by lia. }
  cbn [assignments]. rewrite sum_app, !sum_map, box_step, (line_split _ _ 0) by auto.
  f_equal; [apply (Hhalf false) | apply (Hhalf true)].
Qed.

Lemma ordered_orthant v L : 0 <= L -> ordered (orthant v L).
Proof. intros HL i. unfold orthant. destruct (v i); simpl; lra. Qed.

Lemma ordered_cube L : 0 <= L -> ordered (cube L).
Proof. intros HL i. simpl. lra. Qed.
