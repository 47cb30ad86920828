(** What the normaliser knows, and the signs of normal forms that follow from it. *)

Require Export OrthantNormalForm.

(** * Sets of signs *)

Record signs := Signs { may_be_negative : bool; may_be_zero : bool; may_be_positive : bool }.

Definition allows (s : signs) (x : R) : Prop :=
  (may_be_negative s = true /\ x < 0) \/ (may_be_zero s = true /\ x = 0) \/
  (may_be_positive s = true /\ 0 < x).

Definition Any := Signs true true true.
Definition Positive := Signs false false true.
Definition Negative := Signs true false false.
Definition Zero := Signs false true false.
Definition Nonnegative := Signs false true true.
Definition Nonpositive := Signs true true false.
Definition Nonzero := Signs true false true.
Definition Impossible := Signs false false false.

Definition within (s t : signs) : bool :=
  let (a, b, c) := s in let (d, e, f) := t in implb a d && implb b e && implb c f.

Definition meet (s t : signs) : signs :=
  let (a, b, c) := s in let (d, e, f) := t in Signs (a && d) (b && e) (c && f).

Definition add_signs (s t : signs) : signs :=
  let (a, b, c) := s in let (d, e, f) := t in Signs (a || d) (b && e || a && f || c && d) (c || f).

Definition mul_signs (s t : signs) : signs :=
  let (a, b, c) := s in let (d, e, f) := t in Signs (a && f || c && d) (b || e) (a && d || c && f).

Definition raised_signs (s : signs) (d : degree) : signs :=
  if odd d then s else let (a, b, c) := s in Signs false b (a || c).

Definition number_signs (c : bigZ) : signs :=
  match (c ?= 0)%bigZ with Lt => Negative | Eq => Zero | Gt => Positive end.

Definition is_definite (s : signs) : bool := within s Positive ||| within s Negative.

(** Narrows [s] by [more], unless it is [enough] already. *)
Definition narrow (enough : signs -> bool) (s : signs) (more : unit -> signs) : signs :=
  if enough s then s else meet s (more tt).

(** Splits a hypothesis [allows s x] into its three cases. *)
Ltac cases H :=
  destruct H as [[? ?] | [[? ?] | [? ?]]]; cbn [may_be_negative may_be_zero may_be_positive] in *.

(** Proves [allows s x] by the sign of [x], where the test of [s] is a Boolean tautology. *)
Ltac allowed :=
  let flag := (subst; cbn; rewrite ?orb_true_r, ?andb_true_r; reflexivity) in
  first [ left; split; [flag | nra] | right; left; split; [flag | nra] | right; right; split; [flag | nra] ].

Lemma allows_Any x : allows Any x.
Proof. destruct (Rtotal_order x 0) as [| []]; allowed. Qed.

Lemma within_allows s t x : within s t = true -> allows s x -> allows t x.
Proof.
  destruct s as [a b c], t as [d e f]. cbn. intros [[A B]%andb_prop C]%andb_prop H.
  cases H; subst a || subst b || subst c; cbn in *; allowed.
Qed.

(** What a set of signs says of a number that it allows. *)
Lemma within_spec s x : allows s x ->
  (within s Positive = true -> 0 < x) /\ (within s Negative = true -> x < 0) /\
  (within s Nonnegative = true -> 0 <= x) /\ (within s Nonpositive = true -> x <= 0) /\
  (within s Nonzero = true -> x <> 0) /\ (within s Zero = true -> x = 0).
Proof. intros H. repeat split; intros W; apply (within_allows _ _ _ W) in H; cases H; easy || lra. Qed.

Lemma meet_allows s t x : allows s x -> allows t x -> allows (meet s t) x.
Proof. destruct s, t. intros H G. cases H; cases G; allowed || (exfalso; lra). Qed.

Lemma narrow_allows enough s more x : allows s x -> allows (more tt) x -> allows (narrow enough s more) x.
Proof. unfold narrow. destruct enough; auto using meet_allows. Qed.

