//! Why a certificate of a claim is rejected.

use std::fmt;

pub(crate) use crate::invalid::require as ensure;
use crate::{Interrupted, arith};

/// Where a replay ended, and why.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// The statement or its witness is malformed.
    #[error("the statement: {0}")]
    Statement(Reason),
    /// The step with this number, counted from 1, does not apply to its goal.
    #[error("step {0}: {1}")]
    Step(usize, Reason),
    /// The steps end while this many goals are open.
    #[error("the steps leave {0} of the goals open")]
    OpenGoals(usize),
    /// The replay was stopped, and says nothing about the certificate.
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
}

/// Why a statement cannot be read, or a rule does not apply.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum Reason {
    #[error("an expression is not in postfix order")]
    NotPostfix,
    #[error("{0:?} cannot name a variable")]
    BadName(String),
    #[error("`{0}` is declared twice")]
    DeclaredTwice(String),
    #[error("`{0}` is unknown")]
    UnknownName(String),
    #[error("`inf` can only be a limit of an integral, or the upper limit of a sum")]
    MisplacedInfinity,
    #[error("{0:?} is not a relation")]
    UnknownRelation(String),
    #[error("the witness needs one value for each variable")]
    IncompleteWitness,
    #[error("a probe may be undefined")]
    UndefinedProbe,
    #[error("{0}")]
    Beyond(Limit),
    #[error("no goal is left")]
    NoGoal,
    #[error("no such variable")]
    NoSuchVariable,
    #[error("no such atom")]
    NoSuchAtom,
    #[error("no such hypothesis")]
    NoSuchHypothesis,
    #[error("the goal is an inequality")]
    GoalIsInequality,
    #[error("the goal is that a series or an integral converges")]
    GoalIsConvergence,
    #[error("the range does not show the goal")]
    RangeTooWide,
    #[error("the Taylor form does not show the goal")]
    TaylorTooWide,
    #[error("a Taylor form needs an order of at least 1")]
    OrderZero,
    #[error("{0} is not shown to be equal")]
    NotEqual(Identity),
    #[error("an empty sum is not positive")]
    EmptySum,
    #[error("the rule needs integers")]
    NotInteger,
    #[error("the divisor is zero")]
    ZeroDivisor,
    #[error("the atom is not {0}")]
    WrongAtom(Expected),
    #[error("the end depends on the variable")]
    EndMoves,
    #[error("infinity is an open end")]
    ClosedAtInfinity,
    #[error("the term may jump")]
    MayJump,
    #[error("the variable occurs in the body of a series or an integral")]
    MovesInBody,
    #[error("no limit is shown")]
    NoLimit,
    #[error("the limits of the integral have no order")]
    UnorderedLimits,
    #[error("the growth at an end does not show convergence")]
    MayDiverge,
    #[error("Γ is known only at integers and halves")]
    UnknownGamma,
    #[error("the pieces do not cover the line in order")]
    PiecesOutOfOrder,
    #[error("a Taylor form is used on an unbounded piece")]
    UnboundedPiece,
    #[error("a piece may pass a limit of the integral")]
    PiecePassesLimit,
    #[error(transparent)]
    Arithmetic(#[from] arith::Fault),
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
}

/// A limit of the checker, which keeps a replay's time and memory in bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the messages below say what each variant means")]
pub enum Limit {
    Precision,
    Variables,
    Nesting,
    BinderNesting,
    Size,
    Order,
}

/// The identity that a rule could not establish.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the messages below say what each variant means")]
pub enum Identity {
    Sum,
    Difference,
    RoundTrip,
    Body,
    Slope,
}

/// The kind of atom that a rule applies to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the messages below say what each variant means")]
pub enum Expected {
    FloorOrFactorial,
    Binder,
    Integral,
    SumFromZero,
    SeriesFromZero,
    IntegralOverHalfLine,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Precision => "the precision is beyond the limit",
            Self::Variables => "there are too many variables",
            Self::Nesting => "an expression is nested too deeply",
            Self::BinderNesting => "sums and integrals are nested too deeply",
            Self::Size => "an expression is beyond the limits of size",
            Self::Order => "the order of a Taylor form is beyond the limit",
        })
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Sum => "the sum",
            Self::Difference => "the difference",
            Self::RoundTrip => "the variable, changed and changed back,",
            Self::Body => "the summand or integrand",
            Self::Slope => "the primitive's slope",
        })
    }
}

impl fmt::Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::FloorOrFactorial => "a floor or a factorial",
            Self::Binder => "a sum or an integral",
            Self::Integral => "an integral",
            Self::SumFromZero => "a finite sum from 0",
            Self::SeriesFromZero => "a series from 0",
            Self::IntegralOverHalfLine => "an integral from 0 to infinity",
        })
    }
}

/// The result of a part of a rule.
pub type Checked<T = ()> = Result<T, Reason>;
