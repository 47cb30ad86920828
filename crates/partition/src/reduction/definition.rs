//! The three polynomials that define a reduction.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, LazyLock, OnceLock};

use malachite::base::num::logic::traits::SignificantBits;

use super::floor::Floors;
use orthant_numeric::number::Rational;
use orthant_numeric::univariate::Univariate;

/// A clause multiplies out to (degree + 1)³ terms, and the bounds take moments of twice the degree.
const MOST_DEGREE: usize = 24;
/// The bits of a coefficient's numerator and denominator together. Products of three stay within `f64`.
const MOST_BITS: u64 = 200;

/// A literal factor φ, a well g and a base b. With weights α and β, a formula gets the density
///
/// ```text
/// exp(−Σᵢ b(xᵢ) − β Σᵢ g(xᵢ) − α Σ_C Π_{±i ∈ C} φ(±xᵢ)).
/// ```
///
/// Every value of this type has a finite mass at all positive weights, and its polynomial αH + βG is
/// zero at the models of the formula and positive elsewhere. Clones share their data.
///
/// ```
/// use orthant_expr::parse_univariate;
/// use orthant_partition::reduction::{Reduction, ReductionError};
/// let quartic = Reduction::new(Some(parse_univariate("(x-1)^4")?), None, None)?;
/// assert!(!quartic.is_paper() && quartic.well() == Reduction::paper().well());
/// let stray = Reduction::new(None, Some(parse_univariate("x^2*(1-x^2)^2")?), None);
/// assert_eq!(stray, Err(ReductionError::StrayRoot));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Reduction(Arc<Parts>);

struct Parts {
    polynomials: [Univariate; 3],
    centred: Centred,
    floors: OnceLock<Floors>,
}

/// The polynomials at |x| = 1 + u, as functions of u.
pub(crate) struct Centred {
    /// The factor of a true literal, φ(1 + u).
    pub near: Univariate,
    /// The factor of a false literal, φ(−1 − u).
    pub far: Univariate,
    pub well: Univariate,
    pub base: Univariate,
}

/// Why three polynomials are not a [`Reduction`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReductionError {
    /// This polynomial is past the limits.
    #[error("the {0} has a degree above {MOST_DEGREE}, or a coefficient of more than 60 digits")]
    TooLarge(&'static str),
    /// This polynomial treats the two truth values differently.
    #[error("the {0} must be even, but it has an odd power of x")]
    NotEven(&'static str),
    /// This polynomial takes negative values.
    #[error("the {0} is negative somewhere, so F_C could have stray roots or no finite mass")]
    Negative(&'static str),
    /// This polynomial does not vanish at 1.
    #[error("the {0} is not zero at x = 1, so the models would not be roots of F_C")]
    NoRoot(&'static str),
    /// The literal factor vanishes at −1.
    #[error(
        "the literal factor is zero at x = −1, so every assignment would be a stray root of F_C"
    )]
    FalseIsFree,
    /// The well vanishes elsewhere than at ±1.
    #[error("the well is zero at a point other than ±1, so F_C would have stray roots")]
    StrayRoot,
    /// The base undoes the well far out.
    #[error(
        "the base has a negative leading coefficient and at least the well's degree, \
         so the density has no finite mass (at a small β, if the degrees are equal)"
    )]
    InfiniteMass,
}

impl Reduction {
    /// φ = (x − 1)², g = (1 − x²)² and b = x⁸, as in Definitions 3.1 to 3.3.
    pub fn paper() -> Self {
        Self::shared_paper().clone()
    }

