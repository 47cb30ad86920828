//! Turns DRAT into LRAT, by finding the unit propagations that justify each step.
//!
//! A step is RUP if assuming that its clause is false leads to a conflict by unit propagation. It is
//! RAT if that holds for each resolvent on its first literal, which is how a solver defines a new
//! variable. The result is checked elsewhere, so a fault here can lose a proof but cannot make one.

use rustc_hash::FxHashMap;

use super::fault::Fault;
use super::proof::Proof;
use orthant_cnf::{Cnf, Lit, MAX_VARIABLES};
use orthant_numeric::budget::Meter;

/// Two lists of watches, a reason and three flags, with room for their vectors to grow.
const BYTES_PER_VARIABLE: usize = 128;

/// A clause's place in `Elaborator::clauses`: one less than its number in LRAT.
type Place = usize;

/// A clause's number in LRAT.
fn id(place: Place) -> i64 {
    place as i64 + 1
}

/// Between steps, the trail holds the literals that the clauses imply, each with a unit clause.
#[derive(Default)]
pub struct Elaborator {
    /// The first two literals of each are watched. A deleted one is empty.
    clauses: Vec<Vec<Lit>>,
    /// The places of each [`canonical`] clause, by which DRAT names what it deletes.
    by_content: FxHashMap<Vec<Lit>, Vec<Place>>,
    /// For each literal, the clauses that watch it, each with a literal that may satisfy it.
    watches: Vec<Vec<(Place, Lit)>>,
    is_true: Vec<bool>,
    reasons: Vec<Option<Place>>,
    trail: Vec<Lit>,
    /// How much of the trail has been propagated.
    propagated: usize,
    /// A clause that the implied literals make false.
    conflict: Option<Place>,
    /// Scratch space of `hints`, all false between its calls.
    is_marked: Vec<bool>,
}

fn canonical(clause: impl IntoIterator<Item = Lit>) -> Vec<Lit> {
    let mut clause: Vec<Lit> = clause.into_iter().collect();
    clause.sort_unstable();
    clause.dedup();
    clause
}

/// The literals of a line of DRAT, in order.
fn literals(numbers: &[i64]) -> Option<Vec<Lit>> {
    let is_literal = |number: i64| (1..=MAX_VARIABLES as u64).contains(&number.unsigned_abs());
    numbers
        .iter()
        .map(|&number| is_literal(number).then(|| Lit::from_dimacs(number as i32)))
        .collect()
}

fn is_tautology(canonical: &[Lit]) -> bool {
    canonical.windows(2).any(|pair| pair[0] == !pair[1])
}

impl Elaborator {
    pub fn new(cnf: &Cnf) -> Self {
        let mut elaborator = Self::default();
        elaborator.make_room(cnf.variables());
        cnf.clauses().for_each(|clause| elaborator.store(canonical(clause.iter().copied())));
        elaborator
    }

    fn make_room(&mut self, variables: usize) {
        self.watches.resize(2 * variables, Vec::new());
        self.is_true.resize(2 * variables, false);
        self.reasons.resize(variables, None);
        self.is_marked.resize(variables, false);
    }

    /// Justifies a clause in `proof`, and tells whether the proof is now complete.
    pub fn add(
        &mut self,
        numbers: &[i64],
        proof: &mut Proof,
        meter: &mut Meter,
    ) -> Result<bool, Fault> {
        self.settle(proof, meter)?;
        let next_id = self.clauses.len() as u64 + 1;
        if let Some(conflict) = self.conflict {
            proof.add(next_id, [], self.hints(&[], conflict, self.trail.len()));
            return Ok(true);
        }
        let unjustified =
            || Fault::Invalid(format!("the clause {numbers:?} is neither RUP nor RAT"));
        let written = literals(numbers).ok_or_else(unjustified)?;
        let pivot = *written.first().ok_or_else(unjustified)?;
        let clause = canonical(written);
        let variables = clause.last().map_or(0, |last| last.var().index() + 1);
        if variables > self.reasons.len() {
            meter.budget().check_memory(variables * BYTES_PER_VARIABLE)?;
            self.make_room(variables);
        }
        // An implied literal stays true, so no later step can need such a clause.
        if is_tautology(&clause) || clause.iter().any(|lit| self.is_true[lit.index()]) {
            return Ok(false);
        }
        let hints = match self.rup_hints(&clause, meter)? {
            Some(hints) => hints,
            None => self.rat_hints(&clause, pivot, meter)?.ok_or_else(unjustified)?,
        };
        let others = clause.iter().copied().filter(|&lit| lit != pivot);
        let pivot_first = std::iter::once(pivot).chain(others);
        proof.add(next_id, pivot_first.map(|lit| lit.to_dimacs().into()), hints);
        self.store(clause);
        Ok(false)
    }

