//! The functions of the language on terms, simplified by the signs that a domain shows.
//!
//! Each result has the function's value at every point of the domain where that is defined.

use num_bigint::BigInt;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::domain::Domain;
use super::term::{Atom, Exponent, Part, Term, exponent, fitting, is_even, rational};
use crate::arith::Rational;

/// The largest factorial that is written out.
const MAX_FACTORIAL: u32 = 3_000;
/// The most factors that are split off a factorial or a binomial coefficient with variables.
const MAX_SHIFT: i64 = 64;

/// The powers of the primes below 256 in `n`, and what is left.
fn small_primes(mut n: BigInt) -> Vec<(BigInt, i64)> {
    let mut powers = Vec::new();
    for p in 2u32..256 {
        if n.to_u32().is_some_and(|n| n < p * p) {
            break;
        }
        let mut k = 0;
        while n.bits() > 1 && (&n % p).is_zero() {
            (n, k) = (n / p, k + 1);
        }
        powers.extend((k > 0).then(|| (p.into(), k)));
    }
    let mut k = 1;
    for degree in [2, 3, 5] {
        while n.bits() > 16 && n.nth_root(degree).pow(degree) == n {
            (n, k) = (n.nth_root(degree), k * i64::from(degree));
        }
    }
    powers.extend((n.bits() > 1).then_some((n, k)));
    powers
}

fn small_integer(term: &Term, limit: i64) -> Option<i64> {
    let k = term.as_constant().filter(Rational::is_integer)?.numer().to_i64()?;
    (-limit..=limit).contains(&k).then_some(k)
}

/// n (n − 1) ⋯ (n − count + 1).
fn falling(n: &Term, count: i64) -> Term {
    (0..count).fold(Term::int(1), |product, i| product * (n - Term::int(i)))
}

impl Domain {
    /// Whether the term's form shows that it is an integer.
    pub fn is_integer(&self, term: &Term) -> bool {
        let whole = |atom: &Atom| match atom {
            Atom::Variable(x) => self.integer.get(*x) == Some(&true),
            Atom::Floor(_) | Atom::Factorial(_) | Atom::Binom(..) => true,
            Atom::Base(t) | Atom::Abs(t) => self.is_integer(t),
            Atom::Power(a, b) => {
                self.is_integer(a)
                    && self.is_integer(b)
                    && (*a == Term::int(-1) || self.nonnegative(b))
            }
            Atom::Exp(t) => t.parts().iter().all(|part| {
                part.factors.iter().any(|(atom, _)| {
                    let Atom::Log(base) = atom else { return false };
                    let times = part.term() * atom.term().raised(-1);
                    self.is_integer(base) && self.is_integer(&times) && self.nonnegative(&times)
                })
            }),
            _ => false,
        };
        term.parts().iter().all(|Part { factors, coefficient }| {
            coefficient.is_integer()
                && factors.iter().all(|(atom, q)| q.is_integer() && q.is_positive() && whole(atom))
        })
    }

    /// `term` as a product of powers of bases ≥ 0, given that it is ≥ 0, or > 0 if `positive`.
    fn magnitudes(&self, term: &Term, positive: bool) -> Vec<(Term, Exponent)> {
        let Part { factors, coefficient } = term.as_part();
        let mut known = Vec::new();
        self.spend((coefficient.numer().bits() + coefficient.denom().bits()) as usize);
        for (n, sign) in [(coefficient.numer().abs(), 1), (coefficient.denom().clone(), -1)] {
            let primes = small_primes(n).into_iter();
            known.extend(primes.map(|(p, k)| (Term::constant(p.into()), (sign * k).into())));
        }
        let (mut sign, mut unknown, mut nonzero) = (coefficient.signum(), Vec::new(), true);
        for (atom, q) in factors {
            let base = atom.term();
            let range = self.range(&base);
            if !q.is_integer() || range.shows(false) {
                known.push((base, q));
            } else if is_even(q) {
                known.push((self.abs(&base), q));
            } else if (-&range).shows(false) {
                known.push((-&base, q));
                sign = -sign;
            } else {
                unknown.push((atom, q));
                continue;
            }
            nonzero &= range.nonzero;
        }
        // The rest takes the sign of the whole only if nothing else can be zero.
        match &unknown[..] {
            [] => {}
            _ if !positive && !nonzero => return vec![(term.clone(), One::one())],
            [(atom, q)] => known.push((atom.term().scale(&sign), *q)),
            _ => known.push((Term::product(sign, unknown), One::one())),
        }
        known
    }

    pub fn log(&self, term: &Term) -> Term {
        let log = |(base, q): (Term, Exponent)| match base.atom() {
            Some(Atom::Exp(t)) => t.scale(&rational(q)),
            _ => Atom::Log(base).term().scale(&rational(q)),
        };
        self.magnitudes(term, true).into_iter().map(log).sum()
    }

