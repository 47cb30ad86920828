(** Finite sums, products and series, and the rules about them.

    A body is known only at the indices, so each premise about a body is asked only there. *)

From Coq Require Import Lia List.
Require Export OrthantEvident.
Export ListNotations.
Open Scope list_scope.
Open Scope R_scope.
Implicit Types (f g F : R -> R) (l : R).

(** * Finite sums *)

Lemma natural_below a : a < 1 -> natural a = O.
Proof.
  intros H. unfold natural. assert (Raux.Zfloor a < 1)%Z; [| lia].
  apply lt_IZR, Rle_lt_trans with a; [apply Raux.Zfloor_lb | exact H].
Qed.

Lemma sum_empty from to f : to < from -> sum from to f = 0.
Proof. intros H. unfold sum. now rewrite natural_below by lra. Qed.

Lemma product_empty from to f : to < from -> product from to f = 1.
Proof. intros H. unfold product. now rewrite natural_below by lra. Qed.

(** Induction on the number of terms, in which each new index is known to be in the range. *)
Lemma terms_induction from to (P : nat -> Prop) : integer from -> P O ->
  (forall i, integer (from + INR i) -> from <= from + INR i <= to -> P i -> P (S i)) ->
  P (natural (to - from + 1)).
Proof.
  intros Hfrom H0 HS. generalize (le_n (natural (to - from + 1))).
  generalize (natural (to - from + 1)) at 1 3. intros n. induction n as [| i IH]; intros Hi; [exact H0 |].
  apply HS; [apply integer_plus; [exact Hfrom | apply integer_INR] | | apply IH; lia].
  assert (H : (Z.of_nat i + 1 <= Raux.Zfloor (to - from + 1))%Z) by (unfold natural in Hi; lia).
  apply IZR_le in H. rewrite plus_IZR, <- INR_IZR_INZ in H.
  generalize (pos_INR i) (Raux.Zfloor_lb (to - from + 1)). lra.
Qed.

Lemma sum_scaled c from to from' to' f g : from = from' -> to = to' -> integer from' ->
  (forall k, integer k -> from' <= k <= to' -> f k = c * g k) -> sum from to f = c * sum from' to' g.
Proof.
  intros -> -> Hfrom H. unfold sum. apply (terms_induction from' to'); cbn; [exact Hfrom | ring |].
  intros i Hk Hin ->. rewrite (H _ Hk Hin). ring.
Qed.

Lemma sum_ext from to f g : integer from ->
  (forall k, integer k -> from <= k <= to -> f k = g k) -> sum from to f = sum from to g.
Proof.
  intros Hfrom H. rewrite <- Rmult_1_l. apply sum_scaled; auto. intros. rewrite Rmult_1_l. auto.
Qed.

Lemma product_ext from to from' to' f g : from = from' -> to = to' -> integer from' ->
  (forall k, integer k -> from' <= k <= to' -> f k = g k) -> product from to f = product from' to' g.
Proof.
  intros -> -> Hfrom H. unfold product. apply (terms_induction from' to'); cbn; auto.
  intros i Hk Hin ->. now rewrite H.
Qed.

Lemma sum_zero from to f : integer from ->
  (forall k, integer k -> from <= k <= to -> f k = 0) -> sum from to f = 0.
Proof.
  intros Hfrom H. rewrite <- (Rmult_0_l (sum from to id)). apply sum_scaled; auto.
  intros. rewrite Rmult_0_l. auto.
Qed.

Lemma sum_plus from to f g : sum from to (fun k => f k + g k) = sum from to f + sum from to g.
Proof. unfold sum. induction (natural _) as [| i IH]; cbn; [| rewrite IH]; ring. Qed.

Lemma sum_scal from to c f : sum from to (fun k => c * f k) = c * sum from to f.
Proof. unfold sum. induction (natural _) as [| i IH]; cbn; [| rewrite IH]; ring. Qed.

Lemma sum_const from to m : integer from -> integer to ->
  sum from to (fun _ => m) = Rmax 0 (to - from + 1) * m.
