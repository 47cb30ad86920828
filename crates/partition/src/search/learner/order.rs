//! The order of decisions: the variable that was most in recent conflicts comes first (VSIDS).

use orthant_cnf::Var;

const ABSENT: u32 = u32::MAX;
/// A conflict counts half as much after about twenty-three more. MiniSat forgets a little faster,
/// which was slower on quasigroups and no better on circuits.
const DECAY: f64 = 0.97;
/// Activities are scaled down well before they overflow.
const MAX_INCREMENT: f64 = 1e100;

/// The variables in focus.
///
/// Most questions of a counter are answered without a conflict. So the variables are taken as they
/// come until there is one, and only then put into a heap.
pub struct Order {
    activity: Vec<f64>,
    increment: f64,
    scope: Vec<Var>,
    /// While there is no heap, the place in `scope` before which all variables are assigned.
    cursor: Option<usize>,
    /// Holds every free variable of the scope, and may hold assigned ones.
    heap: Vec<Var>,
    places: Vec<u32>,
    /// For each variable, the last heap whose scope held it.
    in_heap_number: Vec<u64>,
    heap_number: u64,
}

impl Order {
    pub fn new(variables: usize) -> Self {
        Self {
            activity: vec![0.0; variables],
            increment: 1.0,
            scope: Vec::new(),
            cursor: Some(0),
            heap: Vec::new(),
            places: vec![ABSENT; variables],
            in_heap_number: vec![0; variables],
            heap_number: 0,
        }
    }

    pub fn scope(&self) -> &[Var] {
        &self.scope
    }

    pub fn focus(&mut self, scope: &[Var]) {
        self.scope.clear();
        self.scope.extend_from_slice(scope);
        self.drop_heap();
    }

    pub fn drop_heap(&mut self) {
        self.heap.drain(..).for_each(|var| self.places[var.index()] = ABSENT);
        self.cursor = Some(0);
    }

    /// Builds the heap unless there is one, and returns the steps taken.
    pub fn rank(&mut self) -> u64 {
        if self.cursor.take().is_none() {
            return 0;
        }
        self.heap_number += 1;
        for place in 0..self.scope.len() {
            let var = self.scope[place];
            self.in_heap_number[var.index()] = self.heap_number;
            self.release(var);
        }
        self.scope.len() as u64
    }

    /// Takes note that a variable is free again.
    #[inline]
    pub fn release(&mut self, var: Var) {
        if let Some(cursor) = &mut self.cursor {
            *cursor = 0;
        } else if self.places[var.index()] == ABSENT
            && self.in_heap_number[var.index()] == self.heap_number
        {
            self.heap.push(var);
            self.rise(var, self.heap.len() - 1);
        }
    }

    /// The next variable to decide. It stays the next until it is assigned.
    pub fn next(&mut self, is_free: impl Fn(Var) -> bool) -> Option<Var> {
        if let Some(cursor) = &mut self.cursor {
            *cursor += self.scope[*cursor..].iter().position(|&var| is_free(var))?;
            return Some(self.scope[*cursor]);
        }
        loop {
            let first = *self.heap.first()?;
            if is_free(first) {
                return Some(first);
            }
            self.places[first.index()] = ABSENT;
            if let Some(last) = self.heap.pop().filter(|&last| last != first) {
                self.sink(last);
            }
        }
    }

    /// About how many of the latest conflicts the variable was in.
    pub fn activity(&self, var: Var) -> f64 {
        self.activity[var.index()] / self.increment
    }

    /// Takes note of the variables of one conflict.
    pub fn bump(&mut self, variables: &[Var]) {
        for &var in variables {
            self.activity[var.index()] += self.increment;
            if self.places[var.index()] != ABSENT {
                self.rise(var, self.places[var.index()] as usize);
            }
        }
        self.increment /= DECAY;
        if self.increment > MAX_INCREMENT {
            self.activity.iter_mut().for_each(|activity| *activity /= self.increment);
            self.increment = 1.0;
        }
    }

    #[inline(always)]
    pub fn precedes(&self, a: Var, b: Var) -> bool {
        self.activity[a.index()] > self.activity[b.index()]
    }

    #[inline(always)]
    fn put(&mut self, var: Var, place: usize) {
        self.heap[place] = var;
        self.places[var.index()] = place as u32;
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
