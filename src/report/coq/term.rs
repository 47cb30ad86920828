//! Expressions as Coq terms of type `R`.
//!
//! Sums, factorials and binomial coefficients are written out. Their limits and arguments, integer
//! exponents, and the floor or ceiling of a rational are the only values that are worked out here.

use malachite::base::num::logic::traits::SignificantBits;

use super::NoScript;
use orthant_expr::{Binder, Bound, Expr, Extent, Function, Limit, Notation, Precedence};
use orthant_numeric::number::Rational;

/// The most operations in a lemma, once its sums are written out.
const MAX_SIZE: u64 = 20_000;
const MAX_NUMBER_BITS: u64 = 16_000;
/// `^` takes a unary number, so a larger exponent goes to `powerRZ`.
const MAX_UNARY: u64 = 1000;

type Term = (Precedence, String);

/// Writes the terms of one lemma, and notes what its proof will need.
#[derive(Default)]
pub struct Writer {
    /// The variables in scope.
    binders: Vec<Binder>,
    size: u64,
    /// The integrals, each once.
    pub integrals: Vec<String>,
    /// The bases of real powers, which Coq defines only where they are positive, with their variables.
    pub bases: Vec<(Vec<Binder>, Expr)>,
    /// Whether anything is beyond polynomials with rational coefficients and absolute values.
    pub is_analytic: bool,
    /// Whether there is an absolute value.
    pub has_cases: bool,
}

/// A prime keeps a variable apart from Coq's own names.
pub fn variable(name: &str) -> String {
    let spell = |c: char| if c.is_ascii() { c.into() } else { format!("u{:x}'", u32::from(c)) };
    name.chars().map(spell).chain(["'".into()]).collect()
}

impl Notation for Writer {
    type Error = NoScript;

    fn spell(&mut self, expr: &Expr) -> Result<Term, NoScript> {
        use Precedence::{Atom, Power, Product, Sum};
        self.grow(1)?;
        Ok(match expr {
            Expr::Number(q) => number(q)?,
            Expr::Name(name) => (Atom, variable(name)),
            Expr::E => self.apply("exp", &[&Expr::Number(1.into())])?,
            Expr::Pi => self.apply("PI", &[])?,
            Expr::Infinity => return Err(NoScript::Beyond("an infinite limit of integration")),
            Expr::Neg(a) => (Sum, format!("- {}", self.operand(a, Power)?)),
            Expr::Add(terms) => self.terms(terms)?,
            Expr::Mul(a, b) => {
                (Product, format!("{} * {}", self.operand(a, Product)?, self.operand(b, Power)?))
            }
            Expr::Div(a, b) => {
                (Product, format!("{} / {}", self.operand(a, Product)?, self.divisor(b)?))
            }
            Expr::Pow(a, b) => self.power(a, b)?,
            Expr::Call(function, arguments) => self.call(*function, arguments)?,
            Expr::Integral(bound) => self.integral(bound)?,
            Expr::Sum(bound) => self.sum(bound)?,
            Expr::Product(_) => self.by_formula(expr)?,
        })
    }
}

impl Writer {
    pub fn new(binders: &[Binder]) -> Self {
        Self { binders: binders.to_vec(), ..Self::default() }
    }

    pub fn write(&mut self, expr: &Expr) -> Result<String, NoScript> {
        self.operand(expr, Precedence::Sum)
    }

    fn grow(&mut self, operations: u64) -> Result<(), NoScript> {
        self.size = self.size.saturating_add(operations);
        if self.size > MAX_SIZE { Err(NoScript::TooLarge) } else { Ok(()) }
    }

    fn varies(&self, expr: &Expr) -> bool {
        self.binders.iter().any(|binder| expr.mentions(&binder.name))
    }

    fn by_formula(&mut self, expr: &Expr) -> Result<Term, NoScript> {
        self.spell(&expr.in_primitives(&[], Extent::Whole).map_err(|_| NoScript::TooLarge)?)
    }

    /// `lra` and `field` divide only by plain numbers.
    fn divisor(&mut self, expr: &Expr) -> Result<String, NoScript> {
        let had_cases = std::mem::take(&mut self.has_cases);
        let text = self.operand(expr, Precedence::Power)?;
        self.is_analytic |= self.has_cases || self.varies(expr);
        self.has_cases |= had_cases;
        Ok(text)
    }

    fn apply(&mut self, name: &str, arguments: &[&Expr]) -> Result<Term, NoScript> {
        self.is_analytic = true;
        let arguments = arguments.iter().map(|argument| self.operand(argument, Precedence::Atom));
        let words = [Ok(name.to_string())].into_iter().chain(arguments);
        Ok((Precedence::Application, words.collect::<Result<Vec<_>, _>>()?.join(" ")))
    }

    fn power(&mut self, base: &Expr, exponent: &Expr) -> Result<Term, NoScript> {
        let raised = |base: Expr, n: Rational| Expr::Pow(base.into(), Expr::Number(n).into());
        match exponent.exact() {
            Some(n) if n < 0 => self
                .spell(&Expr::Div(Expr::Number(1.into()).into(), raised(base.clone(), -n).into())),
            Some(n) if *n.denominator_ref() == 1u32 && n <= MAX_UNARY => Ok((
                Precedence::Power,
                format!("{} ^ {n}", self.operand(base, Precedence::Application)?),
            )),
            Some(n) if *n.denominator_ref() == 1u32 => {
                self.apply("powerRZ", &[base, &Expr::Number(n)])
            }
            Some(n) if *n.denominator_ref() == 2u32 => {
                self.spell(&raised(Expr::Call(Function::Sqrt, vec![base.clone()]), n << 1))
            }
            _ if *base == Expr::E => self.apply("exp", &[exponent]),
            _ => {
                self.bases.push((self.binders.clone(), base.clone()));
                self.apply("Rpower", &[base, exponent])
            }
        }
    }

