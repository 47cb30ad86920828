use std::f64::consts::TAU;

use rand::RngExt;

use super::*;
use crate::{Model, ModelError};

fn normals(seed: u64, count: usize) -> Vec<f64> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut draw = || (-2.0 * rng.random::<f64>().ln()).sqrt() * (TAU * rng.random::<f64>()).cos();
    (0..count).map(|_| draw()).collect()
}

/// Waiting times: a third near 50 and the rest near 80, each with deviation 6.
fn two_clusters(seed: u64, count: usize) -> Vec<f64> {
    let place = |(k, z): (usize, &f64)| 6.0 * z + if k % 3 == 0 { 50.0 } else { 80.0 };
    normals(seed, count).iter().enumerate().map(place).collect()
}

fn true_log_density(x: f64) -> f64 {
    let bell = |mean: f64| (-((x - mean) / 6.0).powi(2) / 2.0).exp() / (6.0 * TAU.sqrt());
    (bell(50.0) / 3.0 + 2.0 * bell(80.0) / 3.0).ln()
}

fn tune(tuning: Tuning, rows: &[f64], vars: usize) -> Result<Fit, FitError> {
    tuning.fit(&Table::from_rows(rows, vars), &Budget::unlimited())
}

fn fixed(degree: u32) -> Tuning {
    let method = Some(Method::Score);
    Tuning {
        degree: Some(degree),
        method,
        spread: Some(0.7),
        ridge: Some(0.0),
        ..Tuning::default()
    }
}

#[test]
fn the_chosen_fit_predicts_nearly_as_well_as_the_true_law() {
    let fit = tune(Tuning::default(), &two_clusters(1, 300), 1).unwrap();
    let test = two_clusters(2, 3000);
    let best = test.iter().map(|&x| true_log_density(x)).sum::<f64>() / 3000.0;
    let reached = fit.model.log_likelihood(&Table::from_rows(&test, 1), &Budget::unlimited());
    assert!((0.0..0.05).contains(&(best - reached.unwrap())));
    assert!((fit.validation.unwrap().log_likelihood.unwrap() - best).abs() < 0.15);
    assert!(fit.family.degree() > 1 && fit.coverage == Coverage::Fits);
}

#[test]
fn the_risk_in_the_tails_is_the_mean_fall_beyond_the_ends() {
    let rows = normals(8, 200);
    let model = tune(fixed(1), &rows, 1).unwrap().model;
    let mut sorted = rows.clone();
    sorted.sort_by(f64::total_cmp);
    // For f = −(x − c)²/s² and an exponential excess of mean e, the fall is (2e(x − c) + 2e²)/s².
    let fall = |sorted: &[f64]| {
        let excess = sorted[..8].iter().sum::<f64>() / 8.0 - sorted[8];
        let from_centre = sorted[0] - model.frame().centre[0];
        2.0 * excess * (from_centre + excess) / model.frame().scale[0].powi(2)
    };
    let lower = fall(&sorted);
    sorted.reverse();
    let expected = (lower + fall(&sorted)) / 201.0;
    assert!((tails::Tails::new(&rows, 1).risk(&model) / expected - 1.0).abs() < 1e-3);
    assert_eq!(tails::Tails::new(&[0.0, 1.0].repeat(20), 1).risk(&model), 0.0);
}

#[test]
fn given_options_stay_and_many_columns_need_no_integral() {
    let tuning = Tuning { spread: None, ..fixed(1) };
    let fit = tune(tuning, &normals(3, 6 * 400), 6).unwrap();
    // At d = 1 the density has variance 1/2, which the spread should match.
    assert_eq!((fit.family.degree(), fit.ridge, fit.spread), (1, 0.0, Some(0.7)));
    assert_eq!(fit.validation.unwrap().log_likelihood, None);
}

#[test]
fn data_that_no_option_can_fit_is_refused_with_its_cause() {
    let error = |rows: &[f64]| tune(Tuning::default(), rows, 1).unwrap_err().to_string();
    assert!(error(&[1.0, 2.0, 4.0]).contains("cross-validation needs 10"));
    assert!(error(&[7.0; 30]).contains("column 1 is constant"));
    let spent = Budget::unlimited().with_timeout(Default::default());
    let stopped = Tuning::default().fit(&Table::from_rows(&normals(4, 50), 1), &spent);
    assert!(matches!(stopped, Err(FitError::Stopped(Limit::Time))));
}

#[test]
fn the_quick_rule_agrees_with_the_cubature() {
    let rows = normals(5, 2 * 200);
    let options = FitOptions { standardize: true, spread: 0.7, ..FitOptions::new(3) };
    let budget = Budget::unlimited();
    let summary = Summary::new(&Table::from_rows(&rows, 2), &options, &budget).unwrap();
    let problem = Problem::new(&summary, &options).unwrap();
    let exponent = problem.exponent(Solution::new(&problem).unwrap().phi.view()).unwrap();
    let quick = Grid::new(&problem).integrate(&exponent);
    let statistics = summary.basis.statistics();
    let certified = exponent.member().moments(statistics.to_vec(), 30, &budget).unwrap();
    assert!((quick.log_z - certified.log_z.approximate()).abs() < 1e-7);
    for (monomial, mean) in statistics.iter().zip(quick.means) {
        assert!((certified.get(monomial).approximate() - mean).abs() < 1e-7, "{monomial}");
    }
}

#[test]
fn a_model_is_a_density_in_the_datas_units_and_its_draws_follow_it() {
    let budget = Budget::unlimited();
    let far = Tuning { standardize: false, ..fixed(3) };
    let narrow: Vec<_> = normals(6, 300).iter().map(|z| 1e6 + 0.5 * z).collect();
    for (tuning, rows, step) in [(fixed(3), two_clusters(6, 300), 0.2), (far, narrow, 0.01)] {
        let model = tune(tuning, &rows, 1).unwrap().model;
        let grid: Vec<_> = (-600..600).map(|k| rows[0] + step * f64::from(k)).collect();
        let logs = model.log_density(&Table::from_rows(&grid, 1), &budget).unwrap();
        let weights = || logs.iter().map(|log| log.exp() * step);
        assert!((weights().sum::<f64>() - 1.0).abs() < 1e-6);
        let mean: f64 = weights().zip(&grid).map(|(weight, x)| weight * (x - rows[0])).sum();
        let drawn = model.sample(4000, 1, &budget).unwrap().iter().sum::<f64>() / 4000.0;
        assert!((drawn - rows[0] - mean).abs() < 5.0 * step);
    }
}

#[test]
fn a_stored_model_comes_back_whole_or_not_at_all() {
    let model = tune(fixed(3), &normals(7, 200), 2).unwrap().model;
    let text = serde_json::to_string(&model).unwrap();
    assert_eq!(serde_json::from_str::<Model>(&text).unwrap(), model);
    for (sound, damaged) in [
        ("\"version\":1", "\"version\":2"),
        ("\"degree\":3", "\"degree\":1"),
        ("\"n\":2", "\"n\":3"),
        ("\"scale\":[", "\"scale\":[-"),
    ] {
        assert!(serde_json::from_str::<Model>(&text.replace(sound, damaged)).is_err(), "{damaged}");
    }
    let narrow = model.log_density(&Table::from_rows(&[0.0], 1), &Budget::unlimited());
    assert!(matches!(narrow, Err(ModelError::Columns { .. })));
}
