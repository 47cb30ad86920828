//! The exact claims about F_C: its roots, Lemma A.2 and Lemma 4.2.

mod bounds;
mod remainder;
#[cfg(test)]
mod tests;

pub use bounds::norm_bound;

use super::{Claim, Verdict};
use orthant_cnf::{Assignment, Formula};
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::Rational;
use orthant_numeric::poly::{BYTES_PER_TERM, Polynomial};
use orthant_partition::reduction::{Compact, Expansion, FAMILY_DEGREE, Setting};

/// What the coefficients of one polynomial show. A size is `None` if a limit stopped the expansion.
pub struct Algebra {
    /// The number of non-zero terms, the constant included.
    pub terms: Option<u64>,
    /// ‖θ‖∞.
    pub theta_max: Option<Rational>,
    /// The largest degree of a term.
    pub degree: Option<u32>,
    /// It is α times the clauses' squares plus β times the wells, so its roots are the models.
    pub roots: Claim,
    /// Lemma A.2.
    pub coefficient_bound: Claim,
    /// Lemma 4.2.
    pub norm_bound: Claim,
    polynomial: Option<Expansion>,
}

/// Checks the polynomial of `formula`, or `foreign` in its place.
///
/// ```
/// use orthant::audit::{Verdict, algebra};
/// use orthant::{budget::Budget, cnf::Formula, poly::Polynomial, reduction::Parameters};
///
/// let (formula, parameters) = (Formula::from_dimacs(2, [[1, -2]]), Parameters::paper(2, 1));
/// let check = |foreign| algebra::check(&formula, &parameters, foreign, &Budget::unlimited());
/// assert_eq!(check(None).roots.verdict, Verdict::Holds);
/// assert_eq!(check(Some(&Polynomial::zero())).roots.verdict, Verdict::Fails);
/// ```
pub fn check(
    formula: &Formula,
    setting: impl Into<Setting>,
    foreign: Option<&Polynomial>,
    budget: &Budget,
) -> Algebra {
    let setting = &setting.into();
    let finish = |id, outcome: Result<Claim, Limit>| Claim {
        alpha: Some(setting.alpha().clone()),
        beta: Some(setting.beta().clone()),
        ..outcome.unwrap_or_else(|limit| Claim {
            detail: Some(format!("stopped at {limit}")),
            ..Claim::new(id, Verdict::Undecided)
        })
    };
    let polynomial = match foreign {
        Some(polynomial) => budget
            .check_memory(polynomial.len().saturating_mul(BYTES_PER_TERM))
            .map(|()| Expansion::General(polynomial.clone())),
        // The checks hold a second copy, and the formula itself is in memory.
        None => budget
            .check_memory(3 * Compact::bytes(formula))
            .and_then(|()| Expansion::new(formula, setting, budget)),
    };
    let f = polynomial.as_ref().map_err(|&limit| limit);
    let size = f.map(|f| (f.theta_max(), f.degree()));

    let roots =
        f.and_then(|f| remainder::describe(f, formula, setting, budget)).map(|remainder| Claim {
            verdict: if remainder.is_none() { Verdict::Holds } else { Verdict::Fails },
            detail: remainder,
            ..Claim::new("roots", Verdict::Undecided)
        });
    let coefficient_bound = size.as_ref().map_err(|&limit| limit).map(|(theta_max, degree)| {
        bounds::coefficient_bound(theta_max, *degree, formula.clauses().len(), setting)
    });
    let norm_bound = f.and_then(|f| {
        let n = formula.variables().max(foreign.map_or(0, Polynomial::variables));
        let d = size.as_ref().map_or(0, |size| size.1).max(FAMILY_DEGREE);
        Ok(bounds::compare_norms(&f.monomial_norm_squared(), &f.l2_norm_squared(budget)?, n, d))
    });
    let (theta_max, degree) = size.ok().unzip();
    Algebra {
        terms: f.ok().map(Expansion::term_count),
        theta_max,
        degree,
        roots: finish("roots", roots),
        coefficient_bound: finish("A.2", coefficient_bound),
        norm_bound: finish("4.2", norm_bound),
        polynomial: polynomial.ok(),
    }
}

impl Algebra {
    /// Makes `roots` fail unless the polynomial is exactly zero at `model`, an assignment of all
    /// n variables that satisfies the formula.
    pub fn confirm_root(&mut self, model: &Assignment) {
        let Some(f) = self.polynomial.as_ref().filter(|_| self.roots.verdict == Verdict::Holds)
        else {
            return;
        };
        let value = f.value_at(model);
        if value != 0 {
            self.roots.verdict = Verdict::Fails;
            self.roots.detail = Some(format!("its value at the solver's model is {value}"));
        }
    }
}
