//! A cube around the origin that holds nearly all the mass.
//!
//! Outside the cube some variable is the largest in size, say ±t. Two arguments bound that part:
//! [`by_moving_inward`] gives the smaller cube, and [`by_separating`] asks less of the density.

use std::collections::{HashMap, HashSet};

use malachite::base::num::arithmetic::traits::{Abs, CeilingLogBase2};
use malachite::base::num::basic::traits::{One, Zero};

use super::density::{Axis, Term};
use super::patch::ln;
use super::{CubatureError, Density};
use crate::budget::Meter;
use crate::elimination::Bucket;
use crate::number::{Interval, Rational};
use crate::quadrature::cell::Cell;
use crate::univariate::Univariate;

/// Rounds of the search for the scales of [`leading_shares`]. Each moves information one term further.
const SCALING_ROUNDS: usize = 200;
/// [`definite_shares`] leaves at least 2 to minus this power of each leading term.
const FINEST_REST: u64 = 20;
/// Each doubling of the cube costs a round of refinement, and its ends must stay far within `f64`.
const MOST_DOUBLINGS: u64 = 64;

/// A radius such that each side of each axis loses under e^−`depth` of the mass, even weighted by a
/// monomial of `degree`. On the faces of the cube the density is as small a share of the mass.
pub(super) fn radius(
    density: &Density,
    degree: u32,
    depth: u32,
    meter: &mut Meter,
) -> Result<Rational, CubatureError> {
    let falls =
        |own: &Univariate| own.degree() > 0 && own.degree().is_multiple_of(2) && own.leading() < 0;
    if !density.axes.iter().all(|axis| falls(&axis.own)) {
        return Err(CubatureError::Unconfined);
    }
    match by_moving_inward(density, degree, depth, meter) {
        Err(CubatureError::Unconfined) => by_separating(density, degree, depth, meter),
        other => other,
    }
}

/// Whether bound(`radius` + s) ≤ −`depth` − s for all s ≥ 0, so that ∫ exp(bound) ≤ e^−`depth` there.
fn is_light_beyond(bound: &Univariate, radius: &Rational, depth: u32) -> bool {
    let tail = Cell::new(bound.coefficients(), radius.clone(), Rational::ONE);
    tail.falls_for_good() && tail.coefficient(1) <= -1 && -tail.coefficient(0) >= depth
}

/// Compares each point with those where its largest variable is moved into [−1, 1].
fn by_moving_inward(
    density: &Density,
    degree: u32,
    depth: u32,
    meter: &mut Meter,
) -> Result<Rational, CubatureError> {
    let mut radius = Rational::ONE;
    let mut seen = HashSet::new();
    for axis in &density.axes {
        meter.spend(100 + 100 * axis.terms.len() as u64)?;
        let shared = swing_of_shared_terms(density, axis)?;
        if !seen.insert((&axis.own, shared.clone())) {
            continue;
        }
        // Inside [−1, 1] the own terms are at least their constant less their variation.
        let inside = Cell::new(axis.own.coefficients(), Rational::ZERO, Rational::ONE);
        let least_inside = axis.own.coefficient(0) - Rational::from(inside.variation());
        // t^degree ≤ exp(degree·t/2).
        let excess = &shared + &Univariate::new([-least_inside, Rational::from(degree) >> 1u32]);
        for side in [axis.own.clone(), axis.own.mirrored()] {
            meter.spend(2_500)?;
            while !is_light_beyond(&(&side + &excess), &radius, depth) {
                meter.spend(2_000)?;
                radius <<= 1u32;
            }
        }
    }
    Ok(radius)
}

