//! Seeded families of formulas. A seed gives the same formula on every machine.

use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Assignment, Cnf, Lit, Var};

struct Dice(Xoshiro256PlusPlus);

impl Dice {
    fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    fn below(&mut self, end: usize) -> usize {
        self.0.random_range(0..end as u64) as usize
    }

    fn literal(&mut self, index: usize) -> Lit {
        Var::new(index).lit(self.0.random())
    }

    fn assignment(&mut self, variables: usize) -> Assignment {
        (0..variables).map(|_| self.0.random()).collect()
    }

    /// Literals of `width` distinct variables, or of all if there are fewer.
    fn clause(&mut self, variables: usize, width: usize) -> Vec<Lit> {
        let chosen = rand::seq::index::sample(&mut self.0, variables, width.min(variables));
        chosen.into_iter().map(|index| self.literal(index)).collect()
    }

    fn clause_true_at(&mut self, model: &Assignment) -> Vec<Lit> {
        loop {
            let clause = self.clause(model.len(), 3);
            if clause.iter().any(|&lit| model.satisfies(lit)) {
                return clause;
            }
        }
    }
}

fn collect(variables: usize, clauses: impl IntoIterator<Item = Vec<Lit>>) -> Cnf {
    let mut cnf = Cnf::new(variables);
    clauses.into_iter().for_each(|clause| cnf.push(&clause));
    cnf
}

/// Uniform random clauses, each of `width` distinct variables, or of all if there are fewer.
pub fn random(variables: usize, clauses: usize, width: usize, seed: u64) -> Cnf {
    let mut dice = Dice::new(seed);
    collect(variables, (0..clauses).map(|_| dice.clause(variables, width)))
}

/// Random clauses of 1 to `max_width` literals. Each width is the larger of two uniform draws, so
/// that unit clauses are rare.
pub fn mixed(variables: usize, clauses: usize, max_width: usize, seed: u64) -> Cnf {
    let mut dice = Dice::new(seed);
    let clause = |_| {
        let width = 1 + dice.below(max_width).max(dice.below(max_width));
        dice.clause(variables, width)
    };
    collect(variables, (0..clauses).map(clause))
}

/// Random 3-clauses that a hidden assignment satisfies.
///
/// # Panics
/// If there are no variables.
pub fn planted(variables: usize, clauses: usize, seed: u64) -> Cnf {
    assert!(variables > 0, "a planted formula needs a variable");
    let mut dice = Dice::new(seed);
    let model = dice.assignment(variables);
    collect(variables, (0..clauses).map(|_| dice.clause_true_at(&model)))
}

/// A formula with exactly one model. It has `clauses` clauses, or `variables + 4` if that is more.
///
/// Seven clauses fix three variables, each further variable is forced by two earlier ones, and
/// the other clauses are planted.
///
/// # Panics
/// If there are no variables.
pub fn unique(variables: usize, clauses: usize, seed: u64) -> Cnf {
    assert!(variables > 0, "a formula with one model needs a variable");
    let mut dice = Dice::new(seed);
    let model = dice.assignment(variables);
    let mut order: Vec<Lit> = model.literals().collect();
    order.shuffle(&mut dice.0);

    let core = &order[..variables.min(3)];
    let excluding = |flips: u32| {
        core.iter().zip(0..).map(|(&lit, i)| if flips >> i & 1 == 1 { lit } else { !lit }).collect()
    };
    let mut all: Vec<Vec<Lit>> = (1..1 << core.len()).map(excluding).collect();
    for i in core.len()..variables {
        let earlier = dice.clause(i, 2).into_iter().map(|place| !order[place.var().index()]);
        all.push(earlier.chain([order[i]]).collect());
    }
    while all.len() < clauses.max(variables + 4) {
        all.push(dice.clause_true_at(&model));
    }
    all.shuffle(&mut dice.0);
    collect(variables, all)
}

/// The unsatisfiable claim that `holes + 1` pigeons fit into `holes` holes.
pub fn pigeonhole(holes: usize) -> Cnf {
    let sits = move |pigeon: usize, hole: usize| Var::new(pigeon * holes + hole).positive();
    let housed = (0..=holes).map(|pigeon| (0..holes).map(|hole| sits(pigeon, hole)).collect());
    let pairs = (0..=holes).flat_map(|a| (0..a).map(move |b| (a, b)));
    let apart = pairs.flat_map(|(a, b)| (0..holes).map(move |h| vec![!sits(b, h), !sits(a, h)]));
    collect((holes + 1) * holes, housed.chain(apart))
}

/// One clause with random signs on each three consecutive variables: treewidth 2.
pub fn chain(variables: usize, seed: u64) -> Cnf {
    let mut dice = Dice::new(seed);
    collect(variables, (2..variables).map(|i| (i - 2..=i).map(|j| dice.literal(j)).collect()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Formula;

    fn count(cnf: &Cnf) -> usize {
        Formula::from(cnf).models_by_enumeration().count()
    }

    #[test]
    fn families_have_the_models_that_they_promise() {
        for seed in 0..40 {
            let n = 1 + seed as usize % 9;
            assert_eq!(count(&unique(n, seed as usize, seed)), 1);
            assert!(count(&planted(n, 10 * n, seed)) >= 1);
        }
        assert!((0..4).all(|holes| count(&pigeonhole(holes)) == 0));
    }

    #[test]
    fn sizes_are_as_asked() {
        let cnf = random(9, 30, 3, 1);
        assert_eq!((cnf.variables(), cnf.len(), cnf.literal_count()), (9, 30, 90));
        assert_eq!(Formula::from(&cnf).changes(), Default::default());
        assert_eq!(unique(9, 30, 1).len(), 30);
        assert_eq!(chain(60, 1).len(), 58);
        assert_eq!(pigeonhole(6).len(), 133);
        assert_ne!(cnf, random(9, 30, 3, 2));
    }
}
