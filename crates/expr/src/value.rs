//! The value of an expression at a point: exact where it can be, and otherwise enclosed.

use malachite::base::num::arithmetic::traits::{
    Abs, BinomialCoefficient, Ceiling, CheckedRoot, Factorial, Floor, Parity, Pow,
};
use malachite::base::num::logic::traits::SignificantBits;
use malachite::base::rounding_modes::RoundingMode;

use crate::define::Extent;
use crate::function::{Derived, Function};
use crate::syntax::{Bound, Expr};
use orthant_numeric::number::{Enclosure, Float, Integer, Natural, Rational, Truth};

/// The size, in bits, past which a number is enclosed rather than kept exact.
const MAX_EXACT_BITS: u64 = 1 << 20;
/// The largest argument of `factorial`, and the most factors of a `binom`.
const MAX_FACTORS: u64 = 100_000;
/// The largest binary exponent of an angle, since reducing it takes as many bits of π.
const MAX_ANGLE_BITS: u32 = 1 << 14;
/// The most terms in all the sums of one expression.
const MAX_TERMS: u64 = 100_000;

/// A value that is known to be defined.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A rational, computed exactly.
    Exact(Rational),
    /// Any other value. It may still be rational, as `log(8)/log(2)` is.
    Enclosed(Enclosure),
}

/// Why an expression was given no value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ValueError {
    /// It certainly has none.
    #[error("`{0}` is undefined")]
    Undefined(String),
    /// The enclosures are too wide to tell whether it has one.
    #[error("cannot tell whether `{0}` is defined")]
    Undecided(String),
    /// It is an integral, or past a limit of size.
    #[error("`{0}` is beyond the limits of evaluation")]
    OutOfReach(String),
}

type Fault = fn(String) -> ValueError;

impl Value {
    /// An enclosure of the value.
    pub fn enclosure(&self, precision: u64) -> Enclosure {
        match self {
            Self::Exact(q) => Enclosure::rational(q, precision),
            Self::Enclosed(enclosure) => enclosure.clone(),
        }
    }

    fn integer(&self) -> Result<Integer, Fault> {
        match self {
            Self::Exact(q) => Integer::try_from(q).map_err(|_| ValueError::Undefined as Fault),
            Self::Enclosed(x) => {
                match (rounded(x.lo(), RoundingMode::Ceiling), rounded(x.hi(), RoundingMode::Floor))
                {
                    (Some(above), Some(below)) if above > below => Err(ValueError::Undefined),
                    _ => Err(ValueError::Undecided),
                }
            }
        }
    }
}

impl Expr {
    /// The value, with `values` for the variables. Enclosures work at `precision` bits.
    pub fn evaluate(
        &self,
        values: &[(&str, Rational)],
        precision: u64,
    ) -> Result<Value, ValueError> {
        let values = values.iter().map(|(name, q)| (*name, Value::Exact(q.clone()))).collect();
        Point { values, precision, terms: 0 }.value(self)
    }

    /// The value, if the expression has no variables and is found to be rational.
    pub fn exact(&self) -> Option<Rational> {
        match self.evaluate(&[], 128) {
            Ok(Value::Exact(q)) => Some(q),
            _ => None,
        }
    }
}

struct Point<'a> {
    values: Vec<(&'a str, Value)>,
    precision: u64,
    terms: u64,
}

impl<'a> Point<'a> {
    fn value(&mut self, expr: &'a Expr) -> Result<Value, ValueError> {
        use Value::{Enclosed, Exact};
        let bits = self.precision;
        let blame = |fault: Fault| fault(expr.to_string());
        let value = match expr {
            Expr::Number(q) => Exact(q.clone()),
            Expr::Name(name) => match self.values.iter().rfind(|(own, _)| own == name) {
                Some((_, value)) => value.clone(),
                None => return Err(blame(ValueError::Undefined)),
            },
            Expr::E => Enclosed(Enclosure::exact(1, bits).exp()),
            Expr::Pi => Enclosed(Enclosure::pi(bits)),
            Expr::Infinity | Expr::Integral(_) => return Err(blame(ValueError::OutOfReach)),
            Expr::Neg(a) => negated(self.value(a)?, bits),
            Expr::Add(terms) => terms
                .iter()
                .try_fold(Exact(0.into()), |total, term| Ok(sum(total, self.value(term)?, bits)))?,
            Expr::Mul(a, b) => product(self.value(a)?, self.value(b)?, bits),
            Expr::Div(a, b) => {
                let (a, b) = (self.value(a)?, self.value(b)?);
                product(a, power(b, Exact((-1).into()), bits).map_err(blame)?, bits)
            }
            Expr::Pow(a, b) => power(self.value(a)?, self.value(b)?, bits).map_err(blame)?,
            Expr::Call(function, arguments) => {
                let arguments =
                    arguments.iter().map(|a| self.value(a)).collect::<Result<Vec<_>, _>>()?;
                self.call(*function, &arguments).map_err(blame)?
            }
            Expr::Sum(bound) => self.fold(bound, 0, sum, blame)?,
            Expr::Product(bound) => self.fold(bound, 1, product, blame)?,
        };
        Ok(self.bounded(value))
    }

