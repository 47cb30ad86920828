//! Repeated roots of polynomials in one variable.

use num_traits::Zero;

use orthant_checker::arith::Rational;
use orthant_checker::claim::kernel::{Atom, Term};

/// The limits on a polynomial, past which the numbers in Euclid's algorithm grow too long.
const MAX_DEGREE: i64 = 30;
const MAX_SIZE: usize = 200;

/// Ascending coefficients, the last of which is not zero.
type Polynomial = Vec<Rational>;

/// The h and r with `term` = h² · r, where h has each repeated root once.
pub fn repeated_factor(term: &Term, x: usize) -> Option<(Term, Term)> {
    let mut p = Polynomial::new();
    for part in term.parts().iter().filter(|_| term.shape().size <= MAX_SIZE) {
        let degree = match &part.factors[..] {
            [] => 0,
            [(Atom::Variable(own), q)]
                if *own == x && q.is_integer() && *q.numer() <= MAX_DEGREE =>
            {
                usize::try_from(*q.numer()).ok()?
            }
            _ => return None,
        };
        p.resize(p.len().max(degree + 1), Rational::zero());
        p[degree] = part.coefficient.clone();
    }
    let repeated = Some(gcd_with_slope(&p)).filter(|gcd| gcd.len() > 1)?;
    let h = divide(&repeated, &gcd_with_slope(&repeated)).0;
    let term =
        |p: Polynomial| (0..).zip(p).map(|(k, c)| Term::variable(x).raised(k).scale(&c)).sum();
    let rest = divide(&divide(&p, &h).0, &h).0;
    Some((term(h), term(rest)))
}

fn gcd_with_slope(p: &[Rational]) -> Polynomial {
    let slope = (1..).zip(p.iter().skip(1)).map(|(k, c)| c * Rational::from_integer(k.into()));
    let mut a = p.to_vec();
    let mut b: Polynomial = slope.collect();
    while let Some(leading) = b.last() {
        let monic: Polynomial = b.iter().map(|c| c / leading).collect();
        b = divide(&a, &monic).1;
        a = monic;
    }
    a
}

/// The quotient and the remainder.
fn divide(a: &[Rational], b: &[Rational]) -> (Polynomial, Polynomial) {
    let mut rest = a.to_vec();
    let mut quotient = Polynomial::new();
    for shift in (0..(a.len() + 1).saturating_sub(b.len())).rev() {
        let factor = &rest[shift + b.len() - 1] / &b[b.len() - 1];
        rest[shift..].iter_mut().zip(b).for_each(|(own, c)| *own -= &factor * c);
        quotient.insert(0, factor);
    }
    while rest.last().is_some_and(Zero::is_zero) {
        rest.pop();
    }
    (quotient, rest)
}
