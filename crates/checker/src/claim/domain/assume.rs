//! Adds a hypothesis to a domain, and narrows the ranges by it.

use num_traits::{One, Signed};

use super::Domain;
use crate::arith::Rational;
use crate::claim::fact::Fact;
use crate::claim::range::Range;
use crate::claim::term::{Atom, Exponent, Factor, Part, Term, is_even};

/// The most parts of a sum that are each narrowed by the others, which takes quadratic time.
const MAX_NARROWED: usize = 24;

/// Whether the fact is more than a bound on a single product of variables. Only then can it say
/// something new after another range has changed.
fn is_compound(fact: &Fact) -> bool {
    fact.term.shape().depth + fact.term.split_constant().1.len() > 2
}

/// The numbers whose q-th power lies in `power`: those ≥ 0, and those ≤ 0.
fn roots(power: &Range, q: Exponent) -> impl Iterator<Item = Range> {
    let root = |power: &Range| Some(power.nonnegative_part()?.power(q.recip()));
    let size_of_negative = match q.is_integer() {
        true if is_even(q) => root(power),
        true => root(&-power),
        false => None,
    };
    root(power).into_iter().chain(size_of_negative.map(|size| -&size))
}

impl Domain<'_> {
    /// Keeps only the points at which `fact` holds. It must be defined at all of them.
    pub fn assume(&mut self, fact: Fact) {
        let fact = self.rounded(fact);
        if self.shows(&fact.negated()) {
            self.empty = true;
        }
        if self.empty || self.hypotheses.iter().any(|old| old.implies(&fact)) {
            return;
        }
        self.hypotheses.retain(|old| !fact.implies(old));
        let variables = fact.term.shape().variables;
        let linked = |old: &&Fact| old.term.shape().variables & variables != 0 && is_compound(old);
        let linked: Vec<Fact> = self.hypotheses.iter().filter(linked).cloned().collect();
        for true_fact in [&fact].into_iter().chain(&linked) {
            self.narrow(&true_fact.term, &true_fact.allowed(self.at));
        }
        self.narrow_quotients(&fact);
        if fact.term.as_constant().is_none() {
            self.hypotheses.push(fact);
        }
    }

    /// Rounds a bound on an integer: from 2n > 3, n ≥ 2.
    fn rounded(&self, fact: Fact) -> Fact {
        let (constant, parts) = fact.term.split_constant();
        let varying = Term::sum(parts.iter().cloned());
        let unit = varying.common_number().recip();
        let whole = varying.scale(&unit);
        if parts.is_empty() || !self.is_integer(&whole) {
            return fact;
        }
        let slack = constant * unit;
        let slack = if fact.strict { slack.ceil() - Rational::one() } else { slack.floor() };
        Fact::weak(whole + Term::constant(slack))
    }

    /// Divides a comparison of two products by each that is positive: from k ≤ n, k/n ≤ 1.
    fn narrow_quotients(&mut self, fact: &Fact) {
        let parts = fact.term.parts();
        if parts.len() != 2 || parts[0].factors.is_empty() {
            return;
        }
        for part in parts {
            let size = Part { coefficient: part.coefficient.abs(), ..part.clone() };
            if self.positive(&size.term()) {
                self.narrow(&fact.term.times_each(&size.inverse()), &fact.allowed(self.at));
            }
        }
    }

    /// Records that `term` is defined and lies in `target` at every point.
    ///
    /// Each summand then lies in the target less the other summands.
    pub fn narrow(&mut self, term: &Term, target: &Range) {
        let groups: Vec<_> = self.groups(term).into_iter().collect();
        if groups.len() > MAX_NARROWED {
            return;
        }
        let value = |(factors, scale): &(Vec<Factor>, Range)| scale * &self.product_range(factors);
        let values: Vec<Range> = groups.iter().map(value).collect();
        for (index, (factors, scale)) in groups.iter().enumerate() {
            let others = values.iter().enumerate().filter(|(other, _)| *other != index);
            let wanted = others.fold(target.clone(), |wanted, (_, value)| &wanted + &-value);
            match wanted.meet(&values[index]) {
                None => self.empty = true,
                Some(met) if met != values[index] && scale.nonzero => {
                    self.narrow_product(factors, &(&met * &scale.recip()));
                }
                Some(_) => {}
            }
        }
    }

    /// Each factor lies in the target divided by the other factors, where those are not zero.
    fn narrow_product(&mut self, factors: &[Factor], target: &Range) {
        if factors.len() > 1 {
            let met = self.product_range(factors).meet(target);
            self.record(factors.to_vec(), met.unwrap_or_else(|| target.clone()));
        }
        for (index, (atom, q)) in factors.iter().enumerate() {
            let others = self.product_range(&[&factors[..index], &factors[index + 1..]].concat());
            // If the product is not zero, then no factor is.
            if others.nonzero || target.nonzero {
                self.narrow_atom(atom, roots(&(target * &others.recip()), *q));
            }
        }
    }

    /// Records that the atom lies in one of the `candidates`.
    fn narrow_atom(&mut self, atom: &Atom, candidates: impl Iterator<Item = Range>) {
        let key = (atom.clone(), One::one());
        let known = self.power_range(&key);
        let met = candidates.filter_map(|range| range.meet(&known)).reduce(|a, b| a.hull(&b));
        let Some(met) = met.and_then(|met| self.on_grid(atom, met)) else {
            self.empty = true;
            return;
        };
        if met == known {
            return;
        }
        match atom {
            Atom::Base(t) => self.narrow(t, &met),
            Atom::Call(function, t) if let Some(preimage) = function.preimage(&met) => {
                self.narrow(t, &preimage);
            }
            _ => {}
        }
        self.record(vec![key], met);
    }

    /// Moves the ends of an integer's range inwards, to integers. `None` if no integer is left.
    fn on_grid(&self, atom: &Atom, range: Range) -> Option<Range> {
        if !self.is_integer(&atom.term()) {
            return Some(range);
        }
        let least = range.interval.ceil().lo().clone();
        let greatest = range.interval.floor().hi().clone();
        range.meet(&self.at.between(least, greatest).ok()?.into())
    }
}
