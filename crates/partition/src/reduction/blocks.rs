//! A compact form for H and G: integer coefficients, grouped by the variables of their monomials.
//!
//! A set of variables has one block of coefficients. For one variable, slot k holds x^(k+1), up to
//! x⁴. For two or three, bit i of the slot tells whether the i-th variable is squared.

use orthant_cnf::{Assignment, Var};
use orthant_numeric::poly::{Monomial, Polynomial};

/// The blocks of the sets of `OTHERS + 1` variables, in ascending order.
#[derive(Clone, Debug, Default)]
pub(super) struct Table<const OTHERS: usize, const SLOTS: usize> {
    /// Where the rows of each least variable start, and where the last ones end.
    pub starts: Vec<u32>,
    pub rows: Vec<([Var; OTHERS], [i32; SLOTS])>,
}

impl<const OTHERS: usize, const SLOTS: usize> Table<OTHERS, SLOTS> {
    #[inline]
    pub fn find(&self, least: Var, others: [Var; OTHERS]) -> Option<usize> {
        let &[start, end] = self.starts.get(least.index()..)?.first_chunk()?;
        let rows = &self.rows[start as usize..end as usize];
        Some(start as usize + rows.binary_search_by_key(&others, |row| row.0).ok()?)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Var, &[Var; OTHERS], &[i32; SLOTS])> {
        self.starts.windows(2).enumerate().flat_map(|(least, range)| {
            let rows = &self.rows[range[0] as usize..range[1] as usize];
            rows.iter().map(move |(others, block)| (Var::new(least), others, block))
        })
    }

    fn block_mut(&mut self, least: Var, others: [Var; OTHERS]) -> Option<&mut [i32]> {
        self.find(least, others).map(|row| &mut self.rows[row].1[..])
    }

    fn terms(&self) -> impl Iterator<Item = (Monomial, i32)> {
        self.iter().flat_map(|(least, others, block)| {
            (0u32..).zip(block).filter(|&(_, &c)| c != 0).map(move |(slot, &c)| {
                let variables = std::iter::once(&least).chain(others).zip(0..);
                (Monomial::from_powers(variables.map(|(v, i)| (v.index(), 1 + (slot >> i & 1)))), c)
            })
        })
    }

    fn value_at(&self, vertex: &Assignment) -> i64 {
        let value = |(least, others, block): (Var, &[Var; OTHERS], &[i32; SLOTS])| {
            let variables = std::iter::once(&least).chain(others).zip(0..);
            let negative: usize = variables.map(|(&v, i)| usize::from(!vertex.value(v)) << i).sum();
            let sign = |slot: usize| 1 - 2 * i64::from((negative & !slot).count_ones() & 1);
            (0..SLOTS).map(|slot| sign(slot) * i64::from(block[slot])).sum::<i64>()
        };
        self.iter().map(value).sum()
    }
}

/// A polynomial in blocks. With m clauses no coefficient of H exceeds 8m, which fits 32 bits.
#[derive(Clone, Debug, Default)]
pub(super) struct Blocks {
    pub constant: i32,
    pub singles: Vec<[i32; 4]>,
    pub pairs: Table<1, 4>,
    pub triples: Table<2, 8>,
}

impl Blocks {
    /// The coefficients of the monomials in two or three variables.
    pub fn joint_coefficients(&self) -> impl Iterator<Item = i32> {
        let pairs = self.pairs.rows.iter().flat_map(|row| row.1);
        pairs.chain(self.triples.rows.iter().flat_map(|row| row.1))
    }

    /// The non-zero terms in two or three variables.
    pub fn joint_terms(&self) -> impl Iterator<Item = (Monomial, i32)> {
        self.pairs.terms().chain(self.triples.terms())
    }

    /// The largest degree of a term in two or three variables.
    pub fn joint_degree(&self) -> u32 {
        fn degree(variables: u32, block: &[i32]) -> u32 {
            let of_slot =
                |(slot, &c): (u32, _)| if c == 0 { 0 } else { variables + slot.count_ones() };
            (0..).zip(block).map(of_slot).fold(0, u32::max)
        }
        let pairs = self.pairs.rows.iter().map(|row| degree(2, &row.1));
        pairs.chain(self.triples.rows.iter().map(|row| degree(3, &row.1))).fold(0, u32::max)
    }

    /// The value at a vertex of the cube, from every coefficient.
    pub fn value_at(&self, vertex: &Assignment) -> i64 {
        let single = |(block, &value): (&[i32; 4], &bool)| {
            let [x, x2, x3, x4] = block.map(i64::from);
            x2 + x4 + if value { x + x3 } else { -x - x3 }
        };
        let singles: i64 = self.singles.iter().zip(vertex.values()).map(single).sum();
        i64::from(self.constant)
            + singles
            + self.pairs.value_at(vertex)
            + self.triples.value_at(vertex)
    }

    /// Subtracts `stencil` in the ascending `variables`. Fails if a term has no block here.
    pub fn subtract(&mut self, stencil: &Stencil, variables: &[Var; 3]) -> Option<()> {
        for (places, coefficients) in &stencil.0 {
            let v = |k: usize| variables[places[k]];
            let block = match places.len() {
                0 => std::slice::from_mut(&mut self.constant),
                1 => self.singles.get_mut(v(0).index())?,
                2 => self.pairs.block_mut(v(0), [v(1)])?,
                _ => self.triples.block_mut(v(0), [v(1), v(2)])?,
            };
            block.iter_mut().zip(coefficients).for_each(|(c, taken)| *c -= taken);
        }
        Some(())
    }
}

/// A polynomial in x1, x2 and x3, laid out in blocks so that it subtracts quickly in any variables.
#[derive(Clone, Debug)]
pub struct Stencil(Vec<(Vec<usize>, [i32; 8])>);

impl Stencil {
    /// The terms whose least variable is x1 (with the constant), x2 and x3. `None` if one of them
    /// does not fit a block.
    pub fn by_least_variable(polynomial: &Polynomial) -> Option<[Self; 3]> {
        let mut parts: [std::collections::BTreeMap<_, [i32; 8]>; 3] = Default::default();
        for (monomial, coefficient) in polynomial.terms() {
            let (places, exponents): (Vec<_>, Vec<_>) = monomial.powers().unzip();
            let slot = match exponents[..] {
                [] => 0,
                [a @ 1..=4] => a - 1,
                [a @ 1..=2, b @ 1..=2] => a - 1 + 2 * (b - 1),
                [a @ 1..=2, b @ 1..=2, c @ 1..=2] => a - 1 + 2 * (b - 1) + 4 * (c - 1),
                _ => return None,
            };
            let blocks = parts.get_mut(places.first().copied().unwrap_or(0))?;
            blocks.entry(places).or_default()[slot as usize] = coefficient.try_into().ok()?;
        }
        Some(parts.map(|blocks| Self(blocks.into_iter().collect())))
    }
}
