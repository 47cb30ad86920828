//! A certificate's derivation with the goal of each step, for those who translate it.
//!
//! All of this must run inside [`on_own_thread`], which gives it a budget and a deep stack.

use orthant_checker::certificate::claim::{Claim, Step};
use orthant_checker::claim::kernel::{Destination, Domain, Goal, Sort, Term};

pub use crate::goals::open;
use crate::limits;
pub use crate::work::on_own_thread;
pub use crate::write::postfix;

/// A goal, the step that is taken on it, and the derivations of that step's premises.
pub struct Tree<'a> {
    pub goal: Goal,
    pub step: &'a Step,
    pub premises: Vec<Tree<'a>>,
}

/// The derivation of each of the certificate's first goals, unless a step fails or the time runs out.
pub fn trees(claim: &Claim) -> Option<Vec<Tree<'_>>> {
    grow(open(claim).ok()?, &mut claim.steps.iter())
}

fn grow<'a>(goals: Vec<Goal>, steps: &mut std::slice::Iter<'a, Step>) -> Option<Vec<Tree<'a>>> {
    let tree = |goal: Goal| {
        let step = steps.next()?;
        let premises = grow(goal.apply(step).ok()?, steps)?;
        Some(Tree { goal, step, premises })
    };
    goals.into_iter().map(tree).collect()
}

/// The limit that the checker finds for a term as a variable of this sort goes to a destination.
pub fn limit(domain: &Domain, term: &Term, x: (usize, Sort), to: &Destination) -> Option<Term> {
    domain.asymptotics(term, x, to, &limits::plan)?.limit()
}
