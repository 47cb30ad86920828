//! The canonical spelling, which the parser reads back to the same tree.

use std::convert::Infallible;
use std::fmt::{self, Display, Formatter};

use malachite::base::num::arithmetic::traits::Pow;
use malachite::base::num::conversion::string::options::ToSciOptions;
use malachite::base::num::conversion::traits::ToSci;

use crate::claim::{Binder, Case, Claim, Comparison, Formula};
use crate::notation::{Notation, Precedence};
use crate::syntax::{Bound, Expr};
use orthant_numeric::number::Rational;

/// The most zeros at the end of a number that are written out.
const MAX_ZEROS: usize = 9;

#[derive(Default)]
struct Text {
    /// The variables in scope. One that has a function's name hides that function.
    scope: Vec<String>,
}

impl Notation for Text {
    type Error = Infallible;
    const FIRST_TERM: Precedence = Precedence::Product;

    fn spell(&mut self, expr: &Expr) -> Result<(Precedence, String), Infallible> {
        use Precedence::{Atom, Power, Product, Signed};
        Ok(match expr {
            Expr::Number(q) => number(q),
            Expr::Name(name) => (Atom, name.clone()),
            Expr::E => (Atom, "e".into()),
            Expr::Pi => (Atom, "pi".into()),
            Expr::Infinity => (Atom, "inf".into()),
            Expr::Neg(a) => (Signed, format!("-{}", self.operand(a, Signed)?)),
            Expr::Add(terms) => self.terms(terms)?,
            Expr::Mul(a, b) => {
                (Product, format!("{}*{}", self.operand(a, Product)?, self.operand(b, Signed)?))
            }
            Expr::Div(a, b) => {
                (Product, format!("{}/{}", self.operand(a, Product)?, self.operand(b, Signed)?))
            }
            Expr::Pow(a, b) => {
                (Power, format!("{}^{}", self.operand(a, Atom)?, self.operand(b, Signed)?))
            }
            Expr::Call(function, arguments) => {
                let arguments: Vec<_> = arguments.iter().map(|a| self.expr(a)).collect();
                (Atom, self.call(function.name(), &arguments))
            }
            Expr::Integral(bound) => (Atom, self.bound("integral", bound)),
            Expr::Sum(bound) => (Atom, self.bound("sum", bound)),
            Expr::Product(bound) => (Atom, self.bound("prod", bound)),
        })
    }
}

fn number(q: &Rational) -> (Precedence, String) {
    if q.length_after_point_in_small_base(10).is_none() {
        return (Precedence::Product, q.to_string());
    }
    let precedence = if *q < 0 { Precedence::Signed } else { Precedence::Atom };
    let digits = q.to_string();
    let kept = digits.trim_end_matches('0');
    let zeros = digits.len() - kept.len();
    if zeros > MAX_ZEROS && *(q / Rational::from(10).pow(zeros as u64)).denominator_ref() == 1u32 {
        return (precedence, format!("{kept}e{zeros}"));
    }
    let mut options = ToSciOptions::default();
    options.set_size_complete();
    (precedence, q.to_sci_with_options(options).to_string())
}

impl Text {
    fn expr(&mut self, expr: &Expr) -> String {
        let Ok(text) = self.operand(expr, Precedence::Sum);
        text
    }

    fn call(&self, name: &str, arguments: &[String]) -> String {
        let arguments = arguments.join(", ");
        if self.scope.iter().any(|variable| variable == name) {
            format!("\\operatorname{{{name}}}({arguments})")
        } else {
            format!("{name}({arguments})")
        }
    }

    fn bound(&mut self, operator: &str, bound: &Bound) -> String {
        self.scope.push(bound.name.clone());
        let body = self.expr(&bound.body);
        self.scope.pop();
        let parts = [bound.name.clone(), self.expr(&bound.from), self.expr(&bound.to), body];
        self.call(operator, &parts)
    }

    fn comparison(&mut self, Comparison { left, relation, right }: &Comparison) -> String {
        format!("{} {} {}", self.expr(left), relation.symbol(), self.expr(right))
    }

    fn formula(&mut self, formula: &Formula) -> String {
        match formula {
            Formula::Compare(comparison) => self.comparison(comparison),
            Formula::And(parts) => self.joined(parts, " and "),
            Formula::Or(parts) => self.joined(parts, " or "),
            Formula::Implies(premise, conclusion) => {
                let sides = [premise, conclusion].map(|side| {
                    let text = self.formula(side);
                    if matches!(**side, Formula::Implies(..)) { Self::fenced(text) } else { text }
                });
                sides.join(" => ")
            }
        }
    }

    /// A part with a connective of its own gets parentheses, so that no reader need know which binds first.
    fn joined(&mut self, parts: &[Formula], connective: &str) -> String {
        let mut texts = Vec::new();
        for part in parts {
            let text = self.formula(part);
            let is_plain = parts.len() == 1 || matches!(part, Formula::Compare(_));
            texts.push(if is_plain { text } else { Self::fenced(text) });
        }
        texts.join(connective)
    }

    fn binder(&mut self, binder: &Binder) -> String {
        let range = match (&binder.lower, &binder.upper) {
            (Some(from), Some(to)) => {
                let open = if from.strict { '(' } else { '[' };
                let close = if to.strict { ')' } else { ']' };
                format!(" in {open}{}, {}{close}", self.expr(&from.value), self.expr(&to.value))
            }
            (Some(from), None) => {
                format!(" {} {}", if from.strict { ">" } else { ">=" }, self.expr(&from.value))
            }
            (None, Some(to)) => {
                format!(" {} {}", if to.strict { "<" } else { "<=" }, self.expr(&to.value))
            }
            (None, None) => String::new(),
        };
        self.scope.push(binder.name.clone());
        format!("{} {}{range}", if binder.integer { "int" } else { "real" }, binder.name)
    }

    fn binders(&mut self, binders: &[Binder]) -> String {
        binders.iter().map(|binder| self.binder(binder)).collect::<Vec<_>>().join(", ")
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&Text::default().expr(self))
    }
}

impl Display for Comparison {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&Text::default().comparison(self))
    }
}

impl Display for Binder {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&Text::default().binder(self))
    }
}

impl Display for Claim {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut text = Text::default();
        if !self.unknowns.is_empty() {
            write!(f, "exists {}: ", text.binders(&self.unknowns))?;
        }
        if !self.binders.is_empty() {
            write!(f, "forall {}", text.binders(&self.binders))?;
            if !self.conditions.is_empty() {
                write!(f, " where {}", text.joined(&self.conditions, " and "))?;
            }
            f.write_str(": ")?;
        }
        f.write_str(&text.formula(&self.conclusion))
    }
}

impl Display for Case {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Claim::from(self.clone()).fmt(f)
    }
}
