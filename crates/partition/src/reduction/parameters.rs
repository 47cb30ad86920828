//! α and β, and what the lemmas of Appendix A ask of them.

use malachite::base::num::conversion::traits::RoundingFrom;
use malachite::base::rounding_modes::RoundingMode::Ceiling;

use orthant_numeric::number::{Enclosure, Integer, Interval, Rational, Truth};

/// The weights of F_C = αH + βG. Both are positive.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Parameters {
    /// The weight of the clauses.
    pub alpha: Rational,
    /// The weight of the wells at ±1.
    pub beta: Rational,
}

impl Parameters {
    /// Any positive α and β.
    ///
    /// # Panics
    /// If one is not positive.
    pub fn new(alpha: impl Into<Rational>, beta: impl Into<Rational>) -> Self {
        let (alpha, beta) = (alpha.into(), beta.into());
        assert!(alpha > 0 && beta > 0, "α and β must be positive");
        Self { alpha, beta }
    }

    /// α = 2(n+1) and β = ⌈6480 m log(13 n √m)⌉, with n and m taken as at least 1.
    ///
    /// ```
    /// use orthant_partition::reduction::Parameters;
    ///
    /// assert_eq!(Parameters::paper(3, 1), Parameters::new(8, 23740));
    /// ```
    pub fn paper(n: usize, m: usize) -> Self {
        Hypotheses::A4.least(n, m)
    }
}

/// What a lemma asks of α and β. Throughout, n and m are taken as at least 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hypotheses {
    /// Lemma A.3 at r = 1/√(162m): β ≥ 40 r⁻² log(4n/r), and any α.
    A3,
    /// Lemmas A.4 and A.6: α ≥ 2(n+1) and β ≥ 6480 m log(13 n √m).
    A4,
    /// Lemma A.7: α = 4n and β ≥ 25920 m n log(102 n √(mn)).
    A7,
}

impl Hypotheses {
    /// The least α and the least whole β allowed. Lemma A.3 takes the α of Lemma A.4.
    pub fn least(self, n: usize, m: usize) -> Parameters {
        Parameters::new(self.alpha(n), self.beta(n, m).ceiling())
    }

    /// Whether the lemma allows these parameters, decided exactly.
    pub fn are_met(self, parameters: &Parameters, n: usize, m: usize) -> bool {
        let alpha_is_allowed = match self {
            Self::A3 => true,
            Self::A4 => parameters.alpha >= self.alpha(n),
            Self::A7 => parameters.alpha == self.alpha(n),
        };
        alpha_is_allowed && self.beta(n, m).is_below(&parameters.beta)
    }

    fn alpha(self, n: usize) -> usize {
        if self == Self::A7 { 4 * n.max(1) } else { 2 * (n.max(1) + 1) }
    }

    fn beta(self, n: usize, m: usize) -> Threshold {
        let (n, m) = (Rational::from(n.max(1)), Rational::from(m.max(1)));
        let (factor, square, size) = match self {
            Self::A3 => (6480, 16 * 162, m),
            Self::A4 => (6480, 13 * 13, m),
            Self::A7 => (25920, 102 * 102, &n * m),
        };
        Threshold {
            factor: Rational::from(factor / 2) * &size,
            argument: Rational::from(square) * &n * &n * size,
        }
    }
}

/// factor·log(argument). It is irrational, so enough precision separates it from any rational.
struct Threshold {
    factor: Rational,
    argument: Rational,
}

impl Threshold {
    fn roughly(&self) -> Interval {
        Interval::from(&self.factor) * Interval::from(&self.argument).ln().expect("it is above 1")
    }

    fn ever_closer(&self) -> impl Iterator<Item = Enclosure> {
        (7..).map(|doublings| {
            let exact = |value| Enclosure::rational(value, 1 << doublings);
            exact(&self.factor) * exact(&self.argument).ln().expect("it is above 1")
        })
    }

    fn ceiling(&self) -> Integer {
        let rough = self.roughly();
        if rough.lo().ceil() == rough.hi().ceil() {
            return Integer::rounding_from(rough.hi(), Ceiling).0;
        }
        let settled = |value: Enclosure| {
            let [lo, hi] = [value.lo(), value.hi()].map(|x| Integer::rounding_from(x, Ceiling).0);
            (lo == hi).then_some(hi)
        };
        self.ever_closer().find_map(settled).expect("the sequence is endless")
    }

    fn is_below(&self, beta: &Rational) -> bool {
        let exactly = |value: Enclosure| value.below(&Enclosure::rational(beta, value.precision()));
        let mut verdicts = std::iter::once(self.roughly().below(beta.into()))
            .chain(self.ever_closer().map(exactly));
        verdicts.find(|&truth| truth != Truth::Undecided) == Some(Truth::True)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use orthant_numeric::number::parse_rational;

    #[test]
    fn least_values_match_the_printed_formulas() {
        for (n, m) in [(1, 1), (3, 1), (20, 91), (250, 1065)] {
            let (x, y) = (n as f64, m as f64);
            let r = 1.0 / (162.0 * y).sqrt();
            let printed = [
                (Hypotheses::A3, 2 * n + 2, 40.0 / (r * r) * (4.0 * x / r).ln()),
                (Hypotheses::A4, 2 * n + 2, 6480.0 * y * (13.0 * x * y.sqrt()).ln()),
                (Hypotheses::A7, 4 * n, 25920.0 * y * x * (102.0 * x * (y * x).sqrt()).ln()),
            ];
            for (lemma, alpha, beta) in printed {
                assert_eq!(lemma.least(n, m), Parameters::new(alpha, beta.ceil() as u64));
            }
        }
        assert_eq!(Parameters::paper(0, 0), Parameters::paper(1, 1));
    }

    #[test]
    fn the_least_beta_is_allowed_and_one_less_is_not() {
        for lemma in [Hypotheses::A3, Hypotheses::A4, Hypotheses::A7] {
            for (n, m) in [(2, 5), (10_000_000, 90_000_000)] {
                let mut parameters = lemma.least(n, m);
                assert!(lemma.are_met(&parameters, n, m));
                parameters.beta -= Rational::from(1);
                assert!(!lemma.are_met(&parameters, n, m));
            }
        }
    }

    #[test]
    fn hypotheses_are_decided_beyond_double_precision() {
        let allows = |alpha, beta| {
            Hypotheses::A4.are_met(&Parameters::new(alpha, parse_rational(beta).unwrap()), 1, 1)
        };
        assert!(allows(4, "16620.8718363507580496265986214"));
        assert!(!allows(4, "16620.8718363507580496265986213"));
        assert!(!allows(3, "1e9"));
    }
}
