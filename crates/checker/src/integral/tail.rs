//! The rule for the range beyond the first or the last cut.

use super::Fault;
use super::polynomial::{change_variable, recentre};
use crate::Invalid;
use crate::arith::Interval;
use crate::invalid::require;

#[derive(Clone, Copy)]
pub enum Direction {
    Left,
    Right,
}

/// Encloses the moments from `start` to infinity. Put u = start ± t with t ≥ 0, and p(u) = Σ q_k t^k.
///
/// **Premises.** q₁ < 0, and q_k ≤ 0 for every k ≥ 2.
///
/// **Conclusion.** ∫ t^i exp(p) dt lies between 0 and exp(q₀)·i!/|q₁|^(i+1).
///
/// **Why.** p lies under its tangent q₀ + q₁t, and that bound is the tangent's integral.
pub fn tail(
    p: &[Interval],
    start: &Interval,
    direction: Direction,
    count: usize,
) -> Result<Vec<Interval>, Invalid> {
    let at = start.precision();
    let step = match direction {
        Direction::Left => at.int(-1),
        Direction::Right => at.int(1),
    };
    let q = recentre(p, start, &step);
    require(q.get(1).is_some_and(Interval::is_negative), Fault::NotFalling)?;
    require(q[2..].iter().all(Interval::is_nonpositive), Fault::AboveTangent)?;

    let decay_length = (-&q[1]).recip()?;
    let mut bounds = vec![(q[0].exp() * &decay_length).hull(&at.int(0))];
    for i in 1..count {
        bounds.push(&bounds[i - 1] * &decay_length * at.int(i as i64));
    }
    Ok(change_variable(bounds, start, &step))
}