/// A polynomial in t ≥ 1 above the change of an axis's shared terms within the cube of radius t.
/// It must be of a lower degree than the axis's own terms.
fn swing_of_shared_terms(density: &Density, axis: &Axis) -> Result<Univariate, CubatureError> {
    let mut swing = vec![Rational::ZERO; axis.own.degree()];
    for term in axis.terms.iter().map(|&term| &density.terms[term]) {
        let factors = || term.parts.iter().map(|&part| density.factor(part));
        let size = factors().fold((&term.coefficient).abs(), |size, factor| size * factor.size());
        let power: usize = factors().map(|factor| factor.degree()).sum();
        *swing.get_mut(power).ok_or(CubatureError::Unconfined)? += size << 1u32;
    }
    Ok(Univariate::new(swing))
}

/// Bounds p from above by a sum of polynomials qᵢ(xᵢ), and the mass from below.
///
/// Where xᵢ = ±t is the largest variable, p ≤ qᵢ(±t) + Σ_{j≠i} max qⱼ, on a face of area (2t)ⁿ⁻¹.
fn by_separating(
    density: &Density,
    degree: u32,
    depth: u32,
    meter: &mut Meter,
) -> Result<Rational, CubatureError> {
    let Majorant { parts, constant } = Majorant::of(density, meter)?;
    let mut kinds = HashMap::new();
    parts.into_iter().for_each(|part| *kinds.entry(part).or_insert(0u64) += 1);
    let mut gap = constant - least_on_unit_cube(density);
    let mut sides = Vec::new();
    for (part, count) in kinds {
        meter.spend(50_000)?;
        let top = top_of(&part)?;
        gap += &top * Rational::from(count);
        let below_top = &part - &Univariate::constant(top);
        sides.extend([below_top.mirrored(), below_top]);
    }

    let power = Rational::from(density.variables() as u64 + u64::from(degree));
    for doublings in 0..MOST_DOUBLINGS {
        meter.spend(2_000 * sides.len() as u64)?;
        let radius = Rational::ONE << doublings;
        // By concavity, log 2t ≤ log 2R − 1 + t/R ≤ doublings + t/R.
        let log_width = Univariate::new([doublings.into(), Rational::ONE >> doublings]);
        let excess = &log_width.scaled(&power) + &Univariate::constant(gap.clone());
        if sides.iter().all(|side| is_light_beyond(&(side + &excess), &radius, depth)) {
            return Ok(radius);
        }
    }
    Err(CubatureError::TooSteep)
}

/// A lower bound on p less its constant in [−1, 1]ⁿ, and so on the logarithm of its mass.
fn least_on_unit_cube(density: &Density) -> Rational {
    let own = density.axes.iter().flat_map(|axis| axis.own.coefficients()).map(Abs::abs);
    let shared = density.terms.iter().map(|term| {
        let sizes = term.parts.iter().map(|&part| density.factor(part).size());
        sizes.fold((&term.coefficient).abs(), |product, size| product * size)
    });
    -own.chain(shared).sum::<Rational>()
}

/// An upper bound on a polynomial of even degree with a negative leading coefficient.
fn top_of(q: &Univariate) -> Result<Rational, CubatureError> {
    let falls_beyond = |radius: &Rational| {
        [radius.clone(), -radius]
            .into_iter()
            .all(|end| Cell::new(q.coefficients(), end.clone(), end).falls_for_good())
    };
    let mut radii = (0..MOST_DOUBLINGS).map(|doublings| Rational::ONE << doublings);
    let radius = radii.find(falls_beyond).ok_or(CubatureError::TooSteep)?;
    Ok(Cell::new(q.coefficients(), Rational::ZERO, radius).ceiling().into())
}

/// p, less its own constant, is at most `constant` + Σ `parts[i]`(xᵢ). Each part falls at both ends.
struct Majorant {
    parts: Vec<Univariate>,
    constant: Rational,
}

/// A shared term c·Π xⱼ^aⱼ that may be positive. With dⱼ the degree of the own terms of xⱼ, its
/// size is |c|·Π (xⱼ^dⱼ)^θⱼ for θⱼ = aⱼ/dⱼ.
struct Rising {
    /// c.
    signed: Interval,
    exponents: Vec<(usize, Interval)>,
    /// 1 − Σ θⱼ, which is not negative.
    slack: Rational,
}

