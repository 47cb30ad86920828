//! One machine's share of a batch.

use std::fmt;
use std::str::FromStr;

/// Inputs `number`, `number + count`, and so on, counted from one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub number: usize,
    pub count: usize,
}

impl Shard {
    /// Which of `count` shards holds input `index`.
    pub fn of(index: usize, count: usize) -> Self {
        Self { number: (index - 1) % count + 1, count }
    }

    pub fn holds(self, index: usize) -> bool {
        Self::of(index, self.count) == self
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (number, count) = text.split_once('/').unwrap_or_default();
        match (number.trim().parse(), count.trim().parse()) {
            (Ok(number), Ok(count)) if (1..=count).contains(&number) => Ok(Self { number, count }),
            _ => Err("expected I/N with 1 ≤ I ≤ N, such as 2/8"),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}
