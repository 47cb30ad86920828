//! Expands H and G from their closed forms, without multiplying polynomials.
//!
//! A literal's factor is x² ∓ 2x + 1, so each subset of a clause adds to one block: the product of
//! ∓2 over the variables that are not squared.

use super::blocks::{Blocks, Table};
use orthant_cnf::{Formula, Lit, Var};
use orthant_numeric::budget::{Limit, Meter};

/// G = Σ (1 − 2x² + x⁴).
pub(super) fn wells(variables: usize) -> Blocks {
    Blocks {
        constant: variables as i32,
        singles: vec![[0, -2, 0, 1]; variables],
        ..Blocks::default()
    }
}

/// H, the sum over the clauses of the product of their literals' factors.
pub(super) fn clauses(formula: &Formula, meter: &mut Meter) -> Result<Blocks, Limit> {
    let mut singles = vec![[0; 4]; formula.variables()];
    for &lit in formula.clauses().iter().flat_map(|clause| clause.iter()) {
        let block = &mut singles[lit.var().index()];
        block[0] += linear(lit);
        block[1] += 1;
    }
    let pairs = table(formula, meter, |clause, add| match *clause {
        [a, b] => add(a, [b]),
        [a, b, c] => [(a, b), (a, c), (b, c)].into_iter().for_each(|(x, y)| add(x, [y])),
        _ => {}
    })?;
    let triples = table(formula, meter, |clause, add| {
        if let [a, b, c] = *clause {
            add(a, [b, c]);
        }
    })?;
    Ok(Blocks { constant: formula.clauses().len() as i32, singles, pairs, triples })
}

fn linear(lit: Lit) -> i32 {
    if lit.is_negative() { 2 } else { -2 }
}

/// Sorts the subsets of one size by counting their least variables, and merges equal ones.
fn table<const OTHERS: usize, const SLOTS: usize>(
    formula: &Formula,
    meter: &mut Meter,
    subsets: impl Fn(&[Lit], &mut dyn FnMut(Lit, [Lit; OTHERS])),
) -> Result<Table<OTHERS, SLOTS>, Limit> {
    let mut ends = vec![0u32; formula.variables()];
    for clause in formula.clauses() {
        subsets(clause, &mut |least, _| ends[least.var().index()] += 1);
    }
    let total = ends.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
    let mut sorted = vec![(Lit::default(), [Lit::default(); OTHERS]); total as usize];
    for clause in formula.clauses() {
        meter.spend(5)?;
        subsets(clause, &mut |least, others| {
            let end = &mut ends[least.var().index()];
            sorted[*end as usize] = (least, others);
            *end += 1;
        });
    }

    let mut table = Table { starts: vec![0], rows: Vec::with_capacity(sorted.len()) };
    let variables = |subset: &(Lit, [Lit; OTHERS])| -> [Var; OTHERS] { subset.1.map(Lit::var) };
    let mut start = 0;
    for end in ends {
        let bucket = &mut sorted[start..end as usize];
        meter.spend(1 + 3 * bucket.len() as u64)?;
        bucket.sort_unstable_by_key(variables);
        for equal in bucket.chunk_by(|a, b| variables(a) == variables(b)) {
            let mut block = [0; SLOTS];
            equal.iter().for_each(|&(least, others)| add_product(&mut block, least, &others));
            table.rows.push((variables(&equal[0]), block));
        }
        table.starts.push(table.rows.len() as u32);
        start = end as usize;
    }
    Ok(table)
}

#[inline]
fn add_product(block: &mut [i32], least: Lit, others: &[Lit]) {
    for (slot, coefficient) in block.iter_mut().enumerate() {
        let factor = |i: usize, lit: Lit| if slot >> i & 1 == 1 { 1 } else { linear(lit) };
        let rest = others.iter().enumerate().map(|(i, &lit)| factor(i + 1, lit));
        *coefficient += factor(0, least) * rest.product::<i32>();
    }
}
