(** The tactic [derive], which confirms a formal derivative. *)

Require Export OrthantContinuity.

(** [is_derive] for real functions. It has no structures to infer. *)
Definition has_slope (y : R) (f : R -> R) (s : R) : Prop := is_derive f y s.

(** The rules of differentiation. Each slope is written with the factors that the checker gives it. *)
Section Slopes.
  Context (y : R).

  Lemma slope_equal f s t : has_slope y f s -> s = t -> is_derive f y t.
  Proof. now intros ? <-. Qed.

  Lemma slope_constant c : has_slope y (fun _ => c) 0.
  Proof. exact (is_derive_const c y). Qed.

  Lemma slope_variable : has_slope y (fun x => x) 1.
  Proof. exact (is_derive_id y). Qed.

  Lemma slope_plus f g s t : has_slope y f s -> has_slope y g t -> has_slope y (fun x => f x + g x) (s + t).
  Proof. exact (is_derive_plus f g y s t). Qed.

  Lemma slope_minus f g s t : has_slope y f s -> has_slope y g t -> has_slope y (fun x => f x - g x) (s - t).
  Proof. exact (is_derive_minus f g y s t). Qed.

  Lemma slope_mult f g s t :
    has_slope y f s -> has_slope y g t -> has_slope y (fun x => f x * g x) (s * g y + f y * t).
  Proof. exact (Derive.is_derive_mult f g y s t). Qed.

  Lemma slope_scaled c f s : has_slope y f s -> has_slope y (fun x => c * f x) (c * s).
  Proof. exact (is_derive_scal f y c s). Qed.

  Lemma slope_scaled_right c f s : has_slope y f s -> has_slope y (fun x => f x * c) (s * c).
  Proof. intro Hf. apply (slope_equal _ _ _ (slope_mult _ _ _ _ Hf (slope_constant c))). ring. Qed.

  Lemma slope_call (g : R -> R) f s t :
    has_slope y f s -> has_slope (f y) g t -> has_slope y (fun x => g (f x)) (t * s).
  Proof. intros Hf Hg. rewrite Rmult_comm. exact (is_derive_comp g f y t s Hg Hf). Qed.

  Lemma slope_opp f s : has_slope y f s -> has_slope y (fun x => - f x) (- s).
  Proof. exact (is_derive_opp f y s). Qed.

  Lemma slope_pow n : has_slope y (fun u => u ^ S n) (IZR (Z.of_nat (S n)) * y ^ n).
  Proof. rewrite <- INR_IZR_INZ. apply is_derive_Reals, derivable_pt_lim_pow. Qed.

  Lemma slope_inv : y <> 0 -> has_slope y Rinv (- / y ^ 2).
  Proof. intro. unfold has_slope. auto_derive; [trivial | now field]. Qed.

  Lemma slope_inv_pow n : y <> 0 -> has_slope y (fun u => / u ^ S n) (- IZR (Z.of_nat (S n)) * / y ^ S (S n)).
  Proof.
    intro nonzero. pose proof (pow_nonzero y n nonzero). rewrite <- INR_IZR_INZ.
    unfold has_slope. auto_derive; [nra | simpl; now field].
  Qed.

  Lemma slope_sqrt : 0 < y -> has_slope y sqrt (1 / 2 * / sqrt y).
  Proof. intro. unfold has_slope. auto_derive; [trivial | field]. now apply Rgt_not_eq, sqrt_lt_R0. Qed.

  Lemma slope_abs : y <> 0 -> has_slope y Rabs (/ Rabs y * y).
  Proof.
    intro. unfold has_slope. auto_derive; trivial. destruct (Rlt_dec 0 y).
    - rewrite sign_eq_1, Rabs_pos_eq by lra. now field.
    - rewrite sign_eq_m1, Rabs_left by lra. now field.
  Qed.

  Lemma slope_atan : has_slope y atan (/ (1 + y ^ 2)).
  Proof. rewrite <- Rsqr_pow2. apply is_derive_atan. Qed.
End Slopes.

Lemma slope_power y f g s t :
  has_slope y f s -> has_slope y g t -> 0 < f y ->
  has_slope y (fun x => power (f x) (g x)) (power (f y) (g y) * (t * ln (f y) + g y * (/ f y * s))).
Proof.
  intros Hf Hg positive. rewrite power_exp by trivial.
  apply is_derive_ext_loc with (fun x => exp (g x * ln (f x))).
  - pose proof (ex_derive_continuous f y (ex_intro _ s Hf) _ (open_gt 0 _ positive)) as near.
    apply filter_imp with (2 := near : locally y _). intros. now rewrite power_exp.
  - apply (slope_call y exp (fun x => g x * ln (f x))), is_derive_exp.
    now apply (slope_mult y g (fun x => ln (f x))), (slope_call y ln), is_derive_ln.
Qed.

