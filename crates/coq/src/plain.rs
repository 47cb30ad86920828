//! Proofs that need no library, because Coq's own `lra` and `interval` find them.
//!
//! That is so for a comparison of numbers, and for two analytic functions of one variable that stay apart
//! on a closed interval. The tests here are not trusted: they only foresee that the tactics will succeed.

use orthant_claims::Outcome;
use orthant_expr::{Binder, Case, Comparison, Expr, Function, Limit, Relation};
use orthant_numeric::budget::Budget;
use orthant_numeric::number::Truth;

use crate::print::{Names, literal, numeral_exponent};
use crate::proof::sides;
use crate::statement::{Condition, conditions};

/// The precision at which two sides must be apart. Coq gets twice as much, as it rounds in other places.
const BITS: u64 = 128;
/// The steps for showing that two functions stay apart. What takes more would take Coq's bisection long.
const STEPS: u64 = 5_000_000;
/// The most symbols of a comparison. `interval` is slow to read more.
const MAX_SIZE: usize = 500;

/// Whether Coq's libraries define every function in the expression, and each is analytic.
fn is_standard(expr: &Expr) -> bool {
    use Function::{Atan, Cos, Exp, Log, Sin, Sqrt};
    let own = match expr {
        Expr::Number(_) | Expr::Name(_) | Expr::E | Expr::Pi => true,
        Expr::Neg(_) | Expr::Add(_) | Expr::Mul(..) | Expr::Div(..) => true,
        Expr::Pow(_, exponent) => numeral_exponent(exponent).is_some(),
        Expr::Call(function, _) => matches!(function, Exp | Log | Sqrt | Sin | Cos | Atan),
        Expr::Infinity | Expr::Integral(_) | Expr::Sum(_) | Expr::Product(_) => false,
    };
    own && expr.children().into_iter().all(is_standard)
}

/// Whether the expression is made of numbers by arithmetic alone.
fn is_rational(expr: &Expr) -> bool {
    !matches!(expr, Expr::Name(_) | Expr::E | Expr::Pi | Expr::Call(..))
        && expr.children().into_iter().all(is_rational)
}

/// The conditions of a comparison and then the comparison, if all its functions are standard.
fn conjuncts(comparison: &Comparison) -> Option<Vec<Comparison>> {
    let is_fit = |side: &Expr| is_standard(side) && side.size() <= MAX_SIZE;
    sides(comparison).into_iter().all(is_fit).then_some(())?;
    let compared = |condition| match condition {
        Condition::Holds(comparison) => Some(comparison),
        _ => None,
    };
    let conditions = conditions(sides(comparison)).into_iter().map(compared);
    conditions.chain([Some(comparison.clone())]).collect()
}

/// The lemma that moves all of a comparison to the left, and the strict orders that imply it.
fn to_difference(relation: Relation) -> (&'static str, &'static [Relation]) {
    use Relation::{Eq, Ge, Gt, Le, Lt, Ne};
    match relation {
        Le => ("Rminus_le", &[Lt]),
        Lt => ("Rminus_lt", &[Lt]),
        Ge => ("Rminus_ge", &[Gt]),
        Gt => ("Rminus_gt", &[Gt]),
        Eq => ("Rminus_diag_uniq", &[]),
        Ne => ("Rminus_not_eq", &[Lt, Gt]),
    }
}

/// The tactic for a true comparison of numbers.
fn of_numbers(comparison: &Comparison) -> Option<String> {
    let [left, right] = sides(comparison).map(|side| side.evaluate(&[], BITS).ok());
    let (left, right) = (left?.enclosure(BITS), right?.enclosure(BITS));
    if sides(comparison).into_iter().all(is_rational) {
        return Some("lra".into());
    }
    let (lemma, orders) = to_difference(comparison.relation);
    let is_apart = |order: &Relation| match order {
        Relation::Lt => right.at_most(&left) == Truth::False,
        _ => left.at_most(&right) == Truth::False,
    };
    orders
        .iter()
        .any(is_apart)
        .then(|| format!("apply {lemma}; interval with (i_prec {})", 2 * BITS))
}

