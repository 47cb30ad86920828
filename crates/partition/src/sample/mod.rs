//! Independent draws from a formula's distribution.

mod error;
mod rejection;

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;

use crate::cubature::{buckets, density};
use crate::method::Method;
use crate::narrowing::{QUICK_STEPS, SHORT_STEPS, most_of};
use crate::reduction::Setting;
use crate::search::Search;
use crate::strategy::steps_worth_a_search;
use crate::target::Shear;
pub use error::SampleError;
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::Enclosure;
use orthant_numeric::quadrature::GridSampler;
use rejection::Rejection;

/// Orthants are preferred to cubature if they keep this share of the points, and leave out this little.
const GOOD_ACCEPTANCE: f64 = 0.02;
const GOOD_LEFT_OUT: f64 = 1e-9;
/// Up to this size, a count that is not quick takes longer than cubature.
const FEW_VARIABLES: usize = 1_000;
/// With fewer points kept than this, the draws for a confidence interval would take minutes.
const QUICK_ACCEPTANCE: f64 = 1e-4;

/// The numbers that one stream of random bits makes, and the streams that are held at a time.
const BLOCK_VALUES: usize = 1 << 13;
const BATCH_BLOCKS: usize = 64;

/// Draws points of ℝⁿ, independently.
///
/// ```
/// use orthant_partition::{sample::Sampler, search::{Keep, Search}};
/// use orthant_numeric::budget::Budget;
/// use orthant_cnf::Formula;
/// use orthant_partition::reduction::Parameters;
///
/// let (formula, budget) = (Formula::from_dimacs(2, [[1], [-2]]), Budget::unlimited());
/// let mut search = Search::new(&formula, Keep::Orthants, &budget)?;
/// let sampler = Sampler::new(&mut search, &Parameters::paper(2, 2), None, &budget)?;
/// assert!(sampler.total_variation() < 1e-8);
/// assert!(sampler.draws(1, 100, &budget)?.chunks(2).all(|x| x[0] > 0.0 && x[1] < 0.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Sampler<'a>(Kind<'a>);

enum Kind<'a> {
    /// The grid is in the variables that the shear leads to.
    Grid(GridSampler, Shear),
    Orthants(Box<Rejection<'a>>),
}

impl From<GridSampler> for Sampler<'_> {
    fn from(grid: GridSampler) -> Self {
        Self::sheared(grid, Shear::default())
    }
}

impl<'a> Sampler<'a> {
    pub(crate) fn sheared(grid: GridSampler, shear: Shear) -> Self {
        Self(Kind::Grid(grid, shear))
    }

    /// Prepares draws for the formula of `search`, by `method` or by whichever suits it.
    pub fn new(
        search: &'a mut Search,
        setting: impl Into<Setting>,
        method: Option<Method>,
        budget: &Budget,
    ) -> Result<Self, SampleError> {
        let setting = &setting.into();
        let formula = search.formula();
        let n = formula.variables();
        let by_cubature = || density(n, formula.clauses(), setting, budget)?.sampler(budget);
        match method {
            Some(Method::Orthants) => return Self::by_orthants(search, setting, budget),
            Some(Method::Cubature) => return Ok(by_cubature()?.into()),
            Some(Method::Variational) | None => {}
        }
        let steps = steps_worth_a_search(formula, setting)?;
        if buckets(n, formula.clauses(), budget).is_ok_and(|buckets| buckets.is_some()) {
            // In narrow wells the count is the quicker way, even where it is long.
            let first_try =
                if steps == u64::MAX && n > FEW_VARIABLES { SHORT_STEPS } else { QUICK_STEPS };
            let mixture = rejection::mixture(search, setting, &budget.with_steps(first_try));
            let is_good = mixture.is_ok_and(|mixture| {
                mixture.acceptance.lo() >= GOOD_ACCEPTANCE && mixture.left_out.hi() <= GOOD_LEFT_OUT
            });
            if !is_good && let Ok(grid) = by_cubature() {
                return Ok(grid.into());
            }
        }
        Self::by_orthants(search, setting, &budget.with_steps(steps)).map_err(|why| match why {
            SampleError::WideWells => SampleError::OutOfReach,
            SampleError::Unlisted(Limit::Steps) if steps < budget.steps() => {
                SampleError::OutOfReach
            }
            other => other,
        })
    }

