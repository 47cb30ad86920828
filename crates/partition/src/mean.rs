//! Certified E xᵢ, which is the part of ∇ log Z_θ that Theorem 3.5 uses, and E xᵢ².

use crate::method::{Method, PartitionError, Shortfall};
use crate::narrowing::{Narrowing, Quantity};
use crate::orthants::{self, Inventory, NEGLIGIBLE, Sides};
use crate::reduction::Setting;
use crate::search::{Keep, Search};
use crate::strategy;
use crate::tolerance::Tolerance;
use orthant_cnf::Formula;
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::Enclosure;

/// The moments that are asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moments {
    /// Each E xᵢ.
    Means,
    /// Each E xᵢ² as well.
    MeansAndSquares,
}

impl Moments {
    /// The highest power.
    pub(crate) fn highest(self) -> u32 {
        match self {
            Self::Means => 1,
            Self::MeansAndSquares => 2,
        }
    }

    /// The means, and the second moments if they were asked for, from one list of both.
    pub(crate) fn split(
        self,
        mut values: Vec<Enclosure>,
    ) -> (Vec<Enclosure>, Option<Vec<Enclosure>>) {
        let squares = (self == Self::MeansAndSquares).then(|| values.split_off(values.len() / 2));
        (values, squares)
    }
}

/// Enclosures of the first moments of a distribution.
#[derive(Clone, Debug)]
pub struct Means {
    /// E xᵢ for each variable. For the paper's reduction it lies within [−1, 1].
    pub means: Vec<Enclosure>,
    /// E xᵢ² for each variable, if that was asked for.
    pub second_moments: Option<Vec<Enclosure>>,
    /// The method that they are mostly due to.
    pub method: Method,
    /// Why the tolerance was missed, if it was.
    pub shortfall: Option<Shortfall>,
}

impl Means {
    pub(crate) fn of(narrowing: Narrowing, moments: Moments) -> Self {
        let method = narrowing.method();
        let shortfall = narrowing.shortfall();
        let (means, second_moments) = moments.split(narrowing.values);
        Self { means, second_moments, method, shortfall }
    }
}

/// Encloses each E xᵢ by one `method`, or by as many as it takes to meet `tolerance`.
///
/// ```
/// use orthant_numeric::budget::Budget;
/// use orthant_cnf::Formula;
/// use orthant_partition::mean;
/// use orthant_partition::reduction::Parameters;
/// let formula = Formula::from_dimacs(2, [[1], [-2]]);
/// let found = mean::enclose(&formula, &Parameters::paper(2, 2), None, &"0.01".parse()?, &Budget::unlimited())?;
/// assert!(*found.means[0].lo() > 0.98 && *found.means[1].hi() < -0.98);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn enclose(
    formula: &Formula,
    setting: impl Into<Setting>,
    method: Option<Method>,
    tolerance: &Tolerance,
    budget: &Budget,
) -> Result<Means, PartitionError> {
    let mut search = Search::new(formula, Keep::Orthants, budget);
    narrow(formula, &mut search, &setting.into(), Moments::Means, method, tolerance, budget)
}

/// [`enclose`], for any moments, and with a search that the caller can go on with.
pub(crate) fn narrow(
    formula: &Formula,
    search: &mut Result<Search, Limit>,
    setting: &Setting,
    moments: Moments,
    method: Option<Method>,
    tolerance: &Tolerance,
    budget: &Budget,
) -> Result<Means, PartitionError> {
    let highest = moments.highest();
    let quantity = Quantity::Moments { highest };
    let mut narrowing = Narrowing::new(quantity, formula.variables(), tolerance, budget)?;
    strategy::run(&mut narrowing, formula, setting, method, budget, |budget| {
        let search = search.as_mut().map_err(|limit| *limit)?;
        search.keep_all_variables();
        let (terms, stopped) =
            orthants::narrow(search, setting, NEGLIGIBLE, |_| false, &mut budget.meter())?;
        Ok((Sides::new(&Inventory::of(search), &terms).moments(highest), stopped))
    })?;
    Ok(Means::of(narrowing, moments))
}
