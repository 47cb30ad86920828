(** The normal form of an expression. Each function is simplified by the signs that are known. *)

Require Export OrthantNormalProducts.

Definition halve (p : poly) : poly := mul (of_Q (1 # 2)) p.
Definition opaque (op : unary) (e : expr) : poly := of_atom (Opaque (Unary op e)).

(** The polynomial's constant part, rounded down. *)
Definition whole_offset (p : poly) : bigZ := (snd (split_constant (parts p)) / denominator p)%bigZ.

Definition coefficient (p : poly) (c : bigZ) : Q :=
  if (denominator p =? 1)%bigZ then BigZ.to_Z c # 1
  else Qred ((BigZ.to_Z c # 1) / (BigZ.to_Z (denominator p) # 1)).

Definition as_rational (p : poly) : option Q :=
  match parts p with [] => Some 0%Q | [([], c)] => Some (coefficient p c) | _ => None end.

(** The polynomial as a natural number, if it is one of at most [limit]. *)
Definition as_count (limit : Z) (p : poly) : option nat :=
  match as_rational p with
  | Some (k # 1) => if (0 <=? k)%Z &&& (k <=? limit)%Z then Some (Z.to_nat k) else None
  | _ => None
  end.

Fixpoint number_factorial (k : nat) : bigZ :=
  match k with O => 1 | S j => BigZ.of_Z (Z.of_nat k) * number_factorial j end%bigZ.

Definition is_pi (m : monomial) : bool := is_Eq (compare_monomials m [(Opaque Pi, Degree true 1)]).
Definition times_pi (q : Q) : poly := mul (of_Q q) (of_atom (Opaque Pi)).
Definition half_root (n : bigZ) : poly := halve (of_monomial [(Number n, Degree false (1 # 2))]).

(** Multiples of π, each with its sine and its cosine. *)
Definition known_angles : list (Q * (poly * poly)) :=
  [(0%Q, (of_Z 0, of_Z 1)); (1 # 6, (halve (of_Z 1), half_root 3)); (1 # 4, (half_root 2, half_root 2));
   (1 # 3, (half_root 3, halve (of_Z 1)))].

Definition is_sum (e : expr) : bool := match e with Binary (Add | Sub) _ _ => true | _ => false end.

Section Functions.
  Context (K : knowledge).
  Local Notation settle := (settle K).
  Local Notation to_expr := (to_expr K).
  Local Notation is_whole := (is_whole K).
  Local Notation has := (has K).
  Local Notation shown := (shown (ranges K)).

  Definition whole_power (p : poly) (k : Z) : poly :=
    match k with 0%Z => of_Z 1 | 1%Z => p | _ => raise K (whole_degree k) p end.

  Definition divide (p q : poly) : poly := multiply K p (whole_power q (-1)).

  (** |p|^q *)
  Definition normal_root (q : Q) (p : poly) : poly := raise K (Degree false q) (joined K p).

  (** Here and below, [s] are signs that [p] is known to have. *)
  Definition normal_abs (s : signs) (p : poly) : poly :=
    let s := signs_of K (fun s => within s Nonnegative ||| within s Nonpositive) s p in
    if within s Nonnegative then p else if within s Nonpositive then opp p else raise K (Degree false 1) p.

  (** The logarithm of |p|, for p ≠ 0. *)
  Definition log_size (p : poly) : poly :=
    let log a := match a with Exponential m => of_monomial m | _ => of_atom (Logarithm a) end in
    fold_right (fun f => add (mul (of_Q (exponent (snd f))) (log (fst f)))) (of_Z 0)
      (snd (with_primes K (reduce (joined K p)))).

  (** exp(c m) is a power of exp m, or of |a| if m is ln |a|. *)
  Definition exp_part (q : Q) (m : monomial) : factor :=
    let d := Degree (is_odd_integer q) q in
    match m with
    | [(Logarithm a, Degree true (1 # 1))] =>
        if is_nonzero K a then (a, Degree false q) else (Exponential m, d)
    | _ => (Exponential m, d)
    end.

  Definition normal_exp (p : poly) : poly :=
    let p := settle p in
    of_monomial (fold_right (fun t => times [exp_part (coefficient p (snd t)) (fst t)]) [] (parts p)).

  (** The parts of [p] that are integers, with its constant rounded down. *)
  Definition whole_parts (p : poly) : list poly :=
    let varying := map (fun t => Poly [t] (over p)) (fst (split_constant (parts p))) in
    filter is_whole (constant (whole_offset p) :: varying).

  Definition total (ps : list poly) : poly := fold_right add (of_Z 0) ps.

  Definition plain_alternating (p : poly) : poly :=
    if is_zero p then of_Z 1 else if is_zero (sub p (of_Z 1)) then of_Z (-1)
    else of_atom (Opaque (Binary Power (Int (-1)) (to_expr p))).

  (** The integer [p] less an even number, with the coefficient 0 or 1 if that is possible. *)
  Definition parity (p : poly) : poly :=
    let bare := of_monomial (fst (as_part p)) in
    if is_whole (halve p) then of_Z 0 else if is_whole (halve (sub p bare)) then bare else p.

  (** (-1)^p *)
  Definition alternating (p : poly) : poly :=
    let wholes := whole_parts p in
    let rest := plain_alternating (sub p (total wholes)) in
    fold_right (fun n => mul (plain_alternating (parity n))) rest wholes.

  Definition variable_power (s : signs) (a b : poly) : poly :=
    let s := signs_of K is_definite s a in
    let size (_ : unit) := normal_exp (multiply K b (log_size a)) in
    let n := settle b in
    if within s Positive then size tt
    else if within s Negative &&& is_whole n then mul (alternating n) (size tt)
    else if within s Zero &&& has Nonzero Any b then of_Z 0
    else if is_whole (halve n) then
      if within s Nonzero then size tt
      else of_atom (Opaque (Binary Power (to_expr (settle (normal_abs s a))) (to_expr n)))
    else of_atom (Opaque (Binary Power (to_expr (settle a)) (to_expr n))).

  Definition normal_power (s : signs) (a b : poly) : poly :=
    match as_rational (settle b) with
    | Some (k # 1) => whole_power a k
    | Some q => if negb (Qeq_bool q 0) &&& has Nonnegative s a then normal_root q a else variable_power s a b
    | None => variable_power s a b
    end.

  Definition normal_floor (p : poly) : poly :=
    let p := settle p in
    if is_whole p then p else
    let whole := total (whole_parts p) in
    let rest := sub p whole in
    let guess := estimate (ranges K) (to_expr rest) in
    let fits k := has Nonnegative Any (sub rest (of_Z k)) &&& has Positive Any (sub (of_Z (k + 1)) rest) in
    add whole
      match find fits [guess; guess + 1]%Z with Some k => of_Z k | None => opaque Floor (to_expr rest) end.

  Fixpoint normal_falling (n : poly) (k : nat) : poly :=
    match k with O => of_Z 1 | S j => multiply K (normal_falling n j) (sub n (of_Z (Z.of_nat j))) end.

  (** (m + c)! is written with m! if that is defined. *)
  Definition normal_factorial (s : signs) (n : poly) : poly :=
    match as_count 3000 n with
    | Some k => constant (number_factorial k)
    | None =>
        let c := constant (whole_offset n) in
        let m := sub n c in
        let plain n := opaque Factorial (to_expr n) in
        match as_count 64 c, as_count 64 (opp c) with
        | Some (S _ as k), _ =>
            if is_whole m &&& has Nonnegative Any m then mul (plain m) (factored K (normal_falling n k))
            else plain n
        | _, Some (S _ as k) =>
            if is_whole n &&& has Nonnegative s n then divide (plain m) (normal_falling m k) else plain n
        | _, _ => plain n
        end
    end.

  Definition small_binom (n : poly) (k : nat) : poly :=
    divide (normal_falling n k) (constant (number_factorial k)).

  (** The signs are those of n, of k and of n - k. *)
  Definition normal_binom (sn sk sr : signs) (n k : poly) : poly :=
    let rest := sub n k in
    let natural := is_whole n &&& is_whole k &&& has Nonnegative sn n in
    let limit := if is_constant n then 640%Z else 64%Z in
    if has Negative sk k ||| (natural &&& has Negative sr rest) then of_Z 0 else
    match as_count limit k, (if natural then as_count limit rest else None) with
    | Some j, _ | None, Some j => small_binom n j
    | None, None =>
        if is_whole n &&& is_whole k &&& has Nonnegative sk k &&& has Nonnegative sr rest
        then divide (normal_factorial Nonnegative n)
          (multiply K (normal_factorial Nonnegative k) (normal_factorial Nonnegative rest))
        else of_atom (Opaque (Binary Binom (to_expr n) (to_expr k)))
    end.

  (** The sine and the cosine of [p], whose multiple of π is below π/2. *)
  Definition reduced_wave (p : poly) : poly * poly :=
    match find (fun angle => is_zero (sub p (times_pi (fst angle)))) known_angles with
    | Some (_, values) => values
    | None => let e := to_expr p in (opaque Sin e, opaque Cos e)
    end.

  (** The sine and the cosine of [p], with its quarter turns taken out. *)
  Definition turned_wave (p : poly) : poly * poly :=
    let halves :=
      match find (fun t => is_pi (fst t)) (parts p) with Some (_, c) => 2 * c | None => 0 end%bigZ in
    let turns := BigZ.to_Z (halves / denominator p) in
    Nat.iter (Z.to_nat (turns mod 4)) (fun wave => (snd wave, opp (fst wave)))
      (reduced_wave (sub p (times_pi (turns # 2)))).

  Definition normal_wave (p : poly) : poly * poly :=
    let p := settle p in
    if leads_with_minus (filter (fun t => negb (is_pi (fst t))) (parts p))
    then let wave := turned_wave (opp p) in (opp (fst wave), snd wave) else turned_wave p.

  Definition normal_atan (p : poly) : poly :=
    let p := settle p in
    let plain p :=
      if is_zero p then p else if is_zero (sub p (of_Z 1)) then times_pi (1 # 4)
      else opaque Atan (to_expr p) in
    if leads_with_minus (parts p) then opp (plain (opp p)) else plain p.

  (** [p] is the normal form of [a]. *)
  Definition normal_unary (op : unary) (a : expr) (p : poly) : poly :=
    match op with
    | Neg => opp p
    | Inv => whole_power p (-1)
    | Exp => normal_exp p
    | Ln => if has Positive (shown a) p then log_size p else opaque Ln (to_expr (settle p))
    | Sqrt => if has Nonnegative (shown a) p then normal_root (1 # 2) p else opaque Sqrt (to_expr (settle p))
    | Abs => normal_abs (shown a) p
    | Floor => normal_floor p
    | Ceil => opp (normal_floor (opp p))
    | Factorial => normal_factorial (shown a) (settle p)
    | Sin => fst (normal_wave p)
    | Cos => snd (normal_wave p)
    | Atan => normal_atan p
    end.

  Definition summand (e : expr) (p : poly) : poly := if is_sum e then p else settle p.

  Definition normal_binary (op : binary) (a b : expr) (p q : poly) : poly :=
    let extreme combine :=
      let (p, q) := (settle p, settle q) in
      halve (combine (add p q) (settle (normal_abs (shown (Binary Sub a b)) (sub p q)))) in
    match op with
    | Add => add (summand a p) (summand b q)
    | Sub => sub (summand a p) (summand b q)
    | Mul => multiply K p q
    | Div => divide p q
    | Power => normal_power (shown a) p q
    | Min => extreme sub
    | Max => extreme add
    | Binom => normal_binom (shown a) (shown b) (shown (Binary Sub a b)) (settle p) (settle q)
    end.

  (** The outermost product is not multiplied out yet: [settle] does that. *)
  Fixpoint normal (e : expr) : poly :=
    match e with
    | Var _ | Pi => of_atom (Opaque e)
    | Int n => of_Z n
    | Pow a n => whole_power (normal a) (Z.of_nat n)
    | Unary op a => normal_unary op a (normal a)
    | Binary op a b => normal_binary op a b (normal a) (normal b)
    end.

  (** * Proofs *)

  Context (env : list R) (right : right_knowledge env K).
  Local Notation V := (value env).
  Local Notation M := (monomial_value env).

  (** Computes the value of a polynomial from those of its operands. *)
  Local Ltac values :=
    unfold normal_root; repeat first
      [ rewrite add_value | rewrite sub_value | rewrite opp_value | rewrite mul_value | rewrite of_Z_value
      | rewrite (settle_value K env right) | rewrite (multiply_value K env right)
      | rewrite (raise_value K env right)
      | rewrite (factored_value K env right) | rewrite (to_expr_value K env right) | rewrite constant_value
      | rewrite (joined_value K env right) | rewrite of_Q_value
      | rewrite of_atom_value; cbn [atom_value eval unary_function binary_function] ].

  Local Opaque add sub opp mul of_Z of_Q of_atom of_monomial constant.

  Lemma has_spec s p : allows s (V p) ->
    (has Positive s p = true -> 0 < V p) /\ (has Negative s p = true -> V p < 0) /\
    (has Nonnegative s p = true -> 0 <= V p) /\ (has Nonzero s p = true -> V p <> 0).
  Proof. intros S. repeat split; intros H%(has_sound K env right _ _ _ S); cases H; easy || lra. Qed.

  Lemma halve_value p : V (halve p) = V p / 2.
  Proof. unfold halve. values. unfold Q2R. cbn [Qnum Qden]. lra. Qed.

  Lemma opaque_value op p : V (opaque op (to_expr p)) = unary_function op (V p).
  Proof. unfold opaque. now values. Qed.

  Lemma coefficient_value p c : Q2R (coefficient p c) = number c / number (denominator p).
  Proof.
    unfold coefficient. destruct (number_eqb (denominator p) 1) as [-> | _].
    - rewrite Q2R_whole, number_1. unfold number. lra.
    - rewrite Q2R_red, Q2R_div, !Q2R_whole; [easy |]. intros E%Qeq_eqR. rewrite !Q2R_whole in E.
      pose proof (denominator_pos p) as H. unfold number in H. lra.
  Qed.

  Lemma as_rational_value p q : as_rational p = Some q -> V p = Q2R q.
  Proof.
    unfold as_rational, value. destruct (parts p) as [| [[] c] []]; try discriminate; intros [= <-];
      rewrite ?coefficient_value, ?Q2R_whole; cbn [parts_with monomial_with]; lra.
  Qed.

  Lemma as_count_value limit p k : as_count limit p = Some k -> V p = INR k.
  Proof.
    unfold as_count. destruct as_rational as [[n []] |] eqn:E; try discriminate. case_and T; [| easy].
    apply lazy_and in T as [T%Z.leb_le _]. intros [= <-].
    now rewrite (as_rational_value _ _ E), Q2R_whole, INR_IZR_INZ, Z2Nat.id.
  Qed.

  Lemma whole_power_value p k : V (whole_power p k) = powerRZ (V p) k.
  Proof. destruct k as [| [] |]; cbn [whole_power]; values; rewrite ?raised_whole, ?powerRZ_1; easy. Qed.

  Lemma inverse_value p : V (whole_power p (-1)) = / V p.
  Proof. rewrite whole_power_value. cbn [powerRZ]. now rewrite pow_1. Qed.

  Lemma divide_value p q : V (divide p q) = V p / V q.
  Proof. unfold divide. values. now rewrite inverse_value. Qed.

  Lemma normal_abs_value s p : allows s (V p) -> V (normal_abs s p) = Rabs (V p).
  Proof.
    intros S. unfold normal_abs. set (t := signs_of _ _ _ _). cbv zeta.
    destruct (within_spec t (V p)) as (_ & _ & A & B & _); [now apply signs_of_allows |].
    destruct (within t Nonnegative); [now rewrite Rabs_pos_eq by auto |].
    destruct (within t Nonpositive); values; [now rewrite Rabs_left1 by auto |].
    rewrite raised_power; rewrite Q2R_whole; [apply power_1 | lra].
  Qed.

  Lemma log_size_value p : V p <> 0 -> V (log_size p) = ln (Rabs (V p)).
  Proof.
    unfold log_size. rewrite <- (joined_value K env right p), <- (reduce_value env (joined K p)).
    destruct with_primes as [minus m] eqn:E. rewrite (with_primes_value K env _ _ _ E). cbn [snd]. clear E.
    intros N. replace (Rabs _) with (Rabs (M m)) by (destruct minus; [rewrite <- Rabs_Ropp |]; f_equal; ring).
    apply Rmult_neq_0_reg in N as [_ N].
    induction m as [| [a d] m IH]; cbn [fold_right monomial_with fst snd] in *; values;
      [now rewrite Rabs_R1, ln_1 |].
    apply Rmult_neq_0_reg in N as [A N]. rewrite (IH N), Rabs_mult, ln_mult by now apply Rabs_pos_lt. f_equal.
    replace (V _) with (ln (Rabs (atom_value env a))).
    - revert A. by_sign (atom_value env a); [rewrite (Rabs_left (atom_value env a)) by easy | easy |
        rewrite (Rabs_right (atom_value env a)) by lra]; intros _;
        [replace (Rabs _) with (Rabs (exp (Q2R (exponent d) * ln (- atom_value env a))))
          by (destruct (odd d); [rewrite <- Rabs_Ropp |]; f_equal; ring) |];
        now rewrite Rabs_pos_eq, ln_exp by apply Rlt_le, exp_pos.
    - destruct a; values; try reflexivity. cbn [atom_value].
      now rewrite of_monomial_value, Rabs_pos_eq, ln_exp by apply Rlt_le, exp_pos.
  Qed.

  Lemma exp_part_value q m : M [exp_part q m] = exp (Q2R q * M m).
  Proof.
    assert (plain : forall o, M [(Exponential m, Degree o q)] = exp (Q2R q * M m)).
    { intros o. cbn [monomial_with atom_value].
      now rewrite raised_positive, ln_exp, Rmult_1_r by apply exp_pos. }
    destruct m as [| [[| | a | |] [[] [[| [] |] []]]] []]; try apply plain. cbn [exp_part].
    destruct is_nonzero eqn:N; [| apply plain]. apply (is_nonzero_sound K env right) in N.
    cbn [monomial_with atom_value].
    now rewrite raised_1, raised_even, raised_positive, !Rmult_1_r by now apply Rabs_pos_lt.
  Qed.

  Lemma normal_exp_value p : V (normal_exp p) = exp (V p).
  Proof.
    unfold normal_exp. rewrite <- (settle_value K env right p). generalize (settle p). intros r.
    rewrite of_monomial_value. unfold value, Rdiv.
    induction (parts r) as [| [m c] l IH]; cbn [fold_right parts_with fst snd];
      [now rewrite Rmult_0_l, exp_0 |].
    rewrite times_value, IH, exp_part_value, coefficient_value, <- exp_plus. f_equal. lra.
  Qed.

  Lemma whole_parts_integer p : Forall (fun n => integer (V n)) (whole_parts p).
  Proof. apply Forall_forall. now intros n [_ H%(is_whole_sound K env right)]%filter_In. Qed.

  Lemma total_integer ps : Forall (fun n => integer (V n)) ps -> integer (V (total ps)).
  Proof. induction 1; cbn [total fold_right]; values; auto using integer_IZR, integer_plus. Qed.

  Lemma power_negative a b : a < 0 -> power a b = powerRZ a (Raux.Zfloor b).
  Proof. intros. unfold power. now repeat destruct Rlt_dec; try lra. Qed.

  Lemma alternating_shift x n : integer n -> power (-1) (x + n) = power (-1) x * power (-1) n.
  Proof.
    intros I. rewrite !power_negative, <- powerRZ_add by lra. f_equal. apply eq_IZR. rewrite plus_IZR.
    fold (floor (x + n)) (floor x) (floor n). now rewrite floor_shift, (floor_integer n).
  Qed.

  Lemma alternating_even n : integer (n / 2) -> power (-1) n = 1.
  Proof.
    intros I. replace n with (n / 2 + n / 2) by lra. rewrite alternating_shift by easy.
    destruct (power_of_minus_1 (n / 2)) as [-> | ->]; ring.
  Qed.

  Lemma is_even_sound p : is_whole (halve p) = true -> integer (V p / 2) /\ integer (V p).
  Proof.
    intros H%(is_whole_sound K env right). rewrite halve_value in H. split; [easy |].
    replace (V p) with (V p / 2 + V p / 2) by lra. now apply integer_plus.
  Qed.

  Lemma alternating_value p : V (alternating p) = power (-1) (V p).
  Proof.
    assert (plain : forall p, V (plain_alternating p) = power (-1) (V p)).
    { intros q. unfold plain_alternating. destruct is_zero eqn:Z; [| clear Z; destruct is_zero eqn:Z]; values;
        try apply (is_zero_value env) in Z; [now rewrite Z, power_0 | | easy].
      rewrite sub_value, of_Z_value in Z. replace (V q) with 1 by lra. now rewrite power_1. }
    assert (reduced : forall n, power (-1) (V (parity n)) = power (-1) (V n)).
    { intros n. unfold parity. destruct (is_whole (halve n)) eqn:E.
      - values. rewrite power_0. symmetry. now apply alternating_even, is_even_sound.
      - generalize (of_monomial (fst (as_part n))). intros bare. cbv zeta. clear E.
        destruct (is_whole (halve (sub n bare))) eqn:E; [| easy]. apply is_even_sound in E as [E I].
        replace (V n) with (V bare + V (sub n bare)) by (values; ring).
        now rewrite alternating_shift, (alternating_even _ E), Rmult_1_r. }
    unfold alternating. cbv zeta. generalize (whole_parts_integer p). generalize (whole_parts p). intros ns I.
    replace (V p) with (V (sub p (total ns)) + V (total ns)) by (values; ring).
    generalize (sub p (total ns)). intros r.
    induction I as [| n ns I _ IH]; cbn [fold_right total]; values; [now rewrite plain, Rplus_0_r |].
    fold (total ns). rewrite IH, plain, reduced, Rmult_comm, <- alternating_shift by easy. f_equal. ring.
  Qed.

  Lemma power_split a n : a < 0 -> integer n -> power a n = power (-1) n * power (Rabs a) n.
  Proof. intros A [k ->]. rewrite !power_IZR, <- powerRZ_mult, Rabs_left by easy. f_equal. ring. Qed.

  Lemma variable_power_value s a b : allows s (V a) -> V (variable_power s a b) = power (V a) (V b).
  Proof.
    intros S%(signs_of_allows K env right is_definite). unfold variable_power. cbv zeta.
    revert S. generalize (signs_of K is_definite s a). intros t S.
    destruct (within_spec _ _ S) as (P & N & _ & _ & NZ & Z).
    assert (size : V a <> 0 -> V (normal_exp (multiply K b (log_size a))) = power (Rabs (V a)) (V b)).
    { intros H. rewrite normal_exp_value. values.
      now rewrite log_size_value, power_exp by auto using Rabs_pos_lt. }
    destruct (within t Positive); [specialize (P eq_refl); now rewrite size, Rabs_right by lra |].
    case_and T.
    { apply lazy_and in T as [T%N I%(is_whole_sound K env right)]. revert I. values. intros I.
      rewrite alternating_value, size by lra. values. now rewrite <- power_split. }
    clear T. case_and T.
    { apply lazy_and in T as [->%Z T%(has_spec Any b (allows_Any _))]. values. now rewrite power_of_0. }
    destruct (is_whole (halve _)) eqn:E; [| now values]. apply is_even_sound in E. revert E. values.
    intros [E I].
    replace (power (V a) (V b)) with (power (Rabs (V a)) (V b)).
    - destruct (within t Nonzero); [auto |]. values. now rewrite normal_abs_value.
    - destruct (Rlt_le_dec (V a) 0); [| now rewrite Rabs_pos_eq].
      now rewrite (power_split (V a)), alternating_even, Rmult_1_l.
  Qed.

  Lemma normal_power_value s a b : allows s (V a) -> V (normal_power s a b) = power (V a) (V b).
  Proof.
    intros S. unfold normal_power. destruct as_rational as [q |] eqn:E; [| now apply variable_power_value].
    apply as_rational_value in E. rewrite (settle_value K env right) in E.
    assert (V (if negb (Qeq_bool q 0) &&& has Nonnegative s a then normal_root q a
               else variable_power s a b) = power (V a) (V b)) as root.
    { case_and T; [| now apply variable_power_value]. apply lazy_and in T as [N H%(has_spec s a S)]. values.
      rewrite raised_power, Rabs_pos_eq, E; try easy. rewrite <- (Q2R_whole 0). intros Z%eqR_Qeq%Qeq_eq_bool.
      now rewrite Z in N. }
    destruct q as [k []]; try exact root. now rewrite whole_power_value, E, Q2R_whole, power_IZR.
  Qed.

  Lemma normal_floor_value p : V (normal_floor p) = floor (V p).
  Proof.
    unfold normal_floor. rewrite <- (settle_value K env right p). generalize (settle p). intros r. cbv zeta.
    destruct (is_whole r) eqn:W; [symmetry; now apply floor_integer, (is_whole_sound K) |].
    generalize (total_integer _ (whole_parts_integer r)). generalize (total (whole_parts r)). intros n I.
    replace (V r) with (V (sub r n) + V n) by (values; ring). generalize (sub r n). intros rest.
    rewrite floor_shift, add_value, Rplus_comm by easy. f_equal.
    destruct find as [k |] eqn:F; [| apply opaque_value]. apply find_some in F as [_ [A B]%lazy_and].
    apply (has_spec Any _ (allows_Any _)) in A, B. revert A B. values. rewrite plus_IZR. intros A B.
    symmetry. apply floor_unique; [apply integer_IZR | lra].
  Qed.

  Lemma normal_falling_value n k : V (normal_falling n k) = falling (V n) k.
  Proof. induction k as [| k IH]; cbn [normal_falling falling]; values; now rewrite ?IH, <- ?INR_IZR_INZ. Qed.

  Lemma number_factorial_value k : number (number_factorial k) = INR (Factorial.fact k).
  Proof.
    induction k as [| k IH]; [easy |]. cbn [number_factorial].
    now rewrite fact_simpl, mult_INR, number_mul, number_of_Z, IH, <- INR_IZR_INZ.
  Qed.

  Lemma factorial_shift m k :
    integer m -> 0 <= m -> factorial (m + INR k) = factorial m * falling (m + INR k) k.
  Proof.
    intros I H. destruct (integer_nat m I H) as [j ->].
    rewrite <- plus_INR, !factorial_INR, <- (falling_fact (j + k) k), Nat.add_sub by lia. ring.
  Qed.

  Lemma normal_factorial_value s n : allows s (V n) -> V (normal_factorial s n) = factorial (V n).
  Proof.
    intros S. unfold normal_factorial. destruct (as_count 3000 n) as [k |] eqn:E.
    { values. now rewrite number_factorial_value, (as_count_value _ _ _ E), factorial_INR. }
    generalize (constant (whole_offset n)). intros c. cbv zeta.
    assert (forall k, as_count 64 (opp c) = Some k -> V (if is_whole n &&& has Nonnegative s n
      then divide (opaque Factorial (to_expr (sub n c))) (normal_falling (sub n c) k)
      else opaque Factorial (to_expr n)) = factorial (V n)) as down.
    { intros k C%as_count_value. case_and T; [| apply opaque_value].
      apply lazy_and in T as [I%(is_whole_sound K env right) H%(has_spec s n S)].
      rewrite divide_value, opaque_value, normal_falling_value. revert C. values. unfold Rminus. intros ->.
      generalize (factorial_pos (V n + INR k)). cbn [unary_function]. rewrite factorial_shift by easy.
      intros P. field. nra. }
    destruct (as_count 64 c) as [[| k] |] eqn:C;
      try (destruct (as_count 64 (opp c)) as [[| j] |];
        [apply opaque_value | now apply down | apply opaque_value]).
    case_and T; [| apply opaque_value].
    apply lazy_and in T as [I%(is_whole_sound K env right) H%(has_spec Any _ (allows_Any _))].
    rewrite mul_value, opaque_value, (factored_value K env right), normal_falling_value.
    replace (V n) with (V (sub n c) + V c) by (values; ring).
    now rewrite (as_count_value _ _ _ C), factorial_shift.
  Qed.

  Lemma binom_symmetric n k : integer n -> integer k -> 0 <= n -> binom n k = binom n (n - k).
  Proof.
    intros N I H. pose proof (integer_minus n k N I).
    destruct (Rlt_le_dec k 0); [rewrite binom_negative, binom_beyond; easy || lra |].
    destruct (Rlt_le_dec n k); [rewrite binom_beyond, binom_negative; easy || lra |].
    rewrite !binom_factorials by (easy || lra). replace (n - (n - k)) with k by ring. f_equal. ring.
  Qed.

  Lemma normal_binom_value sn sk sr n k : allows sn (V n) -> allows sk (V k) -> allows sr (V n - V k) ->
    V (normal_binom sn sk sr n k) = binom (V n) (V k).
  Proof.
    rewrite <- sub_value.
    intros (_ & _ & N & _)%has_spec (_ & KN & KP & _)%has_spec (_ & RN & RP & _)%has_spec.
    rewrite sub_value in RN, RP. unfold normal_binom. cbv zeta.
    assert (small : forall j, V (small_binom n j) = binom (V n) (INR j)).
    { intros j. unfold small_binom. rewrite divide_value. values.
      now rewrite normal_falling_value, number_factorial_value, binom_INR. }
    assert (W : is_whole n &&& is_whole k = true -> integer (V n) /\ integer (V k)).
    { now intros [?%(is_whole_sound K env right) ?%(is_whole_sound K env right)]%lazy_and. }
    revert W. generalize (is_whole n &&& is_whole k). intros wholes W. case_or T.
    { values. symmetry. apply lazy_or in T as [T | [[[]%W ?%N]%lazy_and ?%RN]%lazy_and];
        [auto using binom_negative | apply binom_beyond; easy || lra]. }
    clear T. destruct (as_count _ k) as [j |] eqn:J; [now rewrite small, (as_count_value _ _ _ J) |].
    destruct (if wholes &&& _ then as_count _ (sub n k) else None) as [j |] eqn:R.
    { revert R. case_and T; [| easy]. apply lazy_and in T as [[]%W ?%N]. intros R%as_count_value.
      now rewrite small, <- R, sub_value, <- binom_symmetric. }
    case_and T; [| now values]. apply lazy_and in T as [[[]%W ?%KP]%lazy_and ?%RP].
    assert (forall x, 0 <= x -> allows Nonnegative x) as A by (intros x []; allowed).
    rewrite divide_value. values. rewrite !normal_factorial_value, sub_value, binom_factorials;
      try apply A; values; easy || lra.
  Qed.

  Definition is_wave (x : R) (wave : poly * poly) := V (fst wave) = sin x /\ V (snd wave) = cos x.

  Lemma times_pi_value q : V (times_pi q) = IZR (Qnum q) / IZR (Zpos (Qden q)) * PI.
  Proof. unfold times_pi. now values. Qed.

  Lemma reduced_wave_value p : is_wave (V p) (reduced_wave p).
  Proof.
    unfold reduced_wave. destruct find as [[q wave] |] eqn:F; [| split; apply opaque_value].
    apply find_some in F as [I Z%(is_zero_value env)]. rewrite sub_value, times_pi_value in Z. cbn [fst] in Z.
    assert (root : forall n, 0 <= number n -> V (half_root n) = sqrt (number n) / 2).
    { intros n H. unfold half_root. rewrite halve_value, of_monomial_value. cbn [monomial_with atom_value].
      rewrite raised_power, Rabs_pos_eq, <- power_half, Rmult_1_r; try easy. unfold Q2R. cbn. lra. }
    pose proof (root 2%bigZ) as two. pose proof (root 3%bigZ) as three.
    change (number 2) with 2 in two. change (number 3) with 3 in three.
    assert (1 / sqrt 2 = sqrt 2 / 2) as E by (rewrite <- (sqrt_sqrt 2) at 3 by lra; field; apply sqrt2_neq_0).
    destruct I as [I | [I | [I | [I | []]]]]; apply pair_equal_spec in I as [<- <-]; cbn [Qnum Qden] in Z;
      [replace (V p) with 0 by lra | replace (V p) with (PI / 6) by lra | replace (V p) with (PI / 4) by lra
      | replace (V p) with (PI / 3) by lra]; unfold is_wave; cbn [fst snd];
      rewrite ?two, ?three, ?halve_value, ?of_Z_value by lra;
      now rewrite ?sin_0, ?cos_0, ?sin_PI6, ?cos_PI6, ?sin_PI4, ?cos_PI4, ?sin_PI3, ?cos_PI3.
  Qed.

  Lemma turned_wave_value p : is_wave (V p) (turned_wave p).
  Proof.
    unfold turned_wave. cbv zeta. generalize (BigZ.to_Z (match find (fun t => is_pi (fst t)) (parts p) with
      | Some (_, c) => 2 * c | None => 0 end / denominator p)). intros turns. set (r := sub p _).
    replace (V p) with (V r + 2 * (IZR (turns / 4) * PI) + INR (Z.to_nat (turns mod 4)) * (PI / 2)).
    - induction (Z.to_nat _) as [| j [IH IH']]; unfold is_wave.
      + assert (Z : sin (IZR (turns / 4) * PI) = 0) by (apply sin_eq_0_1; eauto).
        rewrite Rmult_0_l, Rplus_0_r, sin_plus, cos_plus, sin_2a, cos_2a_sin, Z.
        destruct (reduced_wave_value r). cbn [Nat.iter nat_rect]. lra.
      + rewrite S_INR, Rmult_plus_distr_r, <- Rplus_assoc, Rmult_1_l.
        rewrite (sin_plus _ (PI / 2)), (cos_plus _ (PI / 2)), sin_PI2, cos_PI2, <- IH, <- IH'.
        unfold Nat.iter. cbn [nat_rect fst snd]. values. lra.
    - unfold r. rewrite sub_value, times_pi_value, INR_IZR_INZ, Z2Nat.id by (apply Z.mod_pos_bound; lia).
      cbn [Qnum Qden]. rewrite (Z.div_mod turns 4) at 1 by lia. rewrite plus_IZR, mult_IZR. lra.
  Qed.

  Lemma normal_wave_value p : is_wave (V p) (normal_wave p).
  Proof.
    unfold normal_wave. rewrite <- (settle_value K env right p). generalize (settle p). intros r. cbv zeta.
    destruct leads_with_minus; [| apply turned_wave_value]. destruct (turned_wave_value (opp r)) as [S C].
    split; cbn [fst snd]; rewrite ?opp_value, ?S, ?C, opp_value, ?sin_neg, ?cos_neg; ring.
  Qed.

  Lemma normal_atan_value p : V (normal_atan p) = atan (V p).
  Proof.
    unfold normal_atan. rewrite <- (settle_value K env right p). generalize (settle p). intros r.
    assert (forall p, V (if is_zero p then p else if is_zero (sub p (of_Z 1)) then times_pi (1 # 4)
                         else opaque Atan (to_expr p)) = atan (V p)) as plain.
    { intros q. destruct is_zero eqn:Z; [now rewrite (is_zero_value env q Z), atan_0 | clear Z].
      destruct is_zero eqn:Z; [| apply opaque_value]. apply (is_zero_value env) in Z. revert Z. values.
      intros Z.
      replace (V q) with 1 by lra. rewrite atan_1, times_pi_value. cbn [Qnum Qden]. lra. }
    cbv zeta. destruct leads_with_minus; [| apply plain]. rewrite opp_value, plain, opp_value, atan_opp. ring.
  Qed.

  Lemma normal_unary_value op a p : V p = eval env a -> V (normal_unary op a p) = unary_function op (V p).
  Proof.
    intros E. pose proof (shown_allows K env right a) as S. rewrite <- E in S.
    destruct (has_spec _ _ S) as (P & _ & N & _). destruct op; cbn [normal_unary unary_function].
    - apply opp_value.
    - apply inverse_value.
    - apply normal_exp_value.
    - destruct (has Positive _ p); [| rewrite opaque_value; now values]. specialize (P eq_refl).
      now rewrite log_size_value, Rabs_right by lra.
    - destruct (has Nonnegative _ p); [| rewrite opaque_value; now values]. values.
      rewrite raised_power, Rabs_pos_eq, <- power_half; auto. unfold Q2R. cbn. lra.
    - now apply normal_abs_value.
    - apply normal_floor_value.
    - now rewrite opp_value, normal_floor_value, opp_value.
    - rewrite normal_factorial_value; now values.
    - apply normal_wave_value.
    - apply normal_wave_value.
    - apply normal_atan_value.
  Qed.

  Lemma normal_binary_value op a b p q : V p = eval env a -> V q = eval env b ->
    V (normal_binary op a b p q) = binary_function op (V p) (V q).
  Proof.
    intros A B. generalize (shown_allows K env right a) (shown_allows K env right b)
      (shown_allows K env right (Binary Sub a b)). cbn [eval binary_function]. rewrite <- A, <- B.
      intros SA SB SD.
    assert (sum : forall e p, V (summand e p) = V p) by (intros; unfold summand; destruct is_sum; now values).
    destruct op; cbn [normal_binary binary_function].
    - now rewrite add_value, !sum.
    - now rewrite sub_value, !sum.
    - now values.
    - apply divide_value.
    - now apply normal_power_value.
    - rewrite halve_value. values. rewrite normal_abs_value; values; [| easy].
      unfold Rmin, Rabs. destruct Rle_dec, Rcase_abs; lra.
    - rewrite halve_value. values. rewrite normal_abs_value; values; [| easy].
      unfold Rmax, Rabs. destruct Rle_dec, Rcase_abs; lra.
    - rewrite normal_binom_value; now values.
  Qed.

  Theorem normal_value e : V (normal e) = eval env e.
  Proof.
    induction e as [| | | a IH n | op a IH | op a IHa b IHb]; cbn [normal].
    1-3: now values.
    - now rewrite whole_power_value, <- pow_powerRZ, IH.
    - now rewrite normal_unary_value, IH.
    - now rewrite normal_binary_value, IHa, IHb.
  Qed.
End Functions.
