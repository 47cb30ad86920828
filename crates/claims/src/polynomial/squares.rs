//! Writes a polynomial as Σ σₖhₖ + Σ λⱼgⱼ, where each σₖ is a sum of squares, each hₖ is a product of
//! hypotheses, and each gⱼ is zero on the domain.
//!
//! A semidefinite program finds the Gram matrices of the σₖ in floats. If they are positive definite,
//! they stay so when they are rounded to an exact solution. A tight inequality makes them singular: the
//! bases are then cut down to their ranges, which are guessed as fractions, and the search starts again.

use std::collections::{BTreeMap, BTreeSet};

use malachite::base::num::arithmetic::traits::Abs;

use super::matrix::Matrix;
use super::ring::{Ring, constant, is_homogeneous, simplest_near, to_float};
use super::sdp::{Entry, Problem};
use orthant_checker::claim::kernel::{Fact, Term};
use orthant_numeric::budget::Meter;
use orthant_numeric::number::Rational;
use orthant_numeric::poly::{Monomial, Polynomial};

/// The most monomials that an identity may have.
const MAX_MONOMIALS: usize = 340;
/// The most entries of all Gram matrices together.
const MAX_ENTRIES: usize = 4_000;
/// How far the degree of the identity may exceed that of the polynomial.
const MAX_EXCESS: u32 = 4;
/// How often the bases are cut down.
const MAX_REDUCTIONS: usize = 5;
/// A pivot below this is taken to be zero. A degenerate one falls only like the root of the duality gap.
const ZERO_PIVOT: f64 = 1e-4;
/// How far an entry of a range may be from the fraction that it is taken for, in turn.
const RANGE_TOLERANCES: [f64; 3] = [2e-3, 2e-4, 2e-5];
/// Every number is within 1/q² of some p/q. One that is within this much of that is seldom so by chance.
const COINCIDENCE: f64 = 0.03;
/// The denominators to which Gram matrices are rounded, in turn.
const GRIDS: [f64; 3] = [60.0, 60_480.0, 1e9];
/// The steps of the budget for one operation on fractions.
const STEPS_PER_TERM: u64 = 60;

/// One σₖhₖ: the squares are those of combinations of `basis`.
#[derive(Clone)]
struct Block {
    multiplier: Polynomial,
    /// The multiplier as a product of hypotheses.
    product: Term,
    basis: Vec<Polynomial>,
}

/// The gⱼ, and the hypotheses that they come from.
struct Equalities<'a>(Vec<&'a (Fact, Polynomial)>);

/// Terms that add up to `target`, each of which is evidently nonnegative.
pub fn decompose(
    target: &Polynomial,
    strict: bool,
    ring: &Ring,
    hypotheses: &[(Fact, Polynomial)],
    meter: &mut Meter,
) -> Option<Vec<Term>> {
    let opposite = |h: &Polynomial| hypotheses.iter().position(|(_, other)| (h + other).is_zero());
    let is_first_half =
        |&(index, own): &(usize, &(Fact, Polynomial))| opposite(&own.1) > Some(index);
    let equalities = Equalities(
        hypotheses.iter().enumerate().filter(is_first_half).map(|(_, own)| own).collect(),
    );
    let inequalities: Vec<_> = hypotheses.iter().filter(|(_, h)| opposite(h).is_none()).collect();
    let homogeneous = is_homogeneous(target) && hypotheses.iter().all(|(_, h)| is_homogeneous(h));
    let scale = target.terms().map(|(_, q)| q.abs()).max()?;
    let unit = target.scale(&(Rational::from(1) / &scale));
    // Higher degrees can only cancel through hypotheses, and only if those are not homogeneous.
    let excess =
        if hypotheses.is_empty() || (homogeneous && target.degree() > 0) { 0 } else { MAX_EXCESS };
    for degree in target.degree()..=target.degree() + excess {
        let is_graded = homogeneous && degree == target.degree();
        let monomials = |degree| monomials(ring.dimension(), degree, is_graded);
        monomials(degree)?;
        let mut blocks = Vec::new();
        for (multiplier, product) in products(&inequalities, degree, strict) {
            let left = degree - multiplier.degree();
            let basis =
                monomials(left / 2)?.into_iter().filter(|m| equalities.divisor(m).is_none());
            let basis: Vec<_> = basis.map(|monomial| Polynomial::term(monomial, 1)).collect();
            let entries: usize = blocks.iter().map(|block: &Block| block.basis.len().pow(2)).sum();
            if (!is_graded || left % 2 == 0) && entries + basis.len().pow(2) <= MAX_ENTRIES {
                blocks.push(Block { multiplier, product, basis });
            }
        }
        // The fewer the blocks, the fewer the ranges that must be guessed.
        let plain =
            blocks.iter().take(1).filter(|_| blocks.len() > 1 && !strict).cloned().collect();
        let mut attempts = [plain, blocks].into_iter().filter(|blocks: &Vec<_>| !blocks.is_empty());
        if let Some(terms) =
            attempts.find_map(|blocks| search(&unit, blocks, &equalities, ring, meter))
        {
            return Some(terms.into_iter().map(|term| term * constant(&scale)).collect());
        }
    }
    None
}

