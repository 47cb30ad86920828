//! Powers and functions of terms, simplified by the signs that a domain shows.
//!
//! At every point of the domain where the function of the operands is defined, the result is defined
//! and has that value.

use num_bigint::BigInt;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::{Domain, Form};
use crate::arith::Rational;
use crate::claim::term::{
    Atom, Exponent, Factor, Function, Part, Term, exponent, fitting, is_even, rational,
};

/// The largest factorial that is written out. It has about 30,000 bits.
const MAX_FACTORIAL: i64 = 3_000;
/// The most factors that are split off a factorial or a binomial coefficient with variables.
const MAX_FALLING: i64 = 64;
/// The same for a binomial coefficient of numbers, whose factors merge into one.
const MAX_FALLING_NUMBERS: i64 = 640;
/// Numbers are divided by the primes below this, so that log 12 and 2 log 2 + log 3 cancel.
const PRIME_LIMIT: u32 = 256;

/// `n` as a product of powers: of the small primes, and of what is left.
fn small_primes(mut n: BigInt) -> Vec<(BigInt, i64)> {
    let mut powers = Vec::new();
    for p in 2..PRIME_LIMIT {
        if n.to_u32().is_some_and(|n| n < p * p) {
            break;
        }
        let mut times = 0;
        while n.bits() > 1 && (&n % p).is_zero() {
            n /= p;
            times += 1;
        }
        if times > 0 {
            powers.push((p.into(), times));
        }
    }
    // What is left is a prime if it is below the square of the limit. If not, it may be a power.
    let mut times = 1;
    for degree in [2, 3, 5] {
        while n >= BigInt::from(PRIME_LIMIT * PRIME_LIMIT) && n.nth_root(degree).pow(degree) == n {
            n = n.nth_root(degree);
            times *= i64::from(degree);
        }
    }
    if n.bits() > 1 {
        powers.push((n, times));
    }
    powers
}

/// The term as an integer, if it is one of size at most `limit`.
fn small_integer(term: &Term, limit: i64) -> Option<i64> {
    let k = term.as_constant().filter(Rational::is_integer)?.numer().to_i64()?;
    (-limit..=limit).contains(&k).then_some(k)
}

/// n (n − 1) ⋯ (n − count + 1).
fn falling(n: &Term, count: i64) -> Term {
    (0..count).fold(Term::int(1), |product, i| product * (n - Term::int(i)))
}