Lemma add_allows s t x y : allows s x -> allows t y -> allows (add_signs s t) (x + y).
Proof.
  destruct s, t. intros H G.
  cases H; cases G; try allowed; destruct (Rtotal_order (x + y) 0) as [| []]; allowed.
Qed.

Lemma mul_allows s t x y : allows s x -> allows t y -> allows (mul_signs s t) (x * y).
Proof. destruct s, t. intros H G. cases H; cases G; allowed. Qed.

Lemma raised_allows s d x : allows s x -> allows (raised_signs s d) (raised x d).
Proof.
  pose proof (exp_pos (Q2R (exponent d) * ln x)). pose proof (exp_pos (Q2R (exponent d) * ln (- x))).
  destruct s. unfold raised_signs. intros S.
  cases S; by_sign x; try (exfalso; lra); destruct (odd d); allowed.
Qed.

Lemma number_allows c : allows (number_signs c) (number c).
Proof. unfold number_signs. destruct (number_compare c 0); rewrite number_0 in *; allowed. Qed.

Lemma allows_scaled s c x : 0 < c -> allows s (c * x) <-> allows s x.
Proof. destruct s. intros C. split; intros H; cases H; allowed. Qed.

Lemma allows_value env s p : allows s (value env p) <-> allows s (parts_value env (parts p)).
Proof. unfold value, Rdiv. rewrite Rmult_comm. apply allows_scaled, Rinv_0_lt_compat, denominator_pos. Qed.

(** * Knowledge *)

(** What interval arithmetic says of an expression: its signs, whether it is an integer, and a guess at its
    floor. *)
Record oracle := Oracle { shown : expr -> signs; shown_whole : expr -> bool; estimate : expr -> Z }.

Definition right_oracle env (o : oracle) :=
  forall e, allows (shown o e) (eval env e) /\ (shown_whole o e = true -> integer (eval env e)).

(** The signs of [varying + offset]. *)
Record entry := Entry { varying : list part; offset : bigZ; entry_signs : signs }.

(** How far to go. Products of sums stay unless the form is [expanded], and then they are multiplied out to at
    most [most_parts] parts. Sums and numbers are split by the [divisors]. *)
Record style := Style { expanded : bool; most_parts : Z; divisors : list atom }.

Record knowledge := Knowledge
  { ranges : oracle; entries : list entry; integers : list poly; manner : style }.

Definition right_entry env (h : entry) :=
  allows (entry_signs h) (parts_value env (varying h) + number (offset h)).

Record right_knowledge env (K : knowledge) : Prop := {
  right_ranges : right_oracle env (ranges K);
  right_entries : Forall (right_entry env) (entries K);
  right_integers : Forall (fun p => integer (value env p)) (integers K) }.

Fixpoint split_constant (l : list part) : list part * bigZ :=
  match l with
  | [] => ([], 0%bigZ)
  | ([], c) :: l => let (k, d) := split_constant l in (k, (c + d)%bigZ)
  | t :: l => let (k, d) := split_constant l in (t :: k, d)
  end.

Lemma split_constant_value env l k c :
  split_constant l = (k, c) -> parts_value env l = parts_value env k + number c.
Proof.
  revert k c. induction l as [| [m d] l IH]; cbn [split_constant]; intros k c.
  - intros [= <- <-]. rewrite number_0. ring.
  - destruct (split_constant l), m; intros [= <- <-]; cbn [parts_with monomial_with];
      rewrite (IH _ _ eq_refl), ?number_add; ring.
Qed.

