(** Examples of the tactics for sums and integrals. *)

Require Import OrthantIntegrals.

Goal sum 1 3 (fun k => k ^ 2) = 14.
Proof. assert_fails (write_out 1 4). assert_fails (write_out 0 3). write_out 1 3. lra. Qed.

Goal forall n, product (n - 1) (n + 1) (fun k => k) = n ^ 3 - n.
Proof. intros n. write_out (n - 1) 3. ring. Qed.

Goal forall k, 2 <= k <= 2 -> sum (-1) k exp = exp (-1) + 1 + exp 1 + exp 2.
Proof. intros k H. write_out_as (-1) [exp (-1); 1; exp 1; exp 2]; auto using exp_0. Qed.

Goal sum 5 4 exp = 0.
Proof. write_out 5 0. reflexivity. Qed.

Goal forall n, sum 0 n (fun k => 3 * k - exp k) = 3 * sum 0 n (fun k => k) - sum 0 n exp.
Proof. intros n. linearly [(3, fun k => k); (-1, exp)]; [evident | intros; ring | ring]. Qed.

Goal forall f g, integrable 0 p_infty f -> integrable 0 p_infty g ->
  integral 0 p_infty (fun x => 2 * (f x + g x)) = 2 * integral 0 p_infty f + 2 * integral 0 p_infty g.
Proof. intros f g Hf Hg. linearly [(2, f); (2, g)]; [exact Hf | exact Hg | intros; ring]. Qed.

Goal forall x, between p_infty 1 x -> 1 < x.
Proof. intros x H. inside H. assumption. Qed.

Goal forall (a x : R), between 0 a x -> 0 < x * (a - x).
Proof. intros a x H. inside H. assert_fails (assert (0 < x) by assumption). lra. Qed.

Goal forall f, integral m_infty 1 f = 2 * integral 0 p_infty (fun x => f (1 - 2 * x)).
Proof.
  intros f. replace 2 with (- -2) at 1 by ring.
  apply (rule_rescale_mirrored 1 (-2)); [lra | same_limit | same_limit | intros; f_equal; ring].
Qed.
