//! The polynomials in one variable that the terms of a density are products of.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use malachite::base::num::arithmetic::traits::{Abs, Pow};

use crate::number::{Interval, Rational};
use crate::univariate::Univariate;

/// The range of a sum of powers is taken on this many pieces, since its terms cancel.
const PIECES: u32 = 32;

/// A polynomial in one variable that is not constant. Clones share it.
#[derive(Clone, Debug)]
pub struct Factor(Arc<Parts>);

#[derive(Debug)]
struct Parts {
    polynomial: Univariate,
    centre: f64,
    /// The polynomial as Σ c·(x − centre)ᵏ, without the zero terms.
    powers: Vec<(u32, Interval)>,
    size: Rational,
    is_nonnegative: bool,
}

impl Factor {
    /// `polynomial`, whose ranges are sharpest near `centre`.
    ///
    /// # Panics
    /// If it is constant.
    pub fn new(polynomial: Univariate, centre: i8) -> Self {
        assert!(polynomial.degree() > 0, "a factor is not constant");
        let centred = polynomial.around(centre.into());
        let terms = || (0u32..).zip(centred.coefficients()).filter(|(_, c)| **c != 0);
        let reach = Rational::from(1 + centre.unsigned_abs());
        Self(Arc::new(Parts {
            centre: centre.into(),
            powers: terms().map(|(k, c)| (k, Interval::from(c))).collect(),
            size: terms().map(|(k, c)| c.abs() * (&reach).pow(u64::from(k))).sum(),
            is_nonnegative: polynomial.is_nonnegative(),
            polynomial,
        }))
    }

    /// xᵏ, for k ≥ 1.
    pub(super) fn power(k: u32) -> Self {
        Self::new(Univariate::new((0..=k).map(|j| u8::from(j == k).into())), 0)
    }

    pub(super) fn polynomial(&self) -> &Univariate {
        &self.0.polynomial
    }

    pub(super) fn degree(&self) -> usize {
        self.0.polynomial.degree()
    }

    /// For t ≥ 1 and |x| ≤ t, the factor is at most this times t^degree in absolute value.
    pub(super) fn size(&self) -> &Rational {
        &self.0.size
    }

    pub(super) fn is_nonnegative(&self) -> bool {
        self.0.is_nonnegative
    }

    /// Whether this is xᵏ.
    pub(super) fn is_power(&self) -> bool {
        self.0.centre == 0.0 && matches!(self.0.powers[..], [(_, Interval::ONE)])
    }

    /// The value in plain floats.
    #[inline(always)]
    pub(super) fn approximate(&self, x: f64) -> f64 {
        self.0.powers.iter().map(|&(k, c)| c.lo() * (x - self.0.centre).powi(k as i32)).sum()
    }

    /// Encloses the values on `x`, which is bounded.
    pub(super) fn range(&self, x: Interval) -> Interval {
        let on = |piece: Interval| -> Interval {
            let offset = piece - Interval::point(self.0.centre);
            self.0.powers.iter().map(|&(k, c)| c * offset.pow(k.into())).sum()
        };
        if self.0.powers.len() == 1 {
            return on(x);
        }
        let cut = |i: u32| {
            let share = Interval::point(f64::from(i) / f64::from(PIECES));
            Interval::point(x.lo()) * (Interval::ONE - share) + Interval::point(x.hi()) * share
        };
        let pieces = (0..PIECES).map(|i| on(cut(i).hull(cut(i + 1))));
        let range = pieces.reduce(Interval::hull).expect("there is a piece");
        if self.is_nonnegative() { range.max(Interval::ZERO) } else { range }
    }

    /// The coefficients in s of the factor at `centre` + `radius`·s.
    pub(super) fn form(&self, centre: Interval, radius: Interval) -> Vec<Interval> {
        let offset = centre - Interval::point(self.0.centre);
        let mut form = vec![Interval::ZERO; self.degree() + 1];
        for &(k, c) in &self.0.powers {
            // c·binom(k, j)·radiusʲ
            let mut scale = c;
            for j in 0..=k {
                form[j as usize] += scale * offset.pow((k - j).into());
                scale *= radius * Interval::point((k - j).into()) / Interval::point((j + 1).into());
            }
        }
        form
    }
}

impl PartialEq for Factor {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.polynomial() == other.polynomial()
    }
}

impl Eq for Factor {}

impl Hash for Factor {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.polynomial().hash(state);
    }
}
