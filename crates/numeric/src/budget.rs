//! The limits that every long computation works under.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// The limit that stopped a computation.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "kebab-case")]
pub enum Limit {
    /// A count of steps, which is the same on every run.
    #[error("the step limit")]
    Steps,
    /// The deadline, or a cancellation.
    #[error("the time limit")]
    Time,
    /// The bytes that one input may take.
    #[error("the memory limit")]
    Memory,
    /// The depth to which a count may branch.
    #[error("the depth limit")]
    Depth,
}

impl Limit {
    /// The limit that stopped a reader or a writer, if one did.
    pub fn of_io(error: &std::io::Error) -> Option<Self> {
        error.get_ref()?.downcast_ref().copied()
    }
}

impl From<Limit> for std::io::Error {
    fn from(limit: Limit) -> Self {
        Self::other(limit)
    }
}

/// Steps, a deadline and memory. Clones share the deadline and the cancellation.
///
/// Steps are counted by a [`Meter`] that belongs to one task, so that where a computation gives up
/// does not depend on the threads. A step is very roughly ten nanoseconds of work.
#[derive(Clone, Debug)]
pub struct Budget {
    steps: u64,
    deadline: Option<Instant>,
    memory: usize,
    cancellations: Vec<Cancellation>,
}

/// Ends the budget that it was made with, from any thread.
#[derive(Clone, Debug, Default)]
pub struct Cancellation(Arc<OnceLock<Limit>>);

impl Cancellation {
    /// Makes the budget behave as if its deadline had passed.
    pub fn cancel(&self) {
        self.stop_at(Limit::Time);
    }

    /// Ends the budget, which from now on gives `limit` as the reason. The first reason stays.
    pub fn stop_at(&self, limit: Limit) {
        self.0.get_or_init(|| limit);
    }

    /// Whether a copy of the budget, or of this, still exists.
    pub fn is_in_use(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }
}

impl Budget {
    /// No limit on anything.
    pub fn unlimited() -> Self {
        Self { steps: u64::MAX, deadline: None, memory: usize::MAX, cancellations: Vec::new() }
    }

    /// This budget, with at most `steps` steps.
    pub fn with_steps(&self, steps: u64) -> Self {
        Self { steps: self.steps.min(steps), ..self.clone() }
    }

    /// This budget's deadline and memory, for a piece of work whose steps the caller accounts for.
    pub fn with_steps_exactly(&self, steps: u64) -> Self {
        Self { steps, ..self.clone() }
    }

    /// This budget, ending at most `timeout` from now.
    pub fn with_timeout(&self, timeout: Duration) -> Self {
        let ends = [self.deadline, Instant::now().checked_add(timeout)];
        Self { deadline: ends.into_iter().flatten().min(), ..self.clone() }
    }

    /// This budget, with at most `bytes` of memory.
    pub fn with_memory(&self, bytes: usize) -> Self {
        Self { memory: self.memory.min(bytes), ..self.clone() }
    }

    /// A copy of this budget, and the means to end that copy early.
    pub fn cancellable(&self) -> (Self, Cancellation) {
        let mut budget = self.clone();
        let cancellation = Cancellation::default();
        budget.cancellations.push(cancellation.clone());
        (budget, cancellation)
    }

    /// The steps allowed.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The bytes allowed.
    pub fn memory(&self) -> usize {
        self.memory
    }

    /// The time until the deadline, if there is one.
    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|end| end.saturating_duration_since(Instant::now()))
    }

    /// Fails once the deadline has passed, or the budget has been cancelled.
    pub fn check_time(&self) -> Result<(), Limit> {
        match self.cancellations.iter().find_map(|cancellation| cancellation.0.get()) {
            Some(&limit) => Err(limit),
            None if self.time_left() == Some(Duration::ZERO) => Err(Limit::Time),
            None => Ok(()),
        }
    }

    /// Fails if `bytes` would not fit. Call it before allocating.
    pub fn check_memory(&self, bytes: usize) -> Result<(), Limit> {
        if bytes > self.memory { Err(Limit::Memory) } else { Ok(()) }
    }

    /// A counter of steps for one task, starting at zero.
    pub fn meter(&self) -> Meter {
        Meter { budget: self.clone(), spent: 0, next_look: 0 }
    }
}

/// Counts one task's steps against a [`Budget`].
#[derive(Clone, Debug)]
pub struct Meter {
    budget: Budget,
    spent: u64,
    next_look: u64,
}

impl Meter {
    const STEPS_BETWEEN_LOOKS_AT_THE_CLOCK: u64 = 1 << 12;

    /// Adds `steps`, and fails once the steps or the time have run out.
    #[inline]
    pub fn spend(&mut self, steps: u64) -> Result<(), Limit> {
        self.spent = self.spent.saturating_add(steps);
        if self.spent > self.budget.steps {
            return Err(Limit::Steps);
        }
        if self.spent >= self.next_look {
            self.budget.check_time()?;
            self.next_look = self.spent.saturating_add(Self::STEPS_BETWEEN_LOOKS_AT_THE_CLOCK);
        }
        Ok(())
    }

    /// Adds `steps` for work whose result is kept even if it went past the limit.
    pub fn charge(&mut self, steps: u64) {
        self.spent = self.spent.saturating_add(steps);
    }

    /// The steps that remain.
    pub fn left(&self) -> u64 {
        self.budget.steps.saturating_sub(self.spent)
    }

    /// The steps so far.
    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// The budget that this meter counts against.
    pub fn budget(&self) -> &Budget {
        &self.budget
    }
}
