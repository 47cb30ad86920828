//! Exact Taylor forms of a polynomial in one variable.

use malachite::base::num::arithmetic::traits::{Abs, DivRound, Lcm, Pow};
use malachite::base::num::basic::traits::{One, Zero};
use malachite::base::rounding_modes::RoundingMode::{self, Ceiling, Down};

use crate::number::{Integer, Interval, Natural, Rational};

/// The polynomial s ↦ p(centre + radius·s), which describes p on centre ± radius.
#[derive(Clone, Debug)]
pub(super) struct Cell {
    pub centre: Rational,
    pub radius: Rational,
    /// Ascending, with no zero at the end but the constant.
    numerators: Vec<Integer>,
    denominator: Integer,
}

/// The numerators of `values` over their least common denominator, and that denominator.
pub(super) fn over_common_denominator<'a>(
    values: impl IntoIterator<Item = &'a Rational> + Clone,
) -> (Vec<Integer>, Integer) {
    let common = values.clone().into_iter().fold(Natural::ONE, |d, x| d.lcm(x.denominator_ref()));
    let scaled = |x: &Rational| {
        Integer::from_sign_and_abs(*x >= 0, x.numerator_ref() * (&common / x.denominator_ref()))
    };
    (values.into_iter().map(scaled).collect(), common.into())
}

/// Replaces q(y) by q(y + c), where `add_multiple(a, b)` adds c·b to a.
fn shift(coefficients: &mut [Integer], add_multiple: impl Fn(&mut Integer, &Integer)) {
    for done in 1..coefficients.len() {
        for k in (done..coefficients.len()).rev() {
            let (low, high) = coefficients.split_at_mut(k);
            add_multiple(&mut low[k - 1], &high[0]);
        }
    }
}

impl Cell {
    /// `p` has ascending coefficients. A negative `radius` mirrors the cell.
    pub fn new(p: &[Rational], centre: Rational, radius: Rational) -> Self {
        let degree = p.iter().rposition(|c| *c != 0).unwrap_or(0);
        let (mut numerators, denominator) = over_common_denominator(p);
        numerators.resize(degree + 1, Integer::ZERO);
        let (place, unit) = over_common_denominator([&centre, &radius]);
        for (k, numerator) in numerators.iter_mut().enumerate() {
            *numerator *= (&unit).pow((degree - k) as u64);
        }
        shift(&mut numerators, |a, b| *a += b * &place[0]);
        for (k, numerator) in numerators.iter_mut().enumerate() {
            *numerator *= (&place[1]).pow(k as u64);
        }
        Self { centre, radius, numerators, denominator: denominator * unit.pow(degree as u64) }
    }

    pub fn between(p: &[Rational], a: &Rational, b: &Rational) -> Self {
        Self::new(p, (a + b) >> 1, ((b - a) >> 1u32).abs())
    }

    pub fn halves(&self) -> [Self; 2] {
        let degree = self.degree();
        let radius = &self.radius >> 1u32;
        let half = |centre, add_multiple: fn(&mut Integer, &Integer)| {
            let mut numerators: Vec<_> =
                self.numerators.iter().enumerate().map(|(k, a)| a << (degree - k)).collect();
            shift(&mut numerators, add_multiple);
            let denominator = &self.denominator << degree;
            Self { centre, radius: radius.clone(), numerators, denominator }
        };
        [half(&self.centre - &radius, |a, b| *a -= b), half(&self.centre + &radius, |a, b| *a += b)]
    }

    pub fn degree(&self) -> usize {
        self.numerators.len() - 1
    }

    pub fn start(&self) -> Rational {
        &self.centre - &self.radius
    }

    pub fn end(&self) -> Rational {
        &self.centre + &self.radius
    }

    /// The largest absolute value of a point.
    pub fn reach(&self) -> Rational {
        (&self.centre).abs() + &self.radius
    }

    /// The coefficient of sᵏ.
    pub fn coefficient(&self, k: usize) -> Rational {
        let exact = |a| Rational::from_integers_ref(a, &self.denominator);
        self.numerators.get(k).map_or(Rational::ZERO, exact)
    }

    /// The coefficient of sᵏ in units of 2^−`bits`, rounded toward zero.
    pub fn fixed_point(&self, k: usize, bits: u64) -> Integer {
        self.rounded(&self.numerators[k] << bits, Down)
    }

    /// The coefficients of p − `offset`, each to 52 bits or within 2⁻⁶⁰.
    pub fn form(&self, offset: &Integer) -> Vec<Interval> {
        const BITS: u64 = 60;
        let unit = 1.0 / (1u64 << BITS) as f64;
        let coefficient = |k| {
            let mut units = self.fixed_point(k, BITS);
            if k == 0 {
                units -= offset << BITS;
            }
            Interval::from(&(Rational::from(units) >> BITS)).widen(unit)
        };
        (0..=self.degree()).map(coefficient).collect()
    }

    /// An integer that p does not exceed on the cell.
    pub fn ceiling(&self) -> Integer {
        self.rounded(self.rising_terms() + &self.numerators[0], Ceiling)
    }

    /// A bound on how much p gains between two points of the cell, going away from the centre.
    pub fn rise(&self) -> Integer {
        self.rounded(self.rising_terms(), Ceiling)
    }

    /// A bound on the sum of the absolute coefficients, the constant aside.
    pub fn variation(&self) -> Integer {
        self.rounded(self.numerators[1..].iter().map(Abs::abs).sum(), Ceiling)
    }

    /// Whether the form is strictly falling at s = 0, and below its tangent for every s > 0.
    pub fn falls_for_good(&self) -> bool {
        self.degree() > 0 && self.numerators[1] < 0 && self.numerators[1..].iter().all(|a| *a <= 0)
    }

    fn rising_terms(&self) -> Integer {
        let terms = self.numerators.iter().enumerate().skip(1);
        terms.filter(|&(k, a)| k % 2 == 1 || *a > 0).map(|(_, a)| a.abs()).sum()
    }

    fn rounded(&self, numerator: Integer, mode: RoundingMode) -> Integer {
        numerator.div_round(&self.denominator, mode).0
    }
}
