//! Counts the work of a search, so that where it gives up does not depend on the machine.
//!
//! Each search has a thread of its own, and the count belongs to that thread. The checker counts
//! nothing. But it polls its interrupt once for each factor that it encloses or rewrites, so the polls
//! measure its work.

use std::cell::{Cell, RefCell};

use orthant_checker::Interrupt;
use orthant_numeric::budget::{Budget, Meter};

/// The units of work that one claim may take. A unit is about one operation on 64-bit intervals, so
/// this is some seconds' worth.
const MAX_WORK: u64 = 30_000_000;
/// The steps of a [`Budget`] that one unit stands for.
const STEPS_PER_UNIT: u64 = 25;
/// The steps of a [`Meter`] that take about as long as one unit.
const METERED_STEPS_PER_UNIT: u64 = 60;
/// The units between two polls of the checker at low precision, on average.
const UNITS_PER_POLL: u64 = 5;
/// Each so many bits of precision add a unit to that.
const BITS_PER_UNIT: u32 = 16;
/// Enough for the deepest search on the deepest expression.
const STACK_BYTES: usize = 64 << 20;

thread_local! {
    static DONE: Cell<u64> = const { Cell::new(0) };
    static PRECISION: Cell<u32> = const { Cell::new(0) };
    static BUDGET: RefCell<Budget> = RefCell::new(Budget::unlimited());
}

/// Runs `search` on a new thread, which counts from zero and stops with `budget`.
pub fn on_own_thread<T: Send>(
    budget: &Budget,
    search: impl FnOnce() -> T + Send,
) -> std::io::Result<T> {
    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().stack_size(STACK_BYTES);
        let thread = builder.spawn_scoped(scope, || {
            BUDGET.set(budget.clone());
            search()
        })?;
        Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// The units so far.
pub fn done() -> u64 {
    DONE.get()
}

/// The units that the budget allows in all.
pub fn allowed() -> u64 {
    BUDGET.with_borrow(|budget| MAX_WORK.min(budget.steps() / STEPS_PER_UNIT))
}

pub fn spend(units: usize) {
    DONE.set(done().saturating_add(units as u64));
}

/// Whether the deadline has passed.
pub fn is_late() -> bool {
    BUDGET.with_borrow(|budget| budget.check_time().is_err())
}

/// Counts the checker's polls during `work` as being at this precision.
pub fn at_precision<T>(bits: u32, work: impl FnOnce() -> T) -> T {
    let outer = PRECISION.replace(bits);
    let result = work();
    PRECISION.set(outer);
    result
}

/// Counts the checker's work, and stops it at the deadline.
pub fn interrupt() -> Interrupt<'static> {
    Interrupt::when(&|| {
        let surcharge = PRECISION.get().saturating_sub(64) / BITS_PER_UNIT;
        DONE.set(done() + UNITS_PER_POLL + u64::from(surcharge));
        is_late()
    })
}

/// Runs `work` with a moment of its own, even if the deadline has passed.
pub fn with_grace<T>(work: impl FnOnce() -> T) -> T {
    const GRACE: std::time::Duration = std::time::Duration::from_millis(200);
    let outer = BUDGET.replace(Budget::unlimited().with_timeout(GRACE));
    let result = work();
    BUDGET.set(outer);
    result
}

/// Runs a method that counts its own steps against the budget.
pub fn uncounted<T>(method: impl FnOnce(&Budget) -> T) -> T {
    let before = done();
    let result = method(&BUDGET.with_borrow(Budget::clone));
    DONE.set(before);
    result
}

/// The units that take as long as so many steps of a [`Meter`].
pub fn units(steps: u64) -> u64 {
    steps / METERED_STEPS_PER_UNIT
}

pub enum Metered<T> {
    Done(Option<T>),
    /// The method may succeed with more steps.
    Exhausted,
}

/// Runs a method that counts its own steps, up to `allowed`, and counts them as work.
pub fn metered<T>(allowed: u64, method: impl FnOnce(&mut Meter) -> Option<T>) -> Metered<T> {
    let mut meter = BUDGET.with_borrow(|budget| budget.with_steps(allowed).meter());
    let before = done();
    let result = method(&mut meter);
    DONE.set(done().max(before + units(meter.spent().min(allowed))));
    match result {
        None if meter.spent() > allowed => Metered::Exhausted,
        result => Metered::Done(result),
    }
}
