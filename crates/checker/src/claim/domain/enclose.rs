//! The range of a term over a domain.
//!
//! A range holds the term's value at each point of the domain where the term is defined. If there is no
//! such point, any range is right.

use std::collections::BTreeMap;

use num_traits::{One, Signed};

use super::{Domain, Inside};
use crate::arith::Rational;
use crate::claim::range::Range;
use crate::claim::term::{Atom, Binder, Factor, Part, Term};

/// Each level of nested sums gets this much less than its fair share, for the cost of opening them.
const NESTING_OVERHEAD: usize = 4;

impl Domain<'_> {
    pub fn range(&self, term: &Term) -> Range {
        let groups = self.groups(term).into_iter();
        let values = groups.map(|(factors, scale)| &scale * &self.product_range(&factors));
        let mut range = values.reduce(|a, b| &a + &b).unwrap_or_else(|| self.at.int(0).into());
        for hypothesis in &self.hypotheses {
            // The term is λh + r for a hypothesis h ≥ 0, so it lies on one side of r.
            if let Some((ratio, rest)) = hypothesis.relate(term) {
                let allowed = hypothesis.allowed(self.at);
                let side = if ratio.is_positive() { allowed } else { -&allowed };
                range = range.meet(&(&side + &self.number(&rest))).unwrap_or(range);
            }
        }
        range
    }

    /// The term as a sum of products of factors with variables, each with the range of its constant
    /// coefficient. This gives n · log 2 − n a sign.
    pub(super) fn groups(&self, term: &Term) -> BTreeMap<Vec<Factor>, Range> {
        let mut groups = BTreeMap::<_, Range>::new();
        for Part { factors, coefficient } in term.parts() {
            let (constant, varying): (Vec<_>, Vec<_>) =
                factors.iter().cloned().partition(|(atom, _)| atom.is_closed());
            let constants = constant.iter().map(|factor| self.constant_range(factor));
            let scale = constants.fold(self.number(coefficient), |scale, next| &scale * &next);
            groups.entry(varying).and_modify(|sum| *sum = &*sum + &scale).or_insert(scale);
        }
        groups
    }

    pub(in crate::claim) fn number(&self, q: &Rational) -> Range {
        if q.is_integer() { self.at.integer(q.numer()) } else { self.at.rational(q) }.into()
    }

    /// The range of a factor, with what is on record of its atom.
    pub(in crate::claim) fn factor_range(&self, factor: &Factor) -> Range {
        if factor.0.is_closed() { self.constant_range(factor) } else { self.power_range(factor) }
    }

    /// The range of a factor without variables, which is computed once.
    fn constant_range(&self, factor: &Factor) -> Range {
        if let Some(known) = self.constants.borrow().get(factor) {
            return known.clone();
        }
        // The cache serves every domain, so no hypothesis of this one may enter it.
        let blank =
            Self { constants: self.constants.clone(), ..Self::new(self.at, self.interrupt) };
        let range = blank.power_range(factor);
        self.constants.borrow_mut().insert(factor.clone(), range.clone());
        range
    }

    pub(super) fn product_range(&self, factors: &[Factor]) -> Range {
        let ranges = factors.iter().map(|factor| self.power_range(factor));
        let range = ranges.reduce(|a, b| &a * &b).unwrap_or_else(|| self.at.int(1).into());
        if factors.len() > 1 { self.with_record(factors, range) } else { range }
    }

    fn with_record(&self, product: &[Factor], range: Range) -> Range {
        self.ranges.get(product).and_then(|known| known.meet(&range)).unwrap_or(range)
    }

    pub(super) fn power_range(&self, (atom, q): &Factor) -> Range {
        if self.poll().is_err() {
            return self.at.entire().into();
        }
        self.with_record(&[(atom.clone(), One::one())], self.atom_range(atom)).power(*q)
    }

    fn atom_range(&self, atom: &Atom) -> Range {
        match atom {
            Atom::Variable(_) | Atom::Index(_) => self.at.entire().into(),
            Atom::Pi => self.at.pi().into(),
            Atom::Base(t) => self.range(t),
            Atom::Call(function, t) => function.range(t, self),
            Atom::Binom(n, _) if self.nonnegative(n) => Range::nonnegatives(self.at),
            Atom::Binom(..) => self.at.entire().into(),
            Atom::Power(base, exponent) => {
                // The size is |base|^exponent, and the sign is open unless the base is ≥ 0.
                let base = self.range(base);
                let size = base.interval.abs().pow(&self.range(exponent).interval);
                let size = size.unwrap_or_else(|_| self.at.entire().abs());
                base.mapped(if base.is_nonnegative() { size } else { size.hull(&-&size) })
            }
            Atom::Binder(binder) => self.binder_range(binder),
        }
    }

    /// The length of the range times the mean of the body.
    ///
    /// What is known inside holds only at the points where the range is not empty. At the others the
    /// length is 0, which the product then contains.
    fn binder_range(&self, binder: &Binder) -> Range {
        let inside = self.open(binder);
        let length = match binder.length() {
            None => Range::positives(self.at),
            Some(length) if !binder.is_sum() => self.range(&length),
            Some(count) => match self.indices(binder, &inside) {
                Some(indices) => return self.add_up(inside, indices),
                None => self.range(&count).interval.max(&self.at.int(0)).into(),
            },
        };
        &inside.domain.range(&inside.body).filled() * &length
    }

    /// The first index of a sum and the number of its terms, if they are known and few enough.
    fn indices(&self, sum: &Binder, inside: &Inside) -> Option<(i64, usize)> {
        let value = |limit: &Option<Term>| {
            let range = self.range(limit.as_ref()?).interval;
            range.lo().to_i64().filter(|_| range.is_point())
        };
        let first = value(&sum.from)?;
        let count = usize::try_from(i128::from(value(&sum.to)?) - i128::from(first) + 1).ok()?;
        let symbols = count.saturating_mul(inside.body.shape().size + 1);
        (symbols <= self.summable).then_some((first, count))
    }

    fn add_up(&self, inside: Inside, (first, count): (i64, usize)) -> Range {
        let Inside { mut domain, x, body } = inside;
        domain.summable /= count.max(1) * NESTING_OVERHEAD;
        domain.hypotheses.retain(|hypothesis| !hypothesis.term.mentions(x));
        let mut total = Range::from(self.at.int(0));
        for k in (0..count as i64).map(|offset| first + offset) {
            domain.record(vec![(Atom::Variable(x), One::one())], self.at.int(k).into());
            total = &total + &domain.range(&body);
        }
        total
    }
}
