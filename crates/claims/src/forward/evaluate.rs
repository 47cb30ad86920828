//! The meaning of a postfix expression, in floats with a running error. Nothing here uses the checker.

use std::cmp::Ordering;
use std::f64::consts::{E, FRAC_PI_2, PI};

/// More than the rounding error of one operation.
const ROUNDING: f64 = 1e-13;
/// The most terms of a sum that are added up.
const MAX_TERMS: f64 = 60.0;
/// The error that is allowed an integral beyond the difference of two step sizes.
const QUADRATURE_ERROR: f64 = 1e-6;

/// The numbers within `radius` of `middle`.
#[derive(Clone, Copy, Debug)]
pub struct Ball {
    pub middle: f64,
    pub radius: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoValue {
    /// The expression certainly has no value.
    Undefined,
    /// Floats cannot tell.
    Unknown,
}

pub type Value = Result<Ball, NoValue>;

impl Ball {
    pub fn exact(middle: f64) -> Self {
        Self { middle, radius: 0.0 }
    }

    /// The result of an operation, where `radius` is the error that it inherits.
    fn rounded(middle: f64, radius: f64) -> Value {
        // Short binary fractions come out of a sum or a product without rounding.
        let short = (1e-3..1e6).contains(&middle.abs()) && (middle * 1024.0).fract() == 0.0;
        let exact = radius == 0.0 && (short || middle == 0.0);
        let radius = if exact { 0.0 } else { radius + ROUNDING * middle.abs() };
        (middle.is_finite() && radius.is_finite())
            .then_some(Self { middle, radius })
            .ok_or(NoValue::Unknown)
    }

    pub fn sign(self) -> Result<Ordering, NoValue> {
        let clear = self.radius == 0.0 || self.middle.abs() > 4.0 * self.radius;
        self.middle.partial_cmp(&0.0).filter(|_| clear).ok_or(NoValue::Unknown)
    }

    fn integer(self) -> Result<f64, NoValue> {
        match Self::rounded(self.middle - self.middle.round(), self.radius)?.sign()? {
            Ordering::Equal => Ok(self.middle),
            _ => Err(NoValue::Undefined),
        }
    }

    pub fn plus(self, other: Self) -> Value {
        Self::rounded(self.middle + other.middle, self.radius + other.radius)
    }

    pub fn negated(self) -> Self {
        Self { middle: -self.middle, ..self }
    }

    fn times(self, other: Self) -> Value {
        let inherited =
            self.middle.abs() * other.radius + self.radius * (other.middle.abs() + other.radius);
        Self::rounded(self.middle * other.middle, inherited)
    }

    /// Applies a function that is close to linear on the ball.
    fn map(self, function: impl Fn(f64) -> f64) -> Value {
        let middle = function(self.middle);
        let change = |side: f64| (function(self.middle + side * self.radius) - middle).abs();
        // An underflow is no exact zero.
        let underflow =
            if middle == 0.0 && self.middle.abs() > 2.0 { f64::MIN_POSITIVE } else { 0.0 };
        Self::rounded(middle, change(-1.0) + change(1.0) + underflow)
    }

    fn log(self) -> Value {
        match self.sign()? {
            Ordering::Greater => self.map(f64::ln),
            _ => Err(NoValue::Undefined),
        }
    }

    fn power(self, exponent: Self) -> Value {
        if exponent.integer().is_ok_and(|k| k >= 0.0) {
            return self.map(|x| x.powf(exponent.middle));
        }
        match self.sign()? {
            Ordering::Equal if exponent.sign()?.is_gt() => Ok(self),
            Ordering::Equal => Err(NoValue::Undefined),
            Ordering::Greater if exponent.radius > 0.0 => {
                self.log()?.times(exponent)?.map(f64::exp)
            }
            Ordering::Greater => self.map(|x| x.powf(exponent.middle)),
            Ordering::Less => exponent.integer().and_then(|k| self.map(|x| x.powf(k))),
        }
    }
}

/// n (n − 1) ⋯ (n − k + 1).
fn falling(n: f64, k: f64) -> Result<f64, NoValue> {
    if k > MAX_TERMS {
        return Err(NoValue::Unknown);
    }
    Ok((0..k as u32).map(|i| n - f64::from(i)).product())
}

#[derive(Debug)]
pub struct Tree {
    token: String,
    operands: Vec<Tree>,
}

/// The values of names, the innermost last.
pub type Names<'a> = Vec<(&'a str, Ball)>;

impl Tree {
    pub fn parse(text: &str) -> Self {
        let mut stack = Vec::new();
        for token in text.split(' ') {
            let arity = match token {
                "+" | "*" | "/" | "^" | "min" | "max" | "binom" => 2,
                "~" | "exp" | "log" | "sqrt" | "abs" | "floor" | "ceil" | "factorial" => 1,
                "sin()" | "cos()" | "atan()" => 1,
                _ if token.contains(':') => 3,
                _ => 0,
            };
            let operands = stack.split_off(stack.len() - arity);
            stack.push(Self { token: token.into(), operands });
        }
        stack.remove(0)
    }

