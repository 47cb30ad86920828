//! The inequalities of Lemmas A.2 and 4.2.

use malachite::base::num::arithmetic::traits::BinomialCoefficient;

use crate::audit::{Claim, Verdict};
use orthant_numeric::number::{Enclosure, Interval, Natural, Rational, Truth};
use orthant_numeric::poly::Polynomial;
use orthant_partition::reduction::{FAMILY_DEGREE, Setting};

/// The logarithm of a positive number of any size.
fn ln(value: &Rational) -> Interval {
    let exponent = value.floor_log_base_2_abs();
    let ln = |x: Interval| x.ln().expect("it is at least 1");
    let ln_2 = ln(Interval::point(2.0));
    ln(Interval::from(&(value >> exponent))) + Interval::point(exponent as f64) * ln_2
}

fn with_slack(claim: Claim, log_slack: Interval) -> Claim {
    claim.with_log_slack(&Enclosure::from_interval(log_slack, 64))
}

/// Lemma A.2: the degree is at most 7, and ‖θ‖∞ ≤ 64mα + 2β.
pub fn coefficient_bound(
    theta_max: &Rational,
    degree: u32,
    clauses: usize,
    setting: &Setting,
) -> Claim {
    if !setting.reduction().has_papers_polynomial() {
        let detail = Some("its constants are those of the paper's literal factor and well".into());
        return Claim {
            detail,
            hypotheses_met: false,
            ..Claim::new("A.2", Verdict::NotApplicable)
        };
    }
    let bound = Rational::from(64 * clauses as u64) * setting.alpha() + (setting.beta() << 1u32);
    let fails = |detail| Claim { detail: Some(detail), ..Claim::new("A.2", Verdict::Fails) };
    if degree > FAMILY_DEGREE {
        return fails(format!("the degree is {degree}, above {FAMILY_DEGREE}"));
    }
    let claim = if *theta_max <= bound {
        Claim::new("A.2", Verdict::Holds)
    } else {
        fails(format!("‖θ‖∞ = {theta_max} is above 64mα + 2β = {bound}"))
    };
    match theta_max {
        zero if *zero == 0 => claim,
        tie if *tie == bound => with_slack(claim, Interval::ZERO),
        _ => with_slack(claim, ln(&(bound / theta_max))),
    }
}

/// Lemma 4.2 for a polynomial in at most `n` variables, of degree at most `d`:
/// ‖f‖²_mon ≤ binom(n+d, d)·(4e)^d·E f², for x uniform on [−1, 1]ⁿ.
pub fn norm_bound(f: &Polynomial, n: usize, d: u32) -> Claim {
    let hypotheses_met = f.variables() <= n && f.degree() <= d;
    Claim {
        hypotheses_met,
        ..compare_norms(&f.monomial_norm_squared(), &f.l2_norm_squared(), n, d)
    }
}

pub fn compare_norms(monomial: &Rational, l2: &Rational, n: usize, d: u32) -> Claim {
    if *monomial == 0 {
        return Claim::new("4.2", Verdict::Holds);
    }
    let dimension = Natural::binomial_coefficient(Natural::from(n) + Natural::from(d), d.into());
    let without_e = Rational::from(dimension << (2 * d)) * l2 / monomial;
    let log_slack = ln(&without_e) + Interval::from(u64::from(d));
    let truth = if without_e >= 1 { Truth::True } else { Interval::ZERO.at_most(log_slack) };
    with_slack(Claim::new("4.2", truth.into()), log_slack)
}