/// The monomials of this degree, and unless `is_graded`, of the lower ones. `None` if there are too many.
fn monomials(dimension: usize, degree: u32, is_graded: bool) -> Option<Vec<Monomial>> {
    let mut all = vec![Monomial::one()];
    for variable in 0..dimension {
        let is_rest = is_graded && variable + 1 == dimension;
        let extend = |start: &Monomial| {
            let room = degree - start.degree();
            (if is_rest { room } else { 0 }..=room)
                .map(|k| start.with_exponent(variable, k))
                .collect::<Vec<_>>()
        };
        all = Some(all.iter().flat_map(extend).collect::<Vec<_>>())
            .filter(|all| all.len() <= MAX_MONOMIALS)?;
    }
    // With the constant last, it is left over as a square of its own, which a strict goal needs.
    all.sort_by(|a, b| b.cmp(a));
    Some(all)
}

/// The products of up to three distinct hypotheses that have at most this degree, the shortest first.
/// For a `strict` goal, a strict hypothesis may be repeated, since its square is evidently positive.
fn products(
    hypotheses: &[&(Fact, Polynomial)],
    degree: u32,
    strict: bool,
) -> Vec<(Polynomial, Term)> {
    const MOST_FACTORS: usize = 3;
    const MOST_PRODUCTS: usize = 100;
    let mut all = vec![(Polynomial::constant(1), Term::int(1), 0)];
    let mut start = 0;
    for _ in 0..MOST_FACTORS {
        let end = all.len();
        for shorter in start..end {
            for (index, (fact, h)) in hypotheses.iter().enumerate().skip(all[shorter].2) {
                let (polynomial, term, _) = &all[shorter];
                if polynomial.degree() + h.degree() <= degree && all.len() < MOST_PRODUCTS {
                    let next =
                        if strict && fact.strict && shorter == 0 { index } else { index + 1 };
                    all.push((polynomial * h, term * &fact.term, next));
                }
            }
        }
        start = end;
    }
    all.into_iter().map(|(polynomial, term, _)| (polynomial, term)).collect()
}

impl Equalities<'_> {
    /// The first equality whose leading monomial divides `monomial`, and the quotient by its leading term.
    fn divisor(&self, monomial: &Monomial) -> Option<(usize, Polynomial)> {
        self.0.iter().enumerate().find_map(|(index, (_, g))| {
            let (leading, q) = g.terms().next_back()?;
            let divide = |rest: Monomial, (x, k): (usize, u32)| {
                Some(rest.with_exponent(x, rest.exponent(x).checked_sub(k)?))
            };
            let quotient = leading.powers().try_fold(monomial.clone(), divide)?;
            Some((index, Polynomial::term(quotient, Rational::from(1) / q)))
        })
    }

    /// The remainder of the division by the equalities, which is linear in `dividend`, and the quotients.
    fn divide(&self, mut dividend: Polynomial) -> (Polynomial, Vec<Polynomial>) {
        let mut quotients = vec![Polynomial::zero(); self.0.len()];
        loop {
            let divisible =
                dividend.terms().rev().find_map(|(monomial, q)| Some((self.divisor(monomial)?, q)));
            let Some(((index, factor), q)) = divisible else { return (dividend, quotients) };
            let factor = factor.scale(q);
            dividend = dividend - &factor * &self.0[index].1;
            quotients[index] = &quotients[index] + factor;
        }
    }
}

/// An entry of a Gram matrix on or above its diagonal, and what it contributes to the identity.
struct Unknown {
    block: usize,
    row: usize,
    column: usize,
    contribution: Polynomial,
}

/// The span of the contributions, in echelon form. Under each leading monomial are a polynomial and the
/// combination of unknowns that gives it, as a linear polynomial.
#[derive(Default)]
struct Span(BTreeMap<Monomial, (Polynomial, Polynomial)>);