    fn call(&mut self, function: Function, arguments: &[Expr]) -> Result<Term, NoScript> {
        let first = &arguments[0];
        match function {
            Function::Exp => self.apply("exp", &[first]),
            Function::Log => self.apply("ln", &[first]),
            Function::Sqrt | Function::Sin | Function::Cos | Function::Atan => {
                self.apply(function.name(), &[first])
            }
            Function::Derived(_) => self.by_formula(&Expr::Call(function, arguments.into())),
            Function::Abs => {
                self.has_cases = true;
                Ok((
                    Precedence::Application,
                    format!("Rabs {}", self.operand(first, Precedence::Atom)?),
                ))
            }
            // Interval has neither Rmin nor Rmax.
            Function::Min | Function::Max => {
                let (a, b) = (first.clone(), arguments[1].clone());
                let difference = Expr::Add(vec![a.clone(), Expr::Neg(b.clone().into())]);
                let gap = Expr::Call(Function::Abs, vec![difference]);
                let gap = if function == Function::Min { Expr::Neg(gap.into()) } else { gap };
                self.spell(&Expr::Div(
                    Expr::Add(vec![a, b, gap]).into(),
                    Expr::Number(2.into()).into(),
                ))
            }
            Function::Floor | Function::Ceil if self.varies(first) => {
                Err(NoScript::Beyond("the floor or the ceiling of a variable"))
            }
            Function::Floor | Function::Ceil => {
                match Expr::Call(function, arguments.into()).exact() {
                    Some(integer) if first.exact().is_some() => number(&integer),
                    _ => {
                        let (_, integer) =
                            self.apply(&format!("Z{}", function.name()), &[first])?;
                        Ok((Precedence::Application, format!("IZR ({integer})")))
                    }
                }
            }
            Function::Factorial => {
                let n = count(first)?;
                Ok((Precedence::Product, self.falling(n, n)?))
            }
            Function::Binom => match (count(first)?, count(&arguments[1])?) {
                (n, k) if k > n => number(&0.into()),
                (n, k) => {
                    let k = k.min(n - k);
                    Ok((
                        Precedence::Product,
                        format!("{} / ({})", self.falling(n, k)?, self.falling(k, k)?),
                    ))
                }
            },
        }
    }

    /// n (n − 1) ⋯ (n − k + 1).
    fn falling(&mut self, n: u64, k: u64) -> Result<String, NoScript> {
        self.grow(k)?;
        let factors: Vec<_> = (0..k).map(|i| (n - i).to_string()).collect();
        Ok(if k == 0 { "1".into() } else { factors.join(" * ") })
    }

    fn sum(&mut self, bound: &Bound) -> Result<Term, NoScript> {
        let limits = bound.from.exact().zip(bound.to.exact());
        let (mut index, last) = limits.ok_or(NoScript::Beyond("a sum with variable limits"))?;
        let mut terms = Vec::new();
        while index <= last {
            let term = bound.body.substitute(&[(&bound.name, &Expr::Number(index.clone()))]);
            terms.push(self.operand(&term, Precedence::Product)?);
            index += Rational::from(1);
        }
        Ok((Precedence::Sum, if terms.is_empty() { "0".into() } else { terms.join(" + ") }))
    }

    fn integral(&mut self, bound: &Bound) -> Result<Term, NoScript> {
        let Bound { name, from, to, body } = bound;
        if self.varies(&Expr::Integral(bound.clone().into())) {
            return Err(NoScript::Beyond("an integral with a parameter"));
        }
        let limits = [self.operand(from, Precedence::Atom)?, self.operand(to, Precedence::Atom)?];
        if limits[0] == limits[1] {
            return number(&0.into());
        }
        let end = |function| {
            Some(Limit {
                value: Expr::Call(function, vec![from.clone(), to.clone()]),
                strict: false,
            })
        };
        let (lower, upper) = (end(Function::Min), end(Function::Max));
        let range = Binder { name: name.clone(), integer: false, lower, upper };
        let outer = std::mem::replace(&mut self.binders, vec![range]);
        let body = self.write(body)?;
        self.binders = outer;
        self.is_analytic = true;
        let text = format!("RInt (fun {} : R => {body}) {}", variable(name), limits.join(" "));
        if !self.integrals.contains(&text) {
            self.integrals.push(text.clone());
        }
        Ok((Precedence::Application, text))
    }
}

fn number(q: &Rational) -> Result<Term, NoScript> {
    if q.significant_bits() > MAX_NUMBER_BITS {
        return Err(NoScript::TooLarge);
    }
    let level = if *q.denominator_ref() == 1u32 { Precedence::Atom } else { Precedence::Product };
    Ok((if *q < 0 { Precedence::Sum } else { level }, q.to_string()))
}

fn count(expr: &Expr) -> Result<u64, NoScript> {
    let count = expr.exact().and_then(|q| u64::try_from(&q).ok());
    count.ok_or(NoScript::Beyond("a factorial or a binomial coefficient of anything but counts"))
}
