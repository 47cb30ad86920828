//! Certified log Z at any α and β.

use malachite::base::num::logic::traits::SignificantBits;

use super::narrowing::{Narrowing, Target};
use super::orthants::{self, Sum};
use super::search::{Keep, Search};
use super::{Method, PartitionError, Shortfall, Tolerance};
use crate::reduction::Parameters;
use orthant_checker::certificate::Certificate;
use orthant_cnf::{Cnf, Formula};
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::{Enclosure, Natural, Rational};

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
/// use orthant_numeric::budget::Budget;
/// use orthant_cnf::Formula;
/// use orthant_partition::log_z;
/// use orthant_partition::reduction::Parameters;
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
    let mut search = Search::new(formula, Keep::Orthants, budget);
    Ok(narrow(formula, &mut search, parameters, method, tolerance, budget)?.0)
}

/// What a certificate says about a [`LogZ`].
#[derive(Clone, Debug)]
pub struct Evidence {
    /// Of the orthant sum, if there was one.
    pub certificate: Option<Certificate>,
    /// The source of any digits that it does not state.
    pub lacking: Option<&'static str>,
}

/// [`enclose`], for the 3-CNF form `formula` of `cnf`, with a certificate.
pub fn certify(
    (cnf, formula): (&Cnf, &Formula),
    parameters: &Parameters,
    method: Option<Method>,
    tolerance: &Tolerance,
    budget: &Budget,
) -> Result<(LogZ, Evidence), PartitionError> {
    let mut search = Search::new(formula, Keep::Proof, budget);
    let (found, sum) = narrow(formula, &mut search, parameters, method, tolerance, budget)?;
    let certificate = match (&search, &sum) {
        (Ok(search), Some(_)) => Some(orthants::certificate(cnf, search, parameters)?),
        _ => None,
    };
    let ends = |enclosure: &Enclosure| (enclosure.lo().clone(), enclosure.hi().clone());
    let lacking = match sum.filter(|sum| ends(&sum.log_z) == ends(&found.log_z)) {
        Some(sum) => sum.is_refined.then_some("the narrowing by sums over the models"),
        None if found.method == Method::Cubature => Some("cubature"),
        None if found.method == Method::Variational => Some("the variational bounds"),
        None => Some("the narrowing by other methods than the orthant sum"),
    };
    Ok((found, Evidence { certificate, lacking }))
}

/// The result, and the last orthant sum.
fn narrow(
    formula: &Formula,
    search: &mut Result<Search, Limit>,
    parameters: &Parameters,
    method: Option<Method>,
    tolerance: &Tolerance,
    budget: &Budget,
) -> Result<(LogZ, Option<Sum>), PartitionError> {
    let mut narrowing = Narrowing::new(formula, parameters, Target::LogZ, tolerance);
    let mut last = None;
    narrowing.run(method, budget, |budget| {
        let search = search.as_mut().map_err(|limit| *limit)?;
        let sum = last.insert(orthants::log_z(search, parameters, tolerance.width(), budget)?);
        Ok((vec![sum.log_z.clone()], sum.stopped))
    })?;
    let (method, shortfall) = (narrowing.method(), narrowing.shortfall());
    let models = last.as_ref().and_then(|sum| sum.models.clone());
    Ok((LogZ { log_z: narrowing.values.remove(0), method, models, shortfall }, last))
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
