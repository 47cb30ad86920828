//! Certified log Z at any α and β.

use malachite::base::num::logic::traits::SignificantBits;

use super::narrowing::{Narrowing, Target};
use super::{Method, PartitionError, Shortfall, Tolerance, variational};
use crate::budget::Budget;
use crate::cnf::Formula;
use crate::number::{Enclosure, Natural, Rational};
use crate::reduction::Parameters;

/// An enclosure of log Z, with finite ends.
#[derive(Clone, Debug)]
pub struct LogZ {
    /// The intersection of all that was found.
    pub log_z: Enclosure,
    /// The method that it is mostly due to.
    pub method: Method,
    /// The number of models, if the orthant sum counted them.
    pub models: Option<Natural>,
    /// Why the tolerance was missed, if it was.
    pub shortfall: Option<Shortfall>,
}

/// Encloses log Z by one `method`, or by as many as it takes to meet `tolerance`.
///
/// Where cubature is out of reach, the variational bounds stand in for it.
///
/// ```
/// use orthant::{budget::Budget, cnf::Formula, partition::log_z, reduction::Parameters};
/// let (formula, parameters) = (Formula::from_dimacs(3, [[1, 2, -3]]), Parameters::new(1, 1));
/// let found = log_z::enclose(&formula, &parameters, None, &"1e-8".parse()?, &Budget::unlimited())?;
/// assert!(found.shortfall.is_none() && found.log_z.decimals().lo.starts_with("-0.0790554"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn enclose(
    formula: &Formula,
    parameters: &Parameters,
    method: Option<Method>,
    tolerance: &Tolerance,
    budget: &Budget,
) -> Result<LogZ, PartitionError> {
    let unknown = vec![Enclosure::whole(64)];
    let mut narrowing = Narrowing::new(formula, parameters, Target::LogZ, tolerance, unknown);
    let models = None;
    let by_orthants = |_: &Budget| Ok((vec![Enclosure::whole(64)], None));
    narrowing.run(method, budget, by_orthants)?;
    if narrowing.shortfall().is_some() && method != Some(Method::Orthants) {
        let found = variational::enclose(formula, parameters, budget)?;
        narrowing.add(Method::Variational, &[found], budget.check_time().err())?;
    }
    let (method, shortfall) = (narrowing.method, narrowing.shortfall());
    Ok(LogZ { log_z: narrowing.values.remove(0), method, models, shortfall })
}

/// log Z_θ = log Z + αm + βn, since θ·T has no constant term.
pub fn with_constant_term(log_z: &Enclosure, formula: &Formula, at: &Parameters) -> Enclosure {
    let constant = &at.alpha * Rational::from(formula.clauses().len())
        + &at.beta * Rational::from(formula.variables());
    log_z + Enclosure::rational(&constant, log_z.precision() + constant.significant_bits())
}

/// An enclosure of log Z_A − log Z_B.
#[derive(Clone, Debug)]
pub struct LogRatio {
    /// The difference.
    pub log_ratio: Enclosure,
    /// Its two terms.
    pub terms: [LogZ; 2],
    /// Why the tolerance was missed, if it was.
    pub shortfall: Option<Shortfall>,
}

/// Encloses log(Z_A/Z_B) at one α and β. Each formula gets a fresh `budget`.
pub fn ratio(
    [a, b]: [&Formula; 2],
    parameters: &Parameters,
    method: Option<Method>,
    tolerance: &Tolerance,
    budget: impl Fn() -> Budget,
) -> Result<LogRatio, PartitionError> {
    let sorted = |formula: &Formula| {
        let mut clauses = formula.clauses().to_vec();
        clauses.sort_unstable();
        (formula.variables(), clauses)
    };
    // A little under half, since printing rounds outward.
    let half = tolerance.share(19, 40);
    let first = enclose(a, parameters, method, &half, &budget())?;
    if sorted(a) == sorted(b) {
        let log_ratio = Enclosure::exact(0, 64);
        return Ok(LogRatio { log_ratio, terms: [first.clone(), first], shortfall: None });
    }
    let second = enclose(b, parameters, method, &half, &budget())?;
    let log_ratio = &first.log_z - &second.log_z;
    let reason = first.shortfall.or(second.shortfall).unwrap_or(Shortfall::OutOfReach);
    let shortfall = (!tolerance.is_met_by(&log_ratio)).then_some(reason);
    Ok(LogRatio { log_ratio, terms: [first, second], shortfall })
}
