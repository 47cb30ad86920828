//! Floats with an estimate of their error, and an exponent that does not overflow.

use std::cmp::Ordering;
use std::f64::consts::{LN_2, LOG10_2, TAU};
use std::ops::{Add, Div, Mul, Neg, Range, Sub};

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use orthant_checker::arith::{self, Dyadic, Rational};
use orthant_checker::claim::kernel::{Fact, Term};

/// The decimal digits that tell any two floats apart.
pub const FULL_DIGITS: usize = 17;
/// log₂ of the size below which sin x and atan x are x, to within rounding.
const TINY: f64 = -30.0;
/// The radius is only an estimate, so a difference counts as real from so many radii on.
const SAFETY: f64 = 4.0;
/// A value of unclear sign is within [`SAFETY`] + 1 radii of 0. This is log₂ of that, rounded up.
const BITS_ABOVE_RADIUS: f64 = 2.5;

/// The sizes that need no scale, since a product of two of them is far from overflow and underflow.
const PLAIN_SIZES: Range<f64> = 1e-100..1e100;
/// A number whose binary exponent is smaller than this loses its scale. It is within [`PLAIN_SIZES`].
const MAX_PLAIN_EXPONENT: f64 = 300.0;
/// The most bits by which a summand is shifted, so that it does not underflow. One that is smaller
/// still only adds to the radius.
const MAX_SHIFT: f64 = 600.0;

/// Up to this size of x, exp x is within [`PLAIN_SIZES`].
const MAX_PLAIN_ARGUMENT_OF_EXP: f64 = 200.0;
/// Below this x, the scale of exp x would itself be close to overflow.
const LEAST_ARGUMENT_OF_EXP: f64 = -1e300;
/// With a larger error in x, not even the order of magnitude of exp x is known.
const MAX_ERROR_IN_EXP: f64 = 10.0;

/// A round number below 2⁵³, up to which floats hold every integer.
const MAX_EXACT_INTEGER: f64 = 1e15;
/// A value with a larger radius could be near an integer by chance.
const MAX_RADIUS_OF_INTEGER: f64 = 1e-6;
/// A factorial or a binomial with fewer factors is multiplied out. From here on, Stirling's series
/// is as accurate, and quicker.
const MAX_FACTORS: i64 = 100;
/// The first term that is left out of Stirling's series, 1/(1260 n⁵), at n = [`MAX_FACTORS`], rounded up.
const STIRLING_ERROR: f64 = 1e-13;

/// The largest exponent that is written in a term. It fits in 32 bits.
const MAX_POWER_OF_TEN: f64 = 1e9;
/// A fraction with a larger denominator is no easier to read than a decimal.
const MAX_DENOMINATOR: i64 = 1000;
/// A wider range holds several integers, and a round one near its middle is better than the first.
const MAX_WIDTH_FOR_FRACTION: f64 = 2.0;

/// About (mid ± radius) · 2^scale.
#[derive(Clone, Copy, Debug)]
pub struct Approx {
    mid: f64,
    radius: f64,
    scale: f64,
}

impl From<f64> for Approx {
    fn from(exact: f64) -> Self {
        Self::new(exact, 0.0, 0.0)
    }
}

impl From<&Rational> for Approx {
    fn from(q: &Rational) -> Self {
        let numerator = Self::integer(q.numer(), 0);
        if q.is_integer() { numerator } else { numerator / Self::integer(q.denom(), 0) }
    }
}

impl From<&Dyadic> for Approx {
    fn from(end: &Dyadic) -> Self {
        match end {
            Dyadic::Finite(mantissa, exponent) => Self::integer(mantissa, *exponent),
            _ => Self::UNKNOWN,
        }
    }
}

impl Approx {
    pub const ZERO: Self = Self { mid: 0.0, radius: 0.0, scale: 0.0 };
    pub const ONE: Self = Self { mid: 1.0, radius: 0.0, scale: 0.0 };
    /// Undefined, or lost in rounding.
    pub const UNKNOWN: Self = Self { mid: f64::NAN, radius: f64::NAN, scale: 0.0 };

    #[inline]
    fn new(mid: f64, radius: f64, scale: f64) -> Self {
        let size = mid.abs() + radius;
        if scale == 0.0 && PLAIN_SIZES.contains(&size) {
            Self { mid, radius, scale }
        } else {
            Self::rescaled(mid, radius, scale)
        }
    }

