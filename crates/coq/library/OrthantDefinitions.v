(** The way between a statement with derived functions and products, and the same in the primitives of
    a certificate. The two have the same shape, so the tactics here go down both at once. *)

From Coq Require Import QArith Qround Qminmax.
Require Export OrthantDerived.
Open Scope R_scope.

(** The value of a rational constant, as a guess that is proved afterwards. *)
Ltac rational t :=
  let unary op a := let a := rational a in constr:(op a) in
  let binary op a b := let a := rational a in let b := rational b in constr:(op a b) in
  lazymatch t with
  | IZR ?n => constr:(inject_Z n)
  | - ?a => unary Qopp a
  | / ?a => unary Qinv a
  | ?a ^ ?n => unary (fun q => Qpower q (Z.of_nat n)) a
  | floor ?a => unary (fun q => inject_Z (Qfloor q)) a
  | ceil ?a => unary (fun q => inject_Z (Qceiling q)) a
  | ?a + ?b => binary Qplus a b
  | ?a - ?b => binary Qminus a b
  | ?a * ?b => binary Qmult a b
  | ?a / ?b => binary Qdiv a b
  | Rmin ?a ?b => binary Qmin a b
  | Rmax ?a ?b => binary Qmax a b
  end.

(** Calls [use] with the first index and the number of indices, if the limits are constants, and near enough
    for a certificate to have a product written out. *)
Ltac with_indices from to use :=
  let from := rational from in
  let to := rational to in
  let first := eval vm_compute in (Qfloor from) in
  let count := eval vm_compute in (Qfloor to - first + 1)%Z in
  lazymatch eval vm_compute in (count <=? 1000)%Z with true => use first count end.

Lemma next_index (P : R -> Prop) first second to : second = (first + 1)%Z -> P (IZR first) ->
  (forall k, integer k -> IZR second <= k <= to -> P k) -> forall k, integer k -> IZR first <= k <= to -> P k.
Proof.
  intros -> Hfirst H k Hk [[Hlt | <-] Hto]; [| exact Hfirst]. apply H; [exact Hk |].
  rewrite plus_IZR. auto using integer_gap, integer_IZR.
Qed.

Lemma power_numeral n a z : z = Z.of_nat n -> power a (IZR z) = a ^ n.
Proof. intros ->. now rewrite <- INR_IZR_INZ, power_INR. Qed.

Lemma root_divisor x : 1 + sqrt x <> 0.
Proof. generalize (sqrt_pos x). lra. Qed.

Lemma sum_equal from to from' to' f g : from = from' -> to = to' -> integer from' ->
  (forall k, integer k -> from' <= k <= to' -> f k = g k) -> sum from to f = sum from' to' g.
Proof. intros -> ->. apply sum_ext. Qed.

Lemma series_equal from from' f g : from = from' -> integer from' ->
  (forall k, integer k -> from' <= k -> f k = g k) ->
  series from f = series from' g /\ (summable from' g -> summable from f).
Proof.
  intros -> Hfrom H. pose proof (at_indices _ _ Hfrom H) as E.
  split; [now apply Series_ext | apply ex_series_ext; intros; now rewrite E].
Qed.

Lemma integral_equal a b a' b' f g : a = a' -> b = b' -> (forall x, between a' b' x -> f x = g x) ->
  integral a b f = integral a' b' g /\ (integrable a' b' g -> integrable a b f).
Proof.
  intros -> -> E. split; [now apply integral_ext |]. intros [v H]. exists v. revert H.
  apply is_integral_ext. symmetry. auto.
Qed.

