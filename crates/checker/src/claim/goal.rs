//! Goals: what is left to show.

use std::collections::BTreeSet;

use super::domain::Domain;
use super::fact::Fact;
use super::growth::Planner;
use super::term::{Atom, Binder, Factor};

/// Something to show at every point of a set, on which it is defined.
#[derive(Clone)]
pub struct Goal<'a> {
    pub domain: Domain<'a>,
    pub aim: Aim,
    pub(super) planner: Planner<'a>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Aim {
    /// The fact holds. Its term is defined at every point.
    Sign(Fact),
    /// The series or integral converges absolutely. At every point its limits are defined, and so is
    /// its body between them.
    Convergence(Binder),
}

impl Goal<'_> {
    /// The factors of the inequality and of the hypotheses, outside binders' bodies. All are defined.
    pub(super) fn factors(&self) -> BTreeSet<Factor> {
        let mut all = BTreeSet::new();
        if let Aim::Sign(fact) = &self.aim {
            fact.term.collect_factors(&mut all);
        }
        for hypothesis in &self.domain.hypotheses {
            hypothesis.term.collect_factors(&mut all);
        }
        all
    }

    /// The atoms that a step may refer to, in order.
    pub fn atoms(&self) -> Vec<Atom> {
        let mut atoms: Vec<Atom> = self.factors().into_iter().map(|(atom, _)| atom).collect();
        atoms.dedup();
        atoms
    }
}