    fn bounded(&self, value: Value) -> Value {
        match value {
            Value::Exact(q) if q.significant_bits() > MAX_EXACT_BITS => {
                Value::Enclosed(Enclosure::rational(&q, self.precision))
            }
            value => value,
        }
    }

    /// A sum or a product, whose value is `empty` if it has no terms.
    fn fold(
        &mut self,
        bound: &'a Bound,
        empty: i32,
        join: fn(Value, Value, u64) -> Value,
        blame: impl Fn(Fault) -> ValueError,
    ) -> Result<Value, ValueError> {
        let mut index = self.value(&bound.from)?.integer().map_err(&blame)?;
        let last = self.value(&bound.to)?.integer().map_err(&blame)?;
        let mut total = Value::Exact(empty.into());
        while index <= last {
            self.terms += 1;
            if self.terms > MAX_TERMS {
                return Err(blame(ValueError::OutOfReach));
            }
            self.values.push((&bound.name, Value::Exact(Rational::from(&index))));
            let term = self.value(&bound.body)?;
            self.values.pop();
            total = self.bounded(join(total, term, self.precision));
            index += Integer::from(1);
        }
        Ok(total)
    }

    fn derived(&mut self, derived: Derived, arguments: &[Value]) -> Result<Value, Fault> {
        let parameters = derived.row().parameters.iter().copied();
        let outer =
            std::mem::replace(&mut self.values, parameters.zip(arguments.to_vec()).collect());
        let value = self.value(derived.formula(Extent::Whole));
        self.values = outer;
        value.map_err(|error| match error {
            ValueError::Undefined(_) => ValueError::Undefined as Fault,
            ValueError::Undecided(_) => ValueError::Undecided,
            ValueError::OutOfReach(_) => ValueError::OutOfReach,
        })
    }

    fn call(&mut self, function: Function, arguments: &[Value]) -> Result<Value, Fault> {
        use Value::{Enclosed, Exact};
        if arguments.len() != function.arity() {
            return Err(ValueError::Undefined);
        }
        let bits = self.precision;
        let first = &arguments[0];
        let x = first.enclosure(bits);
        Ok(match (function, first) {
            (Function::Exp | Function::Cos, Exact(q)) if *q == 0 => Exact(1.into()),
            (Function::Sin | Function::Atan, Exact(q)) if *q == 0 => Exact(0.into()),
            (Function::Exp, _) => Enclosed(x.exp()),
            (Function::Log, Exact(q)) if *q == 1 => Exact(0.into()),
            (Function::Log, _) if *x.hi() <= 0 => return Err(ValueError::Undefined),
            (Function::Log, _) => Enclosed(x.ln().ok_or(ValueError::Undecided as Fault)?),
            (Function::Sqrt, _) => power(first.clone(), Exact(Rational::from_signeds(1, 2)), bits)?,
            (Function::Abs, Exact(q)) => Exact(q.abs()),
            (Function::Abs, _) => Enclosed(x.abs()),
            (Function::Min, _) => least(first, &arguments[1], bits),
            (Function::Max, _) => {
                let [a, b] = [first, &arguments[1]].map(|value| negated(value.clone(), bits));
                negated(least(&a, &b, bits), bits)
            }
            (Function::Floor, _) => floor(first, bits),
            (Function::Ceil, _) => negated(floor(&negated(first.clone(), bits), bits), bits),
            (Function::Factorial, _) => Exact(Natural::factorial(count(&first.integer()?)?).into()),
            (Function::Binom, _) => binom(first.integer()?, arguments[1].integer()?)?,
            (Function::Sin, _) => contraction(&x, |x, mode| x.sin_prec_round_ref(bits, mode).0)?,
            (Function::Cos, _) => contraction(&x, |x, mode| x.cos_prec_round_ref(bits, mode).0)?,
            (Function::Atan, _) => contraction(&x, |x, mode| x.atan_prec_round_ref(bits, mode).0)?,
            (Function::Derived(derived), _) => self.derived(derived, arguments)?,
        })
    }
}

fn negated(value: Value, bits: u64) -> Value {
    product(Value::Exact((-1).into()), value, bits)
}

fn sum(a: Value, b: Value, bits: u64) -> Value {
    match (a, b) {
        (Value::Exact(a), Value::Exact(b)) => Value::Exact(a + b),
        (a, b) => Value::Enclosed(a.enclosure(bits) + b.enclosure(bits)),
    }
}

fn product(a: Value, b: Value, bits: u64) -> Value {
    match (a, b) {
        (Value::Exact(a), Value::Exact(b)) => Value::Exact(a * b),
        (Value::Exact(zero), _) | (_, Value::Exact(zero)) if zero == 0 => Value::Exact(zero),
        (a, b) => Value::Enclosed(a.enclosure(bits) * b.enclosure(bits)),
    }
}

