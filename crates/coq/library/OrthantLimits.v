(** The tactic [limit], which finds the limit of a term at an end of its variable's range. *)

Require Export OrthantMotion OrthantAsymptotics.

Lemma limit_from_above (f : R -> R) a l :
  approaches (fun y => f (a + / y)) l -> filterlim f (at_right a) (locally l).
Proof.
  intros limit P HP. destruct (limit P HP) as [M all]. exists (mkposreal _ (Rinv_0_lt_compat _ (exp_pos M))).
  intros x [close _]%Rabs_def2 above. change (x - a < / exp M) in close.
  replace x with (a + / / (x - a)) by (rewrite Rinv_inv; ring). apply all.
  apply Rinv_lt_contravar in close; [| nra]. rewrite Rinv_inv in close. pose proof (exp_ineq1_le M). lra.
Qed.

Lemma limit_from_below (f : R -> R) b l :
  approaches (fun y => f (b - / y)) l -> filterlim f (at_left b) (locally l).
Proof.
  intro limit. apply filterlim_ext with (fun x => f (- - x)); [intro; now rewrite Ropp_involutive |].
  apply (filterlim_comp _ _ _ Ropp (fun x => f (- x)) _ _ _ (filterlim_Ropp_left b)), limit_from_above.
  apply (approaches_ext _ _ _ limit). at_far y. f_equal. ring.
Qed.

(** The point near an end that y stands for. *)
Definition from_above (a : Rbar) (y : R) : R :=
  match a with Finite a => a + / y | m_infty => - y | p_infty => y end.
Definition from_below (b : Rbar) (y : R) : R :=
  match b with Finite b => b - / y | m_infty => - y | p_infty => y end.

Lemma limit_downwards (f : R -> R) l :
  approaches (fun y => f (- y)) l -> filterlim f (Rbar_locally m_infty) (locally l).
Proof.
  intros limit P HP. destruct (limit P HP) as [M all]. exists (- M). intros x less.
  rewrite <- (Ropp_involutive x). apply all. lra.
Qed.

Lemma limit_above (f : R -> R) a l :
  approaches (fun y => f (from_above a y)) l -> filterlim f (above a) (locally l).
Proof. destruct a; [apply limit_from_above | trivial | apply limit_downwards]. Qed.

Lemma limit_below (f : R -> R) b l :
  approaches (fun y => f (from_below b y)) l -> filterlim f (below b) (locally l).
Proof. destruct b; [apply limit_from_below | trivial | apply limit_downwards]. Qed.

Lemma limit_within (f : R -> R) (F : (R -> Prop) -> Prop) {filter : Filter F} (D : R -> Prop) (l : R) :
  filterlim f F (locally l) -> filterlim f (within D F) (locally l).
Proof. apply filterlim_filter_le_1, filter_le_within. Qed.

Lemma limit_by_continuity (f : R -> R) (D : R -> Prop) (a : R) l :
  continuous f a -> f a = l -> filterlim f (within D (locally a)) (locally l).
Proof. intros unbroken <-. now apply continuous_everywhere_in. Qed.

Lemma limit_equal f k l : approaches f k -> k = l -> approaches f l.
Proof. now intros ? <-. Qed.

(** Proves [filterlim f F (locally l)], where [F] is [above a], [below b], or the large integers. *)
Ltac limit :=
  let by_growth :=
    cbv beta iota delta [from_above from_below];
    lazymatch goal with
    | |- approaches ?f ?l =>
        growth f; let H := fresh in intro H; limit_from H; clear H;
        let H := fresh in intro H; apply (limit_equal _ _ l H); clear H; first [same | evident]
    end in
  cbv beta;
  lazymatch goal with
  | |- filterlim ?f ?F (locally ?l) =>
      let f := as_lambda f in
      let by_continuity a := refine (limit_by_continuity f _ a l _ _); [continuous | cbv beta; same] in
      lazymatch F with
      | above (Finite ?a) => first [by_continuity a | apply (limit_from_above f a l); by_growth]
      | below (Finite ?b) => first [by_continuity b | apply (limit_from_below f b l); by_growth]
      | above ?a => apply (limit_above f a l); by_growth
      | below ?b => apply (limit_below f b l); by_growth
      | within ?D far => apply (limit_within f far D l); change (approaches f l); by_growth
      end
  end.
