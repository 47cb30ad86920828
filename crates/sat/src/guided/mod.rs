//! Decides a formula by following a hint, which is never believed.
//!
//! A model is checked against every clause. A tree or a list of lemmas is replayed by unit
//! propagation on the clauses as read, which is the check of a proof. None of this shares any code
//! with the search that gave the hint.

mod cubes;
mod propagation;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::fmt::Write;

use crate::answer::Answer;
use crate::proof_file;
use cubes::refutes_every_leaf;
use orthant_checker::lrat;
use orthant_cnf::{Assignment, Cnf, Hint, LemmaStep, Lemmas, Lit, Var};
use orthant_numeric::budget::{Budget, Limit, Meter};
use propagation::{Conflict, Propagation};

/// A tree may leave easy leaves open. They get this many steps, and as many as the tree has taken.
const STEPS_FOR_OPEN_LEAVES: u64 = 10_000_000;
/// The lists of one variable, and a literal with its share of the lists, in bytes.
const BYTES_PER_VARIABLE: usize = 128;
const BYTES_PER_LITERAL: usize = 24;
/// Places in the arena are of 32 bits.
const MAX_BYTES: usize = u32::MAX as usize;

/// How a replay ends.
enum End {
    Refuted,
    Model(Assignment),
    /// The hint is wrong, or too weak.
    Lost,
}

/// The checked answer that `hint` leads to, if it leads to one within the budget.
///
/// ```
/// use orthant_cnf::{Cnf, Hint, Lit};
/// use orthant_numeric::budget::Budget;
/// use orthant_sat::{Answer, follow};
///
/// let cnf = Cnf::from_dimacs(2, [[1, 2], [1, -2], [-1, 2], [-1, -2]]);
/// let split = Hint::Tree(vec![Some(Lit::from_dimacs(1)), None, None]);
/// assert_eq!(follow(&cnf, &split, false, &Budget::unlimited()), Some(Answer::Unsat(None)));
/// let wrong = Hint::Model(vec![true, true].into());
/// assert_eq!(follow(&cnf, &wrong, false, &Budget::unlimited()), None);
/// ```
pub fn follow(cnf: &Cnf, hint: &Hint, keep_proof: bool, budget: &Budget) -> Option<Answer> {
    let mut replay = Replay {
        cnf: Cow::Borrowed(cnf),
        drat: keep_proof.then(String::new),
        meter: budget.meter(),
    };
    let end = match hint {
        Hint::Model(model) => Ok(End::Model(model.clone())),
        // This is several times as fast, where no leaf needs more work and no proof is wanted.
        Hint::Tree(nodes)
            if !keep_proof && refutes_every_leaf(cnf, nodes, &mut replay.meter) == Ok(true) =>
        {
            Ok(End::Refuted)
        }
        Hint::Tree(nodes) => replay.run(0, |replay, state| replay.tree(state, nodes)),
        Hint::Lemmas { definitions, lemmas } => {
            definitions.iter().try_for_each(|&pair| replay.define(pair))?;
            replay.run(lemmas.bytes(), |replay, state| replay.lemmas(state, lemmas))
        }
    };
    match (end.ok()?, replay.drat) {
        (End::Model(model), _) => {
            let is_model = model.len() == cnf.variables() && cnf.is_satisfied_by(&model);
            is_model.then_some(Answer::Sat(model))
        }
        (End::Refuted, None) => Some(Answer::Unsat(None)),
        (End::Refuted, Some(drat)) => {
            let proof = proof_file::to_lrat(cnf, (drat + "0\n").as_bytes(), budget).ok()?;
            lrat::check(&cnf.to_dimacs(), proof.lrat().as_bytes()).ok()?;
            Some(Answer::Unsat(Some(proof)))
        }
        (End::Lost, _) => None,
    }
}

struct Replay<'a> {
    /// The formula, with any definitions.
    cnf: Cow<'a, Cnf>,
    /// The proof so far, if it is wanted.
    drat: Option<String>,
    meter: Meter,
}

/// A split whose first case is under way.
struct Split {
    lit: Lit,
    mark: usize,
    /// Whether the hint goes on with a tree for the second case.
    is_hinted: bool,
}