fn power(base: Value, exponent: Value, bits: u64) -> Result<Value, Fault> {
    let (x, y) = (base.enclosure(bits), exponent.enclosure(bits));
    let zero = Enclosure::exact(0, bits);
    if y == zero || base == Value::Exact(1.into()) {
        return Ok(Value::Exact(1.into()));
    }
    if x == zero {
        return match zero.below(&y) {
            Truth::True => Ok(Value::Exact(0.into())),
            _ if *y.hi() < 0 => Err(ValueError::Undefined),
            _ => Err(ValueError::Undecided),
        };
    }
    if let (Value::Exact(x), Value::Exact(y)) = (&base, &exponent)
        && let Some(exact) = exact_power(x, y)
    {
        return Ok(Value::Exact(exact));
    }
    let whole = exponent.integer();
    if let Ok(k) = &whole
        && let Ok(size) = u64::try_from(&k.abs())
    {
        return match *k > 0 {
            true => Ok(Value::Enclosed(x.pow(size))),
            false if x.contains_zero() => Err(ValueError::Undecided),
            false => Ok(Value::Enclosed(Enclosure::exact(1, bits) / x.pow(size))),
        };
    }
    if let (Value::Exact(half), Some(root)) = (&exponent, x.sqrt())
        && *half == Rational::from_signeds(1, 2)
    {
        return Ok(Value::Enclosed(root));
    }
    let size = (x.abs().ln().ok_or(ValueError::Undecided as Fault)? * y).exp();
    Ok(Value::Enclosed(if *x.hi() < 0 && whole?.odd() { -size } else { size }))
}

fn exact_power(x: &Rational, y: &Rational) -> Option<Rational> {
    let degree = u64::try_from(y.denominator_ref()).ok()?;
    let times = i64::try_from(y.numerator_ref()).ok()?;
    if degree > 1 && (*x < 0 || degree > x.significant_bits()) {
        return None;
    }
    let root = x.checked_root(degree)?;
    let small = root.significant_bits().saturating_mul(times.unsigned_abs()) <= MAX_EXACT_BITS;
    small.then(|| root.pow(if *y < 0 { -times } else { times }))
}

fn least(a: &Value, b: &Value, bits: u64) -> Value {
    if let (Value::Exact(a), Value::Exact(b)) = (a, b) {
        return Value::Exact(a.min(b).clone());
    }
    let [x, y] = [a, b].map(|value| value.enclosure(bits));
    match x.at_most(&y) {
        Truth::True => a.clone(),
        Truth::False => b.clone(),
        Truth::Undecided => Value::Enclosed(x.min(&y)),
    }
}

fn floor(value: &Value, bits: u64) -> Value {
    let x = match value {
        Value::Exact(q) => return Value::Exact(q.floor().into()),
        Value::Enclosed(x) => x,
    };
    let between =
        |a: Integer, b: Integer| Enclosure::exact(a, bits).hull(&Enclosure::exact(b, bits));
    match [x.lo(), x.hi()].map(|end| rounded(end, RoundingMode::Floor)) {
        [Some(a), Some(b)] if a == b => Value::Exact(a.into()),
        [Some(a), Some(b)] => Value::Enclosed(between(a, b)),
        _ => Value::Enclosed(x.clone() + between((-1).into(), 0.into())),
    }
}

/// A number of factors.
fn count(n: &Integer) -> Result<u64, Fault> {
    match u64::try_from(n) {
        Ok(n) if n <= MAX_FACTORS => Ok(n),
        _ if *n < 0 => Err(ValueError::Undefined),
        _ => Err(ValueError::OutOfReach),
    }
}

fn binom(n: Integer, k: Integer) -> Result<Value, Fault> {
    let k = if n >= 0 { (&n - &k).min(k) } else { k };
    if k < 0 {
        return Ok(Value::Exact(0.into()));
    }
    if count(&k)?.saturating_mul(n.significant_bits()) > 4 * MAX_EXACT_BITS {
        return Err(ValueError::OutOfReach);
    }
    Ok(Value::Exact(Integer::binomial_coefficient(n, k).into()))
}

/// A function whose slope is at most 1 in size: its value at the lower end, give or take the width.
fn contraction(x: &Enclosure, at: impl Fn(&Float, RoundingMode) -> Float) -> Result<Value, Fault> {
    let is_huge =
        x.lo().get_exponent().is_some_and(|exponent| exponent.unsigned_abs() > MAX_ANGLE_BITS);
    if !x.is_finite() || is_huge {
        return Err(ValueError::OutOfReach);
    }
    let bits = x.precision();
    let [lo, hi] = [RoundingMode::Floor, RoundingMode::Ceiling].map(|mode| at(x.lo(), mode));
    Ok(Value::Enclosed(Enclosure::new(lo, hi, bits) + Enclosure::new(-x.width(), x.width(), bits)))
}

/// The integer above or below an end that is not huge.
fn rounded(end: &Float, mode: RoundingMode) -> Option<Integer> {
    let up = mode == RoundingMode::Ceiling;
    let limit = MAX_EXACT_BITS as i32;
    let exponent = end.get_exponent().unwrap_or(0);
    if exponent < -limit {
        return Some(Integer::from(if *end > 0 { i8::from(up) } else { i8::from(up) - 1 }));
    }
    let exact = (exponent <= limit).then(|| Rational::try_from(end).ok())??;
    Some(if up { exact.ceiling() } else { exact.floor() })
}
