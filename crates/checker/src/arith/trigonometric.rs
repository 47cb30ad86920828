//! The sine, the cosine and the arctangent.
//!
//! Each is a series in interval arithmetic at the two ends, so rounding needs no argument of its own.

use super::{Dyadic, Interval};

/// Bits carried beyond the precision asked for, against the rounding in a series.
const GUARD: i64 = 16;
/// log₂ of the largest angle that is reduced. That needs as many more bits of π.
const MAX_ANGLE: i64 = 4_096;
/// How often the angle of an arctangent is halved. Each term of the series then gains over 4 bits.
const HALVINGS: i64 = 3;

/// Sums a series whose terms alternate in sign and fall in size, so that the error is at most the first
/// term left out. The k-th term is the one before times −x² · a/b, where `(a, b) = ratio(k)`.
fn alternating(x: &Interval, ratio: impl Fn(i64) -> (i64, i64)) -> Interval {
    let at = x.precision();
    let square = x.square();
    let mut sum = at.int(0);
    let mut term = x.clone();
    for k in 1..=i64::from(at.bits()) {
        if term.magnitude() < x.magnitude() - i64::from(at.bits()) {
            break;
        }
        let (a, b) = ratio(k);
        sum = sum + &term;
        term = (-term * &square * at.int(a)).div(&at.int(b)).unwrap_or_else(|_| at.entire());
    }
    sum + term.hull(&at.int(0))
}

/// Whether an integer lies in the interval.
fn holds_integer(x: &Interval) -> bool {
    x.ceil().lo() <= x.hi()
}

/// sin x = (−1)ᵏ sin(x − kπ), for a narrow interval x and the nearest k.
fn sine_near(x: &Interval, pi: &Interval) -> Option<Interval> {
    let half = x.precision().int(1).scale(-1);
    let k = (x.div(pi).ok()? + half).floor().lower();
    let rest = x - &k * pi;
    // The terms fall from the first on if the square of the angle is below 6.
    if rest.magnitude() > 1 {
        return None;
    }
    let sine = alternating(&rest, |k| (1, 2 * k * (2 * k + 1)));
    Some(if holds_integer(&k.scale(-1)) { sine } else { -sine })
}

/// atan x, for a narrow interval x, by atan x = 2 atan(x / (1 + √(1 + x²))).
fn arctangent_near(x: &Interval) -> Option<Interval> {
    let one = x.precision().int(1);
    let mut small = x.clone();
    for _ in 0..HALVINGS {
        small = small.div(&(&one + (&one + small.square()).sqrt().ok()?)).ok()?;
    }
    // The terms fall if the size of x is below 1.
    let falls = small.magnitude() <= 0;
    falls.then(|| alternating(&small, |k| (2 * k - 1, 2 * k + 1)).scale(HALVINGS))
}

impl Interval {
    /// Encloses sin(x + quarter_turns · π/2): its values at the ends, and each extreme in between.
    fn shifted_sine(&self, quarter_turns: i64) -> Option<Self> {
        if !self.is_bounded() || self.magnitude() > MAX_ANGLE {
            return None;
        }
        let work = self.precision().plus(GUARD + self.magnitude().max(0));
        let pi = work.pi();
        let x = work.round(self) + work.int(quarter_turns) * pi.scale(-1);
        let mut range = sine_near(&x.lower(), &pi)?.hull(&sine_near(&x.upper(), &pi)?);
        let turns = x.div(&pi.scale(1)).ok()?;
        for extreme in [work.int(1), work.int(-1)] {
            // The sine is ±1 a quarter of a turn after or before a whole turn.
            if holds_integer(&(&turns - extreme.scale(-2))) {
                range = range.hull(&extreme);
            }
        }
        Some(self.precision().round(&range))
    }

    fn within_unit(&self, value: Option<Self>) -> Self {
        let unit = self.precision().int(-1).hull(&self.precision().int(1));
        value.and_then(|value| value.intersect(&unit)).unwrap_or(unit)
    }

    /// Encloses sin x.
    #[must_use]
    pub fn sin(&self) -> Self {
        self.within_unit(self.shifted_sine(0))
    }

    /// Encloses cos x.
    #[must_use]
    pub fn cos(&self) -> Self {
        self.within_unit(self.shifted_sine(1))
    }

    /// Encloses atan x, which rises from −π/2 to π/2.
    #[must_use]
    pub fn atan(&self) -> Self {
        let work = self.precision().plus(GUARD);
        let right_angle = || work.pi().scale(-1);
        let at_end = |end: &Dyadic| match end {
            Dyadic::NegInf => -right_angle(),
            Dyadic::PosInf => right_angle(),
            Dyadic::Finite(..) => {
                let point = work.between(end.clone(), end.clone()).ok();
                let value = point.and_then(|point| arctangent_near(&point));
                value.unwrap_or_else(|| right_angle().hull(&-right_angle()))
            }
        };
        self.precision().round(&at_end(self.lo()).hull(&at_end(self.hi())))
    }
}
