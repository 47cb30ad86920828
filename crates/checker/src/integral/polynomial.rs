//! Affine changes of variable. A polynomial is its list of coefficients, from the constant upward.

use crate::arith::{Fault, Interval};

/// The coefficients of p(origin + step·t).
pub fn recentre(p: &[Interval], origin: &Interval, step: &Interval) -> Vec<Interval> {
    let mut q = p.to_vec();
    // Each round of Horner's scheme divides by u − origin, and fixes one more coefficient.
    for done in 0..q.len() {
        for k in (done..q.len() - 1).rev() {
            q[k] = &q[k] + &q[k + 1] * origin;
        }
    }
    let mut power = step.precision().int(1);
    for coefficient in &mut q[1..] {
        power = power * step;
        *coefficient = &*coefficient * &power;
    }
    q
}

/// From the moments of t, those of u = origin + step·t under the same measure.
pub fn change_variable(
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

/// Encloses q(t) for all |t| ≤ 1.
///
/// Let c_k be the coefficients of q(2s − 1), of degree n. On 0 ≤ s ≤ 1 that polynomial is a weighted
/// mean of its Bernstein coefficients b_i = Σ_k binom(i, k)·c_k / binom(n, k), so it lies between them.
pub fn range(q: &[Interval]) -> Result<Interval, Fault> {
    let at = q[0].precision();
    let n = q.len() as i64 - 1;
    let mut row = Vec::new();
    let mut binomial = at.int(1);
    for (k, c) in (0..).zip(recentre(q, &at.int(-1), &at.int(2))) {
        row.push(c.div(&binomial)?);
        binomial = (binomial * at.int(n - k)).div(&at.int(k + 1))?;
    }
    // Adding neighbours i times, as in Pascal's triangle, leaves b_i in front.
    let mut range = row[0].clone();
    while row.len() > 1 {
        row = row.windows(2).map(|pair| &pair[0] + &pair[1]).collect();
        range = range.hull(&row[0]);
    }
    Ok(range)
}
