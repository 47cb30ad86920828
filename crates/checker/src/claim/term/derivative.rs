//! Formal derivatives.

use num_traits::One;

use super::{Atom, Binder, Term, fitting, rational};

impl Term {
    /// The formal derivative in x, or `None` if x occurs in an atom that may jump.
    ///
    /// It is the true derivative where the term is smooth, which a rule must ask for: see
    /// `Premises::require_regular`.
    pub fn derivative(&self, x: usize) -> Option<Term> {
        let mut terms = Vec::new();
        for part in self.parts() {
            for (index, (atom, q)) in part.factors.iter().enumerate() {
                if !atom.mentions(x) {
                    continue;
                }
                // The product rule, with (a^q)′ = q · a^(q − 1) · a′.
                let inner = atom.derivative(x)?;
                let mut outer = part.clone();
                outer.coefficient *= rational(*q);
                outer.factors[index].1 = fitting(q - 1)?;
                terms.push(outer.times(&inner.as_part()));
            }
        }
        Some(terms.into_iter().sum())
    }

    /// Whether the term's form shows that it is continuous in x on the set where it is defined.
    ///
    /// An integral with x in a limit does not count. ∫ dt/t from x to 2x is defined at 0, and jumps there.
    pub fn is_continuous(&self, x: usize) -> bool {
        self.factors().all(|(atom, _)| match atom {
            _ if !atom.mentions(x) => true,
            Atom::Variable(_) | Atom::Index(_) | Atom::Pi => true,
            Atom::Base(t) => t.is_continuous(x),
            Atom::Call(function, t) => function.derivative(t).is_some() && t.is_continuous(x),
            Atom::Binom(..) | Atom::Power(..) | Atom::Binder(_) => false,
        })
    }

    /// The c for which the term is c · x + d, where neither c nor d mentions x.
    pub fn linear_coefficient(&self, x: usize) -> Option<Term> {
        let plain = (Atom::Variable(x), One::one());
        if self.factors().any(|factor| *factor != plain && factor.0.mentions(x)) {
            return None;
        }
        self.derivative(x).filter(|slope| !slope.mentions(x))
    }
}

impl Atom {
    fn derivative(&self, x: usize) -> Option<Term> {
        match self {
            Self::Variable(own) => Some(Term::int((*own == x).into())),
            Self::Index(_) | Self::Pi => Some(Term::int(0)),
            Self::Base(t) => t.derivative(x),
            Self::Call(function, t) => Some(function.derivative(t)? * t.derivative(x)?),
            Self::Binder(binder) => binder.derivative(x),
            Self::Binom(..) | Self::Power(..) => None,
        }
    }
}

impl Binder {
    /// The fundamental theorem of calculus: ∫ f from a(x) to b(x) has the derivative f(b) b′ − f(a) a′,
    /// if f is continuous and does not mention x.
    fn derivative(&self, x: usize) -> Option<Term> {
        if self.is_sum() || self.body.mentions(x) || self.body.has_binder() {
            return None;
        }
        // The integrand does not mention x, so x can stand for its variable.
        if !self.body_at(&Term::variable(x)).is_continuous(x) {
            return None;
        }
        let flow = |limit: &Option<Term>| match limit {
            Some(limit) if limit.mentions(x) => Some(self.body_at(limit) * limit.derivative(x)?),
            _ => Some(Term::int(0)),
        };
        Some(flow(&self.to)? - flow(&self.from)?)
    }
}