    /// The clauses that propagate to a conflict once the canonical `clause` is false, if any do.
    fn rup_hints(&mut self, clause: &[Lit], meter: &mut Meter) -> Result<Option<Vec<i64>>, Fault> {
        if is_tautology(clause) {
            return Ok(Some(Vec::new()));
        }
        if let Some(lit) = clause.iter().find(|lit| self.is_true[lit.index()]) {
            return Ok(self.reasons[lit.var().index()].map(|unit| vec![id(unit)]));
        }
        let implied = self.trail.len();
        for &lit in clause {
            if !self.is_true[(!lit).index()] {
                self.assign(!lit, None);
            }
        }
        let hints = self.propagate(meter)?.map(|conflict| self.hints(clause, conflict, implied));
        self.trail.drain(implied..).for_each(|lit| self.is_true[lit.index()] = false);
        self.propagated = implied;
        Ok(hints)
    }

    /// For each clause with the opposite of `pivot`, in order: minus its number, and the hints that
    /// show its resolvent with `clause` to be RUP.
    fn rat_hints(
        &mut self,
        clause: &[Lit],
        pivot: Lit,
        meter: &mut Meter,
    ) -> Result<Option<Vec<i64>>, Fault> {
        meter.spend(self.clauses.len() as u64)?;
        let mut all = Vec::new();
        for place in 0..self.clauses.len() {
            if self.clauses[place].contains(&!pivot) {
                let rest = self.clauses[place].iter().filter(|&&lit| lit != !pivot);
                let resolvent = canonical(clause.iter().chain(rest).copied());
                let Some(hints) = self.rup_hints(&resolvent, meter)? else { return Ok(None) };
                all.push(-id(place));
                all.extend(hints);
            }
        }
        Ok(Some(all))
    }

    /// Forgets a clause, unless it may be the reason of an implied literal.
    pub fn delete(&mut self, numbers: &[i64], proof: &mut Proof) {
        let Some(clause) = literals(numbers).map(canonical) else { return };
        let Some(mut places) = self.by_content.remove(&clause) else { return };
        let Some(place) = places.pop() else { return };
        let is_reason =
            |lit: &Lit| self.is_true[lit.index()] && self.reasons[lit.var().index()] == Some(place);
        if !clause.iter().any(is_reason) && self.conflict != Some(place) {
            self.clauses[place] = Vec::new();
            proof.delete(self.clauses.len() as u64, [place as u64 + 1]);
        }
        if !places.is_empty() {
            self.by_content.insert(clause, places);
        }
    }

    /// Adds a canonical clause, and assigns its last literal if the others are false.
    fn store(&mut self, mut clause: Vec<Lit>) {
        let place = self.clauses.len();
        self.by_content.entry(clause.clone()).or_default().push(place);
        let is_false = |lit: &Lit| self.is_true[(!*lit).index()];
        clause.sort_by_key(is_false);
        match clause.iter().take_while(|lit| !is_false(lit)).count() {
            0 => self.conflict = self.conflict.or(Some(place)),
            1 if self.is_true[clause[0].index()] => {}
            1 => self.assign(clause[0], Some(place)),
            _ => {
                self.watches[clause[0].index()].push((place, clause[1]));
                self.watches[clause[1].index()].push((place, clause[0]));
            }
        }
        self.clauses.push(clause);
    }