impl Domain<'_> {
    /// Whether the term's form shows that it is an integer.
    pub fn is_integer(&self, term: &Term) -> bool {
        let whole = |(atom, q): &Factor| q.is_integer() && q.is_positive() && self.is_whole(atom);
        let whole = |part: &Part| part.coefficient.is_integer() && part.factors.iter().all(whole);
        term.parts().iter().all(whole)
    }

    fn is_whole(&self, atom: &Atom) -> bool {
        match atom {
            Atom::Variable(x) => self.integer.get(*x) == Some(&true),
            Atom::Base(t) => self.is_integer(t),
            Atom::Call(function, t) => function.is_integer(t, self),
            Atom::Binom(..) => true,
            Atom::Power(base, n) => {
                let integers = self.is_integer(base) && self.is_integer(n);
                integers && (*base == Term::int(-1) || self.nonnegative(n))
            }
            Atom::Index(_) | Atom::Pi | Atom::Binder(_) => false,
        }
    }

    /// Whether the part is k · log b for integers k ≥ 0 and b, so that its exponential is an integer.
    pub(in crate::claim) fn is_log_of_integer(&self, part: &Part) -> bool {
        part.factors.iter().any(|(atom, _)| {
            let Atom::Call(Function::Log, base) = atom else { return false };
            let times = part.term() * atom.term().raised(-1);
            self.is_integer(base) && self.is_integer(&times) && self.nonnegative(&times)
        })
    }

    /// `term` as a product of powers of bases ≥ 0, given that it lies in `sign`.
    fn magnitudes(&self, term: &Term, sign: Sign) -> Vec<(Term, Exponent)> {
        let Part { factors, coefficient } = term.as_part();
        let mut powers = Vec::new();
        for (n, side) in [(coefficient.numer().abs(), 1), (coefficient.denom().clone(), -1)] {
            let primes = small_primes(n).into_iter();
            powers.extend(primes.map(|(p, k)| (Term::constant(p.into()), (side * k).into())));
        }
        // The term is the product of `powers`, of `unit` = ±1, and of the odd powers in `unsigned`.
        let mut unit = coefficient.signum();
        let mut unsigned = Vec::new();
        let mut powers_may_vanish = false;
        for (atom, q) in factors {
            let base = atom.term();
            let range = self.range(&base);
            if !q.is_integer() || range.is_nonnegative() {
                powers.push((base, q));
            } else if is_even(q) {
                powers.push((self.abs(&base), q));
            } else if range.is_nonpositive() {
                powers.push((-base, q));
                unit = -unit;
            } else {
                unsigned.push((atom, q));
                continue;
            }
            powers_may_vanish |= !range.nonzero;
        }
        // The rest has the sign of the whole, unless another factor is zero: x²y ≥ 0 allows y < 0.
        match &unsigned[..] {
            [] => {}
            _ if sign == Sign::Nonnegative && powers_may_vanish => {
                return vec![(term.clone(), One::one())];
            }
            [(atom, q)] => powers.push((atom.term().scale(&unit), *q)),
            _ => powers.push((Term::product(unit, unsigned), One::one())),
        }
        powers
    }

    /// log(aᵖ b^q) = p log a + q log b for positive a and b, and log exp t = t.
    pub fn log(&self, term: &Term) -> Term {
        let log = |(base, q): (Term, Exponent)| match base.atom() {
            Some(Atom::Call(Function::Exp, t)) => t.scale(&rational(q)),
            _ => Function::Log.of(base).scale(&rational(q)),
        };
        self.magnitudes(term, Sign::Positive).into_iter().map(log).sum()
    }

    pub fn power(&self, base: &Term, power: &Term) -> Term {
        if let Some(q) = power.as_constant().as_ref().and_then(exponent) {
            return if q.is_integer() { base.raised(q) } else { self.root(base, q) };
        }
        let range = self.range(base);
        if range.is_positive() {
            return (power * self.log(base)).exp();
        }
        if base.is_zero() && self.positive(power) {
            return base.clone();
        }
        // A negative base has only integer powers, and their even parts do not change the sign.
        let odd = |part: &&Part| !self.is_integer(&(part.term() * Term::ratio(1, 2)));
        let parity = Term::sum(power.parts().iter().filter(odd).cloned());
        if range.is_negative() {
            let sign = match parity.as_constant() {
                Some(c) if c.is_zero() => Term::int(1),
                Some(c) if c.is_integer() => Term::int(-1),
                _ => Atom::Power(Term::int(-1), parity).term(),
            };
            return sign * self.power(&-base, power);
        }
        let base = if parity.is_zero() { self.abs(base) } else { base.clone() };
        Atom::Power(base, power.clone()).term()
    }

    /// (aᵖ bʳ)^q = a^(pq) b^(rq) for a, b ≥ 0.
    fn root(&self, base: &Term, q: Exponent) -> Term {
        let sign = if q.is_negative() { Sign::Positive } else { Sign::Nonnegative };
        let raised = |(base, p): (Term, Exponent)| Some((Atom::Base(base), fitting(p * q)?));
        match self.magnitudes(base, sign).into_iter().map(raised).collect() {
            Some(factors) => Term::product(One::one(), factors),
            None => base.raised(q),
        }
    }

    pub fn abs(&self, term: &Term) -> Term {
        let range = self.range(term);
        match term.parts() {
            _ if range.is_nonnegative() => term.clone(),
            _ if range.is_nonpositive() => -term,
            // |ab| = |a| |b|, and a root is never negative.
            [part] if term.atom().is_none() => {
                let size = |(atom, q): &Factor| match q.is_integer() {
                    true => (Atom::Base(self.abs(&atom.term())), *q),
                    false => (atom.clone(), *q),
                };
                Term::product(part.coefficient.abs(), part.factors.iter().map(size).collect())
            }
            _ if term.ends_with_minus() => Function::Abs.of(-term),
            _ => Function::Abs.of(term.clone()),
        }
    }

    /// ⌊n + t⌋ = n + ⌊t⌋ for an integer n, and ⌊t⌋ = k if k ≤ t < k + 1 is evident.
    pub fn floor(&self, term: &Term) -> Term {
        let (constant, parts) = term.split_constant();
        let whole = parts.iter().filter(|part| self.is_integer(&part.term()));
        let whole = Term::sum(whole.cloned()) + Term::constant(constant.floor());
        let rest = term - &whole;
        let range = self.range(&rest).interval;
        if range.magnitude() < i64::from(self.at.bits())
            && let Some(least) = range.floor().lo().to_rational()
        {
            // The lower end may have been rounded to just below an integer.
            for k in [0, 1].map(|shift| Term::constant(least.clone()) + Term::int(shift)) {
                if self.nonnegative(&(&rest - &k)) && self.positive(&(&k + Term::int(1) - &rest)) {
                    return whole + k;
                }
            }
        }
        whole + Function::Floor.of(rest)
    }

    /// In the expanded form, (m + c)! is written with m! if that is defined.
    pub fn factorial(&self, n: &Term, form: Form) -> Term {
        if let Some(n @ 0..) = small_integer(n, MAX_FACTORIAL) {
            return Term::constant((1..=n).map(BigInt::from).product::<BigInt>().into());
        }
        let shift = Term::constant(n.split_constant().0);
        let m = n - &shift;
        let splits = form == Form::Expanded && !m.is_zero();
        match small_integer(&shift, MAX_FALLING).filter(|_| splits) {
            // Here m ≥ −c, so no factor of the divisor is zero.
            Some(c @ ..0) => Function::Factorial.of(m.clone()) * falling(&m, -c).raised(-1),
            Some(c) if self.nonnegative(&m) => Function::Factorial.of(m) * falling(n, c),
            _ => Function::Factorial.of(n.clone()),
        }
    }

    /// n (n − 1) ⋯ (n − k + 1) / k! for k ≥ 0, and 0 for k < 0.
    pub fn binom(&self, n: &Term, k: &Term, form: Form) -> Term {
        let rest = n - k;
        let natural = self.nonnegative(n);
        let over_factorial = |k: &Term| self.factorial(k, form).raised(-1);
        let limit = if n.as_constant().is_some() { MAX_FALLING_NUMBERS } else { MAX_FALLING };
        if self.positive(&-k) || (natural && self.positive(&-&rest)) {
            Term::int(0)
        } else if let Some(count @ 0..) = small_integer(k, limit) {
            falling(n, count) * over_factorial(k)
        } else if natural && let Some(count @ 0..) = small_integer(&rest, limit) {
            // binom(n, k) = binom(n, n − k) for n ≥ 0.
            falling(n, count) * over_factorial(&rest)
        } else if self.nonnegative(k) && self.nonnegative(&rest) {
            self.factorial(n, form) * over_factorial(k) * over_factorial(&rest)
        } else {
            Atom::Binom(n.clone(), k.clone()).term()
        }
    }
}

/// What the definedness of a logarithm or a root says of its argument.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sign {
    Positive,
    Nonnegative,
}
