//! Linear systems in rationals, by Dixon's p-adic lifting.
//!
//! The matrix is factored once, modulo a prime. Each further digit of the solution then costs one
//! product of the matrix with a vector of words.

use malachite::base::num::arithmetic::traits::{
    DivExactAssign, DivMod, Lcm, Mod, ModInverse, ModMul, ModSub, Pow, SubMulAssign,
};
use malachite::base::num::conversion::traits::{Digits, ExactFrom};
use malachite::base::num::factorization::traits::IsPrime;
use malachite::base::num::logic::traits::SignificantBits;
use rayon::prelude::*;

use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::{Integer, Natural, Rational};

/// Small enough for a row's products to add up in 128 bits.
const PRIME_BITS: u64 = 56;

/// Solves the system whose augmented rows are `rows`, or gives `None` if it is singular.
pub(crate) fn solve_exactly(
    rows: &[Vec<Rational>],
    budget: &Budget,
) -> Result<Option<Vec<Rational>>, Limit> {
    let rows: Vec<_> = rows.iter().map(|row| over_common_denominator(row).0).collect();
    // The first column that depends on those before it is the right side, unless the matrix is
    // singular. An unlucky prime sees a dependence that the exact check then denies.
    for prime in ((1u64 << PRIME_BITS)..).filter(IsPrime::is_prime) {
        let factors = Factors::new(&rows, prime);
        let (numerators, denominator) = factors.lift(&rows, budget)?;
        let rank = numerators.len();
        let holds = |row: &Vec<Integer>| {
            let left: Integer = row.iter().zip(&numerators).map(|(a, x)| a * x).sum();
            left == &row[rank] * &denominator
        };
        if rows.par_iter().all(holds) {
            let value = |top| Rational::from_integers_ref(top, &denominator);
            return Ok((rank == rows.len()).then(|| numerators.par_iter().map(value).collect()));
        }
    }
    unreachable!("a determinant has finitely many prime factors")
}

/// LU factors, modulo a prime, of the leading columns that are independent there.
struct Factors {
    prime: u64,
    /// The original number of each pivot's row.
    pivots: Vec<usize>,
    /// L below the diagonal, U above it, and the inverse of U's diagonal on it.
    entries: Vec<Vec<u64>>,
}

fn residue(value: &Integer, prime: u64) -> u64 {
    u64::exact_from(&value.mod_op(Integer::from(prime)))
}

impl Factors {
    fn new(rows: &[Vec<Integer>], prime: u64) -> Self {
        let reduce = |row: &Vec<Integer>| row.iter().map(|a| residue(a, prime)).collect();
        let mut entries: Vec<Vec<u64>> = rows.iter().map(reduce).collect();
        let mut pivots: Vec<_> = (0..rows.len()).collect();
        for k in 0..rows.len() {
            let Some(found) = (k..rows.len()).find(|&i| entries[i][k] != 0) else {
                pivots.truncate(k);
                break;
            };
            entries.swap(k, found);
            pivots.swap(k, found);
            let (pivot, below) = entries[k..].split_first_mut().expect("k is a row");
            pivot[k] = pivot[k].mod_inverse(prime).expect("the modulus is prime");
            for row in below {
                let factor = row[k].mod_mul(pivot[k], prime);
                row[k] = factor;
                for (entry, above) in row.iter_mut().zip(&*pivot).skip(k + 1) {
                    *entry = entry.mod_sub(factor.mod_mul(*above, prime), prime);
                }
            }
        }
        Self { prime, pivots, entries }
    }

    fn solve(&self, mut x: Vec<u64>) -> Vec<u64> {
        let dot = |a: &[u64], b: &[u64]| {
            let sum: u128 = a.iter().zip(b).map(|(&a, &b)| u128::from(a) * u128::from(b)).sum();
            (sum % u128::from(self.prime)) as u64
        };
        for i in 0..x.len() {
            x[i] = x[i].mod_sub(dot(&self.entries[i], &x[..i]), self.prime);
        }
        for i in (0..x.len()).rev() {
            let rest = x[i].mod_sub(dot(&self.entries[i][i + 1..], &x[i + 1..]), self.prime);
            x[i] = rest.mod_mul(self.entries[i][i], self.prime);
        }
        x
    }

    /// The combination of the factored columns that gives the next one in the pivots' rows, as
    /// numerators and their denominator.
    fn lift(
        &self,
        rows: &[Vec<Integer>],
        budget: &Budget,
    ) -> Result<(Vec<Integer>, Integer), Limit> {
        let rank = self.pivots.len();
        let prime = Integer::from(self.prime);
        let rows: Vec<_> = self.pivots.iter().map(|&i| &rows[i][..=rank]).collect();
        // Hadamard's bound on every determinant in Cramer's rule.
        let length = |row: &&[Integer]| row.iter().map(|a| a * a).sum::<Integer>();
        let bits: u64 = rows.iter().map(|row| length(row).significant_bits().div_ceil(2)).sum();
        let steps = (2 * bits + 1).div_ceil(PRIME_BITS);

        let mut remainders: Vec<_> = rows.iter().map(|row| row[rank].clone()).collect();
        let mut digits = Vec::new();
        let mut meter = budget.meter();
        for _ in 0..steps {
            meter.spend(rank as u64 * (rank as u64 + bits / 256))?;
            let next = self.solve(remainders.iter().map(|r| residue(r, self.prime)).collect());
            let words: Vec<_> = next.iter().map(|&digit| Integer::from(digit)).collect();
            remainders.par_iter_mut().zip(&rows).with_min_len(16).for_each(|(remainder, row)| {
                row.iter().zip(&words).for_each(|(a, digit)| remainder.sub_mul_assign(a, digit));
                remainder.div_exact_assign(&prime);
            });
            digits.push(next);
        }

        let modulus = prime.pow(steps);
        let mut numerators = Vec::<Integer>::new();
        let mut denominator = Integer::from(1);
        for i in 0..rank {
            let value = Natural::from_digits_asc(&self.prime, digits.iter().map(|all| all[i]));
            let value = Integer::from(value.expect("digits are residues")) * &denominator;
            let (top, bottom) = reconstruct(value.mod_op(&modulus), &modulus, bits, budget)?;
            numerators.iter_mut().for_each(|numerator| *numerator *= &bottom);
            numerators.push(top);
            denominator *= bottom;
        }
        Ok((numerators, denominator))
    }
}

/// The fraction with at most `bits` bits above the line that equals `value` modulo `modulus`.
fn reconstruct(
    value: Integer,
    modulus: &Integer,
    bits: u64,
    budget: &Budget,
) -> Result<(Integer, Integer), Limit> {
    let mut before = (modulus.clone(), Integer::from(0));
    let mut now = (value, Integer::from(1));
    while now.0.significant_bits() > bits {
        budget.check_time()?;
        let (quotient, remainder) = before.0.div_mod(&now.0);
        before.1.sub_mul_assign(quotient, &now.1);
        before = std::mem::replace(&mut now, (remainder, before.1));
    }
    Ok(now)
}

/// The numerators of `values` over their least common denominator, and that denominator.
pub(crate) fn over_common_denominator(values: &[Rational]) -> (Vec<Integer>, Rational) {
    let common = values.iter().fold(Natural::from(1u32), |all, x| all.lcm(x.denominator_ref()));
    let common = Rational::from(common);
    let numerator = |x| Integer::try_from(x * &common).expect("no denominator is left");
    (values.iter().map(numerator).collect(), common)
}