    fn shared_paper() -> &'static Self {
        static PAPER: LazyLock<Reduction> = LazyLock::new(|| {
            let literal = Univariate::from_integers(&[1, -2, 1]);
            let well = Univariate::from_integers(&[1, 0, -2, 0, 1]);
            let base = Univariate::from_integers(&[0, 0, 0, 0, 0, 0, 0, 0, 1]);
            Reduction::unchecked(literal, well, base)
        });
        &PAPER
    }

    /// The paper's reduction, with the polynomials that are given in place of its own.
    pub fn new(
        literal: Option<Univariate>,
        well: Option<Univariate>,
        base: Option<Univariate>,
    ) -> Result<Self, ReductionError> {
        let paper = Self::shared_paper();
        let literal = literal.unwrap_or_else(|| paper.literal().clone());
        let well = well.unwrap_or_else(|| paper.well().clone());
        let base = base.unwrap_or_else(|| paper.base().clone());
        if [&literal, &well, &base] == paper.0.polynomials.each_ref() {
            return Ok(paper.clone());
        }
        check(&literal, &well, &base)?;
        Ok(Self::unchecked(literal, well, base))
    }

    fn unchecked(literal: Univariate, well: Univariate, base: Univariate) -> Self {
        let centred = Centred {
            near: literal.around(1),
            far: literal.mirrored().around(1),
            well: well.around(1),
            base: base.around(1),
        };
        Self(Arc::new(Parts {
            polynomials: [literal, well, base],
            centred,
            floors: OnceLock::new(),
        }))
    }

    /// φ, the factor of a positive literal. A negative one has φ(−x).
    pub fn literal(&self) -> &Univariate {
        &self.0.polynomials[0]
    }

    /// g, which β multiplies.
    pub fn well(&self) -> &Univariate {
        &self.0.polynomials[1]
    }

    /// b, the energy of the base measure.
    pub fn base(&self) -> &Univariate {
        &self.0.polynomials[2]
    }

    /// Whether all three polynomials are the paper's.
    pub fn is_paper(&self) -> bool {
        Arc::ptr_eq(&self.0, &Self::shared_paper().0)
    }

    /// Whether F_C is the paper's, which it is with any base.
    pub fn has_papers_polynomial(&self) -> bool {
        let paper = Self::shared_paper();
        self.literal() == paper.literal() && self.well() == paper.well()
    }

    pub(crate) fn centred(&self) -> &Centred {
        &self.0.centred
    }

    pub(crate) fn floors(&self) -> &Floors {
        self.0.floors.get_or_init(|| Floors::new(&self.centred().far, &self.centred().well))
    }
}

/// With φ, g ≥ 0, a root of αH + βG is a root of each term. The wells put every variable at ±1, and
/// then a clause vanishes exactly if one of its literals is true.
fn check(literal: &Univariate, well: &Univariate, base: &Univariate) -> Result<(), ReductionError> {
    let require = |holds: bool, error| if holds { Ok(()) } else { Err(error) };
    let named = [("literal factor", literal), ("well", well), ("base", base)];
    for (name, p) in named {
        let are_short = p.coefficients().iter().all(|c| c.significant_bits() <= MOST_BITS);
        require(p.degree() <= MOST_DEGREE && are_short, ReductionError::TooLarge(name))?;
    }
    for &(name, p) in &named[1..] {
        require(p.mirrored() == *p, ReductionError::NotEven(name))?;
    }
    for &(name, p) in &named[..2] {
        require(p.is_nonnegative(), ReductionError::Negative(name))?;
        require(p.at(&Rational::from(1)) == 0, ReductionError::NoRoot(name))?;
    }
    require(literal.at(&Rational::from(-1)) != 0, ReductionError::FalseIsFree)?;
    require(well.coefficient(0) != 0 && well.positive_roots() == 1, ReductionError::StrayRoot)?;
    require(base.degree() < well.degree() || base.leading() > 0, ReductionError::InfiniteMass)
}

impl Default for Reduction {
    fn default() -> Self {
        Self::paper()
    }
}

impl PartialEq for Reduction {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.polynomials == other.0.polynomials
    }
}

impl Eq for Reduction {}

impl Hash for Reduction {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.polynomials.hash(state);
    }
}

impl std::fmt::Debug for Reduction {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "literal {}, well {}, base {}", self.literal(), self.well(), self.base())
    }
}

#[cfg(test)]
mod tests {
    use super::ReductionError::*;
    use super::*;

    #[test]
    fn each_flaw_is_refused_with_its_reason() {
        for (texts, expected) in [
            (["1-x", "", ""], Negative("literal factor")),
            (["(x-1)^2*(x^2-1e-30)", "", ""], Negative("literal factor")),
            (["(x-2)^2", "", ""], NoRoot("literal factor")),
            (["(x^2-1)^2", "", ""], FalseIsFree),
            (["0", "", ""], FalseIsFree),
            (["(x-1)^26", "", ""], TooLarge("literal factor")),
            (["", "(x-1)^2", ""], NotEven("well")),
            (["", "x^2-1", ""], Negative("well")),
            (["", "1+x^2", ""], NoRoot("well")),
            (["", "0", ""], StrayRoot),
            (["", "(1-x^2)^2*(x^2-2)^2", ""], StrayRoot),
            (["", "", "x^3"], NotEven("base")),
            (["", "", "-x^6"], InfiniteMass),
            (["", "", "1e80*x^2"], TooLarge("base")),
        ] {
            let [literal, well, base] = texts.map(|text| orthant_expr::parse_univariate(text).ok());
            assert_eq!(Reduction::new(literal, well, base), Err(expected), "{texts:?}");
        }
        let respelled = orthant_expr::parse_univariate("x^2 - 2*x + 1").ok();
        assert!(Reduction::new(respelled, None, None).unwrap().is_paper());
    }
}
