//! The estimators' statistics, on samples from a known θ.

use orthant::budget::Budget;
use orthant::family::{
    Design, Efficiency, Family, Fisher, Fit, FitOptions, Member, Method, fit, parse_polynomial,
};
use orthant::io::table::Table;
use orthant::number::Interval;
use orthant::poly::Monomial;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

fn member(vars: usize, degree: u32, theta: &str) -> Member {
    Family::new(vars, degree).unwrap().member(&parse_polynomial(theta).unwrap()).unwrap()
}

fn draw(member: &Member, count: usize) -> Vec<f64> {
    let mut rows = vec![0.0; count * member.family().vars()];
    let sampler = member.density().sampler(&Budget::unlimited()).unwrap();
    sampler.fill(&mut Xoshiro256PlusPlus::seed_from_u64(1), &mut rows);
    rows
}

fn estimate(member: &Member, rows: &[f64], method: Method) -> Fit {
    let options = FitOptions { method, ..FitOptions::new(member.family().degree()) };
    fit(&Table::from_rows(rows, member.family().vars()), &options, &Budget::unlimited()).unwrap()
}

/// Each coefficient's error, in standard errors.
fn scores(member: &Member, fit: &Fit) -> Vec<f64> {
    assert_eq!(fit.coverage.fits_data(), Some(true));
    let errors = fit.member().theta() - member.theta();
    let error = |m| Interval::from(&errors.coefficient(m)).mid();
    fit.statistics.iter().zip(fit.std_error.as_ref().unwrap()).map(|(m, e)| error(m) / e).collect()
}

#[test]
fn intervals_of_95_percent_cover_theta_about_that_often() {
    for (member, method, repeats) in [
        (member(2, 3, "x1*x2 - x1/2 + x2^3/4"), Method::Score, 300),
        (member(1, 3, "4*x1^3 - 6*x1^2 + 3*x1"), Method::Score, 300),
        (member(1, 3, "x1^2 - x1/2"), Method::Likelihood, 200),
    ] {
        let rows = draw(&member, repeats * 1000);
        let samples = rows.chunks(rows.len() / repeats);
        let all: Vec<_> =
            samples.flat_map(|rows| scores(&member, &estimate(&member, rows, method))).collect();
        let covered = all.iter().filter(|z| z.abs() < 1.96).count() as f64 / all.len() as f64;
        assert!((0.925..0.975).contains(&covered), "{method:?}: {covered}");
    }
}

#[test]
fn equation_two_as_printed_converges_to_something_else() {
    let member = member(1, 3, "0");
    let rows = draw(&member, 200_000);
    // T = (x, x², x³), so J = (1, 2x, 3x²) and ΔT = (0, 2, 6x).
    let limit = Fisher::new(&member, 1e-8, &Budget::unlimited()).unwrap().spectrum.equation_two;
    // The printed estimate zeroes the mean of JJᵀθ + ΔT, so its limit does so too, up to noise.
    let residual = |x: f64| {
        let slope = limit[0].mid() + 2.0 * x * limit[1].mid() + 3.0 * x * x * limit[2].mid();
        [slope, 2.0 * x * slope + 2.0, 3.0 * x * x * slope + 6.0 * x]
    };
    for j in 0..3 {
        let mean = rows.iter().map(|&x| residual(x)[j]).sum::<f64>() / rows.len() as f64;
        assert!(mean.abs() < 0.03, "{mean}");
    }
    assert!(limit[1].hi() < -1.47);
    assert!(estimate(&member, &rows, Method::Score).theta.iter().all(|entry| entry.abs() < 0.05));
}

#[test]
fn the_likelihood_matches_the_moments_of_data_from_outside_the_family() {
    let base = draw(&member(2, 3, "x1*x2"), 500);
    for (offset, spread) in [(0.0, 1.0), (5.0, 1.0), (-1.0, 0.5), (0.0, 2.0)] {
        let rows: Vec<_> = base.iter().map(|x| offset + spread * (x + x.abs() / 3.0)).collect();
        let fit = estimate(&member(2, 3, "0"), &rows, Method::Likelihood);
        let moments = fit.member().moments(fit.statistics.clone(), 34, &Budget::unlimited());
        for monomial in &fit.statistics {
            let at = |x: &[f64], m: &Monomial| -> f64 {
                m.powers().map(|(var, power)| x[var].powi(power as i32)).product()
            };
            let observed = rows.chunks(2).map(|x| at(x, monomial)).sum::<f64>() / 500.0;
            let expected = moments.as_ref().unwrap().get(monomial).approximate();
            assert!((observed - expected).abs() < 1e-6 * (1.0 + observed.abs()), "{monomial}");
        }
    }
}

#[test]
fn scaled_errors_approach_the_certified_traces() {
    let design = Design { sizes: vec![2, 1000], repeats: 200, seed: 1 };
    let outcome =
        Efficiency::measure(&member(1, 3, "x1^2"), &design, &Budget::unlimited()).unwrap();
    let [few, many] = &outcome.sizes[..] else { panic!("one result for each size") };
    assert_eq!((few.score.mean, few.score.failures), (None, 200));
    for (error, limit) in
        [(&many.score, outcome.score_trace), (&many.mle, outcome.likelihood_trace)]
    {
        assert!(limit.widen(3.5 * error.std_error.unwrap()).contains(error.mean.unwrap()));
    }
}
