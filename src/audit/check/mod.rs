//! The whole audit of one formula: its polynomial, its partition function, and the cross-check.

mod conclusions;
mod inquiry;
#[cfg(test)]
mod tests;

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Claim, Verdict, algebra};
use inquiry::Inquiry;
use orthant_checker::certificate::Certificate;
use orthant_cnf::{Cnf, Formula};
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::{Enclosure, Natural, Rational};
use orthant_numeric::poly::Polynomial;
use orthant_partition::reduction::{Chosen, Parameters};
use orthant_sat::{self as sat, Answer, Solver};

/// What to check, and with what.
#[derive(Clone, Debug)]
pub struct Options<'a> {
    /// The user's own α and β.
    pub chosen: Chosen,
    /// The width to narrow log Z toward, for a fixed amount of work. `None` does no such work.
    pub tolerance: Option<Rational>,
    /// The solver to compare with.
    pub solver: Option<Solver>,
    /// A polynomial made elsewhere, to audit in place of F_C.
    pub polynomial: Option<&'a Polynomial>,
    /// Whether to keep the solver's refutation.
    pub keep_proof: bool,
    /// Whether to make a certificate.
    pub certify: bool,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            chosen: Chosen::default(),
            tolerance: Some(Rational::from_signeds(1, 20)),
            solver: Some(Solver::Varisat),
            polynomial: None,
            keep_proof: false,
            certify: false,
        }
    }
}

/// One method's verdict on a formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Satisfiability {
    /// It has a model.
    Sat,
    /// It has none.
    Unsat,
    /// The method did not tell.
    Unknown,
}

impl From<&Answer> for Satisfiability {
    fn from(answer: &Answer) -> Self {
        match answer {
            Answer::Sat(_) => Self::Sat,
            Answer::Unsat(_) | Answer::UncheckedUnsat(_) => Self::Unsat,
            Answer::Unknown(_) => Self::Unknown,
        }
    }
}

impl fmt::Display for Satisfiability {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Sat => "sat",
            Self::Unsat => "unsat",
            Self::Unknown => "unknown",
        })
    }
}

/// What the partition function shows.
#[derive(Clone, Debug)]
pub struct Partition {
    /// `Sat` if Z > A_unsat, and `Unsat` if Z is below what every satisfiable formula reaches.
    pub verdict: Satisfiability,
    /// False if the bounds rest on the solver's checked answer.
    pub independent: bool,
    /// The number of models, if it is known.
    pub models: Option<Natural>,
    /// log Z.
    pub log_z: Enclosure,
    /// log I.
    pub log_well: Enclosure,
    /// log(Z/A_sat).
    pub log_ratio_sat: Enclosure,
    /// log(Z/A_unsat).
    pub log_ratio_unsat: Enclosure,
    /// The limit that ended the search or the narrowing, if one did.
    pub stopped: Option<Limit>,
}

/// The audit of one formula.
#[derive(Clone, Debug)]
pub struct Check {
    /// The α and β of the polynomial and of log Z.
    pub parameters: Parameters,
    /// The number of non-zero terms. Sizes are `None` if a limit stopped the expansion.
    pub terms: Option<u64>,
    /// ‖θ‖∞.
    pub theta_max: Option<Rational>,
    /// The largest degree of a term.
    pub degree: Option<u32>,
    /// The solver's answer, if one was asked.
    pub solver: Option<Answer>,
    /// `None` for a polynomial made elsewhere that is not F_C.
    pub partition: Option<Partition>,
    /// `roots`, A.2 and 4.2; then, with a partition, A.3, A.4, A.6 and A.7.
    pub claims: Vec<Claim>,
    /// The certificate, if one was asked for and there is a partition.
    pub certificate: Option<Certificate>,
    /// The results about Z that the certificate does not reach.
    pub uncertified: Vec<&'static str>,
}

impl Check {
    /// The solver's verdict, checked or not.
    pub fn solver_verdict(&self) -> Satisfiability {
        self.solver.as_ref().map_or(Satisfiability::Unknown, Satisfiability::from)
    }

    /// Whether the solver contradicts Z, or the count of the models.
    pub fn disagrees(&self) -> bool {
        self.partition.as_ref().is_some_and(|Partition { verdict, models, .. }| {
            let has_model = models.as_ref().map(|models| *models > 0);
            match self.solver_verdict() {
                Satisfiability::Sat => {
                    *verdict == Satisfiability::Unsat || has_model == Some(false)
                }
                Satisfiability::Unsat => *verdict == Satisfiability::Sat || has_model == Some(true),
                Satisfiability::Unknown => false,
            }
        })
    }
}

/// Why there is no audit.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The solver could not be run, or misbehaved.
    #[error("asking the solver failed")]
    Solver(#[from] sat::Error),
    /// The search could not even start.
    #[error("the partition function is out of reach")]
    Limit(#[from] Limit),
}

/// Audits the reduction of `cnf`, whose 3-CNF form is `formula`.
///
/// ```
/// use orthant::audit::check::{Options, Satisfiability, check};
/// use orthant::{audit::Verdict, budget::Budget, cnf::Cnf};
///
/// let cnf = Cnf::from_dimacs(3, [[1, 2, -3]]);
/// let audit = check(&cnf, &(&cnf).into(), &Options::default(), &Budget::unlimited())?;
/// assert!(audit.claims.iter().all(|claim| claim.verdict != Verdict::Fails) && !audit.disagrees());
/// assert_eq!(audit.partition.unwrap().verdict, Satisfiability::Sat);
/// # Ok::<(), orthant::audit::check::Error>(())
/// ```
pub fn check(
    cnf: &Cnf,
    formula: &Formula,
    options: &Options,
    budget: &Budget,
) -> Result<Check, Error> {
    let parameters =
        options.chosen.or(Parameters::paper(formula.variables(), formula.clauses().len()));
    let mut algebra = algebra::check(formula, &parameters, options.polynomial, budget);
    let mut inquiry = Inquiry::new(cnf, options, budget);
    let is_the_reduction = options.polynomial.is_none() || algebra.roots.verdict == Verdict::Holds;
    let conclusions = is_the_reduction.then(|| inquiry.conclude(formula)).transpose()?;
    inquiry.ask_solver(budget)?;
    if let Some(Answer::Sat(model)) = &inquiry.answer {
        algebra.confirm_root(&formula.extend(model));
    }

    let mut check = Check {
        parameters,
        terms: algebra.terms,
        theta_max: algebra.theta_max,
        degree: algebra.degree,
        solver: inquiry.answer,
        partition: None,
        claims: vec![algebra.roots, algebra.coefficient_bound, algebra.norm_bound],
        certificate: None,
        uncertified: Vec::new(),
    };
    if let Some(conclusions) = conclusions {
        check.partition = Some(conclusions.partition);
        check.claims.extend(conclusions.claims);
        if let Some((mut statement, uncertified)) = conclusions.statement {
            statement.solver = check.solver.as_ref().and_then(evidence);
            check.certificate = Some(Certificate::Orthants(Box::new(statement)));
            check.uncertified = uncertified;
        }
    }
    Ok(check)
}

fn evidence(answer: &Answer) -> Option<orthant_checker::certificate::solver::Answer> {
    use orthant_checker::certificate::solver::Answer::{Lrat, Model};
    match answer {
        Answer::Sat(model) => Some(Model(model.to_dimacs())),
        Answer::Unsat(proof) => proof.as_ref().map(|proof| Lrat(proof.lrat().into())),
        Answer::UncheckedUnsat(_) | Answer::Unknown(_) => None,
    }
}
