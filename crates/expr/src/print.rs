//! Writes trees as text that the parser reads back.

use std::fmt::{self, Display, Formatter};

use malachite::base::num::arithmetic::traits::Pow;
use malachite::base::num::conversion::string::options::ToSciOptions;
use malachite::base::num::conversion::traits::ToSci;

use super::{Binder, Bound, Claim, Comparison, Expr};
use orthant_numeric::number::Rational;

/// How tightly an expression binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Sum,
    Product,
    Signed,
    Power,
    Atom,
}

/// An operand, in parentheses if it binds more loosely than its place needs.
struct At<'a>(&'a Expr, Level);

impl Display for At<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let level = match self.0 {
            Expr::Add(_) => Level::Sum,
            Expr::Mul(..) | Expr::Div(..) => Level::Product,
            Expr::Number(q) if q.length_after_point_in_small_base(10).is_none() => Level::Product,
            Expr::Number(q) if *q < 0 => Level::Signed,
            Expr::Neg(_) => Level::Signed,
            Expr::Pow(..) => Level::Power,
            _ => Level::Atom,
        };
        if level < self.1 { write!(f, "({})", self.0) } else { self.0.fmt(f) }
    }
}

fn number(q: &Rational, f: &mut Formatter<'_>) -> fmt::Result {
    if q.length_after_point_in_small_base(10).is_none() {
        return q.fmt(f);
    }
    let digits = q.to_string();
    let kept = digits.trim_end_matches('0');
    let zeros = digits.len() - kept.len();
    if zeros > 9 && (q / Rational::from(10).pow(zeros as u64)).denominator_ref() == &1u32 {
        return write!(f, "{kept}e{zeros}");
    }
    let mut options = ToSciOptions::default();
    options.set_size_complete();
    q.to_sci_with_options(options).fmt(f)
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        use Level::{Atom, Product, Signed};
        match self {
            Self::Number(q) => number(q, f),
            Self::Name(name) => f.write_str(name),
            Self::E => f.write_str("e"),
            Self::Pi => f.write_str("pi"),
            Self::Infinity => f.write_str("inf"),
            Self::Neg(a) => write!(f, "-{}", At(a, Signed)),
            Self::Add(terms) => terms.iter().enumerate().try_for_each(|(i, term)| match term {
                _ if i == 0 => At(term, Product).fmt(f),
                Self::Neg(a) => write!(f, " - {}", At(a, Product)),
                _ => write!(f, " + {}", At(term, Product)),
            }),
            Self::Mul(a, b) => write!(f, "{}*{}", At(a, Product), At(b, Signed)),
            Self::Div(a, b) => write!(f, "{}/{}", At(a, Product), At(b, Signed)),
            Self::Pow(a, b) => write!(f, "{}^{}", At(a, Atom), At(b, Signed)),
            Self::Call(function, arguments) => {
                write!(f, "{}({})", function.name(), joined(arguments, ", "))
            }
            Self::Integral(bound) => write!(f, "integral({bound})"),
            Self::Sum(bound) => write!(f, "sum({bound})"),
        }
    }
}

impl Display for Bound {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {}, {}, {}", self.name, self.from, self.to, self.body)
    }
}

impl Display for Comparison {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.left, self.relation.symbol(), self.right)
    }
}

impl Display for Binder {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", if self.integer { "int" } else { "real" }, self.name)?;
        match (&self.lower, &self.upper) {
            (Some(a), Some(b)) => {
                let open = if a.strict { '(' } else { '[' };
                let close = if b.strict { ')' } else { ']' };
                write!(f, " in {open}{}, {}{close}", a.value, b.value)
            }
            (Some(a), None) => write!(f, " {} {}", if a.strict { ">" } else { ">=" }, a.value),
            (None, Some(b)) => write!(f, " {} {}", if b.strict { "<" } else { "<=" }, b.value),
            (None, None) => Ok(()),
        }
    }
}

impl Display for Claim {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if !self.binders.is_empty() {
            write!(f, "forall {}", joined(&self.binders, ", "))?;
            if !self.conditions.is_empty() {
                write!(f, " where {}", joined(&self.conditions, " and "))?;
            }
            f.write_str(": ")?;
        }
        self.conclusion.fmt(f)
    }
}

fn joined(items: &[impl Display], by: &str) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(by)
}