Section Signs.
  Context (K : knowledge).

  (** * Normal forms as expressions *)

  Definition size_expr (e : expr) : expr :=
    if within (shown (ranges K) e) Nonnegative then e else Unary Abs e.

  Definition ratio_expr (q : Q) : expr :=
    match q with n # 1 => Int n | n # d => Binary Div (Int n) (Int (Zpos d)) end.

  Definition pow_expr (e : expr) (k : positive) : expr :=
    match k with
    | 1%positive => e
    | _ => if (k <? 1000)%positive then Pow e (Pos.to_nat k) else Binary Power e (Int (Zpos k))
    end.

  Definition is_ordinary (d : degree) : bool :=
    match exponent d with 0 # _ => false | k # 1 => eqb (odd d) (Z.odd k) | _ => false end.

  Definition power_expr (e : expr) (d : degree) : expr :=
    let q := exponent d in
    if is_ordinary d then
      match Qnum q with Zneg k => Unary Inv (pow_expr e k) | k => pow_expr e (Z.to_pos k) end
    else if odd d then Binary Mul e (Binary Power (size_expr e) (ratio_expr (q - 1)))
    else if Qeq_bool q 0 then Binary Div e e
    else if Qeq_bool q 1 then size_expr e
    else if Qeq_bool q (1 # 2) then Unary Sqrt (size_expr e)
    else Binary Power (size_expr e) (ratio_expr q).

  Definition mul_expr (a b : expr) : expr :=
    match a, b with Int 1, _ => b | _, Int 1 => a | _, _ => Binary Mul a b end.

  Definition factor_expr (e : expr) (d : degree) : expr :=
    match e with Unary Exp t => Unary Exp (mul_expr (ratio_expr (exponent d)) t) | _ => power_expr e d end.

  Section Products.
    Context (of_atom : atom -> expr).
    Fixpoint monomial_expr (m : monomial) : expr :=
      match m with [] => Int 1 | (a, d) :: m => mul_expr (factor_expr (of_atom a) d) (monomial_expr m) end.
    Fixpoint parts_expr (l : list part) : expr :=
      match l with
      | [] => Int 0
      | (m, c) :: l =>
          let first := mul_expr (Int (BigZ.to_Z c)) (monomial_expr m) in
          match l with [] => first | _ => Binary Add (parts_expr l) first end
      end.
  End Products.

  Fixpoint atom_expr (a : atom) : expr :=
    match a with
    | Number n => Int (BigZ.to_Z n)
    | Opaque e => e
    | Logarithm a => Unary Ln (size_expr (atom_expr a))
    | Exponential m => Unary Exp (monomial_expr atom_expr m)
    | Sum l => parts_expr atom_expr l
    end.

  Definition to_expr (p : poly) : expr :=
    let p := reduce p in
    let top := parts_expr atom_expr (parts p) in
    if (denominator p =? 1)%bigZ then top else Binary Div top (Int (BigZ.to_Z (denominator p))).

  (** * Signs *)

  (** The signs of [l + c], if that is a multiple of the entry plus a number. *)
  Definition related (l : list part) (c : bigZ) (h : entry) : signs :=
    match varying h, l with
    | (m, a) :: _, (n, b) :: _ =>
        if is_Eq (compare_monomials m n) &&& negb (a =? 0)%bigZ
           &&& same_parts (scale a l) (scale b (varying h))
        then mul_signs (number_signs a)
          (add_signs (mul_signs (number_signs b) (entry_signs h)) (number_signs (a * c - b * offset h)))
        else Any
    | _, _ => Any
    end.

  Definition recorded (l : list part) : signs :=
    let (l, c) := split_constant l in fold_right (fun h => meet (related l c h)) Any (entries K).

  Section Sums.
    Context (of_atom : atom -> signs).
    Fixpoint monomial_signs (m : monomial) : signs :=
      match m with
      | [] => Positive
      | (a, d) :: m => mul_signs (raised_signs (of_atom a) d) (monomial_signs m)
      end.
    (** The signs of [l] plus something with the signs [s]. *)
    Fixpoint sum_signs (s : signs) (l : list part) : signs :=
      match l with
      | [] => s
      | (m, c) :: l =>
          if within Any s then Any
          else sum_signs (add_signs s (mul_signs (number_signs c) (monomial_signs m))) l
      end.
  End Sums.

  Definition atom_parts (a : atom) : list part := match a with Sum l => l | _ => parts (of_atom a) end.

  Fixpoint atom_signs (a : atom) : signs :=
    let ask s := narrow is_definite (narrow is_definite s (fun _ => recorded (atom_parts a)))
      (fun _ => shown (ranges K) (atom_expr a)) in
    match a with
    | Number n => number_signs n
    | Exponential _ => Positive
    | Sum l => ask (sum_signs atom_signs Zero l)
    | _ => ask Any
    end.

  Definition parts_signs (l : list part) : signs := atom_signs (Sum l).
  Definition is_nonzero (a : atom) : bool := within (atom_signs a) Nonzero.

  (** Whether an entry contradicts what else is known. *)
  Definition is_absurd : bool :=
    existsb (fun h =>
      let l := merge (varying h) (parts (constant (offset h))) in
      within (meet (meet (recorded l) (entry_signs h))
                   (meet (sum_signs atom_signs Zero l) (shown (ranges K) (atom_expr (Sum l))))) Impossible)
      (entries K).

  Definition is_whole (p : poly) : bool :=
    let plainly p := shown_whole (ranges K) (to_expr p) in
    plainly p ||| existsb (fun h => plainly (sub p h) ||| plainly (add p h)) (integers K).

  (** * Proofs *)

  Context (env : list R) (right : right_knowledge env K).

  Lemma shown_allows e : allows (shown (ranges K) e) (eval env e).
  Proof. apply right. Qed.

  Lemma size_expr_value e : eval env (size_expr e) = Rabs (eval env e).
  Proof.
    unfold size_expr. destruct within eqn:W; [| easy]. symmetry.
    now apply Rabs_pos_eq, (within_spec _ _ (shown_allows e)).
  Qed.

  Lemma ratio_expr_value q : eval env (ratio_expr q) = Q2R q.
  Proof. destruct q as [n []]; try reflexivity. now rewrite Q2R_whole. Qed.

  Lemma pow_expr_value e k : eval env (pow_expr e k) = eval env e ^ Pos.to_nat k.
  Proof.
    unfold pow_expr.
    destruct (k <? 1000)%positive, k; try reflexivity; try apply power_IZR; now rewrite pow_1.
  Qed.

  Lemma mul_expr_value a b : eval env (mul_expr a b) = eval env a * eval env b.
  Proof.
    assert (eval env (match b with Int 1 => a | _ => Binary Mul a b end) = eval env a * eval env b) as E.
    { destruct b as [| [| [] |] | | | |]; try reflexivity. cbn. ring. }
    destruct a as [| [| [] |] | | | |]; try apply E. cbn. ring.
  Qed.

  Lemma is_ordinary_whole d : is_ordinary d = true -> exists k, k <> 0%Z /\ d = whole_degree k.
  Proof.
    destruct d as [o [k n]]. intros H. exists k.
    destruct k, n; try easy; now apply eqb_prop in H as [= ->]; cbn in *.
  Qed.

  Lemma power_expr_value e d : eval env (power_expr e d) = raised (eval env e) d.
  Proof.
    unfold power_expr. destruct is_ordinary eqn:O.
    { apply is_ordinary_whole in O as (k & N & ->). rewrite raised_whole by easy.
      destruct k; [easy | |]; cbn -[pow_expr]; now rewrite pow_expr_value. }
    destruct d as [[] q]; cbn [odd exponent].
    - cbn [eval binary_function]. rewrite size_expr_value, ratio_expr_value, Q2R_minus, Q2R_whole.
      set (x := eval env e).
      by_sign x; [rewrite Rabs_left by easy | subst x; nra | rewrite Rabs_right by lra];
        rewrite power_exp, Rmult_minus_distr_r, Rmult_1_l by lra; unfold Rminus;
        rewrite exp_plus, exp_Ropp, exp_ln by lra; field; lra.
    - destruct (Qeq_bool q 0) eqn:Z.
      { cbn. apply Qeq_bool_eq, Qeq_eqR in Z. rewrite Q2R_whole in Z.
        by_sign (eval env e); rewrite ?Z, ?Rmult_0_l, ?exp_0; try (field; lra). unfold Rdiv. nra. }
      rewrite raised_power by (rewrite <- (Q2R_whole 0); now intros E%eqR_Qeq%Qeq_eq_bool; congruence).
      destruct (Qeq_bool q 1) eqn:E; [| clear E; destruct (Qeq_bool q (1 # 2)) eqn:E];
        try apply Qeq_bool_eq, Qeq_eqR in E; cbn [eval unary_function binary_function];
          rewrite size_expr_value.
      + now rewrite E, Q2R_whole, power_1.
      + now rewrite E, <- power_half by apply Rabs_pos.
      + now rewrite ratio_expr_value.
  Qed.

  Lemma factor_expr_value e d : eval env (factor_expr e d) = raised (eval env e) d.
  Proof.
    destruct e as [| | | | [] t |]; try apply power_expr_value. cbn [factor_expr eval unary_function].
    now rewrite mul_expr_value, ratio_expr_value, raised_positive, ln_exp by apply exp_pos.
  Qed.

  Lemma atom_expr_value a : eval env (atom_expr a) = atom_value env a.
  Proof.
    assert (product : forall m, all_factors (fun a => eval env (atom_expr a) = atom_value env a) m ->
      eval env (monomial_expr atom_expr m) = monomial_value env m).
    { induction 1 as [| [b d] m E _ IH]; [easy |]. cbn [monomial_expr monomial_with fst] in *.
      now rewrite mul_expr_value, factor_expr_value, E, IH. }
    induction a as [| | a IH | m IH | l IH] using atom_induction; cbn [atom_expr atom_value eval]; try easy.
    - now rewrite size_expr_value, IH.
    - now rewrite product.
    - induction IH as [| [m c] l E _ IH]; [easy |]. cbn [parts_expr parts_with]. rewrite <- IH.
      destruct l; cbn [eval binary_function]; rewrite mul_expr_value, (product m E); unfold number;
        [cbn -[BigZ.to_Z] | cbn [eval]]; ring.
  Qed.

  Lemma to_expr_value p : eval env (to_expr p) = value env p.
  Proof.
    rewrite <- reduce_value. unfold to_expr, value. generalize (reduce p). intros r.
    change (parts_value env (parts r)) with (atom_value env (Sum (parts r))). rewrite <- atom_expr_value.
    destruct (number_eqb (denominator r) 1) as [-> | _]; [rewrite number_1; cbn [atom_expr]; lra | easy].
  Qed.

  Lemma related_allows l c h : right_entry env h -> allows (related l c h) (parts_value env l + number c).
  Proof.
    unfold related, right_entry. intros H. destruct (varying h) as [| [m a] k]; [apply allows_Any |].
    destruct l as [| [n b] l]; [apply allows_Any |]. case_and T; [| apply allows_Any].
    apply lazy_and in T as [[_ N]%lazy_and E%(same_parts_eq env)]. rewrite !scale_value in E.
    destruct (number_eqb a 0) as [| A]; [easy |]. rewrite number_0 in A.
    apply (allows_scaled _ (number a * number a)); [nra |]. rewrite Rmult_assoc.
    apply mul_allows; [apply number_allows |]. rewrite Rmult_plus_distr_l, E.
    set (v := parts_value env _) in *.
    replace (_ + _) with (number b * (v + number (offset h)) + number (a * c - b * offset h))
      by (autorewrite with value; ring).
    auto using add_allows, mul_allows, number_allows.
  Qed.

  Lemma recorded_allows l : allows (recorded l) (parts_value env l).
  Proof.
    unfold recorded. destruct split_constant as [k c] eqn:E. rewrite (split_constant_value env l k c E).
    induction (right_entries _ _ right); cbn [fold_right]; auto using allows_Any, meet_allows, related_allows.
  Qed.

  Lemma atom_parts_value a : parts_value env (atom_parts a) = atom_value env a.
  Proof. destruct a; try reflexivity; rewrite <- of_parts_value; apply of_atom_value. Qed.

  Lemma sum_signs_allows f l :
    Forall (fun t => all_factors (fun a => allows (f a) (atom_value env a)) (fst t)) l ->
    allows (sum_signs f Zero l) (parts_value env l).
  Proof.
    intros H. rewrite <- (Rplus_0_l (parts_value env l)). assert (S : allows Zero 0) by allowed.
    revert S. generalize Zero, 0. induction H as [| [m c] l H _ IH]; intros s x S; cbn [sum_signs parts_with].
    - now rewrite Rplus_0_r.
    - destruct within; [apply allows_Any |]. rewrite <- Rplus_assoc.
      apply IH, add_allows, mul_allows; [easy | apply number_allows |]. cbn [fst] in H.
      induction H as [| [a d] m A _ IHm]; [cbn; allowed |]. now apply mul_allows; [apply raised_allows |].
  Qed.

  Lemma atom_signs_allows a : allows (atom_signs a) (atom_value env a).
  Proof.
    assert (ask : forall a s, allows s (atom_value env a) ->
      allows (narrow is_definite (narrow is_definite s (fun _ => recorded (atom_parts a)))
        (fun _ => shown (ranges K) (atom_expr a))) (atom_value env a)).
    { intros b s S. repeat apply narrow_allows; [easy | |].
      - rewrite <- atom_parts_value. apply recorded_allows.
      - rewrite <- atom_expr_value. apply shown_allows. }
    induction a as [n | e | a _ | m _ | l IH] using atom_induction.
    - apply number_allows.
    - apply (ask (Opaque e)), allows_Any.
    - apply (ask (Logarithm a)), allows_Any.
    - right; right. split; [easy | apply exp_pos].
    - now apply (ask (Sum l)), sum_signs_allows.
  Qed.

  Lemma parts_signs_allows p : allows (parts_signs (parts p)) (value env p).
  Proof. apply allows_value, (atom_signs_allows (Sum _)). Qed.

  Lemma is_nonzero_sound a : is_nonzero a = true -> atom_value env a <> 0.
  Proof. apply (within_spec _ _ (atom_signs_allows a)). Qed.

  Lemma not_absurd : is_absurd = true -> False.
  Proof.
    intros (h & I & W)%existsb_exists. apply (proj1 (Forall_forall _ _) (right_entries _ _ right)) in I.
    cbv zeta in W. set (l := merge _ _) in W.
    apply (within_allows _ _ (parts_value env l)) in W; [now cases W |].
    repeat apply meet_allows.
    - apply recorded_allows.
    - unfold l. rewrite merge_value, <- (of_parts_value env (parts _)).
      change (of_parts _) with (constant (offset h)). now rewrite constant_value.
    - apply sum_signs_allows, Forall_forall. intros t _. apply Forall_forall. auto using atom_signs_allows.
    - change (parts_value env l) with (atom_value env (Sum l)). rewrite <- atom_expr_value.
      apply shown_allows.
  Qed.

  Lemma is_whole_sound p : is_whole p = true -> integer (value env p).
  Proof.
    assert (plainly : forall p, shown_whole (ranges K) (to_expr p) = true -> integer (value env p)).
    { intros q. rewrite <- to_expr_value. apply right. }
    intros [H | (h & I & H)%existsb_exists]%lazy_or; [auto |].
    apply (proj1 (Forall_forall _ _) (right_integers _ _ right)) in I.
    apply lazy_or in H as [H%plainly | H%plainly]; autorewrite with value in H.
    - generalize (integer_plus _ _ H I). now replace (_ + _) with (value env p) by ring.
    - generalize (integer_minus _ _ H I). now replace (_ - _) with (value env p) by ring.
  Qed.
End Signs.
