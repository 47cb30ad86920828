//! The value of an expression at a point: exact where it can be, and otherwise enclosed.

use malachite::base::num::arithmetic::traits::{
    Abs, BinomialCoefficient, Ceiling, CheckedRoot, Factorial, Floor, Parity, Pow,
};
use malachite::base::num::logic::traits::SignificantBits;

use super::{Bound, Expr, Function};
use orthant_numeric::number::{Enclosure, Float, Integer, Natural, Rational, Truth};

/// The size, in bits, past which a number is enclosed rather than kept exact.
const MAX_EXACT_BITS: u64 = 1 << 20;
/// The largest argument of `factorial`, and the most factors of a `binom`.
const MAX_FACTORS: u64 = 100_000;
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
            Self::Enclosed(x) => match (rounded(x.lo(), true), rounded(x.hi(), false)) {
                (Some(above), Some(below)) if above > below => Err(ValueError::Undefined),
                _ => Err(ValueError::Undecided),
            },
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
        Point { values: values.to_vec(), precision, terms: 0 }.value(self)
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
    values: Vec<(&'a str, Rational)>,
    precision: u64,
    terms: u64,
}

impl<'a> Point<'a> {
    fn value(&mut self, expr: &'a Expr) -> Result<Value, ValueError> {
        use Value::{Enclosed, Exact};
        let (bits, blame) = (self.precision, |fault: Fault| fault(expr.to_string()));
        let value = match expr {
            Expr::Number(q) => Exact(q.clone()),
            Expr::Name(name) => match self.values.iter().rfind(|(own, _)| own == name) {
                Some((_, q)) => Exact(q.clone()),
                None => return Err(blame(ValueError::Undefined)),
            },
            Expr::E => Enclosed(Enclosure::exact(1, bits).exp()),
            Expr::Pi => Enclosed(Enclosure::pi(bits)),
            Expr::Infinity | Expr::Integral(_) => return Err(blame(ValueError::OutOfReach)),
            Expr::Neg(a) => product(Exact((-1).into()), self.value(a)?, bits),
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
                let arguments: Result<Vec<_>, _> =
                    arguments.iter().map(|a| self.value(a)).collect();
                call(*function, &arguments?, bits).map_err(blame)?
            }
            Expr::Sum(bound) => self.series(bound, blame)?,
        };
        Ok(match value {
            Exact(q) if q.significant_bits() > MAX_EXACT_BITS => {
                Enclosed(Enclosure::rational(&q, bits))
            }
            value => value,
        })
    }

    fn series(
        &mut self,
        bound: &'a Bound,
        blame: impl Fn(Fault) -> ValueError,
    ) -> Result<Value, ValueError> {
        let mut index = self.value(&bound.from)?.integer().map_err(&blame)?;
        let last = self.value(&bound.to)?.integer().map_err(&blame)?;
        let mut total = Value::Exact(0.into());
        while index <= last {
            self.terms += 1;
            if self.terms > MAX_TERMS {
                return Err(blame(ValueError::OutOfReach));
            }
            self.values.push((&bound.name, Rational::from(&index)));
            total = sum(total, self.value(&bound.body)?, self.precision);
            self.values.pop();
            index += Integer::from(1);
        }
        Ok(total)
    }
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

fn call(function: Function, arguments: &[Value], bits: u64) -> Result<Value, Fault> {
    use Value::{Enclosed, Exact};
    let x = arguments.first().ok_or(ValueError::Undefined as Fault)?.enclosure(bits);
    let count = |n: &Integer| match u64::try_from(n) {
        Ok(n) if n <= MAX_FACTORS => Ok(n),
        _ if *n < 0 => Err(ValueError::Undefined as Fault),
        _ => Err(ValueError::OutOfReach as Fault),
    };
    Ok(match (function, arguments) {
        (Function::Exp, [Exact(q)]) if *q == 0 => Exact(1.into()),
        (Function::Exp, [_]) => Enclosed(x.exp()),
        (Function::Log, [Exact(q)]) if *q == 1 => Exact(0.into()),
        (Function::Log, [_]) if *x.hi() > 0 => {
            Enclosed(x.ln().ok_or(ValueError::Undecided as Fault)?)
        }
        (Function::Sqrt, [a]) => power(a.clone(), Exact(Rational::from_signeds(1, 2)), bits)?,
        (Function::Abs, [Exact(q)]) => Exact(q.abs()),
        (Function::Abs, [_]) => Enclosed(x.abs()),
        (Function::Min, [Exact(a), Exact(b)]) => Exact(a.min(b).clone()),
        (Function::Max, [Exact(a), Exact(b)]) => Exact(a.max(b).clone()),
        (Function::Min | Function::Max, [a, b]) => {
            let (y, least) = (b.enclosure(bits), function == Function::Min);
            match x.at_most(&y) {
                Truth::Undecided => Enclosed(if least { x.min(&y) } else { x.max(&y) }),
                ordered => if (ordered == Truth::True) == least { a } else { b }.clone(),
            }
        }
        (Function::Floor, [Exact(q)]) => Exact(q.floor().into()),
        (Function::Ceil, [Exact(q)]) => Exact(q.ceiling().into()),
        (Function::Floor | Function::Ceil, [_]) => {
            match [x.lo(), x.hi()].map(|end| rounded(end, function == Function::Ceil)) {
                [Some(a), Some(b)] if a == b => Exact(a.into()),
                [Some(a), Some(b)] => {
                    Enclosed(Enclosure::exact(a, bits).hull(&Enclosure::exact(b, bits)))
                }
                _ => Enclosed(x + Enclosure::exact(-1, bits).hull(&Enclosure::exact(1, bits))),
            }
        }
        (Function::Factorial, [n]) => Exact(Natural::factorial(count(&n.integer()?)?).into()),
        (Function::Binom, [n, k]) => {
            let (n, k) = (n.integer()?, k.integer()?);
            let k = if n >= 0 { (&n - &k).min(k) } else { k };
            if k < 0 {
                return Ok(Exact(0.into()));
            }
            if count(&k)?.saturating_mul(n.significant_bits()) > 4 * MAX_EXACT_BITS {
                return Err(ValueError::OutOfReach);
            }
            Exact(Integer::binomial_coefficient(n, k).into())
        }
        _ => return Err(ValueError::Undefined),
    })
}

/// The integer above or below an end that is not huge.
fn rounded(end: &Float, up: bool) -> Option<Integer> {
    let (limit, exponent) = (MAX_EXACT_BITS as i32, end.get_exponent().unwrap_or(0));
    if exponent < -limit {
        return Some(Integer::from(if *end > 0 { i8::from(up) } else { i8::from(up) - 1 }));
    }
    let exact = (exponent <= limit).then(|| Rational::try_from(end).ok())??;
    Some(if up { exact.ceiling() } else { exact.floor() })
}