impl Rising {
    /// `None` for a term that is nowhere positive.
    fn of(density: &Density, term: &Term) -> Result<Option<Self>, CubatureError> {
        let factors = || term.parts.iter().map(|&part| density.factor(part));
        if term.coefficient < 0 && factors().all(|factor| factor.is_nonnegative()) {
            return Ok(None);
        }
        let exponent = |&part: &(usize, usize)| {
            Rational::from_unsigneds(
                density.factor(part).degree(),
                density.axes[part.0].own.degree(),
            )
        };
        let slack = Rational::ONE - term.parts.iter().map(exponent).sum::<Rational>();
        if slack < 0 || !factors().all(|factor| factor.is_power()) {
            return Err(CubatureError::Unconfined);
        }
        let exponents = term.parts.iter().map(|part| (part.0, Interval::from(&exponent(part))));
        let signed = Interval::from(&term.coefficient);
        Ok(Some(Self { signed, exponents: exponents.collect(), slack }))
    }

    /// The C for which the size is C·Π (wⱼ·xⱼ^dⱼ)^θⱼ.
    fn coefficient(&self, scale: impl Fn(usize) -> Interval) -> Interval {
        let log_scales: Interval =
            self.exponents.iter().map(|&(j, theta)| theta * ln(scale(j))).sum();
        self.signed.abs() * (-log_scales).exp()
    }

    /// The variables i and j, if the term is c·uᵢ·uⱼ with uⱼ = xⱼ^(dⱼ/2).
    fn pair(&self) -> Option<(usize, usize)> {
        let [(i, first), (j, second)] = self.exponents[..] else { return None };
        ([first, second] == [Interval::point(0.5); 2]).then_some((i, j))
    }
}

impl Majorant {
    /// By the inequality of the weighted arithmetic and geometric means, for any scales wⱼ > 0,
    ///
    /// C·Π (wⱼ·xⱼ^dⱼ)^θⱼ ≤ C·Σ θⱼ·wⱼ·xⱼ^dⱼ without slack, and ≤ Σ θⱼ·wⱼ·xⱼ^dⱼ + slack·C^(1/slack) with.
    ///
    /// Terms without slack take a share of each leading term, and the others half of what is left.
    fn of(density: &Density, meter: &mut Meter) -> Result<Self, CubatureError> {
        let rising = density.terms.iter().filter_map(|term| Rising::of(density, term).transpose());
        let rising = rising.collect::<Result<Vec<_>, _>>()?;
        let (critical, slack): (Vec<_>, Vec<_>) = rising.iter().partition(|term| term.slack == 0);
        let leads = Vec::from_iter(density.axes.iter().map(|a| -Interval::from(&a.own.leading())));
        let taken = match leading_shares(&critical, &leads, meter) {
            Err(CubatureError::Unconfined) => definite_shares(density, &critical, &leads, meter)?,
            other => other?,
        };
        // Powers of two, so that many variables get the same part.
        let half_of_the_rest = |(&lead, &taken): (&Interval, &Interval)| {
            let rest = Rational::try_from((lead - taken).lo()).expect("it is finite");
            Rational::ONE << (rest.ceiling_log_base_2() - 2)
        };
        let kept = Vec::from_iter(leads.iter().zip(&taken).map(half_of_the_rest));

        let mut exponents = vec![Interval::ZERO; leads.len()];
        slack.iter().flat_map(|term| &term.exponents).for_each(|&(j, theta)| exponents[j] += theta);
        let mut constant = Interval::ZERO;
        for term in slack {
            meter.spend(500)?;
            let c = term.coefficient(|j| Interval::from(&kept[j]) / exponents[j]);
            let slack = Interval::from(&term.slack);
            constant += slack * (ln(c.max(Interval::ONE)) / slack).exp();
        }
        let part = |(axis, kept): (&Axis, Rational)| {
            let lower = &axis.own.coefficients()[..axis.own.degree()];
            Univariate::new(lower.iter().cloned().chain([-kept]))
        };
        Ok(Self {
            parts: density.axes.iter().zip(kept).map(part).collect(),
            constant: Rational::try_from(constant.hi()).map_err(|_| CubatureError::TooSteep)?,
        })
    }
}

