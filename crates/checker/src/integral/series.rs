//! The series rule: ∫ t^i exp(q(t)) dt over [−1, 1], for a polynomial q with q(0) = 0.
//!
//! The work is in integers, in units of 2^−bits, and its error is bounded afterwards.
//!
//! 1. Round q to a polynomial g with integer coefficients. Then |q − g| ≤ δ = Σ |q_k − g_k|, so
//!    exp(q) differs from exp(g) by at most (exp(δ) − 1)·exp(g).
//! 2. y = exp(g) solves y′ = g′y, so its Taylor coefficients obey n·a_n = Σ k·g_k·a_(n−k). Follow
//!    this recurrence with rounding, and stop anywhere. That gives a polynomial a with a(0) = 1.
//! 3. Let r = a′ − g′a. Then (a·exp(−g))′ = r·exp(−g), and so
//!    a(t) − exp(g(t)) = ∫₀ᵗ r(s)·exp(g(t) − g(s)) ds. For s between 0 and t, |t^k − s^k| ≤ 1.
//!    Hence |a − exp(g)| ≤ ‖r‖·exp(Σ |g_k|), where ‖r‖ adds the sizes of r's coefficients.

use num_bigint::BigInt;
use num_traits::{One, Signed};

use crate::arith::{Interval, Precision};
use crate::{Interrupt, Interrupted, Invalid};

/// Bits for the rounding errors of the terms, and for the size at which the series is cut.
const GUARD: i64 = 48;
/// The series is cut where its latest terms have at most this many bits. Rounding alone leaves two.
const NEGLIGIBLE_BITS: u64 = 8;

/// Encloses the integral for each i below `count`. `q` holds q₁, q₂, …, whose ends are of modest size.
pub fn moments(
    q: &[Interval],
    count: usize,
    at: Precision,
    interrupt: &Interrupt,
) -> Result<Vec<Interval>, Invalid> {
    // Step 3 multiplies the error by exp(Σ |q_k|), which is under 3/2 bits for each unit.
    let size = q.iter().fold(at.int(0), |sum, c| sum + c.abs());
    let lost = size.ceil().hi().to_i64().expect("the panel is not steep") * 3 / 2;
    let work = at.plus(GUARD + lost);
    let bits = i64::from(work.bits());
    let real = |units: &BigInt| work.integer(units).scale(-bits);

    let g: Vec<_> = q.iter().map(|c| in_units(c, bits)).collect();
    let delta = q.iter().zip(&g).fold(work.int(0), |sum, (q, g)| sum + (q - real(g)).abs());
    let slopes: Vec<_> = (1u32..).zip(&g).map(|(k, g)| g * k).collect();
    let a = taylor(&slopes, bits, interrupt)?;

    // Up to the degree of a, rounding leaves under n + 1 units in the coefficient of t^(n−1) in r.
    // Beyond it, a′ has ended, and only the last terms of a still meet those of g′.
    let terms = BigInt::from(a.len());
    let rounding = real(&(&terms * &terms));
    let cut = real(&sum_of_sizes(&slopes)) * real(&sum_of_sizes(last(&a, slopes.len())));
    let series_error = (rounding + cut) * real(&sum_of_sizes(&g)).exp();

    let of_exp_g = |i: usize| {
        // ∫ t^(n+i) dt is 2/(n + i + 1) where n + i is even, and otherwise zero.
        let even = (i + 1..).zip(&a).skip(i % 2).step_by(2);
        let half: BigInt = even.map(|(divisor, a)| a / divisor).sum();
        // Each of those divisions is off by less than a unit.
        let error = &series_error + real(&terms);
        (real(&half) + error.hull(&-&error)).scale(1)
    };
    let step_one_error = (delta.exp() - work.int(1)) * of_exp_g(0);
    Ok((0..count).map(|i| of_exp_g(i) + step_one_error.hull(&-&step_one_error)).collect())
}

/// An integer near 2^bits times the coefficient.
fn in_units(coefficient: &Interval, bits: i64) -> BigInt {
    let rounded = coefficient.scale(bits).floor();
    rounded.lo().to_rational().expect("the panel is not steep").to_integer()
}

/// The recurrence of step 2. It ends, since from n = 2 Σ k|g_k| on, a term is at most half the
/// largest of those that it is made from, apart from rounding.
fn taylor(slopes: &[BigInt], bits: i64, interrupt: &Interrupt) -> Result<Vec<BigInt>, Interrupted> {
    let mut a = vec![BigInt::one() << bits];
    while last(&a, slopes.len()).iter().any(|term| term.bits() > NEGLIGIBLE_BITS) {
        interrupt.poll()?;
        let sum: BigInt = a.iter().rev().zip(slopes).map(|(a, slope)| a * slope).sum();
        a.push((sum >> bits) / a.len());
    }
    Ok(a)
}

fn last(terms: &[BigInt], count: usize) -> &[BigInt] {
    &terms[terms.len().saturating_sub(count)..]
}

fn sum_of_sizes(terms: &[BigInt]) -> BigInt {
    terms.iter().map(BigInt::abs).sum()
}
