//! Turns the checker's terms into expressions, in which the i-th variable is named `$i`.

use num_traits::{One, Signed};

use orthant_checker::arith::{Dyadic, Rational};
use orthant_checker::claim::kernel::{self, Atom, Binder, Exponent, Fact, Part, Term, rational};
use orthant_expr::{Bound, Comparison, Expr, Function, Relation};

use crate::statement::{bound_of, sign};

/// A number whose binary exponent is larger than this is written with a power of 2.
const MAX_PLAIN_EXPONENT: u64 = 1_000;

/// An atom, and the expression that Coq has in its place.
pub type Value<'a> = Option<(&'a Atom, &'a Expr)>;

pub fn variable_name(index: usize) -> String {
    format!("${index}")
}

pub fn variable(index: usize) -> Expr {
    Expr::Name(variable_name(index))
}

/// `value` as it must stand for a variable: as in Coq, `power x n` does not turn into `x ^ 2`.
pub fn put_in(value: &Expr) -> Expr {
    Expr::Add(vec![value.clone()])
}

/// The body of a binder at this value of its variable.
pub fn body_at(bound: &Bound, value: &Expr) -> Expr {
    bound.body.substitute(&[(&bound.name, &put_in(value))])
}

/// The sums and integrals in the expressions that lie in no other, each once.
pub fn binders<'a>(exprs: impl IntoIterator<Item = &'a Expr>) -> Vec<&'a Expr> {
    let mut found = Vec::new();
    for expr in exprs {
        let own = if bound_of(expr).is_some() { vec![expr] } else { binders(expr.children()) };
        for binder in own {
            if !found.contains(&binder) {
                found.push(binder);
            }
        }
    }
    found
}

pub fn number(q: &Rational) -> Expr {
    Expr::Number(q.to_string().parse().expect("both libraries spell a fraction alike"))
}

/// The end of an enclosure, unless it is infinite.
pub fn dyadic(end: &Dyadic) -> Option<Expr> {
    match end {
        Dyadic::Finite(mantissa, exponent) if exponent.unsigned_abs() > MAX_PLAIN_EXPONENT => {
            let power = Expr::Pow(Expr::from(2).into(), Expr::Number((*exponent).into()).into());
            Some(Expr::Mul(number(&mantissa.clone().into()).into(), power.into()))
        }
        _ => end.to_rational().as_ref().map(number),
    }
}

/// `0 <= term` or `0 < term`.
pub fn fact(fact: &Fact) -> Comparison {
    fact_with(fact, None)
}

pub fn fact_with(fact: &Fact, value: Value) -> Comparison {
    sign(if fact.strict { Relation::Lt } else { Relation::Le }, &expr_with(&fact.term, value))
}

pub fn expr(term: &Term) -> Expr {
    expr_with(term, None)
}

/// The term with a value for an atom, and nothing simplified.
pub fn expr_with(term: &Term, value: Value) -> Expr {
    let mut parts = term.parts().iter().rev();
    let Some(first) = parts.next() else { return 0.into() };
    let signed = |part: &Part| match product(part, &part.coefficient.abs(), value) {
        size if part.coefficient.is_negative() => Expr::Neg(size.into()),
        size => size,
    };
    let first = product(first, &first.coefficient, value);
    if parts.len() == 0 {
        first
    } else {
        Expr::Add([first].into_iter().chain(parts.map(signed)).collect())
    }
}

/// The binder as an expression, whose variable is named by the height of its body.
pub fn binder(binder: &Binder) -> Expr {
    binder_with(binder, None)
}

/// Its variable, its limits and its body.
pub fn bound(binder: &Binder) -> Bound {
    bound_with(binder, None)
}

fn binder_with(binder: &Binder, value: Value) -> Expr {
    let bound = bound_with(binder, value).into();
    if binder.is_sum() { Expr::Sum(bound) } else { Expr::Integral(bound) }
}

fn bound_with(binder: &Binder, value: Value) -> Bound {
    let limit = |limit: &Option<Term>| limit.as_ref().map(|limit| expr_with(limit, value));
    Bound {
        name: index_name(binder.body.shape().height),
        from: limit(&binder.from).unwrap_or(Expr::Neg(Expr::Infinity.into())),
        to: limit(&binder.to).unwrap_or(Expr::Infinity),
        body: expr_with(&binder.body, value),
    }
}

fn index_name(height: usize) -> String {
    format!("t{height}")
}

/// The factors of `part`, with this coefficient.
fn product(part: &Part, coefficient: &Rational, value: Value) -> Expr {
    let mut factors: Vec<_> = part.factors.iter().map(|(own, q)| power(own, *q, value)).collect();
    match factors.first_mut() {
        Some(_) if coefficient.is_one() => {}
        Some(first) if coefficient.abs().is_one() => *first = Expr::Neg(first.clone().into()),
        _ => factors.insert(0, number(coefficient)),
    }
    let product = factors.into_iter().reduce(|a, b| Expr::Mul(a.into(), b.into()));
    product.expect("there is a factor or a coefficient")
}

fn power(base: &Atom, q: Exponent, value: Value) -> Expr {
    let base = atom(base, value);
    match (q.numer(), q.denom()) {
        (1, 1) => base,
        (1, 2) => Expr::Call(Function::Sqrt, vec![base]),
        _ => Expr::Pow(base.into(), number(&rational(q)).into()),
    }
}

fn atom(atom: &Atom, value: Value) -> Expr {
    if let Some((_, value)) = value.filter(|(own, _)| *own == atom) {
        return put_in(value);
    }
    let inner = |term| expr_with(term, value);
    match atom {
        Atom::Variable(index) => variable(*index),
        Atom::Index(height) => Expr::Name(index_name(*height)),
        Atom::Pi => Expr::Pi,
        Atom::Base(term) => put_in(&inner(term)),
        Atom::Call(own, term) => Expr::Call(function(*own), vec![inner(term)]),
        Atom::Binom(n, k) => Expr::Call(Function::Binom, vec![inner(n), inner(k)]),
        Atom::Power(a, b) => Expr::Pow(inner(a).into(), put_in(&inner(b)).into()),
        Atom::Binder(binder) => binder_with(binder, value),
    }
}

fn function(function: kernel::Function) -> Function {
    match function {
        kernel::Function::Exp => Function::Exp,
        kernel::Function::Log => Function::Log,
        kernel::Function::Abs => Function::Abs,
        kernel::Function::Floor => Function::Floor,
        kernel::Function::Factorial => Function::Factorial,
        kernel::Function::Sin => Function::Sin,
        kernel::Function::Cos => Function::Cos,
        kernel::Function::Atan => Function::Atan,
    }
}
