//! Substitution, expansion, and the test of two terms for equality.
//!
//! At every point of the domain where the term with the values put in is defined, the result is defined
//! and has the same value. Nothing here shows that it *is* defined: the caller must know that.

use num_traits::{One, ToPrimitive};

use super::Domain;
use crate::claim::fault::{Checked, Limit, Reason, ensure};
use crate::claim::term::fraction::times;
use crate::claim::term::{Atom, Binder, Exponent, Factor, Function, Part, Term, rational};

/// The most symbols in a term. The largest in the proofs of the paper has a few thousand.
const MAX_SIZE: usize = 200_000;
/// The most symbols in the parts of a sum before they cancel.
const MAX_SIZE_BEFORE_CANCELLING: usize = 10 * MAX_SIZE;
/// The deepest that atoms nest, which bounds the recursion on terms.
const MAX_DEPTH: usize = 250;
/// The most terms of a sum that are written out when it is simplified.
const MAX_WRITTEN_OUT: usize = 32;
/// The same when it is expanded.
const MAX_WRITTEN_OUT_EXPANDED: usize = 2_000;
/// Writing out a symbol of a sum costs about as much as enclosing so many.
const COST_OF_WRITING_OUT: usize = 50;
/// How many times denominators are cleared. Each round uncovers those of the next level.
const CLEARINGS: usize = 3;

/// How far a term is rewritten.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Each function is simplified, and products of sums stay.
    Simplified,
    /// Products of sums are also multiplied out.
    Expanded,
}

/// Atoms, each with the term to put for it.
type Values<'a> = &'a [(Atom, Term)];

/// Rejects a term past the limits.
pub fn limited(term: Term) -> Checked<Term> {
    let fits = term.shape().size <= MAX_SIZE && term.shape().depth <= MAX_DEPTH;
    ensure(fits, Reason::Beyond(Limit::Size))?;
    Ok(term)
}

/// Multiplies out, with cos² t = 1 − sin² t.
fn multiplied_out(term: &Term) -> Term {
    let term = term.distribute();
    let squared_cosine = |(atom, q): &Factor| match atom {
        Atom::Call(Function::Cos, t) if q.is_integer() && *q > Exponent::one() => Some(t.clone()),
        _ => None,
    };
    if !term.factors().any(|factor| squared_cosine(factor).is_some()) {
        return term;
    }
    let with_sines = |part: &Part| {
        let mut factors = Vec::new();
        for factor @ (atom, q) in &part.factors {
            let Some(t) = squared_cosine(factor) else {
                factors.push(factor.clone());
                continue;
            };
            let square = Term::int(1) - Function::Sin.of(t).raised(2);
            factors.push((Atom::Base(square), (q / 2).floor()));
            factors.push((atom.clone(), q % 2));
        }
        Term::product(part.coefficient.clone(), factors)
    };
    term.parts().iter().map(with_sines).sum::<Term>().distribute()
}

