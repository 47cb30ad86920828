//! Three kinds of floating point under one model of error.
//!
//! With u = 2^−bits: a conversion or a product errs by at most u of its result, a sum a + b by at most
//! u(|a| + |b|), and exp(x) by at most (16 + 3|x|)u of its result.

use std::f64::consts::LOG2_E;

use malachite::base::num::arithmetic::traits::{Factorial, Reciprocal};
use malachite::base::num::basic::traits::Zero;
use malachite::base::num::conversion::traits::RoundingFrom;
use malachite::base::rounding_modes::RoundingMode::Nearest;

use super::lanes::LANES;
use crate::number::{Enclosure, Float, Natural, Rational, exp_near};

pub(super) trait Arithmetic: Sync {
    type Real: Clone + Send + Sync;
    fn bits(&self) -> u64;
    fn round(&self, exact: &Rational) -> Self::Real;
    fn exact(&self, x: &Self::Real) -> Rational;
    /// Without error.
    fn lift(&self, x: f64) -> Self::Real;
    /// To 52 bits.
    fn near(&self, x: &Self::Real) -> f64;
    fn add(&self, a: &Self::Real, b: &Self::Real) -> Self::Real;
    fn mul(&self, a: &Self::Real, b: &Self::Real) -> Self::Real;
    /// For |x| up to `bits` + 100.
    fn exp(&self, x: &Self::Real) -> Self::Real;
    /// [`Self::exp`] of a whole vector.
    #[inline(always)]
    fn exp_lanes(&self, xs: &mut [Self::Real; LANES]) {
        for x in xs {
            *x = self.exp(x);
        }
    }
}

fn rational(x: f64) -> Rational {
    Rational::try_from(x).expect("sums stay finite")
}

fn inverse_factorial(k: u64) -> Rational {
    Rational::from(Natural::factorial(k)).reciprocal()
}

pub(super) struct Single;

impl Single {
    pub const BITS: u64 = 53;
}

impl Arithmetic for Single {
    type Real = f64;

    fn bits(&self) -> u64 {
        Self::BITS
    }
    fn round(&self, exact: &Rational) -> f64 {
        f64::rounding_from(exact, Nearest).0
    }
    fn exact(&self, x: &f64) -> Rational {
        rational(*x)
    }
    #[inline(always)]
    fn lift(&self, x: f64) -> f64 {
        x
    }
    #[inline(always)]
    fn near(&self, x: &f64) -> f64 {
        *x
    }
    #[inline(always)]
    fn add(&self, a: &f64, b: &f64) -> f64 {
        a + b
    }
    #[inline(always)]
    fn mul(&self, a: &f64, b: &f64) -> f64 {
        a * b
    }
    #[inline(always)]
    fn exp(&self, x: &f64) -> f64 {
        exp_near(*x)
    }
}

/// Unevaluated sums of two floats. With ε = 2⁻⁵³, a sum errs by about 3ε² and a product by 6ε².
pub(super) struct Double {
    ln_2: [f64; 2],
    inverse_factorials: [[f64; 2]; 24],
}

/// A sum and its rounding error, exactly.
#[inline(always)]
fn two_sum(a: f64, b: f64) -> [f64; 2] {
    let sum = a + b;
    let part = sum - a;
    [sum, (a - (sum - part)) + (b - part)]
}

fn split(exact: &Rational) -> [f64; 2] {
    let high = Single.round(exact);
    [high, Single.round(&(exact - rational(high)))]
}

impl Double {
    pub const BITS: u64 = 103;

    pub fn new() -> Self {
        let ln_2 = Enclosure::exact(2, 160).ln().expect("2 is positive");
        Self {
            ln_2: split(&Rational::try_from(ln_2.lo()).expect("ln 2 is finite")),
            inverse_factorials: std::array::from_fn(|k| split(&inverse_factorial(k as u64))),
        }
    }

    /// As [`exp_near`]: reducing x costs under (3|x| + 2)u, and Horner's rule under 6u. The terms from
    /// r¹⁴ on are under 10⁻¹⁷, so plain floats do for them. High and low parts are kept apart, as vectors.
    #[inline(always)]
    fn exp_each<const N: usize>(&self, xs: &mut [[f64; 2]; N]) {
        const ROUNDER: f64 = (3u64 << 51) as f64;
        let [mut scale, mut r, mut r_low, mut sum, mut sum_low] = [[0.0; N]; 5];
        for (i, x) in xs.iter().enumerate() {
            let rounded = x[0] * LOG2_E + ROUNDER;
            [r[i], r_low[i]] = self.add(x, &self.mul(&[ROUNDER - rounded, 0.0], &self.ln_2));
            scale[i] = f64::from_bits(rounded.to_bits().wrapping_add(1023) << 52);
        }
        let (large, small) = self.inverse_factorials.split_at(14);
        for c in small.iter().rev() {
            for i in 0..N {
                sum[i] = sum[i] * r[i] + c[0];
            }
        }
        for c in large.iter().rev() {
            for i in 0..N {
                let product = self.mul(&[sum[i], sum_low[i]], &[r[i], r_low[i]]);
                [sum[i], sum_low[i]] = self.add(&product, c);
            }
        }
        for (i, x) in xs.iter_mut().enumerate() {
            *x = [sum[i] * scale[i], sum_low[i] * scale[i]];
        }
    }
}

impl Arithmetic for Double {
    type Real = [f64; 2];

