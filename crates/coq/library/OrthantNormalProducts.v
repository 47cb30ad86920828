(** Multiplying out, taking out factors, raising to a power, and the test for zero. *)

From Coq Require Import Qround.
Require Export OrthantNormalSigns.

(** * Powers of products *)

Definition mul_degrees (c d : degree) : degree :=
  Degree (odd c && odd d)
    match exponent c, exponent d with m # 1, n # 1 => (m * n) # 1 | p, q => Qred (p * q) end.

Definition raise_monomial (d : degree) (m : monomial) : monomial :=
  map (fun f => (fst f, mul_degrees (snd f) d)) m.

Lemma raised_mul x y d : raised (x * y) d = raised x d * raised y d.
Proof.
  by_sign x; by_sign y; by_sign (x * y); try (exfalso; nra); try ring.
  1: replace (x * y) with (- x * - y) by ring.
  2: rewrite Ropp_mult_distr_l.
  3: rewrite Ropp_mult_distr_r.
  all: rewrite ln_mult, Rmult_plus_distr_l, exp_plus by lra; destruct (odd d); ring.
Qed.

Lemma raised_of_1 d : raised 1 d = 1.
Proof. now rewrite raised_positive, ln_1, Rmult_0_r, exp_0 by lra. Qed.

Lemma raised_of_minus_1 d : raised (-1) d = if odd d then -1 else 1.
Proof. by_sign (-1); try lra. replace (- -1) with 1 by ring. rewrite ln_1, Rmult_0_r, exp_0. ring. Qed.

Lemma raised_raised x c d : raised (raised x c) d = raised x (mul_degrees c d).
Proof.
  assert (E : Q2R (exponent (mul_degrees c d)) = Q2R (exponent d) * Q2R (exponent c)).
  { rewrite Rmult_comm. destruct c as [? [m []]], d as [? [n []]]; cbn [mul_degrees exponent];
      now rewrite ?Q2R_red, ?Q2R_mult, ?Q2R_whole, ?mult_IZR. }
  unfold raised at 2 3. rewrite E, !Rmult_assoc. cbn [mul_degrees odd].
  destruct total_order_T as [[] |]; rewrite ?raised_of_0, ?raised_mul, ?(raised_positive (exp _)), ?ln_exp
    by apply exp_pos; try easy.
  destruct (odd c); now rewrite ?raised_of_minus_1, ?raised_of_1.
Qed.

Lemma raise_monomial_value env d m :
  monomial_value env (raise_monomial d m) = raised (monomial_value env m) d.
Proof.
  induction m as [| [a c] m IH]; cbn; [now rewrite raised_of_1 |].
  now rewrite raised_mul, raised_raised, <- IH.
Qed.

(** * Numbers as products *)

(** Whether n^k is short enough to be written out. *)
Definition is_short (n : bigZ) (k : Z) : bool :=
  (Z.abs k <=? 1)%Z ||| (BigZ.to_Z (BigZ.log2 (BigZ.abs n)) * Z.abs k <=? 40000)%Z.

Definition number_power (n : bigZ) (k : Z) : poly :=
  match k with
  | Z0 => constant 1
  | Zpos k => constant (BigZ.pow_pos n k)
  | Zneg k => fraction (parts (constant 1)) (BigZ.pow_pos n k)
  end.

Lemma constant_parts env c : parts_value env (parts (constant c)) = number c.
Proof. rewrite <- of_parts_value. apply constant_value. Qed.

Lemma number_power_value env n k : value env (number_power n k) = powerRZ (number n) k.
Proof.
  destruct k; cbn [number_power powerRZ];
    rewrite ?constant_value, ?fraction_value, ?constant_parts, ?number_pow, ?number_1; lra.
Qed.

Definition small_primes : list bigZ := Eval vm_compute in
  let all := map Z.of_nat (seq 2 254) in
  map BigZ.of_Z (filter (fun n => forallb (fun d => (n <=? d)%Z || negb (n mod d =? 0)%Z) all) all).

Definition with_number (n : bigZ) (k : Z) (m : monomial) : monomial :=
  if (n =? 1)%bigZ then m else times [(Number n, whole_degree k)] m.

(** Moves factors [p] from the number to the monomial, at most [fuel] of them. *)
Fixpoint pull_divisor (fuel : positive) (p : bigZ) (state : bigZ * monomial) : bigZ * monomial :=
  let (n, m) := state in
  let q := (n / p)%bigZ in
  if (q * p =? n)%bigZ then
    let state := (q, with_number p 1 m) in
    match fuel with
    | 1%positive => state
    | xO fuel | xI fuel => pull_divisor fuel p (pull_divisor fuel p state)
    end
  else state.

(** The k-th root of [n], rounded down, by bisection. *)
Definition root (k : positive) (n : bigZ) : bigZ :=
  let bits := (BigZ.to_Z (BigZ.log2 n) / Zpos k)%Z in
  let step '(r, bit) := (if (BigZ.pow_pos (r + bit) k <=? n)%bigZ then r + bit else r, bit / 2)%bigZ in
  fst (Z.iter (bits + 1) step (0, 2 ^ BigZ.of_Z bits)%bigZ).