impl Span {
    /// What is left of `vector` once no leading monomial can be removed, and the combination taken away.
    fn reduce(
        &self,
        mut vector: Polynomial,
        meter: &mut Meter,
    ) -> Option<(Polynomial, Polynomial)> {
        let mut taken = Polynomial::zero();
        loop {
            let leading = vector.terms().next_back();
            let Some(((own, combination), q)) =
                leading.and_then(|(monomial, q)| Some((self.0.get(monomial)?, q.clone())))
            else {
                return Some((vector, taken));
            };
            meter.spend(STEPS_PER_TERM * (own.len() + combination.len()) as u64).ok()?;
            vector = vector - own.scale(&q);
            taken = taken + combination.scale(&q);
        }
    }

    fn of(unknowns: &[Unknown], meter: &mut Meter) -> Option<Self> {
        let mut span = Self::default();
        for (index, unknown) in unknowns.iter().enumerate() {
            let (rest, taken) = span.reduce(unknown.contribution.clone(), meter)?;
            if let Some((leading, q)) = rest.terms().next_back() {
                let inverse = Rational::from(1) / q;
                let combination = (Polynomial::variable(index) - taken).scale(&inverse);
                span.0.insert(leading.clone(), (rest.scale(&inverse), combination));
            }
        }
        Some(span)
    }
}

fn search(
    target: &Polynomial,
    mut blocks: Vec<Block>,
    equalities: &Equalities,
    ring: &Ring,
    meter: &mut Meter,
) -> Option<Vec<Term>> {
    let remainder = equalities.divide(target.clone()).0;
    for _ in 0..=MAX_REDUCTIONS {
        let unknowns = loop {
            blocks.retain(|block| !block.basis.is_empty());
            let unknowns = unknowns(&blocks, equalities, meter)?;
            let idle = idle_rows(&remainder, &unknowns);
            if idle.is_empty() {
                break unknowns;
            }
            for &(block, row) in idle.iter().rev() {
                blocks[block].basis.remove(row);
            }
        };
        let span = Span::of(&unknowns, meter)?;
        if !span.reduce(remainder.clone(), meter)?.0.is_zero() {
            return None;
        }
        let grams = program(&remainder, &blocks, &unknowns, &span).solve(meter)?;
        for grid in GRIDS {
            let values = rounded(&grams, grid, &remainder, &unknowns, &span, meter)?;
            if let Some(terms) = identity(target, &blocks, &unknowns, values, equalities, ring) {
                return Some(terms);
            }
        }
        let size = |blocks: &[Block]| blocks.iter().map(|block| block.basis.len()).sum::<usize>();
        let before = size(&blocks);
        for (block, gram) in blocks.iter_mut().zip(&grams) {
            let combine = |vector: &[Rational]| {
                let pairs = vector.iter().zip(&block.basis);
                pairs.fold(Polynomial::zero(), |sum, (weight, own)| sum + own.scale(weight))
            };
            let range = gram.range(ZERO_PIVOT).concat();
            let range = range.into_iter().map(recognise).collect::<Option<Vec<_>>>()?;
            block.basis = range.chunks(block.basis.len()).map(combine).collect();
        }
        if size(&blocks) == before {
            return None;
        }
    }
    None
}

/// The fraction that a float most likely stands for.
fn recognise(x: f64) -> Option<Rational> {
    let mut candidates =
        RANGE_TOLERANCES.iter().filter_map(|tolerance| simplest_near(x, *tolerance));
    let is_striking = |q: &Rational| {
        let denominator = to_float(&q.to_denominator().into());
        (x - to_float(q)).abs() * denominator.powi(2) < COINCIDENCE
    };
    candidates.clone().find(is_striking).or_else(|| candidates.next())
}

fn unknowns(blocks: &[Block], equalities: &Equalities, meter: &mut Meter) -> Option<Vec<Unknown>> {
    let mut unknowns = Vec::new();
    for (block, Block { multiplier, basis, .. }) in blocks.iter().enumerate() {
        for (row, column) in
            (0..basis.len()).flat_map(|column| (0..=column).map(move |row| (row, column)))
        {
            let product = (multiplier * &basis[row] * &basis[column])
                .scale(&(1 + u32::from(row != column)).into());
            let contribution = equalities.divide(product).0;
            meter.spend(STEPS_PER_TERM * (contribution.len() as u64 + 1).pow(2)).ok()?;
            unknowns.push(Unknown { block, row, column, contribution });
        }
    }
    Some(unknowns)
}

