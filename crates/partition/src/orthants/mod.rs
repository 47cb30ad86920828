//! Z as a sum over orthants: Z = Iⁿ Σᵥ W(v), where I is the mass of one well.
//!
//! The search lists the orthants of least cost, `weights` bounds each, and one more bound covers
//! all the others. `docs/partition.md` has the inequalities.

mod inventory;
mod masses;
mod refine;
mod sampler;
mod sides;
#[cfg(test)]
mod tests;
mod weights;
mod wells;

use super::search::Search;
use crate::reduction::Parameters;
pub use inventory::Inventory;
pub use masses::{Masses, Terms};
use orthant_checker::certificate::orthants::{Orthants, Witness};
use orthant_checker::certificate::{self, Certificate};
use orthant_cnf::Cnf;
use orthant_numeric::budget::{Budget, Limit, Meter};
use orthant_numeric::number::{Decimals, Enclosure, Interval, Natural, Rational};
pub use sampler::{Envelope, Sampler};
pub use sides::Sides;
use weights::Weight;
pub use weights::Weights;

/// The share of Z below which unlisted orthants hardly move a mean or a verdict.
pub const NEGLIGIBLE: f64 = 1e-7;
const STEPS_PER_GROUP: usize = 200;
const STEPS_PER_CLASS: usize = 5000;
/// Bounds cannot be interrupted, and the next level would take several times as long as this.
const MAX_BOUNDING_STEPS: usize = 30_000_000;

/// An enclosure of log Z.
#[derive(Clone, Debug)]
pub struct Sum {
    /// Both ends are finite.
    pub log_z: Enclosure,
    /// log I.
    pub log_well: Enclosure,
    /// The number of models, if the search counted them.
    pub models: Option<Natural>,
    /// The limit that ended the work early, if one did.
    pub stopped: Option<Limit>,
    /// Whether a sum over the models narrowed it. A certificate states the bound before that.
    pub is_refined: bool,
}

/// Counts the models, then narrows log Z to `tolerance`, or as far as this method can.
///
/// ```
/// use orthant_partition::{orthants, search::{Keep, Search}};
/// use orthant_numeric::budget::Budget;
/// use orthant_cnf::Formula;
/// use orthant_numeric::number::parse_rational;
/// use orthant_partition::reduction::Parameters;
///
/// let (formula, budget) = (Formula::from_dimacs(3, [[1, 2, -3]]), Budget::unlimited());
/// let mut search = Search::new(&formula, Keep::Orthants, &budget)?;
/// let tolerance = parse_rational("1e-5")?;
/// let sum = orthants::log_z(&mut search, &Parameters::paper(3, 1), Some(&tolerance), &budget)?;
/// assert!(sum.log_z.is_within(&tolerance) && sum.log_z.decimals().lo.starts_with("-16.52882"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn log_z(
    search: &mut Search,
    parameters: &Parameters,
    tolerance: Option<&Rational>,
    budget: &Budget,
) -> Result<Sum, Limit> {
    let mut meter = budget.meter();
    let uncounted = search.count(&mut meter).err();
    let Narrowed { terms, stopped, is_refined } =
        narrow_to(search, parameters, tolerance, &mut meter)?;
    let (log_z, log_well) = (terms.masses.log_z(), terms.masses.log_well);
    let models = search.census().models();
    Ok(Sum { log_z, log_well, models, stopped: uncounted.or(stopped), is_refined })
}

pub struct Narrowed {
    pub terms: Terms,
    pub stopped: Option<Limit>,
    pub is_refined: bool,
}

