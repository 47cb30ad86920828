//! A small dense solver for semidefinite feasibility problems, in floats.
//!
//! It is a primal–dual interior-point method with the direction of Helmberg, Kojima and Monteiro. Its
//! iterates approach the analytic centre of the solutions, which has the highest rank among them.

use ndarray::{Array1, Array2, s};

use orthant_numeric::budget::Meter;

pub type Matrix = Array2<f64>;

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
        let least_shift = blocks[shift][[0, 0]];
        let residual = (self.apply(&blocks) - Array1::from(self.targets))
            .fold(0.0, |most, r| r.abs().max(most));
        blocks.truncate(shift);
        (least_shift < TOLERANCE && residual < TOLERANCE).then_some(blocks)
    }

    fn apply(&self, blocks: &[Matrix]) -> Array1<f64> {
        let product = |entries: &Vec<Entry>| {
            entries.iter().map(|e| e.value * blocks[e.block][[e.row, e.column]]).sum()
        };
        self.constraints.iter().map(product).collect()
    }

    /// Σ yᵢAᵢ.
    fn combine(&self, y: &Array1<f64>) -> Vec<Matrix> {
        let mut blocks: Vec<_> = self.sizes.iter().map(|&n| Matrix::zeros((n, n))).collect();
        for (entries, weight) in self.constraints.iter().zip(y) {
            entries.iter().for_each(|e| blocks[e.block][[e.row, e.column]] += weight * e.value);
        }
        blocks
    }

    /// The matrix of ⟨Aⱼ, X Aᵢ Z⁻¹⟩.
    fn schur_complement(&self, x: &[Matrix], z_inverse: &[Matrix]) -> Matrix {
        let count = self.constraints.len();
        let mut schur = Matrix::zeros((count, count));
        let mut products: Vec<_> = self.sizes.iter().map(|&n| Matrix::zeros((n, n))).collect();
        for (i, entries) in self.constraints.iter().enumerate() {
            products.iter_mut().for_each(|product| product.fill(0.0));
            for e in entries {
                for (mut row, weight) in
                    products[e.block].rows_mut().into_iter().zip(x[e.block].row(e.row))
                {
                    row.scaled_add(weight * e.value, &z_inverse[e.block].row(e.column));
                }
            }
            schur.row_mut(i).assign(&self.apply(&products));
        }
        schur
    }

    /// The last iterate, in the search for the least value of the scalar block `objective`.
    fn minimise(&self, objective: usize, meter: &mut Meter) -> Option<Vec<Matrix>> {
        let rows = self.sizes.iter().sum::<usize>() as f64;
        let count = self.constraints.len();
        let entries = self.constraints.iter().flatten();
        let flops =
            entries.map(|e| self.sizes[e.block].pow(2) + count).sum::<usize>() + count.pow(3) / 3;
        let targets = Array1::from(self.targets.clone());
        let mut x: Vec<_> = self.sizes.iter().map(|&n| Matrix::eye(n) * TRACE_PER_ROW).collect();
        let mut z: Vec<_> = self.sizes.iter().map(|&n| Matrix::eye(n)).collect();
        let mut y = Array1::zeros(count);
        let mut last_step: f64 = 0.0;
        for _ in 0..MAX_ITERATIONS {
            meter.spend(flops as u64 / 5).ok()?;
            let gap = x.iter().zip(&z).map(|(x, z)| (x * z).sum()).sum::<f64>() / rows;
            let Some(z_inverse) = z.iter().map(inverse).collect::<Option<Vec<_>>>() else { break };
            let mut schur = self.schur_complement(&x, &z_inverse);
            schur.diag_mut().mapv_inplace(|entry| entry * (1.0 + REGULARISATION));
            let Some(schur) = cholesky(&schur) else { break };
            if gap < FINAL_GAP {
                break;
            }
            // After a long step the iterate is near the central path, and can aim further.
            let aim = gap * (1.0 - last_step).powi(2).clamp(0.1, 0.5);
            let mut dual_residual = zip(&self.combine(&y), &z, |_, used, z| -used - z);
            dual_residual[objective][[0, 0]] += 1.0;
            let next_x = |dz: &[Matrix]| {
                zip(&x, dz, |b, x, dz| &z_inverse[b] * aim - x.dot(dz).dot(&z_inverse[b]))
            };
            let dy = solve(&schur, &targets - self.apply(&next_x(&dual_residual)));
            let dz = zip(&dual_residual, &self.combine(&dy), |_, residual, used| residual - used);
            let dx = zip(&next_x(&dz), &x, |_, next, x| (next + &next.t()) / 2.0 - x);
            let primal_step = advance(&mut x, &dx);
            let dual_step = advance(&mut z, &dz);
            y.scaled_add(dual_step, &dy);
            last_step = primal_step.min(dual_step);
        }
        Some(x)
    }
}

