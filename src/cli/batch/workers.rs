//! Shares the threads between the inputs.
//!
//! Each worker has a pool of its own. In a shared pool, a thread that waits inside one input would
//! take up another while the first one's deadline passes.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use orthant_numeric::budget::Budget;

/// Address space, of which a deep search touches only what it needs.
const STACK_BYTES: usize = 256 << 20;

/// Calls `task` on `0..count`, starting them in order. The first error cancels the budget that the
/// tasks are given, and is returned.
pub fn for_each(
    count: usize,
    task: impl Fn(usize, &Budget) -> anyhow::Result<()> + Sync,
) -> anyhow::Result<()> {
    let threads = rayon::current_num_threads();
    let workers = threads.min(count);
    let (next, failure) = (AtomicUsize::new(0), OnceLock::new());
    let (budget, cancellation) = Budget::unlimited().cancellable();
    let drain = || {
        let slots = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        slots
            .take_while(|&slot| slot < count && failure.get().is_none())
            .try_for_each(|slot| task(slot, &budget))
    };
    let work = |worker: usize| {
        let share = threads / workers + usize::from(worker < threads % workers);
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(share).stack_size(STACK_BYTES).build();
        if let Err(error) = pool.map_err(Into::into).and_then(|pool| pool.install(drain)) {
            failure.get_or_init(|| error);
            cancellation.cancel();
        }
    };
    std::thread::scope(|scope| {
        for worker in 0..workers {
            scope.spawn(move || work(worker));
        }
    });
    failure.into_inner().map_or(Ok(()), Err)
}
