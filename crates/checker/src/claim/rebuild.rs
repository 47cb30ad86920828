//! Substitution, expansion, and the test of two terms for equality.

use num_traits::{Signed, ToPrimitive};

use super::domain::{Domain, Fact};
use super::fraction::times;
use super::term::{Atom, Binder, Part, Term, rational};
use crate::{Invalid, ensure};

/// The most symbols in a term.
const MAX_SIZE: usize = 200_000;
/// The deepest that atoms nest.
const MAX_DEPTH: usize = 250;

/// Rejects a term past the limits.
pub fn limited(term: Term) -> Result<Term, Invalid> {
    let fits = term.shape().size <= MAX_SIZE && term.shape().depth <= MAX_DEPTH;
    ensure(fits, || "an expression is beyond the limits of size".into()).map(|()| term)
}

impl Domain {
    /// The term with `values` put for atoms, all at once, and simplified on this domain.
    pub fn rebuild(
        &self,
        term: &Term,
        values: &[(Atom, Term)],
        expand: bool,
    ) -> Result<Term, Invalid> {
        let sum = self.rebuild_parts(term, values, expand)?;
        let sum = if expand { sum.distribute() } else { sum };
        self.spend(sum.shape().size * if expand { 4 } else { 1 });
        limited(sum)
    }

    /// The same, but the outermost products are not multiplied out.
    fn rebuild_parts(
        &self,
        term: &Term,
        values: &[(Atom, Term)],
        expand: bool,
    ) -> Result<Term, Invalid> {
        let mut parts = Vec::new();
        let mut size = 0usize;
        for Part { factors, coefficient } in term.parts() {
            let mut all = Part { factors: Vec::new(), coefficient: coefficient.clone() };
            for (atom, q) in factors {
                let base = self.rebuild_atom(atom, values, expand)?;
                let base = if expand { self.factored(&base) } else { base };
                let power = |base: &Term| self.power(base, &Term::constant(rational(*q)));
                let power = match expand && !q.is_integer() {
                    true => base.content().iter().map(power).fold(Term::int(1), |a, b| a * b),
                    false => power(&base),
                };
                let power = power.as_part();
                all.coefficient = times(&all.coefficient, &power.coefficient);
                all.factors.extend(power.factors);
            }
            let product = limited(Term::product(all.coefficient, all.factors))?;
            size += product.shape().size;
            ensure(size <= 10 * MAX_SIZE, || "an expression is beyond the limits of size".into())?;
            parts.push(product);
        }
        self.spend(size);
        limited(parts.into_iter().sum())
    }

    /// The term with `value` put for one variable.
    pub fn put(&self, term: &Term, x: usize, value: &Term) -> Result<Term, Invalid> {
        self.rebuild(term, &[(Atom::Variable(x), value.clone())], false)
    }

    pub fn expand(&self, term: &Term) -> Result<Term, Invalid> {
        self.rebuild(term, &[], true)
    }

    /// Whether the two expand to the same, once denominators are cleared.
    pub fn equal(&self, a: &Term, b: &Term) -> Result<bool, Invalid> {
        let mut difference = self.expand(&(a - b))?;
        for _ in 0..3 {
            difference =
                limited(difference.times_each(&difference.common_factor().inverse()).distribute())?;
        }
        Ok(difference.is_zero())
    }

    /// An expanded sum as its common factor times a sum of canonical sign.
    fn factored(&self, term: &Term) -> Term {
        if term.parts().len() < 2 {
            return term.clone();
        }
        let common = term.common_factor();
        let rest = term.times_each(&common.inverse()).distribute();
        let range = self.range(&rest);
        let leading = rest.parts().last().is_some_and(|part| part.coefficient.is_negative());
        if !range.shows(false) && (leading || (-&range).shows(false)) {
            -&common.times(&(-&rest).as_part())
        } else {
            common.times(&rest.as_part())
        }
    }

