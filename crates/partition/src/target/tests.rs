use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::anneal;
use crate::naive::{self, REDUCTIONS, is_near, setting};
use crate::reduction::{Expansion, Parameters};
use orthant_cnf::generate;
use orthant_expr::parse_polynomial;
use orthant_numeric::budget::Limit;
use orthant_numeric::number::{Interval, Rational};

fn energy(text: &str) -> Target {
    Target::from_energy(parse_polynomial(text).unwrap()).unwrap()
}

fn tolerance(width: &str) -> Tolerance {
    width.parse().unwrap()
}

/// The means, and then the second moments.
fn moments(
    target: &Target,
    method: Option<Method>,
    width: &str,
) -> Vec<orthant_numeric::number::Enclosure> {
    let Source::Formula(formula, setting) = target.source() else {
        let found = target.moments(
            Moments::MeansAndSquares,
            method,
            &tolerance(width),
            1,
            &Budget::unlimited(),
        );
        let found = found.unwrap().certified;
        return [found.means, found.second_moments.unwrap()].concat();
    };
    let budget = Budget::unlimited();
    let mut search = Search::new(formula, Keep::Orthants, &budget);
    let found = mean::narrow(
        formula,
        &mut search,
        setting,
        Moments::MeansAndSquares,
        method,
        &tolerance(width),
        &budget,
    )
    .unwrap();
    [found.means, found.second_moments.unwrap()].concat()
}

fn assert_draws_have(moments: &[f64], target: &Target, method: Option<Method>) {
    const DRAWS: usize = 4000;
    let budget = Budget::unlimited();
    let draws = target.with_sampler(method, &budget, |sampler| sampler.draws(3, DRAWS, &budget));
    let draws = draws.unwrap().unwrap();
    let n = target.dim();
    for (index, truth) in moments.iter().enumerate() {
        let errors = draws.chunks(n).map(|x| x[index % n].powi(1 + (index / n) as i32) - truth);
        let (sum, squares) = errors.fold((0.0, 0.0), |(a, b), e| (a + e, b + e * e));
        assert!(sum.abs() < 4.5 * f64::sqrt(squares), "{:?} by {method:?}", target.source());
    }
}

#[test]
fn every_method_agrees_with_plain_quadrature_for_every_reduction() {
    let nodes = naive::line(2.4, 160);
    for seed in 0..2 * REDUCTIONS.len() {
        let formula = Formula::from(&generate::mixed(2, 1 + seed % 5, 2, seed as u64));
        let (alpha, beta) = [("1/4", "12"), ("1/2", "3"), ("1/30", "1")][seed % 3];
        let setting = setting(REDUCTIONS[seed % REDUCTIONS.len()], alpha, beta);
        let (log_z, truth) = naive::of_formula(&formula, &setting, [&nodes; 3]);
        let target = Target::from_formula(formula, &setting);
        for method in [Method::Cubature, Method::Orthants, Method::Variational] {
            let found =
                target.log_z(Some(method), &tolerance("1e-6"), &Budget::unlimited()).unwrap();
            assert!(is_near(&found.log_z, log_z, 1e-6), "{setting:?} {method}: {log_z} {found:?}");
            assert!(method != Method::Cubature || found.shortfall.is_none(), "{setting:?}");
            for (found, &truth) in moments(&target, Some(method), "1e-6").iter().zip(&truth) {
                assert!(is_near(found, truth, 1e-6), "{setting:?} {method}: {truth} {found}");
            }
        }
        assert_draws_have(&truth, &target, Some(Method::Cubature));
        assert_draws_have(&truth, &target, Some(Method::Orthants));
    }
}

#[test]
fn annealing_follows_a_variant() {
    let formula = Formula::from_dimacs(2, [&[1, 2][..], &[-1], &[1, -2]]);
    let setting = setting(REDUCTIONS[3], "1", "3");
    let (truth, _) = naive::of_formula(&formula, &setting, [&naive::line(2.4, 160); 3]);
    let found = anneal::estimate(&formula, &setting, 1, &Budget::unlimited()).unwrap();
    assert!((found.estimate - truth).abs() < 4.0 * found.std_error && found.std_error < 0.05);
}

