//! Replays ∫ u^j exp(p(u)) du for a polynomial p, over a certificate's panels.
//!
//! Three rules bound a piece of the range.
//!
//! | Rule | Where | File |
//! |---|---|---|
//! | Series | Most panels | `series.rs` |
//! | Range | A panel that is negligible or steep | `panel.rs` |
//! | Tail | Beyond the first or the last cut | `tail.rs` |
//!
//! The first two hold on every panel, so the choice between them affects only the result's width.

mod panel;
mod polynomial;
mod series;
mod tail;
#[cfg(test)]
mod tests;

use std::fmt;

use crate::arith::{Interval, Precision, Rational, parse};
use crate::certificate::Enclosure;
use crate::certificate::integral::{Integral, Panels};
use crate::invalid::require;
use crate::{Context, Interrupt, Invalid};
use panel::Panel;
use tail::{Direction, tail};

// These four are above what orthant writes, and bound the work that a file can ask for.
const MAX_COEFFICIENTS: usize = 129;
const MAX_MOMENTS: usize = 512;
const MAX_CUTS: usize = 20_000;
const MAX_BITS: u32 = 8192;

/// The terms of p may cancel, so its coefficients are read with this many bits to spare.
pub(crate) const COEFFICIENT_GUARD: i64 = 512;
/// Bits for the rounding errors of a sum over the panels.
const SUM_GUARD: i64 = 32;
/// The most bits that are added for cancellation among the terms of p.
const MAX_CANCELLATION: i64 = 4096;

/// Why an integral is rejected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// The certificate states no moment, or too many.
    #[error("there must be 1 to {MAX_MOMENTS} moments")]
    Moments,
    /// The exponent has no coefficient, or too many.
    #[error("the exponent must have 1 to {MAX_COEFFICIENTS} coefficients")]
    Coefficients,
    /// There is no cut, or there are too many.
    #[error("there must be 1 to {MAX_CUTS} cuts")]
    Cuts,
    /// The precision is too high.
    #[error("an integral is limited to {MAX_BITS} bits")]
    Precision,
    /// The panels overlap, or one is empty.
    #[error("the cuts do not increase")]
    Unordered,
    /// The slope of p at the start of a tail is not shown to be negative.
    #[error("the exponent may not be falling")]
    NotFalling,
    /// A higher coefficient of p at the start of a tail is not shown to be at most zero.
    #[error("the exponent may rise above its tangent")]
    AboveTangent,
}

/// The limits of an integral. `None` is infinite.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The lower limit.
    pub from: Option<Rational>,
    /// The upper limit.
    pub to: Option<Rational>,
}

/// For j = 0, 1, …, the integral of u^j exp(p(u)) lies in the j-th enclosure.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Established {
    /// The coefficients of p, from the constant upward, as the certificate spells them.
    pub exponent: Vec<String>,
    /// The range of u.
    pub limits: Limits,
    /// The enclosures.
    pub moments: Vec<Enclosure>,
}

impl fmt::Display for Established {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let from = self.limits.from.as_ref().map_or("-inf".into(), Rational::to_string);
        let to = self.limits.to.as_ref().map_or("inf".into(), Rational::to_string);
        let terms = self.exponent.iter().enumerate().map(|(k, c)| format!("({c})*u^{k}"));
        let p = terms.collect::<Vec<_>>().join(" + ");
        let bounds = self.moments.iter().enumerate().map(|(j, it)| format!("{it} for j = {j}"));
        let bounds = bounds.collect::<Vec<_>>().join(", ");
        write!(f, "integral(u, {from}, {to}, u^j*exp({p})) lies in {bounds}")
    }
}

pub(crate) fn verify(
    certificate: &Integral,
    interrupt: &Interrupt,
) -> Result<Established, Invalid> {
    let Integral { exponent, panels, bits, moments: stated } = certificate;
    let at = Precision::new(*bits)?;
    let p = exponent.iter().map(|text| at.plus(COEFFICIENT_GUARD).parse(text));
    let p = p.collect::<Result<Vec<_>, _>>().at(|| "exponent")?;
    let replayed = moments(&p, panels, stated.len(), at, interrupt)?;
    for (j, (moment, stated)) in replayed.iter().zip(stated).enumerate() {
        moment.within(stated).at(|| format!("moment {j}"))?;
    }
    Ok(Established { exponent: exponent.clone(), limits: limits(panels)?, moments: stated.clone() })
}

/// At least one cut, in strictly increasing order.
fn cuts(panels: &Panels) -> Result<Vec<Rational>, Invalid> {
    require((1..=MAX_CUTS).contains(&panels.cuts.len()), Fault::Cuts)?;
    let cuts = panels.cuts.iter().map(|text| parse(text));
    let cuts = cuts.collect::<Result<Vec<_>, _>>().at(|| "cuts")?;
    require(cuts.is_sorted_by(|a, b| a < b), Fault::Unordered)?;
    Ok(cuts)
}

/// The range that `panels` cover.
pub(crate) fn limits(panels: &Panels) -> Result<Limits, Invalid> {
    let cuts = cuts(panels)?;
    Ok(Limits {
        from: cuts.first().filter(|_| !panels.left_tail).cloned(),
        to: cuts.last().filter(|_| !panels.right_tail).cloned(),
    })
}

/// Encloses ∫ u^j exp(p(u)) du between the [`limits`] of `panels`, for each j below `count` and every
/// polynomial whose ascending coefficients lie in `p`. Good panels give about the precision `at`.
pub(crate) fn moments(
    p: &[Interval],
    panels: &Panels,
    count: usize,
    at: Precision,
    interrupt: &Interrupt,
) -> Result<Vec<Interval>, Invalid> {
    require((1..=MAX_COEFFICIENTS).contains(&p.len()), Fault::Coefficients)?;
    require((1..=MAX_MOMENTS).contains(&count), Fault::Moments)?;
    require(at.bits() <= MAX_BITS, Fault::Precision)?;
    let cuts = cuts(panels)?;
    let first = &cuts[0];
    let last = &cuts[cuts.len() - 1];

    let reach = at.rational(first).abs().max(&at.rational(last).abs());
    let size_of_terms = p.iter().rfold(at.int(0), |sum, c| sum * &reach + c.abs());
    let work = at.plus(SUM_GUARD).plus(size_of_terms.magnitude().min(MAX_CANCELLATION));
    let p: Vec<_> = p.iter().map(|c| work.round(c)).collect();

    let mut total = vec![work.int(0); count];
    let mut add = |piece: Vec<Interval>| {
        total.iter_mut().zip(piece).for_each(|(sum, term)| *sum = &*sum + term);
    };
    if panels.left_tail {
        add(tail(&p, &work.rational(first), Direction::Left, count).at(|| "left tail")?);
    }
    if panels.right_tail {
        add(tail(&p, &work.rational(last), Direction::Right, count).at(|| "right tail")?);
    }
    let mut pieces = Vec::new();
    for ends in cuts.windows(2) {
        interrupt.poll()?;
        pieces.push(Panel::new(&p, &ends[0], &ends[1], work));
    }
    // exp(−0.7·bits) is about 2^−bits, so a panel that far below the highest adds only rounding.
    let highest = pieces.iter().fold(work.entire(), |top, panel| top.max(panel.at_middle()));
    let negligible = highest.lower() - work.int(i64::from(at.bits()) * 7 / 10);
    for (number, panel) in (1u64..).zip(&pieces) {
        interrupt.poll()?;
        add(panel.moments(count, &negligible, at, interrupt).at(|| format!("panel {number}"))?);
    }
    Ok(total.iter().map(|sum| at.round(sum)).collect())
}
