//! Antiderivatives and antidifferences, by guessing a form and correcting what it leaves.

use orthant_checker::claim::kernel::{Atom, BinderKind, Domain, Function, Part, Term, rational};

/// The most corrections. Each lowers the degree of a polynomial factor by one.
const MAX_ROUNDS: usize = 40;
/// A remainder that has grown past this size is not going to vanish.
const MAX_SIZE: usize = 2_000;

/// An F with F′(x) = `body`, or with F(x) − F(x − 1) = `body` for a sum.
pub fn primitive(domain: &Domain, body: &Term, x: usize, kind: BinderKind) -> Option<Term> {
    let calculus = Calculus { domain, x, discrete: kind == BinderKind::Sum };
    if let Some(exact) = calculus.exact(&body.as_part()) {
        return Some(exact);
    }
    let mut total = Term::int(0);
    let mut rest = domain.expand(body).ok()?;
    for _ in 0..MAX_ROUNDS {
        if rest.is_zero() || rest.shape().size > MAX_SIZE {
            break;
        }
        let guesses =
            rest.parts().iter().map(|part| calculus.exact(part).or_else(|| calculus.leading(part)));
        let guess: Term = guesses.sum::<Option<_>>()?;
        rest = domain.expand(&(rest - calculus.slope(&guess)?)).ok()?;
        total = total + guess;
        if domain.equal(&rest, &Term::int(0)).ok()? {
            return Some(total);
        }
    }
    rest.is_zero().then_some(total)
}

struct Calculus<'a> {
    domain: &'a Domain,
    x: usize,
    discrete: bool,
}

impl Calculus<'_> {
    fn slope(&self, term: &Term) -> Option<Term> {
        if !self.discrete {
            return term.derivative(self.x);
        }
        let before = Term::variable(self.x) - Term::int(1);
        Some(term - self.domain.put(term, self.x, &before).ok()?)
    }

    /// A form whose slope is a fixed multiple of `part`.
    fn exact(&self, part: &Part) -> Option<Term> {
        let own = part.term();
        let variable = Term::variable(self.x);
        let mut forms = vec![&own * &variable, own.clone()];
        if self.discrete {
            forms.push(&own * (&variable + Term::int(1)));
        }
        for (atom, q) in part.factors.iter().filter(|(atom, _)| atom.mentions(self.x)) {
            let base = atom.term();
            // The sine and the cosine are each other's primitives, and 1/(1 + x²) has the arctangent.
            let other =
                |function: Function, t: &Term| &own * base.raised(-q) * function.of(t.clone());
            match atom {
                Atom::Call(Function::Sin, t) => forms.push(other(Function::Cos, t)),
                Atom::Call(Function::Cos, t) => forms.push(other(Function::Sin, t)),
                Atom::Base(sum) if *sum == Term::int(1) + variable.raised(2) => {
                    forms.push(other(Function::Atan, &variable));
                }
                _ => {}
            }
            match base.derivative(self.x).filter(|slope| !slope.is_zero()) {
                _ if self.discrete => forms.push(&own * &base),
                Some(slope) => {
                    let form = &own * &base * slope.raised(-1);
                    let size = self.domain.abs(&base);
                    forms.push(if *q == (-1).into() {
                        form * self.domain.log(&size)
                    } else {
                        form
                    });
                }
                None => return None,
            }
        }
        forms.into_iter().find_map(|form| {
            let ratio = self.domain.expand(&self.slope(&form)?.times_each(&part.inverse())).ok()?;
            (!ratio.mentions(self.x) && !ratio.is_zero()).then(|| form * ratio.raised(-1))
        })
    }

    /// A form whose slope is `part` plus something of lower degree.
    fn leading(&self, part: &Part) -> Option<Term> {
        let variable = Term::variable(self.x);
        let mut degree = 0.into();
        let mut rate = None;
        let mut logs = false;
        for (atom, q) in part.factors.iter().filter(|(atom, _)| atom.mentions(self.x)) {
            match atom {
                Atom::Variable(_) => degree = *q,
                Atom::Call(Function::Exp, t) => rate = Some(t.derivative(self.x)?),
                Atom::Call(Function::Log, t)
                    if *t == variable && !self.discrete && q.is_integer() && *q > 0.into() =>
                {
                    logs = true
                }
                _ => return None,
            }
        }
        let natural = degree.is_integer() && degree > 0.into();
        let divisor = match rate {
            None if natural || (logs && degree != (-1).into()) => {
                variable.raised(-1).scale(&rational(degree + 1))
            }
            Some(rate)
                if natural
                    && !logs
                    && !self.discrete
                    && rate.separate(self.x).0.parts().len() == 1 =>
            {
                rate
            }
            Some(rate) if natural && self.discrete && !rate.mentions(self.x) => {
                Term::int(1) - (-&rate).exp()
            }
            _ => return None,
        };
        Some(part.term() * divisor.raised(-1))
    }
}