/// Lists more orthants, then visits the models, until log Z is within `tolerance`.
pub fn narrow_to(
    search: &mut Search,
    parameters: &Parameters,
    tolerance: Option<&Rational>,
    meter: &mut Meter,
) -> Result<Narrowed, Limit> {
    let is_met =
        |terms: &Terms| tolerance.is_none_or(|width| terms.masses.log_z().is_within(width));
    let negligible = tolerance.map_or(0.0, |width| Interval::from(width).hi().min(1.0) / 64.0);
    let (mut terms, mut stopped) = narrow(search, parameters, negligible, is_met, meter)?;
    let mut is_refined = false;
    if stopped.is_none() && !is_met(&terms) {
        let mass =
            refine::satisfying_mass(search.formula(), search.census(), &terms.weights, meter);
        if let Ok(Some(mass)) = &mass {
            terms.masses.narrow_satisfying(mass);
            is_refined = true;
        }
        stopped = mass.err();
    }
    Ok(Narrowed { terms, stopped, is_refined })
}

/// Lists more orthants until the terms are enough, or the unlisted share of them is `negligible`.
pub fn narrow(
    search: &mut Search,
    parameters: &Parameters,
    negligible: f64,
    is_enough: impl Fn(&Terms) -> bool,
    meter: &mut Meter,
) -> Result<(Terms, Option<Limit>), Limit> {
    let mut stopped = None;
    loop {
        let terms = Terms::new(&Inventory::of(search), parameters)?;
        let steps =
            STEPS_PER_GROUP * search.census().groups.len() + STEPS_PER_CLASS * terms.listed.len();
        meter.charge(steps as u64);
        if is_enough(&terms) || terms.unlisted_share() <= negligible || steps > MAX_BOUNDING_STEPS {
            return Ok((terms, None));
        } else if stopped.is_some() {
            return Ok((terms, stopped));
        }
        stopped = search.deepen(meter).err();
    }
}

/// Enclosures of the mean.
#[derive(Clone, Debug)]
pub struct Means {
    /// E xᵢ for each variable. Ends may be infinite where little is known of Z.
    pub means: Vec<Enclosure>,
    /// The limit that ended the work early, if one did.
    pub stopped: Option<Limit>,
}

/// Encloses each E xᵢ as narrowly as this method can.
pub fn means(
    search: &mut Search,
    parameters: &Parameters,
    budget: &Budget,
) -> Result<Means, Limit> {
    search.keep_all_variables();
    let (terms, stopped) = narrow(search, parameters, NEGLIGIBLE, |_| false, &mut budget.meter())?;
    Ok(Means { means: Sides::new(&Inventory::of(search), &terms).means(), stopped })
}

/// A certificate of log Z from all that `search` has found about the 3-CNF form of `cnf`.
///
/// # Panics
/// Unless the search was made with [`super::search::Keep::Proof`].
pub fn certificate(
    cnf: &Cnf,
    search: &Search,
    parameters: &Parameters,
) -> Result<Certificate, Limit> {
    Ok(Certificate::Orthants(Box::new(statement(cnf, search, parameters)?)))
}

pub fn statement(cnf: &Cnf, search: &Search, parameters: &Parameters) -> Result<Orthants, Limit> {
    let terms = Terms::new(&Inventory::of(search), parameters)?;
    let (census, evidence) = (search.census(), search.census().to_certificate());
    assert!(evidence.is_some() || !census.is_counted(), "the search has kept no proof");
    let witness = census.witness.as_ref().map(|witness| {
        let literals = witness.assignment.literals();
        let fixed = literals.filter(|lit| witness.free.binary_search(&lit.var()).is_err());
        Witness { literals: fixed.map(|lit| lit.to_dimacs()).collect() }
    });
    let Decimals { lo, hi } = terms.masses.log_z().decimals();
    Ok(Orthants {
        formula: certificate::Formula {
            variables: cnf.variables() as u32,
            clauses: cnf.to_dimacs(),
        },
        alpha: parameters.alpha.to_string(),
        beta: parameters.beta.to_string(),
        log_z: certificate::Enclosure { lo, hi },
        models: census.models().map(|models| models.to_string()),
        lemmas: Vec::new(),
        solver: None,
        census: evidence,
        witness,
        wells: terms.weights.to_certificate(),
    })
}
