//! The search's side of the checker's kernel.

use std::cell::RefCell;
use std::collections::BTreeSet;

use crate::{limits, work};
use orthant_checker::certificate::claim::{Claim, Statement, Step, Witness};
use orthant_checker::claim::kernel::{
    self, Aim, Approach, Atom, Binder, Destination, Domain, Factor, Goal, Growth, Sort, Term,
};
use orthant_checker::claim::{Fault, Reason};

/// The precision at which a search starts.
pub const LEAST_BITS: u32 = 64;
/// The most parts that a power is multiplied out to. The time for that is not counted as work.
const MAX_PARTS_OF_POWER: f64 = 500.0;

/// A certificate that has no steps yet.
pub fn blank(statement: &Statement, witness: Option<Witness>, bits: u32) -> Claim {
    Claim { statement: statement.clone(), witness, bits, steps: Vec::new(), limits: Vec::new() }
}

/// The first goals of a certificate.
pub fn open(claim: &Claim) -> Result<Vec<Goal>, Reason> {
    kernel::open(claim, work::interrupt(), &limits::plan)
}

/// Has the checker replay the steps, and writes the plans that its limits took into the certificate.
pub fn replay(claim: &mut Claim) -> Result<(), Fault> {
    let plans = RefCell::new(Vec::new());
    let record = |approach: &Approach, term: &Term| {
        let plan = limits::plan(approach, term);
        plans.borrow_mut().push(plan.clone());
        plan
    };
    kernel::replay(claim, work::interrupt(), &record)?;
    claim.limits = plans.into_inner();
    while claim.limits.pop_if(|plan| plan.is_empty()).is_some() {}
    Ok(())
}

/// The premises of a step, if it applies. Building them takes work that the checker's polls do not show.
pub fn premises(goal: &Goal, step: &Step) -> Option<Vec<Goal>> {
    let expands = matches!(step, Step::Simplify { expand: true } | Step::Change { .. });
    if expands && is_bulky(subject(goal)) {
        return None;
    }
    let premises = goal.apply(step).ok()?;
    work::spend(premises.iter().map(|premise| subject(premise).shape().size).sum());
    Some(premises)
}

/// Whether the term has a power of a sum in several variables that is too large to multiply out.
pub fn is_bulky(term: &Term) -> bool {
    all_factors(term).iter().any(|(atom, q)| {
        let Atom::Base(sum) = atom else { return false };
        // The n-th power of m parts has binom(n + m − 1, m − 1) parts.
        let ratio = |i: usize| 1.0 + q.to_integer() as f64 / i as f64;
        let parts: f64 = (1..sum.parts().len()).map(ratio).product();
        *q > 2.into() && sum.shape().variables.count_ones() > 1 && parts > MAX_PARTS_OF_POWER
    })
}

/// The last premise of a step, which for most rules is the goal in a new form.
pub fn after(goal: &Goal, step: &Step) -> Option<Goal> {
    premises(goal, step)?.pop()
}

/// The step that closes the goal at once, if there is one.
pub fn closing_step(goal: &Goal) -> Option<Step> {
    [Step::Bound, Step::Converge].into_iter().find(|step| goal.apply(step).is_ok())
}

/// The term that the goal is about.
pub fn subject(goal: &Goal) -> &Term {
    match &goal.aim {
        Aim::Sign(fact) => &fact.term,
        Aim::Convergence(binder) => &binder.body,
    }
}

/// The factors of a term at every depth, outside the bodies of binders.
pub fn all_factors(term: &Term) -> BTreeSet<Factor> {
    let mut factors = BTreeSet::new();
    term.collect_factors(&mut factors);
    factors
}

/// The term as its common factor, with all denominators, times the rest. That often shows its sign.
pub fn as_product(term: &Term) -> Term {
    let common = term.common_factor();
    common.term() * term.times_each(&common.inverse()).distribute()
}

/// The integral that the atom is, if it is one.
pub fn as_integral(atom: &Atom) -> Option<&Binder> {
    match atom {
        Atom::Binder(binder) if !binder.is_sum() => Some(binder),
        _ => None,
    }
}

/// The growth of a term as the real variable x goes to a destination.
pub fn growth(domain: &Domain, term: &Term, x: usize, to: &Destination) -> Option<Growth> {
    Some(domain.asymptotics(term, (x, Sort::Real), to, &limits::plan)?.growth)
}

/// The limit of a term as the real variable x goes to a destination.
pub fn limit(domain: &Domain, term: &Term, x: usize, to: &Destination) -> Option<Term> {
    domain.asymptotics(term, (x, Sort::Real), to, &limits::plan)?.limit()
}
