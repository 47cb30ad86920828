//! A small dense solver for semidefinite feasibility problems, in floats.
//!
//! It is a primal–dual interior-point method with the direction of Helmberg, Kojima and Monteiro. Its
//! iterates approach the analytic centre of the solutions, which has the highest rank among them.

use super::matrix::{Matrix, add_multiple};
use orthant_numeric::budget::Meter;

const MAX_ITERATIONS: usize = 60;
/// The duality gap for each row at which double precision is used up.
const FINAL_GAP: f64 = 1e-12;
/// Near a singular solution, this much on the diagonal keeps the Newton system positive definite.
const REGULARISATION: f64 = 1e-14;
/// The largest residual, and the largest shift of the eigenvalues, of a solution.
const TOLERANCE: f64 = 1e-6;
/// The bound on the trace of a solution, for each row. Without one there may be no centre.
const TRACE_PER_ROW: f64 = 100.0;
/// How much a step that leaves the cone is shortened, and how far inside the cone it then stays.
const BACKTRACK: f64 = 0.8;
const INSIDE: f64 = 0.95;
/// The cost of an iteration in steps of the budget: of its arithmetic, and of the bookkeeping for a row.
const FLOPS_PER_STEP: u64 = 5;
const STEPS_PER_ROW: u64 = 200;

/// An entry of a constraint's matrix. One off the diagonal is listed with its mirror image.
#[derive(Clone, Copy)]
pub struct Entry {
    pub block: usize,
    pub row: usize,
    pub column: usize,
    pub value: f64,
}

/// Find blocks X ⪰ 0 with ⟨Aᵢ, X⟩ = bᵢ. The Aᵢ must be independent, and the numbers of about size 1.
pub struct Problem {
    pub sizes: Vec<usize>,
    pub constraints: Vec<Vec<Entry>>,
    pub targets: Vec<f64>,
}

impl Problem {
    /// Minimises the shift s ≥ 0 for which X − sI meets the constraints. That problem has interior points
    /// even where all solutions of this one are singular.
    pub fn solve(mut self, meter: &mut Meter) -> Option<Vec<Matrix>> {
        let shift = self.sizes.len();
        let scalar = |block, value| Entry { block, row: 0, column: 0, value };
        for constraint in &mut self.constraints {
            let trace: f64 = constraint.iter().filter(|e| e.row == e.column).map(|e| e.value).sum();
            constraint.push(scalar(shift, -trace));
        }
        self.sizes.extend([1, 1]);
        let rows: usize = self.sizes.iter().sum();
        let diagonal = |(block, &size): (usize, &usize)| {
            (0..size).map(move |row| Entry { block, row, column: row, value: 1.0 / rows as f64 })
        };
        self.constraints.push(self.sizes.iter().enumerate().flat_map(diagonal).collect());
        self.targets.push(TRACE_PER_ROW);
        let mut blocks = self.minimise(shift, meter)?;
        let least_shift = blocks[shift][0][0];
        let residual = self.residuals(&blocks).iter().fold(0.0, |most, r| r.abs().max(most));
        blocks.truncate(shift);
        (least_shift < TOLERANCE && residual < TOLERANCE).then_some(blocks)
    }

    /// Each bᵢ − ⟨Aᵢ, X⟩.
    fn residuals(&self, x: &[Matrix]) -> Vec<f64> {
        self.constraints.iter().zip(&self.targets).map(|(a, b)| b - inner(a, x)).collect()
    }

    fn scalars(&self, value: f64) -> Vec<Matrix> {
        self.sizes.iter().map(|&size| Matrix::scalar(size, value)).collect()
    }

    /// Σ yᵢAᵢ.
    fn combine(&self, y: &[f64]) -> Vec<Matrix> {
        let mut blocks = self.scalars(0.0);
        for (entries, weight) in self.constraints.iter().zip(y) {
            entries.iter().for_each(|e| blocks[e.block][e.row][e.column] += weight * e.value);
        }
        blocks
    }

