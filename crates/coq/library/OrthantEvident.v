(** The tactics that close side conditions: [same], [follows] and [evident]. *)

Require Export OrthantBasics.
Require Import OrthantReify OrthantNormal.

Module Evident.

(** Decides a goal. The last hypothesis is the one that it follows from, if there is a [source]. *)
Definition test (source : bool) (hyps : list fact) (goal : fact) : bool :=
  let cut := if source then pred (length hyps) else length hyps in
  let (background, focus) := (firstn cut hyps, skipn cut hyps) in
  match goal, focus with Equal _ _, _ | _, _ :: _ => by_algebra focus goal | _, [] => false end |||
  by_normal_forms no_ranges background focus goal.

Theorem test_sound source env hyps goal : test source hyps goal = true -> entails env hyps goal.
Proof.
  unfold test. cbv zeta. generalize (if source then pred (length hyps) else length hyps). intros cut T H.
  rewrite <- (firstn_skipn cut hyps) in H. apply Forall_app in H as [B F]. apply lazy_or in T as [T | T].
  - apply (by_algebra_sound env _ _ F). destruct goal, skipn; exact T || discriminate T.
  - revert T. apply by_normal_forms_sound; try easy. split; [apply allows_Any | easy].
Qed.

Ltac run source :=
  OrthantReify.reify;
  lazymatch goal with
  | |- entails ?env ?hyps ?goal =>
      lazymatch eval vm_compute in (test source hyps goal) with
      | true => exact_no_check (test_sound source env hyps goal (@eq_refl bool true <: test source hyps goal = true))
      end
  end.

Lemma has_power_nonnegative a b : 0 <= a -> 0 <= b -> has_power a b.
Proof. unfold has_power. lra. Qed.

Lemma has_power_integer a b : integer b -> 0 <= b \/ a <> 0 -> has_power a b.
Proof. unfold has_power. destruct (Rtotal_order a 0) as [| []]; tauto. Qed.

End Evident.

(** Proves [integer t] from the form of [t]. *)
Ltac whole :=
  repeat first
    [ assumption | apply integer_IZR | apply integer_INR | apply integer_floor | apply integer_ceil
    | apply integer_factorial | simple apply integer_minus | simple apply integer_plus
    | simple apply integer_opp | simple apply integer_mult | simple apply integer_pow ].

(** Proves a side condition. *)
Ltac evident :=
  lazymatch goal with
  | |- _ /\ _ => split; evident
  | |- True => exact I
  | |- Rbar_lt _ _ => cbn [Rbar_lt]; evident
  | |- Rbar_le _ _ => cbn [Rbar_le]; evident
  | |- integer _ => solve [whole]
  | |- has_power ?a ?b =>
      solve [ assumption | left; evident | apply Evident.has_power_nonnegative; evident
            | apply Evident.has_power_integer; [evident | first [left; evident | right; evident]] ]
  | |- _ => solve [assumption | Evident.run false | lra | field; evident | nra]
  end.

(** Proves that two expressions are equal. *)
Ltac same := solve [Evident.run false | lra | field; evident].

(** Proves a comparison that is another form of [H]. *)
Ltac follows H := let F := fresh "H" in pose proof H as F; solve [Evident.run true | evident].
