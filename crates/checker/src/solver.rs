//! Checks a SAT solver's answer: a model, or a refutation.

use std::collections::HashSet;
use std::fmt;

use crate::certificate::Formula;
use crate::certificate::solver::{Answer, Solver};
use crate::invalid::require;
use crate::{Context, Interrupt, Invalid, lrat};

/// Why a formula or a model is rejected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// A clause holds 0, or a variable beyond the stated number.
    #[error("{0} is not a literal of the formula")]
    NotALiteral(i32),
    /// The model gives a variable both values.
    #[error("the model holds {0} and its negation")]
    BothValues(i32),
    /// No literal of this clause is in the model.
    #[error("the model does not satisfy clause {0}")]
    Unsatisfied(u64),
}

/// Whether a formula has a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Satisfiability {
    /// It has one.
    Satisfiable,
    /// It has none.
    Unsatisfiable,
}

impl fmt::Display for Satisfiability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Satisfiable => "satisfiable",
            Self::Unsatisfiable => "unsatisfiable",
        })
    }
}

/// The size by which a statement names the certificate's formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    /// The number of variables.
    pub variables: u64,
    /// The number of clauses.
    pub clauses: u64,
}

impl Size {
    /// Accepts only if every literal names one of the formula's variables.
    pub(crate) fn of_well_formed(formula: &Formula) -> Result<Self, Invalid> {
        for (number, clause) in (1u64..).zip(&formula.clauses) {
            for &literal in clause {
                let is_known = (1..=formula.variables).contains(&literal.unsigned_abs());
                require(is_known, Fault::NotALiteral(literal)).at(|| format!("clause {number}"))?;
            }
        }
        Ok(Self { variables: formula.variables.into(), clauses: formula.clauses.len() as u64 })
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} variables and {} clauses", self.variables, self.clauses)
    }
}

/// The certificate's formula is satisfiable, or is not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Established {
    /// The formula's size.
    pub formula: Size,
    /// Which of the two it is.
    pub verdict: Satisfiability,
}

impl fmt::Display for Established {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the formula of {} is {}", self.formula, self.verdict)
    }
}

pub(crate) fn verify(certificate: &Solver, interrupt: &Interrupt) -> Result<Established, Invalid> {
    let formula = Size::of_well_formed(&certificate.formula)?;
    let verdict = check_answer(&certificate.formula, &certificate.answer, interrupt)?;
    Ok(Established { formula, verdict })
}

/// What `answer` shows about a well-formed formula.
pub(crate) fn check_answer(
    formula: &Formula,
    answer: &Answer,
    interrupt: &Interrupt,
) -> Result<Satisfiability, Invalid> {
    match answer {
        Answer::Model(model) => {
            check_model(model, &formula.clauses)?;
            Ok(Satisfiability::Satisfiable)
        }
        Answer::Lrat(proof) => {
            lrat::check_until(&formula.clauses, proof.as_bytes(), interrupt)?;
            Ok(Satisfiability::Unsatisfiable)
        }
    }
}

/// Literals that do not contradict each other extend to an assignment, which satisfies every
/// clause that holds one of them.
fn check_model(model: &[i32], clauses: &[Vec<i32>]) -> Result<(), Fault> {
    let chosen: HashSet<i32> = model.iter().copied().collect();
    for &literal in model {
        require(!chosen.contains(&literal.wrapping_neg()), Fault::BothValues(literal))?;
    }
    for (number, clause) in (1..).zip(clauses) {
        let is_satisfied = clause.iter().any(|literal| chosen.contains(literal));
        require(is_satisfied, Fault::Unsatisfied(number))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(clauses: &[&[i32]], answer: Answer) -> Result<Satisfiability, Invalid> {
        let clauses = clauses.iter().map(|clause| clause.to_vec()).collect();
        let certificate = Solver { formula: Formula { variables: 2, clauses }, answer };
        Ok(verify(&certificate, &Interrupt::NEVER)?.verdict)
    }

    #[test]
    fn states_the_verdict() {
        let model = Answer::Model(vec![-1, 2]);
        assert_eq!(run(&[&[1, 2], &[-1]], model), Ok(Satisfiability::Satisfiable));
        let refutation = Answer::Lrat("3 0 1 2 0".into());
        assert_eq!(run(&[&[1], &[-1]], refutation), Ok(Satisfiability::Unsatisfiable));
    }

    #[test]
    fn rejects_near_misses() {
        for (clauses, model, fault) in [
            (&[&[1][..], &[-1]], vec![1, -1], Fault::BothValues(1)),
            (&[&[1], &[2]], vec![1, -2], Fault::Unsatisfied(2)),
            (&[&[1], &[2]], vec![1], Fault::Unsatisfied(2)),
            (&[&[1], &[3]], vec![1, 3], Fault::NotALiteral(3)),
            (&[&[1], &[0]], vec![1], Fault::NotALiteral(0)),
        ] {
            assert_eq!(run(clauses, Answer::Model(model)).unwrap_err().reason(), &fault.into());
        }
    }
}
