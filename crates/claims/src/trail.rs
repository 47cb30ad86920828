//! Leads a counterexample to a premise back to the goal at the root of a search.

use crate::precise;
use orthant_checker::arith::Precision;
use orthant_checker::certificate::claim::{Side, Step};
use orthant_checker::claim::kernel::{Atom, Function, Goal, Term};

/// The substitutions that lead from the root to a goal whose counterexamples are the root's too.
#[derive(Clone, Default)]
pub struct Trail(Vec<(usize, Term)>);

impl Trail {
    /// Whether the goal is in the root's own variables.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The point of the root that a point of the goal stands for.
    pub fn lead_back(&self, at: Precision, point: &[Term]) -> Option<Vec<Term>> {
        let mut values = precise::closed(at, point)?;
        for (x, old_value) in self.0.iter().rev() {
            values.push(old_value.clone());
            values = precise::closed(at, &values)?;
            values.swap_remove(*x);
        }
        Some(values)
    }

    /// The trail of the premise that is `from_last` places before the last, if the goal is false
    /// wherever that premise is.
    pub fn follow(&self, goal: &Goal, step: &Step, from_last: usize) -> Option<Self> {
        let substitution = match (step, from_last) {
            (Step::Replace { variable, value } | Step::Change { variable, old: value, .. }, 0) => {
                Some((*variable, goal.read(value)?))
            }
            (Step::Divide { variable, by }, _) => {
                let remainder = Term::variable(goal.domain.dimension());
                Some((*variable, Term::int((*by).into()) * Term::variable(*variable) + remainder))
            }
            // The goal at the end of the way.
            (Step::Monotone { variable, end, open: false, .. }, 1) => {
                Some((*variable, goal.read(end.at.as_ref()?)?))
            }
            _ if gives_something_away(goal, step) => return None,
            (Step::Split(_), 1) | (_, 0) => None,
            _ => return None,
        };
        Some(Self(self.0.iter().cloned().chain(substitution).collect()))
    }
}

/// Whether the step's last premise can be false although the goal is true.
fn gives_something_away(goal: &Goal, step: &Step) -> bool {
    match step {
        Step::Sum(_) | Step::Contradict(_) | Step::Quadrature { .. } | Step::Estimate { .. } => {
            true
        }
        Step::Monotone { .. } | Step::Concave { .. } | Step::Induct { .. } => true,
        Step::Primitive { side, .. } => *side != Side::Equal,
        Step::Name(atom) => matches!(goal.atoms()[*atom], Atom::Call(Function::Factorial, _)),
        _ => false,
    }
}
