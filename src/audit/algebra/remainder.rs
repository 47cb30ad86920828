//! Confirms that a polynomial is α times the clauses' products plus β times the wells.
//!
//! The pieces are formed here with the general product, apart from the code that expands F_C. A
//! [`Reduction`](orthant_partition::reduction::Reduction) guarantees that the roots of their sum are
//! the models, so nothing may be left when they are subtracted.

use rayon::slice::ParallelSliceMut;

use orthant_cnf::{Formula, Var};
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::poly::{BYTES_PER_TERM, Monomial, Polynomial};
use orthant_partition::reduction::{Compact, Expansion, Part, Reduction, Setting, Stencil};

/// The pieces in x1, x2 and x3: the well, then a clause for each width and choice of signs.
/// Renaming the variables gives every piece of every formula.
fn pieces(reduction: &Reduction) -> Vec<Polynomial> {
    let factors = [reduction.literal().mirrored(), reduction.literal().clone()];
    let clause = |width: usize, signs: usize| {
        let factors = (0..width).map(|i| factors[signs >> i & 1].in_variable(i));
        factors.fold(Polynomial::constant(1), |product, factor| product * factor)
    };
    let clauses = (0..=3).flat_map(|width| (0..1 << width).map(move |signs| (width, signs)));
    let well = reduction.well().in_variable(0);
    [well].into_iter().chain(clauses.map(|(width, signs)| clause(width, signs))).collect()
}

/// Each piece of the formula: its part, its place in [`pieces`], and what x1, x2 and x3 stand for.
fn pieces_of(formula: &Formula) -> impl Iterator<Item = (Part, u8, [Var; 3])> {
    let clauses = formula.clauses().iter().map(|clause| {
        let mut variables = [Var::default(); 3];
        let mut place = 1 << clause.len();
        for (i, lit) in clause.iter().enumerate() {
            variables[i] = lit.var();
            place |= u8::from(lit.is_positive()) << i;
        }
        (Part::Clauses, place, variables)
    });
    clauses.chain((0..formula.variables()).map(|i| (Part::Wells, 0, [Var::new(i); 3])))
}

/// Subtracts every piece of the formula from `f`, and describes what is left unless it is exactly zero.
pub fn describe(
    f: &Expansion,
    formula: &Formula,
    setting: &Setting,
    budget: &Budget,
) -> Result<Option<String>, Limit> {
    let rest = match f {
        Expansion::Compact(f) => match of_compact(f, formula, budget)? {
            Some(rest) => Expansion::Compact(Box::new(rest)),
            None => return Ok(Some("a square has a monomial that the polynomial lacks".into())),
        },
        Expansion::General(f) => Expansion::General(of_general(f, formula, setting, budget)?),
    };
    let count = rest.term_count();
    Ok((count > 0).then(|| {
        let (monomial, c) = rest.terms().next().unwrap_or_default();
        let others =
            if count == 1 { String::new() } else { format!(" and {} more terms", count - 1) };
        format!("subtracting the squares leaves {}{others}", Polynomial::term(monomial, c))
    }))
}

/// `None` if a piece has a monomial for which `f` has no place.
fn of_compact(f: &Compact, formula: &Formula, budget: &Budget) -> Result<Option<Compact>, Limit> {
    static STENCILS: std::sync::LazyLock<Vec<[Stencil; 3]>> = std::sync::LazyLock::new(|| {
        let stencils =
            |piece| Stencil::by_least_variable(piece).expect("the paper's pieces fit blocks");
        pieces(&Reduction::paper()).iter().map(stencils).collect()
    });
    let mut meter = budget.meter();
    let mut rest = f.clone();
    let mut pieces: Vec<_> = pieces_of(formula).collect();
    for least in 0..3 {
        // This visits the coefficients in the order that they lie in memory.
        pieces.par_sort_unstable_by_key(|(_, _, variables)| variables[least]);
        for (part, place, variables) in &pieces {
            meter.spend(7)?;
            if rest.subtract(*part, &STENCILS[usize::from(*place)][least], variables).is_none() {
                return Ok(None);
            }
        }
    }
    Ok(Some(rest))
}

fn of_general(
    f: &Polynomial,
    formula: &Formula,
    setting: &Setting,
    budget: &Budget,
) -> Result<Polynomial, Limit> {
    budget.check_memory(f.len().saturating_mul(BYTES_PER_TERM))?;
    let mut meter = budget.meter();
    let mut rest = f.clone();
    let pieces = pieces(setting.reduction());
    for (part, place, variables) in pieces_of(formula) {
        let piece = &pieces[usize::from(place)];
        meter.spend(40 * piece.len() as u64)?;
        budget.check_memory(rest.len().saturating_mul(BYTES_PER_TERM))?;
        let weight = match part {
            Part::Clauses => -setting.alpha(),
            Part::Wells => -setting.beta(),
        };
        for (monomial, c) in piece.terms() {
            let renamed = monomial.powers().map(|(i, k)| (variables[i].index(), k));
            rest.add_term(Monomial::from_powers(renamed), c * &weight);
        }
    }
    Ok(rest)
}