(** A number without small prime factors, as a power if it is one of the [degrees]. *)
Fixpoint perfect_power (degrees : list positive) (n : bigZ) : monomial :=
  match degrees with
  | [] => with_number n 1 []
  | k :: degrees =>
      let r := if (65536 <? n)%bigZ &&& (BigZ.log2 n <? 2000)%bigZ then root k n else 0%bigZ in
      if (BigZ.pow_pos r k =? n)%bigZ then raise_monomial (whole_degree (Zpos k)) (perfect_power degrees r)
      else perfect_power degrees n
  end.

Fixpoint factorise (candidates : list bigZ) (state : bigZ * monomial) : monomial :=
  match candidates with
  | p :: candidates =>
      if (1 <? fst state)%bigZ then factorise candidates (pull_divisor 65536 p state)
      else with_number (fst state) 1 (snd state)
  | [] => times (perfect_power [2; 2; 2; 2; 3; 3; 5]%positive (fst state)) (snd state)
  end.

Lemma with_number_value env n m : monomial_value env (with_number n 1 m) = number n * monomial_value env m.
Proof.
  unfold with_number. destruct (number_eqb n 1) as [-> | _]; [rewrite number_1; ring |].
  rewrite times_value. cbn [monomial_with atom_value]. rewrite raised_1. ring.
Qed.

Lemma factorise_value env candidates state :
  monomial_value env (factorise candidates state) = number (fst state) * monomial_value env (snd state).
Proof.
  set (total state := number (fst state) * monomial_value env (snd state)).
  assert (pull : forall p fuel state, total (pull_divisor fuel p state) = total state).
  { intros p. induction fuel as [fuel IH | fuel IH |]; intros [n m]; cbn [pull_divisor];
      (destruct (number_eqb (n / p * p) n) as [E | _]; [| easy]); rewrite ?IH; unfold total; cbn [fst snd];
      rewrite <- E, with_number_value, number_mul; ring. }
  assert (perfect : forall degrees n, monomial_value env (perfect_power degrees n) = number n).
  { induction degrees as [| k degrees IH]; intros n; cbn [perfect_power];
      [rewrite with_number_value; apply Rmult_1_r |].
    set (r := if _ : bool then root k n else _).
    destruct (number_eqb (BigZ.pow_pos r k) n) as [<- | _]; [| easy].
    now rewrite raise_monomial_value, IH, raised_pow, number_pow. }
  revert state. induction candidates as [| p candidates IH]; intros state; cbn [factorise].
  - now rewrite times_value, perfect.
  - destruct (_ <? _)%bigZ; [rewrite IH; apply pull | apply with_number_value].
Qed.

(** * Dividing *)

Definition has_atom (a : atom) (m : monomial) : bool := existsb (fun f => same_atom (fst f) a) m.

(** The quotient of [m] by a factor that is not zero. *)
Definition without (f : factor) (m : monomial) : monomial :=
  filter (fun g => negb (is_trivial (snd g) &&& same_atom (fst g) (fst f)))
    (times [(fst f, invert_degree (snd f))] m).

(** Each atom with the lesser of its exponents, where a missing one counts as 0. *)
Fixpoint least (m : monomial) : monomial -> monomial :=
  match m with
  | [] => filter (fun f => is_negative (snd f))
  | (a, c) :: m' => fix with_m n :=
      match n with
      | [] => filter (fun f => is_negative (snd f)) m
      | (b, d) :: n' =>
          match compare_atoms a b with
          | Eq => (a, if Qle_bool (exponent c) (exponent d) then c else d) :: least m' n'
          | Lt => if is_negative c then (a, c) :: least m' n else least m' n
          | Gt => if is_negative d then (b, d) :: with_m n' else with_m n'
          end
      end
  end.

(** A guess at the quotient of [l] by [divisor], by long division. *)
Fixpoint long_division (fuel : nat) (l divisor : list part) : option (list part) :=
  match l, divisor, fuel with
  | [], _, _ => Some []
  | (m, c) :: _, (n, d) :: _, S fuel =>
      let q := fold_right without m n in
      if existsb (fun f => is_negative (snd f)) q ||| negb (c mod d =? 0)%bigZ then None else
      option_map (cons (q, (c / d)%bigZ))
        (long_division fuel (merge l (times_part (q, (- (c / d))%bigZ) divisor)) divisor)
  | _, _, _ => None
  end.

(** [m] with one occurrence of the factor left out, if it has one. *)
Fixpoint pull (f : factor) (m : monomial) : option monomial :=
  match m with
  | [] => None
  | g :: m => if same_factor g f then Some m else option_map (cons g) (pull f m)
  end.

(** The parts that have the factor, without it, and the other parts. *)
Fixpoint group (f : factor) (l : list part) : list part * list part :=
  match l with
  | [] => ([], [])
  | (m, c) :: l =>
      let (having, others) := group f l in
      match pull f m with Some n => ((n, c) :: having, others) | None => (having, (m, c) :: others) end
  end.

Definition count (l : list part) : Z := fold_left (fun n _ => Z.succ n) l 0%Z.

Definition is_odd_integer (q : Q) : bool := match q with k # 1 => Z.odd k | _ => false end.