Proof.
  intros Hfrom Hto. unfold Rmax. destruct Rle_dec as [H | H]; [| rewrite sum_empty; lra].
  rewrite <- (INR_natural (to - from + 1)) by (exact H || evident). unfold sum.
  induction (natural _) as [| i IH]; [cbn; ring |]. rewrite S_INR. cbn. rewrite IH. ring.
Qed.

(** Estimate: sums keep the order of their bodies. *)
Lemma rule_estimate_sum from to f g : integer from ->
  (forall k, integer k -> from <= k <= to -> f k <= g k) -> sum from to f <= sum from to g.
Proof.
  intros Hfrom H. unfold sum. apply (terms_induction from to); cbn; auto using Rle_refl, Rplus_le_compat.
Qed.

Lemma sum_strictly from to f g : integer from -> from <= to ->
  (forall k, integer k -> from <= k <= to -> f k < g k) -> sum from to f < sum from to g.
Proof.
  intros Hfrom Hto H. unfold sum.
  assert (Hn : natural (to - from + 1) <> O).
  { unfold natural. generalize (Raux.Zfloor_lub 1 (to - from + 1) ltac:(lra)). lia. }
  revert Hn. apply (terms_induction from to); [exact Hfrom | easy |].
  intros i Hk Hin IH _. apply Rplus_le_lt_compat; [| auto].
  destruct i; [apply Rle_refl | now apply Rlt_le, IH].
Qed.

Lemma sum_of_0 from to : sum from to (fun _ => 0) = 0.
Proof. unfold sum. induction (natural _) as [| i IH]; cbn; [| rewrite IH]; ring. Qed.

Lemma sum_nonnegative from to f : integer from ->
  (forall k, integer k -> from <= k <= to -> 0 <= f k) -> 0 <= sum from to f.
Proof. intros. rewrite <- (sum_of_0 from to). now apply rule_estimate_sum. Qed.

Lemma sum_nonpositive from to f : integer from ->
  (forall k, integer k -> from <= k <= to -> f k <= 0) -> sum from to f <= 0.
Proof. intros. rewrite <- (sum_of_0 from to). now apply rule_estimate_sum. Qed.

Lemma sum_positive from to f : integer from -> from <= to ->
  (forall k, integer k -> from <= k <= to -> 0 < f k) -> 0 < sum from to f.
Proof. intros. rewrite <- (sum_of_0 from to). now apply sum_strictly. Qed.

Lemma sum_negative from to f : integer from -> from <= to ->
  (forall k, integer k -> from <= k <= to -> f k < 0) -> sum from to f < 0.
Proof. intros. rewrite <- (sum_of_0 from to). now apply sum_strictly. Qed.

Lemma sum_at_least m from to f : integer from -> integer to ->
  (forall k, integer k -> from <= k <= to -> m <= f k) -> Rmax 0 (to - from + 1) * m <= sum from to f.
Proof. intros. rewrite <- sum_const by assumption. now apply rule_estimate_sum. Qed.

Lemma sum_at_most m from to f : integer from -> integer to ->
  (forall k, integer k -> from <= k <= to -> f k <= m) -> sum from to f <= Rmax 0 (to - from + 1) * m.
Proof. intros. rewrite <- sum_const by assumption. now apply rule_estimate_sum. Qed.

Lemma partial_sum_plus from m n f :
  partial_sum from (m + n) f = partial_sum from m f + partial_sum (from + INR m) n f.
Proof.
  rewrite Nat.add_comm. induction n as [| n IH]; cbn; [ring |].
  rewrite IH, Nat.add_comm, plus_INR, !Rplus_assoc. reflexivity.
Qed.

(** Cut: a sum is split after the index [c]. *)
Lemma rule_cut_sum c from to f : integer from -> integer c -> from <= c + 1 -> c <= to ->
  sum from to f = sum from c f + sum (c + 1) to f.
