//! `orthant fit`.

use std::path::PathBuf;

use anyhow::{Context as _, bail};
use clap::builder::BoolishValueParser;

use super::theta::undecided;
use super::whole::whole;
use super::{Context, Status, console};
use crate::report::fit::FitReport;
use orthant_family::{FitError, FitOptions, Method, fit};
use orthant_io::table::{DecimalMark, Options, Table};

const LIKELIHOOD_HINT: &str = "; try --standardize, a lower degree or fewer columns";

/// Estimate θ from data, by score matching or maximum likelihood
#[derive(clap::Args)]
#[command(after_help = "Example:\n  orthant fit fixtures/samples.csv --degree 3")]
pub struct Args {
    /// CSV, TSV or .npy with one sample per row; - is standard input
    data: PathBuf,
    /// The odd degree of the polynomials, d
    #[arg(long, value_name = "D", value_parser = whole::<u32>)]
    degree: u32,
    /// The estimator
    #[arg(long, value_enum, default_value = "score")]
    method: Estimator,
    /// Skip the standard errors, and the second pass that they take
    #[arg(long)]
    no_errors: bool,
    /// Fit the columns after bringing each to mean 0 and variance 1
    #[arg(long, alias = "standardise")]
    standardize: bool,
    /// Solve score matching in rationals (small problems only)
    #[arg(long, conflicts_with = "standardize")]
    exact: bool,
    /// The columns to use: names, numbers from 1, or ranges such as 2-4
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    columns: Vec<String>,
    /// Skip rows with a missing, infinite or non-numeric cell
    #[arg(long)]
    drop_bad_rows: bool,
    /// Whether there is a row of names: yes or no [default: detected]
    #[arg(long, value_name = "YES|NO", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    header: Option<bool>,
    /// The character between cells, or `tab` or `space` [default: detected]
    #[arg(long, value_name = "CHARACTER", value_parser = separator)]
    separator: Option<u8>,
    /// The decimal mark [default: detected]
    #[arg(long, value_enum)]
    decimal: Option<Decimal>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Estimator {
    /// Score matching, in closed form
    Score,
    /// Maximum likelihood, by Newton's method (few variables only)
    Mle,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Decimal {
    Point,
    Comma,
}

fn separator(text: &str) -> anyhow::Result<u8> {
    match text.as_bytes() {
        b"tab" | br"\t" | b"\t" => Ok(b'\t'),
        b"space" | b" " => Ok(b' '),
        &[byte] if byte.is_ascii_punctuation() && !b"\".+-".contains(&byte) => Ok(byte),
        _ => bail!("expected `tab`, `space`, or one punctuation mark that no number contains"),
    }
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Status> {
    let budget = context.budget();
    let method = match (args.method, args.exact) {
        (Estimator::Score, false) => Method::Score,
        (Estimator::Score, true) => Method::ExactScore,
        (Estimator::Mle, false) => Method::Likelihood,
        (Estimator::Mle, true) => bail!("--exact is for score matching only"),
    };
    let (degree, standardize, errors) = (args.degree, args.standardize, !args.no_errors);
    let decimal = args.decimal.map(|mark| match mark {
        Decimal::Point => DecimalMark::Point,
        Decimal::Comma => DecimalMark::Comma,
    });
    let Args { columns, drop_bad_rows, separator, header, .. } = args;
    let reading = Options { columns, drop_bad_rows, separator, decimal, header };

    let file = args.data.display().to_string();
    let note = |text: &str| console::note(format!("{file}: {text}"));
    let outcome = Table::open(&args.data, &reading).map_err(FitError::from).and_then(|table| {
        table.notes().iter().for_each(|text| note(text));
        let fit = fit(&table, &FitOptions { degree, method, standardize, errors }, &budget)?;
        Ok(FitReport::new(fit, table.columns()))
    });
    let report = match outcome {
        Ok(report) => report,
        Err(error) => {
            if context.json {
                let failure = serde_json::json!({ "file": file, "error": error.to_string() });
                context.print(&failure)?;
            }
            if let FitError::Stopped(_) | FitError::Likelihood(_) = error {
                let hint = if method == Method::Likelihood { LIKELIHOOD_HINT } else { "" };
                return Ok(undecided(format!("{file}: {error}{hint}")));
            }
            return Err(error).context(file);
        }
    };
    if report.fit.dropped > 0 {
        note(&format!("dropped {} bad row(s)", report.fit.dropped));
    }
    if let Some(limit) = report.fit.stopped {
        undecided(format!("{file}: the standard errors were stopped by {limit}"));
    } else if errors && report.fit.std_error.is_none() {
        note("the system is too ill conditioned for standard errors");
    }
    context.print(&report)?;
    Ok(Status::undecided_if(report.fit.stopped.is_some()))
}
