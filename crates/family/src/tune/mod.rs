//! Choosing a fit's degree, method, spread and penalty by cross-validation.

mod folds;
mod grid;
mod tails;
#[cfg(test)]
mod tests;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::fit::{
    Coverage, Degeneracy, Fit, FitError, FitOptions, Method, Problem, Solution, Summary,
    Validation, fit,
};
use crate::member::Family;
use crate::rows::some_rows;
use folds::{FOLDS, Folds, Loss, maximise_on_grid};
use grid::Grid;
use orthant_io::table::Table;
use orthant_numeric::budget::{Budget, Limit};

/// Higher degrees are rarely better, and their moments are badly conditioned.
const DEGREES: [u32; 5] = [1, 3, 5, 7, 9];
/// The most statistics that a chosen degree may have, for each loss. They keep a search to seconds.
const MOST_STATISTICS_BY_LIKELIHOOD: u32 = 120;
const MOST_STATISTICS_BY_SCORE: u32 = 300;
/// Degree 3 is the first at which columns depend on each other, so it is worth a longer wait.
const MOST_CUBIC_STATISTICS: u32 = 2000;
/// The base measure's weight goes as spread^(d+1), so the steps are small.
const SPREADS: [f64; 8] = [1.0, 0.85, 0.7, 0.6, 0.5, 0.42, 0.35, 0.3];
/// Penalties times the number of rows, which are the precisions of a normal prior on θ.
const PRECISIONS: [f64; 11] = [0.0, 1e-3, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 100.0, 1000.0];
/// A search starts at the precision 0.01, which steadies a fit and hardly biases it.
const FIRST_RUNG: usize = 2;
/// The stronger penalties that are tried at the best spread.
const HIGHER_RUNGS: usize = 3;
/// Cross-validation takes at most this many rows. The final fit takes all.
const MOST_ROWS: usize = 20_000;
/// The part of the time that the search may take, so that some is left for the final fit.
const SEARCH_SHARE: f64 = 0.7;
/// How far the quick rule's log Z may be from the cubature's.
const LOG_Z_TOLERANCE: f64 = 0.02;
/// The steps that one such comparison may take: a few seconds.
const CHECK_STEPS: u64 = 500_000_000;

/// The options of a fit, where each `None` is to be chosen by cross-validation.
///
/// The default chooses all of them. See [`Model`](crate::Model) for an example.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tuning {
    /// d.
    pub degree: Option<u32>,
    /// The estimator.
    pub method: Option<Method>,
    /// Whether to standardise the columns. If not, there is no spread to choose.
    pub standardize: bool,
    /// As in [`FitOptions`].
    pub spread: Option<f64>,
    /// As in [`FitOptions`].
    pub ridge: Option<f64>,
    /// As in [`FitOptions`].
    pub errors: bool,
    /// The seed by which the rows are shuffled into folds.
    pub seed: u64,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            degree: None,
            method: None,
            standardize: true,
            spread: None,
            ridge: None,
            errors: true,
            seed: 1,
        }
    }
}

/// Options, and how well they did.
#[derive(Clone, Copy)]
struct Candidate {
    options: FitOptions,
    /// The mean loss of a held-out row, in the data's units.
    held_out: f64,
    /// What candidates are ranked by. For the likelihood it includes the risk in the tails.
    loss: f64,
}

impl Tuning {
    /// Plain score matching on standardised columns at `degree`. Without one, every option is open.
    pub fn of_degree(degree: Option<u32>) -> Self {
        Self {
            degree,
            method: degree.and(Some(Method::Score)),
            spread: degree.and(Some(1.0)),
            ridge: degree.and(Some(0.0)),
            ..Self::default()
        }
    }

