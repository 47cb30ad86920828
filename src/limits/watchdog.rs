//! Watches a whole program, which takes a budget for each of its inputs.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Limits;
use super::watch::{TICK, Ticker, Usage, Watch};
use orthant_numeric::budget::{Budget, Limit};

/// Hands out budgets, and notices when the program runs on past the last of them, or outgrows one
/// that is still in use.
#[derive(Default)]
pub struct Watchdog(Mutex<State>);

#[derive(Default)]
struct State {
    /// Those whose budgets are in use, and the latest, oldest first.
    watches: Vec<Watch>,
    pauses: usize,
}

/// The watchdog looks away while this lives.
pub struct Pause<'a>(&'a Watchdog);

impl Watchdog {
    /// A watchdog with nothing to watch yet.
    pub const fn new() -> Self {
        Self(Mutex::new(State { watches: Vec::new(), pauses: 0 }))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The budget of an input that starts now.
    pub fn budget(&self, limits: Limits) -> Budget {
        let (watch, budget) = Watch::start(limits, Usage::now());
        let watches = &mut self.state().watches;
        watches.retain(|watch| watch.cancellation().is_in_use());
        watches.push(watch);
        budget
    }

    /// Allows the latest input its whole time again, though its budget keeps its deadline.
    pub fn rewind(&self) {
        self.state().watches.last_mut().map(Watch::rewind);
    }

    /// Stops the clock, for a wait that is not the program's doing or work that is watched otherwise.
    pub fn pause(&self) -> Pause<'_> {
        self.state().pauses += 1;
        Pause(self)
    }

    /// Watches until the program has overrun a limit, and returns that limit. It needs a thread of
    /// its own.
    pub fn wait_for_overrun(&self) -> Limit {
        let mut ticker = Ticker::start();
        loop {
            std::thread::sleep(TICK);
            let tick = ticker.tick();
            let usage = Usage::now();
            let State { watches, pauses: 0 } = &mut *self.state() else { continue };
            let sharers = watches.len();
            // Counting looks at every watch, where `any` would leave some budgets unspent.
            if watches.iter().filter(|watch| watch.is_overgrown(sharers, usage)).count() > 0 {
                return Limit::Memory;
            }
            if watches.last_mut().is_some_and(|latest| latest.is_overdue(tick, usage)) {
                return Limit::Time;
            }
        }
    }
}

impl Drop for Pause<'_> {
    fn drop(&mut self) {
        self.0.state().pauses -= 1;
    }
}
