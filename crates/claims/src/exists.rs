//! Decides a claim that starts with `exists`.
//!
//! It is proved by values for its unknowns: that they lie in their ranges, and that the rest holds with
//! them. It is refuted by points, perhaps given by the unknowns, of which one always breaks the rest.

use malachite::base::num::arithmetic::traits::Pow;

use crate::outcome::Outcome;
use crate::universal::{self, BRIEF_STEPS};
use orthant_checker::certificate::Certificate;
use orthant_expr::{Binder, Claim, Expr, Formula, Function};
use orthant_numeric::budget::Budget;
use orthant_numeric::number::Rational;

/// The sizes that are tried, as a digit and a power of ten. Thresholds for n can be very large.
const SIZES: [(u32, i64); 12] = [
    (1, 0),
    (2, 0),
    (4, 0),
    (1, 1),
    (1, 2),
    (1, 3),
    (1, 6),
    (1, 12),
    (1, 25),
    (1, 50),
    (1, 100),
    (1, 1000),
];
/// The most combinations of values that are tried at one size.
const MAX_COMBINATIONS: usize = 16;
/// The most values that are left undecided before the others are skipped. Each gets the full effort later.
const MAX_UNDECIDED: usize = 4;
/// How often values are fitted to the counterexamples so far.
const FITTING_ROUNDS: usize = 6;
/// Points that run away, in terms of an integer m that is larger than every unknown and constant end.
const ESCAPES: [&str; 8] =
    ["m", "m^4", "ceil(exp(m^2))", "-m", "1/m", "1/m^4", "exp(-m^2)", "1 - 1/m"];

type Point = Vec<(String, Expr)>;

pub fn prove(claim: &Claim, budget: &Budget) -> Outcome {
    let mut search = Search {
        claim,
        brief: budget.with_steps(BRIEF_STEPS),
        tried: Vec::new(),
        undecided: Vec::new(),
        counterexamples: Vec::new(),
    };
    if let Some(outcome) =
        search.by_size().or_else(|| search.by_fitting()).or_else(|| search.by_escape())
    {
        return outcome;
    }
    let names: Vec<_> = claim.unknowns.iter().map(|unknown| unknown.name.as_str()).collect();
    let region = format!("the search for a value of {}", names.join(", "));
    let mut last = Outcome::undecided(region, budget.check_time().err());
    // Later values are larger, and so leave more room.
    for values in search.undecided.iter().rev().take_while(|_| budget.check_time().is_ok()) {
        match with_values(claim, values, budget) {
            proved @ Outcome::Proved { .. } => return proved,
            Outcome::Undecided { region, limit, looks_true } => {
                let values: Vec<_> =
                    values.iter().map(|(name, x)| format!("{name} = {x}")).collect();
                let region = format!("{region}, with {}", values.join(", "));
                last = Outcome::Undecided {
                    region,
                    limit,
                    looks_true: looks_true.filter(|looks| *looks),
                };
            }
            Outcome::Refuted { .. } => {}
        }
    }
    last
}

/// Decides the rest of the claim with these values of its unknowns. It is undecided if one is out of range.
fn with_values(claim: &Claim, values: &Point, budget: &Budget) -> Outcome {
    let Some(mut in_range) = range_certificates(&claim.unknowns, values, budget) else {
        return Outcome::undecided("the range of a witness", None);
    };
    let rest = Claim { unknowns: Vec::new(), ..claim.clone() };
    let rest = values.iter().fold(rest, |rest, (name, value)| rest.with_constant(name, value));
    match universal::prove(&rest, budget) {
        Outcome::Proved { vacuous, mut certificates, .. } => {
            certificates.append(&mut in_range);
            Outcome::Proved { witness: values.clone(), vacuous, certificates }
        }
        outcome => outcome,
    }
}

