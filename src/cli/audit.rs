//! `orthant audit`.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, ensure};

use super::context::Noted;
use super::coq::{Exported, Exporter};
use super::{Context, Destination, Status, certificates, console};
use crate::audit::ledger::{Audited, Evidence, Ledger, PAPER, Standing, Tested, Theorems};
use crate::report::audit::{self as report, Entry, Explanation, Summary};
use crate::report::coq::{Export, Exports, opinions};
use orthant_io::input;

const PREFACE: &str = include_str!("../../proofs/preface.md");
const TITLE: &str = "Audit of “Provable benefits of score matching”";
const INTRODUCTION: &str = "This page is about the anonymous NeurIPS 2023 submission, read from a \
    scanned text. The published version may correct some of these points. Every defect has a local \
    correction, and we know of none that overturns a main result. The ledger is a model-written \
    reading of the paper.";

/// Decide every statement of the paper, and every checkable step of its proofs
///
/// Exits 0 when every verdict is the one that the ledger records.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  orthant audit --only A.4\n  orthant audit --export my-ledger")]
pub struct Args {
    /// Claim files, directories of them, or - for standard input [default: the paper's ledger]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Run only these statements, and explain each in full
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    only: Vec<String>,
    /// Have Coq check each claim's verdict, and the theorems that the paper's statements name
    #[arg(long)]
    check_coq: bool,
    /// Write a certificate of each claim to this directory
    #[arg(long, value_name = "DIR")]
    certificate: Option<PathBuf>,
    /// Write a Coq script of each claim to this directory, with all that `make` needs to check it
    #[arg(long, value_name = "DIR")]
    coq: Option<PathBuf>,
    /// Limit --certificate, --coq and --check-coq to the refuted claims and their repairs
    #[arg(long)]
    findings: bool,
    /// Write a page with the findings, the graph of the statements and every claim typeset
    #[arg(long, value_name = "FILE")]
    html: Option<Destination>,
    /// Write the defects and their repairs as Markdown, the worst first
    #[arg(long, value_name = "FILE")]
    errata: Option<Destination>,
    /// Copy the paper's ledger to this directory, for editing, and stop
    #[arg(long, value_name = "DIR", conflicts_with_all = ["paths", "only", "check_coq", "certificate", "coq", "html", "errata"])]
    export: Option<PathBuf>,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Status> {
    if let Some(directory) = &args.export {
        export(directory)?;
        return Ok(Status::Holds);
    }
    let is_paper = args.paths.is_empty();
    let ledger = if is_paper { Ledger::paper() } else { read(&args.paths, context)? };
    let wanted = wanted(&ledger, &args.only)?;
    // Coq goes first, so that a missing installation is reported at once.
    let exporter = Exporter::new(args.coq.as_deref(), args.check_coq)?;
    // The theorems are about the paper, and would prove nothing about another ledger's statement.
    let theorems = (args.check_coq && is_paper).then(|| check_coq(&ledger, context)).transpose()?;
    let mut audit = ledger.audit(&wanted, || context.budget());
    // The limits are each claim's. Writing out what was found must not be cut short by them.
    let _pause = console::WATCHDOG.pause();
    if let Some(theorems) = &theorems {
        audit.iter_mut().for_each(|audited| audited.confirm(theorems));
    }

    let steps = audit.iter().flat_map(|audited| &audited.steps);
    for Tested { step, .. } in steps.clone().filter(|tested| tested.is_vacuous()) {
        console::warning(format_args!("the domain of {} is empty", step.id));
    }
    let steps: Vec<_> = steps.filter(|tested| !args.findings || tested.is_finding()).collect();
    if let Some(directory) = &args.certificate {
        write_certificates(directory, &steps)?;
    }
    let exports =
        exporter.map(|own| export_to_coq(&own, &steps, context)).transpose()?.unwrap_or_default();
    if let Some(path) = &args.html {
        let title = if is_paper { TITLE } else { "Audit" };
        path.write_text(&report::page(title, is_paper.then_some(INTRODUCTION), &audit))?;
    }
    if let Some(path) = &args.errata {
        path.write_text(&report::errata(if is_paper { PREFACE } else { "# Errata" }, &audit))?;
    }
    if !args.html.iter().chain(&args.errata).any(Destination::is_stdout) {
        print(&audit, &args.only, &exports, context)?;
    }
    Ok(status(&audit).max(Status::undecided_if(exports.values().any(Export::is_in_doubt))))
}

fn read(paths: &[PathBuf], context: &Context) -> anyhow::Result<Ledger> {
    let load = |path: &PathBuf| {
        let name = path.display().to_string();
        ensure!(!path.is_dir(), "{name}: no claim file (*.claims) was found in this directory");
        let text = input::read_text(path, input::MAX_CLAIMS_BYTES, &context.budget());
        Ok((name.clone(), text.context(name)?))
    };
    let files: anyhow::Result<Vec<_>> = input::expand(paths, "claims").iter().map(load).collect();
    Ok(Ledger::read(&files?)?)
}

fn wanted(ledger: &Ledger, only: &[String]) -> anyhow::Result<Vec<usize>> {
    let statements = ledger.statements();
    if only.is_empty() {
        return Ok((0..statements.len()).collect());
    }
    let find = |id: &String| {
        // The last word, so that `Lemma A.4` is understood.
        ledger.find(id.split_whitespace().last().unwrap_or(id)).with_context(|| {
            let ids: Vec<_> = statements.iter().map(|statement| statement.id.as_str()).collect();
            format!("no statement is named `{id}`; the ledger has {}", ids.join(", "))
        })
    };
    only.iter().map(find).collect()
}

fn check_coq(ledger: &Ledger, context: &Context) -> anyhow::Result<Theorems> {
    let names = ledger.statements().iter().filter_map(|statement| statement.formal.as_deref());
    console::note("Coq is compiling the proofs");
    Ok(Theorems::check(&names.collect::<Vec<_>>(), || context.budget())?)
}

fn export_to_coq<'a>(
    exporter: &Exporter,
    steps: &[&'a Tested],
    context: &Context,
) -> anyhow::Result<Exports<'a>> {
    let decided = |tested: &&'a Tested| match &tested.evidence {
        Evidence::Prover(claim, outcome) => Some((tested.step.id.as_str(), *claim, &**outcome)),
        Evidence::Trials(_) => None,
    };
    let claims: Vec<_> = steps.iter().filter_map(decided).collect();
    let exports = exporter.export(&claims, context)?.into_iter().map(Exported::announce);
    Ok(claims.iter().map(|(id, ..)| *id).zip(exports).collect())
}

