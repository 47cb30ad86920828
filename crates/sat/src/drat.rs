//! Turns DRAT into LRAT, by finding the unit propagations that justify each step.
//!
//! Steps that need more than propagation (RAT) are refused. The result is checked elsewhere, so a
//! fault here can lose a proof but cannot make one.

use rustc_hash::FxHashMap;

use super::Proof;
use super::proof_file::Fault;
use orthant_cnf::{Cnf, Lit};
use orthant_numeric::budget::Meter;

/// A clause's place in `Elaborator::clauses`: one less than its number in LRAT.
type Place = usize;

/// Between steps, the trail holds the literals that the clauses imply, each with a unit clause.
pub struct Elaborator {
    /// The first two literals of each are watched. A deleted one is empty.
    clauses: Vec<Vec<Lit>>,
    by_content: FxHashMap<Vec<Lit>, Vec<Place>>,
    /// For each literal, the clauses that watch it, each with a literal that may satisfy it.
    watches: Vec<Vec<(Place, Lit)>>,
    is_true: Vec<bool>,
    reasons: Vec<Option<Place>>,
    trail: Vec<Lit>,
    propagated: usize,
    /// A clause that the implied literals make false.
    conflict: Option<Place>,
    is_marked: Vec<bool>,
}

fn canonical(clause: impl IntoIterator<Item = Lit>) -> Vec<Lit> {
    let mut clause: Vec<Lit> = clause.into_iter().collect();
    clause.sort_unstable();
    clause.dedup();
    clause
}

impl Elaborator {
    pub fn new(cnf: &Cnf) -> Self {
        let n = cnf.variables();
        let mut elaborator = Self {
            clauses: Vec::new(),
            by_content: FxHashMap::default(),
            watches: vec![Vec::new(); 2 * n],
            is_true: vec![false; 2 * n],
            reasons: vec![None; n],
            trail: Vec::new(),
            propagated: 0,
            conflict: None,
            is_marked: vec![false; n],
        };
        cnf.clauses().for_each(|clause| elaborator.store(canonical(clause.iter().copied())));
        elaborator
    }

    /// Justifies a clause in `proof`, and tells whether the proof is now complete.
    pub fn add(
        &mut self,
        numbers: &[i64],
        proof: &mut Proof,
        meter: &mut Meter,
    ) -> Result<bool, Fault> {
        self.settle(proof, meter)?;
        if let Some(conflict) = self.conflict {
            self.justify(&[], conflict, self.trail.len(), proof);
            return Ok(true);
        }
        let unjustified = || format!("the clause {numbers:?} does not follow by unit propagation");
        let clause = self.clause(numbers).ok_or_else(unjustified)?;
        let is_tautology = clause.windows(2).any(|pair| pair[0] == !pair[1]);
        if is_tautology || clause.iter().any(|lit| self.is_true[lit.index()]) {
            return Ok(false);
        }
        let implied = self.trail.len();
        for &lit in &clause {
            if !self.is_true[(!lit).index()] {
                self.assign(!lit, None);
            }
        }
        let conflict = self.propagate(meter)?.ok_or_else(unjustified)?;
        self.justify(&clause, conflict, implied, proof);
        self.trail.drain(implied..).for_each(|lit| self.is_true[lit.index()] = false);
        self.propagated = implied;
        self.store(clause);
        Ok(false)
    }

    /// Forgets a clause, unless it may be the reason of an implied literal.
    pub fn delete(&mut self, numbers: &[i64], proof: &mut Proof) {
        let Some(clause) = self.clause(numbers) else { return };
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

    fn clause(&self, numbers: &[i64]) -> Option<Vec<Lit>> {
        let known = 1..=self.reasons.len() as u64;
        let literals = numbers.iter().map(|&number| Lit::from_dimacs(number as i32));
        numbers.iter().all(|n| known.contains(&n.unsigned_abs())).then(|| canonical(literals))
    }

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
            proof.add(place as u64 + 1, [lit.to_dimacs().into()], hints.map(|hint| hint + 1));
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
                    return false;
                };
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

    /// Writes `clause` with the reasons that led to `conflict`. The first `implied` literals of the
    /// trail have unit clauses.
    fn justify(&mut self, clause: &[Lit], conflict: Place, implied: usize, proof: &mut Proof) {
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
        let units = marked[clause.len()..].iter().filter_map(|&variable| self.reasons[variable]);
        hints.extend(units.filter(|&reason| self.clauses[reason].len() == 1));
        marked.into_iter().for_each(|variable| self.is_marked[variable] = false);
        let literals = clause.iter().map(|lit| lit.to_dimacs().into());
        proof.add(self.clauses.len() as u64 + 1, literals, hints.iter().rev().map(|hint| hint + 1));
    }
}
