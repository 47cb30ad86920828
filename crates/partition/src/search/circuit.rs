//! The trace of a count, from which each model can be read back.

use std::ops::Range;

use malachite::base::num::arithmetic::traits::{DivAssignMod, DivExact};
use malachite::base::num::basic::traits::{One, Zero};
use malachite::base::num::logic::traits::BitAccess;

use super::learner::LemmaId;
use orthant_cnf::{Assignment, Lit, Var};
use orthant_numeric::number::Natural;

/// A component's place in its circuit, which is after that of every component inside it.
pub(super) type ComponentId = u32;

/// The models below a node: fixed literals, times free variables, times independent components.
/// With no models it has one component without any, or none at all after a conflict.
#[derive(Default)]
pub(super) struct Product {
    /// The fixed literals that lemmas gave.
    pub implied: Box<[(Lit, LemmaId)]>,
    pub count: Natural,
    fixed: Range<u32>,
    free: Range<u32>,
    parts: Range<u32>,
}

/// Variables that open clauses connect.
pub(super) struct Component {
    pub lit: Lit,
    /// One for `lit` true and one for false; or one alone, where lemmas fix some variables.
    pub cases: Box<[Product]>,
    pub count: Natural,
}

/// The models of one problem.
#[derive(Default)]
pub(super) struct Circuit {
    pub variables: usize,
    pub root: Product,
    pub components: Vec<Component>,
    /// Literals, variables and components, as the products' ranges say.
    pool: Vec<u32>,
}

impl Circuit {
    pub fn new(variables: usize) -> Self {
        Self { variables, ..Self::default() }
    }

    pub fn product(&mut self, fixed: &[Lit], free: &[Var], parts: &[ComponentId]) -> Product {
        let counts = parts.iter().map(|&id| &self.components[id as usize].count);
        let count = counts.product::<Natural>() << free.len();
        let fixed = self.store(fixed.iter().map(|lit| lit.index() as u32));
        let free = self.store(free.iter().map(|var| var.index() as u32));
        let parts = self.store(parts.iter().copied());
        Product { implied: Box::default(), count, fixed, free, parts }
    }

    pub fn component(&mut self, lit: Lit, cases: Box<[Product]>) -> ComponentId {
        let count = cases.iter().map(|case| &case.count).sum();
        self.components.push(Component { lit, cases, count });
        self.components.len() as ComponentId - 1
    }

    fn store(&mut self, items: impl Iterator<Item = u32>) -> Range<u32> {
        let start = self.pool.len() as u32;
        self.pool.extend(items);
        start..self.pool.len() as u32
    }

    fn stored(&self, range: &Range<u32>) -> &[u32] {
        &self.pool[range.start as usize..range.end as usize]
    }

    pub fn parts(&self, product: &Product) -> &[ComponentId] {
        self.stored(&product.parts)
    }

    pub fn count(&self) -> &Natural {
        &self.root.count
    }

    pub fn bytes(&self) -> usize {
        let component = size_of::<Component>() + 2 * size_of::<Product>();
        size_of::<Self>() + size_of_val(&*self.pool) + component * self.components.len()
    }

    /// The model at `rank`, which is below the count.
    pub fn model(&self, rank: Natural) -> Assignment {
        let mut values = vec![false; self.variables];
        self.write_model(&self.root, rank, &mut values);
        values.into()
    }

    pub fn write_model(&self, product: &Product, mut rank: Natural, values: &mut [bool]) {
        for &lit in self.stored(&product.fixed) {
            let lit = Lit::from_index(lit as usize);
            values[lit.var().index()] = lit.is_positive();
        }
        for (bit, &var) in (0..).zip(self.stored(&product.free)) {
            values[var as usize] = rank.get_bit(bit);
        }
        rank >>= product.free.len();
        for &id in self.parts(product) {
            let Component { cases, count, .. } = &self.components[id as usize];
            match rank.div_assign_mod(count) {
                digit if digit < cases[0].count => self.write_model(&cases[0], digit, values),
                digit => self.write_model(&cases[1], digit - &cases[0].count, values),
            }
        }
    }

    /// Adds to each variable's total the number of models in which it is true.
    pub fn add_marginals(&self, totals: &mut [Natural]) {
        // For each component, the number of ways to complete one of its models.
        let mut completions = vec![Natural::ZERO; self.components.len()];
        let mut visit = |product: &Product, ways: &Natural, completions: &mut [Natural]| {
            let models = ways * &product.count;
            if models == 0 {
                return;
            }
            let fixed = self.stored(&product.fixed).iter().map(|&l| Lit::from_index(l as usize));
            fixed.filter(|lit| lit.is_positive()).for_each(|l| totals[l.var().index()] += &models);
            self.stored(&product.free).iter().for_each(|&v| totals[v as usize] += &models >> 1u8);
            for id in self.parts(product).iter().map(|&id| id as usize) {
                completions[id] += (&models).div_exact(&self.components[id].count);
            }
        };
        visit(&self.root, &Natural::ONE, &mut completions);
        for component in self.components.iter().rev() {
            let ways = completions.pop().expect("there is one for each component");
            component.cases.iter().for_each(|case| visit(case, &ways, &mut completions));
        }
    }
}