    fn rescaled(mid: f64, radius: f64, scale: f64) -> Self {
        let size = mid.abs() + radius;
        if size == 0.0 {
            return Self::ZERO;
        }
        if !size.is_normal() || !scale.is_finite() {
            return Self::UNKNOWN;
        }
        let own = binary_exponent(size);
        let shift = if (own + scale).abs() < MAX_PLAIN_EXPONENT { -scale } else { own };
        let factor = (-shift).exp2();
        Self { mid: mid * factor, radius: radius * factor, scale: scale + shift }
    }

    fn integer(n: &BigInt, exponent: i64) -> Self {
        let excess = n.bits().saturating_sub(f64::MANTISSA_DIGITS.into());
        let radius = if n.trailing_zeros().unwrap_or(0) < excess { 1.0 } else { 0.0 };
        let mid = (n >> excess).to_f64().unwrap_or(f64::NAN);
        Self::new(mid, radius, exponent as f64 + excess as f64)
    }

    /// 2^`exponent`, taken as exact.
    pub fn exp2(exponent: f64) -> Self {
        Self::new((exponent - exponent.floor()).exp2(), 0.0, exponent.floor())
    }

    /// The middle, with an error of about `radius` more.
    pub fn widen(self, radius: Self) -> Self {
        self + Self::new(0.0, radius.mid.abs(), radius.scale)
    }

    pub fn radius(self) -> Self {
        Self::new(self.radius, 0.0, self.scale)
    }

    pub fn middle(self) -> Self {
        Self::new(self.mid, 0.0, self.scale)
    }

    pub fn is_known(self) -> bool {
        !self.mid.is_nan()
    }

    pub fn is_zero(self) -> bool {
        self.mid == 0.0 && self.radius == 0.0
    }

    pub fn is_positive(self) -> bool {
        self.mid > SAFETY * self.radius
    }

    pub fn is_negative(self) -> bool {
        (-self).is_positive()
    }

    pub fn has_sign(self) -> bool {
        self.abs().is_positive()
    }

    /// Whether the fact is clearly false, if this is the value of its term.
    pub fn violates(self, fact: &Fact) -> bool {
        self.is_negative() || (fact.strict && self.is_zero())
    }

    pub fn to_f64(self) -> f64 {
        if self.scale == 0.0 || self.mid == 0.0 { self.mid } else { self.mid * self.scale.exp2() }
    }

    /// log₂ of the size.
    pub fn log2(self) -> f64 {
        self.mid.abs().log2() + self.scale
    }

    /// A total order of the middles.
    pub fn order(&self, other: &Self) -> Ordering {
        let key = |a: &Self| match a.mid {
            0.0 => [0.0; 3],
            mid => [mid.signum(), mid.signum() * a.log2(), mid],
        };
        let pairs = key(self).into_iter().zip(key(other));
        pairs.fold(Ordering::Equal, |order, (a, b)| order.then(a.total_cmp(&b)))
    }

    pub fn abs(self) -> Self {
        Self { mid: self.mid.abs(), ..self }
    }

    pub fn recip(self) -> Self {
        if !self.has_sign() {
            return Self::UNKNOWN;
        }
        let mid = self.mid.recip();
        let error =
            self.radius / (self.mid.abs() - self.radius) + mid.mul_add(self.mid, -1.0).abs();
        Self::new(mid, mid.abs() * error, -self.scale)
    }

    pub fn exp(self) -> Self {
        if self.is_zero() {
            return Self::ONE;
        }
        let x = self.to_f64();
        let error = self.radius().to_f64();
        if self.is_negative() && (x < LEAST_ARGUMENT_OF_EXP || error > MAX_ERROR_IN_EXP) {
            // All that is known is that the value is small, and 2^(x/2) is above it.
            return Self::new(0.0, 1.0, (x.max(LEAST_ARGUMENT_OF_EXP) / 2.0).floor());
        }
        let scale = if x.abs() < MAX_PLAIN_ARGUMENT_OF_EXP { 0.0 } else { (x / LN_2).round() };
        let mid = (x - scale * LN_2).exp();
        Self::new(mid, mid * (error + f64::EPSILON * (1.0 + scale.abs())).exp_m1(), scale)
    }

