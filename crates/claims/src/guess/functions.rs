//! The search's table of functions: their values in floats, and their inverses.

use std::f64::consts::FRAC_PI_2;

use super::approx::Approx;
use orthant_checker::claim::kernel::{Atom, Domain, Function, Term};

/// The function, in floats.
pub fn in_floats(function: Function) -> fn(Approx) -> Approx {
    match function {
        Function::Exp => Approx::exp,
        Function::Log => Approx::ln,
        Function::Abs => Approx::abs,
        Function::Floor => Approx::floor,
        Function::Factorial => Approx::factorial,
        Function::Sin => |x| x.like_identity(f64::sin),
        Function::Cos => |x| x.lipschitz(f64::cos),
        Function::Atan => |x| match x.has_sign() && x.log2() > 0.0 {
            // The reciprocal keeps the error small, however large x is.
            true => {
                let right_angle =
                    Approx::inexact(if x.is_positive() { FRAC_PI_2 } else { -FRAC_PI_2 });
                right_angle - x.recip().like_identity(f64::atan)
            }
            false => x.like_identity(f64::atan),
        },
    }
}

/// Some arguments at which the function has this value. They need not be all, and may be undefined.
pub fn preimages(function: Function, value: &Term, domain: &Domain) -> Vec<Term> {
    let half_turns =
        |halves: &[i64]| halves.iter().map(|k| Term::ratio(*k, 2) * Atom::Pi.term()).collect();
    match function {
        Function::Exp if !domain.nonnegative(&-value) => vec![domain.log(value)],
        Function::Log => vec![value.exp()],
        Function::Abs => vec![value.clone(), -value],
        Function::Sin if value.is_zero() => half_turns(&[0, 2, -2]),
        Function::Cos if value.is_zero() => half_turns(&[1, -1]),
        Function::Sin if *value == Term::int(1) => half_turns(&[1]),
        Function::Cos if *value == Term::int(1) => half_turns(&[0]),
        Function::Atan if value.is_zero() => half_turns(&[0]),
        Function::Exp | Function::Floor | Function::Factorial => Vec::new(),
        Function::Sin | Function::Cos | Function::Atan => Vec::new(),
    }
}
