//! `orthant tighten`.

use super::batch::{Batch, Directories, Job, Page, Record};
use super::formulas::{FormulaOptions, Loaded};
use super::{Context, Destination, Status};
use crate::audit::tighten::tighten_under;
use crate::report::tighten::{self as report, Finding, TightenReport};

/// Bracket the α and the β at which Lemmas A.4, A.6 and A.7 start to hold for formulas
#[derive(clap::Args)]
#[command(after_help = "Examples:
  orthant tighten fixtures/tiny.cnf
  orthant tighten formulas --output brackets.jsonl --html brackets.html")]
pub struct Args {
    #[command(flatten)]
    formulas: FormulaOptions,
    /// Write a page that plots the brackets against n, beside the paper's values
    #[arg(long, value_name = "FILE")]
    html: Option<Destination>,
    #[command(flatten)]
    batch: Batch,
}

impl Record for TightenReport {
    const PAGE: Option<Page<Self>> = Some(report::page);

    fn status(&self) -> Status {
        if self.has(Finding::FailsAtTheStart) {
            return Status::Refuted;
        }
        Status::undecided_if(self.stopped.is_some() || self.has(Finding::Undecided))
    }

    fn line(&self) -> String {
        self.line()
    }

    fn summary(records: &[&Self]) -> String {
        report::Summary::new(records).to_string()
    }
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Status> {
    let job = Job {
        formulas: &args.formulas,
        options: String::new(),
        directories: Directories::default(),
        html: args.html.as_ref(),
    };
    args.batch.run(context, job, |Loaded { file, formula, .. }, budget| {
        let found = tighten_under(
            &args.formulas.reduction()?,
            formula,
            &args.formulas.chosen(formula)?,
            budget,
        )?;
        Ok(TightenReport::new(file, formula, &found))
    })
}