#[test]
fn random_energies_agree_with_plain_quadrature() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    let nodes = naive::line(9.0, 360);
    for index in 0..12 {
        let [a, b, c, d] = [(); 4].map(|()| f64::from(random.random_range(-8..=8)) / 8.0);
        let (text, at): (_, &dyn Fn(f64, f64) -> f64) = match index % 3 {
            0 => (format!("x1^2 + 2*x2^2 + {a}*x1*x2 + {b}*x1 + {c}"), &|x, y| {
                x * x + 2.0 * y * y + a * x * y + b * x + c
            }),
            1 => {
                (format!("x1^4 + x2^4 + {a}*x1^3*x2 + {b}*x1*x2^2 + {c}*x2^2 + {d}*x1"), &|x, y| {
                    x.powi(4) + y.powi(4) + a * x.powi(3) * y + b * x * y * y + c * y * y + d * x
                })
            }
            _ => (format!("x1^6 + x2^2 + x1^2*x2^2 + {a}*x1^2*x2 + {b}*x1^3"), &|x, y| {
                x.powi(6) + y * y + x * x * y * y + a * x * x * y + b * x.powi(3)
            }),
        };
        let (log_z, truth) =
            naive::integrate(2, [&nodes; 3], |[i, j, _]| at(nodes[i].0, nodes[j].0));
        let target = energy(&text);
        let found = target.log_z(None, &tolerance("1e-7"), &Budget::unlimited()).unwrap();
        assert!(found.shortfall.is_none() && is_near(&found.log_z, log_z, 1e-8), "{text}");
        for (found, &truth) in moments(&target, None, "1e-7").iter().zip(&truth) {
            assert!(found.width() < 1e-7 && is_near(found, truth, 1e-8), "{text}: {found}");
        }
        assert_draws_have(&truth, &target, None);
    }
}

#[test]
fn a_chain_is_drawn_from_tables_where_its_count_would_not_fit() {
    let formula = Formula::from(&generate::chain(30, 1));
    let target = Target::from_formula(formula.clone(), &Parameters::paper(30, 28));
    let budget = Budget::unlimited().with_memory(20_000);
    let draws = target.with_sampler(None, &budget, |sampler| {
        assert!(sampler.method() == Method::Orthants && sampler.total_variation() < 1e-10);
        sampler.draws(1, 2000, &Budget::unlimited()).unwrap()
    });
    let draws = draws.unwrap();
    for point in draws.chunks(30) {
        let signs = orthant_cnf::Assignment::from(Vec::from_iter(point.iter().map(|&x| x > 0.0)));
        assert!(formula.clauses().iter().all(|clause| clause.is_satisfied_by(&signs)));
    }
    for (variable, truth) in moments(&target, None, "0.01")[..30].iter().enumerate() {
        let mean = draws.iter().skip(variable).step_by(30).sum::<f64>() / 2000.0;
        assert!(is_near(truth, mean, 0.1), "{variable}: {mean} {truth}");
    }
}

/// In each, one variable after another is Gaussian given those before, which gives the true values.
#[test]
fn curved_valleys_have_their_closed_forms() {
    let log_pi = std::f64::consts::PI.ln();
    let cases: [(_, _, &[f64]); 3] = [
        ("(1-x1)^2 + 100*(x2-x1^2)^2", log_pi - 10f64.ln(), &[1.0, 1.5, 1.5, 4.755]),
        ("(x1-x2^2)^2 + x2^2 + (x3-x1)^2", 1.5 * log_pi, &[0.5, 0.0, 0.5, 1.25, 0.5, 1.75]),
        (
            "(x1+x2+x3)^2 + (x2+x3-1)^2 + (x3-x2)^2/4",
            1.5 * log_pi,
            &[-1.0, 0.5, 0.5, 2.0, 0.875, 0.875],
        ),
    ];
    for (text, log_z, truth) in cases {
        let target = energy(text);
        let found = target.log_z(None, &tolerance("1e-7"), &Budget::unlimited()).unwrap();
        assert!(found.shortfall.is_none() && is_near(&found.log_z, log_z, 1e-12), "{text}");
        for (found, &truth) in moments(&target, None, "1e-5").iter().zip(truth) {
            assert!(found.width() < 1e-5 && is_near(found, truth, 1e-12), "{text}: {found}");
        }
        assert_draws_have(truth, &target, None);
    }
}

