//! The order of decisions: the variable that was most in recent conflicts comes first.

use orthant_cnf::Var;

const ABSENT: u32 = u32::MAX;
const DECAY: f64 = 0.95;

/// A heap of the variables in focus.
pub struct Order {
    activity: Vec<f64>,
    increment: f64,
    heap: Vec<Var>,
    places: Vec<u32>,
    /// For each variable, the last focus that held it.
    focused_in: Vec<u64>,
    focus: u64,
}

impl Order {
    pub fn new(variables: usize) -> Self {
        Self {
            activity: vec![0.0; variables],
            increment: 1.0,
            heap: Vec::new(),
            places: vec![ABSENT; variables],
            focused_in: vec![0; variables],
            focus: 0,
        }
    }

    pub fn focus(&mut self, scope: impl Iterator<Item = Var>) {
        self.focus += 1;
        self.heap.drain(..).for_each(|var| self.places[var.index()] = ABSENT);
        for var in scope {
            self.focused_in[var.index()] = self.focus;
            self.insert(var);
        }
    }

    /// Puts a variable back, if it is in focus.
    #[inline]
    pub fn insert(&mut self, var: Var) {
        if self.places[var.index()] == ABSENT && self.focused_in[var.index()] == self.focus {
            self.heap.push(var);
            self.rise(var, self.heap.len() - 1);
        }
    }

    pub fn pop(&mut self) -> Option<Var> {
        let (first, last) = (*self.heap.first()?, self.heap.pop()?);
        self.places[first.index()] = ABSENT;
        if first != last {
            self.sink(last);
        }
        Some(first)
    }

    /// About how many of the latest conflicts the variable was in.
    pub fn activity(&self, var: Var) -> f64 {
        self.activity[var.index()] / self.increment
    }

    pub fn bump(&mut self, var: Var) {
        self.activity[var.index()] += self.increment;
        if self.places[var.index()] != ABSENT {
            self.rise(var, self.places[var.index()] as usize);
        }
    }

    pub fn decay(&mut self) {
        self.increment /= DECAY;
        if self.increment > 1e100 {
            self.activity.iter_mut().for_each(|activity| *activity /= self.increment);
            self.increment = 1.0;
        }
    }

    fn precedes(&self, a: Var, b: Var) -> bool {
        self.activity[a.index()] > self.activity[b.index()]
    }

    fn put(&mut self, var: Var, place: usize) {
        (self.heap[place], self.places[var.index()]) = (var, place as u32);
    }

    fn rise(&mut self, var: Var, mut place: usize) {
        while place > 0 && self.precedes(var, self.heap[(place - 1) / 2]) {
            self.put(self.heap[(place - 1) / 2], place);
            place = (place - 1) / 2;
        }
        self.put(var, place);
    }

    fn sink(&mut self, var: Var) {
        let mut place = 0;
        while let Some(&left) = self.heap.get(2 * place + 1) {
            let right = self.heap.get(2 * place + 2);
            let child = 2 * place + 1 + usize::from(right.is_some_and(|&r| self.precedes(r, left)));
            if !self.precedes(self.heap[child], var) {
                break;
            }
            self.put(self.heap[child], place);
            place = child;
        }
        self.put(var, place);
    }
}
