//! Lower bounds on the factor of a false literal, bought with a part of the well.

use std::sync::OnceLock;

use orthant_numeric::number::{Interval, Rational};
use orthant_numeric::univariate::{Univariate, horner};

/// The prices on offer are 0, and the powers of 2^(1/4) up to this exponent on either side of 1.
const PRICE_STEPS: i32 = 256;
/// The shares by which a guessed level is lowered, in turn, until it is proved. The last gives 0.
const MARGINS: [f64; 6] = [0.0, 1e-9, 1e-6, 1e-4, 1e-2, 1.0];

/// The inequality φ(−t) + `price`·g(t) ≥ `level`, for all t ≥ 0. Neither number is negative.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Floor {
    pub level: Rational,
    pub price: Rational,
}

impl Floor {
    /// The multiple of g(tᵢ) that a violated clause of up to three literals needs from each variable.
    ///
    /// Weierstrass's product inequality gives Π φ(−tᵢ) ≥ levelᵏ − price·levelᵏ⁻¹·Σ g(tᵢ).
    pub fn charge(&self) -> Rational {
        &self.price * (&self.level * &self.level).max(1.into())
    }
}

/// The floors of one reduction, by ascending price. Floats guess each, and it is proved when asked for.
pub(crate) struct Floors {
    far: Univariate,
    well: Univariate,
    offers: Vec<Offer>,
}

pub(crate) struct Offer {
    price: f64,
    /// A guess at the best level for this price.
    pub level: f64,
    proved: OnceLock<Floor>,
}

impl Floors {
    /// From φ(−t) and g(t), as polynomials in u = t − 1.
    pub(super) fn new(far: &Univariate, well: &Univariate) -> Self {
        let even_steps = (-256..256).map(|i| f64::from(i) / 256.0);
        let powers = (-120..20).map(|i| (f64::from(i) / 4.0).exp2()).flat_map(|u| [u, -u.min(1.0)]);
        let [far_floats, well_floats] = [far, well].map(Univariate::to_floats);
        let values = |u| (horner(&far_floats, u), horner(&well_floats, u));
        let samples: Vec<_> = even_steps.chain(powers).map(values).collect();
        let offer = |price: f64| {
            let level = samples.iter().fold(f64::MAX, |least, (f, g)| least.min(f + price * g));
            Offer { price, level: level.max(0.0), proved: OnceLock::new() }
        };
        let prices = (-PRICE_STEPS..=PRICE_STEPS).map(|i| (f64::from(i) / 4.0).exp2() as f32);
        let offers = [0.0].into_iter().chain(prices.map(f64::from)).map(offer).collect();
        Self { far: far.clone(), well: well.clone(), offers }
    }

    /// The floor that costs nothing: the least value of φ(−t).
    pub fn free(&self) -> &Floor {
        self.prove(&self.offers[0])
    }

    /// The highest offer whose [`Floor::charge`] seems to be within `allowance`.
    pub fn within(&self, allowance: &Rational) -> &Offer {
        let allowance = Interval::from(allowance).lo();
        let charge = |offer: &Offer| offer.price * offer.level.max(1.0).powi(2);
        let affordable = self.offers.partition_point(|offer| charge(offer) <= allowance);
        &self.offers[affordable.saturating_sub(1)]
    }

    /// The floor of `offer`, at a level that is checked exactly.
    pub fn prove<'a>(&self, offer: &'a Offer) -> &'a Floor {
        offer.proved.get_or_init(|| {
            let exact = |x: f64| Rational::try_from(x).expect("it is finite");
            let price = exact(offer.price);
            let sum = (&self.far + &self.well.scaled(&price)).around(-1);
            let holds = |level: &Rational| {
                (&sum - &Univariate::constant(level.clone())).is_nonnegative_from_zero()
            };
            let mut levels = MARGINS.into_iter().map(|margin| exact(offer.level * (1.0 - margin)));
            Floor { level: levels.find(holds).expect("φ and g are not negative"), price }
        })
    }
}