    /// Fits all rows of `table` with the options that did best on held-out rows.
    ///
    /// Up to four columns, the measure is the log-likelihood. Beyond, it is the score-matching
    /// loss. A candidate whose density misses its data is passed over, unless all do.
    pub fn fit(&self, table: &Table, budget: &Budget) -> Result<Fit, FitError> {
        let given = self.options(self.degree.unwrap_or(1));
        let has_spread = self.spread.is_some() || !self.standardize;
        if self.degree.is_some() && self.method.is_some() && self.ridge.is_some() && has_spread {
            return fit(table, &given, budget);
        } else if self.method == Some(Method::ExactScore) {
            return Err(FitError::Options("an exact fit cannot choose its options"));
        }
        given.validate()?;
        let vars = table.columns().len();
        let mut rows = some_rows(table, MOST_ROWS, self.seed, budget)?;
        if rows.len() < 2 * FOLDS {
            return Err(Degeneracy::TooFewToHoldOut { rows: rows.len(), needed: 2 * FOLDS }.into());
        }
        rows.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(self.seed));
        let shuffled = rows.concat();
        let time = budget.time_left().map(|left| left.mul_f64(SEARCH_SHARE));
        let mut search = Search {
            tuning: self,
            rows: &shuffled,
            vars,
            budget: time.map_or(budget.clone(), |time| budget.with_timeout(time)),
            tried: 0,
            stopped: None,
        };
        for loss in [Loss::Likelihood, Loss::Score, Loss::ScoreOfAnyFit] {
            for candidate in search.rank(loss) {
                let Some(mut fit) = self.final_fit(table, &candidate.options, loss, budget)? else {
                    continue;
                };
                let log_likelihood = (loss == Loss::Likelihood).then_some(-candidate.held_out);
                fit.validation = Some(Validation {
                    folds: FOLDS,
                    rows: rows.len(),
                    candidates: search.tried,
                    log_likelihood,
                });
                fit.stopped = fit.stopped.or(search.stopped);
                return Ok(fit);
            }
        }
        if let Some(limit) = search.stopped {
            return Err(limit.into());
        }
        // The plainest fit says best what is wrong with the data, under its columns' names.
        fit(table, &given, budget).and(Err(Degeneracy::NoCandidate.into()))
    }

    /// The options that are given, with plain values for the others.
    fn options(&self, degree: u32) -> FitOptions {
        FitOptions {
            degree,
            method: self.method.unwrap_or_default(),
            standardize: self.standardize,
            spread: self.spread.unwrap_or(1.0),
            ridge: self.ridge.unwrap_or(0.0),
            errors: self.errors,
        }
    }

    /// The fit of all rows, unless it fails a check that the search was too quick to make.
    fn final_fit(
        &self,
        table: &Table,
        options: &FitOptions,
        loss: Loss,
        budget: &Budget,
    ) -> Result<Option<Fit>, FitError> {
        let checked = FitOptions { errors: true, ..*options };
        let outcome = Summary::new(table, &checked, budget).and_then(|summary| {
            let problem = Problem::new(&summary, &checked)?;
            let fit = match options.method {
                Method::Likelihood => Fit::by_likelihood(
                    &problem,
                    &maximise_on_grid(&problem, None, budget)?,
                    budget,
                )?,
                _ => Fit::by_score(&problem, &Solution::new(&problem)?, table, budget)?,
            };
            let is_sound = match loss {
                Loss::Likelihood => {
                    fit.coverage == Coverage::Fits && grid_agrees(&problem, &fit, budget)?
                }
                Loss::Score => !matches!(fit.coverage, Coverage::Misses(_)),
                Loss::ScoreOfAnyFit => true,
            };
            Ok(is_sound.then_some(fit))
        });
        let unasked = |fit| Fit { std_error: None, coverage: Coverage::Unknown, ..fit };
        match outcome {
            Ok(fit) if self.errors => Ok(fit),
            Ok(fit) => Ok(fit.map(unasked)),
            Err(error @ (FitError::Stopped(_) | FitError::Table(_))) => Err(error),
            Err(_) => Ok(None),
        }
    }
}

/// Whether the certified cubature confirms the quick rule's log Z.
fn grid_agrees(problem: &Problem, fit: &Fit, budget: &Budget) -> Result<bool, Limit> {
    let quick = Grid::new(problem).integrate(fit.model.exponent()).log_z;
    let certified = fit.model.log_z(&budget.with_steps(CHECK_STEPS));
    budget.check_time()?;
    Ok(certified.is_ok_and(|log_z| (log_z - quick).abs() < LOG_Z_TOLERANCE))
}

struct Search<'a> {
    tuning: &'a Tuning,
    /// In random order.
    rows: &'a [f64],
    vars: usize,
    budget: Budget,
    tried: usize,
    /// The limit that ended the search early.
    stopped: Option<Limit>,
}

