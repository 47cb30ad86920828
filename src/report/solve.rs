//! The result of `solve`.

use std::fmt;

use serde::Serialize;

use super::logz::{Subject, row};
use crate::audit::check::Satisfiability;
use crate::audit::solve::{Outcome, Route, Solution};

/// One formula solved through an oracle, beside the solver's verdict.
#[derive(Clone, Debug, Serialize)]
pub struct SolveReport {
    /// The distribution.
    #[serde(flatten)]
    pub subject: Subject,
    /// The oracle.
    pub via: &'static str,
    /// The questions put to it.
    pub queries: usize,
    /// The route's verdict.
    pub verdict: Satisfiability,
    /// Whether that rests on a checked model or a certified bound.
    pub certified: bool,
    /// DIMACS literals of the original variables.
    pub model: Option<Vec<i32>>,
    /// At least the chance that samples call a satisfiable formula unsatisfiable.
    pub error_probability: Option<f64>,
    /// Why there is no verdict.
    pub reason: Option<String>,
    /// The solver's verdict.
    pub solver: Satisfiability,
}

impl SolveReport {
    /// The report of one run.
    pub fn new(subject: Subject, route: Route, solution: Solution, solver: Satisfiability) -> Self {
        let via = match route {
            Route::Logz => "logz",
            Route::Mean => "mean",
            Route::Sample { .. } => "sample",
        };
        let Solution { queries, outcome, .. } = solution;
        let (verdict, certified) =
            (outcome.verdict(), matches!(outcome, Outcome::Model(_) | Outcome::Unsat));
        let (mut model, mut error_probability, mut reason) = (None, None, None);
        match outcome {
            Outcome::Model(found) => model = Some(found.to_dimacs()),
            Outcome::ProbablyUnsat { error_probability: bound } => error_probability = Some(bound),
            Outcome::Unknown(why) => reason = Some(why),
            Outcome::Unsat => {}
        }
        Self { subject, via, queries, verdict, certified, model, error_probability, reason, solver }
    }

    /// Whether the route and the solver both have a verdict, and these differ.
    pub fn disagrees(&self) -> bool {
        self.verdict != self.solver
            && ![self.verdict, self.solver].contains(&Satisfiability::Unknown)
    }
}

impl fmt::Display for SolveReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}", self.subject)?;
        row(f, "via", format!("{}, asked {} times", self.via, self.queries))?;
        let basis = match (&self.reason, self.error_probability) {
            (Some(reason), _) => reason.clone(),
            (_, Some(bound)) => {
                format!("not certified; the error probability is at most {bound:e}")
            }
            _ => "certified".into(),
        };
        row(f, "verdict", format!("{}: {basis}", self.verdict))?;
        row(
            f,
            "solver",
            format!("{}{}", self.solver, if self.disagrees() { ", which DISAGREES" } else { "" }),
        )?;
        let spell =
            |model: &Vec<i32>| model.iter().map(i32::to_string).collect::<Vec<_>>().join(" ");
        self.model.as_ref().map_or(Ok(()), |model| row(f, "model", spell(model)))
    }
}
