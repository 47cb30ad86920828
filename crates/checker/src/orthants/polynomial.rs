//! Exact polynomials in one variable, and whether they are ever negative.

use std::fmt;

use num_traits::{One, Signed, Zero};

use crate::arith::Rational;

/// A polynomial in one variable with rational coefficients.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Polynomial {
    /// Ascending. The last is not zero.
    coefficients: Vec<Rational>,
}

impl Polynomial {
    pub(super) fn new(coefficients: impl IntoIterator<Item = Rational>) -> Self {
        let mut coefficients = Vec::from_iter(coefficients);
        while coefficients.pop_if(|last| last.is_zero()).is_some() {}
        Self { coefficients }
    }

    pub(super) fn of_integers(coefficients: &[i32]) -> Self {
        Self::new(coefficients.iter().map(|&c| Rational::from_integer(c.into())))
    }

    /// The ascending coefficients.
    pub fn coefficients(&self) -> &[Rational] {
        &self.coefficients
    }

    fn coefficient(&self, k: usize) -> Rational {
        self.coefficients.get(k).cloned().unwrap_or_else(Rational::zero)
    }

    fn leading(&self) -> Rational {
        self.coefficients.last().cloned().unwrap_or_else(Rational::zero)
    }

    /// p + `factor`·q.
    pub(super) fn plus(&self, factor: &Rational, q: &Self) -> Self {
        let len = self.coefficients.len().max(q.coefficients.len());
        Self::new((0..len).map(|k| self.coefficient(k) + factor * q.coefficient(k)))
    }

    /// x ↦ p(−x).
    pub(super) fn mirrored(&self) -> Self {
        let terms = self.coefficients.iter().enumerate();
        Self::new(terms.map(|(k, c)| if k % 2 == 0 { c.clone() } else { -c }))
    }

    /// u ↦ p(1 + u), by repeated synthetic division.
    pub(super) fn around_one(&self) -> Self {
        let mut shifted = self.coefficients.clone();
        for done in 1..shifted.len() {
            for k in (done..shifted.len()).rev() {
                shifted[k - 1] = &shifted[k - 1] + &shifted[k];
            }
        }
        Self::new(shifted)
    }

    /// Whether p(t) ≥ 0 for all t ≥ 0.
    ///
    /// That is so if p ends positive and changes sign at no positive root, which means that no such
    /// root has an odd multiplicity. Each step from p to gcd(p, p′) lowers every multiplicity by one.
    /// So a root of multiplicity j is counted in the first j steps, and adds 1 to the alternating sum
    /// if j is odd, and otherwise 0.
    pub(super) fn is_nonnegative_from_zero(&self) -> bool {
        // Dividing by a power of t changes no sign, and leaves no root at 0.
        let mut p = Self::new(self.coefficients.iter().skip_while(|c| c.is_zero()).cloned());
        let mut odd_roots = 0;
        let mut sign = 1;
        while p.coefficients.len() > 1 {
            let mut chain = p.sturm_chain();
            // Sturm's theorem: this is the number of distinct positive roots.
            let roots = sign_changes(chain.iter().map(|q| q.coefficient(0)))
                - sign_changes(chain.iter().map(Self::leading));
            odd_roots += sign * roots;
            sign = -sign;
            p = chain.pop().expect("the chain starts with p");
        }
        !self.leading().is_negative() && odd_roots == 0
    }

    /// p, p′, and then the negated remainders of Euclid's algorithm, up to positive factors.
    /// The last is gcd(p, p′).
    fn sturm_chain(self) -> Vec<Self> {
        let terms = self.coefficients.iter().enumerate().skip(1);
        let mut next = Self::new(terms.map(|(k, c)| c * Rational::from_integer(k.into())));
        let mut chain = vec![self];
        while !next.coefficients.is_empty() {
            let scale = next.leading().abs();
            let divisor = Self::new(next.coefficients.iter().map(|c| c / &scale));
            next = chain[chain.len() - 1].negated_remainder(&divisor);
            chain.push(divisor);
        }
        chain
    }

    fn negated_remainder(&self, divisor: &Self) -> Self {
        let mut rest = self.clone();
        while let Some(shift) = rest.coefficients.len().checked_sub(divisor.coefficients.len()) {
            let zeros = std::iter::repeat_n(Rational::zero(), shift);
            let shifted = Self::new(zeros.chain(divisor.coefficients.iter().cloned()));
            rest = rest.plus(&(-rest.leading() / divisor.leading()), &shifted);
        }
        Self::new(rest.coefficients.into_iter().map(|c| -c))
    }
}

fn sign_changes(values: impl Iterator<Item = Rational>) -> i64 {
    let signs = Vec::from_iter(values.filter(|v| !v.is_zero()).map(|v| v.is_positive()));
    signs.windows(2).filter(|pair| pair[0] != pair[1]).count() as i64
}

impl fmt::Display for Polynomial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut signs = ["", "-"];
        for (k, c) in self.coefficients.iter().enumerate().filter(|(_, c)| !c.is_zero()) {
            f.write_str(signs[usize::from(c.is_negative())])?;
            signs = [" + ", " - "];
            let factor = if c.abs().is_one() { String::new() } else { format!("{}*", c.abs()) };
            match k {
                0 => write!(f, "{}", c.abs())?,
                1 => write!(f, "{factor}x")?,
                _ => write!(f, "{factor}x^{k}")?,
            }
        }
        if self.coefficients.is_empty() { f.write_str("0") } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signs_on_the_half_line() {
        for (coefficients, expected) in [
            (&[][..], true),
            (&[-1], false),
            (&[0, 0, 1], true),
            (&[0, -1, 1], false),
            (&[1, 1], true),
            (&[1, -2, 1], true),
            (&[-1, 2, -1], false),
            (&[9999, -20000, 10000], false),
            (&[10001, -20000, 10000], true),
            // (t − 1)³, (t − 1)⁴, (t − 1)³(t − 2) and (t − 1)²(t − 2)²
            (&[-1, 3, -3, 1], false),
            (&[1, -4, 6, -4, 1], true),
            (&[2, -7, 9, -5, 1], false),
            (&[4, -12, 13, -6, 1], true),
        ] {
            let p = Polynomial::of_integers(coefficients);
            assert_eq!(p.is_nonnegative_from_zero(), expected, "{p}");
        }
    }
}
