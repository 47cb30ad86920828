//! Unit propagation on the clauses as read, and on lemmas. It keeps no reasons.

use orthant_cnf::{Cnf, Lit, Var};

// The values of a literal. Two of them add up to at most `FREE` just if one is false and the other
// is not true.
const FALSE: u8 = 0;
const FREE: u8 = 1;
const TRUE: u8 = 2;

/// Where a clause starts in the arena.
pub type Place = usize;

/// Some clause has only false literals.
pub struct Conflict;

pub struct Propagation {
    /// For each literal, and for a padding literal that is always false.
    values: Vec<u8>,
    /// The true literals. Between calls, all that they imply is among them.
    trail: Vec<Lit>,
    /// Literals that a clause has implied, and that may not be on the trail yet.
    queue: Vec<Lit>,
    /// For each literal, the rest of each of the formula's short clauses that holds it, padded.
    partners: Vec<Vec<[Lit; 2]>>,
    /// The other clauses, each as its length and then its literals. The first two are watched.
    arena: Vec<Lit>,
    /// For each literal, the clauses that watch it, each with a literal that may satisfy it.
    watches: Vec<Vec<(u32, Lit)>>,
    /// Work that no meter has seen yet.
    pub steps: u64,
}

impl Propagation {
    pub fn new(cnf: &Cnf) -> Result<Self, Conflict> {
        let padding = Var::new(cnf.variables()).positive();
        let mut values = vec![FREE; 2 * cnf.variables()];
        values.extend([FALSE, TRUE]);
        let mut state = Self {
            trail: Vec::new(),
            queue: Vec::new(),
            partners: vec![Vec::new(); values.len()],
            arena: Vec::new(),
            watches: vec![Vec::new(); values.len()],
            steps: cnf.literal_count() as u64,
            values,
        };
        let mut others = Vec::new();
        for clause in cnf.clauses() {
            let [a, b, c] = match *clause {
                [a, b] if a != b => [a, b, padding],
                [a, b, c] if a != b && a != c && b != c => [a, b, c],
                _ => {
                    others.push(clause);
                    continue;
                }
            };
            for (lit, rest) in [(a, [b, c]), (b, [a, c]), (c, [a, b])] {
                state.partners[lit.index()].push(rest);
            }
        }
        // These may assign literals, so they come once the lists are complete.
        others.into_iter().try_for_each(|clause| state.add(clause).map(drop))?;
        Ok(state)
    }

    pub fn is_true(&self, lit: Lit) -> bool {
        self.values[lit.index()] == TRUE
    }

    pub fn is_free(&self, lit: Lit) -> bool {
        self.values[lit.index()] == FREE
    }

    /// The number of true literals.
    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    pub fn undo(&mut self, mark: usize) {
        for lit in self.trail.drain(mark..) {
            self.values[lit.index()] = FREE;
            self.values[(!lit).index()] = FREE;
        }
    }

    /// Adds a clause, and returns its place if it needs one. Nothing true may be undone later.
    pub fn add(&mut self, clause: &[Lit]) -> Result<Option<Place>, Conflict> {
        if clause.iter().any(|&lit| self.is_true(lit)) {
            return Ok(None);
        }
        let mut free: Vec<Lit> = clause.iter().copied().filter(|&lit| self.is_free(lit)).collect();
        free.sort_unstable();
        free.dedup();
        match free[..] {
            [] => Err(Conflict),
            [unit] => self.assume([unit]).map(|()| None),
            [first, second, ..] => {
                let place = self.arena.len();
                let short_place = u32::try_from(place).expect("the caller bounds the literals");
                self.arena.push(Lit::from_index(free.len()));
                self.arena.extend(free);
                self.watches[first.index()].push((short_place, second));
                self.watches[second.index()].push((short_place, first));
                Ok(Some(place))
            }
        }
    }

    /// Stops using a clause. Its watches go when they are next visited.
    pub fn forget(&mut self, place: Place) {
        self.arena[place] = Lit::from_index(0);
    }

    /// Makes the literals true, with all that follows.
    pub fn assume(&mut self, literals: impl IntoIterator<Item = Lit>) -> Result<(), Conflict> {
        let mut visited = self.trail.len();
        literals.into_iter().try_for_each(|lit| self.imply(lit))?;
        while let Some(&lit) = self.trail.get(visited) {
            visited += 1;
            self.visit_short_clauses(!lit)?;
            self.visit_watches(!lit)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn imply(&mut self, lit: Lit) -> Result<(), Conflict> {
        match self.values[lit.index()] {
            FALSE => return Err(Conflict),
            FREE => {
                self.values[lit.index()] = TRUE;
                self.values[(!lit).index()] = FALSE;
                self.trail.push(lit);
            }
            _ => {}
        }
        Ok(())
    }

    #[inline(always)]
    fn visit_short_clauses(&mut self, falsified: Lit) -> Result<(), Conflict> {
        let partners = &self.partners[falsified.index()];
        self.steps += 2 + partners.len() as u64 / 8;
        if self.queue.len() < partners.len() {
            self.queue.resize(partners.len(), falsified);
        }
        // Each clause writes a literal, which only counts if the clause implies it. A branch here
        // would be taken at random, and cost more than all the rest.
        let mut implied = 0;
        for &[a, b] in partners {
            let a_value = self.values[a.index()];
            self.queue[implied] = std::hint::select_unpredictable(a_value == FALSE, b, a);
            implied += usize::from(a_value + self.values[b.index()] <= FREE);
        }
        (0..implied).try_for_each(|place| self.imply(self.queue[place]))
    }

    /// Afterwards a clause watches `falsified` only if it has a true literal, or at a conflict.
    #[inline(always)]
    fn visit_watches(&mut self, falsified: Lit) -> Result<(), Conflict> {
        if self.watches[falsified.index()].is_empty() {
            return Ok(());
        }
        let mut watches = std::mem::take(&mut self.watches[falsified.index()]);
        self.steps += watches.len() as u64 / 2;
        let mut outcome = Ok(());
        watches.retain_mut(|(place, blocker)| {
            if self.is_true(*blocker) || outcome.is_err() {
                return true;
            }
            let start = *place as usize + 1;
            let length = self.arena[start - 1].index();
            let [first, second, rest @ ..] = &mut self.arena[start..][..length] else {
                return false;
            };
            let other = if *first == falsified { *second } else { *first };
            *blocker = other;
            if self.values[other.index()] == TRUE {
                return true;
            }
            let Some(open) = rest.iter_mut().find(|lit| self.values[lit.index()] != FALSE) else {
                outcome = self.imply(other);
                return true;
            };
            *first = other;
            *second = std::mem::replace(open, falsified);
            self.watches[second.index()].push((*place, other));
            false
        });
        self.watches[falsified.index()] = watches;
        outcome
    }
}