impl Domain<'_> {
    /// The term with `values` put for atoms, all at once, and simplified on this domain.
    pub fn rewrite(&self, term: &Term, values: Values, form: Form) -> Checked<Term> {
        let sum = self.rewrite_parts(term, values, form)?;
        match form {
            Form::Simplified => Ok(sum),
            Form::Expanded => limited(multiplied_out(&sum)),
        }
    }

    pub fn simplify(&self, term: &Term) -> Checked<Term> {
        self.rewrite(term, &[], Form::Simplified)
    }

    pub fn expand(&self, term: &Term) -> Checked<Term> {
        self.rewrite(term, &[], Form::Expanded)
    }

    /// The term with `value` put for the variable x.
    pub fn put(&self, term: &Term, x: usize, value: &Term) -> Checked<Term> {
        self.rewrite(term, &[(Atom::Variable(x), value.clone())], Form::Simplified)
    }

    /// Whether the two are shown to be equal, wherever both are defined.
    ///
    /// Their difference is its common factor times a quotient, so it is zero if the quotient is.
    pub fn equal(&self, a: &Term, b: &Term) -> Checked<bool> {
        let mut difference = self.expand(&(a - b))?;
        for _ in 0..CLEARINGS {
            self.poll()?;
            let quotient = difference.times_each(&difference.common_factor().inverse());
            difference = limited(multiplied_out(&quotient))?;
        }
        Ok(difference.is_zero())
    }

    /// Like [`Self::rewrite`], but the outermost products are not multiplied out.
    fn rewrite_parts(&self, term: &Term, values: Values, form: Form) -> Checked<Term> {
        let mut products = Vec::new();
        let mut size = 0;
        for part in term.parts() {
            let mut coefficient = part.coefficient.clone();
            let mut factors = Vec::new();
            for factor in &part.factors {
                let power = self.rewrite_factor(factor, values, form)?.as_part();
                coefficient = times(&coefficient, &power.coefficient);
                factors.extend(power.factors);
            }
            let product = limited(Term::product(coefficient, factors))?;
            size += product.shape().size;
            ensure(size <= MAX_SIZE_BEFORE_CANCELLING, Reason::Beyond(Limit::Size))?;
            products.push(product);
        }
        limited(products.into_iter().sum())
    }

    fn rewrite_factor(&self, (atom, q): &Factor, values: Values, form: Form) -> Checked<Term> {
        self.poll()?;
        let base = self.rewrite_atom(atom, values, form)?;
        let power = |base: &Term| self.power(base, &Term::constant(rational(*q)));
        Ok(match form {
            Form::Simplified => power(&base),
            Form::Expanded if q.is_integer() => power(&self.factored(&base)),
            Form::Expanded => {
                let [number, rest] = self.factored(&base).content();
                power(&number) * power(&rest)
            }
        })
    }

    /// A sum as its common factor times a sum of a fixed sign, so that multiples of one sum look alike.
    fn factored(&self, term: &Term) -> Term {
        if term.parts().len() < 2 {
            return term.clone();
        }
        let common = term.common_factor();
        let rest = term.times_each(&common.inverse()).distribute();
        let range = self.range(&rest);
        if !range.is_nonnegative() && (rest.ends_with_minus() || range.is_nonpositive()) {
            -common.times(&(-rest).as_part())
        } else {
            common.times(&rest.as_part())
        }
    }

    fn rewrite_atom(&self, atom: &Atom, values: Values, form: Form) -> Checked<Term> {
        if let Some((_, value)) = values.iter().find(|(own, _)| own == atom) {
            return if form == Form::Expanded { self.expand(value) } else { Ok(value.clone()) };
        }
        let inner = |t| self.rewrite(t, values, form);
        Ok(match atom {
            Atom::Variable(_) | Atom::Index(_) | Atom::Pi => atom.term(),
            Atom::Base(t) => inner(t)?,
            Atom::Call(function, t) => {
                let argument = match t.parts() {
                    _ if form == Form::Simplified || !function.splits_products() => inner(t)?,
                    [_] => self.rewrite_parts(t, values, form)?,
                    _ => self.factored(&inner(t)?),
                };
                function.simplified(&argument, self, form)
            }
            Atom::Binom(n, k) => self.binom(&inner(n)?, &inner(k)?, form),
            Atom::Power(a, b) => self.power(&inner(a)?, &inner(b)?),
            Atom::Binder(binder) => {
                let from = binder.from.as_ref().map(inner).transpose()?;
                let to = binder.to.as_ref().map(inner).transpose()?;
                let inside = self.between(binder.kind, from.as_ref(), to.as_ref());
                let index = (binder.index(), Term::variable(self.dimension()));
                let values = [&[index], values].concat();
                let body = inside.rewrite(&binder.body, &values, Form::Simplified)?;
                self.bind(Binder { kind: binder.kind, from, to, body }, form)?
            }
        })
    }

    /// The sum or integral whose body is written in the next new variable.
    pub fn bind(&self, mut binder: Binder, form: Form) -> Checked<Term> {
        let mut outside = Term::int(1);
        let mut inhabited = true;
        if let Some(mut length) = binder.length() {
            if length.is_zero() || (binder.is_sum() && self.nonnegative(&-&length)) {
                return Ok(Term::int(0));
            }
            if binder.is_sum() {
                if let Some(terms) = self.written_out(&binder, &length, form)? {
                    return Ok(terms);
                }
            } else if !self.nonnegative(&length) && self.nonnegative(&-&length) {
                std::mem::swap(&mut binder.from, &mut binder.to);
                outside = -outside;
                length = -length;
            }
            inhabited = self.positive(&length);
        }
        if binder.body.is_zero() {
            return Ok(binder.body);
        }
        // A constant factor moves out only if the range is never empty, since on an empty range it need
        // not be defined. And where it is zero, the rest must still converge.
        let x = self.dimension();
        let (varying, fixed) = binder.body.separate(x);
        if inhabited
            && (binder.is_finite_sum()
                || self.range(&fixed).nonzero
                || self.is_bounded(&binder, &varying))
        {
            binder.body = varying;
            outside = outside * fixed;
        }
        limited(outside * binder.closed(x).term())
    }

    /// Whether the binder's limits are finite, and `body`, in the next new variable, is bounded there.
    pub(in crate::claim) fn is_bounded(&self, binder: &Binder, body: &Term) -> bool {
        let (Some(from), Some(to)) = (&binder.from, &binder.to) else { return false };
        self.between(binder.kind, Some(from), Some(to)).range(body).interval.is_bounded()
    }

    /// The terms of a sum, if their number `count` is a small constant.
    fn written_out(&self, sum: &Binder, count: &Term, form: Form) -> Checked<Option<Term>> {
        let most = if form == Form::Expanded { MAX_WRITTEN_OUT_EXPANDED } else { MAX_WRITTEN_OUT };
        let affordable = |count: &usize| {
            let cost = (sum.body.shape().size + 1) * COST_OF_WRITING_OUT;
            *count <= most && count * cost <= self.summable
        };
        let count = count.as_constant().and_then(|count| count.to_integer().to_usize());
        let (Some(from), Some(count)) = (&sum.from, count.filter(affordable)) else {
            return Ok(None);
        };
        let mut inner = self.clone();
        inner.summable /= count.max(1);
        let mut terms = Vec::new();
        let mut size = 0;
        for offset in 0..count {
            let index = (Atom::Variable(self.dimension()), from + Term::int(offset as i64));
            let term = inner.rewrite(&sum.body, &[index], form)?;
            size += term.shape().size;
            ensure(size <= MAX_SIZE, Reason::Beyond(Limit::Size))?;
            terms.push(term);
        }
        limited(terms.into_iter().sum()).map(Some)
    }
}