fn range_certificates(
    unknowns: &[Binder],
    values: &Point,
    budget: &Budget,
) -> Option<Vec<Certificate>> {
    let mut certificates = Vec::new();
    for (unknown, (_, value)) in unknowns.iter().zip(values) {
        if unknown.integer && *value.exact()?.denominator_ref() != 1u32 {
            return None;
        }
        for comparison in unknown.range(value) {
            let claim =
                for_all(Vec::new(), Formula::from(comparison).substitute(&borrowed(values)));
            let Outcome::Proved { certificates: own, .. } = universal::prove(&claim, budget) else {
                return None;
            };
            certificates.extend(own);
        }
    }
    Some(certificates)
}

fn for_all(binders: Vec<Binder>, conclusion: Formula) -> Claim {
    Claim { unknowns: Vec::new(), binders, conditions: Vec::new(), conclusion }
}

fn borrowed(point: &Point) -> Vec<(&str, &Expr)> {
    point.iter().map(|(name, value)| (name.as_str(), value)).collect()
}

/// A formula that holds only where `formula` fails.
fn opposite(formula: &Formula) -> Formula {
    match formula {
        Formula::Compare(comparison) => comparison.negated().into(),
        Formula::And(parts) => Formula::any(parts.iter().map(opposite)),
        Formula::Or(parts) => Formula::all(parts.iter().map(opposite)),
        Formula::Implies(premise, conclusion) => {
            Formula::all([(**premise).clone(), opposite(conclusion)])
        }
    }
}

struct Search<'a> {
    claim: &'a Claim,
    brief: Budget,
    tried: Vec<Point>,
    undecided: Vec<Point>,
    /// Values of the variables under `forall`, each of which refuted some values of the unknowns. The
    /// refutation shows that those of integer variables are integers.
    counterexamples: Vec<(Point, Vec<Certificate>)>,
}

