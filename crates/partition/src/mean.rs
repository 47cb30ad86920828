//! Certified E xᵢ, which is the part of ∇ log Z_θ that Theorem 3.5 uses.

use super::narrowing::{Narrowing, Target};
use super::search::{Keep, Search};
use super::{Method, PartitionError, Shortfall, Tolerance, orthants};
use crate::reduction::Parameters;
use orthant_cnf::Formula;
use orthant_numeric::budget::Budget;
use orthant_numeric::number::Enclosure;

/// Enclosures of the mean of a formula's distribution.
#[derive(Clone, Debug)]
pub struct Means {
    /// E xᵢ for each variable, within [−1, 1].
    pub means: Vec<Enclosure>,
    /// The method that they are mostly due to.
    pub method: Method,
    /// Why the tolerance was missed, if it was.
    pub shortfall: Option<Shortfall>,
}

/// Encloses each E xᵢ by one `method`, or by as many as it takes to meet `tolerance`.
///
/// ```
/// use orthant_numeric::budget::Budget;
/// use orthant_cnf::Formula;
/// use orthant_partition::mean;
/// use orthant_partition::reduction::Parameters;
/// let (formula, parameters) = (Formula::from_dimacs(2, [[1], [-2]]), Parameters::paper(2, 2));
/// let found = mean::enclose(&formula, &parameters, None, &"0.01".parse()?, &Budget::unlimited())?;
/// assert!(*found.means[0].lo() > 0.98 && *found.means[1].hi() < -0.98);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn enclose(
    formula: &Formula,
    parameters: &Parameters,
    method: Option<Method>,
    tolerance: &Tolerance,
    budget: &Budget,
) -> Result<Means, PartitionError> {
    let mut narrowing = Narrowing::new(formula, parameters, Target::Means, tolerance);
    let mut search = Search::new(formula, Keep::Orthants, budget);
    narrowing.run(method, budget, |budget| {
        let found = orthants::means(search.as_mut().map_err(|limit| *limit)?, parameters, budget)?;
        Ok((found.means, found.stopped))
    })?;
    let (method, shortfall) = (narrowing.method(), narrowing.shortfall());
    Ok(Means { means: narrowing.values, method, shortfall })
}
