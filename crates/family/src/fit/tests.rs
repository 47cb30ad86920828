use std::collections::BTreeSet;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::estimate::nearest;
use super::plan::Plan;
use super::*;
use crate::basis::{Basis, monomials};
use crate::linalg::Matrix;
use crate::{Family, Frame};
use orthant_io::table::Table;
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::Rational;
use orthant_numeric::poly::{Monomial, Polynomial};

fn uniform(seed: u64, count: usize) -> Vec<f64> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    (0..count).map(|_| rng.random_range(-1.0..1.5)).collect()
}

fn fit_with(rows: &[f64], vars: usize, options: FitOptions) -> Result<Fit, FitError> {
    fit(&Table::from_rows(rows, vars), &options, &Budget::unlimited())
}

fn exactly(degree: u32) -> FitOptions {
    FitOptions { method: Method::ExactScore, ..FitOptions::new(degree) }
}

fn assert_close(a: &[f64], b: &[f64], tolerance: f64) {
    assert_eq!(a.len(), b.len());
    for (a, b) in a.iter().zip(b) {
        assert!((a - b).abs() <= tolerance * a.abs(), "{a} against {b}");
    }
}

/// For each row, u = ΔT + J∇log p, and the sum of JJᵀ, straight from the definitions.
fn naive_scores(rows: &[f64], fit: &Fit, theta: Vec<Rational>) -> (Vec<Vec<Rational>>, Matrix) {
    let (vars, order) = (fit.family.vars(), theta.len());
    let theta: Polynomial = fit.statistics.iter().cloned().zip(theta).collect();
    let log_p = fit.family.member(&theta).unwrap().exponent();
    let (mut scores, mut gram) = (Vec::new(), Matrix::zeros((order, order)));
    for row in rows.chunks(vars) {
        let x: Vec<_> = row.iter().map(|&x| Rational::try_from(x).unwrap()).collect();
        let slope = |j: usize, i| Polynomial::term(fit.statistics[j].clone(), 1).derivative(i);
        let term =
            |j, i| (slope(j, i).derivative(i) + slope(j, i) * log_p.derivative(i)).evaluate(&x);
        scores.push((0..order).map(|j| (0..vars).map(|i| term(j, i)).sum()).collect());
        let jacobian =
            Matrix::from_shape_fn((order, vars), |(j, i)| nearest(&slope(j, i).evaluate(&x)));
        gram += &jacobian.dot(&jacobian.t());
    }
    (scores, gram)
}

#[test]
fn the_plan_has_each_moment_once() {
    for (vars, degree) in [(1, 3), (2, 7), (4, 3), (3, 5)] {
        let plan = Plan::new(&Basis::new(Family::new(vars, degree).unwrap(), 1000).unwrap());
        let is_needed = |m: &Monomial| {
            m.degree() < 2 * degree - 1 || m.powers().any(|(_, power)| power >= degree)
        };
        let needed = monomials(vars, 2 * degree - 1).into_iter().filter(is_needed);
        let planned: BTreeSet<_> = plan.moments().collect();
        assert_eq!(planned.len(), plan.pairs().count());
        assert!(planned.into_iter().eq(needed));
    }
}

#[test]
fn the_exact_estimate_zeroes_the_gradient_and_has_the_sandwich_errors() {
    let rows: Vec<_> = uniform(1, 60).iter().map(|x| (x * 64.0).round() / 64.0).collect();
    let fit = fit_with(&rows, 2, exactly(3)).unwrap();
    let (scores, gram) = naive_scores(&rows, &fit, fit.exact.clone().unwrap());
    assert!((0..9).all(|j| scores.iter().map(|u| &u[j]).sum::<Rational>() == 0));

    let scores = Matrix::from_shape_fn((9, scores.len()), |(j, row)| nearest(&scores[row][j]));
    let influence = crate::linalg::Factored::new(gram).unwrap().solve(scores);
    let errors: Vec<_> = influence.outer_iter().map(|row| row.dot(&row).sqrt()).collect();
    assert_close(&errors, &fit.std_error.unwrap(), 1e-9);
}

