//! The two norms of Lemma 4.2, for an expansion.
//!
//! The change of basis uses the Legendre polynomials scaled to be monic: x = u₁, x² = u₂ + 1/3,
//! x³ = u₃ + 3u₁/5 and x⁴ = u₄ + 6u₂/7 + 1/5. A block keeps its coefficients, and passes a third
//! of each to the block without a variable that it squares. With at most 10⁸ clauses every sum
//! below stays under 2¹¹⁰.

use malachite::base::num::arithmetic::traits::Square;
use rayon::slice::ParallelSliceMut;

use super::blocks::Blocks;
use super::compact::Compact;
use super::parameters::Parameters;
use orthant_cnf::Var;
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::Rational;

/// A common denominator of the Legendre coefficients.
const SCALE: i64 = 27 * 35;
/// A common denominator of the squared norms of the basis.
const UNIT: i64 = 45 * 45 * 45 * 49;
/// E u_k² for k = 1, …, 4.
const SQUARED_NORMS: [(i64, i64); 4] = [(1, 3), (4, 45), (4, 175), (64, 11025)];

/// `UNIT`·E u² for each slot of a block of two or three variables.
fn joint_weights<const SLOTS: usize>() -> [i64; SLOTS] {
    std::array::from_fn(|slot| {
        let factors = (0..SLOTS.ilog2()).map(|i| SQUARED_NORMS[slot >> i & 1]);
        factors.fold(UNIT, |weight, (p, q)| weight / q * p)
    })
}

/// A weighted sum of (αh + βg)², as a quadratic form in α and β.
#[derive(Default)]
struct Squares {
    hh: i128,
    hg: i128,
    gg: i128,
}

impl Squares {
    #[inline]
    fn add(&mut self, weight: i64, h: i64, g: i64) {
        let [weight, h, g] = [weight, h, g].map(i128::from);
        self.hh += h * h * weight;
        self.hg += h * g * weight;
        self.gg += g * g * weight;
    }

    fn value(self, Parameters { alpha, beta }: &Parameters) -> Rational {
        let [hh, hg, gg] = [self.hh, 2 * self.hg, self.gg].map(Rational::from);
        alpha * (alpha * hh + beta * hg) + beta.square() * gg
    }
}

/// `SCALE` times the Legendre coefficients in at most two variables.
struct Legendre {
    constant: i64,
    singles: Vec<[i64; 4]>,
    /// Row for row as in the blocks.
    pairs: Vec<[i64; 4]>,
}

impl Legendre {
    fn new(blocks: &Blocks, budget: &Budget) -> Result<Self, Limit> {
        let mut meter = budget.meter();
        let part = |c: i32, divisor: i64| i64::from(c) * (SCALE / divisor);
        let mut constant = part(blocks.constant, 1);
        let mut singles = Vec::with_capacity(blocks.singles.len());
        for &[x, x2, x3, x4] in &blocks.singles {
            constant += part(x2, 3) + part(x4, 5);
            let (u1, u2) = (part(x, 1) + 3 * part(x3, 5), part(x2, 1) + 6 * part(x4, 7));
            singles.push([u1, u2, part(x3, 1), part(x4, 1)]);
        }
        let mut pairs = Vec::with_capacity(blocks.pairs.rows.len());
        for (a, &[b], block) in blocks.pairs.iter() {
            meter.spend(2)?;
            pairs.push(block.map(|c| part(c, 1)));
            constant += part(block[0b11], 9);
            for k in 0..2 {
                singles[a.index()][k] += part(block[0b10 | k], 3);
                singles[b.index()][k] += part(block[0b01 | k << 1], 3);
            }
        }
        let mut pass_on = |x: Var, y: Var, coefficients: [i32; 4]| {
            let row = blocks.pairs.find(x, [y]).expect("a clause brings all of its pairs");
            (0..4).for_each(|k| pairs[row][k] += part(coefficients[k], 3));
        };
        let mut last_pairs = Vec::with_capacity(blocks.triples.rows.len());
        for (a, &[b, c], block) in blocks.triples.iter() {
            meter.spend(10)?;
            constant += part(block[0b111], 27);
            for k in 0..2 {
                singles[a.index()][k] += part(block[0b110 | k], 9);
                singles[b.index()][k] += part(block[0b101 | k << 1], 9);
                singles[c.index()][k] += part(block[0b011 | k << 2], 9);
            }
            pass_on(a, b, [4, 5, 6, 7].map(|slot| block[slot]));
            pass_on(a, c, [2, 3, 6, 7].map(|slot| block[slot]));
            last_pairs.push((b, c, [1, 3, 5, 7].map(|slot| block[slot])));
        }
        // Sorting costs far less than the cache misses that it saves.
        last_pairs.par_sort_unstable_by_key(|&(b, _, _)| b);
        last_pairs.into_iter().for_each(|(b, c, coefficients)| pass_on(b, c, coefficients));
        Ok(Self { constant, singles, pairs })
    }
}

impl Compact {
    /// ‖F_C‖²_mon, the sum of the squared coefficients.
    pub(super) fn monomial_norm_squared(&self) -> Rational {
        let mut sum = Squares::default();
        sum.add(1, self.h.constant.into(), self.g.constant.into());
        self.singles().for_each(|(_, _, (h, g))| sum.add(1, h.into(), g.into()));
        self.h.joint_coefficients().for_each(|h| sum.add(1, h.into(), 0));
        sum.value(&self.parameters)
    }

    /// E F_C², for x uniform on [−1, 1]ⁿ, by Parseval's identity.
    pub(super) fn l2_norm_squared(&self, budget: &Budget) -> Result<Rational, Limit> {
        let (h, g) = (Legendre::new(&self.h, budget)?, Legendre::new(&self.g, budget)?);
        let mut sum = Squares::default();
        sum.add(UNIT, h.constant, g.constant);
        let weights = SQUARED_NORMS.map(|(p, q)| UNIT / q * p);
        for (h, g) in h.singles.iter().zip(&g.singles) {
            (0..4).for_each(|k| sum.add(weights[k], h[k], g[k]));
        }
        let weights = joint_weights::<4>();
        for block in &h.pairs {
            (0..4).for_each(|k| sum.add(weights[k], block[k], 0));
        }
        let weights = joint_weights::<8>();
        for (_, block) in &self.h.triples.rows {
            (0..8).for_each(|k| sum.add(weights[k], SCALE * i64::from(block[k]), 0));
        }
        Ok(sum.value(&self.parameters) / Rational::from(UNIT * SCALE * SCALE))
    }
}