    pub fn ln(self) -> Self {
        if !self.is_positive() {
            return Self::UNKNOWN;
        }
        let mid = self.mid.ln() + self.scale * LN_2;
        Self::new(mid, self.radius / (self.mid - self.radius) + f64::EPSILON * mid.abs(), 0.0)
    }

    /// A float that has been rounded once.
    pub fn inexact(value: f64) -> Self {
        Self::new(value, value.abs() * f64::EPSILON, 0.0)
    }

    /// Applies a function whose slope is at most 1 in size, and whose value at 0 is exact.
    pub fn lipschitz(self, function: fn(f64) -> f64) -> Self {
        match self.is_zero() {
            true => function(0.0).into(),
            false => Self::inexact(function(self.to_f64())).widen(self.radius()),
        }
    }

    /// The same for a function that is x + O(x³), also where x is too small for a plain float.
    pub fn like_identity(self, function: fn(f64) -> f64) -> Self {
        if self.log2() < TINY { self * Self::inexact(1.0) } else { self.lipschitz(function) }
    }

    /// The power with a constant exponent.
    pub fn powf(self, q: f64) -> Self {
        match q {
            0.0 => Self::ONE,
            1.0 => self,
            ..0.0 => self.powf(-q).recip(),
            _ if q.fract() == 0.0 => {
                let half = self.powf((q / 2.0).floor());
                if q % 2.0 == 0.0 { half * half } else { half * half * self }
            }
            _ if self.is_zero() => self,
            0.5 if self.scale == 0.0 && self.is_positive() => {
                let root = self.mid.sqrt();
                Self::new(root, (self.radius + root.mul_add(root, -self.mid).abs()) / root, 0.0)
            }
            _ if self.has_sign() || !self.is_known() => {
                (self.ln() * Self::new(q, q * f64::EPSILON, 0.0)).exp()
            }
            _ => Self::ZERO.widen(Self::exp2((self.radius().log2() + BITS_ABOVE_RADIUS) * q)),
        }
    }

    pub fn pow(self, exponent: Self) -> Self {
        match exponent.to_integer() {
            Some(k) => self.powf(k as f64),
            None if self.is_zero() && exponent.is_positive() => self,
            None => (self.ln() * exponent).exp(),
        }
    }

    /// The value, if it is clearly a small integer.
    pub fn to_integer(self) -> Option<i64> {
        let x = self.to_f64();
        let near =
            (x - x.round()).abs() <= SAFETY * self.radius && self.radius < MAX_RADIUS_OF_INTEGER;
        (self.scale == 0.0 && x.abs() < MAX_EXACT_INTEGER && near).then_some(x.round() as i64)
    }

    pub fn floor(self) -> Self {
        let x = self.to_f64();
        let error = SAFETY * self.radius().to_f64();
        let (low, high) = ((x - error).floor(), (x + error).floor());
        let inside = error == 0.0 || (x - error < x && x < x + error);
        match () {
            () if self.scale < 0.0 && self.has_sign() => {
                if self.mid > 0.0 { 0.0 } else { -1.0 }.into()
            }
            () if low == high && low.is_finite() && inside => low.into(),
            () => self.widen(Self::ONE),
        }
    }

    pub fn factorial(self) -> Self {
        if let Some(n @ ..MAX_FACTORS) = self.to_integer() {
            let product = (1..=n).fold(Self::ONE, |product, k| product * (k as f64).into());
            return if n < 0 { Self::UNKNOWN } else { product };
        }
        self.stirling()
    }

    /// The factorial, by Stirling's series up to the term in n⁻³.
    fn stirling(self) -> Self {
        let tail = (self * 12.0.into()).recip() - (self.powf(3.0) * 360.0.into()).recip();
        let log = self * (self.ln() - Self::ONE) + (self * TAU.into()).ln() * 0.5.into() + tail;
        log.widen(STIRLING_ERROR.into()).exp()
    }

    pub fn binom(self, k: Self) -> Self {
        let rest = self - k;
        let natural = !self.is_negative();
        if k.is_negative() || (natural && rest.is_negative()) {
            return Self::ZERO;
        }
        // Below a natural number, k and the rest give the same value, so take the shorter product.
        let lengths = [Some(k), natural.then_some(rest)];
        match lengths.into_iter().flatten().filter_map(Self::to_integer).min() {
            Some(count @ ..MAX_FACTORS) => {
                let falling = (0..count).fold(Self::ONE, |p, i| p * (self - (i as f64).into()));
                falling / Self::from(count as f64).factorial()
            }
            _ => self.factorial() / (k.factorial() * rest.factorial()),
        }
    }

