//! What every estimator starts from: the data's moments, and the way back from their frame.

use super::diagnosis::{Degeneracy, is_solvable};
use super::frame::{Frame, Unframe};
use super::moments::Moments;
use super::plan::Plan;
use super::score::Solution;
use super::{FitError, FitOptions, Method, likelihood};
use crate::Family;
use crate::basis::Basis;
use orthant_io::table::{Column, Table};
use orthant_numeric::budget::{Budget, Limit};

pub(super) struct Problem {
    pub basis: Basis,
    pub plan: Plan,
    pub moments: Moments,
    /// From the data to the variables that are modelled, if they differ.
    pub transform: Option<Frame>,
    /// From the variables that are modelled to the moments' y.
    pub frame: Frame,
    pub unframe: Unframe,
    columns: Vec<Column>,
}

impl Problem {
    pub fn new(table: &Table, options: &FitOptions, budget: &Budget) -> Result<Self, FitError> {
        let most_statistics = match options.method {
            Method::ExactScore if options.standardize => return Err(FitError::InexactScale),
            Method::Score => 10_000,
            Method::ExactScore | Method::Likelihood => 300,
        };
        let columns = table.columns().to_vec();
        let basis = Basis::new(Family::new(columns.len(), options.degree)?, most_statistics)?;
        let matrices = if options.errors { 6 } else { 2 };
        budget.check_memory(matrices * size_of::<f64>() * basis.monomials.len().pow(2))?;
        let plan = Plan::new(&basis);
        let moments = Moments::of(table, &plan, budget)?;
        if !moments.are_finite() {
            return Err(FitError::OutOfRange);
        }
        if let Some(cause) = Degeneracy::plain(&basis, &moments, &columns, options.standardize) {
            return Err(cause.into());
        }
        let transform = options.standardize.then(|| moments.standard_frame());
        let frame =
            transform.as_ref().map_or(moments.frame.clone(), |own| moments.frame.within(own));
        if !frame.scale.iter().all(|scale| scale.powi(options.degree as i32 + 1).is_normal()) {
            return Err(FitError::OutOfRange);
        }
        let unframe = Unframe::new(&frame, &basis);
        Ok(Self { basis, plan, moments, transform, frame, unframe, columns })
    }

    pub fn score_matching(&self) -> Result<Solution, Degeneracy> {
        let solution = Solution::new(&self.basis, &self.moments, &self.frame);
        solution.filter(|solution| is_solvable(&solution.matrix)).ok_or_else(|| self.singular())
    }

    pub fn singular(&self) -> Degeneracy {
        Degeneracy::find(&self.basis, &self.moments, &self.columns)
    }
}

/// θ̂ by score matching and by maximum likelihood, from one pass. The second is found to within a
/// small part of its statistical error. `None` is an estimator that the sample defeats.
pub(crate) fn both_estimates(
    table: &Table,
    degree: u32,
    budget: &Budget,
) -> Result<[Option<Vec<f64>>; 2], Limit> {
    let mut estimates = [None, None];
    let outcome = Problem::new(table, &FitOptions::new(degree), budget).and_then(|problem| {
        let score = problem.score_matching()?.phi;
        estimates[0] = Some(problem.unframe.theta(&score));
        let goal = 0.01 / problem.moments.rows as f64;
        let (phi, _) = likelihood::maximise(&problem, &score, goal, budget)?;
        estimates[1] = Some(problem.unframe.theta(&phi));
        Ok(())
    });
    if let Err(FitError::Stopped(limit)) = outcome { Err(limit) } else { Ok(estimates) }
}
