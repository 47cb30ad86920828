(** The class of integrands: functions that are bounded and uniformly continuous on each bounded set. *)

From Orthant Require Export Line.
From Coq Require Import FunctionalExtensionality.

Definition within (L : R) (x : point) : Prop := forall i, Rabs (x i) <= L.
Definition near (delta : R) (x y : point) : Prop := forall i, Rabs (x i - y i) < delta.

Definition regular (f : point -> R) : Prop := forall L,
  (exists bound, forall x, within L x -> Rabs (f x) <= bound) /\
  forall eps, 0 < eps -> exists delta, 0 < delta /\
    forall x y, within L x -> within L y -> near delta x y -> Rabs (f x - f y) < eps.

Lemma within_update L L' x i t : within L x -> L <= L' -> Rabs t <= L' -> within L' (update x i t).
Proof. intros Hx HL Ht j. specialize (Hx j). unfold update. destruct (Nat.eqb j i); lra. Qed.

Lemma regular_eq f g : regular f -> (forall x, f x = g x) -> regular g.
Proof. now intros Hf <-%functional_extensionality. Qed.

Lemma regular_const c : regular (fun _ => c).
Proof.
  split; [exists (Rabs c); intros; lra|]. intros eps Heps. exists 1. split; [lra|].
  intros. now rewrite Rminus_eq_0, Rabs_R0.
Qed.

Lemma regular_coordinate i : regular (fun x => x i).
Proof. split; [exists L; auto|]. intros eps Heps. exists eps. auto. Qed.

Lemma regular_plus f g : regular f -> regular g -> regular (fun x => f x + g x).
Proof.
  intros Hf Hg L. destruct (Hf L) as ((a & Ha) & Uf), (Hg L) as ((b & Hb) & Ug). split.
  - exists (a + b). intros x Hx. generalize (Ha x Hx) (Hb x Hx) (Rabs_triang (f x) (g x)). lra.
  - intros eps Heps.
    destruct (Uf (eps / 2)) as (d & Hd & Cf); [lra|]. destruct (Ug (eps / 2)) as (e & He & Cg); [lra|].
    exists (Rmin d e). split; [now apply Rmin_pos|]. intros x y Hx Hy Hnear.
    assert (Nd : near d x y) by (intros i; eapply Rlt_le_trans; [apply Hnear | apply Rmin_l]).
    assert (Ne : near e x y) by (intros i; eapply Rlt_le_trans; [apply Hnear | apply Rmin_r]).
    generalize (Cf x y Hx Hy Nd) (Cg x y Hx Hy Ne). split_Rabs; lra.
Qed.

(** A continuous function is bounded and uniformly continuous on the range of f, by Heine's theorem. *)
Lemma regular_comp phi f : cont phi -> regular f -> regular (fun x => phi (f x)).
Proof.
  intros Hphi Hf L. destruct (Hf L) as ((a & Ha) & Uf).
  assert (Hrange : forall x, within L x -> - a <= f x <= a) by (intros; now apply Rabs_le_between, Ha).
  split.
  - destruct (bounded_continuity phi (- a) a) as (bound & Hbound); [intros; apply Hphi|].
    exists bound. intros x Hx. left. now apply Hbound, Hrange.
  - intros eps Heps.
    destruct (Heine_cor2 (f := phi) (a := - a) (b := a)) with (eps := mkposreal eps Heps) as (e & He).
    { intros. apply continuity_pt_filterlim, Hphi. }
    destruct (Uf e (cond_pos e)) as (d & Hd & Cf). exists d. split; [easy|]. intros. apply He; auto.
Qed.

Lemma regular_mult f g : regular f -> regular g -> regular (fun x => f x * g x).
Proof.
  intros Hf Hg. apply (regular_eq (fun x => (f x + g x) ^ 2 / 2 + (- f x ^ 2 / 2 + - g x ^ 2 / 2)));
    [|intros; field].
  apply regular_plus; [apply (regular_comp (fun t => t ^ 2 / 2)); auto using regular_plus|].
  apply regular_plus; apply (regular_comp (fun t => - t ^ 2 / 2)); auto.
Qed.

Lemma regular_sum {A} (l : list A) f :
  (forall a, regular (fun x => f a x)) -> regular (fun x => sum_over l (fun a => f a x)).
Proof. intros. induction l; simpl; auto using regular_const, regular_plus. Qed.

Lemma regular_prod {A} (l : list A) f :
  (forall a, regular (fun x => f a x)) -> regular (fun x => prod_over l (fun a => f a x)).
Proof. intros. induction l; simpl; auto using regular_const, regular_mult. Qed.

Lemma regular_update f i t : regular f -> regular (fun x => f (update x i t)).
Proof.
  intros Hf L. destruct (Hf (Rmax L (Rabs t))) as ((a & Ha) & Uf).
  assert (Hin : forall x, within L x -> within (Rmax L (Rabs t)) (update x i t))
    by eauto using within_update, Rmax_l, Rmax_r.
  split; [exists a; auto|]. intros eps (d & Hd & Cf)%Uf. exists d. split; [easy|].
  intros x y Hx Hy Hnear. apply Cf; auto. intros j. unfold update.
  destruct (Nat.eqb j i); [now rewrite Rminus_eq_0, Rabs_R0 | apply Hnear].
Qed.

Lemma regular_factor l : regular (factor l).
Proof. destruct l; apply regular_plus; auto using regular_coordinate, regular_const. Qed.

(** Proves [regular f] by following the shape of f. [auto] calls it. *)
Ltac prove_regular :=
  solve [ lazymatch goal with
  | H : regular ?f |- regular ?f => exact H
  | |- regular (fun _ => ?c) => apply regular_const
  | |- regular (fun x => x _) => apply regular_coordinate
  | |- regular (factor _) => apply regular_factor
  | |- regular (fun x => _ + _) => apply regular_plus
  | |- regular (fun x => _ - _) => apply regular_plus
  | |- regular (fun x => _ * _) => apply regular_mult
  | |- regular (fun x => _ / _) => apply regular_mult
  | |- regular (fun x => _ ^ ?k) => apply (regular_comp (fun t => t ^ k)); [prove_cont|]
  | |- regular (fun x => Rabs _) => apply (regular_comp Rabs); [exact continuous_Rabs|]
  | |- regular (fun x => sum_over _ _) => apply regular_sum; intro
  | |- regular (fun x => prod_over _ _) => apply regular_prod; intro
  | |- regular (fun x => ?f (update x _ _)) => apply (regular_update f)
  | |- regular (fun x => ?phi (@?f x)) =>
      lazymatch type of phi with
      | R -> R => apply (regular_comp phi f); [solve [auto]|]
      | _ => progress unfold weight, base_measure, F_C, G, H_C, H_clause
      end
  | |- _ => progress unfold weight, base_measure, F_C, G, H_C, H_clause
  end; prove_regular ].
#[export] Hint Extern 1 (regular _) => prove_regular : core.
