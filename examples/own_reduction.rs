//! Keeps a variant of the reduction under regression test.
//!
//! `cargo test --example own_reduction` runs the tests, and `cargo run --example own_reduction` prints
//! the slack of each lemma. The variant builds F_C with its own code, and takes β = 100m, which
//! is far below the paper's.

use orthant::audit::check::{Check, Options, check};
use orthant::budget::Budget;
use orthant::cnf::{Cnf, Formula, generate};
use orthant::number::Rational;
use orthant::poly::Polynomial;
use orthant::reduction::{Chosen, Parameters};

fn weights(formula: &Formula) -> Parameters {
    Parameters::new(4 * formula.variables(), 100 * formula.clauses().len())
}

/// The code under test.
fn reduce(formula: &Formula, Parameters { alpha, beta }: &Parameters) -> Polynomial {
    let (x, one) = (Polynomial::variable, Polynomial::constant(1));
    let clauses = formula.clauses().iter().map(|clause| {
        let distances = clause.iter().map(|literal| match x(literal.var().index()) {
            x if literal.is_positive() => x - &one,
            x => x + &one,
        });
        distances.fold(one.scale(alpha), |product, distance| product * distance.pow(2))
    });
    let wells = (0..formula.variables()).map(|i| (&one - x(i).pow(2)).pow(2).scale(beta));
    clauses.chain(wells).fold(Polynomial::zero(), |sum, square| sum + square)
}

fn audit(
    cnf: &Cnf,
    reduce: impl Fn(&Formula, &Parameters) -> Polynomial,
    alpha: Option<Rational>,
) -> Check {
    let formula = Formula::from(cnf);
    let mut parameters = weights(&formula);
    parameters.alpha = alpha.unwrap_or(parameters.alpha);
    let polynomial = reduce(&formula, &parameters);
    let options = Options {
        polynomial: Some(&polynomial),
        chosen: Chosen { alpha: Some(parameters.alpha), beta: Some(parameters.beta) },
        ..Options::default()
    };
    check(cnf, &formula, &options, &Budget::unlimited()).expect("the built-in solver runs")
}

fn main() {
    for claim in audit(&generate::unique(20, 60, 1), reduce, None).claims {
        let slack =
            claim.log10_slack.map(|slack| format!("log₁₀ slack ≥ {}", slack.decimals_with(3).lo));
        println!("{:6} {:10} {}", claim.id, claim.verdict, slack.unwrap_or_default());
    }
}

#[cfg(test)]
mod tests {
    use orthant::audit::Verdict;

    use super::*;

    fn with_verdict(found: &Check, verdict: Verdict) -> Vec<&'static str> {
        found.claims.iter().filter(|claim| claim.verdict == verdict).map(|claim| claim.id).collect()
    }

    #[test]
    fn every_conclusion_holds_and_z_agrees_with_the_solver() {
        let random = (0..10).map(|seed| generate::random(15, 70, 3, seed));
        for cnf in random.chain([generate::unique(15, 40, 1), generate::pigeonhole(3)]) {
            let found = audit(&cnf, reduce, None);
            let open =
                [Verdict::Fails, Verdict::Undecided].map(|verdict| with_verdict(&found, verdict));
            assert!(open.iter().all(Vec::is_empty), "{open:?} for\n{cnf}");
            assert_eq!(found.solver_verdict(), found.partition.unwrap().verdict);
        }
    }

    #[test]
    fn a_stray_term_would_be_caught() {
        let faulty = |formula: &Formula, weights: &Parameters| {
            reduce(formula, weights) + Polynomial::variable(0)
        };
        let found = audit(&generate::unique(15, 40, 1), faulty, None);
        assert_eq!(with_verdict(&found, Verdict::Fails), ["roots"]);
    }

    #[test]
    fn too_small_an_alpha_would_be_caught() {
        let found =
            audit(&generate::unique(15, 40, 1), reduce, Some(Rational::from_signeds(1, 1000)));
        assert!(with_verdict(&found, Verdict::Fails).contains(&"A.4"));
    }
}
