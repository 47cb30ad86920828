//! Moves that give something away: they write a goal as a sum of easier ones.

use std::collections::BTreeMap;

use super::Site;
use crate::guess::Approx;
use orthant_checker::certificate::claim::Step;
use orthant_checker::claim::kernel::{Atom, Fact, Part, Term};

/// The most parts of a term that are compared with each other.
const MAX_PARTS: usize = 24;

impl Site {
    pub(super) fn estimates(&mut self) {
        if self.term.parts().len() > MAX_PARTS {
            return;
        }
        for hypothesis in self.domain().hypotheses.clone() {
            self.subtract(&hypothesis);
        }
        self.share();
        self.pair();
        for x in self.variables.clone() {
            self.relax(x);
        }
    }

    fn offer_sum(&mut self, weight: f64, terms: &[Term]) {
        self.offer(weight, Step::Sum(terms.iter().map(|term| self.hint(term)).collect()));
    }

    /// Takes away a multiple of a hypothesis that cancels one of its atoms or parts.
    fn subtract(&mut self, hypothesis: &Fact) {
        let (own, shape) = (&hypothesis.term, hypothesis.term.shape());
        let linear = own.parts().iter().all(|part| {
            part.factors.len() < 2
                && part.term().shape().depth < 2
                && part.factors.iter().all(|f| f.1 == 1.into())
        });
        if (linear && shape.variables.count_ones() < 2)
            || shape.variables & !self.term.shape().variables != 0
        {
            return;
        }
        let mut multiples = Vec::new();
        let having = |term: &Term, atom: &Atom| {
            let parts =
                term.parts().iter().filter(|part| part.factors.iter().any(|(own, _)| own == atom));
            Term::sum(parts.cloned()).times_each(&atom.term().as_part().inverse())
        };
        for part in own.parts().iter().rev() {
            let alike = self.term.parts().iter().filter(|other| {
                other.factors == part.factors
                    || part.factors.iter().any(|(a, _)| matches!(a, Atom::Exp(_)))
            });
            multiples.extend(alike.map(|other| other.times(&part.inverse())));
            for (atom, _) in part.factors.iter().filter(|(atom, _)| !matches!(atom, Atom::Base(_)))
            {
                let (above, below) = (having(&self.term, atom), having(own, atom));
                multiples.push(above * below.raised(-1));
            }
        }
        multiples.sort();
        multiples.dedup();
        multiples.retain(|multiple| !multiple.is_zero() && self.domain().nonnegative(multiple));
        let mut weight = if linear { 3.0 } else { 0.4 };
        for multiple in multiples.into_iter().take(4) {
            let Ok(rest) =
                self.domain().expand(&(&self.term - own.times_each(&multiple.as_part())))
            else {
                continue;
            };
            if self.seems_nonnegative(&rest) {
                let mut terms = [rest, multiple * own];
                terms.rotate_left(usize::from(hypothesis.strict));
                self.offer_sum(weight, &terms);
                weight *= 2.0;
            }
        }
    }

