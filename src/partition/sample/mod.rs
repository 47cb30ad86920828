//! Independent draws from a formula's distribution.

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;

use super::Method;
use super::cubature::density;
use crate::budget::{Budget, Limit};
use crate::cnf::Formula;
use crate::quadrature::{CubatureError, GridSampler};
use crate::reduction::Parameters;

/// The numbers that one stream of random bits makes, and the streams that are held at a time.
const BLOCK_VALUES: usize = 1 << 13;
const BATCH_BLOCKS: usize = 64;

/// Draws points of ℝⁿ, independently.
///
/// ```
/// use orthant::{budget::Budget, cnf::Formula, partition::sample::Sampler, reduction::Parameters};
/// let (formula, budget) = (Formula::from_dimacs(2, [[1], [-2]]), Budget::unlimited());
/// let sampler = Sampler::new(&formula, &Parameters::paper(2, 2), None, &budget)?;
/// assert!(sampler.total_variation() < 1e-8);
/// assert!(sampler.draws(1, 100, &budget)?.chunks(2).all(|x| x[0] > 0.0 && x[1] < 0.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Sampler(GridSampler);

impl From<GridSampler> for Sampler {
    fn from(grid: GridSampler) -> Self {
        Self(grid)
    }
}

impl Sampler {
    /// Prepares draws by `method`, or by whichever suits the formula.
    pub fn new(
        formula: &Formula,
        parameters: &Parameters,
        _method: Option<Method>,
        budget: &Budget,
    ) -> Result<Self, CubatureError> {
        Ok(density(formula.variables(), formula.clauses(), parameters).sampler(budget)?.into())
    }

    /// How the draws are made.
    pub fn method(&self) -> Method {
        Method::Cubature
    }

    /// The number of coordinates of a draw.
    pub fn variables(&self) -> usize {
        self.0.variables()
    }

    /// A bound on the total variation between one draw and the true law, the rounding of the draw aside.
    pub fn total_variation(&self) -> f64 {
        self.0.total_variation()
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
        budget.check_time()?;
        self.0.fill(&mut random, draws);
        Ok(())
    }
}
