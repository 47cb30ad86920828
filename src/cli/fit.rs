//! `orthant fit`.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, bail};

use super::evaluate::remark_on_rows;
use super::tables::TableOptions;
use super::theta::undecided;
use super::whole::whole;
use super::{Context, Destination, Status, console};
use crate::report::fit::{FitReport, page};
use orthant_family::{Coverage, Degeneracy, FitError, Method, ModelError, Tuning};
use orthant_io::table::Table;
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::{Interval, parse_rational};

/// Estimate a density from data, by score matching or maximum likelihood
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  orthant fit fixtures/samples.csv --degree 3\n  \
    orthant fit fixtures/samples.csv --degree auto --html fit.html")]
pub struct Args {
    /// CSV, TSV, .npy or .npz with one sample per row; - is standard input
    data: PathBuf,
    /// The odd degree d, or `auto` to choose it and every option not given by cross-validation
    #[arg(long, value_name = "D|auto", value_parser = |text: &str| or_auto(text, whole::<u32>))]
    degree: OrAuto<u32>,
    /// The estimator [default: score]
    #[arg(long, value_enum)]
    method: Option<Estimator>,
    /// Add the penalty L·‖θ‖²/2 to the mean loss; `auto` chooses L by cross-validation [default: 0]
    #[arg(long, value_name = "L|auto", allow_negative_numbers = true, value_parser = |text: &str| or_auto(text, number))]
    ridge: Option<OrAuto<f64>>,
    /// Fit the columns after bringing each to mean 0 and variance 1
    #[arg(long, alias = "standardise")]
    standardize: bool,
    /// Standardise to this standard deviation instead of 1; `auto` chooses it by cross-validation
    #[arg(long, value_name = "S|auto", value_parser = |text: &str| or_auto(text, number))]
    spread: Option<OrAuto<f64>>,
    /// Skip the standard errors, and the check that the density lies where the data is
    #[arg(long)]
    no_errors: bool,
    /// Solve score matching in rationals (small problems only)
    #[arg(long, conflicts_with_all = ["standardize", "spread"])]
    exact: bool,
    /// Report the mean log-density of the rows of this table, which are not fitted
    #[arg(long, value_name = "FILE")]
    test: Option<PathBuf>,
    /// Also write a page that draws the density over the data
    #[arg(long, value_name = "FILE")]
    html: Option<Destination>,
    #[command(flatten)]
    tables: TableOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Estimator {
    /// Score matching, in closed form
    Score,
    /// Maximum likelihood, by Newton's method (few variables only)
    Mle,
}

/// A value, or `None` for `auto`.
#[derive(Clone, Copy)]
struct OrAuto<T>(Option<T>);

fn or_auto<T, E: Into<anyhow::Error>>(
    text: &str,
    parse: fn(&str) -> Result<T, E>,
) -> anyhow::Result<OrAuto<T>> {
    let value = (!text.eq_ignore_ascii_case("auto")).then(|| parse(text));
    value.transpose().map(OrAuto).map_err(Into::into)
}

fn number(text: &str) -> anyhow::Result<f64> {
    text.parse().or_else(|_| Ok(Interval::from(&parse_rational(text)?).mid()))
}

impl Args {
    /// `--degree auto` leaves open whatever is not given.
    fn tuning(&self, seed: u64) -> anyhow::Result<Tuning> {
        let degree = self.degree.0;
        let default = Tuning::of_degree(degree);
        let method = match (self.method, self.exact) {
            (Some(Estimator::Mle), true) => bail!("--exact is for score matching only"),
            (_, true) => Some(Method::ExactScore),
            (Some(Estimator::Mle), false) => Some(Method::Likelihood),
            (Some(Estimator::Score), false) => Some(Method::Score),
            (None, false) => default.method,
        };
        Ok(Tuning {
            degree,
            method,
            standardize: self.standardize || self.spread.is_some() || degree.is_none(),
            spread: self.spread.map_or(default.spread, |given| given.0),
            ridge: self.ridge.map_or(default.ridge, |given| given.0),
            errors: !self.no_errors,
            seed,
        })
    }
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Status> {
    let budget = context.budget();
    let tuning = args.tuning(context.seed)?;
    let file = args.data.display().to_string();
    // It is opened first, so that a fault in it costs no fit.
    let open_test =
        |path: &PathBuf| args.tables.open(path).with_context(|| path.display().to_string());
    let test = args.test.as_ref().map(open_test).transpose()?;
    let table = args.tables.open(&args.data).map_err(FitError::from);
    let (fit, table) = match table.and_then(|table| Ok((tuning.fit(&table, &budget)?, table))) {
        Ok(both) => both,
        Err(error) => return fail(&error, &file, &tuning, context),
    };
    let mut report = FitReport::new(fit, table.columns());
    let mut status = remark_on(&report, &file, &tuning);
    if let Some((test, path)) = test.zip(args.test) {
        let scored = score(&mut report, &test, &path, &budget);
        status = status.max(scored.with_context(|| path.display().to_string())?);
    }
    context.print(&report)?;
    if let Some(destination) = &args.html {
        destination.write_text(&page(&report, &table, &budget)?)?;
    }
    Ok(status)
}

/// Gives the notes on an estimate.
fn remark_on(report: &FitReport, file: &str, tuning: &Tuning) -> Status {
    let fit = &report.fit;
    let note = |text: &str| console::note(format!("{file}: {text}"));
    if fit.dropped > 0 {
        note(&format!("dropped {} bad row(s)", fit.dropped));
    }
    if let Coverage::Misses(miss) = &fit.coverage {
        let advice = match (tuning.degree, tuning.standardize) {
            (None, _) => "no option helped, so try fewer columns, or the logarithm of a skewed one",
            (_, false) => "try --standardize, or --degree auto",
            (_, true) => "try --degree auto, or another --degree, --spread, --ridge or --method",
        };
        return undecided(format!("{file}: {miss}; {advice}"));
    } else if let Some(limit) = fit.stopped {
        let part = if fit.validation.is_some() {
            "the cross-validation was"
        } else {
            "the standard errors were"
        };
        return undecided(format!("{file}: {part} stopped by {limit}"));
    } else if tuning.errors && fit.std_error.is_none() {
        note("the system is too ill conditioned for standard errors");
    } else if tuning.errors && fit.coverage == Coverage::Unknown {
        note("could not tell whether the fitted density lies where the data is");
    }
    Status::Holds
}

/// Adds the log-likelihood of the `test` rows to the report, or says why there is none.
fn score(
    report: &mut FitReport,
    test: &Table,
    path: &Path,
    budget: &Budget,
) -> Result<Status, ModelError> {
    let model = &report.fit.model;
    match remark_on_rows(model, test, path, budget)
        .and_then(|()| model.log_likelihood(test, budget))
    {
        Ok(mean) => report.test_log_likelihood = Some(mean),
        Err(why @ (ModelError::OutOfReach | ModelError::Stopped(_))) => {
            return Ok(undecided(format!("there is no log-likelihood for --test: {why}")));
        }
        Err(error) => return Err(error),
    }
    Ok(Status::Holds)
}

/// Says why there is no estimate, and what may help that has not been tried.
fn fail(
    error: &FitError,
    file: &str,
    tuning: &Tuning,
    context: &Context,
) -> anyhow::Result<Status> {
    let by_likelihood = tuning.method == Some(Method::Likelihood);
    let advice = match error {
        FitError::OutOfRange | FitError::Unsettled if !tuning.standardize => "; try --standardize",
        FitError::Unsettled => "; try a lower --degree, another --spread, or --degree auto",
        FitError::Degenerate(Degeneracy::TooFewRows { .. }) => {
            "; add rows, lower the degree or give --ridge"
        }
        FitError::Degenerate(Degeneracy::Constant(_) | Degeneracy::Collinear(_)) => {
            "; leave it out with --columns"
        }
        FitError::Cubature(_) => "; try fewer --columns, a lower --degree, or --method score",
        FitError::Stopped(Limit::Time) if by_likelihood => {
            "; each step of maximum likelihood takes a cubature, so try fewer --columns, a lower \
             --degree, --method score, or a longer --timeout"
        }
        _ => "",
    };
    let message = format!("{error}{advice}");
    if context.json {
        context.print(&serde_json::json!({ "file": file, "error": message }))?;
    }
    match error {
        FitError::Stopped(_) | FitError::Cubature(_) | FitError::Unsettled => {
            Ok(undecided(format!("{file}: {message}")))
        }
        _ => bail!("{file}: {message}"),
    }
}