    pub fn value<'a>(&'a self, names: &mut Names<'a>) -> Value {
        match self.token.split_once(':') {
            Some(("sum", index)) => return self.sum(index, names),
            Some((_, variable)) => return self.integral(variable, names),
            None => {}
        }
        let mut operands = [Ball::exact(0.0); 2];
        for (value, operand) in operands.iter_mut().zip(&self.operands) {
            *value = operand.value(names)?;
        }
        let [a, b] = operands;
        match self.token.as_str() {
            "+" => a.plus(b),
            "*" => a.times(b),
            "/" => a.times(b.power(Ball::exact(-1.0))?),
            "^" => a.power(b),
            "~" => Ok(a.negated()),
            "min" => Ball::rounded(a.middle.min(b.middle), a.radius + b.radius),
            "max" => Ball::rounded(a.middle.max(b.middle), a.radius + b.radius),
            "exp" => a.map(f64::exp),
            "log" => a.log(),
            "sqrt" => a.power(Ball::exact(0.5)),
            "sin()" => a.map(f64::sin),
            "cos()" => a.map(f64::cos),
            "atan()" => a.map(f64::atan),
            "abs" => a.map(f64::abs),
            "floor" => a.map(f64::floor),
            "ceil" => a.map(f64::ceil),
            "factorial" if a.integer()? < 0.0 => Err(NoValue::Undefined),
            "factorial" => Ball::rounded(falling(a.middle, a.middle)?, 0.0),
            "binom" => match (a.integer()?, b.integer()?) {
                (_, ..0.0) => Ok(Ball::exact(0.0)),
                (n, k) => Ball::rounded(falling(n, k)? / falling(k, k)?, 0.0),
            },
            "e" => Ball::rounded(E, 0.0),
            "pi" => Ball::rounded(PI, 0.0),
            "inf" => Ok(Ball::exact(f64::INFINITY)),
            leaf => match names.iter().rfind(|(name, _)| *name == leaf) {
                Some((_, value)) => Ok(*value),
                None => {
                    let (numerator, denominator) = leaf.split_once('/').unwrap_or((leaf, "1"));
                    let number = |text: &str| text.parse::<f64>().expect(leaf);
                    Ball::rounded(number(numerator) / number(denominator), 0.0)
                }
            },
        }
    }

    fn body<'a>(&'a self, name: &'a str, at: Ball, names: &mut Names<'a>) -> Value {
        names.push((name, at));
        let value = self.operands[2].value(names);
        names.pop();
        value
    }

    fn sum<'a>(&'a self, index: &'a str, names: &mut Names<'a>) -> Value {
        let from = self.operands[0].value(names)?.integer()?;
        let to = self.operands[1].value(names)?;
        if to.middle == f64::INFINITY {
            return self.series(index, from, names);
        }
        let to = to.integer()?;
        if to - from > MAX_TERMS {
            return Err(NoValue::Unknown);
        }
        (from as i64..=to as i64).try_fold(Ball::exact(0.0), |total, k| {
            total.plus(self.body(index, Ball::exact(k as f64), names)?)
        })
    }

    /// The first terms of a series, if the last of them have become negligible.
    fn series<'a>(&'a self, index: &'a str, from: f64, names: &mut Names<'a>) -> Value {
        let terms = (0..MAX_TERMS as u32)
            .map(|k| self.body(index, Ball::exact(from + f64::from(k)), names));
        let terms = terms.collect::<Result<Vec<_>, _>>()?;
        if terms.iter().rev().take(10).any(|term| term.middle.abs() > ROUNDING) {
            return Err(NoValue::Unknown);
        }
        terms.into_iter().try_fold(Ball { middle: 0.0, radius: QUADRATURE_ERROR }, Ball::plus)
    }

    /// The double exponential rule, at two step sizes.
    fn integral<'a>(&'a self, variable: &'a str, names: &mut Names<'a>) -> Value {
        const STEP: f64 = 0.125;
        const NODES: i32 = 24;
        let from = self.operands[0].value(names)?;
        let to = self.operands[1].value(names)?;
        let (a, b) = (from.middle, to.middle);
        if a.is_finite() && b.is_finite() && to.plus(from.negated())?.sign()?.is_eq() {
            return Ok(Ball::exact(0.0));
        }
        let (mut fine, mut coarse, mut size, mut error) = (0.0, 0.0, 0.0, 0.0);
        for node in -NODES..=NODES {
            let t = f64::from(node) * STEP;
            let u = FRAC_PI_2 * t.sinh();
            let (x, slope) = match (a.is_finite(), b.is_finite()) {
                (true, true) => {
                    (a + (b - a) / (1.0 + (-2.0 * u).exp()), (b - a) / 2.0 / u.cosh().powi(2))
                }
                (true, false) => (a + b.signum() * u.exp(), b.signum() * u.exp()),
                (false, true) => (b + a.signum() * u.exp(), -a.signum() * u.exp()),
                (false, false) => (u.sinh(), (b.signum() - a.signum()) / 2.0 * u.cosh()),
            };
            let weight = slope * FRAC_PI_2 * t.cosh() * STEP;
            let value = self.body(variable, Ball::rounded(x, from.radius + to.radius)?, names)?;
            let share = value.middle * weight;
            fine += share;
            coarse += if node % 2 == 0 { 2.0 * share } else { 0.0 };
            size += share.abs();
            error += value.radius * weight.abs();
            if node.abs() == NODES && share.abs() > QUADRATURE_ERROR {
                return Err(NoValue::Unknown);
            }
        }
        // Two step sizes that disagree point to a kink or a pole.
        if (fine - coarse).abs() > 1e-3 * size {
            return Err(NoValue::Unknown);
        }
        Ball::rounded(fine, error + 10.0 * (fine - coarse).abs() + QUADRATURE_ERROR * (1.0 + size))
    }
}
