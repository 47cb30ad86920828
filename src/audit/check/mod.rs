//! The whole audit of one formula: its polynomial, its partition function, and the cross-check.

mod conclusions;
mod failure;
mod inquiry;
mod options;
mod outcome;
#[cfg(test)]
mod tests;

use super::{Verdict, algebra};
use inquiry::Inquiry;
pub use options::Options;
use orthant_checker::certificate::Certificate;
use orthant_cnf::{Cnf, Formula};
use orthant_numeric::budget::Budget;
use orthant_partition::reduction::{Parameters, Setting};
use orthant_sat::Answer;
pub use outcome::{Check, Error, Partition, Satisfiability};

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
    let setting = Setting::new(&options.reduction, parameters.clone());
    let mut algebra = algebra::check(formula, &setting, options.polynomial, budget);
    let mut inquiry = Inquiry::new(cnf, options, budget);
    let is_the_reduction = options.polynomial.is_none() || algebra.roots.verdict == Verdict::Holds;
    let conclusions = is_the_reduction.then(|| inquiry.conclude(formula)).transpose()?;
    inquiry.ask_solver(budget)?;
    if let Some(Answer::Sat(model)) = &inquiry.answer {
        algebra.confirm_root(&formula.extend(model));
    }

    let mut check = Check {
        parameters,
        reduction: options.reduction.clone(),
        terms: algebra.terms,
        theta_max: algebra.theta_max,
        degree: algebra.degree,
        solver: inquiry.answer,
        solver_guided: inquiry.is_guided,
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
