//! Shares the threads between many inputs, and gives up on an input that overruns its limits.
//!
//! Each worker has a pool of its own. In a shared pool, a thread that waits inside one input would
//! take up another while the first one's deadline passes.

use std::collections::BTreeMap;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, sync_channel};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::watch::{TICK, Ticker, Usage, Watch};
use super::{Limits, thread_pool};
use orthant_numeric::budget::{Budget, Limit};

/// The results that may wait to be taken, so that a worker seldom waits for their reader.
const WAITING_RESULTS: usize = 16;

/// Which inputs have been started, and which of those have not returned.
struct Ledger {
    next: usize,
    /// No input from here on is started.
    end: usize,
    running: BTreeMap<usize, Running>,
}

struct Running {
    watch: Watch,
    threads: usize,
    /// Its result has been given as a limit, and its worker has been replaced.
    is_given_up: bool,
}

struct Shared(Mutex<Ledger>);

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Ledger> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The next input and its budget, for a worker with that many threads.
    fn start(&self, limits: Limits, threads: usize) -> Option<(usize, Budget)> {
        let (watch, budget) = Watch::start(limits, Usage::recent());
        let mut ledger = self.lock();
        let index = Some(ledger.next).filter(|&next| next < ledger.end)?;
        ledger.next += 1;
        ledger.running.insert(index, Running { watch, threads, is_given_up: false });
        Some((index, budget))
    }

    /// Notes that an input has returned, and tells whether its result is still wanted.
    fn finish(&self, index: usize) -> bool {
        self.lock().running.remove(&index).is_some_and(|running| !running.is_given_up)
    }
}

/// Each input's index and result, in the order in which they finish. The limits are enforced
/// while the next one is awaited.
///
/// An input that is given up has its [`Limit`] as the error. A thread cannot be made to free its
/// memory, so once that is overrun no further input is started.
pub struct Results<'a, T> {
    shared: &'a Shared,
    receiver: Receiver<(usize, io::Result<T>)>,
    start_worker: &'a dyn Fn(usize) -> io::Result<()>,
    workers: usize,
    ticker: Ticker,
    given_up: Vec<(usize, Limit)>,
    count: usize,
    taken: usize,
}

/// Runs `task` on `0..count`, each with a budget of its own, and lets `consume` take the results.
/// It uses as many threads as rayon's current pool has.
///
/// A task that panics has an error as its result. This returns only once every task that was
/// started has, so a program that will not wait for [stragglers](Results::has_stragglers) ends
/// from within `consume`.
///
/// ```
/// use std::time::Duration;
/// use orthant::limits::{Limits, for_each, in_order};
///
/// let limits = Limits { timeout: Duration::from_secs(60), memory: 1 << 30 };
/// let squares = for_each(4, limits, |i, _budget| i * i, |results| {
///     in_order(results).collect::<Result<Vec<_>, _>>()
/// })??;
/// assert_eq!(squares, [0, 1, 4, 9]);
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn for_each<T: Send, U>(
    count: usize,
    limits: Limits,
    task: impl Fn(usize, &Budget) -> T + Sync,
    consume: impl FnOnce(&mut Results<T>) -> U,
) -> io::Result<U> {
    let shared = Shared(Mutex::new(Ledger { next: 0, end: count, running: BTreeMap::new() }));
    let (sender, receiver) = sync_channel(WAITING_RESULTS);
    let work = |threads: usize| {
        while let Some((index, budget)) = shared.start(limits, threads) {
            let result = catch_unwind(AssertUnwindSafe(|| task(index, &budget)))
                .map_err(|_| io::Error::other("an internal error stopped this input"));
            if !shared.finish(index) || sender.send((index, result)).is_err() {
                return;
            }
        }
    };
    std::thread::scope(|scope| {
        let start_worker = |threads: usize| {
            let pool = thread_pool(threads).build().map_err(io::Error::other)?;
            let worker = move || pool.install(|| work(threads));
            std::thread::Builder::new().spawn_scoped(scope, worker).map(drop)
        };
        let threads = rayon::current_num_threads();
        let workers = threads.min(count);
        let mut results = Results {
            shared: &shared,
            receiver,
            start_worker: &start_worker,
            workers,
            ticker: Ticker::start(),
            given_up: Vec::new(),
            count,
            taken: 0,
        };
        for worker in 0..workers {
            start_worker(threads / workers + usize::from(worker < threads % workers))?;
        }
        Ok(consume(&mut results))
    })
}