Proof.
  intros Hfrom Hc Hlow Hhigh. destruct (integer_nat (c - from + 1)) as [m Hm]; [evident | lra |].
  unfold sum. rewrite Hm, natural_INR. replace (c + 1) with (from + INR m) by lra.
  rewrite <- partial_sum_plus. f_equal. set (rest := to - (from + INR m) + 1).
  assert (Hrest : (0 <= Raux.Zfloor rest)%Z) by (apply Raux.Zfloor_lub; unfold rest; lra).
  replace (to - from + 1) with (rest + INR m) by (unfold rest; ring).
  generalize (floor_shift rest _ (integer_INR m)). unfold floor, natural.
  rewrite INR_IZR_INZ, <- plus_IZR. intros ->%eq_IZR. lia.
Qed.

Lemma partial_sum_telescopes F from n :
  partial_sum from n (fun k => F k - F (k - 1)) = F (from + INR n - 1) - F (from - 1).
Proof.
  induction n as [| n IH]; [cbn; rewrite Rplus_0_r; ring |]. cbn [partial_sum].
  replace (from + INR (S n) - 1) with (from + INR n) by (rewrite S_INR; ring). rewrite IH. ring.
Qed.

(** Primitive: the differences of [F] add up to its change. *)
Lemma rule_primitive_sum F from to f : integer from -> integer to -> from <= to + 1 ->
  (forall k, integer k -> from <= k <= to -> f k = F k - F (k - 1)) -> sum from to f = F to - F (from - 1).
Proof.
  intros Hfrom Hto Hle H. rewrite (sum_ext _ _ _ _ Hfrom H). unfold sum.
  rewrite partial_sum_telescopes, INR_natural by (lra || evident). do 2 f_equal. ring.
Qed.

Lemma rule_primitive_sum_above F from to f : integer from -> integer to -> from <= to + 1 ->
  (forall k, integer k -> from <= k <= to -> f k <= F k - F (k - 1)) ->
  sum from to f <= F to - F (from - 1).
Proof. intros. erewrite <- (rule_primitive_sum F) by easy. now apply rule_estimate_sum. Qed.

Lemma rule_primitive_sum_below F from to f : integer from -> integer to -> from <= to + 1 ->
  (forall k, integer k -> from <= k <= to -> F k - F (k - 1) <= f k) ->
  F to - F (from - 1) <= sum from to f.
Proof. intros. erewrite <- (rule_primitive_sum F) by easy. now apply rule_estimate_sum. Qed.

(** * Writing out *)

(** [start + v0 + v1 + ...] for an operation such as [Rplus], without [start] unless the list is empty. *)
Definition chain (op : R -> R -> R) (start : R) (values : list R) : R :=
  match values with [] => start | v :: rest => fold_left op rest v end.

Lemma chain_last op start values v : (forall x, op start x = x) ->
  chain op start (values ++ [v]) = op (chain op start values) v.
Proof. intros H. destruct values; cbn; [now rewrite H | apply fold_left_app]. Qed.

(** The list [at_offset 0; at_offset 1; ...] with [count] entries. *)
Definition listed (at_offset : Z -> R) (count : Z) : list R :=
  map (fun i => at_offset (Z.of_nat i)) (seq 0 (Z.to_nat count)).

Lemma written_out first count index from to f :
  (forall i, index i = first + IZR i) -> from = first -> to = first + IZR count - 1 ->
  sum from to f = chain Rplus 0 (map f (listed index count)) /\
  product from to f = chain Rmult 1 (map f (listed index count)).
Proof.
  intros Hindex -> ->. unfold sum, product, listed.
  replace (first + IZR count - 1 - first + 1) with (IZR count) by ring. rewrite natural_IZR.
  induction (Z.to_nat count) as [| n [IHsum IHproduct]]; [easy |].
  rewrite seq_S, !map_app. cbn [map partial_sum partial_product Nat.add].
  now rewrite !chain_last, IHsum, IHproduct, Hindex, <- INR_IZR_INZ by (intros; ring).
Qed.

Lemma index_from first i : match i with Z0 => first | _ => first + IZR i end = first + IZR i.
Proof. destruct i; ring. Qed.

