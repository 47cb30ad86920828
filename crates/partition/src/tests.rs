//! Wherever two methods apply, they must agree.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::sample::Sampler;
use super::search::{Keep, Search};
use super::*;
use crate::reduction::Parameters;
use orthant_cnf::{Formula, generate};
use orthant_numeric::budget::Budget;
use orthant_numeric::number::{Enclosure, parse_rational};

const METHODS: [Method; 3] = [Method::Cubature, Method::Orthants, Method::Variational];

fn at(alpha: &str, beta: &str) -> Parameters {
    Parameters::new(parse_rational(alpha).unwrap(), parse_rational(beta).unwrap())
}

fn tolerance(width: &str) -> Tolerance {
    width.parse().unwrap()
}

/// Small formulas of mixed widths, some with an empty clause, from wide wells to narrow ones.
fn cases(seed: u64, count: usize) -> impl Iterator<Item = (Formula, Parameters)> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    (0..count).map(move |index| {
        let (n, m) = (random.random_range(1..=3), random.random_range(0..8));
        let mut cnf = generate::mixed(n, m, 3, random.random());
        if index % 7 == 6 {
            cnf.push(&[]);
        }
        let alpha = ["1/100", "1/3", "2", "9"][random.random_range(0..4)];
        let beta = ["1/10", "2", "30", "700", "1e5", "1e12"][random.random_range(0..6)];
        (Formula::from(&cnf), at(alpha, beta))
    })
}

fn log_z_by(method: Method, (formula, parameters): &(Formula, Parameters)) -> Enclosure {
    let budget = Budget::unlimited();
    log_z::enclose(formula, parameters, Some(method), &tolerance("1e-6"), &budget).unwrap().log_z
}

#[test]
fn every_method_encloses_the_same_log_z() {
    for case in cases(1, 24) {
        let [truth, others @ ..] = METHODS.map(|method| log_z_by(method, &case));
        assert!(truth.width() < 1e-6, "{case:?}: {truth}");
        for other in others {
            assert!(other.is_finite() && other.intersect(&truth).is_some(), "{case:?}: {other}");
        }
    }
}

#[test]
fn the_quick_lower_bound_is_below_log_z_and_near_the_orthant_of_its_model() {
    for case in cases(5, 12) {
        let Some(model) = case.0.models_by_enumeration().next() else { continue };
        let bound =
            log_z::at_least(&case.0, &model, &(&case.1).into(), &Budget::unlimited()).unwrap();
        let gap = (log_z_by(Method::Cubature, &case) - bound.lower()).to_interval();
        assert!(gap.hi() >= 0.0 && gap.lo() < 3.0, "{case:?}: {gap:?}");
    }
}

#[test]
fn every_method_encloses_the_same_means() {
    for (formula, parameters) in cases(2, 24) {
        let [truth, other, _] = METHODS.map(|method| {
            let (width, budget) = (tolerance("1e-6"), Budget::unlimited());
            mean::enclose(&formula, &parameters, Some(method), &width, &budget).unwrap().means
        });
        for (truth, other) in truth.iter().zip(other) {
            assert!(truth.width() < 1e-6 && truth.intersect(&other).is_some(), "{formula:?}");
        }
    }
}

#[test]
fn a_starved_budget_gives_wider_bounds() {
    let no_time = Budget::unlimited().with_timeout(std::time::Duration::ZERO);
    for (index, case) in cases(3, 12).enumerate() {
        let truth = log_z_by(Method::Cubature, &case);
        let few_steps = Budget::unlimited().with_steps(3u64.pow(index as u32));
        for budget in [&no_time, &few_steps, &Budget::unlimited().with_memory(1 << index)] {
            let found = log_z::enclose(&case.0, &case.1, None, &tolerance("1e-3"), budget).unwrap();
            assert!(found.log_z.is_finite() && found.log_z.intersect(&truth).is_some(), "{case:?}");
            assert_eq!(found.shortfall.is_none(), tolerance("1e-3").is_met_by(&found.log_z));
        }
    }
}

