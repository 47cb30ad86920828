(** The hypotheses of [roots] and [lemma_A2] can be met, and the norms of [lemma_4_2] have the values
    that one computes by hand. *)

From Coq Require Import Lra Lia.
From Orthant Require Import Definitions Legendre Gram CubeMean.

(** The paper's example after Definition 3.1. *)
Definition one_clause : formula := [[Pos 0; Pos 1; Neg 2]].

Example one_clause_is_3cnf : is_3cnf 3 one_clause.
Proof. intros c [<-|[]]. split; [easy|]. intros l [<-|[<-|[<-|[]]]]; simpl; lia. Qed.

Example a_root : F_C 3 one_clause 1 1 (vertex (fun _ => true)) = 0.
Proof. unfold F_C, G, vertex. cbn. ring. Qed.

Example not_a_root : F_C 3 one_clause 1 1 (vertex (fun i => Nat.eqb i 2)) = 64.
Proof. unfold F_C, G, vertex. cbn. ring. Qed.

Example all_ones x : polynomial 2 1 (fun _ => 1) x = 1 + x 0%nat + x 1%nat.
Proof. cbn. ring. Qed.

Example its_monomial_norm : monomial_norm2 2 1 (fun _ => 1) = 3.
Proof. cbn. ring. Qed.

Example its_mean_square : L2_norm2 2 (polynomial 2 1 (fun _ => 1)) = 5 / 3.
Proof. rewrite (proj2 (mean_square _ _ _)). cbn. unfold moment. simpl. field. Qed.
