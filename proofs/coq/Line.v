(** The Riemann integral of a continuous function of one variable, and limits at infinity. *)

From Orthant Require Export Basics.

(** * Continuous functions *)

Definition cont (f : R -> R) : Prop := forall t, continuous f t.

Lemma cont_derivable f : (forall t, ex_derive f t) -> cont f.
Proof. intros H t. apply (ex_derive_continuous f), H. Qed.

Lemma cont_plus f g : cont f -> cont g -> cont (fun t => f t + g t).
Proof. intros Hf Hg t. apply (continuous_plus f g); auto. Qed.

Lemma cont_mult f g : cont f -> cont g -> cont (fun t => f t * g t).
Proof. intros Hf Hg t. apply (continuous_mult f g); auto. Qed.

Lemma cont_comp f g : cont f -> cont g -> cont (fun t => f (g t)).
Proof. intros Hf Hg t. apply (continuous_comp g f); auto. Qed.

Lemma cont_well gamma beta : cont (well gamma beta).
Proof. apply cont_derivable. intros t. unfold well. now auto_derive. Qed.

(** Proves [cont f] by following the shape of f, or by differentiating it. [auto] calls it. *)
Ltac prove_cont :=
  match goal with
  | H : cont ?f |- cont ?f => exact H
  | |- cont (well _ _) => apply cont_well
  | |- cont (fun t => _ * _) => apply cont_mult; prove_cont
  | |- cont (fun t => _ + _) => apply cont_plus; prove_cont
  | |- _ => apply cont_derivable; intro; auto_derive; repeat split; nra
  end.
#[export] Hint Extern 1 (cont _) => prove_cont : core.
#[export] Hint Opaque cont : core.

(** * Integrals *)

Lemma cont_integrable f a b : cont f -> ex_RInt f a b.
Proof. intros H. apply (ex_RInt_continuous f). auto. Qed.

Lemma line_eq (f g : R -> R) a b : (forall t, f t = g t) -> RInt f a b = RInt g a b :> R.
Proof. intros. apply (RInt_ext f g). auto. Qed.

Lemma line_plus f g a b : cont f -> cont g -> RInt (fun t => f t + g t) a b = RInt f a b + RInt g a b :> R.
Proof. intros. apply (RInt_plus f g); now apply cont_integrable. Qed.

Lemma line_scale c f a b : cont f -> RInt (fun t => c * f t) a b = c * RInt f a b :> R.
Proof. intros. apply (RInt_scal f). now apply cont_integrable. Qed.

Lemma line_const (c a b : R) : RInt (fun _ => c) a b = (b - a) * c :> R.
Proof. apply (RInt_const a b c). Qed.

Lemma line_split f a b c : cont f -> RInt f a c = RInt f a b + RInt f b c :> R.
Proof. intros. symmetry. apply (RInt_Chasles f); now apply cont_integrable. Qed.

Lemma line_le f g a b :
  cont f -> cont g -> a <= b -> (forall t, a <= t <= b -> f t <= g t) -> RInt f a b <= RInt g a b.
Proof. intros Hf Hg Hab H. apply RInt_le; auto using cont_integrable. intros. apply H. lra. Qed.

Lemma line_nonneg f a b : cont f -> a <= b -> (forall t, 0 <= f t) -> 0 <= RInt f a b.
Proof. intros. apply RInt_ge_0; auto using cont_integrable. Qed.

Lemma line_widen f a b a' b' :
  cont f -> (forall t, 0 <= f t) -> a' <= a -> b <= b' -> RInt f a b <= RInt f a' b'.
