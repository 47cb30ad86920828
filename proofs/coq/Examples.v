(** No theorem about integrals is vacuous: each is applied here to an instance that meets all its hypotheses. *)

From Orthant Require Import Basics Statements.

(** Each clause rules out one assignment of three variables. Seven leave one model, and eight leave none. *)
Definition seven : formula :=
  [[Pos 0; Pos 1; Pos 2]; [Pos 0; Pos 1; Neg 2]; [Pos 0; Neg 1; Pos 2]; [Pos 0; Neg 1; Neg 2];
   [Neg 0; Pos 1; Pos 2]; [Neg 0; Pos 1; Neg 2]; [Neg 0; Neg 1; Pos 2]].
Definition eight : formula := [Neg 0; Neg 1; Neg 2] :: seven.
Definition all_true : assignment := fun _ => true.

Lemma eight_is_3cnf : is_3cnf 3 eight.
Proof.
  intros c Hc. simpl in Hc. decompose sum Hc; subst; (split; [easy|]); intros l [<- | [<- | [<- | []]]]; auto.
Qed.

Lemma seven_is_3cnf : is_3cnf 3 seven.
Proof. intros c Hc. apply eight_is_3cnf. now right. Qed.

Lemma seven_has_one_model : only_model 3 seven all_true.
Proof.
  split; [easy|]. intros w Hw [|[|[|]]] Hi; try lia; simpl in Hw; now destruct (w 0%nat), (w 1%nat), (w 2%nat).
Qed.

Lemma seven_satisfiable : satisfiable seven.
Proof. now exists all_true. Qed.

Lemma eight_unsatisfiable : ~ satisfiable eight.
Proof. intros (w & Hw). simpl in Hw. now destruct (w 0%nat), (w 1%nat), (w 2%nat). Qed.

Lemma ln_at_most y : 0 < y -> ln y <= y.
Proof. intros Hy. generalize (exp_ineq1_le (ln y)). rewrite exp_ln; lra. Qed.

Ltac numbers := simpl; lra.

(** * The paper's constants *)

Example lemma_A8_met :
  half_line_integral (well 1 (10 ^ 8)) <= (1 + 1 / INR 1) * RInt (well 1 (10 ^ 8)) (1 - 1 / 50) (1 + 1 / 50).
Proof. apply lemma_A8; try lra; [easy|]. simpl INR. generalize (ln_at_most (4 * 1 / (1 / 50))). lra. Qed.

Example lemma_A9_met := lemma_A9 (160 * ln 8) (3 / 2) (Rle_refl _) ltac:(lra).

Lemma A3_beta : 40 / (1 / 2) ^ 2 * ln (4 * INR 3 / (1 / 2)) <= 4000.
Proof. generalize (ln_at_most (4 * INR 3 / (1 / 2))). numbers. Qed.

Definition A3_instance := lemma_A3 3 seven 1 4000 (1 / 2) seven_is_3cnf Rlt_0_1 ltac:(lra) ltac:(lra) A3_beta.
Example lemma_A3_ball_met := proj1 A3_instance all_true eq_refl.
Example lemma_A3_orthant_met := proj2 A3_instance (fun _ => false) eq_refl.

(** [Rle_refl] takes alpha and beta to be the least that the lemma allows. *)
Example lemma_A4_met := lemma_A4 3 seven _ _ seven_is_3cnf ltac:(lia) (Rle_refl _) (Rle_refl _) seven_satisfiable.
Example lemma_A6_satisfiable_met :=
  proj2 (proj2 (lemma_A6 3 seven _ _ seven_is_3cnf ltac:(lia) (Rle_refl _) (Rle_refl _))) seven_satisfiable.
Example lemma_A6_unsatisfiable_met :=
  proj1 (proj2 (lemma_A6 3 eight _ _ eight_is_3cnf ltac:(lia) (Rle_refl _) (Rle_refl _))) eight_unsatisfiable.
Example lemma_A7_met := lemma_A7 3 seven _ all_true 0 seven_is_3cnf (Rle_refl _) seven_has_one_model ltac:(lia).

(** * The sharp constants *)

Lemma beta_8m : sharp_constants 3 seven 8 56.
Proof. split; [|left]; numbers. Qed.

Lemma small_alpha C : incl C eight -> INR (length C) <= 9 -> sharp_constants 3 C (27 / 160) 72.
Proof.
  intros Hclauses Hm. split; [lra | right]. exists 3%nat. repeat split; try lia; try numbers.
  intros c Hc%Hclauses. simpl in Hc. decompose sum Hc; now subst.
Qed.

Definition small_for_seven := small_alpha seven (incl_tl _ (incl_refl _)) ltac:(numbers).
Definition small_for_eight := small_alpha eight (incl_refl _) ltac:(numbers).

Example sharp_A4_met := sharp_A4 _ _ _ _ seven_is_3cnf beta_8m seven_satisfiable.
Example sharp_A6_satisfiable_met :=
  proj2 (proj2 (sharp_A6 _ _ _ _ seven_is_3cnf small_for_seven)) seven_satisfiable.
Example sharp_A6_unsatisfiable_met :=
  proj1 (proj2 (sharp_A6 _ _ _ _ eight_is_3cnf small_for_eight)) eight_unsatisfiable.
Example sharp_A7_met := sharp_A7 _ _ _ _ seven_is_3cnf small_for_seven all_true 0%nat seven_has_one_model
  ltac:(lia).

Example sharper_A4_A7_met : 1 / 20 <= vertex all_true 0%nat * mean 3 seven 8 56 0.
Proof.
  apply (sharper_A4_A7 3 3); auto using seven_is_3cnf, beta_8m, seven_has_one_model.
  generalize (exp_ge_taylor (INR 3) 3 (pos_INR 3)). numbers.
Qed.

(** * The reductions, with exact oracles *)

Example reduction_3_4_met : satisfies (search (fun C => ln (Z_theta 3 C 8 80)) seven 3) seven = true.
Proof.
  apply (reduction_3_4 3 seven 8 80); try numbers; auto using seven_is_3cnf, seven_satisfiable.
  intros C _ _. rewrite Rminus_eq_0, Rabs_R0. generalize (ln_increasing 1 (116 / 100)). rewrite ln_1. numbers.
Qed.

Example reduction_3_5_met : satisfies (signs (mean 3 seven 8 56)) seven = true.
Proof.
  apply (reduction_3_5 _ _ _ _ _ _ seven_is_3cnf beta_8m seven_has_one_model). intros.
  rewrite Rminus_eq_0, Rabs_R0. lra.
Qed.

Example reduction_A5_met : 1 / 6 <= sum_over (models 3 seven) (orthant_mass 3 seven 8 56).
Proof.
  apply (reduction_A5 _ _ _ _ _ seven_is_3cnf beta_8m seven_satisfiable); [apply well_defined; lra|].
  rewrite (sum_ext _ _ (fun _ => 0)), sum_const; [lra|]. intros. now rewrite Rminus_eq_0, Rabs_R0.
Qed.
