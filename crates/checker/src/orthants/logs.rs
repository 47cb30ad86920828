//! The precision of the sum, and sums of numbers that are given by their logarithms.

use std::sync::LazyLock;

use crate::arith::{Fault, Interval, Precision};

/// The search works with 128 bits. The rest lets the replay land inside what the search states.
pub fn precision() -> Precision {
    Precision::new(168).expect("it is in range")
}

pub fn int(value: u64) -> Interval {
    precision().integer(&value.into())
}

pub fn log_power_of_two(exponent: u64) -> Interval {
    static LOG_TWO: LazyLock<Interval> = LazyLock::new(|| int(2).log().expect("2 is positive"));
    &*LOG_TWO * int(exponent)
}

/// Σ exp(log − `unit`).
pub fn sum_relative_to(logs: &[Interval], unit: &Interval) -> Interval {
    logs.iter().fold(int(0), |sum, log| sum + (log - unit).exp())
}

/// log Σ exp(log), or `None` for no terms.
pub fn log_sum(logs: &[Interval]) -> Result<Option<Interval>, Fault> {
    let Some(largest) = logs.iter().cloned().reduce(|a, b| a.max(&b)) else { return Ok(None) };
    Ok(Some(sum_relative_to(logs, &largest).log()? + largest))
}