#[test]
fn energies_without_a_mass_are_refused() {
    let new = |text| Target::from_energy(parse_polynomial(text).unwrap()).err();
    assert_eq!(new("3"), Some(EnergyError::Constant));
    assert_eq!(new("x1^2 + x3^2"), Some(EnergyError::MissingVariable(2)));
    for text in [
        "x1^3",
        "-x1^2",
        "x1^2 + x1*x2",
        "(x1 - x2)^2",
        "(x2 - x1^2)^2 + x1",
        "x1^4 + x2^4 - 3*x1^2*x2^2",
    ] {
        let found = energy(text).log_z(None, &tolerance("1"), &Budget::unlimited());
        assert_eq!(found.err(), Some(CubatureError::Unconfined.into()), "{text}");
    }
}

/// The exact polynomial and its derivatives, at enough points for several lanes and threads.
#[test]
fn values_and_gradients_match_the_expanded_polynomial() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(4);
    for (seed, texts) in (0..).zip(&REDUCTIONS[..4]) {
        let formula = Formula::from(&generate::mixed(4, 5, 3, seed));
        let setting = setting(*texts, "3/2", "5");
        let expansion = Expansion::new(&formula, &setting, &Budget::unlimited()).unwrap();
        let whole = (0..4).fold(expansion.to_polynomial(), |sum, i| {
            sum + setting.reduction().base().in_variable(i)
        });
        for target in
            [Target::from_formula(formula, &setting), Target::from_energy(whole.clone()).unwrap()]
        {
            for count in [1, 11, 30_001] {
                let points = Vec::from_iter((0..4 * count).map(|_| random.random_range(-1.5..1.5)));
                let (logs, gradients) = target.log_prob_and_grad(&points);
                assert_eq!(logs, target.log_prob(&points));
                for index in [count / 2, count - 1] {
                    let point = Vec::from_iter(
                        points[4 * index..][..4].iter().map(|&x| Rational::try_from(x).unwrap()),
                    );
                    let is_right = |found: f64, exact: &Polynomial| {
                        let exact = -Interval::from(&exact.evaluate(&point)).mid();
                        (found - exact).abs() < 1e-9 * (1.0 + exact.abs())
                    };
                    assert!(is_right(logs[index], &whole), "{setting:?}");
                    assert!(
                        (0..4).all(|i| is_right(gradients[4 * index + i], &whole.derivative(i)))
                    );
                }
            }
        }
    }
}

#[test]
fn confidence_intervals_hold_the_true_moments() {
    let formula = Formula::from_dimacs(3, [&[1, 2, -3][..], &[-1, 2], &[3, 1]]);
    for texts in &REDUCTIONS[..2] {
        let target = Target::from_formula(formula.clone(), setting(*texts, "1/2", "10"));
        let width = tolerance("0.2");
        let found = target.moments(
            Moments::MeansAndSquares,
            Some(Method::Orthants),
            &width,
            1,
            &Budget::unlimited(),
        );
        let likely = found.unwrap().likely.unwrap();
        let intervals = [likely.means, likely.second_moments.unwrap()].concat();
        for (interval, truth) in
            intervals.iter().zip(moments(&target, Some(Method::Cubature), "1e-4"))
        {
            assert!(width.is_met_by(interval) && is_near(interval, truth.approximate(), 0.0));
        }
    }
}

#[test]
fn a_long_chain_is_narrow_without_its_count() {
    let formula = Formula::from(&generate::chain(3000, 1));
    let target = Target::from_formula(formula, &Parameters::paper(3000, 2998));
    // Enough for the tables, and far too little for any cubature.
    let budget = Budget::unlimited().with_steps(1_000_000);
    assert_eq!(target.log_z(None, &tolerance("0.01"), &budget).unwrap().shortfall, None);
    let found = target.moments(Moments::MeansAndSquares, None, &tolerance("0.01"), 1, &budget);
    assert_eq!(found.unwrap().certified.shortfall, None);
}

#[test]
fn cubature_refuses_what_does_not_fit_in_memory() {
    let formula = Formula::from(&generate::chain(2000, 1));
    let target = Target::from_formula(formula, &Parameters::new(1, 1));
    let budget = Budget::unlimited().with_memory(1 << 21);
    let drawn = target.with_sampler(Some(Method::Cubature), &budget, |_| ());
    assert_eq!(drawn, Err(CubatureError::Stopped(Limit::Memory).into()));
}
