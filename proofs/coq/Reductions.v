(** The reductions of Theorems 3.4, 3.5 and A.5 are correct: an answer within the stated error solves the formula. *)

From Orthant Require Export Sharp Distribution.

(** * From log Z *)

(** Two estimates together err by less than the gap of Lemma A.6, since 1.16^2 < e/2. *)
Lemma estimates_separate n C C' alpha beta estimate estimate' :
  is_3cnf n C -> is_3cnf n C' -> length C' = length C -> 2 * (INR n + 1) <= alpha -> 8 * INR (length C) <= beta ->
  Rabs (estimate - ln (Z_theta n C alpha beta)) < INR n * ln (116 / 100) ->
  Rabs (estimate' - ln (Z_theta n C' alpha beta)) < INR n * ln (116 / 100) ->
  satisfiable C -> ~ satisfiable C' -> estimate' < estimate.
Proof.
  intros HC HC' Hlength Hlarge Hdeep Herror Herror' Hsat Hunsat.
  assert (Hsharp : sharp_constants n C alpha beta) by (split; auto).
  assert (Hsharp' : sharp_constants n C' alpha beta) by (split; rewrite ?Hlength; auto).
  destruct (sharp_nonneg _ _ _ _ Hsharp) as (Halpha & Hbeta).
  rewrite log_Z_theta in Herror, Herror' by easy. rewrite Hlength in Herror'.
  destruct (Z_separates n C alpha beta HC Hsharp) as (HA & _ & Habove). specialize (Habove Hsat).
  destruct (Z_separates n C' alpha beta HC' Hsharp') as (_ & Hbelow & _). specialize (Hbelow Hunsat).
  pose proof e_lower_bound. assert (Hfactor : 0 < (exp 1 / 2) ^ n) by (apply pow_lt; lra).
  apply ln_le in Habove; [|now apply Rmult_lt_0_compat]. apply ln_le in Hbelow; [|now apply Z_pos].
  rewrite ln_mult, ln_pow in Habove by (easy || lra).
  assert (Hgap : ln (116 / 100) + ln (116 / 100) <= ln (exp 1 / 2))
    by (rewrite <- ln_mult by lra; apply ln_le; lra).
  apply (Rmult_le_compat_l _ _ _ (pos_INR n)) in Hgap. split_Rabs; lra.
Qed.

Lemma with_unit n C l : is_3cnf n C -> (variable l < n)%nat -> is_3cnf n ([l] :: C).
Proof. intros HC Hl c [<- | Hc]; [|auto]. split; [simpl; lia | now intros l' [<- | []]]. Qed.

Lemma satisfies_unit v l C : satisfies v ([l] :: C) = true <-> holds v l = true /\ satisfies v C = true.
Proof. simpl. now rewrite Bool.orb_false_r, Bool.andb_true_iff. Qed.

Section Search.
  Variables (n queries : nat) (alpha beta : R) (estimate : formula -> R).
  Hypothesis Hlarge : 2 * (INR n + 1) <= alpha.
  Hypothesis Hdeep : 8 * INR queries <= beta.
  Hypothesis Haccurate : forall C, is_3cnf n C -> (length C <= queries)%nat ->
    Rabs (estimate C - ln (Z_theta n C alpha beta)) < INR n * ln (116 / 100).

  (** Of the two ways to fix a variable, the one with the larger estimate keeps the formula satisfiable. *)
  Lemma larger_is_satisfiable C l l' : is_3cnf n C -> (length C < queries)%nat -> (variable l < n)%nat ->
    (variable l' < n)%nat ->
    satisfiable ([l] :: C) \/ satisfiable ([l'] :: C) -> estimate ([l'] :: C) <= estimate ([l] :: C) ->
      satisfiable ([l] :: C).
  Proof.
    intros HC Hlength Hl Hl' [Hsat | Hsat] Hlarger; [easy|]. apply Classical_Prop.NNPP. intros Hunsat.
    apply (Rle_not_lt _ _ Hlarger), (estimates_separate n ([l'] :: C) ([l] :: C) alpha beta); auto using with_unit.
    apply le_INR in Hlength. cbn [length]. lra.
  Qed.

  (** The values that the search chooses for k variables extend to a model. *)
  Lemma search_extends k C : (k <= n)%nat -> is_3cnf n C -> (length C + k <= queries)%nat -> satisfiable C ->
    exists v, satisfies v C = true /\ agree k (search estimate C k) v.
  Proof.
    revert C. induction k as [|i IH]; intros C Hk HC Hlength (u & Hu); [now exists u|].
    assert (Heither : satisfiable ([Pos i] :: C) \/ satisfiable ([Neg i] :: C)).
    { destruct (u i) eqn:Hui; [left | right]; exists u; apply satisfies_unit; simpl; now rewrite Hui. }
    assert (Hfixed : forall b : bool, let l := if b then Pos i else Neg i in satisfiable ([l] :: C) ->
              exists v, satisfies v C = true /\ agree (S i) (update (search estimate ([l] :: C) i) i b) v).
    { intros b l Hsat. destruct (IH ([l] :: C)) as (v & (Hl & Hv)%satisfies_unit & Hagree);
        [lia | apply with_unit; destruct b; auto | simpl; lia | easy |].
      exists v. split; [easy|]. intros j Hj. unfold update.
      destruct (Nat.eqb_spec j i) as [-> | ]; [|apply Hagree; lia].
      destruct b; simpl in Hl; now destruct (v i). }
    simpl. destruct (Rlt_dec _ _).
    - apply (Hfixed true), (larger_is_satisfiable C _ (Neg i)); auto; lia || lra.
    - apply (Hfixed false), (larger_is_satisfiable C _ (Pos i)); auto; lia || lra || tauto.
  Qed.
End Search.

Theorem search_decides n C alpha beta estimate :
  is_3cnf n C -> 2 * (INR n + 1) <= alpha -> 8 * INR (length C + n) <= beta ->
  (forall C', is_3cnf n C' -> (length C' <= length C + n)%nat ->
     Rabs (estimate C' - ln (Z_theta n C' alpha beta)) < INR n * ln (116 / 100)) ->
  satisfiable C <-> satisfies (search estimate C n) C = true.
Proof.
  intros HC Hlarge Hdeep Haccurate. split; [intros Hsat | eexists; eassumption].
  destruct (search_extends n _ alpha beta estimate Hlarge Hdeep Haccurate n C) as (v & Hv & Hagree);
    eauto using satisfies_agree.
Qed.

(** * From the gradient *)

Theorem signs_of_mean n C alpha beta v estimate : is_3cnf n C -> sharp_constants n C alpha beta ->
  only_model n C v ->
  (forall i, (i < n)%nat -> Rabs (estimate i - mean n C alpha beta i) < 1 / 20) ->
    satisfies (signs estimate) C = true.
Proof.
  intros HC Hsharp Honly Haccurate. apply (satisfies_agree n C v _ HC), Honly. intros i Hi.
  generalize (mean_reveals_model n C alpha beta HC Hsharp v i Honly Hi) (Haccurate i Hi).
  unfold signs, vertex. destruct (v i), (Rlt_dec 0 (estimate i)); try easy; split_Rabs; lra.
Qed.

(** * From a sampler *)

Theorem signs_of_sample n C alpha beta (Q : assignment -> R) : is_3cnf n C -> sharp_constants n C alpha beta ->
  satisfiable C ->
  sum_over (assignments n) Q = 1 ->
  sum_over (assignments n) (fun v => Rabs (Q v - orthant_mass n C alpha beta v)) / 2 <= 1 / 3 ->
  1 / 6 <= sum_over (models n C) Q.
Proof.
  intros HC Hsharp Hsat Htotal Hdistance. destruct (sharp_nonneg _ _ _ _ Hsharp) as (Halpha & Hbeta).
  generalize (models_hold_half n C alpha beta HC Hsharp Hsat) (total_mass n C alpha beta Halpha Hbeta).
  set (P := orthant_mass n C alpha beta) in *.
  enough (2 * (sum_over (models n C) P - sum_over (models n C) Q)
          <= sum_over (assignments n) (fun v => Rabs (Q v - P v)) + sum_over (assignments n) P - sum_over
            (assignments n) Q) by lra.
  unfold models. generalize (assignments n). clear. intros l.
  induction l as [|v l]; simpl; [lra|]. destruct (satisfies v C); simpl; split_Rabs; lra.
Qed.
