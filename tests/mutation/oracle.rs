//! Whether a certificate's statement is true, found without its evidence and without the checker.

use orthant::audit::Verdict;
use orthant::audit::check::{Options, check};
use orthant::budget::Budget;
use orthant::certificate::integral::Integral;
use orthant::certificate::norm::Norm;
use orthant::certificate::orthants::{Lemma, Orthants};
use orthant::certificate::solver::{Answer, Solver};
use orthant::certificate::{self, Certificate, Formula};
use orthant::cnf::Cnf;
use orthant::family::SharpConstant;
use orthant::number::{Enclosure, Rational, Truth, parse_rational};
use orthant::poly::Univariate;
use orthant::quadrature::{IntegralError, integrate};
use orthant::reduction::{Chosen, Reduction};

/// `None` where the statement is too large to decide here.
pub fn is_true(certificate: &Certificate, statement: &str) -> Option<bool> {
    match certificate {
        Certificate::Claim(_) => crate::claim::is_true(statement),
        Certificate::Orthants(orthants) => sum_is_true(orthants),
        Certificate::Integral(integral) => integral_is_true(integral),
        Certificate::Norm(Norm { variables, degree, sharp, .. }) => {
            overlap(sharp, &SharpConstant::new(*variables, *degree, &budget()).ok()?.value())
        }
        Certificate::Solver(Solver { formula, answer }) => {
            Some((models(formula)? > 0) == matches!(answer, Answer::Model(_)))
        }
    }
}

fn budget() -> Budget {
    Budget::unlimited().with_steps(100_000_000)
}

fn number(text: &str) -> Option<Rational> {
    match text.split_once('p') {
        Some((mantissa, shift)) => {
            Some(parse_rational(mantissa).ok()? << shift.parse::<i16>().ok()?)
        }
        None => parse_rational(text).ok(),
    }
}

/// `value` should be much narrower than `stated`.
fn overlap(stated: &certificate::Enclosure, value: &Enclosure) -> Option<bool> {
    let end = |text| Some(Enclosure::rational(&number(text)?, 512));
    let orders = [end(&stated.lo)?.at_most(value), value.at_most(&end(&stated.hi)?)];
    Some(!orders.contains(&Truth::False))
}

/// The number of models, over the variables that occur.
fn models(formula: &Formula) -> Option<usize> {
    let mut used: Vec<_> = formula.clauses.iter().flatten().map(|lit| lit.unsigned_abs()).collect();
    used.sort_unstable();
    used.dedup();
    let is_model = |bits: &u32| {
        let holds = |lit: &i32| {
            (bits >> used.binary_search(&lit.unsigned_abs()).unwrap() & 1 == 1) == (*lit > 0)
        };
        formula.clauses.iter().all(|clause| clause.iter().any(holds))
    };
    (used.len() <= 20).then(|| (0..1 << used.len()).filter(is_model).count())
}

fn reduction(stated: &certificate::orthants::Reduction) -> Option<Reduction> {
    let polynomial = |coefficients: &[String]| {
        let numbers = coefficients.iter().map(|text| number(text));
        numbers.collect::<Option<Vec<_>>>().map(Univariate::new)
    };
    let [literal, well, base] =
        [&stated.literal, &stated.well, &stated.base].map(|p| polynomial(p));
    Reduction::new(Some(literal?), Some(well?), Some(base?)).ok()
}

fn sum_is_true(stated: &Orthants) -> Option<bool> {
    let Formula { variables, clauses } = &stated.formula;
    let cnf = (*variables <= 100).then(|| Cnf::from_dimacs(*variables as usize, clauses))?;
    let reduction = stated.reduction.as_ref().map_or(Some(Reduction::paper()), reduction)?;
    let at = |alpha: &str, beta: &str| {
        let chosen = Chosen { alpha: Some(number(alpha)?), beta: Some(number(beta)?) };
        let reduction = reduction.clone();
        let options = Options { chosen, reduction, solver: None, ..Options::default() };
        check(&cnf, &(&cnf).into(), &options, &budget()).ok()
    };
    let partition = at(&stated.alpha, &stated.beta)?.partition?;
    let mut agreements = vec![overlap(&stated.log_z, &partition.log_z)?];
    if let Some(models) = &stated.models {
        agreements.push(number(models)? == partition.models?);
    }
    if let Some(answer) = &stated.solver {
        agreements.push((models(&stated.formula)? > 0) == matches!(answer, Answer::Model(_)));
    }
    for Lemma { id, alpha, beta, holds } in &stated.lemmas {
        agreements.push(
            match at(alpha, beta)?.claims.iter().find(|claim| claim.id == id)?.verdict {
                Verdict::Undecided => return None,
                verdict => verdict == if *holds { Verdict::Holds } else { Verdict::Fails },
            },
        );
    }
    Some(!agreements.contains(&false))
}

fn integral_is_true(Integral { exponent, panels, moments, .. }: &Integral) -> Option<bool> {
    let p: Vec<_> = exponent.iter().map(|text| number(text)).collect::<Option<_>>()?;
    let (first, last) = (number(panels.cuts.first()?)?, number(panels.cuts.last()?)?);
    let (from, to) = ((!panels.left_tail).then_some(&first), (!panels.right_tail).then_some(&last));
    let integral = match integrate(&p, from, to, moments.len(), 100, &budget()) {
        Err(IntegralError::Divergent) => return Some(false),
        other => other.ok()?,
    };
    let mass = integral.log_mass.exp();
    let agree = |(stated, moment)| overlap(stated, &(moment * &mass));
    let agreements: Option<Vec<_>> = moments.iter().zip(&integral.moments).map(agree).collect();
    Some(!agreements?.contains(&false))
}