#[test]
fn floats_agree_with_rationals_near_and_far_from_the_origin() {
    for (vars, degree, count) in [(1, 1, 5), (1, 7, 200), (2, 5, 150), (3, 3, 97), (4, 1, 30)] {
        for (offset, spread) in [(0.0, 1.0), (1e6, 1.0), (-300.0, 0.01), (0.0, 1e-4)] {
            let mut rows = uniform(2, vars * count);
            rows.iter_mut().step_by(2).for_each(|x| *x = offset + spread * *x);
            if vars % 2 == 1 {
                rows.iter_mut().skip(1).step_by(2).for_each(|x| *x = offset + spread * *x);
            }
            let exact = fit_with(&rows, vars, exactly(degree)).unwrap();
            let float = fit_with(&rows, vars, FitOptions::new(degree)).unwrap();
            assert_close(&exact.theta, &float.theta, 1e-8);
        }
    }
}

#[test]
fn neither_order_nor_threads_matter() {
    let mut rows: Vec<_> = uniform(3, 60_000).iter().map(|x| 50.0 + x.powi(3)).collect();
    let with_threads = |threads, rows: &[f64]| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| fit_with(rows, 1, FitOptions::new(7)).unwrap())
    };
    let shuffled = with_threads(1, &rows);
    assert_eq!(shuffled, with_threads(3, &rows));
    rows.sort_by(f64::total_cmp);
    assert_close(&shuffled.theta, &with_threads(1, &rows).theta, 1e-9);
}

#[test]
fn standardising_is_fitting_the_transformed_data() {
    let rows: Vec<_> = uniform(4, 600).iter().map(|x| 1e4 + 30.0 * x).collect();
    for degree in [1, 5] {
        let options = FitOptions { standardize: true, ..FitOptions::new(degree) };
        let fit = fit_with(&rows, 2, options).unwrap();
        let Frame { centre, scale } = fit.transform.unwrap();
        let standard = |(at, x): (usize, &f64)| (x - centre[at % 2]) / scale[at % 2];
        let rows: Vec<_> = rows.iter().enumerate().map(standard).collect();
        assert!((rows.iter().map(|z| z * z).sum::<f64>() - 600.0).abs() < 1e-8);
        let direct = fit_with(&rows, 2, FitOptions::new(degree)).unwrap();
        assert!(fit.theta.iter().zip(&direct.theta).all(|(a, b)| (a - b).abs() < 1e-8));
        assert_close(&fit.std_error.unwrap(), &direct.std_error.unwrap(), 1e-8);
    }
}

