//! Replays ∫ u^j exp(p(u)) du for a polynomial p, over a certificate's panels.
//!
//! Three rules bound a piece of the range: Taylor's series on a panel, the largest value of p on a
//! panel that is negligible or steep, and the tangent of p on a tail. The choice between the first two
//! affects only the width of the result.

mod rules;
#[cfg(test)]
mod tests;

use super::arith::{Interval, Precision, Rational, parse};
use super::{Context, Invalid, ensure};
use crate::certificate::integral::{Integral, Panels};
use rules::Panel;

const MAX_COEFFICIENTS: usize = 129;
const MAX_MOMENTS: usize = 512;
const MAX_CUTS: usize = 20_000;
const MAX_BITS: u32 = 8192;

/// Accepts if each stated enclosure contains its moment.
pub fn verify(certificate: &Integral) -> Result<String, Invalid> {
    let Integral { exponent, panels, bits, moments: stated } = certificate;
    ensure(!stated.is_empty(), || "no moment is stated".into())?;
    let at = Precision::new(*bits)?;
    // The terms of p may cancel, so its coefficients are read with bits to spare.
    let p = exponent
        .iter()
        .map(|text| at.plus(512).parse(text))
        .collect::<Result<Vec<_>, _>>()
        .at(|| "exponent")?;
    let mut bounds = Vec::new();
    for (j, (moment, stated)) in
        moments(&p, panels, stated.len(), at)?.iter().zip(stated).enumerate()
    {
        moment.within(stated).at(|| format!("moment {j}"))?;
        bounds.push(format!("{stated} for j = {j}"));
    }
    let (from, to) = limits(panels)?;
    let terms: Vec<_> = exponent.iter().enumerate().map(|(k, c)| format!("({c})*u^{k}")).collect();
    Ok(format!(
        "integral(u, {}, {}, u^j*exp({})) lies in {}",
        from.map_or("-inf".into(), |limit| limit.to_string()),
        to.map_or("inf".into(), |limit| limit.to_string()),
        terms.join(" + "),
        bounds.join(", ")
    ))
}

fn cuts(panels: &Panels) -> Result<Vec<Rational>, Invalid> {
    ensure((1..=MAX_CUTS).contains(&panels.cuts.len()), || {
        format!("there must be 1 to {MAX_CUTS} cuts")
    })?;
    let cuts =
        panels.cuts.iter().map(|text| parse(text)).collect::<Result<Vec<_>, _>>().at(|| "cuts")?;
    ensure(cuts.is_sorted_by(|a, b| a < b), || "the cuts do not increase".into())?;
    Ok(cuts)
}

/// The limits of integration that `panels` cover; `None` is infinite.
pub fn limits(panels: &Panels) -> Result<(Option<Rational>, Option<Rational>), Invalid> {
    let cuts = cuts(panels)?;
    Ok((
        cuts.first().filter(|_| !panels.left_tail).cloned(),
        cuts.last().filter(|_| !panels.right_tail).cloned(),
    ))
}

/// Encloses ∫ u^j exp(p(u)) du between the [`limits`] of `panels`, for each j below `count` and every
/// polynomial whose ascending coefficients lie in `p`. Good panels give about the precision `at`.
pub fn moments(
    p: &[Interval],
    panels: &Panels,
    count: usize,
    at: Precision,
) -> Result<Vec<Interval>, Invalid> {
    ensure((1..=MAX_COEFFICIENTS).contains(&p.len()), || {
        format!("the exponent must have 1 to {MAX_COEFFICIENTS} coefficients")
    })?;
    ensure(count <= MAX_MOMENTS, || format!("there are more than {MAX_MOMENTS} moments"))?;
    ensure(at.bits() <= MAX_BITS, || format!("an integral is limited to {MAX_BITS} bits"))?;
    let cuts = cuts(panels)?;
    let (first, last) = (&cuts[0], &cuts[cuts.len() - 1]);

    // Guard bits for the cancellation among the terms of p.
    let reach = at.rational(first).abs().max(&at.rational(last).abs());
    let work = at.plus(32).plus(
        p.iter().rev().fold(at.int(0), |sum, c| sum * &reach + c.abs()).magnitude().min(4096),
    );
    let p: Vec<_> = p.iter().map(|c| work.round(c)).collect();

    let mut total = vec![work.int(0); count];
    let mut add = |piece: Vec<Interval>| {
        total.iter_mut().zip(piece).for_each(|(sum, term)| *sum = &*sum + term)
    };
    if panels.left_tail {
        add(rules::tail(&p, &work.rational(first), &work.int(-1), count).at(|| "left tail")?);
    }
    if panels.right_tail {
        add(rules::tail(&p, &work.rational(last), &work.int(1), count).at(|| "right tail")?);
    }
    let pieces: Vec<_> =
        cuts.windows(2).map(|ends| Panel::new(&p, &ends[0], &ends[1], work)).collect();
    let top = pieces.iter().fold(work.entire(), |top, panel| top.max(panel.at_middle())).lower();
    let negligible = top - work.int(i64::from(at.bits()) * 7 / 10);
    for (number, panel) in (1u64..).zip(&pieces) {
        add(panel.moments(count, &negligible, at).at(|| format!("panel {number}"))?);
    }
    Ok(total.iter().map(|sum| at.round(sum)).collect())
}