/// Mean field is exact for independent variables, and dropping clauses is for a chain.
#[test]
fn the_variational_bounds_are_tight_where_they_should_be() {
    let units = (Formula::from_dimacs(3, [[1], [-2], [2]]), at("1/2", "1"));
    assert!(log_z_by(Method::Variational, &units).width() < 1e-3);
    let chain = (Formula::from(&generate::chain(8, 1)), at("1/20", "2"));
    let (bounds, truth) =
        (log_z_by(Method::Variational, &chain), log_z_by(Method::Cubature, &chain));
    assert!((bounds.upper() - truth).abs().hi() < &1e-3 && bounds.width() < 1.0, "{bounds}");
}

#[test]
fn annealing_is_within_its_error() {
    for (seed, case) in (0..).zip(cases(4, 6)) {
        let truth = log_z_by(Method::Cubature, &case).approximate();
        let found = anneal::estimate(&case.0, &case.1, seed, &Budget::unlimited()).unwrap();
        let is_near = (found.estimate - truth).abs() < 4.0 * found.std_error + 1e-6;
        assert!(is_near && found.std_error < 0.05, "{case:?}: {found:?} for {truth}");
    }
}

/// The two samplers must agree on each orthant's share and on the shape of the wells.
/// Both must also have the certified means.
#[test]
fn both_samplers_draw_the_same_law() {
    const DRAWS: usize = 40_000;
    let budget = Budget::unlimited();
    let unsatisfiable: [&[i32]; 5] = [&[1], &[-1, 2], &[-2, 3], &[-1, -3], &[1, 2, -3]];
    for (formula, parameters) in [
        (Formula::from_dimacs(3, [[1, 2, -3], [-1, 2, 3]]), at("1/50", "6")),
        (Formula::from_dimacs(3, unsatisfiable), at("1/10", "12")),
        (Formula::from_dimacs(3, unsatisfiable), at("8", "3000")),
    ] {
        let truth =
            mean::enclose(&formula, &parameters, None, &tolerance("1e-6"), &budget).unwrap();
        let [grid, orthants] = [Method::Cubature, Method::Orthants].map(|method| {
            let mut search = Search::new(&formula, Keep::Orthants, &budget).unwrap();
            let sampler = Sampler::new(&mut search, &parameters, Some(method), &budget).unwrap();
            assert!(sampler.total_variation() < 1e-8);
            sampler.draws(5, DRAWS, &budget).unwrap()
        });
        // The mean of a statistic, and the variance of that mean.
        let average = |draws: &[f64], statistic: &dyn Fn(&[f64]) -> f64| {
            let mean = draws.chunks(3).map(statistic).sum::<f64>() / DRAWS as f64;
            let squares: f64 = draws.chunks(3).map(|x| (statistic(x) - mean).powi(2)).sum();
            (mean, squares / (DRAWS * DRAWS) as f64)
        };
        let compare = |statistic: &dyn Fn(&[f64]) -> f64| {
            let (a, b) = (average(&grid, statistic), average(&orthants, statistic));
            assert!((a.0 - b.0).abs() <= 4.5 * (a.1 + b.1).sqrt(), "{parameters:?}: {a:?}, {b:?}");
        };
        for orthant in 0..8 {
            compare(&|x| (0..3).all(|i| (x[i] > 0.0) == (orthant >> i & 1 == 1)).into());
        }
        for (i, truth) in truth.means.iter().enumerate() {
            compare(&|x| x[i].abs());
            compare(&|x| (x[i].abs() - 1.0).powi(2));
            for (mean, variance) in [&grid, &orthants].map(|draws| average(draws, &|x| x[i])) {
                assert!((mean - truth.approximate()).abs() < 4.5 * variance.sqrt() + 1e-4);
            }
        }
    }
}