#[test]
fn a_singular_system_is_an_error_that_names_its_cause() {
    let beside = |other: fn(f64) -> f64| -> Vec<f64> {
        uniform(5, 100)
            .iter()
            .map(|x| (x * 256.0).round() / 256.0)
            .flat_map(|x| [x, other(x)])
            .collect()
    };
    for (rows, degree, cause) in [
        (uniform(5, 8), 3, "too few rows"),
        (beside(|_| 0.1), 3, "column 2 is constant"),
        (beside(|x| 3.0 * x - 1.0), 3, "column 2 is collinear"),
        (beside(|x| (x * 256.0).rem_euclid(2.0)), 3, "column 2 has fewer than 3 distinct"),
        (beside(|x| x * x), 5, "a curve"),
    ] {
        for options in [FitOptions::new(degree), exactly(degree)] {
            let error = fit_with(&rows, 2, options).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
    let huge = fit_with(&beside(|x| 1e200 * x.sin()), 2, FitOptions::new(3));
    assert!(matches!(huge, Err(FitError::OutOfRange)));
    assert!(matches!(fit_with(&[1.0], 1, FitOptions::new(2)), Err(FitError::Family(_))));
}

#[test]
fn a_spent_budget_stops_the_pass() {
    let (rows, budget) = (uniform(6, 9000), Budget::unlimited().with_steps(10));
    let stopped = fit(&Table::from_rows(&rows, 3), &FitOptions::new(3), &budget);
    assert!(matches!(stopped, Err(FitError::Stopped(Limit::Steps))));

    // The second pass is the dearer one here, and θ̂ survives without it.
    let (table, budget) = (Table::from_rows(&rows, 3), Budget::unlimited().with_steps(1000));
    let partial = fit(&table, &FitOptions::new(3), &budget).unwrap();
    assert_eq!((partial.std_error, partial.stopped), (None, Some(Limit::Steps)));
    assert_eq!(partial.theta, fit_with(&rows, 3, FitOptions::new(3)).unwrap().theta);
}

#[test]
fn a_ridge_penalty_is_added_to_the_diagonal_of_the_system() {
    // Four rows cannot determine nine coefficients without it.
    let rows: Vec<_> = uniform(7, 8).iter().map(|x| (x * 64.0).round() / 64.0).collect();
    let exact = fit_with(&rows, 2, FitOptions { ridge: 0.1, ..exactly(3) }).unwrap();
    let theta = exact.exact.clone().unwrap();
    let (scores, _) = naive_scores(&rows, &exact, theta.clone());
    for (j, theta) in theta.iter().enumerate() {
        let mean = scores.iter().map(|u| &u[j]).sum::<Rational>() / Rational::from(4);
        assert_eq!(mean + theta / Rational::from(10), 0);
    }
    let float = fit_with(&rows, 2, FitOptions { ridge: 0.1, ..FitOptions::new(3) }).unwrap();
    assert_close(&exact.theta, &float.theta, 1e-9);
    assert!(fit_with(&rows, 2, FitOptions { ridge: -1.0, ..exactly(3) }).is_err());
}

#[test]
fn a_penalised_likelihood_misses_the_moments_by_the_penaltys_gradient() {
    let rows = uniform(8, 50);
    let options = FitOptions { method: Method::Likelihood, ridge: 0.3, ..FitOptions::new(3) };
    let fit = fit_with(&rows, 1, options).unwrap();
    let moments = fit.member().moments(fit.statistics.clone(), 34, &Budget::unlimited()).unwrap();
    for (power, theta) in (1..).zip(&fit.theta) {
        let observed = rows.iter().map(|x| x.powi(power)).sum::<f64>() / 50.0;
        let expected = moments.get(&Monomial::power(0, power as u32)).approximate();
        assert!((observed - expected - 0.3 * theta).abs() < 1e-7);
    }
}

#[test]
fn data_much_wider_than_the_base_measure_is_missed_until_it_is_standardised() {
    for (vars, degree) in [(1, 1), (1, 3), (1, 5), (2, 3), (5, 3)] {
        let rows: Vec<_> = uniform(9, 300 * vars).iter().map(|x| 170.0 + 15.0 * x).collect();
        let coverage = |options| fit_with(&rows, vars, options).unwrap().coverage.fits_data();
        assert_eq!(coverage(FitOptions::new(degree)), Some(false), "n = {vars}, d = {degree}");
        assert_eq!(coverage(FitOptions { errors: false, ..FitOptions::new(degree) }), None);
        assert_eq!(
            coverage(FitOptions { standardize: true, ..FitOptions::new(degree) }),
            Some(true)
        );
    }
}

#[test]
fn a_peak_far_from_the_data_is_found_with_and_without_cubature() {
    // Skewed, narrow data needs a cubic term that the base measure overcomes only far away.
    for vars in [1, 5] {
        let mut rows = uniform(10, 400 * vars);
        rows.iter_mut().step_by(vars).for_each(|x| *x = 0.05 * (1.5 * *x).exp());
        let fit = fit_with(&rows, vars, FitOptions::new(3)).unwrap();
        let Coverage::Misses(miss) = fit.coverage else { panic!("{:?}", fit.coverage) };
        let height = |row: &[f64]| fit.model.unnormalized_log_density(row);
        assert!(miss.is_outside && miss.place[0] > 2.0, "{miss}");
        assert!(rows.chunks(vars).all(|row| height(row) + 20.0 < height(&miss.place)));
    }
}
