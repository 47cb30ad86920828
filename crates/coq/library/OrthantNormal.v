(** Decides facts by their normal forms, after learning signs from the hypotheses. *)

Require Export OrthantNormalFunctions.

(** * Learning *)

Definition blank (o : oracle) (s : style) := Knowledge o [] [] s.
Definition restyle (s : style) (K : knowledge) := Knowledge (ranges K) (entries K) (integers K) s.

Definition with_entry (h : entry) (K : knowledge) :=
  Knowledge (ranges K) (h :: entries K) (integers K) (manner K).

Definition entry_of (l : list part) (s : signs) : entry := let (k, c) := split_constant l in Entry k c s.

(** Rounds a bound on an integer: from 2n > 3, n - 2 >= 0. *)
Definition with_rounded (h : entry) (K : knowledge) : knowledge :=
  let (g, l) := take_out (content 0 (varying h)) (varying h) in
  let strict := within (entry_signs h) Positive in
  let c := ((if strict then offset h - 1 else offset h) / g)%bigZ in
  if (strict ||| negb (g =? 1)%bigZ) &&& within (related l (c + 1) h) Positive &&& is_whole K (of_parts l)
  then with_entry (Entry l c Nonnegative) K else K.

Definition note (s : signs) (p : poly) (K : knowledge) : knowledge :=
  if within (recorded K (parts p)) s then K else
  let h := entry_of (parts p) s in with_rounded h (with_entry h K).

(** The factors of a product that is not zero are not zero. *)
Definition note_factors (m : monomial) (K : knowledge) : knowledge :=
  let step a K := if is_nonzero K a then K else with_entry (entry_of (atom_parts a) Nonzero) K in
  fold_right (fun f => step (fst f)) K m.

Definition note_form (s : signs) (p : poly) (K : knowledge) : knowledge :=
  let product := factored K p in
  let K := if within s Nonzero then note_factors (fst (as_part product)) K else K in
  note s p (note s (skeleton K product) K).

(** Learns that [e] has the signs [s], in each of its forms. *)
Definition learn (s : signs) (e : expr) (K : knowledge) : knowledge :=
  let p := normal K e in
  let q := settle K p in
  note_form s q (if same_parts (parts p) (parts q) then K else note_form s p K).

Definition difference (a b : expr) : expr :=
  match a, b with _, Int 0 => a | Int 0, _ => Unary Neg b | _, _ => Binary Sub a b end.

(** A fact as an expression with its signs. Of an integer, it says nothing. *)
Definition signed (f : fact) : expr * signs :=
  match f with
  | AtMost a b => (difference b a, Nonnegative)
  | Below a b => (difference b a, Positive)
  | Equal a b => (difference a b, Zero)
  | Unequal a b => (difference a b, Nonzero)
  | Integer a => (a, Any)
  | Absurd => (Int 0, Positive)
  end.

(** Adds the arguments of functions, and the bases of divisors, to those [found]. The innermost is last. *)
Fixpoint arguments (e : expr) (found : list expr) : list expr :=
  let fix argument a found :=
    match a with
    | Var _ | Int _ | Pi => found
    | Pow a _ | Unary Neg a => argument a found
    | _ => if existsb (expr_eqb a) found then found else a :: found
    end in
  match e with
  | Var _ | Int _ | Pi => found
  | Pow a _ | Unary Neg a => arguments a found
  | Unary _ a => argument a (arguments a found)
  | Binary (Add | Sub | Mul) a b => arguments b (arguments a found)
  | Binary Div a b => argument b (arguments b (arguments a found))
  | Binary (Min | Max) a b => argument (Binary Sub a b) (arguments b (arguments a found))
  | Binary (Power | Binom) a b => argument b (argument a (arguments b (arguments a found)))
  end.

(** Ranges may show the sign of an argument only as it is written, as for 1 + (x - y)². *)
Definition learn_arguments (e : expr) (K : knowledge) : knowledge :=
  let step a K := let s := shown (ranges K) a in if within Any s then K else learn s a K in
  fold_right step K (arguments e []).

