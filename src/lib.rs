//! Certified checks of the paper "Provable benefits of score matching".
//!
//! Every number presented as certified is an exact rational or an enclosure of the true value.
//! Plain floats choose what to try; they affect cost, never truth.
//!
//! | To | Call |
//! |---|---|
//! | Read or generate a formula | [`cnf::dimacs::read_file`], [`cnf::generate`] |
//! | Audit the reduction on it | [`audit::check::check`] |
//! | Enclose log Z or the mean, or draw | [`partition::Target`] |
//! | Run a reduction, or lower its constants | [`audit::solve::solve`], [`audit::tighten::tighten`] |
//! | Fit the paper's family | [`family::fit`], [`family::Tuning`] |
//! | Prove a claim | [`claim::prove`] |
//! | Replay a certificate | [`audit::verify::verify`] |
//!
//! This crate is the whole public interface. The `orthant-*` crates behind it export more, for each
//! other's use, and that may change in any release.

pub mod audit;
#[doc(hidden)]
pub mod cli;
pub mod limits;
pub mod quadrature;
#[doc(hidden)]
pub mod report;

pub use orthant_checker::certificate;

/// The limits on steps, time and memory that every long computation works under.
pub mod budget {
    pub use orthant_numeric::budget::{Budget, Cancellation, Limit};
}

/// Replays certificates, on arithmetic of its own.
pub mod checker {
    pub use orthant_checker::{
        Established, Interrupt, Interrupted, Invalid, Reason, arith, verify, verify_until,
    };
}

/// Proves or refutes claims.
pub mod claim {
    pub use orthant_claims::{Best, Outcome, Side, best, prove, where_defined};
}

/// Formulas in conjunctive normal form.
pub mod cnf {
    pub use orthant_cnf::{Assignment, Changes, Clause, Cnf, Formula, Lit, Var, dimacs, generate};
}

/// Expressions, claims and claim files.
pub mod expr {
    pub use orthant_expr::{
        Claim, ClaimFile, Entry, Expr, SyntaxError, SyntaxErrors, Value, ValueError,
        memory_to_read, parse_polynomial, parse_univariate,
    };
}

/// The paper's exponential family, and its estimators.
pub mod family {
    pub use orthant_family::{
        Coverage, Design, Efficiency, Family, FamilyError, Fisher, FisherError, Fit, FitError,
        FitOptions, Member, Method, Model, ModelError, NormError, PolynomialError, SharpConstant,
        Tuning, fit, parse_polynomial,
    };
}

/// Reading and writing data.
pub mod io {
    pub use orthant_io::table;
}

/// Exact numbers, and enclosures of real ones.
pub mod number {
    pub use orthant_numeric::number::{
        Decimals, Enclosure, Integer, Interval, Natural, NumberError, Rational, Truth,
        parse_rational,
    };
}

/// The partition function of a formula or an energy, with its means and its samples.
pub mod partition {
    pub use orthant_partition::{
        EnergyError, FoundMoments, Likely, Method, PartitionError, Shortfall, Source, Target,
        Tolerance, ToleranceError, anneal, mean, sample,
    };

    /// log Z, by the best method within reach.
    pub mod log_z {
        pub use orthant_partition::log_z::{LogRatio, LogZ, enclose, ratio};
    }

    /// log Z as a sum over orthants.
    pub mod orthants {
        pub use orthant_partition::orthants::{Sum, certificate, log_z};
    }

    /// The search for the assignments that violate least.
    pub mod search {
        pub use orthant_partition::search::{Census, Keep, Search};
    }
}

/// Polynomials with exact coefficients.
pub mod poly {
    pub use orthant_numeric::poly::{Monomial, MonomialError, Polynomial};
    pub use orthant_numeric::univariate::Univariate;
}

/// The polynomial F_C of a formula, and its weights α and β.
pub mod reduction {
    pub use orthant_partition::reduction::{
        Chosen, Expansion, FAMILY_DEGREE, Overrides, ParameterError, Parameters, Reduction,
        ReductionError, Setting,
    };
}

/// SAT solvers, with checked answers.
pub mod sat {
    pub use orthant_sat::{Answer, Error, Proof, Solver, solve};
}