fn zip(
    a: &[Matrix],
    b: &[Matrix],
    join: impl Fn(usize, &Matrix, &Matrix) -> Matrix,
) -> Vec<Matrix> {
    a.iter().zip(b).enumerate().map(|(block, (a, b))| join(block, a, b)).collect()
}

/// Moves as far along `direction` as keeps the blocks positive definite, and returns that share of it.
fn advance(blocks: &mut [Matrix], direction: &[Matrix]) -> f64 {
    let mut step = 1.0 / INSIDE;
    for (block, direction) in blocks.iter().zip(direction) {
        while step > FINAL_GAP && cholesky(&(block + direction * step)).is_none() {
            step *= BACKTRACK;
        }
    }
    step *= INSIDE;
    blocks
        .iter_mut()
        .zip(direction)
        .for_each(|(block, direction)| block.scaled_add(step, direction));
    step
}

/// The lower triangular L with LLᵀ = `matrix`, if that is positive definite.
fn cholesky(matrix: &Matrix) -> Option<Matrix> {
    let mut lower = Matrix::zeros(matrix.raw_dim());
    for i in 0..matrix.nrows() {
        for j in 0..=i {
            let rest = matrix[[i, j]] - lower.slice(s![i, ..j]).dot(&lower.slice(s![j, ..j]));
            lower[[i, j]] =
                if j < i { rest / lower[[j, j]] } else { (rest > 0.0).then(|| rest.sqrt())? };
        }
    }
    Some(lower)
}

/// The x with LLᵀx = `right`.
fn solve(lower: &Matrix, mut right: Array1<f64>) -> Array1<f64> {
    for i in 0..right.len() {
        right[i] = (right[i] - lower.slice(s![i, ..i]).dot(&right.slice(s![..i]))) / lower[[i, i]];
    }
    for i in (0..right.len()).rev() {
        right[i] =
            (right[i] - lower.slice(s![i + 1.., i]).dot(&right.slice(s![i + 1..]))) / lower[[i, i]];
    }
    right
}

fn inverse(matrix: &Matrix) -> Option<Matrix> {
    let lower = cholesky(matrix)?;
    let mut inverse = Matrix::eye(matrix.nrows());
    for mut row in inverse.rows_mut() {
        let solution = solve(&lower, row.to_owned());
        row.assign(&solution);
    }
    Some(inverse)
}

/// Vectors that span the range of a positive semidefinite matrix, up to pivots below `tolerance`. Each
/// is 1 at its own pivot and 0 at the others, so the entries are rational if the range is.
pub fn range(matrix: &Matrix, tolerance: f64) -> Vec<Array1<f64>> {
    let mut rest = matrix.clone();
    let mut vectors = Vec::<Array1<f64>>::new();
    while let Some(pivot) = (0..rest.nrows()).max_by(|&i, &j| rest[[i, i]].total_cmp(&rest[[j, j]]))
        && rest[[pivot, pivot]] > tolerance
    {
        let column = rest.row(pivot).to_owned();
        let vector = &column / column[pivot];
        for (mut row, weight) in rest.rows_mut().into_iter().zip(&column) {
            row.scaled_add(-weight, &vector);
        }
        for earlier in &mut vectors {
            let weight = earlier[pivot];
            earlier.scaled_add(-weight, &vector);
        }
        vectors.push(vector);
    }
    vectors
}