/// The tactic for a true comparison on the closed range of `x`, which Coq calls `name`.
fn on_interval(comparison: &Comparison, x: &Binder, name: &str, budget: &Budget) -> Option<String> {
    if !comparison.mentions(&x.name) {
        return of_numbers(comparison);
    }
    let closed = |end: &Option<Limit>| {
        end.clone()
            .filter(|end| literal(&end.value).is_some())
            .map(|end| Limit { strict: false, ..end })
    };
    let x = Binder { lower: Some(closed(&x.lower)?), upper: Some(closed(&x.upper)?), ..x.clone() };
    let (lemma, orders) = to_difference(comparison.relation);
    let is_apart = |&relation: &Relation| {
        let conclusion = Comparison { relation, ..comparison.clone() };
        let strict = Case { binders: vec![x.clone()], conditions: Vec::new(), conclusion };
        let outcome = orthant_claims::prove(&strict.into(), &budget.with_steps(STEPS));
        matches!(outcome, Outcome::Proved { vacuous: false, .. })
    };
    let [low, high] =
        [&x.lower, &x.upper].map(|end| end.as_ref().map(|end| Names::default().text(&end.value)));
    let effort = |bits| {
        format!("interval with (i_bisect {name}, i_taylor {name}, i_depth {bits}, i_prec {bits})")
    };
    orders.iter().any(is_apart).then_some(format!(
        "assert ({} <= {name} <= {}) by lra; apply {lemma};\n    first [{} | {}]",
        low?,
        high?,
        effort(BITS / 2),
        effort(2 * BITS)
    ))
}

/// A proof of a case that is true.
pub fn proof(case: &Case, budget: &Budget) -> Option<String> {
    let conjuncts = conjuncts(&case.conclusion).filter(|_| case.conditions.is_empty())?;
    let (intros, tactics): (_, Option<Vec<_>>) = match &case.binders[..] {
        [] => (String::new(), conjuncts.iter().map(of_numbers).collect()),
        [x] if !x.integer && x.lower.is_some() && x.upper.is_some() => {
            let name = Names::default().bind(&x.name, &x.name);
            let tactics = conjuncts.iter().map(|own| on_interval(own, x, &name, budget)).collect();
            // The ends are numbers, so each is one hypothesis.
            x.lower.iter().chain(&x.upper).all(|end| literal(&end.value).is_some()).then_some(())?;
            (format!("  intros {name} ? ?.\n"), tactics)
        }
        _ => return None,
    };
    let tactics = tactics?;
    let (last, conditions) = tactics.split_last()?;
    let conditions: String =
        conditions.iter().map(|own| format!("  split. {{ {own}. }}\n")).collect();
    Some(format!("{intros}{conditions}  {last}.\n"))
}

/// A proof that a case is false, since its sides have values at `witness` that do not compare as stated.
pub fn refutation(case: &Case, witness: &[(String, Expr)]) -> Option<String> {
    let names = Names::default();
    let values: Vec<_> = witness.iter().map(|(name, value)| (name.as_str(), value)).collect();
    let at_witness = |own: &Comparison| of_numbers(&own.map(|side| side.substitute(&values)));
    let mut arguments = Vec::new();
    let mut integers = Vec::new();
    for binder in &case.binders {
        let (_, value) =
            values.iter().find(|(name, value)| *name == binder.name && is_standard(value))?;
        arguments.push(names.argument(value));
        if binder.integer {
            integers.push(format!(
                "now exists ({})%Z",
                literal(value).filter(|q| *q.denominator_ref() == 1u32)?
            ));
        }
    }
    let mut premises = integers;
    for hypothesis in case.hypotheses() {
        premises
            .extend(conjuncts(&hypothesis)?.iter().map(at_witness).collect::<Option<Vec<_>>>()?);
    }
    let premises: String =
        premises.iter().map(|own| format!("  specialize (claim ltac:({own})).\n")).collect();
    let conditions = "  apply proj2 in claim.\n".repeat(conjuncts(&case.conclusion)?.len() - 1);
    let opposite = at_witness(&case.conclusion.negated())?;
    let lemma = match case.conclusion.relation {
        Relation::Le => "revert claim; apply Rgt_not_le",
        Relation::Lt => "revert claim; apply Rge_not_lt",
        Relation::Ge => "revert claim; apply Rlt_not_ge",
        Relation::Gt => "revert claim; apply Rle_not_gt",
        Relation::Eq => "revert claim",
        Relation::Ne => "apply claim",
    };
    let point: String =
        arguments.iter().map(|value| format!("  specialize (claim {value}).\n")).collect();
    Some(format!("  intros claim.\n{point}{premises}{conditions}  {lemma}.\n  {opposite}.\n"))
}
