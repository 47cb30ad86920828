//! A quick product rule around the data, for the hundreds of fits that cross-validation takes.
//!
//! Nothing bounds its error, and it is blind beyond its last nodes. So whatever it helps to choose
//! is checked against the certified cubature.

use ndarray::{Array1, ArrayD, IxDyn};

use crate::exponent::Exponent;
use crate::fit::{Extent, Integrals, Problem};
use crate::linalg::{Matrix, symmetric};
use orthant_numeric::poly::Monomial;

/// The nodes on each axis, by the number of variables. One integral takes a few milliseconds at most.
const NODES: [usize; 4] = [256, 80, 40, 22];
/// The most variables that a grid can have.
pub(super) const MOST_VARS: usize = NODES.len();
/// The nodes reach this many standard deviations beyond the data.
const REACH: f64 = 2.5;
/// Within this many standard deviations of the mean the nodes are about evenly spaced. Further out,
/// the gaps grow with the distance.
const CORE: f64 = 1.5;
/// A node this far below the highest, in log-density, adds nothing that floats could hold.
const NEGLIGIBLE: f64 = 60.0;

pub(super) struct Grid {
    axes: Vec<Axis>,
}

struct Axis {
    /// The powers 0 to d + 1 of each node, in its row.
    powers: Matrix,
    /// The powers 0 to 2d of each node times its weight, in its column.
    weighted_powers: Matrix,
}

impl Axis {
    /// The trapezoid rule in t, where z = mean + core·sinh t.
    fn new(data: &Extent, degree: usize, count: usize) -> Self {
        let core = CORE * data.deviation;
        // At d = 1 the density has the base measure's width, however narrow the data is.
        let reach = (REACH * data.deviation).max(REACH / degree as f64);
        let [first, last] =
            [data.least - reach, data.largest + reach].map(|z| ((z - data.mean) / core).asinh());
        let t = Array1::linspace(first, last, count);
        let nodes = t.mapv(|t| data.mean + core * t.sinh());
        let weights = t.mapv(f64::cosh) * core * (t[1] - t[0]);
        let power = |node: usize, k: usize| nodes[node].powi(k as i32);
        Self {
            powers: Matrix::from_shape_fn((count, degree + 2), |(node, k)| power(node, k)),
            weighted_powers: Matrix::from_shape_fn((2 * degree + 1, count), |(k, node)| {
                weights[node] * power(node, k)
            }),
        }
    }
}

impl Grid {
    /// A grid in the problem's centred variables.
    pub fn new(problem: &Problem) -> Self {
        let data = problem.extents();
        let degree = problem.options.degree as usize;
        Self {
            axes: data
                .iter()
                .map(|extent| Axis::new(extent, degree, NODES[data.len() - 1]))
                .collect(),
        }
    }

    pub fn integrate(&self, exponent: &Exponent) -> Integrals {
        let statistics = exponent.basis().statistics();
        let mut values = self.transform(self.coefficients(exponent), |axis| &axis.powers);
        let top = values.fold(f64::NEG_INFINITY, |top, &value| value.max(top));
        values
            .mapv_inplace(|value| if value > top - NEGLIGIBLE { (value - top).exp() } else { 0.0 });
        let sums = self.transform(values, |axis| &axis.weighted_powers);
        let mass = sums[self.index(&Monomial::one())];
        let indices: Vec<_> = statistics.iter().map(|monomial| self.index(monomial)).collect();
        let means: Array1<_> = indices.iter().map(|index| sums[index] / mass).collect();
        let covariance = |j: usize, k: usize| {
            sums[indices[j].clone() + indices[k].clone()] / mass - means[j] * means[k]
        };
        Integrals {
            log_z: top + mass.ln(),
            errors: Array1::zeros(means.len()),
            covariance: symmetric(means.len(), covariance),
            means,
        }
    }

    /// The exponent's coefficients, indexed by the power of each variable.
    fn coefficients(&self, exponent: &Exponent) -> ArrayD<f64> {
        let base_degree = exponent.basis().family.degree() + 1;
        let mut coefficients = ArrayD::zeros(vec![base_degree as usize + 1; self.axes.len()]);
        for (monomial, &theta) in exponent.basis().statistics().iter().zip(exponent.theta()) {
            coefficients[self.index(monomial)] = theta;
        }
        for var in 0..self.axes.len() {
            coefficients[self.index(&Monomial::power(var, base_degree))] = -1.0;
        }
        coefficients
    }

    fn index(&self, monomial: &Monomial) -> IxDyn {
        let mut index = IxDyn::zeros(self.axes.len());
        monomial.powers().for_each(|(var, power)| index[var] = power as usize);
        index
    }

    /// Multiplies `tensor` along each axis by that axis's matrix. Each product takes the first axis
    /// and leaves it last, so that in the end they are in order again.
    fn transform(&self, tensor: ArrayD<f64>, matrix: fn(&Axis) -> &Matrix) -> ArrayD<f64> {
        self.axes.iter().map(matrix).fold(tensor, |tensor, matrix| {
            let shape = [&tensor.shape()[1..], &[matrix.nrows()]].concat();
            let flat = tensor
                .to_shape((matrix.ncols(), tensor.len() / matrix.ncols()))
                .expect("the sizes agree");
            let mut product = Matrix::zeros((flat.ncols(), matrix.nrows()));
            ndarray::linalg::general_mat_mul(1.0, &flat.t(), &matrix.t(), 0.0, &mut product);
            product.into_shape_with_order(shape).expect("the sizes agree")
        })
    }
}
