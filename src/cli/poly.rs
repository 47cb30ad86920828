//! `orthant poly`.

use std::path::PathBuf;

use anyhow::Context as _;

use super::context::Noted;
use super::formulas::FormulaOptions;
use super::{Context, Destination, Status, console};
use crate::report::poly::{self, Statistics};
use orthant_partition::reduction::Expansion;

/// Print a formula's polynomial F_C = αH + βG, or its θ, exactly
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  orthant poly fixtures/tiny.cnf --alpha 1 --beta 1/2 --format sympy"
)]
pub struct Args {
    /// A DIMACS file, or - for standard input
    file: PathBuf,
    /// How to print it [default: text, or json with --json]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Print only the sizes, not the coefficients
    #[arg(long)]
    stats: bool,
    /// Print θ, the coefficients of −F_C without its constant
    #[arg(long)]
    theta: bool,
    /// Write to this file instead of standard output
    #[arg(long, value_name = "FILE", default_value = "-", hide_default_value = true)]
    output: Destination,
    #[command(flatten)]
    formulas: FormulaOptions,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// One term a line
    Text,
    /// One object, which `check --poly` reads
    Json,
    /// An expression for `sympy.sympify`
    Sympy,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Status> {
    let budget = context.budget();
    let formula = args.formulas.load(&args.file, &budget)?.formula;
    let setting = args.formulas.setting(&formula)?;
    let expansion = Expansion::new(&formula, &setting, &budget).context("expanding stopped")?;
    let statistics = Statistics::new(&formula, &setting, &expansion);
    let format = args.format.unwrap_or(if context.json { Format::Json } else { Format::Text });
    let changes = poly::describe_changes(&formula.changes());
    if !changes.is_empty() && !args.stats && format != Format::Json {
        console::note(format!("this is the polynomial of the 3-CNF form{changes}"));
    }
    let (field, terms): (_, Box<dyn Iterator<Item = _>>) = match args.theta {
        true => ("theta", Box::new(expansion.theta())),
        false => ("coefficients", Box::new(expansion.terms())),
    };
    args.output.write(|sink| match (format, args.stats) {
        (Format::Json, true) => {
            writeln!(sink, "{}", serde_json::to_string(&Noted::new(&statistics))?)
        }
        (_, true) => write!(sink, "{statistics}"),
        (Format::Json, false) => poly::json(&Noted::new(&statistics), field, terms, sink),
        (Format::Text, false) => poly::text(terms, sink),
        (Format::Sympy, false) => poly::sympy(terms, sink),
    })?;
    Ok(Status::Holds)
}
