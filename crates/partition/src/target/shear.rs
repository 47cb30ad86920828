//! Completes the squares in an energy, which straightens a curved valley such as Rosenbrock's.
//!
//! Let the energy be a·y² + b·y + c, with a constant a > 0, and b and c free of y. In terms of
//! y′ = y + b/2a it is a·y′² + c − b²/4a. That change keeps volumes, so it keeps Z.

use std::collections::{BTreeMap, BTreeSet};

use orthant_numeric::budget::{Budget, Limit, Meter};
use orthant_numeric::number::{Enclosure, Interval, Rational};
use orthant_numeric::poly::{Monomial, Polynomial};
use orthant_numeric::quadrature::{CubatureError, Density};

/// What a product of two terms with short coefficients costs, and a look at one term.
const STEPS_PER_PRODUCT: u64 = 300;
const STEPS_PER_TERM: u64 = 5;

/// Changes of variables, each of which adds to one variable a polynomial in the others.
#[derive(Default)]
pub(crate) struct Shear {
    /// Each y with its b/2a, in the order in which they were made.
    shifts: Vec<(usize, Polynomial)>,
}

impl Shear {
    /// Completes squares in `energy` while there are any, and returns the changes made.
    pub(super) fn complete(energy: &mut Polynomial, meter: &mut Meter) -> Result<Self, Limit> {
        let mut shear = Self::default();
        while let Some(y) = shiftable(energy, meter)? {
            let a = energy.coefficient(&Monomial::power(y, 2));
            let linear = energy.terms().filter(|(monomial, _)| monomial.exponent(y) == 1);
            let b: Polynomial = linear.map(|(m, c)| (m.with_exponent(y, 0), c.clone())).collect();
            let shift = b.scale(&(Rational::from_signeds(1, 2) / a));
            let half_way = Polynomial::variable(y) + shift.scale(&Rational::from_signeds(1, 2));
            *energy = std::mem::take(energy) - product(&b, &half_way, meter)?;
            shear.shifts.push((y, shift));
        }
        Ok(shear)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.shifts.is_empty()
    }

    /// Each E xᵢ, then each E xᵢ² and so on, for the old variables. `density` is in the new ones.
    pub(super) fn moments(
        &self,
        density: &Density,
        highest: u32,
        bits: u32,
        budget: &Budget,
    ) -> Result<Vec<Enclosure>, CubatureError> {
        if self.is_empty() {
            return density.moments(highest, bits, budget);
        }
        let mut meter = budget.meter();
        let mut old = Vec::from_iter((0..density.variables()).map(Polynomial::variable));
        for (y, shift) in self.shifts.iter().rev() {
            old[*y] = &old[*y] - substituted(shift, &old, &mut meter)?;
        }
        let mut powers = old.clone();
        for index in 0..old.len() * (highest as usize - 1) {
            powers.push(product(&powers[index], &old[index % old.len()], &mut meter)?);
        }

        let monomials = powers.iter().flat_map(|power| power.terms().map(|term| term.0.clone()));
        let monomials = Vec::from_iter(BTreeSet::from_iter(monomials));
        budget.check_memory(Density::bytes(monomials.len(), 0))?;
        let found = density.integrate(&monomials, bits, budget)?;
        let precision = found.log_z.precision();
        let means = BTreeMap::from_iter(monomials.iter().zip(found.moments));
        let mean = |power: &Polynomial| {
            let terms = power.terms().map(|(m, c)| Enclosure::rational(c, precision) * &means[m]);
            terms.fold(Enclosure::exact(0, precision), |sum, term| sum + term)
        };
        Ok(powers.iter().map(mean).collect())
    }

    /// Takes points with `n` coordinates each from the new variables back to the old.
    pub fn undo(&self, points: &mut [f64], n: usize) {
        for (y, shift) in self.shifts.iter().rev() {
            for (monomial, coefficient) in shift.terms() {
                let coefficient = Interval::from(coefficient).mid();
                for point in points.chunks_exact_mut(n) {
                    let powers = monomial.powers().map(|(x, k)| point[x].powi(k as i32));
                    point[*y] -= coefficient * powers.product::<f64>();
                }
            }
        }
    }
}

/// The last variable y for which the energy has that form, with a b that is not constant.
fn shiftable(energy: &Polynomial, meter: &mut Meter) -> Result<Option<usize>, Limit> {
    meter.spend(STEPS_PER_TERM * energy.len() as u64)?;
    let [mut is_squared, mut is_shared, mut is_ruled_out] =
        [(); 3].map(|()| vec![false; energy.variables()]);
    for (monomial, coefficient) in energy.terms() {
        let is_alone = monomial.powers().len() == 1;
        for (variable, exponent) in monomial.powers() {
            match exponent {
                1 => is_shared[variable] |= !is_alone,
                2 if is_alone && *coefficient > 0 => is_squared[variable] = true,
                _ => is_ruled_out[variable] = true,
            }
        }
    }
    Ok((0..is_squared.len()).rfind(|&y| is_squared[y] && is_shared[y] && !is_ruled_out[y]))
}

fn substituted(
    p: &Polynomial,
    values: &[Polynomial],
    meter: &mut Meter,
) -> Result<Polynomial, Limit> {
    let mut sum = Polynomial::zero();
    for (monomial, coefficient) in p.terms() {
        let mut factors = monomial.powers().flat_map(|(x, k)| std::iter::repeat_n(x, k as usize));
        let constant = Polynomial::constant(coefficient.clone());
        sum = sum + factors.try_fold(constant, |term, x| product(&term, &values[x], meter))?;
    }
    Ok(sum)
}

fn product(a: &Polynomial, b: &Polynomial, meter: &mut Meter) -> Result<Polynomial, Limit> {
    meter.spend(STEPS_PER_PRODUCT * (a.len() * b.len()) as u64)?;
    Ok(a * b)
}