(** Turns the goal [sum from to f = v] into [chain Rplus 0 (map f indices) = v], and likewise a product. *)
Ltac list_indices first count :=
  let index := lazymatch first with
    | IZR ?z => constr:(plus_IZR z)
    | _ => constr:(index_from first)
    end in
  let use side from to f :=
    refine (eq_trans (side _ _ (written_out first count _ from to f index _ _)) _); [evident | evident |] in
  lazymatch goal with
  | |- sum ?from ?to ?f = _ => use (@proj1) from to f
  | |- product ?from ?to ?f = _ => use (@proj2) from to f
  end;
  lazymatch goal with
  | |- chain ?op ?start (map ?f ?indices) = ?v =>
    let indices := lazymatch first with
      | IZR _ => eval cbv - [IZR] in indices
      | _ => lazymatch eval pattern first in indices with
        | ?indices _ => let indices := eval cbv - [IZR Rplus] in indices in eval cbv beta in (indices first)
        end
      end in
    change (chain op start (map f indices) = v)
  end.

(** Writes out the sum or product on the left of an equation. It has [count] terms, from the index [first]. *)
Ltac write_out first count :=
  lazymatch count with IZR ?count => list_indices first count end; cbv [chain map fold_left].

Lemma equal_lists (a b : R) s t : a = b -> s = t -> a :: s = b :: t.
Proof. now intros -> ->. Qed.

(** The same, with a goal for each term to equal its entry in [values], and then one for their total. *)
Ltac write_out_as first values :=
  let count := eval cbv [length Z.of_nat Pos.of_succ_nat Pos.succ] in (Z.of_nat (length values)) in
  list_indices first count;
  refine (eq_trans (f_equal _ (_ : _ = values)) _);
  [ cbv [map]; repeat lazymatch goal with
      | |- _ :: _ = _ => apply equal_lists
      | |- [] = _ => reflexivity
      end
  | cbv [chain fold_left] ].

(** * Series *)

Lemma at_indices from (P : R -> Prop) : integer from -> (forall k, integer k -> from <= k -> P k) ->
  forall i, P (from + INR i).
Proof.
  intros Hfrom H i. apply H; [apply integer_plus; [exact Hfrom | apply integer_INR] |].
  generalize (pos_INR i). lra.
Qed.

