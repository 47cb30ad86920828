//! Decides when one piece of work has gone too far past its limits to be waited for.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::Limits;
use orthant_numeric::budget::{Budget, Cancellation, Limit};

/// The time between two looks. A process can fill about 20 MB meanwhile.
pub const TICK: Duration = Duration::from_millis(10);
/// A longer gap between two looks means that the process was suspended or held up, which is not
/// the work's doing.
const LONGEST_TICK: Duration = Duration::from_millis(200);

/// The time to wind up after the deadline. The rest of a second is left for ending the program.
const GRACE: Duration = Duration::from_millis(750);
/// On a busy machine the grace lasts until the process has had this much of a processor…
const GRACE_OF_PROCESSOR: Duration = Duration::from_millis(500);
/// …unless it wanted less than this, and so is waiting for something…
const IDLE_PROCESSOR: Duration = Duration::from_millis(20);
/// …and never longer than this.
const LONGEST_GRACE: Duration = Duration::from_secs(5);

/// Room for what no input is to blame for: the program's code, stacks and the allocator's spares.
const SPARE_BYTES: usize = 24 << 20;
/// Winding up may take an eighth more memory, and at least this.
const WINDING_UP_BYTES: usize = 16 << 20;

/// What the process has used so far. A figure that the system does not give is zero.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub resident: usize,
    pub processor: Duration,
}

impl Usage {
    pub fn now() -> Self {
        Self {
            resident: memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem),
            processor: cpu_time::ProcessTime::try_now().map_or(Duration::ZERO, |t| t.as_duration()),
        }
    }

    /// The usage at most a [`TICK`] ago. Measuring is slow beside the check of a small formula,
    /// and the spare bytes cover what a tick can add.
    pub fn recent() -> Self {
        static LAST: Mutex<Option<(Instant, Usage)>> = Mutex::new(None);
        let mut last = LAST.lock().expect("nothing panics under this lock");
        last.take_if(|(measured, _)| measured.elapsed() >= TICK);
        last.get_or_insert_with(|| (Instant::now(), Self::now())).1
    }
}

/// Measures the time between looks.
pub struct Ticker(Instant);

impl Ticker {
    pub fn start() -> Self {
        Self(Instant::now())
    }

    pub fn is_due(&self) -> bool {
        self.0.elapsed() >= TICK
    }

    /// The time since the last call, as far as it counts against the work.
    pub fn tick(&mut self) -> Duration {
        std::mem::replace(&mut self.0, Instant::now()).elapsed().min(LONGEST_TICK)
    }
}

/// The account of one piece of work.
pub struct Watch {
    limits: Limits,
    cancellation: Cancellation,
    resident_at_start: usize,
    elapsed: Duration,
    processor_at_deadline: Option<Duration>,
}

impl Watch {
    /// Opens an account at `usage`, and gives the budget to work under.
    pub fn start(limits: Limits, usage: Usage) -> (Self, Budget) {
        let (budget, cancellation) = limits.budget().cancellable();
        let watch = Self {
            limits,
            cancellation,
            resident_at_start: usage.resident,
            elapsed: Duration::ZERO,
            processor_at_deadline: None,
        };
        (watch, budget)
    }

    /// Allows the whole time again.
    pub fn rewind(&mut self) {
        self.elapsed = Duration::ZERO;
        self.processor_at_deadline = None;
    }

    pub fn cancellation(&self) -> &Cancellation {
        &self.cancellation
    }

    /// Adds `tick` to the time taken, and tells whether the grace after the deadline is over.
    pub fn is_overdue(&mut self, tick: Duration, usage: Usage) -> bool {
        self.elapsed += tick;
        let Some(late) = self.elapsed.checked_sub(self.limits.timeout) else { return false };
        let at_deadline = *self.processor_at_deadline.get_or_insert(usage.processor);
        let processor = usage.processor.saturating_sub(at_deadline);
        let is_starved = (IDLE_PROCESSOR..GRACE_OF_PROCESSOR).contains(&processor);
        late >= if is_starved { LONGEST_GRACE } else { GRACE }
    }

    /// Spends the budget if the process has grown by more than `sharers` pieces of work may take,
    /// and tells whether it has grown well beyond even that.
    pub fn is_overgrown(&self, sharers: usize, usage: Usage) -> bool {
        let growth = usage.resident.saturating_sub(self.resident_at_start);
        let allowed = self.limits.memory.saturating_mul(sharers).saturating_add(SPARE_BYTES);
        if growth > allowed {
            self.cancellation.stop_at(Limit::Memory);
        }
        growth > allowed.saturating_add(WINDING_UP_BYTES.max(allowed / 8))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIMITS: Limits = Limits { timeout: Duration::from_secs(2), memory: 64 << 20 };

    #[test]
    fn the_grace_is_under_a_second_unless_the_process_is_starved() {
        let given_up_after = |share: f64| {
            let (mut watch, _) = Watch::start(LIMITS, Usage::default());
            let mut times = (1..).map(|ticks| TICK * ticks);
            let usage = |time: Duration| Usage { resident: 0, processor: time.mul_f64(share) };
            times.find(|&time| watch.is_overdue(TICK, usage(time))).unwrap().as_millis()
        };
        assert_eq!([0.0, 1.0, 2.0].map(given_up_after), [2750; 3]);
        assert_eq!([0.25, 0.05].map(given_up_after), [4000, 7000]);
    }

    #[test]
    fn growth_spends_the_budget_before_the_work_is_given_up() {
        let at = |mebibytes: usize| Usage { resident: mebibytes << 20, ..Usage::default() };
        let limits = Limits { timeout: Duration::MAX, ..LIMITS };
        let (watch, budget) = Watch::start(limits, at(1000));
        assert!(!watch.is_overgrown(1, at(1080)) && !watch.is_overgrown(2, at(1150)));
        assert_eq!(budget.check_time(), Ok(()));
        assert!(!watch.is_overgrown(1, at(1100)));
        assert_eq!(budget.check_time(), Err(Limit::Memory));
        assert!(watch.is_overgrown(1, at(1130)));
    }
}