impl Search<'_> {
    /// The proof, if these values give one quickly.
    fn attempt(&mut self, values: Point) -> Option<Outcome> {
        if self.tried.contains(&values) || self.brief.check_time().is_err() {
            return None;
        }
        self.tried.push(values.clone());
        range_certificates(&self.claim.unknowns, &values, &self.brief)?;
        match with_values(self.claim, &values, &self.brief) {
            proved @ Outcome::Proved { .. } => return Some(proved),
            Outcome::Refuted { witness, certificates, .. } => {
                self.counterexamples.retain(|(point, _)| *point != witness);
                self.counterexamples.push((witness, certificates));
            }
            Outcome::Undecided { looks_true: Some(false), .. } => {}
            Outcome::Undecided { .. } => self.undecided.push(values),
        }
        None
    }

    /// Tries round numbers, large and small.
    fn by_size(&mut self) -> Option<Outcome> {
        for (digit, exponent) in SIZES {
            let size = Rational::from(digit) * Rational::from(10).pow(exponent);
            let mut combinations = vec![Point::new()];
            for unknown in &self.claim.unknowns {
                let values = candidates(unknown, &size);
                let extend = |start: &Point| {
                    let with = |value: &Expr| {
                        [&start[..], &[(unknown.name.clone(), value.clone())]].concat()
                    };
                    values.iter().map(with).collect::<Vec<_>>()
                };
                combinations =
                    combinations.iter().flat_map(extend).take(MAX_COMBINATIONS).collect();
            }
            for values in combinations {
                if self.undecided.len() == MAX_UNDECIDED {
                    return None;
                }
                if let Some(proved) = self.attempt(values) {
                    return Some(proved);
                }
            }
        }
        None
    }

    /// Asks the prover whether one of a few counterexamples breaks the rest whatever the unknowns are.
    /// If so, the claim is false. If not, its answer has values that none of them breaks.
    fn by_fitting(&mut self) -> Option<Outcome> {
        self.counterexamples.truncate(2);
        for _ in 0..FITTING_ROUNDS {
            let breaks: Vec<_> =
                self.counterexamples.iter().map(|(point, _)| self.breaks_at(point)).collect();
            if breaks.is_empty() {
                return None;
            }
            let question = for_all(self.claim.unknowns.clone(), Formula::any(breaks));
            match universal::prove(&question, &self.brief) {
                Outcome::Proved { mut certificates, .. } => {
                    certificates.extend(self.counterexamples.drain(..).flat_map(|(_, own)| own));
                    return Some(refuted(certificates));
                }
                Outcome::Refuted { witness, .. } if !self.tried.contains(&witness) => {
                    if let Some(proved) = self.attempt(witness) {
                        return Some(proved);
                    }
                }
                _ => return None,
            }
        }
        None
    }

    /// Tries to refute the claim by a point that outruns the unknowns.
    fn by_escape(&self) -> Option<Outcome> {
        let Claim { unknowns, binders, .. } = self.claim;
        let ends = binders.iter().flat_map(|binder| binder.lower.iter().chain(&binder.upper));
        let constants = ends.filter_map(|end| end.value.exact()).map(Expr::Number);
        let sizes =
            unknowns.iter().map(|unknown| Expr::Name(unknown.name.clone())).chain(constants);
        // An unknown that must only be positive can run away towards zero too.
        let is_positive = |unknown: &&Binder| {
            unknown.lower.as_ref().is_some_and(|end| end.strict && end.value == 0.into())
        };
        let inverse = |unknown: &Binder| {
            Expr::Div(Expr::from(1).into(), Expr::Name(unknown.name.clone()).into())
        };
        let sizes = sizes.chain(unknowns.iter().filter(is_positive).map(inverse));
        let sizes = sizes.map(|size| Expr::Call(Function::Abs, vec![size]));
        let m = Expr::Call(Function::Ceil, vec![Expr::Add(sizes.chain([3.into()]).collect())]);
        let is_integer = |escape: &&&str| !escape.contains('/') && !escape.starts_with("exp");
        let usable =
            |escape: &&&str| is_integer(escape) || binders.iter().all(|binder| !binder.integer);
        ESCAPES.iter().filter(usable).take_while(|_| self.brief.check_time().is_ok()).find_map(
            |escape| {
                let value = Expr::parse(escape, &["m"]).ok()?.substitute(&[("m", &m)]);
                let point =
                    binders.iter().map(|binder| (binder.name.clone(), value.clone())).collect();
                match universal::prove(
                    &for_all(unknowns.clone(), self.breaks_at(&point)),
                    &self.brief,
                ) {
                    Outcome::Proved { certificates, .. } => Some(refuted(certificates)),
                    _ => None,
                }
            },
        )
    }

    /// That `point` meets the ranges and the conditions, and that the conclusion fails there.
    fn breaks_at(&self, point: &Point) -> Formula {
        let Claim { binders, conditions, conclusion, .. } = self.claim;
        let ranges =
            binders.iter().flat_map(|binder| binder.range(&Expr::Name(binder.name.clone())));
        let parts = ranges.map(Formula::from).chain(conditions.iter().cloned());
        Formula::all(parts.chain([opposite(conclusion)])).substitute(&borrowed(point))
    }
}

fn refuted(certificates: Vec<Certificate>) -> Outcome {
    Outcome::Refuted { witness: Vec::new(), undefined: false, case: None, certificates }
}

/// Values about `size` or its inverse away from zero, or from the ends of the unknown's range.
fn candidates(unknown: &Binder, size: &Rational) -> Vec<Expr> {
    let mut distances = vec![size.clone()];
    if !unknown.integer {
        distances.push(Rational::from(1) / size);
    }
    let [lower, upper] = [&unknown.lower, &unknown.upper].map(|end| end.as_ref()?.value.exact());
    let mut values = Vec::new();
    if *size == 1u32 {
        values.extend(lower.iter().chain(&upper).cloned());
    }
    for distance in &distances {
        values.extend(lower.iter().map(|end| end + distance));
        values.extend(upper.iter().map(|end| end - distance));
    }
    if values.is_empty() {
        values.extend(distances);
        values.push(if *size == 2u32 { 0.into() } else { -size });
    }
    values.into_iter().map(Expr::Number).collect()
}