    /// The lower half of the matrix of ⟨Aⱼ, X Aᵢ Z⁻¹⟩.
    fn schur_complement(&self, x: &[Matrix], z_inverse: &[Matrix]) -> Matrix {
        let mut schur = Matrix::scalar(self.constraints.len(), 0.0);
        let mut products = self.scalars(0.0);
        for (i, entries) in self.constraints.iter().enumerate() {
            products.iter_mut().for_each(Matrix::clear);
            for e in entries {
                let right = &z_inverse[e.block][e.column];
                for (row, weight) in x[e.block][e.row].iter().enumerate() {
                    add_multiple(&mut products[e.block][row], weight * e.value, right);
                }
            }
            for j in 0..=i {
                schur[i][j] = inner(&self.constraints[j], &products);
            }
            schur[i][i] *= 1.0 + REGULARISATION;
        }
        schur
    }

    /// The last iterate, in the search for the least value of the scalar block `objective`.
    fn minimise(&self, objective: usize, meter: &mut Meter) -> Option<Vec<Matrix>> {
        let rows = self.sizes.iter().sum::<usize>() as f64;
        let count = self.constraints.len();
        let entries = self.constraints.iter().flatten();
        let flops =
            entries.map(|e| self.sizes[e.block].pow(2) + count).sum::<usize>() + count.pow(3) / 6;
        let mut x = self.scalars(TRACE_PER_ROW);
        let mut z = self.scalars(1.0);
        let mut y = vec![0.0; count];
        let mut last_step: f64 = 0.0;
        for _ in 0..MAX_ITERATIONS {
            meter.spend(flops as u64 / FLOPS_PER_STEP + STEPS_PER_ROW * rows as u64).ok()?;
            let gap = x.iter().zip(&z).map(|(x, z)| x.inner(z)).sum::<f64>() / rows;
            let inverses = z.iter().map(|block| Some(block.cholesky()?.inverse()));
            let Some(z_inverse) = inverses.collect::<Option<Vec<_>>>() else { break };
            let Some(schur) = self.schur_complement(&x, &z_inverse).cholesky() else { break };
            if gap < FINAL_GAP {
                break;
            }
            // After a long step the iterate is near the central path, and can aim further.
            let aim = gap * (1.0 - last_step).powi(2).clamp(0.1, 0.5);
            let mut dual_residual =
                zip(self.combine(&y), &z, |used, z| used.plus(1.0, z).scaled(-1.0));
            dual_residual[objective][0][0] += 1.0;
            let next_x = |dz: &[Matrix]| {
                let next = |b: usize| {
                    z_inverse[b].scaled(aim).plus(-1.0, &x[b].times(&dz[b]).times(&z_inverse[b]))
                };
                (0..dz.len()).map(next).collect::<Vec<_>>()
            };
            let mut dy = self.residuals(&next_x(&dual_residual));
            schur.solve(&mut dy);
            let dz =
                zip(dual_residual, &self.combine(&dy), |residual, used| residual.plus(-1.0, used));
            let dx = zip(next_x(&dz), &x, |next, x| next.symmetrised().plus(-1.0, x));
            let primal_step = advance(&mut x, &dx);
            let dual_step = advance(&mut z, &dz);
            add_multiple(&mut y, dual_step, &dy);
            last_step = primal_step.min(dual_step);
        }
        Some(x)
    }
}

/// ⟨A, X⟩.
fn inner(a: &[Entry], x: &[Matrix]) -> f64 {
    a.iter().map(|e| e.value * x[e.block][e.row][e.column]).sum()
}

fn zip(a: Vec<Matrix>, b: &[Matrix], join: impl Fn(Matrix, &Matrix) -> Matrix) -> Vec<Matrix> {
    a.into_iter().zip(b).map(|(a, b)| join(a, b)).collect()
}

/// Moves as far along `direction` as keeps the blocks positive definite, and returns that share of it.
fn advance(blocks: &mut Vec<Matrix>, direction: &[Matrix]) -> f64 {
    let mut step = 1.0 / INSIDE;
    for (block, direction) in blocks.iter().zip(direction) {
        while step > FINAL_GAP && block.clone().plus(step, direction).cholesky().is_none() {
            step *= BACKTRACK;
        }
    }
    step *= INSIDE;
    *blocks =
        zip(std::mem::take(blocks), direction, |block, direction| block.plus(step, direction));
    step
}
