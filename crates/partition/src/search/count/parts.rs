//! Splits what is left of a problem into independent parts.

use super::trail::{Trail, Value};
use crate::search::problem::{ClauseId, Problem};
use orthant_cnf::Var;

/// Free variables that open clauses connect. The two lists determine its clauses, so they are a
/// whole key: any other open clause has all its variables here.
#[derive(PartialEq, Eq, Hash)]
pub struct Part {
    pub variables: Box<[Var]>,
    /// The open clauses that have lost a literal.
    shortened: Box<[ClauseId]>,
}

impl Part {
    pub fn whole(problem: &Problem) -> Self {
        Self { variables: problem.all_variables().collect(), shortened: Box::default() }
    }

    pub fn bytes(&self) -> usize {
        2 * size_of::<Self>() + size_of_val(&*self.variables) + size_of_val(&*self.shortened)
    }
}

#[derive(Default)]
pub struct Split {
    /// Smallest last.
    pub parts: Vec<Part>,
    /// The free variables that are in no open clause.
    pub free: Vec<Var>,
    pub steps: u64,
}

pub struct Splitter {
    /// For each variable, the last split that reached it.
    reached_in: Vec<u64>,
    splits: u64,
    /// For each variable, how constrained the last split that reached it found it.
    pub load: Vec<u32>,
    queue: Vec<Var>,
    shortened: Vec<ClauseId>,
}

impl Splitter {
    pub fn new(variables: usize) -> Self {
        let (reached_in, load) = (vec![0; variables], vec![0; variables]);
        Self { reached_in, splits: 0, load, queue: Vec::new(), shortened: Vec::new() }
    }

    pub fn split(&mut self, problem: &Problem, trail: &Trail, scope: &[Var]) -> Split {
        self.splits += 1;
        let mut split = Split { steps: 16 + scope.len() as u64 / 4, ..Split::default() };
        for &start in scope {
            if !trail.is_free(start) || self.reached_in[start.index()] == self.splits {
                continue;
            }
            self.reach(start);
            let mut next = 0;
            while let Some(&var) = self.queue.get(next) {
                next += 1;
                split.steps += self.visit(problem, trail, var);
            }
            if next == 1 {
                split.free.push(start);
            } else {
                self.queue.sort_unstable();
                self.shortened.sort_unstable();
                let (variables, shortened) = (self.queue[..].into(), self.shortened[..].into());
                split.parts.push(Part { variables, shortened });
            }
            self.queue.clear();
            self.shortened.clear();
        }
        split.parts.sort_by_key(|part| std::cmp::Reverse(part.variables.len()));
        split
    }

    #[inline]
    fn reach(&mut self, var: Var) {
        if std::mem::replace(&mut self.reached_in[var.index()], self.splits) != self.splits {
            self.queue.push(var);
        }
    }

    /// Reaches the neighbours of `var`, and returns the steps taken.
    fn visit(&mut self, problem: &Problem, trail: &Trail, var: Var) -> u64 {
        let (mut load, mut visited) = (0, 0);
        for lit in [var.positive(), var.negative()] {
            visited += problem.occurrences(lit).len() as u64;
            for occurrence in problem.occurrences(lit) {
                let [b, c] = occurrence.others;
                let (free, lost) = match (trail.value(b), trail.value(c)) {
                    (Value::Free, Value::Free) => {
                        self.reach(b.var());
                        self.reach(c.var());
                        load += 1;
                        continue;
                    }
                    (Value::Free, Value::False) => (b, c),
                    (Value::False, Value::Free) => (c, b),
                    _ => continue,
                };
                self.reach(free.var());
                load += 2;
                if lit < free && lost != problem.padding() {
                    self.shortened.push(occurrence.clause);
                }
            }
        }
        self.load[var.index()] = load;
        2 + visited / 2
    }
}
