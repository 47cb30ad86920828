//! Replays the proof or the refutation of a claim.
//!
//! The statement opens a stack of goals. Each step replaces the top goal by its premises, and the
//! certificate is valid when the steps and the goals end together.
//!
//! # The invariant
//!
//! A goal is about a set of points S. The set is not stored: each rule's comment says what it is.
//! When the replay reaches a goal, all earlier goals have been shown, and at every point of S:
//!
//! 1. each hypothesis of the goal is defined and true, and each range on record is right;
//! 2. **the goal's term is defined**, and so is every factor in it outside the body of a binder;
//! 3. the body of such a binder is defined between its limits, **and perhaps nowhere else**. If the
//!    range is empty, nothing at all is known of the body, not even of its constant factors.
//!
//! A *binder* is a sum or an integral. Its *body* is the summand or the integrand.
//!
//! A rule is sound if its premises keep this invariant, and if the goal holds on S once they hold on
//! their sets. It must be so for *every* S that fits the goal's description.
//!
//! There are four ways for a premise to be defined:
//!
//! | The premise has | It is defined because |
//! |---|---|
//! | The goal's points, and terms made from the goal's | Operations on terms never shrink the set where they are defined |
//! | A term from a hint | `premises/read.rs` puts the conditions for it first |
//! | New points in which a variable has moved | `premises/regular.rs` puts the conditions for it first |
//! | The goal's points in new coordinates | Each term keeps its value |
//!
//! # Where to read
//!
//! | Module | Subject |
//! |---|---|
//! | `expression`, `statement` | What a certificate says, and how it is printed |
//! | `term`, `functions` | The normal form of expressions, and the table of functions |
//! | `range`, `fact`, `domain` | What is known of a set of points, and what is evident on it |
//! | `taylor`, `growth` | Taylor coefficients, and behaviour towards a limit |
//! | `goal`, `premises`, `opening` | Goals, their conditions, and the first ones |
//! | `rules` | One function for each rule, with its premises and the reason that it is sound |

mod domain;
mod expression;
mod fact;
mod fault;
mod functions;
mod goal;
mod growth;
mod opening;
mod premises;
mod range;
mod rules;
mod statement;
mod taylor;
mod term;

use std::cell::RefCell;

use self::domain::Domain;
use self::fault::{Checked, ensure};
pub use self::fault::{Expected, Fault, Identity, Limit, Reason};
use self::goal::Goal;
use self::growth::{Approach, Planner};
pub use self::statement::Established;
use self::term::Term;
use crate::Interrupt;
use crate::arith::Precision;
use crate::certificate::claim::Claim;

/// The highest precision of a derivation, in bits. One exponential then takes some milliseconds.
pub const MAX_BITS: u32 = 8192;

/// What a search needs in order to look at goals and to try steps on them.
///
/// Nothing that it does with them can make a certificate valid, since [`verify`] starts afresh.
#[doc(hidden)]
pub mod kernel {
    pub use super::domain::{Form, Sort};
    pub use super::expression::Expression;
    pub use super::fact::Fact;
    pub use super::goal::Aim;
    pub use super::growth::{Approach, Destination, Direction, Growth, Guide};
    pub use super::term::{
        Atom, Binder, BinderKind, Exponent, Factor, Function, Part, Term, bit, exponent, is_even,
        rational,
    };

    pub type Domain = super::Domain<'static>;
    pub type Inside = super::domain::Inside<'static>;
    pub type Stretch = super::rules::Stretch<'static>;
    pub type Goal = super::Goal<'static>;

    /// The goals that prove or refute the claim. Its steps are not looked at.
    pub fn open(
        claim: &super::Claim,
        interrupt: crate::Interrupt<'static>,
        planner: super::Planner<'static>,
    ) -> Result<Vec<Goal>, super::Reason> {
        super::open(claim, interrupt, planner).map(|(_, goals)| goals)
    }

    /// [`verify`](super::verify), with the plans for limits from `planner`.
    pub fn replay(
        claim: &super::Claim,
        interrupt: crate::Interrupt,
        planner: super::Planner,
    ) -> Result<super::Established, super::Fault> {
        super::replay(claim, interrupt, planner)
    }
}

/// Replays the steps, and returns what they establish.
pub fn verify(claim: &Claim, interrupt: &Interrupt) -> Result<Established, Fault> {
    let plans = RefCell::new(claim.limits.iter());
    let next_plan = |_: &Approach, _: &Term| plans.borrow_mut().next().cloned().unwrap_or_default();
    replay(claim, *interrupt, &next_plan)
}

fn replay(claim: &Claim, interrupt: Interrupt, planner: Planner) -> Result<Established, Fault> {
    // An interrupted computation only knows less, so a failure after an interrupt says nothing.
    let unless_stopped = |fault| interrupt.poll().map_or_else(Fault::Interrupted, |()| fault);
    let (established, mut goals) = open(claim, interrupt, planner)
        .map_err(|reason| unless_stopped(Fault::Statement(reason)))?;
    goals.reverse();
    for (number, step) in (1..).zip(&claim.steps) {
        let premises = goals.pop().ok_or(Reason::NoGoal).and_then(|goal| goal.apply(step));
        let premises = premises.map_err(|reason| unless_stopped(Fault::Step(number, reason)))?;
        goals.extend(premises.into_iter().rev());
    }
    if goals.is_empty() { Ok(established) } else { Err(Fault::OpenGoals(goals.len())) }
}

fn open<'a>(
    claim: &Claim,
    interrupt: Interrupt<'a>,
    planner: Planner<'a>,
) -> Checked<(Established, Vec<Goal<'a>>)> {
    ensure(claim.bits <= MAX_BITS, Reason::Beyond(Limit::Precision))?;
    ensure(
        claim.statement.variables.len() <= rules::MAX_VARIABLES,
        Reason::Beyond(Limit::Variables),
    )?;
    let statement = Established::parse(&claim.statement, claim.witness.as_ref())?;
    let probe = claim.witness.as_ref().and_then(|witness| witness.probe.as_ref());
    let domain = Domain::new(Precision::new(claim.bits)?, interrupt);
    let goals = opening::first_goals(&statement, probe, domain, planner)?;
    Ok((statement, goals))
}
