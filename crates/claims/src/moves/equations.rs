//! Moves that eliminate a variable which the domain fixes.

use std::cmp::Reverse;

use super::offers::Offers;
use super::survey::Survey;
use super::weight::{DOUBTFUL, LIKELY, PROMISING};
use crate::guess::roots;
use orthant_checker::certificate::claim::Step;
use orthant_checker::claim::kernel::Term;

/// The most solutions of the hypotheses that are considered.
const MAX_SOLUTIONS: usize = 4;

/// A value that an equation gives for a variable. The best solutions come first in the order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Solution {
    /// Whether the variable is an integer, and the value does not show it.
    loses_integrality: bool,
    nonlinear: bool,
    variable: Reverse<usize>,
    value: Term,
}

fn solutions(goal: &Survey) -> Vec<Solution> {
    let domain = goal.domain();
    let mut solutions = Vec::new();
    for equation in domain.hypotheses.iter().map(|h| &h.term).filter(|h| domain.nonnegative(&-*h)) {
        for x in goal.variables.iter().copied().filter(|x| equation.mentions(*x)) {
            let nonlinear =
                equation.linear_coefficient(x).is_none_or(|c| c.as_constant().is_none());
            for value in roots(domain, equation, x) {
                let loses_integrality =
                    domain.integer[x] && !domain.is_integer(&value) && !value.is_closed();
                solutions.push(Solution {
                    loses_integrality,
                    nonlinear,
                    variable: Reverse(x),
                    value,
                });
            }
        }
    }
    solutions.sort();
    solutions.dedup();
    solutions.truncate(MAX_SOLUTIONS);
    solutions
}

/// A replacement that loses nothing, so that no other move is worth trying. Failing that, offers the
/// replacements that might help.
pub fn forced(goal: &Survey, offers: &mut Offers) -> Option<Step> {
    for &x in &goal.variables {
        let range = goal.domain().range(&Term::variable(x)).interval;
        if let Some(value) = range.lo().to_rational().filter(|_| range.is_point()) {
            return Some(Step::Replace { variable: x, value: value.to_string() });
        }
    }
    for Solution { loses_integrality, nonlinear, variable: Reverse(x), value } in solutions(goal) {
        // If x takes other values too, they are often the other sign of a square root.
        if goal.values(&(Term::variable(x) - &value)).iter().any(|gap| gap.has_sign()) {
            offers.split(LIKELY, &Term::variable(x));
            continue;
        }
        let step = Step::Replace { variable: x, value: offers.hint(&value) };
        if !nonlinear && !loses_integrality {
            return Some(step);
        }
        offers.step(
            if loses_integrality || goal.seems_identity() { DOUBTFUL } else { PROMISING },
            step,
        );
    }
    None
}