impl Search<'_> {
    /// The candidates that take part under `loss`, best first.
    fn rank(&mut self, loss: Loss) -> Vec<Candidate> {
        let mut ranking = Vec::new();
        let mut best_of_degrees = Vec::new();
        let rows = self.rows;
        for degree in self.degrees(loss) {
            let folds = Folds::new(rows, self.vars, degree, &self.budget);
            let Some(folds) = self.succeeded(folds) else { break };
            let first = ranking.len();
            for method in self.methods(loss, degree) {
                ranking.extend(self.explore(
                    &folds,
                    FitOptions { method, ..self.tuning.options(degree) },
                    loss,
                ));
            }
            best_of_degrees.push(best(&ranking[first..]).map_or(f64::INFINITY, |best| best.loss));
            if has_turned(best_of_degrees.iter().copied()) {
                break;
            }
        }
        ranking.sort_by(|a, b| a.loss.total_cmp(&b.loss));
        ranking
    }

    fn degrees(&self, loss: Loss) -> Vec<u32> {
        let most = match loss {
            Loss::Likelihood if self.vars > grid::MOST_VARS => return Vec::new(),
            Loss::Likelihood => MOST_STATISTICS_BY_LIKELIHOOD,
            Loss::Score | Loss::ScoreOfAnyFit => MOST_STATISTICS_BY_SCORE,
        };
        let is_small = |&degree: &u32| {
            let most = if degree == 3 { MOST_CUBIC_STATISTICS } else { most };
            degree == 1 || Family::new(self.vars, degree).is_ok_and(|f| f.dimension() <= most)
        };
        self.tuning
            .degree
            .map_or_else(|| DEGREES.into_iter().filter(is_small).collect(), |given| vec![given])
    }

    fn methods(&self, loss: Loss, degree: u32) -> Vec<Method> {
        match self.tuning.method {
            Some(Method::Likelihood) if loss != Loss::Likelihood => Vec::new(),
            Some(given) => vec![given],
            // At d = 1 the two estimators are the same.
            None if loss == Loss::Likelihood && degree > 1 => {
                vec![Method::Score, Method::Likelihood]
            }
            None => vec![Method::Score],
        }
    }

    /// Tries narrower and narrower spreads, and then other penalties at the best of them.
    ///
    /// The narrower the data, the stronger the penalty that it takes to keep peaks from appearing
    /// far away. So each spread climbs from the last one's penalty until its fit takes part.
    fn explore(&mut self, folds: &Folds, base: FitOptions, loss: Loss) -> Vec<Candidate> {
        let Tuning { standardize, spread, ridge, .. } = *self.tuning;
        let count = (self.rows.len() / self.vars) as f64;
        let ladder = ridge
            .map_or(PRECISIONS.map(|precision| rounded(precision / count)).to_vec(), |given| {
                vec![given]
            });
        let spreads = if standardize && spread.is_none() { &SPREADS[..] } else { &[base.spread] };
        let mut rung = FIRST_RUNG.min(ladder.len() - 1);
        let mut found = Vec::new();
        for &spread in spreads {
            let options = |rung: usize| FitOptions { spread, ridge: ladder[rung], ..base };
            let first = (rung..ladder.len())
                .find_map(|at| Some((at, self.judge(folds, options(at), loss)?)));
            let Some((reached, candidate)) = first else { continue };
            rung = reached;
            found.push(candidate);
            if has_turned(found.iter().map(|candidate| candidate.loss)) {
                break;
            }
        }
        let Some(Candidate { options: best, .. }) = best(&found).copied() else { return found };
        let end = ladder.partition_point(|&ridge| ridge <= best.ridge) + HIGHER_RUNGS;
        let others = ladder.iter().take(end).filter(|&&ridge| ridge != best.ridge);
        found.extend(
            others.filter_map(|&ridge| self.judge(folds, FitOptions { ridge, ..best }, loss)),
        );
        found
    }

    fn judge(&mut self, folds: &Folds, options: FitOptions, loss: Loss) -> Option<Candidate> {
        self.tried += usize::from(self.stopped.is_none());
        let outcome = folds.judge(&options, loss, &self.budget);
        self.succeeded(outcome)?
    }

    /// A candidate that fails is passed over. A limit is remembered.
    fn succeeded<T>(&mut self, outcome: Result<T, FitError>) -> Option<T> {
        if let Err(FitError::Stopped(limit)) = outcome {
            self.stopped = Some(limit);
        }
        outcome.ok()
    }
}

/// Three digits, so that the penalty that is printed is the one that was used.
fn rounded(ridge: f64) -> f64 {
    format!("{ridge:.2e}").parse().unwrap_or(ridge)
}

/// Whether the last two losses are both above the one before them, so that going on seems vain.
fn has_turned(losses: impl Iterator<Item = f64>) -> bool {
    matches!(losses.collect::<Vec<_>>()[..], [.., a, b, c] if a < b && a < c)
}

fn best(candidates: &[Candidate]) -> Option<&Candidate> {
    candidates.iter().min_by(|a, b| a.loss.total_cmp(&b.loss))
}
