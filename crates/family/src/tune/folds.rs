//! Judging one combination of options by its loss on rows that it has not seen.

use ndarray::{Array1, ArrayView1};
use rayon::prelude::*;

use super::Candidate;
use super::grid::Grid;
use super::tails::Tails;
use crate::exponent::Exponent;
use crate::fit::{
    FitError, FitOptions, Method, Point, Problem, Solution, Summary, Survey, maximise_by,
    statistical_goal,
};
use crate::model::Model;
use orthant_io::table::Table;
use orthant_numeric::budget::Budget;

/// Each fit sees four fifths of the rows, which favours nearly the same options as all would.
pub(super) const FOLDS: usize = 5;

/// The most extreme rows are held out too, so the held-out loss has a part of the risk in the tails.
const RISK_WEIGHT: f64 = 0.5;

/// What a held-out row is judged by.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Loss {
    /// Its negative log-density. Only fits that lie clearly on their data take part.
    Likelihood,
    /// Its score-matching loss, which needs no Z. The same fits take part.
    Score,
    /// The same, among all fits. It is the last resort, when every one misses its data.
    ScoreOfAnyFit,
}

/// The moments of the rows at one degree, which all spreads and penalties share.
pub(super) struct Folds<'a> {
    whole: Summary,
    /// The summary of the other rows, and the rows held out.
    parts: Vec<(Summary, &'a [f64])>,
    tails: Tails<'a>,
}

impl<'a> Folds<'a> {
    /// `rows` must be in random order, and at least two for each fold.
    pub fn new(
        rows: &'a [f64],
        vars: usize,
        degree: u32,
        budget: &Budget,
    ) -> Result<Self, FitError> {
        let summary = |rows: &[f64]| {
            Summary::new(&Table::from_rows(rows, vars), &FitOptions::new(degree), budget)
        };
        let boundary = |fold: usize| rows.len() / vars * fold / FOLDS * vars;
        let part = |fold: usize| {
            let start = boundary(fold);
            let end = boundary(fold + 1);
            Ok((summary(&[&rows[..start], &rows[end..]].concat())?, &rows[start..end]))
        };
        Ok(Self {
            whole: summary(rows)?,
            tails: Tails::new(rows, vars),
            parts: (0..FOLDS).map(part).collect::<Result<_, FitError>>()?,
        })
    }

    /// `None` if the fit takes no part.
    pub fn judge(
        &self,
        options: &FitOptions,
        loss: Loss,
        budget: &Budget,
    ) -> Result<Option<Candidate>, FitError> {
        budget.check_time()?;
        let whole = Problem::new(&self.whole, options)?;
        let phi = estimate(&whole, None, budget)?;
        let model = whole.model(phi.view())?;
        if loss != Loss::ScoreOfAnyFit && !Survey::new(&whole, &model).is_clear(budget)? {
            return Ok(None);
        }
        let deviations = self.whole.standard_frame().scale;
        let part_loss = |(summary, held_out): &(Summary, &[f64])| {
            let problem = Problem::new(summary, options)?;
            // The frames differ a little, but the whole fit is still a good start.
            let start = problem.phi_of(model.exponent());
            let model = problem.model(estimate(&problem, Some(start.view()), budget)?.view())?;
            let rows = held_out.chunks(deviations.len()).map(|x| model.frame().apply(x));
            Ok(if loss == Loss::Likelihood {
                let log_mass = Grid::new(&problem).integrate(model.exponent()).log_z
                    + model.frame().log_volume();
                rows.map(|z| log_mass - model.exponent().at(&z)).sum::<f64>()
            } else {
                rows.map(|z| score_loss(&model, &z, &deviations)).sum()
            })
        };
        let losses: Result<Vec<f64>, FitError> = self.parts.par_iter().map(part_loss).collect();
        let held_out = losses?.iter().sum::<f64>() / self.whole.rows as f64;
        let risk =
            if loss == Loss::Likelihood { RISK_WEIGHT * self.tails.risk(&model) } else { 0.0 };
        let loss = held_out + risk;
        Ok(loss.is_finite().then_some(Candidate { options: *options, held_out, loss }))
    }
}

/// φ̂ by the problem's method.
fn estimate(
    problem: &Problem,
    start: Option<ArrayView1<f64>>,
    budget: &Budget,
) -> Result<Array1<f64>, FitError> {
    match problem.options.method {
        Method::Likelihood => Ok(maximise_on_grid(problem, start, budget)?.phi),
        Method::Score | Method::ExactScore => Ok(Solution::new(problem)?.phi),
    }
}

/// Maximum likelihood by the quick rule, from `start` or from score matching.
pub(super) fn maximise_on_grid(
    problem: &Problem,
    start: Option<ArrayView1<f64>>,
    budget: &Budget,
) -> Result<Point, FitError> {
    let grid = Grid::new(problem);
    let rule = |exponent: &Exponent| Ok(budget.check_time().map(|()| grid.integrate(exponent))?);
    let start = match start {
        Some(start) => start.to_owned(),
        None => Solution::new(problem)?.phi,
    };
    maximise_by(&rule, problem, start.view(), statistical_goal(problem))
}

/// Hyvärinen's loss Σ (∂ᵢf)²/2 + ∂ᵢ²f at `z`. Derivatives are per standard deviation of the data,
/// so that models of different spreads compare.
fn score_loss(model: &Model, z: &[f64], deviations: &[f64]) -> f64 {
    let at = model.exponent().derivatives(z);
    let term = |var: usize| {
        let unit = deviations[var] / model.frame().scale[var];
        unit * unit * (at.gradient[var].powi(2) / 2.0 + at.hessian[(var, var)])
    };
    (0..z.len()).map(term).sum()
}