(** Which powers of sums are multiplied out: none, the whole ones, or also the whole part of any other. *)
Inductive reach := NoSums | WholePowers | AllPowers.

(** A number times a sum, as that sum. *)
Definition flatten (p : poly) : poly :=
  match parts p with [([(Sum l, Degree true (1 # 1))], c)] => Poly (scale c l) (over p) | _ => p end.

(** The polynomial as one part, over its denominator. *)
Definition as_part (p : poly) : part :=
  match parts p with [] => ([], 0%bigZ) | [t] => t | l => ([(Sum l, Degree true 1)], 1%bigZ) end.

Definition is_constant (p : poly) : bool := match parts p with [] | [([], _)] => true | _ => false end.

Section Products.
  Context (K : knowledge).

  (** * Multiplying out *)

  (** The power, unless it is too long. *)
  Definition poly_power (p : poly) (k : positive) : option poly :=
    let step power :=
      match power with
      | Some q => if (count (parts q) <=? most_parts (manner K))%Z then Some (mul p q) else None
      | None => None
      end in
    if (Zpos k * 8 <=? most_parts (manner K))%Z then Pos.iter step (Some (constant 1)) k else None.

  (** The factor divided by the k-th power of its atom. *)
  Definition lowered (f : factor) (k : Z) : monomial :=
    let d := add_degrees (snd f) (whole_degree (- k)) in if is_trivial d then [] else [(fst f, d)].

  (** An atom of known sign gets the parity that its exponent suggests: |x| is x or -x. And x/x is 1. *)
  Definition by_signs (f : factor) : option poly :=
    let (a, d) := f in
    let natural := is_odd_integer (exponent d) in
    if eqb (odd d) natural then (if is_trivial d &&& is_nonzero K a then Some (constant 1) else None) else
    let s := atom_signs K a in
    let power := of_monomial [(a, Degree natural (exponent d))] in
    if within s Nonnegative then Some power else if within s Nonpositive then Some (opp power) else None.

  (** Writes out the whole part of a power of a number or a sum, with cos² = 1 - sin² and ((-1)^n)² = 1. *)
  Definition by_expanding (how : reach) (f : factor) : option poly :=
    let k := Qfloor (exponent (snd f)) in
    let times_rest k := option_map (mul (of_monomial (lowered f k))) in
    match fst f, how, k with
    | Opaque (Binary Power (Int (-1)) _), _, _ =>
        if Qeq_bool (exponent (snd f)) 1 &&& odd (snd f) then None
        else Some (if odd (snd f) then of_atom (fst f) else constant 1)
    | _, _, Z0 => None
    | Number n, _, _ => if is_short n k then times_rest k (Some (number_power n k)) else None
    | _, NoSums, _ => None
    | Sum l, _, Zpos j =>
        match how, lowered f k with
        | WholePowers, _ :: _ => None
        | _, _ => times_rest k (poly_power (of_parts l) j)
        end
    | Opaque (Unary Cos t), _, Zpos (xO j | xI j) =>
        let square := sub (constant 1) (of_monomial [(Opaque (Unary Sin t), whole_degree 2)]) in
        times_rest (Zpos j~0) (poly_power square j)
    | _, _, _ => None
    end.

  Definition rewritten (how : reach) (f : factor) : option poly :=
    match by_signs f with None => by_expanding how f | some => some end.

  (** A quick test that a factor is not [rewritten]. *)
  Definition is_plain (f : factor) : bool :=
    match fst f with
    | Opaque (Var _ | Pi) | Logarithm _ | Exponential _ =>
        eqb (odd (snd f)) (is_odd_integer (exponent (snd f))) &&& negb (is_trivial (snd f))
    | _ => false
    end.

  Definition unsettled (l : list part) : list factor :=
    let note found f := if is_plain f ||| existsb (same_factor f) found then found else f :: found in
    fold_left (fun found t => fold_left note (fst t) found) l [].

  (** Rewrites one factor in all the parts that have it, and notes whether it did. *)
  Definition rewrite_factor (how : reach) (f : factor) (state : poly * bool) : poly * bool :=
    match rewritten how f with
    | None => state
    | Some new =>
        let p := fst state in
        let (having, others) := group f (parts p) in
        if (count having * count (parts new) <=? 40 * most_parts (manner K))%Z
        then (add (Poly others (over p)) (mul new (Poly having (over p))), true)
        else state
    end.

  Fixpoint rewrite_factors (rounds : nat) (how : reach) (p : poly) : poly :=
    match rounds with
    | O => p
    | S rounds =>
        let (q, changed) := fold_right (rewrite_factor how) (p, false) (unsettled (parts p)) in
        if changed then rewrite_factors rounds how q else q
    end.

  Definition spread (how : reach) (p : poly) : poly := flatten (rewrite_factors 20 how p).

  (** The normal form of a summand or of a function's argument. *)
  Definition settle : poly -> poly := spread (if expanded (manner K) then WholePowers else NoSums).

  (** * Taking out factors *)

  Definition divide_out (f : factor) (state : monomial * list part) : monomial * list part :=
    let (m, l) := state in
    if forallb (fun t => has_atom (fst f) (fst t)) l ||| is_nonzero K (fst f)
    then (times [f] m, map (fun t => (without f (fst t), snd t)) l) else state.

  (** The greatest common factor, which has every denominator, and the quotient by it. *)
  Definition split_common (l : list part) : monomial * list part :=
    match l with
    | [] => ([], l)
    | (m, _) :: rest =>
        match fold_left (fun m t => least m (fst t)) rest m with
        | [] => ([], l)
        | common => let (m, k) := fold_right divide_out ([], l) common in (m, sort k)
        end
    end.

  (** Two proper factors of [l], of which the first is one of the [candidates]. *)
  Fixpoint split_sum (candidates : list atom) (l : list part) : option (list part * list part) :=
    match candidates with
    | [] => None
    | Sum divisor :: candidates =>
        match long_division (4 * length l) l divisor with
        | Some ((_ :: _ :: _) as q) =>
            if same_parts (times_parts divisor q) l then Some (divisor, q) else split_sum candidates l
        | _ => split_sum candidates l
        end
    | _ :: candidates => split_sum candidates l
    end.

  (** A sum as a number times an atom, such that its multiples have the same atom. *)
  Definition wrap (p : poly) : poly :=
    let g := content 0 (parts p) in
    let (c, l) := take_out (if leads_with_minus (parts p) then - g else g)%bigZ (parts p) in
    Poly [([(Sum l, Degree true 1)], c)] (over p).

  Fixpoint factored_within (depth : nat) (p : poly) : poly :=
    match parts p, depth with
    | ([] | [_]), _ => p
    | _, O => wrap p
    | l, S depth =>
        let product k l :=
          mul (factored_within depth (of_parts k)) (factored_within depth (settle (Poly l (over p)))) in
        match split_common l with
        | ([], _) =>
            match split_sum (divisors (manner K)) l with Some (k, l) => product k l | None => wrap p end
        | (m, l) => product [(m, 1%bigZ)] l
        end
    end.

  (** The polynomial as a single product. *)
  Definition factored : poly -> poly := factored_within (if expanded (manner K) then 12 else 0).

  (** A product that keeps its sums as atoms, so that they can cancel. *)
  Definition multiply (p q : poly) : poly :=
    if is_constant p ||| is_constant q then mul p q else mul (factored p) (factored q).

  (** * Powers *)

  Definition primes_of (n : bigZ) : monomial :=
    let numbers := flat_map (fun a => match a with Number n => [n] | _ => [] end) (divisors (manner K)) in
    factorise (small_primes ++ numbers) (n, []).

  (** A product as a sign and a monomial, in which its coefficient is a product of primes. *)
  Definition with_primes (p : poly) : bool * monomial :=
    let (m, c) := as_part p in
    let below := raise_monomial (whole_degree (-1)) (primes_of (denominator p)) in
    ((c <? 0)%bigZ, times (times (primes_of (BigZ.abs c)) below) m).

  Definition raise (d : degree) (p : poly) : poly :=
    if is_zero p then p else
    let p := reduce (factored p) in
    let (m, c) := as_part p in
    let k := Qnum (exponent d) in
    if is_ordinary d &&& is_short c k &&& is_short (denominator p) k
    then mul (mul (number_power c k) (number_power (denominator p) (- k))) (of_monomial (raise_monomial d m))
    else
      let (minus, m) := with_primes p in
      let power := of_monomial (raise_monomial d m) in
      if minus && odd d then opp power else power.

  (** The product with its factors of unknown sign joined in one atom. Under a root or a logarithm, that
      atom has a sign, so the square of sqrt (x y) is x y and not |x| |y|. *)
  Definition joined (p : poly) : poly :=
    let p := factored p in
    let is_unsigned (f : factor) :=
      odd (snd f) &&& let s := atom_signs K (fst f) in negb (within s Nonnegative ||| within s Nonpositive) in
    let (m, c) := as_part p in
    match partition is_unsigned m with
    | ((_ :: _ :: _) as unsigned, others) =>
        let atom := Sum [(map (fun f => (fst f, Degree true 1)) unsigned, 1%bigZ)] in
        Poly [(times [(atom, Degree true 1)] (times (flat_map (fun f => lowered f 1) unsigned) others), c)]
          (over p)
    | _ => p
    end.

  (** * Signs and zeros *)

  (** A product with the same sign: without the factors of known sign, and with the least exponents. *)
  Definition skeleton (p : poly) : poly :=
    let step '(a, d) '(m, c) :=
      let s := raised_signs (atom_signs K a) d in
      if within s Positive then (m, c) else if within s Negative then (m, (- c)%bigZ)
      else ((a, whole_degree (if odd d then 1 else 2)) :: m, c) in
    let (m, c) := as_part p in
    flatten (of_parts [fold_right step ([], c) m]).

  (** Narrows the signs [s] of [p] by each of its forms in turn, until they are [enough]. *)
  Definition signs_of (enough : signs -> bool) (s : signs) (p : poly) : signs :=
    let by_form s form := narrow enough s (fun _ => parts_signs K (parts (form tt))) in
    let s := by_form s (fun _ => p) in
    if enough s then s else
    let s := by_form s (fun _ => skeleton (factored p)) in
    if enough s then s else
    let q := settle p in
    if same_parts (parts p) (parts q) then s
    else by_form (by_form s (fun _ => q)) (fun _ => skeleton (factored q)).

  (** Whether [p], which has the signs [s], has those that are [wanted]. *)
  Definition has (wanted s : signs) (p : poly) : bool :=
    within (signs_of (fun s => within s wanted) s p) wanted.

  (** Each round clears denominators, and so uncovers those of the next level. *)
  Fixpoint vanishes_within (rounds : nat) (p : poly) : bool :=
    is_zero p |||
    match rounds with
    | O => false
    | S rounds =>
        let q := spread AllPowers (of_parts (snd (split_common (parts p)))) in
        negb (same_parts (parts p) (parts q)) &&& vanishes_within rounds q
    end.

  Definition vanishes : poly -> bool := vanishes_within 8.

  (** * Proofs *)

  Context (env : list R) (right : right_knowledge env K).
  Local Notation V := (value env).
  Local Notation M := (monomial_value env).
  Local Notation P := (parts_value env).
  Local Notation F f := (raised (atom_value env (fst f)) (snd f)).

  Lemma over_value l p : V (Poly l (over p)) = P l / number (denominator p).
  Proof. reflexivity. Qed.

  Lemma flatten_value p : V (flatten p) = V p.
  Proof.
    unfold flatten. destruct (parts p) as [| [[| [[] [[] [[| [] |] []]]] []] c] []] eqn:E; try reflexivity.
    rewrite over_value, scale_value. unfold value. rewrite E. cbn [parts_with monomial_with atom_value].
    rewrite raised_1. lra.
  Qed.

  Lemma as_part_value p m c : as_part p = (m, c) -> V p = number c * M m / number (denominator p).
  Proof.
    unfold as_part, value. intros E. f_equal.
    destruct (parts p) as [| t [| u l]]; [injection E as <- <- | subst t | injection E as <- <-].
    - rewrite number_0. cbn. ring.
    - cbn [parts_with]. ring.
    - cbn [monomial_with atom_value]. rewrite raised_1, number_1. ring.
  Qed.

  Lemma poly_power_value p k q : poly_power p k = Some q -> V q = V p ^ Pos.to_nat k.
  Proof.
    unfold poly_power. destruct (_ <=? _)%Z; [| easy]. rewrite Pos2Nat.inj_iter. revert q.
    induction (Pos.to_nat k) as [| n IH]; cbn [nat_rect pow]; intros q.
    - intros [= <-]. apply constant_value.
    - destruct nat_rect as [r |]; [| easy]. destruct (_ <=? _)%Z; [| easy]. intros [= <-].
      now rewrite mul_value, (IH r).
  Qed.

  Lemma lowered_value f k : k <> 0%Z -> F f = M (lowered f k) * powerRZ (atom_value env (fst f)) k.
  Proof.
    intros N. rewrite <- raised_whole by easy. unfold lowered. set (x := atom_value env _).
    destruct (Req_dec x 0) as [-> | X]; [rewrite !raised_of_0; ring |].
    replace (M _) with (raised x (add_degrees (snd f) (whole_degree (- k)))).
    - replace (whole_degree (- k)) with (invert_degree (whole_degree k))
        by (unfold whole_degree; now rewrite Z.odd_opp).
      rewrite raised_add, raised_invert. field. now apply raised_nonzero.
    - destruct is_trivial eqn:T; [now apply raised_trivial | symmetry; apply Rmult_1_r].
  Qed.

  Lemma by_signs_value f p : by_signs f = Some p -> V p = F f.
  Proof.
    destruct f as [a d]. cbn [by_signs fst snd]. destruct eqb eqn:O.
    - case_and T; [| easy]. apply lazy_and in T as [T N%(is_nonzero_sound K env right)].
      intros [= <-]. now rewrite constant_value, raised_trivial.
    - destruct (within_spec _ _ (atom_signs_allows K env right a)) as (_ & _ & A & B & _).
      destruct (within _ Nonnegative); [specialize (A eq_refl) | destruct (within _ Nonpositive);
        [specialize (B eq_refl) | easy]]; intros [= <-]; autorewrite with value; cbn [monomial_with];
        by_sign (atom_value env a); try lra. destruct (odd d), is_odd_integer; easy || ring.
  Qed.

  Lemma power_of_minus_1 x : power (-1) x = 1 \/ power (-1) x = -1.
  Proof.
    unfold power. repeat destruct Rlt_dec; try lra.
    destruct (Z.eq_dec (Raux.Zfloor x) 0) as [-> | N]; [now left |].
    rewrite <- raised_whole, raised_of_minus_1 by easy. destruct odd; auto.
  Qed.

  Lemma by_expanding_value how f p : by_expanding how f = Some p -> V p = F f.
  Proof.
    assert (rest : forall k new, k <> 0%Z -> (forall q, new = Some q ->
      V q = powerRZ (atom_value env (fst f)) k) ->
      option_map (mul (of_monomial (lowered f k))) new = Some p -> V p = F f).
    { intros k [q |] N E [= <-]. now rewrite mul_value, of_monomial_value, (E q), <- lowered_value. }
    unfold by_expanding. generalize (Qfloor (exponent (snd f))). intros k. cbv zeta.
    destruct (fst f) as [n | e | | | l] eqn:A; try now destruct how, k.
    - destruct how, k; try easy; (destruct is_short; [| easy]); apply rest; try easy; intros q E;
        apply (f_equal (fun o => match o with Some q => q | None => q end)) in E as <-;
          apply number_power_value.
    - destruct e as [| | | | [] t | [] a t]; try now destruct how, k.
      + destruct how, k as [| [j | j |] |]; try easy; apply rest; try easy; intros q ->%poly_power_value;
          cbn [powerRZ]; rewrite Pos2Nat.inj_xO, pow_mult; f_equal; autorewrite with value;
          cbn [monomial_with atom_value eval unary_function]; rewrite raised_pow;
          generalize (sin2_cos2 (eval env t)); unfold Rsqr; change (Pos.to_nat 2) with 2%nat; lra.
      + destruct a as [| [| | []] | | | |]; try now destruct how, k.
        case_and T; [easy |]. intros [= <-].
        replace (V _) with (if odd (snd f) then power (-1) (eval env t) else 1)
          by (destruct odd; now autorewrite with value).
        cbn [atom_value eval binary_function]. destruct (power_of_minus_1 (eval env t)) as [-> | ->];
          rewrite ?raised_of_1, ?raised_of_minus_1; now destruct odd.
    - destruct how, k as [| j |]; try easy; [destruct (lowered f _) eqn:L; [rewrite <- L | easy] |];
        apply rest; try easy; intros q ->%poly_power_value; now rewrite of_parts_value.
  Qed.

  Lemma group_value f l having others : group f l = (having, others) -> P l = F f * P having + P others.
  Proof.
    assert (pulled : forall m n, pull f m = Some n -> M m = F f * M n).
    { induction m as [| [a d] m IH]; [easy |]. cbn [pull]. intros n. destruct same_factor eqn:S.
      - intros [= <-]. destruct f. cbn [monomial_with]. now rewrite (same_factor_eq env _ _ _ _ S).
      - destruct pull as [k |]; intros [= <-]. cbn [monomial_with]. rewrite (IH k eq_refl). ring. }
    revert having others. induction l as [| [m c] l IH]; cbn [group]; intros having others.
    - intros [= <- <-]. cbn. ring.
    - destruct (group f l), (pull f m) as [n |] eqn:E; intros [= <- <-]; cbn [parts_with];
        rewrite (IH _ _ eq_refl), ?(pulled m n E); ring.
  Qed.

  Lemma rewrite_factor_value how f state : V (fst (rewrite_factor how f state)) = V (fst state).
  Proof.
    unfold rewrite_factor. destruct rewritten as [new |] eqn:R; [| easy]. cbv zeta.
    destruct group as [having others] eqn:G. destruct (_ <=? _)%Z; [| easy]. cbn [fst].
    rewrite add_value, mul_value, !over_value. replace (V new) with (F f).
    - unfold value. rewrite (group_value _ _ _ _ G). lra.
    - symmetry. unfold rewritten in R. destruct by_signs eqn:S; [apply by_signs_value; congruence |].
      now apply by_expanding_value in R.
  Qed.

  Lemma spread_value how p : V (spread how p) = V p.
  Proof.
    unfold spread. rewrite flatten_value. generalize 20%nat. intros rounds. revert p.
    induction rounds as [| rounds IH]; intros p; [easy |]. cbn [rewrite_factors].
    assert (E : V (fst (fold_right (rewrite_factor how) (p, false) (unsettled (parts p)))) = V p).
    { induction (unsettled _); [easy |]. cbn [fold_right]. now rewrite rewrite_factor_value. }
    destruct fold_right as [q []]; now rewrite ?IH.
  Qed.

  Lemma settle_value p : V (settle p) = V p.
  Proof. apply spread_value. Qed.

  Lemma has_atom_zero a m : has_atom a m = true -> atom_value env a = 0 -> M m = 0.
  Proof.
    intros H Z. induction m as [| [b d] m IH]; [easy |]. cbn [monomial_with].
    apply orb_prop in H as [E%(same_atom_eq env) | ->%IH]; [cbn in E; rewrite E, Z, raised_of_0 |]; ring.
  Qed.

  Lemma without_value f m : atom_value env (fst f) <> 0 -> M m = F f * M (without f m).
  Proof.
    intros N. transitivity (F f * M (times [(fst f, invert_degree (snd f))] m)).
    { rewrite times_value. cbn [monomial_with]. rewrite raised_invert. field. now apply raised_nonzero. }
    f_equal. unfold without. induction (times _ m) as [| [a d] n IH]; [easy |]. cbn [filter fst snd].
    case_and T; cbn [negb monomial_with]; rewrite IH; [| easy].
    apply lazy_and in T as [T ->%(same_atom_eq env)]. rewrite raised_trivial by easy. ring.
  Qed.

  Lemma divide_out_value f m l n k : divide_out f (m, l) = (n, k) -> M m * P l = M n * P k.
  Proof.
    unfold divide_out. case_or T; [| now intros [= <- <-]].
    intros E. apply pair_equal_spec in E as [<- <-]. rewrite times_value.
    replace (M [f]) with (F f) by (destruct f; cbn; ring).
    rewrite (Rmult_comm (F f)), Rmult_assoc. f_equal.
    destruct (Req_dec (atom_value env (fst f)) 0) as [Z | N].
    - rewrite Z, raised_of_0, Rmult_0_l.
      apply lazy_or in T as [T | T%(is_nonzero_sound K env right)]; [| easy].
      induction l as [| [n c] l IH]; [easy |]. apply andb_prop in T as [H T]. cbn [parts_with].
      rewrite (has_atom_zero _ n H Z), (IH T). ring.
    - clear T. induction l as [| [n c] l IH]; cbn [map parts_with fst snd]; [ring |].
      rewrite IH, (without_value f n N). ring.
  Qed.

  Lemma split_common_value l m k : split_common l = (m, k) -> P l = M m * P k.
  Proof.
    assert (all : forall common m k, fold_right divide_out ([], l) common = (m, k) -> P l = M m * P k).
    { clear m k. induction common as [| f common IH]; cbn [fold_right]; intros m k.
      - intros [= <- <-]. cbn [monomial_with]. ring.
      - destruct fold_right. intros <-%divide_out_value. now apply IH. }
    unfold split_common. destruct l as [| [n c] l]; [apply (all []) |].
    destruct fold_left; [apply (all []) |].
    destruct fold_right eqn:E. intros [<- <-]%pair_equal_spec. rewrite sort_value. now apply all in E.
  Qed.

  Lemma split_sum_value candidates l j k : split_sum candidates l = Some (j, k) -> P l = P j * P k.
  Proof.
    induction candidates as [| [] candidates IH]; cbn [split_sum]; [discriminate | exact IH .. |].
    destruct long_division as [[| ? []] |]; try exact IH. destruct same_parts eqn:E; [| exact IH].
    intros [= <- <-].
    now rewrite <- (same_parts_eq env _ _ E), times_parts_value.
  Qed.

  Lemma wrap_value p : V (wrap p) = V p.
  Proof.
    unfold wrap. cbv zeta. destruct take_out eqn:E. rewrite over_value. unfold value.
    rewrite (take_out_value env _ _ _ _ E). cbn [parts_with monomial_with atom_value]. rewrite raised_1. lra.
  Qed.

  Lemma factored_value p : V (factored p) = V p.
  Proof.
    unfold factored. generalize (if expanded (manner K) then 12%nat else 0%nat). intros depth. revert p.
    induction depth as [| depth IH]; intros p; cbn [factored_within];
      destruct (parts p) as [| t [| u l]] eqn:E; try easy; [apply wrap_value |]. rewrite <- E.
    destruct split_common as [[| f m] k] eqn:C;
      [destruct split_sum as [[i j] |] eqn:S; [| apply wrap_value] |];
      rewrite mul_value, !IH, settle_value, of_parts_value, over_value; unfold value.
    - rewrite (split_sum_value _ _ _ _ S). lra.
    - rewrite (split_common_value _ _ _ C). cbn [parts_with]. rewrite number_1. lra.
  Qed.

  Lemma multiply_value p q : V (multiply p q) = V p * V q.
  Proof. unfold multiply. case_or T; now rewrite mul_value, ?factored_value. Qed.

  Lemma with_primes_value p minus m : with_primes p = (minus, m) -> V p = (if minus then -1 else 1) * M m.
  Proof.
    unfold with_primes, primes_of. destruct as_part as [n c] eqn:E. intros [<- <-]%pair_equal_spec.
    rewrite (as_part_value _ _ _ E), !times_value, raise_monomial_value, !factorise_value,
      raised_whole by easy.
    cbn [fst snd monomial_with powerRZ]. rewrite number_abs, pow_1, !Rmult_1_r.
    destruct (number_ltb c 0); rewrite number_0 in *; [rewrite Rabs_left | rewrite Rabs_right]; lra.
  Qed.

  Lemma raise_value d p : V (raise d p) = raised (V p) d.
  Proof.
    unfold raise. destruct is_zero eqn:Z; [now rewrite (is_zero_value env p Z), raised_of_0 |].
    rewrite <- (factored_value p), <- (reduce_value env (factored p)). generalize (reduce (factored p)).
    intros r. cbv zeta. destruct as_part as [m c] eqn:E. case_and T.
    - apply lazy_and in T as [[(k & N & ->)%is_ordinary_whole _]%lazy_and _].
      cbn [whole_degree exponent Qnum].
      rewrite (as_part_value _ _ _ E), !mul_value, !number_power_value, of_monomial_value,
        raise_monomial_value.
      unfold Rdiv. rewrite !raised_mul, !raised_whole, powerRZ_inv', powerRZ_neg' by easy. ring.
    - destruct with_primes as [minus n] eqn:W. rewrite (with_primes_value _ _ _ W), raised_mul.
      destruct minus; rewrite ?raised_of_minus_1, ?raised_of_1; destruct (odd d); cbn [andb];
        rewrite ?opp_value, of_monomial_value, raise_monomial_value; ring.
  Qed.

  Lemma joined_value p : V (joined p) = V p.
  Proof.
    rewrite <- (factored_value p). unfold joined. generalize (factored p). intros r. cbv zeta.
    set (test := fun f : factor => odd (snd f) &&& _). destruct as_part as [m c] eqn:E.
    assert (split : M m = M (fst (partition test m)) * M (snd (partition test m))).
    { clear E. induction m as [| [a d] m IH]; cbn [partition]; [cbn; ring |].
      destruct partition, (test (a, d)); cbn [fst snd monomial_with] in *; rewrite IH; ring. }
    assert (lower : forall n,
      M n = M (map (fun f => (fst f, Degree true 1)) n) * M (flat_map (fun f => lowered f 1) n)).
    { assert (append : forall n k, M (n ++ k) = M n * M k).
      { induction n as [| [] n IH]; intros k; cbn [app monomial_with]; rewrite ?IH; ring. }
      induction n as [| [a d] n IH]; cbn [map flat_map monomial_with fst]; [ring |].
      pose proof (lowered_value (a, d) 1) as L. cbn [fst snd] in L.
      rewrite append, raised_1, IH, L, powerRZ_1 by easy. ring. }
    destruct partition as [[| f [| g n]] others]; try reflexivity.
    rewrite over_value, (as_part_value _ _ _ E), split. cbn [parts_with fst snd].
    rewrite !times_value, (lower (f :: g :: n)). generalize (f :: g :: n). intros k.
    cbn [monomial_with atom_value parts_with]. rewrite raised_1, number_1. unfold Rdiv. ring.
  Qed.

  Lemma skeleton_allows s p : allows s (V (skeleton p)) <-> allows s (V p).
  Proof.
    unfold skeleton. set (step := fun '(a, d) => _). destruct as_part as [m c] eqn:E.
    rewrite flatten_value, of_parts_value, (as_part_value _ _ _ E). clear E.
    assert (exists x, 0 < x /\ number c * M m = x * P [fold_right step ([], c) m]) as (x & X & ->).
    { induction m as [| [a d] m (x & X & IH)]; [exists 1; cbn [fold_right parts_with]; lra |].
      cbn [fold_right monomial_with]. destruct fold_right as [n b]. set (y := raised _ d).
      replace (number c * _) with (y * (number c * M m)) by ring. rewrite IH. unfold step.
      destruct (within_spec _ y (raised_allows _ d _ (atom_signs_allows K env right a))) as (A & B & _).
      destruct (within _ Positive); [exists (y * x); specialize (A eq_refl); nra |].
      destruct (within _ Negative); cbn [parts_with monomial_with].
      { exists (- y * x). specialize (B eq_refl). rewrite number_opp. nra. }
      set (e := whole_degree _).
      assert (exists z, 0 < z /\ y = z * raised (atom_value env a) e) as (z & Z & ->).
      { exists (exp ((Q2R (exponent d) - Q2R (exponent e)) * ln (Rabs (atom_value env a)))).
        split; [apply exp_pos |]. assert (O : odd e = odd d) by (subst e; now destruct (odd d)).
        subst y. clear A B. unfold raised.
        destruct total_order_T as [[] |]; [rewrite Rabs_left, O by easy | ring | rewrite Rabs_right by lra];
          rewrite Rmult_minus_distr_r; unfold Rminus; rewrite exp_plus, exp_Ropp; field;
            apply Rgt_not_eq, exp_pos. }
      exists (z * x). split; [nra | ring]. }
    unfold Rdiv. rewrite Rmult_comm, !allows_scaled; auto using Rinv_0_lt_compat, denominator_pos. easy.
  Qed.

  Lemma signs_of_allows enough s p : allows s (V p) -> allows (signs_of enough s p) (V p).
  Proof.
    assert (plain : forall q, V q = V p -> allows (parts_signs K (parts q)) (V p)).
    { intros q <-. now apply parts_signs_allows. }
    assert (bare : forall q, V q = V p -> allows (parts_signs K (parts (skeleton (factored q)))) (V p)).
    { intros q <-. rewrite <- (factored_value q). now apply skeleton_allows, parts_signs_allows. }
    intros H. unfold signs_of. cbv zeta. destruct enough; [| destruct enough; [| destruct same_parts]];
      auto 8 using narrow_allows, settle_value.
  Qed.

  Lemma has_sound wanted s p : allows s (V p) -> has wanted s p = true -> allows wanted (V p).
  Proof. intros H W. eapply within_allows; [exact W | now apply signs_of_allows]. Qed.

  Lemma vanishes_sound p : vanishes p = true -> V p = 0.
  Proof.
    unfold vanishes. generalize 8%nat. intros rounds. revert p.
    induction rounds as [| rounds IH]; intros p [Z | H]%lazy_or; try now apply is_zero_value; try easy.
    apply lazy_and in H as [_ H%IH]. rewrite spread_value, of_parts_value in H.
    destruct split_common eqn:C. unfold value. rewrite (split_common_value _ _ _ C). cbn [snd] in H.
    rewrite H. lra.
  Qed.
End Products.