impl<T> Results<'_, T> {
    /// Whether some task is still running.
    pub fn has_stragglers(&self) -> bool {
        !self.shared.lock().running.is_empty()
    }

    /// How many inputs will not be started, because an earlier one could not be stopped.
    pub fn skipped(&self) -> usize {
        self.count - self.shared.lock().end
    }

    fn enforce_limits(&mut self) {
        let tick = self.ticker.tick();
        let usage = Usage::now();
        let Ledger { next, end, running } = &mut *self.shared.lock();
        let sharers = self.workers.max(running.len());
        let overgrown = running.values().filter(|task| task.watch.is_overgrown(sharers, usage));
        let is_out_of_memory = overgrown.count() > 0;
        for (&index, task) in running.iter_mut().filter(|(_, task)| !task.is_given_up) {
            if is_out_of_memory {
                task.is_given_up = true;
                self.given_up.push((index, Limit::Memory));
            } else if task.watch.is_overdue(tick, usage) {
                task.is_given_up = true;
                self.given_up.push((index, Limit::Time));
                if next < end && (self.start_worker)(task.threads).is_err() {
                    *end = *next;
                }
            }
        }
        if is_out_of_memory {
            *end = *next;
        }
    }
}

impl<T> Iterator for Results<'_, T> {
    type Item = (usize, io::Result<T>);

    fn next(&mut self) -> Option<Self::Item> {
        // Every input before `end` gives exactly one result, from its worker or from `given_up`.
        while self.taken < self.shared.lock().end {
            let result = match self.given_up.pop() {
                Some((index, limit)) => Some((index, Err(limit.into()))),
                None => self.receiver.recv_timeout(TICK).ok(),
            };
            if self.ticker.is_due() {
                self.enforce_limits();
            }
            if result.is_some() {
                self.taken += 1;
                return result;
            }
        }
        None
    }
}

impl<T> Drop for Results<'_, T> {
    fn drop(&mut self) {
        let mut ledger = self.shared.lock();
        ledger.end = ledger.next;
        ledger.running.values().for_each(|task| task.watch.cancellation().cancel());
    }
}

/// The values of indices 0, 1, 2 and so on, each as soon as it and those before it have come.
pub fn in_order<T>(mut indexed: impl Iterator<Item = (usize, T)>) -> impl Iterator<Item = T> {
    let mut early = BTreeMap::new();
    (0..).map_while(move |wanted| {
        while !early.contains_key(&wanted) {
            let (index, value) = indexed.next()?;
            early.insert(index, value);
        }
        early.remove(&wanted)
    })
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering};
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_task_that_hangs_or_panics_does_not_stop_the_others() {
        let is_released = AtomicBool::new(false);
        let task = |index, _: &Budget| {
            while index == 1 && !is_released.load(Ordering::Relaxed) {
                std::thread::sleep(TICK);
            }
            assert_ne!(index, 2, "this panic is part of the test");
            index
        };
        let limits = Limits { timeout: Duration::from_millis(500), memory: usize::MAX };
        let consume = |results: &mut Results<usize>| {
            let all: Vec<_> = in_order(&mut *results).collect();
            let had_stragglers = results.has_stragglers();
            is_released.store(true, Ordering::Relaxed);
            (all, had_stragglers)
        };
        let one_thread = thread_pool(1).build().unwrap();
        let (all, had_stragglers) =
            one_thread.install(|| for_each(4, limits, task, consume)).unwrap();
        let all: Vec<_> =
            all.into_iter().map(|r| r.map_err(|error| Limit::of_io(&error))).collect();
        assert_eq!(all, [Ok(0), Err(Some(Limit::Time)), Err(None), Ok(3)]);
        assert!(had_stragglers);
    }

    #[test]
    fn a_task_that_keeps_too_much_memory_ends_the_run_and_loses_no_result() {
        let is_released = AtomicBool::new(false);
        let task = |index, _: &Budget| {
            let mut held = Vec::new();
            while index == 1 && !is_released.load(Ordering::Relaxed) && held.len() < 1000 {
                held.push(std::hint::black_box(vec![1u8; 1 << 20]));
                std::thread::sleep(Duration::from_millis(2));
            }
            index
        };
        let limits = Limits { timeout: Duration::MAX, memory: 32 << 20 };
        let consume = |results: &mut Results<usize>| {
            let all: Vec<_> = in_order(&mut *results).collect();
            is_released.store(true, Ordering::Relaxed);
            (all, results.skipped())
        };
        let one_thread = thread_pool(1).build().unwrap();
        let (all, skipped) = one_thread.install(|| for_each(4, limits, task, consume)).unwrap();
        let all: Vec<_> =
            all.into_iter().map(|r| r.map_err(|error| Limit::of_io(&error))).collect();
        assert_eq!(all, [Ok(0), Err(Some(Limit::Memory))]);
        assert_eq!(skipped, 2);
    }
}
