(** Wallis's bounds on the central binomial coefficient. They bring pi into Stirling's formula and into
    the Gaussian integral. *)

Require Export OrthantBasics.

Lemma integers_from n (P : R -> Prop) : integer n -> P n ->
  (forall m, integer m -> n <= m -> P m -> P (m + 1)) -> forall m, integer m -> n <= m -> P m.
Proof.
  intros Hn Hfirst Hnext m Hm Hle.
  destruct (integer_nat (m - n)) as [i Hi]; [now apply integer_minus | lra |].
  replace m with (n + INR i) by lra. clear - Hn Hfirst Hnext.
  induction i as [| i IH]; [now rewrite Rplus_0_r |]. rewrite S_INR, <- Rplus_assoc.
  apply Hnext; auto using integer_plus, integer_INR. generalize (pos_INR i). lra.
Qed.

(** What has bounded multiples is not positive. *)
Lemma bounded_multiples bound n x : (forall m, integer m -> n <= m -> x * m <= bound) -> x <= 0.
Proof.
  intros H. apply Rnot_lt_le. intros Hx. destruct (archimed (Rmax n (bound / x))) as [[Hn Hm]%Rmax_Rlt _].
  apply Rlt_div_l in Hm; [| exact Hx]. generalize (H _ (integer_IZR _) (Rlt_le _ _ Hn)). lra.
Qed.

(** The chance of n heads in 2 n tosses. *)
Definition central (n : R) : R := factorial (2 * n) / (power 4 n * factorial n ^ 2).

Lemma central_pos n : 0 < central n.
Proof. apply Rdiv_lt_0_compat, Rmult_lt_0_compat; auto using pow_lt, factorial_pos. apply power_pos. lra. Qed.

Lemma central_0 : central 0 = 1.
Proof. unfold central. rewrite Rmult_0_r, power_0, factorial_0. field. Qed.

Lemma central_succ n : integer n -> 0 <= n -> central (n + 1) = central n * (n + 1 / 2) / (n + 1).
Proof.
  intros Hn Hpos. unfold central. replace (2 * (n + 1)) with (2 * n + 1 + 1) by ring.
  rewrite !factorial_succ, power_plus, power_1 by (lra || auto using integer_plus, integer_mult, integer_IZR).
  generalize (factorial_pos n) (power_pos 4 n). intros. field. lra.
Qed.

Definition wallis (n : nat) : R := RInt (fun x => cos x ^ n) 0 (PI / 2).

Lemma wallis_correct n : is_RInt (fun x => cos x ^ n) 0 (PI / 2) (wallis n).
Proof.
  apply (RInt_correct (V := R_CompleteNormedModule)), ex_RInt_continuous. intros x _.
  apply (ex_derive_continuous (V := R_NormedModule)). now auto_derive.
Qed.

Lemma wallis_0 : wallis 0 = PI / 2.
Proof. unfold wallis. cbn [pow]. rewrite RInt_const. cbn. unfold mult. cbn. ring. Qed.

Lemma by_primitive (F f : R -> R) v : (forall x, is_derive F x (f x)) -> (forall x, ex_derive f x) ->
  is_RInt f 0 (PI / 2) v -> v = F (PI / 2) - F 0.
Proof.
  intros HF Hf <-%(is_RInt_unique f). apply is_RInt_unique, (is_RInt_derive F); [auto |].
  intros x _. apply (ex_derive_continuous f), Hf.
Qed.

Lemma wallis_1 : wallis 1 = 1.
Proof.
  rewrite (by_primitive sin (fun x => cos x ^ 1) (wallis 1)), sin_PI2, sin_0;
    [ring | | | apply wallis_correct];
    intros x; auto_derive; (easy || ring).
Qed.

(** By parts. *)
Lemma wallis_step n : (INR n + 2) * wallis (S (S n)) - (INR n + 1) * wallis n = 0.
Proof.
  rewrite (by_primitive (fun x => sin x * cos x ^ S n)
    (fun x => (INR n + 2) * cos x ^ S (S n) - (INR n + 1) * cos x ^ n) (_ - _)).
  - rewrite sin_0, cos_PI2. cbn. ring.
  - intros x. auto_derive; [easy |]. change (match n with O => 1 | _ => _ end) with (INR (S n)).
    rewrite S_INR. cbn [pow]. generalize (sin2 x). unfold Rsqr. intros E. ring [E].
  - intros x. now auto_derive.
  - exact (is_RInt_minus _ _ _ _ _ _ (is_RInt_scal _ _ _ _ _ (wallis_correct _))
      (is_RInt_scal _ _ _ _ _ (wallis_correct _))).
Qed.

Lemma wallis_falls n : wallis (S n) <= wallis n.
Proof.
  pose proof PI_RGT_0. apply (is_RInt_le _ _ 0 (PI / 2) _ _ ltac:(lra) (wallis_correct _) (wallis_correct _)).
  intros x Hx. assert (0 <= cos x ^ n) by (apply pow_le, cos_ge_0; lra). generalize (COS_bound x). cbn. nra.
Qed.

Lemma wallis_values i : let n := INR i in
  wallis (i + i) = PI / 2 * central n /\ wallis (S (i + i)) = / ((2 * n + 1) * central n).
Proof.
  induction i as [| i [Heven Hodd]]; cbv zeta; [cbn [INR Nat.add]; rewrite central_0, wallis_0, wallis_1;
    split; field |].
  rewrite Nat.add_succ_r, S_INR, central_succ by auto using integer_INR, pos_INR. cbn [Nat.add].
  generalize (wallis_step (i + i)) (wallis_step (S (i + i))). rewrite S_INR, plus_INR, Heven, Hodd.
  intros E%Rminus_diag_uniq E'%Rminus_diag_uniq. pose proof (pos_INR i). pose proof (central_pos (INR i)).
  split; (eapply Rmult_eq_reg_l; [rewrite E || rewrite E'; field |]); lra.
Qed.

Theorem wallis_bounds n : integer n -> 0 <= n ->
  PI * central n ^ 2 * n <= 1 <= PI * central n ^ 2 * (n + 1 / 2).
Proof.
  intros Hn Hpos. destruct (integer_nat n Hn Hpos) as [i ->].
  generalize (wallis_falls (i + i)) (wallis_falls (S (i + i))).
  destruct (wallis_values i) as [-> ->], (wallis_values (S i)) as [E _]. rewrite Nat.add_succ_r in E.
  cbn [Nat.add] in E. rewrite E, S_INR, central_succ by assumption. clear E.
  pose proof (central_pos (INR i)). set (n := INR i) in *. set (c := central n) in *.
  assert (Hc : 0 < (2 * n + 1) * c) by nra. rewrite <- (Rmult_1_l (/ ((2 * n + 1) * c))).
  intros Hlow%(Rle_div_l 1 _ _ Hc) Hhigh%(Rle_div_r _ 1 _ Hc). split; [| lra].
  apply Rle_trans with (2 := Hhigh), Rminus_le_0.
  replace (_ - _) with (PI * c ^ 2 / (4 * (n + 1))) by (field; lra).
  apply Rlt_le, Rdiv_lt_0_compat; [apply Rmult_lt_0_compat; [apply PI_RGT_0 | now apply pow_lt] | lra].
Qed.