Lemma series_scaled c from from' f g : from = from' -> integer from' ->
  (forall k, integer k -> from' <= k -> f k = c * g k) -> series from f = c * series from' g.
Proof.
  intros -> Hfrom H. unfold series. rewrite <- Series_scal_l. apply Series_ext, (at_indices _ _ Hfrom H).
Qed.

Lemma summable_scaled c from' g from f : from = from' -> integer from' ->
  (forall k, integer k -> from' <= k -> f k = c * g k) -> summable from' g -> summable from f.
Proof.
  intros -> Hfrom H Hg. apply (ex_series_scal_l c) in Hg. revert Hg. apply ex_series_ext.
  intros i. symmetry. apply (at_indices _ _ Hfrom H).
Qed.

Lemma summable_unscaled c from f from' g : from = from' -> integer from' ->
  (forall k, integer k -> from' <= k -> f k = c * g k) -> c <> 0 -> summable from f -> summable from' g.
Proof.
  intros -> Hfrom H Hc. apply (summable_scaled (/ c)); auto. intros. rewrite H by assumption. now field.
Qed.

Lemma sum_n_partial from f n : sum_n (fun i => f (from + INR i)) n = partial_sum from (S n) f.
Proof.
  induction n as [| n IH]; [rewrite sum_O; symmetry; apply Rplus_0_l | now rewrite sum_Sn, IH].
Qed.

(** A series is the limit of its partial sums. *)
Lemma series_limit from f (l : R) :
  is_lim_seq (fun n => partial_sum from n f) l -> summable from f /\ series from f = l.
Proof.
  intros H%is_lim_seq_incr_1.
  assert (Hl : is_series (fun i => f (from + INR i)) l).
  { apply (is_lim_seq_ext _ _ _ (fun n => eq_sym (sum_n_partial from f n)) H). }
  split; [now exists l | now apply is_series_unique].
Qed.

Lemma series_correct from f : summable from f -> is_lim_seq (fun n => partial_sum from n f) (series from f).
Proof.
  intros H. apply is_lim_seq_incr_1, (is_lim_seq_ext _ _ _ (sum_n_partial from f)), Series_correct, H.
Qed.

Lemma series_of_0 from : summable from (fun _ => 0) /\ series from (fun _ => 0) = 0.
Proof.
  apply series_limit, (is_lim_seq_ext (fun _ => 0)), is_lim_seq_const.
  induction n as [| n IH]; cbn; [| rewrite <- IH]; ring.
Qed.

Lemma series_zero from f : integer from -> (forall k, integer k -> from <= k -> f k = 0) -> series from f = 0.
Proof.
  intros Hfrom H. rewrite <- (proj2 (series_of_0 from)). apply Series_ext, (at_indices _ _ Hfrom H).
Qed.

Lemma summable_zero from f : integer from -> (forall k, integer k -> from <= k -> f k = 0) -> summable from f.
Proof.
  intros Hfrom H. apply (summable_scaled 0 from (fun _ => 0)), series_of_0; auto.
  intros. rewrite Rmult_0_l. auto.
Qed.

(** The comparison test. *)
Lemma summable_dominated g from f : integer from ->
  (forall k, integer k -> from <= k -> Rabs (f k) <= g k) -> summable from g -> summable from f.
Proof. intros Hfrom H. exact (ex_series_le (V := R_CompleteNormedModule) _ _ (at_indices _ _ Hfrom H)). Qed.

(** A series has the sign of its body, even if it diverges, for then its value is 0. *)
Lemma series_nonnegative from f : integer from ->
  (forall k, integer k -> from <= k -> 0 <= f k) -> 0 <= series from f.
Proof.
  intros Hfrom H. unfold series, Series.
  assert (Hle : Rbar_le (Lim_seq (fun _ => 0)) (Lim_seq (sum_n (fun i => f (from + INR i))))).
  { apply Lim_seq_le_loc, filter_forall. intros n. rewrite sum_n_Reals.
    apply cond_pos_sum, (at_indices _ _ Hfrom H). }
  rewrite Lim_seq_const in Hle. destruct (Lim_seq _); cbn; auto using Rle_refl.
Qed.

Lemma series_opposite from f : series from f = - series from (fun k => - f k).
Proof. unfold series. rewrite Series_opp. ring. Qed.

Lemma series_nonpositive from f : integer from ->
  (forall k, integer k -> from <= k -> f k <= 0) -> series from f <= 0.
Proof.
  intros Hfrom H. rewrite series_opposite. enough (0 <= series from (fun k => - f k)) by lra.
  apply series_nonnegative; [exact Hfrom |]. intros k Hk Hin. generalize (H k Hk Hin). lra.
Qed.

(** Estimate: series keep the order of their bodies. *)
Lemma rule_estimate_series from f g : integer from -> summable from f -> summable from g ->
  (forall k, integer k -> from <= k -> f k <= g k) -> series from f <= series from g.
Proof.
  intros Hfrom Hf Hg H. apply Rminus_le. unfold series. rewrite <- Series_minus by assumption.
  apply (series_nonpositive from (fun k => f k - g k)); auto using Rle_minus.
Qed.

Lemma summable_later from n f : summable from f <-> summable (from + INR n) f.
Proof.
  unfold summable. rewrite (ex_series_incr_n _ n).
  split; apply ex_series_ext; intros i; now rewrite plus_INR, Rplus_assoc.
Qed.

(** Convergence does not depend on the first index. *)
Lemma summable_from from from' f : integer from -> integer from' -> summable from f -> summable from' f.
Proof.
  intros Hfrom Hfrom'. destruct (Rle_lt_dec from from').
  - destruct (integer_nat (from' - from)) as [n Hn]; [now apply integer_minus | lra |].
    replace from' with (from + INR n) by lra. apply summable_later.
  - destruct (integer_nat (from - from')) as [n Hn]; [now apply integer_minus | lra |].
    replace from with (from' + INR n) by lra. apply summable_later.
Qed.

(** Proves that a series converges, given [H] for another first index. *)
Ltac summable_as H := first [exact H | revert H; apply summable_from; evident].

(** Cut: a series is split after the index [c]. *)
Lemma rule_cut_series c from f : integer from -> integer c -> from <= c + 1 -> summable from f ->
  series from f = sum from c f + series (c + 1) f.
Proof.
  intros Hfrom Hc Hle Hf. destruct (integer_nat (c - from + 1)) as [m Hm]; [evident | lra |].
  unfold sum. rewrite Hm, natural_INR. replace (c + 1) with (from + INR m) by lra.
  apply series_limit, (is_lim_seq_incr_n _ m).
  eapply is_lim_seq_ext; [intros n; rewrite Nat.add_comm; symmetry; apply partial_sum_plus |].
  apply is_lim_seq_plus'; [apply is_lim_seq_const | now apply series_correct, summable_later].
Qed.

Lemma series_positive from f : integer from -> summable from f ->
  (forall k, integer k -> from <= k -> 0 < f k) -> 0 < series from f.
Proof.
  intros Hfrom Hf H. rewrite (rule_cut_series from) by (assumption || lra). apply Rplus_lt_le_0_compat.
  - apply sum_positive; [exact Hfrom | lra |]. intros. now apply H.
  - apply series_nonnegative; [evident |]. intros. apply Rlt_le, H; [assumption | lra].
Qed.

Lemma series_negative from f : integer from -> summable from f ->
  (forall k, integer k -> from <= k -> f k < 0) -> series from f < 0.
Proof.
  intros Hfrom Hf H. rewrite series_opposite.
  apply Ropp_lt_gt_0_contravar, series_positive; [exact Hfrom | |].
  - exact (ex_series_opp _ Hf).
  - intros. now apply Ropp_0_gt_lt_contravar, H.
Qed.

Lemma series_telescopes F l from : integer from ->
  filterlim F (within integer (Rbar_locally p_infty)) (locally l) ->
  summable from (fun k => F k - F (k - 1)) /\ series from (fun k => F k - F (k - 1)) = l - F (from - 1).
Proof.
  intros Hfrom HF. apply series_limit.
  eapply is_lim_seq_ext; [intros n; symmetry; apply partial_sum_telescopes |].
  apply is_lim_seq_minus'; [| apply is_lim_seq_const].
  intros P [M HM]%HF. generalize (is_lim_seq_INR _ (ex_intro _ (M - from + 1) (fun _ H => H))).
  apply (filter_imp (F := eventually)). intros n Hn. apply HM; [lra |].
  auto using integer_minus, integer_plus, integer_INR, integer_IZR.
Qed.

(** Primitive: the differences of [F] add up to its change, if it has a limit. *)
Lemma rule_primitive_series F l from f : integer from ->
  filterlim F (within integer (Rbar_locally p_infty)) (locally l) ->
  (forall k, integer k -> from <= k -> f k = F k - F (k - 1)) -> series from f = l - F (from - 1).
Proof.
  intros Hfrom HF H. destruct (series_telescopes F l from Hfrom HF) as [_ <-].
  apply Series_ext, (at_indices _ _ Hfrom H).
Qed.

Lemma rule_primitive_series_above F l from f : integer from -> summable from f ->
  filterlim F (within integer (Rbar_locally p_infty)) (locally l) ->
  (forall k, integer k -> from <= k -> f k <= F k - F (k - 1)) -> series from f <= l - F (from - 1).
Proof.
  intros Hfrom Hf HF H. destruct (series_telescopes F l from Hfrom HF) as [? <-].
  now apply rule_estimate_series.
Qed.

Lemma rule_primitive_series_below F l from f : integer from -> summable from f ->
  filterlim F (within integer (Rbar_locally p_infty)) (locally l) ->
  (forall k, integer k -> from <= k -> F k - F (k - 1) <= f k) -> l - F (from - 1) <= series from f.
Proof.
  intros Hfrom Hf HF H. destruct (series_telescopes F l from Hfrom HF) as [? <-].
  now apply rule_estimate_series.
Qed.

(** * Linearity: the rules distribute and merge *)

(** [c1 * value g1 + c2 * value g2 + ...] for the parts [(c1, g1); (c2, g2); ...]. *)
Definition combination (parts : list (R * (R -> R))) (value : (R -> R) -> R) : R :=
  chain Rplus 0 (map (fun '(c, g) => c * value g) parts).

Definition each (parts : list (R * (R -> R))) (P : (R -> R) -> Prop) : Prop :=
  List.Forall (fun '(_, g) => P g) parts.

(** What is linear for two bodies is so for any number. [converges] says for which bodies it is. *)
Lemma combination_linear (converges : (R -> R) -> Prop) (value : (R -> R) -> R) parts :
  (forall f, (forall x, f x = 0) -> converges f /\ value f = 0) ->
  (forall f c g h, (forall x, h x = f x + c * g x) -> converges f -> converges g ->
     converges h /\ value h = value f + c * value g) ->
  each parts converges ->
  let body x := combination parts (fun g => g x) in converges body /\ value body = combination parts value.
Proof.
  intros Hzero Hplus. induction parts as [| [c g] parts IH] using rev_ind; [intros _; now apply Hzero |].
  assert (Hlast : forall v, combination (parts ++ [(c, g)]) v = combination parts v + c * v g).
  { intros v. unfold combination. rewrite map_app. apply chain_last, Rplus_0_l. }
  intros [[Hparts Hvalue]%IH Hg%Forall_inv]%Forall_app. cbv zeta. rewrite Hlast, <- Hvalue.
  apply Hplus; auto. intros x. apply Hlast.
Qed.

Lemma rule_linear_sum parts from to f : integer from ->
  (forall k, integer k -> from <= k <= to -> f k = combination parts (fun g => g k)) ->
  sum from to f = combination parts (sum from to).
Proof.
  intros Hfrom H. rewrite (sum_ext _ _ _ _ Hfrom H). apply (combination_linear (fun _ => True)).
  - auto using sum_zero.
  - intros g c g' h Hh _ _. rewrite <- sum_scal, <- sum_plus. auto using sum_ext.
  - apply Forall_forall. now intros [].
Qed.

Lemma rule_linear_series parts from f : integer from -> each parts (summable from) ->
  (forall k, integer k -> from <= k -> f k = combination parts (fun g => g k)) ->
  summable from f /\ series from f = combination parts (series from).
Proof.
  intros Hfrom Hparts H. generalize (at_indices _ _ Hfrom H). intros Hi.
  destruct (combination_linear (summable from) (series from) parts) as [Hsum <-]; [| | exact Hparts |].
  - auto using summable_zero, series_zero.
  - intros g c g' h Hh Hg%Series_correct Hg'%Series_correct.
    assert (Hh' : is_series (fun i => h (from + INR i)) (series from g + c * series from g')).
    { generalize (is_series_plus _ _ _ _ Hg (is_series_scal_l c _ _ Hg')). apply is_series_ext.
      intros i. now rewrite Hh. }
    split; [eexists; exact Hh' | now apply is_series_unique].
  - split; [revert Hsum; apply ex_series_ext; intros; now rewrite Hi | now apply Series_ext].
Qed.

(** Makes a goal of each part of [each], and spells out a [combination]. *)
Ltac spell_parts :=
  lazymatch goal with
  | |- each _ _ => repeat first [apply List.Forall_nil | apply List.Forall_cons]; cbv beta iota
  | |- combination _ _ = _ => cbv [combination chain map fold_left]; try reflexivity
  | _ => cbv [combination chain map fold_left]
  end.

(** Takes apart the sum or series of the goal, whose body is the [combination] of the [parts]. It leaves:
    that the first index is an integer, that each part of a series converges, the equation of the bodies,
    and, unless the goal is convergence, the goal with the parts apart if it is not just that. *)
Tactic Notation "linearly_sum" uconstr(parts) :=
  let parts := constr:(parts : list (R * (R -> R))) in
  lazymatch goal with
  | |- sum ?from ?to ?f = _ => refine (eq_trans (rule_linear_sum parts from to f _ _) _)
  | |- series ?from ?f = _ => refine (eq_trans (proj2 (rule_linear_series parts from f _ _ _)) _)
  | |- summable ?from ?f => refine (proj1 (rule_linear_series parts from f _ _ _))
  end; spell_parts.
