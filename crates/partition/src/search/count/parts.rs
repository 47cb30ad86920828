//! Splits what is left of a component into independent parts.
//!
//! A part lists its open clauses, so a split reads no clause that an enclosing case has satisfied.
//! Parts live on stacks, since they are made and dropped millions of times a second.

use std::cmp::Reverse;
use std::ops::Range;

use crate::search::problem::{ClauseId, Problem};
use crate::search::propagator::{Trail, Value};
use crate::search::table;
use orthant_cnf::Var;

/// Set in a listed clause that has lost a literal.
const SHORTENED: u32 = 1 << 31;

/// Free variables that open clauses connect, with those clauses. Both are in ascending order.
#[derive(Clone, Default)]
pub struct Part {
    variables: Range<usize>,
    clauses: Range<usize>,
}

/// The heights of the stacks.
#[derive(Clone, Copy)]
pub struct Heights {
    variables: usize,
    clauses: usize,
    waiting: usize,
    free: usize,
}

pub struct Parts {
    variables: Vec<Var>,
    clauses: Vec<u32>,
    /// The parts that are still to count. Of those from one split, the smallest is on top.
    waiting: Vec<Part>,
    /// The free variables that are in no open clause.
    free: Vec<Var>,
    /// For each variable, how constrained the last split that reached it found it.
    load: Vec<u32>,
    /// A union-find forest, in which a parent never has a larger number than its child.
    parents: Vec<u32>,
    /// Scratch: each variable's part, or its place in a table.
    labels: Vec<u32>,
    /// Scratch: the open clauses, each with one of its free variables.
    open: Vec<(u32, u32)>,
}

impl Parts {
    pub fn new(variables: usize) -> Self {
        Self {
            variables: Vec::new(),
            clauses: Vec::new(),
            waiting: Vec::new(),
            free: Vec::new(),
            load: vec![0; variables],
            parents: vec![0; variables],
            labels: vec![0; variables + 1],
            open: Vec::new(),
        }
    }

    /// Empties the stacks, and puts there all clauses and `scope`, which holds their free variables.
    pub fn whole(&mut self, problem: &Problem, scope: &[Var]) -> Part {
        self.truncate(Heights { variables: 0, clauses: 0, waiting: 0, free: 0 });
        self.variables.extend_from_slice(scope);
        self.clauses.extend(problem.all_clauses());
        Part { variables: 0..self.variables.len(), clauses: 0..self.clauses.len() }
    }

    pub fn variables(&self, part: &Part) -> &[Var] {
        &self.variables[part.variables.clone()]
    }

