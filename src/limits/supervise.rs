//! Runs one piece of work for a program that must outlive it, such as an interpreter.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::sync_channel;

use super::watch::{TICK, Ticker, Usage, Watch};
use super::{Limits, thread_pool};
use orthant_numeric::budget::{Budget, Limit};

/// Runs `work` on a [`thread_pool`] of its own, and calls `poll` on this thread while it waits.
///
/// An error from `poll` is returned at once. The inner error is the [`Limit`] of work that overran
/// it, or says that the work could not start or panicked. Work that is not waited for has its
/// budget cancelled, and winds up in the background.
///
/// ```
/// use std::time::Duration;
/// use orthant::budget::Budget;
/// use orthant::limits::{Limits, supervise};
///
/// let limits = Limits { timeout: Duration::MAX, memory: usize::MAX };
/// let endless = |budget: &Budget| while budget.check_time().is_ok() {};
/// assert_eq!(supervise(limits, 1, endless, || Err("enough")).err(), Some("enough"));
/// assert!(matches!(supervise(limits, 1, |_| 7, || Ok::<_, ()>(())), Ok(Ok(7))));
/// ```
pub fn supervise<T: Send + 'static, E>(
    limits: Limits,
    threads: usize,
    work: impl FnOnce(&Budget) -> T + Send + 'static,
    mut poll: impl FnMut() -> Result<(), E>,
) -> Result<io::Result<T>, E> {
    let pool = match thread_pool(threads).build() {
        Ok(pool) => pool,
        Err(error) => return Ok(Err(io::Error::other(error))),
    };
    let (mut watch, budget) = Watch::start(limits, Usage::now());
    let (sender, receiver) = sync_channel(1);
    pool.spawn(move || {
        let result = catch_unwind(AssertUnwindSafe(|| work(&budget)));
        // Nobody listens to work that was given up.
        let _ = sender.send(result.map_err(|_| io::Error::other("an internal error occurred")));
    });
    let mut ticker = Ticker::start();
    loop {
        if let Ok(result) = receiver.recv_timeout(TICK) {
            return Ok(result);
        }
        poll().inspect_err(|_| watch.cancellation().cancel())?;
        let usage = Usage::now();
        if watch.is_overgrown(1, usage) {
            return Ok(Err(Limit::Memory.into()));
        } else if watch.is_overdue(ticker.tick(), usage) {
            return Ok(Err(Limit::Time.into()));
        }
    }
}