Definition learn_fact (K : knowledge) (f : fact) : knowledge :=
  let (e, s) := signed f in
  match f with
  | Integer (Var _) => K
  | Integer _ => Knowledge (ranges K) (entries K) (settle K (normal K e) :: integers K) (manner K)
  | _ => learn s e (if expanded (manner K) then learn_arguments e K else K)
  end.

(** * Arguments that are equal but have different normal forms *)

Definition replace_equal (K : knowledge) (seen : list expr) (a : expr) : expr :=
  match a with
  | Var _ | Int _ | Pi => a
  | _ => match find (fun b => vanishes K (normal K (Binary Sub a b))) seen with Some b => b | None => a end
  end.

Fixpoint unify (K : knowledge) (seen : list expr) (e : expr) : expr :=
  let argument a := replace_equal K seen (unify K seen a) in
  match e with
  | Var _ | Int _ | Pi => e
  | Pow a n => Pow (unify K seen a) n
  | Unary ((Neg | Inv) as op) a => Unary op (unify K seen a)
  | Unary op a => Unary op (argument a)
  | Binary ((Power | Binom) as op) a b => Binary op (argument a) (argument b)
  | Binary op a b => Binary op (unify K seen a) (unify K seen b)
  end.

(** The arguments in [e], the innermost first, each with its own arguments unified. *)
Definition representatives (K : knowledge) (e : expr) : list expr :=
  fold_right (fun a seen => seen ++ [unify K seen a]) [] (arguments e []).

Definition map_fact (change : expr -> expr) (f : fact) : fact :=
  match f with
  | AtMost a b => AtMost (change a) (change b)
  | Below a b => Below (change a) (change b)
  | Equal a b => Equal (change a) (change b)
  | Unequal a b => Unequal (change a) (change b)
  | Integer a => Integer (change a)
  | Absurd => Absurd
  end.

(** * Deciding *)

Definition decide (K : knowledge) (goal : fact) : bool :=
  let (e, wanted) := signed goal in
  let p := normal K e in
  match goal with
  | Integer _ => is_whole K (settle K p)
  | Equal _ _ => vanishes K p ||| (expanded (manner K) &&& has K wanted Any p)
  | _ => has K wanted Any p ||| (may_be_zero wanted &&& expanded (manner K) &&& vanishes K p)
  end.

