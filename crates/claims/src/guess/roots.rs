//! Closed forms for the values of a variable at which a term may be zero.

use std::collections::BTreeMap;

use super::functions::preimages;
use super::polynomial::repeated_factor;
use crate::work;
use orthant_checker::claim::kernel::{Atom, Domain, Exponent, Term, is_even, rational};

/// How many times a variable is isolated before giving up.
const MAX_STEPS: u32 = 6;
/// The largest term that is solved. A root of a larger one would be too long to be of use.
const MAX_SIZE: usize = 400;

/// The term as a sum of products that mention x, each with a coefficient that does not.
pub fn collect(term: &Term, x: usize) -> BTreeMap<Term, Term> {
    let mut groups = BTreeMap::<Term, Term>::new();
    for (varying, fixed) in term.parts().iter().map(|part| part.term().separate(x)) {
        groups.entry(varying).and_modify(|sum| *sum = &*sum + &fixed).or_insert(fixed);
    }
    groups
}

/// Some roots in x. They need not be all, and may be undefined.
pub fn roots(domain: &Domain, term: &Term, x: usize) -> Vec<Term> {
    let mut solver = Solver { domain, x, found: Vec::new() };
    solver.solve(term, MAX_STEPS);
    let shorter = |root: Term| {
        domain
            .expand(&root)
            .ok()
            .filter(|other| other.shape().size < root.shape().size)
            .unwrap_or(root)
    };
    solver
        .found
        .into_iter()
        .map(|root| if root.shape().depth > 1 { shorter(root) } else { root })
        .collect()
}

struct Solver<'a> {
    domain: &'a Domain,
    x: usize,
    found: Vec<Term>,
}

impl Solver<'_> {
    fn solve(&mut self, term: &Term, steps: u32) {
        if !term.mentions(self.x) || steps == 0 || term.shape().size > MAX_SIZE {
            return;
        }
        work::spend(4 * term.shape().size);
        let groups = collect(term, self.x);
        if groups.len() == 2 && groups.contains_key(&Term::int(1)) {
            return self.solve_groups(groups, steps);
        }
        let common = term.common_factor();
        for (atom, _) in common.factors.iter().filter(|(_, q)| *q > 0.into()) {
            self.invert(atom, &Term::int(0), steps);
        }
        let rest = term.times_each(&common.inverse());
        let before = self.found.len();
        self.solve_groups(collect(&rest, self.x), steps);
        let expanded = rest.distribute();
        if self.found.len() == before && expanded != rest {
            self.solve(&expanded, steps - 1);
        } else if self.found.len() == before
            && let Some((repeated, _)) = repeated_factor(&rest, self.x)
        {
            self.solve(&repeated, steps - 1);
        }
    }

    fn solve_groups(&mut self, groups: BTreeMap<Term, Term>, steps: u32) {
        match &Vec::from_iter(groups)[..] {
            [(u, a), (v, b)] => self.isolate(&(v * u.raised(-1)), &-&(a * b.raised(-1)), steps),
            [(one, c), first, second] if *one == Term::int(1) => {
                let orders = [(first, second), (second, first)];
                let Some(((v, b), (_, a))) =
                    orders.into_iter().find(|(low, high)| low.0.raised(2) == high.0)
                else {
                    return;
                };
                let discriminant = (b.raised(2) - Term::int(4) * a * c).distribute();
                for root in self.nth_roots(&discriminant, 2.into()) {
                    self.isolate(v, &((root - b) * (Term::int(2) * a).raised(-1)), steps);
                }
            }
            _ => {}
        }
    }

    /// The bases whose q-th power is `value`.
    fn nth_roots(&self, value: &Term, q: Exponent) -> Vec<Term> {
        let root = |value: &Term| self.domain.power(value, &Term::constant(rational(q.recip())));
        match self.domain.positive(&-value) {
            _ if q.recip().is_integer() && q.is_integer() => vec![root(value)],
            true if q.is_integer() && !is_even(q) => vec![-&root(&-value)],
            true => Vec::new(),
            false if is_even(q) => vec![root(value), -&root(value)],
            false => vec![root(value)],
        }
    }

    fn isolate(&mut self, product: &Term, value: &Term, steps: u32) {
        match &product.as_part().factors[..] {
            [(atom, q)] => {
                self.nth_roots(value, *q).iter().for_each(|root| self.invert(atom, root, steps))
            }
            _ if self.domain.positive(product) && self.domain.positive(value) => {
                self.solve(&(self.domain.log(product) - self.domain.log(value)), steps - 1);
            }
            _ => {}
        }
    }

    fn invert(&mut self, atom: &Atom, value: &Term, steps: u32) {
        match atom {
            Atom::Variable(x) if *x == self.x && !self.found.contains(value) => {
                self.found.push(value.clone())
            }
            Atom::Base(t) => self.solve(&(t - value), steps - 1),
            Atom::Call(function, t) => {
                for argument in preimages(*function, value, self.domain) {
                    self.solve(&(t - argument), steps - 1);
                }
            }
            _ => {}
        }
    }
}
