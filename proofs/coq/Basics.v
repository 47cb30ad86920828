(** What the analytic proofs need about finite sums and products, assignments and exp. *)

From Coq Require Export Lra Lia.
From Orthant Require Export Definitions ListSums.

Lemma le_div a b c : 0 < c -> a * c <= b -> a <= b / c.
Proof. intros Hc. apply (Rle_div_r a b c Hc). Qed.

Lemma div_le a b c : 0 < c -> a <= b * c -> a / c <= b.
Proof. intros Hc. apply (Rle_div_l a b c Hc). Qed.

Lemma mult_div_assoc a b c : a * (b / c) = a * b / c.
Proof. symmetry. apply Rmult_assoc. Qed.

(** * Sums and products *)

Section Lists.
  Context {A : Type}.
  Implicit Types (l : list A) (f g : A -> R).

  Lemma sum_filter p l f : sum_over (filter p l) f = sum_over l (fun a => if p a then f a else 0).
  Proof. induction l as [|a]; simpl; [|destruct (p a); simpl]; lra. Qed.

  Lemma sum_at_most l f c : (forall a, In a l -> f a <= c) -> sum_over l f <= INR (length l) * c.
  Proof. rewrite <- sum_const. apply sum_le. Qed.

  Lemma term_le_sum l f a : In a l -> (forall b, In b l -> 0 <= f b) -> f a <= sum_over l f.
  Proof.
    intros Ha H. destruct (in_split _ _ Ha) as (before & after & ->). rewrite sum_app. simpl.
    assert (0 <= sum_over before f) by (apply sum_nonneg; auto with datatypes).
    assert (0 <= sum_over after f) by (apply sum_nonneg; auto with datatypes). lra.
  Qed.

  (** One large term outweighs many slightly negative ones. *)
  Lemma sum_outweighed l f a loss :
    In a l -> 0 <= loss -> (forall b, In b l -> - loss <= f b) -> INR (length l) * loss <= f a ->
    0 <= sum_over l f.
  Proof.
    intros Ha Hloss Hall Hlarge.
    assert (H : f a + loss <= sum_over l (fun b => f b + loss)).
    { apply (term_le_sum l (fun b => f b + loss)); auto. intros b Hb. specialize (Hall b Hb). lra. }
    rewrite sum_plus, sum_const in H. lra.
  Qed.

  Lemma prod_eq l f g : (forall a, In a l -> f a = g a) -> prod_over l f = prod_over l g.
  Proof. induction l; simpl; intros; f_equal; auto. Qed.

  Lemma prod_const l c : prod_over l (fun _ => c) = c ^ length l.
  Proof. induction l; simpl; congruence. Qed.

  Lemma prod_mult l f g : prod_over l (fun a => f a * g a) = prod_over l f * prod_over l g.
  Proof. induction l; simpl; rewrite ?IHl; ring. Qed.

  Lemma prod_app l l' f : prod_over (l ++ l') f = prod_over l f * prod_over l' f.
  Proof. induction l; simpl; rewrite ?IHl; ring. Qed.

  Lemma prod_nonneg l f : (forall a, In a l -> 0 <= f a) -> 0 <= prod_over l f.
  Proof. induction l; simpl; intros; [lra | apply Rmult_le_pos; auto]. Qed.

  Lemma prod_le l f g : (forall a, In a l -> 0 <= f a <= g a) -> prod_over l f <= prod_over l g.
  Proof.
    induction l; simpl; intros H; [lra|].
    apply Rmult_le_compat; [| apply prod_nonneg; intros | |]; auto; apply H; auto.
  Qed.

  Lemma exp_sum l f : exp (sum_over l f) = prod_over l (fun a => exp (f a)).
  Proof. induction l; simpl; [apply exp_0 | rewrite exp_plus; congruence]. Qed.

  Lemma least_term l f : l <> [] -> exists a, In a l /\ forall b, In b l -> f a <= f b.
  Proof.
    induction l as [|a [|a' l] IH]; intros Hl; [easy | |].
    - exists a. split; [now left | intros b [<- | []]; lra].
    - destruct IH as (least & Hin & Hleast); [easy|]. destruct (Rle_dec (f a) (f least)).
      + exists a. split; [now left | intros b [<- | Hb%Hleast]; lra].
      + exists least. split; [now right | intros b [<- | Hb%Hleast]; lra].
  Qed.
End Lists.

(** * Variables and assignments *)

Lemma length_variables n : length (variables n) = n.
Proof. induction n; simpl; congruence. Qed.

Lemma update_same {A} (x : nat -> A) i a : update x i a i = a.
Proof. unfold update. now rewrite Nat.eqb_refl. Qed.

Lemma update_other {A} (x : nat -> A) i a j : j <> i -> update x i a j = x j.
Proof. unfold update. now intros ->%Nat.eqb_neq. Qed.

Lemma prod_single n i (f : nat -> R) :
  (i < n)%nat -> prod_over (variables n) (fun k => if Nat.eqb k i then f k else 1) = f i.
Proof.
  induction n; simpl; intros Hi; [lia|]. destruct (Nat.eqb_spec n i) as [-> | Hne].
  - rewrite (prod_eq _ _ (fun _ => 1)), prod_const, pow1; [ring|].
    intros k Hk%in_variables. destruct (Nat.eqb_spec k i); [lia | easy].
  - rewrite IHn by lia. ring.
Qed.

Definition agree (n : nat) (v w : assignment) : Prop := forall i, (i < n)%nat -> v i = w i.

Lemma count_assignments n : INR (length (assignments n)) = 2 ^ n.
Proof. induction n; simpl; [easy|]. rewrite app_length, !map_length, plus_INR. unfold assignment in *. lra. Qed.

Lemma assignments_complete n v : exists w, In w (assignments n) /\ agree n w v.
Proof.
  induction n as [|n (w & Hw & Hagree)].
  - eexists. split; [now left | easy].
  - exists (update w n (v n)). split.
    + apply in_or_app. destruct (v n); [right | left]; apply in_map_iff; eauto.
    + intros i Hi. unfold update. destruct (Nat.eqb_spec i n); [congruence | apply Hagree; lia].
Qed.

Lemma satisfied_clause v C c : satisfies v C = true -> In c C -> exists l, In l c /\ holds v l = true.
Proof. unfold satisfies. rewrite forallb_forall. intros H Hc. now apply existsb_exists, H. Qed.

Lemma violated_clause v C : satisfies v C = false -> exists c, In c C /\ forall l, In l c -> holds v l = false.
Proof.
  induction C as [|c C IH]; simpl; [easy|]. intros [Hc | (d & Hd & Hfalse)%IH]%Bool.andb_false_iff; [|eauto].
  exists c. split; [now left|]. intros l Hl. apply Bool.not_true_is_false. intros Htrue.
  enough (existsb (holds v) c = true) by congruence. apply existsb_exists. eauto.
Qed.

Lemma satisfies_agree n C v w : is_3cnf n C -> agree n w v -> satisfies v C = true -> satisfies w C = true.
Proof.
  intros HC Hagree Hv. apply forallb_forall. intros c Hc. apply existsb_exists.
  destruct (satisfied_clause v C c Hv Hc) as (l & Hl & Htrue). exists l. split; [easy|].
  apply (HC c Hc), Hagree in Hl. destruct l; simpl in *; congruence.
Qed.

Lemma listed_model n C : is_3cnf n C -> satisfiable C -> exists v, In v (assignments n) /\ satisfies v C = true.
Proof.
  intros HC (v & Hv). destruct (assignments_complete n v) as (w & Hw & Hagree). eauto using satisfies_agree.
Qed.

(** * The exponential *)

Lemma exp_mono x y : x <= y -> exp x <= exp y.
Proof. intros [H | ->]; [left; now apply exp_increasing | lra]. Qed.

Lemma exp_nonneg x : 0 <= exp x.
Proof. left. apply exp_pos. Qed.

(** Convexity, in the form in which Jensen's inequality is used. *)
Lemma exp_tangent a y : exp a * (1 + y - a) <= exp y.
Proof.
  replace y with (a + (y - a)) at 2 by ring. rewrite exp_plus.
  apply Rmult_le_compat_l; [apply exp_nonneg|]. generalize (exp_ineq1_le (y - a)). lra.
Qed.

Lemma exp_multiple n x : exp (INR n * x) = exp x ^ n.
Proof. now rewrite <- (length_variables n), <- sum_const, exp_sum, prod_const. Qed.

Lemma e_lower_bound : 65 / 24 <= exp 1.
Proof. generalize (exp_ge_taylor 1 4 ltac:(lra)). simpl. lra. Qed.

Lemma INR_at_least_1 n : (1 <= n)%nat -> 1 <= INR n.
Proof. apply (le_INR 1). Qed.

Lemma ln_at_least_1 y : 3 <= y -> 1 <= ln y.
Proof. intros. rewrite <- (ln_exp 1). apply ln_le; [apply exp_pos | generalize exp_le_3; lra]. Qed.
