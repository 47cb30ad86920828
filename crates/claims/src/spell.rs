//! Writes terms in the certificate's postfix form, and in the claim language.

use num_traits::{One, Signed};

use orthant_checker::arith::Rational;
use orthant_checker::certificate::claim::Postfix;
use orthant_checker::claim::kernel::{Atom, Exponent, Expression, Function, Goal, Part, Term};

/// More variables than a goal can have.
const MAX_NAMED: usize = 128;

/// Spells terms. An atom of the goal is referred to by its index, so that it is read back unchanged.
#[derive(Default)]
pub struct Writer {
    pub atoms: Vec<Atom>,
    pub names: Vec<String>,
}

impl Writer {
    /// For the hints of a step on `goal`.
    pub fn of(goal: &Goal) -> Self {
        Self { atoms: goal.atoms(), names: Vec::new() }
    }

    pub fn postfix(&self, term: &Term) -> Postfix {
        let parts = term.parts().iter().rev().map(|part| self.part(part));
        parts.reduce(|sum, part| sum + " " + &part + " +").unwrap_or("0".into())
    }

    /// The term in the claim language. The variables of sums and integrals around it are t_1, t_2, ….
    pub fn text(&self, term: &Term) -> String {
        let indices =
            (self.names.len()..MAX_NAMED).map(|x| format!("t_{}", x + 1 - self.names.len()));
        let names = self.names.iter().cloned().chain(indices).collect();
        let writer = Self { atoms: Vec::new(), names };
        Expression::parse(&writer.postfix(term))
            .map_or_else(|_| "…".into(), |expression| expression.to_string())
    }

    fn part(&self, Part { factors, coefficient }: &Part) -> Postfix {
        let size: Rational = coefficient.abs();
        let number = (!size.is_one() || factors.is_empty()).then(|| size.to_string());
        let words = number.into_iter().chain(factors.iter().map(|(atom, q)| self.power(atom, *q)));
        let product =
            words.reduce(|product, factor| product + " " + &factor + " *").unwrap_or_default();
        if coefficient.is_negative() { product + " ~" } else { product }
    }

    fn power(&self, atom: &Atom, q: Exponent) -> Postfix {
        match (q.numer(), q.denom()) {
            (1, 1) => self.atom(atom),
            (1, 2) => format!("{} sqrt", self.atom(atom)),
            _ => format!("{} {q} ^", self.atom(atom)),
        }
    }

    fn atom(&self, atom: &Atom) -> Postfix {
        let call =
            |name: &str| atom.operands().map(|t| self.postfix(t) + " ").collect::<String>() + name;
        match atom {
            Atom::Variable(x) => self.names.get(*x).cloned().unwrap_or_else(|| format!("${x}")),
            _ if let Ok(index) = self.atoms.binary_search(atom) => format!("@{index}"),
            Atom::Index(height) => format!("i_{height}"),
            Atom::Pi => "pi".into(),
            Atom::Base(t) => self.postfix(t),
            Atom::Call(Function::Exp, t) if *t == Term::int(1) => "e".into(),
            Atom::Call(function, _) => call(&function.token()),
            Atom::Binom(..) => call("binom"),
            Atom::Power(..) => call("^"),
            Atom::Binder(binder) => {
                let limit = |limit: &Option<Term>, open: &str| {
                    limit.as_ref().map_or(open.into(), |t| self.postfix(t))
                };
                let from = limit(&binder.from, "inf ~");
                let to = limit(&binder.to, "inf");
                let kind = if binder.is_sum() { "sum" } else { "integral" };
                let height = binder.body.shape().height;
                format!("{from} {to} {} {kind}:i_{height}", self.postfix(&binder.body))
            }
        }
    }
}
