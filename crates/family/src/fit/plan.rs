//! Each moment that score matching needs, as the product of two entries of a small table.
//!
//! The table holds the monomials of degree below d, and each xᵢ^d. Write a monomial of degree at
//! most 2(d−1) as a sorted word of that length, padded in front with the letter "1". Its two halves
//! are in the table, and the first ends no later than the second starts. So these moments fall into
//! one rectangle of pairs per letter, and each occurs once. The base measure adds one more rectangle.

use pulp::{Arch, Simd, WithSimd};

use crate::basis::Basis;
use crate::frame::Frame;
use orthant_numeric::poly::Monomial;

/// All products of an entry in `left` and one in `right`.
pub(super) struct Tile {
    pub left: Vec<usize>,
    pub right: Vec<usize>,
}

/// The largest tile whose sums and operands stay in this machine's registers.
fn tile_shape() -> (usize, usize) {
    struct Registers;
    impl WithSimd for Registers {
        type Output = usize;

        fn with_simd<S: Simd>(self, _: S) -> usize {
            S::REGISTER_COUNT
        }
    }
    if Arch::new().dispatch(Registers) >= 32 { (6, 4) } else { (4, 3) }
}

pub(super) struct Plan {
    pub vars: usize,
    /// 1, the variables, the other monomials of degree below d, and last each xᵢ^d.
    pub table: Vec<Monomial>,
    /// For each entry after the variables, two earlier entries whose product it is.
    pub factors: Vec<(usize, usize)>,
    pub tiles: Vec<Tile>,
}

impl Plan {
    pub fn new(basis: &Basis) -> Self {
        let vars = basis.family.vars();
        let degree = basis.family.degree();
        let lower = basis.lower();
        let tops = (0..vars).map(|var| Monomial::power(var, degree));
        let table: Vec<_> = lower.iter().cloned().chain(tops).collect();
        let factors_of = |monomial| {
            let by =
                basis.gradient(basis.monomials.binary_search(monomial).expect("degree ≤ d"))[0];
            (by.lower, 1 + by.var)
        };
        let factors = table[1 + vars..].iter().map(factors_of).collect();

        let letter = |power: Option<(usize, u32)>| power.map_or(0, |(var, _)| 1 + var);
        let is_full = |m: &Monomial| m.degree() + 1 == degree;
        let first = |m: &Monomial| letter(m.powers().next().filter(|_| is_full(m)));
        let last = |m: &Monomial| letter(m.powers().next_back());
        let those = |keep: &dyn Fn(&Monomial) -> bool| -> Vec<usize> {
            (0..lower.len()).filter(|&index| keep(&lower[index])).collect()
        };
        let halves = |at| (those(&|m| last(m) == at), those(&|m| first(m) >= at));
        let mut rectangles: Vec<_> = (0..=vars).map(halves).collect();
        rectangles.push(((lower.len()..table.len()).collect(), those(&is_full)));
        if degree == 1 {
            // The frame needs the variances.
            rectangles.extend((1..=vars).map(|index| (vec![index], vec![index])));
        }

        let (height, width) = tile_shape();
        let mut tiles = Vec::new();
        for (left, right) in &rectangles {
            for left in left.chunks(height) {
                let tile = |right: &[usize]| Tile { left: left.to_vec(), right: right.to_vec() };
                tiles.extend(right.chunks(width).map(tile));
            }
        }
        Self { vars, table, factors, tiles }
    }

    /// The pair of entries behind each moment, in the order of the sums.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.tiles.iter().flat_map(|Tile { left, right }| {
            left.iter().flat_map(move |&a| right.iter().map(move |&b| (a, b)))
        })
    }

    /// The monomial of each moment, in the order of the sums.
    pub fn moments(&self) -> impl Iterator<Item = Monomial> {
        self.pairs().map(|(a, b)| &self.table[a] * &self.table[b])
    }

    /// Evaluates the table on up to `stride` rows. Entry k fills `values[k * stride..]`, with zeros
    /// after the last row.
    #[inline(always)]
    pub fn evaluate(&self, frame: &Frame, rows: &[f64], values: &mut [f64], stride: usize) {
        let count = rows.len() / self.vars;
        if count < stride {
            values[..(1 + self.vars) * stride].fill(0.0);
        }
        values[..count].fill(1.0);
        for var in 0..self.vars {
            let centre = frame.centre[var];
            let factor = frame.scale[var].recip();
            let entry = &mut values[(1 + var) * stride..][..stride];
            for (y, row) in entry.iter_mut().zip(rows.chunks_exact(self.vars)) {
                *y = (row[var] - centre) * factor;
            }
        }
        for (index, &(a, b)) in (1 + self.vars..).zip(&self.factors) {
            let (known, rest) = values.split_at_mut(index * stride);
            let (a, b) = (&known[a * stride..][..stride], &known[b * stride..][..stride]);
            for ((product, a), b) in rest[..stride].iter_mut().zip(a).zip(b) {
                *product = a * b;
            }
        }
    }
}