Proof.
  intros Hf Hpos Ha Hb. rewrite (line_split f a' a b'), (line_split f a b b') by easy.
  generalize (line_nonneg f a' a Hf Ha Hpos) (line_nonneg f b b' Hf Hb Hpos). lra.
Qed.

Lemma line_antiderivative (F f : R -> R) a b :
  cont f -> (forall t, is_derive F t (f t)) -> RInt f a b = F b - F a :> R.
Proof. intros. apply is_RInt_unique, (is_RInt_derive F f); auto. Qed.

Lemma line_shift f h a b : cont f -> RInt (fun t => f (t + h)) a b = RInt f (a + h) (b + h) :> R.
Proof.
  intros Hf. generalize (RInt_comp_lin f 1 h a b (cont_integrable _ _ _ Hf)). rewrite !Rmult_1_l. intros <-.
  apply line_eq. intros t. change (f (t + h) = 1 * f (1 * t + h)). now rewrite !Rmult_1_l.
Qed.

Lemma line_reflect f a b : cont f -> RInt (fun t => f (- t)) (- b) (- a) = RInt f a b :> R.
Proof.
  intros Hf. apply is_RInt_unique.
  apply (is_RInt_ext (fun t => opp (opp (f (- t))))); [intros; apply Ropp_involutive|].
  rewrite <- (opp_opp (RInt f a b)). apply (is_RInt_opp (V := R_NormedModule)), (is_RInt_comp_opp f).
  rewrite !Ropp_involutive. apply (is_RInt_swap f), (RInt_correct f), cont_integrable, Hf.
Qed.

(** * Limits *)

Definition tends (f : R -> R) (a : R) : Prop := is_lim f p_infty a.

Lemma tends_limit f a : tends f a -> limit f = a.
Proof. intros H. unfold limit. now rewrite (is_lim_unique _ _ _ H). Qed.

Lemma tends_const c : tends (fun _ => c) c.
Proof. apply is_lim_const. Qed.

Lemma tends_plus f g a b : tends f a -> tends g b -> tends (fun L => f L + g L) (a + b).
Proof. apply is_lim_plus'. Qed.

Lemma tends_mult f g a b : tends f a -> tends g b -> tends (fun L => f L * g L) (a * b).
Proof. intros Hf Hg. now apply (is_lim_mult f g p_infty a b). Qed.

Lemma tends_scale c f a : tends f a -> tends (fun L => c * f L) (c * a).
Proof. apply tends_mult, tends_const. Qed.

Lemma tends_div f g a b : tends f a -> tends g b -> b <> 0 -> tends (fun L => f L / g L) (a / b).
Proof. intros Hf Hg Hb. apply tends_mult; [easy|]. apply (is_lim_inv g p_infty b); congruence || easy. Qed.

Lemma tends_pow f a n : tends f a -> tends (fun L => f L ^ n) (a ^ n).
Proof. intros. induction n; simpl; auto using tends_const, tends_mult. Qed.

Lemma tends_sum {A} (l : list A) f a :
  (forall v, tends (f v) (a v)) -> tends (fun L => sum_over l (fun v => f v L)) (sum_over l a).
Proof. intros. induction l; simpl; auto using tends_const, tends_plus. Qed.

Lemma tends_eq f g a : tends f a -> (forall L, f L = g L) -> tends g a.
Proof. intros Hf H. now apply (is_lim_ext f). Qed.

(** Bounds are proved for every L >= 2, which takes in the whole window about a well, and then pass to the limit. *)
Lemma tends_le f g a b : tends f a -> tends g b -> (forall L, 2 <= L -> f L <= g L) -> a <= b.
Proof. intros Hf Hg H. apply (is_lim_le_loc f g p_infty a b); auto. exists 2. intros. apply H. lra. Qed.

Lemma le_limit f a start : tends f a -> (forall L, start <= L -> f start <= f L) -> f start <= a.
Proof.
  intros Hf H. apply (is_lim_le_loc (fun _ => f start) f p_infty (f start) a); [|apply tends_const | easy].
  exists start. intros. apply H. lra.
Qed.

Lemma increasing_tends f bound :
  (forall L L', 0 <= L <= L' -> f L <= f L') -> (forall L, 2 <= L -> f L <= bound) -> tends f (limit f).
Proof.
  intros Hmono Hbound.
  destruct (completeness (fun y => exists L, 2 <= L /\ y = f L)) as (sup & Hupper & Hleast).
  { exists bound. intros y (L & HL & ->). auto. }
  { exists (f 2), 2. lra. }
  enough (H : tends f sup) by now rewrite (tends_limit _ _ H).
  apply is_lim_spec. intros [eps Heps]. simpl.
  destruct (Classical_Prop.classic (exists L, 2 <= L /\ sup - eps < f L)) as [(L & HL & Hnear) | Hnone].
  - exists L. intros L' HL'. assert (f L <= f L') by (apply Hmono; lra).
    assert (f L' <= sup) by (apply Hupper; exists L'; lra). apply Rabs_def1; lra.
  - enough (sup <= sup - eps) by lra. apply Hleast. intros y (L & HL & ->). apply Rnot_lt_le. eauto.
Qed.

Lemma bounded_half_line_integrable f bound :
  cont f -> (forall t, 0 <= f t) -> (forall L, 2 <= L -> RInt f 0 L <= bound) -> half_line_integrable f.
Proof.
  intros Hf Hpos Hbound. split; [auto using cont_integrable|].
  apply (increasing_tends _ bound); [|easy]. intros. apply line_widen; auto; lra.
Qed.