/// For each variable, the multiple of xⱼ^dⱼ that the terms without slack take. Each is below its
/// `leads`. The scales are found by lowering those of the variables that give too much.
fn leading_shares(
    critical: &[&Rising],
    leads: &[Interval],
    meter: &mut Meter,
) -> Result<Vec<Interval>, CubatureError> {
    let mut scales = vec![1.0; leads.len()];
    for _ in 0..SCALING_ROUNDS {
        meter.spend(10 * leads.len() as u64 + 200 * critical.len() as u64)?;
        let mut taken = vec![Interval::ZERO; leads.len()];
        for term in critical {
            let c = term.coefficient(|j| Interval::point(scales[j]));
            for &(j, theta) in &term.exponents {
                taken[j] += c * theta * Interval::point(scales[j]);
            }
        }
        if leads.iter().zip(&taken).all(|(&lead, &taken)| (lead - taken).lo() > 0.0) {
            return Ok(taken);
        }
        for (scale, (lead, taken)) in scales.iter_mut().zip(leads.iter().zip(&taken)) {
            let share = (taken.mid() / lead.mid()).clamp(1e-6, 1e6);
            *scale = if share.is_nan() { *scale } else { (*scale / share).clamp(1e-200, 1e200) };
        }
    }
    Err(CubatureError::Unconfined)
}

/// The same, where those terms are a quadratic form Σ c·uᵢ·uⱼ in uⱼ = xⱼ^(dⱼ/2), whose signs may help.
///
/// They take the share s of every leading term if s·Σ leadⱼ·uⱼ² − Σ c·uᵢ·uⱼ is positive definite.
fn definite_shares(
    density: &Density,
    critical: &[&Rising],
    leads: &[Interval],
    meter: &mut Meter,
) -> Result<Vec<Interval>, CubatureError> {
    let mut off_diagonal = HashMap::new();
    for term in critical {
        let (i, j) = term.pair().ok_or(CubatureError::Unconfined)?;
        for place in [(i, j), (j, i)] {
            *off_diagonal.entry(place).or_insert(Interval::ZERO) +=
                term.signed * Interval::point(-0.5);
        }
    }
    let buckets = density.buckets().ok_or(CubatureError::TooCostly)?;
    for halvings in 1..=FINEST_REST {
        meter.spend(500 * leads.len() as u64)?;
        let share = Interval::ONE - Interval::point(0.5).pow(halvings);
        let taken = Vec::from_iter(leads.iter().map(|&lead| lead * share));
        let mut matrix = off_diagonal.clone();
        matrix.extend(taken.iter().enumerate().map(|(j, &entry)| ((j, j), entry)));
        if is_definite(matrix, &buckets) {
            return Ok(taken);
        }
    }
    Err(CubatureError::Unconfined)
}

/// Whether Gaussian elimination has only positive pivots, which makes a symmetric matrix positive
/// definite. A bucket's scope holds every later variable in its row, also those filled in.
fn is_definite(mut matrix: HashMap<(usize, usize), Interval>, buckets: &[Bucket]) -> bool {
    for Bucket { variable, scope, .. } in buckets {
        let entry = |j: usize| matrix.get(&(*variable, j)).copied().unwrap_or(Interval::ZERO);
        let pivot = entry(*variable);
        let is_positive = pivot.lo() > 0.0;
        if !is_positive {
            return false;
        }
        let row = Vec::from_iter(scope.iter().map(|&j| (j, entry(j))));
        for &(i, left) in &row {
            for &(j, right) in &row {
                *matrix.entry((i, j)).or_insert(Interval::ZERO) += -(left * right / pivot);
            }
        }
    }
    true
}
