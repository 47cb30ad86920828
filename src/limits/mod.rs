//! Holds work to its limits on time and memory, whether or not it looks at its [`Budget`].
//!
//! A budget is advice, which lets a computation stop in good order and keep what it has found.
//! This module stands behind it. It measures the memory that the process really uses, and spends
//! the budget when that is too much. Work that still goes on is given up: [`for_each`] turns to
//! the next input, and a [`Watchdog`] tells its owner.

mod supervise;
mod watch;
mod watchdog;
mod workers;

use std::time::Duration;

pub use supervise::supervise;
pub use watchdog::{Pause, Watchdog};
pub use workers::{Results, for_each, in_order};

use orthant_numeric::budget::Budget;

/// The stack of a thread that does the library's work. It is address space, of which a deep
/// recursion touches only what it needs.
const STACK_BYTES: usize = 64 << 20;

/// What one input may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The time from its start.
    pub timeout: Duration,
    /// The bytes.
    pub memory: usize,
}

impl Limits {
    /// These limits as a budget, counted from now.
    pub fn budget(self) -> Budget {
        Budget::unlimited().with_timeout(self.timeout).with_memory(self.memory)
    }
}

/// A pool of `threads` threads, or one for each core if that is 0, with stacks that are deep enough
/// for any function of the library.
pub fn thread_pool(threads: usize) -> rayon::ThreadPoolBuilder {
    rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES)
}