    /// Sets each negative part against a share of the positive part that exceeds it the most.
    fn share(&mut self) {
        let [positive, mut negative, mixed] = self.parts_by_sign();
        negative.extend(mixed);
        if negative.is_empty() && positive.len() > 1 {
            // Any of the parts may be the one that is never zero.
            let mut terms: Vec<Term> = positive.iter().map(Part::term).collect();
            terms.sort_by_key(|term| {
                self.values(term).iter().filter(|value| !value.is_positive()).count()
            });
            return self.offer_sum(0.3, &terms);
        }
        if self.term.parts().len() < 3 || self.variables.is_empty() {
            return;
        }
        let sizes: Vec<Vec<Approx>> =
            positive.iter().map(|part| self.values(&part.term())).collect();
        let mut claims = BTreeMap::<usize, Vec<(Term, f64)>>::new();
        let load = |claims: &BTreeMap<usize, Vec<(Term, f64)>>, i| {
            claims.get(&i).into_iter().flatten().map(|c| c.1).sum::<f64>()
        };
        for part in negative.iter().rev() {
            let values = self.values(&-&part.term());
            let ratio = |(n, p): (&Approx, &Approx)| {
                if p.is_zero() && n.is_positive() { f64::INFINITY } else { (*n / *p).to_f64() }
            };
            let needs = sizes
                .iter()
                .map(|size| values.iter().zip(size).map(ratio).fold(0.0, f64::max))
                .enumerate();
            let Some((index, need)) = needs
                .min_by(|a, b| (a.1 + load(&claims, a.0)).total_cmp(&(b.1 + load(&claims, b.0))))
            else {
                return;
            };
            claims.entry(index).or_default().push((part.term(), need));
            if load(&claims, index) > 1.0 + 1e-9 {
                return;
            }
        }
        let mut terms = Vec::new();
        for (index, part) in positive.iter().enumerate() {
            let (own, mut left) = (claims.get(&index).map_or(&[][..], Vec::as_slice), Term::int(1));
            let spare = (1.0 - load(&claims, index)).max(0.0) / own.len() as f64;
            for (negative, need) in own.iter().skip(1) {
                let simplest = |least: f64, most: f64| {
                    Approx::from(need + least * spare - 1e-12)
                        .simplest_up_to((need + most * spare + 1e-12).into())
                };
                // With little to spare, the true share is likely a simple fraction that no sample reached.
                let share =
                    if spare < 0.05 { simplest(0.0, own.len() as f64) } else { simplest(0.7, 1.0) };
                left = left - &share;
                terms.push(share * part.term() + negative);
            }
            terms.push(
                own.iter().take(1).fold(left * part.term(), |sum, (negative, _)| sum + negative),
            );
        }
        terms.sort_by_key(|term| {
            self.strict && self.values(term).iter().any(|value| !value.is_positive())
        });
        self.offer_sum(1.0, &terms);
    }

    /// Sets each part that may be negative against two whose geometric mean it is.
    fn pair(&mut self) {
        let [positive, negative, mixed] = self.parts_by_sign();
        let pairs = || (0..positive.len()).flat_map(|i| (0..i).map(move |j| [i, j]));
        let (mut chosen, mut uses) = (Vec::new(), vec![0; positive.len()]);
        for part in negative.iter().chain(&mixed) {
            let square = part.times(part).as_part().factors;
            let fitting = pairs()
                .filter(|[i, j]| positive[*i].times(&positive[*j]).as_part().factors == square);
            let Some(pair) = fitting.min_by_key(|[i, j]| uses[*i] + uses[*j]) else { return };
            pair.iter().for_each(|i| uses[*i] += 1);
            chosen.push((part, pair));
        }
        let share = |i: usize| positive[i].term() * Term::int(uses[i]).raised(-1);
        let unused = (0..positive.len()).filter(|i| uses[*i] == 0).map(|i| positive[i].term());
        let terms: Vec<Term> = unused
            .chain(chosen.iter().map(|(part, [i, j])| share(*i) + share(*j) + part.term()))
            .collect();
        if terms.len() > 1
            && !chosen.is_empty()
            && terms.iter().all(|term| self.seems_nonnegative(term))
        {
            self.offer_sum(0.2, &terms);
        }
    }

    /// Puts for the factors that mention x the least or the greatest value that their product takes.
    fn relax(&mut self, x: usize) {
        let (mut rest, mut given) = (Vec::new(), Vec::new());
        for part in self.term.parts().iter().map(Part::term) {
            let (varying, fixed) = part.separate(x);
            let range = self.domain().range(&varying).interval;
            let end = match () {
                () if !varying.mentions(x) => range.lo(),
                () if self.domain().nonnegative(&fixed) => range.lo(),
                () if self.domain().nonnegative(&-&fixed) => range.hi(),
                () => return,
            };
            let Some(end) = end.to_rational().map(Term::constant) else { return };
            given.extend(varying.mentions(x).then(|| &fixed * (varying - &end)));
            rest.push(fixed * end);
        }
        let rest: Term = rest.into_iter().sum();
        if self.variables.len() > 1 && self.seems_nonnegative(&rest) {
            self.offer_sum(0.6, &[&[rest], &given[..]].concat());
        }
    }
}
