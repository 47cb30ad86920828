//! The squares that F_C is claimed to be the sum of, formed with the general polynomial product.
//!
//! A positive sum of squares is zero exactly where each of them is. The well (1 − x²)² is zero at
//! x = ±1 alone, and a clause's Π (x − t)² where some x has the value t that makes its literal true.
//! So the roots of the sum are the models.

use std::sync::LazyLock;

use orthant_cnf::{Formula, Var};
use orthant_numeric::poly::Polynomial;
use orthant_partition::reduction::{Part, Stencil};

/// A square in x1, x2 and x3. Renaming them gives the square of any clause with the same signs.
pub struct Square {
    pub polynomial: Polynomial,
    /// Three parts, whose sum is the polynomial.
    pub stencils: [Stencil; 3],
}

impl Square {
    fn of(root: &Polynomial) -> Self {
        let polynomial = root * root;
        let stencils = Stencil::by_least_variable(&polynomial).expect("these squares fit blocks");
        Self { polynomial, stencils }
    }
}

static WELL: LazyLock<Square> =
    LazyLock::new(|| Square::of(&(Polynomial::constant(1) - Polynomial::variable(0).pow(2))));

/// By width, then by the signs: bit i is set if literal i is positive.
static CLAUSES: LazyLock<[Vec<Square>; 4]> = LazyLock::new(|| {
    let square = |width: usize, signs: usize| {
        let truth = |i: usize| Polynomial::constant(if signs >> i & 1 == 1 { 1 } else { -1 });
        let factors = (0..width).map(|i| Polynomial::variable(i) - truth(i));
        Square::of(&factors.fold(Polynomial::constant(1), |product, factor| product * factor))
    };
    std::array::from_fn(|width| (0..1 << width).map(|signs| square(width, signs)).collect())
});

/// Each square of the formula, with its part and the variables that x1, x2 and x3 stand for.
pub fn of(formula: &Formula) -> impl Iterator<Item = (Part, &'static Square, [Var; 3])> {
    let clauses = formula.clauses().iter().map(|clause| {
        let (mut variables, mut signs) = ([Var::default(); 3], 0);
        for (i, lit) in clause.iter().enumerate() {
            variables[i] = lit.var();
            signs |= usize::from(lit.is_positive()) << i;
        }
        (Part::Clauses, &CLAUSES[clause.len()][signs], variables)
    });
    clauses.chain((0..formula.variables()).map(|i| (Part::Wells, &*WELL, [Var::new(i); 3])))
}