    /// The middle, rounded to so many decimal digits.
    pub fn to_term(self, digits: usize) -> Term {
        let size = self.log2() * LOG10_2;
        let shown = digits - 1;
        let (mantissa, power) = match self.scale {
            0.0 => (self.mid, 0.0),
            _ => (10f64.powf(size - size.floor()).copysign(self.mid), size.floor()),
        };
        let mantissa =
            Term::constant(arith::parse(&format!("{mantissa:.shown$e}")).unwrap_or_default());
        mantissa * Term::int(10).raised(power.clamp(-MAX_POWER_OF_TEN, MAX_POWER_OF_TEN) as i64)
    }

    /// A short number from `self` up to `other`.
    pub fn simplest_up_to(self, other: Self) -> Term {
        let (low, high) = (self.to_f64(), other.to_f64());
        if low <= 0.0 && 0.0 <= high && self.scale >= 0.0 {
            return Term::int(0);
        }
        if self.scale == 0.0
            && let Some(fraction) = simplest_fraction(low, high)
        {
            return Term::constant(fraction);
        }
        let middle = (self + other) * 0.5.into();
        let digits = (middle.log2() - (other - self).log2()) * LOG10_2;
        middle.to_term(digits.clamp(0.0, f64::DIGITS.into()).ceil() as usize + 1)
    }
}

/// ⌊log₂ `size`⌋ for a positive normal float, read from its bits.
fn binary_exponent(size: f64) -> f64 {
    let biased = size.to_bits() >> (f64::MANTISSA_DIGITS - 1);
    biased as f64 - f64::from(f64::MAX_EXP - 1)
}

/// The fraction with the least denominator in a narrow range, if there is a short one.
fn simplest_fraction(low: f64, high: f64) -> Option<Rational> {
    let is_narrow = high - low < MAX_WIDTH_FOR_FRACTION;
    let numerator = |q: i64| (low * q as f64).ceil();
    let q = (1..=MAX_DENOMINATOR).find(|&q| is_narrow && numerator(q) <= high * q as f64)?;
    let p = numerator(q);
    (p.abs() < MAX_EXACT_INTEGER).then(|| Rational::new((p as i64).into(), q.into()))
}

impl Neg for Approx {
    type Output = Self;
    fn neg(self) -> Self {
        Self { mid: -self.mid, ..self }
    }
}

impl Add for Approx {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        let (large, mut small) =
            if self.scale >= other.scale { (self, other) } else { (other, self) };
        if large.scale != small.scale {
            if large.is_zero() || small.is_zero() {
                return if large.is_zero() { small } else { large };
            }
            let factor = (small.scale - large.scale).max(-MAX_SHIFT).exp2();
            (small.mid, small.radius) = (small.mid * factor, small.radius * factor);
            if large.scale - small.scale > MAX_SHIFT {
                (small.mid, small.radius) = (0.0, small.radius + small.mid.abs());
            }
        }
        let mid = large.mid + small.mid;
        // Knuth's two-sum gives the rounding error exactly.
        let taken = mid - large.mid;
        let error = (large.mid - (mid - taken)) + (small.mid - taken);
        Self::new(mid, large.radius + small.radius + error.abs(), large.scale)
    }
}

impl Sub for Approx {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Approx {
    type Output = Self;
    #[inline]
    fn mul(self, other: Self) -> Self {
        let mid = self.mid * other.mid;
        let spread = self.radius * (other.mid.abs() + other.radius) + other.radius * self.mid.abs();
        let lost =
            if self.scale.abs() + other.scale.abs() > MAX_EXACT_INTEGER { mid.abs() } else { 0.0 };
        Self::new(
            mid,
            spread + lost + self.mid.mul_add(other.mid, -mid).abs(),
            self.scale + other.scale,
        )
    }
}

impl Div for Approx {
    type Output = Self;
    #[expect(clippy::suspicious_arithmetic_impl)]
    fn div(self, other: Self) -> Self {
        self * other.recip()
    }
}

impl std::iter::Sum for Approx {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, Add::add)
    }
}
