//! Certified log Z at any α and β.

use malachite::base::num::arithmetic::traits::Pow;
use malachite::base::num::logic::traits::SignificantBits;

use crate::method::{Method, PartitionError, Shortfall};
use crate::narrowing::{Narrowing, Quantity};
use crate::orthants::{self, Sum};
use crate::reduction::Setting;
use crate::search::{Keep, Search};
use crate::strategy;
use crate::tolerance::Tolerance;
pub use crate::variational::promising_model;
use crate::variational::{Start, mean_field};
use crate::wells::limit;
use malachite::base::num::basic::traits::Infinity;
use orthant_checker::certificate::Certificate;
use orthant_cnf::{Assignment, Cnf, Formula};
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::{Enclosure, Float, Natural, Rational};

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

impl LogZ {
    pub(crate) fn of(narrowing: Narrowing, models: Option<Natural>) -> Self {
        let log_z = narrowing.values[0].clone();
        Self { log_z, method: narrowing.method(), models, shortfall: narrowing.shortfall() }
    }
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
    setting: impl Into<Setting>,
    method: Option<Method>,
    tolerance: &Tolerance,
    budget: &Budget,
) -> Result<LogZ, PartitionError> {
    let mut search = Search::new(formula, Keep::Orthants, budget);
    Ok(narrow(formula, &mut search, &setting.into(), method, tolerance, budget)?.0)
}

/// A quick lower bound on log Z, by mean field around the vertex of `model`. The upper end is ∞.
pub fn at_least(
    formula: &Formula,
    model: &Assignment,
    setting: &Setting,
    budget: &Budget,
) -> Result<Enclosure, Limit> {
    let bound = mean_field(formula, setting, Start::Model(model), budget).map_err(limit)?;
    Ok(Enclosure::new(bound.lo().clone(), Float::INFINITY, bound.precision()))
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
    setting: impl Into<Setting>,
    method: Option<Method>,
    tolerance: &Tolerance,
    budget: &Budget,
) -> Result<(LogZ, Evidence), PartitionError> {
    let mut search = Search::new(formula, Keep::Proof, budget);
    let setting = setting.into();
    let (found, sum) = narrow(formula, &mut search, &setting, method, tolerance, budget)?;
    let certificate = match (&search, &sum) {
        (Ok(search), Some(_)) => Some(orthants::certificate(cnf, search, &setting)?),
        _ => None,
    };
    let is_stated = matches!(&certificate, Some(Certificate::Orthants(stated)) if {
        let printed = found.log_z.decimals();
        (&printed.lo, &printed.hi) == (&stated.log_z.lo, &stated.log_z.hi)
    });
    let lacking = match found.method {
        _ if is_stated => None,
        Method::Cubature => Some("cubature"),
        Method::Variational => Some("the variational bounds"),
        Method::Orthants if sum.is_some_and(|sum| sum.is_refined) => {
            Some("the narrowing by sums over the models")
        }
        Method::Orthants => Some("the narrowing beyond the listed orthants"),
    };
    Ok((found, Evidence { certificate, lacking }))
}

/// The result, and the last orthant sum.
fn narrow(
    formula: &Formula,
    search: &mut Result<Search, Limit>,
    setting: &Setting,
    method: Option<Method>,
    tolerance: &Tolerance,
    budget: &Budget,
) -> Result<(LogZ, Option<Sum>), PartitionError> {
    let mut narrowing = Narrowing::new(Quantity::LogZ, formula.variables(), tolerance, budget)?;
    let mut last = None;
    strategy::run(&mut narrowing, formula, setting, method, budget, |budget| {
        let search = search.as_mut().map_err(|limit| *limit)?;
        let sum = last.insert(orthants::log_z(search, setting, tolerance.width(), budget)?);
        Ok((vec![sum.log_z.clone()], sum.stopped))
    })?;
    let models = last.as_ref().and_then(|sum| sum.models.clone());
    Ok((LogZ::of(narrowing, models), last))
}

/// log Z_θ = log Z + F_C(0), since θ·T has no constant term. For the paper, F_C(0) = αm + βn.
pub fn with_constant_term(
    log_z: &Enclosure,
    formula: &Formula,
    setting: impl Into<Setting>,
) -> Enclosure {
    let setting = setting.into();
    let literal = setting.reduction().literal().coefficient(0);
    let clauses: Rational =
        formula.clauses().iter().map(|clause| (&literal).pow(clause.len() as u64)).sum();
    let wells = setting.reduction().well().coefficient(0) * Rational::from(formula.variables());
    let constant = setting.alpha() * clauses + setting.beta() * wells;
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
    setting: impl Into<Setting>,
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
    let setting = setting.into();
    let first = enclose(a, &setting, method, &half, &budget())?;
    if sorted(a) == sorted(b) {
        let log_ratio = Enclosure::exact(0, 64);
        return Ok(LogRatio { log_ratio, terms: [first.clone(), first], shortfall: None });
    }
    let second = enclose(b, &setting, method, &half, &budget())?;
    let log_ratio = &first.log_z - &second.log_z;
    let reason = first.shortfall.or(second.shortfall).unwrap_or(Shortfall::OutOfReach);
    let shortfall = (!tolerance.is_met_by(&log_ratio)).then_some(reason);
    Ok(LogRatio { log_ratio, terms: [first, second], shortfall })
}
