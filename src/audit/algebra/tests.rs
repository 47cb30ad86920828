use super::*;
use orthant_cnf::generate;
use orthant_numeric::poly::{Monomial, legendre};
use orthant_partition::reduction::Parameters;

fn instance(seed: u64) -> (Formula, Parameters) {
    let formula = Formula::from(&generate::mixed(6, 1 + seed as usize % 12, 5, seed));
    (formula, Parameters::new(Rational::from_unsigneds(7 + seed, 3), 2))
}

fn expand(formula: &Formula, parameters: &Parameters) -> Expansion {
    Expansion::new(formula, parameters, &Budget::unlimited()).unwrap()
}

fn claims(algebra: &Algebra) -> [Claim; 3] {
    [&algebra.roots, &algebra.coefficient_bound, &algebra.norm_bound].map(Claim::clone)
}

#[test]
fn both_forms_of_the_polynomial_give_the_same_true_claims() {
    for (formula, parameters) in (0..30).map(instance) {
        let general = expand(&formula, &parameters).to_polynomial();
        let [own, foreign] = [None, Some(&general)].map(|foreign| {
            let mut algebra = check(&formula, &parameters, foreign, &Budget::unlimited());
            let original = (0..64).map(|bits| formula.extend(&Assignment::from_bits(6, bits)));
            original
                .filter(|v| formula.is_satisfied_by(v))
                .take(3)
                .for_each(|v| algebra.confirm_root(&v));
            (claims(&algebra), algebra.terms, algebra.theta_max, algebra.degree)
        });
        assert_eq!(own, foreign);
        assert!(own.0.iter().all(|claim| claim.verdict == Verdict::Holds));
    }
}

#[test]
fn the_polynomial_of_a_neighbouring_formula_leaves_a_remainder() {
    for (formula, parameters) in (0..30).map(instance) {
        let (mut flipped, mut dropped) = (formula.to_dimacs(), formula.to_dimacs());
        flipped[0][0] *= -1;
        dropped.pop();
        for clauses in [flipped, dropped] {
            let wrong = expand(&Formula::from_dimacs(formula.variables(), clauses), &parameters);
            let general = wrong.to_polynomial();
            for f in [Expansion::General(general), wrong] {
                assert!(
                    remainder::describe(&f, &formula, &(&parameters).into(), &Budget::unlimited())
                        .unwrap()
                        .is_some()
                );
            }
        }
    }
}

#[test]
fn each_broken_polynomial_fails_the_claims_that_it_should() {
    use Verdict::{Fails, Holds};
    let (formula, parameters) = instance(5);
    let right = expand(&formula, &parameters).to_polynomial();
    let cases = [
        ("x1*x2", "1e-40", Holds),
        ("x99", "1", Holds),
        ("x1", "1e9", Fails),
        ("x1^8", "1", Fails),
    ];
    for (monomial, size, coefficient_bound) in cases {
        let size = orthant_numeric::number::parse_rational(size).unwrap();
        let wrong = &right + Polynomial::term(monomial.parse().unwrap(), size);
        let mut algebra = check(&formula, &parameters, Some(&wrong), &Budget::unlimited());
        algebra.confirm_root(&Assignment::from_bits(formula.variables(), 0));
        assert_eq!(claims(&algebra).map(|claim| claim.verdict), [Fails, coefficient_bound, Holds]);
        assert!(algebra.roots.detail.unwrap().ends_with(monomial));
    }
}

#[test]
fn a_vertex_that_is_no_root_is_noticed() {
    let formula = Formula::from_dimacs(2, [[1, 2]]);
    let mut algebra = check(&formula, &Parameters::new(1, 1), None, &Budget::unlimited());
    algebra.confirm_root(&Assignment::from_bits(2, 0));
    assert_eq!(algebra.roots.verdict, Verdict::Fails);
}

#[test]
fn a_starved_budget_leaves_claims_undecided() {
    let (formula, parameters) = instance(11);
    for budget in [Budget::unlimited().with_steps(3), Budget::unlimited().with_memory(100)] {
        let algebra = check(&formula, &parameters, None, &budget);
        assert_eq!(claims(&algebra).map(|claim| claim.verdict), [Verdict::Undecided; 3]);
    }
}

#[test]
fn the_norm_bound_has_the_printed_constant() {
    let slack = |claim: Claim| claim.log10_slack.unwrap().approximate();
    let x = Polynomial::term(Monomial::power(0, 1), 1);
    let expected = (3.0 * 4.0 * std::f64::consts::E / 3.0).log10();
    assert!((slack(norm_bound(&x, 2, 1)) - expected).abs() < 1e-12);
    assert_eq!(norm_bound(&Polynomial::constant(5), 3, 0).verdict, Verdict::Holds);
    let outside = norm_bound(&legendre(9), 1, 1);
    assert_eq!((outside.verdict, outside.hypotheses_met), (Verdict::Fails, false));
}