    fn rebuild_atom(
        &self,
        atom: &Atom,
        values: &[(Atom, Term)],
        expand: bool,
    ) -> Result<Term, Invalid> {
        if let Some((_, value)) = values.iter().find(|(own, _)| own == atom) {
            return if expand { self.expand(value) } else { Ok(value.clone()) };
        }
        let inner = |t| self.rebuild(t, values, expand);
        let factored = |t: &Term| match t.parts() {
            [_] => self.rebuild_parts(t, values, expand),
            _ => {
                self.rebuild(t, values, expand).map(|t| if expand { self.factored(&t) } else { t })
            }
        };
        Ok(match atom {
            Atom::Variable(_) | Atom::Index(_) | Atom::Pi => atom.term(),
            Atom::Base(t) => inner(t)?,
            Atom::Exp(t) => inner(t)?.exp(),
            Atom::Log(t) if expand => factored(t)?.content().iter().map(|t| self.log(t)).sum(),
            Atom::Log(t) => self.log(&inner(t)?),
            Atom::Abs(t) => self.abs(&factored(t)?),
            Atom::Floor(t) => self.floor(&inner(t)?),
            Atom::Factorial(n) => self.factorial(&inner(n)?, expand),
            Atom::Binom(n, k) => self.binom(&inner(n)?, &inner(k)?, expand),
            Atom::Power(a, b) => self.power(&inner(a)?, &inner(b)?),
            Atom::Binder(binder) => {
                let from = binder.from.as_ref().map(inner).transpose()?;
                let to = binder.to.as_ref().map(inner).transpose()?;
                let (inside, x) = self.between(binder.discrete, from.as_ref(), to.as_ref());
                let index = (Atom::Index(binder.body.shape().height), Term::variable(x));
                let body = inside.rebuild(&binder.body, &[&[index], values].concat(), false)?;
                self.bind(Binder { discrete: binder.discrete, from, to, body }, expand)?
            }
        })
    }

    /// Closes a sum or an integral whose body is in the next free variable.
    pub fn bind(&self, mut binder: Binder, expand: bool) -> Result<Term, Invalid> {
        let x = self.integer.len();
        let mut outside = Term::int(1);
        let mut inhabited = true;
        if let (Some(from), Some(to)) = (binder.from.clone(), binder.to.clone()) {
            let mut length = &to - &from + Term::int(binder.discrete.into());
            if length.is_zero() || (binder.discrete && self.nonnegative(&-&length)) {
                return Ok(Term::int(0));
            }
            if binder.discrete
                && let Some(count) = length.as_constant().and_then(|c| c.to_integer().to_usize())
                && count <= if expand { 2_000 } else { 32 }
                && count * (binder.body.shape().size + 1) * 50 <= self.allowance
            {
                let mut inner = self.clone();
                inner.allowance /= count.max(1);
                let at = |i| [(Atom::Variable(x), &from + Term::int(i as i64))];
                let mut total = Vec::new();
                for i in 0..count {
                    total.push(inner.rebuild(&binder.body, &at(i), expand)?);
                    let size: usize = total.iter().map(|term| term.shape().size).sum();
                    ensure(size <= MAX_SIZE, || {
                        "an expression is beyond the limits of size".into()
                    })?;
                }
                return limited(total.into_iter().sum());
            }
            if !binder.discrete && !self.nonnegative(&length) && self.nonnegative(&-&length) {
                (binder.from, binder.to, outside, length) =
                    (Some(to), Some(from), Term::int(-1), -&length);
            }
            inhabited = self.shows(&Fact::strict(length));
        }
        if binder.body.is_zero() {
            return Ok(binder.body);
        }
        // On an empty range, a factor of the body need not be defined. Where it is zero, the
        // integral of the other factors need not converge.
        let (varying, fixed) = binder.body.separate(x);
        let bounded = || match (&binder.from, &binder.to) {
            (Some(a), Some(b)) => {
                self.between(false, Some(a), Some(b)).0.range(&varying).interval.is_bounded()
            }
            _ => false,
        };
        if inhabited && (binder.discrete || self.range(&fixed).nonzero || bounded()) {
            (binder.body, outside) = (varying, outside * fixed);
        }
        limited(outside * Atom::Binder(binder.closed(x).into()).term())
    }
}