    pub fn power(&self, base: &Term, power: &Term) -> Term {
        if let Some(q) = power.as_constant().as_ref().and_then(exponent) {
            if q.is_integer() {
                return base.raised(q);
            }
            let factors = self.magnitudes(base, q.is_negative()).into_iter();
            let factors = factors.map(|(base, p)| Some((Atom::Base(base), fitting(p * q)?)));
            return factors
                .collect::<Option<_>>()
                .map_or_else(|| base.raised(q), |all| Term::product(One::one(), all));
        }
        let range = self.range(base);
        if range.shows(true) {
            return (power * self.log(base)).exp();
        }
        if base.is_zero() && self.positive(power) {
            return base.clone();
        }
        // Under an integer power, the sign depends only on the parity.
        let even =
            |part: &Part| self.is_integer(&part.term().scale(&Rational::new(1.into(), 2.into())));
        let parity = Term::sum(power.parts().iter().filter(|part| !even(part)).cloned());
        let odd = parity.as_constant().is_some_and(|c| c.is_integer());
        if (-&range).shows(true) {
            let sign = match () {
                () if parity.is_zero() => Term::int(1),
                () if odd => Term::int(-1),
                () => Atom::Power(Term::int(-1), parity).term(),
            };
            return sign * self.power(&-base, power);
        }
        Atom::Power(if parity.is_zero() { self.abs(base) } else { base.clone() }, power.clone())
            .term()
    }

    pub fn abs(&self, term: &Term) -> Term {
        let range = self.range(term);
        match term.parts() {
            _ if range.shows(false) => term.clone(),
            _ if (-&range).shows(false) => -term,
            [part] if term.atom().is_none() => {
                let factor = |(atom, q): &(Atom, Exponent)| match q.is_integer() {
                    true => (Atom::Base(self.abs(&atom.term())), *q),
                    false => (atom.clone(), *q),
                };
                Term::product(part.coefficient.abs(), part.factors.iter().map(factor).collect())
            }
            [.., last] if last.coefficient.is_negative() => Atom::Abs(-term).term(),
            _ => Atom::Abs(term.clone()).term(),
        }
    }

    pub fn floor(&self, term: &Term) -> Term {
        let (constant, parts) = term.split_constant();
        let whole = parts.iter().filter(|part| self.is_integer(&part.term()));
        let whole = Term::sum(whole.cloned()) + Term::constant(constant.floor());
        let rest = term - &whole;
        let range = self.range(&rest).interval;
        // The lower end may have been rounded to just below an integer.
        for shift in [0, 1] {
            if range.magnitude() < i64::from(self.at.bits())
                && let Some(k) = range.floor().lo().to_rational()
                && let k = Term::constant(k) + Term::int(shift)
                && self.nonnegative(&(&rest - &k))
                && self.positive(&(&k + Term::int(1) - &rest))
            {
                return whole + k;
            }
        }
        whole + Atom::Floor(rest).term()
    }

    /// If `expand`, (n + c)! is written with n!.
    pub fn factorial(&self, n: &Term, expand: bool) -> Term {
        if let Some(n @ 0..) = small_integer(n, MAX_FACTORIAL.into()) {
            return Term::constant((1..=n).map(BigInt::from).product::<BigInt>().into());
        }
        let shift = Term::constant(n.split_constant().0);
        let base = n - &shift;
        match small_integer(&shift, MAX_SHIFT).filter(|_| expand && !base.is_zero()) {
            Some(c @ ..0) => Atom::Factorial(base.clone()).term() * falling(&base, -c).raised(-1),
            Some(c) if self.nonnegative(&base) => Atom::Factorial(base).term() * falling(n, c),
            _ => Atom::Factorial(n.clone()).term(),
        }
    }

    /// n (n − 1) ⋯ (n − k + 1) / k! for k ≥ 0, and 0 for k < 0.
    pub fn binom(&self, n: &Term, k: &Term, expand: bool) -> Term {
        let (rest, natural) = (n - k, self.nonnegative(n));
        let over = |k: &Term| self.factorial(k, expand).raised(-1);
        let limit = if n.as_constant().is_some() { 10 * MAX_SHIFT } else { MAX_SHIFT };
        if self.positive(&-k) || (natural && self.positive(&-&rest)) {
            Term::int(0)
        } else if let Some(count @ 0..) = small_integer(k, limit) {
            falling(n, count) * over(k)
        } else if let (true, Some(count @ 0..)) = (natural, small_integer(&rest, limit)) {
            falling(n, count) * over(&rest)
        } else if self.nonnegative(k) && self.nonnegative(&rest) {
            self.factorial(n, expand) * over(k) * over(&rest)
        } else {
            Atom::Binom(n.clone(), k.clone()).term()
        }
    }
}
