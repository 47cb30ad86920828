//! Positive numbers of any size, held as enclosures of their logarithms.
//!
//! A lower end of −∞ allows zero. Only differences of logarithms pass through `f64`, so results
//! are good to about 10⁻¹⁵ absolutely, at a hundredth of the cost of [`Enclosure::exp`].

use std::sync::LazyLock;

use malachite::base::num::basic::traits::NegativeInfinity;
use malachite::base::num::logic::traits::SignificantBits;

use super::{Enclosure, Float, Interval, Natural, Rational};

/// The precision of the logarithms.
pub const BITS: u64 = 128;

pub fn exact(value: impl Into<Rational>) -> Enclosure {
    Enclosure::exact(value, BITS)
}

pub fn widened(interval: Interval) -> Enclosure {
    Enclosure::from_interval(interval, BITS)
}

/// ln 2^`exponent`.
pub fn power_of_two(exponent: usize) -> Enclosure {
    static LN_2: LazyLock<Enclosure> = LazyLock::new(|| exact(2).ln().expect("2 is positive"));
    &*LN_2 * exact(exponent)
}

/// The logarithm of a number that is not negative.
pub fn of(value: Interval) -> Enclosure {
    let tiny = Interval::point(f64::MIN_POSITIVE);
    let log = widened(value.max(tiny).ln().expect("it is positive"));
    if value.lo() < tiny.lo() { at_most(&log) } else { log }
}

/// The logarithm of a positive integer.
pub fn of_count(count: &Natural) -> Enclosure {
    let shift = count.significant_bits().saturating_sub(1);
    let mantissa = Interval::from(&(Rational::from(count) >> shift));
    of(mantissa) + power_of_two(shift as usize)
}

/// Every number from zero up to this one.
pub fn at_most(log: &Enclosure) -> Enclosure {
    Enclosure::new(Float::NEGATIVE_INFINITY, log.hi().clone(), BITS)
}

/// The lower end of `low` and the upper end of `high`, which bound one number.
pub fn between(low: &Enclosure, high: &Enclosure) -> Enclosure {
    Enclosure::new(low.lo().clone(), high.hi().clone(), BITS)
}

/// The quotient of two numbers, which is 0 or ∞ at an end that is out of range.
pub fn ratio(log: &Enclosure, log_divisor: &Enclosure) -> Interval {
    (log - log_divisor).to_interval().exp()
}

/// The logarithm of the sum; `None` for no terms.
pub fn sum<'a>(
    logs: impl IntoIterator<Item = &'a Enclosure, IntoIter: Clone>,
) -> Option<Enclosure> {
    let logs = logs.into_iter();
    let largest = logs.clone().cloned().reduce(|a, b| a.max(&b))?;
    let at_end = |end: fn(&Enclosure) -> Enclosure| {
        let top = end(&largest);
        if !top.is_finite() {
            return top;
        }
        let terms = logs.clone().map(end).filter(Enclosure::is_finite);
        of(terms.map(|term| ratio(&term, &top)).sum()) + top
    };
    Some(between(&at_end(Enclosure::lower), &at_end(Enclosure::upper)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_near(log: &Enclosure, value: impl Into<Rational>) -> bool {
        log.intersect(&exact(value).ln().unwrap()).is_some() && log.width() < 1e-12
    }

    #[test]
    fn sums_and_counts_match_exact_logarithms() {
        let big = (Natural::from(3u8) << 5000u32) + Natural::from(1u8);
        let counts = [Natural::from(1u8), Natural::from(7u8), big.clone(), big];
        for end in 1..=counts.len() {
            let logs: Vec<_> = counts[..end].iter().map(of_count).collect();
            assert!(is_near(&sum(&logs).unwrap(), counts[..end].iter().sum::<Natural>()));
        }
        assert_eq!(sum([]), None);
    }

    #[test]
    fn a_term_that_may_be_zero_raises_only_the_upper_end() {
        let maybe = at_most(&of(Interval::point(5.0)));
        let total = sum([&maybe, &of(Interval::point(2.0))]).unwrap();
        assert!(is_near(&total.lower().hull(&exact(2).ln().unwrap()), 2));
        assert!(is_near(&total.upper().hull(&exact(7).ln().unwrap()), 7));
        assert!(!sum([&maybe, &maybe]).unwrap().lo().is_finite());
    }
}
