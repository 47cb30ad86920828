//! A guess at what kind of formula a problem is, which shares out the work and decides nothing.

use super::problem::Problem;

/// A random formula has few binary clauses: at most one for this many longer ones.
const LONGER_PER_BINARY: usize = 4;
/// With fewer clauses for each variable, a random formula falls into components, or is none.
const LEAST_RANDOM_RATIO: usize = 3;
/// Beyond this many variables, the tree takes minutes on random 3-SAT at the threshold.
pub const MOST_VARIABLES_FOR_THE_TREE: usize = 400;
/// Above this ratio of clauses to variables, random 3-SAT has no model. The threshold is 4.27.
const MOST_SATISFIABLE_RATIO: f64 = 4.35;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Structured,
    /// Long clauses, but too few for a hard random formula.
    Loose,
    Random,
    /// Random, too large for the tree, and likely to have a model.
    LargeRandom,
}

impl Shape {
    pub fn of(problem: &Problem) -> Self {
        let [_, _, binary, ternary] = problem.widths();
        let longer = ternary + problem.wide.len();
        let ratio = longer as f64 / problem.variables as f64;
        let may_have_a_model = ratio <= MOST_SATISFIABLE_RATIO || !problem.wide.is_empty();
        if longer < LONGER_PER_BINARY * binary {
            Self::Structured
        } else if longer < LEAST_RANDOM_RATIO * problem.variables {
            Self::Loose
        } else if problem.variables > MOST_VARIABLES_FOR_THE_TREE && may_have_a_model {
            Self::LargeRandom
        } else {
            Self::Random
        }
    }
}
