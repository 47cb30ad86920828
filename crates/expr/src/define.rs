//! Writes the derived functions and products with the checker's primitives.

use std::sync::LazyLock;

use crate::claim::Binder;
use crate::function::{Derived, Function};
use crate::syntax::{Bound, Expr};
use orthant_numeric::number::Rational;

/// The most symbols that formulas may add to one expression.
const MAX_GROWTH: usize = 200_000;
/// The most factors of a product that are written out.
const MAX_FACTORS: i32 = 1_000;

/// Which of a function's formulas is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// The result has the same value, and is defined at exactly the same points.
    Whole,
    /// The result is often easier to reason with. It has the same value wherever it is defined, which may be at fewer points.
    Interior,
}

/// The formulas of the functions make the expression too long.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the formulas of its functions come to more than {MAX_GROWTH} symbols")]
pub struct TooLong;

impl Derived {
    /// The names of its arguments in its formulas.
    pub fn parameters(self) -> &'static [&'static str] {
        self.row().parameters
    }

    /// The formula at these arguments.
    pub fn formula_at(self, extent: Extent, arguments: &[Expr]) -> Expr {
        let values: Vec<_> = self.parameters().iter().copied().zip(arguments).collect();
        self.formula(extent).substitute(&values)
    }

    /// The formula, in its parameters.
    pub fn formula(self, extent: Extent) -> &'static Expr {
        static FORMULAS: LazyLock<Vec<[Expr; 2]>> = LazyLock::new(|| {
            let both = |derived: &Derived| {
                let row = derived.row();
                [row.formula, row.interior.unwrap_or(row.formula)]
                    .map(|text| read(text, row.parameters))
            };
            Derived::ALL.iter().map(both).collect()
        });
        &FORMULAS[self as usize][extent as usize]
    }
}

fn read(formula: &str, names: &[&str]) -> Expr {
    Expr::parse(formula, names).expect("the built-in formulas are well formed")
}

impl Expr {
    /// The expression with no [`Function::Derived`] and no [`Expr::Product`], in the variables `binders`.
    pub fn in_primitives(&self, binders: &[Binder], extent: Extent) -> Result<Expr, TooLong> {
        let scope = binders.iter().map(|binder| (binder.name.clone(), binder.integer)).collect();
        Expansion { extent, scope, room: MAX_GROWTH }.expand(self)
    }
}

struct Expansion {
    extent: Extent,
    /// Each variable, the innermost last, and whether it is an integer.
    scope: Vec<(String, bool)>,
    room: usize,
}

impl Expansion {
    fn expand(&mut self, expr: &Expr) -> Result<Expr, TooLong> {
        let rewritten = match expr {
            Expr::Call(Function::Derived(derived), arguments) => self.formula(*derived, arguments),
            Expr::Product(bound) => self.product(bound)?,
            Expr::Sum(bound) => return Ok(Expr::Sum(self.bound(bound, expr)?)),
            Expr::Integral(bound) => return Ok(Expr::Integral(self.bound(bound, expr)?)),
            _ => return expr.with_children(|child| self.expand(child)),
        };
        self.spend(rewritten.size())?;
        self.expand(&rewritten)
    }

    fn spend(&mut self, symbols: usize) -> Result<(), TooLong> {
        self.room = self.room.checked_sub(symbols).ok_or(TooLong)?;
        Ok(())
    }

    fn bound(&mut self, bound: &Bound, operator: &Expr) -> Result<Box<Bound>, TooLong> {
        let from = self.expand(&bound.from)?;
        let to = self.expand(&bound.to)?;
        self.scope.push((bound.name.clone(), matches!(operator, Expr::Sum(_))));
        let body = self.expand(&bound.body)?;
        self.scope.pop();
        Ok(Bound { name: bound.name.clone(), from, to, body }.into())
    }

    fn formula(&self, derived: Derived, arguments: &[Expr]) -> Expr {
        // Γ(n) = (n − 1)! at every integer, and neither is defined for n ≤ 0.
        if derived == Derived::Gamma && self.is_integer(&arguments[0]) {
            return Expr::Call(Function::Factorial, vec![arguments[0].clone().minus(1.into())]);
        }
        // Φ(−x) = 1 − Φ(x) keeps a lower tail from being the small difference of two terms.
        if let (Derived::Phi, [Expr::Neg(opposite)]) = (derived, arguments) {
            let upper = Expr::Call(Function::Derived(derived), vec![(**opposite).clone()]);
            return Expr::from(1).minus(upper);
        }
        let varies = |a: &Expr| self.scope.iter().any(|(name, _)| a.mentions(name));
        let extent = if arguments.iter().any(varies) { self.extent } else { Extent::Whole };
        derived.formula_at(extent, arguments)
    }

    /// Whether the form of `expr` shows that it is an integer wherever it is defined.
    fn is_integer(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Name(name) => {
                self.scope.iter().rfind(|(own, _)| own == name).is_some_and(|v| v.1)
            }
            Expr::Neg(_) | Expr::Add(_) | Expr::Mul(..) => {
                expr.children().into_iter().all(|child| self.is_integer(child))
            }
            _ => expr.exact().is_some_and(|q| *q.denominator_ref() == 1u32),
        }
    }

    fn product(&mut self, bound: &Bound) -> Result<Expr, TooLong> {
        let whole = |limit: &Expr| limit.exact().filter(|q| *q.denominator_ref() == 1u32);
        if let Some((first, last)) = whole(&bound.from).zip(whole(&bound.to))
            && let Ok(count @ ..=MAX_FACTORS) = i32::try_from(&(last - &first + Rational::from(1)))
        {
            self.spend(bound.body.size() * count.max(0) as usize)?;
            let factor = |offset| {
                let index = Expr::Number(&first + Rational::from(offset));
                bound.body.substitute(&[(&bound.name, &index)])
            };
            return Ok(balanced_product(&(0..count).map(factor).collect::<Vec<_>>()));
        }
        let sum_of = |term: &str| {
            let body = read(term, &["f"]).substitute(&[("f", &bound.body)]);
            Expr::Sum(Bound { body, ..bound.clone() }.into())
        };
        Ok(match self.extent {
            Extent::Interior => Expr::Call(Function::Exp, vec![sum_of("log(f)")]),
            // 0^abs(f) is 1 for a factor that is zero, and 0 for every other.
            Extent::Whole => {
                let parts = [
                    ("negatives", &sum_of("1 - 0^max(-f, 0)")),
                    ("zeros", &sum_of("0^abs(f)")),
                    ("logs", &sum_of("log(abs(f) + 0^abs(f))")),
                ];
                let names = parts.map(|(name, _)| name);
                read("(-1)^negatives*0^zeros*exp(logs)", &names).substitute(&parts)
            }
        })
    }
}

/// The product as a tree of the least depth.
fn balanced_product(factors: &[Expr]) -> Expr {
    match factors {
        [] => 1.into(),
        [factor] => factor.clone(),
        _ => {
            let (first, second) = factors.split_at(factors.len() / 2);
            Expr::Mul(balanced_product(first).into(), balanced_product(second).into())
        }
    }
}
