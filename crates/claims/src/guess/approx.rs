//! Floats with an estimate of their error, and an exponent that does not overflow.

use std::cmp::Ordering;
use std::f64::consts::{LN_2, LOG10_2, TAU};
use std::ops::{Add, Div, Mul, Neg, Sub};

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use orthant_checker::arith::{self, Dyadic, Rational};
use orthant_checker::claim::kernel::{Fact, Term};

/// The decimal digits that tell any two floats apart.
pub const FULL_DIGITS: usize = 17;
/// log₂ of the size below which sin x and atan x are x, to within rounding.
const TINY: f64 = -30.0;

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
        if scale == 0.0 && (1e-100..1e100).contains(&size) {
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
        let own = (size.to_bits() >> 52) as f64 - 1023.0;
        let shift = if (own + scale).abs() < 300.0 { -scale } else { own };
        let factor = (-shift).exp2();
        Self { mid: mid * factor, radius: radius * factor, scale: scale + shift }
    }

    fn integer(n: &BigInt, exponent: i64) -> Self {
        let excess = n.bits().saturating_sub(53);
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
        self.mid > 4.0 * self.radius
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
        let (x, error) = (self.to_f64(), self.radius().to_f64());
        match () {
            () if self.is_zero() => Self::ONE,
            () if self.is_negative() && (x < -1e300 || error > 10.0) => {
                Self::new(0.0, 1.0, (x.max(-1e300) / 2.0).floor())
            }
            () => {
                let scale = if x.abs() < 200.0 { 0.0 } else { (x / LN_2).round() };
                let mid = (x - scale * LN_2).exp();
                Self::new(mid, mid * (error + f64::EPSILON * (1.0 + scale.abs())).exp_m1(), scale)
            }
        }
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
            _ => Self::ZERO.widen(Self::exp2((self.radius().log2() + 2.5) * q)),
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
        let near = (x - x.round()).abs() <= 4.0 * self.radius && self.radius < 1e-6;
        (self.scale == 0.0 && x.abs() < 1e15 && near).then_some(x.round() as i64)
    }

    pub fn floor(self) -> Self {
        let (x, error) = (self.to_f64(), 4.0 * self.radius().to_f64());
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
        if let Some(n @ ..100) = self.to_integer() {
            let product = (1..=n).fold(Self::ONE, |product, k| product * (k as f64).into());
            return if n < 0 { Self::UNKNOWN } else { product };
        }
        let tail = (self * 12.0.into()).recip() - (self.powf(3.0) * 360.0.into()).recip();
        let log = self * (self.ln() - Self::ONE) + (self * TAU.into()).ln() * 0.5.into() + tail;
        log.widen(1e-13.into()).exp()
    }

    pub fn binom(self, k: Self) -> Self {
        let rest = self - k;
        let natural = !self.is_negative();
        if k.is_negative() || (natural && rest.is_negative()) {
            return Self::ZERO;
        }
        match [Some(k), natural.then_some(rest)]
            .into_iter()
            .flatten()
            .filter_map(Self::to_integer)
            .min()
        {
            Some(count @ ..100) => {
                let falling = (0..count).fold(Self::ONE, |p, i| p * (self - (i as f64).into()));
                falling / Self::from(count as f64).factorial()
            }
            _ => self.factorial() / (k.factorial() * rest.factorial()),
        }
    }

    /// The middle, rounded to so many decimal digits.
    pub fn to_term(self, digits: usize) -> Term {
        let (size, shown) = (self.log2() * LOG10_2, digits - 1);
        let (mantissa, power) = match self.scale {
            0.0 => (self.mid, 0.0),
            _ => (10f64.powf(size - size.floor()).copysign(self.mid), size.floor()),
        };
        let mantissa =
            Term::constant(arith::parse(&format!("{mantissa:.shown$e}")).unwrap_or_default());
        mantissa * Term::int(10).raised(power.clamp(-1e9, 1e9) as i64)
    }

    /// A short number from `self` up to `other`.
    pub fn simplest_up_to(self, other: Self) -> Term {
        let (low, high) = (self.to_f64(), other.to_f64());
        let fits = |q: i64| (low * q as f64).ceil() <= high * q as f64;
        if low <= 0.0 && 0.0 <= high && self.scale >= 0.0 {
            return Term::int(0);
        }
        if let Some(q) = (1..=1000).find(|q| self.scale == 0.0 && high - low < 2.0 && fits(*q)) {
            let p = (low * q as f64).ceil();
            if p.abs() < 1e15 {
                return Term::constant(Rational::new((p as i64).into(), q.into()));
            }
        }
        let middle = (self + other) * 0.5.into();
        let digits = (middle.log2() - (other - self).log2()) * LOG10_2;
        middle.to_term(digits.clamp(0.0, 15.0).ceil() as usize + 1)
    }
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
            let factor = (small.scale - large.scale).max(-600.0).exp2();
            (small.mid, small.radius) = (small.mid * factor, small.radius * factor);
            if large.scale - small.scale > 600.0 {
                (small.mid, small.radius) = (0.0, small.radius + small.mid.abs());
            }
        }
        let mid = large.mid + small.mid;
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
        let lost = if self.scale.abs() + other.scale.abs() > 1e15 { mid.abs() } else { 0.0 };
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