    fn by_orthants(
        search: &'a mut Search,
        setting: &Setting,
        budget: &Budget,
    ) -> Result<Self, SampleError> {
        // A search that never gets all it wants must leave time to draw.
        let budget = most_of(budget);
        let rejection = Rejection::new(search, setting, &budget)?;
        if rejection.total_variation > GridSampler::MOST_TOTAL_VARIATION {
            return Err(SampleError::Unlisted(budget.check_time().err().unwrap_or(Limit::Steps)));
        }
        Ok(Self(Kind::Orthants(Box::new(rejection))))
    }

    /// How the draws are made.
    pub fn method(&self) -> Method {
        match self.0 {
            Kind::Grid(..) => Method::Cubature,
            Kind::Orthants(_) => Method::Orthants,
        }
    }

    /// log(Z/Iⁿ), if the draws are by orthants and not too many points are rejected.
    pub(crate) fn log_total_if_quick(&self) -> Option<&Enclosure> {
        let Kind::Orthants(rejection) = &self.0 else { return None };
        let mixture = &rejection.mixture;
        (mixture.acceptance.lo() >= QUICK_ACCEPTANCE).then_some(&mixture.log_total)
    }

    /// The number of coordinates of a draw.
    pub fn variables(&self) -> usize {
        match &self.0 {
            Kind::Grid(grid, _) => grid.variables(),
            Kind::Orthants(rejection) => rejection.variables,
        }
    }

    /// A bound on the total variation between one draw and the true law, the rounding of the draw aside.
    pub fn total_variation(&self) -> f64 {
        match &self.0 {
            Kind::Grid(grid, _) => grid.total_variation(),
            Kind::Orthants(rejection) => rejection.total_variation,
        }
    }

    /// `count` draws, one after another. They depend on `seed`, and not on the number of threads.
    pub fn draws(&self, seed: u64, count: usize, budget: &Budget) -> Result<Vec<f64>, Limit> {
        budget.check_memory(count.saturating_mul(8 * self.variables()))?;
        let mut all = Vec::with_capacity(count * self.variables());
        self.stream(seed, count as u64, budget, |draws| {
            all.extend_from_slice(draws);
            Ok::<_, Limit>(())
        })?;
        Ok(all)
    }

    /// Hands the same draws to `sink` a batch at a time, while the next batch is made.
    pub fn stream<E: From<Limit>>(
        &self,
        seed: u64,
        count: u64,
        budget: &Budget,
        mut sink: impl FnMut(&[f64]) -> Result<(), E>,
    ) -> Result<(), E> {
        let n = self.variables();
        let block = BLOCK_VALUES.next_multiple_of(n.max(1));
        let batch = block * (BATCH_BLOCKS * BLOCK_VALUES / block).max(rayon::current_num_threads());
        let mut source = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut make = |values: &mut [f64]| {
            let blocks = values.chunks_mut(block);
            let blocks = Vec::from_iter(blocks.map(|block| (block, source.fork())));
            blocks.into_par_iter().try_for_each(|(block, random)| self.fill(random, block, budget))
        };
        let (mut ready, mut next) = (Vec::new(), Vec::new());
        let mut left = u128::from(count) * n as u128;
        while left > 0 || !ready.is_empty() {
            next.resize(left.min(batch as u128) as usize, 0.0);
            left -= next.len() as u128;
            let mut made = Ok(());
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| made = make(&mut next));
                sink(&ready)
            })?;
            made?;
            std::mem::swap(&mut ready, &mut next);
        }
        Ok(())
    }

    fn fill(
        &self,
        mut random: Xoshiro256PlusPlus,
        draws: &mut [f64],
        budget: &Budget,
    ) -> Result<(), Limit> {
        match &self.0 {
            Kind::Grid(grid, shear) => {
                budget.check_time()?;
                grid.fill(&mut random, draws);
                shear.undo(draws, grid.variables());
                Ok(())
            }
            Kind::Orthants(rejection) => rejection.fill(&mut random, draws, budget),
        }
    }
}