(** Limits on the parts of a product: the checker's own, and one for attempts that should fail quickly. *)
Definition many : Z := 5000.
Definition few : Z := 100.

(** Learns the [background], which is not worth multiplying out far, and then the [focus]. *)
Definition study (o : oracle) (s : style) (background focus : list fact) (goal : fact) : knowledge :=
  let K := fold_left learn_fact background (blank o (Style (expanded s) few (divisors s))) in
  let K := fold_left learn_fact focus (restyle s K) in
  if expanded s then learn_arguments (fst (signed goal)) K else K.

(** Adds the sums and the large numbers in an atom to those [found]. *)
Fixpoint collect_divisors (a : atom) (found : list atom) : list atom :=
  let in_monomial := fold_right (fun f : factor => collect_divisors (fst f)) in
  let this found := if existsb (same_atom a) found then found else a :: found in
  match a with
  | Opaque _ => found
  | Number n => if (256 <? n)%bigZ then this found else found
  | Logarithm a => collect_divisors a found
  | Exponential m => in_monomial found m
  | Sum l => this (fold_right (fun (t : part) found => in_monomial found (fst t)) found l)
  end.

(** The atoms of the goal and of what is known, as candidates for dividing one another. *)
Definition divisors_for (K : knowledge) (goal : fact) : list atom :=
  let atoms l := Exponential (fst (as_part (factored K (of_parts l)))) in
  let of_entry h := atoms (merge (varying h) (parts (constant (offset h)))) in
  fold_right collect_divisors [] (atoms (parts (normal K (fst (signed goal)))) :: map of_entry (entries K)).

(** Whether the goal is a positive multiple of [h], by the quotient of one of the first parts of each. *)
Definition is_multiple (K : knowledge) (goal h : fact) : bool :=
  let form f := settle K (normal K (fst (signed f))) in
  let (p, q) := (form h, form goal) in
  let fits t u :=
    let ratio := divide K (Poly [u] (over q)) (Poly [t] (over p)) in
    within (parts_signs K (parts ratio)) Positive &&& vanishes K (sub q (mul ratio p)) in
  match goal with Integer _ => false | _ => within (snd (signed h)) (snd (signed goal)) end &&&
  existsb (fun t => existsb (fits t) (firstn 16 (parts q))) (firstn 4 (parts p)).

(** The last resorts: sums are split by one another, and equal arguments are made alike. *)
Definition decide_hard (K : knowledge) (background focus : list fact) (goal : fact) : bool :=
  let o := ranges K in
  let divided := Style true (most_parts (manner K)) (divisors_for K goal) in
  decide (study o divided background focus goal) goal |||
  (let all := fold_right (fun f => Binary Add (fst (signed f))) (fst (signed goal)) focus in
   let seen := representatives K all in
   (1 <? length seen)%nat &&&
   let alike := map_fact (unify K seen) in
   decide (fold_left learn_fact (map alike focus) K) (alike goal)).

(** The oracle that knows nothing. *)
Definition no_ranges := Oracle (fun _ => Any) (fun _ => false) (fun _ => 0%Z).

Fixpoint has_root (e : expr) : bool :=
  match e with
  | Unary Sqrt _ | Binary Power _ _ => true
  | Var _ | Int _ | Pi => false
  | Pow a _ | Unary _ a => has_root a
  | Binary _ a b => has_root a ||| has_root b
  end.

(** Decides a goal by algebra alone, from the hypotheses in [focus]. Roots need signs to cancel, so an
    equation with one is not worth multiplying out here. *)
Definition by_algebra (focus : list fact) (goal : fact) : bool :=
  match goal with Equal a b => negb (has_root a ||| has_root b) | _ => true end &&&
  decide (study no_ranges (Style false few []) [] focus goal) goal.

(** The checker multiplies out only to show an equation, or to rewrite a hypothesis. *)
Definition is_rewriting (focus : list fact) (goal : fact) : bool :=
  match goal, focus with Equal _ _, _ | _, _ :: _ => true | _, [] => false end.

(** Decides a goal with ranges. It tries the cheap forms first, and the hypotheses in [focus] before the
    others. *)
Definition by_normal_forms (o : oracle) (background focus : list fact) (goal : fact) : bool :=
  let style expanded := Style expanded (if is_rewriting focus goal then many else few) [] in
  let attempt expanded background := decide (study o (style expanded) background focus goal) goal in
  attempt false [] ||| (if is_rewriting focus goal then attempt true [] else attempt false background) |||
  let K := study o (style true) background focus goal in
  decide K goal ||| is_absurd K ||| decide_hard K background focus goal |||
  existsb (is_multiple K goal) focus.

(** * Proofs *)

Section Soundness.
  Context (env : list R).
  Local Notation right := (right_knowledge env).
  Local Notation V := (value env).

  Lemma with_entry_right h K : right_entry env h -> right K -> right (with_entry h K).
  Proof. intros H []. split; cbn; auto. Qed.

  Lemma entry_of_right l s : allows s (parts_value env l) -> right_entry env (entry_of l s).
  Proof.
    unfold entry_of. destruct split_constant eqn:E. now rewrite (split_constant_value env _ _ _ E).
  Qed.

  Lemma with_rounded_right h K : right_entry env h -> right K -> right (with_rounded h K).
  Proof.
    intros H R. unfold with_rounded. destruct take_out as [g l]. cbv zeta. set (c := (_ / g)%bigZ).
    case_and T; [| easy]. apply lazy_and in T as [[_ P]%lazy_and I%(is_whole_sound K env R)].
    apply (within_spec _ _ (related_allows env l (c + 1) h H)) in P. rewrite number_add, number_1 in P.
    rewrite of_parts_value in I. apply with_entry_right; [| easy]. unfold right_entry.
    cbn [entry_signs varying offset].
    assert (-1 + 1 <= parts_value env l + number c) as [|].
    { apply integer_gap; [apply integer_IZR | apply integer_plus, integer_IZR; easy | lra]. }
    all: allowed.
  Qed.

  Lemma note_right s p K : allows s (V p) -> right K -> right (note s p K).
  Proof.
    intros H%allows_value%entry_of_right R. unfold note.
    destruct within; auto using with_rounded_right, with_entry_right.
  Qed.

  Lemma note_factors_right m K : monomial_value env m <> 0 -> right K -> right (note_factors m K).
  Proof.
    intros N R. induction m as [| [a d] m IH]; [easy |]. apply Rmult_neq_0_reg in N as [A N].
    cbn [note_factors fold_right fst]. destruct is_nonzero; [now apply IH |].
    apply with_entry_right; [apply entry_of_right | now apply IH]. rewrite atom_parts_value.
    destruct (Rtotal_order (atom_value env a) 0) as [| [Z |]]; [allowed | | allowed].
    now rewrite Z, raised_of_0 in A.
  Qed.

  Lemma note_form_right s p K : allows s (V p) -> right K -> right (note_form s p K).
  Proof.
    intros H R. unfold note_form. cbv zeta. pose proof H as F. rewrite <- (factored_value K env R) in F.
    set (L := if within s Nonzero then _ else _). assert (right L).
    { subst L. destruct within eqn:W; [| easy]. apply note_factors_right; [| easy].
      apply (within_spec _ _ F) in W. destruct as_part eqn:E. rewrite (as_part_value env _ _ _ E) in W.
      cbn [fst]. intros Z. rewrite Z in W. lra. }
    repeat apply note_right; try easy. now apply skeleton_allows.
  Qed.

  Lemma learn_right s e K : allows s (eval env e) -> right K -> right (learn s e K).
  Proof.
    intros H R. rewrite <- (normal_value K env R) in H. apply note_form_right; [now rewrite settle_value |].
    destruct same_parts; auto using note_form_right.
  Qed.

  Lemma learn_arguments_right e K : right K -> right (learn_arguments e K).
  Proof.
    intros R. unfold learn_arguments. induction (arguments e []) as [| a rest IH]; [easy |]. cbn [fold_right].
    destruct within; [easy |]. apply learn_right; [now apply shown_allows | easy].
  Qed.

  Lemma difference_value a b : eval env (difference a b) = eval env a - eval env b.
  Proof. destruct a as [| [] | | | |], b as [| [] | | | |]; try reflexivity; cbn; ring. Qed.

  Lemma holds_signed f : holds env f -> allows (snd (signed f)) (eval env (fst (signed f))).
  Proof.
    destruct f; cbn [holds signed fst snd]; rewrite ?difference_value; try easy; intros H;
      match goal with |- allows _ ?x => destruct (Rtotal_order x 0) as [| []] end; allowed || (exfalso; lra).
  Qed.

  Lemma learn_facts_right hyps K : Forall (holds env) hyps -> right K -> right (fold_left learn_fact hyps K).
  Proof.
    intros H. revert K. induction H as [| f hyps H _ IH]; [easy |]. intros K R. apply IH.
    pose proof (holds_signed f H) as S.
    assert (right (if expanded (manner K) then learn_arguments (fst (signed f)) K else K))
      by (destruct expanded; auto using learn_arguments_right).
    destruct f as [| | | | a |]; try now apply learn_right.
    assert (integer (V (settle K (normal K a)))) by now rewrite settle_value, normal_value.
    destruct a; try exact R; split; try apply R; (constructor; [assumption | apply R]).
  Qed.

  Lemma study_right o s background focus goal : right_oracle env o ->
    Forall (holds env) background -> Forall (holds env) focus -> right (study o s background focus goal).
  Proof.
    intros O B F. assert (restyled : forall K, right K -> right (restyle s K)) by now intros K [].
    assert (forall s, right (blank o s)) by (split; cbn; auto).
    unfold study. destruct (expanded s); auto using learn_arguments_right, learn_facts_right.
  Qed.

  Lemma decide_sound K goal : right K -> decide K goal = true -> holds env goal.
  Proof.
    intros R. unfold decide. destruct (signed goal) as [e wanted] eqn:S. cbv zeta.
    pose proof (has_sound K env R wanted Any (normal K e) (allows_Any _)) as H.
    pose proof (vanishes_sound K env R (normal K e)) as Z. rewrite (normal_value K env R) in H, Z.
    destruct goal; injection S as <- <-; cbn [holds]; rewrite ?difference_value in H, Z.
    5: { intros I%(is_whole_sound K env R). now rewrite settle_value, normal_value in I. }
    all: destruct (has K _ Any _);
      [specialize (H eq_refl); intros _; cases H; try discriminate; cbn in *; lra | clear H].
    all: destruct (vanishes K _); [specialize (Z eq_refl) |]; destruct (expanded (manner K)); cbn; intros T;
      try discriminate T; lra.
  Qed.

  Lemma is_multiple_sound K goal h : right K -> holds env h -> is_multiple K goal h = true -> holds env goal.
  Proof.
    intros R H%holds_signed [W (t & _ & (u & _ & T)%existsb_exists)%existsb_exists]%lazy_and.
    revert T. set (ratio := divide K _ _). intros [P Z%(vanishes_sound K env R)]%lazy_and.
    apply (within_spec _ _ (parts_signs_allows K env R ratio)) in P.
    rewrite sub_value, mul_value, !settle_value, !normal_value in Z by easy.
    apply (allows_scaled _ _ _ P) in H. apply Rminus_diag_uniq in Z. rewrite <- Z in H. clear - H W.
    destruct goal; try discriminate; apply (within_allows _ _ _ W) in H; cbn [holds signed fst snd] in *;
      rewrite ?difference_value in H; cases H; try discriminate; cbn in *; lra.
  Qed.

  Lemma unify_value K seen e : right K -> eval env (unify K seen e) = eval env e.
  Proof.
    intros R. assert (equal : forall a, eval env (replace_equal K seen a) = eval env a).
    { intros a. unfold replace_equal. destruct find as [b |] eqn:F; [| now destruct a].
      apply find_some in F as [_ Z%(vanishes_sound K env R)]. rewrite (normal_value K env R) in Z.
      change (eval env a - eval env b = 0) in Z. destruct a; lra. }
    induction e as [| | | a IH n | [] a IH | [] a IHa b IHb]; cbn [unify eval];
      now rewrite ?equal, ?IH, ?IHa, ?IHb.
  Qed.

  Lemma unified_holds K seen f : right K -> holds env (map_fact (unify K seen) f) <-> holds env f.
  Proof. intros R. destruct f; cbn [map_fact holds]; now rewrite ?unify_value. Qed.

  Theorem by_algebra_sound focus goal :
    Forall (holds env) focus -> by_algebra focus goal = true -> holds env goal.
  Proof.
    intros F [_ H]%lazy_and. revert H. apply decide_sound, study_right; try easy.
    split; [apply allows_Any | easy].
  Qed.

  Theorem by_normal_forms_sound o background focus goal : right_oracle env o ->
    Forall (holds env) background -> Forall (holds env) focus ->
    by_normal_forms o background focus goal = true -> holds env goal.
  Proof.
    intros O B F. unfold by_normal_forms. cbv zeta.
    assert (attempt : forall o s b, right_oracle env o -> Forall (holds env) b ->
      decide (study o s b focus goal) goal = true -> holds env goal).
    { intros p s b P H. now apply decide_sound, study_right. }
    set (K := study o (Style true _ _) background focus goal). assert (R : right K) by now apply study_right.
    clearbody K.
    intros [[H | H]%lazy_or | [[[H | H]%lazy_or | [H | [_ H]%lazy_and]%lazy_or]%lazy_or | H]%lazy_or]%lazy_or.
    - now apply attempt in H.
    - destruct is_rewriting; now apply attempt in H.
    - now apply decide_sound in H.
    - now apply (not_absurd K env R) in H.
    - apply attempt in H; [easy | apply R | easy].
    - apply decide_sound in H; [now apply unified_holds in H |]. apply learn_facts_right; [| easy].
      apply Forall_map. revert F. apply Forall_impl. intros f. now apply unified_holds.
    - apply existsb_exists in H as (h & I & H). revert H. apply is_multiple_sound; [easy |].
      revert h I. now apply Forall_forall.
  Qed.
End Soundness.
