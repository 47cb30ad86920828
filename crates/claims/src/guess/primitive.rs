//! Antiderivatives and antidifferences, by guessing a form and correcting what it leaves.

use std::collections::BTreeSet;

use super::roots::collect;
use crate::goals;
use orthant_checker::claim::kernel::{
    Atom, BinderKind, Domain, Factor, Function, Part, Term, bit, rational,
};

/// The most corrections. Each lowers the degree of a polynomial factor by one.
const MAX_ROUNDS: usize = 40;
/// A remainder that has grown past this size is not going to vanish.
const MAX_SIZE: usize = 2_000;
/// The most parts of a sum that is taken for the slope of one product…
const MAX_PARTS: usize = 6;
/// …and the most bases that this product may have in addition to the parts' common factor.
const MAX_BASES: usize = 3;

/// An F with F′(x) = `body`, or with F(x) − F(x − 1) = `body` for a sum.
pub fn primitive(domain: &Domain, body: &Term, x: usize, kind: BinderKind) -> Option<Term> {
    let calculus = Calculus { domain, x, discrete: kind == BinderKind::Sum };
    if let Some(exact) = calculus.exact(&body.as_part()) {
        return Some(exact);
    }
    let expanded = domain.expand(body).ok()?;
    calculus.by_corrections(expanded.clone()).or_else(|| calculus.by_parts(&expanded))
}

/// The sums in x that a product has powers of.
fn varying_bases(product: &Term, x: usize) -> BTreeSet<Term> {
    let base = |(atom, _): Factor| match atom {
        Atom::Base(t) | Atom::Call(Function::Log, t) if t.mentions(x) && t.parts().len() > 1 => {
            Some(t)
        }
        _ => None,
    };
    goals::all_factors(product).into_iter().filter_map(base).collect()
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

    /// Takes away the slope of a guess for each part, until nothing is left.
    fn by_corrections(&self, mut rest: Term) -> Option<Term> {
        let mut total = Term::int(0);
        for _ in 0..MAX_ROUNDS {
            if rest.is_zero() || rest.shape().size > MAX_SIZE {
                break;
            }
            let guesses =
                rest.parts().iter().map(|part| self.exact(part).or_else(|| self.leading(part)));
            let guess: Term = guesses.sum::<Option<_>>()?;
            rest = self.domain.expand(&(rest - self.slope(&guess)?)).ok()?;
            total = total + guess;
            if self.domain.equal(&rest, &Term::int(0)).ok()? {
                return Some(total);
            }
        }
        rest.is_zero().then_some(total)
    }

    /// A product whose slope is the whole sum, as the boundary term of an integration by parts is.
    fn by_parts(&self, sum: &Term) -> Option<Term> {
        if self.discrete || !(2..=MAX_PARTS).contains(&sum.parts().len()) {
            return None;
        }
        let common = sum.common_factor();
        let groups =
            |term: &Term| collect(&term.times_each(&common.inverse()).distribute(), self.x);
        let wanted = groups(sum);
        let (shape, coefficient) = wanted.first_key_value()?;
        let core = common.term().separate(self.x).0;
        let mut bases = vec![Term::variable(self.x)];
        bases.extend(varying_bases(&core, self.x));
        let mut forms = vec![core];
        for base in bases.iter().take(MAX_BASES) {
            forms.extend(forms.clone().iter().map(|form| form * base));
        }
        forms.into_iter().find_map(|form| {
            let slope = self.domain.expand(&self.slope(&form)?).ok()?;
            let own = Some(groups(&slope)).filter(|own| own.keys().eq(wanted.keys()))?;
            let ratio = coefficient * own.get(shape)?.raised(-1);
            self.domain.equal(&(&ratio * slope), sum).ok()?.then(|| ratio * form)
        })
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
                Atom::Base(sum) if let Some(t) = self.tangent(sum) => {
                    forms.push(other(Function::Atan, &t));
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

    /// The t for which `sum` is a multiple of 1 + t², if it is a + b·x² with a, b > 0.
    fn tangent(&self, sum: &Term) -> Option<Term> {
        let (varying, fixed) = sum.partition(bit(self.x));
        let square = varying * (fixed * Term::variable(self.x).raised(2)).raised(-1);
        (!square.mentions(self.x) && self.domain.positive(&square))
            .then(|| self.domain.power(&square, &Term::ratio(1, 2)) * Term::variable(self.x))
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
