(** A tactic for polynomial inequalities in one variable t >= 0.

    A polynomial of degree d is nonnegative on [a, b] if it is a nonnegative combination of the products
    (t - a)^j (b - t)^(d - j), and on [a, oo) if it is one of the powers (t - a)^j. [lra] finds the combination. *)

From Orthant Require Import Basics.

Lemma bernstein_nonneg t a b j k : a <= t -> t <= b -> 0 <= (t - a) ^ j * (b - t) ^ k.
Proof. intros. apply Rmult_le_pos; apply pow_le; lra. Qed.

Lemma shifted_power_nonneg t a j : a <= t -> 0 <= (t - a) ^ j.
Proof. intros. apply pow_le. lra. Qed.

Ltac add_products low high j k :=
  generalize (bernstein_nonneg _ _ _ j k low high);
  lazymatch j with O => idtac | S ?i => add_products low high i (S k) end.

Ltac add_powers low j :=
  generalize (shifted_power_nonneg _ _ j low);
  lazymatch j with O => idtac | S ?i => add_powers low i end.

Ltac split_at cuts low degree :=
  lazymatch type of low with _ <= ?t =>
    lazymatch cuts with
    | [] => add_powers low degree; clear; lra
    | ?cut :: ?rest =>
        let side := fresh in
        destruct (Rle_or_lt t cut) as [side | side];
        [add_products low side degree O; clear; lra | apply Rlt_le in side; split_at rest side degree]
    end
  end.

(** [low] proves [0 <= t]. The half-line is cut at each of [cuts], which are increasing and in twentieths:
    [lra] does not reduce fractions while it expands a power, so it is far quicker on integers. *)
Ltac bernstein low degree cuts :=
  lazymatch type of low with 0 <= ?t =>
    let scaled := fresh in assert (scaled : 0 <= 20 * t) by (clear - low; lra); split_at cuts scaled degree
  end.
