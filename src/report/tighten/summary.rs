//! What a batch of brackets says about each lemma's constants.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::{Finding, TightenReport};
use orthant_numeric::number::parse_rational;

/// One row for each parameter of each lemma that applies to some input.
#[derive(Clone, Debug, Serialize)]
pub struct Summary<'a>(Vec<Row<'a>>);

#[derive(Clone, Debug, Default, Serialize)]
struct Row<'a> {
    lemma: &'a str,
    parameter: &'a str,
    /// The inputs that the lemma is about.
    inputs: usize,
    /// Those for which both ends were found.
    bracketed: usize,
    /// The largest value at which the conclusion fails for some input.
    fails_at: Option<&'a str>,
    /// That input.
    fails_for: Option<&'a str>,
    /// The largest upper end of a bracket, or `inf`. It may lie above the range of another input.
    holds_from: &'a str,
}

/// Compares two ends of brackets, of which `inf` is the only one that is not a number.
fn is_above(a: &str, b: &str) -> bool {
    match (parse_rational(a), parse_rational(b)) {
        (Ok(a), Ok(b)) => a > b,
        (a, b) => a.is_err() && b.is_ok(),
    }
}

impl<'a> Summary<'a> {
    /// Sums up these results.
    pub fn new(reports: &[&'a TightenReport]) -> Self {
        let mut rows = BTreeMap::new();
        for report in reports {
            for (parameter, lemma, bracket) in report.brackets() {
                if bracket.status == Finding::NotApplicable {
                    continue;
                }
                let blank = Row { lemma, parameter, holds_from: "0", ..Row::default() };
                let row = rows.entry((parameter, lemma)).or_insert(blank);
                row.inputs += 1;
                row.bracketed += usize::from(bracket.status == Finding::Bracketed);
                if is_above(&bracket.lo, row.fails_at.unwrap_or("0")) {
                    row.fails_at = Some(&bracket.lo);
                    row.fails_for = Some(&report.file);
                }
                if is_above(&bracket.hi, row.holds_from) {
                    row.holds_from = &bracket.hi;
                }
            }
        }
        Self(rows.into_values().collect())
    }
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if !self.0.is_empty() {
            writeln!(f, "\nlemma   inputs  bracketed  largest hi      largest lo")?;
        }
        for Row { lemma, parameter, inputs, bracketed, fails_at, fails_for, holds_from } in &self.0
        {
            let failure = match fails_at.zip(*fails_for) {
                Some((value, file)) => format!("{value} ({file})"),
                None => "-".into(),
            };
            writeln!(
                f,
                "{lemma} {parameter}  {inputs:>7}  {bracketed:>9}  {holds_from:<14}  {failure}"
            )?;
        }
        Ok(())
    }
}
