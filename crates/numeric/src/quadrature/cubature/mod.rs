//! ∫ xᵃ exp(p(x)) dx over ℝⁿ, by a product rule that is summed one variable at a time.
//!
//! The cost is about n·nodes^(w+1), where w is the treewidth of the graph that joins the variables of
//! each term. Every error is bounded as a share of the integral itself, one variable at a time.

mod arithmetic;
mod columns;
mod conditional;
mod density;
mod domain;
mod factor;
mod grid;
mod joint;
mod kinds;
mod lanes;
mod means;
mod patch;
mod plan;
mod sampler;
mod step;
mod tails;
#[cfg(test)]
mod tests;

use malachite::base::num::arithmetic::traits::{Floor, Pow};
use malachite::base::num::logic::traits::SignificantBits;

use crate::budget::{Budget, Limit};
use crate::number::{Enclosure, Interval, Rational};
use crate::poly::Monomial;
use arithmetic::{Arithmetic, Double, Multiple, Single};
pub use density::Density;
pub use factor::Factor;
use plan::Plan;
pub use sampler::GridSampler;

/// The mass of a [`Density`], and moments of the distribution that it defines.
#[derive(Clone, Debug)]
pub struct Cubature {
    /// log ∫ exp(p).
    pub log_z: Enclosure,
    /// E xᵃ, in the order asked.
    pub moments: Vec<Enclosure>,
}

/// Why a [`Density`] was not integrated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CubatureError {
    /// The tables would take more steps or memory than is allowed.
    #[error("too many variables interact, or too sharply, for cubature at this accuracy")]
    TooCostly,
    /// The terms that join variables are too large.
    #[error("the terms that join variables are too large for cubature")]
    TooSteep,
    /// The condition of [`Density`] on the leading terms does not hold.
    #[error(
        "the mass may be infinite: each variable needs a highest power of its own that is even, \
         makes the density fall, and outweighs the terms that it shares"
    )]
    Unconfined,
    /// The budget ran out.
    #[error("stopped by {0}")]
    Stopped(#[from] Limit),
}

impl Density {
    /// Less accuracy than this would save nothing.
    pub const FEWEST_BITS: u32 = 3;
    /// The errors are kept in `f64`, whose range ends soon after.
    pub const MOST_BITS: u32 = 800;

    /// Encloses log ∫ exp(p) to a width of about 2^−`bits`, and each E xᵃ to about 2^−`bits`·ρ^|a|,
    /// where ρ ≥ 1 is a little more than the radius of the mass. `bits` is taken from 3 to 800.
    ///
    /// The sums are in `f64` up to about 36 bits and in pairs of `f64` up to about 84. Beyond, they
    /// are a hundred times slower. Work that would not fit the budget is refused before it starts.
    ///
    /// ```
    /// use orthant_numeric::budget::Budget;
    /// use orthant_numeric::number::Rational;
    /// use orthant_numeric::quadrature::Density;
    /// use orthant_numeric::poly::{Monomial, Polynomial};
    /// let x = Polynomial::variable;
    /// let p = x(1).scale(&Rational::from(3)) - x(0).pow(2) - x(1).pow(2);
    /// let cubature = Density::new(&p, 2).integrate(&[Monomial::power(1, 1)], 30, &Budget::unlimited())?;
    /// assert!(cubature.moments[0].contains(&Rational::from_signeds(3, 2)));
    /// # Ok::<(), orthant_numeric::quadrature::CubatureError>(())
    /// ```
    ///
    /// # Panics
    /// If a monomial has a variable out of range.
    pub fn integrate(
        &self,
        monomials: &[Monomial],
        bits: u32,
        budget: &Budget,
    ) -> Result<Cubature, CubatureError> {
        let plan = Plan::new(self, monomials, bits, budget)?;
        match plan.precision {
            0..=Single::BITS => enclose(&Single, &plan, monomials, budget),
            54..=Double::BITS => enclose(&Double::new(), &plan, monomials, budget),
            bits => enclose(&Multiple::new(bits), &plan, monomials, budget),
        }
    }
}

fn enclose(
    arithmetic: &impl Arithmetic,
    plan: &Plan,
    monomials: &[Monomial],
    budget: &Budget,
) -> Result<Cubature, CubatureError> {
    let precision = arithmetic.bits() + 32;
    let error = plan.error(arithmetic.bits())?;
    let error = Enclosure::from_interval(Interval::new(-error, error), precision);
    let one = Enclosure::exact(1, precision);
    let mut log_scale = &plan.density.constant + Rational::from(&plan.log_scale);
    let (mut mass, mut ratios) = (one.clone(), vec![one.clone(); monomials.len()]);
    for (step, table) in step::eliminate(arithmetic, plan, budget, drop)? {
        let value =
            |column: usize| Enclosure::exact(arithmetic.exact(&table.values[column]), precision);
        let total = value(0);
        for &(index, column) in &plan.columns[step].monomials {
            ratios[index] = &ratios[index] * value(column) / &total;
        }
        log_scale += Single.exact(&table.shifts[0]);
        mass = mass * total;
    }
    let computed_over_true = &one + &error;
    let moment = |(ratio, monomial): (Enclosure, &Monomial)| {
        let reach = |(v, k): (usize, u32)| (&plan.grids[v].reach).pow(u64::from(k));
        let reach: Rational = monomial.powers().map(reach).product();
        (ratio * &computed_over_true + &error) * Enclosure::exact(reach, precision)
    };
    let log_mass = (mass / &computed_over_true).ln().ok_or(CubatureError::TooSteep)?;
    let whole_bits = (&log_scale).floor().significant_bits();
    Ok(Cubature {
        log_z: log_mass + Enclosure::exact(log_scale, precision + whole_bits),
        moments: ratios.into_iter().zip(monomials).map(moment).collect(),
    })
}
