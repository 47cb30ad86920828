//! Tells when a level will not be complete by the deadline. Part of a level gains nothing.

use std::time::Duration;

/// The pace is first measured over the second half of this time, and then as the time doubles.
const FAIR_START: Duration = Duration::from_secs(1);
/// A level is given up only if it seems to need this many times the time that is left.
const MARGIN: f64 = 4.0;

/// The work that an engine has not begun, in units of its own.
#[derive(Clone, Copy)]
pub enum Backlog {
    /// The units take about equally long.
    Flat(usize),
    /// Each takes about as long as all before it.
    Nested(usize),
}

/// How fast an engine's backlog shrinks.
#[derive(Default)]
pub struct Pace {
    elapsed: Duration,
    /// When the current period began, and the least backlog in the one before.
    last: Option<(Duration, usize)>,
    least: Option<usize>,
    /// The forecast for the whole level.
    seconds_in_all: f64,
}

impl Pace {
    /// Takes in how long a turn took and the backlog after it, if the engine can tell.
    pub fn note(&mut self, turn: Duration, backlog: Option<Backlog>) {
        let Some(backlog) = backlog else { return *self = Self::default() };
        self.elapsed += turn;
        let (Backlog::Flat(units) | Backlog::Nested(units)) = backlog;
        let least = self.least.map_or(units, |least| least.min(units));
        self.least = Some(least);
        if self.elapsed < self.last.map_or(FAIR_START / 2, |(began, _)| 2 * began) {
            return;
        }
        if let Some((began, before)) = self.last {
            let periods = match backlog {
                // The next unit may be all but done.
                Backlog::Flat(_) => least as f64 / (before.saturating_sub(least) + 1) as f64,
                // Branches differ widely in size, so only every other unit is taken to double the work.
                Backlog::Nested(_) => (least as f64 / 2.0).exp2() - 1.0,
            };
            self.seconds_in_all =
                self.elapsed.as_secs_f64() + (self.elapsed - began).as_secs_f64() * periods;
        }
        self.last = Some((self.elapsed, least));
        self.least = None;
    }

    pub fn is_too_slow(&self, time_left: Duration) -> bool {
        self.seconds_in_all - self.elapsed.as_secs_f64() > MARGIN * time_left.as_secs_f64()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The second at which a level with this backlog is given up, if it is within a minute.
    fn given_up(backlog: impl Fn(f64) -> Option<Backlog>) -> Option<u64> {
        let mut pace = Pace::default();
        let turn = Duration::from_millis(50);
        let mut times = (1..1200).map(|turns| turn * turns);
        let end = times.find(|&time| {
            pace.note(turn, backlog(time.as_secs_f64()));
            pace.is_too_slow(Duration::from_secs(60) - time)
        });
        end.map(|time| time.as_secs())
    }

    #[test]
    fn only_a_level_that_is_far_out_of_reach_is_given_up() {
        let flat = |units: f64| Some(Backlog::Flat(units as usize));
        let nested = |units: f64| Some(Backlog::Nested(units as usize));
        assert_eq!(given_up(|_| flat(1000.0)), Some(1));
        assert_eq!(given_up(|time| flat(1e5 - 100.0 * time)), Some(1));
        assert_eq!(given_up(|time| nested(20.0 - time.log2())), Some(1));
        assert_eq!(given_up(|time| flat(1e5 * (1.0 - time / 58.0))), None);
        assert_eq!(given_up(|time| nested((58.0 / time).log2())), None);
        assert_eq!(given_up(|_| None), None);
    }
}
