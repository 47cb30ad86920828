//! Z as a sum over orthants: Z = Iⁿ Σᵥ W(v), where I is the mass of one well.
//!
//! The search lists the orthants of least cost, `weights` bounds each, and one more bound covers
//! all the others. `docs/partition.md` has the inequalities.

mod biased;
mod inventory;
mod listing;
mod masses;
mod mixture;
mod refine;
mod shape;
mod sides;
mod tables;
#[cfg(test)]
mod tests;
mod uniform;
mod weighted;
mod weights;

pub use inventory::Inventory;
pub use listing::{NEGLIGIBLE, Narrowed, narrow, narrow_to};
pub use masses::{Masses, Terms};
pub(crate) use mixture::{Component, Mixture};
pub use shape::Shape;
pub use sides::Sides;
pub(crate) use tables::sides as by_tables;
pub use weighted::{CountingPlan, WeightedCount};
pub use weights::Weights;

use crate::reduction::{Reduction, Setting};
use crate::search::Search;
use orthant_checker::certificate::orthants::{self as format, Orthants, Witness};
use orthant_checker::certificate::{self, Certificate};
use orthant_cnf::Cnf;
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::{Decimals, Enclosure, Natural, Rational};
use orthant_numeric::univariate::Univariate;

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
    setting: impl Into<Setting>,
    tolerance: Option<&Rational>,
    budget: &Budget,
) -> Result<Sum, Limit> {
    let mut meter = budget.meter();
    let uncounted = search.count(&mut meter).err();
    let Narrowed { terms, stopped, is_refined } =
        narrow_to(search, setting, tolerance, &mut meter)?;
    let log_z = terms.masses.log_z();
    let log_well = terms.masses.log_well;
    let models = search.census().models();
    Ok(Sum { log_z, log_well, models, stopped: uncounted.or(stopped), is_refined })
}

/// A certificate of log Z from all that `search` has found about the 3-CNF form of `cnf`.
///
/// # Panics
/// Unless the search was made with [`super::search::Keep::Proof`].
pub fn certificate(
    cnf: &Cnf,
    search: &Search,
    setting: impl Into<Setting>,
) -> Result<Certificate, Limit> {
    Ok(Certificate::Orthants(Box::new(statement(cnf, search, setting)?)))
}

/// What [`certificate`] states, for a caller that has more to add.
pub fn statement(
    cnf: &Cnf,
    search: &Search,
    setting: impl Into<Setting>,
) -> Result<Orthants, Limit> {
    let setting = setting.into();
    let terms = Terms::new(&Inventory::of(search), &setting)?;
    let (census, evidence) = (search.census(), search.census().to_certificate());
    assert!(evidence.is_some() || !census.is_counted(), "the search has kept no proof");
    let witness = census.witness.as_ref().map(|witness| {
        let literals = witness.assignment.literals();
        let fixed = literals.filter(|lit| witness.free.binary_search(&lit.var()).is_err());
        Witness { literals: fixed.map(|lit| lit.to_dimacs()).collect() }
    });
    let Decimals { lo, hi } = terms.masses.log_z().decimals();
    let mut statement = Orthants {
        formula: certificate::Formula {
            variables: cnf.variables() as u32,
            clauses: cnf.to_dimacs(),
        },
        reduction: variant(setting.reduction()),
        alpha: setting.alpha().to_string(),
        beta: setting.beta().to_string(),
        log_z: certificate::Enclosure { lo, hi },
        models: census.models().map(|models| models.to_string()),
        lemmas: Vec::new(),
        solver: None,
        census: evidence,
        witness,
        wells: Vec::new(),
        floors: Vec::new(),
    };
    terms.weights.add_evidence(&mut statement);
    Ok(statement)
}

/// The reduction as a certificate states it, unless it is the paper's.
fn variant(reduction: &Reduction) -> Option<format::Reduction> {
    let written = |p: &Univariate| p.coefficients().iter().map(Rational::to_string).collect();
    (!reduction.is_paper()).then(|| format::Reduction {
        literal: written(reduction.literal()),
        well: written(reduction.well()),
        base: written(reduction.base()),
    })
}