fn export(directory: &Path) -> anyhow::Result<()> {
    for (name, text) in PAPER {
        let path = directory.join(name);
        let is_edited = std::fs::read(&path).is_ok_and(|old| old != text.as_bytes());
        ensure!(!is_edited, "{} exists with other content; nothing was written", path.display());
    }
    for (name, text) in PAPER {
        certificates::write_text(directory, name.trim_end_matches(".claims"), "claims", text)?;
    }
    console::note(format_args!("wrote {} claim files to {}", PAPER.len(), directory.display()));
    Ok(())
}

fn write_certificates(directory: &Path, steps: &[&Tested]) -> io::Result<()> {
    let mut written = 0;
    let mut missing = Vec::new();
    for Tested { step, evidence, .. } in steps {
        let results: Vec<_> = match evidence {
            Evidence::Prover(_, outcome) => match outcome.certificates() {
                [] => vec![(step.id.clone(), None)],
                all => all.iter().map(|own| (step.id.clone(), Some(own))).collect(),
            },
            Evidence::Trials(trials) => (1..)
                .zip(trials)
                .map(|(number, trial)| {
                    (format!("{}-{number}", step.id), trial.certificate.as_ref())
                })
                .collect(),
        };
        if results.iter().any(|(_, certificate)| certificate.is_none()) {
            missing.push(step.id.as_str());
        }
        for (name, certificate) in &results {
            if let Some(certificate) = certificate {
                certificates::write(directory, name, certificate)?;
                written += 1;
            }
        }
    }
    console::note(format_args!("certificates written to {}: {written}", directory.display()));
    if !missing.is_empty() {
        console::note(format_args!("no certificate for {}", missing.join(", ")));
    }
    Ok(())
}

fn print(
    audit: &[Audited],
    only: &[String],
    exports: &Exports,
    context: &Context,
) -> io::Result<()> {
    if context.json {
        let line = |audited| serde_json::to_string(&Noted::new(Entry::new(audited).with(exports)));
        return audit.iter().try_for_each(|audited| console::print(&(line(audited)? + "\n")));
    }
    let text = if only.is_empty() {
        Summary(audit).to_string()
    } else {
        audit.iter().map(|audited| Explanation(audited).to_string()).collect::<Vec<_>>().join("\n")
    };
    console::print(&console::plain_lines(&(text + &opinions(exports))))
}

/// A difference from the record is only undecided while an undecided step may explain it.
fn status(audit: &[Audited]) -> Status {
    let steps = audit.iter().flat_map(|audited| &audited.steps);
    let changed = steps.filter(|tested| !tested.is_as_recorded()).map(|tested| tested.standing);
    let statements = audit.iter().filter(|audited| !audited.stands_as_recorded());
    let status = |standing| match standing {
        Standing::Undecided => Status::Undecided,
        _ => Status::Refuted,
    };
    let worst = changed.map(status).max();
    worst
        .or_else(|| statements.map(|audited| status(audited.standing)).max())
        .unwrap_or(Status::Holds)
}
