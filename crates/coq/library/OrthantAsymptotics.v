(** The tactic [growth], which finds how a term behaves as y goes to infinity.

    A tactic that _finds_ a fact turns the goal [G] into [fact -> G]. It fails if it finds none. *)

From Coq Require Import List QArith Qreals.
Require Export OrthantExpansion.
Import ListNotations.
Open Scope R_scope.

(** * Finding facts *)

(** Finds the fact that [proof] shows. *)
Ltac found proof := let P := type of proof in let P := eval cbv beta in P in generalize (proof : P).

(** Finds [P], by the tactic [prove]. *)
Ltac find_by P prove := let P := eval cbv beta in P in cut P; [| solve [prove]].

(** Takes the fact that was found last, and runs [use] on its proof. *)
Ltac taking use := let H := fresh "found" in intro H; use H; clear H.

(** Replaces the fact that was found last by its consequence under [lemma]. *)
Ltac hence lemma := taking ltac:(fun H => found (lemma H)).

(** The rational number that a term is by its form. It fails on other terms. *)
Ltac rational_form t :=
  let both op a b := let q := rational_form a in let r := rational_form b in constr:(op q r) in
  lazymatch t with
  | IZR ?n => constr:(inject_Z n)
  | ?a + ?b => both Qplus a b
  | ?a - ?b => both Qminus a b
  | ?a * ?b => both Qmult a b
  | ?a / ?b => both Qdiv a b
  | - ?a => let q := rational_form a in constr:(Qopp q)
  | / ?a => let q := rational_form a in constr:(Qinv q)
  | ?a ^ ?n => let q := rational_form a in constr:(Qpower q (Z.of_nat n))
  end.

(** [Some q] if the term is the rational number [q] by its form, and else [None]. *)
Ltac rational_value t :=
  match constr:(tt) with
  | _ => let q := rational_form t in
         let q := eval vm_compute in (Qred q) in
         lazymatch q with Qmake (_ _) _ => constr:(Some q) | Qmake Z0 _ => constr:(Some q) end
  | _ => constr:(@None Q)
  end.

(** Proves a comparison of rational numbers. *)
Ltac by_arithmetic := clear; cbv [Q2R Qnum Qden]; first [lra | evident].

(** [evident], in a form that does not look at the goal while it is only an argument. *)
Ltac by_evidence := idtac; evident.

(** Finds [k = 0]. *)
Ltac find_zero k :=
  lazymatch rational_value k with
  | Some (Qmake Z0 _) => find_by (k = 0) by_arithmetic
  | None => find_by (k = 0) same
  end.

(** Finds [k < 0], [k = 0] or [0 < k]. *)
Ltac find_sign k :=
  lazymatch rational_value k with
  | Some (Qmake Z0 _) => find_by (k = 0) by_arithmetic
  | Some (Qmake (Zpos _) _) => find_by (0 < k) by_arithmetic
  | Some (Qmake (Zneg _) _) => find_by (k < 0) by_arithmetic
  | None => first [find_by (0 < k) by_evidence | find_by (k < 0) by_evidence | find_by (k = 0) by_evidence]
  end.

(** Finds [P], which compares [k] with 0. *)
Ltac find_about k P :=
  lazymatch rational_value k with Some _ => find_by P by_arithmetic | None => find_by P by_evidence end.

Ltac is_zero k := assert_succeeds (find_zero k).

(** * Expansions *)

(** Adds to [env] the largest parts of [f] that are constant, unless they are rational. *)
Ltac constants_of f env :=
  lazymatch f with
  | fun _ => ?c =>
      lazymatch rational_value c with
      | Some _ => env
      | None => lazymatch env with context [c :: _] => env | _ => constr:(c :: env) end
      end
  | fun y => @?a y ^ _ => constants_of a env
  | fun y => integral _ _ _ => env
  | fun y => _ (@?a y) (@?b y) => let env := constants_of a env in constants_of b env
  | fun y => _ (@?a y) => constants_of a env
  | _ => env
  end.

