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
        statement: Established,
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
/// use orthant::audit::verify::{Outcome, verify};
/// use orthant::budget::Budget;
/// use orthant::certificate::Certificate;
///
/// let text = std::fs::read_to_string("fixtures/certificates/solver-lrat.json")?;
/// let outcome = verify(&Certificate::from_json(&text)?, None, &Budget::unlimited());
/// assert!(matches!(outcome, Outcome::Valid { kind: "solver", .. }));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn verify(certificate: &Certificate, subject: Option<&Subject>, budget: &Budget) -> Outcome {
    if let Some(reason) = subject.and_then(|subject| subject.mismatch(certificate)) {
        return Outcome::Invalid(reason.into());
    }
    let is_spent = || budget.check_time().is_err();
    let replay = |certificate: &Certificate| verify_until(certificate, &Interrupt::when(&is_spent));
    let mut verdict = replay(certificate);
    // A claim's certificate of version 1 may lack hints that the checker now needs.
    if let (Ok(Err(_)), Certificate::Claim(old)) = (&verdict, certificate)
        && old.limits.is_empty()
    {
        let upgraded = orthant_claims::upgrade(old, budget).map(Certificate::Claim);
        verdict = replay(upgraded.as_ref().unwrap_or(certificate));
    }
    match verdict {
        Ok(Ok(statement)) => Outcome::Valid { kind: certificate.kind(), statement },
        Ok(Err(invalid)) => Outcome::Invalid(invalid.to_string()),
        Err(_) => Outcome::Undecided(budget.check_time().expect_err("a spent budget stays spent")),
    }
}

/// Like [`verify`], for a file, which may be compressed, or for standard input if `path` is `-`.
/// A text that would not fit in the budget's memory is not read to its end.
pub fn verify_file(path: &Path, subject: Option<&Subject>, budget: &Budget) -> Outcome {
    let parsed =
        input::read_text(path, MAX_FILE_BYTES, budget).map(|it| Certificate::from_json(&it));
    match parsed {
        Ok(Ok(certificate)) => verify(&certificate, subject, budget),
        Ok(Err(error)) => malformed(&error),
        Err(error) if error.kind() == io::ErrorKind::InvalidData => malformed(&error),
        Err(error) => match Limit::of_io(&error) {
            Some(limit) => Outcome::Undecided(limit),
            None => Outcome::Unreadable(error.to_string()),
        },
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
