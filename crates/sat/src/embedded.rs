//! Varisat.
//!
//! It first solves while recording its proof, and the record is checked only if the answer is
//! "unsatisfiable". The checker gets the clauses from us, not from the solver.

use std::io::{self, Seek, Write};

use varisat::checker::{CheckedProofStep, Checker, CheckerData, CheckerError, ProofProcessor};
use varisat::solver::SolverError;
use varisat::{ExtendFormula, ProofFormat};

use crate::answer::{Answer, Error};
use crate::proof::Proof;
use orthant_cnf::Cnf;
use orthant_numeric::budget::{Budget, Limit, Meter};

/// A longer record goes to a temporary file.
const RECORD_BYTES_IN_MEMORY: usize = 32 << 20;
/// The record is the only sign of progress that the solver gives.
const STEPS_PER_RECORD_BYTE: u64 = 16;
/// Loading a literal takes about fifty nanoseconds.
const STEPS_PER_LITERAL: u64 = 5;
/// Checking a propagation takes about a hundred.
const STEPS_PER_PROPAGATION: u64 = 10;
/// About the bytes that the solver takes for a variable, a clause and a literal.
const BYTES_PER_VARIABLE: usize = 400;
const BYTES_PER_CLAUSE: usize = 100;
const BYTES_PER_LITERAL: usize = 8;

pub fn solve(cnf: &Cnf, keep_proof: bool, budget: &Budget) -> Result<Answer, Error> {
    let loaded = BYTES_PER_VARIABLE * cnf.variables()
        + BYTES_PER_CLAUSE * cnf.len()
        + BYTES_PER_LITERAL * cnf.literal_count();
    budget.check_memory(loaded)?;
    let mut meter = budget.meter();
    let mut record = tempfile::spooled_tempfile(RECORD_BYTES_IN_MEMORY.min(budget.memory() / 4));

    let mut solver = varisat::Solver::new();
    solver.write_proof(Metered { sink: &mut record, meter: &mut meter }, ProofFormat::Varisat);
    load(cnf, &mut budget.meter(), |clause| {
        solver.add_clause(clause);
        Ok(())
    })?;
    if solver.solve().map_err(stopped)? {
        let mut model = vec![false; cnf.variables()];
        for lit in solver.model().unwrap_or_default() {
            model[lit.index()] = lit.is_positive();
        }
        return Ok(Answer::Sat(model.into()));
    }
    solver.close_proof().map_err(stopped)?;
    drop(solver);
    record.rewind()?;
    check(cnf, record, keep_proof, meter)
}

fn load(
    cnf: &Cnf,
    meter: &mut Meter,
    mut add: impl FnMut(&[varisat::Lit]) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut converted = Vec::new();
    for clause in cnf.clauses() {
        meter.spend(STEPS_PER_LITERAL * clause.len() as u64)?;
        converted.clear();
        converted.extend(clause.iter().map(|lit| varisat::Lit::from_code(lit.index())));
        add(&converted)?;
    }
    Ok(())
}

fn stopped(error: SolverError) -> Error {
    match error {
        SolverError::ProofIoError { cause } => Error::Io(cause),
        other => Error::NoAnswer(other.to_string()),
    }
}

struct Metered<'a, W> {
    sink: W,
    meter: &'a mut Meter,
}

impl<W: Write> Write for Metered<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.meter.spend(STEPS_PER_RECORD_BYTE * bytes.len() as u64).map_err(io::Error::other)?;
        self.sink.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.flush()
    }
}

fn check(
    cnf: &Cnf,
    record: impl io::Read,
    keep_proof: bool,
    meter: Meter,
) -> Result<Answer, Error> {
    let mut loading = meter.budget().meter();
    let mut steps = Steps {
        meter,
        clauses: cnf.len() as u64,
        loaded: 0,
        last_id: cnf.len() as u64,
        is_refuted: false,
        proof: keep_proof.then(Proof::default),
    };
    let mut checker = Checker::new();
    checker.add_processor(&mut steps);
    let mut outcome = Ok(());
    load(cnf, &mut loading, |clause| {
        if outcome.is_ok() {
            outcome = checker.add_clause(clause);
        }
        Ok(())
    })?;
    let outcome = outcome.and_then(|()| checker.check_proof(record));
    drop(checker);
    Ok(match outcome {
        Ok(()) if steps.is_refuted => Answer::Unsat(steps.proof),
        Ok(()) => Answer::UncheckedUnsat("its proof does not reach the empty clause".into()),
        Err(CheckerError::ProofProcessorError { cause }) => match cause.downcast::<Limit>() {
            Ok(limit) => Answer::Unknown(limit),
            Err(cause) => Answer::UncheckedUnsat(cause.to_string()),
        },
        Err(error) => Answer::UncheckedUnsat(format!("its proof is invalid: {error}")),
    })
}

/// Follows the checked steps to the empty clause, which the checker itself does not insist on.
struct Steps {
    meter: Meter,
    clauses: u64,
    /// The checker stops numbering the formula's clauses at two opposite units.
    loaded: u64,
    last_id: u64,
    is_refuted: bool,
    proof: Option<Proof>,
}

impl ProofProcessor for Steps {
    fn process_step(&mut self, step: &CheckedProofStep, _: CheckerData) -> anyhow::Result<()> {
        use CheckedProofStep::*;
        let Self { clauses, loaded, .. } = *self;
        let renumber = |id: u64| 1 + if id < loaded { id } else { id + clauses - loaded };
        match *step {
            _ if self.is_refuted => {}
            AddClause { .. } | DuplicatedClause { .. } | TautologicalClause { .. } => {
                self.loaded += 1;
                anyhow::ensure!(self.loaded <= clauses, "its proof assumes a clause of its own");
            }
            AtClause { id, clause, propagations, .. } => {
                self.meter.spend(STEPS_PER_PROPAGATION * propagations.len() as u64)?;
                self.last_id = renumber(id);
                self.is_refuted = clause.is_empty();
                if let Some(proof) = &mut self.proof {
                    let literals = clause.iter().map(|lit| lit.to_dimacs() as i64);
                    proof.add(self.last_id, literals, propagations.iter().map(|&id| renumber(id)));
                    self.meter.budget().check_memory(2 * proof.lrat().len())?;
                }
            }
            DeleteClause { id, .. } | DeleteAtClause { id, keep_as_redundant: false, .. } => {
                if let Some(proof) = &mut self.proof {
                    proof.delete(self.last_id, [renumber(id)]);
                }
            }
            _ => {}
        }
        Ok(())
    }
}
