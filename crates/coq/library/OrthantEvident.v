(** The tactics that close side conditions: [same], [follows] and [evident]. *)

Require Export OrthantBasics.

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
  | |- has_power _ _ => first [assumption | left; evident | right; left; evident | right; right; evident]
  | |- _ => solve [assumption | lra | apply exp_pos | apply factorial_pos | field; evident | nra]
  end.

(** Proves that two expressions are equal. *)
Ltac same := solve [reflexivity | lra | field; evident].

(** Proves a comparison that is another form of [H]. *)
Ltac follows H := generalize H; intro; evident.