    pub fn load(&self, var: Var) -> u32 {
        self.load[var.index()]
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.variables) + size_of_val(&*self.clauses)
    }

    pub fn heights(&self) -> Heights {
        Heights {
            variables: self.variables.len(),
            clauses: self.clauses.len(),
            waiting: self.waiting.len(),
            free: self.free.len(),
        }
    }

    pub fn truncate(&mut self, heights: Heights) {
        self.variables.truncate(heights.variables);
        self.clauses.truncate(heights.clauses);
        self.waiting.truncate(heights.waiting);
        self.free.truncate(heights.free);
    }

    /// The free variables from the split that was made at `heights`.
    pub fn free_above(&self, heights: Heights) -> &[Var] {
        &self.free[heights.free..]
    }

    /// The next part to count from the split that was made at `heights`.
    pub fn next_above(&self, heights: Heights) -> Option<Part> {
        self.waiting[heights.waiting..].last().cloned()
    }

    /// Takes that part off the waiting list.
    pub fn pop(&mut self) {
        self.waiting.pop();
    }

    /// Pushes the parts and the free variables that are left of `part`. Returns the steps taken.
    pub fn split(&mut self, problem: &Problem, trail: &Trail, part: &Part) -> u64 {
        for var in &self.variables[part.variables.clone()] {
            self.parents[var.index()] = var.index() as u32;
            self.load[var.index()] = 0;
        }
        self.open.clear();
        let clauses = std::mem::take(&mut self.clauses);
        for id in clauses[part.clauses.clone()].iter().map(|entry| entry & !SHORTENED) {
            self.connect(problem, trail, id);
        }
        self.clauses = clauses;
        self.distribute(trail, part);
        (8 + part.variables.len() / 2 + part.clauses.len() / 2 + self.open.len() / 2) as u64
    }

    /// If a clause is open, lists it and joins its free variables.
    #[inline(always)]
    fn connect(&mut self, problem: &Problem, trail: &Trail, id: ClauseId) {
        let Some(triple) = problem.triples.get(id as usize) else {
            return self.connect_wide(problem, trail, id);
        };
        let [a, b, c] = triple.map(|lit| lit.var().index() as u32);
        let values = triple.map(|lit| trail.value(lit));
        // Propagation is complete, so a clause that is neither satisfied nor violated has two or
        // three free literals.
        match values[0] as u8 + values[1] as u8 + values[2] as u8 {
            2 => {
                let first = if values[0] == Value::Free { a } else { b };
                let second = if values[2] == Value::Free { c } else { b };
                let flag = if triple[2] == problem.padding() { 0 } else { SHORTENED };
                self.open.push((id | flag, first));
                self.join([first, second], 2);
            }
            3 => {
                self.open.push((id, a));
                self.join([a, b, c], 1);
            }
            _ => {}
        }
    }

    fn connect_wide(&mut self, problem: &Problem, trail: &Trail, id: ClauseId) {
        let clause = problem.clause(id);
        let mut free = 0;
        for &lit in clause {
            match trail.value(lit) {
                Value::True => return,
                value => free += value as usize,
            }
        }
        let variables = clause.iter().map(|lit| lit.var()).filter(|&var| trail.is_free(var));
        let variables = variables.map(|var| var.index() as u32);
        let flag = if free == clause.len() { 0 } else { SHORTENED };
        self.open.extend(variables.clone().next().map(|first| (id | flag, first)));
        self.join(variables, if free == 2 { 2 } else { 1 });
    }

    #[inline(always)]
    fn join(&mut self, variables: impl IntoIterator<Item = u32>, load: u32) {
        let mut least = None;
        for var in variables {
            self.load[var as usize] += load;
            let mut root = self.parents[var as usize];
            while self.parents[root as usize] != root {
                // Halves the path.
                self.parents[root as usize] = self.parents[self.parents[root as usize] as usize];
                root = self.parents[root as usize];
            }
            let other = least.unwrap_or(root);
            let joint = root.min(other);
            self.parents[root.max(other) as usize] = joint;
            self.parents[var as usize] = joint;
            least = Some(joint);
        }
    }

    /// Sorts the variables and the open clauses by their trees in the forest, keeping their order.
    fn distribute(&mut self, trail: &Trail, part: &Part) {
        // First each new part's ranges only count its members.
        let first = self.waiting.len();
        for &var in &self.variables[part.variables.clone()] {
            if self.load[var.index()] == 0 {
                self.free.extend(trail.is_free(var).then_some(var));
                continue;
            }
            // A parent comes before its child, so it has its label already.
            let parent = self.parents[var.index()] as usize;
            if parent == var.index() {
                self.labels[parent] = self.waiting.len() as u32;
                self.waiting.push(Part::default());
            }
            self.labels[var.index()] = self.labels[parent];
            self.waiting[self.labels[parent] as usize].variables.end += 1;
        }
        for &(_, var) in &self.open {
            self.waiting[self.labels[var as usize] as usize].clauses.end += 1;
        }
        // Then they get their room on the stacks, and grow to fill it.
        for new in &mut self.waiting[first..] {
            new.variables = reserve(&mut self.variables, new.variables.end);
            new.clauses = reserve(&mut self.clauses, new.clauses.end);
        }
        for place in part.variables.clone() {
            let var = self.variables[place];
            if self.load[var.index()] > 0 {
                let range = &mut self.waiting[self.labels[var.index()] as usize].variables;
                self.variables[range.end] = var;
                range.end += 1;
            }
        }
        for &(entry, var) in &self.open {
            let range = &mut self.waiting[self.labels[var as usize] as usize].clauses;
            self.clauses[range.end] = entry;
            range.end += 1;
        }
        self.waiting[first..].sort_by_key(|part| Reverse(part.variables.len()));
    }

    /// Writes the part's variables and shortened clauses. They determine its formula, so they are
    /// a whole key: any other clause is open just if all its variables are here.
    pub fn write_key(&self, part: &Part, key: &mut Vec<u8>) {
        key.clear();
        write_gaps(self.variables(part).iter().map(|var| var.index() as u32), key);
        key.push(0);
        let shortened = self.clauses[part.clauses.clone()].iter().filter(|&&c| c >= SHORTENED);
        write_gaps(shortened.map(|entry| entry & !SHORTENED), key);
    }

    /// Writes the part's clauses in the form that a truth table of its variables takes.
    pub fn write_table(
        &mut self,
        problem: &Problem,
        trail: &Trail,
        part: &Part,
        out: &mut Vec<u32>,
    ) {
        for (place, var) in (0..).zip(&self.variables[part.variables.clone()]) {
            self.labels[var.index()] = place;
        }
        out.clear();
        out.extend(self.clauses[part.clauses.clone()].iter().map(|entry| {
            let free = problem.clause(entry & !SHORTENED).iter().filter(|l| trail.is_free(l.var()));
            let literals =
                free.map(|l| table::literal(self.labels[l.var().index()], l.is_negative()));
            literals.fold(0, |clause, literal| clause | literal)
        }));
    }
}

/// Makes room for `count` more items, and returns the empty range at its start.
fn reserve<T: Clone + Default>(stack: &mut Vec<T>, count: usize) -> Range<usize> {
    let start = stack.len();
    stack.resize(start + count, T::default());
    start..start
}

/// Writes the gaps between ascending numbers, seven bits to a byte. No byte is zero.
#[inline(always)]
fn write_gaps(numbers: impl Iterator<Item = u32>, key: &mut Vec<u8>) {
    let mut previous = 0;
    for number in numbers {
        let mut gap = number + 1 - previous;
        previous = number + 1;
        while gap >= 0x80 {
            key.push(gap as u8 | 0x80);
            gap >>= 7;
        }
        key.push(gap as u8);
    }
}
