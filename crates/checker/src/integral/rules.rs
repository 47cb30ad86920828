//! The three rules that bound ∫ u^j exp(p(u)) du on a piece of the range.

use crate::arith::{Interval, Precision, Rational};
use crate::{Invalid, ensure};

/// Taylor's series needs about twice the steepness in terms, so a steeper panel gets the plain bound.
const MAX_STEEPNESS: i64 = 2048;

/// The coefficients of p(origin + step·t).
fn recentre(p: &[Interval], origin: &Interval, step: &Interval) -> Vec<Interval> {
    let mut q = p.to_vec();
    for done in 0..q.len() {
        for k in (done..q.len() - 1).rev() {
            q[k] = &q[k] + &q[k + 1] * origin;
        }
    }
    (0..).zip(q).map(|(k, c)| c * step.powi(k)).collect()
}

/// From the moments of t, those of u = origin + step·t under the same measure.
fn change_variable(
    mut moments: Vec<Interval>,
    origin: &Interval,
    step: &Interval,
) -> Vec<Interval> {
    let mut result = Vec::new();
    // In round j, entry i is the integral of u^j t^i.
    while let Some(first) = moments.first() {
        result.push(first.clone());
        moments = moments.windows(2).map(|pair| &pair[0] * origin + &pair[1] * step).collect();
    }
    result
}

/// On u = start + direction·t with t ≥ 0, p lies under its tangent q₀ + q₁t if no higher coefficient is
/// positive. Then ∫ t^i exp(p) dt lies between 0 and exp(q₀)·i!/|q₁|^(i+1).
pub fn tail(
    p: &[Interval],
    start: &Interval,
    direction: &Interval,
    count: usize,
) -> Result<Vec<Interval>, Invalid> {
    let at = start.precision();
    let q = recentre(p, start, direction);
    ensure(q.get(1).is_some_and(Interval::is_negative), || {
        "the exponent may not be falling".into()
    })?;
    ensure(q[2..].iter().all(Interval::is_nonpositive), || {
        "the exponent may rise above its tangent".into()
    })?;
    let length = (-&q[1]).recip()?;
    let mut bounds = vec![(q[0].exp() * &length).hull(&at.int(0))];
    for i in 1..count {
        bounds.push(&bounds[i - 1] * &length * at.int(i as i64));
    }
    Ok(change_variable(bounds, start, direction))
}

/// The range u = middle + half·t for |t| ≤ 1, on which p(u) = Σ q_k t^k.
pub struct Panel {
    middle: Interval,
    half: Interval,
    q: Vec<Interval>,
}

impl Panel {
    pub fn new(p: &[Interval], from: &Rational, to: &Rational, at: Precision) -> Self {
        let (middle, half) =
            (at.rational(&(to + from)).scale(-1), at.rational(&(to - from)).scale(-1));
        Self { q: recentre(p, &middle, &half), middle, half }
    }

    pub fn at_middle(&self) -> &Interval {
        &self.q[0]
    }

    /// The panel's share of each moment. Where p stays under `negligible`, the plain bound is enough.
    pub fn moments(
        &self,
        count: usize,
        negligible: &Interval,
        at: Precision,
    ) -> Result<Vec<Interval>, Invalid> {
        let slopes: Vec<_> = (1..).zip(&self.q[1..]).map(|(k, c)| c * at.int(k)).collect();
        let steepness = slopes.iter().fold(at.int(0), |sum, c| sum + c.abs()).ceil().hi().to_i64();
        let range = self.range()?;
        Ok(
            match steepness.filter(|&steepness| steepness <= MAX_STEEPNESS && !range.le(negligible))
            {
                Some(steepness) => {
                    let scale = self.q[0].exp() * &self.half;
                    let moments =
                        series(&slopes, steepness, count, at)?.iter().map(|m| m * &scale).collect();
                    change_variable(moments, &self.middle, &self.half)
                }
                None => {
                    let u = (&self.middle - &self.half).hull(&(&self.middle + &self.half));
                    let mass = range.exp() * self.half.scale(1);
                    (0..count as u64).map(|j| u.powi(j) * &mass).collect()
                }
            },
        )
    }

    /// A polynomial on [0, 1] lies between its least and greatest Bernstein coefficients, which are
    /// Σ_k binom(i, k)·c_k / binom(n, k).
    fn range(&self) -> Result<Interval, Invalid> {
        let at = self.half.precision();
        let n = self.q.len() as i64 - 1;
        let (mut row, mut binomial) = (Vec::new(), at.int(1));
        for (k, c) in (0..).zip(recentre(&self.q, &at.int(-1), &at.int(2))) {
            row.push(c.div(&binomial)?);
            binomial = (binomial * at.int(n - k)).div(&at.int(k + 1))?;
        }
        let coefficients = change_variable(row, &at.int(1), &at.int(1));
        Ok(coefficients.iter().fold(self.q[0].clone(), |range, c| range.hull(c)))
    }
}

/// ∫ t^i exp(q(t) − q₀) dt over [−1, 1], given the coefficients k·q_k of q′ and `steepness` ≥ Σ k|q_k|.
///
/// The integrand's Taylor coefficients obey n·a_n = Σ k·q_k·a_(n−k). From n = 2·steepness on, each is at
/// most half the largest of the d before it, so all that follow add up to at most d times that largest.
fn series(
    slopes: &[Interval],
    steepness: i64,
    count: usize,
    at: Precision,
) -> Result<Vec<Interval>, Invalid> {
    let work = at.plus(32 + 3 * steepness / 2);
    let slopes: Vec<_> = slopes.iter().map(|c| work.round(c)).collect();
    let mut a = vec![work.int(1)];
    let largest = loop {
        let (n, recent) = (a.len() as i64, &a[a.len().saturating_sub(slopes.len())..]);
        let size = recent.iter().map(Interval::magnitude).max().unwrap_or(0);
        if slopes.is_empty() || (n >= 2 * steepness && size < -i64::from(at.bits()) - 16) {
            break work.int(1).scale(size);
        }
        let sum =
            recent.iter().rev().zip(&slopes).fold(work.int(0), |sum, (a, slope)| sum + a * slope);
        a.push(sum.div(&work.int(n))?);
    };
    let rest = largest * work.int(slopes.len() as i64);
    let moment = |i: usize| {
        let mut even_terms = (i as i64 + 1..).zip(&a).skip(i % 2).step_by(2);
        let half = even_terms
            .try_fold(rest.hull(&-&rest), |sum, (divisor, a)| Ok(sum + a.div(&work.int(divisor))?));
        half.map(|half| half.scale(1))
    };
    (0..count).map(moment).collect()
}