/// Rows that are zero in every solution: a monomial that `target` lacks cannot come from diagonal
/// entries alone, all with one sign. Removing them exactly spares the floats a singular problem.
fn idle_rows(target: &Polynomial, unknowns: &[Unknown]) -> BTreeSet<(usize, usize)> {
    let mut sources = BTreeMap::<_, Vec<_>>::new();
    for unknown in unknowns {
        for (monomial, q) in unknown.contribution.terms() {
            sources.entry(monomial).or_default().push((unknown, *q > 0));
        }
    }
    sources.retain(|monomial, all| {
        target.coefficient(monomial) == 0
            && all.iter().all(|(unknown, sign)| unknown.row == unknown.column && *sign == all[0].1)
    });
    sources.into_values().flatten().map(|(unknown, _)| (unknown.block, unknown.row)).collect()
}

/// One constraint for each leading monomial of the span. The other coefficients follow from those.
fn program(target: &Polynomial, blocks: &[Block], unknowns: &[Unknown], span: &Span) -> Problem {
    let mut constraints: BTreeMap<_, _> =
        span.0.keys().map(|monomial| (monomial, Vec::new())).collect();
    for &Unknown { block, row, column, ref contribution } in unknowns {
        for (monomial, q) in contribution.terms() {
            let Some(entries) = constraints.get_mut(monomial) else { continue };
            if row == column {
                entries.push(Entry { block, row, column, value: to_float(q) });
            } else {
                let value = to_float(q) / 2.0;
                entries.extend([
                    Entry { block, row, column, value },
                    Entry { block, row: column, column: row, value },
                ]);
            }
        }
    }
    Problem {
        sizes: blocks.iter().map(|block| block.basis.len()).collect(),
        targets: constraints
            .keys()
            .map(|monomial| to_float(&target.coefficient(monomial)))
            .collect(),
        constraints: constraints.into_values().collect(),
    }
}

/// Values of the unknowns near `grams` that give `target` exactly.
fn rounded(
    grams: &[Matrix],
    grid: f64,
    target: &Polynomial,
    unknowns: &[Unknown],
    span: &Span,
    meter: &mut Meter,
) -> Option<Vec<Rational>> {
    let mut values = Vec::new();
    let mut residual = target.clone();
    for unknown in unknowns {
        let multiple = (grams[unknown.block][unknown.row][unknown.column] * grid).round();
        let value = Rational::try_from(multiple).ok()? / Rational::try_from(grid).ok()?;
        residual = residual - unknown.contribution.scale(&value);
        values.push(value);
    }
    for (monomial, correction) in span.reduce(residual, meter)?.1.terms() {
        values[monomial.powers().next()?.0] += correction;
    }
    Some(values)
}

/// The summands, by an exact LDLᵀ of each Gram matrix, unless one is not positive semidefinite.
fn identity(
    target: &Polynomial,
    blocks: &[Block],
    unknowns: &[Unknown],
    values: Vec<Rational>,
    equalities: &Equalities,
    ring: &Ring,
) -> Option<Vec<Term>> {
    let zeros = |block: &Block| vec![vec![Rational::from(0); block.basis.len()]; block.basis.len()];
    let mut grams: Vec<_> = blocks.iter().map(zeros).collect();
    for (unknown, value) in unknowns.iter().zip(values) {
        grams[unknown.block][unknown.row][unknown.column] = value;
    }
    let mut squares = Vec::new();
    for (block, mut upper) in blocks.iter().zip(grams) {
        for i in 0..block.basis.len() {
            let row = std::mem::take(&mut upper[i]);
            if row.iter().skip(i).all(|q| *q == 0) {
                continue;
            }
            if row[i] <= 0 {
                return None;
            }
            let mut base = block.basis[i].clone();
            for j in i + 1..row.len() {
                let ratio = &row[j] / &row[i];
                (j..row.len()).for_each(|k| upper[j][k] -= &ratio * &row[k]);
                base = base + block.basis[j].scale(&ratio);
            }
            squares.push((block, row[i].clone(), base));
        }
    }
    let mut terms = Vec::new();
    let mut rest = target.clone();
    for (block, weight, base) in squares {
        terms.push(constant(&weight) * &block.product * ring.term(&base).raised(2));
        rest = rest - (&base * &base * &block.multiplier).scale(&weight);
    }
    let quotients = equalities.divide(rest).1;
    terms.extend(
        equalities
            .0
            .iter()
            .zip(&quotients)
            .map(|((fact, _), quotient)| &fact.term * ring.term(quotient)),
    );
    Some(terms)
}
