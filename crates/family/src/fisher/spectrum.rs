//! Eigenvalues and asymptotic covariances.

use super::matrices::Matrices;
use crate::linalg::{BallMatrix, Precision, Symmetric, Whitening};
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::Interval;

const POSITIVE: Interval = Interval::new(0.0, f64::INFINITY);

/// What the Fisher matrix F says about the two estimators. Vectors and matrices are in the order
/// of T.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Spectrum {
    /// The least eigenvalue of F.
    pub lambda_min: Interval,
    /// The largest eigenvalue of F.
    pub lambda_max: Interval,
    /// The restricted Poincaré constant C_P.
    pub poincare: Interval,
    /// F⁻¹, the asymptotic covariance of maximum likelihood.
    pub inverse: BallMatrix,
    /// Γ, the asymptotic covariance of score matching.
    pub gamma: BallMatrix,
    /// ‖Γ‖_op.
    pub gamma_norm: Interval,
    /// tr F⁻¹, the limit of N·‖θ̂ − θ‖² in mean for maximum likelihood.
    pub likelihood_trace: Interval,
    /// tr Γ, the same for score matching.
    pub score_trace: Interval,
    /// What Equation (2) as printed converges to: −E\[JJᵀ]⁻¹·E ΔT.
    pub equation_two: Vec<Interval>,
    /// The least E g² over polynomials g of degree at most d with ‖g‖_mon = 1.
    pub least_mean_square: Interval,
    /// The largest eigenvalue of E\[TTᵀ].
    pub largest_mean_square: Interval,
}

/// What is known of a quantity that cannot be negative.
fn positive(value: Interval) -> Interval {
    value.max(Interval::ZERO)
}

/// The least eigenvalue, from the inverse's largest.
fn least_eigenvalue(matrix: &Symmetric, inverse: &BallMatrix) -> Interval {
    let diagonal = (0..matrix.order()).map(|i| matrix.get(i, i).to_interval().hi());
    let ceiling = Interval::point(diagonal.fold(f64::INFINITY, f64::min).min(f64::MAX));
    let least = positive(Interval::ONE / inverse.largest_eigenvalue());
    if least.hi().is_finite() { least } else { least.min(ceiling) }
}

impl Spectrum {
    /// Quantities that the matrices are too wide to bound come out unbounded.
    pub(super) fn new(
        matrices: &Matrices,
        precision: Precision,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let Matrices { second_moments, fisher, gradients, scores, laplacian } = matrices;
        let order = fisher.order();
        let unknown = |order| BallMatrix::from_fn(order, order, |_, _| Interval::WHOLE);
        let invert = |matrix: &Symmetric| {
            let whitening = Whitening::new(matrix, precision, budget)?;
            Ok(whitening.map_or_else(|| unknown(matrix.order()), |found| found.inverse()))
        };
        let inverse = invert(fisher)?;
        let wide_inverse = invert(second_moments)?;
        let (poincare, gamma, gradients_inverse) =
            match Whitening::new(gradients, precision, budget)? {
                Some(a) => {
                    (a.largest_ratio(fisher, budget)?, a.sandwich(scores, budget)?, a.inverse())
                }
                None => (POSITIVE, unknown(order), unknown(order)),
            };
        let limit = gradients_inverse.times(&BallMatrix::from_fn(order, 1, |j, _| -laplacian[j]));
        let in_time = |value: Interval| budget.check_time().map(|()| positive(value));
        let uncentred = second_moments.to_ball();
        let uncentred = BallMatrix::from_fn(order, order, |j, k| uncentred.get(1 + j, 1 + k));
        Ok(Self {
            lambda_min: in_time(least_eigenvalue(fisher, &inverse))?,
            lambda_max: in_time(fisher.to_ball().largest_eigenvalue())?,
            poincare: positive(poincare),
            gamma_norm: in_time(gamma.largest_eigenvalue())?,
            likelihood_trace: positive(inverse.trace()),
            score_trace: positive(gamma.trace()),
            equation_two: (0..order).map(|j| limit.get(j, 0)).collect(),
            least_mean_square: in_time(least_eigenvalue(second_moments, &wide_inverse))?,
            largest_mean_square: positive(uncentred.largest_eigenvalue()),
            inverse,
            gamma,
        })
    }

    /// At d = 1 the density is normal with covariance I/2, whatever θ is, and J = I. Several of
    /// the paper's bounds are then equalities, which only exact values can decide.
    pub(super) fn made_gaussian(mut self) -> Self {
        let order = self.gamma.rows();
        let [half, two] = [0.5, 2.0].map(Interval::point);
        let entry = |j, k| if j == k { two } else { Interval::ZERO };
        self.gamma = BallMatrix::from_fn(order, order, entry);
        self.inverse = self.gamma.clone();
        self.lambda_min = half;
        self.lambda_max = half;
        self.poincare = half;
        self.gamma_norm = two;
        self.likelihood_trace = self.gamma.trace();
        self.score_trace = self.gamma.trace();
        self.equation_two.fill(Interval::ZERO);
        self
    }

    /// The quantities that a tolerance applies to.
    pub(super) fn headlines(&self) -> [Interval; 6] {
        let Self { lambda_min, lambda_max, poincare, gamma_norm, .. } = *self;
        [lambda_min, lambda_max, poincare, gamma_norm, self.likelihood_trace, self.score_trace]
    }
}
