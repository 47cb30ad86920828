(** The tactics that close side conditions: [same], [follows] and [evident]. *)

Require Import OrthantNormal.
Require OrthantIntervals OrthantEnclose.
Require Export OrthantRanges.

Module Evident.

Module Range := OrthantEnclose.Range.

Definition signs_in (r : Range.range) : signs :=
  Signs (negb (Range.is_nonnegative r)) (negb (Range.nonzero r)) (negb (Range.is_nonpositive r)).

Definition oracle_of (s : store) : oracle :=
  Oracle (fun e => signs_in (range_of s e)) (fun e => shows s (Integer e))
    (fun e => OrthantIntervals.lowest_integer (bounds s e)).

Lemma oracle_of_right env s : valid env s -> right_oracle env (oracle_of s).
Proof.
  intros V e. split; [| apply (shows_sound env s (Integer e) V)]. pose proof (range_of_sound env s e V) as H.
  destruct (Range.signs_sound _ _ H) as [P N]. pose proof (Range.has_nonzero _ _ H) as Z.
  unfold allows. cbn [shown oracle_of signs_in may_be_negative may_be_zero may_be_positive].
  destruct (Rtotal_order (eval env e) 0) as [| []]; [left | right; left | right; right]; (split; [| easy]);
    apply negb_true_iff, not_true_iff_false; intros T; [apply P in T | apply Z in T | apply N in T]; lra.
Qed.

(** A way to decide a goal: by algebra alone, or also by ranges with so many bits. *)
Inductive method := Algebra | WithRanges (bits : positive).

(** Decides a goal. If it has a [source], then that is the last hypothesis. *)
Definition test (how : method) (source : bool) (hyps : list fact) (goal : fact) : bool :=
  let cut := if source then pred (length hyps) else length hyps in
  match how with
  | Algebra => by_algebra (skipn cut hyps) goal
  | WithRanges bits =>
      let s := store_of bits hyps in
      shows s Absurd ||| by_normal_forms (oracle_of s) (firstn cut hyps) (skipn cut hyps) goal
  end.

Theorem test_sound how source env hyps goal : test how source hyps goal = true -> entails env hyps goal.
Proof.
  unfold test. cbv zeta. generalize (if source then pred (length hyps) else length hyps). intros cut T H.
  pose proof H as parts. rewrite <- (firstn_skipn cut hyps) in parts. apply Forall_app in parts as [B F].
  destruct how as [| bits]; [now apply (by_algebra_sound env _ _ F) |]. apply (store_of_valid env bits) in H.
  apply lazy_or in T as [[]%(shows_sound env _ _ H) | T].
  revert T. apply by_normal_forms_sound; auto using oracle_of_right.
Qed.

(** Proves [entails env hyps goal]. The test runs now, so that the tactic can fail, and again at [Qed]. *)
Ltac run how source :=
  lazymatch goal with
  | |- entails ?env ?hyps ?goal =>
      lazymatch eval vm_compute in (test how source hyps goal) with
      | true => refine (test_sound how source env hyps goal _); vm_cast_no_check (@eq_refl bool true)
      end
  end.

Lemma has_power_nonnegative a b : 0 <= a -> 0 <= b -> has_power a b.
Proof. unfold has_power. lra. Qed.

Lemma has_power_integer a b : integer b -> 0 <= b \/ a <> 0 -> has_power a b.
Proof. unfold has_power. destruct (Rtotal_order a 0) as [| []]; tauto. Qed.

Lemma base_nonnegative a b : has_power a b -> floor b < b -> 0 <= a.
Proof. intros [| [| [_ ->%floor_integer]]]; lra. Qed.

Lemma base_nonzero a b : has_power a b -> b < 0 -> a <> 0.
Proof. unfold has_power. lra. Qed.

(** Replaces hypotheses [has_power a b] by what they say of [a]. Fails if none says anything. *)
Ltac open_powers :=
  progress repeat match goal with
  | H : has_power ?a ?b |- _ =>
      progress (try assert (0 <= a) by (apply (base_nonnegative a b H); ranges);
                try assert (a <> 0) by (apply (base_nonzero a b H); ranges));
      clear H
  end.

(** The methods, from the cheapest on. Few goals need more than 30 bits, which fit in a machine word. *)
Ltac rewriting source :=
  OrthantReify.reify; first [run Algebra source | run (WithRanges 30) source | run (WithRanges 160) source].

End Evident.

(** Proves that two expressions are equal. *)
Ltac same := solve [Evident.rewriting false | ranges | lra | Evident.open_powers; same].

(** Proves a comparison that is another form of [H]. *)
Ltac follows H :=
  solve [ let F := fresh "H" in pose proof H as F; Evident.rewriting true
        | ranges | lra | Evident.open_powers; follows H | progress subst; follows H ].

(** Proves a side condition. *)
Ltac evident :=
  lazymatch goal with
  | |- _ /\ _ => split; evident
  | |- True => exact I
  | |- Rbar_lt _ _ => cbn [Rbar_lt]; lazymatch goal with |- Rbar_lt _ _ => assumption | _ => evident end
  | |- Rbar_le _ _ => cbn [Rbar_le]; lazymatch goal with |- Rbar_le _ _ => assumption | _ => evident end
  | |- has_power _ _ =>
      solve [ assumption | left; evident | apply Evident.has_power_nonnegative; evident
            | apply Evident.has_power_integer; [evident | first [left; evident | right; evident]] ]
  | |- _ = _ => first [assumption | same]
  | |- _ =>
      solve [ assumption | ranges | OrthantReify.reify; Evident.run (Evident.WithRanges 30) false | lra
            | Evident.open_powers; evident ]
  end.
