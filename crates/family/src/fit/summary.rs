//! All that the estimators need of the data: its moments, in a frame that suits them.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::error::FitError;
use super::kernel::sum_moments;
use super::options::{FitOptions, Method};
use super::pass;
use super::plan::Plan;
use crate::basis::{Basis, MOST_FITTED_STATISTICS};
use crate::frame::Frame;
use crate::member::Family;
use orthant_io::table::{Column, Table};
use orthant_numeric::budget::Budget;
use orthant_numeric::poly::Monomial;

/// Past this many statistics, exact elimination or a step of Newton's method takes minutes.
const MOST_SLOW_STATISTICS: usize = 300;
/// A frame is kept if the mean is within this many standard deviations of its centre. Further
/// off, high powers would cancel.
const CENTRED: f64 = 0.25;
/// It must also have the data's scale to this many bits, so that high powers stay in range.
const SCALED_BITS: f64 = 8.0;

/// The mean of each of a plan's monomials in y = (x − centre)/scale.
pub(crate) struct Summary {
    pub basis: Arc<Basis>,
    pub(super) plan: Plan,
    pub frame: Frame,
    pub columns: Vec<Column>,
    pub rows: u64,
    pub dropped: u64,
    /// The least and the largest value of each column. It is empty unless errors were asked for.
    pub ranges: Vec<(f64, f64)>,
    means: FxHashMap<Monomial, f64>,
}

impl Summary {
    /// The frame comes from the first rows. If those prove unlike the rest, as in a sorted file,
    /// the pass is repeated in the frame that it found.
    pub fn new(table: &Table, options: &FitOptions, budget: &Budget) -> Result<Self, FitError> {
        let most_statistics = match options.method {
            Method::Score => MOST_FITTED_STATISTICS,
            Method::ExactScore | Method::Likelihood => MOST_SLOW_STATISTICS,
        };
        let family = Family::new(table.columns().len(), options.degree)?;
        let basis = Arc::new(Basis::new(family, most_statistics)?);
        let matrices = if options.errors || options.ridge > 0.0 { 7 } else { 2 };
        budget.check_memory(matrices * size_of::<f64>() * basis.monomials.len().pow(2))?;

        let mut summary = Self::pass(table, &basis, OnceLock::new(), options, budget)?;
        if !(0..family.vars()).all(|var| summary.frame_suits(var)) {
            let mut frame = summary.standard_frame();
            frame.scale.iter_mut().for_each(|scale| *scale = power_of_two_near(*scale));
            summary = Self::pass(table, &basis, frame.into(), options, budget)?;
        }
        let is_finite = summary.means.values().all(|mean| mean.is_finite());
        if is_finite { Ok(summary) } else { Err(FitError::OutOfRange) }
    }

    fn pass(
        table: &Table,
        basis: &Arc<Basis>,
        frame: OnceLock<Frame>,
        options: &FitOptions,
        budget: &Budget,
    ) -> Result<Self, FitError> {
        let vars = basis.family.vars();
        let plan = Plan::new(basis);
        let mut ranges =
            vec![(f64::INFINITY, f64::NEG_INFINITY); if options.errors { vars } else { 0 }];
        let watch = |rows: &[f64]| {
            frame.get_or_init(|| frame_around(rows, vars));
            for (var, (least, largest)) in ranges.iter_mut().enumerate() {
                for &x in rows[var..].iter().step_by(vars) {
                    *least = x.min(*least);
                    *largest = x.max(*largest);
                }
            }
        };
        let sum = |rows: &[f64]| Ok(sum_moments(&plan, frame.wait(), rows));
        let means = pass::means(table, plan.pairs().count(), budget, watch, sum)?;
        Ok(Self {
            basis: basis.clone(),
            frame: frame.into_inner().expect("there were rows"),
            columns: table.columns().to_vec(),
            rows: means.rows,
            dropped: means.dropped,
            ranges,
            means: plan.moments().zip(means.values).collect(),
            plan,
        })
    }

    fn frame_suits(&self, var: usize) -> bool {
        let deviation = self.deviation(var);
        let is_scaled = deviation == 0.0 || deviation.log2().abs() < SCALED_BITS;
        is_scaled && self.mean(&Monomial::power(var, 1)).abs() <= CENTRED * deviation
    }

    /// The mean of a monomial in y.
    pub fn mean(&self, monomial: &Monomial) -> f64 {
        self.means[monomial]
    }

    /// The standard deviation of one yᵢ.
    pub fn deviation(&self, var: usize) -> f64 {
        let [mean, square] = [1, 2].map(|power| self.mean(&Monomial::power(var, power)));
        (square - mean * mean).max(0.0).sqrt()
    }

    /// The data's own means and standard deviations.
    pub fn standard_frame(&self) -> Frame {
        let vars = 0..self.columns.len();
        let mut centre: Vec<_> =
            vars.clone().map(|var| self.mean(&Monomial::power(var, 1))).collect();
        self.frame.undo(&mut centre);
        Frame {
            centre,
            scale: vars.map(|var| self.frame.scale[var] * self.deviation(var)).collect(),
        }
    }
}

/// The means of `rows`, and their largest deviations.
fn frame_around(rows: &[f64], vars: usize) -> Frame {
    let column = |var: usize| rows[var..].iter().step_by(vars);
    let count = (rows.len() / vars) as f64;
    // From the first value, so that a constant column gets exactly its value.
    let mean = |var| rows[var] + column(var).map(|x| x - rows[var]).sum::<f64>() / count;
    let centre: Vec<_> = (0..vars).map(mean).collect();
    let reach = |var| column(var).map(|x| (x - centre[var]).abs()).fold(0.0, f64::max);
    Frame { scale: (0..vars).map(|var| power_of_two_near(reach(var))).collect(), centre }
}

/// Dividing by a power of two is exact.
fn power_of_two_near(size: f64) -> f64 {
    if size.is_normal() { size.log2().round().min(1000.0).exp2() } else { 1.0 }
}