    /// Propagates what the clauses imply, and proves each new literal as a unit clause.
    fn settle(&mut self, proof: &mut Proof, meter: &mut Meter) -> Result<(), Fault> {
        let start = self.propagated;
        if self.conflict.is_none() {
            self.conflict = self.propagate(meter)?;
        }
        for position in start..self.trail.len() {
            let lit = self.trail[position];
            let reason = self.reasons[lit.var().index()].expect("an implied literal has a reason");
            let others = self.clauses[reason].iter().filter(|&&other| other != lit);
            let hints =
                others.filter_map(|other| self.reasons[other.var().index()]).chain([reason]);
            let place = self.clauses.len();
            proof.add(place as u64 + 1, [lit.to_dimacs().into()], hints.map(id));
            self.clauses.push(vec![lit]);
            self.reasons[lit.var().index()] = Some(place);
        }
        Ok(())
    }

    fn assign(&mut self, lit: Lit, reason: Option<Place>) {
        self.is_true[lit.index()] = true;
        self.reasons[lit.var().index()] = reason;
        self.trail.push(lit);
    }

    /// Propagates the trail up to the first clause that is false, and returns that.
    ///
    /// Invariant: a clause that is not satisfied watches two literals that are not false, or whose
    /// falsehood is still on the trail to be propagated.
    fn propagate(&mut self, meter: &mut Meter) -> Result<Option<Place>, Fault> {
        let mut conflict = None;
        while conflict.is_none() && self.propagated < self.trail.len() {
            let falsified = !self.trail[self.propagated];
            self.propagated += 1;
            let mut watches = std::mem::take(&mut self.watches[falsified.index()]);
            meter.spend(watches.len() as u64)?;
            watches.retain_mut(|(place, blocker)| {
                if conflict.is_some() || self.is_true[blocker.index()] {
                    return true;
                }
                let [first, second, rest @ ..] = &mut self.clauses[*place][..] else {
                    // It was deleted.
                    return false;
                };
                // From here on the false watch is `second`.
                if *first == falsified {
                    std::mem::swap(first, second);
                }
                *blocker = *first;
                if self.is_true[first.index()] {
                    return true;
                } else if let Some(open) =
                    rest.iter_mut().find(|lit| !self.is_true[(!**lit).index()])
                {
                    std::mem::swap(second, open);
                    self.watches[second.index()].push((*place, *first));
                    return false;
                } else if self.is_true[(!*first).index()] {
                    conflict = Some(*place);
                } else {
                    self.assign(*blocker, Some(*place));
                }
                true
            });
            self.watches[falsified.index()] = watches;
        }
        Ok(conflict)
    }

    /// The reasons that led from the falsehood of `clause` to `conflict`, in the order of
    /// propagation. The first `implied` literals of the trail have unit clauses.
    fn hints(&mut self, clause: &[Lit], conflict: Place, implied: usize) -> Vec<i64> {
        let mut marked = Vec::new();
        let mut mark = |literals: &[Lit], is_marked: &mut [bool]| {
            let fresh = |&variable: &usize| !std::mem::replace(&mut is_marked[variable], true);
            marked.extend(literals.iter().map(|lit| lit.var().index()).filter(fresh));
        };
        mark(clause, &mut self.is_marked);
        mark(&self.clauses[conflict], &mut self.is_marked);
        let mut hints = vec![conflict];
        for variable in self.trail[implied..].iter().rev().map(|lit| lit.var().index()) {
            if let Some(reason) = self.reasons[variable].filter(|_| self.is_marked[variable]) {
                hints.push(reason);
                mark(&self.clauses[reason], &mut self.is_marked);
            }
        }
        // The variables of `clause` were marked first. They are assumed, and need no reason.
        let units = marked[clause.len()..].iter().filter_map(|&variable| self.reasons[variable]);
        hints.extend(units.filter(|&reason| self.clauses[reason].len() == 1));
        marked.into_iter().for_each(|variable| self.is_marked[variable] = false);
        hints.into_iter().rev().map(id).collect()
    }
}
