//! Adds a hypothesis to a domain, and narrows the ranges by it.

use num_traits::{One, Signed};

use super::domain::{Domain, Fact};
use super::range::Range;
use super::term::{Atom, Factor, Term, is_even};
use crate::arith::Rational;

/// The most parts of a sum that are each narrowed by the others.
const MAX_NARROWED: usize = 24;

impl Domain {
    /// Keeps only the points at which `fact`, which is defined at all of them, holds.
    pub fn assume(&mut self, fact: Fact) {
        let fact = self.rounded(fact);
        if self.shows(&fact.negated()) {
            self.empty = true;
        }
        let implies = |a: &Fact, b: &Fact| {
            a.relate(&b.term).is_some_and(|(ratio, rest)| {
                ratio.is_positive()
                    && (rest.is_positive() || (!rest.is_negative() && a.strict >= b.strict))
            })
        };
        if self.empty || self.hypotheses.iter().any(|old| implies(old, &fact)) {
            return;
        }
        self.hypotheses.retain(|old| !implies(&fact, old));
        let variables = fact.term.shape().variables;
        let linked = |old: &&Fact| {
            old.term.shape().variables & variables != 0
                && old.term.shape().depth + old.term.split_constant().1.len() > 2
        };
        let again: Vec<Fact> = self.hypotheses.iter().filter(linked).cloned().collect();
        for Fact { term, strict } in [&fact].into_iter().chain(&again) {
            self.narrow(term, &Range::upwards(self.at, *strict));
        }
        // From k ≤ n, also k/n ≤ 1.
        if let parts @ [_, _] = fact.term.split_constant().1
            && fact.term.parts().len() == 2
        {
            for part in parts {
                let mut size = part.clone();
                size.coefficient = size.coefficient.abs();
                if self.positive(&size.term()) {
                    let ratio = fact.term.times_each(&size.inverse());
                    self.narrow(&ratio, &Range::upwards(self.at, fact.strict));
                }
            }
        }
        if fact.term.as_constant().is_none() {
            self.hypotheses.push(fact);
        }
    }

    /// From 2n > 3, n ≥ 2.
    fn rounded(&self, fact: Fact) -> Fact {
        let (constant, parts) = fact.term.split_constant();
        let varying = Term::sum(parts.iter().cloned());
        let unit = varying.common_factor().coefficient.recip();
        let whole = varying.scale(&unit);
        if parts.is_empty() || !self.is_integer(&whole) {
            return fact;
        }
        let slack = constant * unit;
        let slack = if fact.strict { slack.ceil() - Rational::one() } else { slack.floor() };
        Fact::weak(whole + Term::constant(slack))
    }

    /// Records that `term` lies in `target`.
    pub fn narrow(&mut self, term: &Term, target: &Range) {
        let groups: Vec<_> = self.groups(term).into_iter().collect();
        if groups.len() > MAX_NARROWED {
            return;
        }
        let values: Vec<Range> = groups.iter().map(|(f, c)| c * &self.product_range(f)).collect();
        for (index, (factors, scale)) in groups.iter().enumerate() {
            let others = values.iter().enumerate().filter(|(other, _)| *other != index);
            let wanted = others.fold(target.clone(), |wanted, (_, value)| &wanted + &-value);
            match wanted.meet(&values[index]) {
                None => self.empty = true,
                Some(met) if met != values[index] && scale.nonzero => {
                    self.narrow_product(factors, &(&met * &scale.power((-1).into())));
                }
                Some(_) => {}
            }
        }
    }

    fn narrow_product(&mut self, factors: &[Factor], target: &Range) {
        if factors.len() > 1 {
            let met = self.product_range(factors).meet(target);
            self.set(factors.to_vec(), met.unwrap_or_else(|| target.clone()));
        }
        for (index, (atom, q)) in factors.iter().enumerate() {
            let others = self.product_range(&[&factors[..index], &factors[index + 1..]].concat());
            if !others.nonzero && !target.nonzero {
                continue;
            }
            let power = target * &others.power((-1).into());
            let root = |power: &Range| Some(power.nonnegative()?.power(q.recip()));
            let negative = match q.is_integer() {
                true if is_even(*q) => root(&power),
                true => root(&-&power),
                false => None,
            };
            let key = (atom.clone(), One::one());
            let known = self.factor_range(&key);
            let roots = [root(&power), negative.map(|size| -&size)].into_iter().flatten();
            let met = roots.filter_map(|root| root.meet(&known)).reduce(|a, b| a.hull(&b));
            match met.and_then(|met| self.on_grid(atom, met)) {
                None => self.empty = true,
                Some(met) if met == known => {}
                Some(met) => {
                    match atom {
                        Atom::Base(t) => self.narrow(t, &met),
                        Atom::Exp(t) => self.narrow(t, &met.log()),
                        Atom::Log(t) => self.narrow(t, &met.exp()),
                        Atom::Abs(t) => self.narrow(t, &met.hull(&-&met)),
                        _ => {}
                    }
                    self.set(vec![key], met);
                }
            }
        }
    }

    /// Moves the ends of an integer's range inwards, to integers.
    fn on_grid(&self, atom: &Atom, range: Range) -> Option<Range> {
        if !self.is_integer(&atom.term()) {
            return Some(range);
        }
        let (lo, hi) = (range.interval.ceil().lo().clone(), range.interval.floor().hi().clone());
        range.meet(&self.at.between(lo, hi).ok()?.into())
    }
}
