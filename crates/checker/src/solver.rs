//! Checks a SAT solver's answer.

use std::collections::HashSet;

use super::{Invalid, ensure, lrat};
use crate::certificate::Formula;
use crate::certificate::solver::{Answer, Solver};

/// Accepts a model that satisfies every clause, or a refutation.
pub fn verify(certificate: &Solver) -> Result<String, Invalid> {
    let formula = &certificate.formula;
    super::well_formed(formula)?;
    let verdict = verdict(formula, &certificate.answer)?;
    Ok(format!(
        "the formula of {} variables and {} clauses is {verdict}",
        formula.variables,
        formula.clauses.len()
    ))
}

/// The word for what `answer` shows about a well-formed formula.
pub(super) fn verdict(formula: &Formula, answer: &Answer) -> Result<&'static str, Invalid> {
    match answer {
        Answer::Model(model) => satisfies(model, &formula.clauses).map(|()| "satisfiable"),
        Answer::Lrat(proof) => {
            lrat::check(&formula.clauses, proof.as_bytes()).map(|()| "unsatisfiable")
        }
    }
}

fn satisfies(model: &[i32], clauses: &[Vec<i32>]) -> Result<(), Invalid> {
    let chosen: HashSet<i32> = model.iter().copied().collect();
    for literal in model {
        ensure(!chosen.contains(&literal.wrapping_neg()), || {
            format!("the model holds {literal} and its negation")
        })?;
    }
    for (number, clause) in (1u64..).zip(clauses) {
        let holds = clause.iter().any(|literal| chosen.contains(literal));
        ensure(holds, || format!("the model does not satisfy clause {number}"))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(clauses: &[&[i32]], answer: Answer) -> Result<String, String> {
        let formula = Formula {
            variables: 2,
            clauses: clauses.iter().map(|clause| clause.to_vec()).collect(),
        };
        verify(&Solver { formula, answer }).map_err(|invalid| invalid.to_string())
    }

    #[test]
    fn states_the_verdict() {
        assert!(
            run(&[&[1, 2], &[-1]], Answer::Model(vec![-1, 2])).unwrap().ends_with("is satisfiable")
        );
        assert!(
            run(&[&[1], &[-1]], Answer::Lrat("3 0 1 2 0".into()))
                .unwrap()
                .ends_with("is unsatisfiable")
        );
    }

    #[test]
    fn rejects_near_misses() {
        for (clauses, model, reason) in [
            (&[&[1][..], &[-1]], vec![1, -1], "holds 1 and its negation"),
            (&[&[1], &[2]], vec![1, -2], "does not satisfy clause 2"),
            (&[&[1], &[2]], vec![1], "does not satisfy clause 2"),
            (&[&[1], &[3]], vec![1, 3], "clause 2: 3 is not a literal"),
            (&[&[1], &[0]], vec![1], "clause 2: 0 is not a literal"),
        ] {
            let error = run(clauses, Answer::Model(model)).unwrap_err();
            assert!(error.contains(reason), "{error}");
        }
    }
}