Ltac position_of c env :=
  lazymatch env with c :: _ => constr:(O) | _ :: ?rest => let i := position_of c rest in constr:(S i) end.

(** A term without the names that expansions use for their numbers. *)
Ltac plain t :=
  eval cbv [number_value number_expr eval nth unary_function binary_function Q2R Qnum Qden
            coefficient degree logs] in t.

(** Evaluates the expansion that was found last, and drops its first monomials while they are 0. *)
Ltac evaluate_expansion :=
  let rec skip :=
    try lazymatch goal with
    | |- expands ?env _ (Expansion (Monomial (Symbolic ?c) _ _ :: _) _) -> _ =>
        let value := plain (eval env c) in
        taking ltac:(fun H => find_by (value = 0) same; hence (expands_skip env H)); skip
    end in
  lazymatch goal with
  | |- expands ?env ?f ?s -> _ =>
      let t := eval vm_compute in s in
      taking ltac:(fun H => found (expands_computed env f s t H (@eq_refl _ t <: s = t))); skip
  end.

(** Finds [expands env f s] for some [s]. [growth] serves for the parts that have no power series. *)
Ltac expansion_of growth order env depth f :=
  let again g := let g := eval cbv beta in g in expansion_of growth order env depth g in
  (* Runs [use H c] on the expansion of [a], where [c] is its first coefficient. *)
  let leading a use :=
    again a; evaluate_expansion;
    lazymatch goal with
    | |- expands _ _ (Expansion (Monomial ?c _ O :: _) _) -> _ =>
        let c := plain (number_value env c) in taking ltac:(fun H => use H c)
    end in
  let first_of l s := eval vm_compute in (first_of_order 0 l s) in
  let wave a project :=
    again a; evaluate_expansion;
    taking ltac:(fun H =>
      lazymatch type of H with expands _ _ ?s => lazymatch first_of O s with (?c, ?u) =>
        found (project (@expands_sin_cos env depth a s c u H eq_refl eq_refl)) end end) in
  let unresolved e :=
    growth f;
    taking ltac:(fun H =>
      lazymatch type of H with grows _ _ ?E ?p ?l =>
        let r := plain (Q2R e) in order E (p - r) l; taking ltac:(fun down =>
        found (grows_expands env e H (falls_below E p l r down))) end) in
  let restated g proof := again g; taking ltac:(fun H => found (expands_as env _ f _ H proof)) in
  let yes := constr:(eq_refl true) in
  lazymatch f with
  | fun _ => ?c =>
      lazymatch rational_value c with
      | Some ?q => find_by (Q2R q = c) by_arithmetic; hence (expands_constant env depth (Exact q) c)
      | None => let i := position_of c env in found (expands_constant env depth (Symbolic (Var i)) c eq_refl)
      end
  | fun y => y => found (expands_variable env depth)
  | fun y => @?a y + @?b y =>
      again a; taking ltac:(fun Ha => again b; taking ltac:(fun Hb => found (expands_plus env Ha Hb)))
  | fun y => @?a y * @?b y =>
      again a; taking ltac:(fun Ha => again b; taking ltac:(fun Hb => found (expands_mult env Ha Hb)))
  | fun y => @?a y - @?b y => again (fun y => a y + - b y)
  | fun y => @?a y / @?b y => again (fun y => a y * / b y)
  | fun y => - @?a y => again a; taking ltac:(fun H => found (expands_opp env depth H))
  | fun y => @?a y ^ ?n => again a; taking ltac:(fun H => found (expands_pow env depth n H))
  | fun y => / @?a y => leading a ltac:(fun H c => find_about c (c <> 0); hence (expands_inv env depth H yes))
  | fun y => Rabs (@?a y) =>
      leading a ltac:(fun H c => find_about c (c <> 0); hence (expands_abs env depth H yes))
  | fun y => sqrt (@?a y) =>
      leading a ltac:(fun H c => find_about c (0 < c); hence (expands_sqrt env depth H yes))
  | fun y => ln (factorial (@?a y)) =>
      restated (fun y => a y * ln (a y) - a y + stirling_rest (a y)) (fun y => ln_factorial (a y))
  | fun y => ln (@?a y) =>
      leading a ltac:(fun H c => find_about c (0 < c); hence (expands_ln env depth H yes))
  | fun y => power (@?a y) (@?b y) =>
      let exponent := lazymatch b with fun _ => ?r => rational_value r | _ => constr:(@None Q) end in
      leading a ltac:(fun H c => find_about c (0 < c); taking ltac:(fun sign =>
        lazymatch exponent with
        | Some ?q =>
            find_by (Q2R q = b 0) by_arithmetic;
            taking ltac:(fun equal => found (expands_power env depth H yes q _ equal sign))
        | None =>
            again (fun y => exp (b y * ln (a y))); taking ltac:(fun Hexp =>
            found (expands_ext env _ f _ Hexp (far_power_exp a b (leading_positive env depth H yes sign))))
        end))
  | fun y => exp (@?a y) =>
      first
        [ again a; evaluate_expansion; taking ltac:(fun H =>
            lazymatch type of H with expands _ _ ?s => lazymatch first_of 1%nat s with (Exact ?p, ?t) =>
            lazymatch first_of O t with (?c, ?u) =>
              found (@expands_exp env depth a s p t c u H eq_refl eq_refl yes) end end end)
        | let e := eval vm_compute in (- inject_Z (Z.of_nat depth))%Q in unresolved e ]
  | fun y => sin (@?a y) => wave a uconstr:(@proj1 _ _)
  | fun y => cos (@?a y) => wave a uconstr:(@proj2 _ _)
  | fun y => atan (@?a y) =>
      leading a ltac:(fun H c =>
        first
          [ found (expands_composed env depth (maclaurin_atan depth) H yes)
          | find_about c (c <> 0);
            taking ltac:(fun nonzero => found (expands_atan_large env depth H yes nonzero yes)) ])
  | fun y => stirling_rest _ => unresolved (1 # 4)%Q
  end.

(** * Growth *)

(** Finds [grows f c E p l], for some [c], [E], [p] and [l]. *)
Ltac growth f :=
  let f := eval cbv beta in f in
  lazymatch f with
  | fun _ => ?c => found (grows_constant c)
  | fun y => y => found grows_variable
  | fun y => _ + _ => growth_of_parts f; look_further f
  | fun y => _ - _ => growth_of_parts f; look_further f
  | fun y => @?a y * @?b y =>
      growth a; taking ltac:(fun Ha => growth b; taking ltac:(fun Hb => found (grows_mult Ha Hb)))
  | fun y => @?a y / @?b y => growth (fun y => a y * / b y)
  | fun y => - @?a y => growth a; taking ltac:(fun H => found (grows_opp H))
  | fun y => @?a y ^ ?n =>
      let k := eval compute in (Z.of_nat n) in
      growth a; taking ltac:(fun H => found (grows_pow H n (IZR k) (eq_sym (INR_IZR_INZ n))))
  | fun y => / @?a y => with_growth a ltac:(fun H c _ _ _ => find_about c (c <> 0); hence (grows_inv H))
  | fun y => sqrt (@?a y) => growth a; taking ltac:(fun H => found (grows_sqrt H))
  | fun y => Rabs (@?a y) => growth a; taking ltac:(fun H => found (grows_abs H))
  | fun y => power (@?a y) (@?b y) => growth_of_power a b
  | fun y => exp (@?a y) => growth_of_exp a
  | fun y => ln (factorial (@?a y)) =>
      growth_as (fun y => a y * ln (a y) - a y + stirling_rest (a y)) f (fun y => ln_factorial (a y))
  | fun y => ln (@?a y) => growth_of_ln a
  | fun y => factorial (@?a y) =>
      growth_as (fun y => exp (a y * ln (a y) - a y + stirling_rest (a y))) f
        (fun y => factorial_as_exp (a y))
  | fun y => stirling_rest (@?a y) =>
      find_rising a; taking ltac:(fun up =>
      growth (fun y => ln (a y)); taking ltac:(fun H => found (grows_stirling_rest H up)))
  | fun y => sin (@?a y) =>
      first
        [ with_limit a ltac:(fun H limit k =>
            first [ find_zero k; hence (grows_sin_near_zero H limit)
                  | growth_at sin continuous_sin limit k f ])
        | found (grows_bounded_call sin 1 a sin_bounded) ]
  | fun y => cos (@?a y) =>
      first
        [ with_limit a ltac:(fun H limit k => growth_at cos continuous_cos limit k f)
        | found (grows_bounded_call cos 1 a cos_bounded) ]
  | fun y => atan (@?a y) =>
      first
        [ with_limit a ltac:(fun H limit k =>
            first [ find_zero k; hence (grows_atan_near_zero H limit)
                  | growth_at atan continuous_atan limit k f ])
        | find_escape a; taking ltac:(fun H =>
            first [ found (grows_flat _ _ (approaches_atan_rising a H))
                  | found (grows_flat _ _ (approaches_atan_falling a H)) ])
        | found (grows_bounded_call atan _ a atan_bounded) ]
  | fun y => Rmax (@?a y) (@?b y) =>
      growth_as (fun y => (a y + b y + Rabs (a y - b y)) / 2) f (fun y => max_as_abs (a y) (b y))
  | fun y => Rmin (@?a y) (@?b y) =>
      growth_as (fun y => (a y + b y - Rabs (a y - b y)) / 2) f (fun y => min_as_abs (a y) (b y))
  | _ =>
      let k := open_constr:(_ : R) in
      find_by (approaches f k) ltac:(idtac; by_further_terms tt); hence (grows_flat f k)
  end

(** Runs [use H c E p l], where [H : grows f c E p l]. *)
with with_growth f use :=
  growth f; taking ltac:(fun H => lazymatch type of H with grows _ ?c ?E ?p ?l => use H c E p l end)

(** The growth of [f], from that of [g] and [equal : forall y, g y = f y]. *)
with growth_as g f equal := growth g; taking ltac:(fun H => found (grows_as _ f _ _ _ _ H equal))

(** The growth of [f], which is a continuous function [g] of something with the limit [k]. *)
with growth_at g everywhere limit k f :=
  found (grows_flat _ _ (approaches_call g _ k limit (everywhere k))); look_further f

(** Finds [falls s], [stays s] or [rises s], where [s] is [scale E p l]. *)
with order E p l :=
  let E := eval cbv beta in E in
  let by_sign k heading otherwise :=
    find_sign k; taking ltac:(fun sign =>
      lazymatch type of sign with
      | k < 0 => found (proj1 heading sign)
      | 0 < k => found (proj2 heading sign)
      | _ => otherwise sign
      end) in
  let prove_flat _ :=
    intro; lazymatch E with fun _ => ?k => by_arithmetic | _ => first [ring | same] end in
  tryif find_by (stays E) ltac:(idtac; prove_flat tt) then
    taking ltac:(fun zero =>
      by_sign p (heads_by_power E p l zero) ltac:(fun no_power =>
      by_sign l (heads_by_logarithms E p l zero no_power) ltac:(fun no_logs =>
      found (scale_stays E p l zero no_power no_logs))))
  else
    with_growth E ltac:(fun H c F q m =>
      order F q (m - 1); taking ltac:(fun up => by_sign c (heads_by_exponent p l H up) ltac:(fun _ => fail)))

(** Finds [approaches f k] for some [k], given [H : grows f c E p l]. *)
with limit_from H :=
  lazymatch type of H with
  | grows _ _ ?E ?p ?l =>
      order E p l; taking ltac:(fun way =>
        lazymatch type of way with
        | falls _ => found (limit_of_falling H way)
        | stays _ => found (limit_of_staying H way)
        end)
  end

(** Runs [use H limit k], where [H] is the growth of [f], and [limit : approaches f k]. *)
with with_limit f use :=
  growth f; taking ltac:(fun H =>
  limit_from H; taking ltac:(fun limit => lazymatch type of limit with approaches _ ?k => use H limit k end))

(** Finds [falls f] or [rises f]. *)
with find_escape f :=
  with_growth f ltac:(fun H c E p l =>
    order E p l; taking ltac:(fun up => find_sign c; taking ltac:(fun sign =>
      first [found (proj1 (heads_growing H up) sign) | found (proj2 (heads_growing H up) sign)])))

with find_rising f := find_escape f; lazymatch goal with |- rises _ -> _ => idtac end

(** The growth of a sum, from its two sides. If they cannot be compared, they may both be smaller than
    exp (- (ln y) ^ 2), and so than every power of y. *)
with growth_plus Ha Hb :=
  let negligible H :=
    lazymatch type of H with grows _ _ ?E ?p ?l =>
      order (fun y => E y - - ln y ^ 2) (p - 0) (l - 0); hence (grows_slower H (fun y => - ln y ^ 2) 0 0)
    end in
  lazymatch type of Ha with grows _ _ ?E ?p ?l => lazymatch type of Hb with grows _ _ ?F ?q ?m =>
    first
      [ order (fun y => E y - F y) (p - q) (l - m); taking ltac:(fun way =>
          lazymatch type of way with
          | falls _ => found (grows_plus_falling Ha Hb way)
          | stays _ => found (grows_plus_staying Ha Hb way)
          | rises _ => found (grows_plus_rising Ha Hb way)
          end)
      | negligible Ha; taking ltac:(fun a => negligible Hb; taking ltac:(fun b => found (grows_add a b)))
      | limit_from Ha; taking ltac:(fun a => limit_from Hb; taking ltac:(fun b =>
        found (grows_flat _ _ (approaches_plus _ _ _ _ a b)))) ]
  end end

(** A sum grows like its fastest parts. *)
with growth_of_parts f :=
  let both a b :=
    growth_of_parts a; taking ltac:(fun Ha => growth b; taking ltac:(fun Hb => growth_plus Ha Hb)) in
  lazymatch f with
  | fun y => @?a y + @?b y => both a b
  | fun y => @?a y - @?b y => both a (fun y => - b y)
  | _ => growth f
  end

(** If the growth that was found for [f] has the coefficient 0, tries to find a better one. *)
with look_further f :=
  try lazymatch goal with
  | |- grows _ ?c (fun _ => ?k) _ _ -> _ =>
      is_zero c; intros _;
      first [by_expansion f 3%nat; is_sharp | by_cancelling f; is_sharp | by_expansion f 9%nat]
  | |- grows _ ?c _ _ _ -> _ =>
      is_zero c; intros _; first [by_cancelling f; is_sharp | by_expansion f 3%nat; is_sharp]
  end

with is_sharp := lazymatch goal with |- grows _ ?c _ _ _ -> _ => assert_fails (is_zero c) end

with by_expansion f depth :=
  let env := constants_of f (@nil R) in
  expansion_of ltac:(fun g => growth g) ltac:(fun E p l => order E p l) env depth f; evaluate_expansion;
  taking ltac:(fun H =>
    let proof :=
      lazymatch type of H with
      | expands _ _ (Expansion [] _) => constr:(expands_grows_less env H)
      | _ => constr:(expands_grows env H eq_refl)
      end in
    lazymatch type of proof with
    | grows _ ?c ?E ?p ?l =>
        let c := plain c in let p := plain p in let l := eval cbv [INR logs] in l in
        generalize (proof : grows f c E p l)
    end)

(** Cancels equal parts of a sum. *)
with by_cancelling f :=
  let simpler := open_constr:(_ : R -> R) in
  find_by (forall y, simpler y = f y)
    ltac:(intro; lazymatch goal with |- _ = ?t => ring_simplify t; reflexivity end);
  taking ltac:(fun equal =>
    let simpler := eval cbv beta in (fun y => simpler y) in
    growth_of_parts simpler; taking ltac:(fun H => found (grows_as _ f _ _ _ _ H equal)))

with growth_of_power a b :=
  first
    [ with_growth a ltac:(fun H c _ _ _ =>
        find_about c (0 < c); taking ltac:(fun sign =>
          lazymatch b with
          | fun _ => ?q => found (grows_power H q sign)
          | _ => growth (fun y => exp (b y * ln (a y))); taking ltac:(fun Hexp =>
                 found (grows_ext _ _ _ _ _ _ Hexp (far_power_exp a b (grows_positive H sign))))
          end))
    | (* A base of unknown sign is replaced by a positive number that is as large. *)
      lazymatch a with fun _ => ?k =>
        find_rising b; taking ltac:(fun up =>
          let bounded_if condition size :=
            find_by condition by_evidence;
            taking ltac:(fun side => found (grows_any_power k _ b (size k side) up)) in
          first
            [ find_by (k = -1) same;
              taking ltac:(fun side => found (grows_small_power k b (size_minus_one k side) up))
            | bounded_if (k <> 0) size_nonzero
            | bounded_if (Rabs k < 1) size_small
            | found (grows_any_power k _ b (size_any k) up) ])
      end ]

(** exp t has a limit if t has one. Multiples of ln y in t become powers, and the rest is kept. *)
with growth_of_exp t :=
  let f := constr:(fun y => exp (t y)) in
  let product a b equal :=
    growth_of_exp a; taking ltac:(fun Ha => growth (fun y => exp (b y)); taking ltac:(fun Hb =>
    found (grows_as _ f _ _ _ _ (grows_mult Ha Hb) equal))) in
  first
    [ with_growth t ltac:(fun H c E p l =>
        first
          [ limit_from H;
            taking ltac:(fun limit =>
              found (grows_flat _ _ (approaches_call exp t _ limit (continuous_exp _))))
          | order E p (l - 1); lazymatch goal with |- stays _ -> _ => intros _ end;
            with_limit (fun y => t y - c * ln y) ltac:(fun _ limit k =>
              found (grows_exp_of_logarithm t c k limit)) ])
    | lazymatch t with
      | fun y => @?a y + @?b y => product a b (fun y => eq_sym (exp_plus (a y) (b y)))
      | fun y => @?a y - @?b y => product a (fun y => - b y) (fun y => eq_sym (exp_plus (a y) (- b y)))
      | _ => found (grows_exponential t)
      end ]

with growth_of_ln t :=
  let f := constr:(fun y => ln (t y)) in
  with_growth t ltac:(fun H c E p l =>
    find_about c (0 < c); taking ltac:(fun sign =>
      first
        [ order E p l; taking ltac:(fun zero =>
            let limit := constr:(limit_of_staying H zero) in
            tryif find_zero (c - 1) then
              taking ltac:(fun one => growth (fun y => t y - 1); taking ltac:(fun rest =>
              found (grows_ln_near_one limit one rest)))
            else found (grows_flat _ _ (approaches_call ln _ _ limit (continuous_ln c sign))))
        | lazymatch E with
          | fun _ => ?k => find_zero k; hence (grows_ln_flat k H sign)
          | _ => growth E; taking ltac:(fun HE => growth_plus (grows_ln H sign) HE);
                 taking ltac:(fun total => found (grows_as _ f _ _ _ _ total (fun y => given_back _ (E y))))
          end ])).
