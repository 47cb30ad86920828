//! The range between two cuts, and the choice of a rule for it.

use super::polynomial::{change_variable, range, recentre};
use super::series;
use crate::arith::{Interval, Precision, Rational};
use crate::{Interrupt, Invalid};

/// The series needs terms and bits in proportion to Σ k|q_k|. A steeper panel gets the range rule.
const MAX_STEEPNESS: i64 = 2048;

/// The range u = middle + half·t for |t| ≤ 1, on which p(u) = Σ q_k t^k.
pub struct Panel {
    middle: Interval,
    half: Interval,
    q: Vec<Interval>,
}

impl Panel {
    pub fn new(p: &[Interval], from: &Rational, to: &Rational, at: Precision) -> Self {
        let middle = at.rational(&(to + from)).scale(-1);
        let half = at.rational(&(to - from)).scale(-1);
        Self { q: recentre(p, &middle, &half), middle, half }
    }

    /// The value of p at the middle.
    pub fn at_middle(&self) -> &Interval {
        &self.q[0]
    }

    /// The panel's share of each moment. Where p stays under `negligible`, the range rule is enough.
    pub fn moments(
        &self,
        count: usize,
        negligible: &Interval,
        at: Precision,
        interrupt: &Interrupt,
    ) -> Result<Vec<Interval>, Invalid> {
        let range = range(&self.q)?;
        let steepness = (0..).zip(&self.q).fold(at.int(0), |sum, (k, c)| sum + c.abs() * at.int(k));
        if range.le(negligible) || !steepness.le(&at.int(MAX_STEEPNESS)) {
            return Ok(self.by_range(&range, count));
        }
        let scale = self.q[0].exp() * &self.half;
        let of_t = series::moments(&self.q[1..], count, at, interrupt)?;
        let of_t = of_t.iter().map(|moment| moment * &scale).collect();
        Ok(change_variable(of_t, &self.middle, &self.half))
    }

    /// The range rule: an integral is the panel's length times a mean of the integrand's values.
    fn by_range(&self, range_of_p: &Interval, count: usize) -> Vec<Interval> {
        let u = (&self.middle - &self.half).hull(&(&self.middle + &self.half));
        let mass = range_of_p.exp() * self.half.scale(1);
        (0..count as u64).map(|j| u.powi(j) * &mass).collect()
    }
}
