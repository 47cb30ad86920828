//! Replays certificates under a [`Budget`], and ties them to a formula.

use std::collections::HashSet;
use std::io;
use std::path::Path;

use orthant_checker::certificate::{self, Certificate, MAX_FILE_BYTES};
use orthant_checker::{Established, Interrupt, verify_until};
use orthant_cnf::{Cnf, Formula};
use orthant_io::input;
use orthant_numeric::budget::{Budget, Limit};

/// What became of one certificate.
#[derive(Clone, Debug)]
pub enum Outcome {
    /// It establishes its statement.
    Valid {
        /// The kind of certificate.
        kind: &'static str,
        /// The fact established.
        statement: Box<Established>,
    },
    /// It establishes nothing, for this reason.
    Invalid(String),
    /// This limit ended the reading or the replay.
    Undecided(Limit),
    /// The file could not be read.
    Unreadable(String),
}

fn malformed(error: &impl std::error::Error) -> Outcome {
    Outcome::Invalid(format!("not a well-formed certificate: {error}"))
}

/// Replays a certificate. With a `subject`, it is valid only if it is about that formula.
///
/// The replay stops at the budget's deadline or cancellation, and nothing runs on after this
/// returns. It has a stack of its own, so any thread may call it.
///
/// ```
/// use orthant::audit::verify::{Outcome, parse, verify};
/// use orthant::budget::Budget;
///
/// let text = std::fs::read_to_string("fixtures/certificates/solver-lrat.json")?;
/// let budget = Budget::unlimited();
/// let outcome = verify(&parse(&text, &budget)?, None, &budget);
/// assert!(matches!(outcome, Outcome::Valid { kind: "solver", .. }));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn verify(certificate: &Certificate, subject: Option<&Subject>, budget: &Budget) -> Outcome {
    if let Some(reason) = subject.and_then(|subject| subject.mismatch(certificate)) {
        return Outcome::Invalid(reason.into());
    }
    let is_spent = || budget.check_time().is_err();
    match verify_until(certificate, &Interrupt::when(&is_spent)) {
        Ok(Ok(statement)) => {
            Outcome::Valid { kind: certificate.kind(), statement: statement.into() }
        }
        Ok(Err(invalid)) => Outcome::Invalid(invalid.to_string()),
        Err(_) => Outcome::Undecided(budget.check_time().expect_err("a spent budget stays spent")),
    }
}

/// Reads the text of a certificate, and brings it up to the current version of the format.
///
/// A claim of version 1 lacks some hints, which the prover then looks for. That search is not
/// trusted, since its result is only a certificate that has yet to be replayed.
pub fn parse(text: &str, budget: &Budget) -> Result<Certificate, serde_json::Error> {
    Ok(match Certificate::from_json_with_version(text)? {
        (Certificate::Claim(old), 1) => {
            Certificate::Claim(orthant_claims::upgrade(&old, budget).unwrap_or(old))
        }
        (certificate, _) => certificate,
    })
}

/// Like [`parse`], with the outcome of a text that is not a certificate as the error.
pub fn read_text(text: &str, budget: &Budget) -> Result<Certificate, Outcome> {
    parse(text, budget).map_err(|error| malformed(&error))
}

/// Like [`read_text`], for a file, which may be compressed, or for standard input if `path` is `-`.
/// A text that would not fit in the budget's memory is not read to its end.
pub fn read(path: &Path, budget: &Budget) -> Result<Certificate, Outcome> {
    match input::read_text(path, MAX_FILE_BYTES, budget) {
        Ok(text) => read_text(&text, budget),
        Err(error) if error.kind() == io::ErrorKind::InvalidData => Err(malformed(&error)),
        Err(error) => Err(match Limit::of_io(&error) {
            Some(limit) => Outcome::Undecided(limit),
            None => Outcome::Unreadable(error.to_string()),
        }),
    }
}

/// The formula that certificates must be about.
pub struct Subject {
    as_read: Canonical,
    three_cnf: Canonical,
}

impl Subject {
    /// Admits certificates about `cnf`, and about its 3-CNF form.
    pub fn new(cnf: &Cnf) -> Self {
        let formula = Formula::from(cnf);
        Self {
            as_read: Canonical::new(cnf.variables(), cnf.to_dimacs()),
            three_cnf: Canonical::new(formula.variables(), formula.to_dimacs()),
        }
    }

    fn mismatch(&self, certificate: &Certificate) -> Option<&'static str> {
        let Some(certificate::Formula { variables, clauses }) = certificate.formula() else {
            return Some("this certificate is not about a formula");
        };
        let stated = Canonical::new(*variables as usize, clauses.clone());
        let is_another = stated != self.as_read && stated != self.three_cnf;
        is_another.then_some("this certificate is about another formula")
    }
}

/// A formula up to the order of its clauses, repeated literals, and the order within short clauses.
#[derive(PartialEq)]
struct Canonical {
    variables: usize,
    clauses: Vec<Vec<i32>>,
}

impl Canonical {
    fn new(variables: usize, mut clauses: Vec<Vec<i32>>) -> Self {
        for clause in &mut clauses {
            let mut seen = HashSet::new();
            clause.retain(|&literal| seen.insert(literal));
            // A wider clause is split in the order of its literals, on which Z then depends.
            if clause.len() <= 3 {
                clause.sort_unstable();
            }
        }
        clauses.sort_unstable();
        Self { variables, clauses }
    }
}
