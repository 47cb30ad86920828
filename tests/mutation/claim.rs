//! Tests the statement that the checker prints for a claim, by evaluation at points.

use orthant::number::{Enclosure, Rational, Truth, parse_rational};
use orthant_expr::{Case, Comparison, Expr, Function, Relation, Value, ValueError};
use rand::{SeedableRng, seq::IndexedRandom};
use rand_xoshiro::Xoshiro256PlusPlus as Dice;

const BITS: u64 = 256;
const POINTS: usize = 60;
const INTEGERS: [&str; 12] = ["-9", "-2", "-1", "0", "1", "1", "2", "3", "4", "7", "30", "400"];
const FRACTIONS: [&str; 9] =
    ["-5/2", "-9/10", "-1/2", "-1e-3", "1e-3", "1/3", "1/2", "9/10", "3/2"];
/// Integrals are only estimated, so sides this close count as agreeing.
const TOLERANCE: f64 = 1e-3;

/// A proved claim counts as true if none of the points is a counterexample.
pub fn is_true(statement: &str) -> Option<bool> {
    if let Some((point, claim)) = statement.strip_prefix("false").and_then(|s| s.split_once(": ")) {
        let claim = Case::parse(claim).ok()?;
        let value = |text: &str| Expr::parse(text.split_once(" = ")?.1, &[]).ok();
        let point = point.split(", ").filter(|text| !text.is_empty()).map(value);
        let point: Vec<_> = point.collect::<Option<_>>()?;
        let mut values = claim.binders.iter().zip(&point);
        let is_whole = |q: Rational| *q.denominator_ref() == 1u32;
        let in_sets = values.all(|(binder, x)| !binder.integer || x.exact().is_none_or(is_whole));
        return Some(in_sets && holds_at(&claim, &point) != Truth::True);
    }
    let claim = Case::parse(statement).ok()?;
    let reals = [&INTEGERS[..], &FRACTIONS].concat();
    let mut dice = Dice::seed_from_u64(1);
    let mut draw = |integer| {
        let text = if integer { &INTEGERS[..] } else { &reals }.choose(&mut dice).unwrap();
        Expr::Number(parse_rational(text).unwrap())
    };
    let count = if claim.binders.is_empty() { 1 } else { POINTS };
    let point = |_| claim.binders.iter().map(|binder| draw(binder.integer)).collect::<Vec<_>>();
    Some((0..count).map(point).all(|point| holds_at(&claim, &point) != Truth::False))
}

/// True outside the domain too. The checker prints every bound of a variable as a condition.
fn holds_at(claim: &Case, point: &[Expr]) -> Truth {
    let values: Vec<_> = claim.binders.iter().map(|b| b.name.as_str()).zip(point).collect();
    let truth = |Comparison { left, relation, right }: &Comparison| {
        compare(&left.substitute(&values), *relation, &right.substitute(&values))
    };
    let conditions: Vec<_> = claim.conditions.iter().map(truth).collect();
    if conditions.contains(&Truth::False) {
        return Truth::True;
    }
    match truth(&claim.conclusion) {
        Truth::False if conditions.contains(&Truth::Undecided) => Truth::Undecided,
        conclusion => conclusion,
    }
}

/// An undefined side makes a comparison false.
fn compare(left: &Expr, relation: Relation, right: &Expr) -> Truth {
    use std::cmp::Ordering::{Equal, Greater, Less};
    let sign = |x: &Enclosure| match (*x.lo() > 0, *x.hi() < 0) {
        (true, _) => Some(Greater),
        (_, true) => Some(Less),
        _ => None,
    };
    let difference = Expr::Add(vec![left.clone(), Expr::Neg(right.clone().into())]);
    let order = match difference.evaluate(&[], BITS) {
        Ok(Value::Exact(q)) => q.partial_cmp(&0),
        Ok(Value::Enclosed(x)) => sign(&x),
        Err(ValueError::Undefined(_)) => return Truth::False,
        Err(ValueError::Undecided(_)) => None,
        Err(ValueError::OutOfReach(_)) => {
            let (a, b) = (estimate(left, &[]), estimate(right, &[]));
            a.partial_cmp(&b).filter(|_| (a - b).abs() > TOLERANCE * (1.0 + a.abs() + b.abs()))
        }
    };
    let holds = |order| match relation {
        Relation::Le => order != Greater,
        Relation::Lt => order == Less,
        Relation::Ge => order != Less,
        Relation::Gt => order == Greater,
        Relation::Eq => order == Equal,
        Relation::Ne => order != Equal,
    };
    order.map_or(Truth::Undecided, |order| if holds(order) { Truth::True } else { Truth::False })
}

/// A float near the value, or NaN.
fn estimate(expr: &Expr, values: &[(&str, f64)]) -> f64 {
    let of = |expr| estimate(expr, values);
    match expr {
        Expr::Name(name) => values.iter().find(|(own, _)| own == name).unwrap().1,
        Expr::Infinity => f64::INFINITY,
        Expr::Neg(a) => -of(a),
        Expr::Add(terms) => terms.iter().map(of).sum(),
        Expr::Mul(a, b) => of(a) * of(b),
        Expr::Div(a, b) => of(a) / of(b),
        Expr::Pow(a, b) => of(a).powf(of(b)),
        Expr::Call(Function::Exp, a) => of(&a[0]).exp(),
        Expr::Call(Function::Log, a) => of(&a[0]).ln(),
        Expr::Call(Function::Sqrt, a) => of(&a[0]).sqrt(),
        Expr::Call(Function::Abs, a) => of(&a[0]).abs(),
        Expr::Integral(bound) => {
            let body = |x| estimate(&bound.body, &[&[(bound.name.as_str(), x)], values].concat());
            let [rough, fine] =
                [500, 2001].map(|n| midpoints(body, of(&bound.from), of(&bound.to), n));
            if (rough - fine).abs() < 0.01 * TOLERANCE * fine.abs() { fine } else { f64::NAN }
        }
        _ => expr.evaluate(&[], BITS).map_or(f64::NAN, |value| value.enclosure(BITS).approximate()),
    }
}

/// The midpoint rule after x = tan t, which takes infinite limits too.
fn midpoints(body: impl Fn(f64) -> f64, from: f64, to: f64, count: u32) -> f64 {
    let (start, step) = (from.atan(), (to.atan() - from.atan()) / f64::from(count));
    let x = |i| (start + step * (f64::from(i) + 0.5)).tan();
    (0..count).map(x).map(|x| body(x) * (1.0 + x * x) * step).sum()
}

#[test]
fn the_fixtures_use_every_rule() {
    use orthant::certificate::{Certificate, claim::Step};
    let mut used = String::new();
    for (_, certificate) in crate::fixtures() {
        if let Certificate::Claim(claim) = certificate {
            for step in claim.steps {
                let step = serde_json::to_string(&step).unwrap();
                used += &format!("`{}`", step.split('"').nth(1).unwrap());
            }
        }
    }
    // Serde's refusal of an unknown rule lists the known ones.
    let known = serde_json::from_str::<Step>(r#""x""#).unwrap_err().to_string();
    let known: Vec<_> = known.split([' ', ',']).filter(|w| w.starts_with('`')).skip(1).collect();
    let unused: Vec<_> = known.iter().filter(|rule| !used.contains(**rule)).collect();
    assert!(known.len() > 20 && unused.is_empty(), "{unused:?}");
}
