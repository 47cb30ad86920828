//! Clauses that can be added and removed, each literal with a list of those that hold it.

use std::ops::Range;

use crate::search::problem::{ClauseId, Problem};
use orthant_cnf::{LemmaId, Lemmas, Lit, Var};

struct Header {
    /// Empty once the clause is removed.
    literals: Range<u32>,
    /// A bit for each variable, modulo 64, which rules out most subsumptions at a glance.
    signature: u64,
    /// Its number in the log, unless it is an original clause.
    lemma: Option<LemmaId>,
}

pub struct Clauses {
    headers: Vec<Header>,
    literals: Vec<Lit>,
    /// These may still list removed clauses.
    occurrences: Vec<Vec<ClauseId>>,
    /// The unit clauses whose variables may not be eliminated yet.
    pub units: Vec<ClauseId>,
    /// For each variable, whether its clauses have changed since it was last looked at.
    pub is_touched: Vec<bool>,
    pub has_empty_clause: bool,
    pub log: Option<Lemmas>,
    pub steps: u64,
}

impl Clauses {
    /// The problem's clauses, given that `units` are true.
    pub fn new(problem: &Problem, units: &[Lit], log: Option<Lemmas>) -> Self {
        let mut clauses = Self {
            headers: Vec::new(),
            literals: Vec::new(),
            occurrences: vec![Vec::new(); problem.literal_count()],
            units: Vec::new(),
            is_touched: vec![true; problem.variables],
            has_empty_clause: false,
            log,
            steps: 0,
        };
        let mut is_true = vec![false; problem.literal_count()];
        for &unit in units {
            is_true[unit.index()] = true;
            clauses.store(&[unit], None);
        }
        // Given the units, what is left of a clause propagates just as the clause does.
        let mut rest = Vec::new();
        for clause in problem.all_clauses().map(|id| problem.clause(id)) {
            if !clause.iter().any(|lit| is_true[lit.index()]) {
                rest.clear();
                rest.extend(clause.iter().filter(|&&lit| !is_true[(!lit).index()]));
                clauses.store(&rest, None);
            }
        }
        clauses
    }

    /// The number of clauses that there have ever been.
    pub fn end(&self) -> ClauseId {
        self.headers.len() as ClauseId
    }

    /// The literals of a clause, or none if it is removed.
    #[inline]
    pub fn get(&self, id: ClauseId) -> &[Lit] {
        let range = &self.headers[id as usize].literals;
        &self.literals[range.start as usize..range.end as usize]
    }

    #[inline]
    pub fn signature(&self, id: ClauseId) -> u64 {
        self.headers[id as usize].signature
    }

    /// The clauses that hold `lit`, and perhaps some removed ones.
    #[inline]
    pub fn with(&self, lit: Lit) -> &[ClauseId] {
        &self.occurrences[lit.index()]
    }

    /// At least the number of clauses that mention `var`.
    pub fn degree(&self, var: Var) -> usize {
        self.with(var.positive()).len() + self.with(var.negative()).len()
    }

    /// Takes the removed clauses off the lists of `var`.
    pub fn tidy(&mut self, var: Var) {
        self.steps += 4 + self.degree(var) as u64;
        for lit in [var.positive(), var.negative()] {
            let is_present = |&id: &ClauseId| !self.headers[id as usize].literals.is_empty();
            self.occurrences[lit.index()].retain(is_present);
        }
    }

    /// Adds a clause that follows by unit propagation.
    pub fn derive(&mut self, literals: &[Lit]) {
        let lemma = self.log.as_mut().map(|log| log.add(literals));
        self.store(literals, lemma);
    }

    fn store(&mut self, literals: &[Lit], lemma: Option<LemmaId>) {
        let id = self.end();
        let mut signature = 0;
        for lit in literals {
            self.occurrences[lit.index()].push(id);
            self.is_touched[lit.var().index()] = true;
            signature |= 1 << (lit.var().index() % 64);
        }
        let start = self.literals.len() as u32;
        self.literals.extend_from_slice(literals);
        self.headers.push(Header { literals: start..self.literals.len() as u32, signature, lemma });
        self.units.extend((literals.len() == 1).then_some(id));
        self.has_empty_clause |= literals.is_empty();
        self.steps += 2 * literals.len() as u64;
    }

    /// Removes a clause that no later lemma needs.
    pub fn discard(&mut self, id: ClauseId) {
        if let (Some(log), Some(lemma)) = (&mut self.log, self.headers[id as usize].lemma) {
            log.drop(lemma);
        }
        self.remove(id);
    }

    /// Removes a clause, but leaves it in the log.
    pub fn remove(&mut self, id: ClauseId) {
        let header = &mut self.headers[id as usize];
        let range = std::mem::take(&mut header.literals);
        header.signature = 0;
        for lit in &self.literals[range.start as usize..range.end as usize] {
            self.is_touched[lit.var().index()] = true;
        }
    }

    /// The clauses that are left.
    pub fn to_problem(&self) -> Problem {
        let present = (0..self.end()).map(|id| self.get(id)).filter(|clause| !clause.is_empty());
        Problem::new(self.is_touched.len(), present)
    }
}
