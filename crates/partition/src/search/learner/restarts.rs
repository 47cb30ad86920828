//! When to restart. Quick restarts suit refutations and rare ones suit models, so they alternate.

/// The conflicts of the first period. The k-th pair of periods is k times as long.
const FIRST_PERIOD: u64 = 2000;
/// The conflicts that the two averages of the glue remember, as in Glucose.
const SHORT_MEMORY: f64 = 32.0;
const LONG_MEMORY: f64 = 4096.0;
/// A focused period restarts when recent lemmas are this much worse than usual.
const GLUE_MARGIN: f64 = 1.1;
/// Lets a restart's first lemmas count before the next is considered.
const LEAST_FOCUSED_RUN: u64 = 4;
/// A stable period restarts after multiples of this many conflicts.
const STABLE_RUN: u64 = 512;

#[derive(Default)]
pub struct Restarts {
    pub conflicts: u64,
    recent_glue: f64,
    usual_glue: f64,
    /// Even periods are focused and odd ones stable.
    period: u64,
    period_start: u64,
    last_restart: u64,
    restarts_in_period: u64,
}

impl Restarts {
    pub fn note_conflict(&mut self, glue: u32) {
        self.conflicts += 1;
        let seen = self.conflicts as f64;
        self.recent_glue += (f64::from(glue) - self.recent_glue) / SHORT_MEMORY.min(seen);
        self.usual_glue += (f64::from(glue) - self.usual_glue) / LONG_MEMORY.min(seen);
    }

    pub fn is_stable(&self) -> bool {
        self.period % 2 == 1
    }

    fn is_period_over(&self) -> bool {
        self.conflicts - self.period_start >= FIRST_PERIOD * (1 + self.period / 2)
    }

    #[inline]
    pub fn is_due(&self) -> bool {
        let run = self.conflicts - self.last_restart;
        if run < LEAST_FOCUSED_RUN {
            false
        } else if self.is_period_over() {
            true
        } else if self.is_stable() {
            run >= STABLE_RUN && run >= STABLE_RUN * luby(self.restarts_in_period + 1)
        } else {
            self.recent_glue > GLUE_MARGIN * self.usual_glue
        }
    }

    pub fn note_restart(&mut self) {
        self.last_restart = self.conflicts;
        self.restarts_in_period += 1;
        if self.is_period_over() {
            self.period += 1;
            self.period_start = self.conflicts;
            self.restarts_in_period = 0;
        }
    }
}

/// The sequence 1, 1, 2, 1, 1, 2, 4, …, from place one.
fn luby(place: u64) -> u64 {
    let half = 1 << place.ilog2();
    if place == 2 * half - 1 { half } else { luby(place + 1 - half) }
}
