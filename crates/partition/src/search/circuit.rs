//! The trace of a count, from which each model can be read back.

use std::ops::Range;

use malachite::base::num::arithmetic::traits::{DivAssignMod, DivExact};
use malachite::base::num::basic::traits::{One, Zero};
use malachite::base::num::logic::traits::BitAccess;

use super::table::Table;
use orthant_cnf::{LemmaId, Lit, Var};
use orthant_numeric::number::Natural;

/// A component's place in its circuit, which is after that of every component inside it.
pub type ComponentId = u32;

/// The models below a node: fixed literals, times free variables, times independent components.
/// With no models it has one component without any, or none at all after a conflict.
#[derive(Default)]
pub struct Product {
    /// The fixed literals that lemmas gave.
    pub implied: Box<[(Lit, LemmaId)]>,
    pub count: Natural,
    fixed: Range<u32>,
    free: Range<u32>,
    parts: Range<u32>,
}

/// Variables that open clauses connect.
pub struct Component {
    /// A literal of one of them.
    pub lit: Lit,
    pub body: Body,
    pub count: Natural,
}

pub enum Body {
    /// One for the literal true and one for false; or one alone, where lemmas fix some variables.
    Cases(Box<[Product]>),
    /// A truth table, which is rebuilt when needed since its clauses take far less memory.
    Table { variables: Range<u32>, clauses: Range<u32> },
}

/// The models of one problem.
#[derive(Default)]
pub struct Circuit {
    pub root: Product,
    pub components: Vec<Component>,
    /// Literals, variables, components and the clauses of tables, as the ranges say.
    pool: Vec<u32>,
}

impl Circuit {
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
        self.push(Component { lit, body: Body::Cases(cases), count })
    }

    pub fn table(&mut self, variables: &[Var], clauses: &[u32], count: u32) -> ComponentId {
        let body = Body::Table {
            variables: self.store(variables.iter().map(|var| var.index() as u32)),
            clauses: self.store(clauses.iter().copied()),
        };
        self.push(Component { lit: variables[0].positive(), body, count: count.into() })
    }

    fn push(&mut self, component: Component) -> ComponentId {
        self.components.push(component);
        self.components.len() as ComponentId - 1
    }

    fn rebuild(&self, variables: &Range<u32>, clauses: &Range<u32>) -> Table {
        let mut table = Table::default();
        table.fill(variables.len(), self.stored(clauses));
        table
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

    /// Writes the model at `rank`, which is below the count.
    pub fn write_model(&self, rank: Natural, values: &mut [bool]) {
        self.write_product(&self.root, rank, values);
    }

    /// The rank is a number in mixed radix, with a digit for each free variable and component.
    fn write_product(&self, product: &Product, mut rank: Natural, values: &mut [bool]) {
        for &lit in self.stored(&product.fixed) {
            let lit = Lit::from_index(lit as usize);
            values[lit.var().index()] = lit.is_positive();
        }
        for (bit, &var) in (0..).zip(self.stored(&product.free)) {
            values[var as usize] = rank.get_bit(bit);
        }
        rank >>= product.free.len();
        for &id in self.parts(product) {
            let Component { body, count, .. } = &self.components[id as usize];
            let digit = rank.div_assign_mod(count);
            match body {
                Body::Cases(cases) if digit < cases[0].count => {
                    self.write_product(&cases[0], digit, values);
                }
                Body::Cases(cases) => {
                    self.write_product(&cases[1], digit - &cases[0].count, values)
                }
                Body::Table { variables, clauses } => {
                    let rank = u32::try_from(&digit).expect("a table has few rows");
                    let row = self.rebuild(variables, clauses).row(rank);
                    for (place, &var) in self.stored(variables).iter().enumerate() {
                        values[var as usize] = row >> place & 1 == 1;
                    }
                }
            }
        }
    }

    /// Adds to each variable's total the number of models in which it is true.
    pub fn add_marginals(&self, totals: &mut [Natural]) {
        // For each component, the number of ways to complete one of its models. It is final by the
        // time that the component is reached, since only later ones hold it.
        let mut completions = vec![Natural::ZERO; self.components.len()];
        self.pass_down(&self.root, &Natural::ONE, &mut completions, totals);
        for component in self.components.iter().rev() {
            let ways = completions.pop().expect("there is one for each component");
            match &component.body {
                Body::Cases(cases) => {
                    cases.iter().for_each(|c| self.pass_down(c, &ways, &mut completions, totals));
                }
                Body::Table { variables, clauses } => {
                    let table = self.rebuild(variables, clauses);
                    for (place, &var) in self.stored(variables).iter().enumerate() {
                        totals[var as usize] += &ways * Natural::from(table.count_with(place));
                    }
                }
            }
        }
    }

    /// Accounts for a product, each of whose models can be completed in `ways`.
    fn pass_down(
        &self,
        product: &Product,
        ways: &Natural,
        completions: &mut [Natural],
        totals: &mut [Natural],
    ) {
        let models = ways * &product.count;
        if models == 0 {
            return;
        }
        let fixed = self.stored(&product.fixed).iter().map(|&lit| Lit::from_index(lit as usize));
        fixed.filter(|lit| lit.is_positive()).for_each(|lit| totals[lit.var().index()] += &models);
        self.stored(&product.free).iter().for_each(|&var| totals[var as usize] += &models >> 1u8);
        for id in self.parts(product).iter().map(|&id| id as usize) {
            completions[id] += (&models).div_exact(&self.components[id].count);
        }
    }
}