    fn bits(&self) -> u64 {
        Self::BITS
    }
    fn round(&self, exact: &Rational) -> [f64; 2] {
        split(exact)
    }
    fn exact(&self, x: &[f64; 2]) -> Rational {
        rational(x[0]) + rational(x[1])
    }
    #[inline(always)]
    fn lift(&self, x: f64) -> [f64; 2] {
        [x, 0.0]
    }
    #[inline(always)]
    fn near(&self, x: &[f64; 2]) -> f64 {
        x[0]
    }
    #[inline(always)]
    fn add(&self, a: &[f64; 2], b: &[f64; 2]) -> [f64; 2] {
        let [sum, error] = two_sum(a[0], b[0]);
        two_sum(sum, error + (a[1] + b[1]))
    }
    #[inline(always)]
    fn mul(&self, a: &[f64; 2], b: &[f64; 2]) -> [f64; 2] {
        let product = a[0] * b[0];
        let rest = a[0].mul_add(b[0], -product) + a[1].mul_add(b[0], a[0] * b[1]);
        let high = product + rest;
        [high, rest - (high - product)]
    }
    #[inline(always)]
    fn exp(&self, x: &[f64; 2]) -> [f64; 2] {
        let mut alone = [*x];
        self.exp_each(&mut alone);
        alone[0]
    }
    #[inline(always)]
    fn exp_lanes(&self, xs: &mut [[f64; 2]; LANES]) {
        self.exp_each(xs);
    }
}

/// Any number of bits. Sums and products are correctly rounded.
pub(super) struct Multiple {
    bits: u64,
    /// exp(j) for j from −`reach` on, then exp(j/2⁸) and exp(j/2¹⁶) for j from 0 on.
    powers: [Vec<Float>; 3],
    reach: i64,
    inverse_factorials: Vec<Float>,
}

impl Multiple {
    /// The exponential rounds a few thousand times at most, with this many more bits.
    const GUARD_BITS: u64 = 24;

    pub fn new(bits: u64) -> Self {
        let (fine, reach) = (bits + Self::GUARD_BITS, bits as i64 + 102);
        let powers = |from: i64, count: i64, shift: u32| {
            let exp = |j: i64| (Float::from(j) >> shift).exp_prec(fine).0;
            let factor = exp(1);
            let next = |power: &Float| Some(power.mul_prec_ref_ref(&factor, fine).0);
            std::iter::successors(Some(exp(from)), next).take(count as usize).collect()
        };
        let coefficient = |k| Float::from_rational_prec(inverse_factorial(k), fine).0;
        Self {
            bits,
            powers: [powers(-reach, 2 * reach, 0), powers(0, 256, 8), powers(0, 256, 16)],
            reach,
            inverse_factorials: (0..bits.div_ceil(16)).map(coefficient).collect(),
        }
    }
}

impl Arithmetic for Multiple {
    type Real = Float;

    fn bits(&self) -> u64 {
        self.bits
    }
    fn round(&self, exact: &Rational) -> Float {
        Float::from_rational_prec_ref(exact, self.bits).0
    }
    fn exact(&self, x: &Float) -> Rational {
        Rational::try_from(x).expect("sums stay finite")
    }
    fn lift(&self, x: f64) -> Float {
        Float::from(x)
    }
    fn near(&self, x: &Float) -> f64 {
        f64::rounding_from(x, Nearest).0
    }
    fn add(&self, a: &Float, b: &Float) -> Float {
        a.add_prec_ref_ref(b, self.bits).0
    }
    fn mul(&self, a: &Float, b: &Float) -> Float {
        a.mul_prec_ref_ref(b, self.bits).0
    }
    /// The tables leave under 2⁻¹⁶ of x to the series. The library's own is ten times slower.
    fn exp(&self, x: &Float) -> Float {
        let (fine, j) = (self.bits + Self::GUARD_BITS, (self.near(x) * 65536.0).round() as i64);
        let rest = x.sub_prec_ref_val(Float::from(j) >> 16u32, fine).0;
        let mut power = Float::ZERO;
        for coefficient in self.inverse_factorials.iter().rev() {
            power.mul_prec_assign_ref(&rest, fine);
            power.add_prec_assign_ref(coefficient, fine);
        }
        let digits = [(j >> 16) + self.reach, j >> 8 & 255, j & 255];
        for (table, digit) in self.powers.iter().zip(digits) {
            power.mul_prec_assign_ref(&table[digit as usize], fine);
        }
        Float::from_float_prec(power, self.bits).0
    }
}

#[cfg(test)]
mod tests {
    use malachite::base::num::arithmetic::traits::Abs;
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    fn keeps_to_the_model(arithmetic: &impl Arithmetic) {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
        let mut draw = || {
            let x = Rational::from_signeds(random.random::<i64>(), 46_116_860_184_273_879);
            arithmetic.round(&(x >> random.random_range(0..12)))
        };
        let close = |found, truth: Rational, size: Rational| {
            (arithmetic.exact(&found) - truth).abs() <= size.abs() >> arithmetic.bits()
        };
        for _ in 0..500 {
            let (a, b) = (draw(), draw());
            let (x, y) = (arithmetic.exact(&a), arithmetic.exact(&b));
            assert!(close(arithmetic.add(&a, &b), &x + &y, (&x).abs() + (&y).abs()));
            assert!(close(arithmetic.mul(&a, &b), &x * &y, &x * &y));
            let power = Rational::try_from(Enclosure::rational(&x, 900).exp().lo()).unwrap();
            let units = Rational::from(16) + Rational::from(3) * x.abs();
            assert!(close(arithmetic.exp(&a), power.clone(), power * units));
        }
    }

    #[test]
    fn every_arithmetic_keeps_to_the_model() {
        keeps_to_the_model(&Single);
        keeps_to_the_model(&Double::new());
        keeps_to_the_model(&Multiple::new(112));
        keeps_to_the_model(&Multiple::new(801));
    }
}