(** Proves that two expressions are equal, where one has a function's formula in the place of another. *)
Ltac joined :=
  cbv beta;
  lazymatch goal with
  | |- ?a = ?a => reflexivity
  | |- _ => first [by_operands | by_formula | symmetry; by_formula | by_ring]
  end

with by_ring := lazymatch goal with |- @eq R _ _ => unfold Rdiv; ring end

with by_operands :=
  lazymatch goal with
  | |- IZR _ = IZR _ => fail
  | |- sum _ _ _ = sum _ _ _ => apply sum_equal; [joined | joined | carried_over | step_in; joined]
  | |- product _ _ _ = product _ _ _ => apply product_ext; [joined | joined | carried_over | step_in; joined]
  | |- series _ _ = series _ _ => apply series_equal; [joined | carried_over | step_in; joined]
  | |- integral _ _ _ = integral _ _ _ => apply integral_equal; [joined | joined | step_in; joined]
  | |- between _ _ ?x = between _ _ ?x => apply (f_equal2 (fun a b => between a b x)); joined
  | |- ?op _ = ?op _ => apply (f_equal op); joined
  | |- ?op _ _ = ?op _ _ => apply (f_equal2 op); joined
  | |- _ + _ = _ - _ => apply (f_equal2 Rplus); joined
  | |- _ - _ = _ + _ => apply (f_equal2 Rplus); joined
  end

(** Replaces the left side by another formula for it. *)
with by_formula :=
  let by_lemma equation := etransitivity; [apply equation; carried_over | joined] in
  match goal with
  | |- power _ (IZR 0) = _ ^ _ => by_lemma (power_numeral 0)
  | |- power _ (IZR (Zpos _)) = _ ^ ?n => by_lemma (power_numeral n)
  | |- power ?a (IZR (Zneg ?p)) = / _ =>
    let n := eval compute in (Pos.to_nat p) in
    rewrite (power_IZR a); apply (f_equal Rinv);
    lazymatch n with 1%nat => etransitivity; [apply pow_1 |] | _ => change (Pos.to_nat p) with n end; joined
  | |- ln (power _ _) + 0 * sqrt _ = _ * ln _ => by_lemma xlogy_inside
  | |- 2 * atan _ = atan _ => by_lemma asin_inside
  | |- 2 / sqrt PI * integral _ _ _ = 1 - _ => by_lemma erf_inside
  | |- 2 / sqrt PI * integral _ _ _ = _ * exp _ * _ => by_lemma erfc_inside
  | |- 1 - integral (Finite (- ?x)) _ _ / _ = 1 - (1 - _) => by_lemma (Phi_opposite x)
  | |- 1 - integral (Finite (IZR (Zneg ?p))) _ _ / _ = 1 - (1 - _) => by_lemma (Phi_opposite (IZR (Zpos p)))
  | |- 1 - integral _ _ _ / _ = 1 - exp _ * _ / _ => by_lemma Phi_inside
  | |- integral _ _ _ / product _ _ _ = factorial _ => by_lemma gamma_integer
  | |- integral _ _ _ / product _ _ _ = integral _ _ _ => by_lemma gamma_inside
  | |- product _ _ _ = exp (sum _ _ _) => by_lemma product_inside
  | |- product _ _ _ = power _ _ * power 0 _ * exp _ => by_lemma product_whole
  | |- product ?from ?to _ = _ => with_indices from to ltac:(fun first count =>
      etransitivity; [apply (product_counted first count); evident_index |];
      by_halves first count)
  end

with evident_index :=
  lazymatch goal with |- ?a = IZR ?n => let n := eval vm_compute in n in change (a = IZR n); evident end

(** A certificate has the factors of a short product in a balanced tree. *)
with by_halves first count :=
  lazymatch eval vm_compute in (count ?= 1)%Z with
  | Lt => reflexivity
  | Eq => etransitivity; [apply partial_product_one | joined]
  | Gt =>
    let half := eval vm_compute in (count / 2)%Z in
    let rest := eval vm_compute in (count - half)%Z in
    let second := eval vm_compute in (first + half)%Z in
    refine (eq_trans (partial_product_halves (Z.to_nat half) (Z.to_nat rest) first second _ eq_refl) _);
    apply (f_equal2 Rmult); [by_halves first half | by_halves second rest]
  end

(** Introduces the variable of a binder, with what the context says of each point of its range. *)
with step_in :=
  let x := fresh "x" in
  intros x; intros; unpack;
  repeat lazymatch goal with
  | H : forall _ : R, _ |- _ => try instance H x ltac:(first [assumption | from_context]); revert H
  end;
  intros; unpack

(** Adds [H] at [x], if [in_range] proves its premises. It goes to the goal, to be introduced later. *)
with instance H x in_range :=
  let Hx := fresh in
  pose proof (H x) as Hx; cbv beta in Hx;
  repeat lazymatch type of Hx with ?P -> ?Q => specialize (Hx (ltac:(repeat split; in_range) : P)) end;
  revert Hx

(** Splits the hypotheses, and adds what the conditions of gamma say about its argument. *)
with unpack :=
  repeat match goal with
  | H : _ /\ _ |- _ => destruct H
  | H : integrable (Finite 0) p_infty (fun t => power t (?x - 1) * exp (- t)) |- _ =>
    lazymatch goal with _ : 0 < x |- _ => fail | _ => pose proof (proj1 (Euler_converges x) H) end
  | H : product 0 _ (fun k => ?x + k) <> 0 |- _ =>
    lazymatch goal with _ : 0 <= x - 1 |- _ => fail | _ => pose proof (gamma_pole x ltac:(evident) H) end
  end

(** Proves a condition or a comparison that the context has in the other form. *)
with from_context :=
  let transport H := refine (eq_ind _ (fun P : Prop => P) H _ _); joined in
  match goal with
  | H : ?P |- ?P => exact H
  | H : integrable _ _ _ |- integrable _ _ _ =>
    refine (proj2 (integral_equal _ _ _ _ _ _ _ _ _) H); [joined | joined | clear H; step_in; joined]
  | H : summable _ _ |- summable _ _ =>
    refine (proj2 (series_equal _ _ _ _ _ _ _) H); [joined | carried_over | clear H; step_in; joined]
  | H : between _ _ ?x |- between _ _ ?x => transport H
  | H : _ <> _ |- _ <> _ => transport H
  | H : integer _ |- integer _ => transport H
  | H : ?relation _ _ |- ?relation _ _ => lazymatch type of relation with R -> R -> Prop => transport H end
  end

(** The same for any conjunct of a statement. The conditions that only one of the forms has are proved. *)
with carried_over :=
  cbv beta;
  lazymatch goal with
  | |- _ /\ _ => split; carried_over
  | |- @eq Z _ _ => reflexivity
  | |- forall _ : R, _ => first [assumption | solve [step_in; carried_over] | at_each_index]
  | |- _ => first [from_context | of_formula | evident]
  end

with of_formula :=
  lazymatch goal with
  | |- integrable _ _ _ => first [apply erf_integrable | apply erfc_integrable | apply Phi_integrable | apply
    gamma_integrable]
  | |- product _ _ _ <> 0 => apply gamma_defined; carried_over
  | |- 1 + sqrt _ <> 0 => apply root_divisor
  | |- has_power (-1) _ => apply signs_defined
  | |- has_power 0 (sum _ _ _) => apply zeros_defined
  | |- has_power 0 _ => right; left; split; [reflexivity | first [apply Rabs_pos | apply Rmax_r]]
  | |- 0 < Rabs _ + _ => apply logs_defined
  | H : between (Finite 0) p_infty ?x |- has_power ?x _ => left; apply half_line, H
  | |- has_power _ _ => left; from_context
  | |- 0 < power _ _ => apply power_pos; from_context
  | |- 0 < _ ^ _ => apply pow_lt; from_context
  | |- 0 < / _ => apply Rinv_0_lt_compat; carried_over
  | |- 0 <= _ => apply Rlt_le; from_context
  | |- _ <> 0 => apply not_eq_sym, Rlt_not_eq; from_context
  end

(** Proves what holds throughout a short product from what holds of each factor. *)
with at_each_index :=
  lazymatch goal with
  | |- forall k, integer k -> ?from <= k <= ?to -> @?P k => with_indices from to ltac:(fun first count =>
      let rec from_index i :=
        lazymatch eval vm_compute in (i <? first + count)%Z with
        | true => let j := eval vm_compute in (i + 1)%Z in
                  apply (next_index P i j to eq_refl); [carried_over | from_index j]
        | false => intros; exfalso; evident
        end in
      let H := fresh "H" in
      enough (forall k, integer k -> IZR first <= k <= to -> P k) as H
        by (intros; apply H; [assumption | evident]);
      from_index first)
  end.

(** Adds what holds throughout a short range for each of its indices. *)
Ltac for_each_index :=
  repeat lazymatch goal with
  | H : forall k, integer k -> ?from <= k <= ?to -> _ |- _ =>
    try with_indices from to ltac:(fun first count =>
      let rec from_index i :=
        lazymatch eval vm_compute in (i <? first + count)%Z with
        | true => let j := eval vm_compute in (i + 1)%Z in instance H (IZR i) ltac:(evident); from_index j
        | false => idtac
        end in
      from_index first);
    revert H
  end;
  intros; unpack.

(** Proves a statement from [H], which says the same with other formulas. *)
Ltac by_definitions H :=
  repeat lazymatch goal with |- forall x : R, _ => let x := fresh x in intros x; specialize (H x) end;
  intros;
  let meet_premises :=
    repeat lazymatch type of H with
    | ?P -> _ => let HP := fresh in
      assert (HP : P) by (clear H; unpack; first [carried_over | for_each_index; carried_over]);
      specialize (H HP)
    end in
  meet_premises; unpack; first [carried_over | for_each_index; carried_over].
