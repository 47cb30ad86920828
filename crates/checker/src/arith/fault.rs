//! Why an operation on numbers is refused.

use crate::certificate::Enclosure;

/// An operation that may be undefined, a malformed number, or a bound that is not reached.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// The precision is outside the supported range.
    #[error("a precision of {0} bits is outside 2..={max}", max = super::interval::MAX_BITS)]
    Precision(u32),
    /// No real number lies between the ends.
    #[error("an interval is empty")]
    Empty,
    /// A divisor's interval holds zero.
    #[error("a divisor may be zero")]
    Division,
    /// A logarithm's interval reaches zero or below.
    #[error("the argument of a logarithm may not be positive")]
    Logarithm,
    /// A square root's interval reaches below zero.
    #[error("the argument of a square root may be negative")]
    SquareRoot,
    /// A base and an exponent may have no real power.
    #[error("a power may be undefined")]
    Power,
    /// The text of a number is beyond the limit.
    #[error("a number has more than {} characters", super::text::MAX_LENGTH)]
    TooLong,
    /// The text is not a number.
    #[error("{0:?} is not a number")]
    Malformed(String),
    /// The number would be too long as a fraction.
    #[error("the exponent of {0} is too large for an exact number")]
    Exponent(String),
    /// The replay's enclosure is not inside the one that the certificate states.
    #[error("the replay gives {replayed}, which is not inside the stated {stated}")]
    NotInside {
        /// What the checker found.
        replayed: Box<Enclosure>,
        /// What the certificate states.
        stated: Box<Enclosure>,
    },
}