(** Goes on with [next s proof], where [proof] shows [has_slope y f s]. *)
Ltac with_slope y f next :=
  (* The chain rule for [g (a x)]. [outer v k] goes on with the slope of [g] at [v], and its proof. *)
  let chain g a outer :=
    let v := eval cbv beta in (a y) in
    lazymatch a with
    | fun x => x => outer v next
    | _ => with_slope y a ltac:(fun s Ha => outer v ltac:(fun t Hg =>
             next (t * s) (slope_call y g a s t Ha Hg)))
    end in
  let both a b k := with_slope y a ltac:(fun s Ha => with_slope y b ltac:(fun t Hb => k s t Ha Hb)) in
  lazymatch f with
  | fun _ => ?c => next 0 (slope_constant y c)
  | fun x => x => next 1 (slope_variable y)
  | fun x => @?a x + @?b x => both a b ltac:(fun s t Ha Hb => next (s + t) (slope_plus y a b s t Ha Hb))
  | fun x => @?a x - @?b x => both a b ltac:(fun s t Ha Hb => next (s - t) (slope_minus y a b s t Ha Hb))
  | fun x => @?a x * @?b x =>
      lazymatch constr:((a, b)) with
      | (fun _ => ?c, _) => with_slope y b ltac:(fun s Hb => next (c * s) (slope_scaled y c b s Hb))
      | (_, fun _ => ?c) => with_slope y a ltac:(fun s Ha => next (s * c) (slope_scaled_right y c a s Ha))
      | _ => both a b ltac:(fun s t Ha Hb => next (s * b y + a y * t) (slope_mult y a b s t Ha Hb))
      end
  | fun x => @?a x / @?b x =>
      let product := eval cbv beta in (fun x => a x * / b x) in with_slope y product next
  | fun x => - @?a x => with_slope y a ltac:(fun s Ha => next (- s) (slope_opp y a s Ha))
  | fun x => @?a x ^ 0 => next 0 (slope_constant y 1)
  | fun x => @?a x ^ S ?n =>
      let m := eval compute in (Z.of_nat (S n)) in
      chain (fun u => u ^ S n) a ltac:(fun v k => k (IZR m * v ^ n) (slope_pow v n))
  | fun x => / @?a x ^ S ?n =>
      let m := eval compute in (Z.of_nat (S n)) in
      chain (fun u => / u ^ S n) a ltac:(fun v k => with_fact (v <> 0) ltac:(fun side =>
        k (- IZR m * / v ^ S (S n)) (slope_inv_pow v n side)))
  | fun x => / @?a x =>
      chain Rinv a ltac:(fun v k => with_fact (v <> 0) ltac:(fun side => k (- / v ^ 2) (slope_inv v side)))
  | fun x => ln (@?a x) =>
      chain ln a ltac:(fun v k => with_fact (0 < v) ltac:(fun side => k (/ v) (is_derive_ln v side)))
  | fun x => sqrt (@?a x) =>
      chain sqrt a ltac:(fun v k =>
        with_fact (0 < v) ltac:(fun side => k (1 / 2 * / sqrt v) (slope_sqrt v side)))
  | fun x => Rabs (@?a x) =>
      chain Rabs a ltac:(fun v k => with_fact (v <> 0) ltac:(fun side => k (/ Rabs v * v) (slope_abs v side)))
  | fun x => exp (@?a x) => chain exp a ltac:(fun v k => k (exp v) (is_derive_exp v))
  | fun x => sin (@?a x) => chain sin a ltac:(fun v k => k (cos v) (is_derive_sin v))
  | fun x => cos (@?a x) => chain cos a ltac:(fun v k => k (- sin v) (is_derive_cos v))
  | fun x => atan (@?a x) => chain atan a ltac:(fun v k => k (/ (1 + v ^ 2)) (slope_atan v))
  | fun x => power (@?a x) (@?b x) =>
      lazymatch b with
      | fun _ => ?q =>
          chain (fun u => power u q) a ltac:(fun v k =>
            with_fact_or (smooth_power v q) prove_smooth_power
              ltac:(fun side => k (q * power v (q - 1)) (slope_of_power q v side)) not_evident)
      | _ =>
          both a b ltac:(fun s t Ha Hb => with_fact (0 < a y) ltac:(fun side =>
            next (power (a y) (b y) * (t * ln (a y) + b y * (/ a y * s)))
                 (slope_power y a b s t Ha Hb side)))
      end
  | _ =>
      let s := open_constr:(_ : R) in
      with_fact_or (has_slope y f s) by_further_terms ltac:(fun proof => next s proof) not_evident
  end.

(** Proves [is_derive f y s], if it is evident that [f] is smooth at [y], and [s] is its formal derivative. *)
Ltac derive :=
  cbv beta;
  lazymatch goal with
  | |- is_derive ?f ?y ?t =>
      let f := as_lambda f in
      with_slope y f ltac:(fun s proof => refine (slope_equal y f s t proof _); cbv beta; same)
  end.
