//! A reduction with its weights.

use super::definition::Reduction;
use super::parameters::Parameters;
use orthant_numeric::number::Rational;
use orthant_numeric::quadrature::Well;
use orthant_numeric::univariate::Univariate;

/// A reduction with positive weights α and β: all that turns a formula into a density.
///
/// Functions that take `impl Into<Setting>` read a `&Parameters` as the paper's reduction.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Setting {
    reduction: Reduction,
    parameters: Parameters,
}

impl Setting {
    /// `reduction` at these weights.
    ///
    /// # Panics
    /// If one is not positive.
    pub fn new(reduction: &Reduction, Parameters { alpha, beta }: Parameters) -> Self {
        Self { reduction: reduction.clone(), parameters: Parameters::new(alpha, beta) }
    }

    /// The three polynomials.
    pub fn reduction(&self) -> &Reduction {
        &self.reduction
    }

    /// Both weights.
    pub fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    /// The weight of the clauses.
    pub fn alpha(&self) -> &Rational {
        &self.parameters.alpha
    }

    /// The weight of the wells.
    pub fn beta(&self) -> &Rational {
        &self.parameters.beta
    }

    /// The same with another positive α.
    pub fn with_alpha(&self, alpha: Rational) -> Self {
        Self::new(&self.reduction, Parameters { alpha, beta: self.beta().clone() })
    }

    /// The same with another positive β.
    pub fn with_beta(&self, beta: Rational) -> Self {
        Self::new(&self.reduction, Parameters { alpha: self.alpha().clone(), beta })
    }

    /// The weight w = exp(−b − βg) of one variable on t ≥ 0, whose mass is I.
    pub fn well(&self) -> Well {
        Well::new(&self.centred_energy())
    }

    /// b + βg, the energy of a variable in no clause, as a polynomial in x.
    pub(crate) fn own_energy(&self) -> Univariate {
        self.reduction.base() + &self.reduction.well().scaled(self.beta())
    }

    /// The same as a polynomial in u = |x| − 1.
    pub(crate) fn centred_energy(&self) -> Univariate {
        let centred = self.reduction.centred();
        &centred.base + &centred.well.scaled(self.beta())
    }
}

impl From<&Parameters> for Setting {
    fn from(parameters: &Parameters) -> Self {
        Self::new(&Reduction::paper(), parameters.clone())
    }
}

impl From<&Setting> for Setting {
    fn from(setting: &Setting) -> Self {
        setting.clone()
    }
}
