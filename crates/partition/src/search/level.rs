//! What an engine is asked for, and what it hands back.

use super::circuit::Circuit;
use super::gates::Simplification;
use super::pace::Backlog;
use super::problem::ClauseId;
use orthant_cnf::{Assignment, Hint, Lemmas, Var};
use orthant_numeric::budget::{Limit, Meter};

/// How much of its work a search remembers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    /// The assignments found.
    Orthants,
    /// Also why there is no model, if there is none, as a hint for a solver.
    Refutation,
    /// Also why there are no other assignments, for a certificate.
    Proof,
}

/// Assignments that all violate the same clauses.
pub struct Leaf {
    pub violated: Vec<ClauseId>,
    pub circuit: Circuit,
}

/// A node in the record of a tree, whose root comes first.
#[derive(Clone, Copy)]
pub enum Step {
    Closed,
    /// The place of the child in which the variable is true. The other child follows it.
    Split(Var, u32),
    /// The place of its leaf.
    Counted(u32),
}

/// The nodes of a tree, each before its children.
pub fn preorder(steps: &[Step]) -> impl Iterator<Item = Step> {
    let mut waiting = vec![0];
    std::iter::from_fn(move || {
        let step = steps[waiting.pop()? as usize];
        if let Step::Split(_, first) = step {
            waiting.extend([first + 1, first]);
        }
        Some(step)
    })
}

/// Why a level's leaves hold all its assignments.
#[derive(Default)]
pub enum Evidence {
    /// None was kept.
    #[default]
    None,
    Tree(Vec<Step>),
    /// The lemmas behind each leaf.
    Sets(Vec<Lemmas>),
    /// A solver's refutation, which the checker has accepted.
    Solver,
}

/// All the assignments up to one cost.
#[derive(Default)]
pub struct Level {
    pub leaves: Vec<Leaf>,
    pub evidence: Evidence,
    /// At cost zero, the leaves may be about a simpler problem with as many models.
    pub simplification: Option<Simplification>,
    /// At cost zero, why there is no model.
    pub refutation: Option<Hint>,
}

pub trait Engine: Send + Sync {
    /// Works until the level is complete. After a limit, another call goes on.
    fn advance(&mut self, meter: &mut Meter) -> Result<Level, Limit>;

    /// The first few assignments that it has come across. Each is handed over once.
    fn take_found(&mut self) -> Vec<Assignment>;

    /// Offers a model that was found elsewhere.
    fn suggest(&mut self, _model: &Assignment) {}

    /// Whether it looks like completing the level, judged after a fair start.
    fn is_promising(&self) -> bool;

    /// The work that it has not begun, if it can tell.
    fn backlog(&self) -> Option<Backlog>;
}