impl Replay<'_> {
    fn run(
        &mut self,
        hint_bytes: usize,
        replay: impl FnOnce(&mut Self, Propagation) -> Result<End, Limit>,
    ) -> Result<End, Limit> {
        let bytes = BYTES_PER_VARIABLE * self.cnf.variables()
            + BYTES_PER_LITERAL * self.cnf.literal_count()
            + 2 * hint_bytes;
        self.meter.budget().with_memory(MAX_BYTES).check_memory(bytes)?;
        match Propagation::new(&self.cnf) {
            Ok(state) => replay(self, state),
            Err(Conflict) => Ok(End::Refuted),
        }
    }

    fn is_known(&self, lit: &Lit) -> bool {
        lit.var().index() < self.cnf.variables()
    }

    /// Adds a new variable for a ∨ b. Every model extends to it, so none is lost.
    fn define(&mut self, [a, b]: [Lit; 2]) -> Option<()> {
        (self.is_known(&a) && self.is_known(&b)).then_some(())?;
        let new = Var::new(self.cnf.variables()).positive();
        for clause in [&[!new, a, b][..], &[new, !a], &[new, !b]] {
            self.cnf.to_mut().push(clause);
            self.write("", clause.iter().copied()).ok()?;
        }
        Some(())
    }

    /// Accepts each lemma whose negation leads to a conflict.
    fn lemmas(&mut self, mut state: Propagation, lemmas: &Lemmas) -> Result<End, Limit> {
        let mut accepted = Vec::new();
        for step in lemmas.steps() {
            self.meter.spend(std::mem::take(&mut state.steps))?;
            match step {
                LemmaStep::Add(lemma) => {
                    let mark = state.mark();
                    let is_known = lemma.iter().all(|lit| self.is_known(lit));
                    if !is_known || state.assume(lemma.iter().map(|&lit| !lit)).is_ok() {
                        return Ok(End::Lost);
                    }
                    state.undo(mark);
                    self.write("", lemma.iter().copied())?;
                    let Ok(place) = state.add(lemma) else { return Ok(End::Refuted) };
                    accepted.push(place.map(|place| (place, lemma)));
                }
                LemmaStep::Drop(number) => {
                    let entry = accepted.get_mut((number as usize).wrapping_sub(1));
                    if let Some((place, lemma)) = entry.and_then(Option::take) {
                        state.forget(place);
                        self.write("d ", lemma.iter().copied())?;
                    }
                }
            }
        }
        Ok(End::Lost)
    }

    /// Backtracks over both cases of every split, so it is sound whatever the splits are.
    fn tree(&mut self, mut state: Propagation, nodes: &[Option<Lit>]) -> Result<End, Limit> {
        let mut nodes = nodes.iter().copied();
        // Every model extends the current assignment, or lies in the second case of one of these.
        let mut splits: Vec<Split> = Vec::new();
        // Whether the hint has a tree for the current assignment.
        let mut is_hinted = true;
        let mut outcome = Ok(());
        let mut unhinted_steps = 0;
        let mut refuted = Vec::new();
        loop {
            self.meter.spend(1 + std::mem::take(&mut state.steps))?;
            if outcome.is_err() {
                if is_hinted {
                    skip_tree(&mut nodes);
                }
                self.write_leaf(&splits, &mut refuted)?;
                let Some(split) = splits.pop() else { return Ok(End::Refuted) };
                state.undo(split.mark);
                is_hinted = split.is_hinted;
                outcome = state.assume([!split.lit]);
                continue;
            }
            let hinted = if is_hinted { nodes.next().flatten() } else { None };
            is_hinted = hinted.is_some();
            let lit = match hinted {
                Some(lit) if self.is_known(&lit) => lit,
                Some(_) => return Ok(End::Lost),
                None => {
                    unhinted_steps += self.cnf.literal_count() as u64;
                    if unhinted_steps > STEPS_FOR_OPEN_LEAVES + self.meter.spent() {
                        return Ok(End::Lost);
                    }
                    let Some(lit) = self.own_choice(&state) else {
                        let variables = (0..self.cnf.variables()).map(Var::new);
                        return Ok(End::Model(
                            variables.map(|v| state.is_true(v.positive())).collect(),
                        ));
                    };
                    lit
                }
            };
            splits.push(Split { lit, mark: state.mark(), is_hinted });
            outcome = state.assume([lit]);
        }
    }

    /// A free literal of a shortest clause that is not satisfied.
    fn own_choice(&self, state: &Propagation) -> Option<Lit> {
        let open =
            self.cnf.clauses().filter(|clause| !clause.iter().any(|&lit| state.is_true(lit)));
        let is_free = |lit: &&Lit| state.is_free(**lit);
        let shortest = open.min_by_key(|clause| clause.iter().filter(is_free).count())?;
        shortest.iter().find(is_free).copied()
    }

    /// A conflict refutes the first cases on its path: each second case there follows from an
    /// earlier lemma. `refuted` holds the lemmas still in use, and the new one subsumes the longer.
    fn write_leaf(&mut self, splits: &[Split], refuted: &mut Vec<Vec<Lit>>) -> Result<(), Limit> {
        if self.drat.is_none() || splits.is_empty() {
            return Ok(());
        }
        let lemma: Vec<Lit> = splits.iter().map(|split| !split.lit).collect();
        self.write("", lemma.iter().copied())?;
        while let Some(subsumed) = refuted.pop_if(|earlier| earlier.len() > lemma.len()) {
            self.write("d ", subsumed.into_iter())?;
        }
        refuted.push(lemma);
        Ok(())
    }

    fn write(&mut self, prefix: &str, clause: impl Iterator<Item = Lit>) -> Result<(), Limit> {
        let Some(drat) = &mut self.drat else { return Ok(()) };
        drat.push_str(prefix);
        clause.for_each(|lit| _ = write!(drat, "{lit} "));
        drat.push_str("0\n");
        self.meter.budget().check_memory(2 * drat.len())
    }
}

/// Reads past one tree.
fn skip_tree(nodes: &mut impl Iterator<Item = Option<Lit>>) {
    let mut trees = 1usize;
    while trees > 0 {
        match nodes.next() {
            Some(Some(_)) => trees += 1,
            Some(None) | None => trees -= 1,
        }
    }
}
